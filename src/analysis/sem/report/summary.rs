//! The summary that opens the report.

use indexmap::IndexMap;

use super::comparison::summarize_comparison;
use super::defined::summarize_defined;
use super::effects::summarize_effects;
use super::groups::describe_groups;
use super::growth::summarize_growth;
use super::interpretation::describe_regressions;
use super::invariance_assessment::describe_invariance;
use super::invariance_means::summarize_means;
use super::latent_means::describe_differences;
use super::model::describe_structure;
use super::model_fit::summarize_fit;
use super::restrictions::describe_group_equalities;
use super::validity::summarize_reliability;
use crate::analysis::common::report::loadings::MAX_DESCRIBED_FACTORS;
use crate::analysis::common::report::questions::{describe_item, has_words};
use crate::analysis::context::ChapterContext;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::results::{FittedGroup, SemResults};
use crate::diagnostic::{WarningCode, WarningList};
use crate::i18n::{format_integer, format_min_max, quote_name, quote_names, tr};

pub fn write_summary(keys: &Cfa, results: &SemResults, context: ChapterContext) -> String {
    let structure = &results.model.structure;
    let model = format!(
        "{} (n = {})",
        describe_structure(results),
        format_integer(results.sample.size.n as usize)
    );
    if results.is_uncorrelated() {
        return tr!(
            "The test of the baseline model finds no relation to explain beyond what chance \
             gives. The {model} was fitted as the plan asks, but neither its fit nor its \
             estimates are a finding.",
            model
        );
    }
    if !results.is_proper() {
        return tr!(
            "The {model} has an improper solution, so its estimates should not be interpreted.",
            model
        );
    }
    let mut sentences = summarize_fit(results, &model);
    if let Some(from) = &keys.from
        && context.warnings.has_code(WarningCode::SameRows)
    {
        sentences.push(tr!(
            "This is not an independent confirmation, since it reuses data in which {} found the \
             structure.",
            quote_name(from)
        ));
    }
    sentences.extend(results.comparison.as_ref().map(summarize_comparison));
    sentences.extend(describe_group_equalities(results));
    let mut loadings = Vec::new();
    for group in &results.fitted_groups {
        for loading in group.get_loading_estimates() {
            let [factor, indicator] = loading.key.get_variable_indices();
            // The standardised loading of a single indicator follows from an assumption.
            if group.is_scale(factor)
                && !structure.is_single_indicator(indicator)
                && !group.is_rotated_cross_loading(loading)
            {
                loadings.push(loading.standardized.value.abs());
            }
        }
    }
    if let Some([min, max]) = format_min_max(loadings.into_iter()) {
        sentences.push(if structure.exploratory_blocks.is_empty() {
            tr!(
                "The standardised loadings run from {} to {} in size.",
                min,
                max
            )
        } else {
            tr!(
                "The primary standardised loadings run from {} to {} in size.",
                min,
                max
            )
        });
    }
    sentences.extend(describe_groups(results, |group| {
        let weak_factors = group.find_weak_factors();
        let sentence = tr!(
            "The data give little evidence for {}.",
            quote_names(&weak_factors)
        );
        Vec::from_iter((!weak_factors.is_empty()).then_some(sentence))
    }));
    if !context.warnings.has_code(WarningCode::WeakFactor) {
        sentences.extend(describe_groups(results, |group| {
            Vec::from_iter(describe_strongest_items(group, &context.dataset.labels))
        }));
    }
    sentences.extend(describe_groups(results, summarize_reliability));
    sentences.extend(summarize_growth(results));
    sentences.extend(describe_differences(results));
    sentences.extend(describe_groups(results, |group| {
        Vec::from_iter(describe_regressions(results, group))
    }));
    sentences.extend(summarize_effects(results));
    sentences.extend(summarize_defined(results));
    if let Some(groups) = &results.groups {
        sentences.push(describe_invariance(keys, results, groups));
        sentences.extend(summarize_means(results, groups));
    }
    sentences.join(" ")
}

/// Names each factor's strongest item. Returns `None` unless at least one of those has a label.
fn describe_strongest_items(
    results: &FittedGroup,
    variable_labels: &IndexMap<String, String>,
) -> Option<String> {
    let pairs: Vec<[&String; 2]> = (results.model.structure.get_factor_indices())
        .filter(|&factor| results.is_scale(factor))
        .filter_map(|factor| {
            Some(
                results
                    .model
                    .get_variable_names(results.rank_loadings(factor).first()?.key),
            )
        })
        .collect();
    let has_label = pairs.iter().any(|[_, item]| {
        variable_labels
            .get(*item)
            .is_some_and(|label| has_words(label))
    });
    if pairs.len() > MAX_DESCRIBED_FACTORS || !has_label {
        return None;
    }
    let clauses = pairs.iter().map(|[factor, item]| {
        tr!(
            "{} on {}",
            describe_item(item, variable_labels),
            quote_name(factor)
        )
    });
    Some(tr!(
        "The strongest loadings are those of {}.",
        Vec::from_iter(clauses).join("; ")
    ))
}
