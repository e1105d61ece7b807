//! The section of parameter estimates.

use super::groups::describe_groups;
use super::interpretation::{describe_factor, describe_regressions};
use super::parameter_table::ParameterListing;
use crate::analysis::common::axes::SALIENT;
use crate::analysis::context::ChapterContext;
use crate::analysis::sem::fit::FactorRole;
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::results::{ParameterClass, SemResults};
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{quote_names, tr};
use crate::stats::sem::{Parameter, ParameterKey};

pub fn write_section(results: &SemResults, context: ChapterContext) -> Section {
    let mut section = Section::new(tr!("Estimates"));
    if results.is_interpretable() {
        interpret_loadings(&mut section, results, context);
    } else {
        section.push_paragraph(tr!(
            "These estimates are given for the record, and are not interpreted: see the warnings."
        ));
    }
    write_loadings(&mut section, results, context);
    write_regressions(&mut section, results);
    write_covariances(&mut section, results);
    write_variances(&mut section, results);
    write_intercepts(&mut section, results);
    write_thresholds(&mut section, results);
    section
}

/// "visual → x1"
pub fn format_path(model: &NamedModel, key: ParameterKey) -> String {
    let [from, to] = model.get_variable_names(key);
    format!("{from} → {to}")
}

/// "x1 with x2"
pub fn format_pair([a, b]: [&String; 2]) -> String {
    tr!("{} with {}", a, b)
}

fn interpret_loadings(section: &mut Section, results: &SemResults, context: ChapterContext) {
    let model = &results.model;
    let list_factors = |role: FactorRole| {
        let factors = model.structure.get_factor_indices();
        factors.filter(move |&factor| results.fitted_groups[0].get_role(factor) == role)
    };
    if list_factors(FactorRole::Scale).next().is_some() {
        section.push_paragraph(tr!(
            "A standardised loading is how many standard deviations an indicator moves with one \
             of its factor. It is called weak here if it cannot be told from zero, or is under \
             {SALIENT}, a rule of thumb close to that of Costello and Osborne (2005).",
            SALIENT
        ));
    }
    let mut items = Vec::new();
    for factor in list_factors(FactorRole::Scale) {
        items.extend(describe_groups(results, |group| {
            vec![describe_factor(
                results,
                group,
                factor,
                &context.dataset.labels,
            )]
        }));
    }
    if !items.is_empty() {
        section.push_list(items);
    }
    let auxiliary = model.select_names(list_factors(FactorRole::Auxiliary));
    if !auxiliary.is_empty() {
        section.push_paragraph(tr!(
            "The model estimates no loading on {}. Such a factor is a device of the model and not \
             a scale, so it gets no verdict and no reliability.",
            quote_names(auxiliary)
        ));
    }
}

/// Rotated loadings have their own section.
fn write_loadings(section: &mut Section, results: &SemResults, context: ChapterContext) {
    let get_factor = |key: ParameterKey| key.get_variable_indices()[0];
    let mut listing = ParameterListing::new(results, &[ParameterClass::Loading], |key| {
        !results.model.structure.is_exploratory(get_factor(key))
    });
    let is_of_scale = |key| results.fitted_groups[0].is_scale(get_factor(key));
    if listing.list_keys().all(is_of_scale) {
        listing.standardized_format = NumberFormat::Salient(3, context.run.plan.fade_below);
    }
    listing.variable_labels = Some(&context.dataset.labels);
    listing.r_squared_note = Some(tr!(
        "R² is the share of the indicator's variance that the model explains."
    ));
    listing.push_tables(section, tr!("Loadings."), tr!("Factor → indicator"));
}

fn write_regressions(section: &mut Section, results: &SemResults) {
    let sentences = describe_groups(results, |group| {
        Vec::from_iter(describe_regressions(results, group))
    });
    if results.is_interpretable() && !sentences.is_empty() {
        section.push_paragraph(sentences.join(" "));
    }
    let mut listing = ParameterListing::new(results, &[ParameterClass::Regression], |_| true);
    listing.r_squared_note = Some(tr!(
        "R² is the share of the outcome's variance that the model explains. An arrow's direction \
         is the model's assumption, which the fit cannot prove."
    ));
    let model = &results.model;
    let list_ordinal = |is_listed: &dyn Fn(usize) -> bool| {
        let variables = model.structure.get_response_indices();
        model.select_names(variables.filter(|&i| results.is_ordinal(i) && is_listed(i)))
    };
    let outcomes = list_ordinal(&|variable| model.structure.is_outcome(variable));
    if !outcomes.is_empty() {
        listing.push_note(tr!(
            "The regressions of {} have probit coefficients: they and R² describe the normal \
             latent response behind the answers, and are not changes in probability.",
            quote_names(outcomes)
        ));
    }
    let predictors = list_ordinal(&|variable| model.structure.is_predictor(variable));
    if !predictors.is_empty() {
        listing.push_note(tr!(
            "The predictor is the latent response, and not the answer, for {}.",
            quote_names(predictors)
        ));
    }
    listing.push_tables(section, tr!("Regressions."), tr!("Predictor → outcome"));
}

