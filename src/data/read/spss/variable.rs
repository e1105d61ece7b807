//! One variable of an SPSS dictionary, and the location of its cell in a row.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::data::read::error::ReadError;
use crate::data::read::typed::binary::BinaryReader;
use crate::data::read::typed::temporal::{NANOSECONDS_PER_SECOND, TemporalKind, TimeScale};

/// Every cell is a whole number of elements of this many bytes.
pub const ELEMENT_SIZE: usize = 8;
/// A longer string is stored in segments of this width, each followed by a byte of padding.
pub const MAX_SEGMENT_WIDTH: usize = 255;
/// 1582-10-14, in days since 1970-01-01.
const EPOCH_DAY: i128 = -141_428;

/// Text is undecoded, because the encoding is declared later in the file.
#[derive(Default)]
pub struct Variable {
    pub name: Vec<u8>,
    pub label: Vec<u8>,
    /// The string width in bytes, or 0 for a numeric variable.
    pub width: usize,
    /// The cell's byte offset in a row.
    pub offset: usize,
    format_type: u8,
    pub missing_values: Vec<Vec<u8>>,
    pub missing_range: Option<RangeInclusive<f64>>,
    pub label_set_indexes: Vec<usize>,
    pub is_weight: bool,
}

impl Variable {
    /// Reads a variable record after its record type. Returns `None` for the continuation record of
    /// a string.
    pub fn read(input: &mut BinaryReader) -> Result<Option<Self>, ReadError> {
        let record_offset = input.offset();
        let width = input.read_i32()?;
        let has_label = input.read_i32()?;
        let missing_count = input.read_i32()?;
        if !(-1..=MAX_SEGMENT_WIDTH as i32).contains(&width)
            || !matches!(missing_count, -3 | -2 | 0..=3)
        {
            let fields = format!("width {width} and missing value count {missing_count}");
            return Err(
                format!("the variable record at offset {record_offset} has {fields}").into(),
            );
        }
        let print_format = input.read_i32()?;
        let _write_format = input.read_i32()?;
        let name = trim_padding(&input.read_bytes(8)?).to_vec();
        let mut variable = Self {
            name,
            format_type: (print_format >> 16) as u8,
            ..Self::default()
        };
        if has_label != 0 {
            variable.label = input.read_prefixed_bytes(4)?;
            input.skip_bytes(
                (variable.label.len().next_multiple_of(4) - variable.label.len()) as u64,
            )?;
        }
        if missing_count < 0 {
            // LO and HI are the extreme finite floats, or NaN in some files that ReadStat wrote.
            variable.missing_range =
                Some(input.read_f64()?.max(f64::MIN)..=input.read_f64()?.min(f64::MAX));
        }
        for _ in 0..if missing_count < 0 {
            -missing_count - 2
        } else {
            missing_count
        } {
            variable.missing_values.push(input.read_bytes(8)?);
        }
        Ok(usize::try_from(width)
            .ok()
            .map(|width| Self { width, ..variable }))
    }

    pub fn is_string(&self) -> bool {
        self.width > 0
    }

    /// Returns this string variable's cell in `record`, without padding.
    pub fn extract_string<'a>(&self, record: &'a [u8]) -> Cow<'a, [u8]> {
        let padding_size = (self.width - 1) / MAX_SEGMENT_WIDTH;
        let cell = trim_padding(&record[self.offset..][..self.width + padding_size]);
        if cell.len() <= MAX_SEGMENT_WIDTH {
            return cell.into();
        }
        let segments = cell.chunks(MAX_SEGMENT_WIDTH + 1);
        segments
            .flat_map(|segment| segment.iter().copied().take(MAX_SEGMENT_WIDTH))
            .collect()
    }

    /// Returns `None` unless the format is a date or timestamp. Durations stay numbers of seconds.
    pub fn get_time_scale(&self) -> Option<TimeScale> {
        let kind = match self.format_type {
            _ if self.is_string() => return None,
            // DATE, ADATE, JDATE, MOYR, QYR, WKYR, EDATE and SDATE
            20 | 23 | 24 | 28..=30 | 38 | 39 => TemporalKind::Date,
            // DATETIME and YMDHMS
            22 | 41 => TemporalKind::Timestamp,
            _ => return None,
        };
        Some(TimeScale {
            kind,
            nanoseconds_per_unit: NANOSECONDS_PER_SECOND,
            epoch_day: EPOCH_DAY,
        })
    }
}

/// Removes trailing spaces and null bytes.
pub fn trim_padding(mut bytes: &[u8]) -> &[u8] {
    while let Some(start) = bytes.strip_suffix(&[b' '; ELEMENT_SIZE]) {
        bytes = start;
    }
    while let [start @ .., b' ' | 0] = bytes {
        bytes = start;
    }
    bytes
}
