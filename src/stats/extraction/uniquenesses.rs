//! The uniquenesses that minimise a discrepancy, by Newton's method from one start.

use super::Extraction;
use super::discrepancy::{Discrepancy, Eigenpairs};
use crate::numeric::newton::{Evaluation, Settings};
use crate::numeric::{Matrix, compute_max_magnitude, newton};

/// The minimum uniqueness that `ml` and `minres` allow, as a share of the item's variance.
pub const MIN_UNIQUENESS: f64 = 0.005;

/// A fit that converges slowly needs the exact Hessian, so `Eigenpairs::Leading` gives up early.
fn get_max_iterations(eigenpairs: Eigenpairs) -> usize {
    if eigenpairs == Eigenpairs::All {
        300
    } else {
        15
    }
}

pub fn fit_maximum_likelihood(
    matrix: &Matrix,
    factor_count: usize,
    start: &[f64],
    eigenpairs: Eigenpairs,
) -> Extraction {
    let variances = matrix.diagonal();
    let settings = Settings {
        lower_bound: libm::log(MIN_UNIQUENESS),
        max_step: 1.0,
        tolerance: 1e-9,
        max_iterations: get_max_iterations(eigenpairs),
    };
    let start: Vec<f64> = start
        .iter()
        .map(|share| libm::log(share.max(MIN_UNIQUENESS)))
        .collect();
    let minimum = newton::minimize(&start, &settings, |logs| {
        Discrepancy::from_likelihood(matrix, logs, factor_count, eigenpairs)
    });
    Extraction {
        loadings: minimum.evaluation.compute_loadings(),
        uniquenesses: minimum
            .point
            .iter()
            .zip(&variances)
            .map(|(log, variance)| libm::exp(*log) * variance)
            .collect(),
        discrepancy: minimum.evaluation.value().max(0.0),
        iterations: minimum.iteration_count,
        converged: minimum.converged,
        alternative_starts: Vec::new(),
    }
}

pub fn fit_least_squares(
    matrix: &Matrix,
    factor_count: usize,
    start: &[f64],
    is_bounded: bool,
    eigenpairs: Eigenpairs,
) -> Extraction {
    let unit = compute_max_magnitude(&matrix.diagonal());
    let scaled = matrix.map(|value| value / unit);
    let variances = scaled.diagonal();
    // The parameters are the excesses of the uniquenesses over their bounds, which depend on the
    // variances.
    let to_uniquenesses = |point: &[f64]| {
        point
            .iter()
            .zip(&variances)
            .map(|(excess, variance)| excess + MIN_UNIQUENESS * variance)
            .collect::<Vec<_>>()
    };
    let start: Vec<f64> = start
        .iter()
        .zip(&variances)
        .map(|(share, variance)| (share - MIN_UNIQUENESS) * variance)
        .collect();
    let tolerance = (1e-10 * variances.iter().copied().fold(1.0, f64::min))
        .max(1e-14 * variances.iter().sum::<f64>());
    let settings = Settings {
        lower_bound: if is_bounded { 0.0 } else { f64::NEG_INFINITY },
        max_step: 0.2,
        tolerance,
        max_iterations: get_max_iterations(eigenpairs),
    };
    let minimum = newton::minimize(&start, &settings, |point| {
        Discrepancy::from_least_squares(&scaled, &to_uniquenesses(point), factor_count, eigenpairs)
    });
    Extraction {
        loadings: minimum
            .evaluation
            .compute_loadings()
            .map(|loading| loading * unit.sqrt()),
        uniquenesses: to_uniquenesses(&minimum.point)
            .iter()
            .map(|uniqueness| uniqueness * unit)
            .collect(),
        discrepancy: minimum.evaluation.value(),
        iterations: minimum.iteration_count,
        converged: minimum.converged,
        alternative_starts: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::random::SeededRng;

    #[test]
    fn matches_the_full_decomposition_with_leading_eigenpairs() {
        let item_count = 60;
        let factor_count = 3;
        let loadings = Matrix::from_fn(item_count, factor_count, |i, j| {
            if i % factor_count == j {
                0.5 + i as f64 / 90.0
            } else {
                0.1
            }
        });
        let noise = SeededRng::new(1, "test", 0)
            .draw_wishart_root(item_count, 400.0)
            .row_products();
        let scale = noise[(0, 0)];
        let matrix = loadings.row_products() + &noise.map(|value| value / scale);
        let start = vec![0.5; item_count];
        let fits: [&dyn Fn(Eigenpairs) -> Extraction; 2] = [
            &|eigenpairs| fit_maximum_likelihood(&matrix, factor_count, &start, eigenpairs),
            &|eigenpairs| fit_least_squares(&matrix, factor_count, &start, true, eigenpairs),
        ];
        for fit in fits {
            let (partial, full) = (fit(Eigenpairs::Leading), fit(Eigenpairs::All));
            assert!(partial.converged && full.converged);
            assert!((partial.discrepancy - full.discrepancy).abs() < 1e-10);
            assert!(
                compute_max_magnitude(
                    (&partial.compute_reproduced_matrix() - &full.compute_reproduced_matrix())
                        .values()
                ) < 1e-8
            );
        }
    }
}
