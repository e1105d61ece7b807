//! Detects rows whose label names a statistic, such as "Median" or "Max score", and whose numbers
//! equal it. The numbers alone could be a respondent's.

use std::ops::Range;

use super::DataValidator;
use super::frequency_rows::Summary;
use super::summary_rows::{MAX_TESTED_COLUMNS, MIN_RESPONDENTS, Spread};
use crate::data::likert_scales::{is_among, normalize_words};
use crate::data::{Column, Dataset};

/// How many rows at each end of a file are searched.
const MAX_EDGE_ROWS: usize = 15;
const MAX_LABEL_WORDS: usize = 4;
/// How many of a file's first columns are searched for a label even if the plan does not use them.
pub const MAX_LABEL_COLUMNS: usize = 4;
/// A larger file is not read a second time for its unused columns.
const MAX_REREAD_ROWS: usize = 5000;

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    MissingCount,
    Minimum,
    Maximum,
    Median,
    Mode,
    Range,
    Variance,
    Deviation,
    Mean,
    Count,
}

/// The words that name each statistic, and its description in the error. The first match wins, as
/// in "N missing".
const LABELS: [(Statistic, &str, &str); 10] = [
    (
        Statistic::MissingCount,
        "missing|missings|blank|blanks|nmiss|ausentes|faltantes|omissos|perdidos|manquants|manquantes|fehlend|fehlende",
        "the counts of missing answers in the other rows",
    ),
    (
        Statistic::Minimum,
        "min|minimum|minimo|minima|lowest",
        "the minimums of the columns",
    ),
    (
        Statistic::Maximum,
        "max|maximum|maximo|maxima|highest",
        "the maximums of the columns",
    ),
    (
        Statistic::Median,
        "median|mediana|mediane|mdn",
        "the medians of the other rows",
    ),
    (
        Statistic::Mode,
        "mode|moda|modus|modalwert",
        "the modes of the other rows",
    ),
    (
        Statistic::Range,
        "range|amplitude|rango|etendue|spannweite",
        "the ranges of the other rows",
    ),
    (
        Statistic::Variance,
        "variance|var|variancia|varianza|varianz",
        "the variances of the other rows",
    ),
    (
        Statistic::Deviation,
        "sd|std|stdev|deviation|dp|desvio|desviacion|ecart|standardabweichung",
        "the standard deviations of the other rows",
    ),
    (
        Statistic::Mean,
        "mean|average|avg|media|promedio|moyenne|mittelwert",
        "the means of the other rows",
    ),
    (
        Statistic::Count,
        "n|count|valid|validos|contagem|anzahl",
        "the counts of the other rows",
    ),
];

impl Statistic {
    /// Whether `cell` is this statistic of the `sorted` numbers of `row_count` rows.
    fn matches_cell(self, cell: f64, sorted: &[f64], row_count: usize) -> bool {
        let (Some(min), Some(max)) = (sorted.first(), sorted.last()) else {
            return false;
        };
        let decimal_count = (0..3)
            .find(|count| (cell * 10_f64.powi(*count)).fract() == 0.0)
            .unwrap_or(2);
        let is_rounded = |exact: f64| (exact - cell).abs() <= 0.501 / 10_f64.powi(decimal_count);
        let compute_spread = || Spread::from_numbers(sorted.iter().copied());
        match self {
            Self::MissingCount => cell == (row_count - sorted.len()) as f64,
            // A scoring key gives the end of the scale, which may not occur in the data.
            Self::Minimum => cell <= *min,
            Self::Maximum => cell >= *max,
            Self::Median => {
                (sorted[(sorted.len() - 1) / 2]..=sorted[sorted.len() / 2]).contains(&cell)
            }
            Self::Mode => {
                let iter_runs = || sorted.chunk_by(PartialEq::eq);
                let max_length = iter_runs().map(<[f64]>::len).max();
                iter_runs().any(|run| run[0] == cell && Some(run.len()) == max_length)
            }
            Self::Range => is_rounded(max - min),
            Self::Variance => is_rounded(compute_spread().deviation.powi(2)),
            Self::Deviation => is_rounded(compute_spread().deviation),
            Self::Mean => is_rounded(compute_spread().mean),
            Self::Count => cell == sorted.len() as f64,
        }
    }

    /// Whether the numbers of `row` are this statistic of the `respondents`.
    fn matches_row(self, columns: &[&Column], row: usize, respondents: &[usize]) -> bool {
        let cells = Vec::from_iter(list_numbers(columns, row));
        let is_mismatch = |(column, cell): &&(&Column, f64)| {
            let mut numbers = Vec::from_iter(
                respondents
                    .iter()
                    .copied()
                    .filter_map(column.build_reader(|value| value.as_number())),
            );
            numbers.sort_unstable_by(f64::total_cmp);
            !self.matches_cell(*cell, &numbers, respondents.len())
        };
        // Max and Min are also given names, so one mismatch indicates a respondent.
        let max_mismatches = if matches!(self, Self::Minimum | Self::Maximum) {
            0
        } else {
            cells.len() / 4
        };
        cells.len() >= 3
            && cells
                .iter()
                .filter(is_mismatch)
                .nth(max_mismatches)
                .is_none()
    }
}

