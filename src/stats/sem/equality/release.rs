//! Frees, outside the reference group or occasion, the origins and the units that equalities
//! identify. Ordinal items follow Wu and Estabrook (2016).

use super::{Equality, ParameterClass, equate_sets, get_fixed_value, get_status};
use crate::stats::sem::ParameterKey::{Covariance, Intercept, Scale, Threshold};
use crate::stats::sem::{Parameter, ParameterKey, ParameterTable, Path, Setting};

impl Equality {
    pub(super) fn release_parameters(&self, table: &mut ParameterTable) {
        let is_reference =
            |&variable: &usize| self.occasions.to_reference_variable(variable) == variable;
        for item in table.structure.get_response_indices().filter(is_reference) {
            if table.layout.is_ordinal(item) && self.covers(table, Threshold(item, 0)) {
                self.release_item(table, item);
            }
        }
        for factor in table.structure.get_factor_indices().filter(is_reference) {
            self.release_factor_unit(table, factor);
            self.release_factor_origin(table, factor);
        }
    }

    fn release_item(&self, table: &mut ParameterTable, item: usize) {
        if self.count_tied_thresholds(table, item) > 0 && !self.is_equal(table, Intercept(item)) {
            self.release_default(table, Intercept(item));
        }
        let unit = get_unit_key(table, item);
        // As in Mplus, one model frees a binary item's unit only under full scalar invariance.
        let is_scalar = self.has_equal_loading(table, item)
            && self.is_equal(table, Threshold(item, 0))
            && self.is_equal(table, Intercept(item));
        let is_kept =
            (self.is_single_model && table.layout.threshold_counts[item] == 1 && !is_scalar)
                || self.sets_block_unit(table, item);
        let is_identified =
            self.has_unit_from_thresholds(table, item) || self.has_equal_loading(table, item);
        if is_identified && !is_kept && !self.is_equal(table, unit) {
            self.release_default(table, unit);
        }
    }

    /// Until intercepts are equal, binary items leave a unit undetermined. Rotation would not
    /// preserve fixed factor variances, so the first invariant item of a block sets that unit.
    fn sets_block_unit(&self, table: &ParameterTable, item: usize) -> bool {
        let mut blocks = table.structure.exploratory_blocks.iter();
        !self.classes.contains(&ParameterClass::Intercepts)
            && blocks.any(|block| {
                let items = block.list_items(&table.structure);
                block.is_rotated()
                    && items
                        .iter()
                        .all(|&other| table.layout.threshold_counts[other] == 1)
                    && items
                        .into_iter()
                        .find(|&other| self.has_equal_loading(table, other))
                        == Some(item)
            })
    }

    fn release_factor_unit(&self, table: &mut ParameterTable, factor: usize) {
        let loadings = list_loadings(table, factor);
        let equal: Vec<usize> = (loadings.iter())
            .filter(|&&key| self.is_equal(table, key))
            .map(|key| key.get_variable_indices()[1])
            .collect();
        if equal.is_empty() {
            return;
        }
        let variance = Covariance(factor, factor);
        let is_anchor = |&item: &usize| {
            !table.layout.is_ordinal(item)
                || self.has_unit_from_thresholds(table, item)
                || self.is_tied(table, get_unit_key(table, item))
        };
        if !equal.iter().any(is_anchor) {
            // Binary items identify a factor's variance only once their intercepts are equal too.
            if !self.is_single_model {
                let rows = self.list_rows(table, variance);
                equate_sets(table, &[rows]);
            }
        } else if !self.is_equal(table, variance)
            && (self.is_single_model || count_fixed_loadings(table, factor) == 0)
        {
            self.release_default(table, variance);
        }
        self.release_exempt_marker(table, &loadings);
    }

    fn release_factor_origin(&self, table: &mut ParameterTable, factor: usize) {
        let observed_count = table.structure.observed_count;
        let indicators: Vec<usize> = table.structure.list_indicators(factor).collect();
        let is_anchor = |&indicator: &usize| {
            if indicator >= observed_count {
                // A lower-order factor's intercept absorbs the mean, unless the plan fixes it.
                return self.is_single_model
                    && self.classes.contains(&ParameterClass::Intercepts)
                    && self.is_tied(table, Intercept(indicator))
                    && (table.get_row(0, Intercept(indicator)))
                        .is_some_and(Parameter::has_stated_setting);
            }
            let is_unit_identified = || {
                self.has_equal_loading(table, indicator)
                    || self.is_tied(table, get_unit_key(table, indicator))
            };
            self.is_equal(table, Intercept(indicator))
                && match self.count_tied_thresholds(table, indicator) {
                    0 => !table.layout.is_ordinal(indicator),
                    1 => is_unit_identified(),
                    _ => true,
                }
        };
        if !indicators.iter().any(is_anchor) {
            return;
        }
        if !self.is_equal(table, Intercept(factor))
            && (self.is_single_model || count_fixed_intercepts(table, factor) == 0)
        {
            self.release_default(table, Intercept(factor));
        }
        self.release_exempt_marker(
            table,
            &Vec::from_iter(indicators.into_iter().map(Intercept)),
        );
    }

