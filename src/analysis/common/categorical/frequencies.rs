//! The frequencies and roles of the levels of an analysis's active categorical variables.

use super::levels::{LevelDisclosure, is_small};
use crate::analysis::common::geometric::chapter::aids::MAX_EXPANDED_ROWS;
use crate::document::{Cell, NumberFormat, ReportTable};
use crate::i18n::tr;
use crate::results::{
    Declare, DiffPolicy, Dimension, Disclosure, Recorder, ResultColumn, Sign, TableSpec,
    select_labels,
};
use crate::stats::SampleSize;
use crate::stats::geometric::rare::is_rare;

/// The levels of all variables in one sequence, which every level index refers to.
#[derive(Default)]
pub struct LevelFrequencies {
    pub variables: Vec<String>,
    /// `variable=level`, for each level.
    pub labels: Vec<String>,
    pub sizes: Vec<SampleSize>,
    pub disclosures: Vec<LevelDisclosure>,
    /// The indices of the levels that determine the axes, in ascending order.
    pub active_levels: Vec<usize>,
    /// The indices of the `(missing)` levels that some fitted row has.
    pub missing_levels: Vec<usize>,
    pub min_group_size: usize,
    pub sample_size: SampleSize,
}

/// An active level whose relative frequency is under the threshold of `rare`.
pub struct RareLevel {
    pub label: String,
    /// `None` for a level under `min_group_size`.
    pub share: Option<f64>,
}

impl LevelFrequencies {
    pub fn is_active(&self, level: usize) -> bool {
        self.active_levels.binary_search(&level).is_ok()
    }

    pub fn is_small(&self, level: usize) -> bool {
        is_small(self.sizes[level].n, self.min_group_size)
    }

    pub fn list_active_labels(&self) -> Vec<String> {
        select_labels(&self.labels, &self.active_levels)
    }

    /// The indices of the levels that some fitted row has, but that are not active.
    pub fn list_passive_levels(&self) -> Vec<usize> {
        (0..self.labels.len())
            .filter(|level| self.sizes[*level].n > 0.0 && !self.is_active(*level))
            .collect()
    }

    /// The indices of the levels whose labels may be published.
    pub fn list_labelled_levels(&self) -> Vec<usize> {
        (0..self.labels.len())
            .filter(|level| self.disclosures[*level] != LevelDisclosure::Small)
            .collect()
    }

    pub fn find_rare_levels(&self, threshold: f64) -> Vec<RareLevel> {
        let mut rare_levels = Vec::new();
        for &level in &self.active_levels {
            let share = self.sizes[level].weight / self.sample_size.weight;
            if is_rare(share, threshold) {
                let label = self.labels[level].clone();
                rare_levels.push(RareLevel {
                    label,
                    share: (!self.is_small(level)).then_some(share),
                });
            }
        }
        rare_levels
    }

    pub fn build_table(&self) -> FrequencyTable {
        let levels = self.list_labelled_levels();
        let sizes = levels.iter().map(|level| self.sizes[*level]);
        FrequencyTable {
            labels: select_labels(&self.labels, &levels),
            counts: sizes.clone().map(|size| size.n).collect(),
            percentages: sizes
                .map(|size| 100.0 * size.weight / self.sample_size.weight)
                .collect(),
            is_active: levels.iter().map(|level| self.is_active(*level)).collect(),
            is_weighted: self.sample_size.compute_effective_n() < self.sample_size.n,
        }
    }
}

/// The frequencies of the levels whose labels may be published.
pub struct FrequencyTable {
    pub labels: Vec<String>,
    pub counts: Vec<f64>,
    pub percentages: Vec<f64>,
    pub is_active: Vec<bool>,
    /// Whether `percentages` use unequal sampling weights.
    pub is_weighted: bool,
}

const LEVEL_FREQUENCIES: TableSpec = TableSpec {
    key: "level_frequencies",
    rows: Dimension::Level,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Screened,
    diff: DiffPolicy::Compared,
    description: "Each level's unweighted `count` and weighted `percent`. `active` is 1 for an \
                  active level, and else 0.",
};

impl Declare for FrequencyTable {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_column_table(
            LEVEL_FREQUENCIES,
            |table| Some(table.labels.clone()),
            [
                ResultColumn::new("count", Sign::Invariant, |table: &Self| {
                    Some(table.counts.clone())
                }),
                ResultColumn::new("percent", Sign::Invariant, |table: &Self| {
                    Some(table.percentages.clone())
                })
                .with_diff(DiffPolicy::Highlighted),
                ResultColumn::new("active", Sign::Invariant, |table: &Self| {
                    Some(table.is_active.iter().copied().map(f64::from).collect())
                }),
            ],
        );
    }
}

impl FrequencyTable {
    pub fn to_report_table(&self) -> ReportTable {
        let mut table = ReportTable::new(
            tr!("The frequency of each level."),
            tr!("Level"),
            &self.labels,
        )
        .with_numbers(tr!("People"), &self.counts, NumberFormat::Count)
        .with_numbers("%", &self.percentages, NumberFormat::Fixed(1));
        if self.is_active.contains(&false) {
            let roles = self
                .is_active
                .iter()
                .map(|is_active| if *is_active { "" } else { tr!("passive") });
            table = table.with_column(tr!("Role"), roles.map(Cell::from_text));
        }
        let find_first_row_of_variable = |label: &String| {
            self.labels
                .iter()
                .position(|other| other.split('=').next() == label.split('=').next())
        };
        table = table.with_row_groups(&Vec::from_iter(
            self.labels.iter().filter_map(find_first_row_of_variable),
        ));
        table.is_collapsed = self.labels.len() > MAX_EXPANDED_ROWS;
        if self.is_weighted {
            table.with_note(tr!("Percentages are weighted."))
        } else {
            table
        }
    }
}
