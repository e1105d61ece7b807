//! The scores and the saved model of a correspondence analysis.

use super::fit::{CaFit, project_profiles};
use super::input::Tabulation;
use super::options::ActiveKeys;
use crate::analysis::common::models;
use crate::analysis::common::models::Fitted;
use crate::data::Dataset;
use crate::numeric::Matrix;

/// The principal coordinates of each level of `row_variable`, which are the scores of its rows of
/// the data. They are NaN for a level that is neither active nor supplementary.
pub fn compute_level_coordinates(tabulation: &Tabulation, fit: &CaFit) -> Matrix {
    let supplementary =
        project_profiles(&tabulation.supplementary[0].values, &fit.columns).coordinates;
    let rows = Matrix::stack_rows([&fit.rows.compute_principal_coordinates(), &supplementary]);
    let mut coordinates = Matrix::from_fn(
        tabulation.row_variable.levels.len(),
        rows.columns(),
        |_, _| f64::NAN,
    );
    for (row, level) in tabulation.scored_levels.iter().enumerate() {
        for axis in 0..rows.columns() {
            coordinates[(*level, axis)] = rows[(row, axis)];
        }
    }
    coordinates
}

pub fn build_model(
    active: &ActiveKeys,
    dataset: &Dataset,
    tabulation: &Tabulation,
    fit: &CaFit,
    level_coordinates: &Matrix,
) -> Fitted {
    let column_labels = &tabulation.labels[1];
    let column_coordinates = fit.columns.compute_standard_coordinates();
    match active {
        ActiveKeys::Variables(names) => models::build_crossed_scoring(
            dataset,
            names,
            (&tabulation.row_variable, level_coordinates),
            (column_labels, &column_coordinates),
        ),
        ActiveKeys::Subtable(_) => {
            models::build_profile_scoring(column_labels, &column_coordinates)
        }
    }
}
