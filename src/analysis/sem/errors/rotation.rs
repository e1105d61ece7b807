//! The errors of a model whose exploratory blocks cannot be rotated.

use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::syntax::format_name;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{quote_name, quote_names};
use crate::stats::sem::{ParameterKey, RotationError};

pub fn describe_rotation_error(model: &NamedModel, error: &RotationError) -> Fault {
    match *error {
        RotationError::Restricted(key) => {
            let message = format!("restricts {}", quote_name(model.format_label(key)));
            describe_conflict(model, key, &message).with_help(suggest_restriction(model, key))
        }
        RotationError::Omitted(key) => {
            let message = format!("omits {}", quote_name(model.format_label(key)));
            describe_conflict(model, key, &message)
                .with_help("relate a variable to every factor of the block, or to none")
        }
        RotationError::WithinBlock(path) => {
            let key = ParameterKey::Path(path);
            let message = format!("has {}", quote_name(model.format_label(key)));
            describe_conflict(model, key, &message).with_help(
                "factors that are rotated together cannot predict each other: give the predictors \
                 and the outcomes their own `efa()` blocks in `model`",
            )
        }
        RotationError::NotConverged(block) => {
            let message = format!(
                "the rotation of {} did not converge",
                quote_block(model, block)
            );
            Fault::new(ErrorCode::NotConverged, message)
                .with_help("try fewer factors, or another `rotation`")
        }
        RotationError::Undetermined(block) => {
            let message = format!(
                "the rotation of {} is not identified: other loadings meet its criterion as well",
                quote_block(model, block)
            );
            let help = "try fewer factors; a target needs, for each factor, items that load on each \
                        of the others and not on it";
            Fault::new(ErrorCode::Unidentified, message).with_help(help)
        }
    }
}

/// The help for the undetermined `keys`, if they include a rotated loading.
pub fn suggest_fewer_factors(model: &NamedModel, keys: &[ParameterKey]) -> Option<String> {
    let structure = &model.structure;
    let block = keys.iter().find_map(|key| match key {
        ParameterKey::Path(path) if structure.loadings.contains(path) => {
            structure.find_rotated_block(path.from)
        }
        _ => None,
    })?;
    Some(format!(
        "{} may be more factors than their items support: use fewer, add items, or remove residual \
         covariances; an `efa` estimates the number of factors",
        quote_names(model.select_names(block.factors.iter().copied()))
    ))
}

fn quote_block(model: &NamedModel, block: usize) -> String {
    let factors = &model.structure.exploratory_blocks[block].factors;
    quote_names(model.select_names(factors.iter().copied()))
}

/// `problem` completes "the model".
fn describe_conflict(model: &NamedModel, key: ParameterKey, problem: &str) -> Fault {
    let mut variables = key.get_variable_indices().into_iter();
    let block = variables.find_map(|variable| model.structure.find_rotated_block(variable));
    let factors = block.iter().flat_map(|block| block.factors.iter().copied());
    let message = format!(
        "the model {problem}, which the rotation of {} would not preserve",
        quote_names(model.select_names(factors))
    );
    Fault::new(ErrorCode::Conflict, message).with_span(model.source.locate_parameters(&[key]))
}

fn suggest_restriction(model: &NamedModel, key: ParameterKey) -> String {
    let structure = &model.structure;
    let [a, b] = key.get_variable_indices();
    match key {
        ParameterKey::Covariance(..) if a == b => format!(
            "the factors of a block have variances of 1. If its loadings equal another block's, \
             free all of its variances, as in `{0} ~~ NA*{0}`, or hold both the variances and the \
             covariances equal",
            format_name(&model.names[a])
        ),
        ParameterKey::Covariance(..) if structure.are_rotated_together(a, b) => {
            "the rotation determines these covariances, and an orthogonal one makes them 0. They \
             can be equal only together with the loadings and the variances"
                .to_owned()
        }
        ParameterKey::Path(path)
            if structure.loadings.contains(&path) && structure.is_exploratory(a) =>
        {
            "an item's loadings on a block can only be equal, all together, to those in another \
             group or block; a target rotation brings chosen loadings close to 0"
                .to_owned()
        }
        _ => {
            "leave it free of bounds and constraints for every factor of the block, or fix it at 0 \
              for every one; it can be equal across groups only if the loadings are"
                .to_owned()
        }
    }
}
