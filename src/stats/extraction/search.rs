//! The search among local optima. Further starts are tried only where a better optimum is
//! plausible.
//!
//! Every start is a function of the matrix alone, so the order of the columns cannot change the
//! result.

use rayon::prelude::*;

use super::{Extraction, Extractor, Method};
use crate::memory;
use crate::numeric::random::SeededRng;
use crate::numeric::{compute_mean, sort_indices_descending};

/// An item with a smaller share of unique variance can define a factor alone, at a local optimum.
const SMALL_UNIQUENESS: f64 = 0.2;
/// Starts that treat all items alike, as functions of the default start.
const UNIFORM_STARTS: [fn(&f64) -> f64; 4] =
    [|share| share / 3.0, |share| share.sqrt(), |_| 0.5, |_| 0.1];
const MAX_PIVOT_STARTS: usize = 12;
const MAX_RANDOM_STARTS: usize = 20;
/// With more items than this, the pivot and random starts become fewer as each fit costs more.
const MAX_FULL_SEARCH_ITEMS: usize = 40;
/// A replicate adds pivot starts when `compute_eigenvalue_ratio` exceeds this.
const MIN_REPLICATE_EIGENVALUE_RATIO: f64 = 0.7;
/// The limit on `Extraction::alternative_starts`, and on the pivot starts of one replicate.
const MAX_REPLICATE_STARTS: usize = 4;
/// An optimum with more than this multiple of the best discrepancy is not used as a start for
/// replicates.
const MAX_DISCREPANCY_RATIO: f64 = 1.5;

/// An upper bound on the memory of one fit: its eigenvectors, their workspace and the terms of the
/// Hessian.
pub fn estimate_fit_bytes(item_count: usize) -> f64 {
    14.0 * 8.0 * (item_count * item_count) as f64
}

fn scale_start_count(count: usize, item_count: usize) -> usize {
    count * MAX_FULL_SEARCH_ITEMS.pow(2) / item_count.max(MAX_FULL_SEARCH_ITEMS).pow(2)
}

