//! The `ml` and `minres` fit functions, as functions of the uniquenesses alone.
//!
//! For given uniquenesses the best loadings are leading eigenvectors, and the discrepancy is a sum
//! over the remaining eigenvalues. Its derivatives follow from those of eigenpairs (Jennrich and
//! Robinson, 1969).

use rayon::prelude::*;

use crate::numeric::leading::compute_leading_eigenpairs;
use crate::numeric::newton::Evaluation;
use crate::numeric::{Eigen, Matrix, compute_reciprocals, dot};

#[derive(Clone, Copy, PartialEq)]
enum FitFunction {
    Likelihood,
    LeastSquares,
}

/// Which eigenpairs are computed. With `Leading`, a sum over the remaining eigenvalues is the total
/// minus the leading terms. That is much faster on a large matrix, but it loses precision and gives
/// no exact Hessian.
#[derive(Clone, Copy, PartialEq)]
pub enum Eigenpairs {
    All,
    Leading,
}

/// The value and the gradient with no factor at all, which need no eigenpair.
struct Totals {
    value: f64,
    gradient: Vec<f64>,
}

pub struct Discrepancy {
    function: FitFunction,
    eigen: Eigen,
    /// Under `Eigenpairs::Leading`.
    totals: Option<Totals>,
    factor_count: usize,
    /// The number of factors with nonzero loadings.
    active_count: usize,
    /// The factor from each row of the eigenvectors to the units of the loadings.
    row_scales: Vec<f64>,
}

impl Discrepancy {
    /// The parameters are the logarithms of the uniquenesses as shares of variance, which are the
    /// same in any units.
    pub fn from_likelihood(
        matrix: &Matrix,
        log_shares: &[f64],
        factor_count: usize,
        eigenpairs: Eigenpairs,
    ) -> Self {
        let compute_root = |(log, variance): (&f64, f64)| libm::exp(log / 2.0) * variance.sqrt();
        let roots: Vec<f64> = log_shares
            .iter()
            .zip(matrix.diagonal())
            .map(compute_root)
            .collect();
        let scaled = matrix.scale_both(&compute_reciprocals(&roots));
        let totals = (eigenpairs == Eigenpairs::Leading).then(|| {
            let gradient: Vec<f64> = scaled
                .diagonal()
                .iter()
                .map(|element| 1.0 - element)
                .collect();
            let log_determinant = scaled
                .cholesky()
                .map_or(f64::NAN, |cholesky| cholesky.log_determinant());
            Totals {
                value: -gradient.iter().sum::<f64>() - log_determinant,
                gradient,
            }
        });
        Self::new(
            FitFunction::Likelihood,
            &scaled,
            totals,
            factor_count,
            roots,
        )
    }

    /// The parameters are the uniquenesses.
    pub fn from_least_squares(
        matrix: &Matrix,
        uniquenesses: &[f64],
        factor_count: usize,
        eigenpairs: Eigenpairs,
    ) -> Self {
        let reduced = matrix
            .clone()
            .with_diagonal(|i| matrix[(i, i)] - uniquenesses[i]);
        let totals = (eigenpairs == Eigenpairs::Leading).then(|| Totals {
            value: reduced.inner(&reduced) / 2.0,
            gradient: reduced.diagonal().iter().map(|element| -element).collect(),
        });
        Self::new(
            FitFunction::LeastSquares,
            &reduced,
            totals,
            factor_count,
            vec![1.0; matrix.rows()],
        )
    }

    fn new(
        function: FitFunction,
        matrix: &Matrix,
        totals: Option<Totals>,
        factor_count: usize,
        row_scales: Vec<f64>,
    ) -> Self {
        let multiply = |vector: &[f64]| {
            (0..matrix.rows())
                .map(|j| dot(matrix.column(j), vector))
                .collect()
        };
        let eigen = if totals.is_some() {
            compute_leading_eigenpairs(matrix.rows(), factor_count, factor_count, multiply)
        } else {
            matrix.eigen()
        };
        let mut discrepancy = Self {
            function,
            eigen,
            totals,
            factor_count,
            active_count: 0,
            row_scales,
        };
        discrepancy.active_count = (0..factor_count)
            .take_while(|&factor| discrepancy.get_excess(factor) > 0.0)
            .count();
        discrepancy
    }

