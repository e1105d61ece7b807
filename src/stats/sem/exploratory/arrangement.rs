//! Assigns the rotated factors to the names of a block, with a stable order and sign.

use super::ExploratoryBlock;
use crate::numeric::assignment::solve_assignment;
use crate::numeric::{Matrix, compute_max_magnitude, compute_mean, dot};
use crate::stats::axes::{SignedPermutation, compute_congruence};
use crate::stats::rotation::{RotatedLoadings, RotationMethod};
use crate::stats::sem::ModelStructure;

/// A loading of at least this share of its factor's largest counts towards the factor's position.
const MIN_POSITION_SHARE: f64 = 0.8;
/// A target item sets the sign only if its loading is at least this share of the largest of them.
const MIN_MARKER_SHARE: f64 = 0.5;

/// `earlier` has the loadings of the same block in the first group, if this is another group.
pub fn arrange_factors(
    structure: &ModelStructure,
    block: &ExploratoryBlock,
    rotated: RotatedLoadings,
    earlier: Option<&Matrix>,
) -> RotatedLoadings {
    let pattern = &rotated.pattern;
    let items = block.list_items(structure);
    let factor_count = block.factors.len();
    let list_target_loadings = |factor: usize, column: usize| {
        let rows = (block.targets[factor].iter())
            .filter_map(|target| items.iter().position(|item| item == target));
        Vec::from_iter(rows.map(|row| pattern[(row, column)]))
    };
    // `rotate` has put a general factor first.
    let first = usize::from(block.has_general_factor);
    let assign_columns = |gains: Matrix| {
        let assigned = solve_assignment(&gains.select(&Vec::from_iter(first..factor_count)));
        Vec::from_iter(
            (0..first).chain(assigned.into_iter().flatten().map(|column| first + column)),
        )
    };
    let mut order = Vec::from_iter(0..factor_count);
    if matches!(block.rotation.method, RotationMethod::Target { .. }) {
        order.sort_by_key(|&column| rotated.origins[column]);
    } else if let Some(earlier) = earlier {
        order = assign_columns(compute_congruence(earlier, pattern).map(f64::abs));
    } else if !block.targets.is_empty() {
        order = assign_columns(Matrix::from_fn(
            factor_count,
            factor_count,
            |factor, column| {
                let loadings = list_target_loadings(factor, column);
                dot(&loadings, &loadings) / loadings.len() as f64
            },
        ));
    } else {
        order[first..].sort_by(|&a, &b| {
            compute_position(pattern.column(a)).total_cmp(&compute_position(pattern.column(b)))
        });
    }

    let select_sign = |(factor, &column): (usize, &usize)| match earlier {
        Some(earlier) => dot(earlier.column(factor), pattern.column(column)).signum(),
        // `rotate` has made each sum of loadings positive.
        None if block.targets.is_empty() => 1.0,
        None => {
            let loadings = list_target_loadings(factor, column);
            let threshold = MIN_MARKER_SHARE * compute_max_magnitude(&loadings);
            (loadings
                .into_iter()
                .find(|loading| loading.abs() >= threshold))
            .map_or(1.0, f64::signum)
        }
    };
    let signs = order.iter().enumerate().map(select_sign).collect();
    rotated.permute_factors(&SignedPermutation { order, signs })
}

/// The mean row of a factor's large `loadings`, by which Mplus and lavaan order the factors.
fn compute_position(loadings: &[f64]) -> f64 {
    let threshold = MIN_POSITION_SHARE * compute_max_magnitude(loadings);
    let rows = (0..loadings.len()).filter(|&row| loadings[row].abs() >= threshold);
    compute_mean(&Vec::from_iter(rows.map(|row| row as f64)))
}
