//! Cleans the cells of a printed matrix: significance marks, typographic minus signs and the
//! diagonal.

use super::Table;
use super::variables::Variable;
use crate::data::Value;
use crate::data::options::Layout;
use crate::data::read::decimal;

const DASHES: [char; 7] = ['-', '−', '–', '—', '‐', '‑', '―'];
const SIGNIFICANCE_MARKS: [char; 7] = ['*', '∗', '⁎', '†', '‡', '+', '§'];

/// Returns the variables' cells by column as plain values, or `None` if they all are plain already.
pub fn clean_matrix(
    table: &Table,
    variables: &[Variable],
    layout: Layout,
) -> Option<Vec<Vec<Value>>> {
    let mut texts = table
        .columns
        .iter()
        .flat_map(|column| column.iter_entries())
        .filter_map(|(value, _)| value.as_text());
    // A bare number under 1 on the diagonal could be a variance, unless the table is plainly one of
    // correlations.
    let has_reliabilities = texts.any(|text| text.ends_with(SIGNIFICANCE_MARKS))
        || table
            .labels
            .iter()
            .any(|label| label.to_lowercase().contains("diagonal"));
    let mut is_changed = false;
    let mut clean_column = |(j, column_variable): (usize, &Variable)| {
        let clean_entry = |(i, row_variable): (usize, &Variable)| {
            let printed = table.get_cell(row_variable, column_variable);
            let mut value = clean_cell(&printed, layout);
            is_changed |= printed
                .as_text()
                .is_some_and(|text| !decimal::is_numeral(text))
                && value != printed;
            // Excel stores a typed `(.85)` as -0.85.
            let is_reliability = |number: f64| {
                (-1.0..0.0).contains(&number) || (has_reliabilities && (0.0..1.0).contains(&number))
            };
            if i == j
                && layout == Layout::Correlation
                && value.as_number().is_none_or(is_reliability)
            {
                (value, is_changed) = (Value::Number(1.0), true);
            }
            value
        };
        variables.iter().enumerate().map(clean_entry).collect()
    };
    let matrix = variables
        .iter()
        .enumerate()
        .map(&mut clean_column)
        .collect();
    is_changed.then_some(matrix)
}

/// Text that is not a number even without its marks is returned unchanged, for a later error to
/// quote.
fn clean_cell(printed: &Value, layout: Layout) -> Value {
    let Value::Text(text) = printed else {
        return printed.clone();
    };
    if text.chars().all(|c| DASHES.contains(&c) || c == '_') {
        return Value::Missing;
    }
    // A standard error, an interval or a p value may follow in brackets.
    let estimate = text.split(['(', '[']).next().unwrap_or_default();
    let estimate = estimate.trim_end_matches(|c: char| SIGNIFICANCE_MARKS.contains(&c) || c == ' ');
    let footnotes = ["n.s.", "ns", "a", "b", "c", "d", "ᵃ", "ᵇ", "ᶜ", "ᵈ"];
    let estimate = footnotes
        .iter()
        .find_map(|mark| estimate.strip_suffix(mark))
        .unwrap_or(estimate);
    let estimate = estimate.trim_end_matches(|c: char| SIGNIFICANCE_MARKS.contains(&c) || c == ' ');
    let numeral = estimate.strip_prefix(DASHES).map_or_else(
        || estimate.to_owned(),
        |rest| format!("-{}", rest.trim_start()),
    );
    match layout {
        _ if !decimal::is_numeral(&numeral) => printed.clone(),
        // A correlation has no thousands, so either mark is the decimal one.
        Layout::Correlation => numeral
            .replace(',', ".")
            .parse()
            .map_or_else(|_| printed.clone(), Value::from_number),
        _ => Value::Text(numeral.into()),
    }
}
