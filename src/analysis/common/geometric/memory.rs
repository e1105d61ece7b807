//! The shared terms of the memory bounds that each geometric analysis checks before it allocates.
//!
//! Sizes are counted in cells of 8 bytes.

use crate::diagnostic::Fault;

/// Square matrices that an eigendecomposition holds beside its input: the vectors, their copy and
/// faer's workspace.
pub const EIGEN_MATRIX_COUNT: f64 = 5.0;
/// Tables with a row for each point and a column for each axis: those stored, and temporary ones.
const AXIS_TABLE_COUNT: f64 = 20.0;
/// For each row of the data: its mass for `save_contributions`, or its flags and weight in a
/// derived sample.
pub const CELLS_PER_ROW: f64 = 2.0;
/// The report's text and figures.
pub const REPORT_CELLS: f64 = 1e6;

/// Fails if `cell_count` cells exceed the available memory. `task` names the allocation in the
/// message.
pub fn check_cells(task: &str, cell_count: f64, help: &str) -> Result<(), Fault> {
    crate::memory::check_available(task, 8.0 * cell_count, 0.0, help)
}

pub fn get_thread_count() -> f64 {
    rayon::current_num_threads() as f64
}

/// The cells that scoring needs, with a block of rows of `width` values on each thread.
pub fn count_scoring_cells(row_count: usize, width: usize, axis_count: usize) -> f64 {
    let block_rows = (65_536 / width.max(1)).clamp(512, 16_384).min(row_count);
    get_thread_count() * (block_rows * (2 * width + 8 * axis_count)) as f64
}

/// Bounds the tables, scores and report of `point_count` levels, variables or lines of a table on
/// `axis_count` axes.
pub fn check_result_cells(
    point_count: usize,
    axis_count: usize,
    row_count: usize,
    width: usize,
) -> Result<(), Fault> {
    let table_cells = AXIS_TABLE_COUNT * point_count as f64 * (axis_count + 10) as f64;
    let row_cells =
        CELLS_PER_ROW * row_count as f64 + count_scoring_cells(row_count, width, axis_count);
    check_cells(
        "reporting the analysis",
        table_cells + row_cells + REPORT_CELLS,
        "keep fewer axes, or use a sample of the rows",
    )
}
