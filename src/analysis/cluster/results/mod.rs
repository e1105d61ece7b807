//! The typed results of a clustering.

mod declarations;
mod profiles;

pub use declarations::read_structure;
pub use profiles::{LevelProfiles, MAX_CHARACTERISTICS, MIN_V_TEST, VariableProfiles};

use super::description::Description;
use super::fit::{ClusterFit, Hierarchy};
use super::input::SourceDiagnostics;
use super::options::Cluster;
use crate::analysis::common::axes::naming::NamingDiagnostics;
use crate::analysis::common::categorical::levels::{LevelDisclosure, WithheldLevels};
use crate::analysis::common::geometric::markers::NamedAxes;
use crate::analysis::common::geometric::plot_data::{PlotInput, RowUnit};
use crate::results::{Table, select_labels, withhold_clusters};
use crate::stats::SampleSize;

const MAX_STORED_JOINS: usize = 30;

pub struct ClusterResults {
    pub size: SampleSize,
    pub clusters: ClusterTable,
    /// A row for each cluster, and a column for each axis.
    pub centres: Table,
    pub silhouette: f64,
    pub chance_silhouette: f64,
    pub separation: Separation,
    pub total_inertia: f64,
    pub within_inertia: f64,
    pub between_percentage: f64,
    /// The numbers of clusters that were tried.
    pub candidate_counts: Vec<usize>,
    pub candidate_silhouettes: Vec<f64>,
    pub hierarchy: Hierarchy,
    /// `None` without categorical variables.
    pub levels: Option<LevelProfiles>,
    /// `None` without numeric variables.
    pub variables: Option<VariableProfiles>,
    pub has_converged: bool,
    /// The labels of the clusters under `min_group_size`.
    pub small_clusters: Vec<String>,
    /// The label of the cluster whose means would give those of `small_clusters` by subtraction.
    pub complementary_cluster: Option<String>,
    pub withheld_levels: WithheldLevels,
    pub naming: NamingDiagnostics,
    pub source: SourceDiagnostics,
    pub plot_input: PlotInput,
}

pub struct ClusterTable {
    /// Each cluster's name, or else its number.
    pub labels: Vec<String>,
    pub sizes: Vec<f64>,
    pub percentages: Vec<f64>,
    pub within_inertias: Vec<f64>,
    pub silhouettes: Vec<f64>,
}

/// The evidence that the clusters are separate groups.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separation {
    /// The mean silhouette is NaN.
    Undefined,
    /// The mean silhouette indicates no substantial structure.
    Absent,
    /// Uniform random data reaches the mean silhouette.
    WithinChance,
    /// Each cluster is a single point.
    SinglePoints,
    /// At most one cluster reaches `min_group_size`.
    Outliers,
    Weak,
    Reasonable,
    Strong,
}

impl Separation {
    /// The cut-offs on the mean silhouette are those of Kaufman and Rousseeuw (1990).
    fn from_fit(fit: &ClusterFit, between_percentage: f64, small_cluster_count: usize) -> Self {
        match fit.solution.silhouette {
            silhouette if silhouette.is_nan() => Self::Undefined,
            ..=0.25 => Self::Absent,
            silhouette if silhouette <= fit.chance_silhouette => Self::WithinChance,
            _ if between_percentage > 100.0 - 1e-9 => Self::SinglePoints,
            _ if fit.solution.sizes.len() < 2 + small_cluster_count => Self::Outliers,
            ..=0.5 => Self::Weak,
            ..=0.7 => Self::Reasonable,
            _ => Self::Strong,
        }
    }
}

impl ClusterResults {
    pub fn new(
        keys: &Cluster,
        fit: ClusterFit,
        mut description: Description,
        named: NamedAxes,
        source: SourceDiagnostics,
        plot_input: PlotInput,
    ) -> Self {
        let labels = named.labels;
        let sizes = Vec::from_iter(fit.solution.sizes.iter().map(|size| size.n));
        // The rows of a contingency table are not respondents.
        let min_group_size = if plot_input.row_unit == RowUnit::TableRow {
            1
        } else {
            keys.supplementary.min_group_size()
        };
        let disclosures = LevelDisclosure::classify_groups(&sizes, min_group_size);
        let small_clusters =
            select_labels(&labels, LevelDisclosure::Small.find_indices(&disclosures));
        let complementary_cluster = select_labels(
            &labels,
            LevelDisclosure::Complementary.find_indices(&disclosures),
        )
        .pop()
        .filter(|_| !small_clusters.is_empty());
        let withheld_clusters =
            [small_clusters.as_slice(), complementary_cluster.as_slice()].concat();
        description.withhold_complementary_levels();

        let size: SampleSize = fit.solution.sizes.iter().copied().sum();
        let within_inertia: f64 = fit.solution.within_inertias.iter().sum();
        let between_percentage = 100.0 * (1.0 - within_inertia / fit.solution.total_inertia);
        let separation = Separation::from_fit(&fit, between_percentage, small_clusters.len());
        let ClusterFit {
            solution,
            chance_silhouette,
        } = fit;
        let mut results = Self {
            size,
            centres: Table::new(&labels, &plot_input.axes, solution.centres.transpose()),
            silhouette: solution.silhouette,
            chance_silhouette,
            separation,
            total_inertia: solution.total_inertia,
            within_inertia,
            between_percentage,
            candidate_counts: solution.candidate_counts,
            candidate_silhouettes: solution.candidate_silhouettes,
            hierarchy: solution.hierarchy,
            levels: LevelProfiles::new(&description.level_labels, &labels, description.levels),
            variables: VariableProfiles::new(
                &description.variable_names,
                &labels,
                description.variables,
            ),
            clusters: ClusterTable {
                labels,
                sizes,
                percentages: solution
                    .sizes
                    .iter()
                    .map(|cluster| 100.0 * cluster.weight / size.weight)
                    .collect(),
                within_inertias: solution.within_inertias,
                silhouettes: solution.silhouettes,
            },
            has_converged: solution.has_converged,
            small_clusters,
            complementary_cluster,
            withheld_levels: description.withheld_levels,
            naming: named.diagnostics,
            source,
            plot_input,
        };
        withhold_clusters(&mut results, &withheld_clusters);
        results
    }

    /// Whether the centre and the profiles of the cluster at index `cluster` are blank.
    pub fn is_withheld(&self, cluster: usize) -> bool {
        let label = &self.clusters.labels[cluster];
        self.small_clusters.contains(label) || self.complementary_cluster.as_ref() == Some(label)
    }

    /// The heights of the last `MAX_STORED_JOINS` joins, from the root down.
    fn list_join_heights(&self) -> Vec<f64> {
        self.hierarchy
            .tree
            .joins
            .iter()
            .rev()
            .take(MAX_STORED_JOINS)
            .map(|join| join.height)
            .collect()
    }
}
