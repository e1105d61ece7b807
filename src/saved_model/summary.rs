//! Summarises a sample on a model's axes. The fitted sample and each later wave use the same code.

use std::sync::Arc;

use rayon::prelude::*;

use super::levels::AssignedLevels;
use super::scoring::{build_level_sums, read_numeric_columns};
use super::{
    CategoricalTerm, CountTerm, GroupSummary, Model, SampleSummary, ScoreSummary, Scoring,
    VariableSummary,
};
use crate::data::{Categories, Column, Dataset, NumericColumn, Rows, Value};
use crate::diagnostic::Faults;
use crate::numeric::Matrix;
use crate::stats::crossing::compute_level_sizes;
use crate::stats::disclosure::select_withheld_groups;
use crate::stats::groups::SupplementarySums;
use crate::stats::projection::{Linear, Projection};
use crate::stats::{Moments, Sample};

/// Scores that are computed once and stored, because an ordinal model runs an optimisation for each
/// row.
pub struct CachedScores {
    /// A column for each axis, by row of the dataset.
    columns: Vec<NumericColumn>,
    row_count: usize,
}

impl CachedScores {
    /// `scores` has a row for each of `rows`. The rest of the dataset's `row_count` rows get NaN.
    pub fn new(scores: &Matrix, rows: &Rows, row_count: usize) -> Self {
        let expand_axis = |axis: usize| {
            let mut values = vec![f64::NAN; row_count];
            for (row, score) in rows.iter().zip(scores.column(axis)) {
                if score.is_finite() {
                    values[row] = *score;
                }
            }
            values.into()
        };
        Self {
            columns: (0..scores.columns()).map(expand_axis).collect(),
            row_count,
        }
    }

    pub fn to_projection(&self) -> Arc<dyn Projection> {
        let axis_count = self.columns.len();
        let weights = Matrix::identity(axis_count);
        Arc::new(Linear {
            columns: self.columns.clone(),
            centres: vec![0.0; axis_count],
            weights,
        })
    }

    /// The rows of `sample` that have scores.
    pub fn select_scored_rows(&self, sample: &Sample) -> Sample {
        sample.select_complete_rows(&self.columns)
    }

    /// The number, from 1, of each row's nearest cluster in `model`.
    pub fn assign_clusters(&self, model: &Model) -> Column {
        let (_, projection) = model.build_output_projection(self.to_projection());
        let numbers = projection.project_rows(&Rows::All(self.row_count));
        numbers
            .values()
            .iter()
            .copied()
            .map(Value::from_number)
            .collect()
    }
}

fn filter_finite(number: f64) -> Option<f64> {
    number.is_finite().then_some(number)
}

fn summarize_column(column: &NumericColumn, sample: &Sample) -> ScoreSummary {
    let columns = std::slice::from_ref(column);
    let moments = Moments::from_columns(columns, &sample.select_complete_rows(columns));
    let deviation = moments.compute_covariance()[(0, 0)].max(0.0).sqrt();
    ScoreSummary {
        mean: filter_finite(moments.means[0]),
        deviation: filter_finite(deviation),
    }
}

impl Model {
    /// `prepared` has the model's variables. A group smaller than `min_group_size` gets no
    /// position.
    pub fn summarize_sample(
        &self,
        prepared: &Dataset,
        scores: &CachedScores,
        sample: &Sample,
        min_group_size: usize,
    ) -> Result<SampleSummary, Faults> {
        let is_blank = self.build_blank_row_predicate(prepared);
        let sample = scores
            .select_scored_rows(sample)
            .filter(|row| !is_blank(&row));
        if let Scoring::Profile { columns } = &self.scoring {
            return self.summarize_table(columns, prepared, scores, &sample.rows);
        }
        let projection = scores.to_projection();
        let summarizer = GroupSummarizer {
            sample: &sample,
            min_group_size,
            axis_count: self.axes.len(),
        };
        Ok(SampleSummary {
            n: sample.compute_size().n,
            effective_n: filter_finite(sample.compute_size().compute_effective_n()),
            scores: scores
                .columns
                .iter()
                .map(|column| summarize_column(column, &sample))
                .collect(),
            variables: self.summarize_variables(prepared, &*projection, &sample)?,
            levels: self.summarize_levels(prepared, &*projection, &summarizer),
            clusters: self.summarize_clusters(scores, &summarizer),
        })
    }

    /// Returns a predicate for the rows in which every variable is missing. With passive missing
    /// levels such a row has scores, but they carry no information.
    pub fn build_blank_row_predicate(&self, prepared: &Dataset) -> impl Fn(&usize) -> bool {
        let columns = self
            .scoring
            .list_variables(false)
            .into_iter()
            .map(|column| prepared.get_column(column));
        let readers = Vec::from_iter(columns.map(|column| column.build_reader(Value::is_missing)));
        move |row| readers.iter().all(|is_missing| is_missing(*row))
    }

    fn summarize_variables(
        &self,
        prepared: &Dataset,
        projection: &dyn Projection,
        sample: &Sample,
    ) -> Result<Vec<VariableSummary>, Faults> {
        let names = self.scoring.list_numeric_variables();
        let columns = read_numeric_columns(&names, prepared, &sample.rows)?;
        let covariates =
            SupplementarySums::from_scores(projection, &[], &columns, sample).covariates;
        let moments: Vec<ScoreSummary> = columns
            .par_iter()
            .map(|column| summarize_column(column, sample))
            .collect();
        let mut variables = Vec::new();
        for ((name, ScoreSummary { mean, deviation }), covariate) in
            names.into_iter().zip(moments).zip(covariates)
        {
            let correlations = (0..self.axes.len())
                .map(|axis| filter_finite(covariate.compute_correlation(axis)))
                .collect();
            variables.push(VariableSummary {
                column: name.to_owned(),
                mean,
                deviation,
                correlations,
            });
        }
        Ok(variables)
    }

