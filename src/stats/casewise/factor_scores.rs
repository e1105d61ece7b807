//! Factor scores under a multivariate normal model: regression scores, or empirical Bayes modes
//! with ordinal items.

use indexmap::IndexMap;

use super::{Precision, Variable, map_by_pattern};
use crate::data::{Block, NumericColumn};
use crate::numeric::distribution::{normal_density, normal_interval_probability};
use crate::numeric::newton::{Evaluation, Settings};
use crate::numeric::{Matrix, dot, newton};
use crate::stats::projection::Projection;
use crate::stats::read_block;

const SETTINGS: Settings = Settings {
    lower_bound: f64::NEG_INFINITY,
    max_step: 2.0,
    tolerance: 1e-7,
    max_iterations: 100,
};

/// A finite substitute for an infinite threshold.
const INFINITE_THRESHOLD: f64 = 1e3;

/// The joint normal distribution of the observed variables and the factors. An ordinal variable is
/// represented by its latent response.
#[derive(Clone)]
pub struct ScoringModel {
    /// The mean of each observed variable.
    pub means: Vec<f64>,
    /// The thresholds of each observed variable; empty for a continuous one.
    pub thresholds: Vec<Vec<f64>>,
    /// The mean score of each factor.
    pub factor_means: Vec<f64>,
    /// The covariance matrix of the observed variables and then the factors.
    pub covariance: Matrix,
    /// The number of exogenous variables, which are the last of the observed ones.
    pub exogenous_count: usize,
    /// Whether a row needs only the exogenous variables and one other, instead of every variable.
    pub scores_incomplete_rows: bool,
}

/// Computes regression scores from the continuous variables, and moves them to the posterior mode
/// given the ordinal ones.
pub struct FactorScorer {
    model: ScoringModel,
    variables: Vec<Variable>,
    /// The indices that are predicted from the continuous variables: the factors, then the ordinal
    /// variables.
    targets: Vec<usize>,
    /// The variables that must be observed for a row to be scored.
    required: Vec<usize>,
    /// For the rows that have every continuous variable.
    ordinal: Option<OrdinalModel>,
}

/// The model given some continuous variables. For standard normal z, the factors deviate from their
/// predictions by `covariance_root` z. The deviation of each ordinal item, times its scale, is
/// `loadings` z plus a standard normal error.
struct OrdinalModel {
    covariance_root: Matrix,
    loadings: Matrix,
    /// The reciprocal of each item's residual standard deviation.
    scales: Vec<f64>,
}

impl FactorScorer {
    /// Returns `None` if an ordinal item's residual variance is not positive, so that it has no
    /// likelihood.
    pub fn new(model: ScoringModel, variables: Vec<Variable>) -> Option<Self> {
        let observed_count = variables.len();
        let factors = observed_count..observed_count + model.factor_means.len();
        let ordinal_items = (0..observed_count).filter(|&i| variables[i].is_ordinal());
        let first_required = if model.scores_incomplete_rows {
            observed_count - model.exogenous_count
        } else {
            0
        };
        let mut scorer = Self {
            targets: factors.chain(ordinal_items).collect(),
            required: (first_required..observed_count).collect(),
            ordinal: None,
            model,
            variables,
        };
        if scorer.targets.len() > scorer.factor_count() {
            scorer.ordinal = Some(scorer.build_ordinal_model(&Vec::from_iter(0..observed_count))?);
        }
        Some(scorer)
    }

    pub fn model(&self) -> &ScoringModel {
        &self.model
    }

    fn factor_count(&self) -> usize {
        self.model.factor_means.len()
    }

    /// The model given the continuous variables in `observed`.
    fn build_ordinal_model(&self, observed: &[usize]) -> Option<OrdinalModel> {
        let weights = self.compute_weights(observed)?;
        let conditional_covariance = &self.model.covariance.select(&self.targets)
            - &self.select_cross_covariance().transpose_times(&weights);
        let factors = Vec::from_iter(0..self.factor_count());
        let items = Vec::from_iter(self.factor_count()..self.targets.len());
        let eigen = conditional_covariance.select(&factors).eigen();
        let inverse_root = eigen.rebuild(|value| {
            if value > 1e-10 {
                1.0 / value.sqrt()
            } else {
                0.0
            }
        });
        let loadings = &conditional_covariance
            .select_rows(&items)
            .select_columns(&factors)
            * &inverse_root;
        let scales: Vec<f64> = (items.iter().zip(loadings.row_sums_of_squares()))
            .map(|(&k, common_variance)| {
                1.0 / (conditional_covariance[(k, k)] - common_variance).sqrt()
            })
            .collect();
        let ordinal = OrdinalModel {
            covariance_root: eigen.rebuild(|value| value.max(0.0).sqrt()),
            loadings: loadings.scale_rows(&scales),
            scales,
        };
        ordinal.loadings.is_finite().then_some(ordinal)
    }

    /// The regression weights of `targets` on the continuous variables in `observed`, with a row
    /// for every variable.
    fn compute_weights(&self, observed: &[usize]) -> Option<Matrix> {
        let continuous: Vec<usize> = observed
            .iter()
            .copied()
            .filter(|&i| !self.variables[i].is_ordinal())
            .collect();
        let precision = Precision::new(&self.model.covariance, &continuous, self.variables.len())?;
        Some(&precision.matrix * &self.select_cross_covariance())
    }

    /// The covariances of the observed variables with `targets`.
    fn select_cross_covariance(&self) -> Matrix {
        Matrix::from_fn(self.variables.len(), self.targets.len(), |i, k| {
            self.model.covariance[(i, self.targets[k])]
        })
    }

