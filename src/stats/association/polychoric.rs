//! One polychoric correlation (Olsson, 1979), with thresholds fixed.

use super::ordinal::Ordinal;
use crate::numeric::Matrix;
use crate::numeric::bivariate::BivariateNormal;
use crate::numeric::root::find_root;

/// A table with no discordant pair has its maximum at 1, where the matrix is singular.
pub const MAX_CORRELATION: f64 = 0.999;
/// The length of the last secant step. The remaining error is about its square.
pub const TOLERANCE: f64 = 1e-7;

/// The continuity correction: adds half of `unit_weight`, the weight of one respondent, to the
/// empty cell of a two-by-two `table`, and preserves the margins. Returns whether `table` changed.
pub fn fill_empty_cell(table: &mut Matrix, unit_weight: f64) -> bool {
    let empty = table.values().iter().position(|weight| *weight == 0.0);
    let Some(empty) = empty.filter(|_| table.rows() == 2 && table.columns() == 2) else {
        return false;
    };
    let is_raised = |cell: usize| cell == empty || cell == 3 - empty;
    // With unequal weights a cell may hold less than `unit_weight`.
    let correction = (0..4)
        .filter(|&cell| !is_raised(cell))
        .map(|cell| table.values()[cell])
        .fold(unit_weight, f64::min)
        / 2.0;
    for (cell, weight) in table.values_mut().iter_mut().enumerate() {
        *weight += if is_raised(cell) {
            correction
        } else {
            -correction
        };
    }
    true
}

pub fn estimate_correlation(table: &Matrix, rows: &Ordinal, columns: &Ordinal, start: f64) -> f64 {
    let row_thresholds = &rows.thresholds;
    let column_thresholds = &columns.thresholds;
    find_root(
        start,
        [-MAX_CORRELATION, MAX_CORRELATION],
        TOLERANCE,
        |correlation| {
            let normal = BivariateNormal::new(correlation);
            let evaluate_corners = |evaluate: &dyn Fn(f64, f64) -> f64| {
                Matrix::from_fn(row_thresholds.len(), column_thresholds.len(), |i, j| {
                    evaluate(row_thresholds[i], column_thresholds[j])
                })
            };
            let excess = evaluate_corners(&|x, y| normal.compute_excess_probability(x, y));
            let density = evaluate_corners(&|x, y| normal.compute_density(x, y));
            let mut score = 0.0;
            let mut information = 0.0;
            for (i, j) in (0..table.columns())
                .flat_map(|j| (0..table.rows()).map(move |i| (i, j)))
                .filter(|&cell| table[cell] > 0.0)
            {
                let integrate_cell = |corners: &Matrix| {
                    corners[(i + 1, j + 1)] - corners[(i, j + 1)] - corners[(i + 1, j)]
                        + corners[(i, j)]
                };
                let mut probability = rows.shares[i] * columns.shares[j] + integrate_cell(&excess);
                if probability < 1e-8 && correlation.abs() > 0.3 {
                    probability = normal
                        .compute_tail_rectangle_probability(
                            [row_thresholds[i], row_thresholds[i + 1]],
                            [column_thresholds[j], column_thresholds[j + 1]],
                        )
                        .unwrap_or(probability);
                }
                let gradient =
                    compute_log_derivative(integrate_cell(&density), probability, correlation);
                score += table[(i, j)] * gradient;
                information += table[(i, j)] * gradient * gradient;
            }
            (score, information)
        },
    )
}

/// The derivative of a log-probability. If `probability` underflows, returns a large value that
/// moves `correlation` towards 0.
pub fn compute_log_derivative(derivative: f64, probability: f64, correlation: f64) -> f64 {
    if probability > 1e-290 {
        derivative / probability
    } else {
        -correlation.signum() * 700.0 / (1.0 - correlation.abs())
    }
}
