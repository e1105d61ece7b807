//! Ordinal items as discretised normal variables: their thresholds, and the matrix of those
//! variables' correlations.

use std::sync::Mutex;

use rayon::prelude::*;

use super::polychoric::MAX_CORRELATION;
use super::{Answers, Association, polychoric, polyserial};
use crate::data::NumericColumn;
use crate::numeric::Matrix;
use crate::numeric::distribution::{normal_density, normal_quantile};
use crate::stats::Sample;

/// `mixed` treats a column with more distinct values as continuous.
pub const MAX_MIXED_LEVELS: usize = 10;
/// No item with more values can be ordinal.
pub const MAX_ORDINAL_LEVELS: usize = 21;

#[derive(Clone, Debug)]
pub struct Ordinal {
    /// The observed values, ascending. An unobserved value has no threshold.
    pub levels: Vec<f64>,
    /// Each answer's level, by index in the sample; `levels.len()` for a missing one.
    pub codes: Vec<u8>,
    /// Each level's weighted share of the answers.
    pub shares: Vec<f64>,
    /// The thresholds that bound the levels, from minus to plus infinity.
    pub thresholds: Vec<f64>,
}

/// The thresholds and diagnostics of a matrix of latent correlations.
#[derive(Clone, Debug)]
pub struct Latent {
    /// `None` for a continuous item.
    pub items: Vec<Option<Ordinal>>,
    /// Pairs whose two-by-two table had an empty cell, which got a continuity correction of 0.5.
    pub corrected: Vec<(usize, usize)>,
    /// Pairs whose correlation reached the limit of 0.999.
    pub at_limit: Vec<(usize, usize)>,
}

impl Latent {
    /// By item, the factor by which it inflates the sampling error of a correlation under
    /// independence.
    pub fn compute_error_inflation(&self) -> Vec<f64> {
        self.items
            .iter()
            .map(|item| {
                item.as_ref()
                    .map_or(1.0, |item| 1.0 / item.compute_information().sqrt())
            })
            .collect()
    }
}

/// The distinct values of `item`, ascending. `None` if there are more than `max_count`.
pub fn list_levels(item: &NumericColumn, sample: &Sample, max_count: usize) -> Option<Vec<f64>> {
    collect_distinct(sample.rows.iter().map(|row| item.get(row)), max_count)
}

fn collect_distinct(values: impl Iterator<Item = f64>, max_count: usize) -> Option<Vec<f64>> {
    let mut levels = Vec::new();
    for value in values {
        // Counting has no branch to mispredict, unlike stopping at the match.
        if levels.iter().filter(|level| **level == value).count() == 0 && !value.is_nan() {
            levels.push(value);
            if levels.len() > max_count {
                return None;
            }
        }
    }
    levels.sort_unstable_by(f64::total_cmp);
    Some(levels)
}

impl Ordinal {
    /// `None` when the item has more than `MAX_ORDINAL_LEVELS` values.
    pub fn from_item(item: &NumericColumn, sample: &Sample) -> Option<Self> {
        let values = item.to_vec(&sample.rows);
        let all_rows = sample.as_block();
        let levels = collect_distinct(values.iter().copied(), MAX_ORDINAL_LEVELS)?;
        let encode = |value: &f64| {
            (levels.len() - levels.iter().filter(|level| **level >= *value).count()) as u8
        };
        let codes: Vec<u8> = values.iter().map(encode).collect();
        let mut shares = vec![0.0; levels.len() + 1];
        for (i, &code) in codes.iter().enumerate() {
            shares[usize::from(code)] += all_rows.get_weight(i);
        }
        shares.pop();
        let total: f64 = shares.iter().sum();
        for share in &mut shares {
            *share /= total;
        }
        let inner = (1..levels.len())
            .map(|above| normal_quantile(shares[..above].iter().sum::<f64>().min(1.0)));
        let thresholds = [f64::NEG_INFINITY]
            .into_iter()
            .chain(inner)
            .chain([f64::INFINITY])
            .collect();
        Some(Self {
            levels,
            codes,
            shares,
            thresholds,
        })
    }

    /// The share of its normal variable's variance that the item retains. Under independence, a
    /// latent correlation's sampling variance is Pearson's divided by this for both items.
    pub fn compute_information(&self) -> f64 {
        self.compute_level_means()
            .iter()
            .zip(&self.shares)
            .map(|(mean, share)| share * mean * mean)
            .sum()
    }

