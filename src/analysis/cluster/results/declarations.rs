//! The stored statistics and tables of a clustering.

use super::{ClusterResults, ClusterTable, LevelProfiles, VariableProfiles};
use crate::analysis::common::geometric::results::{declare_sample_size, define_column_table};
use crate::results::{
    Declare, DiffPolicy, Dimension, Disclosure, Findings, Recorder, ResultColumn, Sign, Structure,
    TableSpec, build_numeric_labels,
};

/// The spec of a table with a column for each cluster, which is blank for a small cluster.
const fn define_profile_table(
    key: &'static str,
    rows: Dimension,
    description: &'static str,
) -> TableSpec {
    TableSpec {
        key,
        rows,
        columns: Dimension::Axis,
        sign: Sign::Invariant,
        disclosure: Disclosure::ByCluster,
        diff: DiffPolicy::Compared,
        description,
    }
}

const CLUSTERS: TableSpec = TableSpec {
    diff: DiffPolicy::Highlighted,
    ..define_column_table(
        "clusters",
        Dimension::Axis,
        "Each cluster's unweighted size, weighted percentage, term of the within-cluster inertia, \
         and mean silhouette.",
    )
};

const CENTRES: TableSpec = TableSpec {
    key: "cluster_centres",
    rows: Dimension::Axis,
    columns: Dimension::SourceAxis,
    sign: Sign::FollowsAxis,
    disclosure: Disclosure::ByCluster,
    diff: DiffPolicy::Compared,
    description: "Each cluster's centroid on the axes that were clustered.",
};

const SILHOUETTES: TableSpec = define_column_table(
    "silhouettes",
    Dimension::Other("numbers of clusters"),
    "The mean silhouette for each number of clusters that was tried.",
);
const JOINS: TableSpec = define_column_table(
    "joins",
    Dimension::Other("joins, from the root"),
    "The increase in within-cluster inertia at each of the last 30 joins of Ward's tree.",
);
const LEVEL_V_TEST: TableSpec = define_profile_table(
    "level_v_test",
    Dimension::Level,
    "The v-test of each level's share of each cluster.",
);
const PERCENTAGES_OF_CLUSTER: TableSpec = define_profile_table(
    "cluster_level_percent",
    Dimension::Level,
    "The percentage of the cluster that has the level.",
);
const PERCENTAGES_OF_LEVEL: TableSpec = define_profile_table(
    "level_cluster_percent",
    Dimension::Level,
    "The percentage of the level that is in the cluster.",
);

const LEVEL_TOTALS: TableSpec = TableSpec {
    disclosure: Disclosure::Screened,
    ..define_column_table(
        "level_totals",
        Dimension::Level,
        "Each level's percentage over all clusters.",
    )
};

const VARIABLE_V_TEST: TableSpec = define_profile_table(
    "variable_v_test",
    Dimension::Variable,
    "The v-test of each numeric variable's mean in each cluster.",
);
const MEANS: TableSpec = define_profile_table(
    "cluster_means",
    Dimension::Variable,
    "Each numeric variable's mean in each cluster.",
);
const VARIABLE_TOTALS: TableSpec = define_column_table(
    "variable_totals",
    Dimension::Variable,
    "Each numeric variable's mean over all clusters, and its standard deviation with divisor n.",
);

