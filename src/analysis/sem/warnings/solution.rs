//! Warnings about the solution and its fit.

use indexmap::IndexSet;

use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::phrases::describe_poor_indices;
use crate::analysis::sem::results::{FittedGroup, SemResults, list_poor_indices};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_decimal, format_list, format_p_value, quote_name, quote_names, tr};
use crate::stats::sem::ImproperEstimate;

pub fn check_baseline(results: &SemResults) -> Option<Warning> {
    let message = tr!(
        "The baseline model, in which each indicator or outcome is unrelated to every other \
         variable, is not rejected ({}).",
        format_p_value(results.baseline_p_value)
    );
    let advice = tr!(
        "Almost any model fits such data, so a good fit confirms nothing. Gather more data, or \
         reconsider the variables."
    );
    results
        .is_uncorrelated()
        .then(|| Warning::new(WarningCode::Uncorrelated, Vec::new(), message, advice))
}

/// `subject` names the solution that has the improper `estimates`.
pub fn check_admissibility(
    model: &NamedModel,
    estimates: &[ImproperEstimate],
    subject: &str,
) -> Option<Warning> {
    if estimates.is_empty() {
        return None;
    }
    let mut variables = IndexSet::new();
    let mut problems = Vec::new();
    for estimate in estimates {
        match *estimate {
            ImproperEstimate::NegativeVariance(variable, value) => {
                variables.insert(variable);
                let name = quote_name(&model.names[variable]);
                problems.push(tr!(
                    "{} has a negative variance ({})",
                    name,
                    format_decimal(value, 3)
                ));
            }
            ImproperEstimate::Correlation(a, b, value) => {
                variables.extend([a, b]);
                let pair = quote_names(model.select_names([a, b]));
                let pair = if model.structure.is_endogenous(a) {
                    tr!("the residuals of {pair}", pair)
                } else {
                    pair
                };
                problems.push(tr!(
                    "{pair} correlate {}, which is beyond 1",
                    format_decimal(value, 3),
                    pair
                ));
            }
            ImproperEstimate::Indefinite(ref involved) => {
                variables.extend(involved.iter().copied());
                let names = quote_names(model.select_names(involved.iter().copied()));
                problems.push(tr!(
                    "the correlations among {} cannot all hold at once",
                    names
                ));
            }
        }
    }
    let message = tr!("{subject} is improper: {}.", format_list(problems), subject);
    let advice = tr!(
        "No population has such values, so do not interpret these estimates. Merge factors that \
         correlate near 1. A negative variance points to a factor with too few items, a misplaced \
         item or a small sample."
    );
    Some(Warning::new(
        WarningCode::ImproperSolution,
        model.select_names(variables),
        message,
        advice,
    ))
}

/// As `check_admissibility`, with advice that suits a model without scales.
pub fn check_group_admissibility(group: &FittedGroup) -> Option<Warning> {
    let mut warning =
        check_admissibility(&group.model, &group.improper_estimates, tr!("The solution"))?;
    if !group.has_scale() {
        warning.advice = tr!(
            "No population has such values, so do not interpret these estimates. A variance may be \
             near 0, the sample may be too small, or the model's fixed values and constraints may \
             be wrong."
        )
        .to_owned();
    }
    Some(warning)
}

pub fn check_active_restrictions(results: &SemResults) -> Option<Warning> {
    let active = results.list_active_restrictions();
    let message = tr!(
        "The solution lies on the boundary of {}.",
        quote_names(&active)
    );
    let advice = tr!(
        "Without that constraint, the estimates would violate it. The standard errors treat it as \
         an equality, and the tests are only approximate. Report this, and compare with the model \
         without it."
    );
    (!active.is_empty())
        .then(|| Warning::new(WarningCode::ActiveConstraint, active, message, advice))
}

pub fn check_scaled_test(results: &SemResults) -> Option<Warning> {
    let message =
        tr!("The scaled chi-square could not be computed, because its correction is not positive.");
    let advice = tr!(
        "This happens with few degrees of freedom or few people. Judge the fit by the residuals \
         and the SRMR."
    );
    let is_undefined = results
        .measures
        .get_preferred_indices()
        .test
        .chi_square
        .is_nan();
    is_undefined.then(|| Warning::new(WarningCode::NoScaledTest, Vec::new(), message, advice))
}

pub fn check_fit_indices(results: &SemResults) -> Option<Warning> {
    let poor_indices = list_poor_indices(&results.measures);
    let message = tr!(
        "The model fits poorly: {}.",
        describe_poor_indices(&poor_indices)
    );
    let advice = tr!(
        "The estimates may be biased. The largest residuals and modification indices show where \
         the model fails; a model changed to suit them needs new data to confirm it."
    );
    (!poor_indices.is_empty())
        .then(|| Warning::new(WarningCode::PoorFit, Vec::new(), message, advice))
}

pub fn check_saturation(results: &SemResults) -> Option<Warning> {
    let structure = &results.model.structure;
    let message = tr!("The model has no degrees of freedom, so its fit tests nothing.");
    let advice = if results.is_multigroup() {
        tr!("For a test, hold some parameters equal across the groups with `group_equal`.")
    } else if structure.factor_count() == 1
        && structure.observed_count < 4
        && results.fitted_groups[0].is_scale(structure.observed_count)
        && structure.regressions.is_empty()
        && structure.covariances.is_empty()
    {
        tr!("For a test, a single factor needs four items.")
    } else if results.model.source.is_syntax {
        tr!("For a test, the model must omit, fix or constrain at least one more parameter.")
    } else {
        tr!("For a test, the model must leave out at least one path or covariance.")
    };
    (results.measures.test.df == 0.0)
        .then(|| Warning::new(WarningCode::SaturatedModel, Vec::new(), message, advice))
}