    /// The mean of the normal variable within each level.
    pub(super) fn compute_level_means(&self) -> Vec<f64> {
        let compute_mean = |(bounds, share): (&[f64], &f64)| {
            (normal_density(bounds[0]) - normal_density(bounds[1])) / share
        };
        self.thresholds
            .windows(2)
            .zip(&self.shares)
            .map(compute_mean)
            .collect()
    }

    /// The weighted contingency table of this item and `other`.
    fn cross_tabulate(&self, other: &Self, weights: Option<&[f64]>) -> Matrix {
        const STRIDE: usize = 32;
        let cells = self.codes.iter().zip(&other.codes).map(|(&row, &column)| {
            (usize::from(row) * STRIDE + usize::from(column)) % (STRIDE * STRIDE)
        });
        let build_table = |get_weight: &dyn Fn(usize) -> f64| {
            Matrix::from_fn(self.levels.len(), other.levels.len(), |i, j| {
                get_weight(i * STRIDE + j)
            })
        };
        if let Some(weights) = weights {
            let mut sums = [0.0; STRIDE * STRIDE];
            for (cell, weight) in cells.zip(weights) {
                sums[cell] += weight;
            }
            return build_table(&|cell| sums[cell]);
        }
        let mut counts = [0u32; STRIDE * STRIDE];
        for cell in cells {
            counts[cell] += 1;
        }
        build_table(&|cell| f64::from(counts[cell]))
    }
}

/// Two-step maximum likelihood: thresholds from each item's own answers, then each correlation from
/// its pair. `pearson` has the starting values, and the correlations between continuous items.
pub fn compute_correlations(answers: &Answers, pearson: &Association) -> (Matrix, Latent) {
    let sample = &answers.sample;
    let all_rows = sample.as_block();
    let build_ordinal = |(item, is_ordinal): (&NumericColumn, &bool)| {
        is_ordinal
            .then(|| Ordinal::from_item(item, sample))
            .flatten()
    };
    let items: Vec<Option<Ordinal>> = answers
        .items
        .par_iter()
        .zip(&answers.is_ordinal)
        .map(build_ordinal)
        .collect();
    let information: Vec<f64> = items
        .iter()
        .map(|item| item.as_ref().map_or(1.0, Ordinal::compute_information))
        .collect();
    let standardize = |(item, ordinal): (&NumericColumn, &Option<Ordinal>)| match ordinal {
        Some(_) => Vec::new(),
        None => polyserial::compute_standard_scores(item.to_vec(&sample.rows), &all_rows),
    };
    let continuous: Vec<Vec<f64>> = answers.items.iter().zip(&items).map(standardize).collect();
    let corrected = Mutex::new(Vec::new());
    let correlations = super::build_pairwise_matrix(items.len(), |i, j| {
        let start = (pearson.correlations[(i, j)] / (information[i] * information[j]).sqrt())
            .clamp(-0.9, 0.9);
        match (&items[i], &items[j]) {
            // The pair is never observed.
            _ if start.is_nan() => f64::NAN,
            (Some(first), Some(second)) => {
                let mut table = first.cross_tabulate(second, all_rows.weights);
                if polychoric::fill_empty_cell(&mut table, pearson.size.weight / pearson.size.n) {
                    corrected
                        .lock()
                        .expect("no thread panics while it holds the lock")
                        .push((j, i));
                }
                polychoric::estimate_correlation(&table, first, second, start)
            }
            (Some(ordinal), None) => {
                polyserial::estimate_correlation(ordinal, &continuous[j], &all_rows, start)
            }
            (None, Some(ordinal)) => {
                polyserial::estimate_correlation(ordinal, &continuous[i], &all_rows, start)
            }
            (None, None) => pearson.correlations[(i, j)],
        }
    });
    let mut corrected = corrected
        .into_inner()
        .expect("no thread panics while it holds the lock");
    corrected.sort_unstable();
    let is_at_limit = |&(i, j, value): &(usize, usize, f64)| {
        value.abs() >= MAX_CORRELATION - 1e-6 && (items[i].is_some() || items[j].is_some())
    };
    let at_limit = correlations
        .below_diagonal()
        .filter(is_at_limit)
        .map(|(i, j, _)| (j, i))
        .collect();
    (
        correlations,
        Latent {
            items,
            corrected,
            at_limit,
        },
    )
}
