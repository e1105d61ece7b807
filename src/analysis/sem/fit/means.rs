//! How well a model reproduces the means.

use crate::stats::sem::{ImpliedMoments, ParameterKey, ParameterTable, SampleMoments, Status};

#[derive(Clone, Copy)]
pub struct MeanResidual {
    pub variable: usize,
    pub observed: f64,
    pub implied: f64,
    /// The difference, in sample standard deviations.
    pub residual: f64,
}

/// A row for each continuous response. There is none if every such intercept is a free parameter of
/// its own, or if the moments are conditional.
pub fn compute_mean_residuals(
    table: &ParameterTable,
    implied: &ImpliedMoments,
    moments: &SampleMoments,
) -> Vec<MeanResidual> {
    let variables = (table.structure.get_response_indices())
        .filter(|&variable| !table.layout.is_ordinal(variable));
    let mut ids = Vec::new();
    let mut is_restricted = false;
    for group in 0..table.groups.len() {
        for key in variables.clone().map(ParameterKey::Intercept) {
            match table.get_row(group, key).map(|row| row.status) {
                Some(Status::Free(id)) if !ids.contains(&id) => ids.push(id),
                _ => is_restricted = true,
            }
        }
    }
    if !is_restricted || table.layout.is_conditional {
        return Vec::new();
    }
    let compare_means = |variable: usize| {
        let [observed, implied] = [moments.means[variable], implied.means[variable]];
        MeanResidual {
            variable,
            observed,
            implied,
            residual: (observed - implied) / moments.covariance[(variable, variable)].sqrt(),
        }
    };
    variables.map(compare_means).collect()
}
