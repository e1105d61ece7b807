//! The terms of the robust fit indices for polychoric correlations (Savalei, 2021).

use super::{LeastSquares, SparseColumn};
use crate::numeric::{Matrix, dot};
use crate::stats::casewise::Statistic;
use crate::stats::sem::robust::compare_covariances;
use crate::stats::sem::{ImpliedMoments, ParameterKey, RobustObstacle, RobustTerms, is_full_rank};

/// A correlation among the statistics, with its asymptotic standard deviation.
#[derive(Clone, Copy)]
struct Correlation {
    index: usize,
    pair: (usize, usize),
    deviation: f64,
}

impl LeastSquares {
    /// The ML weight matrix V is that of the implied correlations, and is 0 for the thresholds.
    pub(super) fn build_robust_terms(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Result<RobustTerms, RobustObstacle> {
        let moments = &self.moments;
        if moments.thresholds.iter().any(Vec::is_empty) {
            return Err(RobustObstacle::NotAllOrdinal);
        } else if !moments.unobserved_pairs.is_empty() {
            return Err(RobustObstacle::UnobservedPair);
        } else if !is_full_rank(&moments.covariance) {
            return Err(RobustObstacle::IndefiniteMatrix);
        }
        let fitted = (implied
            .covariance
            .select(&Vec::from_iter(0..moments.means.len())))
        .with_unit_diagonal();
        let (discrepancy, precision) = compare_covariances(&moments.covariance, &fitted)?;
        let correlations = self.list_correlations();
        let jacobian = self.compute_jacobian(implied, keys);
        let product = self.multiply_by_correlation(&jacobian);
        let mut normal_information = Matrix::zeros(keys.len(), keys.len());
        let mut cross_covariance = Matrix::zeros(keys.len(), keys.len());
        // The statistics end with the correlations.
        let threshold_count = self.statistics.len() - correlations.len();
        for (j, column) in jacobian.iter().enumerate() {
            if column
                .cells
                .iter()
                .all(|&(index, _)| index < threshold_count)
            {
                continue;
            }
            let weighted = self.apply_normal_weights(column, &correlations, &precision);
            for (i, row) in jacobian.iter().enumerate() {
                normal_information[(i, j)] = row.dot(&weighted);
                cross_covariance[(i, j)] = dot(
                    &product.column(i)[threshold_count..],
                    &weighted[threshold_count..],
                );
            }
        }
        Ok(RobustTerms {
            chi_square: moments.n * discrepancy,
            moment_count: correlations.len(),
            saturated_trace: self.compute_normal_trace(&correlations, &precision),
            information: self.compute_inner_products(&jacobian, &jacobian),
            normal_information,
            score_covariance: Matrix::from_fn(keys.len(), keys.len(), |a, b| {
                jacobian[a].dot(product.column(b))
            }),
            cross_covariance,
        })
    }

    fn list_correlations(&self) -> Vec<Correlation> {
        let statistics = self.statistics.iter().zip(&self.weight_roots).enumerate();
        statistics
            .filter_map(|(index, (&statistic, root))| match statistic {
                Statistic::Covariance(a, b) => Some(Correlation {
                    index,
                    pair: (a, b),
                    deviation: 1.0 / root,
                }),
                _ => None,
            })
            .collect()
    }

    /// V times `column`, both on the scale of the standardised statistics. For the symmetric matrix
    /// D of the column's cells, that is `precision` D `precision`, so V itself is never formed.
    fn apply_normal_weights(
        &self,
        column: &SparseColumn,
        correlations: &[Correlation],
        precision: &Matrix,
    ) -> Vec<f64> {
        let mut change = Matrix::zeros(precision.rows(), precision.rows());
        for &(index, value) in &column.cells {
            if let Statistic::Covariance(a, b) = self.statistics[index] {
                change[(a, b)] = value / self.weight_roots[index];
                change[(b, a)] = change[(a, b)];
            }
        }
        let product = &(precision * &change) * precision;
        let mut weighted = vec![0.0; self.statistics.len()];
        for correlation in correlations {
            weighted[correlation.index] = correlation.deviation * product[correlation.pair];
        }
        weighted
    }

    /// tr(VΓ).
    fn compute_normal_trace(&self, correlations: &[Correlation], precision: &Matrix) -> f64 {
        let sum_column = |&Correlation {
                              index,
                              pair: (c, d),
                              deviation,
                          }: &Correlation| {
            let [first, second] = [c, d].map(|variable| precision.column(variable));
            let cells = self.correlation.column(index);
            let terms = correlations.iter().map(
                |&Correlation {
                     index,
                     pair: (a, b),
                     deviation,
                 }| {
                    (first[a] * second[b] + first[b] * second[a]) * deviation * cells[index]
                },
            );
            deviation * terms.sum::<f64>()
        };
        correlations.iter().map(sum_column).sum()
    }
}
