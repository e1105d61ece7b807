//! Diagonally weighted least squares on thresholds and polychoric correlations: the estimator of
//! WLSMV.

mod jacobian;
mod robust;

use jacobian::SparseColumn;

use super::{Discrepancy, PartialInformation, SampleMoments, SandwichTerms};
use crate::numeric::{Matrix, compute_reciprocal_roots, dot};
use crate::stats::casewise::{LatentMoments, Statistic};
use crate::stats::sem::{ImpliedMoments, MomentLayout, ParameterKey, RobustObstacle, RobustTerms};

pub struct LeastSquares {
    moments: SampleMoments,
    statistics: Vec<Statistic>,
    /// The sample value of each statistic.
    values: Vec<f64>,
    /// The reciprocal of each statistic's asymptotic standard deviation.
    weight_roots: Vec<f64>,
    /// The asymptotic correlation matrix of the statistics; empty for point estimates alone.
    correlation: Matrix,
}

impl LeastSquares {
    pub fn new(latent: LatentMoments) -> Self {
        let LatentMoments {
            size,
            response_count,
            predictors,
            statistics,
            values,
            variances,
            covariance,
            unobserved_pairs,
        } = latent;
        let order = response_count + predictors.means.len();
        let mut moments = SampleMoments {
            n: size.n,
            means: [vec![0.0; response_count], predictors.means].concat(),
            covariance: Matrix::from_fn(order, order, |a, b| {
                if a.min(b) >= response_count {
                    predictors.scatter[(a - response_count, b - response_count)]
                } else {
                    f64::from(a == b)
                }
            }),
            thresholds: vec![Vec::new(); order],
            unobserved_pairs,
            ..SampleMoments::default()
        };
        let mut slopes = Matrix::zeros(response_count, order - response_count);
        for (&statistic, &value) in statistics.iter().zip(&values) {
            match statistic {
                Statistic::Threshold(variable, _) => moments.thresholds[variable].push(value),
                Statistic::Mean(variable) => moments.means[variable] = value,
                Statistic::Slope(variable, predictor) => {
                    slopes[(variable, predictor - response_count)] = value
                }
                Statistic::Covariance(a, b) => {
                    moments.covariance[(a, b)] = value;
                    moments.covariance[(b, a)] = value;
                }
            }
        }
        moments.slopes = (order > response_count).then_some(slopes);
        let weight_roots = compute_reciprocal_roots(&variances);
        let mut correlation = covariance.unwrap_or_default();
        for (j, column_root) in (0..correlation.columns()).zip(&weight_roots) {
            for (cell, row_root) in correlation.column_mut(j).iter_mut().zip(&weight_roots) {
                *cell *= column_root * row_root;
            }
        }
        Self {
            moments,
            statistics,
            values,
            weight_roots,
            correlation,
        }
    }

    pub fn with_coded_covariance(mut self, covariance: Matrix) -> Self {
        self.moments.coded_covariance = Some(covariance);
        self
    }

