//! The estimates of one group, with standard errors, standardised values and Wald tests.

use super::{Fit, ImpliedMoments, ModelStructure, ParameterKey, SampleMoments};
use crate::numeric::Matrix;
use crate::numeric::distribution::{normal_quantile, normal_two_sided_tail};
use crate::stats::percentile::DrawSummary;

/// A value with its Wald test and a 95% confidence interval, which is Wald's unless percentiles
/// replace it.
#[derive(Clone, Copy, Debug)]
pub struct WaldEstimate {
    pub value: f64,
    /// NaN for a value that is fixed or derived from other parameters. The fields below are then
    /// NaN too.
    pub standard_error: f64,
    pub z: f64,
    pub p_value: f64,
    pub lower: f64,
    pub upper: f64,
}

impl WaldEstimate {
    pub fn new(value: f64, standard_error: f64) -> Self {
        let z = value / standard_error;
        let margin = normal_quantile(0.975) * standard_error;
        Self {
            value,
            standard_error,
            z,
            p_value: normal_two_sided_tail(z),
            lower: value - margin,
            upper: value + margin,
        }
    }

    /// Takes the limits of `summary`, unless the value has no standard error.
    pub fn replace_limits(&mut self, summary: DrawSummary) {
        if !self.standard_error.is_nan() {
            (self.lower, self.upper) = (summary.lower, summary.upper);
        }
    }

    /// As `replace_limits`, and also takes the standard error, for the test too.
    pub fn replace_inference(&mut self, summary: DrawSummary) {
        if !self.standard_error.is_nan() {
            *self = Self::new(self.value, summary.standard_error);
            self.replace_limits(summary);
        }
    }

