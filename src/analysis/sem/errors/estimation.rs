//! The errors of a model that has no solution for the data.

use super::parameters::{describe_parameters, list_involved_factors};
use super::rotation::{describe_rotation_error, suggest_fewer_factors};
use crate::analysis::sem::naming::NamedModel;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{quote_alternatives, quote_names};
use crate::stats::sem::{EstimationError, ParameterKey};

pub fn describe_estimation_error(model: &NamedModel, error: &EstimationError) -> Fault {
    let source = &model.source;
    let (code, message, help, keys) = match error {
        EstimationError::InconsistentConstraints { constraints, keys } => {
            return describe_inconsistent_constraints(model, constraints, keys);
        }
        EstimationError::Rotation(error) => return describe_rotation_error(model, error),
        EstimationError::NoResidualVariance(factors) => {
            let message = format!(
                "the fit did not converge, because the solution is improper: the residual \
                 variance of {} would be zero or negative",
                quote_names(model.select_names(factors.iter().copied()))
            );
            let help = "such a factor is collinear with its predictors: merge them, or let the \
                        factors correlate freely";
            let span = factors
                .first()
                .filter(|_| source.is_syntax)
                .and_then(|&factor| source.variables[factor]);
            return Fault::new(ErrorCode::NotConverged, message)
                .with_span(span)
                .with_help(help);
        }
        EstimationError::NotConverged(keys) => {
            let mut message = "the fit did not converge".to_owned();
            if !keys.is_empty() {
                message += &format!(": {} diverged", describe_parameters(model, keys));
            }
            if !source.constraints.is_empty() {
                message += &format!(", subject to {}", quote_names(&source.constraints));
            }
            let help = source.select_text(
                "the model is probably misspecified: check that each factor's items correlate, \
                 and explore them with an `efa`",
                "the model is probably misspecified: check that its fixed values and constraints \
                 suit the units of the data, and that each marker correlates with its factor's \
                 other indicators; `start()` sets a starting value",
            );
            (ErrorCode::NotConverged, message, help, keys)
        }
        EstimationError::EmpiricallyUnidentified(keys) => {
            let message = format!(
                "the model is not identified by these data: other values of {} fit as well",
                describe_parameters(model, keys)
            );
            let help = source.select_text(
                "this happens when items or factors that identify each other are nearly \
                 uncorrelated: add items, or simplify that part",
                "this happens when variables that identify each other are nearly uncorrelated: \
                 add indicators, or fix or constrain one of these parameters",
            );
            (ErrorCode::Unidentified, message, help, keys)
        }
    };
    let span = source.locate_parameters(keys).or(source.variables[0]);
    Fault::new(code, message)
        .with_span(span.filter(|_| source.is_syntax))
        .with_help(
            suggest_fewer_factors(model, keys)
                .or_else(|| suggest_removing_specific_factors(model, keys))
                .unwrap_or_else(|| help.to_owned()),
        )
}

/// The `violated` constraints are indices into those of the definition, which the bounds follow.
fn describe_inconsistent_constraints(
    model: &NamedModel,
    violated: &[usize],
    keys: &[ParameterKey],
) -> Fault {
    let stated = Vec::from_iter(
        violated
            .iter()
            .filter_map(|&index| model.source.constraints.get(index)),
    );
    let requirement = match stated.len() {
        0 => "their bounds".to_owned(),
        count if count < violated.len() => format!("{} within their bounds", quote_names(&stated)),
        _ => quote_names(&stated),
    };
    let problem = if keys.is_empty() {
        format!("fixed values contradict {requirement}")
    } else {
        format!(
            "no values of {} were found that satisfy {requirement}",
            describe_parameters(model, keys)
        )
    };
    Fault::new(ErrorCode::InconsistentConstraints, format!("the constraints are inconsistent: {problem}"))
        .with_span(stated.first().and_then(|constraint| constraint.span))
        .with_span(model.source.locate_parameters(keys))
        .with_help("remove or change one of them; a labelled marker loading is fixed at 1 unless `NA*` frees it")
}

/// The help for a bifactor model in which the undetermined `keys` include loadings on specific
/// factors.
fn suggest_removing_specific_factors(model: &NamedModel, keys: &[ParameterKey]) -> Option<String> {
    let structure = &model.structure;
    let factors = model.select_names(
        list_involved_factors(structure, keys)
            .filter(|&factor| structure.is_specific_factor(factor)),
    );
    (!factors.is_empty()).then(|| {
        format!(
            "a specific factor collapses when its items share nothing beyond the general factor: \
             try the model without {}",
            quote_alternatives(&factors)
        )
    })
}
