//! Computations on individual rows: factor scores, and the casewise scores behind robust standard
//! errors and the asymptotic covariance of thresholds and polychoric correlations.

mod factor_scores;
mod latent;
mod margin;
mod pair;
mod precision;
mod products;

pub use factor_scores::{FactorScorer, ScoringModel};
use indexmap::IndexMap;
pub use latent::{LatentMoments, Purpose, Statistic, Variable, list_columns};
pub use precision::Precision;
pub use products::{average_outer_products, estimate_outer_products_cells};

use crate::numeric::Matrix;

/// The observed columns and the row indices of each missing-data pattern in `values`.
fn group_rows_by_pattern(values: &Matrix) -> Vec<(Vec<usize>, Vec<usize>)> {
    if values.is_finite() {
        return vec![(
            (0..values.columns()).collect(),
            (0..values.rows()).collect(),
        )];
    }
    let mut patterns: IndexMap<Vec<usize>, Vec<usize>> = IndexMap::new();
    for i in 0..values.rows() {
        patterns
            .entry(
                (0..values.columns())
                    .filter(|&j| !values[(i, j)].is_nan())
                    .collect(),
            )
            .or_default()
            .push(i);
    }
    patterns.into_iter().collect()
}

/// Maps each row of `values` to `width` numbers, one missing-data pattern at a time. `map` receives
/// the pattern's observed columns and its rows, with 0 for the missing values. Where it returns
/// `None`, the rows are NaN.
pub fn map_by_pattern(
    values: &Matrix,
    width: usize,
    map: impl Fn(&[usize], &Matrix) -> Option<Matrix>,
) -> Matrix {
    let mut mapped = Matrix::from_fn(values.rows(), width, |_, _| f64::NAN);
    for (observed, rows) in group_rows_by_pattern(values) {
        let filled = values
            .select_rows(&rows)
            .map(|value| if value.is_nan() { 0.0 } else { value });
        let Some(block) = map(&observed, &filled) else {
            continue;
        };
        for j in 0..width {
            for (&i, &value) in rows.iter().zip(block.column(j)) {
                mapped[(i, j)] = value;
            }
        }
    }
    mapped
}
