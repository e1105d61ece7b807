//! One polyserial correlation (Olsson, Drasgow and Dorans, 1982), with thresholds fixed.

use std::f64::consts::PI;
use std::sync::LazyLock;

use super::ordinal::Ordinal;
use super::polychoric::{MAX_CORRELATION, TOLERANCE, compute_log_derivative};
use crate::numeric::distribution::{normal_density, normal_interval_probability};
use crate::numeric::root::find_root;
use crate::numeric::{Matrix, dot};
use crate::stats::SampleBlock;

/// Standard scores within ±4 fall in this many intervals of width 1.
const INTERVAL_COUNT: usize = 8;
/// The interpolation nodes in each interval.
const NODE_COUNT: usize = 8;
/// Up to this correlation, interpolation changes the estimate by less than 1e-8.
const MAX_INTERPOLATED_CORRELATION: f64 = 0.8;

/// The Chebyshev nodes on [-1, 1].
static NODES: LazyLock<[f64; NODE_COUNT]> = LazyLock::new(|| {
    std::array::from_fn(|node| libm::cos(PI * (node as f64 + 0.5) / NODE_COUNT as f64))
});
/// Column `node` has the coefficients of that node's Lagrange polynomial, by rising power.
static LAGRANGE_COEFFICIENTS: LazyLock<Matrix> = LazyLock::new(|| {
    let vandermonde = Matrix::from_fn(NODE_COUNT, NODE_COUNT, |node, power| {
        NODES[node].powi(power as i32)
    });
    vandermonde.inverse().expect("the nodes are distinct")
});

/// One term of the likelihood.
#[derive(Clone, Copy)]
struct Observation {
    level: usize,
    z: f64,
    weight: f64,
}

/// Standard scores, with the variance divided by n as maximum likelihood has it.
pub fn compute_standard_scores(values: Vec<f64>, all_rows: &SampleBlock) -> Vec<f64> {
    let compute_average = |transform: &dyn Fn(f64) -> f64| {
        let answered = values
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_nan());
        let (sum, weight) = answered.fold((0.0, 0.0), |(sum, weight), (i, value)| {
            (
                sum + all_rows.get_weight(i) * transform(*value),
                weight + all_rows.get_weight(i),
            )
        });
        sum / weight
    };
    let mean = compute_average(&|value| value);
    let deviation = compute_average(&|value| (value - mean) * (value - mean)).sqrt();
    values
        .iter()
        .map(|value| (value - mean) / deviation)
        .collect()
}

/// The observations that one evaluation of the likelihood takes, for an item with `level_count`
/// levels.
pub fn count_terms(row_count: usize, level_count: usize) -> usize {
    row_count.min(level_count * INTERVAL_COUNT * NODE_COUNT)
}

pub fn estimate_correlation(
    ordinal: &Ordinal,
    standard_scores: &[f64],
    all_rows: &SampleBlock,
    start: f64,
) -> f64 {
    let level_count = ordinal.levels.len();
    let observations = (ordinal.codes.iter().zip(standard_scores).enumerate())
        .map(|(i, (&code, &z))| Observation {
            level: usize::from(code),
            z,
            weight: all_rows.get_weight(i),
        })
        .filter(|observation| observation.level < level_count && !observation.z.is_nan());
    if count_terms(all_rows.len(), level_count) < all_rows.len() {
        let nodes = compress_observations(observations.clone(), level_count);
        let estimate = maximize_likelihood(nodes.iter().copied(), &ordinal.thresholds, start);
        if estimate.abs() <= MAX_INTERPOLATED_CORRELATION {
            return estimate;
        }
    }
    maximize_likelihood(observations, &ordinal.thresholds, start)
}

