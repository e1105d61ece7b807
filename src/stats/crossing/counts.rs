//! A table of counts, stored at one byte per cell where they are small, and its products with
//! vectors.

use rayon::prelude::*;

use crate::numeric::run_vectorized;

/// Columns go to threads in groups of this fixed size, so that the order of each sum is fixed too.
const GROUP_COLUMNS: usize = 128;
const LANES: usize = 32;

#[derive(Clone, Default)]
pub struct Counts {
    row_count: usize,
    columns: Vec<Cells>,
}

#[derive(Clone)]
enum Cells {
    Bytes(Vec<u8>),
    Floats(Vec<f64>),
}

impl Cells {
    fn new(values: Vec<f64>) -> Self {
        let bytes: Vec<u8> = values.iter().map(|value| *value as u8).collect();
        let is_exact = bytes
            .iter()
            .zip(&values)
            .fold(true, |is_exact, (byte, value)| {
                is_exact & (f64::from(*byte) == *value)
            });
        if is_exact {
            Self::Bytes(bytes)
        } else {
            Self::Floats(values)
        }
    }

    fn select_rows(&self, rows: &[usize]) -> Self {
        match self {
            Self::Bytes(cells) => Self::Bytes(rows.iter().map(|row| cells[*row]).collect()),
            Self::Floats(cells) => Self::new(rows.iter().map(|row| cells[*row]).collect()),
        }
    }
}

impl Counts {
    pub fn from_fn(
        row_count: usize,
        column_count: usize,
        get_column: impl Fn(usize) -> Vec<f64> + Sync,
    ) -> Self {
        Self {
            row_count,
            columns: (0..column_count)
                .into_par_iter()
                .map(|j| Cells::new(get_column(j)))
                .collect(),
        }
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    pub fn get(&self, row: usize, column: usize) -> f64 {
        match &self.columns[column] {
            Cells::Bytes(cells) => cells[row].into(),
            Cells::Floats(cells) => cells[row],
        }
    }

    pub fn copy_column(&self, column: usize) -> Vec<f64> {
        match &self.columns[column] {
            Cells::Bytes(cells) => cells.iter().map(|cell| f64::from(*cell)).collect(),
            Cells::Floats(cells) => cells.clone(),
        }
    }

    pub fn select_submatrix(&self, rows: &[usize], columns: &[usize]) -> Self {
        Self {
            row_count: rows.len(),
            columns: columns
                .par_iter()
                .map(|j| self.columns[*j].select_rows(rows))
                .collect(),
        }
    }

    /// The `(row, column)` of each cell that satisfies `predicate`. A column of integers from 0 to
    /// 255 is skipped.
    pub fn find_non_byte_cells(
        &self,
        predicate: impl Fn(f64) -> bool + Copy,
    ) -> impl Iterator<Item = (usize, usize)> {
        self.columns.iter().enumerate().flat_map(move |(j, cells)| {
            let cells = if let Cells::Floats(cells) = cells {
                cells.as_slice()
            } else {
                &[]
            };
            (0..cells.len())
                .filter(move |i| predicate(cells[*i]))
                .map(move |i| (i, j))
        })
    }

    pub fn compute_row_totals(&self) -> Vec<f64> {
        self.multiply_vector(&vec![1.0; self.column_count()])
    }

    pub fn compute_column_totals(&self) -> Vec<f64> {
        self.multiply_transposed(&vec![1.0; self.row_count])
    }

    /// The product of the table with the vector `factors`.
    pub fn multiply_vector(&self, factors: &[f64]) -> Vec<f64> {
        let groups = self
            .columns
            .par_chunks(GROUP_COLUMNS)
            .zip(factors.par_chunks(GROUP_COLUMNS));
        let sum_group = |(columns, factors): (&[Cells], &[f64])| {
            let mut sums = vec![0.0; self.row_count];
            run_vectorized(
                #[inline(always)]
                || {
                    for (cells, factor) in columns.iter().zip(factors) {
                        match cells {
                            Cells::Bytes(cells) => add_multiple(&mut sums, cells, *factor),
                            Cells::Floats(cells) => add_multiple(&mut sums, cells, *factor),
                        }
                    }
                },
            );
            sums
        };
        let mut sums = vec![0.0; self.row_count];
        for group_sums in groups.map(sum_group).collect::<Vec<_>>() {
            add_multiple(&mut sums, &group_sums, 1.0);
        }
        sums
    }

    /// The product of the transposed table with `vector`.
    pub fn multiply_transposed(&self, vector: &[f64]) -> Vec<f64> {
        let multiply_column = |cells: &Cells| {
            run_vectorized(
                #[inline(always)]
                || match cells {
                    Cells::Bytes(cells) => compute_dot_product(cells, vector),
                    Cells::Floats(cells) => compute_dot_product(cells, vector),
                },
            )
        };
        self.columns
            .par_iter()
            .with_min_len(GROUP_COLUMNS / 2)
            .map(multiply_column)
            .collect()
    }
}

#[inline(always)]
fn add_multiple<Cell: Copy + Into<f64>>(sums: &mut [f64], cells: &[Cell], factor: f64) {
    for (sum, cell) in sums.iter_mut().zip(cells) {
        *sum += factor * (*cell).into();
    }
}

/// Uses `LANES` accumulators, so that every SIMD width gives the same bits.
#[inline(always)]
fn compute_dot_product<Cell: Copy + Into<f64>>(cells: &[Cell], vector: &[f64]) -> f64 {
    let (cells, last_cells) = cells.as_chunks::<LANES>();
    let (vector, last_values) = vector.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (cells, values) in cells.iter().zip(vector) {
        for lane in 0..LANES {
            sums[lane] += cells[lane].into() * values[lane];
        }
    }
    let remainder = last_cells
        .iter()
        .zip(last_values)
        .map(|(cell, value)| (*cell).into() * value);
    sums.iter().sum::<f64>() + remainder.sum::<f64>()
}
