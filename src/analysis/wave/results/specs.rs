//! The spec of each table that a wave stores.

use crate::results::{DiffPolicy, Dimension, Disclosure, Sign, TableSpec};

pub const SCORE_COMPARISON: TableSpec = TableSpec {
    key: "score_comparison",
    rows: Dimension::Axis,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Highlighted,
    description: "The mean and standard deviation of the scores in both samples; the `difference` \
                  of the means, with Welch's 95% confidence interval and p-value; and the \
                  `shift`, which is that difference in standard deviations of the fitted sample.",
};

pub const VARIABLE_COMPARISON: TableSpec = TableSpec {
    key: "variable_comparison",
    rows: Dimension::Variable,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "The mean and standard deviation of each numeric variable in both samples, after \
                  the model's steps, and the `shift` of its mean in standard deviations of the \
                  fitted sample.",
};

pub const CONGRUENCE: TableSpec = TableSpec {
    key: "congruence",
    rows: Dimension::Axis,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "Tucker's congruence coefficient between `variable_correlations` and \
                  `fitted_variable_correlations`. It needs at least three numeric variables.",
};

pub const FITTED_CORRELATIONS: TableSpec = TableSpec {
    key: "fitted_variable_correlations",
    rows: Dimension::Variable,
    columns: Dimension::Axis,
    sign: Sign::FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "The correlation of each numeric variable with the scores in the fitted sample.",
};

pub const CORRELATIONS: TableSpec = TableSpec {
    key: "variable_correlations",
    description: "The correlation of each numeric variable with the scores in this wave.",
    ..FITTED_CORRELATIONS
};

/// The specs of the tables of a `GroupComparison`.
#[derive(Clone, Copy)]
pub struct GroupTables {
    pub comparison: TableSpec,
    pub fitted_positions: TableSpec,
    pub positions: TableSpec,
}

const fn define_position_table(
    key: &'static str,
    rows: Dimension,
    description: &'static str,
) -> TableSpec {
    TableSpec {
        key,
        rows,
        columns: Dimension::Axis,
        sign: Sign::FollowsAxis,
        disclosure: Disclosure::Screened,
        diff: DiffPolicy::Compared,
        description,
    }
}

pub const LEVEL_TABLES: GroupTables = GroupTables {
    comparison: TableSpec {
        key: "level_comparison",
        rows: Dimension::Level,
        columns: Dimension::Named,
        sign: Sign::ByColumn,
        disclosure: Disclosure::Aggregate,
        diff: DiffPolicy::Compared,
        description: "The percentage of each level, or of each column of a table of counts, in \
                      both samples, and the `difference` in percentage points.",
    },
    fitted_positions: define_position_table(
        "fitted_level_positions",
        Dimension::Level,
        "The mean scores of each level in the fitted sample; null for a withheld level.",
    ),
    positions: define_position_table(
        "level_positions",
        Dimension::Level,
        "The mean scores of each level in this wave; null for a withheld level.",
    ),
};

pub const CLUSTER_TABLES: GroupTables = GroupTables {
    comparison: TableSpec {
        key: "cluster_comparison",
        rows: Dimension::SavedCluster,
        columns: Dimension::Named,
        sign: Sign::ByColumn,
        disclosure: Disclosure::Aggregate,
        diff: DiffPolicy::Highlighted,
        description: "The percentage of each cluster in both samples, and the `difference` in \
                      percentage points.",
    },
    fitted_positions: define_position_table(
        "fitted_cluster_positions",
        Dimension::SavedCluster,
        "The mean scores of each cluster in the fitted sample; null for a withheld cluster.",
    ),
    positions: define_position_table(
        "cluster_positions",
        Dimension::SavedCluster,
        "The mean scores of each cluster in this wave; null for a withheld cluster.",
    ),
};

pub const ROW_COORDINATES: TableSpec = TableSpec {
    key: "row_coordinates",
    rows: Dimension::Level,
    columns: Dimension::Axis,
    sign: Sign::FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "The coordinates of the rows of a new table of counts.",
};
