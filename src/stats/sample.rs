//! The rows that a fit uses, with their counts and weights.

use std::ops::Range;
use std::sync::Arc;

use crate::data::{Block, Dataset, NumericColumn, Rows};
use crate::diagnostic::Fault;
use crate::numeric::compute_max_magnitude;
use crate::numeric::random::SeededRng;

#[derive(Clone, Debug)]
pub struct Sample {
    pub rows: Rows,
    /// The number of respondents that each row represents, by index in `rows`.
    counts: Option<Arc<[f64]>>,
    /// Each row's count times its sampling weight.
    weights: Option<Arc<[f64]>>,
    has_sampling_weights: bool,
}

/// One block of a sample.
#[derive(Clone, Debug)]
pub struct SampleBlock<'a> {
    pub rows: Block<'a>,
    /// The block's indices in the sample.
    pub indices: Range<usize>,
    counts: Option<&'a [f64]>,
    /// Count times sampling weight; `None` when all are 1.
    pub weights: Option<&'a [f64]>,
}

/// The size of a sample, or of some of its rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SampleSize {
    /// The number of respondents.
    pub n: f64,
    pub weight: f64,
    /// The sum of each respondent's squared weight.
    pub squared_weight: f64,
}

impl SampleSize {
    pub fn unweighted(n: f64) -> Self {
        Self {
            n,
            weight: n,
            squared_weight: n,
        }
    }

    /// Kish's effective sample size, which is `n` without sampling weights.
    pub fn compute_effective_n(self) -> f64 {
        if self.weight == self.squared_weight {
            self.weight
        } else {
            self.weight * self.weight / self.squared_weight
        }
    }

    /// Bessel's correction, n / (n - 1), for the effective n.
    pub fn compute_bessel_correction(self) -> f64 {
        self.compute_effective_n() / (self.compute_effective_n() - 1.0)
    }
}

impl std::ops::Add for SampleSize {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            n: self.n + other.n,
            weight: self.weight + other.weight,
            squared_weight: self.squared_weight + other.squared_weight,
        }
    }
}

impl std::ops::AddAssign for SampleSize {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::iter::Sum for SampleSize {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |total, size| total + size)
    }
}

impl SampleBlock<'_> {
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    #[inline]
    pub fn get_weight(&self, i: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[i])
    }

    /// The size of row `i` of the block.
    #[inline]
    pub fn get_row_size(&self, i: usize) -> SampleSize {
        let n = self.counts.map_or(1.0, |counts| counts[i]);
        let weight = self.get_weight(i);
        SampleSize {
            n,
            weight,
            squared_weight: weight * (weight / n),
        }
    }

    pub fn compute_size(&self) -> SampleSize {
        match self.weights {
            None => SampleSize::unweighted(self.len() as f64),
            Some(_) => (0..self.len()).map(|i| self.get_row_size(i)).sum(),
        }
    }

    /// Each row's weight divided by `total`.
    pub fn compute_weight_shares(&self, total: f64) -> Vec<f64> {
        (0..self.len())
            .map(|i| self.get_weight(i) / total)
            .collect()
    }
}

impl Sample {
    pub fn unweighted(rows: Rows) -> Self {
        Self {
            rows,
            counts: None,
            weights: None,
            has_sampling_weights: false,
        }
    }

    /// Attaches the counts and weights of `dataset` to `rows`, and drops the rows whose count or
    /// weight is 0.
    pub fn new(dataset: &Dataset, rows: &Rows) -> Result<Self, Fault> {
        let counts = dataset.read_counts(rows)?;
        let weights = dataset.read_weights(rows)?;
        let columns: Vec<&NumericColumn> = counts.iter().chain(&weights).collect();
        let rows = if columns.is_empty() {
            rows.clone()
        } else {
            rows.filter(|row| columns.iter().all(|column| column.get(row) > 0.0))
        };
        let read_values = |column: Option<NumericColumn>| column.map(|column| column.to_vec(&rows));
        Ok(Self::weighted(
            rows.clone(),
            read_values(counts),
            read_values(weights),
        ))
    }

    /// `counts` and `sampling_weights` are by index in `rows`, and must be positive.
    pub fn weighted(
        rows: Rows,
        counts: Option<Vec<f64>>,
        sampling_weights: Option<Vec<f64>>,
    ) -> Self {
        let counts: Option<Arc<[f64]>> = counts.map(Arc::from);
        let has_sampling_weights = sampling_weights.is_some();
        // Dividing by the maximum prevents overflow, and makes results independent of the scale of
        // the weights.
        let weights = sampling_weights.map(|weights| {
            let max_weight = compute_max_magnitude(&weights);
            weights
                .iter()
                .enumerate()
                .map(|(i, weight)| {
                    weight / max_weight * counts.as_ref().map_or(1.0, |counts| counts[i])
                })
                .collect()
        });
        Self {
            rows,
            weights: weights.or_else(|| counts.clone()),
            counts,
            has_sampling_weights,
        }
    }

