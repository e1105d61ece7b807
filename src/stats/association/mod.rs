//! The correlations between items, for each kind of correlation and each treatment of missing
//! values.

pub mod cost;
pub mod null;
pub mod options;
pub mod ordinal;
pub mod pairwise;
pub mod patterns;
pub mod permutation;
pub mod polychoric;
pub mod polyserial;
pub mod ranks;

use std::sync::Arc;

pub use null::NormalSampler;
use patterns::{Patterns, Saturated};
pub use permutation::Shuffler;
use rayon::prelude::*;

use super::{Moments, Sample, SampleSize};
use crate::data::NumericColumn;
use crate::numeric::{Matrix, compute_mean, compute_square_roots, dot};
use crate::stats::association::options::{Correlation, Missing};

/// The item columns, with the options for correlating them.
#[derive(Clone)]
pub struct Answers {
    pub items: Vec<NumericColumn>,
    /// Under listwise deletion the complete rows; otherwise the rows with any answer.
    pub sample: Sample,
    pub correlation: Correlation,
    pub missing: Missing,
    /// Whether each item is treated as a discretised normal variable. It is decided once, so every
    /// replicate agrees.
    pub is_ordinal: Vec<bool>,
}

#[derive(Clone)]
pub struct Association {
    pub correlations: Matrix,
    /// The means of the raw values, even where the correlations are of ranks or of latent
    /// variables.
    pub means: Vec<f64>,
    pub deviations: Vec<f64>,
    /// All NaN for a matrix given without its n.
    pub size: SampleSize,
    /// The n of tests: the effective one, and under pairwise deletion the smallest pair's.
    pub test_n: f64,
    /// Under pairwise deletion and FIML, the effective number of respondents who answered each pair
    /// of items.
    pub pair_sizes: Option<Matrix>,
    /// Under pairwise deletion, the pair of items with the smallest n.
    pub smallest_pair: Option<(usize, usize)>,
    pub latent: Option<ordinal::Latent>,
    pub likelihood: Option<Arc<(Patterns, Saturated)>>,
}

/// Why a correlation matrix cannot be computed.
#[derive(Clone, Copy, Debug)]
pub enum AssociationError {
    /// Too few respondents answered both items, or one of them is constant among those who did.
    UndefinedPair(usize, usize),
    /// FIML estimation did not converge.
    NotConverged,
}

/// The treatment of a pair of items that no row has together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnobservedPairs {
    Rejected,
    /// Its correlation is NaN under pairwise deletion. Under FIML it is one of the many values that
    /// give the same likelihood, and is no estimate.
    Allowed,
}

impl Association {
    /// From a covariance or correlation matrix.
    pub fn new(covariance: &Matrix, means: Vec<f64>, size: SampleSize) -> Self {
        let deviations = compute_square_roots(&covariance.diagonal());
        Self {
            correlations: covariance.with_unit_diagonal(),
            means,
            deviations,
            size,
            test_n: size.compute_effective_n(),
            pair_sizes: None,
            smallest_pair: None,
            latent: None,
            likelihood: None,
        }
    }

    /// The number of complete normal rows that would give the correlations the same mean sampling
    /// variance: the harmonic mean of the pairs' sizes, reduced by the information that latent
    /// correlations lose to discretisation.
    pub fn compute_equivalent_n(&self) -> f64 {
        let harmonic_n =
            self.pair_sizes
                .as_ref()
                .map_or(self.size.compute_effective_n(), |sizes| {
                    1.0 / compute_mean(&Vec::from_iter(
                        sizes.below_diagonal().map(|(.., pair_n)| 1.0 / pair_n),
                    ))
                });
        let compute_mean_square = |noise: Vec<f64>| dot(&noise, &noise) / noise.len() as f64;
        harmonic_n
            / self.latent.as_ref().map_or(1.0, |latent| {
                compute_mean_square(latent.compute_error_inflation()).powi(2)
            })
    }

    /// The pairs of items that no row has together, with the lower index first.
    pub fn list_unobserved_pairs(&self) -> Vec<(usize, usize)> {
        self.pair_sizes
            .as_ref()
            .map_or_else(Vec::new, list_empty_pairs)
    }

