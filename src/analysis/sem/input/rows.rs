//! Selects the rows and the columns that a model is fitted to.

use super::bootstrap::check_bootstrap_memory;
use super::groups::{Group, split_groups};
use super::invariance::validate_invariance_keys;
use super::memory::check_analysis_memory;
use super::ordinal::classify_variables;
use super::specification::Specification;
use super::validation::{
    suggest_more_rows, validate_estimator, validate_row_count, validate_sample,
};
use crate::analysis::common::selection::Selection;
use crate::analysis::sem::options::{Cfa, Missing, SemOptions};
use crate::data::Dataset;
use crate::diagnostic::Faults;
use crate::stats::Sample;
use crate::stats::association::ordinal::list_levels;
use crate::stats::casewise::Variable;
use crate::stats::sem::ModelStructure;

/// With more levels than this, treating an item as continuous causes little bias (Rhemtulla and
/// others, 2012).
pub(super) const MAX_COARSE_LEVELS: usize = 4;
/// A larger share of excluded respondents raises a warning.
const MAX_EXCLUDED_SHARE: f64 = 0.2;

pub struct RowInput {
    pub options: SemOptions,
    pub variables: Vec<Variable>,
    pub selection: Selection,
    /// The selected rows that have a group, complete or not.
    pub eligible: Sample,
    pub sample: Sample,
    pub exclusions: Exclusions,
    /// Empty without `group`.
    pub groups: Vec<Group>,
}

/// The counts of selected respondents who are not in the sample. Each respondent is in one count.
#[derive(Clone, Copy, Default)]
pub struct Exclusions {
    /// Those with a missing value in `group`.
    pub ungrouped_count: f64,
    /// The others, with missing values in the model's variables.
    pub incomplete_count: f64,
}

impl Exclusions {
    pub fn is_large(self, sample_size: f64) -> bool {
        self.compute_share(self.ungrouped_count + self.incomplete_count, sample_size)
            > MAX_EXCLUDED_SHARE
    }

    /// `respondent_count` as a share of all selected respondents.
    pub fn compute_share(self, respondent_count: f64, sample_size: f64) -> f64 {
        respondent_count / (self.ungrouped_count + self.incomplete_count + sample_size)
    }
}

impl RowInput {
    /// As `select`, and also checks that the analysis fits in memory.
    pub fn read(
        keys: &Cfa,
        specification: &Specification,
        dataset: &Dataset,
    ) -> Result<Self, Faults> {
        let rows = Self::select_rows(keys, specification, dataset)?;
        check_analysis_memory(&specification.definition, &rows)
            .map_err(|fault| fault.with_span(keys.method.span))?;
        check_bootstrap_memory(keys, &specification.definition, &rows)?;
        validate_invariance_keys(keys, &rows, specification)?;
        specification.validate_with_rows(keys, &rows)?;
        Ok(rows)
    }

    /// Selects the rows, and finds every error in them that shows without estimation.
    pub(super) fn select_rows(
        keys: &Cfa,
        specification: &Specification,
        dataset: &Dataset,
    ) -> Result<Self, Faults> {
        let structure = &specification.model.structure;
        let selection = Selection::new(dataset, &keys.common.filters, &keys.supplementary.filters)?;
        let columns = Faults::collect_results(
            specification
                .columns
                .iter()
                .map(|column| dataset.read_numbers(column, &selection.covered)),
        )?;
        let eligible = match &keys.group {
            Some(group) => selection.active.filter(
                dataset
                    .get_column(group)
                    .build_reader(|value| !value.is_missing()),
            ),
            None => selection.active.clone(),
        };
        let sample = match keys.missing() {
            Missing::Listwise => eligible.select_complete_rows(&columns),
            Missing::Fiml | Missing::Pairwise => (eligible
                .select_complete_rows(&columns[structure.get_exogenous_indices()]))
            .filter(|row| {
                columns[structure.get_response_indices()]
                    .iter()
                    .any(|column| !column.get(row).is_nan())
            }),
        };
        let options = keys.to_options(sample.has_sampling_weights());
        let variables = classify_variables(keys, specification, columns, &sample)?;
        let exclusions = Exclusions {
            ungrouped_count: selection.active.compute_size().n - eligible.compute_size().n,
            incomplete_count: eligible.compute_size().n - sample.compute_size().n,
        };
        let mut rows = Self {
            options,
            variables,
            selection,
            eligible,
            sample,
            exclusions,
            groups: Vec::new(),
        };
        validate_row_count(&rows.sample, rows.variables.len(), None).map_err(|fault| {
            fault.with_help(suggest_more_rows(keys, &rows, specification, dataset))
        })?;
        validate_sample(&rows.variables, &rows.sample, None, specification)?;
        validate_estimator(keys, &rows, specification)?;
        if let Some(group) = &keys.group {
            rows.groups = split_groups(
                &rows,
                group,
                keys.supplementary.min_group_size(),
                specification,
                dataset,
            )?;
        }
        Ok(rows)
    }

    /// The number of thresholds, means, variances, slopes and correlations that WLSMV fits in one
    /// group.
    pub fn count_statistics(&self, structure: &ModelStructure) -> usize {
        let responses = &self.variables[structure.get_response_indices()];
        let count_univariate =
            |variable: &Variable| variable.levels.len().max(3) - 1 + structure.exogenous_count;
        responses.iter().map(count_univariate).sum::<usize>()
            + responses.len() * (responses.len() - 1) / 2
    }

    /// Whether `variable` has at most `max_level_count` distinct values in the sample.
    pub fn has_few_levels(&self, variable: usize, max_level_count: usize) -> bool {
        list_levels(
            &self.variables[variable].column,
            &self.sample,
            max_level_count,
        )
        .is_some()
    }

    /// The indicators that are fitted as continuous despite having few levels.
    pub fn find_coarse_items(&self, structure: &ModelStructure) -> Vec<usize> {
        let is_coarse = |&item: &usize| {
            structure.is_indicator(item)
                && !self.variables[item].is_ordinal()
                && self.has_few_levels(item, MAX_COARSE_LEVELS)
        };
        structure.get_response_indices().filter(is_coarse).collect()
    }
}
