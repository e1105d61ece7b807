//! The percentages and mean scores of the model's levels and clusters in both samples.

use super::{find_largest_change, unwrap_or_nan};
use crate::numeric::Matrix;
use crate::results::Table;
use crate::saved_model::{GroupSummary, SampleSummary};
use crate::stats::fit_indices::ChiSquareTest;
use crate::stats::two_samples::run_homogeneity_test;

/// The levels or the clusters that have members in at least one sample.
pub struct GroupComparison {
    pub fitted_percentages: Vec<f64>,
    pub percentages: Vec<f64>,
    /// In percentage points.
    pub differences: Vec<f64>,
    /// The mean scores: a row for each group and a column for each axis. NaN for a withheld group.
    pub fitted_positions: Table,
    pub positions: Table,
}

pub struct ClusterComparison {
    pub cluster_count: usize,
    /// Pearson's test of homogeneity, on the effective sample sizes.
    pub test: ChiSquareTest,
    pub p_value: f64,
    pub groups: Option<GroupComparison>,
}

impl GroupComparison {
    /// Returns `None` if no group has members.
    pub(super) fn new(
        axes: &[String],
        fitted: &[GroupSummary],
        wave: &[GroupSummary],
    ) -> Option<Self> {
        let indices = Vec::from_iter(
            (0..fitted.len()).filter(|&i| fitted[i].share > 0.0 || wave[i].share > 0.0),
        );
        if indices.is_empty() {
            return None;
        }
        let labels = Vec::from_iter(indices.iter().map(|&i| wave[i].label.clone()));
        let [fitted_percentages, percentages] = [fitted, wave]
            .map(|groups| Vec::from_iter(indices.iter().map(|&i| 100.0 * groups[i].share)));
        let differences = percentages
            .iter()
            .zip(&fitted_percentages)
            .map(|(wave, fitted)| wave - fitted)
            .collect();
        let [fitted_positions, positions] = [fitted, wave].map(|groups| {
            let get_coordinate =
                |row: usize, axis: usize| unwrap_or_nan(groups[indices[row]].position[axis]);
            Table::new(
                &labels,
                axes,
                Matrix::from_fn(labels.len(), axes.len(), get_coordinate),
            )
        });
        Some(Self {
            fitted_percentages,
            percentages,
            differences,
            fitted_positions,
            positions,
        })
    }

    pub fn get_labels(&self) -> &[String] {
        &self.positions.rows
    }

    /// The index of the group whose percentage changed most.
    pub fn find_largest_difference(&self) -> usize {
        find_largest_change(&self.differences)
    }
}

impl ClusterComparison {
    /// Returns `None` unless the model is a clustering.
    pub(super) fn new(
        axes: &[String],
        fitted: &SampleSummary,
        wave: &SampleSummary,
    ) -> Option<Self> {
        if fitted.clusters.is_empty() {
            return None;
        }
        let shares = fitted
            .clusters
            .iter()
            .zip(&wave.clusters)
            .map(|(fitted, wave)| (fitted.share, wave.share));
        let test = run_homogeneity_test(
            shares,
            [fitted.effective_n, wave.effective_n].map(unwrap_or_nan),
        );
        Some(Self {
            cluster_count: fitted.clusters.len(),
            test,
            p_value: test.compute_p_value(),
            groups: GroupComparison::new(axes, &fitted.clusters, &wave.clusters),
        })
    }
}
