//! Counts the levels of one active categorical variable.

use super::levels::{LevelDisclosure, is_small};
use super::merging::{Merger, plan_nominal_merger, plan_ordered_mergers};
use crate::data::ratings::is_conventional_code;
use crate::data::{Categories, Column, MISSING_LEVEL, Rows, Value};
use crate::stats::crossing::compute_level_sizes;
use crate::stats::{Sample, SampleSize};

/// The levels of one variable, with their sizes in the sample.
pub(super) struct LevelTally {
    pub(super) categories: Categories,
    pub(super) sizes: Vec<SampleSize>,
    /// The indices of the observed levels that are not passive, in ascending order.
    pub(super) active_levels: Vec<usize>,
}

impl LevelTally {
    pub(super) fn new(
        column: &Column,
        covered: &Rows,
        sample: &Sample,
        passive_values: &[Value],
    ) -> Self {
        let categories = Categories::new(column, covered);
        let sizes = compute_level_sizes(&categories, sample);
        let is_active = |level: &usize| {
            sizes[*level].n > 0.0
                && !passive_values
                    .iter()
                    .any(|value| categories.levels[*level].matches(value))
        };
        Self {
            active_levels: (0..sizes.len()).filter(is_active).collect(),
            categories,
            sizes,
        }
    }

    pub(super) fn is_active(&self, level: usize) -> bool {
        self.active_levels.binary_search(&level).is_ok()
    }

    pub(super) fn get_share(&self, level: usize) -> f64 {
        self.sizes[level].weight / self.sizes.iter().map(|size| size.weight).sum::<f64>()
    }

    /// The value of `level`, with its respondent count.
    pub(super) fn get_level_count(&self, level: usize) -> (Value, f64) {
        (self.categories.levels[level].clone(), self.sizes[level].n)
    }

    pub(super) fn list_observed_levels(&self) -> impl Iterator<Item = usize> {
        (0..self.sizes.len()).filter(|level| self.sizes[*level].n > 0.0)
    }

    /// The active levels other than `(missing)`.
    pub(super) fn list_response_levels(&self) -> impl Iterator<Item = usize> {
        self.active_levels
            .iter()
            .copied()
            .filter(|level| self.categories.levels[*level].as_text() != Some(MISSING_LEVEL))
    }

    /// Whether the response levels are numeric, with no gap to a missing-value code such as 99
    /// after 1 to 5.
    pub(super) fn is_ordered(&self) -> bool {
        const MAX_STEP: f64 = 50.0;
        let numbers: Option<Vec<f64>> = self
            .list_response_levels()
            .map(|level| self.categories.levels[level].as_number())
            .collect();
        let is_gap = |pair: &[f64]| {
            pair[1] - pair[0] > MAX_STEP && pair.iter().any(|number| is_conventional_code(*number))
        };
        numbers.is_some_and(|numbers| !numbers.windows(2).any(is_gap))
    }

    pub(super) fn plan_mergers(&self, threshold: f64) -> Vec<Merger> {
        let levels = Vec::from_iter(
            self.list_response_levels()
                .map(|level| self.categories.levels[level].clone()),
        );
        let shares = Vec::from_iter(
            self.list_response_levels()
                .map(|level| self.get_share(level)),
        );
        if self.is_ordered() {
            plan_ordered_mergers(&levels, &shares, threshold)
        } else {
            Vec::from_iter(plan_nominal_merger(&levels, &shares, threshold))
        }
    }

    /// An active level is always shown. A level that no fitted row has is classified by its row
    /// count in `column`.
    pub(super) fn classify_levels(
        &self,
        column: &Column,
        min_group_size: usize,
    ) -> Vec<LevelDisclosure> {
        let passive_counts = (0..self.sizes.len()).map(|level| {
            if self.is_active(level) {
                0.0
            } else {
                self.sizes[level].n
            }
        });
        let mut disclosures =
            LevelDisclosure::classify_groups(&Vec::from_iter(passive_counts), min_group_size);
        if self.sizes.iter().any(|size| size.n == 0.0) {
            for (value, row_count) in column.count_values(|value| !value.is_missing()) {
                if is_small(row_count as f64, min_group_size)
                    && let Ok(level) = self
                        .categories
                        .levels
                        .binary_search_by(|level| level.compare_levels(&value))
                    && self.sizes[level].n == 0.0
                {
                    disclosures[level] = LevelDisclosure::Small;
                }
            }
        }
        disclosures
    }
}
