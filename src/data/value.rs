//! The value of a cell, and its comparison with the literals of a plan.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use crate::files::text::normalize_text;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Missing,
    Number(f64),
    Text(Arc<str>),
    /// A number with a label: an ordered level, a labelled code, or a numeral such as `007`.
    Labelled(f64, Arc<str>),
}

impl Value {
    /// Parses the text of a cell or of a plan's literal.
    pub fn parse(text: &str) -> Self {
        Self::parse_with(text, parse_number)
    }

    /// Like `parse`, with `parse_numeral` as the number parser.
    pub(super) fn parse_with(text: &str, parse_numeral: impl Fn(&[u8]) -> Option<f64>) -> Self {
        let text = &*normalize_text(text);
        match parse_numeral(text.as_bytes()) {
            _ if text.is_empty() => Self::Missing,
            Some(number) if is_lossy_numeral(text.as_bytes()) => {
                Self::Labelled(number, text.into())
            }
            Some(number) => Self::Number(number),
            None => Self::Text(text.into()),
        }
    }

    /// Converts `number`, with NaN as a missing value.
    pub fn from_number(number: f64) -> Self {
        if number.is_nan() {
            Self::Missing
        } else {
            Self::Number(number + 0.0)
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) | Self::Labelled(number, _) => Some(*number),
            Self::Missing | Self::Text(_) => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Labelled(_, text) => Some(text),
            Self::Missing | Self::Number(_) => None,
        }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    /// Whether the plan's `literal` matches this value, by code or by label.
    pub fn matches(&self, literal: &Self) -> bool {
        match (self, literal) {
            (Self::Missing, _) | (_, Self::Missing) => false,
            // The user sees the label, so a numeric label is compared in place of the code.
            (Self::Labelled(code, label), Self::Number(number)) => {
                parse_number(label.as_bytes()).unwrap_or(*code) == *number
            }
            (_, Self::Number(number)) => self.as_number() == Some(*number),
            _ => self.as_text() == literal.as_text(),
        }
    }

    /// Orders numbers ascending, and then text alphabetically, so that level order is independent
    /// of row order.
    pub fn compare_levels(&self, other: &Self) -> Ordering {
        let get_key = |value: &Self| value.as_number().unwrap_or(f64::INFINITY);
        let [left_text, right_text] = [self, other].map(|value| {
            value
                .as_text()
                .unwrap_or_default()
                .chars()
                .flat_map(char::to_lowercase)
        });
        get_key(self)
            .total_cmp(&get_key(other))
            .then_with(|| left_text.cmp(right_text))
            .then_with(|| self.as_text().cmp(&other.as_text()))
    }

    pub fn is_fraction(&self) -> bool {
        self.as_number().is_some_and(|number| number.fract() != 0.0)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) | Self::Labelled(_, text) => formatter.write_str(text),
        }
    }
}

#[inline]
pub fn parse_number(text: &[u8]) -> Option<f64> {
    // Adding zero turns -0 into 0, which would otherwise be a separate level.
    fast_float2::parse::<f64, _>(text)
        .ok()
        .filter(|number| number.is_finite())
        .map(|number| number + 0.0)
}

/// Whether parsing the digits of `text` as a number would lose information: leading zeros, the plus
/// of an age group such as `+60`, or the last digits of a long identifier.
#[inline]
pub fn is_lossy_numeral(text: &[u8]) -> bool {
    let [first, rest @ ..] = text else {
        return false;
    };
    let is_marked = matches!(first, b'0' | b'+') || (first.is_ascii_digit() && text.len() > 15);
    is_marked && !rest.is_empty() && rest.iter().all(u8::is_ascii_digit)
}
