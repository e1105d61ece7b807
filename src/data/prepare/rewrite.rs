//! The steps that change values in place.

use super::Change;
use super::options::{Blank, Fill, OrderLevels, Recode, Reverse};
use crate::config::spanned::{Literal, Name, Spanned};
use crate::data::filter::{list_unmatched_literals, parse_literals, reject_misspelled_literals};
use crate::data::ratings::Scale;
use crate::data::{Column, Dataset, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults, find_closest};
use crate::i18n::quote_name;

pub fn apply_reverse(step: &Reverse, dataset: &mut Dataset) -> Result<Change, Faults> {
    let [min, max] = *step.scale;
    let rows = dataset.select_all_rows();
    Faults::collect_results(step.targets.columns.iter().map(|column| {
        dataset.read_unscreened_numbers(column, &rows)?;
        dataset.reject_undeclared_codes(
            column,
            &rows,
            Some(Scale {
                low: min,
                high: max,
            }),
        )?;
        if let Some(levels) = dataset
            .ordered_level_counts
            .get(column.as_str())
            .filter(|levels| min < 1.0 || max > **levels as f64)
        {
            let message = format!(
                "the levels of {} count 1 to {levels}, and not {min} to {max}",
                quote_name(column)
            );
            let help = format!(
                "write `scale = [1, {levels}]`, or add the levels that `order_levels` lacks"
            );
            return Err(Fault::new(ErrorCode::OutsideScale, message)
                .with_span(step.scale.span)
                .with_help(help));
        }
        let outside_rows = dataset.get_column(column).find_rows(&rows, |value| {
            value
                .as_number()
                .is_some_and(|number| number < min || number > max)
        });
        if outside_rows.is_empty() {
            return Ok(());
        }
        let help = "correct `scale` if the response scale is wider, or add the value to \
                    `missing_codes` if it means no answer";
        Err(dataset
            .build_cell_fault(
                ErrorCode::OutsideScale,
                column,
                &outside_rows,
                &format!("outside the scale {min} to {max}"),
            )
            .with_help(help))
    }))?;
    let reverse_value = |value: &Value| match value {
        // The label is kept, and only its score is reversed.
        Value::Labelled(number, label) if Value::parse(label).is_text() => {
            Value::Labelled(min + max - number, label.clone())
        }
        _ => value.as_number().map_or_else(
            || value.clone(),
            |number| Value::from_number(min + max - number),
        ),
    };
    Ok(rewrite_columns(&step.targets.columns, dataset, |_| {
        reverse_value
    }))
}

pub fn apply_blank(step: &Blank, dataset: &mut Dataset) -> Result<Change, Faults> {
    replace_values(
        &step.targets.columns,
        &step.values,
        &vec![Value::Missing; step.values.len()],
        dataset,
    )
}

pub fn apply_fill(step: &Fill, dataset: &mut Dataset) -> Change {
    let replacement = Value::parse(&step.value.0);
    rewrite_columns(&step.targets.columns, dataset, |column| {
        let level = column
            .find_labelled_level(&replacement)
            .unwrap_or(&replacement)
            .clone();
        move |value: &Value| if value.is_missing() { &level } else { value }.clone()
    })
}

pub fn apply_recode(step: &Recode, dataset: &mut Dataset) -> Result<Change, Faults> {
    let (old, new): (Vec<_>, Vec<_>) = step
        .values
        .iter()
        .map(|(old, new)| {
            (
                old.with_value(Literal(old.value.clone())),
                Value::parse(&new.0),
            )
        })
        .unzip();
    replace_values(&step.targets.columns, &old, &new, dataset)
}

