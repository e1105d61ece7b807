//! The sentences on how the factors get their units and origins.

use super::growth::describe_curve;
use crate::analysis::sem::results::SemResults;
use crate::i18n::{format_list, quote_name, quote_names, tr};
use crate::stats::sem::{ParameterKey, Path, list_pairs};

/// What sets the unit of a factor.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    /// Its variance is 1 in every group.
    Variance,
    /// Its variance is 1 in the first group only.
    ReferenceVariance,
    /// The loading of this indicator is 1 in every group.
    Marker(usize),
    TimeScores,
    Other,
}

fn find_unit(results: &SemResults, from: usize) -> Unit {
    let variance = ParameterKey::Covariance(from, from);
    let marker = (results.model.structure.list_indicators(from)).find(|&to| {
        results.get_common_fixed_value(ParameterKey::Path(Path { from, to })) == Some(1.0)
    });
    let is_reference = results.get_fixed_value(0, variance) == Some(1.0)
        && (1..results.fitted_groups.len()).all(|group| results.table.is_free(group, variance));
    if results.fitted_groups[0].get_role(from).is_growth() {
        Unit::TimeScores
    } else if let Some(marker) = marker {
        Unit::Marker(marker)
    } else if results.get_common_fixed_value(variance) == Some(1.0) {
        Unit::Variance
    } else if is_reference {
        Unit::ReferenceVariance
    } else {
        Unit::Other
    }
}

/// Whether `describe_identification` states the fixed value of `key` in every group.
pub fn is_identifying(results: &SemResults, key: ParameterKey) -> bool {
    let [first, second] = key.get_variable_indices();
    let is_common = results.get_common_fixed_value(key).is_some();
    if first < results.model.structure.observed_count {
        return key == ParameterKey::Covariance(first, first)
            && results.is_error_free_indicator(first);
    }
    match (key, find_unit(results, first)) {
        (ParameterKey::Path(path), Unit::TimeScores) => {
            is_common && results.model.structure.loadings.contains(&path)
        }
        (ParameterKey::Path(_), unit) => unit == Unit::Marker(second),
        (ParameterKey::Covariance(..), Unit::Variance | Unit::ReferenceVariance) => first == second,
        (ParameterKey::Intercept(_), _) => has_reference_mean(results, first),
        _ => false,
    }
}

/// Whether the mean of `factor` is 0 in the first of several groups, and free in the others.
fn has_reference_mean(results: &SemResults, factor: usize) -> bool {
    let mean = ParameterKey::Intercept(factor);
    results.is_multigroup()
        && results.get_fixed_value(0, mean) == Some(0.0)
        && (1..results.fitted_groups.len()).all(|group| results.table.is_free(group, mean))
}

pub fn describe_identification(results: &SemResults) -> Vec<String> {
    let mut sentences = describe_units(results);
    sentences.extend(describe_origins(results));
    sentences.extend(describe_factor_covariances(results).map(str::to_owned));
    let single_indicators = results.find_single_indicators();
    if !single_indicators.is_empty() {
        sentences.push(tr!(
            "The residual variance of a factor's only indicator was fixed at 0 ({}).",
            quote_names(single_indicators)
        ));
    }
    if results.is_theta_parameterized() {
        sentences.push(tr!("The ordinal variables had the theta parameterisation.").to_owned());
    }
    sentences
}

fn describe_units(results: &SemResults) -> Vec<String> {
    let model = &results.model;
    let factors = model.structure.get_factor_indices();
    let units = Vec::from_iter(factors.map(|factor| (factor, find_unit(results, factor))));
    if units.iter().all(|&(_, unit)| unit == Unit::Variance) {
        let sentence = match units.len() {
            0 => tr!("Every variable was observed."),
            1 => tr!("The factor's variance, or residual variance, was fixed at 1."),
            _ => tr!("Each factor's variance, or residual variance, was fixed at 1."),
        };
        return vec![sentence.to_owned()];
    }
    let quote_factors = |expected: Unit| {
        let factors = units.iter().filter(|&&(_, unit)| unit == expected);
        let names = model.select_names(factors.map(|&(factor, _)| factor));
        (!names.is_empty()).then(|| quote_names(names))
    };
    let mut sentences = describe_curve(results);
    let mut markers = Vec::new();
    for &(factor, unit) in &units {
        if let Unit::Marker(item) = unit {
            let [item, factor] = [item, factor].map(|variable| quote_name(&model.names[variable]));
            markers.push(tr!("{} on {}", item, factor));
        }
    }
    if !markers.is_empty() {
        sentences.push(tr!(
            "A marker loading fixed at 1 set the factor's unit: {}.",
            format_list(markers)
        ));
    }
    if let Some(names) = quote_factors(Unit::Variance) {
        sentences.push(tr!(
            "The variance, or residual variance, was fixed at 1 for {}.",
            names
        ));
    }
    if let Some((names, reference)) =
        quote_factors(Unit::ReferenceVariance).zip(results.fitted_groups[0].label.as_ref())
    {
        sentences.push(tr!(
            "For {}, the variance, or residual variance, was fixed at 1 in {} and free elsewhere.",
            names,
            quote_name(reference)
        ));
    }
    if let Some(names) = quote_factors(Unit::Other) {
        sentences.push(tr!(
            "Other fixed values or constraints set the unit of {}.",
            names
        ));
    }
    sentences
}

/// Returns `None` for one group, where a factor's mean is 0 unless the model states otherwise.
fn describe_origins(results: &SemResults) -> Option<String> {
    let reference = quote_name(results.fitted_groups[0].label.as_ref()?);
    let mut factors = results.model.structure.get_factor_indices();
    let compared = factors
        .clone()
        .filter(|&factor| has_reference_mean(results, factor));
    let names = results.model.select_names(compared);
    if !names.is_empty() {
        return Some(tr!(
            "For {}, the mean, or intercept, was fixed at 0 in {} and free elsewhere.",
            quote_names(names),
            reference
        ));
    }
    let is_zero =
        |factor| results.get_common_fixed_value(ParameterKey::Intercept(factor)) == Some(0.0);
    (!factors.is_empty() && factors.all(is_zero))
        .then(|| tr!("Each factor's mean, or intercept, was fixed at 0 in every group.").to_owned())
}

fn describe_factor_covariances(results: &SemResults) -> Option<&'static str> {
    let structure = &results.model.structure;
    let factors = structure.get_factor_indices();
    let exogenous = Vec::from_iter(factors.filter(|&factor| !structure.is_endogenous(factor)));
    // The rotation, which has its own sentence, decides whether rotated factors correlate.
    let pairs = list_pairs(&exogenous).filter(|&(a, b)| !structure.are_rotated_together(a, b));
    let keys = Vec::from_iter(pairs.map(|(a, b)| ParameterKey::Covariance(a, b)));
    let is_free = |&key: &ParameterKey| {
        (0..results.fitted_groups.len()).all(|group| results.table.is_free(group, key))
    };
    if keys.is_empty() {
        None
    } else if structure.is_orthogonal && structure.has_rotated_block() {
        Some(tr!(
            "Exogenous factors that were not rotated together were uncorrelated unless paired explicitly."
        ))
    } else if structure.is_orthogonal {
        Some(tr!(
            "Exogenous factors were uncorrelated unless paired explicitly."
        ))
    } else if keys.iter().all(is_free) {
        Some(tr!("Exogenous factors were allowed to correlate."))
    } else if keys.iter().any(|&key| results.is_free_in_some_group(key)) {
        Some(tr!(
            "Exogenous factors were allowed to correlate unless their covariance was fixed."
        ))
    } else {
        None
    }
}
