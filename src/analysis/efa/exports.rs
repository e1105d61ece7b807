//! The scores, the pattern and the scoring model that the rest of the run reads.

use std::sync::Arc;

use super::input::EfaInput;
use super::options::Efa;
use super::results::EfaResults;
use crate::analysis::common::models;
use crate::analysis::context::Context;
use crate::analysis::output::{AxisSummary, Exports, Scores};
use crate::diagnostic::{ErrorCode, Fault};
use crate::results::Table;
use crate::stats::association::Answers;
use crate::stats::projection::Linear;

/// Fails if `save_scores` is set and the solution has no score weights.
pub fn build_exports(
    keys: &Efa,
    input: &EfaInput,
    results: &EfaResults,
    context: &Context,
) -> Result<Exports, Fault> {
    let Some(solution) = &results.solution else {
        let axes = AxisSummary {
            percentages: results.retention.percentages.clone(),
            ..AxisSummary::default()
        };
        return Ok(Exports {
            axes,
            ..Exports::default()
        });
    };
    if *keys.save_scores && solution.score_quality.is_none() {
        let message = "the factor scores cannot be computed, because an item has no unique \
                       variance or a factor is empty";
        return Err(Fault::new(ErrorCode::NoScores, message)
            .with_span(keys.save_scores.span)
            .with_help("use `scores = \"regression\"`, or fewer factors"));
    }
    let axes = AxisSummary {
        percentages: solution.variance.percentages.clone(),
        pattern: Some(solution.pattern.clone()),
        ..AxisSummary::default()
    };
    let mut exports = Exports {
        axes,
        ..Exports::default()
    };
    if let Some(answers) = input.observed.get_answers()
        && solution.score_quality.is_some()
    {
        let projection = build_projection(&solution.score_weights, answers, results);
        exports.fitted = context
            .needs_model(&keys.common)
            .then(|| models::build_linear_scoring(&keys.active, &projection));
        exports.scores = Some(Scores {
            axes: solution.get_factor_labels().to_vec(),
            projection: Arc::new(projection),
            covered: input.selection.covered.clone(),
            fitted: answers.sample.clone(),
            is_saved: *keys.save_scores,
        });
    }
    Ok(exports)
}

/// Rescales `weights`, which apply to standardised answers unless covariances were analysed, to
/// centred answers.
fn build_projection(weights: &Table, answers: &Answers, results: &EfaResults) -> Linear {
    let sample = &results.sample;
    let is_standardized = results.matrix.covariances.is_none();
    let scales = sample.deviations.iter().map(|deviation| {
        if is_standardized {
            1.0 / deviation
        } else {
            1.0
        }
    });
    Linear {
        columns: answers.items.clone(),
        centres: sample.means.clone(),
        weights: weights.values.scale_rows(&Vec::from_iter(scales)),
    }
}