pub fn apply_order_levels(step: &OrderLevels, dataset: &mut Dataset) -> Result<Change, Faults> {
    let levels = parse_literals(&step.levels);
    Faults::collect_results(step.targets.columns.iter().map(|column| {
        let cells = dataset.get_column(column);
        let unlisted_rows = cells.find_rows(&dataset.select_all_rows(), |value| {
            !value.is_missing() && !levels.iter().any(|level| value.matches(level))
        });
        let Some(&first) = unlisted_rows.first() else {
            return Ok(());
        };
        let help = match find_closest(
            &cells.get(first).to_string(),
            levels.iter().filter_map(Value::as_text),
        ) {
            Some(level) => {
                format!(
                    "`levels` has {}: spell it as the data does, or `recode` the data first",
                    quote_name(level)
                )
            }
            None => "add it to `levels`, or to `missing_codes` if it means no answer".to_owned(),
        };
        Err(dataset
            .build_cell_fault(
                ErrorCode::UnlistedLevel,
                column,
                &unlisted_rows,
                "which is not among the `levels`",
            )
            .with_help(help))
    }))?;
    let unmatched =
        list_unmatched_literals(&step.levels, &get_columns(&step.targets.columns, dataset));
    // Each level gets one label, whether the plan lists it by code or by label.
    let rank_levels = |column: &Column| -> Vec<Value> {
        let get_label = |level| {
            column
                .find_labelled_level(level)
                .unwrap_or(level)
                .to_string()
        };
        levels
            .iter()
            .zip(1u32..)
            .map(|(level, rank)| Value::Labelled(rank.into(), get_label(level).into()))
            .collect()
    };
    let declared: Vec<_> = get_columns(&step.targets.columns, dataset)
        .into_iter()
        .map(rank_levels)
        .collect();
    let change = rewrite_columns(&step.targets.columns, dataset, |column| {
        map_values(&levels, rank_levels(column))
    });
    for (column, declared) in step.targets.columns.iter().zip(declared) {
        dataset.set_column(
            column,
            dataset
                .get_column(column)
                .clone()
                .with_declared_values(&declared),
        );
        dataset
            .ordered_level_counts
            .insert(column.value.clone(), declared.len());
    }
    Ok(Change {
        unmatched,
        ..change
    })
}

fn get_columns<'a>(names: &[Name], dataset: &'a Dataset) -> Vec<&'a Column> {
    names.iter().map(|name| dataset.get_column(name)).collect()
}

fn replace_values(
    names: &[Name],
    literals: &[Spanned<Literal>],
    new: &[Value],
    dataset: &mut Dataset,
) -> Result<Change, Faults> {
    let old = parse_literals(literals);
    let columns = get_columns(names, dataset);
    reject_misspelled_literals(literals, &columns, &[old.as_slice(), new].concat())?;
    let unmatched = list_unmatched_literals(literals, &columns);
    let change = rewrite_columns(names, dataset, |column| {
        map_values(&old, resolve_replacements(column, &old, new))
    });
    for name in names {
        // A column that now has plain numbers is no longer scored by its `order_levels` step.
        if dataset
            .get_column(name)
            .count_entry_cells(|value| matches!(value, Value::Number(_)))
            > 0
        {
            dataset.ordered_level_counts.shift_remove(name.as_str());
        }
    }
    Ok(Change {
        unmatched,
        ..change
    })
}

/// Resolves each of `new` that refers to a labelled level of `column` to that level, so that the
/// two merge. A code whose level is itself recoded stays a plain number, because the label
/// describes other rows.
fn resolve_replacements(column: &Column, old: &[Value], new: &[Value]) -> Vec<Value> {
    let is_retained = |level: &Value| {
        old.iter()
            .position(|source| level.matches(source))
            .is_none_or(|index| level.matches(&new[index]))
    };
    let resolve_value = |replacement: &Value| match column.find_labelled_level(replacement) {
        Some(level) if replacement.is_text() || is_retained(level) => level.clone(),
        _ => replacement.clone(),
    };
    new.iter().map(resolve_value).collect()
}

/// Returns a function that maps a value matching `old[i]` to `new[i]`, and any other to itself.
fn map_values(old: &[Value], new: Vec<Value>) -> impl Fn(&Value) -> Value {
    move |value| {
        old.iter()
            .position(|source| value.matches(source))
            .map_or(value, |index| &new[index])
            .clone()
    }
}

/// Maps the values of each column with the function that `build_mapping` returns for it.
fn rewrite_columns<F: Fn(&Value) -> Value>(
    names: &[Name],
    dataset: &mut Dataset,
    build_mapping: impl Fn(&Column) -> F,
) -> Change {
    let mut is_changed = vec![false; dataset.len()];
    let mut cells_changed = 0;
    for name in names {
        let column = dataset.get_column(name).clone();
        let mapping = build_mapping(&column);
        cells_changed += column.flag_rows(&mut is_changed, |value| mapping(value) != *value);
        dataset.set_column(name, column.map(mapping));
    }
    Change {
        rows_changed: is_changed.iter().filter(|flag| **flag).count(),
        cells_changed,
        ..Change::default()
    }
}
