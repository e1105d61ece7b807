//! The statistics that WLSMV fits, and their sampling covariance, after Muthén (1984): each
//! variable's margin is estimated first and each correlation second, and every information block is
//! an outer product of casewise scores. A missing value has scores of 0, so each statistic comes
//! from the rows that have its variables (pairwise deletion).

use rayon::prelude::*;

use super::margin::{Margin, Response};
use super::pair::{MAX_CORRELATION, Pair, PairSums};
use super::products::{average_outer_products, average_squares};
use crate::data::NumericColumn;
use crate::numeric::{Matrix, compute_square_roots};
use crate::stats::{Moments, Sample, SampleBlock, SampleSize, read_block};

const MAX_SECANT_ITERATIONS: usize = 60;

#[derive(Clone)]
pub struct Variable {
    pub column: NumericColumn,
    /// An ordinal variable's values, in ascending order. Empty for a continuous one.
    pub levels: Vec<f64>,
}

impl Variable {
    pub fn is_ordinal(&self) -> bool {
        !self.levels.is_empty()
    }

    /// The index of `value` in `levels`.
    pub fn find_level_index(&self, value: f64) -> usize {
        self.levels.iter().filter(|&&level| level < value).count()
    }
}

pub fn list_columns(variables: &[Variable]) -> Vec<NumericColumn> {
    variables
        .iter()
        .map(|variable| variable.column.clone())
        .collect()
}

/// Variables are indexed in this order: the responses, then the predictors.
#[derive(Clone, Copy, Debug)]
pub enum Statistic {
    Threshold(usize, usize),
    Mean(usize),
    /// A response, and a predictor.
    Slope(usize, usize),
    /// Conditional on the predictors. The variance of an ordinal variable is fixed at 1, and is not
    /// a statistic.
    Covariance(usize, usize),
}

pub struct LatentMoments {
    pub size: SampleSize,
    pub response_count: usize,
    pub predictors: Moments,
    pub statistics: Vec<Statistic>,
    pub values: Vec<f64>,
    /// The asymptotic variance of each statistic.
    pub variances: Vec<f64>,
    /// The asymptotic covariance matrix of the statistics (Γ); `None` for a resample.
    pub covariance: Option<Matrix>,
    /// The pairs of responses that no row has together. Their covariances are not statistics.
    pub unobserved_pairs: Vec<(usize, usize)>,
}

/// What sample moments are estimated for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Point estimates, standard errors and tests.
    Inference,
    /// Point estimates only, as for a resample.
    PointEstimates,
}

/// The input of the second step, which estimates the correlations given the margins.
struct SecondStep<'a> {
    margins: &'a [Margin<'a>],
    predictors: &'a [NumericColumn],
    sample: &'a Sample,
}

