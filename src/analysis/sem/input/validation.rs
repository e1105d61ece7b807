//! Validates the selected rows, in the whole sample or in the group that `group_label` names.

use super::alternatives::find_missing_alternative;
use super::groups::MERGE_GROUP_HELP;
use super::rows::{Exclusions, RowInput};
use super::specification::Specification;
use crate::analysis::sem::errors::format_group_suffix;
use crate::analysis::sem::options::{Cfa, Estimator, Missing};
use crate::config::spanned::Name;
use crate::data::Dataset;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{
    format_count, format_decimal, format_integer, format_list, quote_alternatives, quote_name,
    quote_names, select_plural,
};
use crate::stats::Sample;
use crate::stats::association::ordinal::{MAX_MIXED_LEVELS, MAX_ORDINAL_LEVELS, list_levels};
use crate::stats::casewise::Variable;

/// WLSMV holds the asymptotic covariance matrix of its statistics.
const MAX_WLSMV_STATISTICS: usize = 8000;
/// MLR under FIML holds the Hessian of all the means and covariances.
const MAX_ROBUST_FIML_VARIABLES: usize = 80;

/// Requires more rows than variables. The caller adds the help.
pub fn validate_row_count(
    sample: &Sample,
    variable_count: usize,
    group_label: Option<&str>,
) -> Result<(), Fault> {
    if sample.rows.len() > variable_count {
        return Ok(());
    }
    let message = format!(
        "{} need at least {} rows, and {} can be used{}",
        format_count(variable_count, "variable"),
        variable_count + 1,
        format_integer(sample.rows.len()),
        format_group_suffix(group_label)
    );
    Err(Fault::new(ErrorCode::TooFewRows, message))
}

/// The help for a sample with too few rows, by the cause of the exclusions.
pub fn suggest_more_rows(
    keys: &Cfa,
    rows: &RowInput,
    specification: &Specification,
    dataset: &Dataset,
) -> String {
    let Exclusions {
        ungrouped_count,
        incomplete_count,
    } = rows.exclusions;
    if let Some(group) = &keys.group
        && ungrouped_count > incomplete_count
    {
        let respondents = format_count(ungrouped_count as usize, "person");
        return format!(
            "{} is missing for {respondents}: remove `group`",
            quote_name(group)
        );
    }
    let selected = &rows.selection.active.rows;
    let count_missing = |variable: &Variable| {
        selected
            .iter()
            .filter(|&row| variable.column.get(row).is_nan())
            .count()
    };
    let missing_counts = specification
        .columns
        .iter()
        .zip(rows.variables.iter().map(count_missing));
    let max_missing = missing_counts
        .rev()
        .max_by_key(|(_, missing_count)| *missing_count);
    let Some((column, missing_count)) = max_missing.filter(|_| incomplete_count > 0.0) else {
        return "use fewer variables, or more rows".to_owned();
    };
    let alternative = find_missing_alternative(keys, rows, specification, dataset);
    format!(
        "{} is missing in {} of {}: remove it from the model{}",
        quote_name(column),
        format_integer(missing_count),
        format_count(selected.len(), "row"),
        alternative
            .map(|alternative| format!(", or use {}", alternative.format_keys()))
            .unwrap_or_default()
    )
}

/// Checks the weights and each variable's values.
pub fn validate_sample(
    variables: &[Variable],
    sample: &Sample,
    group_label: Option<&str>,
    specification: &Specification,
) -> Result<(), Fault> {
    let effective_size = sample.compute_size().compute_effective_n();
    // The same minimum as for the row count. The margin allows for rounding in equal weights.
    if effective_size < (variables.len() + 1) as f64 - 1e-6 {
        let message = format!(
            "the weights{} are so unequal that {} have an effective sample size of {}, and {} \
             need at least {}",
            format_group_suffix(group_label),
            format_count(sample.rows.len(), "row"),
            format_decimal(effective_size, 1),
            format_count(variables.len(), "variable"),
            variables.len() + 1
        );
        return Err(Fault::new(ErrorCode::TooFewRows, message)
            .with_help("look for a weight that is far too large"));
    }
    validate_variation(variables, sample, group_label, &specification.columns)?;
    match group_label {
        Some(label) => validate_levels(variables, sample, label, &specification.columns),
        None => Ok(()),
    }
}

/// Reports all the variables that are constant or entirely missing in `sample` in one error.
fn validate_variation(
    variables: &[Variable],
    sample: &Sample,
    group_label: Option<&str>,
    columns: &[Name],
) -> Result<(), Fault> {
    let invalid: Vec<(&Variable, &Name)> = variables
        .iter()
        .zip(columns)
        .filter(|(variable, _)| !variable.column.has_variation(&sample.rows))
        .collect();
    let Some((_, first)) = invalid.first() else {
        return Ok(());
    };
    let describe_columns = |is_all_missing: bool, singular: &str, plural: &str| {
        let columns: Vec<&Name> = (invalid.iter())
            .filter(|(variable, _)| {
                sample
                    .rows
                    .iter()
                    .all(|row| variable.column.get(row).is_nan())
                    == is_all_missing
            })
            .map(|(_, column)| *column)
            .collect();
        (!columns.is_empty()).then(|| {
            format!(
                "{} {}",
                quote_names(&columns),
                select_plural(columns.len(), singular, plural)
            )
        })
    };
    let problems = [
        describe_columns(false, "does not vary", "do not vary"),
        describe_columns(true, "has no answer", "have no answer"),
    ];
    let message = format_list(problems.into_iter().flatten()) + &format_group_suffix(group_label);
    let mut help = format!(
        "remove {} from the model",
        select_plural(invalid.len(), "it", "them")
    );
    if group_label.is_some() {
        help += &format!(", or {MERGE_GROUP_HELP}");
    }
    Err(Fault::new(ErrorCode::ConstantVariable, message)
        .with_span(first.span)
        .with_help(help))
}