    /// False without an interval.
    pub fn excludes_zero(&self) -> bool {
        self.lower > 0.0 || self.upper < 0.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate<Key = ParameterKey> {
    pub key: Key,
    pub unstandardized: WaldEstimate,
    pub standardized: WaldEstimate,
}

impl<Key> Estimate<Key> {
    pub fn with_key<Other>(&self, key: Other) -> Estimate<Other> {
        Estimate {
            key,
            unstandardized: self.unstandardized,
            standardized: self.standardized,
        }
    }

    /// The unstandardised estimate and the standardised one.
    pub fn get_scales_mut(&mut self) -> [&mut WaldEstimate; 2] {
        [&mut self.unstandardized, &mut self.standardized]
    }
}

/// The root of a delta-method `variance`, or NaN if that is only the rounding error of a constant
/// `value`. `diagonal_sum` is the variance that independent parameters would give.
pub fn compute_standard_error(value: f64, variance: f64, diagonal_sum: f64) -> f64 {
    if variance > 1e-12 * diagonal_sum && variance > 1e-24 * value * value {
        variance.sqrt()
    } else {
        f64::NAN
    }
}

/// Some values, and their derivatives (columns) with respect to a group's free parameters (rows).
pub struct Linearized {
    pub values: Vec<f64>,
    pub jacobian: Matrix,
}

/// The parameters `keys` of `group`, unstandardised and standardised.
pub fn linearize_parameters(
    fit: &Fit,
    group: usize,
    marginal: &ImpliedMoments,
    keys: &[ParameterKey],
) -> [Linearized; 2] {
    let structure = &fit.model.table.structure;
    let free = &fit.model.groups[group].free;
    let implied = &fit.implied[group];
    let standardize =
        |&key: &ParameterKey| implied.ram.get(key) * compute_standardizer(marginal, key);
    [
        Linearized {
            values: keys.iter().map(|&key| implied.ram.get(key)).collect(),
            jacobian: Matrix::from_fn(free.len(), keys.len(), |i, j| f64::from(free[i] == keys[j])),
        },
        Linearized {
            values: keys.iter().map(standardize).collect(),
            jacobian: compute_standardized_jacobian(structure, implied, marginal, free, keys),
        },
    ]
}

/// The moments of all variables, not conditional on the exogenous ones.
pub fn compute_marginal_moments(
    structure: &ModelStructure,
    implied: &ImpliedMoments,
    moments: &SampleMoments,
) -> ImpliedMoments {
    implied.to_marginal(
        structure.get_exogenous_indices(),
        &moments.means,
        &moments.covariance,
    )
}

/// A power of one variable's total or residual variance.
#[derive(Clone, Copy)]
struct VariancePower {
    variable: usize,
    is_residual: bool,
    exponent: f64,
}

impl VariancePower {
    fn get_variance(self, marginal: &ImpliedMoments) -> f64 {
        let covariance = if self.is_residual {
            &marginal.ram.residual_covariance
        } else {
            &marginal.covariance
        };
        covariance[(self.variable, self.variable)]
    }
}

/// The powers whose product standardises the parameter `key`. A standardised covariance is a
/// residual correlation.
fn list_variance_powers(key: ParameterKey) -> Vec<VariancePower> {
    let raise_total = |variable, exponent| VariancePower {
        variable,
        is_residual: false,
        exponent,
    };
    match key {
        ParameterKey::Path(path) => vec![raise_total(path.from, 0.5), raise_total(path.to, -0.5)],
        ParameterKey::Covariance(a, b) if a == b => vec![raise_total(a, -1.0)],
        ParameterKey::Covariance(a, b) => [a, b]
            .map(|variable| VariancePower {
                variable,
                is_residual: true,
                exponent: -0.5,
            })
            .to_vec(),
        ParameterKey::Intercept(variable) | ParameterKey::Threshold(variable, _) => {
            vec![raise_total(variable, -0.5)]
        }
        ParameterKey::Scale(variable) => vec![raise_total(variable, 0.5)],
    }
}

/// The multiplier that standardises the parameter `key`.
pub fn compute_standardizer(marginal: &ImpliedMoments, key: ParameterKey) -> f64 {
    list_variance_powers(key)
        .into_iter()
        .map(|power| libm::pow(power.get_variance(marginal), power.exponent))
        .product()
}

/// The estimates of `keys` in `group`. The standard errors of standardised values come from the
/// delta method.
pub fn compute_estimates(
    fit: &Fit,
    group: usize,
    moments: &SampleMoments,
    keys: &[ParameterKey],
) -> Vec<Estimate> {
    let structure = &fit.model.table.structure;
    let free = &fit.model.groups[group].free;
    let implied = &fit.implied[group];
    let marginal = compute_marginal_moments(structure, implied, moments);
    let covariance = fit.covariance.get_block(group, group);
    let jacobian = compute_standardized_jacobian(structure, implied, &marginal, free, keys);
    let standardized_variances = (&covariance * &jacobian)
        .zip_map(&jacobian, |a, b| a * b)
        .column_sums();
    let build_estimate = |(&key, variance): (&ParameterKey, f64)| {
        let value = implied.ram.get(key);
        let standard_error = free
            .iter()
            .position(|&other| other == key)
            .map(|k| covariance[(k, k)])
            .filter(|&variance| variance > 0.0)
            .map_or(f64::NAN, f64::sqrt);
        let standardized_error = if variance > 1e-20 {
            variance.sqrt()
        } else {
            f64::NAN
        };
        Estimate {
            key,
            unstandardized: WaldEstimate::new(value, standard_error),
            standardized: WaldEstimate::new(
                value * compute_standardizer(&marginal, key),
                standardized_error,
            ),
        }
    };
    keys.iter()
        .zip(standardized_variances)
        .map(build_estimate)
        .collect()
}

/// The derivatives of the standardised values of `keys` (columns) with respect to the parameters in
/// `free` (rows). The moments of the exogenous variables are treated as known.
pub fn compute_standardized_jacobian(
    structure: &ModelStructure,
    implied: &ImpliedMoments,
    marginal: &ImpliedMoments,
    free: &[ParameterKey],
    keys: &[ParameterKey],
) -> Matrix {
    let variable_count = implied.means.len();
    let mut residual_jacobian = Matrix::zeros(free.len(), variable_count);
    let mut total_jacobian = residual_jacobian.clone();
    for (k, &key) in free
        .iter()
        .enumerate()
        .filter(|(_, key)| !structure.is_exogenous_moment(**key))
    {
        let derived = implied.differentiate_derived_variances(key);
        let derivative = marginal.get_derivative(key);
        for i in 0..variable_count {
            residual_jacobian[(k, i)] =
                derived[i] + f64::from(key == ParameterKey::Covariance(i, i));
            // A mediator's direct term is among the propagated ones.
            let direct_term = if implied.mediators.contains(&i) {
                0.0
            } else {
                derived[i]
            };
            total_jacobian[(k, i)] = direct_term
                + implied.propagate_changes(&derived, i, i)
                + derivative.get_covariance(i, i);
        }
    }
    let mut jacobian = Matrix::zeros(free.len(), keys.len());
    for (j, &key) in keys.iter().enumerate() {
        let standardizer = compute_standardizer(marginal, key);
        let mut add_gradient = |gradient: &[f64], weight: f64| {
            for (sum, derivative) in jacobian.column_mut(j).iter_mut().zip(gradient) {
                *sum += weight * derivative;
            }
        };
        for power in list_variance_powers(key) {
            let weight =
                implied.ram.get(key) * standardizer * power.exponent / power.get_variance(marginal);
            let variance_jacobian = if power.is_residual {
                &residual_jacobian
            } else {
                &total_jacobian
            };
            add_gradient(variance_jacobian.column(power.variable), weight);
        }
        match key {
            ParameterKey::Covariance(a, b) if a == b => {
                add_gradient(residual_jacobian.column(a), standardizer)
            }
            _ => add_gradient(
                &Vec::from_iter(free.iter().map(|&other| f64::from(other == key))),
                standardizer,
            ),
        }
    }
    jacobian
}
