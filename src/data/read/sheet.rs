//! One sheet of a workbook, as typed columns. Its header is found as that of delimited text is.

use std::collections::BTreeMap;

use super::decimal::{DecimalDetector, is_numeral};
use super::error::{ReadError, locate_at_line, suggest_ignoring};
use super::file::{ColumnRequest, FileContents, OpenedFile};
use super::header_detection::{MAX_PREVIEW_ROWS, Row};
use super::repeated_header::{HeaderRows, reject_title};
use super::{Format, header_detection};
use crate::data::cell_parser::CellParser;
use crate::data::filter::parse_literals;
use crate::data::limits::{CELL_BYTES, COLUMNS, MemoryBudget, check_expansion};
use crate::data::options::Data;
use crate::data::{Column, ColumnBuilder, MissingCells, Rows, Value};
use crate::diagnostic::Fault;
use crate::files::text::normalize_text;
use crate::progress::Progress;

/// Takes the cells of a sheet in row order. A position is a row and a column index, from 0.
#[derive(Default)]
pub struct SheetBuilder {
    pub name: String,
    pub cell_count: usize,
    /// The maximum number of filled cells in a row.
    pub max_row_cells: usize,
    row_cells: usize,
    last_position: Option<(usize, usize)>,
    row_numbers: Vec<usize>,
    /// Each column with its length, which lags behind `row_numbers` where cells are empty.
    columns: Vec<(ColumnBuilder, usize)>,
    filled_column_count: usize,
    error_texts: foldhash::HashSet<String>,
    file_bytes: u64,
    memory_budget: MemoryBudget,
}

/// The rows and columns that have a value, header included. Text cells are not parsed yet.
pub struct Sheet {
    /// From 1, as a spreadsheet counts.
    row_numbers: Vec<usize>,
    columns: BTreeMap<usize, Column>,
    /// The texts of the sheet's error cells.
    error_texts: foldhash::HashSet<String>,
}

impl SheetBuilder {
    pub fn new(name: String, file_bytes: u64) -> Self {
        Self {
            name,
            file_bytes,
            ..Self::default()
        }
    }

    pub fn push_number(&mut self, position: (usize, usize), number: f64) -> Result<(), ReadError> {
        self.advance_to(position)?.push_number(number);
        Ok(())
    }

    pub fn push_text(&mut self, position: (usize, usize), text: &str) -> Result<(), ReadError> {
        CELL_BYTES.check_amount("a cell", text.len())?;
        if !text.trim().is_empty() {
            self.advance_to(position)?
                .push_with(text.as_bytes(), || Value::Text(normalize_text(text).into()));
        }
        Ok(())
    }

    pub fn push_error(&mut self, position: (usize, usize), text: &str) -> Result<(), ReadError> {
        self.error_texts.insert(normalize_text(text).into_owned());
        self.push_text(position, text)
    }

    /// Returns the builder whose next cell is the one at `position`.
    fn advance_to(&mut self, position: (usize, usize)) -> Result<&mut ColumnBuilder, ReadError> {
        if self.last_position.replace(position) >= Some(position) {
            return Err("its cells are out of order".into());
        }
        let (row, column) = position;
        if self.row_numbers.last() != Some(&(row + 1)) {
            self.row_numbers.push(row + 1);
            self.row_cells = 0;
            if self.row_numbers.len().is_multiple_of(1024) {
                let filled = self.columns.iter().filter(|(_, length)| *length > 0);
                self.memory_budget.check_rows(
                    self.row_numbers.len(),
                    0,
                    filled.map(|(builder, _)| builder.get_cell_size()),
                )?;
            }
        }
        if column >= self.columns.len() {
            COLUMNS.check_amount("the file", column + 1)?;
            self.columns.resize_with(column + 1, Default::default);
        }
        (self.cell_count, self.row_cells) = (self.cell_count + 1, self.row_cells + 1);
        self.max_row_cells = self.max_row_cells.max(self.row_cells);
        let row_count = self.row_numbers.len();
        let (builder, length) = &mut self.columns[column];
        self.filled_column_count += usize::from(*length == 0);
        check_expansion(
            self.file_bytes,
            row_count as u64 * self.filled_column_count as u64,
        )?;
        pad_column(builder, row_count - 1 - *length);
        *length = row_count;
        Ok(builder)
    }

