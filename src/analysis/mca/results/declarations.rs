//! The stored statistics and tables of a multiple correspondence analysis.

use super::{AxisTables, Inertia, McaResults};
use crate::analysis::common::geometric::results::{
    CloudSpecs, CloudTables, EIGENVALUES, InertiaTable, PointTable, declare_sample_size,
    define_axis_table, define_column_table,
};
use crate::results::{
    Declare, DiffPolicy, Dimension, Disclosure, Findings, Recorder, ResultColumn, Sign, Structure,
    TableSpec,
};

const ADJUSTED_EIGENVALUES: TableSpec = TableSpec {
    description: "The inertia of each axis under `method`, its percentage of the total, and its \
                  square root. The axes above 1/Q also have Benzécri's and Greenacre's \
                  percentages. `indicator_eigenvalue` is present under the methods `burt` and \
                  `adjusted`.",
    ..EIGENVALUES
};

pub const BURT: TableSpec = TableSpec {
    key: "burt",
    rows: Dimension::Level,
    columns: Dimension::Level,
    sign: Sign::Invariant,
    disclosure: Disclosure::Screened,
    diff: DiffPolicy::Compared,
    description: "The Burt table of weighted counts. It is withheld if a level is under \
                  `min_group_size`.",
};

const LEVELS: TableSpec = define_column_table(
    "levels",
    Dimension::Level,
    "Each active level's mass, distance from the centroid, and inertia.",
);
const LEVEL_CLOUD: CloudSpecs = CloudSpecs::new([
    "level_coordinates",
    "level_standard_coordinates",
    "level_contribution_coordinates",
    "level_contributions",
    "level_cos2",
]);
const LEVEL_V_TEST: TableSpec = define_axis_table(
    "level_v_test",
    Dimension::Level,
    Sign::FollowsAxis,
    "The v-test of each active level's mean score.",
);
const ETA2: TableSpec = define_axis_table(
    "eta2",
    Dimension::Variable,
    Sign::Invariant,
    "The squared correlation ratio η² of each variable with each axis, over its passive levels \
     too.",
);
const VARIABLE_CONTRIBUTIONS: TableSpec = define_axis_table(
    "variable_contributions",
    Dimension::Variable,
    Sign::Invariant,
    "The sum of the contributions of each variable's active levels, in percent.",
);

const PASSIVE_COORDINATES: TableSpec = TableSpec {
    key: "passive_coordinates",
    rows: Dimension::Level,
    columns: Dimension::Axis,
    sign: Sign::FollowsAxis,
    disclosure: Disclosure::Screened,
    diff: DiffPolicy::Compared,
    description: "The principal coordinates of the passive levels, by the transition formula.",
};

const PASSIVE_V_TEST: TableSpec = TableSpec {
    key: "passive_v_test",
    description: "The v-test of each passive level's mean score.",
    ..PASSIVE_COORDINATES
};

impl Declare for McaResults {
    fn declare(recorder: &mut Recorder<Self>) {
        use DiffPolicy::Highlighted;

        declare_sample_size(&mut recorder.enter_part(|results| Some(&mut results.common.size)));
        recorder.add_statistic_with(
            Highlighted,
            "variables",
            "Q, the number of active variables.",
            |results| results.variable_count,
        );
        recorder.add_statistic_with(
            Highlighted,
            "levels",
            "The number of active levels.",
            |results| results.active_level_count,
        );
        recorder.add_statistic(
            "passive_levels",
            "The number of passive levels.",
            |results| results.passive_level_count,
        );
        recorder.add_statistic_with(
            Highlighted,
            "dimensions",
            "The number of retained axes.",
            |results| results.common.axes.len(),
        );
        recorder.include_part(|results| Some(&mut results.inertia));
        recorder.include_part(|results| Some(&mut results.noise_test));
        recorder.include_part(|results| Some(&mut results.frequencies));
        recorder.add_table(BURT, |results| results.burt_table.as_mut());
        recorder.add_column_table(
            LEVELS,
            |results| Some(results.points.labels.clone()),
            PointTable::list_columns(|results: &Self| &results.points),
        );
        recorder.include_part(|results| results.axis_tables.as_mut());
        recorder.include_part(|results| Some(&mut results.common));
    }
}

impl Declare for Inertia {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "axes_above_average",
            "The number of axes whose inertia in the indicator matrix exceeds 1/Q.",
            |inertia| inertia.above_average_count,
        );
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "total_inertia",
            "The total inertia under `method`.",
            |inertia| inertia.total,
        );
        recorder.add_statistic(
            "adjusted_inertia",
            "Greenacre's adjusted total: Q / (Q − 1) times the inertia of the Burt table's \
             off-diagonal blocks.",
            |inertia| inertia.adjusted_total,
        );
        let adjusted_columns = [
            ResultColumn::new("benzecri_percent", Sign::Invariant, |inertia: &Self| {
                Some(inertia.benzecri_percentages.clone())
            }),
            ResultColumn::new("greenacre_percent", Sign::Invariant, |inertia: &Self| {
                Some(inertia.greenacre_percentages.clone())
            }),
            ResultColumn::new("indicator_eigenvalue", Sign::Invariant, |inertia: &Self| {
                inertia.indicator_eigenvalues.clone()
            }),
        ];
        recorder.add_column_table(
            ADJUSTED_EIGENVALUES,
            |inertia| Some(inertia.table.list_row_labels()),
            InertiaTable::list_columns(|inertia: &Self| &inertia.table)
                .into_iter()
                .chain(adjusted_columns),
        );
    }
}

impl Declare for AxisTables {
    fn declare(recorder: &mut Recorder<Self>) {
        CloudTables::declare(
            &mut recorder.enter_part(|tables| Some(&mut tables.levels)),
            &LEVEL_CLOUD,
        );
        recorder.add_table(LEVEL_V_TEST, |tables| Some(&mut tables.level_v_tests));
        recorder.add_table(ETA2, |tables| Some(&mut tables.eta2));
        recorder.add_table(VARIABLE_CONTRIBUTIONS, |tables| {
            Some(&mut tables.variable_contributions)
        });
        recorder.add_table(PASSIVE_COORDINATES, |tables| {
            Some(&mut tables.passive_levels.as_mut()?.coordinates)
        });
        recorder.add_table(PASSIVE_V_TEST, |tables| {
            Some(&mut tables.passive_levels.as_mut()?.v_tests)
        });
    }
}

/// The principal coordinates of the active levels, with their masses.
pub fn read_structure(findings: &Findings) -> Structure {
    Structure {
        masses: PointTable::read_masses(findings.find_table(LEVELS)).to_vec(),
        ..Structure::from_axis_tables(findings, &[LEVEL_CLOUD.coordinates])
    }
}
