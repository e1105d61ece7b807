//! Splits one chunk of delimited text into records and cells.

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::{memchr, memchr2_iter};

use super::boundaries::{Boundaries, split_blocks};

/// The position of a record in its chunk. An empty line is a record too.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    first_cell: u32,
    pub cell_count: u32,
    /// The offset in the chunk at which it starts.
    pub offset: u32,
    /// The number of line ends before it in the chunk.
    pub line: u32,
}

/// Holds the buffers, which are reused from one chunk to the next.
pub struct Splitter {
    delimiter: u8,
    parser: Option<csv_core::Reader>,
    unquoted: Vec<u8>,
    starts: Vec<u32>,
    records: Vec<Record>,
}

#[derive(Clone, Copy)]
pub struct SplitChunk<'a> {
    /// The cells, each followed by one separator byte.
    pub text: &'a [u8],
    /// The offset of each cell in `text`, followed by the offset after the last separator.
    starts: &'a [u32],
    pub records: &'a [Record],
    pub line_count: usize,
    /// Whether cells in the text may still have quotes around them.
    has_quotes: bool,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            parser: None,
            unquoted: Vec::new(),
            starts: Vec::new(),
            records: Vec::new(),
        }
    }

    /// Splits a chunk of whole records.
    pub fn split_chunk<'a>(&'a mut self, chunk: &'a [u8]) -> SplitChunk<'a> {
        self.records.clear();
        if self.starts.len() < chunk.len() + 130 {
            self.starts = vec![0; chunk.len() + chunk.len() / 8 + 130];
        }
        let has_quotes = memchr(b'"', chunk).is_some();
        if self.split_plain(chunk, has_quotes).is_some() {
            let starts = &self.starts;
            let records = &self.records;
            return SplitChunk {
                text: chunk,
                starts,
                records,
                line_count: records.len(),
                has_quotes,
            };
        }
        self.records.clear();
        let lines = self.split_quoted(chunk);
        SplitChunk {
            text: &self.unquoted,
            starts: &self.starts,
            records: &self.records,
            line_count: lines,
            has_quotes: false,
        }
    }

    /// Finds the cells 64 bytes at a time. Returns `None` if a quote needs the parser.
    fn split_plain(&mut self, chunk: &[u8], has_quotes: bool) -> Option<()> {
        let mut cells = 0;
        let mut first_cell = 0;
        let mut boundaries = Boundaries::new(self.delimiter, has_quotes);
        let (blocks, last) = split_blocks(chunk);
        for (block, base) in blocks.iter().chain([&last]).zip((0..).step_by(64)) {
            let (ends, mut line_ends) = boundaries.scan_block(block)?;
            let end_count = write_starts(ends, base + 1, &mut self.starts[cells + 1..cells + 73]);
            while line_ends != 0 {
                let next_cell =
                    cells + (ends & (line_ends ^ (line_ends - 1))).count_ones() as usize;
                let end = (base + line_ends.trailing_zeros()) as usize;
                if !is_crlf_tail(chunk, end) {
                    let offset = self.starts[first_cell];
                    let line = self.records.len() as u32;
                    let cells = (next_cell - first_cell) as u32;
                    self.records.push(Record {
                        first_cell: first_cell as u32,
                        cell_count: cells,
                        offset,
                        line,
                    });
                }
                (first_cell, line_ends) = (next_cell, line_ends & (line_ends - 1));
            }
            cells += end_count;
        }
        Some(())
    }

    /// Splits `chunk` with the CSV parser, and returns its line count.
    fn split_quoted(&mut self, chunk: &[u8]) -> usize {
        let parser = self
            .parser
            .get_or_insert_with(|| ReaderBuilder::new().delimiter(self.delimiter).build());
        parser.reset();
        self.unquoted
            .resize(self.unquoted.len().max(chunk.len() + 2), 0);
        let mut read = 0;
        let mut written = 0;
        let mut cells = 0;
        let mut line = 0;
        while read < chunk.len() {
            let offset = read;
            let first_cell = cells;
            let mut has_ended = matches!(chunk[read], b'\n' | b'\r');
            read += usize::from(has_ended);
            while !has_ended {
                if chunk.get(read) == Some(&b' ') && self.delimiter != b' ' {
                    // The parser recognises a quoted cell only if no padding precedes it.
                    let padding = chunk[read..]
                        .iter()
                        .take_while(|byte| **byte == b' ')
                        .count();
                    read += if chunk.get(read + padding) == Some(&b'"') {
                        padding
                    } else {
                        0
                    };
                }
                let mut result = ReadFieldResult::InputEmpty;
                while result == ReadFieldResult::InputEmpty {
                    let step = parser.read_field(&chunk[read..], &mut self.unquoted[written..]);
                    (result, read, written) = (step.0, read + step.1, written + step.2);
                }
                (cells, written) = (cells + 1, written + 1);
                self.starts[cells] = written as u32;
                has_ended = result != ReadFieldResult::Field { record_end: false };
            }
            let (first_cell, cells) = (first_cell as u32, (cells - first_cell) as u32);
            self.records.push(Record {
                first_cell,
                cell_count: cells,
                offset: offset as u32,
                line: line as u32,
            });
            read += usize::from(is_crlf_tail(chunk, read));
            line += count_line_ends(&chunk[offset..read]);
        }
        line
    }
}