    /// How far an eigenvalue is above the one that a perfect fit leaves.
    fn get_excess(&self, index: usize) -> f64 {
        self.eigen.values[index] - f64::from(self.function == FitFunction::Likelihood)
    }

    pub fn compute_loadings(&self) -> Matrix {
        let lengths: Vec<f64> = (0..self.factor_count)
            .map(|factor| self.get_excess(factor).max(0.0).sqrt())
            .collect();
        self.eigen
            .vectors
            .leading_columns(self.factor_count)
            .scale_columns(&lengths)
            .scale_rows(&self.row_scales)
    }

    fn get_remaining_indices(&self) -> std::ops::Range<usize> {
        self.active_count..self.eigen.values.len()
    }

    /// The orthogonal projection on the remaining eigenvectors.
    fn compute_projection(&self) -> Matrix {
        let common = self
            .eigen
            .vectors
            .leading_columns(self.active_count)
            .row_products();
        Matrix::from_fn(common.rows(), common.rows(), |i, j| {
            f64::from(i == j) - common[(i, j)]
        })
    }
}

impl Evaluation for Discrepancy {
    fn value(&self) -> f64 {
        let compute_term = |index: usize| match self.function {
            FitFunction::Likelihood => self.get_excess(index) - libm::log(self.eigen.values[index]),
            FitFunction::LeastSquares => self.get_excess(index).powi(2) / 2.0,
        };
        match &self.totals {
            Some(totals) => totals.value - (0..self.active_count).map(compute_term).sum::<f64>(),
            None => self.get_remaining_indices().map(compute_term).sum(),
        }
    }

    fn magnitude(&self) -> f64 {
        self.totals
            .as_ref()
            .map_or_else(|| self.value(), |totals| totals.value)
    }

    fn gradient(&self) -> Vec<f64> {
        let (mut gradient, indices, sign) = match &self.totals {
            Some(totals) => (totals.gradient.clone(), 0..self.active_count, -1.0),
            None => (
                vec![0.0; self.row_scales.len()],
                self.get_remaining_indices(),
                1.0,
            ),
        };
        for index in indices {
            let excess = sign * self.get_excess(index);
            let vector = self.eigen.vectors.column(index);
            for (derivative, element) in gradient.iter_mut().zip(vector) {
                *derivative -= excess * element * element;
            }
        }
        gradient
    }

    fn approximate_hessian(&self) -> Matrix {
        self.compute_projection().map(|element| element * element)
    }

    fn exact_hessian(&self) -> Option<Matrix> {
        if self.totals.is_some() {
            return None;
        }
        let values = &self.eigen.values;
        let remaining_vectors = self
            .eigen
            .vectors
            .select_columns(&self.get_remaining_indices().collect::<Vec<_>>());
        let sum_weighted_projections = |get_weight: &dyn Fn(usize) -> f64| {
            remaining_vectors
                .scale_columns(
                    &self
                        .get_remaining_indices()
                        .map(get_weight)
                        .collect::<Vec<_>>(),
                )
                .times_transpose(&remaining_vectors)
        };
        let remaining_term = match self.function {
            FitFunction::Likelihood => sum_weighted_projections(&|remaining| values[remaining])
                .zip_map(&self.compute_projection(), |a, b| a * b),
            FitFunction::LeastSquares => self.approximate_hessian(),
        };
        let compute_factor_term = |factor: usize| {
            let get_coupling = |remaining: usize| {
                if self.function == FitFunction::Likelihood {
                    values[remaining] + values[factor]
                } else {
                    2.0
                }
            };
            sum_weighted_projections(&|remaining| {
                self.get_excess(remaining) * get_coupling(remaining)
                    / (values[remaining] - values[factor])
            })
            .scale_both(self.eigen.vectors.column(factor))
        };
        // A few factors at a time, added in order, bound the memory and keep the sum the same on
        // any number of threads.
        let mut hessian = remaining_term;
        for first in (0..self.active_count).step_by(4) {
            let terms: Vec<Matrix> = (first..self.active_count.min(first + 4))
                .into_par_iter()
                .map(compute_factor_term)
                .collect();
            hessian = terms
                .iter()
                .fold(hessian, |sum, compute_term| sum + compute_term);
        }
        Some(hessian).filter(Matrix::is_finite)
    }
}