    pub fn finish(self) -> Sheet {
        let mut columns = BTreeMap::new();
        for (index, (mut builder, length)) in self.columns.into_iter().enumerate() {
            if length > 0 {
                pad_column(&mut builder, self.row_numbers.len() - length);
                columns.insert(index, builder.finish());
            }
        }
        Sheet {
            row_numbers: self.row_numbers,
            columns,
            error_texts: self.error_texts,
        }
    }
}

fn pad_column(builder: &mut ColumnBuilder, missing_count: usize) {
    for _ in 0..missing_count {
        builder.push(&Value::Missing);
    }
}

impl Sheet {
    pub fn into_opened_file(
        self,
        format: Format,
        path: &str,
        options: &Data,
    ) -> Result<OpenedFile, Fault> {
        let ignored = options.list_ignored_rows();
        let included = Rows::All(self.row_numbers.len()).filter(|row| {
            let number = self.row_numbers[row];
            number >= options.count_rows_above_header() && ignored.binary_search(&number).is_err()
        });
        let texts: Vec<Vec<String>> = included
            .iter()
            .take(MAX_PREVIEW_ROWS)
            .map(|row| self.format_row(row))
            .collect();
        let mut preview = Vec::new();
        for (row, cells) in included.iter().zip(&texts) {
            let number = self.row_numbers[row];
            preview.push(Row {
                number,
                line: number,
                cells: cells.iter().map(String::as_str).collect(),
            });
        }
        let layout = header_detection::detect_header(&preview, options, path, true)?;

        let body = included
            .iter()
            .filter(|&row| self.row_numbers[row] >= layout.first_row);
        let (rows, repeated_header_rows) =
            self.skip_repeated_headers(body, &layout.header_rows, path, &ignored)?;
        let mut contents = FileContents {
            row_count: rows.len(),
            repeated_header_rows,
            ..FileContents::default()
        };
        for (index, row) in rows.iter().enumerate() {
            contents
                .row_numbering
                .rows
                .push(index, self.row_numbers[row]);
        }
        contents.blank_rows = self.count_blank_rows(layout.first_row, &ignored);

        let sheet = self.select_rows(&rows);
        // Only numbers that were stored as text have a decimal mark.
        let listed = sheet.columns.values().flat_map(Column::iter_entries);
        let numerals: Vec<&str> = listed
            .filter_map(|(value, _)| value.as_text())
            .filter(|text| is_numeral(text))
            .collect();
        let marks =
            DecimalDetector::from_sheet(&numerals, options.decimal(), layout.is_from_service);
        let not_missing = parse_literals(&options.not_missing);
        let read = move |request: &ColumnRequest, _: &dyn Progress| {
            let parser = CellParser::new(marks.initial_mark);
            for &column in &request.columns {
                let (column, errors) = sheet.parse_column(column, &parser, &not_missing);
                contents.columns.push(column);
                contents.declared_missing.push(errors);
            }
            if let Some(column) = request.id {
                for row in 0..contents.row_count {
                    let id = sheet.format_cell(row, column);
                    contents.ids.push(if sheet.error_texts.contains(&id) {
                        ""
                    } else {
                        &id
                    });
                }
            }
            Ok(contents)
        };
        let notes = layout.notes;
        let fields = layout.fields;
        Ok(OpenedFile {
            format,
            notes,
            fields,
            header_line: layout.line,
            decimal_detector: marks,
            read_rows: Box::new(read),
        })
    }

