//! Upper bounds on the memory of a correspondence analysis, in cells of 8 bytes.

use crate::analysis::ca::fit::ContingencyTable;
use crate::analysis::ca::options::CaOptions;
use crate::analysis::common::geometric::memory::{EIGEN_MATRIX_COUNT, check_cells};
use crate::config::spanned::Name;
use crate::data::{Dataset, Value};
use crate::diagnostic::Fault;

/// Bounds a cross-tabulation of `cell_count` cells: the table of weights, and three copies as
/// counts.
pub fn check_cross_table(cell_count: usize) -> Result<(), Fault> {
    check_cells(
        "the cross-table",
        4.0 * cell_count as f64,
        "merge levels with a `recode` step",
    )
}

/// Bounds three copies of the `columns` of a table in the file, at one byte a cell where their
/// counts fit in one.
pub fn check_printed_table(dataset: &Dataset, columns: &[&Name]) -> Result<(), Fault> {
    let exceeds_byte = |value: &Value| {
        value.is_fraction()
            || !value
                .as_number()
                .is_some_and(|count| (0.0..256.0).contains(&count))
    };
    let get_cell_size = |column: &&Name| {
        if dataset.get_column(column).count_cells(exceeds_byte) == 0 {
            0.125
        } else {
            1.0
        }
    };
    let cell_count = 3.0 * dataset.len() as f64 * columns.iter().map(get_cell_size).sum::<f64>();
    check_cells("the table", cell_count, "select a part of it with `active`")
}

/// Bounds the decomposition of `table`, and its six tables of cells if `saves_large_tables` is set.
pub fn check_decomposition(
    table: &ContingencyTable,
    options: CaOptions,
    saves_large_tables: bool,
) -> Result<(), Fault> {
    let rows = table.counts.row_count() as f64;
    let columns = table.counts.column_count() as f64;
    let order = rows.min(columns);
    let decomposition_cells = match table.get_partial_axis_count(options) {
        // The Lanczos basis, and the partial sums of each chunk of columns.
        Some(axis_count) => {
            3.0 * order * order.min(20.0 * axis_count.max(20) as f64) + rows * columns / 64.0
        }
        None => rows * columns + (1.0 + EIGEN_MATRIX_COUNT) * order * order,
    };
    let axis_cells = 4.0
        * (rows + columns)
        * options
            .axis_count
            .map_or(order, |count| order.min(count as f64));
    let stored_cells = if saves_large_tables {
        6.0 * rows * columns
    } else {
        0.0
    };
    let help =
        "keep a small fixed number of `dimensions` without `save_large_tables`, or merge levels";
    check_cells(
        "the correspondence analysis",
        decomposition_cells.max(stored_cells) + axis_cells,
        help,
    )
}
