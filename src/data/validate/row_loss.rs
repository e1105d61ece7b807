//! Warns of `prepare` steps that remove or blank many rows.

use serde_json::{Value as Json, json};

use super::{DataValidator, build_warning, to_json_literal, withhold_paste};
use crate::config::spanned::Spanned;
use crate::data::filter::parse_literals;
use crate::data::prepare::Change;
use crate::data::prepare::options::{Filter, Mean, Step};
use crate::data::{DEFAULT_MIN_GROUP_SIZE, Value};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, format_integer, format_percent, quote_name, tr};

pub fn list_warnings(validator: &DataValidator) -> Vec<Warning> {
    let steps = validator.steps.iter().zip(validator.changes).zip(1..);
    let check_step = |((step, change), number): ((&Spanned<Step>, &Change), usize)| match &**step {
        Step::KeepRows(filter) => warn_of_removed_rows(validator, filter, true, change, number),
        Step::DropRows(filter) => warn_of_removed_rows(validator, filter, false, change, number),
        Step::Mean(mean) => warn_of_blank_scores(validator, mean, "mean", change, number),
        Step::Sum(sum) => warn_of_blank_scores(validator, &sum.scale, "sum", change, number),
        _ => None,
    };
    steps.filter_map(check_step).collect()
}

fn warn_of_removed_rows(
    validator: &DataValidator,
    filter: &Filter,
    is_keep_rows: bool,
    change: &Change,
    number: usize,
) -> Option<Warning> {
    let column = filter.column.as_str();
    let rows_before = change.rows + change.rows_removed;
    // A filter on the source file, a `split` part or the id is meant to remove many rows.
    let is_split =
        |step: &Step| matches!(step, Step::Split(split) if split.into.as_str() == column);
    let data = validator.data;
    let is_intended = [&data.source, &data.id]
        .into_iter()
        .flatten()
        .any(|name| name.as_str() == column)
        || validator.steps.iter().any(|step| is_split(step));
    if 2 * change.rows_removed <= rows_before || is_intended {
        return None;
    }
    // The values as read describe the column only if no earlier step has changed them.
    let mut rewritten = validator.steps[..number - 1]
        .iter()
        .flat_map(|step| step.get_rewritten_columns());
    let cells = validator
        .as_read
        .columns
        .get(column)
        .filter(|_| !rewritten.any(|other| other.as_str() == column));
    let blank_count = cells
        .filter(|_| is_keep_rows)
        .map_or(0, |cells| cells.count_cells(Value::is_missing));
    let cause = match blank_count {
        0 => String::new(),
        _ => {
            tr!(
                " In the file it is blank in {}, and a missing value matches nothing.",
                format_count(blank_count, "row")
            )
        }
    };
    let message = tr!(
        "Step {number}, the filter on {}, removes {} of {} ({}).{cause}",
        quote_name(column),
        format_integer(change.rows_removed),
        format_count(rows_before, "row"),
        format_percent(change.rows_removed as f64 / rows_before as f64),
        number,
        cause
    );
    let filter_values = parse_literals(&filter.values);
    let other_levels = cells
        .filter(|cells| blank_count > 0 && !filter_values.is_empty() && cells.is_narrow())
        .map(|cells| {
            cells.count_entry_values(|level| {
                !level.is_missing() && !filter_values.iter().any(|value| level.matches(value))
            })
        });
    let mut keys =
        json!({ "step": if is_keep_rows { "drop_rows" } else { "keep_rows" }, "column": column });
    let has_small_level = other_levels
        .iter()
        .flatten()
        .any(|(_, row_count)| *row_count < DEFAULT_MIN_GROUP_SIZE);
    let advice =
        if let Some(other_levels) = other_levels.filter(|other_levels| !other_levels.is_empty()) {
            keys["values"] = other_levels
                .iter()
                .map(|(level, _)| to_json_literal(level))
                .collect();
            tr!("If the rows with no value should stay, replace the step with this one:")
        } else {
            let values = (!filter_values.is_empty())
                .then(|| filter_values.iter().map(to_json_literal).collect());
            for (key, value) in [
                ("values", values),
                ("min", filter.min.map(Json::from)),
                ("max", filter.max.map(Json::from)),
            ] {
                if let Some(value) = value {
                    keys[key] = value;
                }
            }
            tr!(
                "If that is what you meant, all is well. If the step is the wrong way round, \
                 replace it with this one:"
            )
        };
    let warning = build_warning(
        WarningCode::ManyRowsLost,
        vec![column.to_owned()],
        message,
        advice,
        validator.format_step_entry(keys),
    );
    Some(if has_small_level {
        withhold_paste(warning)
    } else {
        warning
    })
}

fn warn_of_blank_scores(
    validator: &DataValidator,
    step: &Mean,
    kind: &str,
    change: &Change,
    number: usize,
) -> Option<Warning> {
    let blank_count = change.rows - change.rows_changed;
    let item_count = step.targets.columns.len();
    let proposed_minimum = (4 * item_count / 5).max(1);
    if 4 * blank_count <= change.rows || step.min_answered.unwrap_or(item_count) <= proposed_minimum
    {
        return None;
    }
    let message = tr!(
        "Step {number} leaves {} blank in {} of {} ({}), which lack some of its items.",
        quote_name(&step.into),
        format_integer(blank_count),
        format_count(change.rows, "row"),
        format_percent(blank_count as f64 / change.rows as f64),
        number
    );
    let mut keys = json!({ "step": kind, "columns": step.targets.columns, "into": step.into, "min_answered": proposed_minimum });
    if kind == "sum" {
        keys["prorate"] = true.into();
    }
    let advice =
        tr!("To score those who answered most of the items, replace the step with this one:");
    Some(build_warning(
        WarningCode::ManyRowsLost,
        vec![step.into.value.clone()],
        message,
        advice,
        validator.format_step_entry(keys),
    ))
}
