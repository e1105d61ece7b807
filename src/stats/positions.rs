//! Every row's position on one plane, and the counts of those positions on a grid.

use rayon::prelude::*;

use super::projection::Projection;
use super::{Sample, SampleBlock, SampleSize};

/// The approximate number of grid cells per standard deviation.
const CELLS_PER_DEVIATION: f64 = 6.0;
/// The smallest deviation of an axis, relative to the plane's root mean square, so that a constant
/// axis has a width.
const MIN_RELATIVE_DEVIATION: f64 = 0.02;
const MAX_BLOCK_ROWS: usize = 2048;
/// Each thread copies a block to project it, so wide data needs blocks of fewer rows.
const MAX_BLOCK_CELLS: usize = 1 << 18;

pub struct Positions<'a> {
    pub sample: &'a Sample,
    /// By index in `sample`. NaN for a row without scores.
    pub values: Vec<[f64; 2]>,
}

/// An occupied grid cell, centred on `index` times the cell size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub index: [i32; 2],
    pub size: SampleSize,
}

impl<'a> Positions<'a> {
    /// An axis of `plane` that `projection` does not have gives 0.
    pub fn new(projection: &dyn Projection, plane: [usize; 2], sample: &'a Sample) -> Self {
        let block_rows = (MAX_BLOCK_CELLS / projection.row_width().max(1)).clamp(1, MAX_BLOCK_ROWS);
        let mut values = vec![[0.0; 2]; sample.rows.len()];
        values
            .par_chunks_mut(block_rows)
            .enumerate()
            .for_each(|(block, values)| {
                let start = block * block_rows;
                let scores =
                    projection.project_block(sample.rows.get_block(start..start + values.len()));
                for side in (0..2).filter(|side| plane[*side] < scores.columns()) {
                    for (value, score) in values.iter_mut().zip(scores.column(plane[side])) {
                        value[side] = *score;
                    }
                }
            });
        Self { sample, values }
    }

    /// The rows of `part` that have scores, as their index in the sample, position and size.
    fn iter_scored(
        &self,
        part: &SampleBlock,
    ) -> impl Iterator<Item = (usize, [f64; 2], SampleSize)> {
        let rows = part
            .indices
            .clone()
            .enumerate()
            .map(|(i, index)| (index, self.values[index], part.get_row_size(i)));
        rows.filter(|(_, [x, y], _)| x.is_finite() && y.is_finite())
    }

    /// A power of two for each axis, from its standard deviation, so that the grid reveals no row's
    /// position.
    pub fn compute_cell_size(&self) -> [f64; 2] {
        let sum_block = |part: SampleBlock| {
            let mut sums = [0.0; 5];
            for (_, [x, y], size) in self.iter_scored(&part) {
                for (sum, term) in sums.iter_mut().zip([1.0, x, y, x * x, y * y]) {
                    *sum += size.n * term;
                }
            }
            sums
        };
        let sums = self.sample.reduce(2, sum_block, |left, right| {
            std::array::from_fn(|i| left[i] + right[i])
        });
        let [_, x, y, xx, yy] = sums.map(|sum| sum / sums[0]);
        let min_deviation = MIN_RELATIVE_DEVIATION * (xx + yy).sqrt();
        [xx - x * x, yy - y * y].map(|variance| {
            let deviation =
                Some(variance.sqrt().max(min_deviation)).filter(|deviation| deviation.is_normal());
            libm::exp2(libm::log2(deviation.unwrap_or(1.0) / CELLS_PER_DEVIATION).round())
        })
    }

    /// The occupied cells of each of `group_count` groups, sorted by index. `get_group` takes an
    /// index in the sample.
    pub fn count_cells(
        &self,
        cell_size: [f64; 2],
        group_count: usize,
        get_group: impl Fn(usize) -> Option<usize> + Sync,
    ) -> Vec<Vec<Cell>> {
        type Counts = foldhash::HashMap<(usize, [i32; 2]), SampleSize>;
        // The offset keeps cell borders off round scores, where rounding error would choose the
        // cell.
        let find_index = |value: f64, size: f64| (value / size + 0.500_001).floor() as i32;
        let count_block = |part: SampleBlock| {
            let mut counts = Counts::default();
            for (index, [x, y], size) in self.iter_scored(&part) {
                if let Some(group) = get_group(index) {
                    *counts
                        .entry((
                            group,
                            [find_index(x, cell_size[0]), find_index(y, cell_size[1])],
                        ))
                        .or_default() += size;
                }
            }
            counts
        };
        let merge = |mut left: Counts, right: Counts| {
            for (key, size) in right {
                *left.entry(key).or_default() += size;
            }
            left
        };
        let mut groups = vec![Vec::new(); group_count];
        for ((group, index), size) in self.sample.reduce(2, count_block, merge) {
            groups[group].push(Cell { index, size });
        }
        for cells in &mut groups {
            cells.sort_unstable_by_key(|cell| cell.index);
        }
        groups
    }
}
