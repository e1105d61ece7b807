//! Projections that transform the scores of other projections.

use std::sync::Arc;

use super::Projection;
use crate::data::Block;
use crate::numeric::{Matrix, compute_squared_distance};

/// The leading axes of a projection, each multiplied by a factor.
pub struct Scaled(pub Arc<dyn Projection>, pub Vec<f64>);

impl Projection for Scaled {
    fn axis_count(&self) -> usize {
        self.1.len()
    }

    fn row_width(&self) -> usize {
        self.0.row_width()
    }

    fn project_block(&self, block: Block) -> Matrix {
        self.0
            .project_block(block)
            .leading_columns(self.1.len())
            .scale_columns(&self.1)
    }
}

/// Two axes of a projection and their sum, whose variance gives their covariance. An absent axis is
/// 0.
pub struct Plane<'a>(pub &'a dyn Projection, pub [usize; 2]);

impl Projection for Plane<'_> {
    fn axis_count(&self) -> usize {
        3
    }

    fn row_width(&self) -> usize {
        self.0.row_width()
    }

    fn project_block(&self, block: Block) -> Matrix {
        let scores = self.0.project_block(block);
        let get_score = |i: usize, side: usize| {
            if self.1[side] < scores.columns() {
                scores[(i, self.1[side])]
            } else {
                0.0
            }
        };
        Matrix::from_fn(block.len(), 3, |i, side| {
            if side < 2 {
                get_score(i, side)
            } else {
                get_score(i, 0) + get_score(i, 1)
            }
        })
    }
}

/// The number, from 1, of the centre that is nearest to a row's `scores`.
pub struct Nearest {
    pub scores: Arc<dyn Projection>,
    /// A column for each centre.
    pub centres: Matrix,
}

impl Projection for Nearest {
    fn axis_count(&self) -> usize {
        1
    }

    fn row_width(&self) -> usize {
        self.scores.row_width()
    }

    fn project_block(&self, block: Block) -> Matrix {
        let scores = self.scores.project_block(block).transpose();
        Matrix::from_fn(block.len(), 1, |i, _| {
            match find_nearest_centre(scores.column(i), &self.centres) {
                (centre, distance) if distance.is_finite() => centre as f64 + 1.0,
                _ => f64::NAN,
            }
        })
    }
}

/// The column of `centres` that is nearest to `point`, and its squared distance. A tie goes to the
/// first column.
#[inline]
pub fn find_nearest_centre(point: &[f64], centres: &Matrix) -> (usize, f64) {
    let mut best = (0, f64::INFINITY);
    for (index, centre) in centres.values().chunks_exact(point.len()).enumerate() {
        let distance = compute_squared_distance(point, centre);
        if distance < best.1 {
            best = (index, distance);
        }
    }
    best
}

/// The sum of the scores of `parts` and the constant `origin`.
pub struct Sum {
    pub parts: Vec<Box<dyn Projection>>,
    pub origin: Vec<f64>,
}

impl Projection for Sum {
    fn axis_count(&self) -> usize {
        self.origin.len()
    }

    fn row_width(&self) -> usize {
        self.parts.iter().map(|part| part.row_width()).sum()
    }

    fn project_block(&self, block: Block) -> Matrix {
        let parts = self.parts.iter().map(|part| part.project_block(block));
        let mut sums = parts
            .reduce(|sums, part| &sums + &part)
            .expect("`parts` is not empty");
        for (axis, origin) in self.origin.iter().enumerate() {
            for sum in sums.column_mut(axis) {
                *sum += origin;
            }
        }
        sums
    }
}
