//! The spec of each table that a structural equation model stores.

use crate::results::DiffPolicy::{Compared, Highlighted};
use crate::results::{Dimension, Disclosure, Sign, TableSpec};

pub const PARAMETERS: TableSpec = TableSpec {
    key: "parameters",
    rows: Dimension::Parameter,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Highlighted,
    description: "The estimates, labelled as in lavaan: `f =~ item`, `outcome ~ predictor`, `a ~~ \
                  b`, `item ~1`, and an item's thresholds `t1`, `t2` and so on. The limits are \
                  those of 95% Wald intervals, or percentiles with `bootstrap`. \
                  `z` and `p_value` test the unstandardised \
                  estimate. A standardised residual covariance is a residual correlation.",
};

pub const EXPLAINED: TableSpec = TableSpec {
    key: "explained",
    rows: Dimension::VariableOrAxis,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The R² of each indicator and outcome.",
};

pub const PATTERN: TableSpec = TableSpec {
    key: "pattern",
    rows: Dimension::VariableOrAxis,
    columns: Dimension::Axis,
    sign: Sign::FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The standardised loadings of each indicator.",
};

pub const FACTOR_CORRELATIONS: TableSpec = TableSpec {
    key: "factor_correlations",
    rows: Dimension::Axis,
    columns: Dimension::Axis,
    sign: Sign::FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: Highlighted,
    description: "The model-implied correlations of the factors.",
};

pub const RELIABILITY: TableSpec = TableSpec {
    key: "reliability",
    rows: Dimension::Axis,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Highlighted,
    description: "Each factor's number of indicators, omega, average variance extracted, and \
                  omega with no item reversed. A bifactor model also has `omega_hierarchical`.",
};

pub const HTMT: TableSpec = TableSpec {
    key: "htmt",
    rows: Dimension::Axis,
    columns: Dimension::Axis,
    sign: Sign::Invariant,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The heterotrait-monotrait ratios. Absent with one factor, and in a bifactor \
                  model.",
};

pub const RESIDUALS: TableSpec = TableSpec {
    key: "residuals",
    rows: Dimension::Variable,
    columns: Dimension::Variable,
    sign: Sign::Invariant,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The sample covariances minus the implied ones, divided by the sample standard \
                  deviations.",
};

pub const MODIFICATION_INDICES: TableSpec = TableSpec {
    key: "modification_indices",
    rows: Dimension::Parameter,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The 1,000 largest modification indices, unscaled, with their expected parameter \
                  changes.",
};

pub const GROUPS: TableSpec = TableSpec {
    key: "groups",
    rows: Dimension::Level,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Screened,
    diff: Compared,
    description: "With `group`, the sample size of each group. A multigroup model also has each \
                  group's term of the unscaled `chi_square`, and the rows of its other tables end \
                  in ` [level]`.",
};

pub const INVARIANCE: TableSpec = TableSpec {
    key: "invariance",
    rows: Dimension::Other("Steps of invariance"),
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Highlighted,
    description: "With `group`, the fit measures of each step, and its differences from the \
                  previous step. The differences are scaled under MLR and WLSMV. A step without a \
                  solution has a row of nulls.",
};

pub const GROUP_LOADINGS: TableSpec = TableSpec {
    key: "group_loadings",
    rows: Dimension::Parameter,
    columns: Dimension::Level,
    sign: Sign::FollowsAxis,
    disclosure: Disclosure::Screened,
    diff: Compared,
    description: "The standardised loadings in each group, from the configural model.",
};

pub const FACTOR_MEANS: TableSpec = TableSpec {
    key: "factor_means",
    rows: Dimension::AxisAndGroup,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Screened,
    diff: Highlighted,
    description: "The differences of the factor means from the reference group's, from the scalar \
                  model. The columns are those of `parameters`.",
};
