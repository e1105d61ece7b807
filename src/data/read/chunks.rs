//! Splits a stream of delimited text into chunks of complete records, which can be parsed in
//! parallel.

use std::io;
use std::io::Read;

use memchr::{memchr, memchr2, memrchr, memrchr2};

use super::boundaries::Boundaries;
use crate::data::limits::LINE_BYTES;

/// Small enough that a chunk and its cell positions stay in a core's cache.
const CHUNK_BYTES: usize = 1 << 18;

pub struct ChunkReader {
    reader: Box<dyn Read + Send>,
    delimiter: u8,
    /// Text that was read but not yet returned. It starts at a record boundary.
    pending: Vec<u8>,
    chunk_bytes: usize,
}

/// How a chunk ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChunkEnd {
    Record,
    /// A quote, opened at this offset, that does not close at the end of a cell.
    OpenQuote(usize),
    TooLong,
}

impl ChunkReader {
    /// `record_bytes` is the approximate length of a record.
    pub fn new(reader: Box<dyn Read + Send>, delimiter: u8, record_bytes: usize) -> Self {
        // Each column of each chunk has a fixed cost, which a very wide file spreads over more
        // rows.
        Self {
            reader,
            delimiter,
            pending: Vec::new(),
            chunk_bytes: (record_bytes * 64).clamp(CHUNK_BYTES, 16 * CHUNK_BYTES),
        }
    }

    /// Fills `chunk` with the next records. Returns `None` at the end of the file.
    pub fn read_chunk(&mut self, chunk: &mut Vec<u8>) -> io::Result<Option<ChunkEnd>> {
        // The previous chunk is overwritten and not cleared, since a reader needs an initialised
        // buffer.
        let mut length = self.pending.len();
        chunk.resize(chunk.len().max(length), 0);
        chunk[..length].copy_from_slice(&self.pending);
        self.pending.clear();
        loop {
            chunk.resize(length + self.chunk_bytes.max(length), 0);
            length += fill_buffer(&mut self.reader, &mut chunk[length..])?;
            let is_last = length < chunk.len();
            chunk.truncate(length);
            let (records_end, open_quote) = find_records_end(chunk, self.delimiter);
            if is_last || (records_end == 0 && chunk.len() > LINE_BYTES.max) {
                let plain_end = if is_last {
                    ChunkEnd::Record
                } else {
                    ChunkEnd::TooLong
                };
                return Ok(
                    (!chunk.is_empty()).then(|| open_quote.map_or(plain_end, ChunkEnd::OpenQuote))
                );
            }
            if records_end > 0 {
                self.pending.extend(chunk.drain(records_end..));
                return Ok(Some(ChunkEnd::Record));
            }
        }
    }
}

/// Returns the number of bytes read, which is less than the length of `buffer` only at the end of
/// the stream.
fn fill_buffer(mut reader: impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut length = 0;
    while length < buffer.len() {
        match reader.read(&mut buffer[length..]) {
            Ok(0) => break,
            Ok(count) => length += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(length)
}

/// Returns the end offset of the last complete record, and the offset of an unclosed quote. As in
/// the parser, a quote opens only at the start of a cell, so the one in `a 5" screen` is literal.
pub fn find_records_end(text: &[u8], delimiter: u8) -> (usize, Option<usize>) {
    let ends_cell =
        |byte: Option<&u8>| byte.is_none_or(|byte| [delimiter, b'\n', b'\r'].contains(byte));
    let is_not_padding = |byte: &&u8| **byte != b' ' || delimiter == b' ';
    let find_quote = |from: usize| memchr(b'"', &text[from..]).map(|offset| from + offset);
    let is_plain = |end: &usize| {
        find_quote(0).is_some() && Boundaries::has_simple_quotes(&text[..*end], delimiter)
    };
    let start = memrchr(b'\n', text)
        .map(|end| end + 1)
        .filter(is_plain)
        .unwrap_or(0);
    let mut records_end = start;
    let mut unquoted_start = start;
    let mut cursor = start;
    let mut scan_unquoted = |from: usize, to: usize| {
        if let Some(line_end) = memrchr2(b'\n', b'\r', &text[from.min(to)..to]) {
            records_end = from + line_end + 1;
        }
    };
    while let Some(opening) = find_quote(cursor) {
        cursor = opening + 1;
        if !ends_cell(text[..opening].iter().rfind(is_not_padding)) {
            continue;
        }
        if text[unquoted_start..opening] != [delimiter] {
            scan_unquoted(unquoted_start, opening);
        }
        loop {
            let Some(closing) = find_quote(cursor) else {
                return (records_end, Some(opening));
            };
            let is_doubled = text.get(closing + 1) == Some(&b'"');
            cursor = closing + 1 + usize::from(is_doubled);
            if !is_doubled {
                break;
            }
        }
        // Two unmatched quotes would otherwise merge all the rows between them into one cell.
        if !ends_cell(text[cursor..].iter().find(is_not_padding))
            && memchr2(b'\n', b'\r', &text[opening..cursor]).is_some()
        {
            return (records_end, Some(opening));
        }
        unquoted_start = cursor;
    }
    // A carriage return at the very end may be half of a line end.
    scan_unquoted(
        unquoted_start,
        text.len() - usize::from(text.ends_with(b"\r")),
    );
    (records_end, None)
}

#[cfg(test)]
mod tests {
    use super::find_records_end;

    #[test]
    fn never_ends_a_chunk_inside_quotes() {
        assert_eq!(
            find_records_end(b"a,\"x\ny\"\nb,\"z\n", b','),
            (8, Some(10))
        );
        assert_eq!(
            find_records_end(b"a,5\" screen\nb,\"\"\"\n\"\nc", b','),
            (20, None)
        );
        assert_eq!(find_records_end(b"a\r\nb\r", b','), (3, None));
        assert_eq!(
            find_records_end(b"a,b\n1, \"so so\n2,\"fine\n", b','),
            (4, Some(7))
        );
    }
}
