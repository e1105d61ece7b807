//! How a wave compares with the sample that its saved model was fitted to.

mod declarations;
mod groups;
mod scores;
mod specs;
mod variables;

pub use declarations::read_structure;
pub use groups::{ClusterComparison, GroupComparison};
pub use scores::{AxisShift, PairedMoments, ScoreComparison};
pub use variables::VariableComparison;

use super::fit::WaveFit;
use super::input::WaveInput;
use super::options::WaveOptions;
use crate::analysis::common::categorical::columns::describe_variable;
use crate::analysis::common::geometric::plot_data::{Clustering, PlotInput, RowUnit, Variable};
use crate::analysis::common::supplementary::results::SupplementaryResults;
use crate::analysis::output::Scores;
use crate::data::{Categories, Dataset, MISSING_LEVEL, Value};
use crate::numeric::find_max_index;
use crate::results::{ModelFile, Table};
use crate::saved_model::{CategoricalTerm, Kind, Model, OutOfRangeValues, SampleSummary, Scoring};

/// A larger increase in a variable's share of missing values is reported.
const MAX_MISSING_SHARE_INCREASE: f64 = 0.1;

pub struct WaveResults {
    pub kind: Kind,
    pub model_file: ModelFile,
    pub n: f64,
    pub effective_n: f64,
    /// The number of active respondents without scores.
    pub unscored_n: f64,
    pub supplementary_row_count: usize,
    pub fitted_n: f64,
    pub scores: ScoreComparison,
    /// `None` for a model without numeric variables.
    pub variables: Option<VariableComparison>,
    /// The levels of the categorical variables, or the columns of a table of counts.
    pub levels: Option<GroupComparison>,
    pub clusters: Option<ClusterComparison>,
    /// `None` unless the data is a table of counts.
    pub row_coordinates: Option<Table>,
    pub supplementary: SupplementaryResults,
    pub out_of_range: Vec<OutOfRangeValues>,
    pub min_group_size: usize,
    /// The model's inputs that the plan's `prepare` steps change in a way that the model's steps do
    /// not.
    pub columns_with_unapplied_steps: Vec<String>,
    /// The variables whose share of missing values rose by more than `MAX_MISSING_SHARE_INCREASE`.
    pub columns_with_more_missing: Vec<String>,
    pub plot_input: PlotInput,
}

impl WaveResults {
    pub fn new(options: &WaveOptions, input: WaveInput, fit: WaveFit, dataset: &Dataset) -> Self {
        let model = &input.opened.model;
        let WaveFit {
            sample, summary, ..
        } = &fit;
        let scores = build_axis_scores(&input, &fit);
        let row_coordinates = model.scoring.is_table().then(|| {
            let labels = Vec::from_iter(
                sample
                    .rows
                    .iter()
                    .map(|row| dataset.get_id(row).unwrap_or_default().to_owned()),
            );
            Table::new(
                &labels,
                &model.axes,
                scores.projection.project_rows(&sample.rows),
            )
        });
        let supplementary = input
            .supplements
            .compute_results(&scores, &model.level_scale);
        let plot_input = build_plot_input(&input, &fit, scores).with_supplementary(&supplementary);
        Self {
            kind: model.kind,
            model_file: ModelFile {
                file: input
                    .opened
                    .path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                checksum: blake3::hash(model.to_json().as_bytes()).to_string(),
            },
            n: summary.n,
            effective_n: unwrap_or_nan(summary.effective_n),
            unscored_n: input.selection.active.compute_size().n - sample.compute_size().n,
            supplementary_row_count: input.selection.passive.len(),
            fitted_n: model.fitted.n,
            scores: ScoreComparison::new(&model.axes, &model.fitted, summary),
            variables: VariableComparison::new(
                &model.axes,
                &model.fitted.variables,
                &summary.variables,
            ),
            levels: GroupComparison::new(&model.axes, &model.fitted.levels, &summary.levels),
            clusters: ClusterComparison::new(&model.axes, &model.fitted, summary),
            row_coordinates,
            supplementary,
            out_of_range: input.applied.out_of_range,
            min_group_size: options.min_group_size,
            columns_with_unapplied_steps: input.columns_with_unapplied_steps,
            columns_with_more_missing: list_columns_with_more_missing(&model.fitted, summary),
            plot_input,
        }
    }

    fn has_factors(&self) -> bool {
        matches!(self.kind, Kind::Efa | Kind::Pca | Kind::Cfa)
    }
}

/// The scores on the model's axes. For a clustering, these are the axes that the clusters lie on.
pub fn build_axis_scores(input: &WaveInput, fit: &WaveFit) -> Scores {
    Scores {
        axes: input.opened.model.axes.clone(),
        projection: fit.scores.to_projection(),
        covered: input.selection.covered.clone(),
        fitted: fit.sample.clone(),
        is_saved: false,
    }
}

fn build_plot_input(input: &WaveInput, fit: &WaveFit, scores: Scores) -> PlotInput {
    let model = &input.opened.model;
    let clustering = fit.clusters.as_ref().map(|clusters| Clustering {
        variable: Categories::new(clusters, &fit.sample.rows),
        cluster_count: model.clusters.len(),
    });
    PlotInput {
        row_unit: match model.scoring {
            Scoring::Profile { .. } => RowUnit::TableRow,
            Scoring::Crossed { .. } => RowUnit::Category,
            Scoring::Linear { .. } | Scoring::Normal { .. } => RowUnit::Respondent,
        },
        is_saved_model: true,
        scores: Some(scores),
        passive_rows: input.selection.passive.clone(),
        clustering,
        ..PlotInput::new(model.axes.clone(), Vec::new(), list_map_variables(model))
    }
}

fn list_map_variables(model: &Model) -> Vec<Variable> {
    let describe_term = |term: &CategoricalTerm| {
        let levels = Vec::from_iter(
            term.levels
                .iter()
                .map(|level| Value::Text(level.name.as_str().into())),
        );
        describe_variable(&term.column, &levels, false, true)
    };
    model
        .scoring
        .list_categorical_terms(true)
        .into_iter()
        .map(describe_term)
        .collect()
}

fn list_columns_with_more_missing(fitted: &SampleSummary, wave: &SampleSummary) -> Vec<String> {
    let suffix = format!("={MISSING_LEVEL}");
    let levels = fitted.levels.iter().zip(&wave.levels);
    let increased =
        levels.filter(|(fitted, wave)| wave.share - fitted.share > MAX_MISSING_SHARE_INCREASE);
    increased
        .filter_map(|(_, level)| level.label.strip_suffix(&suffix))
        .map(str::to_owned)
        .collect()
}

/// A model stores an undefined number as `None`, and results store it as NaN.
fn unwrap_or_nan(value: Option<f64>) -> f64 {
    value.unwrap_or(f64::NAN)
}

/// The index of the finite value with the largest magnitude, or 0 if none is finite.
fn find_largest_change(changes: &[f64]) -> usize {
    find_max_index(changes.iter().map(|change| {
        if change.is_finite() {
            change.abs()
        } else {
            -1.0
        }
    }))
    .unwrap_or(0)
}
