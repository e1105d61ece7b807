//! Screens the numbers of a rating item against the scale of its block: the similar neighbouring
//! columns.
//!
//! The evidence against a number is on the scale of a log likelihood ratio.
//! `benches/data_checks.py` measures the error rates of the thresholds.

mod block;
mod item;
mod neighbours;

use block::Block;
use item::Item;
pub use neighbours::get_window;

use crate::data::ratings::{Scale, is_conventional_code};
use crate::data::{Dataset, Value};

const MIN_WARNING_EVIDENCE: f64 = 4.5;
const MIN_ERROR_EVIDENCE: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

impl Severity {
    fn from_evidence(evidence: f64) -> Option<Self> {
        match evidence {
            MIN_ERROR_EVIDENCE.. => Some(Self::Error),
            MIN_WARNING_EVIDENCE.. => Some(Self::Warning),
            _ => None,
        }
    }
}

/// The result for one rating item.
pub struct Screening<'a> {
    /// The range of the block's answers.
    pub scale: Scale,
    /// The block's columns, the item included, in file order.
    pub block: Vec<&'a str>,
    /// The item's numbers that are outside the scale and not in `not_missing`, in ascending order.
    pub findings: Vec<(f64, Severity)>,
}

impl Screening<'_> {
    pub fn get_severity(&self, number: f64) -> Option<Severity> {
        self.findings
            .iter()
            .find(|(other, _)| *other == number)
            .map(|(_, severity)| *severity)
    }

    pub fn list_numbers(&self, min_severity: Severity) -> Vec<f64> {
        self.findings
            .iter()
            .filter(|(_, severity)| *severity >= min_severity)
            .map(|(number, _)| *number)
            .collect()
    }
}

/// Returns `None` for a column that is not a rating item, such as a measurement or one of a table
/// of counts.
pub fn screen_column<'a>(dataset: &'a Dataset, name: &str) -> Option<Screening<'a>> {
    dataset
        .not_missing
        .as_ref()
        .filter(|_| !dataset.ordered_level_counts.contains_key(name))?;
    let item = Item::new(dataset, name)?;
    let block = Block::new(dataset, &item)?;
    let (low, high) = block.run;
    let is_integer_scale = item.compute_share(|number| number.fract() == 0.0) >= 0.8 && low < high;
    // Scale scores and other small measurements have no scale points, but a 99 among them is still
    // a code.
    let mut scale = if is_integer_scale {
        Scale {
            low: low as f64,
            high: high as f64,
        }
    } else {
        item.column.infer_rating_scale()?
    };

    let mut edge_findings = Vec::new();
    for codes in block.list_edge_codes() {
        if is_integer_scale
            && item.frequencies.sum_values(&codes) > 0.0
            && let Some(severity) = block.assess_edge_codes(&codes)
        {
            match codes[0] {
                code if code == low => scale.low += 1.0,
                code => scale.high = scale.high.min(code as f64 - 1.0),
            }
            edge_findings.extend(codes.iter().map(|code| (*code as f64, severity)));
        }
    }
    let assess_value = |value: &Value| match value.as_number()? {
        number if is_conventional_code(number) => Some(Severity::Error),
        number if (low as f64..=high as f64).contains(&number) => {
            // A label such as "0 = Never" marks a valid answer. One such as "Don't know" is
            // rejected by its text.
            let severities = edge_findings
                .iter()
                .filter(|(code, _)| *code == number)
                .map(|(_, severity)| *severity);
            severities
                .max()
                .filter(|_| matches!(value, Value::Number(_)))
        }
        number => is_integer_scale.then(|| block.assess_detached_value(number))?,
    };
    let values = item
        .column
        .count_entry_values(|value| dataset.is_undeclared(value, |_| true));
    let findings = Vec::from_iter(
        values
            .iter()
            .filter_map(|(value, _)| Some((value.as_number()?, assess_value(value)?))),
    );
    let block = block.items.iter().map(|item| item.name).collect();
    (is_integer_scale || !findings.is_empty()).then_some(Screening {
        scale,
        block,
        findings,
    })
}
