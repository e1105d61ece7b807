//! The scoring parameters that an analysis exports for its saved model.

use rayon::prelude::*;

use crate::config::spanned::Name;
use crate::data::{Categories, Dataset};
use crate::numeric::{Matrix, dot};
use crate::saved_model::{
    CategoricalTerm, Cluster, CountTerm, NumericTerm, ObservedVariable, Scoring,
};
use crate::stats::casewise::{ScoringModel, Variable};
use crate::stats::projection::Linear;

pub enum Fitted {
    Axes(Scoring),
    /// The centres, on the axes of the analysis that `from` names.
    Clusters(Vec<Cluster>),
}

impl Fitted {
    /// `centres` has a column for each cluster.
    pub fn from_cluster_centres(names: &[String], centres: &Matrix) -> Self {
        let build_cluster = |(index, name): (usize, &String)| Cluster {
            name: name.clone(),
            centre: centres.column(index).to_vec(),
        };
        Self::Clusters(names.iter().enumerate().map(build_cluster).collect())
    }

    /// The scoring of a `FactorScorer`. `variables` has an entry for each of `columns`.
    pub fn from_scoring_model(
        columns: &[Name],
        variables: &[Variable],
        model: &ScoringModel,
    ) -> Self {
        let describe_variable =
            |(index, (column, variable)): (usize, (&Name, &Variable))| ObservedVariable {
                column: column.value.clone(),
                mean: model.means[index],
                levels: variable.levels.clone(),
                thresholds: model.thresholds[index].clone(),
            };
        Self::Axes(Scoring::Normal {
            origin: model.factor_means.clone(),
            variables: columns
                .iter()
                .zip(variables)
                .enumerate()
                .map(describe_variable)
                .collect(),
            covariance: (0..model.covariance.rows())
                .map(|i| model.covariance.row(i).collect())
                .collect(),
            predictors: model.exogenous_count,
            scores_incomplete_rows: model.scores_incomplete_rows,
        })
    }

    /// Adds a term for each of the numeric `columns` to a linear scoring.
    pub fn with_numeric_terms(
        mut self,
        columns: &[Name],
        Linear {
            centres, weights, ..
        }: &Linear,
    ) -> Self {
        let build_term = |(i, column): (usize, &Name)| NumericTerm {
            column: column.value.clone(),
            centre: centres[i],
            weights: weights.row(i).collect(),
        };
        if let Self::Axes(Scoring::Linear { numeric, .. }) = &mut self {
            numeric.extend(columns.iter().enumerate().map(build_term));
        }
        self
    }

    /// Gives each categorical variable a level `label` with zero weights for missing values.
    pub fn with_passive_missing_levels(mut self, label: &str) -> Self {
        if let Self::Axes(Scoring::Linear { categorical, .. }) = &mut self {
            *categorical = categorical
                .drain(..)
                .map(|term| term.with_passive_missing_level(label))
                .collect();
        }
        self
    }
}

/// The scoring of `linear`, whose columns are named `columns`.
pub fn build_linear_scoring(columns: &[Name], linear: &Linear) -> Fitted {
    let origin = vec![0.0; linear.weights.columns()];
    Fitted::Axes(Scoring::Linear {
        origin,
        numeric: Vec::new(),
        categorical: Vec::new(),
    })
    .with_numeric_terms(columns, linear)
}

/// The scoring of a `LevelSums` with these `variables`, `weights` and `shares`.
pub fn build_level_scoring(
    dataset: &Dataset,
    columns: &[String],
    variables: &[Categories],
    weights: &Matrix,
    shares: &[f64],
) -> Fitted {
    let build_term = |(index, (column, variable)): (usize, (&String, &Categories))| {
        let first: usize = variables[..index]
            .iter()
            .map(|earlier| earlier.levels.len())
            .sum();
        let weights = weights.select_rows(&Vec::from_iter(first..first + variable.levels.len()));
        CategoricalTerm::from_column(column, dataset.get_column(column), variable, &weights)
    };
    Fitted::Axes(Scoring::Linear {
        origin: (0..weights.columns())
            .map(|axis| -dot(weights.column(axis), shares))
            .collect(),
        numeric: Vec::new(),
        categorical: columns
            .par_iter()
            .zip(variables)
            .enumerate()
            .map(build_term)
            .collect(),
    })
}

/// The scoring of a table's rows, from the standard `coordinates` of its active `columns`.
pub fn build_profile_scoring(columns: &[String], coordinates: &Matrix) -> Fitted {
    let build_term = |(i, column): (usize, &String)| CountTerm {
        column: column.clone(),
        weights: coordinates.row(i).collect(),
    };
    Fitted::Axes(Scoring::Profile {
        columns: columns.iter().enumerate().map(build_term).collect(),
    })
}

/// The scoring of two crossed `variables`. `row_coordinates` has a row for each of the row
/// variable's `levels`, and `standard_coordinates` one for each of the active columns in `labels`.
pub fn build_crossed_scoring(
    dataset: &Dataset,
    variables: &[Name],
    (levels, row_coordinates): (&Categories, &Matrix),
    (labels, standard_coordinates): (&[String], &Matrix),
) -> Fitted {
    let [row_variable, column_variable] = [0, 1].map(|side| dataset.get_column(&variables[side]));
    let column_levels = Categories::new(column_variable, &dataset.select_all_rows());
    let active: foldhash::HashMap<&String, usize> = labels.iter().zip(0..).collect();
    let indices = Vec::from_iter(
        column_levels
            .levels
            .iter()
            .map(|level| active.get(&level.to_string())),
    );
    let get_coordinate =
        |level: usize, axis| indices[level].map_or(f64::NAN, |i| standard_coordinates[(*i, axis)]);
    let coordinates = Matrix::from_fn(
        column_levels.levels.len(),
        standard_coordinates.columns(),
        get_coordinate,
    );
    Fitted::Axes(Scoring::Crossed {
        rows: CategoricalTerm::from_column(&variables[0], row_variable, levels, row_coordinates),
        columns: CategoricalTerm::from_column(
            &variables[1],
            column_variable,
            &column_levels,
            &coordinates,
        ),
    })
}
