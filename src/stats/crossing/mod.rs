//! Passes over categorical columns: level sizes, cross-tables and the Burt table.

pub mod burt;
pub mod counts;
mod level_moments;

pub use burt::{build_burt_table, count_tally_cells};
pub use counts::Counts;
pub use level_moments::LevelMoments;

use super::{Sample, SampleBlock, SampleSize};
use crate::data::Categories;
use crate::numeric::Matrix;

/// The size of each level of a variable.
pub fn compute_level_sizes(variable: &Categories, sample: &Sample) -> Vec<SampleSize> {
    let level_count = variable.levels.len();
    let summarize_part = |part: SampleBlock| -> Vec<SampleSize> {
        let codes = variable.collect_codes(part.rows);
        // An extra last bin counts the missing values.
        let bins = codes
            .iter()
            .map(|code| (*code as usize).min(level_count))
            .enumerate();
        if part.weights.is_some() {
            let mut sizes = vec![SampleSize::default(); level_count + 1];
            for (i, bin) in bins {
                sizes[bin] += part.get_row_size(i);
            }
            return sizes;
        }
        // Four counters for each bin break the dependency chain in a run of equal codes.
        let mut counters = vec![[0u32; 4]; level_count + 1];
        for (i, bin) in bins {
            counters[bin][i % 4] += 1;
        }
        counters
            .iter()
            .map(|counts| SampleSize::unweighted(counts.iter().sum::<u32>().into()))
            .collect()
    };
    let mut sizes = sample.reduce(1, summarize_part, |left, right| {
        left.into_iter().zip(right).map(|(a, b)| a + b).collect()
    });
    sizes.truncate(level_count);
    sizes
}

/// The weight of each pair of levels, over the rows that have both. One thread fills it, as it may
/// be large.
pub fn build_cross_table(rows: &Categories, columns: &Categories, sample: &Sample) -> Matrix {
    const BLOCK_ROWS: usize = 16_384;
    let mut table = Matrix::zeros(rows.levels.len(), columns.levels.len());
    for start in (0..sample.rows.len()).step_by(BLOCK_ROWS) {
        let part = sample.get_block(start..sample.rows.len().min(start + BLOCK_ROWS));
        for (i, (row, column)) in rows
            .collect_codes(part.rows)
            .into_iter()
            .zip(columns.collect_codes(part.rows))
            .enumerate()
        {
            if row != Categories::MISSING && column != Categories::MISSING {
                table[(row as usize, column as usize)] += part.get_weight(i);
            }
        }
    }
    table
}
