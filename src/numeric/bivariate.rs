//! The standard bivariate normal distribution.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

/// Gauss-Legendre nodes and weights on [0, 1], by Newton's method on the Legendre polynomial.
fn compute_gauss_legendre_rule(order: usize) -> Vec<(f64, f64)> {
    let compute_node = |i: usize| {
        let mut x = libm::cos(PI * (i as f64 + 0.75) / (order as f64 + 0.5));
        let mut derivative = 0.0;
        for _ in 0..8 {
            let apply_recurrence = |(previous, last): (f64, f64), n: f64| {
                (
                    last,
                    ((2.0 * n - 1.0) * x * last - (n - 1.0) * previous) / n,
                )
            };
            let (previous, value) = (2..=order)
                .map(|n| n as f64)
                .fold((1.0, x), apply_recurrence);
            derivative = order as f64 * (x * value - previous) / (x * x - 1.0);
            x -= value / derivative;
        }
        (
            (1.0 - x) / 2.0,
            1.0 / ((1.0 - x * x) * derivative * derivative),
        )
    };
    (0..order).map(compute_node).collect()
}

static RULES: LazyLock<[Vec<(f64, f64)>; 4]> =
    LazyLock::new(|| [4, 6, 12, 20].map(compute_gauss_legendre_rule));

/// The distribution at one correlation, with the quadrature prepared for many points.
///
/// By Plackett's identity the derivative of the distribution function in the correlation is the
/// density. So it is an integral of the density from 0, or for a correlation near 1 or -1, from
/// there.
pub struct BivariateNormal {
    correlation: f64,
    /// For each node: its correlation, 1 / (2 (1 - r^2)), and its weight.
    nodes: Vec<[f64; 3]>,
}

/// From this magnitude of the correlation, the quadrature is composite.
const STRONG_CORRELATION: f64 = 0.925;

impl BivariateNormal {
    pub fn new(correlation: f64) -> Self {
        let magnitude = correlation.abs();
        let angle = libm::asin(correlation);
        let rule = &RULES[[0.08, 0.3, 0.75].partition_point(|limit| magnitude >= *limit)];
        // Substituting r = sin(angle) removes the singularity from the density.
        let generate_nodes = |from: f64, to: f64| {
            rule.iter().map(move |(node, weight)| {
                let node_angle = from + node * (to - from);
                [
                    libm::sin(node_angle),
                    0.5 / libm::cos(node_angle).powi(2),
                    weight * (to - from) / TAU,
                ]
            })
        };
        let nodes = if magnitude < STRONG_CORRELATION {
            generate_nodes(0.0, angle).collect()
        } else {
            // The integrand steepens towards a perfect correlation, so each interval is a third of
            // the previous one.
            let end = PI / 2.0 * angle.signum();
            let mut from = libm::asin(STRONG_CORRELATION) * angle.signum();
            let mut nodes = Vec::from_iter(generate_nodes(0.0, from));
            while from.abs() < angle.abs() && nodes.len() < 400 {
                let to = (end - (end - from) / 3.0).abs().min(angle.abs()) * angle.signum();
                nodes.extend(generate_nodes(from, to));
                from = to;
            }
            nodes
        };
        Self { correlation, nodes }
    }

    /// P(X <= `x`, Y <= `y`) minus its value under independence.
    pub fn compute_excess_probability(&self, x: f64, y: f64) -> f64 {
        if x.is_infinite() || y.is_infinite() {
            return 0.0;
        }
        self.nodes
            .iter()
            .map(|[r, scale, weight]| weight * libm::exp((2.0 * r * x * y - x * x - y * y) * scale))
            .sum()
    }

    pub fn compute_density(&self, x: f64, y: f64) -> f64 {
        bivariate_normal_density(x, y, self.correlation)
    }

