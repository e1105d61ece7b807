//! The warnings about the estimation, the loadings and their stability.

use super::Checker;
use crate::analysis::common::axes::SALIENT;
use crate::analysis::common::rotation::Rotation;
use crate::analysis::efa::results::SolutionResults;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{
    format_against_bound, format_decimal, format_integer, format_percent, quote_name, quote_names,
    tr,
};
use crate::results::select_labels;
use crate::stats::percentile;

const MIN_COMMUNALITY: f64 = 0.2;
const MIN_STABILITY: f64 = 0.75;

impl Checker<'_> {
    pub fn check_estimation(&mut self, solution: &SolutionResults) {
        if !solution.has_converged {
            self.warnings
                .push(describe_nonconvergence(solution, &self.keys.rotation));
        }
        let communalities = &solution.items.communality_shares;
        self.push_item_warning(
            WarningCode::Heywood,
            |item| {
                let is_heywood = solution.heywood_items.contains(&item);
                is_heywood.then(|| tr!("communality {}", format_decimal(communalities[item], 3)))
            },
            tr!(
                "The solution is not admissible, because it has a Heywood case. It leaves no \
                 variance of their own, or less than none, to these items"
            ),
            tr!(
                "Try another number of factors, and look for a factor with too few items or two \
                 items that say the same. A small sample can cause it too."
            ),
        );
        if solution.score_quality.is_none() {
            self.push_warning(
                WarningCode::NoScores,
                tr!(
                    "The scores cannot be computed, because an item has no variance of its own or \
                     a factor is empty."
                ),
                tr!("Use `scores = \"regression\"`, or fewer factors."),
            );
        }
        if let Some(search) = &solution.rotation
            && search.optimum_count > 1
            && search.best_start_count == 1
        {
            self.push_warning(
                WarningCode::LocalOptima,
                tr!(
                    "The rotation's {} starts ended at {} different optima, and only one start \
                     found the best.",
                    search.start_count,
                    search.optimum_count
                ),
                tr!("Raise `starts` in `rotation`, in case a better one was missed."),
            );
        }
    }

    pub fn check_simple_structure(&mut self, solution: &SolutionResults) {
        if !solution.defines_scales() {
            return;
        }
        let loadings = solution.get_standardized_pattern();
        let describe_loading = |item: usize, factor: usize| {
            tr!(
                "{} on {}",
                format_decimal(loadings.values[(item, factor)], 2),
                quote_name(&loadings.columns[factor])
            )
        };
        let reversal_advice = if self.results.sample.rows.is_some() {
            tr!(
                "If that is the wording, add a `reverse` step; if there is one already, check it. \
                 The loadings are right either way, but alpha and sum scores are not."
            )
        } else {
            tr!(
                "If that is the wording, change the signs in such an item's row and column of the \
                 matrix. The loadings are right either way, but alpha is not."
            )
        };
        self.push_item_warning(
            WarningCode::UnreversedItem,
            |item| {
                solution
                    .find_opposed_factor(item)
                    .map(|factor| describe_loading(item, factor))
            },
            tr!(
                "These items run against the others of their factor, as items that are worded the \
                 other way round do"
            ),
            reversal_advice,
        );
        if !solution.weak_factors.is_empty() {
            self.warnings.push(describe_weak_factors(solution));
        }
        let describe_cross_loadings = |item: usize| {
            let factors = solution.list_salient_factors(item);
            let phrases = factors.iter().map(|&factor| describe_loading(item, factor));
            (factors.len() > 1).then(|| Vec::from_iter(phrases).join("; "))
        };
        self.push_item_warning(
            WarningCode::CrossLoading,
            describe_cross_loadings,
            &tr!(
                "These items load {SALIENT} or more on several factors",
                SALIENT
            ),
            tr!(
                "Read the wording: an item that taps two things may need rewriting, or leaving \
                 out of a scale."
            ),
        );
    }

    pub fn check_communalities(&mut self, solution: &SolutionResults) {
        let shares = &solution.items.communality_shares;
        self.push_item_warning(
            WarningCode::LowCommunality,
            |item| {
                (shares[item] < MIN_COMMUNALITY)
                    .then(|| format_against_bound(shares[item], MIN_COMMUNALITY, 2))
            },
            tr!("The factors explain little of these items, whose communality is under 0.2"),
            tr!(
                "That alone does not make an item bad. Check its wording and its spread of \
                 answers before leaving it out."
            ),
        );
    }

    pub fn check_bootstrap(&mut self, solution: &SolutionResults) {
        let Some(bootstrap) = &solution.bootstrap else {
            return;
        };
        let counts = bootstrap.counts;
        if percentile::is_large_share(counts.failed, counts.requested) {
            self.push_warning(
                WarningCode::BootstrapFailures,
                tr!(
                    "{} of {} bootstrap replicates could not be fitted, and were left out.",
                    format_integer(counts.failed),
                    format_integer(counts.requested)
                ),
                tr!(
                    "The intervals are probably too narrow. Try fewer factors, or merge answer \
                     levels that few people chose."
                ),
            );
        }
        self.push_item_warning(
            WarningCode::UnstableItem,
            |item| {
                (bootstrap.stability[item] < MIN_STABILITY)
                    .then(|| format_percent(bootstrap.stability[item]))
            },
            tr!("These items stay with the same factor in under 75% of the bootstrap replicates"),
            tr!(
                "Another sample could well place such an item elsewhere, so do not rest a \
                 factor's meaning on it."
            ),
        );
    }
}

fn describe_nonconvergence(solution: &SolutionResults, rotation: &Rotation) -> Warning {
    let message = if solution.has_extraction_converged {
        tr!("The rotation did not converge, so the loadings are not a solution.")
    } else {
        tr!("The estimation did not converge, so the loadings are not a solution.")
    };
    let advice = if solution.get_factor_labels().len() == 1 {
        tr!("Do not report them. Try another `method`.")
    } else if !solution.has_extraction_converged {
        tr!("Do not report them. Try fewer factors, or another `method`.")
    } else if let Rotation::Oblimin { .. } = rotation {
        tr!("Do not report them. Try fewer factors, another rotation, or a lower `gamma`.")
    } else {
        tr!("Do not report them. Try fewer factors, or another rotation.")
    };
    Warning::new(WarningCode::NotConverged, Vec::new(), message, advice)
}

fn describe_weak_factors(solution: &SolutionResults) -> Warning {
    let factors = select_labels(solution.get_factor_labels(), &solution.weak_factors);
    let message = tr!(
        "These factors have fewer than three loadings of {SALIENT} or more: {}.",
        quote_names(&factors),
        SALIENT
    );
    let advice = if solution.get_factor_labels().len() == 1 {
        tr!("Such a factor seldom appears again in a new sample. Add items for it.")
    } else {
        tr!(
            "Such a factor seldom appears again in a new sample. Try fewer factors, or add items \
             for it."
        )
    };
    Warning::new(WarningCode::WeakFactor, factors, message, advice)
}
