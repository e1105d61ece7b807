//! The leading eigenpairs of a matrix-free operator, by band Lanczos with full reorthogonalisation.

use super::random::SeededRng;
use super::{Eigen, Matrix, dot};

/// The residual, relative to the largest eigenvalue, at which an eigenvector is accurate to the
/// stored digits.
const VECTOR_TOLERANCE: f64 = 1e-11;
/// The residual for an eigenvalue without its vector, relative to that eigenvalue. Its error is
/// about the square of this.
const VALUE_TOLERANCE: f64 = 1e-6;
const MAX_ORTHOGONALIZATION_SWEEPS: usize = 4;

/// Returns the `value_count` largest eigenvalues and the first `vector_count` eigenvectors of a
/// symmetric matrix whose largest eigenvalue is positive. `multiply` returns the product of the
/// matrix with a vector.
pub fn compute_leading_eigenpairs(
    order: usize,
    value_count: usize,
    vector_count: usize,
    multiply: impl Fn(&[f64]) -> Vec<f64>,
) -> Eigen {
    let value_count = value_count.max(vector_count).min(order);
    let vector_count = vector_count.min(order);
    let mut bandwidth = 2;
    loop {
        let eigen = KrylovSpace::new(order, bandwidth).compute_eigenpairs(
            value_count,
            vector_count,
            &multiply,
        );
        // At most `bandwidth` copies of an eigenvalue are found, so if there are that many there
        // may be more.
        let is_repeated = |run: &[f64]| {
            run[0] > 1e-12 * eigen.values[0] && run[0] - run[bandwidth - 1] < 1e-7 * run[0]
        };
        if bandwidth >= value_count || !eigen.values.windows(bandwidth).any(is_repeated) {
            return eigen;
        }
        bandwidth *= 2;
    }
}

struct KrylovSpace {
    order: usize,
    /// Orthonormal vectors. The first `products.len()` have been multiplied by the matrix.
    basis: Vec<Vec<f64>>,
    /// The coefficients of each such product in `basis`.
    products: Vec<Vec<f64>>,
    rng: SeededRng,
}

impl KrylovSpace {
    fn new(order: usize, bandwidth: usize) -> Self {
        let rng = SeededRng::new(0, "lanczos", bandwidth);
        let mut space = Self {
            order,
            basis: Vec::new(),
            products: Vec::new(),
            rng,
        };
        for _ in 0..bandwidth.min(order) {
            space.push_random_vector();
        }
        space
    }

    fn push_random_vector(&mut self) {
        let mut vector: Vec<f64> = (0..self.order).map(|_| self.rng.draw_normal()).collect();
        self.orthogonalize_vector(&mut vector);
        self.push_normalized(vector);
    }

    /// Appends `vector` to the basis at unit length, and returns its original norm.
    fn push_normalized(&mut self, mut vector: Vec<f64>) -> f64 {
        let norm = dot(&vector, &vector).sqrt();
        for value in &mut vector {
            *value /= norm;
        }
        self.basis.push(vector);
        norm
    }

    /// Subtracts from `vector` its projection on the basis, and returns the coefficients. A sweep
    /// that halves the squared norm is repeated, because its rounding error is then large relative
    /// to the remainder.
    fn orthogonalize_vector(&self, vector: &mut [f64]) -> Vec<f64> {
        let mut coefficients = vec![0.0; self.basis.len()];
        // In exact arithmetic only the newest vectors have nonzero coefficients, so the first sweep
        // skips the others.
        let mut first = self
            .basis
            .len()
            .saturating_sub(2 * (self.basis.len() - self.products.len()) + 1);
        for _ in 0..MAX_ORTHOGONALIZATION_SWEEPS {
            let squared_norm = dot(vector, vector);
            for (total, direction) in coefficients.iter_mut().zip(&self.basis).skip(first) {
                let coefficient = dot(direction, vector);
                for (value, component) in vector.iter_mut().zip(direction) {
                    *value -= coefficient * component;
                }
                *total += coefficient;
            }
            if first == 0 && dot(vector, vector) > 0.5 * squared_norm {
                break;
            }
            first = 0;
        }
        coefficients
    }

    fn extend_basis(&mut self, multiply: &impl Fn(&[f64]) -> Vec<f64>) {
        let mut product = multiply(&self.basis[self.products.len()]);
        let mut coefficients = self.orthogonalize_vector(&mut product);
        if self.basis.len() < self.order {
            if dot(&product, &product) > 1e-28 * dot(&coefficients, &coefficients) {
                coefficients.push(self.push_normalized(product));
            } else {
                self.push_random_vector();
            }
        }
        self.products.push(coefficients);
    }

    fn compute_eigenpairs(
        mut self,
        value_count: usize,
        vector_count: usize,
        multiply: &impl Fn(&[f64]) -> Vec<f64>,
    ) -> Eigen {
        let mut size = 3 * value_count + 20;
        loop {
            size = size.min(self.order);
            for _ in self.products.len()..size {
                self.extend_basis(multiply);
            }
            let get_coefficient =
                |i: usize, j: usize| self.products[j].get(i).copied().unwrap_or(0.0);
            let ritz = Matrix::from_fn(size, size, get_coefficient).eigen();
            let coupling = Matrix::from_fn(self.basis.len() - size, size, |i, j| {
                get_coefficient(size + i, j)
            });
            let residuals =
                (&coupling * &ritz.vectors.leading_columns(value_count)).column_sums_of_squares();
            let get_tolerance = |k: usize| {
                VECTOR_TOLERANCE * ritz.values[0]
                    + if k < vector_count {
                        0.0
                    } else {
                        VALUE_TOLERANCE * ritz.values[k].abs()
                    }
            };
            if size == self.order
                || !(0..value_count).any(|k| residuals[k].sqrt() > get_tolerance(k))
            {
                let vectors = &Matrix::from_columns(&self.basis[..size])
                    * &ritz.vectors.leading_columns(vector_count);
                return Eigen {
                    values: ritz.values[..value_count].to_vec(),
                    vectors,
                };
            }
            size += (size / 6).max(30);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_matches_full_decomposition(matrix: &Matrix) {
        let multiply = |vector: &[f64]| {
            (matrix * &Matrix::from_columns(&[vector]))
                .values()
                .to_vec()
        };
        let actual = compute_leading_eigenpairs(matrix.rows(), 12, 4, multiply);
        let expected = matrix.eigenvalues();
        let is_close = actual
            .values
            .iter()
            .zip(&expected)
            .all(|(a, b)| (a - b).abs() < 1e-10 * expected[0]);
        assert!(is_close, "{:?}", actual.values);
        let residual = &(matrix * &actual.vectors) - &actual.vectors.scale_columns(&actual.values);
        assert!(residual.inner(&residual).sqrt() < 1e-9 * expected[0]);
    }

    #[test]
    fn matches_the_full_decomposition_of_a_wishart_matrix() {
        assert_matches_full_decomposition(
            &SeededRng::new(1, "test", 0)
                .draw_wishart_root(300, 400.0)
                .row_products(),
        );
    }

    #[test]
    fn finds_every_copy_of_a_repeated_eigenvalue() {
        let get_eigenvalue = |i| if i < 7 { 1.0 } else { 0.999 - i as f64 / 250.0 };
        assert_matches_full_decomposition(&Matrix::zeros(200, 200).with_diagonal(get_eigenvalue));
    }

    #[test]
    fn returns_more_eigenvalues_than_the_rank() {
        assert_matches_full_decomposition(
            &SeededRng::new(1, "test", 0)
                .draw_wishart_root(150, 3.0)
                .row_products(),
        );
    }
}
