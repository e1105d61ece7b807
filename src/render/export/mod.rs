//! Exports the report's tables for spreadsheets, with all rows and one unrounded number per cell.

mod csv;
mod workbook;

pub use csv::render_csv_files;
use indexmap::IndexSet;
pub use workbook::render_workbook;

use crate::document::table::{CellNumber, CellStyle, ReportTable, Row};

enum Entry<'a> {
    Blank,
    Text(&'a str),
    Number(CellNumber),
}

/// A table in which a cell such as "0.42 [0.35, 0.49]" is expanded to one column per number.
struct Sheet<'a> {
    table: &'a ReportTable,
    /// For each column, an index into a row's cells and the name of one of that cell's numbers.
    columns: Vec<(usize, &'static str)>,
}

impl<'a> Sheet<'a> {
    fn new(table: &'a ReportTable) -> Self {
        let columns = (0..table.headings.len() - 1).flat_map(|index| {
            let numbers = table
                .rows
                .iter()
                .filter_map(|row| row.cells.get(index))
                .flat_map(|cell| &cell.numbers);
            let mut names: IndexSet<&str> = numbers.map(|number| number.name).collect();
            if names.is_empty() {
                names.insert("");
            }
            names.into_iter().map(move |name| (index, name))
        });
        Self {
            table,
            columns: columns.collect(),
        }
    }

    /// Returns the heading of the row labels, then of each column.
    fn list_headings(&self) -> impl Iterator<Item = String> {
        let format_heading = |&(index, name): &(usize, &str)| match &self.table.headings[index + 1]
        {
            heading if name.is_empty() => heading.clone(),
            heading => format!("{heading} ({name})"),
        };
        [self.table.headings[0].clone()]
            .into_iter()
            .chain(self.columns.iter().map(format_heading))
    }

    /// Returns the label of `row`, then its entry in each column.
    fn list_entries(&self, row: &'a Row) -> impl Iterator<Item = (Entry<'a>, CellStyle)> {
        let get_entry = move |(column, &(index, name)): (usize, &(usize, &str))| {
            let Some(cell) = row.cells.get(index) else {
                return (Entry::Blank, CellStyle::Numeric);
            };
            let is_first = column == 0 || self.columns[column - 1].0 != index;
            let entry = match cell.numbers.iter().find(|number| number.name == name) {
                Some(number) if number.value.is_finite() => Entry::Number(*number),
                None if is_first && cell.numbers.is_empty() && cell.text != "–" => {
                    Entry::Text(&cell.text)
                }
                _ => Entry::Blank,
            };
            (entry, cell.style)
        };
        [(Entry::Text(&row.label), CellStyle::Text)]
            .into_iter()
            .chain(self.columns.iter().enumerate().map(get_entry))
    }
}
