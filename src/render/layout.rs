//! Format-independent table layout. The unit of width is one digit of the table's font.

use crate::document::table::{Cell, CellStyle, ReportTable, Row};
use crate::i18n::{Language, format_integer, tr};

/// A longer word may be broken across lines.
const MAX_WORD_WIDTH: f64 = 20.0;

pub fn get_visible_rows(table: &ReportTable) -> &[Row] {
    &table.rows[..table.rows.len().min(table.max_page_rows)]
}

/// Joins the notes of `table`, after one on truncation if rows are omitted.
pub fn format_notes(table: &ReportTable) -> String {
    let truncation_note = (table.rows.len() > table.max_page_rows).then(|| {
        tr!(
            "The first {} of {} rows are shown; the `xlsx` and `csv` formats have them all.",
            table.max_page_rows,
            format_integer(table.rows.len())
        )
    });
    truncation_note
        .iter()
        .chain(&table.notes)
        .map(String::as_str)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn estimate_width(text: &str) -> f64 {
    let estimate_character_width = |character| match character {
        '.' | ',' | ';' | ' ' | '[' | ']' | '(' | ')' => 0.5,
        '%' => 1.6,
        '\u{2e80}'.. => 1.8,
        _ if character.is_uppercase() => 1.5,
        _ => 1.0,
    };
    text.chars().map(estimate_character_width).sum()
}

/// Aligns the decimal marks in each right-aligned column.
pub struct DecimalAlignment {
    max_suffix_widths: Vec<f64>,
}

impl DecimalAlignment {
    pub fn new(table: &ReportTable) -> Self {
        let find_max_suffix_width = |index: usize| {
            get_visible_rows(table)
                .iter()
                .filter_map(|row| measure_suffix(row.cells.get(index)?))
                .fold(0.0, f64::max)
        };
        Self {
            max_suffix_widths: (0..table.headings.len() - 1)
                .map(find_max_suffix_width)
                .collect(),
        }
    }

    /// Returns the right padding of `cell`, which is at `index` in its row's cells.
    pub fn get_padding(&self, index: usize, cell: &Cell) -> f64 {
        measure_suffix(cell).map_or(0.0, |width| self.max_suffix_widths[index] - width)
    }
}

/// Returns the width of the text after the integer part of the number that starts `cell`, or `None`
/// if no number does.
fn measure_suffix(cell: &Cell) -> Option<f64> {
    let thousands_separator = Language::current().get_separators().0;
    let number = cell.text.trim_start_matches(['<', ' ', '−']);
    let is_number =
        cell.style != CellStyle::Text && number.starts_with(|c: char| c.is_ascii_digit());
    is_number.then(|| {
        estimate_width(
            number.trim_start_matches(|c: char| c.is_ascii_digit() || c == thousands_separator),
        )
    })
}

#[derive(Clone, Copy)]
pub struct ColumnWidth {
    /// The width of the longest word or number.
    pub min: f64,
    /// The width of the longest cell without wrapping.
    pub max: f64,
}

/// Returns the width of the row labels, and then of each column.
pub fn measure_columns(table: &ReportTable) -> Vec<ColumnWidth> {
    let alignment = DecimalAlignment::new(table);
    let measure_cell = |(index, cell): (usize, &Cell)| {
        if measure_suffix(cell).is_none() {
            return measure_text(&cell.text);
        }
        let width = estimate_width(&cell.text) + alignment.get_padding(index, cell);
        ColumnWidth {
            min: width,
            max: width,
        }
    };
    let mut columns: Vec<ColumnWidth> = table
        .headings
        .iter()
        .map(|heading| measure_text(heading))
        .collect();
    for row in get_visible_rows(table) {
        let cells = [measure_text(&row.label)]
            .into_iter()
            .chain(row.cells.iter().enumerate().map(measure_cell));
        for (column, cell) in columns.iter_mut().zip(cells) {
            *column = ColumnWidth {
                min: column.min.max(cell.min),
                max: column.max.max(cell.max),
            };
        }
    }
    // Prevents a sentence from wrapping after every word.
    for column in &mut columns {
        column.min = column.min.max((column.max / 4.0).min(28.0));
    }
    columns
}

fn measure_text(text: &str) -> ColumnWidth {
    ColumnWidth {
        min: text
            .split(' ')
            .map(estimate_width)
            .fold(0.0, f64::max)
            .min(MAX_WORD_WIDTH),
        max: estimate_width(text),
    }
}
