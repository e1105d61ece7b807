//! Upper bounds on the memory that coding and decomposing categorical variables allocate, in cells
//! of 8 bytes.

use crate::analysis::common::geometric::memory::{
    EIGEN_MATRIX_COUNT, check_cells, count_scoring_cells, get_thread_count,
};
use crate::config::spanned::Name;
use crate::data::{Categories, Dataset};
use crate::diagnostic::Fault;
use crate::stats::Sample;
use crate::stats::crossing::count_tally_cells;

/// The largest block of `Sample::reduce`.
const MAX_BLOCK_ROWS: usize = 16_384;

/// Checks the memory for coding `columns` as levels, which copies each column that has over 256
/// distinct values.
pub fn check_coding(dataset: &Dataset, columns: &[Name]) -> Result<(), Fault> {
    let wide_count = columns
        .iter()
        .filter(|column| !dataset.get_column(column).is_narrow())
        .count() as f64;
    // Half a cell for each code, and a merged copy on each thread.
    let cells_per_row = 0.5 * wide_count + 2.0 * wide_count.min(get_thread_count());
    check_cells(
        "coding the levels",
        dataset.len() as f64 * cells_per_row,
        "use a sample of the rows",
    )
}

/// Checks the memory for the Burt table of `variables`, and for decomposing it with `numeric_count`
/// numeric columns.
pub fn check_decomposition(
    variables: &[Categories],
    numeric_count: usize,
    row_count: usize,
    saves_large_tables: bool,
) -> Result<(), Fault> {
    let level_count = variables
        .iter()
        .map(|variable| variable.levels.len())
        .sum::<usize>() as f64;
    let (tally_cells, is_copied) = count_tally_cells(variables);
    let tally_copies = if is_copied {
        Sample::count_partial_summaries(row_count, MAX_BLOCK_ROWS)
    } else {
        1.0
    };
    let code_copies = if is_copied { get_thread_count() } else { 1.0 };
    let code_cells =
        code_copies * 0.5 * MAX_BLOCK_ROWS.min(row_count) as f64 * variables.len() as f64;
    let counting_cells = level_count.powi(2) + tally_copies * tally_cells as f64 + code_cells;
    // FAMD sums each numeric column by level, and multiplies the numeric columns.
    let width = numeric_count as f64;
    let moment_cells = width
        * (width + 2.0 * level_count)
        * (Sample::count_partial_summaries(row_count, 512) + 3.0)
        + count_scoring_cells(row_count, numeric_count, numeric_count);
    let solving_cells =
        (level_count + width).powi(2) * (2.0 + EIGEN_MATRIX_COUNT + f64::from(saves_large_tables));
    let help = "merge levels with a `recode` step, or analyse fewer variables";
    check_cells(
        &format!("the analysis of {level_count} levels"),
        counting_cells.max(solving_cells) + moment_cells,
        help,
    )
}
