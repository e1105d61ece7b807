//! Builds a column cell by cell. It is narrow until a number is not a multiple of 0.5, or the
//! one-byte codes run out.

mod from_text;

use std::sync::Arc;

use indexmap::IndexMap;

use super::cell_parser::CellParser;
use super::column::{Cells, decode_entry_index, encode_entry_index};
use super::{Column, Value};

/// An integer below this is its own code, so ratings need no lookup and chunks are appended by
/// copying.
const DIRECT_CODE_COUNT: usize = 100;
/// A tile of this many rows stays in the L1 cache while each column passes over it.
const TILE_ROWS: usize = 64;

#[derive(Debug, Default)]
pub struct ColumnBuilder {
    narrow: Vec<u8>,
    wide: Option<Vec<f64>>,
    /// The other values, keyed by their source text. The narrow code of an entry is its index plus
    /// `DIRECT_CODE_COUNT`.
    entries: IndexMap<Box<[u8]>, Value, foldhash::fast::RandomState>,
    expected_rows: usize,
}

impl ColumnBuilder {
    pub(super) fn is_wide(&self) -> bool {
        self.wide.is_some()
    }

    pub(super) fn get_cell_size(&self) -> usize {
        if self.is_wide() { size_of::<f64>() } else { 1 }
    }

    /// Reserves capacity for `row_count` rows in total.
    pub(super) fn reserve_rows(&mut self, row_count: usize) {
        self.expected_rows = row_count;
        match &mut self.wide {
            Some(wide) => wide.reserve_exact(row_count.saturating_sub(wide.len())),
            None => self
                .narrow
                .reserve_exact(row_count.saturating_sub(self.narrow.len())),
        }
    }

    /// Adds a cell of UTF-8 text.
    pub(super) fn push_text(&mut self, cell: &[u8], parser: &CellParser) {
        self.push_with(cell, || parser.parse_value(&String::from_utf8_lossy(cell)));
    }

    /// Adds a cell of UTF-8 text. `parse` is called only if `cell` is not yet in the dictionary.
    #[inline]
    pub(super) fn push_with(&mut self, cell: &[u8], parse: impl FnOnce() -> Value) {
        match self.entries.get_index_of(cell) {
            Some(entry) => self.push_entry(entry),
            None => self.push_keyed(cell, &parse()),
        }
    }

    /// Adds a number, or a missing value for NaN.
    #[inline]
    pub fn push_number(&mut self, number: f64) {
        match &mut self.wide {
            Some(wide) if number.is_finite() => wide.push(number + 0.0),
            None if let Some(code) = to_direct_code(number) => self.narrow.push(code),
            _ if number.is_infinite() => self.push(&Value::Text(number.to_string().into())),
            _ => self.push(&Value::from_number(number)),
        }
    }

    /// Like `push_number` for each of `numbers`, but faster.
    pub fn push_numbers(&mut self, mut numbers: &[f64]) {
        while !numbers.is_empty() {
            let tile = &numbers[..numbers.len().min(TILE_ROWS)];
            let mut parsed_count = match &mut self.wide {
                Some(wide) => extend_while(
                    wide,
                    tile,
                    |number| number.is_finite().then(|| number + 0.0),
                    |_| None,
                ),
                None => extend_while(
                    &mut self.narrow,
                    tile,
                    |number| to_direct_code(*number),
                    |_| None,
                ),
            };
            if let Some(&other) = tile.get(parsed_count) {
                self.push_number(other);
                parsed_count += 1;
            }
            numbers = &numbers[parsed_count..];
        }
    }

    pub fn push(&mut self, value: &Value) {
        match *value {
            Value::Number(number)
                if let (None, Some(code)) = (&self.wide, to_direct_code(number)) =>
            {
                self.narrow.push(code)
            }
            _ => with_key(value, |key| self.push_keyed(key, value)),
        }
    }

    fn push_keyed(&mut self, key: &[u8], value: &Value) {
        if let Value::Number(number) = *value {
            // Halves are common in ratings. Any finer fraction indicates a measurement.
            if (2.0 * number).fract() != 0.0 {
                self.convert_to_wide();
            }
            if let Some(wide) = &mut self.wide {
                return wide.push(number);
            }
        }
        let entry = self.intern_value(key, value);
        self.push_entry(entry);
    }