    /// The matrix to analyse.
    pub fn build_matrix(&self, correlation: Correlation) -> Matrix {
        match correlation {
            Correlation::Covariance => self.correlations.scale_both(&self.deviations),
            _ => self.correlations.clone(),
        }
    }
}

impl From<Moments> for Association {
    fn from(moments: Moments) -> Self {
        Self::new(&moments.compute_covariance(), moments.means, moments.size)
    }
}

impl Answers {
    pub fn new(
        items: Vec<NumericColumn>,
        sample: &Sample,
        correlation: Correlation,
        missing: Missing,
    ) -> Self {
        let sample = match missing {
            Missing::Listwise => sample.select_complete_rows(&items),
            _ if items.iter().all(NumericColumn::has_missing) => {
                sample.filter(|row| items.iter().any(|item| !item.get(row).is_nan()))
            }
            _ => sample.clone(),
        };
        let is_ordinal = |item: &NumericColumn| match correlation {
            Correlation::Mixed => {
                ordinal::list_levels(item, &sample, ordinal::MAX_MIXED_LEVELS).is_some()
            }
            _ => correlation == Correlation::Polychoric,
        };
        Self {
            is_ordinal: items.iter().map(is_ordinal).collect(),
            items,
            sample,
            correlation,
            missing,
        }
    }

    /// The same answers and treatment of missing ones, with Pearson's correlations.
    pub fn as_pearson(&self) -> Self {
        Self {
            correlation: Correlation::Pearson,
            is_ordinal: vec![false; self.items.len()],
            ..self.clone()
        }
    }

    pub fn compute_association(&self) -> Result<Association, AssociationError> {
        self.compute_association_with(UnobservedPairs::Rejected)
    }

    pub fn compute_association_with(
        &self,
        policy: UnobservedPairs,
    ) -> Result<Association, AssociationError> {
        let pearson = match self.missing {
            Missing::Listwise => Moments::from_columns(&self.items, &self.sample).into(),
            Missing::Pairwise => pairwise::compute_association(
                &self.items,
                &self.sample,
                self.correlation == Correlation::Covariance,
            ),
            Missing::Fiml => patterns::compute_association(&self.items, &self.sample, policy)?,
        };
        let is_allowed = |i: usize, j: usize| {
            policy == UnobservedPairs::Allowed
                && (pearson.pair_sizes.as_ref()).is_some_and(|sizes| sizes[(i, j)] == 0.0)
        };
        if let Some((i, j, _)) = pearson
            .correlations
            .below_diagonal()
            .find(|&(i, j, value)| !value.is_finite() && !is_allowed(i, j))
        {
            return Err(AssociationError::UndefinedPair(j, i));
        }
        Ok(match self.correlation {
            Correlation::Pearson | Correlation::Covariance => pearson,
            Correlation::Spearman => Association {
                correlations: ranks::compute_correlations(&self.items, &self.sample, self.missing),
                ..pearson
            },
            Correlation::Polychoric | Correlation::Mixed => {
                let (correlations, latent) = ordinal::compute_correlations(self, &pearson);
                Association {
                    correlations,
                    latent: Some(latent),
                    ..pearson
                }
            }
        })
    }
}

/// The pairs whose size is 0, sorted and with the lower index first.
pub fn list_empty_pairs(pair_sizes: &Matrix) -> Vec<(usize, usize)> {
    let cells = pair_sizes.below_diagonal();
    let mut pairs: Vec<_> = cells
        .filter(|&(.., pair_n)| pair_n == 0.0)
        .map(|(i, j, _)| (j, i))
        .collect();
    pairs.sort_unstable();
    pairs
}

/// Builds a symmetric matrix with a unit diagonal, calling `correlate` in parallel for each entry
/// below it.
fn build_pairwise_matrix(order: usize, correlate: impl Fn(usize, usize) -> f64 + Sync) -> Matrix {
    let mut matrix = Matrix::identity(order);
    matrix
        .values_mut()
        .par_chunks_mut(order)
        .enumerate()
        .for_each(|(j, column)| {
            for (i, value) in column.iter_mut().enumerate().skip(j + 1) {
                *value = correlate(i, j);
            }
        });
    matrix.mirror_lower();
    matrix
}
