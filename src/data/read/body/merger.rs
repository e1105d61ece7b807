//! Merges the rows and the errors of parsed chunks in file order.

use std::collections::BTreeMap;

use crate::data::ids::Ids;
use crate::data::limits::MemoryBudget;
use crate::data::origin::RowNumbering;
use crate::data::read::error::suggest_ignoring;
use crate::data::{ColumnBuilder, limits};
use crate::diagnostic::{Fault, Location};

/// The parsed rows of one chunk, or of all chunks so far.
#[derive(Default)]
pub(super) struct ParsedRows {
    pub columns: Vec<ColumnBuilder>,
    pub ids: Ids,
    pub row_numbering: RowNumbering,
    pub row_count: usize,
    pub blank_rows: usize,
    pub repeated_header_rows: usize,
    pub line_count: usize,
    pub record_count: usize,
    pub byte_count: usize,
}

impl ParsedRows {
    fn append(&mut self, parsed: Self) {
        for (column, chunk) in self.columns.iter_mut().zip(parsed.columns) {
            column.append(chunk);
        }
        self.ids.append(&parsed.ids);
        self.row_numbering.lines.append(
            &parsed.row_numbering.lines,
            self.row_count,
            self.line_count,
        );
        self.row_numbering.rows.append(
            &parsed.row_numbering.rows,
            self.row_count,
            self.record_count,
        );
        self.row_count += parsed.row_count;
        self.blank_rows += parsed.blank_rows;
        self.repeated_header_rows += parsed.repeated_header_rows;
        self.line_count += parsed.line_count;
        self.record_count += parsed.record_count;
        self.byte_count += parsed.byte_count;
    }
}

/// An error in a chunk. Its line in the file is known only after the preceding chunks are appended.
pub(super) struct ChunkError {
    pub fault: Box<Fault>,
    pub line: usize,
    pub column: usize,
    /// The record to propose for `ignore_rows`.
    pub record: Option<usize>,
}

impl ChunkError {
    pub(super) fn new(fault: Fault, line: usize, column: usize) -> Self {
        Self {
            fault: Box::new(fault),
            line,
            column,
            record: None,
        }
    }

    pub(super) fn into_fault(self, file: String, ignored: &[usize]) -> Fault {
        let fault = self.fault.with_location(Location {
            file,
            line: self.line,
            column: self.column + 1,
        });
        match self.record {
            Some(row) => suggest_ignoring(fault, row, ignored),
            None => fault,
        }
    }
}

/// Appends parsed chunks in file order, and buffers those that arrive early.
pub(super) struct ChunkMerger {
    pub merged: Result<ParsedRows, ChunkError>,
    pending: BTreeMap<usize, Result<ParsedRows, ChunkError>>,
    next_index: usize,
    expected_rows: usize,
    memory_budget: MemoryBudget,
}

impl ChunkMerger {
    /// `initial` has no rows, and counts the lines and records before the first chunk.
    pub(super) fn new(initial: ParsedRows) -> Self {
        Self {
            merged: Ok(initial),
            pending: BTreeMap::new(),
            next_index: 0,
            expected_rows: 0,
            memory_budget: MemoryBudget::default(),
        }
    }

    pub(super) fn add_chunk(
        &mut self,
        number: usize,
        parsed: Result<ParsedRows, ChunkError>,
        file_bytes: u64,
    ) {
        self.pending.insert(number, parsed);
        while let (Some(parsed), Ok(merged)) =
            (self.pending.remove(&self.next_index), &mut self.merged)
        {
            self.next_index += 1;
            let appended = parsed.and_then(|parsed| {
                merged.append(parsed);
                // Estimate the row count from the first two chunks.
                if self.next_index == 2 {
                    let rows = 1.02 * merged.row_count as f64 * file_bytes as f64
                        / merged.byte_count as f64;
                    self.expected_rows = (rows as usize).min(limits::ROWS.max);
                }
                let cell_sizes = merged.columns.iter().map(ColumnBuilder::get_cell_size);
                self.memory_budget
                    .check_rows(merged.row_count, self.expected_rows, cell_sizes)
                    .map_err(|fault| ChunkError::new(fault, 0, 0))
            });
            if let Err(error) = appended {
                let line = merged.line_count + error.line;
                let record = error.record.map(|record| merged.record_count + record);
                self.merged = Err(ChunkError {
                    line,
                    record,
                    ..error
                });
            } else if self.next_index == 2 {
                for column in &mut merged.columns {
                    column.reserve_rows(self.expected_rows);
                }
            }
        }
    }
}
