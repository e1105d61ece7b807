//! The columns of a table of estimates.

use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::document::{Cell, NumberFormat, ReportTable};
use crate::i18n::{count_distinguishing_decimals, format_decimal, tr};
use crate::stats::sem::{Estimate, WaldEstimate};

/// The number of decimals that keeps two significant digits of the smallest standard error,
/// whatever the variables' units.
pub fn count_decimals(standard_errors: impl Iterator<Item = f64>) -> usize {
    standard_errors
        .filter(|error| *error > 0.0)
        .map(|error| (1.0 - libm::log10(error)).floor().clamp(3.0, 12.0) as usize)
        .max()
        .unwrap_or(3)
}

/// The number of decimals, from `min_decimals` up, that shows the width of the interval and rounds
/// neither limit to zero.
pub fn count_interval_decimals(estimate: WaldEstimate, min_decimals: usize) -> usize {
    let width = estimate.upper - estimate.lower;
    if !width.is_normal() {
        return min_decimals;
    }
    let decimals = min_decimals.max((1.3 - libm::log10(width)).min(12.0) as usize);
    let limits = [estimate.lower, estimate.upper].into_iter();
    limits
        .filter(|limit| limit.abs() > 1e-6 * width)
        .map(|limit| count_distinguishing_decimals(limit, 0.0, decimals))
        .fold(decimals, usize::max)
}

/// "0.72 (95% interval 0.64 to 0.80)", or "0.00 (not estimated)".
pub fn format_with_interval(estimate: WaldEstimate) -> String {
    let decimals = count_interval_decimals(estimate, 2);
    let [value, lower, upper] = [estimate.value, estimate.lower, estimate.upper]
        .map(|number| format_decimal(number, decimals));
    if estimate.lower.is_nan() {
        tr!("{} (not estimated)", value)
    } else {
        tr!("{} (95% interval {} to {})", value, lower, upper)
    }
}

fn collect_column(rows: &[WaldEstimate], get_value: fn(&WaldEstimate) -> f64) -> Vec<f64> {
    rows.iter().map(get_value).collect()
}

/// Appends the unstandardised and the standardised `estimates` to `table`, which has a row for
/// each.
pub fn add_value_columns<Key>(
    table: ReportTable,
    estimates: &[Estimate<Key>],
    standardized_format: NumberFormat,
) -> ReportTable {
    let unstandardized = Vec::from_iter(estimates.iter().map(|estimate| estimate.unstandardized));
    let standardized = Vec::from_iter(estimates.iter().map(|estimate| estimate.standardized));
    let standard_errors = collect_column(&unstandardized, |row| row.standard_error);
    let decimals = count_decimals(standard_errors.iter().copied());
    let values = collect_column(&unstandardized, |row| row.value);
    let table = add_nonempty_columns(
        table,
        &[
            (tr!("Estimate"), &values, NumberFormat::Fixed(decimals)),
            (tr!("SE"), &standard_errors, NumberFormat::Fixed(decimals)),
        ],
    );
    let table = add_interval_column(table, &unstandardized, decimals - 1);
    let values = collect_column(&standardized, |row| row.value);
    let table = add_nonempty_columns(
        table,
        &[(tr!("Standardised"), &values, standardized_format)],
    );
    add_interval_column(table, &standardized, 2)
}

/// Appends the test of each of `estimates`, and a note that says which value it tests. The two Wald
/// tests can differ widely, as for a higher-order loading.
pub fn add_test_columns(
    table: ReportTable,
    estimates: &[Estimate],
    tests_standardized: bool,
) -> ReportTable {
    let (tested, note): (Vec<WaldEstimate>, _) = if tests_standardized {
        (
            estimates
                .iter()
                .map(|estimate| estimate.standardized)
                .collect(),
            tr!(
                "Each interval is that of the estimate before it; z and p test the standardised \
                 estimate."
            ),
        )
    } else {
        (
            estimates
                .iter()
                .map(|estimate| estimate.unstandardized)
                .collect(),
            tr!(
                "Each interval is that of the estimate before it; z and p test the unstandardised \
                 estimate."
            ),
        )
    };
    if tested.iter().all(|row| row.z.is_nan()) {
        return table;
    }
    let columns: [(&str, &[f64], _); 2] = [
        (
            "z",
            &collect_column(&tested, |row| row.z),
            NumberFormat::Fixed(2),
        ),
        (
            "p",
            &collect_column(&tested, |row| row.p_value),
            NumberFormat::PValue,
        ),
    ];
    add_nonempty_columns(table, &columns).with_note(note)
}

/// Adds nothing if none of `estimates` has an interval.
fn add_interval_column(
    table: ReportTable,
    estimates: &[WaldEstimate],
    min_decimals: usize,
) -> ReportTable {
    if estimates.iter().all(|estimate| estimate.lower.is_nan()) {
        return table;
    }
    let build_cell = |&estimate: &WaldEstimate| {
        let WaldEstimate { lower, upper, .. } = estimate;
        let decimals = count_interval_decimals(estimate, min_decimals);
        let format = NumberFormat::Fixed(decimals);
        let text = if lower.is_nan() {
            format_decimal(lower, 0)
        } else {
            tr!(
                "{} to {}",
                format_decimal(lower, decimals),
                format_decimal(upper, decimals)
            )
        };
        Cell::from_formatted(text)
            .with_number(tr!("lower"), lower, format)
            .with_number(tr!("upper"), upper, format)
    };
    table.with_column(tr!("95% interval"), estimates.iter().map(build_cell))
}
