//! The scores and the saved model of a multiple correspondence analysis.

use std::sync::Arc;

use super::fit::McaFit;
use super::input::McaInput;
use super::options::Mca;
use crate::analysis::common::categorical::options::MissingPolicy;
use crate::analysis::common::geometric::fitted_axes::{FittedAxes, RowScores, ScoreAids};
use crate::analysis::common::geometric::results::RowCounts;
use crate::analysis::common::models;
use crate::analysis::context::Context;
use crate::data::{Dataset, MISSING_LEVEL};
use crate::stats::projection::LevelSums;

/// `labels` are those of the retained axes. Without any, there are no scores and no model.
pub fn build_fitted_axes(
    keys: &Mca,
    fit: &McaFit,
    input: &McaInput,
    labels: &[String],
    dataset: &Dataset,
    context: &Context,
) -> FittedAxes {
    let categories = &input.coded.categories;
    let shares = &fit.moments.shares;
    let weights = fit.compute_score_weights();
    let has_axes = !labels.is_empty();
    let scores = has_axes.then(|| RowScores {
        projection: Arc::new(LevelSums::new(categories.clone(), &weights, shares)),
        sample: input.sample.clone(),
    });
    let score_aids = keys.save_contributions.then(|| {
        let terms = fit
            .moments
            .compute_distance_terms(&fit.active_levels, categories.len() as f64);
        ScoreAids {
            squared_distances: vec![Box::new(LevelSums::uncentred(categories.clone(), &terms))],
            inertias: fit.get_score_variances().to_vec(),
        }
    });
    let model = (has_axes && context.needs_model(&keys.common)).then(|| {
        let model = models::build_level_scoring(
            dataset,
            &input.coded.frequencies.variables,
            categories,
            &weights,
            shares,
        );
        if *keys.missing == MissingPolicy::Listwise {
            model
        } else {
            model.with_passive_missing_levels(MISSING_LEVEL)
        }
    });
    FittedAxes {
        labels: labels.to_vec(),
        percentages: fit.spectrum.compute_percentages(),
        size: fit.sample_size,
        beyond_noise_count: fit.noise_test.beyond_noise_count,
        row_counts: Some(RowCounts::new(&input.selection, fit.sample_size)),
        scores,
        level_scale: fit.compute_level_scale(),
        score_aids,
        model,
        variables: input.coded.descriptions.clone(),
    }
}
