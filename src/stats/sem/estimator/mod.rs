//! The interface of an estimator: the discrepancy between one group's sample moments and its
//! implied moments, with derivatives. Every quantity is per observation.

mod least_squares;
mod likelihood;
mod normal;
mod saturated;

pub use least_squares::LeastSquares;
pub use likelihood::{Likelihood, PATTERN_BATCH_SIZE};
pub use normal::{DerivativeBasis, compute_complete_information};

use super::{ImpliedMoments, MomentLayout, ParameterKey, RobustObstacle, RobustTerms};
use crate::numeric::Matrix;

/// The unrestricted moments of one group. For an ordinal variable they are those of its latent
/// response.
#[derive(Clone, Debug, Default)]
pub struct SampleMoments {
    pub n: f64,
    pub means: Vec<f64>,
    pub covariance: Matrix,
    /// Empty for a continuous variable.
    pub thresholds: Vec<Vec<f64>>,
    /// The regression slopes of each response on the exogenous variables, if the moments are
    /// conditional on those.
    pub slopes: Option<Matrix>,
    /// The pairs that no row has together, sorted and with the lower index first. Their cells of
    /// `covariance` are not estimates, and serve only as starting values.
    pub unobserved_pairs: Vec<(usize, usize)>,
    /// The covariances of the responses as they are coded, if `covariance` is not that.
    pub coded_covariance: Option<Matrix>,
}

impl SampleMoments {
    pub fn is_pair_observed(&self, a: usize, b: usize) -> bool {
        self.unobserved_pairs
            .binary_search(&(a.min(b), a.max(b)))
            .is_err()
    }

    /// Sets the cells of the unobserved pairs to NaN.
    pub fn mask_unobserved_pairs(&self, mut matrix: Matrix) -> Matrix {
        for &(a, b) in &self.unobserved_pairs {
            matrix[(a, b)] = f64::NAN;
            matrix[(b, a)] = f64::NAN;
        }
        matrix
    }

    pub fn to_layout(&self) -> MomentLayout {
        MomentLayout {
            threshold_counts: self.thresholds.iter().map(Vec::len).collect(),
            is_conditional: self.slopes.is_some(),
        }
    }
}

/// The leading rows and the whole diagonal of an information matrix.
pub struct PartialInformation {
    pub rows: Matrix,
    pub diagonal: Vec<f64>,
}

impl PartialInformation {
    /// Calls `get_cell` only on and above the diagonal.
    pub fn from_fn(row_count: usize, order: usize, get_cell: impl Fn(usize, usize) -> f64) -> Self {
        let mut rows = Matrix::from_fn(
            row_count,
            order,
            |a, b| if a <= b { get_cell(a, b) } else { 0.0 },
        );
        for b in 0..row_count {
            for a in b + 1..row_count {
                rows[(a, b)] = rows[(b, a)];
            }
        }
        Self {
            rows,
            diagonal: (0..order).map(|a| get_cell(a, a)).collect(),
        }
    }
}

/// The terms of robust standard errors and of a scaled test.
pub struct SandwichTerms {
    /// The covariance matrix of the casewise scores.
    pub score_covariance: Matrix,
    /// tr(inv(information) `score_covariance`) of the saturated model.
    pub saturated_trace: f64,
    /// For a test that also matches the variance: tr(G G) and J' G G J, where G is the covariance
    /// matrix of the standardised statistics and J is their Jacobian.
    pub second_order: Option<(f64, Matrix)>,
}

/// A fit function for one group. Derivatives are with respect to the parameters in `keys`.
pub trait Discrepancy: Send + Sync {
    fn get_sample_moments(&self) -> &SampleMoments;

    /// The group's term of the chi-square is this times twice the discrepancy.
    fn get_chi_square_multiplier(&self) -> f64;

    /// The number of sample statistics that the model must reproduce.
    fn statistic_count(&self) -> usize;

    /// The discrepancy and its gradient. Returns `None` if `implied` is outside the domain of the
    /// fit function.
    fn evaluate(&self, implied: &ImpliedMoments, keys: &[ParameterKey]) -> Option<(f64, Vec<f64>)>;

    fn compute_expected_information(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
        row_count: usize,
    ) -> PartialInformation;

    /// An approximation that is cheap enough for every iteration.
    fn approximate_hessian(&self, implied: &ImpliedMoments, keys: &[ParameterKey]) -> Matrix {
        self.compute_expected_information(implied, keys, keys.len())
            .rows
    }

    /// Returns `None` if the estimator has no analytic Hessian.
    fn compute_hessian(&self, _implied: &ImpliedMoments, _keys: &[ParameterKey]) -> Option<Matrix> {
        None
    }

    /// The information matrix, expected or observed, from which standard errors are computed.
    fn compute_information(&self, implied: &ImpliedMoments, keys: &[ParameterKey]) -> Matrix {
        self.compute_expected_information(implied, keys, keys.len())
            .rows
    }

    /// Returns `None` unless the estimator is robust.
    fn compute_sandwich_terms(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Option<SandwichTerms>;

    /// Returns `None` if the robust indices come from the estimator's own test.
    fn compute_robust_terms(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Option<Result<RobustTerms, RobustObstacle>>;

    /// J₁′ G J₂: the covariances of the scores of two parameterisations. Returns `None` unless the
    /// estimator is least squares.
    fn compute_cross_covariance(
        &self,
        _rows: (&ImpliedMoments, &[ParameterKey]),
        _columns: (&ImpliedMoments, &[ParameterKey]),
    ) -> Option<Matrix> {
        None
    }

    /// The Jacobian of the standardised statistics, and their correlation matrix. Returns `None`
    /// unless the estimator is least squares.
    fn linearize_statistics(
        &self,
        _implied: &ImpliedMoments,
        _keys: &[ParameterKey],
    ) -> Option<(Matrix, &Matrix)> {
        None
    }

    /// The discrepancy of a sample of this size whose moments are `implied`. It supports
    /// minimisation, but no inference. Returns `None` if no sample has those moments.
    fn to_population(&self, implied: &ImpliedMoments) -> Option<Box<dyn Discrepancy>>;

    /// Returns `None` if the estimator has no likelihood.
    fn compute_saturated_log_likelihood(&self) -> Option<f64> {
        None
    }
}
