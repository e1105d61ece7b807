//! Detects rows that count the answers above or below them, as a spreadsheet's `COUNTIF` and
//! `COUNTA` do.

use std::ops::Range;

use super::DataValidator;
use super::summary_rows::{MAX_TESTED_COLUMNS, MIN_RESPONDENTS, SAMPLE_ROWS};
use crate::data::likert_scales::{is_among, normalize_words};
use crate::data::ratings::RATING_RANGE;
use crate::data::{Column, Value};

/// A count and a percentage for each answer of a long scale fit in this many rows.
const MAX_FREQUENCY_ROWS: usize = 40;
const MAX_ANSWERS: usize = 64;

/// Rows of the data as read that are not respondents.
pub struct Summary<'a> {
    pub rows: Vec<usize>,
    /// A column in which the first of `rows` has a number.
    pub column: &'a str,
    /// What their numbers are, for the error message.
    pub content: &'static str,
}

type NamedColumn<'a> = (&'a str, &'a Column);

/// Searches the rows of one `file`, and ignores those that the plan removes.
pub fn find_summary<'a>(validator: &'a DataValidator, file: Range<usize>) -> Option<Summary<'a>> {
    let columns = validator
        .iter_variables()
        .map(|name| (name, validator.as_read.get_column(name)));
    let columns = Vec::from_iter(
        columns.filter(|(_, column)| column.iter_entries().nth(MAX_ANSWERS).is_none()),
    );
    let mut summary = find_numbers_among_words(&columns, file.clone())
        .or_else(|| find_rating_counts(&columns, file.clone()))
        .or_else(|| find_count_total(validator, file))?;
    summary.rows.retain(|row| validator.is_retained(*row));
    (!summary.rows.is_empty()).then_some(summary)
}

/// Whether a cell is a number or a percentage, and not a labelled code.
fn is_numeric(value: &Value) -> bool {
    let is_percentage = |text: &str| {
        text.strip_suffix('%').is_some_and(|number| {
            Value::parse(&number.replace(',', "."))
                .as_number()
                .is_some()
        })
    };
    matches!(value, Value::Number(_)) || value.as_text().is_some_and(is_percentage)
}

/// Finds the first and last rows that have numbers in columns whose other rows have only words.
fn find_numbers_among_words<'a>(
    columns: &[NamedColumn<'a>],
    file: Range<usize>,
) -> Option<Summary<'a>> {
    let has_both = |(_, column): &&NamedColumn| {
        let word_count = column.count_entry_cells(|value| value.is_text() && !is_numeric(value));
        word_count >= MIN_RESPONDENTS && column.count_entry_cells(is_numeric) > 0
    };
    let mixed = Vec::from_iter(columns.iter().filter(has_both).take(MAX_TESTED_COLUMNS));
    let is_frequency_row = |row: &usize| {
        let numeric_count = mixed
            .iter()
            .filter(|(_, column)| is_numeric(&column.get(*row)))
            .count();
        numeric_count >= 2 && 3 * numeric_count >= 2 * mixed.len()
    };
    let head_end = file
        .clone()
        .take(MAX_FREQUENCY_ROWS)
        .take_while(is_frequency_row)
        .last()
        .map_or(file.start, |row| row + 1);
    let tail = file.end.saturating_sub(MAX_FREQUENCY_ROWS).max(head_end)..file.end;
    let rows = Vec::from_iter((file.start..head_end).chain(tail.filter(is_frequency_row)));
    let respondents = head_end
        ..rows
            .iter()
            .copied()
            .find(|row| *row >= head_end)
            .unwrap_or(file.end);
    // A scale with words at its ends only has numbers in ordinary rows too.
    let has_only_words = |column: &Column| {
        let cells = Vec::from_iter(
            respondents
                .clone()
                .rev()
                .take(SAMPLE_ROWS)
                .map(|row| column.get(row)),
        );
        !cells.iter().any(is_numeric)
            && cells.iter().filter(|cell| cell.is_text()).count() >= MIN_RESPONDENTS
    };
    let first_row = *rows.first()?;
    let mut text_columns = mixed
        .iter()
        .filter(|(_, column)| is_numeric(&column.get(first_row)) && has_only_words(column));
    let (column, _) = text_columns.next()?;
    let content = "a tally or a note among answers that are words";
    (2 * (text_columns.count() + 1) > mixed.len()).then_some(Summary {
        rows,
        column,
        content,
    })
}