impl Declare for ClusterResults {
    fn declare(recorder: &mut Recorder<Self>) {
        use DiffPolicy::Highlighted;

        declare_sample_size(&mut recorder.enter_part(|results| Some(&mut results.size)));
        recorder.add_statistic_with(
            Highlighted,
            "clusters",
            "The number of clusters.",
            |results| results.clusters.labels.len(),
        );
        recorder.add_statistic_with(
            Highlighted,
            "silhouette",
            "The mean silhouette.",
            |results| results.silhouette,
        );
        recorder.add_statistic(
            "chance_silhouette",
            "The highest mean silhouette in 19 uniform random samples with the variances of the \
             scores.",
            |results| results.chance_silhouette,
        );
        recorder.add_statistic_with(
            Highlighted,
            "total_inertia",
            "The total inertia on the axes that were clustered.",
            |results| results.total_inertia,
        );
        recorder.add_statistic("within_inertia", "The within-cluster inertia.", |results| {
            results.within_inertia
        });
        recorder.add_statistic_with(
            Highlighted,
            "between_percent",
            "The between-cluster inertia, as a percentage of the total.",
            |results| results.between_percentage,
        );
        recorder.include_part(|results| Some(&mut results.clusters));
        recorder.add_table(CENTRES, |results| Some(&mut results.centres));
        recorder.add_column_table(
            SILHOUETTES,
            |results| {
                Some(
                    results
                        .candidate_counts
                        .iter()
                        .map(usize::to_string)
                        .collect(),
                )
            },
            [ResultColumn::new(
                "silhouette",
                Sign::Invariant,
                |results: &Self| Some(results.candidate_silhouettes.clone()),
            )],
        );
        recorder.add_column_table(
            JOINS,
            |results| Some(build_numeric_labels(results.list_join_heights().len())),
            [ResultColumn::new(
                "height",
                Sign::Invariant,
                |results: &Self| Some(results.list_join_heights()),
            )],
        );
        recorder.include_part(|results| results.levels.as_mut());
        recorder.include_part(|results| results.variables.as_mut());
    }
}

impl Declare for ClusterTable {
    fn declare(recorder: &mut Recorder<Self>) {
        let columns = [
            ResultColumn::new("size", Sign::Invariant, |table: &Self| {
                Some(table.sizes.clone())
            })
            .with_expect_key("cluster_size"),
            ResultColumn::new("percent", Sign::Invariant, |table: &Self| {
                Some(table.percentages.clone())
            })
            .with_expect_key("cluster_percent")
            .with_diff(DiffPolicy::Highlighted),
            ResultColumn::new("within_inertia", Sign::Invariant, |table: &Self| {
                Some(table.within_inertias.clone())
            }),
            ResultColumn::new("silhouette", Sign::Invariant, |table: &Self| {
                Some(table.silhouettes.clone())
            }),
        ];
        recorder.add_column_table(CLUSTERS, |table| Some(table.labels.clone()), columns);
    }
}

impl Declare for LevelProfiles {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_table(LEVEL_V_TEST, |levels| Some(&mut levels.v_tests));
        recorder.add_table(PERCENTAGES_OF_CLUSTER, |levels| {
            Some(&mut levels.percentages_of_cluster)
        });
        recorder.add_table(PERCENTAGES_OF_LEVEL, |levels| {
            Some(&mut levels.percentages_of_level)
        });
        let column = ResultColumn::new("percent", Sign::Invariant, |levels: &Self| {
            Some(levels.overall_percentages.clone())
        })
        .with_diff(DiffPolicy::Highlighted);
        recorder.add_column_table(
            LEVEL_TOTALS,
            |levels| Some(levels.v_tests.rows.clone()),
            [column],
        );
    }
}

impl Declare for VariableProfiles {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_table(VARIABLE_V_TEST, |variables| Some(&mut variables.v_tests));
        recorder.add_table(MEANS, |variables| Some(&mut variables.means));
        let columns = [
            ResultColumn::new("mean", Sign::Invariant, |variables: &Self| {
                Some(variables.overall_means.clone())
            }),
            ResultColumn::new("sd", Sign::Invariant, |variables: &Self| {
                Some(variables.overall_deviations.clone())
            }),
        ];
        recorder.add_column_table(
            VARIABLE_TOTALS,
            |variables| Some(variables.v_tests.rows.clone()),
            columns,
        );
    }
}

/// The v-tests of the levels, then those of the numeric variables.
pub fn read_structure(findings: &Findings) -> Structure {
    let v_tests = Structure::from_axis_tables(findings, &[LEVEL_V_TEST, VARIABLE_V_TEST]);
    Structure {
        is_reversible: false,
        ..v_tests
    }
}
