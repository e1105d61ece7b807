//! Detects multiple-response questions that store a mark for a checked box and a blank for an
//! unchecked one.

use serde_json::{Value as Json, json};

use super::{ColumnUsage, DataValidator, build_warning, format_step};
use crate::config::snippet::collapse_ranges;
use crate::config::spanned::Name;
use crate::data::{Column, Dataset, Value};
use crate::diagnostic::{ErrorCode, Fault, Warning, WarningCode};
use crate::i18n::{quote_names, tr};

/// Returns the only value of a column that has one value and blanks.
fn find_check_mark(column: &Column) -> Option<&Value> {
    let mut values = column
        .iter_entries()
        .map(|(value, _)| value)
        .filter(|value| !value.is_missing());
    let mark = values
        .next()
        .filter(|_| column.is_narrow() && column.has_missing())?;
    values.all(|value| value == mark).then_some(mark)
}

/// The active variables of one analysis that are checkboxes with blank cells.
struct UnfilledCheckboxes<'a> {
    columns: Vec<&'a Name>,
    /// The `value` of the `fill` step to propose.
    fill_value: Json,
}

impl<'a> UnfilledCheckboxes<'a> {
    /// Reads only the columns' dictionaries, not their rows.
    fn find(dataset: &Dataset, usage: &ColumnUsage<'a>) -> Option<Self> {
        if usage.treats_missing_as_level {
            return None;
        }
        let active = usage.active_categorical.iter().chain(&usage.active_numeric);
        let (columns, marks): (Vec<&Name>, Vec<&Value>) = active
            .filter_map(|&name| Some((name, find_check_mark(dataset.columns.get(name.as_str())?)?)))
            .unzip();
        let is_numeric = marks
            .iter()
            .all(|mark| mark.as_number().is_some_and(|number| number != 0.0));
        let fill_value = if is_numeric {
            Json::from(0)
        } else {
            Json::from("unticked")
        };
        (!columns.is_empty()).then_some(Self {
            columns,
            fill_value,
        })
    }
}

/// Rejects an analysis in which at least two, and at least half, of the active variables are
/// unfilled checkboxes.
pub fn reject_unfilled_checkboxes(validator: &DataValidator) -> Result<(), Fault> {
    let dataset = validator.prepared;
    for usage in &validator.analyses {
        let Some(UnfilledCheckboxes {
            columns,
            fill_value,
        }) = UnfilledCheckboxes::find(dataset, usage)
        else {
            continue;
        };
        let active_count = usage.active_categorical.len() + usage.active_numeric.len();
        if columns.len() > 1 && 2 * columns.len() >= active_count {
            let message = format!(
                "{} have one value and blanks, so every unticked box would count as missing",
                quote_names(&columns)
            );
            let step = format_step(
                "fill",
                &collapse_ranges(&columns, &dataset.origin.header),
                "value",
                &fill_value,
            );
            let help = format!(
                "if a blank means not ticked, add a step with {step}; otherwise leave the columns \
                 out"
            );
            return Err(Fault::new(ErrorCode::UnfilledTicks, message)
                .with_span(columns[0].span)
                .with_help(help));
        }
    }
    Ok(())
}

/// Warns of the unfilled checkboxes that are too few for `reject_unfilled_checkboxes`.
pub fn list_warnings(validator: &DataValidator) -> Vec<Warning> {
    let dataset = validator.prepared;
    let mut warnings = Vec::new();
    for usage in &validator.analyses {
        let Some(UnfilledCheckboxes {
            columns,
            fill_value,
        }) = UnfilledCheckboxes::find(dataset, usage)
        else {
            continue;
        };
        let message = tr!(
            "In {}, every cell has the same value or is blank, and blanks count as missing.",
            quote_names(&columns)
        );
        let advice = tr!("If a blank means that a box was not ticked, add this step:");
        let selectors = collapse_ranges(&columns, &dataset.origin.header);
        let paste = validator.format_step_entry(
            json!({ "step": "fill", "columns": selectors, "value": fill_value }),
        );
        let subjects = columns.iter().map(|column| column.value.clone()).collect();
        let warning = build_warning(WarningCode::UnfilledTicks, subjects, message, advice, paste);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}
