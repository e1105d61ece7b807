//! Detects rows of totals, means and other statistics above or below the data, as in a spreadsheet.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{DataValidator, frequency_rows, labelled_rows};
use crate::data::Column;
use crate::diagnostic::{ErrorCode, Fault};

/// The numbers of final rows and of used columns that are examined.
const MAX_TAIL_ROWS: usize = 10;
pub const MAX_TESTED_COLUMNS: usize = 12;
/// Among fewer respondents, one may equal a statistic of the others by chance.
pub const MIN_RESPONDENTS: usize = 5;
/// A sample of this many rows eliminates nearly every ordinary row without a pass over the file.
pub const SAMPLE_ROWS: usize = 200;

pub fn reject_summary_rows(validator: &DataValidator) -> Result<(), Fault> {
    let dataset = validator.as_read;
    let starts: Vec<usize> = dataset
        .origin
        .files
        .iter()
        .map(|file| file.first_row)
        .chain([dataset.len()])
        .collect();
    for file in starts
        .windows(2)
        .filter(|file| file[1] - file[0] > MIN_RESPONDENTS)
    {
        let (first, end) = (file[0], file[1]);
        let labelled = labelled_rows::find_summary(validator, first..end);
        // One error lists all the summary rows, however each was found.
        let reject_rows = |row: usize, column: &str, content: &str, rows: &[usize]| {
            let rows = BTreeSet::from_iter(
                rows.iter()
                    .chain(labelled.iter().flat_map(|summary| &summary.rows))
                    .copied(),
            );
            Err(build_fault(
                validator,
                row,
                column,
                content,
                &Vec::from_iter(rows),
            ))
        };
        if let Some(summary) = frequency_rows::find_summary(validator, first..end) {
            return reject_rows(
                summary.rows[0],
                summary.column,
                summary.content,
                &summary.rows,
            );
        }
        for row in (end
            .saturating_sub(MAX_TAIL_ROWS)
            .max(first + MIN_RESPONDENTS)..end)
            .chain([first])
        {
            let candidate = Candidate::new(validator, row);
            let (summary, respondents) = if row == first {
                (first..first + 1, first + 1..end)
            } else {
                // A row of minimums or maximums could be a respondent, unless a certain summary row
                // follows it.
                let is_extreme =
                    |above: &usize| Candidate::new(validator, *above).is_extreme(first..*above);
                let start = (first + MIN_RESPONDENTS..row)
                    .rev()
                    .take(2)
                    .take_while(is_extreme)
                    .last()
                    .unwrap_or(row);
                (start..end, first..start)
            };
            let content = candidate
                .identify_statistic(respondents.clone())
                .or_else(|| {
                    candidate
                        .identify_column_numbers(respondents)
                        .filter(|_| row == first)
                });
            if let Some(content) = content.filter(|_| validator.is_retained(row)) {
                return reject_rows(row, candidate.cells[0].0, content, &Vec::from_iter(summary));
            }
        }
        if let Some(summary) = &labelled {
            return reject_rows(summary.rows[0], summary.column, summary.content, &[]);
        }
    }
    Ok(())
}

/// The numeric cells of one row, each with its column name and column.
struct Candidate<'a> {
    cells: Vec<(&'a str, &'a Column, f64)>,
}