/// Reports all the levels of ordinal variables that a group's `sample` lacks in one error.
fn validate_levels(
    variables: &[Variable],
    sample: &Sample,
    group_label: &str,
    columns: &[Name],
) -> Result<(), Fault> {
    let mut problems = Vec::new();
    for (variable, column) in variables
        .iter()
        .zip(columns)
        .filter(|(variable, _)| variable.is_ordinal())
    {
        let Some(observed) = list_levels(&variable.column, sample, MAX_ORDINAL_LEVELS) else {
            continue;
        };
        let unobserved: Vec<String> = variable
            .levels
            .iter()
            .filter(|level| !observed.contains(level))
            .map(f64::to_string)
            .collect();
        if !unobserved.is_empty() {
            problems.push(format!(
                "{} to {}",
                quote_alternatives(unobserved),
                quote_name(column)
            ));
        }
    }
    if problems.is_empty() {
        return Ok(());
    }
    let message = format!(
        "nobody in {} gave the answer {}, so thresholds cannot be compared",
        quote_name(group_label),
        format_list(problems)
    );
    let help = format!(
        "merge each such answer with an adjacent one in a `recode` step; or {MERGE_GROUP_HELP}"
    );
    Err(Fault::new(ErrorCode::UnusedAnswer, message).with_help(help))
}

pub fn validate_estimator(
    keys: &Cfa,
    rows: &RowInput,
    specification: &Specification,
) -> Result<(), Fault> {
    let variable_count = rows.variables.len();
    match (rows.options.estimator, rows.options.missing) {
        (Estimator::Wlsmv, _) => validate_wlsmv(keys, rows, specification),
        (Estimator::Mlr, Missing::Fiml) if variable_count > MAX_ROBUST_FIML_VARIABLES => {
            let message = format!(
                "robust errors under `fiml` take up to {MAX_ROBUST_FIML_VARIABLES} variables, and \
                 the model has {variable_count}"
            );
            let help = "remove `missing`, or split the model into smaller ones";
            Err(Fault::new(ErrorCode::Limit, message)
                .with_span(keys.method.span)
                .with_help(help))
        }
        _ => Ok(()),
    }
}

fn validate_wlsmv(keys: &Cfa, rows: &RowInput, specification: &Specification) -> Result<(), Fault> {
    let structure = &specification.model.structure;
    let columns = &specification.columns;
    let is_ordinal = |i: usize| rows.variables[i].is_ordinal();
    if !rows.variables.iter().any(Variable::is_ordinal) {
        let continuous_items = structure
            .get_response_indices()
            .filter(|&i| structure.is_indicator(i) && !rows.has_few_levels(i, MAX_ORDINAL_LEVELS));
        let examples = quote_names(continuous_items.take(3).map(|i| &columns[i]));
        let message = format!(
            "`wlsmv` needs an ordinal variable, but every indicator and outcome has more than \
             {MAX_MIXED_LEVELS} distinct values or predicts another variable"
        );
        let mut help =
            "use `method = \"mlr\"`, or list the ordinal variables in `ordinal`".to_owned();
        if !examples.is_empty() {
            help += &format!(
                "; longer scales count as ordinal only without continuous indicators such as \
                 {examples}"
            );
        }
        return Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(keys.method.span)
            .with_help(help));
    }
    // The variance of a binary variable is a function of its mean, so their asymptotic covariance
    // matrix is singular.
    if let Some(binary) = structure
        .get_response_indices()
        .find(|&i| !is_ordinal(i) && rows.has_few_levels(i, 2))
    {
        let column = &columns[binary];
        let message = format!(
            "under `wlsmv`, the binary variable {} must be ordinal or exogenous",
            quote_name(column)
        );
        let help = if keys.ordinal.is_some() {
            "add it to `ordinal`, to model its latent response"
        } else {
            "list it in `ordinal` with every other ordinal variable, to model its latent response; \
             or use `method = \"mlr\"`"
        };
        return Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(column.span)
            .with_help(help));
    }
    // In `model`, stated values can identify such a factor.
    if keys.model.is_none()
        && let Some(item) = structure
            .get_response_indices()
            .find(|&i| structure.is_single_indicator(i) && is_ordinal(i))
    {
        let column = &columns[item];
        let message = format!(
            "the model is not identified: the ordinal item {} is the only indicator of its factor",
            quote_name(column)
        );
        let help = "give the factor more items, or use the column itself in `regressions`";
        return Err(Fault::new(ErrorCode::Unidentified, message)
            .with_span(column.span)
            .with_help(help));
    }
    let statistic_count = rows.count_statistics(structure);
    if statistic_count > MAX_WLSMV_STATISTICS {
        let message = format!(
            "`wlsmv` takes up to {} thresholds and correlations, and these items have {}",
            format_integer(MAX_WLSMV_STATISTICS),
            format_integer(statistic_count)
        );
        let help = "use `method = \"mlr\"`, or split the model into smaller ones";
        return Err(Fault::new(ErrorCode::Limit, message)
            .with_span(keys.method.span)
            .with_help(help));
    }
    Ok(())
}
