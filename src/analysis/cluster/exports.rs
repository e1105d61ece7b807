//! Assigns each row to its nearest centre, for the score file, the column `into` and the saved
//! model.

use std::sync::Arc;

use super::fit::ClusterFit;
use super::input::ClusterInput;
use super::options::Cluster;
use crate::analysis::common::models::Fitted;
use crate::analysis::output::{Exports, Scores};
use crate::data::{Categories, Column, Dataset, Value};
use crate::numeric::Matrix;
use crate::stats::projection::{Nearest, Projection};

pub struct Assignment {
    projection: Arc<Nearest>,
    /// The cluster number of each row of the data, from 1. It is NaN for a row without scores.
    pub numbers: Vec<f64>,
    /// `numbers` as a categorical variable of the fitted rows.
    pub categories: Categories,
}

impl Assignment {
    pub fn new(fit: &ClusterFit, input: &ClusterInput, dataset: &Dataset) -> Self {
        let projection = Nearest {
            scores: input.scores.projection.clone(),
            centres: fit.solution.centres.clone(),
        };
        let covered = &input.selection.covered;
        let mut numbers = vec![f64::NAN; dataset.len()];
        for (row, number) in covered
            .iter()
            .zip(projection.project_rows(covered).values())
        {
            numbers[row] = *number;
        }
        let column: Column = numbers.iter().copied().map(Value::from_number).collect();
        let categories = Categories::new(&column, &input.selection.active.rows);
        Self {
            projection: Arc::new(projection),
            numbers,
            categories,
        }
    }

    /// `labels` has the name or the number of each cluster.
    pub fn build_exports(
        &self,
        keys: &Cluster,
        fit: &ClusterFit,
        input: &ClusterInput,
        labels: &[String],
    ) -> Exports {
        let scores = Scores {
            axes: vec!["cluster".to_owned()],
            projection: self.projection.clone(),
            covered: input.selection.covered.clone(),
            fitted: input.selection.active.clone(),
            is_saved: *keys.output.save_scores,
        };
        // A saved centre has a value on every source axis. Zeros add the same to each distance, and
        // change no assignment.
        let centres = &fit.solution.centres;
        let unused_axes =
            Matrix::zeros(input.source_axis_count - centres.rows(), centres.columns());
        Exports {
            scores: Some(scores),
            fitted: Some(Fitted::from_cluster_centres(
                labels,
                &Matrix::stack_rows([centres, &unused_axes]),
            )),
            added_column: keys
                .into
                .as_ref()
                .map(|name| (name.value.clone(), self.build_column(labels))),
            ..Exports::default()
        }
    }

    fn build_column(&self, labels: &[String]) -> Column {
        let values = Vec::from_iter(labels.iter().map(|label| Value::parse(label)));
        let get_value = |number: &f64| {
            if number.is_nan() {
                Value::Missing
            } else {
                values[*number as usize - 1].clone()
            }
        };
        self.numbers.iter().map(get_value).collect()
    }
}
