//! The precision matrix of one missing-data pattern.

use crate::numeric::Matrix;

/// The inverse covariance matrix of the variables that a pattern observes, padded with zeros for
/// the missing ones.
pub struct Precision {
    pub matrix: Matrix,
    /// The log-determinant of the covariance matrix of the observed variables.
    pub log_determinant: f64,
}

impl Precision {
    /// `matrix` has `order` rows. Returns `None` unless `covariance` is positive definite at the
    /// indices in `observed`.
    pub fn new(covariance: &Matrix, observed: &[usize], order: usize) -> Option<Self> {
        let cholesky = covariance.select(observed).cholesky()?;
        let inverse = cholesky.inverse();
        let mut matrix = Matrix::zeros(order, order);
        for (j, &b) in observed.iter().enumerate() {
            for (&a, &value) in observed.iter().zip(inverse.column(j)) {
                matrix[(a, b)] = value;
            }
        }
        Some(Self {
            matrix,
            log_determinant: cholesky.log_determinant(),
        })
    }
}
