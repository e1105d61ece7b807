//! The Burt table: every variable crossed with every other, without an indicator matrix.
//!
//! Adjacent variables are bundled into one code, so that a row adds to a few small tables instead
//! of one for each pair of variables. Those tables are expanded to levels once, at the end.

use rayon::prelude::*;

use crate::data::Categories;
use crate::numeric::{Matrix, add_elementwise};
use crate::stats::{Sample, SampleBlock};

/// A table of two bundles this large stays in the L1 cache.
const MAX_COMBINATIONS: usize = 48;
/// With more cells than this, threads share one set of tallies, instead of filling a copy each.
const MAX_COPIED_CELLS: usize = 1 << 18;
const SHARED_BLOCK_ROWS: usize = 16_384;

struct Bundle<'a> {
    variables: &'a [Categories],
    /// For each combined code, the indices of its levels in the Burt table.
    combinations: Vec<Vec<usize>>,
}

impl Bundle<'_> {
    /// The mixed-radix code of each row of `part`, which indexes `combinations`.
    fn combine_codes(&self, part: &SampleBlock) -> Vec<u32> {
        let mut combined_codes = self.variables[0].collect_codes(part.rows);
        for variable in &self.variables[1..] {
            let level_count = variable.levels.len() as u32;
            for (combined, code) in combined_codes
                .iter_mut()
                .zip(variable.collect_codes(part.rows))
            {
                *combined = *combined * level_count + code;
            }
        }
        combined_codes
    }
}

fn build_bundles(variables: &[Categories]) -> Vec<Bundle<'_>> {
    let mut bundles = Vec::new();
    let mut first_index = 0;
    let mut level_offset = 0;
    let mut combinations = vec![Vec::new()];
    for (index, variable) in variables.iter().enumerate() {
        let levels = level_offset..level_offset + variable.levels.len();
        level_offset = levels.end;
        combinations = combinations
            .iter()
            .flat_map(|prefix| levels.clone().map(|level| [&prefix[..], &[level]].concat()))
            .collect();
        if variables
            .get(index + 1)
            .is_none_or(|next| combinations.len() * next.levels.len() > MAX_COMBINATIONS)
        {
            let combinations = std::mem::replace(&mut combinations, vec![Vec::new()]);
            bundles.push(Bundle {
                variables: &variables[first_index..=index],
                combinations,
            });
            first_index = index + 1;
        }
    }
    bundles
}

/// The number of columns in the tally of bundles `a` and `b`. A bundle paired with itself needs
/// only its marginal totals.
fn get_tally_width(bundles: &[Bundle], a: usize, b: usize) -> usize {
    if a == b {
        1
    } else {
        bundles[b].combinations.len()
    }
}

/// The cells in the tallies of bundle `a` with itself and each earlier bundle.
fn count_strip_cells(bundles: &[Bundle], a: usize) -> usize {
    (0..=a)
        .map(|b| bundles[a].combinations.len() * get_tally_width(bundles, a, b))
        .sum()
}

/// The cells in one set of tallies, and whether `burt_table` holds a set for each block in
/// progress.
pub fn count_tally_cells(variables: &[Categories]) -> (usize, bool) {
    let bundles = build_bundles(variables);
    let cell_count = (0..bundles.len())
        .map(|a| count_strip_cells(&bundles, a))
        .sum();
    (cell_count, cell_count <= MAX_COPIED_CELLS)
}

/// Adds a block's rows to the tallies of bundle `a` with each bundle up to itself, which are
/// contiguous in `strip`.
fn add_to_strip(
    mut strip: &mut [f64],
    bundles: &[Bundle],
    a: usize,
    codes: &[Vec<u32>],
    weights: Option<&[f64]>,
) {
    for b in 0..=a {
        let width = get_tally_width(bundles, a, b);
        let step = u32::from(a != b);
        let table;
        (table, strip) = strip.split_at_mut(bundles[a].combinations.len() * width);
        let cells = codes[a]
            .iter()
            .zip(&codes[b])
            .map(|(row, column)| (row * width as u32 + column * step) as usize);
        if let Some(weights) = weights {
            for (cell, weight) in cells.zip(weights) {
                table[cell] += weight;
            }
        } else {
            for cell in cells {
                table[cell] += 1.0;
            }
        }
    }
}

