//! A table of a report: headings, formatted cells and notes.

use crate::i18n::{format_decimal, format_integer, format_percent, tr};
use crate::results::Table;

const DEFAULT_MAX_PAGE_ROWS: usize = 500;

pub struct ReportTable {
    pub caption: String,
    /// The heading of the row labels, then of each column.
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
    /// Whether the table is collapsed until the reader expands it.
    pub is_collapsed: bool,
    /// The maximum number of rows in HTML, Markdown and Word. The spreadsheet formats have all
    /// rows.
    pub max_page_rows: usize,
}

pub struct Row {
    pub label: String,
    pub cells: Vec<Cell>,
    /// Whether a horizontal rule separates it from the previous row.
    pub starts_group: bool,
}

#[derive(Clone)]
pub struct Cell {
    pub text: String,
    pub style: CellStyle,
    /// The unrounded numbers in `text`, for the spreadsheet formats.
    pub numbers: Vec<CellNumber>,
}

#[derive(Clone, Copy)]
pub struct CellNumber {
    /// Distinguishes the numbers of one cell, as "lower" does. Empty for the main number.
    pub name: &'static str,
    pub value: f64,
    pub format: NumberFormat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellStyle {
    Numeric,
    Strong,
    Faded,
    /// Left-aligned and wrapped.
    Text,
}

#[derive(Clone, Copy)]
pub enum NumberFormat {
    /// With this number of decimals.
    Fixed(usize),
    /// An integer with thousands separators, or a fractional count with one decimal.
    Count,
    PValue,
    /// A proportion, as "42.3%".
    Percent,
    /// The number of decimals, and the absolute value from which a cell is bold instead of faded.
    Salient(usize, f64),
}

impl NumberFormat {
    /// Returns a fixed format with enough decimals, from 2 to 12, for values of about `magnitude`.
    pub fn for_magnitude(magnitude: f64) -> Self {
        Self::Fixed(if magnitude > 0.0 {
            (1.3 - libm::log10(magnitude)).ceil().clamp(2.0, 12.0) as usize
        } else {
            2
        })
    }

    pub fn format_cell(self, value: f64) -> Cell {
        let text = match self {
            Self::Count if value >= 0.0 && value.fract() == 0.0 => format_integer(value as usize),
            Self::Count => format_decimal(value, 1),
            Self::PValue if value < 0.001 => format!("< {}", format_decimal(0.001, 3)),
            Self::PValue => format_decimal(value, 3),
            Self::Percent => format_percent(value),
            Self::Fixed(decimals) | Self::Salient(decimals, _) => format_decimal(value, decimals),
        };
        let cell = Cell::from_formatted(text).with_number("", value, self);
        match self {
            Self::Salient(_, threshold) => cell.with_salience(value.abs() >= threshold),
            _ => cell,
        }
    }
}

impl Cell {
    /// Creates a right-aligned cell from numbers that are already formatted.
    pub fn from_formatted(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            style: CellStyle::Numeric,
            numbers: Vec::new(),
        }
    }

    /// Creates a left-aligned cell.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            style: CellStyle::Text,
            numbers: Vec::new(),
        }
    }

    /// Formats an estimate as "0.42 [0.35, 0.49]", or `value` alone if a bound is NaN.
    pub fn from_estimate([value, lower, upper]: [f64; 3], format: NumberFormat) -> Self {
        let cell = format.format_cell(value);
        if lower.is_nan() || upper.is_nan() {
            return cell;
        }
        let text = tr!(
            "{} [{}, {}]",
            cell.text,
            format.format_cell(lower).text,
            format.format_cell(upper).text
        );
        Self { text, ..cell }
            .with_number(tr!("lower"), lower, format)
            .with_number(tr!("upper"), upper, format)
    }

    /// Records a number that the text shows. In a spreadsheet, each `name` has its own column.
    pub fn with_number(mut self, name: &'static str, value: f64, format: NumberFormat) -> Self {
        // Most cells have one number, so the default growth would waste memory in a large report.
        self.numbers.reserve_exact(1);
        self.numbers.push(CellNumber {
            name,
            value,
            format,
        });
        self
    }

    /// Makes the cell bold if `is_salient`, and otherwise faded.
    pub fn with_salience(self, is_salient: bool) -> Self {
        Self {
            style: if is_salient {
                CellStyle::Strong
            } else {
                CellStyle::Faded
            },
            ..self
        }
    }
}

impl ReportTable {
    /// Creates a table with a row for each of `labels`, and no columns.
    pub fn new(caption: impl Into<String>, row_heading: &str, labels: &[String]) -> Self {
        let rows = labels.iter().map(|label| Row {
            label: label.clone(),
            cells: Vec::new(),
            starts_group: false,
        });
        Self {
            caption: caption.into(),
            headings: vec![row_heading.to_owned()],
            rows: rows.collect(),
            notes: Vec::new(),
            is_collapsed: false,
            max_page_rows: DEFAULT_MAX_PAGE_ROWS,
        }
    }

    /// Creates a table with all rows and columns of `table`.
    pub fn from_table(
        caption: impl Into<String>,
        row_heading: &str,
        table: &Table,
        format: NumberFormat,
    ) -> Self {
        Self::new(caption, row_heading, &table.rows).with_all_columns(table, format)
    }

    /// Appends a column. `cells` has one cell for each row.
    pub fn with_column(
        mut self,
        heading: impl Into<String>,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Self {
        self.headings.push(heading.into());
        for (row, cell) in self.rows.iter_mut().zip(cells) {
            row.cells.push(cell);
        }
        self
    }

    pub fn with_numbers(
        self,
        heading: impl Into<String>,
        values: &[f64],
        format: NumberFormat,
    ) -> Self {
        self.with_column(
            heading,
            values.iter().map(|value| format.format_cell(*value)),
        )
    }

    pub fn with_all_columns(mut self, table: &Table, format: NumberFormat) -> Self {
        for (index, heading) in table.columns.iter().enumerate() {
            self = self.with_numbers(heading, table.values.column(index), format);
        }
        self
    }

    /// Whether `column` is left-aligned. Column 0 holds the row labels.
    pub fn is_text_column(&self, column: usize) -> bool {
        column == 0
            || self
                .rows
                .first()
                .and_then(|row| row.cells.get(column - 1))
                .is_some_and(|cell| cell.style == CellStyle::Text)
    }

    pub fn into_collapsed(self) -> Self {
        Self {
            is_collapsed: true,
            ..self
        }
    }

    /// Adds a rule above each row whose value in `groups` differs from the previous row's.
    pub fn with_row_groups(mut self, groups: &[usize]) -> Self {
        for (row, pair) in self.rows.iter_mut().skip(1).zip(groups.windows(2)) {
            row.starts_group = pair[0] != pair[1];
        }
        self
    }

    /// Keeps the cells below the diagonal of a symmetric table, and removes the empty first row and
    /// last column.
    pub fn into_lower_triangle(mut self) -> Self {
        self.headings.pop();
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.cells.pop();
            for cell in row.cells.iter_mut().skip(index) {
                *cell = Cell::from_formatted("");
            }
        }
        self.rows.remove(0);
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}
