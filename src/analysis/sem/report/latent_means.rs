//! The means of the factors, other than those of a growth curve.

use super::estimate_columns::format_with_interval;
use super::parameter_table::ParameterListing;
use crate::analysis::sem::results::{ParameterClass, SemResults};
use crate::document::Section;
use crate::i18n::{format_integer, quote_name, tr};
use crate::stats::fit_indices::SIGNIFICANCE_LEVEL;
use crate::stats::sem::ParameterKey;

/// The largest number of differences that a sentence names.
const MAX_NAMED_DIFFERENCES: usize = 6;

pub fn write_section(results: &SemResults) -> Option<Section> {
    let mut listing = list_means(results);
    listing.list_keys().next()?;
    let mut section = Section::new(tr!("Latent means"));
    if let Some(sentence) = describe_differences(results).filter(|_| results.is_interpretable()) {
        let caveat = tr!(
            "Such a comparison assumes that what the model holds equal across the groups is truly \
             equal."
        );
        section.push_paragraph(format!("{sentence} {caveat}"));
    }
    if (listing.list_keys()).any(|key| results.model.structure.is_endogenous(get_factor(key))) {
        listing.push_note(tr!(
            "For a factor that has predictors, or indicates another, this is its intercept: its \
             mean where those are 0."
        ));
    }
    listing.push_tables(&mut section, tr!("Means of the factors."), tr!("Factor"));
    Some(section)
}

fn list_means(results: &SemResults) -> ParameterListing<'_> {
    ParameterListing::new(results, &[ParameterClass::FactorMean], |key| {
        !results.fitted_groups[0]
            .get_role(get_factor(key))
            .is_growth()
    })
}

fn get_factor(key: ParameterKey) -> usize {
    key.get_variable_indices()[0]
}

/// The means that differ from those of the reference group. Returns `None` unless some group fixes
/// every mean at 0, and another estimates one.
pub fn describe_differences(results: &SemResults) -> Option<String> {
    let keys = Vec::from_iter(list_means(results).list_keys());
    let reference = (results.fitted_groups.iter()).find(|group| {
        (keys.iter()).all(|&key| results.get_fixed_value(group.index, key) == Some(0.0))
    })?;
    let reference = quote_name(reference.label.as_ref()?);
    let mut test_count = 0;
    let mut differences = Vec::new();
    for group in &results.fitted_groups {
        for &key in &keys {
            let mean = group.find_estimate(key)?.unstandardized;
            test_count += usize::from(!mean.p_value.is_nan());
            if mean.p_value < SIGNIFICANCE_LEVEL {
                let name = quote_name(&results.model.names[get_factor(key)]);
                let factor = if results.model.structure.is_endogenous(get_factor(key)) {
                    tr!("the intercept of {}", name)
                } else {
                    name
                };
                differences.push(tr!(
                    "{factor} in {group}, by {difference}",
                    factor,
                    group = quote_name(group.label.as_ref()?),
                    difference = format_with_interval(mean)
                ));
            }
        }
    }
    Some(match differences.len() {
        _ if test_count == 0 => return None,
        0 if keys
            .iter()
            .any(|&key| results.model.structure.is_endogenous(get_factor(key))) =>
        {
            tr!(
                "No factor's mean or, given its predictors, intercept differs from that of {} at the 5% level.",
                reference
            )
        }
        0 => tr!(
            "No latent mean differs from that of {} at the 5% level.",
            reference
        ),
        1..=MAX_NAMED_DIFFERENCES => tr!(
            "At the 5% level, these latent means differ from those of {}: {}.",
            reference,
            differences.join("; ")
        ),
        count => tr!(
            "At the 5% level, {} of the {} estimated latent means differ from those of {}.",
            format_integer(count),
            format_integer(test_count),
            reference
        ),
    })
}
