//! Lloyd's k-means on weighted points.

use rayon::prelude::*;

use crate::numeric::random::SeededRng;
use crate::numeric::{Matrix, compute_reciprocals, compute_squared_distance, find_max_index};
use crate::stats::projection::find_nearest_centre;
use crate::stats::{Points, SampleSize};

const MAX_ITERATIONS: usize = 1000;
/// Preclusters need only be compact, so they do not have to converge.
const MAX_PRECLUSTER_ITERATIONS: usize = 8;

pub struct Partition {
    /// A column for each cluster.
    pub centres: Matrix,
    /// The index of each point's cluster.
    pub assignments: Vec<usize>,
    pub has_converged: bool,
}

/// The weighted mean of each cluster's points. It is NaN for an empty cluster.
pub fn compute_centres(points: &Points, assignments: &[usize], cluster_count: usize) -> Matrix {
    let mut sums = Matrix::zeros(points.coordinates.rows(), cluster_count);
    let mut weights = vec![0.0; cluster_count];
    for (point, (&cluster, size)) in assignments.iter().zip(&points.sizes).enumerate() {
        for (sum, value) in sums.column_mut(cluster).iter_mut().zip(points.get(point)) {
            *sum += size.weight * value;
        }
        weights[cluster] += size.weight;
    }
    sums.scale_columns(&compute_reciprocals(&weights))
}

impl Partition {
    /// Iterates from `initial_centres` until no assignment changes, or for `MAX_ITERATIONS`.
    pub fn fit(points: &Points, initial_centres: Matrix) -> Self {
        Self::run_iterations(points, initial_centres, MAX_ITERATIONS)
    }

    fn run_iterations(points: &Points, centres: Matrix, max_iterations: usize) -> Self {
        let mut partition = Self {
            assignments: assign_points(points, &centres),
            centres,
            has_converged: false,
        };
        for _ in 0..max_iterations {
            partition.centres =
                compute_centres(points, &partition.assignments, partition.centres.columns());
            partition.reseed_empty_clusters(points);
            let assignments = assign_points(points, &partition.centres);
            if assignments == partition.assignments {
                partition.has_converged = true;
                break;
            }
            partition.assignments = assignments;
        }
        partition
    }

    /// Moves the centre of each empty cluster to the point that is farthest from its nearest
    /// centre.
    fn reseed_empty_clusters(&mut self, points: &Points) {
        while let Some(empty) =
            (0..self.centres.columns()).find(|cluster| self.centres[(0, *cluster)].is_nan())
        {
            let distances = (0..points.len())
                .map(|point| find_nearest_centre(points.get(point), &self.centres).1);
            let farthest = find_max_index(distances).unwrap_or(0);
            self.centres
                .column_mut(empty)
                .copy_from_slice(points.get(farthest));
        }
    }
}

fn assign_points(points: &Points, centres: &Matrix) -> Vec<usize> {
    (0..points.len())
        .into_par_iter()
        .with_min_len(1024)
        .map(|point| find_nearest_centre(points.get(point), centres).0)
        .collect()
}

/// The centres and sizes of up to `max_count` compact groups of `points`.
pub fn build_preclusters(points: &Points, max_count: usize, rng: &mut SeededRng) -> Points {
    let seeds = choose_seeds(points, max_count, rng);
    let partition = Partition::run_iterations(
        points,
        points.coordinates.select_columns(&seeds),
        MAX_PRECLUSTER_ITERATIONS,
    );
    let mut sizes = vec![SampleSize::default(); seeds.len()];
    for (&group, size) in partition.assignments.iter().zip(&points.sizes) {
        sizes[group] += *size;
    }
    let nonempty_groups = Vec::from_iter((0..sizes.len()).filter(|group| sizes[*group].n > 0.0));
    sizes.retain(|size| size.n > 0.0);
    Points {
        coordinates: partition.centres.select_columns(&nonempty_groups),
        sizes,
        rows: Vec::new(),
    }
}

/// Arthur and Vassilvitskii's k-means++: each point is drawn in proportion to its weight times its
/// squared distance from the nearest earlier seed.
fn choose_seeds(points: &Points, max_count: usize, rng: &mut SeededRng) -> Vec<usize> {
    let mut seeds = Vec::new();
    let mut min_distances = vec![1.0; points.len()];
    while seeds.len() < max_count.min(points.len()) {
        let mut draw_weights = min_distances
            .iter()
            .zip(&points.sizes)
            .map(|(distance, size)| distance * size.weight);
        let mut remainder = rng.draw_uniform() * draw_weights.clone().sum::<f64>();
        let drawn = draw_weights.position(|weight| {
            remainder -= weight;
            remainder < 0.0
        });
        let Some(seed) = drawn else { break };
        for (point, min_distance) in min_distances.iter_mut().enumerate() {
            let distance = compute_squared_distance(points.get(point), points.get(seed));
            *min_distance = if seeds.is_empty() {
                distance
            } else {
                distance.min(*min_distance)
            };
        }
        seeds.push(seed);
    }
    seeds
}
