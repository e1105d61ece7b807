//! What a matrix costs to compute, and whether normal theory describes its noise.
//!
//! A cost is in nominal nanoseconds of one core. It is a function of the data alone, so a choice
//! that is made from it is the same on every machine.

use super::null::compute_third_moment_n;
use super::pairwise::compute_pair_sizes;
use super::{Answers, ordinal, polyserial};
use crate::data::NumericColumn;
use crate::stats::association::options::{Correlation, Missing};

/// The largest (κ₁ − 1)(κ₂ − 1) / n of a pair, with κ an item's kurtosis, at which normal theory
/// holds. For two binary items its reciprocal is about the smallest expected cell count.
const MAX_SPARSITY: f64 = 0.04;
/// The largest number of missing answers a row, over the smallest pair's n, at which FIML has its
/// large-sample variance.
const MAX_FIML_RATIO: f64 = 0.01;
/// The largest p w² / Σw² of one respondent's weight w. Near 1, that respondent alone produces an
/// outlying eigenvalue.
const MAX_WEIGHT_LEVERAGE: f64 = 0.5;

fn estimate_eigenvalue_cost(order: f64) -> f64 {
    order * order * (25.0 + 0.1 * order)
}

/// One replicate of `NormalSampler` with its eigenvalues. `n` is the number of respondents.
pub fn estimate_normal_cost(n: f64, item_count: f64) -> f64 {
    let rank = item_count.min(n);
    item_count * rank * (8.0 + 0.025 * rank) + estimate_eigenvalue_cost(rank)
}

impl Answers {
    /// One replicate of `Shuffler` with its eigenvalues.
    pub fn estimate_permutation_cost(&self) -> f64 {
        let n = self.sample.compute_size().n;
        let item_count = self.items.len() as f64;
        let cell_count = n * item_count;
        let rank = item_count.min(n);
        let product = 0.025 * cell_count * rank;
        let linear = match self.get_effective_missing() {
            Missing::Listwise if self.sample.has_sampling_weights() => 3.0 * cell_count + product,
            Missing::Listwise => 1.5 * cell_count + product,
            Missing::Pairwise => 10.0 * cell_count + 8.0 * product,
            // About 25 EM iterations, each with a factorisation for each pattern.
            Missing::Fiml => 25.0 * (n * 1000.0 + 5.0 * cell_count + product),
        };
        let ordinal_count = self
            .is_ordinal
            .iter()
            .filter(|is_ordinal| **is_ordinal)
            .count() as f64;
        let polychoric = ordinal_count * (ordinal_count - 1.0) / 2.0 * (n + 5000.0);
        let polyserial_terms =
            polyserial::count_terms(n as usize, ordinal::MAX_MIXED_LEVELS / 2) as f64;
        let polyserial =
            ordinal_count * (item_count - ordinal_count) * (4.0 * n + 300.0 * polyserial_terms);
        linear + polychoric + polyserial + 10.0 * n * ordinal_count + estimate_eigenvalue_cost(rank)
    }

    /// Whether `NormalSampler` gives the eigenvalues that `Shuffler` does. It does not with rare
    /// levels, heavy tails, small pairs, a dominant weight or, under FIML, many missing answers for
    /// the sample size.
    pub fn is_normal_theory_accurate(&self) -> bool {
        if self.sample.has_sampling_weights()
            && self.compute_weight_leverage() > MAX_WEIGHT_LEVERAGE
        {
            return false;
        }
        let effective_n = self.sample.compute_size().compute_effective_n();
        let mut min_pair_n = effective_n;
        let mut missing_per_row = 0.0;
        if self.get_effective_missing() != Missing::Listwise {
            let sizes = compute_pair_sizes(&self.items, &self.sample);
            min_pair_n = sizes.values().iter().copied().fold(effective_n, f64::min);
            missing_per_row = sizes
                .diagonal()
                .iter()
                .map(|item_n| 1.0 - item_n / effective_n)
                .sum();
        }
        min_pair_n *= compute_third_moment_n(&self.sample) / effective_n;

        let mut kurtoses: Vec<f64> = (0..self.items.len())
            .map(|item| self.compute_score_kurtosis(item))
            .collect();
        kurtoses.sort_unstable_by(|a, b| b.total_cmp(a));
        let sparsity = kurtoses
            .iter()
            .take(2)
            .map(|kurtosis| (kurtosis - 1.0).max(1.0))
            .product::<f64>()
            / min_pair_n;
        sparsity <= MAX_SPARSITY
            && (self.missing != Missing::Fiml || missing_per_row / min_pair_n <= MAX_FIML_RATIO)
    }

    fn compute_weight_leverage(&self) -> f64 {
        let all_rows = self.sample.as_block();
        let max_weight = (0..all_rows.len())
            .map(|i| all_rows.get_weight(i) / all_rows.get_row_size(i).n)
            .fold(0.0, f64::max);
        self.items.len() as f64 * max_weight * max_weight / all_rows.compute_size().squared_weight
    }

    /// On complete columns every treatment of missing answers is listwise deletion.
    fn get_effective_missing(&self) -> Missing {
        if self.items.iter().any(NumericColumn::has_missing) {
            self.missing
        } else {
            Missing::Listwise
        }
    }

    /// The kurtosis of the scores whose products make up an item's correlations under independence.
    fn compute_score_kurtosis(&self, item: usize) -> f64 {
        let numbers = &self.items[item];
        let all_rows = self.sample.as_block();
        if let Some(ordinal) = self.is_ordinal[item]
            .then(|| ordinal::Ordinal::from_item(numbers, &self.sample))
            .flatten()
        {
            return compute_kurtosis(&ordinal.compute_level_means(), &ordinal.shares);
        }
        let mut answers: Vec<(f64, f64)> = numbers
            .to_vec(&self.sample.rows)
            .into_iter()
            .zip((0..all_rows.len()).map(|i| all_rows.get_row_size(i).n))
            .collect();
        answers.retain(|(value, _)| !value.is_nan());
        if self.correlation == Correlation::Spearman {
            answers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            let mut count_below = 0.0;
            for ties in answers.chunk_by_mut(|a, b| a.0 == b.0) {
                let count: f64 = ties.iter().map(|(_, count)| count).sum();
                for (value, _) in ties {
                    *value = count_below + count / 2.0;
                }
                count_below += count;
            }
        }
        let (values, counts): (Vec<f64>, Vec<f64>) = answers.into_iter().unzip();
        compute_kurtosis(&values, &counts)
    }
}

fn compute_kurtosis(values: &[f64], weights: &[f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    let compute_moment = |centre: f64, power: i32| {
        values
            .iter()
            .zip(weights)
            .map(|(value, weight)| weight * (value - centre).powi(power))
            .sum::<f64>()
            / total
    };
    let centre = compute_moment(0.0, 1);
    compute_moment(centre, 4) / compute_moment(centre, 2).powi(2)
}
