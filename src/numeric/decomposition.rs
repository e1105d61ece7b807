//! Eigen, Cholesky and LU decompositions, by faer.

use faer::Side;
use faer::linalg::solvers::{DenseSolveCore, Llt, Solve};

use super::{Matrix, compute_reciprocal_roots, dot};

/// Eigenvalues in descending order, with their unit eigenvectors as columns.
#[derive(Clone, Debug)]
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Matrix,
}

impl Eigen {
    /// The matrix with the same eigenvectors and with `transform` applied to each eigenvalue.
    pub fn rebuild(&self, transform: impl Fn(f64) -> f64) -> Matrix {
        let values: Vec<f64> = self.values.iter().map(|&value| transform(value)).collect();
        let mut matrix = self
            .vectors
            .scale_columns(&values)
            .times_transpose(&self.vectors);
        matrix.mirror_lower();
        matrix
    }
}

/// The factorisation of a positive definite matrix.
pub struct Cholesky(Llt<f64>);

impl Cholesky {
    pub fn solve(&self, right_side: &Matrix) -> Matrix {
        Matrix::from_view(self.0.solve(right_side.as_view()).as_ref())
    }

    pub fn inverse(&self) -> Matrix {
        Matrix::from_view(self.0.inverse().as_ref())
    }

    /// The matrix is this times its transpose.
    pub fn to_lower_factor(&self) -> Matrix {
        Matrix::from_view(self.0.L())
    }

    /// The smallest conditional variance of a variable given those before it. It is near zero for a
    /// nearly singular matrix.
    pub fn find_smallest_pivot(&self) -> f64 {
        self.0
            .L()
            .diagonal()
            .column_vector()
            .iter()
            .map(|root| root * root)
            .fold(f64::INFINITY, f64::min)
    }

    pub fn log_determinant(&self) -> f64 {
        2.0 * self
            .0
            .L()
            .diagonal()
            .column_vector()
            .iter()
            .map(|&value| libm::log(value))
            .sum::<f64>()
    }
}

impl Matrix {
    /// Decomposes a symmetric matrix. The result is all NaN if an entry is not finite.
    pub fn eigen(&self) -> Eigen {
        let order = self.rows();
        match (order > 0 && self.is_finite())
            .then(|| self.as_view().self_adjoint_eigen(Side::Lower))
        {
            Some(Ok(decomposition)) => Eigen {
                values: decomposition
                    .S()
                    .column_vector()
                    .iter()
                    .rev()
                    .copied()
                    .collect(),
                vectors: Self::from_view(decomposition.U().reverse_cols()),
            },
            _ => Eigen {
                values: vec![f64::NAN; order],
                vectors: self.map(|_| f64::NAN),
            },
        }
    }

    /// The eigenvalues of a symmetric matrix, in descending order.
    pub fn eigenvalues(&self) -> Vec<f64> {
        match (self.rows() > 0 && self.is_finite())
            .then(|| self.as_view().self_adjoint_eigenvalues(Side::Lower))
        {
            Some(Ok(values)) => values.into_iter().rev().collect(),
            _ => vec![f64::NAN; self.rows()],
        }
    }

    /// `None` unless the matrix is positive definite.
    pub fn cholesky(&self) -> Option<Cholesky> {
        self.as_view().llt(Side::Lower).ok().map(Cholesky)
    }

    /// The inverse of any square matrix; `None` when it is singular.
    pub fn inverse(&self) -> Option<Self> {
        Some(Self::from_view(
            self.as_view().partial_piv_lu().inverse().as_ref(),
        ))
        .filter(Self::is_finite)
    }

    /// The Moore-Penrose inverse of a symmetric matrix. Eigenvalues below 1e-11 of the largest
    /// count as zero.
    pub fn pseudo_inverse(&self) -> Self {
        let eigen = self.eigen();
        let threshold = 1e-11 * super::compute_max_magnitude(&eigen.values);
        eigen.rebuild(|value| {
            if value.abs() > threshold {
                1.0 / value
            } else {
                0.0
            }
        })
    }

    /// Columns rescaled to length 1.
    pub fn with_unit_columns(&self) -> Self {
        self.scale_columns(&compute_reciprocal_roots(&self.column_sums_of_squares()))
    }

    /// The Q of a QR decomposition whose R has a positive diagonal, by modified Gram-Schmidt.
    pub fn orthonormalized(mut self) -> Self {
        let rows = self.rows();
        for j in 0..self.columns() {
            let (orthonormal, rest) = self.values_mut().split_at_mut(j * rows);
            let column = &mut rest[..rows];
            for earlier in orthonormal.chunks_exact(rows) {
                let coefficient = dot(earlier, column);
                for (value, earlier) in column.iter_mut().zip(earlier) {
                    *value -= coefficient * earlier;
                }
            }
            let norm = dot(column, column).sqrt();
            for value in column {
                *value /= norm;
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_one_singular_value_in_a_matrix_of_ones() {
        let values = Matrix::from_fn(3, 5, |_, _| 1.0)
            .row_products()
            .eigenvalues();
        assert!((values[0].sqrt() - 15f64.sqrt()).abs() < 1e-12 && values[1].abs() < 1e-12);
    }

    #[test]
    fn rebuilds_a_matrix_from_its_eigenpairs() {
        let matrix = Matrix::from_fn(6, 6, |i, j| 1.0 / (1 + i + j) as f64);
        let difference = &matrix.eigen().rebuild(|value| value) - &matrix;
        assert!(difference.inner(&difference) < 1e-26);
    }
}