fn write_covariances(section: &mut Section, results: &SemResults) {
    let classes = [
        ParameterClass::FactorCovariance,
        ParameterClass::ResidualCovariance,
    ];
    let mut listing =
        ParameterListing::new(results, &classes, |key| !results.is_zero_by_rotation(key));
    listing.push_note(tr!(
        "A standardised covariance is a correlation. Between indicators or outcomes, it is that \
         of their residuals."
    ));
    listing.push_tables(section, tr!("Covariances."), tr!("Pair"));
}

/// The variances of growth factors have their own section.
fn write_variances(section: &mut Section, results: &SemResults) {
    let structure = &results.model.structure;
    let growth_factors = results.list_growth_factors();
    let get_variable = |key: ParameterKey| key.get_variable_indices()[0];
    let is_residual = |key| {
        get_variable(key) < structure.observed_count || structure.is_endogenous(get_variable(key))
    };
    let is_listed = |key| !growth_factors.contains(&get_variable(key));
    let is_unit = |key| results.get_common_fixed_value(key) == Some(1.0);
    ParameterListing::new(results, &[ParameterClass::FactorVariance], |key| {
        is_listed(key) && !is_residual(key) && !is_unit(key)
    })
    .push_tables(section, tr!("Variances of the factors."), tr!("Factor"));

    let classes = [
        ParameterClass::ResidualVariance,
        ParameterClass::FactorVariance,
    ];
    let mut listing =
        ParameterListing::new(results, &classes, |key| is_listed(key) && is_residual(key));
    let mut factors = structure.get_factor_indices();
    if !factors.is_empty()
        && factors.all(|factor| is_unit(ParameterKey::Covariance(factor, factor)))
    {
        listing.push_note(tr!(
            "Each factor's variance, or residual variance, is fixed at 1."
        ));
    }
    let mut responses = structure.get_response_indices();
    if responses.any(|variable| results.is_ordinal(variable)) && !results.is_theta_parameterized() {
        listing.push_note(tr!(
            "An ordinal variable's residual variance follows from the other parameters."
        ));
    }
    let has_intercepts =
        (results.list_reported_keys()).any(|key| matches!(key, ParameterKey::Intercept(_)));
    if has_intercepts && results.tests_standardized() {
        listing.push_note(tr!("The intercepts are in `results.json`."));
    }
    listing.is_collapsed = true;
    listing.push_tables(section, tr!("Residual variances."), tr!("Variable"));
}

fn write_intercepts(section: &mut Section, results: &SemResults) {
    let mut listing = ParameterListing::new(results, &[ParameterClass::Intercept], |_| {
        !results.tests_standardized()
    });
    if (listing.list_keys()).all(|key| results.get_common_fixed_value(key) == Some(0.0)) {
        return;
    }
    listing.push_note(tr!(
        "An intercept is a variable's expected value where its factors and predictors are 0."
    ));
    listing.is_collapsed = true;
    listing.push_tables(section, tr!("Intercepts."), tr!("Variable"));
}

/// Thresholds that nothing restricts need only their values.
fn write_thresholds(section: &mut Section, results: &SemResults) {
    let note = tr!(
        "The points on the normal variable behind an item at which one answer gives way to the \
         next."
    );
    let mut listing = ParameterListing::new(results, &[ParameterClass::Threshold], |_| true);
    let is_restricted = |row: &Parameter| !row.is_free() || row.get_label().is_some();
    let has_restriction =
        (listing.list_keys()).any(|key| results.table.get_row(0, key).is_some_and(is_restricted));
    if results.is_multigroup() || has_restriction {
        listing.push_note(note);
        listing.is_collapsed = true;
        listing.push_tables(section, tr!("Thresholds."), tr!("Item"));
    } else if let Some(table) = build_threshold_table(results) {
        section.push_table(table.with_note(note).into_collapsed());
    }

    let mut listing = ParameterListing::new(results, &[ParameterClass::Scale], |_| true);
    listing.push_note(tr!(
        "A scale is the reciprocal of the standard deviation of the normal variable behind an item."
    ));
    listing.is_collapsed = true;
    listing.push_tables(section, tr!("Scales of the latent responses."), tr!("Item"));
}

fn build_threshold_table(results: &SemResults) -> Option<ReportTable> {
    let thresholds = &results.fitted_groups[0].thresholds;
    let items: Vec<usize> = (0..thresholds.len())
        .filter(|&item| results.is_ordinal(item))
        .collect();
    let max_threshold_count = items.iter().map(|&item| thresholds[item].len()).max()?;
    let mut table = ReportTable::new(
        tr!("Thresholds."),
        tr!("Item"),
        &results.model.select_names(items.iter().copied()),
    );
    for index in 0..max_threshold_count {
        let values: Vec<f64> = items
            .iter()
            .map(|&item| thresholds[item].get(index).copied().unwrap_or(f64::NAN))
            .collect();
        table = table.with_numbers((index + 1).to_string(), &values, NumberFormat::Fixed(2));
    }
    Some(table)
}