fn list_numbers<'a>(columns: &[&'a Column], row: usize) -> impl Iterator<Item = (&'a Column, f64)> {
    columns
        .iter()
        .filter_map(move |column| Some((*column, column.get(row).as_number()?)))
        .take(MAX_TESTED_COLUMNS)
}

/// A cell that names a statistic.
struct Label {
    row: usize,
    statistic: Statistic,
    content: &'static str,
    /// Whether the text is only "Max" or "Min", in a column that has other personal names.
    may_be_name: bool,
}

/// Searches `edge_rows` of one column, whose text `get_text` returns.
fn find_labels(edge_rows: &[usize], get_text: impl Fn(usize) -> Option<String>) -> Vec<Label> {
    let texts = Vec::from_iter(
        edge_rows
            .iter()
            .filter_map(|row| Some((*row, normalize_words(&get_text(*row)?)))),
    );
    let is_name = |text: &str| text.len() > 1 && !text.contains(|c: char| c.is_ascii_digit());
    let parse_label = |(row, text): &(usize, String)| {
        let has_keyword = |words: &str| text.split(' ').any(|word| is_among(word, words));
        let (statistic, _, content) = *LABELS.iter().find(|(_, words, _)| has_keyword(words))?;
        let may_be_name = is_among(text, "max|min")
            && texts.iter().filter(|(_, other)| is_name(other)).count() > 2;
        (text.split(' ').count() <= MAX_LABEL_WORDS).then_some(Label {
            row: *row,
            statistic,
            content,
            may_be_name,
        })
    };
    texts.iter().filter_map(parse_label).collect()
}

/// Searches the first and last rows of one `file`, and ignores those that the plan removes.
pub fn find_summary<'a>(validator: &'a DataValidator, file: Range<usize>) -> Option<Summary<'a>> {
    let dataset = validator.as_read;
    let head_end = file.end.min(file.start + MAX_EDGE_ROWS);
    let tail_start = file.end.saturating_sub(MAX_EDGE_ROWS).max(head_end);
    let edge_rows = Vec::from_iter((file.start..head_end).chain(tail_start..file.end));
    let columns = Vec::from_iter(
        validator
            .iter_variables()
            .map(|name| dataset.get_column(name)),
    );
    let unused_columns = validator
        .prepared
        .context
        .iter()
        .flat_map(|context| context.columns.values());

    let mut labels = find_labels(&edge_rows, |row| dataset.get_id(row).map(str::to_owned));
    for column in columns.iter().copied().chain(unused_columns) {
        // Text that other rows have too, such as "Missing" or "Average", is an answer.
        let is_unique = |label: &Label| {
            let cell = column.get(label.row);
            column.count_entry_cells(|value| *value == cell) <= dataset.origin.files.len()
        };
        let get_text = |row| {
            Some(column.get(row))
                .filter(|cell| cell.is_text())
                .map(|cell| cell.to_string())
        };
        labels.extend(
            find_labels(&edge_rows, get_text)
                .into_iter()
                .filter(is_unique),
        );
    }
    labels.sort_by_key(|label| label.row);
    labels.dedup_by_key(|label| label.row);
    // A summary adjoins an end of the file, or another summary.
    let is_labelled = |row: &usize| labels.iter().any(|label| label.row == *row);
    let start = file.clone().find(|row| !is_labelled(row))?;
    let end = file.clone().rfind(|row| !is_labelled(row))? + 1;
    labels.retain(|label| !(start..end).contains(&label.row));
    if labels.is_empty() || end - start < MIN_RESPONDENTS {
        return None;
    }
    let respondents = Vec::from_iter(start..end);
    let is_alone = labels.len() == 1;
    labels.retain(|label| {
        let is_straight_line = list_numbers(&columns, label.row).is_sorted_by(|a, b| a.1 == b.1);
        !(label.may_be_name && is_alone && is_straight_line)
            && validator.is_retained(label.row)
            && label
                .statistic
                .matches_row(&columns, label.row, &respondents)
    });
    let first = labels.first()?;
    let column = validator.iter_variables().find(|name| {
        dataset
            .get_column(name)
            .get(first.row)
            .as_number()
            .is_some()
    })?;
    Some(Summary {
        rows: labels.iter().map(|label| label.row).collect(),
        column,
        content: first.content,
    })
}

/// Whether the first or the last row has the numbers of a summary, whose label may be in an unused
/// column.
pub fn may_have_summary(dataset: &Dataset) -> bool {
    if !(MIN_RESPONDENTS + 2..=MAX_REREAD_ROWS).contains(&dataset.len()) {
        return false;
    }
    let columns = Vec::from_iter(dataset.columns.values());
    let last = dataset.len() - 1;
    [(0, 1..last + 1), (last, 0..last)]
        .into_iter()
        .any(|(row, others)| {
            let others = Vec::from_iter(others);
            [
                Statistic::MissingCount,
                Statistic::Minimum,
                Statistic::Maximum,
                Statistic::Median,
                Statistic::Mode,
            ]
            .iter()
            .any(|statistic| statistic.matches_row(&columns, row, &others))
        })
}
