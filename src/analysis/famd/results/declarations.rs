//! The stored statistics and tables of a factor analysis of mixed data.

use super::FamdResults;
use crate::analysis::common::geometric::results::{declare_sample_size, define_axis_table};
use crate::results::{
    Declare, DiffPolicy, Dimension, Findings, Recorder, Sign, Structure, TableSpec,
};

const LOADINGS: TableSpec = define_axis_table(
    "loadings",
    Dimension::Variable,
    Sign::FollowsAxis,
    "The correlation of each numeric variable with each axis.",
);
const VARIABLE_CONTRIBUTIONS: TableSpec = define_axis_table(
    "variable_contributions",
    Dimension::Variable,
    Sign::Invariant,
    "Each numeric variable's contribution to each axis, in percent.",
);
const VARIABLE_COS2: TableSpec = define_axis_table(
    "variable_cos2",
    Dimension::Variable,
    Sign::Invariant,
    "Each numeric variable's squared cosines.",
);
const VARIABLE_LINKS: TableSpec = define_axis_table(
    "variable_links",
    Dimension::Variable,
    Sign::Invariant,
    "r² for a numeric variable, and η² for a categorical one. Each column sums to the axis's \
     inertia.",
);
const LEVEL_COORDINATES: TableSpec = define_axis_table(
    "level_coordinates",
    Dimension::Level,
    Sign::FollowsAxis,
    "Each level's mean scores.",
);
const LEVEL_CONTRIBUTIONS: TableSpec = define_axis_table(
    "level_contributions",
    Dimension::Level,
    Sign::Invariant,
    "Each level's contribution to each axis, in percent.",
);
const LEVEL_COS2: TableSpec = define_axis_table(
    "level_cos2",
    Dimension::Level,
    Sign::Invariant,
    "Each level's squared cosines.",
);
const LEVEL_V_TEST: TableSpec = define_axis_table(
    "level_v_test",
    Dimension::Level,
    Sign::FollowsAxis,
    "The v-test of each level's mean score.",
);

impl Declare for FamdResults {
    fn declare(recorder: &mut Recorder<Self>) {
        use DiffPolicy::Highlighted;

        declare_sample_size(&mut recorder.enter_part(|results| Some(&mut results.common.size)));
        recorder.add_statistic(
            "numeric_variables",
            "The number of active numeric variables.",
            |results| results.numeric_count,
        );
        recorder.add_statistic(
            "categorical_variables",
            "The number of active categorical variables.",
            |results| results.categorical_count,
        );
        recorder.add_statistic_with(
            Highlighted,
            "dimensions",
            "The number of retained axes.",
            |results| results.common.axes.len(),
        );
        recorder.add_statistic_with(
            Highlighted,
            "total_inertia",
            "The sum of the inertias of all axes.",
            |results| results.total_inertia,
        );
        recorder.include_part(|results| Some(&mut results.noise_test));
        recorder.include_part(|results| Some(&mut results.inertias));
        recorder.include_part(|results| Some(&mut results.frequencies));
        recorder.add_table(LOADINGS, |results| Some(&mut results.numeric.coordinates));
        recorder.add_table(VARIABLE_CONTRIBUTIONS, |results| {
            Some(&mut results.numeric.contributions)
        });
        recorder.add_table(VARIABLE_COS2, |results| Some(&mut results.numeric.cos2));
        recorder.add_table(VARIABLE_LINKS, |results| Some(&mut results.links));
        recorder.add_table(LEVEL_COORDINATES, |results| {
            Some(&mut results.levels.coordinates)
        });
        recorder.add_table(LEVEL_CONTRIBUTIONS, |results| {
            Some(&mut results.levels.contributions)
        });
        recorder.add_table(LEVEL_COS2, |results| Some(&mut results.levels.cos2));
        recorder.add_table(LEVEL_V_TEST, |results| Some(&mut results.level_v_tests));
        recorder.include_part(|results| Some(&mut results.common));
    }
}

/// The loadings of the numeric variables, then the coordinates of the levels.
pub fn read_structure(findings: &Findings) -> Structure {
    Structure::from_axis_tables(findings, &[LOADINGS, LEVEL_COORDINATES])
}
