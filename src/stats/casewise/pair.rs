//! The casewise scores of two variables' correlation: polychoric, polyserial or Pearson's.

use super::margin::{Margin, Response};
use crate::numeric::Matrix;
use crate::numeric::bivariate::BivariateNormal;
use crate::numeric::distribution::{normal_density, normal_interval_probability};

/// The largest absolute correlation. The bivariate density is undefined at ±1.
pub const MAX_CORRELATION: f64 = 0.9999;

/// Differences of the distribution function lose most of their significant digits below this.
const MIN_PROBABILITY: f64 = 1e-11;

pub struct Pair<'a> {
    pub indices: [usize; 2],
    pub margins: [&'a Margin<'a>; 2],
    pub correlation: f64,
    bivariate: BivariateNormal,
    /// Without predictors, the score of each cell of two ordinal variables' table.
    table: Option<Vec<Score>>,
}

/// The derivatives of one row's log-likelihood.
#[derive(Clone, Copy)]
struct Score {
    correlation_derivative: f64,
    bound_derivatives: [[f64; 2]; 2],
}

/// Weighted sums of the correlation's score: alone, squared, and times the scores of each margin's
/// parameters.
#[derive(Clone)]
pub struct PairSums {
    pub score: f64,
    pub squared_score: f64,
    pub cross_products: [Vec<f64>; 2],
}

impl PairSums {
    pub fn merge(mut self, other: Self) -> Self {
        for (sum, term) in self
            .cross_products
            .iter_mut()
            .flatten()
            .zip(other.cross_products.iter().flatten())
        {
            *sum += term;
        }
        Self {
            score: self.score + other.score,
            squared_score: self.squared_score + other.squared_score,
            ..self
        }
    }
}

impl<'a> Pair<'a> {
    pub fn new(
        indices: [usize; 2],
        margins: &'a [Margin<'a>],
        correlation: f64,
        has_predictors: bool,
    ) -> Self {
        let margins = indices.map(|index| &margins[index]);
        let mut pair = Self {
            indices,
            margins,
            correlation,
            bivariate: BivariateNormal::new(correlation),
            table: None,
        };
        if !has_predictors && margins.iter().all(|margin| margin.variable.is_ordinal()) {
            pair.table = Some(
                pair.list_cells()
                    .map(|responses| pair.compute_score(responses))
                    .collect(),
            );
        }
        pair
    }

    pub fn is_continuous(&self) -> bool {
        !self
            .margins
            .iter()
            .any(|margin| margin.variable.is_ordinal())
    }

    /// Valid only for a pair without `table`.
    pub fn set_correlation(&mut self, correlation: f64) {
        self.correlation = correlation;
        self.bivariate = BivariateNormal::new(correlation);
    }

    fn list_cells(&self) -> impl Iterator<Item = [Response; 2]> {
        let list_responses = |margin: &'a Margin| {
            (0..margin.variable.levels.len()).map(move |level| margin.build_response(level, 0.0))
        };
        list_responses(self.margins[0])
            .flat_map(move |a| list_responses(self.margins[1]).map(move |b| [a, b]))
    }

    fn get_cell_index(&self, [a, b]: [Response; 2]) -> usize {
        a.level * self.margins[1].variable.levels.len() + b.level
    }

    /// The index and the responses of each row that has both variables.
    fn zip_responses<'b>(
        &self,
        responses: &'b [Vec<Response>],
    ) -> impl Iterator<Item = (usize, [Response; 2])> + use<'b> {
        responses[self.indices[0]]
            .iter()
            .zip(&responses[self.indices[1]])
            .map(|(a, b)| [*a, *b])
            .enumerate()
            .filter(|(_, [a, b])| a.is_observed() && b.is_observed())
    }

    fn compute_score(&self, [a, b]: [Response; 2]) -> Score {
        let rho = self.correlation;
        match self.margins.map(|margin| margin.variable.is_ordinal()) {
            [true, true] => compute_polychoric_score(a.bounds, b.bounds, rho, &self.bivariate),
            [false, true] => compute_polyserial_score(a.bounds[0], b.bounds, rho),
            [true, false] => {
                let Score {
                    correlation_derivative,
                    bound_derivatives: [point, interval],
                } = compute_polyserial_score(b.bounds[0], a.bounds, rho);
                Score {
                    correlation_derivative,
                    bound_derivatives: [interval, point],
                }
            }
            [false, false] => compute_pearson_score(a.bounds[0], b.bounds[0], rho),
        }
    }

    /// Writes each row's score for the correlation to `scores`, except where a value is missing.
    pub fn write_scores(&self, responses: &[Vec<Response>], scores: &mut [f64]) {
        let rows = self.zip_responses(responses);
        if let Some(table) = &self.table {
            for (i, row) in rows {
                scores[i] = table[self.get_cell_index(row)].correlation_derivative;
            }
        } else {
            for (i, row) in rows {
                scores[i] = self.compute_score(row).correlation_derivative;
            }
        }
    }

    pub fn sum_scores(
        &self,
        responses: &[Vec<Response>],
        predictors: &Matrix,
        weights: &[f64],
    ) -> PairSums {
        let mut sums = PairSums {
            score: 0.0,
            squared_score: 0.0,
            cross_products: self
                .margins
                .map(|margin| vec![0.0; margin.parameters.len()]),
        };
        let mut add_row = |i: usize, row: [Response; 2], score: Score, weight: f64| {
            let weight = weight * score.correlation_derivative;
            sums.score += weight;
            sums.squared_score += weight * score.correlation_derivative;
            for (side, cross_products) in sums.cross_products.iter_mut().enumerate() {
                self.margins[side].add_scores(
                    row[side],
                    score.bound_derivatives[side],
                    predictors.row(i),
                    weight,
                    cross_products,
                );
            }
        };
        let rows = self.zip_responses(responses);
        if let Some(table) = &self.table {
            let mut cell_weights = vec![0.0; table.len()];
            for (i, row) in rows {
                cell_weights[self.get_cell_index(row)] += weights[i];
            }
            for ((cell, score), weight) in self.list_cells().zip(table).zip(cell_weights) {
                add_row(0, cell, *score, weight);
            }
        } else {
            for (i, row) in rows {
                add_row(i, row, self.compute_score(row), weights[i]);
            }
        }
        sums
    }
}

