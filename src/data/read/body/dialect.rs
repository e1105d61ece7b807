//! Validates a chunk of delimited text, and selects its data rows.

use encoding_rs::Encoding;

use super::merger::{ChunkError, ParsedRows};
use crate::data::limits::{CELL_BYTES, LINE_BYTES};
use crate::data::options::Decimal;
use crate::data::read::chunks::ChunkEnd;
use crate::data::read::file::ColumnRequest;
use crate::data::read::header_detection::RowWidths;
use crate::data::read::repeated_header::{HeaderRows, reject_title};
use crate::data::read::splitter::{Record, SplitChunk, count_line_ends};
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::text;
use crate::i18n::format_count;

pub struct Dialect {
    pub encoding: &'static Encoding,
    pub has_bom: bool,
    pub delimiter: u8,
    pub mark: Option<Decimal>,
    pub shape: RowWidths,
    pub header_rows: HeaderRows,
    /// The entries of `ignore_rows`, in ascending order.
    pub ignored_rows: Vec<usize>,
}

impl Dialect {
    pub(super) fn validate_chunk(&self, chunk: &[u8], end: ChunkEnd) -> Result<(), ChunkError> {
        let (fault, offset) = match (text::find_undecoded_offset(chunk, self.encoding), end) {
            (Some(offset), _) => (build_encoding_fault(self.encoding, self.has_bom), offset),
            (None, ChunkEnd::Record) => return Ok(()),
            (None, ChunkEnd::OpenQuote(offset)) => (build_open_quote_fault(), offset),
            (None, ChunkEnd::TooLong) => (LINE_BYTES.build_fault("a line"), 0),
        };
        Err(ChunkError::new(fault, count_line_ends(&chunk[..offset]), 0))
    }

    /// Returns a `ParsedRows` without its columns, and the records that are data rows.
    pub(super) fn select_data_rows(
        &self,
        split: SplitChunk,
        byte_count: usize,
        ignored: &[usize],
        request: &ColumnRequest,
    ) -> Result<(ParsedRows, Vec<Record>), ChunkError> {
        let mut parsed = ParsedRows {
            line_count: split.line_count,
            record_count: split.records.len(),
            byte_count,
            ..ParsedRows::default()
        };
        let mut rows: Vec<Record> = Vec::with_capacity(split.records.len());
        let mut last_number = 0;
        for (number, record) in split.records.iter().enumerate() {
            if ignored.binary_search(&number).is_ok() {
                continue;
            } else if split.is_blank_from(record, 0) {
                parsed.blank_rows += 1;
                continue;
            }
            let cell_count = record.cell_count as usize;
            let line = record.line as usize;
            let is_header = self
                .header_rows
                .is_repeat(cell_count, |column| split.get_cell(record, column));
            if is_header.map_err(|fault| ChunkError::new(*fault, line, 0))? {
                if let Some(above) = rows.last() {
                    reject_title(
                        (0..above.cell_count as usize).map(|column| split.get_cell(above, column)),
                    )
                    .map_err(|fault| ChunkError {
                        record: Some(last_number),
                        ..ChunkError::new(fault, above.line as usize, 0)
                    })?;
                }
                parsed.repeated_header_rows += 1;
                continue;
            }
            if cell_count != self.shape.header_count
                && !self
                    .shape
                    .allows_count(cell_count, |column| split.is_blank_from(record, column))
            {
                let message = format!(
                    "a line has {}, but the header has {}",
                    format_count(cell_count, "cell"),
                    self.shape.header_count
                );
                let help = "look for an extra delimiter, such as an unquoted decimal comma, or \
                            for a truncated line";
                let fault = Fault::new(ErrorCode::RaggedRow, message).with_help(help);
                return Err(ChunkError {
                    record: Some(number),
                    ..ChunkError::new(fault, line, cell_count.min(self.shape.header_count))
                });
            }
            if byte_count > CELL_BYTES.max
                && let Some(column) = (0..cell_count)
                    .find(|&column| split.get_cell(record, column).len() > CELL_BYTES.max)
            {
                return Err(ChunkError::new(
                    CELL_BYTES.build_fault("a cell"),
                    line,
                    column,
                ));
            }
            parsed.row_numbering.lines.push(rows.len(), line);
            parsed.row_numbering.rows.push(rows.len(), number);
            if let Some(id) = request.id {
                parsed
                    .ids
                    .push(str::from_utf8(split.get_cell(record, id)).unwrap_or_default());
            }
            rows.push(*record);
            last_number = number;
        }
        parsed.row_count = rows.len();
        Ok((parsed, rows))
    }
}

pub fn build_encoding_fault(encoding: &'static Encoding, has_bom: bool) -> Fault {
    let help = if has_bom {
        "the file mixes two encodings: correct the line, or export the data again as \"CSV UTF-8\""
    } else {
        "save the file again as \"CSV UTF-8\", or name its encoding under `data`, as in `encoding \
         = \"windows-1252\"`"
    };
    Fault::new(
        ErrorCode::Encoding,
        format!("a line has bytes that are not {} text", encoding.name()),
    )
    .with_help(help)
}

pub fn build_open_quote_fault() -> Fault {
    Fault::new(
        ErrorCode::OpenQuote,
        "a cell opens with a quote that is not closed",
    )
    .with_help("close the quote or remove it; also check that the file is not truncated")
}
