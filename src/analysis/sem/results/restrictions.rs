//! What the parameter table fixes, equates and bounds.

use indexmap::{IndexMap, IndexSet};

use super::{FittedGroup, SemResults};
use crate::stats::fit_indices::SIGNIFICANCE_LEVEL;
use crate::stats::sem::{
    Estimate, Fit, Parameter, ParameterKey, ParameterTable, Path, RowKey, Status, WaldEstimate,
};

pub struct Restrictions {
    /// The rows of each free parameter that has several.
    pub equal_sets: Vec<Vec<RowKey>>,
    /// The indices among the table's constraints of the inequalities that hold with equality.
    pub active_inequalities: Vec<usize>,
    /// The rows whose estimate is at a bound, with that bound.
    pub active_bounds: IndexMap<RowKey, f64>,
}

/// The kinds of parameters that papers name together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ParameterClass {
    Loading,
    Threshold,
    Intercept,
    Scale,
    ResidualVariance,
    ResidualCovariance,
    Regression,
    FactorVariance,
    FactorCovariance,
    FactorMean,
}

impl Restrictions {
    pub(super) fn new(fit: &Fit) -> Self {
        let model = &fit.model;
        let mut rows_by_index = vec![Vec::new(); model.keys.len()];
        for (group, parameters) in model.groups.iter().enumerate() {
            for (&key, &index) in parameters.free.iter().zip(&parameters.indices) {
                rows_by_index[index].push((group, key));
            }
        }
        let equalities = model.list_equalities();
        let mut active_inequalities = Vec::new();
        let mut active_bounds = IndexMap::new();
        for &constraint in &fit.active_constraints {
            if let Some(bound) = model.get_bound(constraint) {
                let rows = rows_by_index[bound.index].iter();
                active_bounds.extend(rows.map(|&row| (row, bound.value)));
            } else if !equalities.contains(&constraint) {
                active_inequalities.push(constraint);
            }
        }
        rows_by_index.retain(|rows| rows.len() > 1);
        Self {
            equal_sets: rows_by_index,
            active_inequalities,
            active_bounds,
        }
    }
}

impl SemResults {
    /// Whether the report tests standardised estimates. A model of one group whose keys leave every
    /// factor a unit variance has no natural units, and no restriction on unstandardised values.
    pub fn tests_standardized(&self) -> bool {
        let structure = &self.model.structure;
        let has_unit_variance =
            |factor| self.get_fixed_value(0, ParameterKey::Covariance(factor, factor)) == Some(1.0);
        !self.model.source.is_syntax
            && !self.is_multigroup()
            && structure.get_factor_indices().all(has_unit_variance)
    }

