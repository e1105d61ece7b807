//! Measures of non-normality: Mardia's (1970) skewness and kurtosis, and the shape of a rating
//! item.

use super::{Moments, Sample, SampleBlock, SampleSize, read_block};
use crate::data::{Column, NumericColumn};
use crate::numeric::{Matrix, compute_reciprocal_roots, dot};

pub struct Mardia {
    pub size: SampleSize,
    pub skewness: f64,
    pub kurtosis: f64,
}

impl Mardia {
    /// The number of multiplications for the skewness, by the cheaper of its two formulas.
    pub fn estimate_cost(row_count: usize, item_count: usize) -> f64 {
        row_count as f64
            * item_count as f64
            * (row_count as f64).min((item_count * item_count) as f64)
    }

    /// Uses the complete rows. `None` when their covariance matrix is singular, and under unequal
    /// sampling weights, for which the tests do not hold.
    pub fn from_items(items: &[NumericColumn], sample: &Sample) -> Option<Self> {
        let sample = sample.select_complete_rows(items);
        let order = items.len();
        let moments = Some(Moments::from_columns(items, &sample))
            .filter(|moments| moments.size.n > order as f64 + 1.0)?;
        let has_equal_weights = moments.size.compute_effective_n() > moments.size.n * (1.0 - 1e-9);
        if !has_equal_weights {
            return None;
        }
        let covariance = moments.compute_covariance();
        let eigen = Some(covariance.with_unit_diagonal().eigen())
            .filter(|eigen| eigen.values[order - 1] > 1e-10)?;

        let whitening = eigen
            .vectors
            .scale_columns(&compute_reciprocal_roots(&eigen.values))
            .scale_rows(&compute_reciprocal_roots(&covariance.diagonal()));
        let read_whitened =
            |part: &SampleBlock| &read_block(items, part.rows, &moments.means) * &whitening;
        let compute_shares = |part: &SampleBlock| part.compute_weight_shares(moments.size.weight);

        // The mean cubed product of two rows is also the sum of the squared third moments.
        let all_rows = (sample.rows.len() < order * order).then(|| {
            (
                read_whitened(&sample.as_block()),
                compute_shares(&sample.as_block()),
            )
        });
        let summarize = |part: SampleBlock| {
            let block = read_whitened(&part);
            let shares = compute_shares(&part);
            let kurtosis = block
                .row_sums_of_squares()
                .iter()
                .zip(&shares)
                .map(|(distance, share)| share * distance * distance)
                .sum::<f64>();
            let third: Vec<f64> = match &all_rows {
                Some((all_values, all_shares)) => {
                    let sum_batch = |rows: &[usize]| {
                        let cubed = all_values
                            .times_transpose(&block.select_rows(rows))
                            .map(|product| product * product * product);
                        rows.iter()
                            .enumerate()
                            .map(|(j, &i)| shares[i] * dot(cubed.column(j), all_shares))
                            .sum::<f64>()
                    };
                    vec![
                        (0..part.len())
                            .collect::<Vec<_>>()
                            .chunks(64)
                            .map(sum_batch)
                            .sum(),
                    ]
                }
                None => {
                    let weighted = block.scale_rows(&shares);
                    (0..order)
                        .flat_map(|item| {
                            block
                                .transpose_times(&weighted.scale_rows(block.column(item)))
                                .values()
                                .to_vec()
                        })
                        .collect()
                }
            };
            (kurtosis, Matrix::from_columns(&[third]))
        };
        let (kurtosis, third) = sample.reduce(order, summarize, |a, b| (a.0 + b.0, a.1 + &b.1));
        Some(Self {
            size: moments.size,
            skewness: if all_rows.is_some() {
                third[(0, 0)]
            } else {
                third.inner(&third)
            },
            kurtosis,
        })
    }
}

/// The number of distinct values and the skewness of `column`, over all prepared rows. `None` above
/// `max_levels` values.
pub fn compute_rating_shape(column: &Column, max_levels: usize) -> Option<(usize, f64)> {
    let mut answers: Vec<(f64, f64)> = column
        .iter_entries()
        .filter_map(|(value, count)| Some((value.as_number()?, count as f64)))
        .collect();
    let total: f64 = answers.iter().map(|(_, count)| count).sum();
    let compute_moment = |centre: f64, power: i32| {
        answers
            .iter()
            .map(|(value, count)| count * (value - centre).powi(power))
            .sum::<f64>()
            / total
    };
    let mean = compute_moment(0.0, 1);
    let skewness = compute_moment(mean, 3) / compute_moment(mean, 2).sqrt().powi(3);
    answers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    answers.dedup_by_key(|(value, _)| *value);

    (column.is_fully_encoded() && answers.len() <= max_levels).then_some((answers.len(), skewness))
}
