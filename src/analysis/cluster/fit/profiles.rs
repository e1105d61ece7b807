//! Compares the means and the level shares of each cluster with those of the whole sample.

use crate::numeric::{Matrix, compute_reciprocals, compute_square_roots};
use crate::stats::SampleSize;
use crate::stats::geometric::compute_v_test;
use crate::stats::groups::Group;

/// Each matrix has a row for each level or numeric variable, and a column for each cluster. A
/// level's mean is that of its indicator.
#[derive(Default)]
pub struct Profiles {
    pub means: Matrix,
    pub v_tests: Matrix,
    /// The share of each row's weight that is in each cluster.
    pub cluster_shares: Matrix,
    pub overall_means: Vec<f64>,
    /// Standard deviations, with divisor n.
    pub overall_deviations: Vec<f64>,
}

impl Profiles {
    /// The levels of one variable. `table` has the weight of each level in each cluster, over a
    /// sample of `size`.
    pub fn from_cross_table(table: &Matrix, size: SampleSize) -> Self {
        let level_weights = table.row_sums();
        let cluster_weights = table.column_sums();
        let total_weight: f64 = cluster_weights.iter().sum();
        let overall_means =
            Vec::from_iter(level_weights.iter().map(|weight| weight / total_weight));
        let variances = Vec::from_iter(overall_means.iter().map(|share| share * (1.0 - share)));
        let means = table.scale_columns(&compute_reciprocals(&cluster_weights));
        let v_tests = Matrix::from_fn(table.rows(), table.columns(), |level, cluster| {
            let difference = means[(level, cluster)] - overall_means[level];
            compute_v_test(
                difference,
                variances[level],
                cluster_weights[cluster] / total_weight,
                size,
            )
        });
        Self {
            means,
            v_tests,
            cluster_shares: table.scale_rows(&compute_reciprocals(&level_weights)),
            overall_means,
            overall_deviations: compute_square_roots(&variances),
        }
    }

    /// One numeric variable. `groups` has its sums about `origin` in each cluster.
    pub fn from_group_sums(groups: &[Group], origin: f64) -> Self {
        let overall = groups[1..]
            .iter()
            .fold(groups[0].clone(), |merged, group| merged.merge(group));
        let build_row = |get_value: &dyn Fn(&Group) -> f64| {
            Matrix::from_fn(1, groups.len(), |_, cluster| get_value(&groups[cluster]))
        };
        let get_share = |group: &Group| group.size.weight / overall.size.weight;
        Self {
            means: build_row(&|group| origin + group.compute_mean(0)),
            v_tests: build_row(&|group| {
                compute_v_test(
                    group.compute_mean(0) - overall.compute_mean(0),
                    overall.compute_variance(0),
                    get_share(group),
                    overall.size,
                )
            }),
            cluster_shares: build_row(&get_share),
            overall_means: vec![origin + overall.compute_mean(0)],
            overall_deviations: vec![overall.compute_variance(0).sqrt()],
        }
    }

    /// The rows of all `parts`, in order.
    pub fn concat(parts: &[Self]) -> Self {
        Self {
            means: Matrix::stack_rows(parts.iter().map(|part| &part.means)),
            v_tests: Matrix::stack_rows(parts.iter().map(|part| &part.v_tests)),
            cluster_shares: Matrix::stack_rows(parts.iter().map(|part| &part.cluster_shares)),
            overall_means: parts
                .iter()
                .flat_map(|part| &part.overall_means)
                .copied()
                .collect(),
            overall_deviations: parts
                .iter()
                .flat_map(|part| &part.overall_deviations)
                .copied()
                .collect(),
        }
    }

    pub fn select_rows(&self, rows: &[usize]) -> Self {
        Self {
            means: self.means.select_rows(rows),
            v_tests: self.v_tests.select_rows(rows),
            cluster_shares: self.cluster_shares.select_rows(rows),
            overall_means: rows.iter().map(|row| self.overall_means[*row]).collect(),
            overall_deviations: rows
                .iter()
                .map(|row| self.overall_deviations[*row])
                .collect(),
        }
    }

    /// Sets each cell for which `is_withheld(row, cluster)` holds to NaN. The overall values stay.
    pub fn withhold_cells(&mut self, is_withheld: impl Fn(usize, usize) -> bool) {
        for matrix in [&mut self.means, &mut self.v_tests, &mut self.cluster_shares] {
            *matrix = Matrix::from_fn(matrix.rows(), matrix.columns(), |row, cluster| {
                if is_withheld(row, cluster) {
                    f64::NAN
                } else {
                    matrix[(row, cluster)]
                }
            });
        }
    }
}
