//! The observed and the implied means of a model that restricts them.

use super::SemResults;
use crate::analysis::sem::fit::MeanResidual;
use crate::results::DiffPolicy::Compared;
use crate::results::{Dimension, Disclosure, Recorder, ResultColumn, Sign, TableSpec};

const MEAN_RESIDUALS: TableSpec = TableSpec {
    key: "mean_residuals",
    rows: Dimension::Variable,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Screened,
    diff: Compared,
    description: "Where the model fixes or equates intercepts: the sample mean of each continuous \
                  variable, its implied mean, and their difference in sample standard deviations.",
};

pub(super) fn declare_mean_residuals(recorder: &mut Recorder<SemResults>) {
    let build_column = |key, get_value: fn(&MeanResidual) -> f64| {
        ResultColumn::new(key, Sign::Invariant, move |results: &SemResults| {
            results.stack_values(|group| Some(group.mean_residuals.iter().map(get_value).collect()))
        })
    };
    recorder.add_column_table(
        MEAN_RESIDUALS,
        |results| {
            let rows = results.list_group_rows(|group| {
                (results.model).select_names(group.mean_residuals.iter().map(|row| row.variable))
            });
            Some(rows).filter(|rows| !rows.is_empty())
        },
        [
            build_column("observed", |row| row.observed),
            build_column("implied", |row| row.implied),
            build_column("residual", |row| row.residual),
        ],
    );
}