impl Extractor<'_> {
    /// Returns the best local optimum over all starts.
    pub fn extract(&self, factor_count: usize) -> Extraction {
        let default_start = self.compute_default_start(factor_count);
        let first = self.fit_matrix(factor_count, &default_start);
        let item_count = default_start.len();
        let mut starts = Vec::new();
        if self.has_local_optima() {
            // Small clusters of items let the uniquenesses move the eigenvalues most.
            let min_ratio =
                (1.0 - (2.5 * factor_count as f64).max(12.0) / item_count as f64).max(0.45);
            let is_ambiguous = self.compute_eigenvalue_ratio(&first) > min_ratio;
            let has_small_uniqueness = default_start
                .iter()
                .chain(&self.standardize_uniquenesses(&first))
                .any(|share| *share <= SMALL_UNIQUENESS);
            if is_ambiguous || has_small_uniqueness || !first.converged {
                starts.extend(
                    UNIFORM_STARTS
                        .map(|transform| Vec::from_iter(default_start.iter().map(transform))),
                );
                starts.extend(
                    self.make_pivot_starts(&first, scale_start_count(MAX_PIVOT_STARTS, item_count)),
                );
            }
            if is_ambiguous {
                starts.extend(make_random_starts(
                    &default_start,
                    scale_start_count(MAX_RANDOM_STARTS, item_count),
                ));
            }
        }
        self.select_best(first, &starts)
    }

    /// Fits a bootstrap replicate, from `start` and from the other optima that the sample itself
    /// has.
    pub fn extract_replicate(&self, original: &Extraction, start: &[f64]) -> Extraction {
        let first = self.fit_matrix(original.loadings.columns(), start);
        let mut starts = original.alternative_starts.clone();
        if self.has_local_optima()
            && (!first.converged
                || self.compute_eigenvalue_ratio(&first) > MIN_REPLICATE_EIGENVALUE_RATIO)
        {
            let count = scale_start_count(MAX_PIVOT_STARTS, start.len()).min(MAX_REPLICATE_STARTS);
            starts.extend(self.make_pivot_starts(&first, count));
        }
        self.select_best(first, &starts)
    }

    /// Components have a closed form, and SPSS's principal axes are defined by their start.
    fn has_local_optima(&self) -> bool {
        matches!(self.method, Method::Ml | Method::Minres | Method::Wlsmv)
            || (self.method == Method::Paf && !self.stops_early)
    }

    /// The first discarded eigenvalue over the last retained one, each less the mean uniqueness.
    /// Near 1, the last factor is poorly determined, and local optima are likely.
    fn compute_eigenvalue_ratio(&self, fit: &Extraction) -> f64 {
        let factor_count = fit.loadings.columns();
        // Maximum likelihood does not depend on the items' units.
        let (eigenvalues, mean_uniqueness) = match self.method {
            Method::Ml => (
                &self.prepared.correlation_eigenvalues,
                compute_mean(&self.standardize_uniquenesses(fit)),
            ),
            _ => (&self.prepared.eigenvalues, compute_mean(&fit.uniquenesses)),
        };
        if eigenvalues[factor_count - 1] > mean_uniqueness {
            (eigenvalues[factor_count] - mean_uniqueness)
                / (eigenvalues[factor_count - 1] - mean_uniqueness)
        } else {
            1.0
        }
    }

    /// For each of the `count` items with the largest residual correlations, the shares that remain
    /// when the last factor is replaced by one through that item.
    fn make_pivot_starts(&self, fit: &Extraction, count: usize) -> Vec<Vec<f64>> {
        if count == 0 {
            return Vec::new();
        }
        let matrix = self.prepared.matrix();
        let last_factor = fit.loadings.column(fit.loadings.columns() - 1);
        let residuals = matrix - &fit.loadings.row_products();
        let make_start = |pivot: usize| {
            let compute_share = |item: usize| {
                let explained = residuals[(item, pivot)].powi(2) / residuals[(pivot, pivot)];
                let released = if item == pivot {
                    0.0
                } else {
                    last_factor[item].powi(2)
                };
                ((residuals[(item, item)] - explained + released) / matrix[(item, item)])
                    .clamp(0.0, 1.0)
            };
            (0..matrix.rows()).map(compute_share).collect()
        };
        let pivots =
            Vec::from_iter((0..matrix.rows()).filter(|&item| residuals[(item, item)] > 0.0));
        let gains = residuals
            .select(&pivots)
            .with_unit_diagonal()
            .column_sums_of_squares();
        sort_indices_descending(&gains)
            .into_iter()
            .take(count)
            .map(|index| make_start(pivots[index]))
            .collect()
    }

    /// The best of `first` and the fits from `starts`. The earliest wins a tie.
    fn select_best(&self, first: Extraction, starts: &[Vec<f64>]) -> Extraction {
        let factor_count = first.loadings.columns();
        let fit_start = |start: &Vec<f64>| self.fit_matrix(factor_count, start);
        let concurrent_bytes = starts.len() as f64 * estimate_fit_bytes(first.loadings.rows());
        // Without the memory for concurrent fits, they run in sequence, with the same results.
        let fits: Vec<Extraction> =
            match memory::check_available("the starts", concurrent_bytes, 0.0, "") {
                Ok(()) => starts.par_iter().map(fit_start).collect(),
                Err(_) => starts.iter().map(fit_start).collect(),
            };
        let mut optima = vec![first];
        for fit in fits {
            // `paf` has no bound, and a communality over 1 is no better a solution for having
            // smaller residuals.
            let is_proper =
                fit.converged && fit.uniquenesses.iter().all(|uniqueness| *uniqueness > 0.0);
            if is_proper
                && !optima
                    .iter()
                    .any(|optimum| optimum.converged && is_same_optimum(optimum, &fit))
            {
                optima.push(fit);
            }
        }
        let sort_optima = |optima: &mut [Extraction]| {
            optima.sort_by(|a, b| {
                b.converged
                    .cmp(&a.converged)
                    .then(a.discrepancy.total_cmp(&b.discrepancy))
            });
        };
        sort_optima(&mut optima);
        let max_discrepancy = MAX_DISCREPANCY_RATIO * optima[0].discrepancy;
        let close_count = optima[1..]
            .iter()
            .take_while(|fit| fit.converged && fit.discrepancy < max_discrepancy)
            .count();
        optima.truncate(1 + close_count.min(MAX_REPLICATE_STARTS));

        let mut optima: Vec<Extraction> = optima
            .into_iter()
            .map(|fit| {
                self.fit_incomplete_rows(factor_count, &self.standardize_uniquenesses(&fit))
                    .unwrap_or(fit)
            })
            .collect();
        sort_optima(&mut optima);
        let alternative_starts = optima[1..]
            .iter()
            .map(|fit| self.standardize_uniquenesses(fit))
            .collect();
        Extraction {
            alternative_starts,
            ..optima.swap_remove(0)
        }
        .with_positive_sums()
    }
}

fn is_same_optimum(first: &Extraction, second: &Extraction) -> bool {
    (first.discrepancy - second.discrepancy).abs() <= 1e-6 * first.discrepancy + 1e-12
}

/// Uniform random shares, assigned to the items in descending order of `default_start`.
fn make_random_starts(default_start: &[f64], count: usize) -> impl Iterator<Item = Vec<f64>> {
    let order = sort_indices_descending(default_start);
    (0..count).map(move |index| {
        let mut rng = SeededRng::new(0, "extraction", index);
        let mut shares = vec![0.0; order.len()];
        for &item in &order {
            shares[item] = rng.draw_uniform();
        }
        shares
    })
}