    /// The posterior mode of the factors in `row`, less their predictions. Returns `None` for a
    /// level that the model lacks, or if the search does not converge.
    fn find_mode(
        &self,
        ordinal: &OrdinalModel,
        values: &Matrix,
        predicted: &Matrix,
        row: usize,
    ) -> Option<Matrix> {
        let compute_bounds = |(k, scale): (usize, &f64)| {
            let item = self.targets[k];
            if values[(row, item)].is_nan() {
                return Some([-INFINITE_THRESHOLD, INFINITE_THRESHOLD]);
            }
            let level = self.variables[item]
                .levels
                .iter()
                .position(|&level| level == values[(row, item)])?;
            let mean = self.model.means[item] + predicted[(row, k)];
            let standardize =
                |index: usize| Some((self.model.thresholds[item].get(index)? - mean) * scale);
            let lower = level
                .checked_sub(1)
                .and_then(standardize)
                .unwrap_or(-INFINITE_THRESHOLD);
            Some([lower, standardize(level).unwrap_or(INFINITE_THRESHOLD)])
        };
        let bounds: Vec<[f64; 2]> = (self.factor_count()..)
            .zip(&ordinal.scales)
            .map(compute_bounds)
            .collect::<Option<_>>()?;
        let mode = newton::minimize(&vec![0.0; self.factor_count()], &SETTINGS, |point| {
            Posterior::new(point, &ordinal.loadings, &bounds)
        });
        mode.converged
            .then(|| &ordinal.covariance_root * &Matrix::from_columns(&[mode.point]))
    }
}

impl Projection for FactorScorer {
    fn axis_count(&self) -> usize {
        self.factor_count()
    }

    fn row_width(&self) -> usize {
        self.variables.len()
    }

    fn project_block(&self, block: Block) -> Matrix {
        let columns: Vec<NumericColumn> = self
            .variables
            .iter()
            .map(|variable| variable.column.clone())
            .collect();
        let values = read_block(&columns, block, &vec![0.0; columns.len()]);
        let deviations = Matrix::from_fn(values.rows(), values.columns(), |i, j| {
            values[(i, j)] - self.model.means[j]
        });
        let predicted = map_by_pattern(&deviations, self.targets.len(), |observed, deviations| {
            let has_enough_values =
                observed.len() > self.required.len() || observed.len() == columns.len();
            if !has_enough_values
                || !self
                    .required
                    .iter()
                    .all(|variable| observed.contains(variable))
            {
                return None;
            }
            Some(deviations * &self.compute_weights(observed)?)
        });
        let mut scores = Matrix::from_fn(values.rows(), self.factor_count(), |i, f| {
            self.model.factor_means[f] + predicted[(i, f)]
        });
        let Some(ordinal) = &self.ordinal else {
            return scores;
        };
        let continuous = (0..columns.len()).filter(|&i| !self.variables[i].is_ordinal());
        let mut incomplete_models = IndexMap::new();
        for row in (0..values.rows()).filter(|&row| !predicted[(row, 0)].is_nan()) {
            let is_observed = |&i: &usize| !values[(row, i)].is_nan();
            let model = if continuous.clone().all(|i| is_observed(&i)) {
                Some(ordinal)
            } else {
                incomplete_models
                    .entry(Vec::from_iter(continuous.clone().filter(is_observed)))
                    .or_insert_with_key(|observed| self.build_ordinal_model(observed))
                    .as_ref()
            };
            let mode = model.and_then(|model| self.find_mode(model, &values, &predicted, row));
            for f in 0..self.factor_count() {
                scores[(row, f)] += mode.as_ref().map_or(f64::NAN, |mode| mode[(f, 0)]);
            }
        }
        scores
    }
}

/// The negative log posterior density of one row's standardised factors.
struct Posterior<'a> {
    loadings: &'a Matrix,
    value: f64,
    gradient: Vec<f64>,
    /// The second derivative with respect to each item's predicted value.
    second_derivatives: Vec<f64>,
}

impl<'a> Posterior<'a> {
    fn new(point: &[f64], loadings: &'a Matrix, bounds: &[[f64; 2]]) -> Self {
        let mut posterior = Self {
            loadings,
            value: dot(point, point) / 2.0,
            gradient: point.to_vec(),
            second_derivatives: Vec::new(),
        };
        for (item, bounds) in bounds.iter().enumerate() {
            let predicted: f64 = loadings
                .row(item)
                .zip(point)
                .map(|(loading, value)| loading * value)
                .sum();
            let [lower, upper] = bounds.map(|bound| bound - predicted);
            let probability = normal_interval_probability([lower, upper]);
            let [lower_ratio, upper_ratio] =
                [lower, upper].map(|bound| normal_density(bound) / probability);
            let derivative = upper_ratio - lower_ratio;
            posterior.value -= libm::log(probability);
            for (sum, loading) in posterior.gradient.iter_mut().zip(loadings.row(item)) {
                *sum += derivative * loading;
            }
            posterior
                .second_derivatives
                .push(derivative * derivative + upper * upper_ratio - lower * lower_ratio);
        }
        posterior
    }
}

impl Evaluation for Posterior<'_> {
    fn value(&self) -> f64 {
        self.value
    }

    fn gradient(&self) -> Vec<f64> {
        self.gradient.clone()
    }

    fn approximate_hessian(&self) -> Matrix {
        &self
            .loadings
            .transpose_times(&self.loadings.scale_rows(&self.second_derivatives))
            + &Matrix::identity(self.gradient.len())
    }
}
