//! The warnings of a structural equation model.

mod covariates;
mod derived;
mod esem;
mod invariance;
mod measurement;
mod multigroup;
mod sample;
mod solution;

use super::options::Cfa;
use super::results::{FittedGroup, SemResults};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{quote_name, tr};

pub const CODES: &[WarningCode] = &[
    WarningCode::ImproperSolution,
    WarningCode::PoorFit,
    WarningCode::NotInvariant,
    WarningCode::InvarianceNotFitted,
    WarningCode::ActiveConstraint,
    WarningCode::ExploratoryInvariance,
    WarningCode::EmptyCell,
    WarningCode::ExtremeCorrelation,
    WarningCode::FewRows,
    WarningCode::LeftOutOfModel,
    WarningCode::ManyIncompleteRows,
    WarningCode::NoScaledTest,
    WarningCode::OrdinalItems,
    WarningCode::SameRows,
    WarningCode::SaturatedModel,
    WarningCode::SingleItemFactor,
    WarningCode::Uncorrelated,
    WarningCode::UnobservedPair,
    WarningCode::WeakFactor,
    WarningCode::UnreversedItem,
    WarningCode::DependentGroups,
    WarningCode::GroupOrder,
    WarningCode::SmallGroup,
    WarningCode::LocalOptima,
    WarningCode::BootstrapFailures,
    WarningCode::BootstrapInadmissible,
    WarningCode::UnstableFeedback,
    WarningCode::CorrelatedPredictors,
];

/// The model's warnings, the most severe first, and then those of the supplementary variables.
pub fn list_warnings(keys: &Cfa, results: &SemResults) -> Vec<Warning> {
    let check_groups = |check: &dyn Fn(&FittedGroup) -> Option<Warning>| {
        let groups = results.fitted_groups.iter();
        Vec::from_iter(groups.filter_map(|group| Some(name_group(check(group)?, &group.label))))
    };
    let mut warnings = Vec::from_iter(solution::check_baseline(results));
    warnings.extend(check_groups(&solution::check_group_admissibility));
    warnings.extend(invariance::check_group_order(&results.sample));
    warnings.extend(sample::check_shared_rows(keys, results));
    warnings.extend(solution::check_scaled_test(results));
    warnings.extend(solution::check_fit_indices(results));
    warnings.extend(check_groups(&measurement::check_weak_factors));
    warnings.extend(check_groups(&measurement::check_collapsed_factors));
    warnings.extend(check_groups(&measurement::check_unreversed_items));
    warnings.extend(esem::check_local_optima(results));
    warnings.extend(solution::check_saturation(results));
    warnings.extend(solution::check_active_restrictions(results));
    warnings.extend(sample::check_sample_size(results));
    warnings.extend(multigroup::check_group_sizes(results));
    warnings.extend(multigroup::check_shared_ids(results));
    warnings.extend(sample::check_exclusions(keys, results));
    warnings.extend(sample::check_coverage(results));
    if let Some(groups) = &results.groups {
        warnings.extend(invariance::list_warnings(keys, &results.model, groups));
    }
    let item_warnings = [
        measurement::check_coarse_items(results),
        measurement::check_single_indicators(results),
        measurement::check_omitted_names(results),
    ];
    warnings.extend(item_warnings.into_iter().flatten());
    warnings.extend(covariates::check_uncorrelated_predictors(results));
    warnings.extend(derived::list_warnings(results));
    warnings.extend(list_latent_warnings(results));
    warnings.sort_by_key(Warning::gravity);
    warnings.extend(results.supplementary.list_warnings());
    warnings
}

/// The warnings about polychoric correlations, in the whole sample and then in each group.
fn list_latent_warnings(results: &SemResults) -> Vec<Warning> {
    let labels = results
        .fitted_groups
        .iter()
        .map(|group| group.label.clone());
    let mut diagnostics = Vec::from_iter(labels.zip(&results.latent_diagnostics));
    if let Some(groups) = &results.groups {
        diagnostics
            .extend((groups.labels.iter().cloned().map(Some)).zip(&groups.latent_diagnostics));
    }
    let mut warnings = Vec::new();
    for (label, diagnostics) in diagnostics {
        let unnamed = diagnostics.list_warnings().into_iter();
        warnings.extend(unnamed.map(|warning| name_group(warning, &label)));
    }
    warnings
}

/// Begins the message with the group's `label`, if there is one.
fn name_group(mut warning: Warning, label: &Option<String>) -> Warning {
    if let Some(label) = label {
        warning.message = tr!("In {}: {}", quote_name(label), warning.message);
    }
    warning
}
