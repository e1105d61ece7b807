//! Warnings about how the items measure the factors.

use crate::analysis::common::axes::SALIENT;
use crate::analysis::sem::options::{Estimator, Missing};
use crate::analysis::sem::results::{FittedGroup, MIN_SPECIFIC_OMEGA, SemResults};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_decimal, format_list, quote_name, quote_names, tr};
use crate::stats::sem::Path;

pub fn check_weak_factors(results: &FittedGroup) -> Option<Warning> {
    let factors = results.find_weak_factors();
    let message = tr!(
        "Fewer than two loadings reach {SALIENT} and can be told from zero on {}.",
        quote_names(&factors),
        SALIENT
    );
    let advice = tr!(
        "The items do not measure such a factor, however well the model fits. Do not interpret it."
    );
    (!factors.is_empty()).then(|| Warning::new(WarningCode::WeakFactor, factors, message, advice))
}

pub fn check_collapsed_factors(results: &FittedGroup) -> Option<Warning> {
    let factors = results.find_collapsed_factors();
    let message = tr!(
        "These specific factors have collapsed, with fewer than two significant loadings of \
         {SALIENT} or more, or a hierarchical omega under {MIN_SPECIFIC_OMEGA}: {}.",
        quote_names(&factors),
        SALIENT,
        MIN_SPECIFIC_OMEGA
    );
    let advice = tr!(
        "Their items share little beyond the general factor. Do not interpret such a factor; \
         compare with a model without it."
    );
    (!factors.is_empty()).then(|| Warning::new(WarningCode::WeakFactor, factors, message, advice))
}

pub fn check_unreversed_items(results: &FittedGroup) -> Option<Warning> {
    let loadings = results.find_salient_opposed_loadings();
    if loadings.is_empty() || !results.is_interpretable {
        return None;
    }
    let names = &results.model.names;
    let describe_loading = |&(Path { from, to }, loading): &(Path, f64)| {
        let detail = tr!(
            "{} on {}",
            format_decimal(loading, 2),
            quote_name(&names[from])
        );
        format!("{} ({detail})", quote_name(&names[to]))
    };
    let message = tr!(
        "These items load in the opposite direction to the others of their factor, as \
         reverse-worded items do: {}.",
        format_list(loadings.iter().map(describe_loading))
    );
    let advice = tr!(
        "If that is the wording, add a `reverse` step; if there is one already, check it. The fit \
         is the same either way, but omega is the reliability of a sum score only once these \
         items are reversed."
    );
    let items = results
        .model
        .select_names(loadings.iter().map(|(path, _)| path.to));
    Some(Warning::new(
        WarningCode::UnreversedItem,
        items,
        message,
        advice,
    ))
}

pub fn check_coarse_items(results: &SemResults) -> Option<Warning> {
    let items = results
        .model
        .select_names(results.sample.coarse_items.iter().copied());
    let message = tr!(
        "The model takes {} as continuous, despite fewer than five distinct values.",
        quote_names(&items)
    );
    let remedy = if results.options.estimator == Estimator::Wlsmv {
        tr!(
            "To model their latent responses, list them in `ordinal` with the other ordinal variables."
        )
    } else if !results.sample.accepts_wlsmv {
        tr!("WLSMV cannot fit this model to these data, so report this limitation.")
    } else if results.options.missing == Missing::Fiml {
        tr!("Compare with WLSMV: use `method = \"wlsmv\"` and `missing = \"pairwise\"`.")
    } else {
        tr!("Use `method = \"wlsmv\"`.")
    };
    let advice = format!(
        "{} {remedy}",
        tr!("That tends to understate the loadings and distort the test.")
    );
    (!items.is_empty()).then(|| Warning::new(WarningCode::OrdinalItems, items, message, advice))
}

pub fn check_single_indicators(results: &SemResults) -> Option<Warning> {
    let items = results.find_single_indicators();
    let message = tr!(
        "An item that is alone in its factor is taken to have no error: {}.",
        quote_names(&items)
    );
    let advice = tr!(
        "Such a factor is simply that item, and its correlations are not corrected for \
         unreliability."
    );
    (!items.is_empty()).then(|| Warning::new(WarningCode::SingleItemFactor, items, message, advice))
}

pub fn check_omitted_names(results: &SemResults) -> Option<Warning> {
    let names = &results.omitted_names;
    let message = tr!(
        "The model leaves out {} of the exploratory solution, for want of a large enough loading.",
        quote_names(names)
    );
    let advice = tr!("Report this with the results.");
    (!names.is_empty())
        .then(|| Warning::new(WarningCode::LeftOutOfModel, names.clone(), message, advice))
}
