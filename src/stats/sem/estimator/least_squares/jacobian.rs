//! The sparse Jacobian of the implied statistics, and its products.

use rayon::prelude::*;

use super::LeastSquares;
use crate::numeric::Matrix;
use crate::stats::casewise::Statistic;
use crate::stats::sem::{ImpliedMoments, ParameterKey};

/// The non-zero cells of a column of the Jacobian. Most parameters affect few statistics.
pub struct SparseColumn {
    pub cells: Vec<(usize, f64)>,
}

impl SparseColumn {
    pub fn dot(&self, dense: &[f64]) -> f64 {
        self.cells
            .iter()
            .map(|&(index, value)| value * dense[index])
            .sum()
    }
}

impl LeastSquares {
    /// For each observed variable, the indices of the statistics that depend on its moments.
    fn index_statistics(&self) -> Vec<Vec<usize>> {
        let mut indices = vec![Vec::new(); self.moments.thresholds.len()];
        for (index, &statistic) in self.statistics.iter().enumerate() {
            let (Statistic::Threshold(i, _)
            | Statistic::Mean(i)
            | Statistic::Slope(i, _)
            | Statistic::Covariance(i, _)) = statistic;
            indices[i].push(index);
            if let Statistic::Covariance(_, other) = statistic
                && other != i
            {
                indices[other].push(index);
            }
        }
        indices
    }

    /// For each of `keys`, the derivatives of the implied statistics, multiplied by `weight_roots`.
    pub(super) fn compute_jacobian(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Vec<SparseColumn> {
        let scales = self.compute_scales(implied);
        let statistics_by_variable = self.index_statistics();
        let all_statistics = Vec::from_iter(0..self.statistics.len());
        let compute_column = |&key: &ParameterKey| {
            if let ParameterKey::Threshold(i, rank) = key {
                let is_match = |&&index: &&usize| matches!(self.statistics[index], Statistic::Threshold(_, other) if other == rank);
                let indices = statistics_by_variable[i].iter().find(is_match);
                return SparseColumn {
                    cells: Vec::from_iter(
                        indices.map(|&index| (index, scales[i] * self.weight_roots[index])),
                    ),
                };
            }
            let derivative = implied.get_derivative(key);
            // Most parameters reach one observed variable, and so move only its statistics.
            let mut reached = (0..scales.len()).filter(|&i| derivative.u[i] != 0.0);
            let indices = match (reached.next(), reached.next()) {
                (Some(i), None) if implied.mediators.is_empty() => &statistics_by_variable[i],
                _ => &all_statistics,
            };
            let variance_derivatives = if implied.mediators.is_empty() {
                Vec::new()
            } else {
                implied.differentiate_derived_variances(key)
            };
            let differentiate_covariance = |a: usize, b: usize| {
                derivative.get_covariance(a, b)
                    + implied.propagate_changes(&variance_derivatives, a, b)
            };
            let differentiate_scale = |(i, &scale): (usize, &f64)| match implied.ram.scales[i] {
                Some(_) => f64::from(key == ParameterKey::Scale(i)),
                None if self.moments.thresholds[i].is_empty() => 0.0,
                None => -0.5 * scale * scale * scale * differentiate_covariance(i, i),
            };
            let scale_derivatives: Vec<f64> =
                scales.iter().enumerate().map(differentiate_scale).collect();
            let differentiate_statistic = |&statistic: &Statistic| match statistic {
                Statistic::Threshold(i, index) => {
                    scale_derivatives[i] * (implied.ram.thresholds[i][index] - implied.means[i])
                        - scales[i] * derivative.get_mean(i)
                }
                Statistic::Mean(i) => derivative.get_mean(i),
                Statistic::Slope(i, predictor) => {
                    let effect_on_source = match key {
                        ParameterKey::Path(path) => implied.total_effects[(path.from, predictor)],
                        _ => 0.0,
                    };
                    scale_derivatives[i] * implied.total_effects[(i, predictor)]
                        + scales[i] * derivative.u[i] * effect_on_source
                }
                Statistic::Covariance(a, b) => {
                    (scale_derivatives[a] * scales[b] + scales[a] * scale_derivatives[b])
                        * implied.covariance[(a, b)]
                        + scales[a] * scales[b] * differentiate_covariance(a, b)
                }
            };
            let mut cells = Vec::with_capacity(indices.len().min(2 * scales.len()));
            for &index in indices {
                let value =
                    differentiate_statistic(&self.statistics[index]) * self.weight_roots[index];
                if value != 0.0 {
                    cells.push((index, value));
                }
            }
            SparseColumn { cells }
        };
        keys.iter().map(compute_column).collect()
    }

    /// The product of `correlation` and `jacobian`.
    pub(super) fn multiply_by_correlation(&self, jacobian: &[SparseColumn]) -> Matrix {
        let mut product = Matrix::zeros(self.statistics.len(), jacobian.len());
        product
            .values_mut()
            .par_chunks_mut(self.statistics.len())
            .zip(jacobian)
            .for_each(|(sums, column)| {
                for &(index, value) in &column.cells {
                    for (sum, cell) in sums.iter_mut().zip(self.correlation.column(index)) {
                        *sum += value * cell;
                    }
                }
            });
        product
    }

    /// The inner product of each of `rows` with each of `columns`.
    pub(super) fn compute_inner_products(
        &self,
        rows: &[SparseColumn],
        columns: &[SparseColumn],
    ) -> Matrix {
        let mut products = Matrix::zeros(rows.len(), columns.len());
        let mut cells_by_statistic = vec![Vec::new(); self.statistics.len()];
        for (a, row) in rows.iter().enumerate() {
            for &(index, value) in &row.cells {
                cells_by_statistic[index].push((a, value));
            }
        }
        for (b, column) in columns.iter().enumerate() {
            let sums = products.column_mut(b);
            for &(index, value) in &column.cells {
                for &(a, other) in &cells_by_statistic[index] {
                    sums[a] += value * other;
                }
            }
        }
        products
    }
}
