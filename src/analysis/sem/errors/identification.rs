//! The error of a model that no data could identify.

use super::parameters::{describe_parameters, list_involved_factors, list_paths};
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::syntax::format_name;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{format_count, quote_name, quote_names, select_plural};
use crate::stats::sem::{
    IdentificationError, ModelDefinition, ModelStructure, MomentLayout, Parameter, ParameterKey,
    ParameterTable, RowKey, check_identification,
};

pub fn describe_identification_error(
    model: &NamedModel,
    table: &ParameterTable,
    error: &IdentificationError,
) -> Fault {
    let IdentificationError {
        ref keys,
        moment_count,
        parameter_count,
    } = *error;
    let mut message = format!(
        "the model is not identified: no data could determine {}",
        describe_parameters(model, keys)
    );
    // The counts omit the means, which can identify other parameters once they are restricted.
    let is_location = |key| {
        matches!(
            key,
            ParameterKey::Intercept(_) | ParameterKey::Threshold(..)
        )
    };
    let restricts_locations = table
        .iter_rows()
        .any(|((_, key), row)| is_location(key) && row.modifier.is_some());
    if parameter_count > moment_count && !restricts_locations {
        message += &format!(
            ". It has {} for only {} among its variables, which leaves negative degrees of freedom",
            format_count(parameter_count, "parameter"),
            select_plural(
                moment_count,
                "1 variance",
                &format!("{moment_count} variances and covariances")
            ),
        );
    }
    let help = suggest_unit_or_origin(model, table, keys)
        .or_else(|| super::rotation::suggest_fewer_factors(model, keys))
        .unwrap_or_else(|| suggest_identification(model, keys));
    Fault::new(ErrorCode::Unidentified, message)
        .with_span(model.source.locate_parameters(keys))
        .with_help(help)
}

/// The help for a model whose statements leave a factor or a latent response without a unit or an
/// origin.
fn suggest_unit_or_origin(
    model: &NamedModel,
    table: &ParameterTable,
    keys: &[ParameterKey],
) -> Option<String> {
    let structure = &model.structure;
    let has_no_unit = |&factor: &usize| {
        let sets_unit = |((_, key), row): (RowKey, &Parameter)| {
            matches!(key, ParameterKey::Path(path) if path.from == factor)
                && row.get_fixed_value().is_some_and(|value| value != 0.0)
        };
        keys.contains(&ParameterKey::Covariance(factor, factor))
            && !table.iter_rows().any(sets_unit)
    };
    if let Some(factor) = structure.get_factor_indices().find(has_no_unit) {
        let name = format_name(&model.names[factor]);
        return Some(format!(
            "{} has no unit: fix one of its loadings, or its variance with {}",
            quote_name(&model.names[factor]),
            quote_name(format!("{name} ~~ 1*{name}"))
        ));
    }
    let help = keys.iter().find_map(|&key| match key {
        ParameterKey::Intercept(_) => Some(
            "a free factor mean needs a fixed intercept, as in `item ~ 0*1`, and the free \
             intercept of an ordinal variable needs a fixed threshold; a growth curve fixes every \
             occasion's intercept at 0",
        ),
        ParameterKey::Scale(variable) | ParameterKey::Covariance(variable, _)
            if !key.is_off_diagonal_covariance() && table.layout.is_ordinal(variable) =>
        {
            Some("the scale or residual variance of an ordinal variable is fixed, unless its thresholds are fixed or equal to another's")
        }
        _ => None,
    })?;
    Some(help.to_owned())
}

/// The help for the unidentified `keys`. It tests the common causes, the most specific first.
fn suggest_identification(model: &NamedModel, keys: &[ParameterKey]) -> String {
    let (structure, source) = (&model.structure, &model.source);
    let has_listed_covariance = structure
        .covariances
        .iter()
        .any(|&(a, b)| keys.contains(&ParameterKey::Covariance(a, b)));
    let small_factors: Vec<usize> = (list_involved_factors(structure, keys))
        .filter(|&factor| structure.list_indicators(factor).count() < 3)
        .collect();
    if has_listed_covariance {
        source
            .select_text(
                "remove one of these pairs from `covariances`, or give their factors more items",
                "remove one of these covariances, or fix or constrain another of these parameters",
            )
            .to_owned()
    } else if let Some(variable) =
        find_decomposed_variable(structure, keys).filter(|_| source.is_syntax)
    {
        let name = format_name(&model.names[variable]);
        format!(
            "the residual of {} cannot be told from a factor that only it indicates: fix its variance with {}, as `lavaan()` does by default, or remove that factor",
            quote_name(&model.names[variable]),
            quote_name(format!("{name} ~~ 0*{name}"))
        )
    } else if !small_factors.is_empty() {
        format!(
            "give {} three or more indicators; two are enough only for a factor that is related \
             to another",
            quote_names(model.select_names(small_factors))
        )
    } else if list_paths(keys).any(|path| structure.regressions.contains(&path)) {
        format!(
            "remove one of these {}; variables in a feedback loop each need a predictor of their own",
            source.select_text("`regressions`", "regressions")
        )
    } else if list_paths(keys).any(|path| structure.has_cross_loading(path.to)) {
        let orthogonal = ModelStructure {
            is_orthogonal: true,
            ..structure.clone()
        };
        let layout = MomentLayout::continuous(structure.observed_count);
        let table = ParameterTable::new(&ModelDefinition::new(orthogonal), &layout, 1);
        let bifactor_help = if check_identification(&table).is_ok() {
            "for a bifactor model, set `orthogonal = true`"
        } else {
            "a bifactor model needs uncorrelated factors, and three specific factors or an item \
             that has none"
        };
        format!("give each factor items that load on it alone; {bifactor_help}")
    } else {
        source
            .select_text(
                "give each factor three or more items of its own",
                "fix or constrain one of these parameters, or give its factor more indicators",
            )
            .to_owned()
    }
}

/// A variable whose residual variance is among `keys`, and which is some factor's only indicator.
fn find_decomposed_variable(structure: &ModelStructure, keys: &[ParameterKey]) -> Option<usize> {
    let loadings = structure.loadings.iter();
    loadings
        .filter(|path| structure.list_indicators(path.from).count() == 1)
        .map(|path| path.to)
        .find(|&variable| keys.contains(&ParameterKey::Covariance(variable, variable)))
}