/// A strip of tallies for each bundle.
fn tally_bundles(bundles: &[Bundle], sample: &Sample) -> Vec<Vec<f64>> {
    let lengths = Vec::from_iter((0..bundles.len()).map(|a| count_strip_cells(bundles, a)));
    let create_strips = || Vec::from_iter(lengths.iter().map(|length| vec![0.0; *length]));
    if lengths.iter().sum::<usize>() <= MAX_COPIED_CELLS {
        let summarize_part = |part: SampleBlock| {
            let mut strips = create_strips();
            let codes = Vec::from_iter(bundles.iter().map(|bundle| bundle.combine_codes(&part)));
            for (a, strip) in strips.iter_mut().enumerate() {
                add_to_strip(strip, bundles, a, &codes, part.weights);
            }
            strips
        };
        return sample.reduce(1, summarize_part, |mut totals, strips| {
            for (total, strip) in totals.iter_mut().zip(&strips) {
                add_elementwise(total, strip);
            }
            totals
        });
    }
    let mut strips = create_strips();
    for start in (0..sample.rows.len()).step_by(SHARED_BLOCK_ROWS) {
        let part = sample.get_block(start..sample.rows.len().min(start + SHARED_BLOCK_ROWS));
        let codes: Vec<Vec<u32>> = bundles
            .par_iter()
            .map(|bundle| bundle.combine_codes(&part))
            .collect();
        let indexed = strips.par_iter_mut().enumerate().with_max_len(1);
        indexed.for_each(|(a, strip)| add_to_strip(strip, bundles, a, &codes, part.weights));
    }
    strips
}

/// The weight of each pair of levels. Every row of the sample must have a level of every variable.
pub fn build_burt_table(variables: &[Categories], sample: &Sample) -> Matrix {
    let bundles = build_bundles(variables);
    let order = variables.iter().map(|variable| variable.levels.len()).sum();
    let mut burt = Matrix::zeros(order, order);
    for (a, strip) in tally_bundles(&bundles, sample).into_iter().enumerate() {
        let mut tallies = strip.into_iter();
        for b in 0..=a {
            let width = get_tally_width(&bundles, a, b);
            for (cell, weight) in tallies
                .by_ref()
                .take(bundles[a].combinations.len() * width)
                .enumerate()
            {
                let rows = &bundles[a].combinations[cell / width];
                let columns = if a == b {
                    rows
                } else {
                    &bundles[b].combinations[cell % width]
                };
                for &i in rows {
                    for &j in columns {
                        burt[(i, j)] += weight;
                    }
                }
            }
        }
    }
    burt.mirror_lower();
    burt
}

#[cfg(test)]
mod tests {
    use super::super::build_cross_table;
    use super::*;
    use crate::data::{Column, Rows, Value};
    use crate::numeric::random::SeededRng;

    #[test]
    fn each_block_is_the_cross_table_of_its_two_variables() {
        assert_blocks_are_cross_tables([2.0, 3.0, 7.0, 60.0, 2.0, 5.0, 5.0], true);
        assert_blocks_are_cross_tables([2.0, 3.0, 500.0, 600.0, 2.0, 5.0, 5.0], false);
    }

    fn assert_blocks_are_cross_tables(level_counts: [f64; 7], is_copied: bool) {
        let mut rng = SeededRng::new(3, "burt", 0);
        let rows = Rows::All(20_000);
        let mut draw_variable = |level_count: f64| {
            let column: Column = rows
                .iter()
                .map(|_| Value::Number((rng.draw_uniform() * level_count).floor()))
                .collect();
            Categories::new(&column, &rows)
        };
        let variables = level_counts.map(&mut draw_variable);
        assert_eq!(count_tally_cells(&variables).1, is_copied);
        let counts = rows.iter().map(|row| (1 + row % 3) as f64).collect();
        for sample in [
            Sample::unweighted(rows.clone()),
            Sample::weighted(rows.clone(), Some(counts), None),
        ] {
            let burt = build_burt_table(&variables, &sample);
            let get_offset = |index: usize| {
                variables[..index]
                    .iter()
                    .map(|variable| variable.levels.len())
                    .sum::<usize>()
            };
            for (a, b) in (0..7).flat_map(|a| (0..7).map(move |b| (a, b))) {
                let expected = build_cross_table(&variables[a], &variables[b], &sample);
                let actual = Matrix::from_fn(expected.rows(), expected.columns(), |i, j| {
                    burt[(get_offset(a) + i, get_offset(b) + j)]
                });
                assert_eq!(actual, expected);
            }
        }
    }
}