    /// The information of `keys` with equal weights on the statistics of `layout`, which has the
    /// rank that any sample would give.
    pub fn compute_unweighted_information(
        layout: &MomentLayout,
        response_count: usize,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Matrix {
        Self::compute_partial_information(layout, response_count, &[], implied, keys)
    }

    /// As `compute_unweighted_information`, without the covariances of the sorted `omitted_pairs`.
    pub fn compute_partial_information(
        layout: &MomentLayout,
        response_count: usize,
        omitted_pairs: &[(usize, usize)],
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Matrix {
        let counts = &layout.threshold_counts;
        let mut statistics = Vec::new();
        for (i, &count) in counts[..response_count].iter().enumerate() {
            statistics.extend((0..count).map(|index| Statistic::Threshold(i, index)));
            if count == 0 {
                statistics.extend([Statistic::Mean(i), Statistic::Covariance(i, i)]);
            }
            statistics.extend(
                (response_count..counts.len()).map(|predictor| Statistic::Slope(i, predictor)),
            );
            let others = (0..i).filter(|&other| omitted_pairs.binary_search(&(other, i)).is_err());
            statistics.extend(others.map(|other| Statistic::Covariance(other, i)));
        }
        let estimator = Self {
            moments: SampleMoments {
                thresholds: counts.iter().map(|&count| vec![0.0; count]).collect(),
                ..SampleMoments::default()
            },
            values: Vec::new(),
            weight_roots: vec![1.0; statistics.len()],
            correlation: Matrix::default(),
            statistics,
        };
        estimator.approximate_hessian(implied, keys)
    }

    /// The reciprocal standard deviation of each latent response, and 1 for each continuous
    /// variable.
    fn compute_scales(&self, implied: &ImpliedMoments) -> Vec<f64> {
        let compute_scale = |(i, thresholds): (usize, &Vec<f64>)| {
            if thresholds.is_empty() {
                1.0
            } else {
                implied.ram.scales[i].unwrap_or_else(|| 1.0 / implied.compute_standard_deviation(i))
            }
        };
        self.moments
            .thresholds
            .iter()
            .enumerate()
            .map(compute_scale)
            .collect()
    }

    /// The implied value of each statistic. Returns `None` unless every scale is positive.
    fn compute_statistics(&self, implied: &ImpliedMoments) -> Option<Vec<f64>> {
        let scales = self.compute_scales(implied);
        if !scales.iter().all(|&scale| scale > 0.0) {
            return None;
        }
        let fitted = self.statistics.iter().map(|&statistic| match statistic {
            Statistic::Threshold(i, index) => {
                scales[i] * (implied.ram.thresholds[i][index] - implied.means[i])
            }
            Statistic::Mean(i) => implied.means[i],
            Statistic::Slope(i, predictor) => scales[i] * implied.total_effects[(i, predictor)],
            Statistic::Covariance(a, b) => scales[a] * scales[b] * implied.covariance[(a, b)],
        });
        Some(fitted.collect())
    }
}

impl Discrepancy for LeastSquares {
    fn get_sample_moments(&self) -> &SampleMoments {
        &self.moments
    }

    fn get_chi_square_multiplier(&self) -> f64 {
        self.moments.n - 1.0
    }

    fn statistic_count(&self) -> usize {
        self.statistics.len()
    }

    fn evaluate(&self, implied: &ImpliedMoments, keys: &[ParameterKey]) -> Option<(f64, Vec<f64>)> {
        let fitted = self.compute_statistics(implied)?.into_iter();
        let residuals: Vec<f64> = (fitted.zip(&self.values).zip(&self.weight_roots))
            .map(|((fitted, value), root)| (fitted - value) * root)
            .collect();
        let gradient = self
            .compute_jacobian(implied, keys)
            .iter()
            .map(|column| column.dot(&residuals))
            .collect();
        Some((dot(&residuals, &residuals) / 2.0, gradient))
    }

    fn compute_expected_information(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
        row_count: usize,
    ) -> PartialInformation {
        let jacobian = self.compute_jacobian(implied, keys);
        let sum_squares =
            |column: &SparseColumn| column.cells.iter().map(|(_, value)| value * value).sum();
        PartialInformation {
            rows: self.compute_inner_products(&jacobian[..row_count], &jacobian),
            diagonal: jacobian.iter().map(sum_squares).collect(),
        }
    }

    fn compute_sandwich_terms(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Option<SandwichTerms> {
        if self.correlation.rows() == 0 {
            return None;
        }
        let jacobian = self.compute_jacobian(implied, keys);
        let product = self.multiply_by_correlation(&jacobian);
        Some(SandwichTerms {
            score_covariance: Matrix::from_fn(keys.len(), keys.len(), |a, b| {
                jacobian[a].dot(product.column(b))
            }),
            saturated_trace: self.statistics.len() as f64,
            second_order: Some((
                self.correlation.inner(&self.correlation),
                product.column_products(),
            )),
        })
    }

    fn compute_robust_terms(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Option<Result<RobustTerms, RobustObstacle>> {
        Some(self.build_robust_terms(implied, keys))
    }

    fn linearize_statistics(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Option<(Matrix, &Matrix)> {
        let mut jacobian = Matrix::zeros(self.statistics.len(), keys.len());
        for (j, column) in self.compute_jacobian(implied, keys).iter().enumerate() {
            for &(index, value) in &column.cells {
                jacobian[(index, j)] = value;
            }
        }
        Some((jacobian, &self.correlation))
    }

    fn to_population(&self, implied: &ImpliedMoments) -> Option<Box<dyn Discrepancy>> {
        Some(Box::new(Self {
            moments: self.moments.clone(),
            statistics: self.statistics.clone(),
            values: self.compute_statistics(implied)?,
            weight_roots: self.weight_roots.clone(),
            correlation: Matrix::default(),
        }))
    }

    fn compute_cross_covariance(
        &self,
        rows: (&ImpliedMoments, &[ParameterKey]),
        columns: (&ImpliedMoments, &[ParameterKey]),
    ) -> Option<Matrix> {
        let [rows, columns] =
            [rows, columns].map(|(implied, keys)| self.compute_jacobian(implied, keys));
        let product = self.multiply_by_correlation(&columns);
        Some(Matrix::from_fn(rows.len(), columns.len(), |a, b| {
            rows[a].dot(product.column(b))
        }))
    }
}
