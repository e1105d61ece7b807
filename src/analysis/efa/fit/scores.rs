//! Factor score weights, and the determinacy of the scores.

use crate::analysis::efa::options::ScoreMethod;
use crate::numeric::{Matrix, compute_reciprocal_roots, compute_reciprocals, dot};
use crate::stats::extraction::Extraction;
use crate::stats::rotation::RotatedLoadings;

pub struct ScoreWeights {
    /// For answers that are centred, and standardised too unless covariances were analysed.
    pub weights: Matrix,
    /// The correlation of each factor with its scores.
    pub determinacy: Vec<f64>,
    pub variances: Vec<f64>,
}

impl ScoreWeights {
    /// `None` when the method divides by a uniqueness that is not positive, or a factor is empty.
    pub fn new(
        method: ScoreMethod,
        observed: &Matrix,
        extraction: &Extraction,
        rotated: &RotatedLoadings,
    ) -> Option<Self> {
        let pattern = &rotated.pattern;
        let structure = rotated.compute_structure();
        let has_uniquenesses = extraction
            .uniquenesses
            .iter()
            .zip(observed.diagonal())
            .all(|(uniqueness, variance)| *uniqueness > 1e-9 * variance);
        let weight_by_precision = || {
            has_uniquenesses
                .then(|| pattern.scale_rows(&compute_reciprocals(&extraction.uniquenesses)))
        };
        let whiten_weights = |weights: Matrix| {
            &weights
                * &weights
                    .transpose_times(&(observed * &weights))
                    .eigen()
                    .rebuild(|value| 1.0 / value.sqrt())
        };
        let weights = match method {
            ScoreMethod::Regression => {
                solve_system(&extraction.compute_reproduced_matrix(), &structure)
            }
            ScoreMethod::Thurstone => solve_system(observed, &structure),
            ScoreMethod::Bartlett => {
                &weight_by_precision()?
                    * &pattern
                        .transpose_times(&weight_by_precision()?)
                        .cholesky()?
                        .inverse()
            }
            ScoreMethod::AndersonRubin => whiten_weights(weight_by_precision()?),
            ScoreMethod::TenBerge => {
                let root = rotated.correlations.eigen().rebuild(f64::sqrt);
                &whiten_weights(solve_system(observed, &(pattern * &root))) * &root
            }
        };
        let covariances = observed * &weights;
        let dot_weights = |other: &Matrix| {
            (0..weights.columns())
                .map(|j| dot(weights.column(j), other.column(j)))
                .collect::<Vec<_>>()
        };
        let variances = dot_weights(&covariances);
        let determinacy = dot_weights(&structure)
            .iter()
            .zip(&variances)
            .map(|(covariance, variance)| covariance / variance.sqrt())
            .collect();
        weights.is_finite().then_some(Self {
            weights,
            determinacy,
            variances,
        })
    }
}

/// Solves `matrix * X = right_side`. If `matrix` is singular, as it may be for components, `X` has
/// minimum norm.
fn solve_system(matrix: &Matrix, right_side: &Matrix) -> Matrix {
    let scales = compute_reciprocal_roots(&matrix.diagonal());
    let correlations = matrix.scale_both(&scales);
    let right_side = right_side.scale_rows(&scales);
    let solution = correlations
        .cholesky()
        .filter(|cholesky| cholesky.find_smallest_pivot() > 1e-9)
        .map(|cholesky| cholesky.solve(&right_side));
    solution
        .unwrap_or_else(|| &correlations.pseudo_inverse() * &right_side)
        .scale_rows(&scales)
}
