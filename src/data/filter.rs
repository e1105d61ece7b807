//! Matches the literals of a plan against cells, and applies row filters.

use serde_json::json;

use super::missing::list_missing_codes;
use super::options::Data;
use super::prepare::options::Filter;
use super::validate::format_step;
use super::{Column, Dataset, MISSING_LEVEL, Rows, Value};
use crate::config::snippet::collapse_ranges;
use crate::config::spanned::{Literal, Name, Spanned};
use crate::diagnostic::{ErrorCode, Fault, Faults, find_closest};
use crate::i18n::{quote_name, quote_names};

pub fn parse_literals(literals: &[Spanned<Literal>]) -> Vec<Value> {
    literals
        .iter()
        .map(|literal| Value::parse(&literal.0))
        .collect()
}

/// Rejects each of `literals` that matches no cell but is close to a value in `columns`. The same
/// step also names `named_values`, so those are not suggested as corrections.
pub fn reject_misspelled_literals(
    literals: &[Spanned<Literal>],
    columns: &[&Column],
    named_values: &[Value],
) -> Result<(), Faults> {
    let iter_values = || {
        columns
            .iter()
            .flat_map(|column| column.iter_entries())
            .map(|(value, _)| value)
    };
    let strip_digits = |text: &str| {
        text.chars()
            .filter(|c| !c.is_ascii_digit())
            .collect::<String>()
    };
    let mut faults = Faults::default();
    // A literal without a span comes from a saved model, and cannot be a typing error.
    for (literal, expected) in literals
        .iter()
        .zip(parse_literals(literals))
        .filter(|(literal, _)| literal.span.is_some())
    {
        let Value::Text(text_literal) = &expected else {
            continue;
        };
        if iter_values().any(|value| value.matches(&expected)) {
            continue;
        }
        let unnamed_values = iter_values()
            .filter(|value| !named_values.iter().any(|other| value.matches(other)))
            .filter_map(Value::as_text);
        // A value that differs only in digits, such as "wave3" from "wave2", is not a typing error.
        let mut candidates: Vec<&str> = unnamed_values
            .filter(|text| strip_digits(text) != strip_digits(text_literal))
            .collect();
        candidates.sort_unstable();
        if let Some(suggestion) = find_closest(text_literal, candidates) {
            let fault = Fault::new(
                ErrorCode::UnknownValue,
                format!("no cell has the value {}", quote_name(text_literal)),
            )
            .with_span(literal.span);
            faults.push(fault.with_help(format!("did you mean {}?", quote_name(suggestion))));
        }
    }
    faults.into_result(())
}

/// Rejects each literal that is blank or a missing-value code: such cells are missing once read,
/// and match no value.
pub fn reject_missing_literals(
    literals: &[Spanned<Literal>],
    columns: &[Name],
    data: &Data,
    dataset: &Dataset,
) -> Result<(), Faults> {
    let codes = list_missing_codes(data);
    let mut faults = Faults::default();
    for (literal, value) in literals.iter().zip(parse_literals(literals)) {
        let is_absent = |column: &Name| {
            dataset
                .get_column(column)
                .count_cells(|cell| cell.matches(&value))
                == 0
        };
        let message = if value.is_missing() {
            "an empty value can match no cell, because blank cells are missing".to_owned()
        } else if codes.contains(&value)
            && columns
                .iter()
                .all(|column| !data.has_role(column) && is_absent(column))
        {
            format!(
                "{} can match no cell, because it is read as a missing value",
                quote_name(&literal.0)
            )
        } else if literal.0 == MISSING_LEVEL && columns.iter().all(is_absent) {
            format!(
                "{} can match no cell, because it is only the report's label for missing cells",
                quote_name(&literal.0)
            )
        } else {
            continue;
        };
        let replacement = if value.is_missing() {
            json!("none")
        } else {
            json!(literal.0)
        };
        let step = format_step(
            "fill",
            &collapse_ranges(columns, &dataset.origin.header),
            "value",
            &replacement,
        );
        let help = if value.is_missing() {
            format!("add an earlier step with {step}, and write `\"none\"` here")
        } else {
            format!(
                "remove it here or, to give every missing cell this value, add an earlier step \
                 with {step}"
            )
        };
        faults.push(
            Fault::new(ErrorCode::UnmatchableValue, message)
                .with_span(literal.span)
                .with_help(help),
        );
    }
    faults.into_result(())
}

/// Returns the `literals` that match no cell of `columns`.
pub fn list_unmatched_literals(literals: &[Spanned<Literal>], columns: &[&Column]) -> Vec<String> {
    let is_absent = |expected: &Value| {
        columns
            .iter()
            .all(|column| column.count_cells(|value| value.matches(expected)) == 0)
    };
    parse_literals(literals)
        .into_iter()
        .filter(is_absent)
        .map(|expected| expected.to_string())
        .collect()
}

impl Dataset {
    /// Returns the members of `rows` that match `filter`, or that do not if `should_match` is
    /// false.
    fn find_matching_rows(
        &self,
        filter: &Filter,
        rows: &Rows,
        should_match: bool,
    ) -> Result<Rows, Faults> {
        let column = self.get_column(&filter.column);
        let values = parse_literals(&filter.values);
        reject_misspelled_literals(&filter.values, &[column], &values)?;
        if values.is_empty() {
            let numbers = self.read_unscreened_numbers(&filter.column, rows)?;
            let range =
                filter.min.unwrap_or(f64::NEG_INFINITY)..=filter.max.unwrap_or(f64::INFINITY);
            return Ok(rows.filter(|row| range.contains(&numbers.get(row)) == should_match));
        }
        let is_match =
            column.build_reader(|value| values.iter().any(|literal| value.matches(literal)));
        Ok(rows.filter(|row| is_match(row) == should_match))
    }

    /// Like `find_matching_rows`, but rejects a filter that leaves no row.
    pub fn apply_filter(
        &self,
        filter: &Filter,
        rows: &Rows,
        should_match: bool,
    ) -> Result<Rows, Faults> {
        let remaining_rows = self.find_matching_rows(filter, rows, should_match)?;
        if !remaining_rows.is_empty() {
            return Ok(remaining_rows);
        }
        let levels = super::Categories::new(self.get_column(&filter.column), rows).levels;
        let help = match levels.as_slice() {
            [] => "the column is blank in every row that reaches this filter".to_owned(),
            [first @ Value::Number(_), .., last @ Value::Number(_)] if levels.len() > 12 => {
                format!("its values range from {first} to {last}")
            }
            _ => format!(
                "the rows that reach this filter have {}",
                quote_names(levels.iter().map(Value::to_string))
            ),
        };
        let message = format!("the filter on {} leaves no row", quote_name(&filter.column));
        Err(Fault::new(ErrorCode::NoRows, message)
            .with_span(filter.column.span)
            .with_help(help)
            .into())
    }

    /// Returns the members of `rows` that match all `filters`.
    pub fn apply_filters(&self, filters: &[Filter], rows: &Rows) -> Result<Rows, Faults> {
        filters.iter().try_fold(rows.clone(), |rows, filter| {
            self.apply_filter(filter, &rows, true)
        })
    }
}
