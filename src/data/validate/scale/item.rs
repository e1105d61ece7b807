//! The frequencies of the integers in a column that may be a rating item.

use std::collections::BTreeMap;

use crate::data::ratings::{RATING_RANGE, is_conventional_code};
use crate::data::{Column, Dataset};

/// The cell count of each integer in one or more columns.
#[derive(Default)]
pub(super) struct Frequencies(pub BTreeMap<i64, f64>);

impl Frequencies {
    pub(super) fn get(&self, number: i64) -> f64 {
        self.0.get(&number).copied().unwrap_or(0.0)
    }

    pub(super) fn sum_range(&self, numbers: impl std::ops::RangeBounds<i64>) -> f64 {
        self.0
            .range(numbers)
            .map(|(_, cell_count)| cell_count)
            .sum()
    }

    pub(super) fn sum_values(&self, numbers: &[i64]) -> f64 {
        numbers.iter().map(|number| self.get(*number)).sum()
    }

    /// Returns the longest run of consecutive integers around `start`.
    pub(super) fn extend_run(&self, start: i64) -> (i64, i64) {
        let find_end = |step: i64| {
            (1..)
                .map(|i| start + i * step)
                .find(|other| self.get(*other) == 0.0)
                .unwrap_or(start)
                - step
        };
        (find_end(-1), find_end(1))
    }

    /// Returns the most frequent integer in `RATING_RANGE`.
    pub(super) fn find_mode(&self) -> Option<i64> {
        let ratings = self
            .0
            .iter()
            .filter(|(number, _)| RATING_RANGE.contains(&(**number as f64)));
        ratings
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map(|(number, _)| *number)
    }

    pub(super) fn compute_variance(&self, (low, high): (i64, i64)) -> f64 {
        let compute_moment = |power: i32| {
            let terms = self
                .0
                .range(low..=high)
                .map(|(number, cell_count)| (*number as f64).powi(power) * cell_count);
            terms.sum::<f64>() / self.sum_range(low..=high)
        };
        compute_moment(2) - compute_moment(1).powi(2)
    }
}

/// A column of numbers with few distinct values.
pub(super) struct Item<'a> {
    pub name: &'a str,
    pub column: &'a Column,
    /// Whether it is one of the dataset's context columns, whose rows are those that were read.
    pub is_context: bool,
    pub frequencies: Frequencies,
    /// The cells that have a number other than a usual missing-value code.
    pub answer_count: f64,
}

impl<'a> Item<'a> {
    pub(super) fn new(dataset: &'a Dataset, name: &str) -> Option<Self> {
        let context_entry = || dataset.context.as_ref()?.columns.get_key_value(name);
        let (name, column) = dataset.columns.get_key_value(name).or_else(context_entry)?;
        let mut frequencies = Frequencies::default();
        let mut answer_count = 0.0;
        for (value, cell_count) in column.iter_entries().filter(|_| column.is_narrow()) {
            let Some(number) = value.as_number() else {
                continue;
            };
            answer_count += if is_conventional_code(number) {
                0.0
            } else {
                cell_count as f64
            };
            if number.fract() == 0.0 {
                *frequencies.0.entry(number as i64).or_default() += cell_count as f64;
            }
        }
        let is_context = !dataset.columns.contains_key(name);
        (answer_count > 0.0).then_some(Self {
            name,
            column,
            is_context,
            frequencies,
            answer_count,
        })
    }

    /// Returns the run of integers around its mode, if nearly all its answers could be ratings.
    pub(super) fn find_run(&self) -> Option<(i64, i64)> {
        let mode = self
            .frequencies
            .find_mode()
            .filter(|_| self.compute_share(|number| RATING_RANGE.contains(&number)) >= 0.8)?;
        let (low, high) = self.frequencies.extend_run(mode);
        (high as f64 <= *RATING_RANGE.end()).then_some((low, high))
    }

    pub(super) fn compute_share(&self, predicate: impl Fn(f64) -> bool) -> f64 {
        self.column
            .count_entry_cells(|value| value.as_number().is_some_and(&predicate)) as f64
            / self.answer_count
    }

    /// Counts its distinct values from 11 to 999, other than missing-value codes.
    pub(super) fn count_tail_values(&self) -> usize {
        self.frequencies
            .0
            .range(11..1000)
            .filter(|(number, _)| !is_conventional_code(**number as f64))
            .count()
    }
}
