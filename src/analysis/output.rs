//! What an analysis passes to the engine, to later analyses and to its saved model.

use std::sync::Arc;

use super::common::models::Fitted;
use crate::data::{Column, Rows};
use crate::document::ChapterBody;
use crate::results::{Findings, Table};
use crate::stats::Sample;
use crate::stats::projection::Projection;
use crate::stats::sem::{Fit, FitMeasures};

pub struct AnalysisOutput {
    pub findings: Findings,
    /// Empty unless `Context::writes_report` is set.
    pub chapter: ChapterBody,
    pub exports: Exports,
}

/// The typed outputs that other parts of the run read. Analyses share nothing else.
#[derive(Default)]
pub struct Exports {
    /// The scores on the retained axes, or the cluster numbers.
    pub scores: Option<Scores>,
    /// The columns of the score file, where it holds more than `scores`.
    pub extended_scores: Option<Scores>,
    pub axes: AxisSummary,
    /// What a saved model needs, where the plan saves one.
    pub fitted: Option<Fitted>,
    /// In an MCA, the factor for each axis from mean scores to level coordinates.
    pub level_scale: Vec<f64>,
    /// A column for later analyses, with a value for each row of the data.
    pub added_column: Option<(String, Column)>,
    /// The fit of a structural model, where a later analysis compares itself with it.
    pub structural_fit: Option<StructuralFit>,
}

/// A fitted structural model, with what it was fitted to.
pub struct StructuralFit {
    /// The names of the observed variables.
    pub variables: Vec<String>,
    /// `None` for a matrix.
    pub rows: Option<Rows>,
    /// The label of each group of a multigroup model.
    pub groups: Vec<String>,
    /// The values of `method` and `missing`, as a message quotes them.
    pub estimator: String,
    pub fit: Fit,
    pub measures: FitMeasures,
}

/// What an analysis that names this one in `from` needs to know about its axes.
#[derive(Default)]
pub struct AxisSummary {
    /// Each axis's percentage of the total variance or inertia. It may continue past the retained
    /// axes.
    pub percentages: Vec<f64>,
    /// The number of axes that are distinguishable from noise, where that was tested.
    pub beyond_noise_count: Option<f64>,
    /// The pattern matrix of an exploratory factor analysis.
    pub pattern: Option<Table>,
    /// The active columns of a contingency table, where the axes are those of one.
    pub contingency_columns: Option<Vec<String>>,
}

/// The position of each row on the axes of an analysis.
#[derive(Clone)]
pub struct Scores {
    pub axes: Vec<String>,
    pub projection: Arc<dyn Projection>,
    /// The rows that the analysis covers, supplementary ones too. The rest are blank in the score
    /// file.
    pub covered: Rows,
    /// The rows that the axes were fitted to.
    pub fitted: Sample,
    pub is_saved: bool,
}
