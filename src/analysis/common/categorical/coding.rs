//! Codes the active categorical variables as levels, and decides which levels are merged, passive
//! or withheld.

use rayon::prelude::*;

use super::columns::{
    describe_variable, find_unmatched_levels, list_passive_values, reject_identifier,
};
use super::frequencies::LevelFrequencies;
use super::levels::{LevelDisclosure, WithheldLevels, is_small};
use super::memory;
use super::merging::AppliedMerger;
use super::options::{MissingPolicy, RareAction, RarePolicy};
use super::small_levels::SmallLevels;
use super::tally::LevelTally;
use crate::analysis::common::geometric::options::Levels;
use crate::analysis::common::geometric::plot_data::Variable;
use crate::config::spanned::Name;
use crate::data::{Categories, Column, Dataset, MISSING_LEVEL, Rows, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::format_integer;
use crate::results::select_labels;
use crate::stats::Sample;
use crate::stats::geometric::rare::is_rare;

/// The Burt table of more levels takes too long to decompose.
const MAX_LEVELS: usize = 3000;

#[derive(Clone, Copy)]
pub struct CodingOptions<'a> {
    pub missing: MissingPolicy,
    pub rare: RarePolicy,
    pub passive_levels: &'a Levels,
    pub min_group_size: usize,
}

/// The active categorical variables that have at least two levels.
#[derive(Default)]
pub struct CodedVariables {
    pub categories: Vec<Categories>,
    pub descriptions: Vec<Variable>,
    pub frequencies: LevelFrequencies,
    pub diagnostics: CodingDiagnostics,
}

/// What the coding changed or omitted.
#[derive(Default)]
pub struct CodingDiagnostics {
    pub mergers: Vec<AppliedMerger>,
    /// The variables that were omitted because they have one level.
    pub constant_variables: Vec<String>,
    /// The levels that no fitted row has.
    pub empty_levels: Vec<String>,
    /// The values of `supplementary.levels` that no row has.
    pub unmatched_levels: Vec<String>,
    pub withheld_levels: WithheldLevels,
    pub small_levels: Vec<SmallLevels>,
}

impl CodedVariables {
    /// Codes `columns` on the `covered` rows, and counts their levels in `sample`. Under listwise
    /// deletion, `sample` must be complete.
    pub fn read(
        dataset: &Dataset,
        columns: &[Name],
        covered: &Rows,
        sample: &Sample,
        options: CodingOptions,
    ) -> Result<Self, Faults> {
        let mut coded = Self::default();
        coded.diagnostics.unmatched_levels =
            find_unmatched_levels(dataset, options.passive_levels)?;
        coded.frequencies.sample_size = sample.compute_size();
        coded.frequencies.min_group_size = options.min_group_size;
        memory::check_coding(dataset, columns)?;
        let variables: Vec<_> = columns
            .par_iter()
            .map(|column| CodedVariable::read(dataset, column, covered, sample, options))
            .collect();
        for (name, variable) in columns.iter().zip(Faults::collect_results(variables)?) {
            coded.add_variable(name, dataset.get_column(name), variable, options);
        }
        let level_count = coded.frequencies.labels.len();
        if level_count > MAX_LEVELS {
            let message = format!(
                "the active variables have {} levels, and the limit is {}",
                format_integer(level_count),
                format_integer(MAX_LEVELS)
            );
            return Err(Fault::new(ErrorCode::Limit, message)
                .with_span(columns[0].span)
                .with_help("merge levels, or analyse fewer variables")
                .into());
        }
        Ok(coded)
    }

    fn add_variable(
        &mut self,
        name: &str,
        column: &Column,
        variable: CodedVariable,
        options: CodingOptions,
    ) {
        let Self {
            frequencies,
            diagnostics,
            ..
        } = self;
        let withheld_parts = variable
            .mergers
            .iter()
            .flat_map(|merger| &merger.withheld_parts);
        let withheld_labels = Vec::from_iter(withheld_parts.map(|part| format!("{name}={part}")));
        diagnostics.withheld_levels.add_variable(
            name,
            &withheld_labels,
            &vec![LevelDisclosure::Small; withheld_labels.len()],
        );
        let tally = &variable.tally;
        if tally.list_observed_levels().count() < 2 {
            diagnostics.constant_variables.push(name.to_owned());
            diagnostics.mergers.extend(variable.mergers);
            return;
        }
        let description =
            describe_variable(name, &tally.categories.levels, tally.is_ordered(), true);
        let disclosures = tally.classify_levels(column, options.min_group_size);
        diagnostics
            .withheld_levels
            .add_variable(name, &description.labels, &disclosures);
        let offset = frequencies.labels.len();
        for (level, size) in tally.sizes.iter().enumerate() {
            let is_missing = description.levels[level] == MISSING_LEVEL;
            if is_missing && size.n > 0.0 {
                frequencies.missing_levels.push(offset + level);
            } else if !is_missing
                && size.n == 0.0
                && disclosures[level] == LevelDisclosure::Published
            {
                diagnostics
                    .empty_levels
                    .push(description.labels[level].clone());
            }
        }
        if let Some(small_levels) = variable.find_small_levels(&description, options) {
            diagnostics.small_levels.push(small_levels);
        }
        frequencies.variables.push(name.to_owned());
        frequencies.labels.extend_from_slice(&description.labels);
        frequencies.sizes.extend_from_slice(&tally.sizes);
        frequencies.disclosures.extend(disclosures);
        frequencies
            .active_levels
            .extend(tally.active_levels.iter().map(|level| offset + level));
        diagnostics.mergers.extend(variable.mergers);
        self.descriptions.push(description);
        self.categories.push(variable.tally.categories);
    }
}