    fn summarize_levels(
        &self,
        prepared: &Dataset,
        projection: &dyn Projection,
        summarizer: &GroupSummarizer,
    ) -> Vec<GroupSummary> {
        let assign_levels =
            |term: &CategoricalTerm| term.assign_levels(prepared.get_column(&term.column));
        let mut levels = if let Scoring::Crossed { rows, columns } = &self.scoring {
            // A column level keeps its fitted coordinates. A row level is the mean of its
            // respondents' column levels.
            let column_projection = build_level_sums(std::slice::from_ref(columns), prepared);
            let mut levels =
                summarizer.summarize_groups(&column_projection, &[assign_levels(rows)]);
            let column_levels = summarizer.summarize_groups(projection, &[assign_levels(columns)]);
            for (summary, level) in column_levels.into_iter().zip(&columns.levels) {
                levels.push(GroupSummary {
                    position: to_position(&level.weights),
                    ..summary
                });
            }
            levels
        } else {
            let variables = Vec::from_iter(
                self.scoring
                    .list_categorical_terms(true)
                    .into_iter()
                    .map(assign_levels),
            );
            summarizer.summarize_groups(projection, &variables)
        };
        for (level, label) in levels.iter_mut().zip(self.scoring.list_level_labels()) {
            level.label = label;
        }
        levels
    }

    fn summarize_clusters(
        &self,
        scores: &CachedScores,
        summarizer: &GroupSummarizer,
    ) -> Vec<GroupSummary> {
        if self.clusters.is_empty() {
            return Vec::new();
        }
        let categories = Categories::new(&scores.assign_clusters(self), &summarizer.sample.rows);
        let indices = categories
            .levels
            .iter()
            .filter_map(Value::as_number)
            .map(|number| number as usize - 1)
            .collect();
        let assigned = AssignedLevels {
            categories,
            indices,
            level_count: self.clusters.len(),
        };
        let mut summaries = summarizer.summarize_groups(&*scores.to_projection(), &[assigned]);
        for (summary, cluster) in summaries.iter_mut().zip(&self.clusters) {
            summary.label = cluster.name.clone();
        }
        summaries
    }

    /// Each row is weighted by its total. The rows are not a sample of respondents, so they get no
    /// standard deviation.
    fn summarize_table(
        &self,
        terms: &[CountTerm],
        prepared: &Dataset,
        scores: &CachedScores,
        rows: &Rows,
    ) -> Result<SampleSummary, Faults> {
        let counts = read_numeric_columns(&self.scoring.list_count_columns(), prepared, rows)?;
        let table = Matrix::from_columns(&Vec::from_iter(
            counts.iter().map(|column| column.to_vec(rows)),
        ));
        let sample = Sample::weighted(rows.clone(), None, Some(table.row_sums()));
        let totals = table.column_sums();
        let n: f64 = totals.iter().sum();
        let levels = terms.iter().zip(totals).map(|(term, total)| GroupSummary {
            label: term.column.clone(),
            share: total / n,
            position: to_position(&term.weights),
        });
        let summarize_axis = |column| ScoreSummary {
            deviation: None,
            ..summarize_column(column, &sample)
        };
        let summarizer = GroupSummarizer {
            sample: &sample,
            min_group_size: 0,
            axis_count: self.axes.len(),
        };
        Ok(SampleSummary {
            n,
            effective_n: None,
            scores: scores.columns.iter().map(summarize_axis).collect(),
            variables: Vec::new(),
            levels: levels.collect(),
            clusters: self.summarize_clusters(scores, &summarizer),
        })
    }
}

fn to_position(coordinates: &[f64]) -> Vec<Option<f64>> {
    coordinates.iter().copied().map(Some).collect()
}

struct GroupSummarizer<'a> {
    sample: &'a Sample,
    min_group_size: usize,
    axis_count: usize,
}

impl GroupSummarizer<'_> {
    /// Returns a summary, with an empty label, for every level of each of `variables`.
    fn summarize_groups(
        &self,
        projection: &dyn Projection,
        variables: &[AssignedLevels],
    ) -> Vec<GroupSummary> {
        let categories =
            Vec::from_iter(variables.iter().map(|variable| variable.categories.clone()));
        let sums_by_variable =
            SupplementarySums::from_scores(projection, &categories, &[], self.sample).groups;
        let empty = GroupSummary {
            label: String::new(),
            share: 0.0,
            position: vec![None; self.axis_count],
        };
        let mut summaries = Vec::new();
        for (variable, groups) in variables.iter().zip(sums_by_variable) {
            let sizes = compute_level_sizes(&variable.categories, self.sample);
            let total_weight = sizes
                .iter()
                .map(|size| size.weight)
                .sum::<f64>()
                .max(f64::MIN_POSITIVE);
            let scored_sizes = Vec::from_iter(groups.iter().map(|group| group.size.n));
            let is_withheld = select_withheld_groups(&scored_sizes, self.min_group_size);
            let mut levels = vec![empty.clone(); variable.level_count];
            for (index, ((&level, size), group)) in
                variable.indices.iter().zip(sizes).zip(groups).enumerate()
            {
                levels[level].share = size.weight / total_weight;
                if !is_withheld[index] {
                    levels[level].position = (0..self.axis_count)
                        .map(|axis| filter_finite(group.compute_mean(axis)))
                        .collect();
                }
            }
            summaries.extend(levels);
        }
        summaries
    }
}