    /// The probability of a rectangle far from the line that a strong correlation follows, where
    /// differences of the distribution function cancel. `None` for a rectangle that touches the
    /// line.
    pub fn compute_tail_rectangle_probability(
        &self,
        [left, right]: [f64; 2],
        [bottom, top]: [f64; 2],
    ) -> Option<f64> {
        let magnitude = self.correlation.abs();
        let [bottom, top] = if self.correlation < 0.0 {
            [-top, -bottom]
        } else {
            [bottom, top]
        };
        let gap = Some((left - top).max(bottom - right)).filter(|gap| *gap > 0.0)?;
        let compute_derivative = |r: f64| {
            let density = |x, y| bivariate_normal_density(x, y, r);
            density(right, top) - density(left, top) - density(right, bottom)
                + density(left, bottom)
        };
        // In u = 1 / (1 - r) the derivative decays as exp(-u gap^2 / 4), and the probability is 0
        // at r = 1.
        let start = 1.0 / (1.0 - magnitude);
        let length = 120.0 / (gap * gap);
        let compute_term = |(node, weight): &(f64, f64)| {
            let u = start + node * length;
            -weight * length * compute_derivative(1.0 - 1.0 / u) / (u * u)
        };
        Some(RULES[3].iter().map(compute_term).sum())
    }
}

/// The density, which is 0 at an infinite coordinate.
fn bivariate_normal_density(x: f64, y: f64, correlation: f64) -> f64 {
    if x.is_infinite() || y.is_infinite() {
        return 0.0;
    }
    let residual_variance = 1.0 - correlation * correlation;
    libm::exp((2.0 * correlation * x * y - x * x - y * y) / (2.0 * residual_variance))
        / (TAU * residual_variance.sqrt())
}

#[cfg(test)]
mod tests {
    use super::super::distribution::{normal_cdf, normal_density};
    use super::*;

    fn compute_cdf(x: f64, y: f64, correlation: f64) -> f64 {
        normal_cdf(x) * normal_cdf(y)
            + BivariateNormal::new(correlation).compute_excess_probability(x, y)
    }

    /// Sheppard's formula gives the orthant probability exactly.
    #[test]
    fn orthant_probabilities_match_sheppards_formula() {
        for r in [-0.999, -0.95, -0.5, 0.05, 0.2, 0.6, 0.9, 0.99] {
            assert!((compute_cdf(0.0, 0.0, r) - 0.25 - libm::asin(r) / TAU).abs() < 1e-14);
        }
    }

    /// Against Simpson's rule on the conditional distribution of Y, which shares no step with
    /// Plackett's identity.
    #[test]
    fn probabilities_agree_with_direct_integration() {
        let integrate = |x: f64, y: f64, r: f64| {
            let steps = 200_000;
            let width = (x + 9.0) / steps as f64;
            let integrand =
                |t: f64| normal_density(t) * normal_cdf((y - r * t) / (1.0 - r * r).sqrt());
            let get_weight = |i: usize| {
                if i == 0 || i == steps {
                    1.0
                } else {
                    2.0 + 2.0 * (i % 2) as f64
                }
            };
            (0..=steps)
                .map(|i| get_weight(i) * integrand(-9.0 + i as f64 * width))
                .sum::<f64>()
                * width
                / 3.0
        };
        for (x, y, r) in [
            (1.2, -0.4, 0.07),
            (-2.0, 2.2, 0.29),
            (0.3, 0.5, 0.74),
            (1.0, 1.1, 0.92),
            (0.8, 0.75, 0.999),
            (-1.0, 1.05, -0.98),
        ] {
            assert!(
                (compute_cdf(x, y, r) - integrate(x, y, r)).abs() < 1e-11,
                "{x} {y} {r}"
            );
        }
        let far = BivariateNormal::new(-0.95)
            .compute_tail_rectangle_probability(
                [f64::NEG_INFINITY, -1.5],
                [f64::NEG_INFINITY, -1.0],
            )
            .unwrap();
        assert!((far / integrate(-1.5, -1.0, -0.95) - 1.0).abs() < 1e-6);
    }
}
