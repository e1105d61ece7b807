//! Matrices of independent normal variables with the sampling error of the observed matrix. Only
//! their eigenvalues matter, so one of low rank is replaced by the smaller matrix that has the same
//! nonzero ones.

use std::cmp::Ordering;

use super::Association;
use crate::numeric::random::SeededRng;
use crate::numeric::{Matrix, compute_reciprocal_roots};
use crate::stats::Sample;
use crate::stats::association::options::Correlation;

/// Draws Wishart correlation matrices, at a cost that does not depend on the number of rows.
pub struct NormalSampler {
    /// The standard deviations under `covariance`, ascending, and otherwise ones.
    scales: Vec<f64>,
    df: f64,
    /// The factor that gives each cell its own sampling variance. `None` when no cell needs one.
    cell_factors: Option<Matrix>,
}

impl NormalSampler {
    /// `sample` is `None` for matrix input.
    pub fn new(
        association: &Association,
        correlation: Correlation,
        sample: Option<&Sample>,
    ) -> Self {
        let order = association.deviations.len();
        let deviations = if correlation == Correlation::Covariance {
            association.deviations.clone()
        } else {
            vec![1.0; order]
        };
        let mut scales = deviations.clone();
        scales.sort_unstable_by(f64::total_cmp);
        let effective_n = association.size.compute_effective_n();
        let is_uniform = association.latent.is_none()
            && association.pair_sizes.is_none()
            && !sample.is_some_and(Sample::has_sampling_weights);
        // A PCA with more variables than rows never forms a matrix of this order.
        if is_uniform || association.correlations.rows() < order {
            return Self {
                scales,
                df: effective_n - 1.0,
                cell_factors: None,
            };
        }
        let df = (sample.map_or(effective_n, compute_third_moment_n) - 1.0).max(2.0);
        let noise = association.latent.as_ref().map_or_else(
            || vec![1.0; order],
            |latent| latent.compute_error_inflation(),
        );
        let cell_factors = Matrix::from_fn(order, order, |i, j| {
            let pair_n = association
                .pair_sizes
                .as_ref()
                .map_or(effective_n, |sizes| sizes[(i, j)]);
            if i == j {
                1.0
            } else {
                noise[i] * noise[j] * (df / (pair_n - 1.0).max(1.0)).sqrt()
            }
        });
        // Sorting the items keeps the order of the columns from changing the draws.
        let sort_keys = Vec::from_iter((0..order).map(|item| {
            let mut key = cell_factors.column(item).to_vec();
            key.sort_unstable_by(f64::total_cmp);
            key
        }));
        let mut items = Vec::from_iter(0..order);
        items.sort_by(|&a, &b| {
            sort_keys[a]
                .partial_cmp(&sort_keys[b])
                .unwrap_or(Ordering::Equal)
        });
        items.sort_by(|&a, &b| deviations[a].total_cmp(&deviations[b]));
        Self {
            scales,
            df,
            cell_factors: Some(cell_factors.select(&items)),
        }
    }

    pub fn draw_matrix(&self, rng: &mut SeededRng) -> Matrix {
        let root = rng.draw_wishart_root(self.scales.len(), self.df);
        let root = root
            .scale_rows(&compute_reciprocal_roots(&root.row_sums_of_squares()))
            .scale_rows(&self.scales);
        match &self.cell_factors {
            Some(factors) => root
                .row_products()
                .zip_map(factors, |value, factor| value * factor),
            None => root.column_products(),
        }
    }
}

/// (Σw²)³ / (Σw³)²: the number of unweighted rows whose null eigenvalues are as skewed as this
/// sample's. Kish's effective n matches only their variance. Without sampling weights both are n.
pub fn compute_third_moment_n(sample: &Sample) -> f64 {
    let all_rows = sample.as_block();
    let size = sample.compute_size();
    if !sample.has_sampling_weights() {
        return size.n;
    }
    let cubed_weight: f64 = (0..all_rows.len())
        .map(|i| all_rows.get_weight(i).powi(3) / all_rows.get_row_size(i).n.powi(2))
        .sum();
    size.squared_weight * (size.squared_weight / cubed_weight).powi(2)
}
