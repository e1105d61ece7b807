//! The last step of every geometric `fit`: from the axes to the scores, the supplementary variables
//! and the exports.

use std::sync::Arc;

use super::options::OutputKeys;
use super::plot_data::{PlotInput, Variable};
use super::results::{GeometricResults, RowCounts};
use crate::analysis::common::models::Fitted;
use crate::analysis::common::selection::Selection;
use crate::analysis::common::supplementary::SupplementaryData;
use crate::analysis::output::{AxisSummary, Exports, Scores};
use crate::data::Dataset;
use crate::stats::projection::{Projection, ScoresWithContributions};
use crate::stats::{Sample, SampleSize};

pub struct FittedAxes {
    /// The labels of the retained axes.
    pub labels: Vec<String>,
    /// Each axis's percentage of the total inertia. It may continue past the retained axes.
    pub percentages: Vec<f64>,
    pub size: SampleSize,
    /// NaN where it cannot be tested.
    pub beyond_noise_count: f64,
    /// `None` unless the data has a row for each respondent.
    pub row_counts: Option<RowCounts>,
    /// `None` where there are no rows to score, or no axes.
    pub scores: Option<RowScores>,
    /// In an MCA, the factor for each axis from mean scores to level coordinates. Otherwise empty.
    pub level_scale: Vec<f64>,
    /// Present with `save_contributions`.
    pub score_aids: Option<ScoreAids>,
    pub model: Option<Fitted>,
    /// The active categorical variables.
    pub variables: Vec<Variable>,
}

pub struct RowScores {
    pub projection: Arc<dyn Projection>,
    /// The rows that the axes were fitted to.
    pub sample: Sample,
}

/// What each row's contributions and squared cosines are computed from.
pub struct ScoreAids {
    /// The terms whose sum is a row's squared distance from the centroid.
    pub squared_distances: Vec<Box<dyn Projection>>,
    /// The weighted mean square of the scores on each retained axis.
    pub inertias: Vec<f64>,
}

impl FittedAxes {
    pub fn into_results(
        self,
        dataset: &Dataset,
        selection: Selection,
        supplements: &SupplementaryData,
        output: &OutputKeys,
    ) -> (GeometricResults, Exports) {
        let scores = self.scores.map(|RowScores { projection, sample }| Scores {
            axes: self.labels.clone(),
            projection,
            covered: selection.covered,
            fitted: sample,
            is_saved: *output.save_scores,
        });
        let supplementary = scores
            .as_ref()
            .map(|scores| supplements.compute_results(scores, &self.level_scale))
            .unwrap_or_default();
        let plot_input = PlotInput {
            scores: scores.clone(),
            passive_rows: selection.passive,
            ..PlotInput::new(
                self.labels.clone(),
                self.percentages.clone(),
                self.variables,
            )
        };
        let results = GeometricResults {
            percentages: plot_input.percentages.clone(),
            axes: self.labels,
            size: self.size,
            effective_n: self.size.compute_effective_n(),
            beyond_noise_count: self.beyond_noise_count,
            row_counts: self.row_counts,
            plot_input: plot_input.with_supplementary(&supplementary),
            supplementary,
        };
        let exports = Exports {
            extended_scores: scores
                .as_ref()
                .zip(self.score_aids)
                .map(|(scores, aids)| aids.append_to(scores, dataset)),
            scores,
            axes: AxisSummary {
                percentages: self.percentages,
                beyond_noise_count: Some(self.beyond_noise_count),
                ..AxisSummary::default()
            },
            fitted: self.model,
            level_scale: self.level_scale,
            ..Exports::default()
        };
        (results, exports)
    }
}

impl ScoreAids {
    /// The columns of `scores`, then a contribution for each axis, then a squared cosine for each.
    fn append_to(self, scores: &Scores, dataset: &Dataset) -> Scores {
        let label_columns = |suffix| {
            scores
                .axes
                .iter()
                .map(move |axis| format!("{axis}{suffix}"))
        };
        let projection = ScoresWithContributions::new(
            scores.projection.clone(),
            self.squared_distances,
            self.inertias,
            &scores.fitted,
            dataset.len(),
        );
        Scores {
            axes: ["", " contribution", " cos2"]
                .into_iter()
                .flat_map(label_columns)
                .collect(),
            projection: Arc::new(projection),
            ..scores.clone()
        }
    }
}
