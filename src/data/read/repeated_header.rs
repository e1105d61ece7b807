//! Recognises header rows among the data, as where exports were pasted one below another.

use foldhash::HashSet;

use super::decimal::is_numeral;
use super::header_detection::Row;
use super::row_kind::ColumnProfile;
use crate::data::missing::DEFAULT_MISSING_CODES;
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::text::normalize_text;

/// The header rows that no respondent's answers could be mistaken for.
pub struct HeaderRows(Vec<HeaderRow>);

struct HeaderRow {
    /// Normalised, as `words` is.
    cells: Vec<String>,
    /// The cells that are neither numbers nor missing.
    words: HashSet<String>,
    /// The only column that is examined in every row.
    probe_column: usize,
    /// Whether a header cell starts with each byte. It rules out nearly every data row with one
    /// lookup.
    first_bytes: [bool; 256],
    /// Bit `n` is set if a header cell is `n` bytes long, modulo 64.
    lengths: u64,
}

impl HeaderRows {
    /// `data` is the preview of the rows below `header_rows`.
    pub fn new(header_rows: &[Row], data: &[Row]) -> Self {
        Self(
            header_rows
                .iter()
                .filter_map(|row| HeaderRow::new(row, data))
                .collect(),
        )
    }

    /// Whether a row of `cell_count` cells repeats a header row. A header with other columns, or
    /// with the same ones in another order, is an error, since the rows below it would be
    /// misaligned.
    #[inline]
    pub fn is_repeat<T: AsRef<[u8]>>(
        &self,
        cell_count: usize,
        get_cell: impl Fn(usize) -> T,
    ) -> Result<bool, Box<Fault>> {
        if !self
            .0
            .iter()
            .any(|header| header.may_contain(get_cell(header.probe_column).as_ref()))
        {
            return Ok(false);
        }
        self.compare_row(cell_count, &|column| {
            normalize_cell(&String::from_utf8_lossy(get_cell(column).as_ref()))
        })
    }

    #[cold]
    fn compare_row(
        &self,
        cell_count: usize,
        get_cell: &dyn Fn(usize) -> String,
    ) -> Result<bool, Box<Fault>> {
        let mut is_altered = false;
        for header in &self.0 {
            let probe = get_cell(header.probe_column);
            if probe != header.cells[header.probe_column] && !header.words.contains(&probe) {
                continue;
            }
            let cells: Vec<String> = (0..cell_count).map(get_cell).collect();
            if header.is_equal(&cells) {
                return Ok(true);
            }
            is_altered |= header.count_shared_words(&cells) > usize::max(1, header.words.len() / 2);
        }
        if !is_altered {
            return Ok(false);
        }
        let fault = Fault::new(
            ErrorCode::AmbiguousFile,
            "a row among the data is a header with other columns, or in another order",
        );
        Err(Box::new(fault.with_help(
            "save the rows from there on as a separate file, and list both files in `path`, which \
             stacks them by column name",
        )))
    }
}

impl HeaderRow {
    /// Returns `None` if a data row could equal `row`, as where each ticked box holds its column's
    /// name.
    fn new(row: &Row, data: &[Row]) -> Option<Self> {
        let is_word = |cell: &str| {
            !cell.is_empty() && !is_numeral(cell) && !DEFAULT_MISSING_CODES.contains(&cell)
        };
        let word_columns: Vec<usize> = (0..row.cells.len())
            .filter(|&column| is_word(row.get(column)))
            .collect();
        let is_numeric = |column: &usize| {
            ColumnProfile::new(data.iter().map(|row| row.get(*column))).is_numeric()
        };
        let is_always_filled = |column: &usize| {
            let others = data.iter().filter(|other| other.cells != row.cells);
            row.get(*column).is_empty()
                && others
                    .map(|other| other.get(*column))
                    .all(|cell| !cell.is_empty())
        };
        // The first cell comes last, since it may start with the byte-order mark of an appended
        // file.
        let numeric_column = word_columns
            .iter()
            .copied()
            .filter(|column| *column > 0)
            .find(is_numeric);
        let conclusive_column =
            numeric_column.or_else(|| (0..row.cells.len()).find(is_always_filled));
        let mut header = Self {
            cells: row.cells.iter().map(|cell| normalize_cell(cell)).collect(),
            words: word_columns
                .iter()
                .map(|&column| normalize_cell(row.get(column)))
                .collect(),
            probe_column: conclusive_column.unwrap_or(*word_columns.last()?),
            first_bytes: [false; 256],
            lengths: 0,
        };
        for column in word_columns.iter().copied().chain([header.probe_column]) {
            let cell = row.get(column).as_bytes();
            let first = cell.first().copied().unwrap_or(0);
            header.first_bytes[usize::from(first.to_ascii_lowercase())] = true;
            header.first_bytes[usize::from(first.to_ascii_uppercase())] = true;
            header.lengths |= 1 << (cell.len() % 64);
        }
        let is_conclusive = conclusive_column.is_some() || (is_word(row.get(0)) && is_numeric(&0));
        (is_conclusive || (row.count_filled_cells() > 1 && !header.are_words_answers(data)))
            .then_some(header)
    }

    fn are_words_answers(&self, data: &[Row]) -> bool {
        let has_word = |row: &&Row| {
            let mut candidates = row
                .cells
                .iter()
                .filter(|cell| self.may_contain(cell.as_bytes()));
            candidates.any(|cell| self.words.contains(&normalize_cell(cell)))
                && !self.is_equal(
                    &row.cells
                        .iter()
                        .map(|cell| normalize_cell(cell))
                        .collect::<Vec<_>>(),
                )
        };
        data.iter().filter(has_word).count() > usize::max(1, data.len() / 10)
    }

    #[inline]
    fn may_contain(&self, cell: &[u8]) -> bool {
        let cell = cell.trim_ascii();
        self.first_bytes[usize::from(cell.first().copied().unwrap_or(0))]
            && self.lengths >> (cell.len() % 64) & 1 == 1
    }

    fn is_equal(&self, cells: &[String]) -> bool {
        trim_empty_end(&self.cells) == trim_empty_end(cells)
    }

    fn count_shared_words(&self, cells: &[String]) -> usize {
        cells
            .iter()
            .filter(|cell| self.words.contains(*cell))
            .collect::<HashSet<_>>()
            .len()
    }
}

/// Rejects the row above a repeated header if it has a single text cell, as a title does. The
/// caller adds the row to the help.
pub fn reject_title(cells: impl Iterator<Item = impl AsRef<[u8]>>) -> Result<(), Fault> {
    let cells: Vec<String> = cells
        .map(|cell| normalize_cell(&String::from_utf8_lossy(cell.as_ref())))
        .collect();
    match cells
        .iter()
        .filter(|cell| !cell.is_empty())
        .collect::<Vec<_>>()[..]
    {
        [only] if !is_numeral(only) => Err(Fault::new(
            ErrorCode::AmbiguousFile,
            "the row above a repeated header could be a title, and not a respondent",
        )
        .with_help("remove the repeated header from the file")),
        _ => Ok(()),
    }
}

fn trim_empty_end(cells: &[String]) -> &[String] {
    &cells[..cells
        .iter()
        .rposition(|cell| !cell.is_empty())
        .map_or(0, |last| last + 1)]
}

/// A quoted cell keeps its quotes when a byte-order mark precedes it.
fn normalize_cell(cell: &str) -> String {
    normalize_text(cell).trim_matches('"').to_lowercase()
}
