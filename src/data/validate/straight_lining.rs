//! Detects rows with the same answer to every item before reverse scoring: straight-lining, or a
//! floor or ceiling effect.

use rayon::prelude::*;

use super::{DataValidator, build_warning};
use crate::config::snippet::collapse_ranges;
use crate::data::column::Cells;
use crate::data::{Column, Dataset, NumericColumn, Value};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, format_percent, tr};

/// With fewer items or response options, an attentive respondent often gives the same answer
/// throughout.
const MIN_ITEMS: usize = 8;
const OPTION_COUNTS: std::ops::RangeInclusive<usize> = 3..=12;
/// The share of rows at an end of the scale above which a floor or ceiling effect is conventionally
/// reported.
const MIN_END_SHARE: f64 = 0.15;
const MAX_SAMPLE_ROWS: usize = 5000;
const BLOCK_ROWS: usize = 1 << 14;

fn is_same(left: &Value, right: &Value) -> bool {
    if left.is_text() {
        left == right
    } else {
        left.as_number().is_some() && left.as_number() == right.as_number()
    }
}

/// Returns the rows that have the same non-missing answer to all `items`.
pub fn find_straight_rows(dataset: &Dataset, items: &[&str]) -> Vec<usize> {
    let columns: Vec<&Column> = items.iter().map(|item| dataset.get_column(item)).collect();
    let answers: Vec<&Value> = columns[0].iter_entries().map(|(value, _)| value).collect();
    // Each item's cells, with a table from its codes to indexes in `answers`.
    let encode_column = |column: &&'_ Column| {
        let Cells::Narrow(cells) = &column.cells else {
            return None;
        };
        let find_index = |value: &Value| answers.iter().position(|answer| is_same(answer, value));
        let answer_indexes: [u8; 256] = std::array::from_fn(|code| {
            column
                .dictionary
                .get(code)
                .and_then(find_index)
                .map_or(u8::MAX, |index| index as u8)
        });
        Some((cells.clone(), answer_indexes))
    };
    let Some(encoded_columns) = columns
        .iter()
        .map(encode_column)
        .collect::<Option<Vec<_>>>()
    else {
        let is_straight = |&row: &usize| {
            columns
                .iter()
                .all(|column| is_same(&column.get(row), &columns[0].get(row)))
        };
        return (0..dataset.len()).filter(is_straight).collect();
    };
    let search_block = |block: usize| {
        let start = block * BLOCK_ROWS;
        let (first_cells, first_indexes) = &encoded_columns[0];
        let first_answers = first_cells[start..]
            .iter()
            .take(BLOCK_ROWS)
            .map(|&code| first_indexes[usize::from(code)]);
        let mut candidates: Vec<(u32, u8)> = (start as u32..).zip(first_answers).collect();
        // Each item eliminates most remaining candidates, so the first few items dominate the cost.
        for (cells, answer_indexes) in &encoded_columns[1..] {
            let mut retained_count = 0;
            for candidate in 0..candidates.len() {
                let (row, answer) = candidates[candidate];
                candidates[retained_count] = (row, answer);
                retained_count +=
                    usize::from(answer_indexes[usize::from(cells[row as usize])] == answer);
            }
            candidates.truncate(retained_count);
        }
        candidates
            .into_iter()
            .filter(|(_, answer)| *answer != u8::MAX)
            .map(|(row, _)| row as usize)
    };
    (0..dataset.len().div_ceil(BLOCK_ROWS))
        .into_par_iter()
        .flat_map_iter(search_block)
        .collect()
}

pub fn list_warnings(validator: &DataValidator) -> Vec<Warning> {
    let dataset = validator.as_read;
    let is_rating = |item: &&str| {
        let column = dataset
            .columns
            .get(*item)
            .filter(|column| column.is_narrow());
        column.is_some_and(|column| {
            OPTION_COUNTS.contains(
                &column
                    .iter_entries()
                    .filter(|(value, _)| !value.is_missing())
                    .count(),
            )
        })
    };
    let mut item_lists: Vec<Vec<&str>> = Vec::new();
    for items in &validator.items {
        let ratings: Vec<&str> = items.iter().copied().filter(is_rating).collect();
        if ratings.len() >= MIN_ITEMS && !item_lists.contains(&ratings) {
            item_lists.push(ratings);
        }
    }
    item_lists
        .iter()
        .flat_map(|items| check_items(validator, items))
        .collect()
}

