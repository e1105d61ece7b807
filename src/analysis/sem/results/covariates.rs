//! The correlations of factors with observed predictors that the model fixes at 0 by default.

use super::SemResults;
use crate::stats::sem::{ParameterKey, Path};

impl SemResults {
    /// Each pair of an exogenous observed predictor (`from`) and an exogenous factor (`to`) that the
    /// plan gives no covariance.
    pub fn list_uncorrelated_predictors(&self) -> Vec<Path> {
        let structure = &self.model.structure;
        let is_exogenous = |&variable: &usize| !structure.is_endogenous(variable);
        let predictors = (0..structure.observed_count).filter(is_exogenous);
        let predictors = Vec::from_iter(predictors.filter(|&i| structure.is_predictor(i)));
        let factors = structure.get_factor_indices().filter(is_exogenous);
        factors
            .filter(|&factor| !structure.is_phantom(factor))
            .flat_map(|to| predictors.iter().map(move |&from| Path { from, to }))
            .filter(|path| {
                let key = ParameterKey::Covariance(path.from, path.to);
                self.table.get_row(0, key).is_none()
            })
            .collect()
    }
}
