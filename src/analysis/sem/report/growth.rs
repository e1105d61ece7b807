//! The means and the variances of a latent growth curve.

use super::estimate_columns::format_with_interval;
use super::groups::describe_groups;
use super::parameter_table::ParameterListing;
use crate::analysis::sem::fit::FactorRole;
use crate::analysis::sem::results::{FittedGroup, ParameterClass, SemResults};
use crate::document::Section;
use crate::i18n::{Localize, format_list, quote_name, tr};
use crate::stats::sem::{ParameterKey, Path};

pub fn write_section(results: &SemResults) -> Option<Section> {
    let factors = results.list_growth_factors();
    if factors.is_empty() {
        return None;
    }
    let mut section = Section::new(tr!("Growth curve"));
    let definition = tr!(
        "A growth curve gives each person an intercept, which is their level where the time scores \
         are 0, and slopes, each their change for one unit of its time scores. A factor's mean \
         describes the average trajectory, and its variance how much people differ from it."
    );
    section.push_paragraph(format!(
        "{definition} {}",
        describe_curve(results).join(" ")
    ));
    if !(factors.iter())
        .any(|&factor| results.is_free_in_some_group(ParameterKey::Intercept(factor)))
    {
        section.push_paragraph(tr!(
            "This model estimates no mean of a growth factor, so it does not describe the average \
             trajectory. To estimate it, as lavaan's `growth()` does, fix the intercept of each \
             indicator at 0 with `~ 0*1`, and free the mean of each factor with `~ 1`."
        ));
    }
    let findings = summarize_growth(results);
    if results.is_interpretable() && !findings.is_empty() {
        section.push_list(findings);
    }
    let is_listed = |key: ParameterKey| factors.contains(&key.get_variable_indices()[0]);
    let has_predictors =
        (factors.iter()).any(|&factor| results.model.structure.is_endogenous(factor));
    for (class, caption) in [
        (
            ParameterClass::FactorMean,
            tr!("Means of the growth factors."),
        ),
        (
            ParameterClass::FactorVariance,
            tr!("Variances of the growth factors."),
        ),
    ] {
        let mut listing = ParameterListing::new(results, &[class], is_listed);
        if has_predictors {
            listing.push_note(tr!(
                "A factor that has predictors has an intercept and a residual variance instead."
            ));
        }
        listing.push_tables(&mut section, caption, tr!("Factor"));
    }
    Some(section)
}

/// A sentence for each growth factor, with its role and its loadings.
pub fn describe_curve(results: &SemResults) -> Vec<String> {
    let describe_factor = |from: usize| {
        let name = quote_name(&results.model.names[from]);
        if results.fitted_groups[0].get_role(from) == FactorRole::GrowthIntercept {
            return tr!(
                "The growth intercept {} had every loading fixed at 1.",
                name
            );
        }
        let scores = results.model.structure.list_indicators(from).map(|to| {
            match results.get_common_fixed_value(ParameterKey::Path(Path { from, to })) {
                Some(value) => value.localize(),
                None => tr!("score|estimated").to_owned(),
            }
        });
        tr!(
            "The slope {} had the time scores {}.",
            name,
            format_list(scores)
        )
    };
    let factors = results.list_growth_factors().into_iter();
    factors.map(describe_factor).collect()
}

/// The mean and the variance of each growth factor.
pub fn summarize_growth(results: &SemResults) -> Vec<String> {
    let mut sentences = Vec::new();
    for factor in results.list_growth_factors() {
        sentences.extend(describe_groups(results, |group| {
            Vec::from_iter(describe_moments(group, factor))
        }));
    }
    sentences
}

fn describe_moments(group: &FittedGroup, factor: usize) -> Option<String> {
    let format_value = |key| {
        Some(format_with_interval(
            group.find_estimate(key)?.unstandardized,
        ))
    };
    let name = quote_name(&group.model.names[factor]);
    let variance = format_value(ParameterKey::Covariance(factor, factor))?;
    let mean = format_value(ParameterKey::Intercept(factor));
    Some(match (mean, group.model.structure.is_endogenous(factor)) {
        (Some(mean), false) => tr!(
            "{name} has a mean of {mean} and a variance of {variance}.",
            name,
            mean,
            variance
        ),
        (Some(mean), true) => tr!(
            "{name} has a mean of {mean} where its predictors are 0, and a residual variance of \
             {variance}.",
            name,
            mean,
            variance
        ),
        (None, false) => tr!("{name} has a variance of {variance}.", name, variance),
        (None, true) => tr!(
            "{name} has a residual variance of {variance}.",
            name,
            variance
        ),
    })
}
