//! Equality of parameters across groups and occasions, as a transformation of the parameter table.

mod occasions;
mod release;

use indexmap::IndexMap;
pub use occasions::Occasions;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ModelStructure, Parameter, ParameterKey, ParameterTable, Path, RowKey, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ParameterClass {
    /// The factor loadings. A factor variance that is fixed by default becomes free outside the
    /// first group.
    Loadings,
    /// The observed variables' intercepts. The factor means become free outside the first group.
    Intercepts,
    /// The ordinal variables' thresholds. Their intercepts and scales become free outside the first
    /// group.
    Thresholds,
    /// The observed variables' residual variances.
    Residuals,
    /// The observed variables' residual covariances.
    ResidualCovariances,
    /// The regression coefficients.
    Regressions,
    /// The factors' variances, or residual variances.
    FactorVariances,
    /// The factors' covariances, or residual covariances.
    FactorCovariances,
    /// The factors' means, or intercepts.
    Means,
}

impl ParameterClass {
    /// Returns `None` for a parameter that no class has.
    pub fn from_key(structure: &ModelStructure, key: ParameterKey) -> Option<Self> {
        let is_factor = (key.get_variable_indices()).map(|i| i >= structure.observed_count);
        Some(match (key, is_factor) {
            _ if structure.is_exogenous_moment(key) => return None,
            (ParameterKey::Path(path), _) if structure.loadings.contains(&path) => Self::Loadings,
            (ParameterKey::Path(_), _) => Self::Regressions,
            (ParameterKey::Covariance(a, b), [true, _]) if a == b => Self::FactorVariances,
            (ParameterKey::Covariance(a, b), _) if a == b => Self::Residuals,
            (ParameterKey::Covariance(..), [true, true]) => Self::FactorCovariances,
            (ParameterKey::Covariance(..), [false, false]) => Self::ResidualCovariances,
            (ParameterKey::Intercept(_), [true, _]) => Self::Means,
            (ParameterKey::Intercept(_), _) => Self::Intercepts,
            (ParameterKey::Threshold(..), _) => Self::Thresholds,
            (ParameterKey::Covariance(..) | ParameterKey::Scale(_), _) => return None,
        })
    }
}

/// The default holds nothing equal. Its keys and items are those of the first occasion.
#[derive(Clone, Debug, Default)]
pub struct Equality {
    pub classes: Vec<ParameterClass>,
    pub partial: Vec<Exemption>,
    pub occasions: Occasions,
    /// Whether this is one multigroup model, which follows lavaan's `group.equal`. Otherwise it is
    /// a step of invariance, which constrains only the measurement model, and is nested in the
    /// configural model whatever sets the origins and the units.
    pub is_single_model: bool,
}

/// Parameters that stay free although their class is equal.
#[derive(Clone, Debug, PartialEq)]
pub enum Exemption {
    /// The loadings of this variable, and its intercept or thresholds.
    Item(usize),
    Parameters(Vec<ParameterKey>),
}

impl Exemption {
    pub fn contains(&self, table: &ParameterTable, key: ParameterKey) -> bool {
        match (self, key) {
            (Self::Parameters(keys), _) => keys.contains(&key) || keys.contains(&key.transpose()),
            (&Self::Item(item), ParameterKey::Path(path)) => {
                path.to == item && table.structure.loadings.contains(&path)
            }
            (&Self::Item(item), ParameterKey::Intercept(variable)) => {
                variable == item
                    && item < table.structure.observed_count
                    && !table.layout.is_ordinal(item)
            }
            (&Self::Item(item), ParameterKey::Threshold(variable, _)) => variable == item,
            (Self::Item(_), _) => false,
        }
    }
}

impl Equality {
    /// Equates the parameters of `classes`, and frees those that they then identify.
    pub fn apply(&self, table: &mut ParameterTable) {
        if self.classes.is_empty() {
            return;
        }
        // As in lavaan, labels take precedence over the classes.
        let has_label = |&(group, key): &RowKey| {
            (table.get_row(group, key)).is_some_and(|row| row.get_label().is_some())
        };
        let sets: Vec<Vec<RowKey>> = (self.list_covered_keys(table).into_iter())
            .filter(|&key| !self.is_exempt(table, key))
            .map(|key| self.list_rows(table, key))
            .filter(|rows| !(self.is_single_model && rows.iter().any(has_label)))
            .collect();
        equate_sets(table, &sets);
        self.release_parameters(table);
    }

    /// The parameters of the first occasion that `classes` has, exempt or not.
    pub fn list_covered_keys(&self, table: &ParameterTable) -> Vec<ParameterKey> {
        (table.groups[0].keys().copied())
            .filter(|&key| self.occasions.to_reference(key) == key && self.covers(table, key))
            .collect()
    }

    pub fn is_exempt(&self, table: &ParameterTable, key: ParameterKey) -> bool {
        (self.partial.iter()).any(|exemption| exemption.contains(table, key))
    }