impl LatentMoments {
    /// Every level must occur in the sample, and no predictor may be missing. `correlations` are the
    /// two-step estimates without predictors, which with predictors are only starting values. They
    /// are NaN for a pair that is never observed. The error lists the variables whose statistics
    /// cannot be estimated.
    pub fn estimate(
        variables: &[Variable],
        predictors: &[NumericColumn],
        correlations: &Matrix,
        sample: &Sample,
        purpose: Purpose,
    ) -> Result<Self, Vec<usize>> {
        let moments = Moments::from_columns(predictors, sample);
        let deviations = compute_square_roots(&moments.scatter.diagonal());
        let fit_margin = |variable| {
            let margin = Margin::fit(variable, predictors, &deviations, sample)?;
            let inverse = margin
                .sum_scores(predictors, sample)
                .products
                .cholesky()?
                .inverse();
            Some((margin, inverse))
        };
        let fitted: Vec<_> = variables.par_iter().map(fit_margin).collect();
        let failed: Vec<usize> = (0..fitted.len()).filter(|&i| fitted[i].is_none()).collect();
        let (margins, inverses): (Vec<_>, Vec<_>) =
            fitted.into_iter().collect::<Option<_>>().ok_or(failed)?;

        let second_step = SecondStep {
            margins: &margins,
            predictors,
            sample,
        };
        let (unobserved_pairs, indices): (Vec<_>, Vec<_>) = (0..margins.len())
            .flat_map(|a| (a + 1..margins.len()).map(move |b| (a, b)))
            .partition(|&pair| correlations[pair].is_nan());
        let build_pair = |&(a, b): &(usize, usize)| {
            Pair::new(
                [a, b],
                &margins,
                correlations[(a, b)].clamp(-MAX_CORRELATION, MAX_CORRELATION),
                !predictors.is_empty(),
            )
        };
        let mut pairs: Vec<Pair> = indices.par_iter().map(build_pair).collect();
        let sums = second_step.solve_correlations(&mut pairs)?;

        let mut statistics = Vec::new();
        let mut values = Vec::new();
        for (i, margin) in margins.iter().enumerate() {
            let is_ordinal = margin.variable.is_ordinal();
            statistics.extend((0..margin.location_count()).map(|index| {
                if is_ordinal {
                    Statistic::Threshold(i, index)
                } else {
                    Statistic::Mean(i)
                }
            }));
            statistics
                .extend((0..predictors.len()).map(|x| Statistic::Slope(i, margins.len() + x)));
            if !is_ordinal {
                statistics.push(Statistic::Covariance(i, i));
            }
            values.extend(&margin.parameters);
        }
        for pair in &pairs {
            statistics.push(Statistic::Covariance(pair.indices[0], pair.indices[1]));
            values.push(
                pair.correlation
                    * pair.margins[0].residual_deviation()
                    * pair.margins[1].residual_deviation(),
            );
        }
        let compute_influences =
            |part: &SampleBlock| second_step.compute_influences(part, &inverses, &pairs, &sums);
        let covariance = (purpose == Purpose::Inference)
            .then(|| average_outer_products(sample, values.len(), compute_influences));
        let variances = match &covariance {
            Some(covariance) => covariance.diagonal(),
            None => average_squares(sample, values.len(), compute_influences),
        };
        Ok(Self {
            size: sample.compute_size(),
            response_count: margins.len(),
            predictors: moments,
            statistics,
            values,
            variances,
            covariance,
            unobserved_pairs,
        })
    }
}

