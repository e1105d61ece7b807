//! Checks new values against the fitted ranges only, so that the result for a row does not depend
//! on the other rows.

use super::Range;
use crate::data::ratings::{Scale, is_conventional_code};
use crate::data::{Column, Dataset, Rows, Value};
use crate::diagnostic::{ErrorCode, Fault};
use crate::stats::disclosure::compute_coarse_bounds;

/// The values of one column that are outside the fitted range or the fitted levels.
pub struct OutOfRangeValues {
    pub column: String,
    /// Each value, with its number of cells.
    pub answers: Vec<(Value, usize)>,
    /// The fitted range, for numbers, which are still scored. `None` for unseen levels, which are
    /// not.
    pub fitted_range: Option<Range>,
}

impl Range {
    /// `None` for a column without numbers.
    pub fn from_column(column: &str, prepared: &Column) -> Option<Self> {
        let rating = prepared.infer_rating_scale();
        let Scale { low, high } = rating.unwrap_or_else(|| {
            let read_number = prepared.build_reader(Value::as_number);
            let rows = Rows::All(prepared.len());
            rows.iter().filter_map(read_number).fold(
                Scale {
                    low: f64::MAX,
                    high: f64::MIN,
                },
                |scale, number| Scale {
                    low: scale.low.min(number),
                    high: scale.high.max(number),
                },
            )
        });
        let is_rating = rating.is_some() && low.fract() == 0.0 && high.fract() == 0.0;
        (low <= high).then(|| {
            let [low, high] = if is_rating {
                [low, high]
            } else {
                compute_coarse_bounds(low, high)
            };
            Self {
                column: column.to_owned(),
                low,
                high,
                is_rating,
            }
        })
    }

    /// Whether `number` is implausible: outside a rating scale, or far outside the range of a
    /// continuous variable.
    fn is_far(&self, number: f64) -> bool {
        let scale = Scale {
            low: self.low,
            high: self.high,
        };
        if self.is_rating {
            !scale.contains(number)
        } else {
            scale.is_far(number)
        }
    }

    /// Rejects a common missing-value code, such as 99, that is far outside the range. Returns the
    /// other implausible numbers, and the codes that are only slightly outside. Values in
    /// `not_missing` are accepted.
    pub(super) fn check_column(
        &self,
        dataset: &Dataset,
        not_missing: &[Value],
    ) -> Result<Option<OutOfRangeValues>, Fault> {
        let column = dataset.get_column(&self.column);
        let is_suspect = |value: &Value| {
            let is_outside = |number: &f64| !(self.low..=self.high).contains(number);
            value
                .as_number()
                .filter(is_outside)
                .is_some_and(|number| self.is_far(number) || is_conventional_code(number))
                && !not_missing.iter().any(|code| value.matches(code))
        };
        let answers = column.count_values(is_suspect);
        let is_code = |number: &f64| is_conventional_code(*number) && self.is_far(*number);
        let codes: Vec<f64> = answers
            .iter()
            .filter_map(|(answer, _)| answer.as_number().filter(is_code))
            .collect();
        if codes.is_empty() {
            let values = OutOfRangeValues {
                column: self.column.clone(),
                answers,
                fitted_range: Some(self.clone()),
            };
            return Ok((!values.answers.is_empty()).then_some(values));
        }
        let rows = column.find_rows(&dataset.select_all_rows(), |value| {
            value
                .as_number()
                .is_some_and(|number| codes.contains(&number))
        });
        let codes = codes
            .iter()
            .map(f64::to_string)
            .collect::<Vec<_>>()
            .join(", ");
        let problem = format!(
            "far outside the fitted range of {} to {}",
            self.low, self.high
        );
        Err(dataset
            .build_cell_fault(
                ErrorCode::UndeclaredCode,
                &self.column.clone().into(),
                &rows,
                &problem,
            )
            .with_help(format!(
                "under `data`, add `missing_codes = [{codes}]` if it is a missing value, or \
                 `not_missing = [{codes}]` if it is a valid one"
            )))
    }
}
