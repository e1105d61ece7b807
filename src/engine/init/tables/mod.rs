//! Plans for a table of counts, abundances or percentages, with a label for each row.

mod contents;
mod plan;

pub use contents::Contents;

use super::names::ColumnName;
use crate::data::{Column, Dataset, Value};
use crate::diagnostic::{ErrorCode, Fault};
use crate::stats::geometric::margins::is_base;

pub const COUNTS_HINT: &str =
    "If the numbers are counts, and not measurements, run `init` again with `--kind ca`.";

const MEASUREMENT_WORDS: &str = "age|height|weight|length|width|depth|price|income|salary|year|score|rank|area|population|\
    temperature|altitude|elevation|idade|altura|peso|preco|renda";

pub struct Table<'a> {
    dataset: &'a Dataset,
    /// The header of the column of labels.
    corner: ColumnName,
    labels: Vec<String>,
    header: &'a [String],
    /// The columns that hold only numbers of 0 or more.
    columns: Vec<&'a str>,
}

impl<'a> Table<'a> {
    /// Returns `None` unless the labels are distinct, and most columns of `header` could hold
    /// counts.
    pub fn new(
        dataset: &'a Dataset,
        corner: &str,
        labels: impl Iterator<Item = String>,
        header: &'a [String],
    ) -> Option<Self> {
        let mut distinct = indexmap::IndexSet::new();
        for label in labels {
            if label.is_empty() || !distinct.insert(label) {
                return None;
            }
        }
        let is_count = |value: &Value| {
            value.is_missing() || value.as_number().is_some_and(|number| number >= 0.0)
        };
        let mut columns: Vec<&str> = header
            .iter()
            .map(String::as_str)
            .filter(|column| dataset.get_column(column).count_cells(is_count) == dataset.len())
            .collect();
        // A site's depth or altitude may be listed among its species, most of which are absent
        // somewhere.
        let has_zero = |column: &str| {
            dataset
                .get_column(column)
                .count_cells(|value| value.as_number() == Some(0.0))
                > 0
        };
        if 2 * columns.iter().filter(|column| has_zero(column)).count() > columns.len() {
            columns.retain(|column| has_zero(column) || !is_measurement_name(column));
        }
        let is_table =
            distinct.len() >= 2 && columns.len() >= 2 && 4 * columns.len() >= 3 * header.len();
        is_table.then(|| Self {
            dataset,
            corner: ColumnName::new(corner, None),
            labels: distinct.into_iter().collect(),
            header,
            columns,
        })
    }

    fn iter_columns(&self) -> impl Iterator<Item = &'a Column> + Clone {
        self.columns
            .iter()
            .map(|column| self.dataset.get_column(column))
    }

    fn count_cells(&self, predicate: impl Fn(f64) -> bool) -> usize {
        self.iter_columns()
            .map(|cells| cells.count_cells(|value| value.as_number().is_some_and(&predicate)))
            .sum()
    }

    /// Whether blanks stand for 0, as in a table that has no 0. Blanks in only a few columns mark
    /// supplementary rows and columns.
    fn has_blank_zeros(&self) -> bool {
        let incomplete_columns = self.iter_columns().filter(|cells| cells.has_missing());
        2 * incomplete_columns.count() > self.columns.len()
            && self.count_cells(|number| number == 0.0) == 0
    }

    /// Rejects a symmetric table with a zero diagonal, of which one triangle may be blank.
    pub fn reject_distances(&self) -> Result<(), Fault> {
        let order = self.labels.len();
        let get_cell =
            |i: usize, j: usize| self.dataset.get_column(&self.header[j]).get(i).as_number();
        let is_symmetric = |i, j| {
            get_cell(i, j)
                .zip(get_cell(j, i))
                .is_none_or(|(lower, upper)| lower == upper)
        };
        let is_distance_row = |i| get_cell(i, i) == Some(0.0) && (0..i).all(|j| is_symmetric(i, j));
        if order < 3 || self.labels != self.header || !(0..order).all(is_distance_row) {
            return Ok(());
        }
        let message =
            "the file looks like a matrix of distances: it is symmetric, and its diagonal is 0";
        let help = "decide what its cells are. Distances need multidimensional scaling, which \
                    factorplan does not have, so use the data that they were computed from. For \
                    counts, such as co-occurrences, run `init` again with `--kind ca`";
        Err(Fault::new(ErrorCode::NothingToAnalyse, message).with_help(help))
    }

    /// The rows that are labelled as sample sizes.
    fn list_base_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.labels.len()).filter(|row| is_base(&self.labels[*row], || false))
    }
}

/// Whether a header names a measurement, with at most a unit after it: `age` or `height_cm`, but
/// not `age 18-24`.
pub fn is_measurement_name(header: &str) -> bool {
    let name = ColumnName::new(header, None);
    name.has_word(MEASUREMENT_WORDS)
        && name.words.split(' ').count() <= 2
        && !name.words.contains(|c: char| c.is_ascii_digit())
}
