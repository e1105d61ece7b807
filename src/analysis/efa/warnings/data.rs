//! The warnings about the sample and its correlations.

use super::Checker;
use crate::analysis::efa::results::RowResults;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{
    format_against_bound, format_count, format_decimal, format_integer, format_p_value,
    format_percent, quote_name, quote_names, tr,
};
use crate::results::select_labels;
use crate::stats::adequacy::Smoothing;
use crate::stats::association::options::{Correlation, Missing};
use crate::stats::extraction::Method;

const MIN_KMO: f64 = 0.6;
const MIN_ITEM_KMO: f64 = 0.5;
/// Two items with a larger absolute correlation are near duplicates.
const MAX_ITEM_CORRELATION: f64 = 0.95;
const MIN_SAMPLE_SIZE: usize = 100;
const MIN_RESPONDENTS_PER_ITEM: usize = 5;
const MAX_INCOMPLETE_SHARE: f64 = 0.2;
/// Pearson correlations are attenuated for an item with fewer levels, or with a larger absolute
/// skewness.
const MIN_CONTINUOUS_LEVELS: usize = 5;
const MAX_SKEWNESS: f64 = 2.0;

impl Checker<'_> {
    pub fn check_matrix(&mut self) {
        let matrix = &self.results.matrix;
        if let Some(smoothing) = matrix.smoothing {
            self.warnings
                .push(describe_smoothing(smoothing, &self.results.items));
        }
        self.check_near_duplicates();
        if matrix.is_singular {
            self.push_warning(
                WarningCode::SingularMatrix,
                tr!(
                    "The matrix is singular, with rank {} for {}, so KMO and Bartlett's test \
                     cannot be computed.",
                    matrix.rank,
                    format_count(self.results.items.len(), "item")
                ),
                tr!(
                    "Look for an item that is a sum or a copy of others, or for fewer people than \
                     items."
                ),
            );
        }
    }

    /// Such pairs do not distort components, and latent correlations have the warning
    /// `extreme_correlation`.
    fn check_near_duplicates(&mut self) {
        if *self.keys.method == Method::Pc || self.keys.correlation.is_latent() {
            return;
        }
        let results = self.results;
        let describe_duplicate = |item: usize| {
            let correlations = &results.matrix.correlations.values.column(item)[..item];
            let other = correlations
                .iter()
                .position(|correlation| correlation.abs() > MAX_ITEM_CORRELATION)?;
            let correlation = format_against_bound(correlations[other], MAX_ITEM_CORRELATION, 3);
            Some(tr!(
                "{} with {}",
                correlation,
                quote_name(&results.items[other])
            ))
        };
        self.push_item_warning(
            WarningCode::NearDuplicate,
            describe_duplicate,
            tr!(
                "These items correlate beyond 0.95 with another, so the two may take a factor for \
                 themselves or spoil the fit"
            ),
            tr!("If the two ask the same thing, leave one out with `exclude`."),
        );
    }

    pub fn check_adequacy(&mut self) {
        let matrix = &self.results.matrix;
        if self.results.solution.is_some() && matrix.beyond_noise_count == 0.0 {
            self.push_warning(
                WarningCode::WeakStructure,
                tr!(
                    "The first eigenvalue of the correlations does not exceed the 99th percentile \
                     for random data of this size."
                ),
                tr!(
                    "Do not interpret or name the factors: they may well be accidents of this \
                     sample."
                ),
            );
        }
        if matrix.rejects_sphericity() == Some(false) {
            let p_value = format_p_value(matrix.sphericity_p_value);
            self.push_warning(
                WarningCode::Uncorrelated,
                tr!(
                    "Bartlett's test cannot tell these correlations from none at all ({}).",
                    p_value
                ),
                tr!("Any factors found may be noise. Gather more data, or reconsider the items."),
            );
        }
        if matrix.kmo < MIN_KMO {
            let kmo = format_against_bound(matrix.kmo, MIN_KMO, 2);
            self.push_warning(
                WarningCode::LowKmo,
                tr!(
                    "The overall KMO is {}, under the 0.6 that is usually thought acceptable.",
                    kmo
                ),
                tr!("Consider leaving out the items with the lowest KMO, or adding items."),
            );
        }
        let item_kmos = &matrix.item_kmos;
        self.push_item_warning(
            WarningCode::LowKmo,
            |item| {
                (item_kmos[item] < MIN_ITEM_KMO)
                    .then(|| format_against_bound(item_kmos[item], MIN_ITEM_KMO, 2))
            },
            tr!(
                "The KMO is under 0.5, so the correlations are not of the kind that common \
                 factors produce, for these items"
            ),
            tr!("Consider leaving out the lowest with `exclude`, one at a time."),
        );
    }

    fn get_incomplete_share(&self) -> f64 {
        self.results
            .sample
            .rows
            .as_ref()
            .map_or(0.0, RowResults::get_incomplete_share)
    }

    pub fn check_saved_scores(&mut self) {
        if !*self.keys.save_scores {
            return;
        }
        let incomplete_share = self.get_incomplete_share();
        if self.results.solution.is_none() {
            self.push_warning(
                WarningCode::NoScores,
                tr!("No score file is written, because no factor was kept."),
                tr!("Give `factors` a number if you need scores all the same."),
            );
        } else if self.keys.missing() != Missing::Listwise
            && incomplete_share > MAX_INCOMPLETE_SHARE
        {
            self.push_warning(
                WarningCode::UnscoredRows,
                tr!(
                    "{} of the people lack an answer, and so have blank scores.",
                    format_percent(incomplete_share)
                ),
                tr!("A `cfa` with `from` and `missing = \"fiml\"` scores incomplete rows too."),
            );
        }
    }

    pub fn check_sample_size(&mut self) {
        let sample = &self.results.sample;
        let n = sample.test_n;
        if let Some(pair) = sample.smallest_pair
            && n < MIN_SAMPLE_SIZE as f64
            && n < sample.effective_n / 2.0
        {
            self.warnings.push(self.describe_small_pair(pair));
        } else if n
            < (MIN_RESPONDENTS_PER_ITEM * self.results.items.len()).max(MIN_SAMPLE_SIZE) as f64
        {
            self.warnings.push(self.describe_small_sample());
        }
    }

    fn describe_small_pair(&self, (first, second): (usize, usize)) -> Warning {
        let pair = select_labels(&self.results.items, [first, second]);
        let size = format_integer(self.results.sample.test_n.round() as usize);
        let message = if self.results.sample.has_unequal_weights() {
            tr!(
                "The people who answered both {} have an effective sample size of only {}.",
                quote_names(&pair),
                size
            )
        } else {
            tr!(
                "Only {} people answered both {}. Tests use that smallest pair's n.",
                size,
                quote_names(&pair)
            )
        };
        let advice = tr!("Consider leaving out the items that few people answered.");
        Warning::new(WarningCode::ThinPair, pair, message, advice)
    }

    fn describe_small_sample(&self) -> Warning {
        let sample = &self.results.sample;
        let items = format_count(self.results.items.len(), "item");
        let message = if sample.has_reduced_test_n() {
            tr!(
                "With weights and missing answers allowed for, some correlations rest on the \
                 equivalent of {} people, for {}. A common rule of thumb asks for at least 100, \
                 and 5 an item.",
                format_integer(sample.test_n.floor() as usize),
                items
            )
        } else {
            tr!(
                "The correlations rest on {} people for {}. A common rule of thumb asks for at \
                 least 100, and 5 an item.",
                format_integer(sample.test_n.round() as usize),
                items
            )
        };
        let advice = if sample.rows.is_some()
            && self.keys.bootstrap.is_none()
            && self.results.solution.is_some()
        {
            tr!(
                "Treat the loadings as provisional, and add `bootstrap = 1000` to see how far \
                 they could move."
            )
        } else {
            tr!("Treat the results as provisional.")
        };
        Warning::new(WarningCode::FewRows, Vec::new(), message, advice)
    }

    pub fn check_listwise_deletion(&mut self) {
        let incomplete_share = self.get_incomplete_share();
        if self.keys.missing() == Missing::Listwise && incomplete_share > MAX_INCOMPLETE_SHARE {
            let advice = if self.keys.correlation.is_linear() {
                tr!(
                    "Use `missing = \"fiml\"` or `\"pairwise\"` to keep them, or leave out the \
                     items that are most often missing."
                )
            } else {
                tr!(
                    "Use `missing = \"pairwise\"` to keep them, or leave out the items that are \
                     most often missing."
                )
            };
            self.push_warning(
                WarningCode::ManyIncompleteRows,
                tr!(
                    "{} of the people were left out because they lack an answer.",
                    format_percent(incomplete_share)
                ),
                advice,
            );
        }
    }

    pub fn check_ordinal_items(&mut self) {
        let Some(rows) = &self.results.sample.rows else {
            return;
        };
        if *self.keys.correlation != Correlation::Pearson {
            return;
        }
        let describe_shape = |item: usize| {
            let (level_count, skewness) = rows.rating_shapes[item]?;
            if level_count < MIN_CONTINUOUS_LEVELS {
                return Some(format_count(level_count, "level"));
            }
            (skewness.abs() > MAX_SKEWNESS).then(|| {
                tr!(
                    "skewness {}",
                    format_against_bound(skewness, MAX_SKEWNESS, 1)
                )
            })
        };
        let kind = if rows.rating_shapes.iter().all(Option::is_some) {
            "polychoric"
        } else {
            "mixed"
        };
        let mut advice = tr!("Compare the result with `correlation = \"{kind}\"`.", kind);
        if self.keys.missing() == Missing::Fiml {
            advice += tr!(" That needs `missing = \"pairwise\"`.");
        }
        if self
            .results
            .retention
            .rules
            .iter()
            .any(|result| result.rule.needs_chi_square())
        {
            advice += tr!(
                " The rules `bic` and `lr_test` do not hold on it, so use `factors = \
                 \"parallel\"` and leave them out."
            );
        }
        self.push_item_warning(
            WarningCode::OrdinalItems,
            describe_shape,
            tr!(
                "These items have few levels or a heavy skew, so Pearson's correlations tend to \
                 understate their relations"
            ),
            &advice,
        );
    }
}

fn describe_smoothing(smoothing: Smoothing, items: &[String]) -> Warning {
    let pair = select_labels(items, [smoothing.pair.0, smoothing.pair.1]);
    let message = tr!(
        "The matrix was not positive definite (smallest eigenvalue {}), and was smoothed. Its \
         correlations moved by {} as a root mean square, and by {} at most, for {}.",
        format_decimal(smoothing.smallest_eigenvalue, 4),
        format_decimal(smoothing.root_mean_square_change, 4),
        format_decimal(smoothing.largest_change, 4),
        quote_names(&pair)
    );
    let was_singular = smoothing.smallest_eigenvalue.abs() < 1e-8;
    let advice = if was_singular {
        tr!("Look for an item that is a sum or a copy of others, or for fewer people than items.")
    } else {
        tr!(
            "Say so when you report the results. KMO and the chi-square tests are not given, \
             because they would depend on the repair."
        )
    };
    Warning::new(WarningCode::Smoothed, pair, message, advice)
}
