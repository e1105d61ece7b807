//! The rule for when two numbers count as equal.

use serde_json::Value;

/// Integers under this are counts. Larger values may be integers only because they are stored to
/// ten digits.
const MAX_COUNT: f64 = 1e8;

/// The largest difference between two numbers that count as equal: absolute up to 1, and relative
/// to the larger number above that. Two counts must be exactly equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance(pub f64);

impl Default for Tolerance {
    /// Wider than the error from rounding and convergence criteria, and narrower than any digit in
    /// a report.
    fn default() -> Self {
        Self(1e-4)
    }
}

impl Tolerance {
    pub(super) fn is_exceeded(self, old: Option<f64>, new: Option<f64>) -> bool {
        let is_count = |number: f64| number.fract() == 0.0 && number.abs() < MAX_COUNT;
        match old.zip(new) {
            Some((old, new)) if is_count(old) && is_count(new) => old != new,
            Some((old, new)) => (old - new).abs() > self.0 * old.abs().max(new.abs()).max(1.0),
            None => old.is_some() != new.is_some(),
        }
    }

    /// Whether two JSON values have the same shape and text, and numbers within the tolerance.
    pub(crate) fn accepts_json(self, old: &Value, new: &Value) -> bool {
        match (old, new) {
            (Value::Number(old), Value::Number(new)) => {
                !self.is_exceeded(old.as_f64(), new.as_f64())
            }
            (Value::Array(old), Value::Array(new)) => {
                old.len() == new.len()
                    && old
                        .iter()
                        .zip(new)
                        .all(|(old, new)| self.accepts_json(old, new))
            }
            (Value::Object(old), Value::Object(new)) => {
                old.keys().eq(new.keys())
                    && old
                        .values()
                        .zip(new.values())
                        .all(|(old, new)| self.accepts_json(old, new))
            }
            _ => old == new,
        }
    }
}
