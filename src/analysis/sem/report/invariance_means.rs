//! The factor means of the scalar step.

use super::estimate_columns::{add_test_columns, add_value_columns, format_with_interval};
use crate::analysis::sem::fit::InvarianceStep;
use crate::analysis::sem::results::{FactorMeans, GroupResults, SemResults};
use crate::document::{NumberFormat, ReportTable};
use crate::i18n::{format_integer, quote_name, tr};
use crate::stats::fit_indices::SIGNIFICANCE_LEVEL;
use crate::stats::sem::{Estimate, Parameter, ParameterKey};

/// The largest number of differences that a sentence names.
const MAX_NAMED_DIFFERENCES: usize = 6;

pub fn build_mean_table(results: &SemResults, groups: &GroupResults) -> Option<ReportTable> {
    let means = groups
        .factor_means
        .as_ref()
        .filter(|means| !means.labels.is_empty())?;
    let caption = if groups.invariance.is_partial(InvarianceStep::Scalar) {
        tr!("Factor means, from the partial scalar model.")
    } else {
        tr!("Factor means, from the scalar model.")
    };
    let heading = if groups.has_occasions() {
        tr!("Factor and occasion")
    } else {
        tr!("Factor and group")
    };
    let table = ReportTable::new(caption, heading, &means.labels);
    let mut note = describe_mean_units(results, groups, means);
    note += tr!(" The standardised one is in the total standard deviations of its own row.");
    if means
        .estimates
        .iter()
        .any(|mean| results.model.structure.is_outcome(get_factor(mean)))
    {
        note += tr!(
            " For a factor that has predictors, it is the difference at equal values of those."
        );
    }
    if results.is_uncorrelated() || !groups.assessment.allows_comparing_means() {
        note += tr!(
            " Scalar invariance is not established, so these differences should not be \
             interpreted."
        );
    }
    let table = add_value_columns(table, &means.estimates, NumberFormat::Fixed(3));
    Some(add_test_columns(table, &means.estimates, false).with_note(note))
}

/// The means that differ from the reference's. Returns `None` unless they can be compared.
pub fn summarize_means(results: &SemResults, groups: &GroupResults) -> Option<String> {
    let means = groups.factor_means.as_ref()?;
    if means.estimates.is_empty()
        || results.is_uncorrelated()
        || !groups.assessment.allows_comparing_means()
        || !is_fixed_in_reference(results, groups, means, ParameterKey::Intercept, 0.0)
    {
        return None;
    }
    let describe_difference = |(mean, condition): (&Estimate, &String)| {
        let name = quote_name(&results.model.names[get_factor(mean)]);
        let factor = if results.model.structure.is_outcome(get_factor(mean)) {
            tr!("the intercept of {}", name)
        } else {
            name
        };
        tr!(
            "{factor} in {group}, by {difference}",
            factor,
            group = quote_name(condition),
            difference = format_with_interval(mean.unstandardized)
        )
    };
    let differences: Vec<String> = (means.estimates.iter().zip(&means.conditions))
        .filter(|(mean, _)| mean.unstandardized.p_value < SIGNIFICANCE_LEVEL)
        .map(describe_difference)
        .collect();
    let reference = quote_name(&groups.conditions[0]);
    Some(match differences.len() {
        0 => tr!(
            "No latent mean differs from that of {} at the 5% level.",
            reference
        ),
        1..=MAX_NAMED_DIFFERENCES => {
            let sentence = tr!(
                "At the 5% level, these latent means differ from those of {}: {}.",
                reference,
                differences.join("; ")
            );
            format!("{sentence} {}", describe_mean_units(results, groups, means))
        }
        count => tr!(
            "At the 5% level, {} of the {} estimated latent means differ from those of {}.",
            format_integer(count),
            format_integer(means.estimates.len()),
            reference
        ),
    })
}

fn get_factor(mean: &Estimate) -> usize {
    mean.key.get_variable_indices()[0]
}

/// Whether the reference fixes a parameter at `value`, for every factor of `means`.
fn is_fixed_in_reference(
    results: &SemResults,
    groups: &GroupResults,
    means: &FactorMeans,
    get_key: fn(usize) -> ParameterKey,
    value: f64,
) -> bool {
    means.estimates.iter().all(|mean| {
        let key = groups
            .invariance
            .occasions
            .to_reference(get_key(get_factor(mean)));
        results
            .table
            .get_row(0, key)
            .and_then(Parameter::get_fixed_value)
            == Some(value)
    })
}

fn describe_mean_units(results: &SemResults, groups: &GroupResults, means: &FactorMeans) -> String {
    let reference = quote_name(&groups.conditions[0]);
    let get_variance = |factor| ParameterKey::Covariance(factor, factor);
    let is_endogenous = |mean: &Estimate| {
        let factor = groups
            .invariance
            .occasions
            .to_reference_variable(get_factor(mean));
        results.model.structure.is_endogenous(factor)
    };
    if !is_fixed_in_reference(results, groups, means, ParameterKey::Intercept, 0.0) {
        tr!("The means have the origin and the unit that the model gives each factor.").to_owned()
    } else if !is_fixed_in_reference(results, groups, means, get_variance, 1.0) {
        tr!(
            "Each estimate is the difference from {}, in the unit that the model gives the factor, \
             such as its marker's.",
            reference
        )
    } else if means.estimates.iter().any(is_endogenous) {
        tr!(
            "Each estimate is the difference from {}. Its unit is the residual standard deviation \
             there if the factor has predictors or a higher-order factor, and otherwise the \
             standard deviation.",
            reference
        )
    } else {
        tr!(
            "Each estimate is the difference from {}, in the factor's standard deviations there.",
            reference
        )
    }
}
