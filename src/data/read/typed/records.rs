//! Reads the fixed-width rows of SPSS and Stata files in batches.

use std::io::{Read, Take};
use std::slice::ChunksExact;

use super::encoding::TextSample;
use super::sink::{Sink, fill_in_parallel};
use crate::data::limits::{LINE_BYTES, MemoryBudget, check_expansion};
use crate::data::read::error::ReadError;
use crate::i18n::{format_count, format_integer};
use crate::progress::Progress;

/// A batch of this many bytes stays in the CPU cache while each column passes over it.
const BATCH_SIZE: usize = 1 << 20;
const MIN_BATCH_ROWS: usize = 16;

/// The bytes of each row in a batch.
pub type Batch<'a> = ChunksExact<'a, u8>;

pub trait RecordStream {
    /// Appends uncompressed bytes until `buffer` has at least `min_length` or the stream ends.
    fn fill_buffer(&mut self, buffer: &mut Vec<u8>, min_length: usize) -> Result<(), ReadError>;
}

impl<Input: Read> RecordStream for Take<Input> {
    fn fill_buffer(&mut self, buffer: &mut Vec<u8>, min_length: usize) -> Result<(), ReadError> {
        self.take(min_length.saturating_sub(buffer.len()) as u64)
            .read_to_end(buffer)?;
        Ok(())
    }
}

pub struct RecordReader<'a> {
    stream: Box<dyn RecordStream + 'a>,
    record_size: usize,
    /// `None` if the header does not give it.
    expected_row_count: Option<usize>,
    row_count: usize,
    buffer: Vec<u8>,
    /// The number of bytes at the start of `buffer` that the previous batch used.
    consumed_size: usize,
}

impl<'a> RecordReader<'a> {
    pub fn new(
        stream: Box<dyn RecordStream + 'a>,
        record_size: usize,
        expected_row_count: Option<usize>,
    ) -> Result<Self, ReadError> {
        LINE_BYTES
            .check_amount("a row", record_size)
            .map_err(|fault| fault.with_help("export only the columns that you need"))?;
        Ok(Self {
            stream,
            record_size,
            expected_row_count,
            row_count: 0,
            buffer: Vec::new(),
            consumed_size: 0,
        })
    }

    /// Calls `push_batch` for each batch and sink, and returns the row count. `file_size` bounds
    /// the cell count.
    pub fn fill_sinks(
        mut self,
        sinks: &mut [Sink],
        file_size: u64,
        progress: &dyn Progress,
        push_batch: impl Fn(&mut Sink, Batch) -> Result<(), ReadError> + Sync,
    ) -> Result<usize, ReadError> {
        let expected_row_count = self.expected_row_count.unwrap_or(0);
        let mut memory = MemoryBudget::default();
        progress.begin("Reading the data", expected_row_count as u64);
        while let Some(batch) = self.read_batch()? {
            fill_in_parallel(sinks, |sink| push_batch(sink, batch.clone()))?;
            progress.advance(batch.len() as u64);
            memory.check_rows(
                self.row_count,
                expected_row_count,
                sinks.iter().map(Sink::cell_size),
            )?;
            check_expansion(file_size, self.row_count as u64 * sinks.len() as u64)?;
        }
        Ok(self.row_count)
    }

    /// Calls `sample_record` for each row until `sample` is full.
    pub fn sample_text(
        mut self,
        sample: &mut TextSample,
        sample_record: impl Fn(&mut TextSample, &[u8]),
    ) -> Result<(), ReadError> {
        while !sample.is_full()
            && let Some(batch) = self.read_batch()?
        {
            for record in batch {
                sample_record(sample, record);
            }
            sample.count_scanned_bytes(self.consumed_size);
        }
        Ok(())
    }

    /// Returns `None` after the last row, and an error if the row count is not the expected one.
    pub fn read_batch(&mut self) -> Result<Option<Batch<'_>>, ReadError> {
        self.buffer.drain(..self.consumed_size);
        let batch_rows = (BATCH_SIZE / self.record_size).max(MIN_BATCH_ROWS);
        self.stream
            .fill_buffer(&mut self.buffer, batch_rows * self.record_size)?;
        let remaining_rows = self
            .expected_row_count
            .map_or(usize::MAX, |expected| expected - self.row_count);
        let batch_rows = remaining_rows.min(self.buffer.len() / self.record_size);
        self.row_count += batch_rows;
        self.consumed_size = batch_rows * self.record_size;
        if batch_rows == 0 {
            return self.check_end().map(|()| None);
        }
        Ok(Some(
            self.buffer[..self.consumed_size].chunks_exact(self.record_size),
        ))
    }

    fn check_end(&self) -> Result<(), ReadError> {
        // Zero bytes after the last row are padding.
        let has_more_rows =
            self.buffer.len() >= self.record_size && self.buffer.iter().any(|byte| *byte != 0);
        let problem = match self.expected_row_count {
            Some(expected) if self.row_count < expected => {
                format!(
                    "its header declares {}, but it has {}",
                    format_count(expected, "row"),
                    format_integer(self.row_count)
                )
            }
            Some(expected) if has_more_rows => {
                format!(
                    "its header declares {}, but it has more",
                    format_count(expected, "row")
                )
            }
            None if !self.buffer.is_empty() => {
                format!("it ends inside row {}", format_integer(self.row_count + 1))
            }
            _ => return Ok(()),
        };
        Err(problem.into())
    }
}
