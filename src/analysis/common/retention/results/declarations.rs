//! The stored statistics and tables of the retention rules.

use super::{RetentionResults, TestColumns};
use crate::results::{
    Declare, DiffPolicy, Dimension, Disclosure, Recorder, ResultColumn, Sign, TableSpec,
    build_numeric_labels,
};
use crate::stats::retention::options::Rule;

const EIGENVALUES: TableSpec = TableSpec {
    key: "eigenvalues",
    rows: Dimension::Other("1, 2, ..."),
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "The eigenvalues of the analysed matrix, with the criteria of the rules \
                  `parallel`, `ekc` and `map` where the plan has them.",
};

const RULES: TableSpec = TableSpec {
    key: "rules",
    rows: Dimension::Other("Retention rules"),
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "The number of factors or components that each rule retains, the deciding rule \
                  first.",
};

const LIKELIHOOD_TESTS: TableSpec = TableSpec {
    key: "likelihood_tests",
    rows: Dimension::Other("0, 1, ... factors"),
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "The maximum likelihood test of each number of factors, with the rule `bic` or \
                  `lr_test`.",
};

impl Declare for RetentionResults {
    fn declare(recorder: &mut Recorder<Self>) {
        let mut parallel = recorder.enter_part(|results| results.parallel.as_mut());
        parallel.add_statistic(
            "parallel_permuted",
            "1 if parallel analysis permuted the data, 0 if it drew normal data.",
            |parallel| parallel.is_permuted,
        );
        parallel.add_statistic(
            "parallel_replicates",
            "The number of random data sets in parallel analysis.",
            |parallel| parallel.replicate_count,
        );
        let build_column = |key, get_values: fn(&Self) -> Option<&Vec<f64>>| {
            ResultColumn::new(key, Sign::Invariant, move |results| {
                get_values(results).cloned()
            })
        };
        recorder.add_column_table(
            EIGENVALUES,
            |results| Some(build_numeric_labels(results.eigenvalues.len())),
            [
                build_column("eigenvalue", |results| Some(&results.eigenvalues)),
                build_column("percent", |results| Some(&results.percentages))
                    .with_diff(DiffPolicy::Highlighted),
                build_column("cumulative_percent", |results| {
                    Some(&results.cumulative_percentages)
                }),
                // The criteria are stored in the order of the plan's rules.
                build_column("parallel_threshold", |results| {
                    Some(&results.parallel.as_ref()?.thresholds)
                })
                .with_rank(|results| {
                    results.find_rule_index(|rule| matches!(rule, Rule::Parallel(_)))
                }),
                build_column("ekc_threshold", |results| results.ekc_thresholds.as_ref())
                    .with_rank(|results| results.find_rule_index(|rule| rule == Rule::Ekc)),
                build_column("map", |results| results.map_criteria.as_ref())
                    .with_rank(|results| results.find_rule_index(|rule| rule == Rule::Map)),
            ],
        );
        recorder.add_column_table(
            RULES,
            |results| {
                let labels = results
                    .rules
                    .iter()
                    .map(|result| results.format_rule_label(result.rule));
                (!results.rules.is_empty()).then(|| labels.collect())
            },
            [ResultColumn::new(
                "factors",
                Sign::Invariant,
                |results: &Self| {
                    Some(
                        results
                            .rules
                            .iter()
                            .map(|result| result.count as f64)
                            .collect(),
                    )
                },
            )],
        );
        recorder.add_column_table(
            LIKELIHOOD_TESTS,
            |results| {
                results
                    .likelihood_tests
                    .as_ref()
                    .map(TestColumns::build_count_labels)
            },
            TestColumns::declare_columns(|results: &Self| results.likelihood_tests.as_ref()),
        );
    }
}
