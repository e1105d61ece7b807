//! Ward's hierarchical clustering, consolidated by k-means.

mod chance;
mod k_means;
mod profiles;
mod silhouette;
mod ward;

pub use chance::CHANCE_REPLICATES;
use k_means::Partition;
pub use profiles::Profiles;
use rayon::prelude::*;
use ward::WardTree;

use super::options::ClusterOptions;
use crate::numeric::random::SeededRng;
use crate::numeric::{Matrix, compute_squared_distance, find_max_index, sort_indices_descending};
use crate::stats::projection::Projection;
use crate::stats::{Points, Sample, SampleSize};

/// Up to this many distinct points, the tree and the silhouettes use them all.
pub const MAX_LEAVES: usize = 5000;
/// With more points, the leaves are this many k-means groups of a seeded sample.
pub const PRECLUSTER_COUNT: usize = 250;
pub const PRECLUSTER_SAMPLE_SIZE: usize = 20_000;
pub const SILHOUETTE_SAMPLE_SIZE: usize = 3000;
/// The largest number of clusters that `clusters = "auto"` tries.
pub const MAX_AUTO_CLUSTERS: usize = 10;

pub struct ClusterFit {
    pub solution: ClusterSolution,
    /// The highest mean silhouette that the same procedure reaches on uniform random data.
    pub chance_silhouette: f64,
}

/// The clusters are ordered by descending size, and ties by descending centre on the first axis.
pub struct ClusterSolution {
    pub hierarchy: Hierarchy,
    /// A column for each cluster.
    pub centres: Matrix,
    pub sizes: Vec<SampleSize>,
    /// Each cluster's term of the within-cluster inertia.
    pub within_inertias: Vec<f64>,
    pub total_inertia: f64,
    /// The mean silhouette of each cluster.
    pub silhouettes: Vec<f64>,
    /// The overall mean silhouette.
    pub silhouette: f64,
    /// The numbers of clusters that were tried.
    pub candidate_counts: Vec<usize>,
    pub candidate_silhouettes: Vec<f64>,
    pub has_converged: bool,
}

/// Ward's tree with its leaves.
pub struct Hierarchy {
    pub tree: WardTree,
    pub is_preclustered: bool,
    /// For each leaf, the cluster that k-means started from its branch.
    pub leaf_clusters: Vec<usize>,
    /// The respondent count of each leaf. It is an estimate if `is_preclustered`.
    pub leaf_sizes: Vec<f64>,
    /// A row of the data at each leaf. It is empty if `is_preclustered`.
    pub leaf_rows: Vec<u32>,
}

/// The scores have `point_count` distinct values, and the clustering needs `min_count`.
pub struct TooFewPoints {
    pub point_count: usize,
    pub min_count: usize,
}

pub fn fit_sample(
    options: ClusterOptions,
    scores: &dyn Projection,
    sample: &Sample,
) -> Result<ClusterFit, TooFewPoints> {
    let points = Points::from_scores(scores, sample);
    let min_count = options.cluster_count.unwrap_or(2);
    if points.len() < min_count {
        return Err(TooFewPoints {
            point_count: points.len(),
            min_count,
        });
    }
    let chance_silhouette = chance::simulate_max_silhouette(&points, options.seed, |cloud| {
        cluster_points(cloud, options).silhouette
    });
    Ok(ClusterFit {
        solution: cluster_points(&points, options),
        chance_silhouette,
    })
}

