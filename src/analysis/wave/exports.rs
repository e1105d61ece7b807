//! What a wave passes to later analyses and to its score file.

use super::fit::WaveFit;
use super::input::WaveInput;
use super::options::Saved;
use super::results::build_axis_scores;
use crate::analysis::output::{AxisSummary, Exports, Scores};
use crate::data::{Column, Value};
use crate::saved_model::{Cluster, Kind};

pub fn build_exports(keys: &Saved, input: &WaveInput, fit: &WaveFit) -> Exports {
    let model = &input.opened.model;
    let axis_scores = build_axis_scores(input, fit);
    let (axes, projection) = model.build_output_projection(axis_scores.projection);
    let added_column = keys.into.as_ref().zip(fit.clusters.as_ref());
    Exports {
        scores: Some(Scores {
            axes,
            projection,
            is_saved: *keys.save_scores,
            ..axis_scores
        }),
        axes: AxisSummary {
            contingency_columns: (model.kind == Kind::Ca).then(Vec::new),
            ..AxisSummary::default()
        },
        added_column: added_column
            .map(|(into, numbers)| (into.value.clone(), name_clusters(numbers, &model.clusters))),
        ..Exports::default()
    }
}

/// Replaces each cluster number by its name. The dictionary of `numbers` can hold other numbers,
/// which no cell uses.
fn name_clusters(numbers: &Column, clusters: &[Cluster]) -> Column {
    numbers.map(|value| {
        let cluster = clusters
            .iter()
            .zip(1..)
            .find(|(_, number)| value.as_number() == Some(f64::from(*number)));
        cluster.map_or(Value::Missing, |(cluster, _)| Value::parse(&cluster.name))
    })
}
