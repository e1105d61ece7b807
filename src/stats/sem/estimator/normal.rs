//! The derivatives of the normal-theory discrepancy of one missing-data pattern, with respect to a
//! model's parameters.

use indexmap::IndexSet;

use super::PartialInformation;
use crate::numeric::Matrix;
use crate::stats::casewise::Precision;
use crate::stats::sem::{ImpliedMoments, MomentDerivative, ParameterKey, Path};

/// The gradient of the discrepancy with respect to the moments: its differential is tr(`covariance`
/// dΣ) / 2 - `means`' dμ.
pub struct MomentGradient {
    pub covariance: Matrix,
    pub means: Matrix,
}

/// The moment derivatives of some parameters, as indices into the few distinct vectors that they
/// share. Every second derivative is then a short sum of products of cells of a Gram matrix of
/// these vectors.
pub struct DerivativeBasis {
    /// A row for each observed variable.
    vectors: Matrix,
    derivatives: Vec<MomentDerivative<usize>>,
}

impl DerivativeBasis {
    pub fn new(implied: &ImpliedMoments, keys: &[ParameterKey], observed_count: usize) -> Self {
        let mut used = IndexSet::new();
        let reindex_key = |&key: &ParameterKey| {
            let derivative = implied.index_derivative(key);
            MomentDerivative {
                u: used.insert_full(derivative.u).0,
                v: used.insert_full(derivative.v).0,
                ..derivative
            }
        };
        let derivatives = keys.iter().map(reindex_key).collect();
        let vectors = Matrix::from_fn(observed_count, used.len(), |i, j| {
            implied.get_basis_vector(used[j])[i]
        });
        Self {
            vectors,
            derivatives,
        }
    }

    fn compute_gram(&self, metric: &Matrix) -> Matrix {
        self.vectors.transpose_times(&(metric * &self.vectors))
    }

    pub fn compute_gradient(&self, gradient: &MomentGradient) -> Vec<f64> {
        let gram = self.compute_gram(&gradient.covariance);
        let mean_terms = self.vectors.transpose_times(&gradient.means);
        let derivatives = self.derivatives.iter();
        derivatives
            .map(|a| a.covariance_weight * gram[(a.u, a.v)] - a.mean_weight * mean_terms[(a.u, 0)])
            .collect()
    }

    /// The expected information of `patterns`, each a precision matrix with its share of the
    /// sample.
    pub fn compute_information<'a>(
        &self,
        patterns: impl IntoIterator<Item = (&'a Matrix, f64)>,
        row_count: usize,
    ) -> PartialInformation {
        let order = self.derivatives.len();
        let mut rows = Matrix::zeros(row_count, order);
        let mut diagonal = vec![0.0; order];
        for (precision, share) in patterns {
            let gram = self.compute_gram(precision);
            for (j, b) in self.derivatives.iter().enumerate() {
                let [gram_u, gram_v] = [b.u, b.v].map(|index| gram.column(index));
                let covariance_weight = share * b.covariance_weight;
                let mean_weight = share * b.mean_weight;
                let compute_cell = |a: &MomentDerivative<usize>| {
                    let covariances = gram_u[a.u] * gram_v[a.v] + gram_v[a.u] * gram_u[a.v];
                    covariance_weight * a.covariance_weight * covariances
                        + mean_weight * a.mean_weight * gram_u[a.u]
                };
                for (sum, a) in rows.column_mut(j).iter_mut().zip(&self.derivatives[..=j]) {
                    *sum += compute_cell(a);
                }
                diagonal[j] += compute_cell(b);
            }
        }
        PartialInformation::from_fn(row_count, order, |a, b| {
            if a == b { diagonal[a] } else { rows[(a, b)] }
        })
    }

