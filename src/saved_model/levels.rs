//! Maps values to the levels of a fitted categorical variable.

use super::disclosure::compute_digest;
use super::inputs::get_code_and_label;
use super::{Answer, CategoricalTerm, LabelledValue, Level};
use crate::data::{Categories, Column, Rows, Value};
use crate::numeric::Matrix;

impl From<&Value> for Answer {
    fn from(value: &Value) -> Self {
        match value {
            Value::Missing => Self::Missing,
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Labelled(code, label) => Self::Labelled(LabelledValue {
                code: *code,
                label: label.to_string(),
            }),
        }
    }
}

impl From<&Answer> for Value {
    fn from(answer: &Answer) -> Self {
        match answer {
            Answer::Missing => Self::Missing,
            Answer::Digest { digest } => Self::Text(digest.as_str().into()),
            Answer::Number(number) => Self::from_number(*number),
            Answer::Text(text) => Self::Text(text.as_str().into()),
            Answer::Labelled(LabelledValue { code, label }) => {
                Self::Labelled(*code, label.as_str().into())
            }
        }
    }
}

/// The level of each row of a column.
pub struct AssignedLevels {
    pub categories: Categories,
    /// For each level of `categories`, its index among the model's levels.
    pub indices: Vec<usize>,
    /// The number of the model's levels, some of which may not occur in the column.
    pub level_count: usize,
}

impl CategoricalTerm {
    /// `fitted` is `prepared` as the analysis coded it, possibly with merged levels. `weights` has
    /// a row for each of its levels. A level whose weights are not finite is omitted.
    pub fn from_column(
        column: &str,
        prepared: &Column,
        fitted: &Categories,
        weights: &Matrix,
    ) -> Self {
        let build_level = |(index, value): (usize, &Value)| Level {
            name: value.to_string(),
            answers: Vec::new(),
            weights: weights.row(index).collect(),
        };
        let mut levels: Vec<Level> = fitted.levels.iter().enumerate().map(build_level).collect();

        // All rows with the same value have the same fitted level. The last entry is for a missing
        // value.
        let rows = Rows::All(prepared.len());
        let answers = Categories::new(prepared, &rows);
        let answer_codes = answers.collect_codes(rows.as_block());
        let level_codes = fitted.collect_codes(rows.as_block());
        let mut level_by_answer = vec![Categories::MISSING; answers.levels.len() + 1];
        for (answer, level) in answer_codes.into_iter().zip(level_codes) {
            level_by_answer[(answer as usize).min(answers.levels.len())] = level;
        }
        for (answer, level) in answers
            .levels
            .iter()
            .chain([&Value::Missing])
            .zip(level_by_answer)
        {
            if let Some(level) = levels.get_mut(level as usize) {
                level.answers.push(answer.into());
            }
        }
        levels.retain(|level| level.weights.iter().all(|weight| weight.is_finite()));
        Self {
            column: column.to_owned(),
            levels,
        }
    }

    /// Adds a level `label` with zero weights for missing values, unless a level already has them.
    pub fn with_passive_missing_level(mut self, label: &str) -> Self {
        let mut answers = self.levels.iter().flat_map(|level| &level.answers);
        if !answers.any(|answer| matches!(answer, Answer::Missing)) {
            let weights = vec![0.0; self.levels.first().map_or(0, |level| level.weights.len())];
            self.levels.push(Level {
                name: label.to_owned(),
                answers: vec![Answer::Missing],
                weights,
            });
        }
        self
    }

    /// Returns a function from a value to the index of its level. `07` matches `7`, unless they are
    /// distinct levels.
    pub(super) fn build_level_finder(&self) -> impl Fn(&Value) -> Option<usize> + use<> {
        let get_exact_key = |value: &Value| {
            (
                value.as_number().map(f64::to_bits),
                value.as_text().map(str::to_owned),
            )
        };
        let get_number_key = |value: &Value| {
            value
                .as_number()
                .filter(|_| get_code_and_label(value).is_none())
                .map(f64::to_bits)
        };
        let mut by_value = foldhash::HashMap::default();
        let mut by_number = foldhash::HashMap::default();
        let mut by_digest = foldhash::HashMap::default();
        for (index, level) in self.levels.iter().enumerate() {
            for answer in &level.answers {
                if let Answer::Digest { digest } = answer {
                    by_digest.insert(digest.clone(), index);
                } else {
                    let value = Value::from(answer);
                    by_value.insert(get_exact_key(&value), index);
                    if let Some(number) = get_number_key(&value) {
                        by_number.insert(number, index);
                    }
                }
            }
        }
        move |value| {
            let index = by_value
                .get(&get_exact_key(value))
                .or_else(|| by_number.get(&get_number_key(value)?));
            index
                .or_else(|| by_digest.get(&compute_digest(value.as_text()?)))
                .copied()
        }
    }

    pub(super) fn assign_levels(&self, column: &Column) -> AssignedLevels {
        let find_level = self.build_level_finder();
        let numbered = column.map(|value| {
            find_level(value).map_or(Value::Missing, |level| Value::Number(level as f64))
        });
        let categories = Categories::new(&numbered, &Rows::All(column.len()));
        let indices = categories
            .levels
            .iter()
            .filter_map(Value::as_number)
            .map(|level| level as usize)
            .collect();
        AssignedLevels {
            categories,
            indices,
            level_count: self.levels.len(),
        }
    }
}
