//! Maps Parquet's logical types to cell types, and converts stored integers and bytes to values.

use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as PhysicalType};
use parquet::schema::types::ColumnDescriptor;

use crate::data::Value;
use crate::data::read::error::ReadError;
use crate::data::read::typed::temporal::{
    NANOSECONDS_PER_DAY, NANOSECONDS_PER_MILLISECOND, TemporalKind, TimeScale,
};

/// An integer of more digits is an identifier, whose last digits a float could lose.
const MAX_EXACT_DIGITS: u32 = 15;
/// Twice the size of the widest decimal in use, which has 256 bits.
const MAX_DECIMAL_SIZE: usize = 64;

#[derive(Clone, Copy)]
pub enum CellType {
    /// A boolean, float or signed integer.
    Plain,
    Unsigned,
    Decimal {
        scale: u32,
    },
    Temporal(TimeScale),
    Float16,
    Uuid,
    Text,
    /// Bytes without a logical type. Hive, Impala and old versions of Spark store text this way.
    Bytes,
    /// With the name of the type.
    Unsupported(&'static str),
}

impl CellType {
    pub fn from_column(column: &ColumnDescriptor) -> Self {
        let build_temporal = |kind, nanoseconds_per_unit| {
            Self::Temporal(TimeScale {
                kind,
                nanoseconds_per_unit,
                epoch_day: 0,
            })
        };
        let count_nanoseconds = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => NANOSECONDS_PER_MILLISECOND,
            TimeUnit::MICROS => 1000,
            TimeUnit::NANOS => 1,
        };
        let build_time = |unit| build_temporal(TemporalKind::TimeOfDay, count_nanoseconds(unit));
        let build_timestamp =
            |unit| build_temporal(TemporalKind::Timestamp, count_nanoseconds(unit));
        // The library derives the converted type from the logical type, where one corresponds.
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Time(time)), _) => build_time(&time.unit),
            (Some(LogicalType::Timestamp(timestamp)), _) => build_timestamp(&timestamp.unit),
            (Some(LogicalType::Float16), _) => Self::Float16,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Geometry(_) | LogicalType::Geography(_)), _) => {
                Self::Unsupported("geometry")
            }
            (_, ConvertedType::BSON) => Self::Unsupported("BSON"),
            (_, ConvertedType::INTERVAL) => Self::Unsupported("interval"),
            (_, ConvertedType::UTF8 | ConvertedType::ENUM | ConvertedType::JSON) => Self::Text,
            (_, ConvertedType::DECIMAL) => Self::Decimal {
                scale: column.type_scale().unsigned_abs(),
            },
            (_, ConvertedType::DATE) => build_temporal(TemporalKind::Date, NANOSECONDS_PER_DAY),
            (_, ConvertedType::TIME_MILLIS) => build_time(&TimeUnit::MILLIS),
            (_, ConvertedType::TIME_MICROS) => build_time(&TimeUnit::MICROS),
            (_, ConvertedType::TIMESTAMP_MILLIS) => build_timestamp(&TimeUnit::MILLIS),
            (_, ConvertedType::TIMESTAMP_MICROS) => build_timestamp(&TimeUnit::MICROS),
            (
                _,
                ConvertedType::UINT_8
                | ConvertedType::UINT_16
                | ConvertedType::UINT_32
                | ConvertedType::UINT_64,
            ) => Self::Unsigned,
            _ => match column.physical_type() {
                PhysicalType::INT96 => build_timestamp(&TimeUnit::NANOS),
                PhysicalType::BYTE_ARRAY | PhysicalType::FIXED_LEN_BYTE_ARRAY => Self::Bytes,
                _ => Self::Plain,
            },
        }
    }

    /// The fast path of `convert_integer`. Returns `None` unless the value is a plain number.
    #[inline]
    pub fn convert_small_integer(self, integer: i64) -> Option<f64> {
        match self {
            _ if integer.unsigned_abs() >= 10u64.pow(MAX_EXACT_DIGITS) => None,
            Self::Plain => Some(integer as f64),
            Self::Unsigned if integer >= 0 => Some(integer as f64),
            // Both operands are exact, so the quotient is correctly rounded.
            Self::Decimal {
                scale: scale @ ..=18,
            } => Some(integer as f64 / 10i64.pow(scale) as f64),
            _ => None,
        }
    }

    pub fn convert_integer(self, integer: i128) -> Result<Value, ReadError> {
        match self {
            Self::Temporal(time_scale) => Ok(time_scale.convert_integer(integer)),
            Self::Decimal { scale } => convert_digits(integer.to_string(), scale),
            _ => convert_digits(integer.to_string(), 0),
        }
    }
}

/// Returns the float nearest to `digits` / 10^`scale`. A long integer also keeps its digits.
fn convert_digits(digits: String, scale: u32) -> Result<Value, ReadError> {
    let number = format!("{digits}e-{scale}").parse()?;
    let is_identifier =
        scale == 0 && digits.trim_start_matches('-').len() > MAX_EXACT_DIGITS as usize;
    Ok(if is_identifier {
        Value::Labelled(number, digits.into())
    } else {
        Value::from_number(number)
    })
}

/// Decodes a big-endian two's complement integer, if it fits.
#[inline]
pub fn decode_i64(bytes: &[u8]) -> Option<i64> {
    let sign_extension = i64::from(*bytes.first()? as i8 >> 7);
    bytes.iter().try_fold(sign_extension, |integer, byte| {
        Some(integer.checked_mul(256)? | i64::from(*byte))
    })
}

/// `bytes` is the unscaled value, as a big-endian two's complement integer.
pub fn convert_decimal(bytes: &[u8], scale: u32) -> Result<Value, ReadError> {
    if bytes.len() > MAX_DECIMAL_SIZE {
        return Err(format!("a decimal has {} bytes", bytes.len()).into());
    }
    convert_digits(BigInt::from_signed_bytes_be(bytes).to_string(), scale)
}

pub fn convert_uuid(bytes: &[u8]) -> Result<Value, ReadError> {
    let hex = format!("{:032x}", u128::from_be_bytes(bytes.try_into()?));
    Ok(Value::Text(
        [
            &hex[..8],
            &hex[8..12],
            &hex[12..16],
            &hex[16..20],
            &hex[20..],
        ]
        .join("-")
        .into(),
    ))
}

/// Whether `bytes` is UTF-8 without control characters other than whitespace and trailing null
/// bytes.
pub fn is_text(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| {
        text.trim_end_matches('\0')
            .chars()
            .all(|character| !character.is_control() || character.is_whitespace())
    })
}
