//! The moments that a group's parameters imply, and their derivatives, in McArdle and McDonald's
//! RAM form: with paths A, residual covariances S and intercepts m, the total effects are T =
//! inv(I - A), the covariances T S T' and the means T m.

use std::ops::Range;

use super::{GroupParameters, ParameterKey, Path};
use crate::numeric::Matrix;

/// The parameter values of one group.
#[derive(Clone, Debug)]
pub struct RamMatrices {
    /// A, indexed by `(to, from)`.
    pub paths: Matrix,
    /// S.
    pub residual_covariance: Matrix,
    /// m.
    pub intercepts: Vec<f64>,
    pub thresholds: Vec<Vec<f64>>,
    /// `Some` for a variable in the delta parameterisation, whose residual variance is derived from
    /// its scale.
    pub scales: Vec<Option<f64>>,
}

impl RamMatrices {
    pub fn zeros(variable_count: usize) -> Self {
        Self {
            paths: Matrix::zeros(variable_count, variable_count),
            residual_covariance: Matrix::zeros(variable_count, variable_count),
            intercepts: vec![0.0; variable_count],
            thresholds: vec![Vec::new(); variable_count],
            scales: vec![None; variable_count],
        }
    }

    /// Reads the free values of one group from the parameter vector `point`.
    pub fn from_parameters(
        variable_count: usize,
        parameters: &GroupParameters,
        point: &[f64],
    ) -> Self {
        let mut ram = Self::zeros(variable_count);
        for &(key, value) in &parameters.fixed {
            ram.set_parameter(key, value);
        }
        for (&key, &index) in parameters.free.iter().zip(&parameters.indices) {
            ram.set_parameter(key, point[index]);
        }
        ram
    }

    pub fn get(&self, key: ParameterKey) -> f64 {
        match key {
            ParameterKey::Path(Path { from, to }) => self.paths[(to, from)],
            ParameterKey::Covariance(a, b) => self.residual_covariance[(a, b)],
            ParameterKey::Intercept(variable) => self.intercepts[variable],
            ParameterKey::Threshold(variable, index) => self.thresholds[variable][index],
            ParameterKey::Scale(variable) => self.scales[variable].unwrap_or(1.0),
        }
    }

    pub fn set_parameter(&mut self, key: ParameterKey, value: f64) {
        match key {
            ParameterKey::Path(Path { from, to }) => self.paths[(to, from)] = value,
            ParameterKey::Covariance(a, b) => {
                self.residual_covariance[(a, b)] = value;
                self.residual_covariance[(b, a)] = value;
            }
            ParameterKey::Intercept(variable) => self.intercepts[variable] = value,
            ParameterKey::Threshold(variable, index) => {
                let thresholds = &mut self.thresholds[variable];
                thresholds.resize(thresholds.len().max(index + 1), 0.0);
                thresholds[index] = value;
            }
            ParameterKey::Scale(variable) => self.scales[variable] = Some(value),
        }
    }

    /// Transforms the values to those of the equivalent model in which `variable` is multiplied by
    /// `multiplier`.
    pub fn rescale_variable(&mut self, variable: usize, multiplier: f64) {
        for other in 0..self.intercepts.len() {
            self.paths[(variable, other)] *= multiplier;
            self.paths[(other, variable)] /= multiplier;
            self.residual_covariance[(variable, other)] *= multiplier;
            self.residual_covariance[(other, variable)] *= multiplier;
        }
        self.intercepts[variable] *= multiplier;
        for threshold in &mut self.thresholds[variable] {
            *threshold *= multiplier;
        }
    }
}

/// The moments of all variables, factors included.
#[derive(Clone, Debug)]
pub struct ImpliedMoments {
    pub ram: RamMatrices,
    pub total_effects: Matrix,
    pub covariance: Matrix,
    pub means: Vec<f64>,
    /// The variables in the delta parameterisation from which a path leaves.
    pub mediators: Vec<usize>,
    /// Maps changes in the total variances of `mediators` to changes in their residual variances.
    mediator_inverse: Matrix,
}

/// The derivative of the moments with respect to one parameter: `covariance_weight` (u v' + v u')
/// for the covariances, and `mean_weight` u for the means.
#[derive(Clone, Copy)]
pub struct MomentDerivative<Vector> {
    pub u: Vector,
    pub v: Vector,
    pub covariance_weight: f64,
    pub mean_weight: f64,
}

impl ImpliedMoments {
    /// Returns `None` if I - A is singular.
    pub fn new(ram: RamMatrices) -> Option<Self> {
        let total_effects = (&Matrix::identity(ram.intercepts.len()) - &ram.paths).inverse()?;
        let mut implied = Self::from_total_effects(total_effects, ram);
        if implied.ram.scales.iter().any(Option::is_some) {
            implied.derive_residual_variances()?;
        }
        Some(implied)
    }

    /// Gives each variable in the delta parameterisation the total variance that its scale implies.
    fn derive_residual_variances(&mut self) -> Option<()> {
        let variances: Vec<Option<f64>> = (self.ram.scales.iter())
            .map(|scale| scale.map(|scale| 1.0 / (scale * scale)))
            .collect();
        self.mediators = (0..variances.len())
            .filter(|&i| {
                variances[i].is_some() && self.ram.paths.column(i).iter().any(|&path| path != 0.0)
            })
            .collect();
        if !self.mediators.is_empty() {
            let squared_effects = self
                .total_effects
                .select(&self.mediators)
                .map(|effect| effect * effect);
            self.mediator_inverse = squared_effects.inverse()?;
        }
        let changes =
            self.solve_residual_changes(|i| Some(variances[i]? - self.covariance[(i, i)]));
        for &mediator in &self.mediators {
            let effects = self.total_effects.column(mediator);
            for (b, effect) in effects.iter().enumerate() {
                for (cell, other) in self.covariance.column_mut(b).iter_mut().zip(effects) {
                    *cell += changes[mediator] * (effect * other);
                }
            }
        }
        for (i, variance) in variances.into_iter().enumerate() {
            if let Some(variance) = variance {
                self.ram.residual_covariance[(i, i)] += changes[i];
                self.covariance[(i, i)] = variance;
            }
        }
        Some(())
    }