/// Replaces the observations in each level and interval by `NODE_COUNT` weighted nodes with the
/// same moments. The score is smooth in z, so its sum over the nodes is its sum over the
/// observations, whatever their number.
fn compress_observations(
    observations: impl Iterator<Item = Observation>,
    level_count: usize,
) -> Vec<Observation> {
    let half_range = INTERVAL_COUNT as f64 / 2.0;
    let mut moments = vec![[0.0; NODE_COUNT]; level_count * INTERVAL_COUNT];
    let mut compressed = Vec::new();
    for observation in observations {
        let offset = observation.z + half_range;
        if !(0.0..INTERVAL_COUNT as f64).contains(&offset) {
            compressed.push(observation);
            continue;
        }
        let interval = offset as usize;
        let local = 2.0 * (offset - interval as f64) - 1.0;
        let mut term = observation.weight;
        for moment in &mut moments[observation.level * INTERVAL_COUNT + interval] {
            *moment += term;
            term *= local;
        }
    }
    for (cell, moments) in moments
        .iter()
        .enumerate()
        .filter(|(_, moments)| moments[0] > 0.0)
    {
        let midpoint = (cell % INTERVAL_COUNT) as f64 + 0.5 - half_range;
        compressed.extend(NODES.iter().enumerate().map(|(node, local)| Observation {
            level: cell / INTERVAL_COUNT,
            z: midpoint + local / 2.0,
            weight: dot(LAGRANGE_COEFFICIENTS.column(node), moments),
        }));
    }
    compressed
}

fn maximize_likelihood(
    observations: impl Iterator<Item = Observation> + Clone,
    thresholds: &[f64],
    start: f64,
) -> f64 {
    find_root(
        start,
        [-MAX_CORRELATION, MAX_CORRELATION],
        TOLERANCE,
        |correlation| {
            let residual_sd = (1.0 - correlation * correlation).sqrt();
            let mut score = 0.0;
            let mut information = 0.0;
            for Observation { level, z, weight } in observations.clone() {
                let [low, high] = [thresholds[level], thresholds[level + 1]];
                let standardize = |cut: f64| (cut - correlation * z) / residual_sd;
                let differentiate = |cut: f64| {
                    if cut.is_finite() {
                        normal_density(standardize(cut)) * (correlation * cut - z)
                            / residual_sd.powi(3)
                    } else {
                        0.0
                    }
                };
                let probability =
                    normal_interval_probability([standardize(low), standardize(high)]);
                let gradient = compute_log_derivative(
                    differentiate(high) - differentiate(low),
                    probability,
                    correlation,
                );
                score += weight * gradient;
                information += weight * gradient * gradient;
            }
            // A node's weight can be negative.
            (score, information.abs())
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{NumericColumn, Rows};
    use crate::numeric::random::SeededRng;
    use crate::stats::Sample;

    #[test]
    fn interpolation_matches_the_likelihood_of_every_row() {
        const ROW_COUNT: usize = 1500;
        let cuts: [&[f64]; 3] = [&[1.8], &[-1.0, 0.0, 0.4, 1.5], &[-2.5, 2.5]];
        for (case, correlation) in [-0.79f64, -0.3, 0.0, 0.5, 0.7, 0.78, 0.9, 0.995]
            .into_iter()
            .enumerate()
        {
            for (cuts, is_skewed) in cuts
                .into_iter()
                .flat_map(|cuts| [(cuts, false), (cuts, true)])
            {
                let mut rng = SeededRng::new(1, "test", case);
                let weights = (0..ROW_COUNT).map(|_| 0.2 + rng.draw_uniform()).collect();
                let sample = Sample::weighted(Rows::All(ROW_COUNT), None, Some(weights));
                let mut values = Vec::new();
                let mut levels = Vec::new();
                for row in 0..ROW_COUNT {
                    let x = rng.draw_normal();
                    let latent = correlation * x
                        + (1.0 - correlation * correlation).sqrt() * rng.draw_normal();
                    values.push(if is_skewed { libm::exp(x) } else { x });
                    levels.push(if row % 9 == 0 {
                        f64::NAN
                    } else {
                        cuts.partition_point(|cut| *cut < latent) as f64
                    });
                }
                let ordinal = Ordinal::from_item(&NumericColumn::from(levels), &sample).unwrap();
                let all_rows = sample.as_block();
                let scores = compute_standard_scores(values, &all_rows);
                let rows = (0..ROW_COUNT)
                    .filter(|row| row % 9 != 0)
                    .map(|row| Observation {
                        level: usize::from(ordinal.codes[row]),
                        z: scores[row],
                        weight: all_rows.get_weight(row),
                    });
                let expected = maximize_likelihood(rows, &ordinal.thresholds, 0.8 * correlation);
                let actual = estimate_correlation(&ordinal, &scores, &all_rows, 0.8 * correlation);
                assert!(
                    (actual - expected).abs() < 1e-8,
                    "{correlation} {cuts:?}: {actual} against {expected}"
                );
            }
        }
    }
}
