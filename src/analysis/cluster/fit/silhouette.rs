//! Rousseeuw's silhouette: (b − a) / max(a, b), where a is an individual's mean distance to the
//! rest of its cluster, and b its mean distance to the nearest other cluster.

use rayon::prelude::*;

use crate::numeric::{Matrix, compute_squared_distance};
use crate::stats::Points;
use crate::stats::projection::find_nearest_centre;

/// The weighted mean silhouettes of one partition.
pub struct MeanSilhouettes {
    pub overall: f64,
    pub by_cluster: Vec<f64>,
}

struct Grouping {
    /// The index of each point's cluster.
    assignments: Vec<usize>,
    cluster_weights: Vec<f64>,
}

impl Grouping {
    fn new(points: &Points, centres: &Matrix) -> Self {
        let assignments = Vec::from_iter(
            (0..points.len()).map(|point| find_nearest_centre(points.get(point), centres).0),
        );
        let mut cluster_weights = vec![0.0; centres.columns()];
        for (&cluster, size) in assignments.iter().zip(&points.sizes) {
            cluster_weights[cluster] += size.weight;
        }
        Self {
            assignments,
            cluster_weights,
        }
    }

    /// Sums `values`, which has one for each point, by cluster.
    fn sum_by_cluster(&self, values: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.cluster_weights.len()];
        for (&cluster, value) in self.assignments.iter().zip(values) {
            sums[cluster] += value;
        }
        sums
    }

    /// The silhouette of one individual at `point`, from its `weighted_distances` to all points. It
    /// is 0 in a singleton.
    fn compute_silhouette(
        &self,
        point: usize,
        individual_weight: f64,
        weighted_distances: &[f64],
    ) -> f64 {
        let cluster = self.assignments[point];
        let sums = self.sum_by_cluster(weighted_distances.iter().copied());
        let remaining_weight = self.cluster_weights[cluster] - individual_weight;
        let within = sums[cluster] / remaining_weight;
        let other_clusters = (0..sums.len()).filter(|other| *other != cluster);
        let between = other_clusters
            .map(|other| sums[other] / self.cluster_weights[other])
            .fold(f64::INFINITY, f64::min);
        if remaining_weight > 1e-9 * individual_weight && between.is_finite() {
            (between - within) / between.max(within)
        } else {
            0.0
        }
    }
}

/// The mean silhouettes for each of `centre_sets`. All sets share one pass over the pairwise
/// distances.
pub fn compute_silhouettes(points: &Points, centre_sets: &[&Matrix]) -> Vec<MeanSilhouettes> {
    let groupings = Vec::from_iter(
        centre_sets
            .iter()
            .map(|centres| Grouping::new(points, centres)),
    );
    let compute_weighted_silhouettes = |point: usize| -> Vec<f64> {
        let distances = Vec::from_iter((0..points.len()).map(|other| {
            points.sizes[other].weight
                * compute_squared_distance(points.get(point), points.get(other)).sqrt()
        }));
        let size = points.sizes[point];
        let silhouettes = groupings
            .iter()
            .map(|grouping| grouping.compute_silhouette(point, size.weight / size.n, &distances));
        silhouettes
            .map(|silhouette| size.weight * silhouette)
            .collect()
    };
    let by_point: Vec<Vec<f64>> = (0..points.len())
        .into_par_iter()
        .map(compute_weighted_silhouettes)
        .collect();
    let compute_means = |(index, grouping): (usize, &Grouping)| {
        let sums = grouping.sum_by_cluster(by_point.iter().map(|silhouettes| silhouettes[index]));
        MeanSilhouettes {
            overall: sums.iter().sum::<f64>() / grouping.cluster_weights.iter().sum::<f64>(),
            by_cluster: sums
                .iter()
                .zip(&grouping.cluster_weights)
                .map(|(sum, weight)| sum / weight)
                .collect(),
        }
    };
    groupings.iter().enumerate().map(compute_means).collect()
}
