//! The stored statistics and tables of the supplementary variables.

use super::{CovariateResults, GroupResults, SupplementaryResults};
use crate::results::{
    Declare, DiffPolicy, Dimension, Disclosure, Recorder, ResultColumn, Sign, TableSpec,
};

/// The spec of a table with a row for each published level and a column for each axis.
const fn define_level_table(key: &'static str, sign: Sign, description: &'static str) -> TableSpec {
    TableSpec {
        key,
        rows: Dimension::Level,
        columns: Dimension::Axis,
        sign,
        disclosure: Disclosure::Screened,
        diff: DiffPolicy::Compared,
        description,
    }
}

const COORDINATES: TableSpec = TableSpec {
    diff: DiffPolicy::Highlighted,
    ..define_level_table(
        "supplementary_coordinates",
        Sign::FollowsAxis,
        "The mean scores of the supplementary levels. In an `mca` they are on the scale of the \
         active levels.",
    )
};

const LOWER: TableSpec = define_level_table(
    "supplementary_lower",
    Sign::IntervalLimit {
        opposite: "supplementary_upper",
    },
    "The lower 95% confidence limits of `supplementary_coordinates`.",
);
const UPPER: TableSpec = define_level_table(
    "supplementary_upper",
    Sign::IntervalLimit {
        opposite: "supplementary_lower",
    },
    "The upper 95% confidence limits of `supplementary_coordinates`.",
);
const MEANS: TableSpec = define_level_table(
    "supplementary_means",
    Sign::FollowsAxis,
    "On the axes of an `mca` only: the mean scores of the supplementary levels.",
);
const MEANS_LOWER: TableSpec = define_level_table(
    "supplementary_means_lower",
    Sign::IntervalLimit {
        opposite: "supplementary_means_upper",
    },
    "The lower 95% confidence limits of `supplementary_means`.",
);
const MEANS_UPPER: TableSpec = define_level_table(
    "supplementary_means_upper",
    Sign::IntervalLimit {
        opposite: "supplementary_means_lower",
    },
    "The upper 95% confidence limits of `supplementary_means`.",
);
const V_TEST: TableSpec = define_level_table(
    "supplementary_v_test",
    Sign::FollowsAxis,
    "The test values of the supplementary levels.",
);

const LEVELS: TableSpec = TableSpec {
    key: "supplementary_levels",
    rows: Dimension::Level,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Screened,
    diff: DiffPolicy::Compared,
    description: "The size of each supplementary level.",
};

const ETA2: TableSpec = TableSpec {
    key: "supplementary_eta2",
    rows: Dimension::Variable,
    columns: Dimension::Axis,
    sign: Sign::Invariant,
    disclosure: Disclosure::Screened,
    diff: DiffPolicy::Highlighted,
    description: "The correlation ratio (η²) of each categorical supplementary variable with the \
                  scores.",
};

const P_VALUE: TableSpec = TableSpec {
    key: "supplementary_p_value",
    rows: Dimension::Variable,
    columns: Dimension::Axis,
    sign: Sign::Invariant,
    disclosure: Disclosure::Screened,
    diff: DiffPolicy::Compared,
    description: "The p-value of the F test of equal mean scores, for each categorical \
                  supplementary variable.",
};

const NUMERIC: TableSpec = TableSpec {
    key: "supplementary_numeric",
    rows: Dimension::Variable,
    columns: Dimension::Axis,
    sign: Sign::FollowsAxis,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Highlighted,
    description: "The correlations of the numeric supplementary variables with the scores.",
};

const VARIABLES: TableSpec = TableSpec {
    key: "supplementary_variables",
    rows: Dimension::Variable,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "The sample size of each numeric supplementary variable.",
};

impl Declare for SupplementaryResults {
    fn declare(recorder: &mut Recorder<Self>) {
        declare_id_count(recorder);
        recorder.include_part(|results| results.groups.as_mut());
        recorder.include_part(|results| results.covariates.as_mut());
    }
}

impl SupplementaryResults {
    /// As `declare`, for an analysis that leaves `groups` empty.
    pub fn declare_numeric(recorder: &mut Recorder<Self>) {
        declare_id_count(recorder);
        recorder.include_part(|results| results.covariates.as_mut());
    }
}

fn declare_id_count(recorder: &mut Recorder<SupplementaryResults>) {
    recorder.add_statistic(
        "distinct_ids",
        "With supplementary variables, the number of ids, if some have several rows.",
        |results| results.distinct_id_count,
    );
}

impl Declare for GroupResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_table(COORDINATES, |groups| {
            Some(&mut groups.coordinates.estimates)
        });
        recorder.add_table(LOWER, |groups| Some(&mut groups.coordinates.lower));
        recorder.add_table(UPPER, |groups| Some(&mut groups.coordinates.upper));
        recorder.add_table(MEANS, |groups| Some(&mut groups.means.as_mut()?.estimates));
        recorder.add_table(MEANS_LOWER, |groups| {
            Some(&mut groups.means.as_mut()?.lower)
        });
        recorder.add_table(MEANS_UPPER, |groups| {
            Some(&mut groups.means.as_mut()?.upper)
        });
        recorder.add_table(V_TEST, |groups| Some(&mut groups.v_tests));
        recorder.add_column_table(
            LEVELS,
            |groups| Some(groups.v_tests.rows.clone()),
            [ResultColumn::new("n", Sign::Invariant, |groups: &Self| {
                Some(groups.level_sizes.clone())
            })],
        );
        recorder.add_table(ETA2, |groups| Some(&mut groups.eta2));
        recorder.add_table(P_VALUE, |groups| Some(&mut groups.p_values));
    }
}

impl Declare for CovariateResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_table(NUMERIC, |covariates| Some(&mut covariates.correlations));
        recorder.add_column_table(
            VARIABLES,
            |covariates| Some(covariates.correlations.rows.clone()),
            [ResultColumn::new(
                "n",
                Sign::Invariant,
                |covariates: &Self| Some(covariates.sample_sizes.clone()),
            )],
        );
    }
}
