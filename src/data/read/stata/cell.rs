//! Stata's storage types, and the decoding of numbers and missing values.

use super::release::Release;
use crate::data::Value;
use crate::data::read::error::ReadError;
use crate::data::read::typed::binary::ByteOrder;
use crate::data::read::typed::float::widen_f32;
use crate::data::read::typed::sink::Sink;

#[rustfmt::skip]
pub const MISSING_CODES: [&str; 26] = [
    ".a", ".b", ".c", ".d", ".e", ".f", ".g", ".h", ".i", ".j", ".k", ".l", ".m",
    ".n", ".o", ".p", ".q", ".r", ".s", ".t", ".u", ".v", ".w", ".x", ".y", ".z",
];

/// The bits of `.` in each float type, and the shift that gives the distance to `.a`, `.b` and so
/// on.
const FLOAT_MISSING: (u64, u32) = (0x7f00_0000, 11);
const DOUBLE_MISSING: (u64, u32) = (0x7fe0_0000_0000_0000, 40);
/// 2^333, which is the missing double up to format 105.
const LEGACY_DOUBLE_MISSING: u64 = 0x54c0_0000_0000_0000;

#[derive(Clone, Copy, PartialEq)]
pub enum NumberType {
    Byte,
    Int,
    Long,
    Float,
    Double,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StorageType {
    Number(NumberType),
    /// With its width in bytes.
    String(usize),
    /// A strL, whose cell refers to a string after the rows.
    LongString,
    /// A reference to a variable in another frame. It has no cells.
    Alias,
}

impl StorageType {
    pub fn from_code(code: u64, release: Release) -> Result<Self, ReadError> {
        Ok(match (release.0, code) {
            (..=110, 98) | (111..=116, 251) | (117.., 65530) => Self::Number(NumberType::Byte),
            (..=110, 105) | (111..=116, 252) | (117.., 65529) => Self::Number(NumberType::Int),
            (..=110, 108) | (111..=116, 253) | (117.., 65528) => Self::Number(NumberType::Long),
            (..=110, 102) | (111..=116, 254) | (117.., 65527) => Self::Number(NumberType::Float),
            (..=110, 100) | (111..=116, 255) | (117.., 65526) => Self::Number(NumberType::Double),
            (..=110, 128..) => Self::String(code as usize - 127),
            (111.., 1..=2045) => Self::String(code as usize),
            (117.., 32768) => Self::LongString,
            (120.., 65525) => Self::Alias,
            _ => {
                return Err(format!(
                    "the variable type {code} is unknown in format {}",
                    release.0
                )
                .into());
            }
        })
    }

    pub fn cell_size(self) -> usize {
        match self {
            Self::Alias => 0,
            Self::Number(NumberType::Byte) => 1,
            Self::Number(NumberType::Int) => 2,
            Self::Number(NumberType::Long | NumberType::Float) => 4,
            Self::Number(NumberType::Double) | Self::LongString => 8,
            Self::String(width) => width,
        }
    }
}

/// A number, with NaN for `.`, or else one of `MISSING_CODES`.
type NumericCell = Result<f64, &'static str>;

/// `missing_index` is 0 for `.`, 1 for `.a`, and so on.
fn decode_missing(missing_index: u64, release: Release) -> NumericCell {
    match MISSING_CODES.get((missing_index as usize).wrapping_sub(1)) {
        Some(code) if release.has_extended_missing_values() => Err(code),
        _ => Ok(f64::NAN),
    }
}

/// Missing values are the top values of the type, which ends at `type_max`.
#[inline(always)]
fn classify_integer(integer: i32, type_max: i32, release: Release) -> NumericCell {
    let first_missing = type_max
        - if release.has_extended_missing_values() {
            MISSING_CODES.len() as i32
        } else {
            0
        };
    if integer < first_missing {
        Ok(integer.into())
    } else {
        decode_missing((integer - first_missing) as u64, release)
    }
}

/// `number` is the value of `bits`.
#[inline(always)]
fn classify_float(
    number: f64,
    bits: u64,
    (first_missing, shift): (u64, u32),
    release: Release,
) -> NumericCell {
    if number > 0.0 && bits >= first_missing {
        decode_missing((bits - first_missing) >> shift, release)
    } else {
        Ok(number)
    }
}

pub struct NumberDecoder {
    pub release: Release,
    pub byte_order: ByteOrder,
    /// A float that counts days or milliseconds is exact, and is not rounded to a short decimal.
    pub is_temporal: bool,
}

impl NumberDecoder {
    pub fn push_cells<'a>(
        &self,
        sink: &mut Sink,
        number_type: NumberType,
        cells: impl ExactSizeIterator<Item = &'a [u8]>,
    ) -> Result<(), ReadError> {
        let Self {
            release,
            byte_order,
            is_temporal,
        } = *self;
        let decode_integer = |integer, type_max| classify_integer(integer, type_max, release);
        let decode_byte = |cell: &[u8]| decode_integer((cell[0] as i8).into(), i8::MAX.into());
        let decode_int = |cell: &[u8]| {
            decode_integer(
                (byte_order.decode_uint(&cell[..2]) as i16).into(),
                i16::MAX.into(),
            )
        };
        let decode_long =
            |cell: &[u8]| decode_integer(byte_order.decode_uint(&cell[..4]) as i32, i32::MAX);
        let decode_float = |cell: &[u8]| {
            let bits = byte_order.decode_uint(&cell[..4]);
            let number = f32::from_bits(bits as u32);
            classify_float(
                if is_temporal {
                    number.into()
                } else {
                    widen_f32(number)
                },
                bits,
                FLOAT_MISSING,
                release,
            )
        };
        let decode_double = |cell: &[u8]| match byte_order.decode_uint(&cell[..8]) {
            LEGACY_DOUBLE_MISSING if release.0 <= 105 => Ok(f64::NAN),
            bits => classify_float(f64::from_bits(bits), bits, DOUBLE_MISSING, release),
        };
        match number_type {
            NumberType::Byte => sink.push_cells(cells.map(decode_byte), Sink::push_text),
            NumberType::Int => sink.push_cells(cells.map(decode_int), Sink::push_text),
            NumberType::Long => sink.push_cells(cells.map(decode_long), Sink::push_text),
            NumberType::Float => sink.push_cells(cells.map(decode_float), Sink::push_text),
            NumberType::Double => sink.push_cells(cells.map(decode_double), Sink::push_text),
        }
    }
}

/// A label set stores its codes as longs.
pub fn decode_label_code(code: i32, release: Release) -> Value {
    match classify_integer(code, i32::MAX, release) {
        Ok(number) => Value::from_number(number),
        Err(code) => Value::Text(code.into()),
    }
}

/// The bytes after a null terminator are arbitrary.
pub fn trim_at_null(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}