/// One variable after `missing` and `rare` were applied.
struct CodedVariable {
    tally: LevelTally,
    mergers: Vec<AppliedMerger>,
    /// The active non-missing levels before any merger, with their respondent counts.
    unmerged_counts: Vec<(Value, f64)>,
}

impl CodedVariable {
    fn read(
        dataset: &Dataset,
        name: &Name,
        covered: &Rows,
        sample: &Sample,
        options: CodingOptions,
    ) -> Result<Self, Fault> {
        let missing_level = Value::Text(MISSING_LEVEL.into());
        let mut passive_values = list_passive_values(options.passive_levels, name);
        let mut column = dataset.get_column(name).clone();
        if options.missing != MissingPolicy::Listwise {
            column = column.map_entries(|value| {
                if value.is_missing() {
                    &missing_level
                } else {
                    value
                }
                .clone()
            });
        }
        if options.missing == MissingPolicy::Passive {
            passive_values.push(missing_level);
        }
        let mut tally = LevelTally::new(&column, covered, sample, &passive_values);
        let respondent_count = tally
            .active_levels
            .iter()
            .map(|level| tally.sizes[*level].n)
            .sum();
        reject_identifier(name, tally.active_levels.len(), respondent_count)?;

        let threshold = options.rare.below;
        if options.rare.action == RareAction::Passive {
            let active_levels = tally.active_levels.iter().copied();
            tally.active_levels = active_levels
                .filter(|level| !is_rare(tally.get_share(*level), threshold))
                .collect();
        }
        let unmerged_counts = Vec::from_iter(
            tally
                .list_response_levels()
                .map(|level| tally.get_level_count(level)),
        );
        let planned = if options.rare.action == RareAction::Merge {
            tally.plan_mergers(threshold)
        } else {
            Vec::new()
        };
        if !planned.is_empty() {
            let merge_value = |value: &Value| {
                let merger = planned.iter().find(|merger| merger.parts.contains(value));
                merger.map_or(value, |merger| &merger.merged).clone()
            };
            tally = LevelTally::new(&column.map(merge_value), covered, sample, &passive_values);
        }
        let mut mergers = Vec::new();
        for merger in planned {
            let (named_parts, withheld_parts) =
                merger.split_parts(&unmerged_counts, options.min_group_size);
            let is_still_rare = tally.active_levels.iter().any(|level| {
                tally.categories.levels[*level] == merger.merged
                    && is_rare(tally.get_share(*level), threshold)
            });
            mergers.push(AppliedMerger {
                variable: name.value.clone(),
                merged: merger.merged.to_string(),
                named_parts,
                withheld_parts,
                is_still_rare,
            });
        }
        Ok(Self {
            tally,
            mergers,
            unmerged_counts,
        })
    }

    /// The small levels that the active coordinates disclose, if there are any.
    fn find_small_levels(
        &self,
        description: &Variable,
        options: CodingOptions,
    ) -> Option<SmallLevels> {
        let tally = &self.tally;
        let get_count = |level: &usize| tally.sizes[*level].n;
        let is_missing = |level: &usize| description.levels[*level] == MISSING_LEVEL;
        let passive_levels = Vec::from_iter(
            tally
                .list_observed_levels()
                .filter(|level| !tally.is_active(*level)),
        );
        let passive_count: f64 = passive_levels.iter().map(get_count).sum();
        let has_small_passive_total = is_small(passive_count, options.min_group_size);
        let small = tally
            .active_levels
            .iter()
            .filter(|level| is_small(get_count(level), options.min_group_size));
        let labels = select_labels(&description.labels, small);
        if labels.is_empty() && !has_small_passive_total {
            return None;
        }
        let mut level_counts = self.unmerged_counts.clone();
        let mut has_private_text = self
            .mergers
            .iter()
            .any(|merger| !merger.withheld_parts.is_empty());
        if has_small_passive_total {
            for level in passive_levels.iter().filter(|level| !is_missing(level)) {
                level_counts.push(tally.get_level_count(*level));
                has_private_text = true;
            }
            level_counts.sort_by(|(left, _), (right, _)| left.compare_levels(right));
        }
        let missing_group_size = match options.missing {
            MissingPolicy::Listwise => None,
            MissingPolicy::Passive if !has_small_passive_total => Some(passive_count),
            _ => Some(
                tally
                    .list_observed_levels()
                    .filter(is_missing)
                    .map(|level| get_count(&level))
                    .sum(),
            ),
        };
        let variable = description.name.clone();
        Some(SmallLevels {
            variable,
            labels,
            level_counts,
            has_private_text,
            has_small_passive_total,
            missing_group_size,
        })
    }
}
