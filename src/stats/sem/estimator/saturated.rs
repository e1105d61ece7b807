//! The sampling covariance of the FIML estimates of the means and covariances, which corrects the
//! fit indices for the missing values (Zhang and Savalei, 2023, version 3).

use super::{DerivativeBasis, SampleMoments};
use crate::numeric::Matrix;
use crate::stats::sem::robust::compare_covariances;
use crate::stats::sem::{ImpliedMoments, ParameterKey, RobustObstacle, RobustTerms};

/// With the information W, the score covariance J and the information V of complete rows, the
/// estimates have the covariance matrix Γ = W⁻¹ J W⁻¹. All depend only on the sample.
pub struct SaturatedCovariance {
    /// The covariances and the means, in the order of the matrices' rows.
    keys: Vec<ParameterKey>,
    information: Matrix,
    score_covariance: Matrix,
    /// WΓV.
    cross_covariance: Matrix,
    /// tr(VΓ).
    trace: f64,
}

impl SaturatedCovariance {
    /// `inverse` is that of `information`.
    pub fn new(
        keys: Vec<ParameterKey>,
        information: Matrix,
        inverse: &Matrix,
        score_covariance: Matrix,
        complete_information: Matrix,
    ) -> Self {
        let product = inverse * &complete_information;
        drop(complete_information);
        let cross_covariance = &score_covariance * &product;
        Self {
            keys,
            information,
            score_covariance,
            trace: cross_covariance.inner(inverse),
            cross_covariance,
        }
    }

    pub fn compute_robust_terms(
        &self,
        moments: &SampleMoments,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Result<RobustTerms, RobustObstacle> {
        let order = moments.means.len();
        let (discrepancy, precision) = compare_covariances(
            &moments.covariance,
            &implied.covariance.select(&Vec::from_iter(0..order)),
        )?;
        let residual_means = Matrix::from_fn(order, 1, |i, _| moments.means[i] - implied.means[i]);
        let sample_precision = (moments.covariance.cholesky())
            .ok_or(RobustObstacle::IndefiniteMatrix)?
            .inverse();
        let jacobian = Matrix::from_fn(self.keys.len(), keys.len(), |row, column| {
            let derivative = implied.get_derivative(keys[column]);
            match (self.keys[row], self.keys[row].get_variable_indices()) {
                (ParameterKey::Intercept(variable), _) => derivative.get_mean(variable),
                (_, [a, b]) => derivative.get_covariance(a, b),
            }
        });
        let project = |matrix: &Matrix| jacobian.transpose_times(&(matrix * &jacobian));
        Ok(RobustTerms {
            chi_square: moments.n
                * (discrepancy + residual_means.inner(&(&precision * &residual_means))),
            moment_count: self.keys.len(),
            saturated_trace: self.trace,
            information: project(&self.information),
            normal_information: DerivativeBasis::new(implied, keys, order)
                .compute_information([(&sample_precision, 1.0)], keys.len())
                .rows,
            score_covariance: project(&self.score_covariance),
            cross_covariance: project(&self.cross_covariance),
        })
    }
}
