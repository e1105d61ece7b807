//! The normal likelihood of incomplete rows, summarised by missing-data pattern, and its maximum by
//! EM.

use std::sync::Arc;

use rayon::prelude::*;

use super::pairwise::compute_pair_sizes;
use super::{Association, AssociationError, UnobservedPairs, list_empty_pairs};
use crate::data::NumericColumn;
use crate::numeric::{
    Matrix, compute_max_magnitude, compute_reciprocal_roots, compute_reciprocals, dot,
};
use crate::stats::missingness::group_by_missing_pattern;
use crate::stats::{Moments, Sample, SampleSize};

const MAX_EM_ITERATIONS: usize = 10_000;

/// The rows that lack the same items.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub observed: Vec<usize>,
    pub missing: Vec<usize>,
    /// Its share of the sample's weight.
    pub share: f64,
    /// The means of the observed items.
    pub means: Vec<f64>,
    /// The observed items' covariances, divided by n, are this times its transpose. It has no more
    /// columns than the pattern has rows, so many small patterns take no more memory than their
    /// data.
    pub root: Matrix,
}

#[derive(Clone, Debug)]
pub struct Patterns {
    pub patterns: Vec<Pattern>,
    pub size: SampleSize,
}

/// Means and covariances (divided by n), with the mean log-likelihood of a respondent under them.
#[derive(Clone, Debug)]
pub struct Saturated {
    pub means: Vec<f64>,
    pub scatter: Matrix,
    pub log_likelihood: f64,
}

impl Pattern {
    fn new(
        items: &[NumericColumn],
        missing: Vec<usize>,
        sample: &Sample,
        total_weight: f64,
    ) -> Self {
        let observed: Vec<usize> = (0..items.len())
            .filter(|item| missing.binary_search(item).is_err())
            .collect();
        let all_rows = sample.as_block();
        let weight = sample.compute_size().weight;
        let (means, root) = if all_rows.len() > observed.len() {
            let moments = Moments::from_columns(
                &observed
                    .iter()
                    .map(|&item| items[item].clone())
                    .collect::<Vec<_>>(),
                sample,
            );
            let scales: Vec<f64> = moments
                .scatter
                .diagonal()
                .iter()
                .map(|variance| {
                    if *variance > 0.0 {
                        variance.sqrt()
                    } else {
                        1.0
                    }
                })
                .collect();
            let eigen = moments
                .scatter
                .scale_both(&compute_reciprocals(&scales))
                .eigen();
            let root_eigenvalues: Vec<f64> = eigen
                .values
                .iter()
                .map(|value| value.max(0.0).sqrt())
                .collect();
            (
                moments.means,
                eigen
                    .vectors
                    .scale_columns(&root_eigenvalues)
                    .scale_rows(&scales),
            )
        } else {
            let values = Matrix::from_fn(observed.len(), all_rows.len(), |j, i| {
                items[observed[j]].get(sample.rows.get(i))
            });
            let shares = all_rows.compute_weight_shares(weight);
            let means = values.scale_columns(&shares).row_sums();
            let column_count = if all_rows.len() > 1 {
                all_rows.len()
            } else {
                0
            };
            let root = Matrix::from_fn(observed.len(), column_count, |j, i| {
                (values[(j, i)] - means[j]) * shares[i].sqrt()
            });
            (means, root)
        };
        Self {
            observed,
            missing,
            share: weight / total_weight,
            means,
            root,
        }
    }
}

impl Patterns {
    pub fn from_items(items: &[NumericColumn], sample: &Sample) -> Self {
        let all_rows = sample.as_block();
        let size = sample.compute_size();
        let groups = group_by_missing_pattern(items, sample);
        let summarize_pattern = |(missing, indices): (Vec<usize>, Vec<usize>)| {
            let rows = sample.rows.select_indexes(indices.iter().copied());
            let weights = all_rows
                .weights
                .map(|weights| indices.iter().map(|&i| weights[i]).collect());
            Pattern::new(
                items,
                missing,
                &Sample::weighted(rows, weights, None),
                size.weight,
            )
        };
        Self {
            patterns: groups
                .into_iter()
                .collect::<Vec<_>>()
                .into_par_iter()
                .map(summarize_pattern)
                .collect(),
            size,
        }
    }

    /// The E step of EM: the expected complete-data moments under `means` and `scatter`, and the
    /// log-likelihood of those parameters. `None` unless the covariances are positive definite.
    pub fn run_expectation_step(&self, means: &[f64], scatter: &Matrix) -> Option<Saturated> {
        let cholesky = scatter.cholesky()?;
        let precision = cholesky.inverse();
        let order = means.len();
        let parts: Vec<_> = self
            .patterns
            .par_chunks(256)
            .map(|patterns| ExpectedSums::new(patterns, means, &precision))
            .collect::<Option<_>>()?;
        let sum_parts = |get: fn(&ExpectedSums) -> &Matrix| {
            parts[1..]
                .iter()
                .fold(get(&parts[0]).clone(), |sum, next| &sum + get(next))
        };
        let shift = sum_parts(|part| &part.shift);
        let products = sum_parts(|part| &part.products);
        let conditional_covariance = sum_parts(|part| &part.conditional_covariance);
        let constants: f64 = parts.iter().map(|part| part.constants).sum();
        Some(Saturated {
            means: (0..order).map(|i| means[i] + shift[(i, 0)]).collect(),
            scatter: &(&products + &conditional_covariance) - &shift.row_products(),
            log_likelihood: -0.5
                * (cholesky.log_determinant() + constants + precision.inner(&products)),
        })
    }

