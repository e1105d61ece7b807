//! Decides which variables are ordinal. Only WLSMV has ordinal variables.

use super::rows::MAX_COARSE_LEVELS;
use super::specification::Specification;
use crate::analysis::sem::options::{Cfa, Estimator};
use crate::config::spanned::Name;
use crate::data::NumericColumn;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{quote_name, quote_names, select_plural};
use crate::stats::Sample;
use crate::stats::association::ordinal::{MAX_MIXED_LEVELS, MAX_ORDINAL_LEVELS, list_levels};
use crate::stats::casewise::Variable;
use crate::stats::sem::{ModelStructure, ParameterKey};

/// A variable is ordinal if `ordinal` lists it, or the model states its thresholds or its scale.
/// Without that key, the number of values decides for the others.
pub fn classify_variables(
    keys: &Cfa,
    specification: &Specification,
    columns: Vec<NumericColumn>,
    sample: &Sample,
) -> Result<Vec<Variable>, Fault> {
    let structure = &specification.model.structure;
    let mut variables: Vec<Variable> = (columns.into_iter())
        .map(|column| Variable {
            column,
            levels: Vec::new(),
        })
        .collect();
    if *keys.method != Estimator::Wlsmv {
        return Ok(variables);
    }
    let listed = keys.ordinal.as_ref().map_or(&[][..], |list| &list[..]);
    validate_list(listed, specification)?;
    if keys.ordinal.is_none() {
        infer_levels(&mut variables, structure, sample);
    }
    for i in structure.get_response_indices() {
        let column = &specification.columns[i];
        let entry = listed.iter().find(|entry| entry.value == column.value);
        let is_stated = specification.definition.statements.keys().any(|key| {
            matches!(*key, ParameterKey::Threshold(variable, _) | ParameterKey::Scale(variable) if variable == i)
        });
        if entry.is_some() || is_stated {
            variables[i].levels = list_levels(&variables[i].column, sample, MAX_ORDINAL_LEVELS).ok_or_else(|| {
                let message = format!(
                    "{} cannot be ordinal, because it has more than {MAX_ORDINAL_LEVELS} distinct values",
                    quote_name(column)
                );
                Fault::new(ErrorCode::Conflict, message)
                    .with_span(entry.unwrap_or(column).span)
                    .with_help("treat it as continuous, or merge its values in a `recode` step")
            })?;
        }
    }
    Ok(variables)
}

fn infer_levels(variables: &mut [Variable], structure: &ModelStructure, sample: &Sample) {
    // Long rating scales are ordinal too, unless some indicator is continuous.
    let are_all_ratings = (structure.get_response_indices()).all(|i| {
        !structure.is_indicator(i)
            || list_levels(&variables[i].column, sample, MAX_ORDINAL_LEVELS).is_some()
    });
    for (i, variable) in variables.iter_mut().enumerate() {
        let max_level_count = if structure.is_predictor(i) && !structure.is_endogenous(i) {
            continue;
        } else if structure.is_predictor(i) {
            // A mediator passes on its values, unless they are too few to be taken as continuous.
            MAX_COARSE_LEVELS
        } else if are_all_ratings && structure.is_indicator(i) {
            MAX_ORDINAL_LEVELS
        } else {
            MAX_MIXED_LEVELS
        };
        variable.levels =
            list_levels(&variable.column, sample, max_level_count).unwrap_or_default();
    }
}

/// Rejects an entry of `ordinal` that has no effect. The columns of a range or a pattern share its
/// span, and only one of them has to be a response.
fn validate_list(listed: &[Name], specification: &Specification) -> Result<(), Fault> {
    let responses = &specification.columns[specification.model.structure.get_response_indices()];
    let is_among =
        |entry: &Name, columns: &[Name]| columns.iter().any(|column| column.value == entry.value);
    let mut entries = listed.chunk_by(|a, b| a.span == b.span);
    let Some(unused) =
        entries.find(|entry| !entry.iter().any(|column| is_among(column, responses)))
    else {
        return Ok(());
    };
    let (reason, help) = if unused
        .iter()
        .any(|column| is_among(column, &specification.columns))
    {
        (
            select_plural(
                unused.len(),
                "which only predicts",
                "which the model does not explain",
            ),
            "remove it from `ordinal`: an exogenous variable enters with its own values",
        )
    } else {
        ("which the model does not use", "remove it from `ordinal`")
    };
    let message = format!(
        "`ordinal` has no effect on {}, {reason}",
        quote_names(unused)
    );
    Err(Fault::new(ErrorCode::UnusedKey, message)
        .with_span(unused[0].span)
        .with_help(help))
}
