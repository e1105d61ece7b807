//! The spec of each table that an exploratory factor analysis stores.

use crate::results::DiffPolicy::{Compared, Highlighted, Ignored};
use crate::results::Dimension::{Axis, LocalAxis, Named, Other, Variable};
use crate::results::Sign::{AxisNumber, ByColumn, FollowsAxis, IntervalLimit, Invariant};
use crate::results::{Disclosure, TableSpec};

pub const PATTERN: TableSpec = TableSpec {
    key: "pattern",
    rows: Variable,
    columns: Axis,
    sign: FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The rotated loadings, in the units of the analysed matrix.",
};

pub const STRUCTURE: TableSpec = TableSpec {
    key: "structure",
    rows: Variable,
    columns: Axis,
    sign: FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The structure matrix: the items' correlations, or covariances, with the factors.",
};

pub const STANDARDIZED_PATTERN: TableSpec = TableSpec {
    key: "standardized_pattern",
    rows: Variable,
    columns: Axis,
    sign: FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The loadings of the standardised items, if covariances were analysed.",
};

pub const FACTOR_CORRELATIONS: TableSpec = TableSpec {
    key: "factor_correlations",
    rows: Axis,
    columns: Axis,
    sign: FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: Highlighted,
    description: "The correlations between the factors.",
};

pub const UNROTATED: TableSpec = TableSpec {
    key: "unrotated",
    rows: Variable,
    columns: LocalAxis,
    sign: FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The loadings on the unrotated factors `U1`, `U2`, ...",
};

pub const ROTATION: TableSpec = TableSpec {
    key: "rotation",
    rows: LocalAxis,
    columns: Axis,
    sign: FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: Ignored,
    description: "The rotation matrix: `unrotated` times this is `pattern`.",
};

pub const VARIANCE: TableSpec = TableSpec {
    key: "variance",
    rows: Axis,
    columns: Named,
    sign: ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The variance that each factor explains.",
};

pub const RELIABILITY: TableSpec = TableSpec {
    key: "reliability",
    rows: Axis,
    columns: Named,
    sign: ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Highlighted,
    description: "The reliability of the items whose primary factor is each factor.",
};

pub const SCORE_WEIGHTS: TableSpec = TableSpec {
    key: "score_weights",
    rows: Variable,
    columns: Axis,
    sign: FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The factor score coefficients.",
};

pub const SCORE_QUALITY: TableSpec = TableSpec {
    key: "score_quality",
    rows: Axis,
    columns: Named,
    sign: ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The determinacy and the variance of the factor scores.",
};

pub const PATTERN_SE: TableSpec = TableSpec {
    key: "pattern_se",
    rows: Variable,
    columns: Axis,
    sign: Invariant,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The bootstrap standard errors of `pattern`.",
};

pub const PATTERN_LOWER: TableSpec = TableSpec {
    key: "pattern_lower",
    rows: Variable,
    columns: Axis,
    sign: IntervalLimit {
        opposite: "pattern_upper",
    },
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The lower 95% bootstrap confidence limits of `pattern`.",
};

pub const PATTERN_UPPER: TableSpec = TableSpec {
    key: "pattern_upper",
    rows: Variable,
    columns: Axis,
    sign: IntervalLimit {
        opposite: "pattern_lower",
    },
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The upper 95% bootstrap confidence limits of `pattern`.",
};

pub const FACTOR_CORRELATIONS_SE: TableSpec = TableSpec {
    key: "factor_correlations_se",
    rows: Axis,
    columns: Axis,
    sign: Invariant,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The bootstrap standard errors of `factor_correlations`.",
};

pub const FACTOR_CORRELATIONS_LOWER: TableSpec = TableSpec {
    key: "factor_correlations_lower",
    rows: Axis,
    columns: Axis,
    sign: IntervalLimit {
        opposite: "factor_correlations_upper",
    },
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The lower 95% bootstrap confidence limits of `factor_correlations`.",
};

pub const FACTOR_CORRELATIONS_UPPER: TableSpec = TableSpec {
    key: "factor_correlations_upper",
    rows: Axis,
    columns: Axis,
    sign: IntervalLimit {
        opposite: "factor_correlations_lower",
    },
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The upper 95% bootstrap confidence limits of `factor_correlations`.",
};

pub const VARIABLES: TableSpec = TableSpec {
    key: "variables",
    rows: Variable,
    columns: Named,
    sign: ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "Item statistics. `factor` is the number of the primary factor, and \
                  `alpha_without` is alpha if the item is deleted.",
};

pub const CANDIDATES: TableSpec = TableSpec {
    key: "candidates",
    rows: Other("Numbers of factors"),
    columns: Named,
    sign: ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The fit of each solution in `compare`.",
};

pub const CANDIDATE_FACTORS: TableSpec = TableSpec {
    key: "candidate_factors",
    rows: Variable,
    columns: Other("Numbers of factors"),
    sign: AxisNumber,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "For each candidate, the number of the retained factor that matches the item's \
                  primary factor. A factor without a match is numbered after the retained ones.",
};

pub const CORRELATION: TableSpec = TableSpec {
    key: "correlation",
    rows: Variable,
    columns: Variable,
    sign: Invariant,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The items' correlations, after any smoothing.",
};

pub const COVARIANCE: TableSpec = TableSpec {
    key: "covariance",
    rows: Variable,
    columns: Variable,
    sign: Invariant,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The items' covariances, if they were analysed.",
};

pub const RESIDUALS: TableSpec = TableSpec {
    key: "residuals",
    rows: Variable,
    columns: Variable,
    sign: Invariant,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The analysed matrix minus `reproduced`, with a zero diagonal.",
};

pub const REPRODUCED: TableSpec = TableSpec {
    key: "reproduced",
    rows: Variable,
    columns: Variable,
    sign: Invariant,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The model-implied matrix.",
};

pub const THRESHOLDS: TableSpec = TableSpec {
    key: "thresholds",
    rows: Variable,
    columns: Other("1, 2, ..."),
    sign: Invariant,
    disclosure: Disclosure::Aggregate,
    diff: Compared,
    description: "The thresholds of the ordinal items.",
};
