//! Converts stored dates and times to levels in ISO 8601 notation, such as `2026-01-31 09:30:00`.

use chrono::{DateTime, NaiveTime};

use crate::data::Value;

pub const NANOSECONDS_PER_MILLISECOND: i128 = 1_000_000;
pub const NANOSECONDS_PER_SECOND: i128 = 1_000_000_000;
pub const NANOSECONDS_PER_DAY: i128 = 86_400 * NANOSECONDS_PER_SECOND;

#[derive(Clone, Copy, PartialEq)]
pub enum TemporalKind {
    Date,
    Timestamp,
    TimeOfDay,
}

/// The meaning of the numbers in a date or time column.
#[derive(Clone, Copy)]
pub struct TimeScale {
    pub kind: TemporalKind,
    pub nanoseconds_per_unit: i128,
    /// The date of zero, in days since 1970-01-01.
    pub epoch_day: i128,
}

impl TimeScale {
    /// A value outside the calendar's range stays a number.
    pub fn convert_integer(self, unit_count: i128) -> Value {
        self.format_nanoseconds(unit_count * self.nanoseconds_per_unit)
            .unwrap_or(Value::Number(unit_count as f64))
    }

    /// Rounds to milliseconds, which is the precision of SPSS and Stata timestamps.
    pub fn convert_float(self, unit_count: f64) -> Value {
        let milliseconds =
            (unit_count * (self.nanoseconds_per_unit / NANOSECONDS_PER_MILLISECOND) as f64).round();
        let nanoseconds = i128::from(milliseconds as i64) * NANOSECONDS_PER_MILLISECOND;
        self.format_nanoseconds(nanoseconds)
            .filter(|_| !unit_count.is_nan())
            .unwrap_or(Value::from_number(unit_count))
    }

    fn format_nanoseconds(self, nanoseconds: i128) -> Option<Value> {
        let nanoseconds = nanoseconds + self.epoch_day * NANOSECONDS_PER_DAY;
        let seconds = i64::try_from(nanoseconds.div_euclid(NANOSECONDS_PER_SECOND)).ok()?;
        let fraction = nanoseconds.rem_euclid(NANOSECONDS_PER_SECOND) as u32;
        let timestamp = DateTime::from_timestamp(seconds, fraction)?.naive_utc();
        let text = match self.kind {
            TemporalKind::TimeOfDay => timestamp.time().to_string(),
            TemporalKind::Timestamp if timestamp.time() != NaiveTime::MIN => timestamp.to_string(),
            TemporalKind::Timestamp | TemporalKind::Date => timestamp.date().to_string(),
        };
        Some(Value::Text(text.into()))
    }
}