    /// Once other indicators link the groups, a marker need be fixed only in the reference.
    fn release_exempt_marker(&self, table: &mut ParameterTable, keys: &[ParameterKey]) {
        for &key in keys {
            if self.is_exempt(table, key) && is_marker(table, key) {
                for (group, key) in self.list_rows(table, key).into_iter().skip(1) {
                    table.set_row(group, key, Setting::Free);
                }
            }
        }
    }

    /// Frees the fixed rows of `key` outside the reference. One multigroup model keeps the values
    /// that the plan states.
    fn release_default(&self, table: &mut ParameterTable, key: ParameterKey) {
        for (group, key) in self.list_rows(table, key).into_iter().skip(1) {
            let is_kept = |row: &Parameter| {
                row.is_free() || (self.is_single_model && row.has_stated_setting())
            };
            if !table.get_row(group, key).is_none_or(is_kept) {
                table.set_row(group, key, Setting::Free);
            }
        }
    }

    /// Whether the rows of `key` are one parameter or have one value, for whatever reason.
    fn is_tied(&self, table: &ParameterTable, key: ParameterKey) -> bool {
        let reference = get_status(table, (0, key));
        (self.list_rows(table, key).into_iter()).all(|row| get_status(table, row) == reference)
    }

    /// Whether `classes` holds `key` equal.
    fn is_equal(&self, table: &ParameterTable, key: ParameterKey) -> bool {
        self.covers(table, key) && !self.is_exempt(table, key) && self.is_tied(table, key)
    }

    fn has_equal_loading(&self, table: &ParameterTable, item: usize) -> bool {
        (table.structure.loadings.iter())
            .any(|&path| path.to == item && self.is_equal(table, ParameterKey::Path(path)))
    }

    fn count_tied_thresholds(&self, table: &ParameterTable, item: usize) -> usize {
        (0..table.layout.threshold_counts[item])
            .filter(|&index| self.is_tied(table, Threshold(item, index)))
            .count()
    }

    /// Two common points on a latent response give it a common unit.
    fn has_unit_from_thresholds(&self, table: &ParameterTable, item: usize) -> bool {
        self.count_tied_thresholds(table, item) + usize::from(self.is_tied(table, Intercept(item)))
            >= 2
    }
}

/// Whether `key` is the one fixed loading that sets a factor's unit, or the one fixed intercept
/// that sets its origin.
pub(super) fn is_marker(table: &ParameterTable, key: ParameterKey) -> bool {
    match (key, get_fixed_value(table, key)) {
        (ParameterKey::Path(path), Some(value)) => {
            value != 0.0
                && count_fixed_loadings(table, path.from) == 1
                && table.is_free(0, Covariance(path.from, path.from))
        }
        (Intercept(item), Some(_)) if is_continuous_item(table, item) => {
            table.structure.loadings.iter().any(|path| {
                path.to == item
                    && count_fixed_intercepts(table, path.from) == 1
                    && table.is_free(0, Intercept(path.from))
            })
        }
        _ => false,
    }
}

fn is_continuous_item(table: &ParameterTable, variable: usize) -> bool {
    variable < table.structure.observed_count && !table.layout.is_ordinal(variable)
}

fn list_loadings(table: &ParameterTable, from: usize) -> Vec<ParameterKey> {
    (table.structure.list_indicators(from))
        .map(|to| ParameterKey::Path(Path { from, to }))
        .collect()
}

/// A loading that is fixed at 0 does not count.
fn count_fixed_loadings(table: &ParameterTable, factor: usize) -> usize {
    (list_loadings(table, factor).into_iter())
        .filter(|&key| get_fixed_value(table, key).is_some_and(|value| value != 0.0))
        .count()
}

fn count_fixed_intercepts(table: &ParameterTable, factor: usize) -> usize {
    (table.structure.list_indicators(factor))
        .filter(|&item| is_continuous_item(table, item) && !table.is_free(0, Intercept(item)))
        .count()
}

/// The parameter that sets the unit of an ordinal `item`: its scale, or its residual variance.
fn get_unit_key(table: &ParameterTable, item: usize) -> ParameterKey {
    match table.get_row(0, Scale(item)) {
        Some(_) => Scale(item),
        None => Covariance(item, item),
    }
}
