//! The steps that add a column.

use super::Change;
use super::options::{Cut, Mean, Split};
use crate::data::{Column, DEFAULT_MIN_GROUP_SIZE, Dataset, NumericColumn, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;
use crate::numeric::random::SeededRng;
use crate::numeric::round_to_ten_digits;

fn add_column(into: &str, column: Column, dataset: &mut Dataset) -> Change {
    let filled_count = dataset.len() - column.count_cells(Value::is_missing);
    dataset.set_column(into, column);
    Change {
        rows_changed: filled_count,
        cells_changed: filled_count,
        ..Change::default()
    }
}

/// Adds each row's mean of its answered items, times `multiplier`: 1 for a mean, and the item count
/// for a sum.
pub fn add_scale_score(
    step: &Mean,
    multiplier: usize,
    dataset: &mut Dataset,
) -> Result<Change, Faults> {
    let rows = dataset.select_all_rows();
    let items = Faults::collect_results(
        step.targets
            .columns
            .iter()
            .map(|column| dataset.read_numbers(column, &rows)),
    )?;
    let compute_score = |row| {
        let answers = items
            .iter()
            .map(|item| item.get(row))
            .filter(|answer| !answer.is_nan());
        match answers.fold((0, 0.0), |(answer_count, sum), answer| {
            (answer_count + 1, sum + answer)
        }) {
            (answer_count, _) if answer_count < step.min_answered.unwrap_or(items.len()) => {
                Value::Missing
            }
            (answer_count, sum) if answer_count == multiplier => Value::from_number(sum),
            (answer_count, sum) => {
                Value::from_number(sum * multiplier as f64 / answer_count as f64)
            }
        }
    };
    Ok(add_column(
        &step.into,
        rows.iter().map(compute_score).collect(),
        dataset,
    ))
}

pub fn apply_cut(step: &Cut, dataset: &mut Dataset) -> Result<Change, Faults> {
    let rows = dataset.select_all_rows();
    let numbers = dataset.read_numbers(&step.column, &rows)?;
    let breaks = match &step.breaks {
        Some(breaks) => breaks.value.clone(),
        None => compute_quantile_breaks(step, &numbers, dataset)?,
    };
    let labels = list_cut_labels(step, &breaks);
    let levels: Vec<Value> = labels
        .iter()
        .zip(1..)
        .map(|(label, rank)| Value::Labelled(f64::from(rank), label.trim().into()))
        .collect();
    let get_level = |number: f64| {
        if number.is_nan() {
            Value::Missing
        } else {
            levels[breaks.partition_point(|point| *point <= number)].clone()
        }
    };
    let change = add_column(
        &step.into,
        rows.iter().map(|row| get_level(numbers.get(row))).collect(),
        dataset,
    );
    Ok(Change { breaks, ..change })
}

/// Returns the cut points of `step.groups` groups: type 7 quantiles (R's default) of the rows
/// repeated by their counts.
fn compute_quantile_breaks(
    step: &Cut,
    numbers: &NumericColumn,
    dataset: &Dataset,
) -> Result<Vec<f64>, Fault> {
    let rows = dataset.select_all_rows();
    let groups = step.groups.unwrap_or(2);
    let counts = dataset.read_counts(&rows)?;
    let weighted_numbers = rows.iter().map(|row| {
        (
            numbers.get(row),
            counts.as_ref().map_or(1.0, |counts| counts.get(row)),
        )
    });
    let mut sorted: Vec<(f64, f64)> = weighted_numbers
        .filter(|(number, count)| !number.is_nan() && *count > 0.0)
        .collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut total = 0.0;
    for (_, count) in &mut sorted {
        total += *count;
        *count = total;
    }
    let get_order_statistic = |position: f64| {
        sorted
            .get(sorted.partition_point(|&(_, cumulative_count)| cumulative_count <= position))
            .map_or(f64::NAN, |entry| entry.0)
    };
    let compute_quantile = |group: usize| {
        let position = (total - 1.0) * group as f64 / groups as f64;
        get_order_statistic(position.floor())
            + position.fract()
                * (get_order_statistic(position.ceil()) - get_order_statistic(position.floor()))
    };
    let mut points: Vec<f64> = (0..groups).map(compute_quantile).collect();
    if points.is_sorted_by(|a, b| a < b) {
        // Cut points are published, so one that equals a rare maximum is lowered. No row changes
        // level.
        let max = get_order_statistic(total - 1.0);
        if let Some(&(next_highest, lower_count)) = sorted.iter().rfind(|(number, _)| *number < max)
            && points[groups - 1] == max
            && total - lower_count < DEFAULT_MIN_GROUP_SIZE as f64
        {
            points[groups - 1] = next_highest.max(points[groups - 2]).midpoint(max);
        }
        return Ok(points[1..].to_vec());
    }
    let message = format!(
        "{} has too many tied values to make {groups} groups",
        quote_name(&step.column)
    );
    Err(Fault::new(ErrorCode::TooFewValues, message)
        .with_span(step.column.span)
        .with_help("ask for fewer `groups`, or give `breaks`"))
}

pub fn list_cut_labels(step: &Cut, breaks: &[f64]) -> Vec<String> {
    step.labels
        .as_deref()
        .cloned()
        .unwrap_or_else(|| format_interval_labels(breaks))
}

fn format_interval_labels(breaks: &[f64]) -> Vec<String> {
    // Rounding to ten digits hides the floating-point error of an interpolated quantile.
    let points: Vec<String> = breaks
        .iter()
        .map(|point| round_to_ten_digits(*point).to_string())
        .collect();
    let inner = points
        .windows(2)
        .map(|pair| format!("{} to under {}", pair[0], pair[1]));
    [format!("under {}", points[0])]
        .into_iter()
        .chain(inner)
        .chain([format!("{} and over", points[points.len() - 1])])
        .collect()
}

/// `ordinal` numbers the plan's `split` steps, so that each has an independent random stream.
pub fn apply_split(
    step: &Split,
    dataset: &mut Dataset,
    seed: u64,
    ordinal: usize,
) -> Result<Change, Faults> {
    if dataset.count.is_some() {
        let fault = Fault::new(
            ErrorCode::Conflict,
            "`split` cannot divide rows that have a `count`",
        );
        return Err(fault
            .with_help("give the data with one row for each person, and no `count`")
            .into());
    }
    // Parts are sorted by name, so that their order in the plan does not affect the assignment.
    let mut parts: Vec<(&str, f64)> = step
        .shares
        .iter()
        .map(|(part, share)| (part.as_str(), share.0))
        .collect();
    parts.sort_unstable_by_key(|(part, _)| *part);
    let total: f64 = parts.iter().map(|(_, share)| share).sum();
    let values: Vec<Value> = parts.iter().map(|(part, _)| Value::parse(part)).collect();
    let assign_part = |row| {
        let identity = match dataset.get_id(row) {
            Some(id) if !id.is_empty() => format!("split id {id}"),
            _ => format!("split row {}", dataset.get_row_number(row)),
        };
        let mut draw = total * SeededRng::new(seed, &identity, ordinal).draw_uniform();
        let index = parts.iter().position(|(_, share)| {
            draw -= share;
            draw < 0.0
        });
        values[index.unwrap_or(parts.len() - 1)].clone()
    };
    Ok(add_column(
        &step.into,
        dataset.select_all_rows().iter().map(assign_part).collect(),
        dataset,
    ))
}
