//! Builds the WLSMV estimator, and rejects items that are too many for it.

use crate::analysis::efa::options::Efa;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{format_count, format_integer, quote_names};
use crate::memory;
use crate::stats::association::ordinal::{MAX_ORDINAL_LEVELS, list_levels};
use crate::stats::association::{Answers, Association};
use crate::stats::casewise::{Purpose, estimate_outer_products_cells};
use crate::stats::extraction::Wlsmv;

/// The covariance matrix of the correlations grows with the fourth power of the number of items.
const MAX_ITEMS: usize = 120;
const HELP: &str = "use fewer items, or `method = \"minres\"` with `correlation = \"polychoric\"`";

/// Checks the number of items, and the memory of a fit of `factor_count` factors.
pub fn check_size(keys: &Efa, answers: &Answers, factor_count: usize) -> Result<(), Fault> {
    let item_count = answers.items.len();
    if item_count > MAX_ITEMS {
        let message = format!(
            "`wlsmv` takes at most {}, and this analysis has {}",
            format_count(MAX_ITEMS, "item"),
            format_integer(item_count)
        );
        return Err(Fault::new(ErrorCode::Limit, message)
            .with_span(keys.active.span)
            .with_help(HELP));
    }
    let count_levels = |item| {
        list_levels(item, &answers.sample, MAX_ORDINAL_LEVELS).map_or(2, |levels| levels.len())
    };
    let level_count: usize = answers.items.iter().map(count_levels).sum();
    let statistic_count = level_count + item_count * (item_count - 1) / 2;
    let parameter_count = (level_count + item_count * factor_count) as f64;
    let thread_count = rayon::current_num_threads() as f64;
    // Each thread can hold a bootstrap replicate's tables of scores and information matrices.
    let thread_cells = 4.0 * (level_count as f64).powi(2) + 8.0 * parameter_count.powi(2);
    let cell_count = estimate_outer_products_cells(statistic_count, answers.sample.rows.len())
        + 6.0 * statistic_count as f64 * parameter_count
        + thread_cells
            * if keys.bootstrap.is_some() {
                thread_count
            } else {
                2.0
            };
    memory::check_available("the `wlsmv` estimator", 8.0 * cell_count, 0.0, HELP)
        .map_err(|fault| fault.with_span(keys.method.span))
}

pub fn build_estimator(
    keys: &Efa,
    answers: &Answers,
    association: &Association,
) -> Result<Wlsmv, Fault> {
    Wlsmv::new(answers, association, Purpose::Inference).map_err(|items| {
        let message = format!(
            "the answers to {} are determined exactly, so `wlsmv` cannot weight their correlations",
            quote_names(items.iter().map(|&item| &keys.active[item]))
        );
        Fault::new(ErrorCode::PerfectAssociation, message)
            .with_span(items.first().and_then(|&item| keys.active[item].span))
            .with_help("remove one of these items with `exclude`, or merge rare answers in a `recode` step")
    })
}