    /// The changes in the derived residual variances that change each total variance by
    /// `get_shortfall`, which returns `None` outside the delta parameterisation.
    fn solve_residual_changes(&self, get_shortfall: impl Fn(usize) -> Option<f64>) -> Vec<f64> {
        let shortfalls: Vec<Option<f64>> = (0..self.means.len()).map(get_shortfall).collect();
        let mut changes = vec![0.0; shortfalls.len()];
        for (row, &mediator) in self.mediators.iter().enumerate() {
            let terms = self.mediator_inverse.row(row).zip(&self.mediators);
            changes[mediator] = terms
                .map(|(weight, &other)| weight * shortfalls[other].unwrap_or(0.0))
                .sum();
        }
        for (i, shortfall) in shortfalls.into_iter().enumerate() {
            if let Some(shortfall) = shortfall
                && !self.mediators.contains(&i)
            {
                changes[i] = shortfall - self.propagate_changes(&changes, i, i);
            }
        }
        changes
    }

    /// The derivative of each derived residual variance with respect to `key`, and 0 for the other
    /// variables.
    pub fn differentiate_derived_variances(&self, key: ParameterKey) -> Vec<f64> {
        let derivative = self.get_derivative(key);
        self.solve_residual_changes(|i| {
            let scale = self.ram.scales[i]?;
            Some(if key == ParameterKey::Scale(i) {
                -2.0 / (scale * scale * scale)
            } else {
                -derivative.get_covariance(i, i)
            })
        })
    }

    /// The change in the covariance of `a` and `b` from the mediators' residual variances, which
    /// change by their elements of `changes`.
    #[inline]
    pub fn propagate_changes(&self, changes: &[f64], a: usize, b: usize) -> f64 {
        (self.mediators.iter())
            .map(|&i| changes[i] * self.total_effects[(a, i)] * self.total_effects[(b, i)])
            .sum()
    }

    fn from_total_effects(total_effects: Matrix, ram: RamMatrices) -> Self {
        let mut covariance =
            (&total_effects * &ram.residual_covariance).times_transpose(&total_effects);
        covariance.mirror_lower();
        let means = total_effects.scale_columns(&ram.intercepts).row_sums();
        Self {
            ram,
            total_effects,
            covariance,
            means,
            mediators: Vec::new(),
            mediator_inverse: Matrix::default(),
        }
    }

    /// The unconditional moments, with the `exogenous` variables at their sample `means` and
    /// `covariance`.
    pub fn to_marginal(&self, exogenous: Range<usize>, means: &[f64], covariance: &Matrix) -> Self {
        let mut ram = self.ram.clone();
        for a in exogenous.clone() {
            ram.intercepts[a] = means[a];
            for b in exogenous.clone() {
                ram.residual_covariance[(a, b)] = covariance[(a, b)];
            }
        }
        Self::from_total_effects(self.total_effects.clone(), ram)
    }

    pub fn compute_standard_deviation(&self, variable: usize) -> f64 {
        self.covariance[(variable, variable)].sqrt()
    }

    /// The derivative with respect to `key`, whose vectors are column indices for
    /// `get_basis_vector`.
    pub fn index_derivative(&self, key: ParameterKey) -> MomentDerivative<usize> {
        let (u, v, covariance_weight, mean_weight) = match key {
            ParameterKey::Path(Path { from, to }) => {
                (to, self.means.len() + from, 1.0, self.means[from])
            }
            ParameterKey::Covariance(a, b) => (a, b, if a == b { 0.5 } else { 1.0 }, 0.0),
            ParameterKey::Intercept(variable) => (variable, variable, 0.0, 1.0),
            ParameterKey::Threshold(variable, _) | ParameterKey::Scale(variable) => {
                (variable, variable, 0.0, 0.0)
            }
        };
        MomentDerivative {
            u,
            v,
            covariance_weight,
            mean_weight,
        }
    }

    /// Column `index` of [T, T S T'].
    pub fn get_basis_vector(&self, index: usize) -> &[f64] {
        match index.checked_sub(self.means.len()) {
            None => self.total_effects.column(index),
            Some(variable) => self.covariance.column(variable),
        }
    }

    pub fn get_derivative(&self, key: ParameterKey) -> MomentDerivative<&[f64]> {
        let MomentDerivative {
            u,
            v,
            covariance_weight,
            mean_weight,
        } = self.index_derivative(key);
        MomentDerivative {
            u: self.get_basis_vector(u),
            v: self.get_basis_vector(v),
            covariance_weight,
            mean_weight,
        }
    }
}

impl MomentDerivative<&[f64]> {
    pub fn get_covariance(&self, a: usize, b: usize) -> f64 {
        self.covariance_weight * (self.u[a] * self.v[b] + self.u[b] * self.v[a])
    }

    pub fn get_mean(&self, variable: usize) -> f64 {
        self.mean_weight * self.u[variable]
    }
}
