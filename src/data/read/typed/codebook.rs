//! Applies a variable's value labels, declared missing values and date format to its stored codes.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::temporal::TimeScale;
use crate::data::{Column, MissingCells, Value};
use crate::files::text::normalize_text;

#[derive(Default)]
pub struct Codebook {
    /// Each code with its label. A text code stays the cell's value, so its label serves only
    /// `not_missing`.
    pub labels: Vec<(Value, String)>,
    /// A single missing number is a range too.
    pub missing_ranges: Vec<RangeInclusive<f64>>,
    /// The missing codes that are stored as text.
    pub missing_texts: Vec<Value>,
    pub time_scale: Option<TimeScale>,
}

impl Codebook {
    /// Returns the decoded column, and the cell count of each missing code that is not in
    /// `not_missing`.
    pub fn decode_column(
        &self,
        column: Column,
        not_missing: &[Value],
    ) -> (Column, Vec<MissingCells>) {
        let labelled_values = self.index_numeric_labels();
        let decode_code = |code: &Value| match (code, self.time_scale) {
            (Value::Number(number), Some(time_scale)) => time_scale.convert_float(*number),
            (Value::Number(number), None) => labelled_values
                .get(&number.to_bits())
                .unwrap_or(code)
                .clone(),
            _ => code.clone(),
        };
        let is_retained = |code: &Value| {
            let labels = self
                .labels
                .iter()
                .filter(|(labelled_code, _)| labelled_code == code);
            let mut aliases = [code.clone(), decode_code(code)]
                .into_iter()
                .chain(labels.map(|(_, label)| Value::Text(normalize_text(label).into())));
            aliases.any(|alias| not_missing.iter().any(|value| alias.matches(value)))
        };
        let is_missing = |code: &Value| {
            self.is_declared_missing(code) && (not_missing.is_empty() || !is_retained(code))
        };

        let may_have_missing_numbers = !self.missing_ranges.is_empty()
            || self.missing_texts.iter().any(|code| !code.is_text());
        let missing_counts = if may_have_missing_numbers {
            column.count_values(is_missing)
        } else {
            column.count_entry_values(is_missing)
        };
        if labelled_values.is_empty() && missing_counts.is_empty() && self.time_scale.is_none() {
            return (column, Vec::new());
        }
        let mut missing_cells = Vec::new();
        for (code, cells) in missing_counts {
            let code = if self.time_scale.is_some() {
                decode_code(&code)
            } else {
                code
            };
            missing_cells.push(MissingCells {
                column: String::new(),
                code: code.to_string(),
                cells,
            });
        }
        (
            column.map(|code| {
                if is_missing(code) {
                    Value::Missing
                } else {
                    decode_code(code)
                }
            }),
            missing_cells,
        )
    }

    fn is_declared_missing(&self, code: &Value) -> bool {
        code.as_number().is_some_and(|number| {
            self.missing_ranges
                .iter()
                .any(|range| range.contains(&number))
        }) || (!code.is_missing() && self.missing_texts.contains(code))
    }

    /// Returns the labelled value of each numeric code, by the code's bits.
    fn index_numeric_labels(&self) -> HashMap<u64, Value> {
        let mut labels = HashMap::default();
        for (code, label) in &self.labels {
            if let (Value::Number(code), label) = (code, normalize_text(label))
                && !label.is_empty()
            {
                labels.insert(code.to_bits(), label);
            }
        }
        let mut code_counts = HashMap::<&str, usize>::default();
        for label in labels.values() {
            *code_counts.entry(label).or_default() += 1;
        }
        let mut values = HashMap::default();
        for (&bits, label) in &labels {
            let code = f64::from_bits(bits);
            // Two codes with one label must stay two levels.
            let label = if code_counts[&**label] > 1 {
                format!("{label} ({code})")
            } else {
                label.to_string()
            };
            values.insert(bits, Value::Labelled(code, label.into()));
        }
        values
    }
}
