//! A projection with its own weights in each group.

use super::Projection;
use crate::data::{Block, Categories};
use crate::numeric::Matrix;

/// Scores each row with the projection of its group. A row that is in no group has no scores.
pub struct ByGroup<P> {
    pub groups: Categories,
    /// By level of `groups`. It is not empty.
    pub projections: Vec<P>,
}

impl<P: Projection> Projection for ByGroup<P> {
    fn axis_count(&self) -> usize {
        self.projections[0].axis_count()
    }

    fn row_width(&self) -> usize {
        self.projections[0].row_width()
    }

    fn project_block(&self, block: Block) -> Matrix {
        let mut members = vec![Vec::new(); self.projections.len()];
        for (index, code) in self.groups.collect_codes(block).into_iter().enumerate() {
            if let Some(indices) = members.get_mut(code as usize) {
                indices.push(index);
            }
        }
        let get_row = |index: &usize| match block {
            Block::Contiguous { start, .. } => (start + index) as u32,
            Block::Indexed(rows) => rows[*index],
        };
        let mut scores = Matrix::from_fn(block.len(), self.axis_count(), |_, _| f64::NAN);
        for (projection, indices) in self.projections.iter().zip(&members) {
            if indices.is_empty() {
                continue;
            }
            let rows = Vec::from_iter(indices.iter().map(get_row));
            let part = projection.project_block(Block::Indexed(&rows));
            for (i, &index) in indices.iter().enumerate() {
                for axis in 0..self.axis_count() {
                    scores[(index, axis)] = part[(i, axis)];
                }
            }
        }
        scores
    }
}
