//! The sentences on a model's fixed values, equalities and constraints.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::identification::is_identifying;
use crate::analysis::sem::results::{ParameterClass, SemResults};
use crate::i18n::{Localize, format_count, format_list, quote_names, tr};
use crate::stats::sem::{ParameterKey, RowKey};

/// The largest number of parameters or constraints that a sentence names.
const MAX_NAMED_PARAMETERS: usize = 20;

/// Everything but the identification.
pub fn describe_restrictions(results: &SemResults) -> Vec<String> {
    let sentences = [
        describe_fixed_values(results),
        describe_group_equalities(results),
        describe_other_equalities(results),
        describe_constraints(results),
    ];
    sentences.into_iter().flatten().collect()
}

/// The labels of `rows`. A key whose row is there for every group is named once, without a level.
fn label_rows(results: &SemResults, rows: &[RowKey]) -> Vec<String> {
    let mut groups_by_key: IndexMap<ParameterKey, Vec<usize>> = IndexMap::new();
    for &(group, key) in rows {
        groups_by_key.entry(key).or_default().push(group);
    }
    let mut labels = Vec::new();
    for (key, groups) in groups_by_key {
        if groups.len() == results.fitted_groups.len() {
            labels.push(results.model.format_label(key));
        } else {
            labels.extend(
                groups
                    .iter()
                    .map(|&group| results.format_row_label((group, key))),
            );
        }
    }
    labels
}

/// The values that the plan fixes.
fn describe_fixed_values(results: &SemResults) -> Option<String> {
    let mut rows_by_value: IndexMap<String, Vec<RowKey>> = IndexMap::new();
    for ((group, key), row) in results.table.iter_rows() {
        // A label can fix a row too, by equating it with a marker.
        if let Some(value) = results.get_fixed_value(group, key)
            && (row.has_stated_setting() || row.get_label().is_some())
            && !is_identifying(results, key)
        {
            rows_by_value
                .entry(value.localize())
                .or_default()
                .push((group, key));
        }
    }
    let lists = rows_by_value
        .iter()
        .map(|(value, rows)| (value, label_rows(results, rows)));
    let lists = Vec::from_iter(lists);
    match lists.iter().map(|(_, labels)| labels.len()).sum() {
        0 => None,
        1..=MAX_NAMED_PARAMETERS => {
            let clauses = (lists.iter()).map(|(value, labels)| {
                tr!("{labels} at {value}", labels = quote_names(labels), value)
            });
            Some(tr!(
                "The model fixed {}.",
                Vec::from_iter(clauses).join("; ")
            ))
        }
        count => Some(tr!(
            "The model's syntax fixed {} at stated values.",
            format_count(count, "parameter")
        )),
    }
}

/// Which parameters are equal in all groups. Returns `None` for one group.
pub fn describe_group_equalities(results: &SemResults) -> Option<String> {
    if !results.is_multigroup() {
        return None;
    }
    let mut keys_by_class: BTreeMap<ParameterClass, Vec<ParameterKey>> = BTreeMap::new();
    for key in results.list_reported_keys() {
        if results.is_free_in_some_group(key) {
            keys_by_class
                .entry(results.classify_parameter(key))
                .or_default()
                .push(key);
        }
    }
    let quote_keys = |keys: Vec<ParameterKey>| {
        if keys.len() > MAX_NAMED_PARAMETERS {
            format_count(keys.len(), "parameter")
        } else {
            quote_names(keys.into_iter().map(|key| results.model.format_label(key)))
        }
    };
    let mut phrases = Vec::new();
    for (class, keys) in keys_by_class {
        let (equal, unequal): (Vec<_>, Vec<_>) = keys
            .into_iter()
            .partition(|&key| results.is_equal_across_groups(key));
        if unequal.is_empty() {
            phrases.push(translate_class(class).to_owned());
        } else if unequal.len() < equal.len() {
            phrases.push(tr!(
                "{} (except {})",
                translate_class(class),
                quote_keys(unequal)
            ));
        } else if !equal.is_empty() {
            phrases.push(quote_keys(equal));
        }
    }
    Some(if phrases.is_empty() {
        tr!("No estimated parameter was held equal across all the groups.").to_owned()
    } else {
        tr!(
            "Across the groups, the model held equal {}.",
            format_list(phrases)
        )
    })
}

fn translate_class(class: ParameterClass) -> &'static str {
    match class {
        ParameterClass::Loading => tr!("class|the loadings"),
        ParameterClass::Threshold => tr!("class|the thresholds"),
        ParameterClass::Intercept => tr!("class|the intercepts"),
        ParameterClass::Scale => tr!("class|the scales"),
        ParameterClass::ResidualVariance => tr!("class|the residual variances"),
        ParameterClass::ResidualCovariance => tr!("class|the residual covariances"),
        ParameterClass::Regression => tr!("class|the regressions"),
        ParameterClass::FactorVariance => tr!("class|the factor variances"),
        ParameterClass::FactorCovariance => tr!("class|the factor covariances"),
        ParameterClass::FactorMean => tr!("class|the factor means"),
    }
}

/// The equalities that are not those of one parameter across all groups.
fn describe_other_equalities(results: &SemResults) -> Option<String> {
    let sets = (results.restrictions.equal_sets.iter()).map(|rows| label_rows(results, rows));
    let sets = Vec::from_iter(sets.filter(|labels| labels.len() > 1));
    match sets.iter().map(Vec::len).sum() {
        0 => None,
        1..=MAX_NAMED_PARAMETERS => {
            let clauses = Vec::from_iter(sets.iter().map(quote_names));
            Some(tr!(
                "These parameters were held equal: {}.",
                clauses.join("; ")
            ))
        }
        count => Some(tr!(
            "Shared labels held {} equal to others.",
            format_count(count, "parameter")
        )),
    }
}

/// The constraints and the bounds, and whether the solution is on their boundary.
fn describe_constraints(results: &SemResults) -> Option<String> {
    let stated = results.model.source.constraints.iter();
    let mut texts = IndexSet::<String>::from_iter(stated.map(|text| text.value.clone()));
    for (row, _) in results.table.iter_rows() {
        texts.extend(results.list_bounds(row).into_iter().map(|(_, text)| text));
    }
    let constraints = match texts.len() {
        0 => return None,
        1..=MAX_NAMED_PARAMETERS => quote_names(texts),
        count => tr!("{} constraints and bounds", count),
    };
    let mut text = tr!("The estimates were subject to {}.", constraints);
    let active = results.list_active_restrictions();
    if !active.is_empty() {
        text.push(' ');
        text += &tr!(
            "The solution lay on the boundary of {}, which the standard errors treat as an \
             equality.",
            quote_names(active)
        );
    }
    Some(text)
}