impl<'a> Candidate<'a> {
    fn new(validator: &'a DataValidator, row: usize) -> Self {
        let get_cell = |name: &'a str| {
            let column = validator.as_read.get_column(name);
            Some((name, column, column.get(row).as_number()?))
        };
        Self {
            cells: validator
                .iter_variables()
                .filter_map(get_cell)
                .take(MAX_TESTED_COLUMNS)
                .collect(),
        }
    }

    /// Whether `predicate` holds for at least two thirds of the cells, and for at least
    /// `min_count`.
    fn holds_for_majority(
        &self,
        min_count: usize,
        predicate: impl Fn(&'a Column, f64) -> bool,
    ) -> bool {
        let max_failures = (self.cells.len() / 3).min(self.cells.len().saturating_sub(min_count));
        let mut failures = self
            .cells
            .iter()
            .filter(|(_, column, cell)| !predicate(column, *cell));
        self.cells.len() >= min_count && failures.nth(max_failures).is_none()
    }

    fn is_extreme(&self, respondents: Range<usize>) -> bool {
        let is_end = |order: fn(&f64, &f64) -> bool| {
            let holds_in_first = |rows: usize| {
                self.cells.iter().all(|(_, column, cell)| {
                    iter_numbers(column, respondents.clone())
                        .take(rows)
                        .all(|number| order(cell, &number))
                })
            };
            holds_in_first(SAMPLE_ROWS) && holds_in_first(usize::MAX)
        };
        !self.cells.is_empty() && (is_end(f64::le) || is_end(f64::ge))
    }

    fn identify_statistic(&self, respondents: Range<usize>) -> Option<&'static str> {
        let iter_respondents = |column: &'a Column| iter_numbers(column, respondents.clone());
        let exceeds_others = |rows: usize| {
            move |column, cell: f64| {
                iter_respondents(column)
                    .take(rows)
                    .all(|number| number.abs() < cell.abs())
            }
        };
        let is_total = |holds: &dyn Fn(&'a Column, f64) -> bool| {
            self.holds_for_majority(2, exceeds_others(SAMPLE_ROWS))
                && self.holds_for_majority(2, |column, cell| {
                    exceeds_others(usize::MAX)(column, cell) && holds(column, cell)
                })
        };
        let is_moment = |moment: fn(&Spread) -> f64| {
            let is_near = |column, cell: f64| {
                let sample = Spread::from_numbers(iter_respondents(column).take(SAMPLE_ROWS));
                // A mean is seldom an integer in most columns.
                cell.fract() != 0.0 && (moment(&sample) - cell).abs() < 0.3 * sample.deviation
            };
            let is_equal = |column, cell: f64| {
                let overall = Spread::from_numbers(iter_respondents(column));
                // In a column of integers a fraction is evidence by itself, so it need only equal
                // the rounded statistic.
                let rounding = if overall.has_fractions || (10.0 * cell).fract() != 0.0 {
                    0.0
                } else {
                    0.0501
                };
                (moment(&overall) - cell).abs() < f64::max(0.01 * overall.deviation, rounding)
            };
            self.holds_for_majority(3, is_near) && self.holds_for_majority(3, is_equal)
        };
        if is_total(&|column, cell| {
            (iter_respondents(column).sum::<f64>() / cell - 1.0).abs() <= 1e-3
        }) {
            Some("the totals of the other rows")
        } else if is_total(&|column, cell| iter_respondents(column).count() as f64 == cell) {
            Some("the counts of the other rows")
        } else if is_moment(|spread| spread.mean) {
            Some("the means of the other rows")
        } else {
            is_moment(|spread| spread.deviation)
                .then_some("the standard deviations of the other rows")
        }
    }

    /// Detects a second header row that numbers the columns consecutively, beyond the range of the
    /// answers.
    fn identify_column_numbers(&self, respondents: Range<usize>) -> Option<&'static str> {
        let is_consecutive =
            self.cells.len() >= 5 && self.cells.is_sorted_by(|a, b| a.2 + 1.0 == b.2);
        let is_beyond = |(_, column, cell): &(_, &Column, f64)| {
            iter_numbers(column, respondents.clone()).all(|number| number < *cell)
        };
        (is_consecutive && self.cells.iter().any(is_beyond))
            .then_some("those of the columns, in order")
    }
}

/// The error for `summary_rows`, located at `row` and `column`. `content` says what their numbers
/// are.
fn build_fault(
    validator: &DataValidator,
    row: usize,
    column: &str,
    content: &str,
    summary_rows: &[usize],
) -> Fault {
    let dataset = validator.as_read;
    let data = validator.data;
    let rows: Option<Vec<usize>> = summary_rows
        .iter()
        .map(|row| dataset.origin.get_ignorable_row(*row))
        .collect();
    let help = match rows {
        Some(rows) => {
            let ignored: Vec<usize> = data
                .ignore_rows
                .iter()
                .map(|row| row.0)
                .chain(rows)
                .collect();
            format!(
                "remove the summary from the file or, under `data`, set `ignore_rows = \
                 {ignored:?}`"
            )
        }
        None => "remove the summary from the file, or with a `drop_rows` step".to_owned(),
    };
    let message = format!(
        "the numbers {} are {content}, and not a respondent's answers",
        dataset.origin.describe_row(row)
    );
    Fault::new(ErrorCode::SummaryRow, message)
        .with_span(data.path[0].span)
        .with_location(dataset.locate_cell(row, column))
        .with_help(help)
}

/// Iterates over the numbers in `rows`, last row first.
fn iter_numbers(column: &Column, rows: Range<usize>) -> impl Iterator<Item = f64> {
    rows.rev().filter_map(|row| column.get(row).as_number())
}

/// The mean and standard deviation of some numbers, by Welford's algorithm.
pub struct Spread {
    pub mean: f64,
    pub deviation: f64,
    has_fractions: bool,
}

impl Spread {
    pub fn from_numbers(numbers: impl Iterator<Item = f64>) -> Self {
        let mut count = 0.0;
        let mut mean = 0.0;
        let mut squares = 0.0;
        let mut has_fractions = false;
        for number in numbers {
            let delta = number - mean;
            count += 1.0;
            mean += delta / count;
            squares += delta * (number - mean);
            has_fractions |= number.fract() != 0.0;
        }
        Self {
            mean,
            deviation: f64::sqrt(squares / (count - 1.0)),
            has_fractions,
        }
    }
}
