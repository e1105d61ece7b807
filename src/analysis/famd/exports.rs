//! The scores and the saved model of a factor analysis of mixed data.

use std::sync::Arc;

use super::fit::FamdFit;
use super::input::FamdInput;
use super::options::Famd;
use crate::analysis::common::categorical::coding::CodedVariables;
use crate::analysis::common::geometric::fitted_axes::{FittedAxes, RowScores, ScoreAids};
use crate::analysis::common::geometric::results::RowCounts;
use crate::analysis::common::models;
use crate::analysis::context::Context;
use crate::data::Dataset;
use crate::numeric::Matrix;
use crate::stats::projection::{LevelSums, Linear, Squares, Sum};

pub fn build_fitted_axes(
    keys: &Famd,
    fit: &FamdFit,
    input: &FamdInput,
    labels: Vec<String>,
    dataset: &Dataset,
    context: &Context,
) -> FittedAxes {
    let CodedVariables {
        categories,
        frequencies,
        descriptions,
        ..
    } = &input.coded;
    let shares = &fit.level_moments.shares;
    let build_linear = |weights| Linear {
        columns: input.numeric.clone(),
        centres: fit.numeric_means.clone(),
        weights,
    };
    let weights = fit.compute_score_weights();
    let numeric_part = build_linear(weights.select_rows(&fit.list_numeric_rows()));
    let level_weights = weights.select_rows(&fit.list_level_rows());
    let model = context.needs_model(&keys.common).then(|| {
        models::build_level_scoring(
            dataset,
            &frequencies.variables,
            categories,
            &level_weights,
            shares,
        )
        .with_numeric_terms(&keys.active.numeric, &numeric_part)
    });
    let projection = Sum {
        parts: vec![
            Box::new(numeric_part),
            Box::new(LevelSums::new(categories.clone(), &level_weights, shares)),
        ],
        origin: vec![0.0; labels.len()],
    };
    let score_aids = keys.save_contributions.then(|| {
        let inverse_variances = Matrix::from_fn(input.numeric.len(), 1, |j, _| {
            1.0 / fit.numeric_variances[j]
        });
        let level_terms = fit
            .level_moments
            .compute_distance_terms(&frequencies.active_levels, 1.0);
        ScoreAids {
            squared_distances: vec![
                Box::new(Squares(build_linear(inverse_variances))),
                Box::new(LevelSums::uncentred(categories.clone(), &level_terms)),
            ],
            inertias: fit.cloud.eigenvalues.clone(),
        }
    });
    FittedAxes {
        labels,
        percentages: fit.spectrum.compute_percentages(),
        size: fit.sample_size,
        beyond_noise_count: fit.noise_test.beyond_noise_count,
        row_counts: Some(RowCounts::new(&input.selection, fit.sample_size)),
        scores: Some(RowScores {
            projection: Arc::new(projection),
            sample: input.sample.clone(),
        }),
        level_scale: Vec::new(),
        score_aids,
        model,
        variables: descriptions.clone(),
    }
}
