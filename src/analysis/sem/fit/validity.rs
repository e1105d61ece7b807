//! The standardised measurement model, and the discriminant validity of its factors.

use super::FactorRole;
use crate::numeric::Matrix;
use crate::stats::sem::{
    ImpliedMoments, ModelStructure, ParameterKey, Path, SampleMoments, compute_standardizer,
    list_pairs,
};

/// The standardised measurement model of a solution.
pub struct MeasurementModel<'a> {
    pub structure: &'a ModelStructure,
    /// By factor.
    pub roles: &'a [FactorRole],
    pub marginal: &'a ImpliedMoments,
}

impl MeasurementModel<'_> {
    /// The heterotrait-monotrait ratios, over the pairs of items that are observed. A ratio is NaN
    /// unless both factors have two items. Returns `None` for a bifactor model, and with fewer than
    /// two factors.
    pub fn compute_htmt(&self, moments: &SampleMoments) -> Option<Matrix> {
        if self.structure.factor_count() < 2 || self.structure.find_general_factor().is_some() {
            return None;
        }
        let correlation = moments.covariance.with_unit_diagonal();
        let mut items = self.list_primary_indicators(None);
        for set in &mut items {
            set.retain(|&item| item < self.structure.observed_count);
        }
        let average_correlations = |mut pairs: Vec<(usize, usize)>| {
            pairs.retain(|&(a, b)| moments.is_pair_observed(a, b));
            pairs
                .iter()
                .map(|&pair| correlation[pair].abs())
                .sum::<f64>()
                / pairs.len() as f64
        };
        let monotrait: Vec<f64> = items
            .iter()
            .map(|set| average_correlations(list_pairs(set).collect()))
            .collect();
        Some(Matrix::from_fn(items.len(), items.len(), |f, g| {
            let pairs = items[f]
                .iter()
                .flat_map(|&a| items[g].iter().map(move |&b| (a, b)));
            if f == g {
                f64::NAN
            } else {
                average_correlations(pairs.collect()) / (monotrait[f] * monotrait[g]).sqrt()
            }
        }))
    }

    pub(super) fn standardize_loading(&self, from: usize, to: usize) -> f64 {
        let key = ParameterKey::Path(Path { from, to });
        self.marginal.ram.get(key) * compute_standardizer(self.marginal, key)
    }

    /// For each scale, the indicators whose largest standardised loading is on it, apart from
    /// their loadings on the `ignored` factor. Other factors have none. A rotated factor with target
    /// items has those, because they are the scale that the plan states.
    pub(super) fn list_primary_indicators(&self, ignored: Option<usize>) -> Vec<Vec<usize>> {
        let loadings = self
            .structure
            .loadings
            .iter()
            .filter(|path| Some(path.from) != ignored);
        let compute_magnitude = |path: &Path| self.standardize_loading(path.from, path.to).abs();
        let mut sets = vec![Vec::new(); self.structure.factor_count()];
        for path in loadings.clone() {
            let primary =
                (loadings.clone().filter(|other| other.to == path.to)).reduce(|max, next| {
                    if compute_magnitude(next) > compute_magnitude(max) {
                        next
                    } else {
                        max
                    }
                });
            let factor = path.from - self.structure.observed_count;
            if primary == Some(path) && self.roles[factor] == FactorRole::Scale {
                sets[factor].push(path.to);
            }
        }
        for (factor, set) in self.structure.get_factor_indices().zip(&mut sets) {
            if let Some(items) = self.structure.get_target_items(factor) {
                *set = items.to_vec();
            }
        }
        sets
    }

    /// The loadings of the observed `indicators` that have the minority sign. A tie goes to the
    /// marker's positive sign.
    pub(super) fn find_opposed_loadings(
        &self,
        factor: usize,
        indicators: &[usize],
    ) -> Vec<(Path, f64)> {
        let items = indicators
            .iter()
            .filter(|&&to| to < self.structure.observed_count);
        let loadings = items.map(|&to| {
            (
                Path { from: factor, to },
                self.standardize_loading(factor, to),
            )
        });
        let is_majority_negative = loadings
            .clone()
            .map(|(_, value)| value.signum())
            .sum::<f64>()
            < 0.0;
        loadings
            .filter(|(_, value)| (*value < 0.0) != is_majority_negative)
            .collect()
    }
}
