//! Tests of differences between two independent samples.

use super::fit_indices::ChiSquareTest;
use crate::numeric::distribution::{f_tail, student_quantile};

/// Welch's test of a difference of means, from each sample's standard deviation and size. Returns
/// the half-width of the 95% confidence interval, and the p-value.
pub fn run_welch_test(difference: f64, samples: [(f64, f64); 2]) -> (f64, f64) {
    let variances = samples.map(|(deviation, n)| deviation * deviation / n);
    let variance = variances[0] + variances[1];
    let df = variance * variance
        / (0..2)
            .map(|side| variances[side] * variances[side] / (samples[side].1 - 1.0))
            .sum::<f64>();
    if !(1.0..f64::INFINITY).contains(&df) {
        return (f64::NAN, f64::NAN);
    }
    (
        student_quantile(0.975, df) * variance.sqrt(),
        f_tail(difference.powi(2) / variance, 1.0, df),
    )
}

/// Pearson's chi-square test of homogeneity. `shares` has each category's proportion in the two
/// samples.
pub fn run_homogeneity_test(
    shares: impl Iterator<Item = (f64, f64)>,
    [old_n, new_n]: [f64; 2],
) -> ChiSquareTest {
    let compute_term =
        |(old, new): (f64, f64)| old_n * new_n * (new - old).powi(2) / (old_n * old + new_n * new);
    let terms = Vec::from_iter(
        shares
            .filter(|(old, new)| old + new > 0.0)
            .map(compute_term),
    );
    ChiSquareTest {
        chi_square: terms.iter().sum(),
        df: terms.len() as f64 - 1.0,
    }
}
