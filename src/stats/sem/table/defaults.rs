//! The parameters of one group, with the settings that `lavaan::sem()` gives them.

use super::Setting::{Fixed, Free};
use super::{
    Identification, ModelDefinition, MomentLayout, ParameterKey, Parameterization, Setting,
};

/// Each parameter, with its setting unless a modifier fixes or frees it.
pub fn list_defaults(
    definition: &ModelDefinition,
    layout: &MomentLayout,
) -> Vec<(ParameterKey, Setting)> {
    let structure = &definition.structure;
    let is_modelled = |variable: usize| {
        !(layout.is_conditional && structure.get_exogenous_indices().contains(&variable))
    };
    let uses_marker = |factor: usize| {
        definition.identification == Identification::Marker && !structure.is_exploratory(factor)
    };
    let fix_if = |key, is_fixed: bool, value| (key, if is_fixed { Fixed(value) } else { Free });
    // Naming one of these parameters frees it. Only `NA` frees one that sets a factor's unit.
    let fix_unless_stated =
        |key, value| fix_if(key, !definition.statements.contains_key(&key), value);

    let mut defaults = Vec::new();
    for &path in &structure.loadings {
        let is_marker = uses_marker(path.from) && path.to == structure.get_marker(path.from);
        defaults.push(fix_if(ParameterKey::Path(path), is_marker, 1.0));
    }
    for &path in &structure.regressions {
        defaults.push((ParameterKey::Path(path), Free));
    }
    for (a, b) in structure.list_free_covariances() {
        if is_modelled(a) && is_modelled(b) {
            defaults.push((ParameterKey::Covariance(a, b), Free));
        }
    }
    for variable in (0..structure.observed_count).filter(|&variable| is_modelled(variable)) {
        let variance = ParameterKey::Covariance(variable, variable);
        let intercept = ParameterKey::Intercept(variable);
        let threshold_count = layout.threshold_counts[variable];
        if threshold_count == 0 {
            defaults.push(if structure.is_single_indicator(variable) {
                fix_unless_stated(variance, 0.0)
            } else {
                (variance, Free)
            });
            defaults.push((intercept, Free));
            continue;
        }
        for index in 0..threshold_count {
            defaults.push((ParameterKey::Threshold(variable, index), Free));
        }
        defaults.push(fix_unless_stated(intercept, 0.0));
        defaults.push(match definition.parameterization {
            Parameterization::Delta => fix_unless_stated(ParameterKey::Scale(variable), 1.0),
            Parameterization::Theta => fix_unless_stated(variance, 1.0),
        });
    }
    for factor in structure.get_factor_indices() {
        let variance = ParameterKey::Covariance(factor, factor);
        defaults.push(fix_if(variance, !uses_marker(factor), 1.0));
        defaults.push(fix_unless_stated(ParameterKey::Intercept(factor), 0.0));
    }
    defaults
}
