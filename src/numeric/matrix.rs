//! A dense, column-major matrix.

use std::ops::{Add, Index, IndexMut, Sub};

use super::{add_elementwise, compute_reciprocal_roots, dot};

/// A dense matrix of `f64`, indexed by `(row, column)`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    values: Vec<f64>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            values: vec![0.0; rows * columns],
        }
    }

    pub fn identity(order: usize) -> Self {
        Self::from_fn(order, order, |i, j| f64::from(i == j))
    }

    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut get_value: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for j in 0..columns {
            values.extend((0..rows).map(|i| get_value(i, j)));
        }
        Self {
            rows,
            columns,
            values,
        }
    }

    pub fn from_columns(columns: &[impl AsRef<[f64]>]) -> Self {
        let rows = columns.first().map_or(0, |column| column.as_ref().len());
        Self::from_fn(rows, columns.len(), |i, j| columns[j].as_ref()[i])
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The values in column-major order.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    pub fn column(&self, j: usize) -> &[f64] {
        &self.values[j * self.rows..][..self.rows]
    }

    pub fn column_mut(&mut self, j: usize) -> &mut [f64] {
        &mut self.values[j * self.rows..][..self.rows]
    }

    pub fn row(&self, i: usize) -> impl Iterator<Item = f64> + Clone {
        (0..self.columns).map(move |j| self[(i, j)])
    }

    pub fn diagonal(&self) -> Vec<f64> {
        (0..self.rows.min(self.columns))
            .map(|i| self[(i, i)])
            .collect()
    }

    /// The entries below the diagonal, as `(row, column, value)`.
    pub fn below_diagonal(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        (0..self.columns).flat_map(move |j| (j + 1..self.rows).map(move |i| (i, j, self[(i, j)])))
    }

    /// Changes the shape and keeps the allocation. The values are unspecified until they are
    /// overwritten.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        self.values.resize(rows * columns, 0.0);
    }

    pub fn transpose(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |i, j| self[(j, i)])
    }

    pub fn select_rows(&self, rows: &[usize]) -> Self {
        Self::from_fn(rows.len(), self.columns, |i, j| self[(rows[i], j)])
    }

    pub fn select_columns(&self, columns: &[usize]) -> Self {
        Self::from_fn(self.rows, columns.len(), |i, j| self[(i, columns[j])])
    }

    /// The principal submatrix with these `indices` as its rows and columns.
    pub fn select(&self, indices: &[usize]) -> Self {
        Self::from_fn(indices.len(), indices.len(), |i, j| {
            self[(indices[i], indices[j])]
        })
    }

    pub fn leading_columns(&self, count: usize) -> Self {
        Self {
            rows: self.rows,
            columns: count,
            values: self.values[..self.rows * count].to_vec(),
        }
    }

    pub fn append_columns(mut self, other: &Self) -> Self {
        assert_eq!(self.rows, other.rows);
        self.values.extend_from_slice(&other.values);
        self.columns += other.columns;
        self
    }

    pub fn map(&self, transform: impl Fn(f64) -> f64) -> Self {
        Self {
            values: self.values.iter().map(|&value| transform(value)).collect(),
            ..*self
        }
    }

    pub fn zip_map(&self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        assert_eq!((self.rows, self.columns), (other.rows, other.columns));
        Self {
            values: self
                .values
                .iter()
                .zip(&other.values)
                .map(|(&a, &b)| combine(a, b))
                .collect(),
            ..*self
        }
    }

    pub fn scale_rows(&self, factors: &[f64]) -> Self {
        Self::from_fn(self.rows, self.columns, |i, j| self[(i, j)] * factors[i])
    }

    pub fn scale_columns(&self, factors: &[f64]) -> Self {
        Self::from_fn(self.rows, self.columns, |i, j| self[(i, j)] * factors[j])
    }

    /// Multiplies entry `(i, j)` by `factors[i] * factors[j]`.
    pub fn scale_both(&self, factors: &[f64]) -> Self {
        Self::from_fn(self.rows, self.columns, |i, j| {
            self[(i, j)] * (factors[i] * factors[j])
        })
    }

    pub fn with_diagonal(mut self, get_value: impl Fn(usize) -> f64) -> Self {
        for i in 0..self.rows {
            self[(i, i)] = get_value(i);
        }
        self
    }

    /// A symmetric matrix rescaled to have ones on its diagonal.
    pub fn with_unit_diagonal(&self) -> Self {
        let factors = compute_reciprocal_roots(&self.diagonal());
        self.scale_both(&factors).with_diagonal(|_| 1.0)
    }

    /// Copies the lower triangle over the upper one.
    pub fn mirror_lower(&mut self) {
        for j in 0..self.columns {
            for i in j + 1..self.rows {
                self[(j, i)] = self[(i, j)];
            }
        }
    }

    pub fn row_sums(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.rows];
        for j in 0..self.columns {
            add_elementwise(&mut sums, self.column(j));
        }
        sums
    }

    pub fn column_sums(&self) -> Vec<f64> {
        (0..self.columns)
            .map(|j| self.column(j).iter().sum())
            .collect()
    }

    pub fn row_sums_of_squares(&self) -> Vec<f64> {
        self.map(|value| value * value).row_sums()
    }

    pub fn column_sums_of_squares(&self) -> Vec<f64> {
        (0..self.columns)
            .map(|j| dot(self.column(j), self.column(j)))
            .collect()
    }

    /// The Frobenius inner product.
    pub fn inner(&self, other: &Self) -> f64 {
        dot(&self.values, &other.values)
    }

    pub fn is_finite(&self) -> bool {
        self.values.iter().all(|value| value.is_finite())
    }

    /// Concatenates `parts` vertically. A part without rows may have any number of columns.
    pub(crate) fn stack_rows<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let parts = Vec::from_iter(parts);
        let rows = Vec::from_iter(
            parts
                .iter()
                .flat_map(|part| (0..part.rows).map(move |i| (part, i))),
        );
        let columns = parts.iter().map(|part| part.columns).max().unwrap_or(0);
        Self::from_fn(rows.len(), columns, |i, j| rows[i].0[(rows[i].1, j)])
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        debug_assert!(i < self.rows);
        &self.values[j * self.rows + i]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f64 {
        debug_assert!(i < self.rows);
        &mut self.values[j * self.rows + i]
    }
}

impl Add<&Self> for Matrix {
    type Output = Self;

    fn add(mut self, other: &Self) -> Self {
        assert_eq!((self.rows, self.columns), (other.rows, other.columns));
        add_elementwise(&mut self.values, &other.values);
        self
    }
}

impl Add for &Matrix {
    type Output = Matrix;

    fn add(self, other: Self) -> Matrix {
        self.clone() + other
    }
}

impl Sub for &Matrix {
    type Output = Matrix;

    fn sub(self, other: Self) -> Matrix {
        self.zip_map(other, |a, b| a - b)
    }
}
