//! The univariate distribution of one variable given the predictors: an ordered probit regression,
//! or a linear one.

use super::Variable;
use crate::data::{Block, NumericColumn};
use crate::numeric::distribution::{normal_density, normal_interval_probability, normal_quantile};
use crate::numeric::newton::{Evaluation, Settings};
use crate::numeric::{Matrix, dot, newton};
use crate::stats::{Moments, Sample, read_block};

/// A finite substitute for an infinite threshold: the normal tail beyond it underflows to 0.
const INFINITE_THRESHOLD: f64 = 40.0;

#[derive(Clone)]
pub struct Margin<'a> {
    pub variable: &'a Variable,
    /// The thresholds or the mean, then the slopes, then a continuous variable's variance.
    pub parameters: Vec<f64>,
}

/// An observed value, as the bounds of the standardised residual. The two are equal for a
/// continuous variable.
#[derive(Clone, Copy)]
pub struct Response {
    pub level: usize,
    pub bounds: [f64; 2],
}

impl Response {
    /// A missing value, all of whose scores are 0.
    const MISSING: Self = Self {
        level: usize::MAX,
        bounds: [f64::NAN; 2],
    };

    pub fn is_observed(self) -> bool {
        self.level != Self::MISSING.level
    }
}

/// The mean log-likelihood of a margin, and the mean and mean outer product of its scores.
pub struct MarginSums {
    log_likelihood: f64,
    scores: Matrix,
    pub products: Matrix,
}

impl Evaluation for MarginSums {
    fn value(&self) -> f64 {
        -self.log_likelihood
    }

    fn gradient(&self) -> Vec<f64> {
        self.scores.values().iter().map(|score| -score).collect()
    }

    fn approximate_hessian(&self) -> Matrix {
        self.products.clone()
    }
}

impl<'a> Margin<'a> {
    /// Uses the rows of `sample` that have the variable. `deviations` has the predictors' standard
    /// deviations. Returns `None` if the predictors determine the variable, so that its regression
    /// has no finite solution.
    pub fn fit(
        variable: &'a Variable,
        predictors: &[NumericColumn],
        deviations: &[f64],
        sample: &Sample,
    ) -> Option<Self> {
        let sample = &sample.select_complete_rows(std::slice::from_ref(&variable.column));
        if !variable.is_ordinal() {
            return Self::fit_linear(variable, predictors, sample);
        }
        let mut level_weights = vec![0.0; variable.levels.len()];
        let part = sample.as_block();
        for (i, row) in sample.rows.iter().enumerate() {
            level_weights[variable.find_level_index(variable.column.get(row))] +=
                part.get_weight(i);
        }
        let total_weight = sample.compute_size().weight;
        let thresholds =
            level_weights[..level_weights.len() - 1]
                .iter()
                .scan(0.0, |cumulative, weight| {
                    *cumulative += weight;
                    Some(normal_quantile(*cumulative / total_weight))
                });
        let start: Vec<f64> = thresholds.chain(deviations.iter().map(|_| 0.0)).collect();
        if predictors.is_empty() {
            return Some(Self {
                variable,
                parameters: start,
            });
        }
        // The optimiser works on the slopes of standardised predictors.
        let units: Vec<f64> = level_weights[1..]
            .iter()
            .map(|_| 1.0)
            .chain(deviations.iter().map(|value| 1.0 / value))
            .collect();
        let unscale = |scaled: &[f64]| Self {
            variable,
            parameters: scaled
                .iter()
                .zip(&units)
                .map(|(value, unit)| value * unit)
                .collect(),
        };
        let settings = Settings {
            lower_bound: f64::NEG_INFINITY,
            max_step: 1e6,
            tolerance: 1e-7,
            max_iterations: 200,
        };
        let minimum = newton::minimize(&start, &settings, |scaled| {
            let sums = unscale(scaled).sum_scores(predictors, sample);
            MarginSums {
                scores: sums.scores.scale_rows(&units),
                products: sums.products.scale_both(&units),
                ..sums
            }
        });
        // Under complete separation the information tends to 0 as the slopes diverge.
        let information = minimum.evaluation.products.diagonal();
        (minimum.converged && information.iter().all(|&value| value > 1e-7))
            .then(|| unscale(&minimum.point))
    }

    fn fit_linear(
        variable: &'a Variable,
        predictors: &[NumericColumn],
        sample: &Sample,
    ) -> Option<Self> {
        let Moments { means, scatter, .. } = Moments::from_columns(
            &[predictors, std::slice::from_ref(&variable.column)].concat(),
            sample,
        );
        let outcome = predictors.len();
        let predictor_indices = Vec::from_iter(0..predictors.len());
        let cross_products = scatter
            .select_rows(&predictor_indices)
            .select_columns(&[outcome]);
        let slopes = scatter
            .select(&predictor_indices)
            .cholesky()?
            .solve(&cross_products);
        let mean = means[outcome]
            - slopes
                .values()
                .iter()
                .zip(&means)
                .map(|(slope, mean)| slope * mean)
                .sum::<f64>();
        let variance = scatter[(outcome, outcome)] - slopes.inner(&cross_products);
        (variance > 1e-10 * scatter[(outcome, outcome)]).then(|| Self {
            variable,
            parameters: [&[mean], slopes.values(), &[variance]].concat(),
        })
    }

    /// The number of parameters before the slopes: the thresholds, or the mean.
    pub fn location_count(&self) -> usize {
        self.variable.levels.len().saturating_sub(1).max(1)
    }