    fn intern_value(&mut self, key: &[u8], value: &Value) -> usize {
        let entry = self
            .entries
            .get_index_of(key)
            .unwrap_or_else(|| self.entries.insert_full(key.into(), value.clone()).0);
        if DIRECT_CODE_COUNT + entry > usize::from(u8::MAX) {
            self.convert_to_wide();
        }
        entry
    }

    #[inline]
    fn push_entry(&mut self, entry: usize) {
        match &mut self.wide {
            Some(wide) => wide.push(to_wide_cell(entry, &self.entries[entry])),
            None => self.narrow.push((DIRECT_CODE_COUNT + entry) as u8),
        }
    }

    fn convert_to_wide(&mut self) {
        if self.wide.is_none() {
            let mut wide = Vec::with_capacity(self.expected_rows.max(self.narrow.len()));
            wide.extend(
                std::mem::take(&mut self.narrow)
                    .into_iter()
                    .map(|code| self.widen_code(usize::from(code))),
            );
            self.wide = Some(wide);
        }
    }

    fn widen_code(&self, code: usize) -> f64 {
        code.checked_sub(DIRECT_CODE_COUNT)
            .map_or(code as f64, |entry| {
                to_wide_cell(entry, &self.entries[entry])
            })
    }

    /// Appends the rows of the next `chunk` of the same file.
    pub(super) fn append(&mut self, mut chunk: Self) {
        let entries: Vec<usize> = chunk
            .entries
            .iter()
            .map(|(key, value)| self.intern_value(key, value))
            .collect();
        let has_same_indexes = entries
            .iter()
            .enumerate()
            .all(|(chunk_entry, entry)| chunk_entry == *entry);
        if self.is_wide() || chunk.is_wide() {
            self.convert_to_wide();
            chunk.convert_to_wide();
        }
        match (&mut self.wide, chunk.wide) {
            (Some(wide), Some(cells)) if has_same_indexes => wide.extend(cells),
            (Some(wide), Some(cells)) => wide.extend(cells.into_iter().map(|cell| {
                decode_entry_index(cell)
                    .map_or(cell, |chunk_entry| encode_entry_index(entries[chunk_entry]))
            })),
            _ if has_same_indexes => self.narrow.extend(chunk.narrow),
            _ => {
                let mut codes: [u8; 256] = std::array::from_fn(|code| code as u8);
                for (chunk_entry, entry) in entries.iter().enumerate() {
                    codes[DIRECT_CODE_COUNT + chunk_entry] = (DIRECT_CODE_COUNT + entry) as u8;
                }
                self.narrow.extend(
                    chunk
                        .narrow
                        .into_iter()
                        .map(|code| codes[usize::from(code)]),
                );
            }
        }
    }

    /// Adds the rows of a finished column.
    pub(super) fn append_column(&mut self, column: &Column) {
        let Cells::Narrow(cells) = &column.cells else {
            self.convert_to_wide();
            for row in 0..column.len() {
                match column.get(row) {
                    Value::Number(number) => self.push_number(number),
                    value => self.push(&value),
                }
            }
            return;
        };
        let mut get_code = |value: &Value| match *value {
            Value::Number(number) if let Some(code) = to_direct_code(number) => usize::from(code),
            _ => DIRECT_CODE_COUNT + with_key(value, |key| self.intern_value(key, value)),
        };
        let codes: Vec<usize> = column.dictionary.iter().map(&mut get_code).collect();
        let cells = cells.iter().map(|&cell| codes[usize::from(cell)]);
        match self.wide.take() {
            Some(mut wide) => {
                wide.extend(cells.map(|code| self.widen_code(code)));
                self.wide = Some(wide);
            }
            None => self.narrow.extend(cells.map(|code| code as u8)),
        }
    }

    pub fn finish(self) -> Column {
        let values = self.entries.into_values();
        match self.wide {
            Some(cells) => Column::new(Cells::Wide(Arc::new(cells)), values.collect()),
            None => Column::new(
                Cells::Narrow(Arc::new(self.narrow)),
                (0..DIRECT_CODE_COUNT)
                    .map(|code| Value::Number(code as f64))
                    .chain(values)
                    .collect(),
            ),
        }
    }
}