    pub fn has_counts(&self) -> bool {
        self.counts.is_some()
    }

    pub fn has_sampling_weights(&self) -> bool {
        self.has_sampling_weights
    }

    /// The rows that satisfy `predicate`, which takes a row's index in the dataset.
    pub fn filter(&self, predicate: impl Fn(usize) -> bool) -> Self {
        let filter_values = |values: &Arc<[f64]>| {
            self.rows
                .iter()
                .zip(values.iter())
                .filter(|(row, _)| predicate(*row))
                .map(|(_, value)| *value)
                .collect()
        };
        Self {
            rows: self.rows.filter(&predicate),
            counts: self.counts.as_ref().map(filter_values),
            weights: self.weights.as_ref().map(filter_values),
            ..*self
        }
    }

    /// The rows that have a value in every column.
    pub fn select_complete_rows(&self, columns: &[NumericColumn]) -> Self {
        let incomplete: Vec<&NumericColumn> = columns
            .iter()
            .filter(|column| column.has_missing())
            .collect();
        let Some(last) = self
            .rows
            .len()
            .checked_sub(1)
            .filter(|_| !incomplete.is_empty())
        else {
            return self.clone();
        };
        let mut is_complete = vec![true; self.rows.get(last) + 1];
        for column in incomplete {
            column.clear_missing(&mut is_complete);
        }
        self.filter(|row| is_complete[row])
    }

    /// Draws a bootstrap sample of n respondents with replacement. Each keeps their sampling
    /// weight.
    pub fn draw_bootstrap_sample(&self, rng: &mut SeededRng) -> Self {
        let all_rows = self.as_block();
        let mut drawn = vec![0.0; self.rows.len()];
        if let Some(counts) = &self.counts {
            // A multinomial draw, as a sequence of conditional binomial ones.
            let mut remaining_draws = all_rows.compute_size().n;
            let mut remaining_count = remaining_draws;
            for (drawn, count) in drawn.iter_mut().zip(counts.iter()) {
                *drawn = rng.draw_binomial(remaining_draws as u64, count / remaining_count) as f64;
                remaining_draws -= *drawn;
                remaining_count -= count;
            }
        } else {
            for _ in 0..all_rows.len() {
                drawn[rng.draw_index(all_rows.len())] += 1.0;
            }
        }
        let iter_drawn = || (0..all_rows.len()).filter(|&i| drawn[i] > 0.0);
        let weights = self.has_sampling_weights.then(|| {
            iter_drawn()
                .map(|i| all_rows.get_weight(i) / all_rows.get_row_size(i).n)
                .collect()
        });
        Self::weighted(
            self.rows.select_indexes(iter_drawn()),
            Some(iter_drawn().map(|i| drawn[i]).collect()),
            weights,
        )
    }

    pub fn get_block(&self, indices: Range<usize>) -> SampleBlock<'_> {
        let counts = self
            .counts
            .as_deref()
            .map(|counts| &counts[indices.clone()]);
        let weights = self
            .weights
            .as_deref()
            .map(|weights| &weights[indices.clone()]);
        SampleBlock {
            rows: self.rows.get_block(indices.clone()),
            indices,
            counts,
            weights,
        }
    }

    pub fn as_block(&self) -> SampleBlock<'_> {
        self.get_block(0..self.rows.len())
    }

    pub fn compute_size(&self) -> SampleSize {
        self.as_block().compute_size()
    }

    /// Summarises blocks in parallel, and merges them along a tree that depends only on the number
    /// of rows. `width` is the number of values read for each row. It sets a block size that fits
    /// in the cache.
    pub fn reduce<T: Send>(
        &self,
        width: usize,
        summarize: impl Fn(SampleBlock) -> T + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        self.reduce_range(
            0..self.rows.len(),
            (65_536 / width.max(1)).clamp(512, 16_384),
            &summarize,
            &merge,
        )
    }

    /// The maximum number of summaries that `reduce` holds at once: one for each level of its tree,
    /// on each thread.
    pub fn count_partial_summaries(row_count: usize, block_rows: usize) -> f64 {
        let block_count = row_count.div_ceil(block_rows).max(1);
        (rayon::current_num_threads() * (block_count.ilog2() as usize + 2)).min(block_count + 1)
            as f64
    }

    fn reduce_range<T: Send>(
        &self,
        range: Range<usize>,
        block_rows: usize,
        summarize: &(impl Fn(SampleBlock) -> T + Sync),
        merge: &(impl Fn(T, T) -> T + Sync),
    ) -> T {
        if range.len() <= block_rows {
            return summarize(self.get_block(range));
        }
        let middle = range.start + range.len().div_ceil(block_rows) / 2 * block_rows;
        let reduce_half = |range| self.reduce_range(range, block_rows, summarize, merge);
        let (first, second) = rayon::join(
            || reduce_half(range.start..middle),
            || reduce_half(middle..range.end),
        );
        merge(first, second)
    }
}
