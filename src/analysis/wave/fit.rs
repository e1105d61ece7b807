//! Scores the rows of a wave, and summarises them as the fitted sample was summarised.

use super::input::WaveInput;
use super::options::WaveOptions;
use crate::data::{Column, Rows};
use crate::diagnostic::Faults;
use crate::saved_model::{CachedScores, SampleSummary};
use crate::stats::Sample;

pub struct WaveFit {
    /// By row of the dataset.
    pub scores: CachedScores,
    /// The rows of the input sample that have scores.
    pub sample: Sample,
    pub summary: SampleSummary,
    /// The cluster number of each row of the dataset, if the model is a clustering.
    pub clusters: Option<Column>,
}

pub enum FitError {
    TooFewRows { scored_row_count: usize },
    InvalidData(Faults),
}

/// The rows of `sample` must be among `input.selection.covered`.
pub fn fit_sample(
    options: &WaveOptions,
    input: &WaveInput,
    sample: &Sample,
) -> Result<WaveFit, FitError> {
    let model = &input.opened.model;
    let covered = &input.selection.covered;
    let variables = &input.applied.prepared;
    let variable_rows = Rows::All(covered.len());
    let mut covered_scores = input.applied.projection.project_rows(&variable_rows);
    for row in (0..covered.len()).filter(model.build_blank_row_predicate(variables)) {
        for axis in 0..covered_scores.columns() {
            covered_scores[(row, axis)] = f64::NAN;
        }
    }
    let scores = CachedScores::new(&covered_scores, covered, input.row_count);
    let sample = scores.select_scored_rows(sample);
    let min_n = if model.scoring.is_table() {
        1
    } else {
        options.min_group_size
    };
    if sample.compute_size().n < min_n as f64 {
        return Err(FitError::TooFewRows {
            scored_row_count: sample.rows.len(),
        });
    }

    // `variables` has only the covered rows, so the summary indexes rows among those.
    let variable_scores = CachedScores::new(&covered_scores, &variable_rows, covered.len());
    let summary = model
        .summarize_sample(
            variables,
            &variable_scores,
            &renumber_rows(&sample, covered),
            options.min_group_size,
        )
        .map_err(FitError::InvalidData)?;
    let clusters = (!model.clusters.is_empty()).then(|| scores.assign_clusters(model));
    Ok(WaveFit {
        scores,
        sample,
        summary,
        clusters,
    })
}

/// Replaces each row of `sample` by its index in `superset`.
fn renumber_rows(sample: &Sample, superset: &Rows) -> Sample {
    let mut renumbered = sample.clone();
    if let Rows::Subset(superset) = superset {
        let find_index =
            |row: usize| superset.partition_point(|other| (*other as usize) < row) as u32;
        renumbered.rows = Rows::Subset(sample.rows.iter().map(find_index).collect());
    }
    renumbered
}
