//! Pearson's correlations, each from the rows that answer both items and with that pair's own
//! means.

use super::Association;
use crate::data::NumericColumn;
use crate::numeric::Matrix;
use crate::stats::moments::estimate_centres;
use crate::stats::{Sample, SampleBlock, read_block};

/// In each matrix, entry (i, j) sums over the rows that answer both i and j.
struct PairSums {
    weight: Matrix,
    squared_weight: Matrix,
    /// The sums of item i.
    sums: Matrix,
    squares: Matrix,
    products: Matrix,
}

impl PairSums {
    fn from_items(items: &[NumericColumn], sample: &Sample, centres: &[f64]) -> Self {
        let summarize = |part: SampleBlock| {
            let block = read_block(items, part.rows, centres);
            let answered = block.map(|value| f64::from(!value.is_nan()));
            let values = block.map(|value| if value.is_nan() { 0.0 } else { value });
            let weights: Vec<f64> = (0..part.len()).map(|i| part.get_weight(i)).collect();
            let weighted = answered.scale_rows(&weights);
            let weight = answered.transpose_times(&weighted);
            let squared_weight = if sample.has_sampling_weights() {
                let squared_weights =
                    Vec::from_iter((0..part.len()).map(|i| part.get_row_size(i).squared_weight));
                answered.transpose_times(&answered.scale_rows(&squared_weights))
            } else {
                weight.clone()
            };
            let sums = values.transpose_times(&weighted);
            let squares = values.map(|value| value * value).transpose_times(&weighted);
            Self {
                weight,
                squared_weight,
                sums,
                squares,
                products: values.transpose_times(&values.scale_rows(&weights)),
            }
        };
        sample.reduce(2 * items.len(), summarize, |a, b| Self {
            weight: &a.weight + &b.weight,
            squared_weight: &a.squared_weight + &b.squared_weight,
            sums: &a.sums + &b.sums,
            squares: &a.squares + &b.squares,
            products: &a.products + &b.products,
        })
    }

    fn compute_effective_n(&self, i: usize, j: usize) -> f64 {
        self.weight[(i, j)] * (self.weight[(i, j)] / self.squared_weight[(i, j)])
    }

    /// The effective n of each pair; 0 where no row has both items.
    fn compute_sizes(&self) -> Matrix {
        let order = self.weight.rows();
        Matrix::from_fn(order, order, |i, j| {
            if self.weight[(i, j)] > 0.0 {
                self.compute_effective_n(i, j)
            } else {
                0.0
            }
        })
    }

    fn compute_mean(&self, i: usize, j: usize) -> f64 {
        self.sums[(i, j)] / self.weight[(i, j)]
    }

    /// Item i's variance among those who also answer j; NaN if it is constant among them.
    fn compute_variance(&self, i: usize, j: usize) -> f64 {
        let square = self.squares[(i, j)] / self.weight[(i, j)];
        Some(square - self.compute_mean(i, j) * self.compute_mean(i, j))
            .filter(|variance| *variance > 1e-12 * square)
            .unwrap_or(f64::NAN)
    }

    fn compute_scatter(&self, i: usize, j: usize) -> f64 {
        self.products[(i, j)] / self.weight[(i, j)]
            - self.compute_mean(i, j) * self.compute_mean(j, i)
    }

    fn compute_covariance(&self, i: usize, j: usize) -> f64 {
        self.compute_scatter(i, j) * self.compute_effective_n(i, j)
            / (self.compute_effective_n(i, j) - 1.0)
    }
}

pub fn compute_pair_sizes(items: &[NumericColumn], sample: &Sample) -> Matrix {
    PairSums::from_items(items, sample, &vec![0.0; items.len()]).compute_sizes()
}

pub fn compute_association(
    items: &[NumericColumn],
    sample: &Sample,
    keeps_covariances: bool,
) -> Association {
    let centres = estimate_centres(items, sample);
    let pairs = PairSums::from_items(items, sample, &centres);
    let deviations: Vec<f64> = (0..items.len())
        .map(|i| pairs.compute_covariance(i, i).sqrt())
        .collect();
    // With `keeps_covariances`, multiplying by `deviations` recovers each pair's covariance.
    let correlations = super::build_pairwise_matrix(items.len(), |i, j| {
        if keeps_covariances {
            pairs.compute_covariance(i, j) / (deviations[i] * deviations[j])
        } else {
            pairs.compute_scatter(i, j)
                / (pairs.compute_variance(i, j) * pairs.compute_variance(j, i)).sqrt()
        }
    });
    let sizes = correlations
        .below_diagonal()
        .map(|(i, j, _)| (pairs.compute_effective_n(i, j), (j, i)));
    let (test_n, thinnest_pair) = sizes.min_by(|a, b| a.0.total_cmp(&b.0)).unzip();
    let means = centres
        .iter()
        .enumerate()
        .map(|(i, centre)| centre + pairs.compute_mean(i, i))
        .collect();
    Association {
        correlations,
        means,
        deviations,
        size: sample.compute_size(),
        test_n: test_n.unwrap_or(f64::NAN),
        pair_sizes: Some(pairs.compute_sizes()),
        smallest_pair: thinnest_pair,
        latent: None,
        likelihood: None,
    }
}
