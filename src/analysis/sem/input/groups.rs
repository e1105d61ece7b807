//! Splits a sample by `group`, and validates each part.

use super::rows::RowInput;
use super::specification::Specification;
use super::validation::{validate_row_count, validate_sample};
use crate::config::spanned::Name;
use crate::data::validate::repeated_ids;
use crate::data::{Categories, Dataset};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::{format_count, format_integer, quote_name};
use crate::stats::Sample;

const MAX_GROUPS: usize = 200;
/// The limit on the parameters of all groups together.
const MAX_TOTAL_PARAMETERS: usize = 40_000;
pub const MERGE_GROUP_HELP: &str =
    "exclude the group with `where`, or merge it with another in a `recode` step";

pub struct Group {
    /// `variable=level`
    pub label: String,
    pub sample: Sample,
}

pub(super) fn split_groups(
    rows: &RowInput,
    column: &Name,
    min_group_size: usize,
    specification: &Specification,
    dataset: &Dataset,
) -> Result<Vec<Group>, Faults> {
    // The levels include a group that lost all its rows to missing values, so that the error names
    // it.
    let categories = Categories::new(dataset.get_column(column), &rows.selection.active.rows);
    validate_group_count(rows, column, categories.levels.len(), specification)?;
    let codes = categories.collect_codes(dataset.select_all_rows().as_block());
    Faults::collect_results(categories.levels.iter().zip(0..).map(|(level, code)| {
        let group = Group {
            label: format!("{}={level}", column.value),
            sample: rows.sample.filter(|row| codes[row] == code),
        };
        validate_group(rows, &group, min_group_size, specification)
            .map_err(|fault| fault.with_span(column.span))?;
        Ok::<_, Fault>(group)
    }))
}

/// The number of ids that have rows in more than one of `groups`.
pub fn count_shared_ids(groups: &[Group], dataset: &Dataset) -> usize {
    let find_group = |row: usize| {
        groups
            .iter()
            .position(|group| group.sample.rows.contains(row))
    };
    let is_shared = |rows: &&Vec<usize>| {
        let mut indices = rows.iter().filter_map(|&row| find_group(row));
        indices
            .next()
            .is_some_and(|first| indices.any(|other| other != first))
    };
    repeated_ids::group_repeated_rows(dataset)
        .iter()
        .filter(is_shared)
        .count()
}

fn validate_group_count(
    rows: &RowInput,
    column: &Name,
    group_count: usize,
    specification: &Specification,
) -> Result<(), Fault> {
    let level_counts = rows.variables.iter().map(|variable| variable.levels.len());
    let max_groups = MAX_GROUPS
        .min(MAX_TOTAL_PARAMETERS / specification.model.structure.count_parameters(level_counts));
    let (code, help) = if group_count < 2 {
        (
            ErrorCode::TooFewValues,
            "invariance compares two or more groups: check `where`, or remove `group`".to_owned(),
        )
    } else if max_groups < 2 {
        let limit = format_integer(MAX_TOTAL_PARAMETERS);
        let help = format!(
            "even two groups would have over {limit} parameters: split the model into smaller ones"
        );
        (ErrorCode::Limit, help)
    } else if group_count > max_groups {
        let help = format!(
            "this model can compare up to {max_groups}: form fewer groups with a `cut` or \
             `recode` step"
        );
        (ErrorCode::Limit, help)
    } else if group_count > 2 && rows.sample.rows.len() / group_count <= rows.variables.len() {
        let help =
            "that leaves too few rows in each: form a few groups with a `cut` or `recode` step";
        (ErrorCode::TooFewRows, help.to_owned())
    } else {
        return Ok(());
    };
    let message = format!(
        "{} has {} in the rows that are used",
        quote_name(column),
        format_count(group_count, "value")
    );
    Err(Fault::new(code, message)
        .with_span(column.span)
        .with_help(help))
}

fn validate_group(
    rows: &RowInput,
    Group { label, sample }: &Group,
    min_group_size: usize,
    specification: &Specification,
) -> Result<(), Fault> {
    let help = if sample.rows.is_empty() {
        "each of its rows lacks an answer: remove the variable that is missing there, or exclude \
         the group"
    } else {
        MERGE_GROUP_HELP
    };
    validate_row_count(sample, rows.variables.len(), Some(label))
        .map_err(|fault| fault.with_help(help))?;
    // The results hold each group's loadings and factor means.
    if sample.compute_size().n < min_group_size as f64 {
        let size = format_count(sample.compute_size().n as usize, "person");
        let message = format!(
            "{} has {size}, under the `min_group_size` of {min_group_size}",
            quote_name(label)
        );
        let help = format!(
            "{MERGE_GROUP_HELP}; if no one could be identified, lower `min_group_size` under \
             `supplementary`"
        );
        return Err(Fault::new(ErrorCode::TooFewRows, message).with_help(help));
    }
    validate_sample(&rows.variables, sample, Some(label), specification)
}
