//! The number of factors that each retention rule gives. Only the requested rules are computed.

pub mod eigenvalue_rules;
pub mod options;
pub mod parallel;

pub use eigenvalue_rules::{compute_empirical_kaiser_bounds, compute_max_null_eigenvalue};
use options::{Factors, RandomData, RetentionOptions, Rule};
pub use parallel::resolve_parallel;

use super::association::{Answers, Association};
use super::fit_indices::{ChiSquareTest, SIGNIFICANCE_LEVEL};
use crate::numeric::find_max_index;
use crate::progress::Progress;
use crate::stats::association::options::Correlation;

/// The input of the retention rules.
pub struct RuleInput<'a> {
    pub association: &'a Association,
    pub correlation: Correlation,
    /// Of the whole matrix analysed, in descending order.
    pub eigenvalues: &'a [f64],
    /// The rows behind the matrix, where there are any.
    pub answers: Option<&'a Answers>,
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

/// Returns the maximum likelihood test of a number of factors, or `None` if they are not
/// identified.
pub type FactorTest<'a> = &'a dyn Fn(usize) -> Option<ChiSquareTest>;

/// The count that one rule gives, with the statistics behind it.
#[derive(Clone, Debug)]
pub struct RuleOutcome {
    pub rule: Rule,
    pub count: usize,
    /// What each eigenvalue had to exceed, for parallel analysis and the empirical Kaiser
    /// criterion. For MAP, the mean squared partial correlation with 0, 1, 2, ... components
    /// partialled out.
    pub criteria: Vec<f64>,
    /// The tests of 0, 1, 2, ... factors that the rule computed.
    pub tests: Vec<ChiSquareTest>,
    /// The kind of random data that parallel analysis used.
    pub random_data: Option<RandomData>,
    /// The replicates that parallel analysis drew.
    pub replicates: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Decision {
    /// The number that `factors` asks for, before any cap.
    pub count: usize,
    /// `None` where the count is fixed.
    pub deciding_rule: Option<Rule>,
    /// Every rule in `factors` and `compare`, in that order.
    pub outcomes: Vec<RuleOutcome>,
}

pub fn decide_factor_count(
    options: &RetentionOptions,
    input: &RuleInput,
    test_factors: FactorTest,
) -> Decision {
    let outcomes = Vec::from_iter(
        options
            .list_distinct_rules()
            .into_iter()
            .map(|rule| apply_rule(rule, input, test_factors)),
    );
    match options.factors {
        Factors::Fixed(count) => Decision {
            count,
            deciding_rule: None,
            outcomes,
        },
        Factors::Rule(rule) => Decision {
            count: outcomes[0].count,
            deciding_rule: Some(rule),
            outcomes,
        },
    }
}

fn apply_rule(rule: Rule, input: &RuleInput, test_factors: FactorTest) -> RuleOutcome {
    let values = input.eigenvalues;
    let association = input.association;
    let build_outcome = |count: usize| RuleOutcome {
        rule,
        count,
        criteria: Vec::new(),
        tests: Vec::new(),
        random_data: None,
        replicates: None,
    };
    let count_exceeding = |values: &[f64], bounds: Vec<f64>| {
        let count = values
            .iter()
            .zip(&bounds)
            .take_while(|(value, bound)| value > bound)
            .count();
        RuleOutcome {
            criteria: bounds,
            ..build_outcome(count)
        }
    };
    match rule {
        Rule::Kaiser => build_outcome(eigenvalue_rules::count_above_mean(values)),
        Rule::Scree => build_outcome(eigenvalue_rules::count_optimal_coordinates(values)),
        Rule::Variance { share } => {
            build_outcome(eigenvalue_rules::count_to_reach_share(values, share))
        }
        Rule::Parallel(settings) => {
            let (thresholds, resolved) = parallel::compute_thresholds(settings, input);
            RuleOutcome {
                random_data: Some(resolved.random_data),
                replicates: resolved.replicates,
                ..count_exceeding(values, thresholds)
            }
        }
        Rule::Ekc => {
            let values = association.correlations.eigenvalues();
            count_exceeding(
                &values,
                eigenvalue_rules::compute_empirical_kaiser_bounds(
                    &values,
                    association.compute_equivalent_n(),
                ),
            )
        }
        Rule::Map => {
            let criteria = eigenvalue_rules::compute_average_partials(&association.correlations);
            let count = find_minimum_index(criteria.iter().copied());
            RuleOutcome {
                criteria,
                ..build_outcome(count)
            }
        }
        Rule::LrTest => {
            // With no degrees of freedom left there is no p-value, and no larger model either.
            let tests = run_tests_until(test_factors, |tests| {
                tests[tests.len() - 1].compute_p_value() >= SIGNIFICANCE_LEVEL
            });
            let count = tests
                .iter()
                .take_while(|test| test.compute_p_value() < SIGNIFICANCE_LEVEL)
                .count();
            RuleOutcome {
                tests,
                ..build_outcome(count)
            }
        }
        Rule::Bic => {
            let find_best = |tests: &[ChiSquareTest]| {
                find_minimum_index(
                    tests
                        .iter()
                        .map(|test| test.compute_bic(association.test_n)),
                )
            };
            let tests = run_tests_until(test_factors, |tests| {
                tests.len() > find_best(tests) + MAX_MODELS_WITHOUT_IMPROVEMENT
            });
            let count = find_best(&tests);
            RuleOutcome {
                tests,
                ..build_outcome(count)
            }
        }
    }
}

/// The search for the lowest BIC ends once this many larger models in a row have not improved on
/// it.
const MAX_MODELS_WITHOUT_IMPROVEMENT: usize = 4;

fn run_tests_until(
    test_factors: FactorTest,
    is_done: impl Fn(&[ChiSquareTest]) -> bool,
) -> Vec<ChiSquareTest> {
    let mut tests = Vec::new();
    while let Some(test) = test_factors(tests.len()) {
        tests.push(test);
        if is_done(&tests) {
            break;
        }
    }
    tests
}

fn find_minimum_index(values: impl Iterator<Item = f64>) -> usize {
    find_max_index(values.map(|value| -value)).unwrap_or(0)
}
