//! The scores and the saved model of a principal component analysis.

use std::sync::Arc;

use super::fit::{PrincipalAxes, Solution};
use super::input::PcaInput;
use crate::analysis::common::geometric::fitted_axes::{FittedAxes, RowScores, ScoreAids};
use crate::analysis::common::geometric::results::RowCounts;
use crate::analysis::common::models;
use crate::numeric::Matrix;
use crate::stats::geometric::noise::NoiseTest;
use crate::stats::projection::{Linear, Squares};

pub fn build_fitted_axes(
    input: &PcaInput,
    axes: &PrincipalAxes,
    solution: &Solution,
    labels: Vec<String>,
    noise: NoiseTest,
    saves_model: bool,
) -> FittedAxes {
    let size = axes.association.size;
    let answers = input.observed.get_answers();
    let mut fitted_axes = FittedAxes {
        labels,
        percentages: solution.compute_percentages(axes.get_total_variance()),
        size,
        beyond_noise_count: noise.beyond_noise_count,
        row_counts: answers.map(|_| RowCounts::new(&input.selection, size)),
        scores: None,
        level_scale: Vec::new(),
        score_aids: None,
        model: None,
        variables: Vec::new(),
    };
    let Some(answers) = answers.filter(|_| solution.cloud.axis_count() > 0) else {
        return fitted_axes;
    };
    let create_linear = |weights| Linear {
        columns: answers.items.clone(),
        centres: axes.association.means.clone(),
        weights,
    };
    let linear = create_linear(solution.compute_score_weights().scale_rows(&axes.scales));
    fitted_axes.model =
        saves_model.then(|| models::build_linear_scoring(&input.keys.active, &linear));
    fitted_axes.scores = Some(RowScores {
        projection: Arc::new(linear),
        sample: answers.sample.clone(),
    });
    if *input.keys.save_contributions {
        let squared_scales =
            Matrix::from_fn(axes.scales.len(), 1, |j, _| axes.scales[j] * axes.scales[j]);
        fitted_axes.score_aids = Some(ScoreAids {
            squared_distances: vec![Box::new(Squares(create_linear(squared_scales)))],
            inertias: solution
                .cloud
                .eigenvalues
                .iter()
                .map(|value| value / size.compute_bessel_correction())
                .collect(),
        });
    }
    fitted_axes
}
