//! Row selections, and the blocks in which they are read.

use std::ops::Range;
use std::sync::Arc;

use crate::numeric::random::draw_stratified_indices;

/// Ascending row indexes of a dataset.
#[derive(Clone, Debug)]
pub enum Rows {
    All(usize),
    Subset(Arc<[u32]>),
}

/// Consecutive members of a `Rows`.
#[derive(Clone, Copy, Debug)]
pub enum Block<'a> {
    Contiguous { start: usize, length: usize },
    Indexed(&'a [u32]),
}

impl Rows {
    pub fn len(&self) -> usize {
        match self {
            Self::All(count) => *count,
            Self::Subset(rows) => rows.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the row at `index` in the selection.
    #[inline]
    pub fn get(&self, index: usize) -> usize {
        match self {
            Self::All(_) => index,
            Self::Subset(rows) => rows[index] as usize,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn get_block(&self, indexes: Range<usize>) -> Block<'_> {
        match self {
            Self::All(_) => Block::Contiguous {
                start: indexes.start,
                length: indexes.len(),
            },
            Self::Subset(rows) => Block::Indexed(&rows[indexes]),
        }
    }

    pub fn as_block(&self) -> Block<'_> {
        self.get_block(0..self.len())
    }

    pub fn filter(&self, predicate: impl Fn(usize) -> bool) -> Self {
        if self.iter().all(&predicate) {
            return self.clone();
        }
        Self::Subset(
            self.iter()
                .filter(|&row| predicate(row))
                .map(|row| row as u32)
                .collect(),
        )
    }

    /// Returns at most `max_count` of the rows, spread over the whole selection.
    pub fn subsample_rows(&self, max_count: usize) -> Self {
        if self.len() <= max_count {
            return self.clone();
        }
        self.select_indexes(draw_stratified_indices(self.len(), max_count))
    }

    /// Returns the rows at the ascending `indexes` of the selection.
    pub fn select_indexes(&self, indexes: impl Iterator<Item = usize>) -> Self {
        Self::Subset(indexes.map(|index| self.get(index) as u32).collect())
    }

    pub fn contains(&self, row: usize) -> bool {
        match self {
            Self::All(count) => row < *count,
            Self::Subset(rows) => rows.binary_search(&(row as u32)).is_ok(),
        }
    }

    /// Returns whether each of `row_count` rows is selected. Faster than calling `contains` for
    /// every row.
    pub fn to_mask(&self, row_count: usize) -> Vec<bool> {
        let mut mask = vec![false; row_count];
        for row in self.iter() {
            mask[row] = true;
        }
        mask
    }
}

impl Block<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::Contiguous { length, .. } => length,
            Self::Indexed(rows) => rows.len(),
        }
    }

    /// Writes `convert` of this block's `cells` to `output`.
    #[inline]
    pub fn gather<Cell: Copy, T>(
        self,
        cells: &[Cell],
        output: &mut [T],
        convert: impl Fn(Cell) -> T,
    ) {
        match self {
            Self::Contiguous { start, length } => output
                .iter_mut()
                .zip(&cells[start..start + length])
                .for_each(|(output, &cell)| *output = convert(cell)),
            Self::Indexed(rows) => output
                .iter_mut()
                .zip(rows)
                .for_each(|(output, &row)| *output = convert(cells[row as usize])),
        }
    }
}