impl SecondStep<'_> {
    fn read_part(&self, part: &SampleBlock) -> (Matrix, Vec<Vec<Response>>) {
        let predictors = read_block(
            self.predictors,
            part.rows,
            &vec![0.0; self.predictors.len()],
        );
        let responses = self
            .margins
            .iter()
            .map(|margin| margin.read_responses(part.rows, &predictors))
            .collect();
        (predictors, responses)
    }

    fn sum_scores(&self, pairs: &[&Pair]) -> Vec<PairSums> {
        let total_weight = self.sample.compute_size().weight;
        let summarize = |part: SampleBlock| {
            let (predictors, responses) = self.read_part(&part);
            let shares = part.compute_weight_shares(total_weight);
            pairs
                .par_iter()
                .map(|pair| pair.sum_scores(&responses, &predictors, &shares))
                .collect::<Vec<_>>()
        };
        self.sample.reduce(self.margins.len(), summarize, |a, b| {
            a.into_iter().zip(b).map(|(a, b)| a.merge(b)).collect()
        })
    }

    /// Solves the score equation of each correlation. With predictors each row has its own
    /// thresholds, so a contingency table is not sufficient. With missing values, Pearson's
    /// correlation does not solve it either, because the margins come from other rows. All pairs
    /// take each safeguarded secant step in one pass over the rows.
    fn solve_correlations(&self, pairs: &mut [Pair]) -> Result<Vec<PairSums>, Vec<usize>> {
        let mut sums = self.sum_scores(&pairs.iter().collect::<Vec<_>>());
        let mut searches = vec![([-MAX_CORRELATION, MAX_CORRELATION], None); pairs.len()];
        let mut unconverged: Vec<usize> = (0..pairs.len())
            .filter(|&k| !self.predictors.is_empty() || pairs[k].is_continuous())
            .collect();
        for _ in 0..MAX_SECANT_ITERATIONS {
            unconverged.retain(|&k| {
                let (bracket, previous) = &mut searches[k];
                let rho = pairs[k].correlation;
                let score = sums[k].score;
                bracket[usize::from(score < 0.0)] = rho;
                let secant = previous.replace((rho, score)).map(
                    |(previous_rho, previous_score): (f64, f64)| {
                        (previous_score - score) / (rho - previous_rho)
                    },
                );
                let step = score
                    / secant
                        .filter(|&derivative| derivative > 0.0)
                        .unwrap_or(sums[k].squared_score);
                if step.abs() < 1e-8 {
                    return false;
                }
                let is_inside = bracket[0] < rho + step && rho + step < bracket[1];
                pairs[k].set_correlation(if is_inside {
                    rho + step
                } else {
                    (bracket[0] + bracket[1]) / 2.0
                });
                true
            });
            if unconverged.is_empty() {
                break;
            }
            let updated =
                self.sum_scores(&unconverged.iter().map(|&k| &pairs[k]).collect::<Vec<_>>());
            for (&k, pair_sums) in unconverged.iter().zip(updated) {
                sums[k] = pair_sums;
            }
        }
        let is_degenerate = |&k: &usize| {
            !(sums[k].squared_score > 1e-10
                && sums[k].squared_score.is_finite()
                && pairs[k].correlation.abs() < 0.998)
        };
        match unconverged
            .into_iter()
            .chain((0..pairs.len()).filter(is_degenerate))
            .next()
        {
            Some(k) => Err(pairs[k].indices.to_vec()),
            None => Ok(sums),
        }
    }

    /// The influence function of each statistic at each row. That of a correlation is adjusted for
    /// the estimation of its two margins.
    fn compute_influences(
        &self,
        part: &SampleBlock,
        inverses: &[Matrix],
        pairs: &[Pair],
        sums: &[PairSums],
    ) -> Matrix {
        let (predictors, responses) = self.read_part(part);
        let margins = self.margins.iter().zip(&responses).zip(inverses);
        let margin_influences: Vec<Matrix> = margins
            .map(|((margin, responses), inverse)| {
                &margin.compute_scores(responses, &predictors).1 * inverse
            })
            .collect();
        let first_pair_column: usize = margin_influences.iter().map(Matrix::columns).sum();
        let mut influences = Matrix::zeros(part.len(), first_pair_column + pairs.len());
        for (cell, value) in influences
            .values_mut()
            .iter_mut()
            .zip(margin_influences.iter().flat_map(Matrix::values))
        {
            *cell = *value;
        }
        for (k, (pair, sums)) in pairs.iter().zip(sums).enumerate() {
            let column = influences.column_mut(first_pair_column + k);
            let unit = pair.margins[0].residual_deviation() * pair.margins[1].residual_deviation();
            pair.write_scores(&responses, column);
            for score in column.iter_mut() {
                *score *= unit / sums.squared_score;
            }
            for (side, margin) in pair.margins.iter().enumerate() {
                for (j, cross_products) in sums.cross_products[side].iter().enumerate() {
                    // A continuous variable's variance also enters the covariance directly.
                    let is_variance =
                        !margin.variable.is_ordinal() && j + 1 == margin.parameters.len();
                    let direct = if is_variance {
                        pair.correlation / (2.0 * margin.parameters[j])
                    } else {
                        0.0
                    };
                    let weight = unit * (direct - cross_products / sums.squared_score);
                    for (cell, value) in column
                        .iter_mut()
                        .zip(margin_influences[pair.indices[side]].column(j))
                    {
                        *cell += weight * value;
                    }
                }
            }
        }
        influences
    }
}
