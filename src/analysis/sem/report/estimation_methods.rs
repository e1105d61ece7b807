//! The sentences of the methods paragraph on missing values, ordinal variables, fit indices and
//! reliability.

use crate::analysis::common::report::sample::format_sample_size;
use crate::analysis::sem::fit::{FactorReliability, Reliability};
use crate::analysis::sem::fit_phrases::explain_scaled_indices;
use crate::analysis::sem::options::{Estimator, Missing};
use crate::analysis::sem::results::{SemResults, has_values};
use crate::document::sources::{self, Methods};
use crate::i18n::{format_count, format_list, quote_names, tr};
use crate::stats::sem::IndexKind;

pub fn describe_pairwise_deletion(results: &SemResults) -> String {
    let sample = &results.sample;
    let n = format_sample_size(sample.size.n);
    let smallest = format_sample_size(
        sample
            .coverage
            .as_ref()
            .map_or(sample.size.n, |coverage| coverage.min_pair_size),
    );
    let sentence = if sample.is_weighted {
        tr!(
            "Missing answers were deleted pairwise (n = {n}; the smallest pair's effective n, {smallest}).",
            n,
            smallest
        )
    } else {
        tr!(
            "Missing answers were deleted pairwise (n = {n}; smallest pair, {smallest}).",
            n,
            smallest
        )
    };
    let assumption = if results.model.structure.exogenous_count > 0 {
        tr!(
            "That assumes that whether an answer is missing depends at most on the observed predictors."
        )
    } else {
        tr!("That assumes that they are missing completely at random.")
    };
    format!("{sentence} {assumption}")
}

pub fn describe_unobserved_pairs(methods: &mut Methods, results: &SemResults) {
    let Some(coverage) = &results.sample.coverage else {
        return;
    };
    if !coverage.unobserved_pairs.is_empty() {
        methods.push_sentence(tr!(
            "The degrees of freedom and the SRMR left out {} of variables that no respondent had together.",
            format_count(coverage.unobserved_pairs.len(), "pair")
        ));
    }
    if !coverage.group_pairs.is_empty() {
        methods.push_sentence(tr!(
            "Models of the groups left out the pairs that were not observed within {}.",
            quote_names(coverage.group_pairs.iter().map(|(label, _)| label))
        ));
    }
}

/// Says which variables WLSMV took as ordinal.
pub fn describe_variable_types(methods: &mut Methods, results: &SemResults) {
    if results.options.estimator != Estimator::Wlsmv {
        return;
    }
    let model = &results.model;
    let (ordinal, continuous): (Vec<usize>, Vec<usize>) = (model.structure.get_response_indices())
        .partition(|&i| results.fitted_groups[0].is_ordinal(i));
    let mediators = model.select_names(
        ordinal
            .iter()
            .copied()
            .filter(|&i| model.structure.is_predictor(i)),
    );
    methods.push_sentence(if continuous.is_empty() {
        tr!("Every indicator and outcome was treated as ordinal.").to_owned()
    } else {
        tr!(
            "It treated {} as ordinal, and {} as continuous.",
            quote_names(model.select_names(ordinal)),
            quote_names(model.select_names(continuous))
        )
    });
    if !mediators.is_empty() {
        methods.push_sentence(tr!(
            "The effects of {} were those of the latent response, and not of the observed categories.",
            quote_names(mediators)
        ));
    }
}

/// Says which variant of the CFI, TLI and RMSEA was used, if the estimator has several.
pub fn describe_index_kind(methods: &mut Methods, results: &SemResults) {
    if results.measures.get_preferred_indices().kind != IndexKind::Robust {
        if let Some(sentence) = explain_scaled_indices(&results.measures) {
            methods.push_sentence(sentence);
        }
        return;
    }
    let citations = match (results.options.estimator, results.options.missing) {
        (Estimator::Wlsmv, _) => vec![&sources::SAVALEI_2021],
        (_, Missing::Fiml) => vec![&sources::ZHANG_2023],
        _ => vec![&sources::BROSSEAU_LIARD_2012, &sources::BROSSEAU_LIARD_2014],
    };
    let source = methods.cite_sources(&citations);
    methods.push_sentence(tr!(
        "The CFI, TLI and RMSEA were the robust ones {source}.",
        source
    ));
}

/// Names the reliability coefficients that have a value.
pub fn describe_coefficients(
    methods: &mut Methods,
    reliability: &Reliability,
    has_ordinal_indicators: bool,
) {
    let is_defined = |get_value: fn(&FactorReliability) -> f64| {
        has_values(&reliability.collect_values(get_value))
    };
    let omega = match (
        is_defined(|factor| factor.omega.hierarchical),
        has_ordinal_indicators,
    ) {
        (false, false) => tr!("estimator|omega"),
        (false, true) => tr!("ordinal omega"),
        (true, false) => tr!("omega and hierarchical omega"),
        (true, true) => tr!("ordinal omega and hierarchical omega"),
    };
    let mut coefficients = Vec::new();
    let mut add_coefficient =
        |name: &str, source| coefficients.push(format!("{name} {}", methods.cite_source(source)));
    if is_defined(|factor| factor.categorical_omega.reversed) {
        add_coefficient(tr!("categorical omega"), &sources::GREEN_2009);
    }
    add_coefficient(omega, &sources::MCDONALD_1999);
    if is_defined(|factor| factor.alpha) {
        add_coefficient(tr!("estimator|alpha"), &sources::CRONBACH_1951);
    }
    methods.push_sentence(tr!(
        "Reliability was estimated by {}.",
        format_list(coefficients)
    ));
    if is_defined(|factor| factor.ecv) {
        let source = methods.cite_source(&sources::RODRIGUEZ_2016);
        methods.push_sentence(tr!("The strength of the general factor was estimated by the explained common variance {source}.", source));
    }
}
