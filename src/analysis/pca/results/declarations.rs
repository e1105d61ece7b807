//! The stored statistics and tables of a principal component analysis.

use super::{ComponentTables, PcaResults, RotationResults, VariableTable};
use crate::analysis::common::geometric::results::{
    declare_sample_size, define_axis_table, define_column_table,
};
use crate::results::{
    Declare, DiffPolicy, Dimension, Findings, Recorder, ResultColumn, Sign, Structure, TableSpec,
};

/// The spec of a table with a row for each variable and a column for each component.
const fn define_variable_table(
    key: &'static str,
    sign: Sign,
    description: &'static str,
) -> TableSpec {
    define_axis_table(key, Dimension::Variable, sign, description)
}

/// The spec of signed values on axes that may not be the retained components.
const fn define_local_table(key: &'static str, description: &'static str) -> TableSpec {
    TableSpec {
        columns: Dimension::LocalAxis,
        ..define_variable_table(key, Sign::FollowsAxis, description)
    }
}

const VARIABLES: TableSpec = define_column_table(
    "variables",
    Dimension::Variable,
    "The mean, the standard deviation and the communality of each active variable.",
);
const CORRELATION: TableSpec = TableSpec {
    columns: Dimension::Variable,
    ..define_variable_table(
        "correlation",
        Sign::Invariant,
        "The correlation matrix. It is not formed with over 300 variables and fewer rows than \
         variables.",
    )
};
const LOADINGS: TableSpec = define_variable_table(
    "loadings",
    Sign::FollowsAxis,
    "The eigenvectors times the square roots of their eigenvalues. After a rotation, the pattern \
     matrix.",
);
const CONTRIBUTIONS: TableSpec = define_variable_table(
    "variable_contributions",
    Sign::Invariant,
    "Each variable's contribution to each component, in percent.",
);
const COS2: TableSpec = define_variable_table(
    "variable_cos2",
    Sign::Invariant,
    "The squares of `variable_correlations`.",
);
const VARIABLE_CORRELATIONS: TableSpec = define_variable_table(
    "variable_correlations",
    Sign::FollowsAxis,
    "The correlations of the variables with the components.",
);
const CONTRIBUTION_COORDINATES: TableSpec = define_variable_table(
    "variable_contribution_coordinates",
    Sign::FollowsAxis,
    "The loadings with each column scaled to unit length, as in the contribution biplot.",
);
const SCORE_WEIGHTS: TableSpec = define_variable_table(
    "score_weights",
    Sign::FollowsAxis,
    "The score coefficients of the standardised variables or, on covariances, of the centred ones.",
);
const EIGENVECTORS: TableSpec = define_local_table(
    "eigenvectors",
    "The unit eigenvectors of the retained principal axes, before any rotation.",
);
const UNROTATED: TableSpec =
    define_local_table("unrotated", "With a rotation, the loadings before it.");
const VARIANCE: TableSpec = define_column_table(
    "variance",
    Dimension::Axis,
    "With a rotation, the variance of each rotated component and its percentage of the total.",
);
const STRUCTURE: TableSpec = define_variable_table(
    "structure",
    Sign::FollowsAxis,
    "With an oblique rotation, the structure matrix.",
);
const FACTOR_CORRELATIONS: TableSpec = TableSpec {
    diff: DiffPolicy::Highlighted,
    ..define_axis_table(
        "factor_correlations",
        Dimension::Axis,
        Sign::FollowsAxis,
        "With an oblique rotation, the correlations between the components.",
    )
};
const COMPARED_LOADINGS: TableSpec = define_local_table(
    "loadings_of_<n>",
    "The loadings for each number of components in `compare`.",
);

