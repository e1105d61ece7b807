//! Adds columns of typed results to a report table.

use crate::document::{NumberFormat, ReportTable};

/// Appends each `(heading, values, format)` that has a number for some row of `table`. Values
/// beyond the last row are ignored, and a shorter column ends in missing values.
pub fn add_nonempty_columns(
    mut table: ReportTable,
    columns: &[(&str, &[f64], NumberFormat)],
) -> ReportTable {
    for &(heading, values, format) in columns {
        let mut values = values.to_vec();
        values.resize(table.rows.len(), f64::NAN);
        if values.iter().any(|value| !value.is_nan()) {
            table = table.with_numbers(heading, &values, format);
        }
    }
    table
}
