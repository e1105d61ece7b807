//! The source file of each row, and its line and row number in that file.

use crate::diagnostic::Location;

/// An increasing number for each row, such as its line. Only the `(row, number)` pairs that start a
/// consecutive run are stored.
#[derive(Clone, Debug, Default)]
pub struct Numbering(Vec<(usize, usize)>);

impl Numbering {
    #[inline]
    pub fn push(&mut self, row: usize, number: usize) {
        if self
            .0
            .last()
            .is_none_or(|&(last_row, last_number)| number - last_number != row - last_row)
        {
            self.0.push((row, number));
        }
    }

    /// Appends `other`, with its rows offset by `first_row` and its numbers by `first_number`.
    pub fn append(&mut self, other: &Self, first_row: usize, first_number: usize) {
        for (row, number) in &other.0 {
            self.push(first_row + row, first_number + number);
        }
    }

    /// Returns the number of `row`, or `None` if nothing was recorded.
    fn get(&self, row: usize) -> Option<usize> {
        let (run_start, number) = self.0[self
            .0
            .partition_point(|&(start, _)| start <= row)
            .checked_sub(1)?];
        Some(number + (row - run_start))
    }
}

#[derive(Clone, Debug)]
pub struct Origin {
    /// Every column of the first file, by its name in the plan.
    pub header: Vec<String>,
    header_indexes: foldhash::HashMap<String, usize>,
    pub files: Vec<FileOrigin>,
}

#[derive(Clone, Debug)]
pub struct FileOrigin {
    /// The path as messages print it.
    pub display_path: String,
    /// The total row count of the preceding files.
    pub first_row: usize,
    /// The name of each column that was read, with its index in the file.
    pub column_indexes: Vec<(String, usize)>,
    pub row_numbering: RowNumbering,
}

/// The line and row numbers of a file's data rows. Both are empty for a typed format, such as SPSS.
#[derive(Clone, Debug, Default)]
pub struct RowNumbering {
    /// Line numbers. Empty for a workbook.
    pub lines: Numbering,
    /// Row numbers, as a spreadsheet and `ignore_rows` count them.
    pub rows: Numbering,
}

/// In these methods, `row` is an index among the data rows of all files.
impl Origin {
    pub fn new(header: Vec<String>, files: Vec<FileOrigin>) -> Self {
        Self {
            header_indexes: header.iter().cloned().zip(0..).collect(),
            header,
            files,
        }
    }

    /// The index of `column` in `header`.
    pub fn get_header_index(&self, column: &str) -> Option<usize> {
        self.header_indexes.get(column).copied()
    }

    fn find_file(&self, row: usize) -> (&FileOrigin, usize) {
        let file = &self.files[self.files.partition_point(|file| file.first_row <= row) - 1];
        (file, row - file.first_row)
    }

    /// Returns the location of a cell, or `None` for a column that the plan added.
    pub fn locate_cell(&self, row: usize, column: &str) -> Option<Location> {
        let (file, row) = self.find_file(row);
        let (_, index) = file
            .column_indexes
            .iter()
            .find(|(name, _)| name == column)?;
        let line = file
            .row_numbering
            .lines
            .get(row)
            .or(file.row_numbering.rows.get(row))
            .unwrap_or(row + 1);
        Some(Location {
            file: file.display_path.clone(),
            line,
            column: index + 1,
        })
    }

    /// Returns "on line 12", or "in row 12" for a file without lines.
    pub fn describe_row(&self, row: usize) -> String {
        let (file, row) = self.find_file(row);
        match file.row_numbering.lines.get(row) {
            Some(line) => format!("on line {line}"),
            None => format!(
                "in row {}",
                file.row_numbering.rows.get(row).unwrap_or(row + 1)
            ),
        }
    }

    /// Returns the entry of `ignore_rows` that skips `row`. `None` for stacked files, where it
    /// would skip a row of each.
    pub fn get_ignorable_row(&self, row: usize) -> Option<usize> {
        let [file] = self.files.as_slice() else {
            return None;
        };
        file.row_numbering.rows.get(row)
    }
}
