//! The mean silhouette under the null hypothesis of no clusters, by simulation.

use rayon::prelude::*;

use crate::numeric::Matrix;
use crate::numeric::random::SeededRng;
use crate::stats::{Points, SampleSize};

/// Data without clusters exceeds the maximum of this many replicates with probability 0.05.
pub const CHANCE_REPLICATES: usize = 19;
/// A smaller random sample has a higher silhouette, so this limit is conservative.
const MAX_SIMULATED_POINTS: usize = 200;
/// The variances of more points are estimated from a sample of this size.
const MAX_VARIANCE_POINTS: usize = 5000;

/// The maximum of `compute_silhouette` over uniform samples in a box, whose sides are proportional
/// to the standard deviations of `points` on their principal axes.
pub fn simulate_max_silhouette(
    points: &Points,
    seed: u64,
    compute_silhouette: impl Fn(&Points) -> f64 + Sync,
) -> f64 {
    let effective_n = points
        .sizes
        .iter()
        .copied()
        .sum::<SampleSize>()
        .compute_effective_n()
        .round() as usize;
    let point_count = effective_n.max(points.len()).min(MAX_SIMULATED_POINTS);
    let sample = (points.len() > MAX_VARIANCE_POINTS)
        .then(|| points.draw_sample(MAX_VARIANCE_POINTS, &mut SeededRng::new(seed, "spread", 0)));
    let sides = compute_principal_deviations(sample.as_ref().unwrap_or(points));
    let run_replicate = |replicate: usize| {
        let mut rng = SeededRng::new(seed, "even cloud", replicate);
        compute_silhouette(&Points {
            coordinates: Matrix::from_fn(sides.len(), point_count, |axis, _| {
                sides[axis] * rng.draw_uniform()
            }),
            sizes: vec![SampleSize::unweighted(1.0); point_count],
            rows: vec![0; point_count],
        })
    };
    (0..CHANCE_REPLICATES)
        .into_par_iter()
        .map(run_replicate)
        .reduce(|| f64::NAN, f64::max)
}

/// The weighted standard deviations of `points` on their principal axes.
fn compute_principal_deviations(points: &Points) -> Vec<f64> {
    let total_weight: f64 = points.sizes.iter().map(|size| size.weight).sum();
    let shares: Vec<f64> = points
        .sizes
        .iter()
        .map(|size| size.weight / total_weight)
        .collect();
    let means = points.coordinates.scale_columns(&shares).row_sums();
    let centred = Matrix::from_fn(means.len(), points.len(), |axis, i| {
        (points.get(i)[axis] - means[axis]) * shares[i].sqrt()
    });
    centred
        .row_products()
        .eigen()
        .values
        .iter()
        .map(|variance| variance.max(0.0).sqrt())
        .collect()
}
