//! The sentences that interpret one group's loadings and regressions.

use indexmap::IndexMap;

use crate::analysis::common::report::questions::describe_item;
use crate::analysis::sem::results::{FittedGroup, SemResults, is_substantial};
use crate::i18n::{format_decimal, format_list, quote_name, quote_names, tr};
use crate::stats::sem::{Estimate, ParameterKey};

/// The largest number of indicators that a sentence names as a factor's strongest.
const MAX_NAMED_INDICATORS: usize = 3;

/// Names the strongest indicators of `factor`, and its weak ones.
pub fn describe_factor(
    results: &SemResults,
    group: &FittedGroup,
    factor: usize,
    variable_labels: &IndexMap<String, String>,
) -> String {
    let model = &results.model;
    let mut loadings = group.rank_loadings(factor);
    // A small cross-loading of a rotated factor is expected, and no weakness of its item.
    loadings.retain(|loading| is_substantial(loading) || !group.is_rotated_cross_loading(loading));
    let factor = quote_name(&model.names[factor]);
    let get_indicator = |loading: &Estimate| model.get_variable_names(loading.key)[1];
    if let [loading] = loadings[..]
        && let [_, indicator] = loading.key.get_variable_indices()
        && model.structure.is_single_indicator(indicator)
        && (results.get_fixed_value(group.index, ParameterKey::Covariance(indicator, indicator)))
            .is_some()
    {
        let item = describe_item(get_indicator(loading), variable_labels);
        return if results.is_error_free_indicator(indicator) {
            tr!(
                "{} is taken to equal {item}, its only indicator.",
                factor,
                item
            )
        } else {
            tr!(
                "{} has only the indicator {item}, whose standardised loading follows from the \
                 residual variance that the model assumes.",
                factor,
                item
            )
        };
    }
    let (substantial, weak): (Vec<&Estimate>, Vec<&Estimate>) = loadings
        .into_iter()
        .partition(|loading| is_substantial(loading));
    if substantial.is_empty() {
        return tr!("{factor} has no firm loading.", factor);
    }
    let strongest = format_list(
        substantial
            .iter()
            .take(MAX_NAMED_INDICATORS)
            .map(|loading| {
                format!(
                    "{} ({})",
                    describe_item(get_indicator(loading), variable_labels),
                    format_decimal(loading.standardized.value, 2)
                )
            }),
    );
    if weak.is_empty() {
        tr!(
            "{factor} is measured best by {leaders}.",
            factor,
            leaders = strongest
        )
    } else {
        tr!(
            "{factor} is measured best by {leaders}, and only weakly by {}.",
            quote_names(weak.into_iter().map(get_indicator)),
            factor,
            leaders = strongest
        )
    }
}

/// Counts the significant regressions, and names the strongest. Returns `None` for a model that
/// estimates none.
pub fn describe_regressions(results: &SemResults, group: &FittedGroup) -> Option<String> {
    let regression_count = (group.get_regression_estimates().iter())
        .filter(|regression| results.table.is_free(group.index, regression.key))
        .count();
    let significant = results.rank_significant_regressions(group);
    let Some(strongest) = significant.last() else {
        return (regression_count > 0)
            .then(|| tr!("No regression differs from zero at the 5% level.").to_owned());
    };
    let [from, to] = results
        .model
        .get_variable_names(strongest.key)
        .map(quote_name);
    let size = format_decimal(strongest.standardized.value, 2);
    Some(if regression_count == 1 {
        tr!(
            "{from} predicts {to}, with a standardised coefficient of {size}.",
            from,
            to,
            size
        )
    } else {
        tr!(
            "At the 5% level, the data support {} of the {} regressions. The strongest is of {to} \
             on {from}, with a standardised coefficient of {size}.",
            significant.len(),
            regression_count,
            to,
            from,
            size
        )
    })
}
