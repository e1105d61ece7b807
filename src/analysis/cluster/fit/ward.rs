//! Ward's tree by the nearest-neighbour chain algorithm, which needs no distance matrix.

use crate::numeric::compute_squared_distance;
use crate::stats::Points;

pub struct WardTree {
    /// By ascending height. With n leaves, join k creates node n + k.
    pub joins: Vec<WardJoin>,
}

pub struct WardJoin {
    pub nodes: [usize; 2],
    /// The increase in the within-cluster inertia.
    pub height: f64,
}

impl WardTree {
    pub fn build(points: &Points) -> Self {
        let total_weight: f64 = points.sizes.iter().map(|size| size.weight).sum();
        // A cluster is stored at the index of one of its leaves, its representative.
        let mut masses: Vec<f64> = points
            .sizes
            .iter()
            .map(|size| size.weight / total_weight)
            .collect();
        let mut centres = points.coordinates.clone();
        let mut heights = vec![0.0; points.len()];
        let mut representatives = Vec::from_iter(0..points.len());
        let mut chain = Vec::new();
        let mut joins = Vec::new();
        while representatives.len() > 1 {
            let current = chain.pop().unwrap_or(representatives[0]);
            let compute_cost = |other: usize| {
                let mass = masses[current] * masses[other] / (masses[current] + masses[other]);
                mass * compute_squared_distance(centres.column(current), centres.column(other))
            };
            // The previous element of the chain wins a tie, which prevents a cycle.
            let candidates = chain
                .last()
                .into_iter()
                .chain(&representatives)
                .filter(|leaf| **leaf != current);
            let costs = candidates.map(|&leaf| (leaf, compute_cost(leaf)));
            let Some((neighbour, cost)) =
                costs.reduce(|best, next| if next.1 < best.1 { next } else { best })
            else {
                break;
            };
            if chain.last() != Some(&neighbour) {
                chain.extend([current, neighbour]);
                continue;
            }
            chain.pop();
            masses[neighbour] += masses[current];
            for axis in 0..centres.rows() {
                centres[(axis, neighbour)] += masses[current] / masses[neighbour]
                    * (centres[(axis, current)] - centres[(axis, neighbour)]);
            }
            representatives.retain(|leaf| *leaf != current);
            chain.retain(|leaf| *leaf != current && *leaf != neighbour);
            // Rounding must not put a join below one of its children.
            heights[neighbour] = cost.max(heights[neighbour]).max(heights[current]);
            joins.push(WardJoin {
                nodes: [neighbour, current],
                height: heights[neighbour],
            });
        }

        // The joins refer to representatives until their order, and so their node numbers, are
        // known.
        joins.sort_by(|a, b| a.height.total_cmp(&b.height));
        let mut node_by_leaf = Vec::from_iter(0..points.len());
        for (index, join) in joins.iter_mut().enumerate() {
            let representative = join.nodes[0];
            join.nodes = join.nodes.map(|leaf| node_by_leaf[leaf]);
            node_by_leaf[representative] = points.len() + index;
        }
        Self { joins }
    }

    /// The index of each leaf's cluster when the tree is cut into `cluster_count` clusters.
    pub fn cut_into_clusters(&self, cluster_count: usize) -> Vec<usize> {
        let leaf_count = self.joins.len() + 1;
        let mut assignments = vec![0; 2 * leaf_count - 1];
        for ((index, join), next_cluster) in self.joins.iter().enumerate().rev().zip(1..) {
            let parent_cluster = assignments[leaf_count + index];
            assignments[join.nodes[0]] = parent_cluster;
            assignments[join.nodes[1]] = if next_cluster < cluster_count {
                next_cluster
            } else {
                parent_cluster
            };
        }
        assignments.truncate(leaf_count);
        assignments
    }
}
