//! Parses the cells of a text file, with fast paths for short numbers and recently seen strings.

use super::Value;
use super::options::Decimal;
use super::value::{is_lossy_numeral, parse_number};

/// Parses the cells of one text file on one thread.
pub struct CellParser {
    /// The decimal mark. If it is `None`, only integers are parsed and other numerals stay text.
    mark: Option<Decimal>,
    /// A direct-mapped cache of the dictionary codes of short strings.
    cache: Vec<CacheEntry>,
    last_tag: u64,
}

#[derive(Clone, Copy, Default)]
struct CacheEntry {
    key: u128,
    /// Identifies the column chunk in which `key` has `code`.
    tag: u64,
    code: u8,
}

const CACHE_BITS: u32 = 12;

/// For each cell length, the mask of its bytes in a 16-byte word.
const LENGTH_MASKS: [u128; 16] = {
    let mut masks = [0; 16];
    let mut length = 0;
    while length < 16 {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

impl CellParser {
    pub fn new(mark: Option<Decimal>) -> Self {
        Self {
            mark,
            cache: Vec::new(),
            last_tag: 0,
        }
    }

    /// Reserves `count` consecutive unused tags, and returns the first.
    pub(super) fn reserve_tags(&mut self, count: usize) -> u64 {
        self.cache.resize(1 << CACHE_BITS, CacheEntry::default());
        self.last_tag += count as u64;
        self.last_tag + 1 - count as u64
    }

    /// Returns the dictionary code of the cell at `start` in `text`. `look_up` is called only on a
    /// cache miss.
    #[inline]
    pub(super) fn find_code(
        &mut self,
        tag: u64,
        text: &[u8],
        (start, length): (usize, usize),
        look_up: impl Fn(&[u8]) -> Option<u8>,
    ) -> Option<u8> {
        let text = &text[start..];
        let (Some(word), Some(mask)) = (text.first_chunk(), LENGTH_MASKS.get(length)) else {
            return look_up(&text[..length]);
        };
        let key = u128::from_le_bytes(*word) & mask | (length as u128) << 120;
        let hash = (key as u64 ^ (key >> 64) as u64)
            .wrapping_add(tag << 20)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let entry = &mut self.cache[(hash >> (64 - CACHE_BITS)) as usize];
        if entry.key != key || entry.tag != tag {
            *entry = CacheEntry {
                key,
                tag,
                code: look_up(&text[..length])?,
            };
        }
        Some(entry.code)
    }

    /// Returns the decimal mark, or else a byte that UTF-8 never contains.
    pub(super) fn get_mark_byte(&self) -> u8 {
        self.mark.map_or(0xff, Decimal::to_byte)
    }

    /// Parses `cell` as a plain number.
    pub(super) fn parse_number(&self, cell: &[u8]) -> Option<f64> {
        let cell = cell.trim_ascii();
        parse_with_mark(cell, self.mark).filter(|_| !is_lossy_numeral(cell))
    }

    pub fn parse_value(&self, cell: &str) -> Value {
        Value::parse_with(cell, |cell| parse_with_mark(cell, self.mark))
    }
}

#[inline]
fn parse_with_mark(cell: &[u8], mark: Option<Decimal>) -> Option<f64> {
    match mark {
        Some(Decimal::Point) => parse_number(cell),
        _ if cell.contains(&b'.') => None,
        None => parse_number(cell),
        Some(Decimal::Comma) => {
            let mut buffer = [0; 64];
            let normalized = buffer.get_mut(..cell.len())?;
            for (output, &byte) in normalized.iter_mut().zip(cell) {
                *output = if byte == b',' { b'.' } else { byte };
            }
            parse_number(normalized)
        }
    }
}

/// Parses the cell at `start` in `text`, if it is an integer from 0 to 99.
#[inline(always)]
pub fn parse_short_integer(text: &[u8], (start, length): (usize, usize)) -> Option<u8> {
    let get_digit =
        |index: usize| Some(text.get(index)?.wrapping_sub(b'0')).filter(|digit| *digit < 10);
    match length {
        1 => get_digit(start),
        2 => Some(get_digit(start).filter(|tens| *tens > 0)? * 10 + get_digit(start + 1)?),
        _ => None,
    }
}

/// Parses the cell at `start` in `text` as one 64-bit word, if it has at most eight digits and
/// decimal marks after an optional minus. The significand and the power of ten are both exact, so
/// their quotient is correctly rounded.
#[inline(always)]
pub fn parse_short_decimal(text: &[u8], (start, length): (usize, usize), mark: u8) -> Option<f64> {
    const ONES: u64 = u64::MAX / 0xff;
    const POWERS: [f64; 8] = [1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1e0];
    let first = *text.get(start)?;
    let is_negative = first == b'-';
    let unused = 8usize.wrapping_sub(length.wrapping_sub(usize::from(is_negative)));
    let word = u64::from_le_bytes(*text.get(..start + length)?.last_chunk()?);
    if unused > 6 {
        return None;
    }
    // Each byte becomes its digit's value. The last digit is in the top byte, and the unused bytes
    // are zero.
    let mut digits = (word ^ (ONES * u64::from(b'0'))) & (u64::MAX << (8 * unused));
    let non_digits = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80);
    let mut power = 1.0;
    if non_digits != 0 {
        let shift = non_digits.trailing_zeros() & 56;
        if non_digits & (non_digits - 1) != 0 || (digits >> shift) as u8 != mark ^ b'0' {
            return None;
        }
        let before = (non_digits >> 7) - 1;
        digits = (digits & before) << 8 | digits & (!before << 8);
        power = POWERS[shift as usize / 8];
    } else if first == b'0' {
        return None;
    }
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    let significand = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64;
    Some(
        if is_negative {
            -significand
        } else {
            significand
        } as f64
            / power,
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config {
            cases: 20_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn fast_paths_agree_with_the_standard_library(
            cell in "-?[0-9]{0,6}[.,]?[0-9]{0,5}|[-0-9.,/:eé]{0,9}",
        ) {
            for (mark, normalized) in [
                (Decimal::Point, cell.clone()),
                (Decimal::Comma, cell.replace('.', "x").replace(',', ".")),
            ] {
                let expected = normalized
                    .parse::<f64>()
                    .ok()
                    .filter(|number| number.is_finite() && !is_lossy_numeral(cell.as_bytes()));
                let text = format!("12345678;{cell};9");
                let span = (9, cell.len());
                let fast_result = parse_short_decimal(text.as_bytes(), span, mark.to_byte())
                    .or(parse_short_integer(text.as_bytes(), span).map(f64::from));
                let actual = fast_result
                    .or_else(|| CellParser::new(Some(mark)).parse_number(cell.as_bytes()));
                prop_assert_eq!(
                    actual.map(f64::to_bits),
                    expected.map(|number| (number + 0.0).to_bits())
                );
            }
        }
    }
}
