//! Detects rating items, and infers their scales.

use super::{Column, Value, likert_scales};

/// The range that contains the widest rating scales in common use.
pub const RATING_RANGE: std::ops::RangeInclusive<f64> = -5.0..=12.0;

/// Among ratings, a rare number of at least this magnitude is invalid, whatever its digits.
pub const MIN_EXTREME_MAGNITUDE: f64 = 50.0;

/// Whether `number` is a conventional missing-value code of surveys.
pub fn is_conventional_code(number: f64) -> bool {
    const CODES: [f64; 23] = [
        66., 77., 88., 97., 98., 99., 666., 777., 888., 997., 998., 999., 9997., 9998., 9999.,
        99997., 99998., 99999., 999997., 999998., 999999., 9999999., 99999999.,
    ];
    CODES.contains(&number.abs()) || [-7.0, -8.0, -9.0].contains(&number)
}

/// The range of the valid answers of a rating item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
}

impl Scale {
    pub fn contains(self, number: f64) -> bool {
        (self.low..=self.high).contains(&number)
    }

    /// Whether `number` is more than twice the scale's width outside it, or below -9 for a
    /// non-negative scale.
    pub fn is_far(self, number: f64) -> bool {
        let margin = 2.0 * (self.high - self.low);
        number > self.high + margin
            || number < self.low - margin
            || (number < -9.0 && self.low >= 0.0)
    }
}

impl Column {
    /// Returns the column's scale, if it is a rating item. Conventional missing-value codes, typing
    /// errors and a few extreme values are ignored.
    pub fn infer_rating_scale(&self) -> Option<Scale> {
        if !self.is_narrow() {
            return None;
        }
        let frequencies = self.count_entry_values(|value| {
            value
                .as_number()
                .is_some_and(|number| !is_conventional_code(number))
        });
        let frequencies: Vec<(f64, usize)> = frequencies
            .iter()
            .filter_map(|(value, cell_count)| Some((value.as_number()?, *cell_count)))
            .collect();
        let sum_counts = |frequencies: &[(f64, usize)]| {
            frequencies
                .iter()
                .map(|(_, cell_count)| cell_count)
                .sum::<usize>()
        };
        let answer_count = sum_counts(&frequencies);
        // In a column with fractions, an extreme value may be valid.
        let are_integers = frequencies.iter().all(|(number, _)| number.fract() == 0.0);
        let (extremes, frequencies): (Vec<_>, Vec<_>) = frequencies
            .into_iter()
            .partition(|(number, _)| are_integers && number.abs() >= MIN_EXTREME_MAGNITUDE);
        let may_be_tail = extremes
            .iter()
            .any(|(number, _)| (MIN_EXTREME_MAGNITUDE..1000.0).contains(number));
        let low = frequencies
            .first()
            .filter(|_| extremes.len() <= 3 && sum_counts(&extremes) <= (answer_count / 20).max(1))?
            .0;
        // The frequencies of a count variable decay towards its maximum, but the top of a scale is
        // frequent.
        let is_top = |index: &usize| {
            let (high, cell_count) = frequencies[*index];
            let beyond = &frequencies[index + 1..];
            let is_typo = |(number, _): &(f64, usize)| {
                let is_scale_digit =
                    |digit: u8| digit.is_ascii_digit() && f64::from(digit - b'0') <= high;
                *number >= f64::max(11.0, 2.0 * high - low + 1.0)
                    && number.to_string().bytes().all(is_scale_digit)
            };
            let is_common = cell_count >= (answer_count / 25).max(3)
                && sum_counts(beyond) <= (answer_count / 100).max(1);
            (beyond.is_empty() && !may_be_tail)
                || (high - low >= 2.0 && is_common && beyond.iter().all(is_typo))
        };
        let high = frequencies[(0..frequencies.len()).find(is_top)?].0;
        (low < high && RATING_RANGE.contains(&low) && RATING_RANGE.contains(&high))
            .then_some(Scale { low, high })
    }

    /// Returns the codes with a label such as "Don't know" that are outside the range of the valid
    /// answers. Such a code inside the range is a midpoint.
    pub fn list_labelled_non_answers(&self) -> Vec<Value> {
        let is_non_answer = |value: &Value| {
            value.as_text().is_some_and(|label| {
                label.contains(char::is_alphabetic) && likert_scales::is_non_answer(label)
            })
        };
        if !self
            .iter_entries()
            .any(|(value, _)| value.as_number().is_some() && is_non_answer(value))
        {
            return Vec::new();
        }
        let mut numeric_values: Vec<Value> = self
            .count_values(|value| value.as_number().is_some())
            .into_iter()
            .map(|(value, _)| value)
            .collect();
        let ends = (
            numeric_values
                .iter()
                .position(|value| !is_non_answer(value)),
            numeric_values
                .iter()
                .rposition(|value| !is_non_answer(value)),
        );
        if let (Some(first), Some(last)) = ends {
            numeric_values.drain(first..=last);
        }
        numeric_values
    }

    /// Returns the value labels in ascending order, if they belong to a known scale and their codes
    /// are in neither its order nor the reverse.
    pub fn find_misordered_labels(&self) -> Option<Vec<String>> {
        let labelled_values = self.count_entry_values(
            |value| matches!(value, Value::Labelled(_, label) if !likert_scales::is_non_answer(label)),
        );
        let mut labels: Vec<&str> = labelled_values
            .iter()
            .filter_map(|(value, _)| value.as_text())
            .collect();
        let sorted_labels =
            likert_scales::sort_labels(&labels).filter(|sorted_labels| *sorted_labels != labels)?;
        labels.reverse();
        (sorted_labels != labels).then(|| sorted_labels.into_iter().map(str::to_owned).collect())
    }
}
