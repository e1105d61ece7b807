//! Describes the parameters that an error is about.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::sem::naming::NamedModel;
use crate::i18n::{format_list, quote_name, quote_names, select_plural};
use crate::stats::sem::{ModelStructure, ParameterKey, Path};

pub fn list_paths(keys: &[ParameterKey]) -> impl Iterator<Item = Path> {
    keys.iter().filter_map(|key| {
        if let ParameterKey::Path(path) = key {
            Some(*path)
        } else {
            None
        }
    })
}

/// The factors from which a path in `keys` starts.
pub fn list_involved_factors(
    structure: &ModelStructure,
    keys: &[ParameterKey],
) -> impl Iterator<Item = usize> {
    structure
        .get_factor_indices()
        .filter(|&factor| list_paths(keys).any(|path| path.from == factor))
}

/// "the loadings of `x1` and `x2` on `f` and the residual variances of `x1` and `x2`"
pub fn describe_parameters(model: &NamedModel, keys: &[ParameterKey]) -> String {
    let select_noun = |variable: usize, exogenous_noun, endogenous_noun| {
        if model.structure.is_endogenous(variable) {
            endogenous_noun
        } else {
            exogenous_noun
        }
    };
    let format_suffix = |preposition: &str, variable: usize| {
        format!(" {preposition} {}", quote_name(&model.names[variable]))
    };
    let mut subjects_by_phrase: IndexMap<(&str, String), IndexSet<&str>> = IndexMap::new();
    for &key in keys {
        let (noun, subject, suffix) = match key {
            ParameterKey::Path(path) if model.structure.loadings.contains(&path) => {
                ("loading", path.to, format_suffix("on", path.from))
            }
            ParameterKey::Path(path) => ("effect", path.from, format_suffix("on", path.to)),
            ParameterKey::Covariance(a, b) if a == b => (
                select_noun(a, "variance", "residual variance"),
                a,
                String::new(),
            ),
            ParameterKey::Covariance(a, b) => (
                select_noun(a, "covariance", "residual covariance"),
                a,
                format_suffix("with", b),
            ),
            ParameterKey::Intercept(variable) => (
                select_noun(variable, "mean", "intercept"),
                variable,
                String::new(),
            ),
            ParameterKey::Threshold(variable, _) => ("threshold", variable, String::new()),
            ParameterKey::Scale(variable) => ("scale", variable, String::new()),
        };
        subjects_by_phrase
            .entry((noun, suffix))
            .or_default()
            .insert(&model.names[subject]);
    }
    format_list(subjects_by_phrase.iter().map(|((noun, suffix), subjects)| {
        format!(
            "the {noun}{} of {}{suffix}",
            select_plural(subjects.len(), "", "s"),
            quote_names(subjects)
        )
    }))
}