fn check_items(validator: &DataValidator, items: &[&str]) -> Vec<Warning> {
    let dataset = validator.as_read;
    let total_rows = validator.prepared.len();
    let mut straight_rows = find_straight_rows(dataset, items);
    straight_rows.retain(|&row| validator.is_retained(row));
    let all = format_count(items.len(), "item");
    let mut other_rows = straight_rows.clone();
    let mut warnings = Vec::new();
    for (end, answer) in find_end_answers(validator, items, &straight_rows) {
        let row_count = other_rows
            .extract_if(.., |row| {
                is_same(&dataset.get_column(items[0]).get(*row), &answer)
            })
            .count();
        if row_count as f64 > MIN_END_SHARE * total_rows as f64 {
            warnings.push(end.build_warning(
                &format_count(row_count, "row"),
                &format_percent(row_count as f64 / total_rows as f64),
                &all,
            ));
        }
    }
    // If the scale's ends explain most such rows, a few others are expected, and
    // `drop_straight_lines` would remove them all.
    let mut plausible_count = 0;
    if !warnings.is_empty() || 2 * other_rows.len() <= straight_rows.len() {
        if 20 * other_rows.len() < total_rows {
            return warnings;
        }
        (plausible_count, straight_rows) = (straight_rows.len() - other_rows.len(), other_rows);
    }
    let rows = format_count(straight_rows.len(), "row");
    let share = format_percent(straight_rows.len() as f64 / total_rows as f64);
    let who = match straight_rows.len() {
        1 => tr!(
            "{rows} ({share}) gives the same answer to all {all}",
            rows,
            share,
            all
        ),
        _ => tr!(
            "{rows} ({share}) give the same answer to all {all}",
            rows,
            share,
            all
        ),
    };
    let mut message = tr!(
        "{who}. If they are inattentive, such answers distort the correlations.",
        who
    );
    if plausible_count > 0 {
        let rows = format_count(plausible_count, "row");
        message += &tr!(
            " This leaves aside {rows} at an end of the scale, where such answers are plausible.",
            rows
        );
    }
    let warning = if plausible_count > 0 {
        Warning::new(
            WarningCode::StraightLines,
            Vec::new(),
            message,
            tr!("Check the rows that the terminal lists."),
        )
    } else {
        let advice = tr!(
            "If no attentive person would answer so, as where some items are reversed, add this \
             line under `data`:"
        );
        let paste = validator.format_data_entry(
            "drop_straight_lines",
            collapse_ranges(items, &dataset.origin.header).into(),
        );
        build_warning(
            WarningCode::StraightLines,
            Vec::new(),
            message,
            advice,
            paste,
        )
    };
    warnings.push(Warning {
        terminal_detail: Some(tr!(
            "See {}.",
            validator.describe_source_rows(&straight_rows)
        )),
        ..warning
    });
    warnings
}

#[derive(Clone, Copy)]
enum ScaleEnd {
    Floor,
    Ceiling,
}

impl ScaleEnd {
    fn build_warning(self, rows: &str, share: &str, all: &str) -> Warning {
        let (code, message) = match self {
            Self::Floor => (
                WarningCode::FloorEffect,
                tr!(
                    "There is a floor effect: {rows} ({share}) have the lowest score on all {all}.",
                    rows,
                    share,
                    all
                ),
            ),
            Self::Ceiling => (
                WarningCode::CeilingEffect,
                tr!(
                    "There is a ceiling effect: {rows} ({share}) have the highest score on all \
                     {all}.",
                    rows,
                    share,
                    all
                ),
            ),
        };
        let advice = tr!(
            "The items cannot tell these people apart. Keep the rows, report the effect, and \
             consider treating the items as ordinal."
        );
        Warning::new(code, Vec::new(), message, advice)
    }
}

/// Returns the answers, as read, of the plausible `straight_rows`: those with the minimum or
/// maximum score on every item, where the other rows also accumulate at that end.
fn find_end_answers(
    validator: &DataValidator,
    items: &[&str],
    straight_rows: &[usize],
) -> Vec<(ScaleEnd, Value)> {
    if straight_rows.is_empty() {
        return Vec::new();
    }
    let as_read = validator.as_read;
    let prepared = validator.prepared;
    let columns = Vec::from_iter(items.iter().map(|item| prepared.get_column(item)));
    let iter_scores = || {
        columns
            .iter()
            .flat_map(|column| column.iter_entries())
            .filter_map(|(value, _)| value.as_number())
    };
    let numbers = Vec::from_iter(
        columns
            .iter()
            .map(|column| NumericColumn::from_column(column)),
    );
    let sample = prepared.select_all_rows().subsample_rows(MAX_SAMPLE_ROWS);
    let mut answers = Vec::new();
    for (end, score) in [
        (ScaleEnd::Floor, iter_scores().reduce(f64::min)),
        (ScaleEnd::Ceiling, iter_scores().reduce(f64::max)),
    ] {
        let mut end_rows = Vec::new();
        let mut near_count = 0;
        let mut other_cells = 0;
        let mut end_cells = 0;
        for row in sample.iter() {
            let item_count = numbers
                .iter()
                .filter(|item| Some(item.get(row)) == score)
                .count();
            if item_count == items.len() {
                end_rows.push(prepared.source_rows.get(row));
            } else {
                near_count += usize::from(10 * item_count >= 7 * items.len());
                (other_cells, end_cells) = (other_cells + items.len(), end_cells + item_count);
            }
        }
        // With reversed items, no row that is at the end of every score is a straight line.
        let example = end_rows
            .iter()
            .find(|row| straight_rows.binary_search(row).is_ok());
        if let Some(row) =
            example.filter(|_| 2 * near_count >= end_rows.len() || 3 * end_cells >= other_cells)
        {
            answers.push((end, as_read.get_column(items[0]).get(*row)));
        }
    }
    answers
}
