//! Reads the scores to cluster, and what else a clustering needs to know about the analysis that
//! `from` names.

use std::sync::Arc;

use super::fit::{MAX_AUTO_CLUSTERS, MAX_LEAVES, PRECLUSTER_SAMPLE_SIZE, TooFewPoints};
use super::options::Cluster;
use crate::analysis::common::geometric::memory::{
    CELLS_PER_ROW, EIGEN_MATRIX_COUNT, REPORT_CELLS, check_cells, count_scoring_cells,
};
use crate::analysis::common::geometric::plot_data::{Clustering, PlotInput, RowUnit};
use crate::analysis::common::selection::Selection;
use crate::analysis::context::Context;
use crate::analysis::output::{AxisSummary, Scores};
use crate::data::options::Layout;
use crate::data::{Categories, Dataset};
use crate::diagnostic::{ErrorCode, Fault, Faults, WarningCode, WarningList};
use crate::i18n::{format_count, quote_name};
use crate::stats::projection::Scaled;

pub struct ClusterInput<'a> {
    /// The scores on the axes that are clustered.
    pub scores: Scores,
    /// The rows and weights of the source analysis, restricted by the clustering's filters.
    pub selection: Selection,
    /// The number of axes that the source analysis retains, which `dimensions` can reduce.
    pub source_axis_count: usize,
    pub source_axes: &'a AxisSummary,
    pub source: SourceDiagnostics,
    pub row_unit: RowUnit,
}

/// What the analysis that `from` names found about the axes that are clustered.
pub struct SourceDiagnostics {
    /// Whether it found no more structure than chance would give.
    pub is_noise: bool,
    /// The number of axes that are distinguishable from noise, if that is some but not all of them.
    pub partial_support_count: Option<usize>,
    /// The labels of the axes that follow missing values.
    pub missingness_axes: Vec<String>,
}

impl<'a> ClusterInput<'a> {
    pub fn read(keys: &Cluster, dataset: &Dataset, context: &Context<'a>) -> Result<Self, Faults> {
        let output = &context.earlier[keys.from.as_str()];
        let Some(mut scores) = output.exports.scores.clone() else {
            return Err(Fault::new(
                ErrorCode::NoScores,
                format!("{} has no scores to cluster", quote_name(&keys.from)),
            )
            .with_span(keys.from.span)
            .with_help("make it retain at least one axis; run it alone to see why it retains none")
            .into());
        };
        let source_axis_count = scores.axes.len();
        keys.validate_dimensions(source_axis_count)?;
        let axis_count = keys
            .dimensions
            .as_deref()
            .copied()
            .unwrap_or(source_axis_count);
        check_memory(
            dataset.len(),
            axis_count,
            scores.projection.row_width() + 2 * source_axis_count,
        )
        .map_err(|fault| fault.with_span(keys.from.span))?;
        if keys.dimensions.is_some() {
            scores.axes.truncate(axis_count);
            scores.projection = Arc::new(Scaled(scores.projection, vec![1.0; axis_count]));
        }

        let source_axes = &output.exports.axes;
        let warnings = &output.findings.warnings;
        let missingness_warnings = warnings
            .iter()
            .filter(|warning| warning.code == WarningCode::MissingAxis);
        let source = SourceDiagnostics {
            is_noise: warnings.indicates_noise(),
            partial_support_count: source_axes
                .beyond_noise_count
                .filter(|count| *count > 0.0 && *count < axis_count as f64)
                .map(|count| count as usize),
            missingness_axes: missingness_warnings
                .flat_map(|warning| &warning.subjects)
                .filter(|axis| scores.axes.contains(axis))
                .cloned()
                .collect(),
        };
        let row_unit = match source_axes.contingency_columns {
            Some(_) if *context.plan.data.layout == Layout::Table => RowUnit::TableRow,
            Some(_) => RowUnit::Category,
            None => RowUnit::Respondent,
        };
        let selection = select_rows(keys, dataset, &scores)?;
        Ok(Self {
            scores,
            selection,
            source_axis_count,
            source_axes,
            source,
            row_unit,
        })
    }

    /// `clusters` has the cluster number of each fitted row.
    pub fn build_plot_input(&self, clusters: Categories, cluster_count: usize) -> PlotInput {
        PlotInput {
            row_unit: self.row_unit,
            scores: Some(Scores {
                fitted: self.selection.active.clone(),
                ..self.scores.clone()
            }),
            passive_rows: self.selection.passive.clone(),
            clustering: Some(Clustering {
                variable: clusters,
                cluster_count,
            }),
            ..PlotInput::new(
                self.scores.axes.clone(),
                self.source_axes.percentages.clone(),
                Vec::new(),
            )
        }
    }
}

fn select_rows(keys: &Cluster, dataset: &Dataset, scores: &Scores) -> Result<Selection, Faults> {
    let filtered = Selection::new(dataset, &keys.common.filters, &keys.supplementary.filters)?;
    let is_active = filtered.active.rows.to_mask(dataset.len());
    Ok(Selection {
        covered: dataset.apply_filters(&keys.common.filters, &scores.covered)?,
        passive: filtered.passive,
        active: scores.fitted.filter(|row| is_active[row]),
    })
}

/// Checks the memory for clustering `row_count` rows on `axis_count` axes, each row scored from
/// `row_width` values.
fn check_memory(row_count: usize, axis_count: usize, row_width: usize) -> Result<(), Fault> {
    let dimensions = axis_count as f64;
    // The scores and their distinct points; then each point's index, size, row and cluster in three
    // iterations.
    let point_cells = row_count as f64 * (2.0 * dimensions + 12.0 + CELLS_PER_ROW);
    let sampled_count = row_count.min(PRECLUSTER_SAMPLE_SIZE + 3 * MAX_LEAVES);
    let sample_cells = sampled_count as f64 * (dimensions + 4.0 * MAX_AUTO_CLUSTERS as f64);
    let chance_cells = (1.0 + EIGEN_MATRIX_COUNT) * dimensions * dimensions;
    let cell_count = point_cells
        + sample_cells
        + chance_cells
        + count_scoring_cells(row_count, row_width, axis_count)
        + REPORT_CELLS;
    let task = format!(
        "clustering {} on {}",
        format_count(row_count, "row"),
        format_count(axis_count, "axis")
    );
    check_cells(
        &task,
        cell_count,
        "cluster on fewer axes, as with `dimensions = 2`, or use a sample of the rows",
    )
}

pub fn reject_too_few_points(
    keys: &Cluster,
    TooFewPoints {
        point_count,
        min_count,
    }: TooFewPoints,
) -> Fault {
    let points = format_count(point_count, "distinct point");
    Fault::new(
        ErrorCode::TooFewRows,
        format!("the rows lie at only {points}, which cannot make {min_count} clusters"),
    )
    .with_span(keys.clusters.span)
    .with_help("set fewer `clusters`, or retain more axes")
}
