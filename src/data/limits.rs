//! Size limits on input data. Each is far above the size of real data, and is checked early.

use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::format_integer;
use crate::memory;

pub struct Limit {
    pub max: usize,
    unit: &'static str,
    help: &'static str,
}

pub const FILES: Limit = Limit {
    max: 10_000,
    unit: "files",
    help: "narrow the pattern, or join the files first",
};
pub const COLUMNS: Limit = Limit {
    max: 100_000,
    unit: "columns",
    help: "export only the columns that you need, with a row for each person",
};
pub const ROWS: Limit = Limit {
    max: 100_000_000,
    unit: "rows",
    help: "analyse a sample of the rows",
};
const CELLS: Limit = Limit {
    max: 2_000_000_000,
    unit: "cells in use",
    help: "analyse a sample of the rows, or fewer columns",
};
pub const CELL_BYTES: Limit = Limit {
    max: 1_000_000,
    unit: "bytes",
    help: "shorten the cell; check too for a quote that is closed too late",
};
pub const LINE_BYTES: Limit = Limit {
    max: 32_000_000,
    unit: "bytes",
    help: "check that this is a text file with a line for each row",
};

/// A compressed file may expand to this multiple of its size, or to `MIN_DECOMPRESSED_LIMIT` bytes
/// if that is larger.
const MAX_COMPRESSION_RATIO: u64 = 250;
const MIN_DECOMPRESSED_LIMIT: u64 = 100_000_000;

impl Limit {
    /// Rejects an `amount` above the limit. `subject`, such as "the file", starts the message.
    pub fn check_amount(&self, subject: &str, amount: usize) -> Result<(), Fault> {
        if amount <= self.max {
            Ok(())
        } else {
            Err(self.build_fault(subject))
        }
    }

    pub fn build_fault(&self, subject: &str) -> Fault {
        Fault::new(
            ErrorCode::Limit,
            format!(
                "{subject} has over {} {}, which is the limit",
                format_integer(self.max),
                self.unit
            ),
        )
        .with_help(self.help)
    }
}

pub fn check_size(row_count: usize, column_count: usize) -> Result<(), Fault> {
    ROWS.check_amount("the data", row_count)?;
    CELLS.check_amount("the data", row_count.saturating_mul(column_count))
}

/// Tracks the memory of columns during reading, to reject data as soon as it is known not to fit.
#[derive(Default)]
pub struct MemoryBudget {
    granted_bytes: usize,
}

impl MemoryBudget {
    /// `cell_sizes` has the bytes per cell of each used column. `expected_rows` is 0 if the file's
    /// length is unknown.
    pub fn check_rows(
        &mut self,
        row_count: usize,
        expected_rows: usize,
        cell_sizes: impl Iterator<Item = usize>,
    ) -> Result<(), Fault> {
        let (column_count, row_bytes) = cell_sizes.fold((0, 0), |(column_count, bytes), size| {
            (column_count + 1, bytes + size)
        });
        check_size(row_count, column_count)?;
        if row_count.max(expected_rows).saturating_mul(row_bytes) > self.granted_bytes {
            // A column that exceeds `expected_rows` doubles its capacity.
            self.granted_bytes = if row_count <= expected_rows {
                expected_rows
            } else {
                2 * row_count
            }
            .saturating_mul(row_bytes);
            let help = "use fewer columns or a sample of the rows, or a computer with more memory";
            memory::check_available(
                "the data",
                self.granted_bytes as f64,
                (row_count * row_bytes) as f64,
                help,
            )?;
        }
        Ok(())
    }
}

pub fn check_expansion(compressed_size: u64, decompressed_size: u64) -> Result<(), Fault> {
    if decompressed_size
        <= MIN_DECOMPRESSED_LIMIT.max(compressed_size.saturating_mul(MAX_COMPRESSION_RATIO))
    {
        return Ok(());
    }
    Err(Fault::new(
        ErrorCode::Limit,
        format!(
            "the file decompresses to over {MAX_COMPRESSION_RATIO} times its size, which is the \
             limit"
        ),
    )
    .with_help(
        "real data compresses far less; if you trust the file, decompress it or save it as plain \
         CSV",
    ))
}
