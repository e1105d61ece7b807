//! Tail areas and quantiles. Arguments outside a distribution's domain give NaN, which results
//! store as null.

use std::f64::consts::SQRT_2;

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, StudentsT};

pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / SQRT_2)
}

/// P(`lower` < Z < `upper`) for a standard normal Z, without cancellation in either tail.
pub fn normal_interval_probability([lower, upper]: [f64; 2]) -> f64 {
    if lower > 0.0 {
        normal_cdf(-lower) - normal_cdf(-upper)
    } else {
        normal_cdf(upper) - normal_cdf(lower)
    }
}

/// The two-sided p-value of the standard score `z`.
pub fn normal_two_sided_tail(z: f64) -> f64 {
    2.0 * normal_cdf(-z.abs())
}

pub fn normal_density(z: f64) -> f64 {
    libm::exp(-0.5 * z * z) / std::f64::consts::TAU.sqrt()
}

pub fn normal_quantile(probability: f64) -> f64 {
    let estimate = -SQRT_2 * statrs::function::erf::erfc_inv(2.0 * probability);
    // statrs is accurate to about 1e-10; one Newton step on libm's erfc gives the remaining digits.
    let step = (normal_cdf(estimate) - probability) / normal_density(estimate);
    if step.is_finite() {
        estimate - step
    } else {
        estimate
    }
}

/// The upper-tail probability of a chi-square `statistic`.
pub fn chi_square_tail(statistic: f64, df: f64) -> f64 {
    match ChiSquared::new(df) {
        Ok(distribution) if statistic.is_finite() => distribution.sf(statistic),
        _ => f64::NAN,
    }
}

/// The noncentral chi-square distribution function, as a Poisson mixture of central ones.
pub fn noncentral_chi_square_cdf(statistic: f64, df: f64, noncentrality: f64) -> f64 {
    let mean = noncentrality / 2.0;
    if noncentrality > 1e5 {
        // Sankaran's (1963) normal approximation is accurate to seven digits here, where the
        // mixture has thousands of terms.
        let first = df + noncentrality;
        let second = df + 2.0 * noncentrality;
        let h = 1.0 - 2.0 * first * (df + 3.0 * noncentrality) / (3.0 * second * second);
        let p = second / (first * first);
        let m = (h - 1.0) * (1.0 - 3.0 * h);
        let centre = 1.0 + h * p * (h - 1.0 - 0.5 * (2.0 - h) * m * p);
        return normal_cdf(
            (libm::pow(statistic / first, h) - centre)
                / (h * (2.0 * p).sqrt() * (1.0 + 0.5 * m * p)),
        );
    }
    if mean <= 0.0 || statistic <= 0.0 {
        return 1.0 - chi_square_tail(statistic, df);
    }
    let radius = 8.0 * mean.sqrt() + 12.0;
    let (first, last) = ((mean - radius).floor().max(0.0), (mean + radius).ceil());
    let half_statistic = statistic / 2.0;
    let poisson_pmf = |count: f64, mean: f64| {
        libm::exp(count * libm::log(mean) - mean - libm::lgamma(count + 1.0))
    };
    // Two more degrees of freedom lower a central distribution function by one Poisson-like term.
    let mut central = 1.0 - chi_square_tail(statistic, df + 2.0 * first);
    let mut total = 0.0;
    for count in (first as u32..=last as u32).map(f64::from) {
        total += poisson_pmf(count, mean) * central;
        central -= poisson_pmf(df / 2.0 + count, half_statistic);
    }
    total
}

/// The upper-tail probability of an F `statistic`.
pub fn f_tail(statistic: f64, numerator_df: f64, denominator_df: f64) -> f64 {
    match FisherSnedecor::new(numerator_df, denominator_df) {
        Ok(distribution) if statistic.is_finite() => distribution.sf(statistic),
        _ => f64::NAN,
    }
}

pub fn student_quantile(probability: f64, df: f64) -> f64 {
    // For such `df` the first Cornish-Fisher term is accurate to ten digits, and statrs's search is
    // not.
    if df > 1e5 {
        let z = normal_quantile(probability);
        return z + (z * z * z + z) / (4.0 * df);
    }
    StudentsT::new(0.0, 1.0, df).map_or(f64::NAN, |distribution| {
        distribution.inverse_cdf(probability)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From R's qnorm, pchisq, pf and qt.
    #[test]
    fn tails_and_quantiles_agree_with_r() {
        let pairs = [
            (normal_quantile(0.975), 1.959963984540054),
            (chi_square_tail(3.841458820694124, 1.0), 0.05),
            (f_tail(4.964602743730711, 1.0, 10.0), 0.05),
            (student_quantile(0.975, 10.0), 2.228138851986274),
        ];
        for (actual, expected) in pairs {
            assert!(
                (actual / expected - 1.0).abs() < 1e-9,
                "{actual} against {expected}"
            );
        }
    }
}