    /// The regressions of `group` that differ significantly from 0, by increasing absolute
    /// standardised coefficient.
    pub fn rank_significant_regressions<'a>(&self, group: &'a FittedGroup) -> Vec<&'a Estimate> {
        let mut regressions = Vec::from_iter(group.get_regression_estimates());
        regressions
            .retain(|regression| self.select_tested(regression).p_value < SIGNIFICANCE_LEVEL);
        regressions
            .sort_by(|a, b| (a.standardized.value.abs()).total_cmp(&b.standardized.value.abs()));
        regressions
    }

    /// The value of `estimate` that the report tests.
    fn select_tested(&self, estimate: &Estimate) -> WaldEstimate {
        if self.tests_standardized() {
            estimate.standardized
        } else {
            estimate.unstandardized
        }
    }

    /// Returns `None` for a rotated loading or covariance, which is fixed only before the rotation.
    pub fn get_fixed_value(&self, group: usize, key: ParameterKey) -> Option<f64> {
        let structure = &self.model.structure;
        let row = self.table.get_row(group, key)?;
        let is_rotated = match key {
            ParameterKey::Path(path @ Path { from, .. }) => {
                structure.is_exploratory(from) && structure.loadings.contains(&path)
            }
            ParameterKey::Covariance(a, b) => structure.are_rotated_together(a, b),
            _ => false,
        };
        row.get_fixed_value().filter(|_| !is_rotated)
    }

    /// The value at which every group fixes `key`, if there is one.
    pub fn get_common_fixed_value(&self, key: ParameterKey) -> Option<f64> {
        let value = self.get_fixed_value(0, key)?;
        (1..self.table.groups.len())
            .all(|group| self.get_fixed_value(group, key) == Some(value))
            .then_some(value)
    }

    pub fn is_free_in_some_group(&self, key: ParameterKey) -> bool {
        (0..self.table.groups.len()).any(|group| self.table.is_free(group, key))
    }

    /// Whether there are several groups, and `key` is one free parameter in all of them.
    pub fn is_equal_across_groups(&self, key: ParameterKey) -> bool {
        let get_status = |group| self.table.get_row(group, key).map(|row| row.status);
        self.is_multigroup()
            && self.table.is_free(0, key)
            && (1..self.table.groups.len()).all(|group| get_status(group) == get_status(0))
    }

    /// Whether the residual variances of the ordinal variables are parameters, instead of their
    /// scales.
    pub fn is_theta_parameterized(&self) -> bool {
        (self.model.structure.get_response_indices()).any(|variable| {
            self.is_ordinal(variable)
                && self
                    .table
                    .get_row(0, ParameterKey::Scale(variable))
                    .is_none()
        })
    }

    pub fn classify_parameter(&self, key: ParameterKey) -> ParameterClass {
        let structure = &self.model.structure;
        let [first, second] = key.get_variable_indices();
        let is_latent = first.min(second) >= structure.observed_count;
        match key {
            ParameterKey::Path(path) if structure.loadings.contains(&path) => {
                ParameterClass::Loading
            }
            ParameterKey::Path(_) => ParameterClass::Regression,
            ParameterKey::Threshold(..) => ParameterClass::Threshold,
            ParameterKey::Scale(_) => ParameterClass::Scale,
            ParameterKey::Intercept(_) if is_latent => ParameterClass::FactorMean,
            ParameterKey::Intercept(_) => ParameterClass::Intercept,
            ParameterKey::Covariance(a, b) => match (is_latent, a == b) {
                (true, true) => ParameterClass::FactorVariance,
                (true, false) => ParameterClass::FactorCovariance,
                (false, true) => ParameterClass::ResidualVariance,
                (false, false) => ParameterClass::ResidualCovariance,
            },
        }
    }

    /// The keys of the table `parameters`, each once.
    pub fn list_reported_keys(&self) -> impl Iterator<Item = ParameterKey> + Clone {
        let estimates = self.fitted_groups[0].estimates.iter();
        estimates.map(|estimate| estimate.key)
    }

    /// The label of a row, as in the table `parameters`.
    pub fn format_row_label(&self, (group, key): RowKey) -> String {
        self.fitted_groups[group].append_level(self.model.format_label(key))
    }

    /// The inequalities and the bounds on whose boundary the solution lies, in the syntax of
    /// `model`.
    pub fn list_active_restrictions(&self) -> Vec<String> {
        let stated = &self.model.source.constraints;
        let inequalities = self.restrictions.active_inequalities.iter();
        let mut texts = IndexSet::<String>::from_iter(
            inequalities.filter_map(|&index| Some(stated.get(index)?.value.clone())),
        );
        for (&row, &bound) in &self.restrictions.active_bounds {
            let bounds = self.list_bounds(row).into_iter();
            texts.extend(
                bounds
                    .filter(|&(value, _)| value == bound)
                    .map(|(_, text)| text),
            );
        }
        texts.into_iter().collect()
    }

    /// Each bound of a free row, with its text, such as `a > 0`.
    pub fn list_bounds(&self, (group, key): RowKey) -> Vec<(f64, String)> {
        let row = self.table.get_row(group, key).filter(|row| row.is_free());
        let Some(modifier) = row.and_then(|row| row.modifier.as_ref()) else {
            return Vec::new();
        };
        let name = (modifier.label.clone()).unwrap_or_else(|| self.format_row_label((group, key)));
        [(modifier.lower, '>'), (modifier.upper, '<')]
            .into_iter()
            .filter_map(|(bound, relation)| Some((bound?, format!("{name} {relation} {}", bound?))))
            .collect()
    }

    /// The number of free parameters that only `group` has. An ordinal variable counts for at most
    /// two thresholds.
    pub(super) fn count_group_parameters(&self, group: usize) -> usize {
        let shared: IndexSet<&RowKey> = self.restrictions.equal_sets.iter().flatten().collect();
        let is_counted = |&(&key, row): &(&ParameterKey, &Parameter)| {
            row.is_free()
                && !shared.contains(&(group, key))
                && !matches!(key, ParameterKey::Threshold(_, 2..))
                && !self.model.structure.is_exogenous_moment(key)
        };
        self.table.groups[group].iter().filter(is_counted).count()
    }
}

/// The number of free thresholds beyond the second of each variable.
pub(super) fn count_extra_thresholds(table: &ParameterTable) -> usize {
    let mut ids = IndexSet::new();
    for ((_, key), parameter) in table.iter_rows() {
        if let (ParameterKey::Threshold(_, 2..), Status::Free(id)) = (key, parameter.status) {
            ids.insert(id);
        }
    }
    ids.len()
}