    /// Each item's mean and variance from its own answers, with no covariance: the maximum under
    /// independence.
    pub fn fit_independence_model(&self, order: usize) -> (Vec<f64>, Matrix) {
        let average_by_item = |get_value: &dyn Fn(&Pattern, usize, usize) -> f64| {
            let mut sums = vec![(0.0, 0.0); order];
            for pattern in &self.patterns {
                for (j, &item) in pattern.observed.iter().enumerate() {
                    sums[item] = (
                        sums[item].0 + pattern.share * get_value(pattern, j, item),
                        sums[item].1 + pattern.share,
                    );
                }
            }
            sums.iter()
                .map(|(sum, share)| sum / share)
                .collect::<Vec<f64>>()
        };
        let means = average_by_item(&|pattern, j, _| pattern.means[j]);
        let variances = average_by_item(&|pattern, j, item| {
            (pattern.means[j] - means[item]).powi(2)
                + pattern.root.row(j).map(|value| value * value).sum::<f64>()
        });
        (
            means,
            Matrix::identity(order).with_diagonal(|i| variances[i]),
        )
    }

    /// The unrestricted maximum. `None` when EM does not converge, or the covariance matrix becomes
    /// singular.
    pub fn fit_saturated_model(&self, order: usize) -> Option<Saturated> {
        let (mut means, mut scatter) = self.fit_independence_model(order);
        let inverse_deviations = compute_reciprocal_roots(&scatter.diagonal());
        for _ in 0..MAX_EM_ITERATIONS {
            let next = self.run_expectation_step(&means, &scatter)?;
            if compute_max_magnitude(
                (&next.scatter - &scatter)
                    .scale_both(&inverse_deviations)
                    .values(),
            ) < 1e-10
            {
                return Some(next);
            }
            (means, scatter) = (next.means, next.scatter);
        }
        None
    }
}

/// The weighted sums over some patterns, with each missing value replaced by its conditional mean.
struct ExpectedSums {
    shift: Matrix,
    products: Matrix,
    /// The missing answers' conditional covariances.
    conditional_covariance: Matrix,
    /// The terms of the log-likelihood from each pattern's dimension and determinant.
    constants: f64,
}

impl ExpectedSums {
    /// With the precision matrix, a pattern needs an inverse only as large as its number of missing
    /// items.
    fn new(patterns: &[Pattern], means: &[f64], precision: &Matrix) -> Option<Self> {
        let order = means.len();
        let mut deviations = Matrix::zeros(
            order,
            patterns
                .iter()
                .map(|pattern| 1 + pattern.root.columns())
                .sum(),
        );
        let mut shift = Matrix::zeros(order, 1);
        let mut conditional_covariance = Matrix::zeros(order, order);
        let mut constants = 0.0;
        let mut first = 0;
        for Pattern {
            observed,
            missing,
            share,
            means: pattern_means,
            root,
        } in patterns
        {
            let missing_precision = if missing.is_empty() {
                None
            } else {
                Some(precision.select(missing).cholesky()?)
            };
            let conditional = missing_precision
                .as_ref()
                .map_or_else(Matrix::default, |cholesky| cholesky.inverse());
            for column in 0..=root.columns() {
                let deviation = deviations.column_mut(first + column);
                for (j, &item) in observed.iter().enumerate() {
                    deviation[item] = share.sqrt()
                        * if column == 0 {
                            pattern_means[j] - means[item]
                        } else {
                            root[(j, column - 1)]
                        };
                }
                let gradient: Vec<f64> = missing
                    .iter()
                    .map(|&item| dot(precision.column(item), deviation))
                    .collect();
                for (a, &item) in missing.iter().enumerate() {
                    deviation[item] = -dot(conditional.column(a), &gradient);
                }
            }
            for item in 0..order {
                shift[(item, 0)] += share.sqrt() * deviations[(item, first)];
            }
            for (a, b) in (0..missing.len()).flat_map(|a| (0..missing.len()).map(move |b| (a, b))) {
                conditional_covariance[(missing[a], missing[b])] += share * conditional[(a, b)];
            }
            constants += share
                * (observed.len() as f64 * libm::log(std::f64::consts::TAU)
                    + missing_precision.map_or(0.0, |cholesky| cholesky.log_determinant()));
            first += 1 + root.columns();
        }
        Some(Self {
            shift,
            products: deviations.row_products(),
            conditional_covariance,
            constants,
        })
    }
}

pub fn compute_association(
    items: &[NumericColumn],
    sample: &Sample,
    policy: UnobservedPairs,
) -> Result<Association, AssociationError> {
    // The covariance of two items that are never observed together is not identified.
    let pair_sizes = compute_pair_sizes(items, sample);
    if policy == UnobservedPairs::Rejected
        && let Some(&(a, b)) = list_empty_pairs(&pair_sizes).first()
    {
        return Err(AssociationError::UndefinedPair(a, b));
    }
    let patterns = Patterns::from_items(items, sample);
    let saturated = patterns
        .fit_saturated_model(items.len())
        .ok_or(AssociationError::NotConverged)?;
    let moments = Moments {
        size: patterns.size,
        means: saturated.means.clone(),
        scatter: saturated.scatter.clone(),
    };
    Ok(Association {
        pair_sizes: Some(pair_sizes),
        likelihood: Some(Arc::new((patterns, saturated))),
        ..moments.into()
    })
}
