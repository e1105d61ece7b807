//! The warnings of a principal component analysis.

use super::options::Pca;
use super::results::{DominantVariable, PcaResults};
use crate::analysis::common::geometric::warnings::{warn_of_fewer_axes, warn_of_weak_structure};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_percent, quote_name, tr};

pub const CODES: &[WarningCode] = &[
    WarningCode::DominantVariable,
    WarningCode::NoFactors,
    WarningCode::NotConverged,
    WarningCode::CappedFactors,
    WarningCode::FewerAxes,
    WarningCode::IncompleteRows,
    WarningCode::MapSkipped,
    WarningCode::MarkersDisagree,
    WarningCode::ManyIncompleteRows,
    WarningCode::WeakStructure,
    WarningCode::SmallGroup,
    WarningCode::RespondentLevelData,
];

pub fn list_warnings(keys: &Pca, results: &PcaResults) -> Vec<Warning> {
    let retention = &results.retention;
    let optional_warnings = [
        results
            .dominant_variable
            .as_ref()
            .map(warn_of_dominant_variable),
        results
            .get_rotation()
            .is_some_and(|rotation| !rotation.converged)
            .then(warn_of_nonconvergence),
        match retention.deciding_rule {
            Some(_) => retention.build_warning(),
            None => warn_of_fewer_axes(retention.requested_count, retention.retained_count),
        },
        warn_of_weak_structure(results.noise, retention.retained_count),
    ];
    let warnings = optional_warnings
        .into_iter()
        .flatten()
        .chain(results.naming.list_warnings("axis"));
    results
        .common
        .finish_warnings(warnings.collect(), &keys.output.maps)
}

fn warn_of_dominant_variable(variable: &DominantVariable) -> Warning {
    let message = tr!(
        "{} alone has {} of the variance, so its unit largely decides the components.",
        quote_name(&variable.name),
        format_percent(variable.variance_share)
    );
    let advice =
        tr!("If the variables have different units, remove `correlation = \"covariance\"`.");
    Warning::new(
        WarningCode::DominantVariable,
        vec![variable.name.clone()],
        message,
        advice,
    )
}

fn warn_of_nonconvergence() -> Warning {
    let message = tr!("The rotation did not converge, so the loadings are only approximate.");
    Warning::new(
        WarningCode::NotConverged,
        Vec::new(),
        message,
        tr!("Try another rotation, or fewer components."),
    )
}
