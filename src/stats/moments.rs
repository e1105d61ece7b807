//! Weighted means and covariances.

use super::small_integers::SmallIntegerColumns;
use super::{Sample, SampleSize};
use crate::data::{Block, NumericColumn};
use crate::numeric::{Matrix, dot};

#[derive(Clone, Debug)]
pub struct Moments {
    pub size: SampleSize,
    pub means: Vec<f64>,
    /// The covariances, divided by n.
    pub scatter: Matrix,
}

/// Reads `block` into a matrix, and subtracts `centres` from the columns.
pub fn read_block(columns: &[NumericColumn], block: Block, centres: &[f64]) -> Matrix {
    let mut values = Matrix::zeros(block.len(), columns.len());
    for (j, column) in columns.iter().enumerate() {
        column.write_centred(block, centres[j], values.column_mut(j));
    }
    values
}

impl Moments {
    /// The moments of columns that have no missing value in the sample.
    pub fn from_columns(columns: &[NumericColumn], sample: &Sample) -> Self {
        let centres = estimate_centres(columns, sample);
        let is_unweighted = sample.as_block().weights.is_none() && !sample.rows.is_empty();
        let integers = is_unweighted
            .then(|| SmallIntegerColumns::new(columns, &centres))
            .flatten();
        let centres = integers
            .as_ref()
            .map_or(&centres, |integers| &integers.centres);
        let (size, sums, products) = sample.reduce(
            columns.len(),
            |part| {
                if let Some((sums, products)) = integers
                    .as_ref()
                    .map(|integers| integers.compute_sums(part.rows))
                {
                    return (part.compute_size(), sums, products);
                }
                let mut block = read_block(columns, part.rows, centres);
                let root_weights: Vec<f64> =
                    (0..part.len()).map(|i| part.get_weight(i).sqrt()).collect();
                if part.weights.is_some() {
                    for j in 0..columns.len() {
                        for (value, root_weight) in
                            block.column_mut(j).iter_mut().zip(&root_weights)
                        {
                            *value *= root_weight;
                        }
                    }
                }
                let sums =
                    Matrix::from_fn(columns.len(), 1, |j, _| dot(block.column(j), &root_weights));
                (part.compute_size(), sums, block.column_products())
            },
            |a, b| (a.0 + b.0, a.1 + &b.1, a.2 + &b.2),
        );
        let offsets = sums.map(|sum| sum / size.weight);
        Self {
            size,
            means: centres
                .iter()
                .zip(offsets.values())
                .map(|(centre, offset)| centre + offset)
                .collect(),
            scatter: products.zip_map(&offsets.row_products(), |product, offset| {
                product / size.weight - offset
            }),
        }
    }

    /// The covariances, divided by n - 1.
    pub fn compute_covariance(&self) -> Matrix {
        let correction = self.size.compute_bessel_correction();
        self.scatter.map(|value| value * correction)
    }
}

/// Approximates each column's mean from about 32 evenly spaced rows. Centring on it avoids
/// cancellation in sums of products, even for a column near 1e9, without a second pass.
pub fn estimate_centres(columns: &[NumericColumn], sample: &Sample) -> Vec<f64> {
    let all_rows = sample.as_block();
    let estimate_centre = |column: &NumericColumn| {
        let subsample = (0..all_rows.len())
            .step_by((all_rows.len() / 32).max(1))
            .map(|i| (column.get(sample.rows.get(i)), all_rows.get_weight(i)));
        let (sum, weight) = subsample
            .filter(|(value, _)| !value.is_nan())
            .fold((0.0, 0.0), |(sum, total), (value, weight)| {
                (sum + weight * value, total + weight)
            });
        if weight > 0.0 {
            sum / weight
        } else {
            sample
                .rows
                .iter()
                .map(|row| column.get(row))
                .find(|value| !value.is_nan())
                .unwrap_or(0.0)
        }
    };
    columns.iter().map(estimate_centre).collect()
}
