//! The scores of rows on the axes of an analysis. They are computed on demand, one block at a time.

mod by_group;
pub mod contributions;
pub mod derived;
pub mod levels;

use std::sync::Mutex;

pub use by_group::ByGroup;
pub use contributions::{ScoresWithContributions, Squares};
pub use derived::{Nearest, Plane, Scaled, Sum, find_nearest_centre};
pub use levels::LevelSums;

use super::{Sample, SampleBlock, read_block};
use crate::data::{Block, NumericColumn, Rows};
use crate::numeric::{Matrix, compute_reciprocals};

pub trait Projection: Send + Sync {
    fn axis_count(&self) -> usize;

    /// The number of values that are read for each row.
    fn row_width(&self) -> usize;

    /// A row for each of the block's rows and a column for each axis; NaN for a row that cannot be
    /// scored.
    fn project_block(&self, block: Block) -> Matrix;

    /// The scores of `rows`, in one matrix.
    fn project_rows(&self, rows: &Rows) -> Matrix {
        let scores = Mutex::new(Matrix::zeros(rows.len(), self.axis_count()));
        self.for_each_block(rows, &|start, block| {
            let mut scores = scores
                .lock()
                .expect("no thread panics while it holds the lock");
            for axis in 0..self.axis_count() {
                scores.column_mut(axis)[start..][..block.rows()]
                    .copy_from_slice(block.column(axis));
            }
        });
        scores
            .into_inner()
            .expect("no thread panics while it holds the lock")
    }

    /// Calls `visit` with each block's first index in `rows` and its scores, in parallel and in any
    /// order.
    fn for_each_block(&self, rows: &Rows, visit: &(dyn Fn(usize, Matrix) + Sync)) {
        let project_part =
            |part: SampleBlock| visit(part.indices.start, self.project_block(part.rows));
        Sample::unweighted(rows.clone()).reduce(self.row_width(), project_part, |(), ()| ());
    }
}

/// Weighted sums of centred columns. A row that lacks one of them has no scores.
pub struct Linear {
    pub columns: Vec<NumericColumn>,
    pub centres: Vec<f64>,
    /// A row for each column and a column for each axis.
    pub weights: Matrix,
}

impl Projection for Linear {
    fn axis_count(&self) -> usize {
        self.weights.columns()
    }

    fn row_width(&self) -> usize {
        self.columns.len()
    }

    fn project_block(&self, block: Block) -> Matrix {
        &read_block(&self.columns, block, &self.centres) * &self.weights
    }
}

/// The identity projection of numeric columns, after subtracting their centres.
pub struct Centred<'a>(pub &'a [NumericColumn], pub &'a [f64]);

impl Projection for Centred<'_> {
    fn axis_count(&self) -> usize {
        self.0.len()
    }

    fn row_width(&self) -> usize {
        self.0.len()
    }

    fn project_block(&self, block: Block) -> Matrix {
        read_block(self.0, block, self.1)
    }
}

/// The transition formula of correspondence analysis. A row whose total is 0 has no scores.
pub struct Profiles {
    pub columns: Vec<NumericColumn>,
    pub weights: Matrix,
}

impl Projection for Profiles {
    fn axis_count(&self) -> usize {
        self.weights.columns()
    }

    fn row_width(&self) -> usize {
        self.columns.len()
    }

    fn project_block(&self, block: Block) -> Matrix {
        let counts = read_block(&self.columns, block, &vec![0.0; self.columns.len()]);
        (&counts * &self.weights).scale_rows(&compute_reciprocals(&counts.row_sums()))
    }
}
