//! The order, signs and names of axes. One signed permutation is applied to every table, figure and
//! score.

mod naming;

pub use naming::Naming;

use crate::numeric::assignment::solve_assignment;
use crate::numeric::{
    Matrix, compute_max_magnitude, find_max_index, find_max_magnitude_index,
    sort_indices_descending,
};

/// A signed permutation: the source index and the sign of each new axis.
#[derive(Clone, Debug)]
pub struct SignedPermutation {
    pub order: Vec<usize>,
    pub signs: Vec<f64>,
}

impl SignedPermutation {
    pub fn from_signs(signs: Vec<f64>) -> Self {
        Self {
            order: (0..signs.len()).collect(),
            signs,
        }
    }

    /// Axes in the given order, each signed so that its loadings sum positive. Where they sum to
    /// zero, the first of the largest loadings is positive.
    pub fn with_positive_sums(loadings: &Matrix, order: Vec<usize>) -> Self {
        let select_sign = |&axis: &usize| {
            let column = loadings.column(axis);
            let sum: f64 = column.iter().sum();
            let largest = compute_max_magnitude(column);
            if sum.abs() > TIE_TOLERANCE * largest {
                sum.signum()
            } else {
                find_max_magnitude_index(column, TIE_TOLERANCE)
                    .map_or(1.0, |item| column[item].signum())
            }
        };
        Self {
            signs: order.iter().map(select_sign).collect(),
            order,
        }
    }

    /// Aligns `loadings` with as many reference axes, by the largest total of absolute congruences.
    pub fn from_reference(reference: &Matrix, loadings: &Matrix) -> Self {
        let congruence = compute_congruence(reference, loadings);
        let order: Vec<usize> = solve_assignment(&congruence.map(f64::abs))
            .into_iter()
            .flatten()
            .collect();
        Self {
            signs: order
                .iter()
                .enumerate()
                .map(|(axis, &source)| {
                    if congruence[(axis, source)] < 0.0 {
                        -1.0
                    } else {
                        1.0
                    }
                })
                .collect(),
            order,
        }
    }

    /// Rearranges a matrix that has a column for each axis.
    pub fn apply_to_columns(&self, matrix: &Matrix) -> Matrix {
        matrix
            .select_columns(&self.order)
            .scale_columns(&self.signs)
    }

    /// Rearranges a matrix that has a row and a column for each axis.
    pub fn apply_to_square(&self, matrix: &Matrix) -> Matrix {
        matrix.select(&self.order).scale_both(&self.signs)
    }
}

/// Values with a smaller relative difference are tied.
const TIE_TOLERANCE: f64 = 1e-6;

/// The axes in descending order of variance. Ties are broken by the index of the item with the
/// largest loading.
pub fn order_by_variance(variances: &[f64], loadings: &Matrix) -> Vec<usize> {
    let mut order = sort_indices_descending(variances);
    let find_first_marker =
        |axis: &usize| find_max_magnitude_index(loadings.column(*axis), TIE_TOLERANCE);
    for tied_axes in order
        .chunk_by_mut(|&a, &b| variances[a] - variances[b] <= TIE_TOLERANCE * variances[a].abs())
    {
        tied_axes.sort_by_key(find_first_marker);
    }
    order
}

/// Tucker's congruence coefficient between each column of one matrix and each of another.
pub fn compute_congruence(first: &Matrix, second: &Matrix) -> Matrix {
    first
        .with_unit_columns()
        .transpose_times(&second.with_unit_columns())
}

/// The axis on which each row has its largest absolute value.
pub fn find_primary_axes(loadings: &Matrix) -> Vec<usize> {
    (0..loadings.rows())
        .map(|i| find_max_index(loadings.row(i).map(f64::abs)).unwrap_or(0))
        .collect()
}
