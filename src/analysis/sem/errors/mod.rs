//! Converts the typed errors of `fit` to messages.

mod estimation;
mod identification;
mod parameters;
mod rotation;

pub use estimation::describe_estimation_error;
pub use identification::describe_identification_error;
pub use rotation::describe_rotation_error;

use super::fit::MomentError;
use super::input::specification::Specification;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{quote_name, quote_names};

/// " in `sex=f`" for a group, and nothing for the whole sample.
pub fn format_group_suffix(group_label: Option<&str>) -> String {
    group_label
        .map(|label| format!(" in {}", quote_name(label)))
        .unwrap_or_default()
}

pub fn describe_moment_error(
    specification: &Specification,
    error: &MomentError,
    group_label: Option<&str>,
) -> Fault {
    let in_group = format_group_suffix(group_label);
    let quote_variables = |variables: &[usize]| {
        quote_names(specification.model.select_names(variables.iter().copied()))
    };
    let get_span = |variable: Option<&usize>| {
        variable.and_then(|&variable| specification.columns[variable].span)
    };
    let reject_matrix = |code: ErrorCode, variables: &[usize], cause: &str| {
        Fault::new(
            code,
            format!("the covariance matrix is not positive definite{in_group}: {cause}"),
        )
        .with_span(get_span(variables.last()))
    };
    match error {
        MomentError::NoCorrelation(a, b) => {
            let message = format!(
                "{} have no correlation{in_group}: too few rows have both, or one is constant in \
                 those rows",
                quote_variables(&[*a, *b])
            );
            Fault::new(ErrorCode::NoCorrelation, message)
                .with_span(get_span(Some(a)))
                .with_help("remove one of the two")
        }
        MomentError::Coverage(error) => {
            let pairs = error
                .pairs
                .iter()
                .map(|&(a, b)| format!("both {}", quote_variables(&[a, b])));
            let message = format!(
                "the model is not identified by these data: no row{in_group} has {}, so nothing determines {}",
                Vec::from_iter(pairs.take(3)).join(", or "),
                parameters::describe_parameters(&specification.model, &error.keys)
            );
            Fault::new(ErrorCode::Unidentified, message)
                .with_span(get_span(error.pairs.first().map(|(a, _)| a)))
                .with_help(
                    "remove or fix one of these parameters, or add rows that have both variables",
                )
        }
        MomentError::NotConverged => {
            let message =
                format!("FIML estimation of the means and covariances did not converge{in_group}");
            Fault::new(ErrorCode::NotConverged, message)
                .with_help("remove variables that are mostly missing, or collinear with the others")
        }
        MomentError::Overflow(variables) => reject_matrix(
            ErrorCode::NoCorrelation,
            variables,
            "the values are too large to be squared",
        )
        .with_help("rescale the variables"),
        MomentError::Indefinite(variables) => {
            let cause = format!(
                "the correlations among {} are inconsistent",
                quote_variables(variables)
            );
            reject_matrix(ErrorCode::IndefiniteMatrix, variables, &cause)
                .with_help("check the matrix for a mistyped cell")
        }
        MomentError::Collinear(variables) => {
            let cause = format!(
                "among {}, one is a linear combination of the others",
                quote_variables(variables)
            );
            reject_matrix(ErrorCode::SingularMatrix, variables, &cause)
                .with_help("remove one of them; a total cannot be modelled together with its parts")
        }
        MomentError::IllConditioned => Fault::new(
            ErrorCode::SingularMatrix,
            "the covariance matrix cannot be inverted",
        )
        .with_help("rescale the variables"),
        MomentError::PerfectAssociation(variables) => {
            let is_conditional = specification.model.structure.exogenous_count > 0;
            let message = format!(
                "the answers to {} are determined exactly{in_group}{}, so their correlations \
                 cannot be estimated",
                quote_variables(variables),
                if is_conditional {
                    ", given the observed predictors"
                } else {
                    ""
                }
            );
            Fault::new(ErrorCode::PerfectAssociation, message)
                .with_span(get_span(variables.first()))
                .with_help(
                    "remove one of these variables, or merge rare answers in a `recode` step",
                )
        }
    }
}
