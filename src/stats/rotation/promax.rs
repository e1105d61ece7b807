//! Promax, the oblique step that follows a varimax rotation.

use super::{normalize_rows, solve_least_squares};
use crate::numeric::{Matrix, compute_square_roots};

/// Hendrickson and White (1964): returns the oblique transformation of varimax loadings, and the
/// factors' correlations.
pub fn compute_promax(
    varimax: &Matrix,
    power: f64,
    normalizes_target: bool,
) -> Option<(Matrix, Matrix)> {
    let base = if normalizes_target {
        normalize_rows(varimax)
    } else {
        varimax.clone()
    };
    let fitted = solve_least_squares(
        varimax,
        &base.map(|loading| loading.signum() * libm::pow(loading.abs(), power)),
    )?
    .with_unit_columns();
    let covariances = fitted.column_products().cholesky()?.inverse();
    let deviations = compute_square_roots(&covariances.diagonal());
    Some((
        fitted.scale_columns(&deviations),
        covariances.with_unit_diagonal(),
    ))
}
