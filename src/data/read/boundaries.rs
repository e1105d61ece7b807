//! Finds the cell boundaries of delimited text, 64 bytes at a time. It handles quotes that enclose
//! a whole cell on one line, as most exports write them, and leaves any other quoting to the
//! parser.

use wide::u8x16;

pub struct Boundaries {
    delimiter: u8,
    has_quotes: bool,
    /// The carries from the previous block: whether its last byte was inside quotes, ended a cell,
    /// or closed a quote.
    was_inside: u64,
    was_end: u64,
    was_closing: u64,
}

/// Returns the complete blocks of `text`, and its remainder as a zero-padded block that ends with a
/// line end.
pub fn split_blocks(text: &[u8]) -> (&[[u8; 64]], [u8; 64]) {
    let (blocks, rest) = text.as_chunks();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    if !matches!(text.last(), None | Some(b'\n' | b'\r')) {
        last[rest.len()] = b'\n';
    }
    (blocks, last)
}

impl Boundaries {
    pub fn new(delimiter: u8, has_quotes: bool) -> Self {
        Self {
            delimiter,
            has_quotes,
            was_inside: 0,
            was_end: 1,
            was_closing: 0,
        }
    }

    /// Whether every quote in `lines`, which are complete lines, encloses a whole cell.
    pub fn has_simple_quotes(lines: &[u8], delimiter: u8) -> bool {
        let (blocks, last) = split_blocks(lines);
        let mut boundaries = Self::new(delimiter, true);
        blocks
            .iter()
            .chain([&last])
            .all(|block| boundaries.scan_block(block).is_some())
    }

    /// Returns the bitmasks of the bytes of `block` that end a cell and that end a line, or `None`
    /// if a quote needs the parser.
    #[inline(always)]
    pub fn scan_block(&mut self, block: &[u8; 64]) -> Option<(u64, u64)> {
        let line_ends = match_bytes(block, b'\n') | match_bytes(block, b'\r');
        let delimiters = match_bytes(block, self.delimiter);
        if !self.has_quotes {
            return Some((line_ends | delimiters, line_ends));
        }
        // A byte is inside quotes if the prefix parity of quotes is odd. That includes the opening
        // quote, and not the closing one.
        let quotes = match_bytes(block, b'"');
        let inside = [1, 2, 4, 8, 16, 32]
            .iter()
            .fold(quotes ^ self.was_inside, |parity, shift| {
                parity ^ (parity << shift)
            });
        let ends = line_ends | (delimiters & !inside);
        let opening = quotes & inside;
        let closing = quotes & !inside;
        let misplaced =
            (opening & !(ends << 1 | self.was_end)) | ((closing << 1 | self.was_closing) & !ends);
        (self.was_inside, self.was_end, self.was_closing) =
            (inside >> 63, ends >> 63, closing >> 63);
        (misplaced | (line_ends & inside) == 0).then_some((ends, line_ends))
    }
}

/// Returns the bitmask of the bytes of `block` that equal `byte`.
#[inline]
fn match_bytes(block: &[u8; 64], byte: u8) -> u64 {
    let match_part = |part: &[u8; 16]| {
        u64::from(
            u8x16::from_array(*part)
                .simd_eq(u8x16::splat(byte))
                .to_bitmask(),
        )
    };
    block
        .as_chunks()
        .0
        .iter()
        .enumerate()
        .fold(0, |bits, (index, part)| {
            bits | match_part(part) << (16 * index)
        })
}
