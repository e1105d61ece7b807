//! Matrix products, by faer. Each runs on one thread, so that the thread count never changes the
//! order of a sum.

use std::ops::Mul;

use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::{matmul, triangular};
use faer::{Accum, MatMut, MatRef, Par};

use super::Matrix;

impl Matrix {
    pub(super) fn as_view(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(self.values(), self.rows(), self.columns())
    }

    fn as_view_mut(&mut self) -> MatMut<'_, f64> {
        let (rows, columns) = (self.rows(), self.columns());
        MatMut::from_column_major_slice_mut(self.values_mut(), rows, columns)
    }

    pub(super) fn from_view(view: MatRef<'_, f64>) -> Self {
        Self::from_fn(view.nrows(), view.ncols(), |i, j| view[(i, j)])
    }

    /// `self' * other`
    pub fn transpose_times(&self, other: &Self) -> Self {
        multiply(self.as_view().transpose(), other.as_view())
    }

    /// `self * other'`
    pub fn times_transpose(&self, other: &Self) -> Self {
        multiply(self.as_view(), other.as_view().transpose())
    }

    /// `self' * self`, exactly symmetric.
    pub fn column_products(&self) -> Self {
        multiply_by_transpose(self.as_view().transpose())
    }

    /// `self * self'`, exactly symmetric.
    pub fn row_products(&self) -> Self {
        multiply_by_transpose(self.as_view())
    }
}

impl Mul for &Matrix {
    type Output = Matrix;

    fn mul(self, other: Self) -> Matrix {
        multiply(self.as_view(), other.as_view())
    }
}

fn multiply(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> Matrix {
    let mut result = Matrix::zeros(left.nrows(), right.ncols());
    matmul(
        result.as_view_mut(),
        Accum::Replace,
        left,
        right,
        1.0,
        Par::Seq,
    );
    result
}

fn multiply_by_transpose(left: MatRef<'_, f64>) -> Matrix {
    let mut result = Matrix::zeros(left.nrows(), left.nrows());
    let lower = result.as_view_mut();
    let right = left.transpose();
    triangular::matmul(
        lower,
        TriangularLower,
        Accum::Replace,
        left,
        Rectangular,
        right,
        Rectangular,
        1.0,
        Par::Seq,
    );
    result.mirror_lower();
    result
}
