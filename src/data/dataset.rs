//! The columns that a plan uses, restricted to the rows that its steps retain.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::ids::Ids;
use super::options::Decimal;
use super::origin::Origin;
use super::read::decimal;
use super::{Categories, Column, NumericColumn, Rows, Value};
use crate::config::spanned::Name;
use crate::diagnostic::{ErrorCode, Fault, Location};
use crate::i18n::{format_count, quote_name, quote_names};

/// The symbols that spreadsheet number formats add.
const UNIT_SYMBOLS: [char; 5] = ['%', '$', '€', '£', '¥'];

#[derive(Clone, Debug)]
pub struct Dataset {
    pub(super) columns: IndexMap<String, Column>,
    /// The ids, or a table's row labels, of all the rows that were read.
    pub(super) ids: Option<Arc<Ids>>,
    /// For each current row, its index among the rows that were read.
    pub(super) source_rows: Rows,
    pub(super) origin: Arc<Origin>,
    /// Variable labels by column name.
    pub labels: IndexMap<String, String>,
    /// The column of frequencies.
    pub count: Option<Name>,
    /// The column of sampling weights.
    pub weight: Option<Name>,
    /// The plan's `not_missing`. `None` disables the search for undeclared codes, as for a table or
    /// a matrix.
    pub(super) not_missing: Option<Vec<Value>>,
    /// The level count of each column of an `order_levels` step.
    pub(super) ordered_level_counts: IndexMap<String, usize>,
    /// Unused columns that only the data checks read, with all the rows that were read.
    pub(super) context: Option<Arc<Dataset>>,
    /// The plan's `decimal`.
    pub(super) decimal: Option<Decimal>,
}

impl Dataset {
    /// Whether an `order_levels` step orders `column`.
    pub fn has_ordered_levels(&self, column: &str) -> bool {
        self.ordered_level_counts.contains_key(column)
    }

    pub fn len(&self) -> usize {
        self.source_rows.len()
    }

