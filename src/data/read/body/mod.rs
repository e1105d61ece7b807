//! Reads the rows of delimited text. Threads parse chunks independently, and append them in file
//! order.

mod dialect;
mod merger;

use std::sync::Mutex;

pub use dialect::{Dialect, build_encoding_fault, build_open_quote_fault};
use merger::{ChunkError, ChunkMerger, ParsedRows};
use rayon::prelude::*;

use super::chunks::ChunkReader;
use super::error::build_io_fault;
use super::file::{ColumnRequest, FileContents};
use super::splitter::{Record, Splitter};
use crate::data::ColumnBuilder;
use crate::data::cell_parser::CellParser;
use crate::diagnostic::Fault;
use crate::progress::Progress;

/// The text after the header rows.
pub struct Body {
    pub chunks: ChunkReader,
    pub dialect: Dialect,
    /// The path as messages print it.
    pub display_path: String,
    pub first_line: usize,
    pub first_row: usize,
    /// The approximate length of the text in bytes, or 0 if it is unknown.
    pub byte_count: u64,
}

impl Body {
    pub fn read_rows(
        self,
        request: &ColumnRequest,
        progress: &dyn Progress,
    ) -> Result<FileContents, Fault> {
        let Self {
            chunks,
            dialect,
            display_path,
            first_line,
            first_row,
            byte_count,
        } = self;
        progress.begin("Reading the data", byte_count);
        let columns = request
            .columns
            .iter()
            .map(|_| ColumnBuilder::default())
            .collect();
        let initial = ParsedRows {
            columns,
            line_count: first_line,
            record_count: first_row,
            ..ParsedRows::default()
        };
        let merger = Mutex::new(ChunkMerger::new(initial));
        // A small file is faster to read on one thread.
        let is_single_threaded = (1..1 << 18).contains(&byte_count);
        let source = Mutex::new((chunks, 0, first_row));
        let read_chunks = || {
            let mut chunk = Vec::new();
            let mut splitter = Splitter::new(dialect.delimiter);
            let mut parser = CellParser::new(dialect.mark);
            let mut columns: Vec<(usize, bool)> = request
                .columns
                .iter()
                .map(|&column| (column, false))
                .collect();
            let mut buffered = Vec::new();
            loop {
                let (number, end, ignored) = {
                    let (chunks, chunk_count, row) = &mut *source.lock().expect("no reader panics");
                    let end = chunks.read_chunk(&mut chunk);
                    let ignored: Vec<usize> = dialect
                        .ignored_rows
                        .iter()
                        .filter_map(|ignored_row| ignored_row.checked_sub(*row))
                        .collect();
                    // Only a chunk that may contain an ignored row needs the number of rows before
                    // it.
                    if !ignored.is_empty() {
                        *row += splitter.split_chunk(&chunk).records.len();
                    }
                    *chunk_count += 1;
                    (*chunk_count - 1, end, ignored)
                };
                let parsed = end.transpose().map(|end| match end {
                    Ok(end) => dialect.validate_chunk(&chunk, end).and_then(|()| {
                        let split = splitter.split_chunk(&chunk);
                        let (mut parsed, records) =
                            dialect.select_data_rows(split, chunk.len(), &ignored, request)?;
                        let locate_cell =
                            move |record: &Record, column| split.locate_cell(record, column);
                        parsed.columns = ColumnBuilder::from_text_records(
                            split.text,
                            &records,
                            locate_cell,
                            &columns,
                            &mut parser,
                        );
                        Ok(parsed)
                    }),
                    Err(error) => Err(ChunkError::new(build_io_fault(&display_path, error), 0, 0)),
                });
                progress.advance(chunk.len() as u64);
                let is_last = !matches!(parsed, Some(Ok(_)));
                if let Some(parsed) = parsed {
                    buffered.push((number, parsed));
                }
                let mut merger = match merger.try_lock() {
                    Ok(merger) => merger,
                    // While another thread holds the lock, parse up to three chunks instead of
                    // blocking.
                    Err(_) if !is_last && buffered.len() < 3 => continue,
                    Err(_) => merger.lock().expect("no reader panics"),
                };
                for (number, parsed) in buffered.drain(..) {
                    merger.add_chunk(number, parsed, byte_count);
                }
                let (Ok(merged), false) = (&merger.merged, is_last) else {
                    return;
                };
                for ((_, is_wide), column) in columns.iter_mut().zip(&merged.columns) {
                    *is_wide = column.is_wide();
                }
            }
        };
        if is_single_threaded {
            read_chunks();
        } else {
            rayon::broadcast(|_| read_chunks());
        }
        let merged = merger
            .into_inner()
            .expect("no reader panics")
            .merged
            .map_err(|error| error.into_fault(display_path, &dialect.ignored_rows))?;
        let ParsedRows {
            columns,
            ids,
            row_numbering,
            row_count,
            blank_rows,
            repeated_header_rows,
            ..
        } = merged;
        let columns =
            columns
                .into_par_iter()
                .with_min_len(if is_single_threaded { usize::MAX } else { 1 });
        let columns = columns.map(ColumnBuilder::finish).collect();
        Ok(FileContents {
            columns,
            ids,
            row_numbering,
            row_count,
            blank_rows,
            repeated_header_rows,
            ..FileContents::default()
        })
    }
}
