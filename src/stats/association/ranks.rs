//! Spearman's correlations. A value's rank is the weight below it plus half its own, so ties share
//! their mean rank.

use rayon::prelude::*;

use crate::data::{NumericColumn, Rows};
use crate::numeric::Matrix;
use crate::stats::association::options::Missing;
use crate::stats::{Moments, Sample, SampleBlock};

/// An item's answers as indices into its sorted distinct values, by index in the sample.
struct RankCodes {
    /// `level_count` stands for a missing answer.
    codes: Vec<u32>,
    level_count: usize,
}

impl RankCodes {
    fn new(item: &NumericColumn, sample: &Sample) -> Self {
        let values = item.to_vec(&sample.rows);
        let mut levels: Vec<f64> = values
            .iter()
            .copied()
            .filter(|value| !value.is_nan())
            .collect();
        levels.sort_unstable_by(f64::total_cmp);
        levels.dedup();
        let encode = |value: &f64| {
            if value.is_nan() {
                levels.len()
            } else {
                levels.partition_point(|level| level < value)
            }
        };
        Self {
            codes: values.iter().map(|value| encode(value) as u32).collect(),
            level_count: levels.len(),
        }
    }

    /// By code, the centred rank among the rows that also answer `other`; 0 for a missing answer.
    /// The second value is the weighted sum of those rows' squared ranks.
    fn compute_ranks(&self, other: &Self, all_rows: &SampleBlock) -> (Vec<f64>, f64) {
        let mut ranks = vec![0.0; self.level_count + 1];
        for (i, (&code, &other_code)) in self.codes.iter().zip(&other.codes).enumerate() {
            // A product, since a branch on missing answers is mispredicted.
            ranks[code as usize] +=
                all_rows.get_weight(i) * f64::from((other_code as usize) < other.level_count);
        }
        ranks[self.level_count] = 0.0;
        let mut weight_below = -ranks.iter().sum::<f64>() / 2.0;
        let mut sum_of_squares = 0.0;
        for rank in &mut ranks[..self.level_count] {
            let weight = *rank;
            *rank = weight_below + weight / 2.0;
            weight_below += weight;
            sum_of_squares += weight * *rank * *rank;
        }
        (ranks, sum_of_squares)
    }
}

pub fn compute_correlations(items: &[NumericColumn], sample: &Sample, missing: Missing) -> Matrix {
    let all_rows = sample.as_block();
    if missing == Missing::Listwise {
        let rank_item = |item: &NumericColumn| {
            let item = RankCodes::new(item, sample);
            let (ranks, _) = item.compute_ranks(&item, &all_rows);
            NumericColumn::from(Vec::from_iter(
                item.codes.iter().map(|&code| ranks[code as usize]),
            ))
        };
        let ranks: Vec<NumericColumn> = items.par_iter().map(rank_item).collect();
        let mut renumbered = sample.clone();
        renumbered.rows = Rows::All(all_rows.len());
        return Moments::from_columns(&ranks, &renumbered)
            .scatter
            .with_unit_diagonal();
    }
    let items: Vec<RankCodes> = items
        .par_iter()
        .map(|item| RankCodes::new(item, sample))
        .collect();
    super::build_pairwise_matrix(items.len(), |i, j| {
        let (first, second) = (&items[i], &items[j]);
        let (first_ranks, first_squares) = first.compute_ranks(second, &all_rows);
        let (second_ranks, second_squares) = second.compute_ranks(first, &all_rows);
        let products =
            (first.codes.iter().zip(&second.codes).enumerate()).map(|(row, (&a, &b))| {
                all_rows.get_weight(row) * first_ranks[a as usize] * second_ranks[b as usize]
            });
        products.sum::<f64>() / (first_squares * second_squares).sqrt()
    })
}

/// Replaces ascending values by their unweighted ranks.
pub fn replace_sorted_with_ranks(values: &mut [f64]) {
    let mut count_below = 0.0;
    for ties in values.chunk_by_mut(|a, b| a == b) {
        ties.fill(count_below + ties.len() as f64 / 2.0);
        count_below += ties.len() as f64;
    }
}