    pub fn select_all_rows(&self) -> Rows {
        Rows::All(self.len())
    }

    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.columns.keys().map(String::as_str)
    }

    /// Returns the named column. Panics unless the validated plan uses it.
    pub fn get_column(&self, column: &str) -> &Column {
        &self.columns[column]
    }

    /// Adds a column, or replaces the one of that name.
    pub fn set_column(&mut self, name: &str, column: Column) {
        self.columns.insert(name.to_owned(), column);
    }

    pub fn retain_rows(&mut self, rows: &Rows) {
        if rows.len() < self.len() {
            self.columns
                .values_mut()
                .collect::<Vec<_>>()
                .into_par_iter()
                .for_each(|column| *column = column.select_rows(rows));
            self.source_rows = self.source_rows.select_indexes(rows.iter());
        }
    }

    /// Returns the 1-based number of `row` among the data rows that were read.
    pub fn get_row_number(&self, row: usize) -> usize {
        self.source_rows.get(row) + 1
    }

    /// Returns the id of `row`, or its label in a table.
    pub fn get_id(&self, row: usize) -> Option<&str> {
        self.ids
            .as_ref()
            .map(|ids| ids.get(self.source_rows.get(row)))
    }

    pub fn locate_cell(&self, row: usize, column: &str) -> Option<Location> {
        self.origin.locate_cell(self.source_rows.get(row), column)
    }

    /// Returns `column` as numbers. Rejects text in `rows`, and undeclared missing-value codes such
    /// as 99.
    pub fn read_numbers(&self, column: &Name, rows: &Rows) -> Result<NumericColumn, Fault> {
        let numbers = self.read_unscreened_numbers(column, rows)?;
        self.reject_undeclared_codes(column, rows, None)?;
        Ok(numbers)
    }

    /// Like `read_numbers`, but accepts undeclared missing-value codes.
    pub fn read_unscreened_numbers(
        &self,
        column: &Name,
        rows: &Rows,
    ) -> Result<NumericColumn, Fault> {
        let cells = self.get_column(column);
        let has_text = cells.iter_entries().any(|(value, _)| value.is_text());
        let text_rows = if has_text {
            cells.find_rows(rows, Value::is_text)
        } else {
            Vec::new()
        };
        let Some(&first) = text_rows.first() else {
            return Ok(NumericColumn::from_column(cells));
        };
        let cell_text = cells.get(first).to_string();
        let is_text_throughout = |row: usize| {
            self.columns.len() > 2
                && self
                    .columns
                    .values()
                    .all(|column| column.get(row).as_number().is_none())
        };
        if let Some(fault) = self.find_ambiguous_number(column, &text_rows) {
            return Err(fault);
        }
        let help = if cell_text.contains(UNIT_SYMBOLS)
            && decimal::is_numeral(cell_text.replace(UNIT_SYMBOLS, "").trim_matches(['R', ' ']))
        {
            "save the numbers without the percent or currency symbol; in a spreadsheet, format the \
             column as Number"
                .to_owned()
        } else if text_rows.len() * 2 > rows.len() - cells.find_rows(rows, Value::is_missing).len()
        {
            let levels = Categories::new(cells, rows).levels;
            format!(
                "if its answers ({}) are ordered, list them in an `order_levels` step; otherwise \
                 leave the column out",
                quote_names(levels.iter().map(Value::to_string))
            )
        } else {
            let remedy = format!(
                "add `missing_codes = [{}]` under `data`",
                serde_json::json!(cell_text)
            );
            match self
                .origin
                .get_ignorable_row(self.source_rows.get(first))
                .filter(|_| is_text_throughout(first))
            {
                Some(row) => format!(
                    "if the row is a heading or a note, add `ignore_rows = [{row}]`; if the cell \
                     means no answer, {remedy}"
                ),
                None => format!("correct the cell or, if it means no answer, {remedy}"),
            }
        };
        Err(self
            .build_cell_fault(
                ErrorCode::NotANumber,
                column,
                &text_rows,
                "which is not a number",
            )
            .with_help(help))
    }

    /// Returns an error if the first of `rows` is a number whose decimal mark is ambiguous.
    fn find_ambiguous_number(&self, column: &Name, rows: &[usize]) -> Option<Fault> {
        let first = Some(self.get_column(column).get(rows[0])).filter(Value::is_text)?;
        let (problem, help) = decimal::describe_ambiguity(first.as_text()?, self.decimal)?;
        Some(
            self.build_cell_fault(ErrorCode::AmbiguousNumber, column, rows, &problem)
                .with_help(help),
        )
    }

    /// Builds an error that quotes and locates the cell of `column` in the first of `rows`.
    /// `problem` continues the message.
    pub fn build_cell_fault(
        &self,
        code: ErrorCode,
        column: &Name,
        rows: &[usize],
        problem: &str,
    ) -> Fault {
        let cell_text = match self.get_column(column).get(rows[0]) {
            Value::Missing => "a blank".to_owned(),
            value => quote_name(value.to_string()),
        };
        let location = self.locate_cell(rows[0], column);
        let position = self.origin.describe_row(self.source_rows.get(rows[0]));
        let total_note = if rows.len() > 1 {
            format!(" ({} in all)", format_count(rows.len(), "such cell"))
        } else {
            String::new()
        };
        Fault::new(
            code,
            format!(
                "{} has {cell_text} {position}, {problem}{total_note}",
                quote_name(column)
            ),
        )
        .with_span(column.span)
        .with_location(location)
    }

    /// Returns the `count` column. Rejects any value in `rows` that is not a non-negative integer.
    pub fn read_counts(&self, rows: &Rows) -> Result<Option<NumericColumn>, Fault> {
        let problem = "but a count must be a non-negative integer";
        let help =
            "correct the cell; if these are sampling weights, use `weight` instead of `count`";
        self.read_weight_column(
            &self.count,
            rows,
            |count| count.fract() == 0.0 && count <= 1e15,
            problem,
            help,
        )
    }

    /// Returns the `weight` column. Rejects any value in `rows` that is not a non-negative number.
    pub fn read_weights(&self, rows: &Rows) -> Result<Option<NumericColumn>, Fault> {
        let help =
            "correct the cell, or remove such rows with a `keep_rows` step that has `min = 0`";
        self.read_weight_column(
            &self.weight,
            rows,
            |_| true,
            "but a weight must be a non-negative number",
            help,
        )
    }

    fn read_weight_column(
        &self,
        column: &Option<Name>,
        rows: &Rows,
        is_valid: fn(f64) -> bool,
        problem: &str,
        help: &str,
    ) -> Result<Option<NumericColumn>, Fault> {
        let Some(column) = column else {
            return Ok(None);
        };
        let cells = self.get_column(column);
        let invalid_rows = cells.find_rows(rows, |value| {
            !value
                .as_number()
                .is_some_and(|number| number >= 0.0 && is_valid(number))
        });
        if invalid_rows.is_empty() {
            Ok(Some(NumericColumn::from_column(cells)))
        } else {
            let build_fault = || {
                self.build_cell_fault(ErrorCode::InvalidWeight, column, &invalid_rows, problem)
                    .with_help(help)
            };
            Err(self
                .find_ambiguous_number(column, &invalid_rows)
                .unwrap_or_else(build_fault))
        }
    }
}