/// Finds the last rows that hold, for one rating each, the number of rows above that have it.
fn find_rating_counts<'a>(columns: &[NamedColumn<'a>], file: Range<usize>) -> Option<Summary<'a>> {
    let is_numeric_column = |(_, column): &&NamedColumn| {
        column.is_narrow() && 2 * column.count_entry_cells(is_numeric) > column.len()
    };
    let columns = Vec::from_iter(
        columns
            .iter()
            .filter(is_numeric_column)
            .take(MAX_TESTED_COLUMNS),
    );
    let holds_for_majority = |predicate: &dyn Fn(&Column) -> bool| {
        columns.len() >= 3
            && columns
                .iter()
                .filter(|(_, column)| !predicate(column))
                .nth(columns.len() / 4)
                .is_none()
    };
    let is_frequency_row = |row: &usize| {
        let count_matches = |column: &Column, answer: &Value| {
            let is_answer = column.build_reader(|value| value == answer);
            column.get(*row).as_number()
                == Some((file.start..*row).filter(|above| is_answer(*above)).count() as f64)
        };
        let answers = columns
            .iter()
            .take(3)
            .flat_map(|(_, column)| column.iter_entries());
        let mut answers = answers.filter(|(answer, _)| {
            answer
                .as_number()
                .is_some_and(|number| RATING_RANGE.contains(&number))
        });
        answers.any(|(answer, _)| holds_for_majority(&|column| count_matches(column, answer)))
    };
    // This eliminates ordinary rows without a pass over the file.
    let exceeds_others = |row: &usize| {
        holds_for_majority(&|column| {
            let cell = column.get(*row).as_number();
            cell.is_some()
                && (file.start..*row)
                    .rev()
                    .take(SAMPLE_ROWS)
                    .all(|above| column.get(above).as_number() < cell)
        })
    };
    let tail_start = file
        .end
        .saturating_sub(MAX_FREQUENCY_ROWS)
        .max(file.start + MIN_RESPONDENTS);
    // One row of small counts can match by chance, so it needs an adjacent frequency row.
    let is_confirmed = |row: &usize| {
        holds_for_majority(&|column| column.get(*row).as_number() > Some(*RATING_RANGE.end()))
            || [row - 1, row + 1]
                .iter()
                .any(|other| *other < file.end && is_frequency_row(other))
    };
    let row = (tail_start..file.end)
        .filter(exceeds_others)
        .filter(is_frequency_row)
        .find(is_confirmed)?;
    // The counts of rare answers are small enough to pass for ratings.
    let start = (tail_start..row)
        .rev()
        .take_while(is_frequency_row)
        .last()
        .unwrap_or(row);
    let content = "the counts of an answer in the other rows";
    Some(Summary {
        rows: Vec::from_iter(start..file.end),
        column: columns[0].0,
        content,
    })
}

/// Finds a last row whose `count` is the sum of the others, and whose categories are blank or say
/// "Total".
fn find_count_total<'a>(validator: &'a DataValidator, file: Range<usize>) -> Option<Summary<'a>> {
    let dataset = validator.as_read;
    let row = file.end - 1;
    let column = validator.data.count.as_ref()?.as_str();
    let is_total_label = |name: &str| {
        is_among(
            &normalize_words(&dataset.get_column(name).get(row).to_string()),
            "|total|totals|grand total|total geral|sum|soma|all",
        )
    };
    let counts = dataset.get_column(column).build_reader(Value::as_number);
    let is_total = validator.iter_variables().all(is_total_label)
        && counts(row) == Some((file.start..row).filter_map(&counts).sum());
    is_total.then(|| Summary {
        rows: vec![row],
        column,
        content: "the totals of the other rows",
    })
}
