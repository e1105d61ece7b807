//! The retention rules that need only the matrix. `values` are its eigenvalues in descending order.

use crate::numeric::{Matrix, compute_mean};

/// An eigenvalue that equals a bound up to rounding error does not exceed it.
const TOLERANCE: f64 = 1e-10;

pub fn count_above_mean(values: &[f64]) -> usize {
    let bound = compute_mean(values) * (1.0 + TOLERANCE);
    values.iter().take_while(|value| **value > bound).count()
}

pub fn count_to_reach_share(values: &[f64], share: f64) -> usize {
    let mut remaining = share * values.iter().sum::<f64>() * (1.0 - TOLERANCE);
    for (index, value) in values.iter().enumerate() {
        remaining -= value;
        if remaining <= 0.0 {
            return index + 1;
        }
    }
    values.len()
}

/// Raîche and others (2013): the leading eigenvalues that pass Kaiser's rule and lie on or above
/// the line from the next one to the last.
pub fn count_optimal_coordinates(values: &[f64]) -> usize {
    let last = values.len() - 1;
    let extrapolate_value =
        |i: usize| values[i + 1] + (values[i + 1] - values[last]) / (last - i - 1) as f64;
    (0..count_above_mean(values).min(last.saturating_sub(1)))
        .take_while(|&i| values[i] >= extrapolate_value(i) * (1.0 - TOLERANCE))
        .count()
}

/// Braeken and van Assen (2017): the largest eigenvalue that noise gives, scaled to the variance
/// that remains.
pub fn compute_empirical_kaiser_bounds(values: &[f64], n: f64) -> Vec<f64> {
    let noise_bound = (1.0 + (values.len() as f64 / n).sqrt()).powi(2);
    (0..values.len())
        .map(|i| (compute_mean(&values[i..]) * noise_bound).max(1.0))
        .collect()
}

/// Velicer (1976): the mean squared partial correlation once 0, 1, 2, ... principal components are
/// partialled out.
pub fn compute_average_partials(correlations: &Matrix) -> Vec<f64> {
    let eigen = correlations.eigen();
    let order = correlations.rows();
    let mut residuals = correlations.clone();
    let mut averages = Vec::new();
    for component in 0..order - 1 {
        let variances = residuals.diagonal();
        if variances.iter().any(|variance| *variance < TOLERANCE) {
            break;
        }
        let squares = residuals
            .below_diagonal()
            .map(|(i, j, covariance)| covariance * covariance / (variances[i] * variances[j]));
        averages.push(squares.sum::<f64>() / (order * (order - 1) / 2) as f64);
        let vector = eigen.vectors.column(component);
        for j in 0..order {
            for (cell, element) in residuals.column_mut(j).iter_mut().zip(vector) {
                *cell -= eigen.values[component] * element * vector[j];
            }
        }
    }
    averages
}

/// The 99th percentile of the first eigenvalue of unrelated variables, by Tracy and Widom's law
/// (Johnstone, 2001).
pub fn compute_max_null_eigenvalue(variable_count: usize, n: f64) -> f64 {
    let root_n = n.sqrt();
    let root_p = (variable_count as f64).sqrt();
    (root_n + root_p) * (root_n + root_p + 2.02 * libm::cbrt(1.0 / root_n + 1.0 / root_p)) / n
}
