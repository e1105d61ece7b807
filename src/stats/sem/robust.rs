//! The statistic behind the robust CFI, TLI and RMSEA. They estimate the values that the ML indices
//! would have in the population, on complete and continuous data (Brosseau-Liard and others, 2012;
//! Savalei, 2021; Zhang and Savalei, 2023).
//!
//! The statistic is the ML discrepancy at the estimates, times n. Under a true model its mean is
//! not df but tr(V M Γ M′), for the ML weight matrix V, the covariance matrix Γ of the sample
//! statistics, and M = I − Δ (Δ′WΔ)⁻¹ Δ′W, where W is the estimator's own weight matrix. The trace
//! is expanded into products of matrices that have the order of the parameter vector.

use super::{ChiSquare, Correction, Fit, Problem};
use crate::numeric::Matrix;

/// The share of Δ′WΔ that is added to Δ′VΔ to find the rank of the latter.
const RANK_RIDGE: f64 = 1e-6;

/// Why the robust indices are undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RobustObstacle {
    /// Under WLSMV, some variable is continuous or exogenous.
    NotAllOrdinal,
    UnobservedPair,
    /// The sample or the implied matrix is not positive definite.
    IndefiniteMatrix,
    /// The correction has no degrees of freedom, is not positive, or needs a singular matrix's
    /// inverse.
    NoCorrection,
}

/// One group's terms of the statistic and of its mean.
pub struct RobustTerms {
    pub chi_square: f64,
    /// The number of moments that the ML discrepancy depends on.
    pub moment_count: usize,
    /// tr(VΓ).
    pub saturated_trace: f64,
    /// Δ′WΔ.
    pub information: Matrix,
    /// Δ′VΔ.
    pub normal_information: Matrix,
    /// Δ′WΓWΔ.
    pub score_covariance: Matrix,
    /// Δ′WΓVΔ.
    pub cross_covariance: Matrix,
}

impl Problem<'_> {
    /// `fit` must be this problem's, by a robust estimator.
    pub fn compute_robust_test(self, fit: &Fit) -> Result<ChiSquare, RobustObstacle> {
        let terms = self.map_groups(&fit.implied, |group, implied, keys| {
            group.compute_robust_terms(implied, keys)
        });
        let Some(terms) = terms.into_iter().collect::<Option<Result<Vec<_>, _>>>() else {
            return Ok(fit.test);
        };
        let terms = terms?;
        let pool = |get: fn(&RobustTerms) -> &Matrix| {
            self.weight_blocks(terms.iter().map(|group| get(group).clone()))
        };
        let invert = |build: fn(&RobustTerms) -> Matrix, constraints: &[usize]| {
            (self.invert_information(&fit.implied, terms.iter().map(build).collect(), constraints))
                .map_err(|_| RobustObstacle::NoCorrection)
        };
        let inverse = invert(|group| group.information.clone(), &fit.active_constraints)?;
        let normal_information = pool(|group| &group.normal_information);
        let trace = terms.iter().map(|group| group.saturated_trace).sum::<f64>()
            - 2.0 * inverse.compute_product_trace(&pool(|group| &group.cross_covariance))
            + (inverse.multiply(&normal_information))
                .compute_product_trace(&inverse.multiply(&pool(|group| &group.score_covariance)));

        // Thresholds, and scales that only offset other parameters, leave the moments unchanged and
        // so take no degree of freedom. Each other direction adds nearly 1 to this trace.
        let add_ridge = |group: &RobustTerms| {
            group
                .normal_information
                .zip_map(&group.information, |normal, own| normal + RANK_RIDGE * own)
        };
        let rank = invert(add_ridge, &fit.model.list_equalities())?
            .compute_product_trace(&normal_information);
        let df = terms.iter().map(|group| group.moment_count).sum::<usize>() as f64 - rank.round();
        Ok(ChiSquare {
            chi_square: terms.iter().map(|group| group.chi_square).sum(),
            df,
            correction: Some(Correction::from_traces(df, trace, None)),
        })
    }
}

/// The ML discrepancy between two covariance matrices, and the inverse of `implied`.
pub(super) fn compare_covariances(
    sample: &Matrix,
    implied: &Matrix,
) -> Result<(f64, Matrix), RobustObstacle> {
    let (sample_cholesky, cholesky) =
        (sample.cholesky().zip(implied.cholesky())).ok_or(RobustObstacle::IndefiniteMatrix)?;
    let precision = cholesky.inverse();
    let discrepancy = cholesky.log_determinant() - sample_cholesky.log_determinant()
        + precision.inner(sample)
        - sample.rows() as f64;
    // An exact fit leaves only rounding error.
    Ok((
        if discrepancy < 1e-12 {
            0.0
        } else {
            discrepancy
        },
        precision,
    ))
}