/// Appends the result of `parse_fast`, or else of `parse_slow`, for each record until both fail.
/// Returns the number appended.
#[inline(never)]
fn extend_while<T: Copy + Default, Record>(
    output: &mut Vec<T>,
    records: &[Record],
    parse_fast: impl Fn(&Record) -> Option<T>,
    mut parse_slow: impl FnMut(&Record) -> Option<T>,
) -> usize {
    // Filling a slice is much faster than pushing.
    let start = output.len();
    let mut parsed_count = 0;
    output.resize(start + records.len(), T::default());
    let tail = &mut output[start..][..records.len()];
    // Most columns need only the first loop, which is fast because it makes no call.
    while parsed_count < records.len()
        && let Some(value) = parse_fast(&records[parsed_count])
    {
        tail[parsed_count] = value;
        parsed_count += 1;
    }
    while parsed_count < records.len()
        && let Some(value) =
            parse_fast(&records[parsed_count]).or_else(|| parse_slow(&records[parsed_count]))
    {
        tail[parsed_count] = value;
        parsed_count += 1;
    }
    output.truncate(start + parsed_count);
    parsed_count
}

#[inline]
fn to_direct_code(number: f64) -> Option<u8> {
    Some(number as u8)
        .filter(|&code| f64::from(code) == number && usize::from(code) < DIRECT_CODE_COUNT)
}

/// Calls `use_key` with the dictionary key of `value`. It starts with a byte that UTF-8 never
/// contains, so it cannot collide with source text.
fn with_key<T>(value: &Value, use_key: impl FnOnce(&[u8]) -> T) -> T {
    let mut key = [0xff; 9];
    key[1..].copy_from_slice(&value.as_number().unwrap_or(f64::NAN).to_le_bytes());
    match value.as_text() {
        Some(text) => use_key(&[&key, text.as_bytes()].concat()),
        None => use_key(&key),
    }
}

fn to_wide_cell(entry: usize, value: &Value) -> f64 {
    if let Value::Number(number) = value {
        *number
    } else {
        encode_entry_index(entry)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::data::options::Decimal;

    proptest! {
        #![proptest_config(Config {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn push_numbers_preserves_every_value(
            numbers in prop::collection::vec(prop_oneof![50 => (0..7).prop_map(f64::from), 2 => Just(f64::NAN), 1 => (-400..400).prop_map(|quarters| f64::from(quarters) / 4.0)], 0..300),
        ) {
            let mut builder = ColumnBuilder::default();
            builder.push_numbers(&numbers);
            let column = builder.finish();
            let actual: Vec<Value> = (0..column.len()).map(|row| column.get(row)).collect();
            prop_assert_eq!(
                actual,
                numbers
                    .into_iter()
                    .map(Value::from_number)
                    .collect::<Vec<_>>()
            );
        }

        #[test]
        fn appending_chunks_of_any_size_preserves_every_value(
            cells in prop::collection::vec("|[0-9]{1,3}|-?[0-9]\\.[05]|[a-f]{1,3}|a{14,17}", 0..900),
            size in 1..400usize,
        ) {
            let text = cells.concat();
            let mut parser = CellParser::new(Some(Decimal::Point));
            let spans: Vec<(usize, usize)> = cells
                .iter()
                .scan(0, |end, cell| {
                    Some((std::mem::replace(end, *end + cell.len()), cell.len()))
                })
                .collect();
            let mut appended = ColumnBuilder::default();
            let mut stacked = ColumnBuilder::default();
            for records in spans.chunks(size) {
                let mut build_chunk = |is_wide| {
                    ColumnBuilder::from_text_records(
                        text.as_bytes(),
                        records,
                        |span, _| *span,
                        &[(0, is_wide)],
                        &mut parser,
                    )
                    .remove(0)
                };
                stacked.append_column(&build_chunk(false).finish());
                appended.append(build_chunk(appended.is_wide()));
            }
            for column in [appended.finish(), stacked.finish()] {
                prop_assert_eq!(column.len(), cells.len());
                for (row, cell) in cells.iter().enumerate() {
                    prop_assert_eq!(column.get(row), Value::parse(cell));
                }
            }
        }
    }
}