impl Declare for PcaResults {
    fn declare(recorder: &mut Recorder<Self>) {
        declare_sample_size(&mut recorder.enter_part(|results| Some(&mut results.common.size)));
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "variables",
            "The number of active variables.",
            |results| results.variables.names.len(),
        );
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "factors",
            "The number of retained components.",
            |results| results.common.axes.len(),
        );
        recorder.add_statistic(
            "total_variance",
            "The trace of the analysed matrix.",
            |results| results.total_variance,
        );
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "percent_kept",
            "The percentage of the total variance that the retained components explain.",
            |results| results.retained_percentage,
        );
        recorder.include_part(|results| Some(&mut results.variables));
        recorder.add_table(CORRELATION, |results| results.correlations.as_mut());
        recorder.include_part(|results| results.components.as_mut());
        recorder.add_numbered_tables(COMPARED_LOADINGS, |results| {
            results
                .compared_loadings
                .iter_mut()
                .map(|(count, table)| (*count, table))
                .collect()
        });
        recorder.include_part(|results| Some(&mut results.retention));
        recorder.include_part(|results| Some(&mut results.noise));
        recorder.include_part(|results| Some(&mut results.common));
    }
}

impl Declare for VariableTable {
    fn declare(recorder: &mut Recorder<Self>) {
        let columns = [
            ResultColumn::new("mean", Sign::Invariant, |table: &Self| {
                Some(table.means.clone())
            }),
            ResultColumn::new("sd", Sign::Invariant, |table: &Self| {
                Some(table.standard_deviations.clone())
            }),
            ResultColumn::new("communality", Sign::Invariant, |table: &Self| {
                Some(table.communalities.clone())
            })
            .with_expect_key("communality"),
        ];
        recorder.add_column_table(VARIABLES, |table| Some(table.names.clone()), columns);
    }
}

impl Declare for ComponentTables {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_table(LOADINGS, |tables| Some(&mut tables.loadings));
        recorder.add_table(CONTRIBUTIONS, |tables| Some(&mut tables.contributions));
        recorder.add_table(COS2, |tables| Some(&mut tables.cos2));
        recorder.add_table(VARIABLE_CORRELATIONS, |tables| {
            Some(&mut tables.correlations)
        });
        recorder.add_table(CONTRIBUTION_COORDINATES, |tables| {
            Some(&mut tables.contribution_coordinates)
        });
        recorder.add_table(SCORE_WEIGHTS, |tables| Some(&mut tables.score_weights));
        recorder.add_table(EIGENVECTORS, |tables| Some(&mut tables.eigenvectors));
        recorder.include_part(|tables| tables.rotation.as_mut());
    }
}

impl Declare for RotationResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "rotation_starts",
            "With a rotation, the number of starting points tried.",
            |rotation| rotation.start_count,
        );
        recorder.add_table(UNROTATED, |rotation| Some(&mut rotation.unrotated_loadings));
        let columns = [
            ResultColumn::new("variance", Sign::Invariant, |rotation: &Self| {
                Some(rotation.variances.clone())
            }),
            ResultColumn::new("percent", Sign::Invariant, |rotation: &Self| {
                Some(rotation.percentages.clone())
            })
            .with_diff(DiffPolicy::Highlighted),
        ];
        recorder.add_column_table(VARIANCE, |rotation| Some(rotation.labels.clone()), columns);
        recorder.add_table(STRUCTURE, |rotation| {
            Some(&mut rotation.oblique.as_mut()?.structure)
        });
        recorder.add_table(FACTOR_CORRELATIONS, |rotation| {
            Some(&mut rotation.oblique.as_mut()?.component_correlations)
        });
    }
}

/// The standardised loadings.
///
/// On covariances a loading is in its variable's unit, which the ratio of `variable_correlations`
/// to the structure matrix recovers.
pub fn read_structure(findings: &Findings) -> Structure {
    let Some(correlations) = findings.find_table(VARIABLE_CORRELATIONS) else {
        return Structure::from_axis_tables(findings, &[]);
    };
    let mut structure = Structure::from_axis_tables(findings, &[LOADINGS]);
    let loadings = &mut structure.table;
    let covariance_squares = findings
        .find_table(STRUCTURE)
        .unwrap_or(loadings)
        .values
        .row_sums_of_squares();
    let correlation_squares = correlations.values.row_sums_of_squares();
    let compute_scale =
        |row: usize| match (correlation_squares.get(row), covariance_squares.get(row)) {
            (Some(correlation), Some(covariance)) if *covariance > 0.0 => {
                (correlation / covariance).sqrt()
            }
            _ => 1.0,
        };
    loadings.values = loadings
        .values
        .scale_rows(&Vec::from_iter((0..loadings.rows.len()).map(compute_scale)));
    structure
}