    /// Returns the data rows among `rows`, and the number of the others.
    fn skip_repeated_headers(
        &self,
        rows: impl Iterator<Item = usize>,
        headers: &HeaderRows,
        path: &str,
        ignored: &[usize],
    ) -> Result<(Rows, usize), Fault> {
        let width = self
            .columns
            .last_key_value()
            .map_or(0, |(column, _)| column + 1);
        let mut data_rows = Vec::<u32>::new();
        let mut skipped_count = 0;
        for row in rows {
            let is_header = headers.is_repeat(width, |column| self.format_cell(row, column));
            if is_header.map_err(|fault| locate_at_line(*fault, path, self.row_numbers[row]))? {
                if let Some(&above) = data_rows.last() {
                    let number = self.row_numbers[above as usize];
                    reject_title(self.format_row(above as usize).iter()).map_err(|fault| {
                        locate_at_line(suggest_ignoring(fault, number, ignored), path, number)
                    })?;
                }
                skipped_count += 1;
            } else {
                data_rows.push(row as u32);
            }
        }
        Ok((Rows::Subset(data_rows.into()), skipped_count))
    }

    /// Counts the gaps in `row_numbers` from `first_row` on, less the `ignored` ones.
    fn count_blank_rows(&self, first_row: usize, ignored: &[usize]) -> usize {
        let end = self.row_numbers.last().map_or(0, |last| last + 1);
        let listed = self
            .row_numbers
            .iter()
            .chain(ignored)
            .filter(|number| (first_row..end).contains(number));
        end.saturating_sub(first_row) - listed.collect::<foldhash::HashSet<_>>().len()
    }

    fn select_rows(self, rows: &Rows) -> Self {
        Self {
            row_numbers: rows.iter().map(|row| self.row_numbers[row]).collect(),
            columns: self
                .columns
                .into_iter()
                .map(|(index, column)| (index, column.select_rows(rows)))
                .collect(),
            error_texts: self.error_texts,
        }
    }

    fn format_cell(&self, row: usize, column: usize) -> String {
        self.columns
            .get(&column)
            .map(|column| column.get(row).to_string())
            .unwrap_or_default()
    }

    /// Returns the cells up to the last one with a value.
    fn format_row(&self, row: usize) -> Vec<String> {
        let last = self
            .columns
            .iter()
            .rfind(|(_, column)| !column.get(row).is_missing());
        (0..last.map_or(0, |(index, _)| index + 1))
            .map(|column| self.format_cell(row, column))
            .collect()
    }

    /// Returns a column with its text cells parsed and its error cells missing, and the counts of
    /// those errors.
    fn parse_column(
        &self,
        index: usize,
        parser: &CellParser,
        not_missing: &[Value],
    ) -> (Column, Vec<MissingCells>) {
        let Some(column) = self.columns.get(&index) else {
            return (
                self.row_numbers.iter().map(|_| Value::Missing).collect(),
                Vec::new(),
            );
        };
        let is_error = |value: &Value| {
            value
                .as_text()
                .is_some_and(|text| self.error_texts.contains(text))
                && !not_missing.contains(value)
        };
        let parsed = column.map_entries(|value| match value {
            Value::Text(_) if is_error(value) => Value::Missing,
            Value::Text(text) => parser.parse_value(text),
            _ => value.clone(),
        });
        let mut errors = Vec::new();
        for (code, cells) in column.count_entry_values(is_error) {
            errors.push(MissingCells {
                column: String::new(),
                code: code.to_string(),
                cells,
            });
        }
        // Rebuilding drops the header's text from the dictionary, and stores parsed numbers as
        // plain ones.
        let mut builder = ColumnBuilder::default();
        for row in 0..parsed.len() {
            match parsed.get(row) {
                Value::Number(number) => builder.push_number(number),
                value => builder.push(&value),
            }
        }
        (builder.finish(), errors)
    }
}