/// Olsson (1979).
fn compute_polychoric_score(
    a: [f64; 2],
    b: [f64; 2],
    rho: f64,
    bivariate: &BivariateNormal,
) -> Score {
    let integrate_rectangle = |f: fn(&BivariateNormal, f64, f64) -> f64| {
        f(bivariate, a[1], b[1]) - f(bivariate, a[0], b[1]) - f(bivariate, a[1], b[0])
            + f(bivariate, a[0], b[0])
    };
    let mut probability = normal_interval_probability(a) * normal_interval_probability(b)
        + integrate_rectangle(BivariateNormal::compute_excess_probability);
    if probability < MIN_PROBABILITY {
        probability = bivariate
            .compute_tail_rectangle_probability(a, b)
            .unwrap_or(probability)
            .max(1e-300);
    }
    let conditional_deviation = (1.0 - rho * rho).sqrt();
    let differentiate_bounds = |bounds: [f64; 2], other_bounds: [f64; 2]| {
        let integrate_edge = |limit: f64| {
            normal_density(limit)
                * normal_interval_probability(
                    other_bounds.map(|bound| (bound - rho * limit) / conditional_deviation),
                )
                / probability
        };
        [-integrate_edge(bounds[0]), integrate_edge(bounds[1])]
    };
    Score {
        correlation_derivative: integrate_rectangle(BivariateNormal::compute_density) / probability,
        bound_derivatives: [differentiate_bounds(a, b), differentiate_bounds(b, a)],
    }
}

/// Olsson, Drasgow and Dorans (1982).
fn compute_polyserial_score(point: f64, interval: [f64; 2], rho: f64) -> Score {
    let conditional_deviation = (1.0 - rho * rho).sqrt();
    let conditional_bounds = interval.map(|bound| (bound - rho * point) / conditional_deviation);
    let scale = conditional_deviation
        * normal_interval_probability(conditional_bounds).max(f64::MIN_POSITIVE);
    let derivatives = [
        -normal_density(conditional_bounds[0]) / scale,
        normal_density(conditional_bounds[1]) / scale,
    ];
    Score {
        correlation_derivative: (derivatives[0] * (rho * interval[0] - point)
            + derivatives[1] * (rho * interval[1] - point))
            / (conditional_deviation * conditional_deviation),
        bound_derivatives: [
            [-point - rho * (derivatives[0] + derivatives[1]), 0.0],
            derivatives,
        ],
    }
}

fn compute_pearson_score(a: f64, b: f64, rho: f64) -> Score {
    let residual_variance = 1.0 - rho * rho;
    Score {
        correlation_derivative: rho / residual_variance
            + (a * b * (1.0 + rho * rho) - rho * (a * a + b * b))
                / (residual_variance * residual_variance),
        bound_derivatives: [
            [(rho * b - a) / residual_variance, 0.0],
            [(rho * a - b) / residual_variance, 0.0],
        ],
    }
}