fn cluster_points(points: &Points, options: ClusterOptions) -> ClusterSolution {
    let is_preclustered = points.len() > MAX_LEAVES;
    let mut rng = SeededRng::new(options.seed, "clusters", 0);
    let k_means_sample =
        is_preclustered.then(|| points.draw_sample(PRECLUSTER_SAMPLE_SIZE, &mut rng));
    let silhouette_sample =
        is_preclustered.then(|| points.draw_sample(SILHOUETTE_SAMPLE_SIZE, &mut rng));
    let preclusters = k_means_sample
        .as_ref()
        .map(|sample| k_means::build_preclusters(sample, PRECLUSTER_COUNT, &mut rng));
    let leaves = preclusters.as_ref().unwrap_or(points);
    let tree = WardTree::build(leaves);

    // The silhouette is uninformative when each cluster has one point.
    let max_count = MAX_AUTO_CLUSTERS.min(leaves.len() - 1).max(2);
    let candidate_counts = options
        .cluster_count
        .map_or_else(|| Vec::from_iter(2..=max_count), |count| vec![count]);
    let consolidate_cut = |count: &usize| {
        let count = leaves.len().min(*count);
        let centres = k_means::compute_centres(leaves, &tree.cut_into_clusters(count), count);
        Partition::fit(k_means_sample.as_ref().unwrap_or(points), centres)
    };
    let mut partitions: Vec<Partition> = candidate_counts.par_iter().map(consolidate_cut).collect();
    let centre_sets = Vec::from_iter(partitions.iter().map(|partition| &partition.centres));
    let silhouettes =
        silhouette::compute_silhouettes(silhouette_sample.as_ref().unwrap_or(points), &centre_sets);
    let candidate_silhouettes =
        Vec::from_iter(silhouettes.iter().map(|candidate| candidate.overall));
    let best = find_max_index(candidate_silhouettes.iter().copied()).unwrap_or(0);
    let mut partition = partitions.swap_remove(best);
    if is_preclustered {
        partition = Partition::fit(points, partition.centres);
    }

    let cluster_count = partition.centres.columns();
    let mut sizes = vec![SampleSize::default(); cluster_count];
    let mut sums_of_squares = vec![0.0; cluster_count];
    for (point, (&cluster, size)) in partition.assignments.iter().zip(&points.sizes).enumerate() {
        sizes[cluster] += *size;
        sums_of_squares[cluster] += size.weight
            * compute_squared_distance(points.get(point), partition.centres.column(cluster));
    }
    let total_weight: f64 = sizes.iter().map(|size| size.weight).sum();
    let mut order = sort_indices_descending(&Vec::from_iter(partition.centres.row(0)));
    order.sort_by(|a, b| sizes[*b].n.total_cmp(&sizes[*a].n));
    let find_rank = |cluster: usize| {
        order
            .iter()
            .position(|other| *other == cluster)
            .unwrap_or(0)
    };
    let leaf_scale = count_respondents(points) / count_respondents(leaves);
    ClusterSolution {
        hierarchy: Hierarchy {
            leaf_clusters: tree
                .cut_into_clusters(cluster_count)
                .into_iter()
                .map(find_rank)
                .collect(),
            leaf_sizes: leaves
                .sizes
                .iter()
                .map(|size| size.n * leaf_scale)
                .collect(),
            leaf_rows: leaves.rows.clone(),
            is_preclustered,
            tree,
        },
        centres: partition.centres.select_columns(&order),
        sizes: order.iter().map(|cluster| sizes[*cluster]).collect(),
        within_inertias: order
            .iter()
            .map(|cluster| sums_of_squares[*cluster] / total_weight)
            .collect(),
        total_inertia: compute_sum_of_squares(points) / total_weight,
        silhouettes: order
            .iter()
            .map(|cluster| silhouettes[best].by_cluster[*cluster])
            .collect(),
        silhouette: silhouettes[best].overall,
        candidate_counts,
        candidate_silhouettes,
        has_converged: partition.has_converged,
    }
}

fn count_respondents(points: &Points) -> f64 {
    points.sizes.iter().map(|size| size.n).sum()
}

/// The weighted sum of the squared distances of `points` from their centroid.
fn compute_sum_of_squares(points: &Points) -> f64 {
    let centroid = k_means::compute_centres(points, &vec![0; points.len()], 1);
    let sizes = points.sizes.iter().enumerate();
    sizes
        .map(|(point, size)| {
            size.weight * compute_squared_distance(points.get(point), centroid.values())
        })
        .sum()
}