impl<'a> SplitChunk<'a> {
    /// Returns the start and length of a cell. A `column` past the end of `record` is empty.
    #[inline]
    pub fn locate_cell(self, record: &Record, column: usize) -> (usize, usize) {
        let cell = record.first_cell as usize + column;
        let (start, length) = match self.starts.get(cell..cell + 2) {
            Some(&[start, next]) if column < record.cell_count as usize => {
                (start as usize, (next - start - 1) as usize)
            }
            _ => return (0, 0),
        };
        if self.has_quotes && length > 0 && self.text[start] == b'"' {
            (start + 1, length - 2)
        } else {
            (start, length)
        }
    }

    #[inline]
    pub fn get_cell(&self, record: &Record, column: usize) -> &'a [u8] {
        let (start, length) = self.locate_cell(record, column);
        &self.text[start..start + length]
    }

    /// Whether the cells of `record` from `column` onwards have only spaces and control characters.
    #[inline]
    pub fn is_blank_from(&self, record: &Record, column: usize) -> bool {
        (column..record.cell_count as usize).all(|column| {
            self.get_cell(record, column)
                .iter()
                .all(|byte| *byte <= b' ')
        })
    }
}

/// For each byte, the indexes of its set bits and their count.
static SET_BITS: [([u32; 8], u32); 256] = {
    let mut table = [([0; 8], 0); 256];
    let mut step = 0;
    while step < 256 * 8 {
        let byte = step / 8;
        let bit = step % 8;
        if byte >> bit & 1 == 1 {
            table[byte].0[table[byte].1 as usize] = bit as u32;
            table[byte].1 += 1;
        }
        step += 1;
    }
    table
};

/// Writes the indexes of the set bits of `ends`, plus `base`, to `starts` without branching, and
/// returns their count.
#[inline]
fn write_starts(ends: u64, base: u32, starts: &mut [u32]) -> usize {
    let mut end_count = 0;
    for (byte, base) in ends.to_le_bytes().into_iter().zip((base..).step_by(8)) {
        let (bit_indexes, count) = &SET_BITS[usize::from(byte)];
        starts[end_count..end_count + 8]
            .iter_mut()
            .zip(bit_indexes)
            .for_each(|(start, bit_index)| *start = base + bit_index);
        end_count += *count as usize;
    }
    end_count
}

/// Whether the byte at `offset` is the line feed of a CRLF pair.
#[inline]
fn is_crlf_tail(text: &[u8], offset: usize) -> bool {
    offset > 0 && text[offset - 1] == b'\r' && text.get(offset) == Some(&b'\n')
}

pub fn count_line_ends(text: &[u8]) -> usize {
    memchr2_iter(b'\n', b'\r', text)
        .filter(|&end| !is_crlf_tail(text, end))
        .count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::super::chunks::find_records_end;
    use super::*;

    /// Returns the line number and cells of each record that is not blank.
    fn list_lines(split: SplitChunk, first_line: usize) -> Vec<(usize, Vec<Vec<u8>>)> {
        let list_cells = |record: &Record| {
            (0..record.cell_count as usize)
                .map(|column| split.get_cell(record, column).trim_ascii().to_vec())
                .collect()
        };
        let filled = split
            .records
            .iter()
            .filter(|record| !split.is_blank_from(record, 0));
        filled
            .map(|record| (first_line + record.line as usize, list_cells(record)))
            .collect()
    }

    proptest! {
        #![proptest_config(Config {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn fast_path_agrees_with_the_parser(
            text in "[a1 ,,,\r\n]{0,200}|((\"[a ,]{0,9}\"|[a1 ]{0,3}|[a \"\n]{0,2})[,,\r\n]){0,30}(\"a\"?)?",
        ) {
            let mut splitter = Splitter::new(b',');
            let mut parser = Splitter::new(b',');
            parser.starts = vec![0; text.len() + 2];
            let lines = parser.split_quoted(text.as_bytes());
            let parsed = SplitChunk {
                text: &parser.unquoted,
                starts: &parser.starts,
                records: &parser.records,
                line_count: lines,
                has_quotes: false,
            };
            let split = splitter.split_chunk(text.as_bytes());
            prop_assert_eq!(split.records.len(), parsed.records.len());
            prop_assert_eq!(list_lines(split, 0), list_lines(parsed, 0));
        }

        #[test]
        fn chunk_boundaries_change_no_cell(text in "[a ,\"\r\n]{0,60}", cut in 0..60usize) {
            let text = text.as_bytes();
            let mut splitter = Splitter::new(b',');
            let (end, _) = find_records_end(&text[..cut.min(text.len())], b',');
            let first = splitter.split_chunk(&text[..end]);
            let lines = first.line_count;
            let mut chunked_lines = list_lines(first, 0);
            chunked_lines.extend(list_lines(splitter.split_chunk(&text[end..]), lines));
            prop_assert_eq!(chunked_lines, list_lines(splitter.split_chunk(text), 0));
        }
    }
}