    fn covers(&self, table: &ParameterTable, key: ParameterKey) -> bool {
        let structure = &table.structure;
        let [_, variable] = key.get_variable_indices();
        ParameterClass::from_key(structure, key).is_some_and(|class| self.classes.contains(&class))
            && (self.is_single_model || structure.is_indicator(variable))
            && (table.groups.len() > 1 || self.occasions.map_key(key, 1).is_some())
    }

    /// The rows of `key` in each group and on each occasion, beginning with the reference.
    pub fn list_rows(&self, table: &ParameterTable, key: ParameterKey) -> Vec<RowKey> {
        (self.occasions.list_rows(key, table.groups.len()))
            .flatten()
            .collect()
    }
}

impl ParameterTable {
    /// Whether an exemption would let the parameter `key` differ. A stated value or a
    /// shared label prevents that.
    pub fn can_exempt(&self, key: ParameterKey) -> bool {
        let Some(row) = self.get_row(0, key) else {
            return false;
        };
        let is_label_binding = row.get_label().is_some_and(|label| {
            let rows = self.iter_rows();
            let mut constrained = (self.constraints.iter())
                .flat_map(|constraint| constraint.expression.list_parameters());
            rows.filter(|(_, row)| row.get_label() == Some(label))
                .count()
                > 1
                || constrained.any(|other| other == label)
        });
        let [_, variable] = key.get_variable_indices();
        let is_latent = self.layout.is_ordinal(variable)
            || self.structure.get_factor_indices().contains(&variable);
        let is_released = is_latent && !matches!(key, ParameterKey::Path(_));
        !is_label_binding
            && (row.is_free()
                || release::is_marker(self, key)
                || (is_released && !row.has_stated_setting()))
    }

    /// For a loading on an exploratory block, the item's loadings on that block. Otherwise `key`.
    pub fn list_inseparable_keys(&self, key: ParameterKey) -> Vec<ParameterKey> {
        match key {
            ParameterKey::Path(path) if self.structure.loadings.contains(&path) => {
                (self.structure.list_block_factors(path.from).into_iter())
                    .map(|from| ParameterKey::Path(Path { from, ..path }))
                    .collect()
            }
            _ => vec![key],
        }
    }
}

impl ModelStructure {
    /// The factors that have an indicator among the `freed` parameters, and fewer than `min_count`
    /// that are not. An exploratory block needs that many for each of its factors.
    pub fn list_weakly_linked_factors(
        &self,
        freed: &[ParameterKey],
        min_count: usize,
    ) -> Vec<usize> {
        let is_freed = |indicator: usize| {
            freed
                .iter()
                .any(|key| key.get_variable_indices()[1] == indicator)
        };
        let is_weakly_linked = |&factor: &usize| {
            let invariant = self
                .list_indicators(factor)
                .filter(|&indicator| !is_freed(indicator));
            self.list_indicators(factor).any(is_freed)
                && invariant.count() < min_count * self.list_block_factors(factor).len()
        };
        self.get_factor_indices().filter(is_weakly_linked).collect()
    }

    /// The factors that are rotated with `factor`, which is among them.
    fn list_block_factors(&self, factor: usize) -> Vec<usize> {
        (self.exploratory_blocks.iter())
            .find(|block| block.factors.contains(&factor))
            .map_or(vec![factor], |block| block.factors.clone())
    }
}

fn get_status(table: &ParameterTable, (group, key): RowKey) -> Option<Status> {
    table.get_row(group, key).map(|row| row.status)
}

fn get_fixed_value(table: &ParameterTable, key: ParameterKey) -> Option<f64> {
    table.get_row(0, key).and_then(Parameter::get_fixed_value)
}

/// As `ParameterTable::equate` for each of `sets`, in time that is linear in the number of rows.
fn equate_sets(table: &mut ParameterTable, sets: &[Vec<RowKey>]) {
    let mut replacements: IndexMap<usize, Status> = IndexMap::new();
    let resolve_status = |replacements: &IndexMap<usize, Status>, mut status: Status| {
        while let Status::Free(id) = status
            && let Some(&replacement) = replacements.get(&id)
        {
            status = replacement;
        }
        status
    };
    for rows in sets {
        let statuses: Vec<Status> = (rows.iter())
            .filter_map(|&row| Some(resolve_status(&replacements, get_status(table, row)?)))
            .collect();
        let fixed = (statuses.iter()).find(|status| matches!(status, Status::Fixed(_)));
        let Some(&common) = fixed.or(statuses.first()) else {
            continue;
        };
        for status in statuses {
            if let Status::Free(id) = status
                && status != common
            {
                replacements.insert(id, common);
            }
        }
    }
    for parameter in table.groups.iter_mut().flat_map(IndexMap::values_mut) {
        parameter.status = resolve_status(&replacements, parameter.status);
    }
}
