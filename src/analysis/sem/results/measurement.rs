//! Assesses the measurement model: the loadings, the reliability and the discriminant validity.

use super::FittedGroup;
use crate::analysis::common::axes::SALIENT;
use crate::stats::sem::{Estimate, Path};

/// Nunnally and Bernstein (1994).
pub const MIN_OMEGA: f64 = 0.7;
/// Fornell and Larcker (1981).
pub const MIN_AVE: f64 = 0.5;
/// Henseler and others (2015).
pub const MAX_HTMT: f64 = 0.85;
/// The hierarchical omega of a specific factor with three loadings of 0.3, beside general loadings
/// of 0.85.
pub const MIN_SPECIFIC_OMEGA: f64 = 0.1;

/// Whether `loading` is salient and, if it has a standard error, significant.
pub fn is_substantial(loading: &Estimate) -> bool {
    loading.standardized.value.abs() >= SALIENT.max(1.96 * loading.standardized.standard_error)
}

pub fn has_values(values: &[f64]) -> bool {
    values.iter().any(|value| value.is_finite())
}

/// The pairs of factors that may lack discriminant validity, by name.
#[derive(Default)]
pub struct DiscriminantValidity<'a> {
    /// The pairs whose HTMT reaches `MAX_HTMT`.
    pub high_ratios: Vec<[&'a String; 2]>,
    /// The other pairs of first-order factors whose absolute correlation reaches it.
    pub high_correlations: Vec<[&'a String; 2]>,
    pub has_undefined_ratio: bool,
}

impl FittedGroup {
    /// The loadings on `factor`, by decreasing absolute standardised value.
    pub fn rank_loadings(&self, factor: usize) -> Vec<&Estimate> {
        let mut loadings: Vec<&Estimate> = self
            .get_loading_estimates()
            .iter()
            .filter(|loading| loading.key.get_variable_indices()[0] == factor)
            .collect();
        loadings.sort_by(|a, b| {
            b.standardized
                .value
                .abs()
                .total_cmp(&a.standardized.value.abs())
        });
        loadings
    }

    /// Whether fewer than two of the loadings on `factor` are substantial. A single indicator needs
    /// only one.
    fn is_weak_factor(&self, factor: usize) -> bool {
        let loadings = self.rank_loadings(factor);
        loadings
            .iter()
            .filter(|loading| is_substantial(loading))
            .count()
            < loadings.len().min(2)
    }

    /// The names of the weak factors, other than the specific factors of a bifactor model.
    pub fn find_weak_factors(&self) -> Vec<String> {
        let structure = &self.model.structure;
        let is_weak = |&factor: &usize| {
            self.is_scale(factor)
                && self.is_weak_factor(factor)
                && !structure.is_specific_factor(factor)
        };
        self.model
            .select_names(structure.get_factor_indices().filter(is_weak))
    }

    /// The names of the specific factors that keep little variance beside the general factor.
    pub fn find_collapsed_factors(&self) -> Vec<String> {
        let structure = &self.model.structure;
        let omegas = self
            .reliability
            .collect_values(|factor| factor.omega.hierarchical);
        let collapsed = structure
            .get_factor_indices()
            .zip(omegas)
            .filter(|&(factor, omega)| {
                structure.is_specific_factor(factor)
                    && (omega < MIN_SPECIFIC_OMEGA || self.is_weak_factor(factor))
            });
        self.model.select_names(collapsed.map(|(factor, _)| factor))
    }

    /// The names of the items that omega assumes to be reversed.
    pub fn find_opposed_items(&self) -> Vec<String> {
        self.model.select_names(
            self.reliability
                .opposed_loadings
                .iter()
                .map(|(path, _)| path.to),
        )
    }

    /// The salient loadings whose sign is opposite to the majority of their factor's, with the
    /// standardised value.
    pub fn find_salient_opposed_loadings(&self) -> Vec<(Path, f64)> {
        self.reliability
            .opposed_loadings
            .iter()
            .copied()
            .filter(|(_, loading)| loading.abs() >= SALIENT)
            .collect()
    }

    /// Returns the names of the factors whose element of `values` is under `min`, and of those
    /// where it reaches `min`.
    pub fn partition_factors(&self, values: &[f64], min: f64) -> (Vec<&String>, Vec<&String>) {
        let factors = self.model.get_factor_names().iter().zip(values);
        let below = factors
            .clone()
            .filter(|(_, value)| **value < min)
            .map(|(name, _)| name);
        let at_or_above = factors
            .filter(|(_, value)| **value >= min)
            .map(|(name, _)| name);
        (below.collect(), at_or_above.collect())
    }

    pub fn assess_discriminant_validity(&self) -> DiscriminantValidity<'_> {
        let mut validity = DiscriminantValidity::default();
        let Some((htmt, correlations)) = self.htmt.as_ref().zip(self.factor_correlations.as_ref())
        else {
            return validity;
        };
        let structure = &self.model.structure;
        // A higher-order factor's correlation with its own indicator is a loading.
        let is_first_order =
            |index: usize| structure.is_first_order_factor(structure.observed_count + index);
        for (i, j, ratio) in htmt.values.below_diagonal() {
            let pair = [&htmt.rows[j], &htmt.rows[i]];
            validity.has_undefined_ratio |= ratio.is_nan();
            if ratio >= MAX_HTMT {
                validity.high_ratios.push(pair);
            } else if is_first_order(i)
                && is_first_order(j)
                && correlations.values[(i, j)].abs() >= MAX_HTMT
            {
                validity.high_correlations.push(pair);
            }
        }
        validity
    }
}