    /// Adds to the lower triangle of `hessian` the terms of one pattern that treat the moments as
    /// linear in the parameters.
    pub fn add_hessian(
        &self,
        precision: &Matrix,
        gradient: &MomentGradient,
        share: f64,
        hessian: &mut Matrix,
    ) {
        let gram = self.compute_gram(precision);
        let adjusted = self.compute_gram(
            &precision.zip_map(&gradient.covariance, |precision, gradient| {
                share * precision / 2.0 - gradient
            }),
        );
        let mean_terms = self.vectors.transpose_times(&gradient.means);
        let mean_terms = mean_terms.values();
        for (j, b) in self.derivatives.iter().enumerate() {
            let [gram_u, gram_v] = [b.u, b.v].map(|index| gram.column(index));
            let [adjusted_u, adjusted_v] = [b.u, b.v].map(|index| adjusted.column(index));
            for (cell, a) in hessian.column_mut(j)[j..]
                .iter_mut()
                .zip(&self.derivatives[j..])
            {
                let [uu, uv, vu, vv] = [gram_u[a.u], gram_v[a.u], gram_u[a.v], gram_v[a.v]];
                let covariances = adjusted_u[a.u] * vv
                    + adjusted_v[a.v] * uu
                    + adjusted_v[a.u] * vu
                    + adjusted_u[a.v] * uv;
                *cell += a.covariance_weight * b.covariance_weight * covariances
                    + a.mean_weight * b.mean_weight * share * uu
                    + a.mean_weight
                        * b.covariance_weight
                        * (uu * mean_terms[b.v] + uv * mean_terms[b.u])
                    + b.mean_weight
                        * a.covariance_weight
                        * (uu * mean_terms[a.v] + vu * mean_terms[a.u]);
            }
        }
    }

    /// The gradient of each row's log-likelihood, from the rows' `deviations` from the implied
    /// means.
    pub fn compute_scores(&self, precision: &Matrix, deviations: &Matrix) -> Matrix {
        let weighted = precision * &self.vectors;
        let gram = self.vectors.transpose_times(&weighted);
        let projections = deviations * &weighted;
        let mut scores = Matrix::zeros(deviations.rows(), self.derivatives.len());
        for (j, a) in self.derivatives.iter().enumerate() {
            let pairs = projections.column(a.u).iter().zip(projections.column(a.v));
            for (score, (u, v)) in scores.column_mut(j).iter_mut().zip(pairs) {
                *score = a.covariance_weight * (u * v - gram[(a.u, a.v)]) + a.mean_weight * u;
            }
        }
        scores
    }
}

/// The expected information of complete rows. Returns `None` unless the implied covariance matrix
/// of the first `observed_count` variables is positive definite.
pub fn compute_complete_information(
    implied: &ImpliedMoments,
    keys: &[ParameterKey],
    observed_count: usize,
) -> Option<Matrix> {
    let precision = Precision::new(
        &implied.covariance,
        &Vec::from_iter(0..observed_count),
        observed_count,
    )?;
    let basis = DerivativeBasis::new(implied, keys, observed_count);
    Some(
        basis
            .compute_information([(&precision.matrix, 1.0)], keys.len())
            .rows,
    )
}

/// Adds to the lower triangle of `hessian` the terms from the second derivatives of the moments.
/// These are 0 unless one of the two parameters is a path.
pub fn add_second_order_terms(
    implied: &ImpliedMoments,
    keys: &[ParameterKey],
    gradient: &MomentGradient,
    hessian: &mut Matrix,
) {
    let observed = Vec::from_iter(0..gradient.means.rows());
    let total = &implied.total_effects;
    let observed_effects = total.select_rows(&observed);
    let covariance_terms = observed_effects.transpose_times(&gradient.covariance);
    let mean_terms = observed_effects.transpose_times(&gradient.means);
    let residual_gradient = &covariance_terms * &observed_effects;
    let path_gradient = &(&covariance_terms * &implied.covariance.select_rows(&observed))
        - &mean_terms.times_transpose(&Matrix::from_columns(&[&implied.means]));
    let compute_term = |Path { from, to }: Path, other: ParameterKey| match other {
        ParameterKey::Path(other) => {
            total[(other.from, to)] * path_gradient[(other.to, from)]
                + total[(from, other.to)] * path_gradient[(to, other.from)]
                + residual_gradient[(to, other.to)] * implied.covariance[(from, other.from)]
        }
        ParameterKey::Covariance(a, b) if a == b => residual_gradient[(to, a)] * total[(from, a)],
        ParameterKey::Covariance(a, b) => {
            residual_gradient[(to, a)] * total[(from, b)]
                + residual_gradient[(to, b)] * total[(from, a)]
        }
        ParameterKey::Intercept(variable) => -mean_terms[(to, 0)] * total[(from, variable)],
        ParameterKey::Threshold(..) | ParameterKey::Scale(_) => 0.0,
    };
    for (j, &b) in keys.iter().enumerate() {
        for (i, &a) in keys.iter().enumerate().skip(j) {
            if let (ParameterKey::Path(path), other) | (other, ParameterKey::Path(path)) = (a, b) {
                hessian[(i, j)] += compute_term(path, other);
            }
        }
    }
}