    /// The residual standard deviation, which is 1 for a latent response.
    pub fn residual_deviation(&self) -> f64 {
        if self.variable.is_ordinal() {
            1.0
        } else {
            self.parameters[self.parameters.len() - 1].sqrt()
        }
    }

    /// The bounds of an ordinal `level`, given the linear predictor `predicted`.
    pub fn build_response(&self, level: usize, predicted: f64) -> Response {
        let lower = level.checked_sub(1).map_or(-INFINITE_THRESHOLD, |index| {
            self.parameters[index] - predicted
        });
        let upper = if level < self.location_count() {
            self.parameters[level] - predicted
        } else {
            INFINITE_THRESHOLD
        };
        Response {
            level,
            bounds: [lower, upper],
        }
    }

    pub fn read_responses(&self, block: Block, predictors: &Matrix) -> Vec<Response> {
        let values = self.variable.column.collect_centred(block, 0.0);
        let slopes = &self.parameters[self.location_count()..];
        let residual_deviation = self.residual_deviation();
        let convert_value = |(i, &value): (usize, &f64)| {
            if value.is_nan() {
                return Response::MISSING;
            }
            let predicted: f64 = predictors
                .row(i)
                .zip(slopes)
                .map(|(value, slope)| value * slope)
                .sum();
            if self.variable.is_ordinal() {
                self.build_response(self.variable.find_level_index(value), predicted)
            } else {
                Response {
                    level: 0,
                    bounds: [(value - self.parameters[0] - predicted) / residual_deviation; 2],
                }
            }
        };
        values.iter().enumerate().map(convert_value).collect()
    }

    /// Applies the chain rule to `bound_derivatives`, and adds `weight` times the scores of the
    /// parameters to `sums`.
    pub fn add_scores(
        &self,
        response: Response,
        bound_derivatives: [f64; 2],
        predictors: impl Iterator<Item = f64>,
        weight: f64,
        sums: &mut [f64],
    ) {
        let location_count = self.location_count();
        let residual_deviation = self.residual_deviation();
        let prediction_derivative =
            -weight * (bound_derivatives[0] + bound_derivatives[1]) / residual_deviation;
        for (sum, value) in sums[location_count..].iter_mut().zip(predictors) {
            *sum += prediction_derivative * value;
        }
        if self.variable.is_ordinal() {
            if response.level > 0 {
                sums[response.level - 1] += weight * bound_derivatives[0];
            }
            if response.level < location_count {
                sums[response.level] += weight * bound_derivatives[1];
            }
        } else {
            sums[0] += prediction_derivative;
            sums[self.parameters.len() - 1] -= weight
                * (bound_derivatives[0] * response.bounds[0] + 1.0)
                / (2.0 * residual_deviation * residual_deviation);
        }
    }

    /// The log-likelihood of one response, up to a constant, and its derivatives with respect to
    /// the bounds.
    fn compute_log_likelihood(&self, Response { bounds, .. }: Response) -> (f64, [f64; 2]) {
        if !self.variable.is_ordinal() {
            return (-bounds[0] * bounds[0] / 2.0, [-bounds[0], 0.0]);
        }
        let probability = normal_interval_probability(bounds);
        (
            libm::log(probability),
            [
                -normal_density(bounds[0]) / probability,
                normal_density(bounds[1]) / probability,
            ],
        )
    }

    /// Each row's log-likelihood, and a row of its scores.
    pub fn compute_scores(
        &self,
        responses: &[Response],
        predictors: &Matrix,
    ) -> (Vec<f64>, Matrix) {
        let level_count = if predictors.columns() == 0 {
            self.variable.levels.len()
        } else {
            0
        };
        let level_terms: Vec<_> = (0..level_count)
            .map(|level| self.compute_log_likelihood(self.build_response(level, 0.0)))
            .collect();
        let mut scores = Matrix::zeros(self.parameters.len(), responses.len());
        let score_row = |(i, &response): (usize, &Response)| {
            if !response.is_observed() {
                return 0.0;
            }
            let (value, bound_derivatives) = level_terms
                .get(response.level)
                .copied()
                .unwrap_or_else(|| self.compute_log_likelihood(response));
            self.add_scores(
                response,
                bound_derivatives,
                predictors.row(i),
                1.0,
                scores.column_mut(i),
            );
            value
        };
        (
            responses.iter().enumerate().map(score_row).collect(),
            scores.transpose(),
        )
    }

    pub fn sum_scores(&self, predictors: &[NumericColumn], sample: &Sample) -> MarginSums {
        let total_weight = sample.compute_size().weight;
        sample.reduce(
            predictors.len() + self.parameters.len(),
            |part| {
                let predictors = read_block(predictors, part.rows, &vec![0.0; predictors.len()]);
                let (values, scores) =
                    self.compute_scores(&self.read_responses(part.rows, &predictors), &predictors);
                let shares = part.compute_weight_shares(total_weight);
                let weighted = scores.scale_rows(&shares);
                MarginSums {
                    log_likelihood: dot(&values, &shares),
                    scores: Matrix::from_columns(&[weighted.column_sums()]),
                    products: weighted.transpose_times(&scores),
                }
            },
            |a, b| MarginSums {
                log_likelihood: a.log_likelihood + b.log_likelihood,
                scores: &a.scores + &b.scores,
                products: &a.products + &b.products,
            },
        )
    }
}
