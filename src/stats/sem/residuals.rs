//! Residual correlations and the SRMR.

use super::{Discrepancy, Fit, ImpliedMoments, ModelStructure, SampleMoments};
use crate::numeric::{Matrix, dot};

/// Sample minus implied covariances, divided by the sample standard deviations (Bentler, 1995).
/// Conditional moments have no residuals for the exogenous variables. An unobserved pair's is NaN.
pub fn compute_residuals(
    structure: &ModelStructure,
    implied: &ImpliedMoments,
    moments: &SampleMoments,
) -> Matrix {
    let order = if moments.slopes.is_some() {
        structure.get_response_indices().len()
    } else {
        structure.observed_count
    };
    // A latent response has variance 1 in the sample moments.
    let scales: Vec<f64> = (moments.thresholds.iter().enumerate())
        .map(|(i, thresholds)| {
            if thresholds.is_empty() {
                1.0
            } else {
                1.0 / implied.compute_standard_deviation(i)
            }
        })
        .collect();
    let sample = &moments.covariance;
    moments.mask_unobserved_pairs(Matrix::from_fn(order, order, |a, b| {
        let difference = sample[(a, b)] - scales[a] * scales[b] * implied.covariance[(a, b)];
        let residual = difference / (sample[(a, a)] * sample[(b, b)]).sqrt();
        if residual.abs() < 1e-8 { 0.0 } else { residual }
    }))
}

/// The root mean square of the residuals, including the diagonal and, with a mean structure, the
/// residual means. Groups are weighted by their sizes.
pub fn compute_srmr(
    structure: &ModelStructure,
    fit: &Fit,
    groups: &[&dyn Discrepancy],
    has_mean_structure: bool,
) -> f64 {
    let weighted = groups.iter().zip(&fit.implied).map(|(group, implied)| {
        let moments = group.get_sample_moments();
        let matrix = compute_residuals(structure, implied, moments);
        let has_likelihood = group.compute_saturated_log_likelihood().is_some();
        // Under least squares, lavaan counts a continuous variable's variance as reproduced, like
        // an ordinal one's.
        let diagonal = matrix
            .diagonal()
            .into_iter()
            .map(|residual| if has_likelihood { residual } else { 0.0 });
        let mut residuals: Vec<f64> = matrix
            .below_diagonal()
            .filter(|&(a, b, _)| moments.is_pair_observed(a, b))
            .map(|(.., residual)| residual)
            .chain(diagonal)
            .collect();
        if has_mean_structure && has_likelihood {
            for i in 0..matrix.rows() {
                residuals.push(
                    (moments.means[i] - implied.means[i]) / moments.covariance[(i, i)].sqrt(),
                );
            }
        }
        moments.n * (dot(&residuals, &residuals) / residuals.len() as f64).sqrt()
    });
    weighted.sum::<f64>()
        / groups
            .iter()
            .map(|group| group.get_sample_moments().n)
            .sum::<f64>()
}
