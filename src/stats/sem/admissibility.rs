//! Detects improper solutions.

use super::ImpliedMoments;

/// Fixed values and bounds can make a matrix exactly singular, which is admissible.
const ROUNDING_ERROR: f64 = 1e-9;

/// An estimate outside the admissible parameter space.
#[derive(Clone, Debug)]
pub enum ImproperEstimate {
    /// A variable, and its residual variance (a Heywood case).
    NegativeVariance(usize, f64),
    /// Two variables, and their correlation or residual correlation, which is outside [-1, 1].
    Correlation(usize, usize, f64),
    /// Variables whose correlations are each within [-1, 1], but form an indefinite matrix.
    Indefinite(Vec<usize>),
}

pub fn find_improper_estimates(implied: &ImpliedMoments) -> Vec<ImproperEstimate> {
    let residual = &implied.ram.residual_covariance;
    let mut improper: Vec<ImproperEstimate> = (0..residual.rows())
        .filter(|&i| residual[(i, i)] < 0.0)
        .map(|i| ImproperEstimate::NegativeVariance(i, residual[(i, i)]))
        .collect();
    let varying: Vec<usize> = (0..residual.rows())
        .filter(|&i| residual[(i, i)] > 0.0)
        .collect();
    let correlation = residual.select(&varying).with_unit_diagonal();
    for (i, j, value) in correlation.below_diagonal() {
        if value.abs() > 1.0 + ROUNDING_ERROR {
            improper.push(ImproperEstimate::Correlation(varying[j], varying[i], value));
        }
    }
    let correlation = correlation.with_diagonal(|_| 1.0 + ROUNDING_ERROR);
    if improper.is_empty() && correlation.cholesky().is_none() {
        let eigenvectors = correlation.eigen().vectors;
        let weights = varying.iter().zip(eigenvectors.column(varying.len() - 1));
        let involved = weights
            .filter(|(_, weight)| weight.abs() > 0.1)
            .map(|(&variable, _)| variable);
        improper.push(ImproperEstimate::Indefinite(involved.collect()));
    }
    improper
}
