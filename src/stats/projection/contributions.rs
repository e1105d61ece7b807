//! Each individual's contributions and squared cosines, with their scores.

use std::sync::Arc;

use super::{Linear, Projection};
use crate::data::{Block, NumericColumn};
use crate::numeric::Matrix;
use crate::stats::{Sample, read_block};

/// The numeric part of a row's squared distance from the centre. The single column of weights
/// multiplies the squared deviations.
pub struct Squares(pub Linear);

impl Projection for Squares {
    fn axis_count(&self) -> usize {
        1
    }

    fn row_width(&self) -> usize {
        self.0.row_width()
    }

    fn project_block(&self, block: Block) -> Matrix {
        &read_block(&self.0.columns, block, &self.0.centres).map(|value| value * value)
            * &self.0.weights
    }
}

/// The scores, then their contributions in percent, then their squared cosines.
pub struct ScoresWithContributions {
    scores: Arc<dyn Projection>,
    /// The additive terms of a row's squared distance from the centre, over all axes.
    distances: Vec<Box<dyn Projection>>,
    /// By row of the data; NaN for a row that is not active.
    masses: NumericColumn,
    /// The weighted mean square of the scores on each axis.
    inertias: Vec<f64>,
}

impl ScoresWithContributions {
    /// `row_count` is the number of rows in the dataset.
    pub fn new(
        scores: Arc<dyn Projection>,
        distances: Vec<Box<dyn Projection>>,
        inertias: Vec<f64>,
        fitted: &Sample,
        row_count: usize,
    ) -> Self {
        let all_rows = fitted.as_block();
        let total_weight = fitted.compute_size().weight;
        let mut masses = vec![f64::NAN; row_count];
        for (i, row) in fitted.rows.iter().enumerate() {
            masses[row] = all_rows.get_weight(i) / total_weight;
        }
        Self {
            scores,
            distances,
            masses: masses.into(),
            inertias,
        }
    }
}

impl Projection for ScoresWithContributions {
    fn axis_count(&self) -> usize {
        3 * self.scores.axis_count()
    }

    fn row_width(&self) -> usize {
        self.scores.row_width()
    }

    fn project_block(&self, block: Block) -> Matrix {
        let scores = self.scores.project_block(block);
        let masses = self.masses.collect_centred(block, 0.0);
        let distances = self
            .distances
            .iter()
            .fold(Matrix::zeros(block.len(), 1), |sum, part| {
                &sum + &part.project_block(block)
            });

        Matrix::from_fn(block.len(), self.axis_count(), |i, column| {
            let axis = column % scores.columns();
            let square = scores[(i, axis)].powi(2);
            [
                scores[(i, axis)],
                100.0 * masses[i] * square / self.inertias[axis],
                square / distances[(i, 0)],
            ][column / scores.columns()]
        })
    }
}
