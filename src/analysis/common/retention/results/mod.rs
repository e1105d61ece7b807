//! The eigenvalues, the count that each retention rule gives, and the warning about the deciding
//! rule.

mod declarations;

use crate::config::spanned::get_keyword;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, quote_name, tr, translate};
use crate::numeric::compute_cumulative_sums;
use crate::results::{ResultColumn, Sign};
use crate::stats::fit_indices::{ChiSquareTest, SIGNIFICANCE_LEVEL};
use crate::stats::retention::options::{RandomData, Rule};
use crate::stats::retention::{Decision, RuleOutcome};

/// What [`RetentionResults`] is computed from.
pub struct RetentionInput<'a> {
    pub decision: &'a Decision,
    /// Every eigenvalue of the analysed matrix, in descending order.
    pub eigenvalues: &'a [f64],
    /// The number of leading eigenvalues to store.
    pub stored_count: usize,
    /// The threshold of Kaiser's rule.
    pub mean_eigenvalue: f64,
    /// The number of axes in the solution, which may be less than `decision.count`.
    pub retained_count: usize,
    /// The sample size of the likelihood-ratio tests.
    pub test_n: f64,
    /// "factor" or "component".
    pub noun: &'static str,
}

pub struct RetentionResults {
    /// "factor" or "component", untranslated.
    pub noun: &'static str,
    /// `None` where the plan fixes the count.
    pub deciding_rule: Option<Rule>,
    /// The count that the plan or the deciding rule asks for, before any cap.
    pub requested_count: usize,
    pub retained_count: usize,
    pub mean_eigenvalue: f64,
    pub eigenvalues: Vec<f64>,
    pub percentages: Vec<f64>,
    pub cumulative_percentages: Vec<f64>,
    /// The first parallel analysis.
    pub parallel: Option<ParallelResults>,
    /// The empirical Kaiser criterion for each eigenvalue.
    pub ekc_thresholds: Option<Vec<f64>>,
    /// The mean squared partial correlation after 1, 2, ... components.
    pub map_criteria: Option<Vec<f64>>,
    /// Each distinct rule, the deciding one first.
    pub rules: Vec<RuleResult>,
    /// The tests of 0, 1, ... factors.
    pub likelihood_tests: Option<TestColumns>,
}

pub struct ParallelResults {
    /// The number of eigenvalues that it retains.
    pub count: usize,
    pub percentile: f64,
    pub is_permuted: bool,
    pub replicate_count: usize,
    /// The percentile of each random eigenvalue.
    pub thresholds: Vec<f64>,
}

impl ParallelResults {
    /// `None` for the outcome of another rule.
    fn new(outcome: &RuleOutcome, stored_count: usize) -> Option<Self> {
        let Rule::Parallel(settings) = outcome.rule else {
            return None;
        };
        Some(Self {
            count: outcome.count,
            percentile: settings.percentile,
            is_permuted: outcome.random_data? == RandomData::Permutation,
            replicate_count: outcome.replicates?,
            thresholds: outcome.criteria[..stored_count].to_vec(),
        })
    }
}

pub struct RuleResult {
    pub rule: Rule,
    pub count: usize,
    /// Whether it is the likelihood-ratio rule and rejected every model, so that `count` is only a
    /// lower bound.
    pub rejects_every_count: bool,
}

/// The likelihood-ratio tests of a series of solutions.
pub struct TestColumns {
    pub chi_square: Vec<f64>,
    pub df: Vec<f64>,
    pub p_value: Vec<f64>,
    pub rmsea: Vec<f64>,
    pub bic: Vec<f64>,
}

impl TestColumns {
    pub fn new(tests: &[ChiSquareTest], n: f64) -> Self {
        Self {
            chi_square: tests.iter().map(|test| test.chi_square).collect(),
            df: tests.iter().map(|test| test.df).collect(),
            p_value: tests.iter().map(|test| test.compute_p_value()).collect(),
            rmsea: tests
                .iter()
                .map(|test| test.compute_rmsea(n - 1.0))
                .collect(),
            bic: tests.iter().map(|test| test.compute_bic(n)).collect(),
        }
    }

    /// "0", "1", ...: the factor counts of a series that starts at the null model.
    pub(super) fn build_count_labels(&self) -> Vec<String> {
        (0..self.df.len()).map(|count| count.to_string()).collect()
    }

    /// The stored columns of the tests that `get_tests` returns.
    pub fn declare_columns<R: 'static>(get_tests: fn(&R) -> Option<&Self>) -> [ResultColumn<R>; 5] {
        let build_column = |key, get_values: fn(&Self) -> &Vec<f64>| {
            ResultColumn::new(key, Sign::Invariant, move |results| {
                get_tests(results).map(get_values).cloned()
            })
        };
        [
            build_column("chi_square", |tests| &tests.chi_square),
            build_column("df", |tests| &tests.df),
            build_column("p_value", |tests| &tests.p_value),
            build_column("rmsea", |tests| &tests.rmsea),
            build_column("bic", |tests| &tests.bic),
        ]
    }
}

impl RetentionResults {
    pub fn new(input: RetentionInput) -> Self {
        let RetentionInput {
            decision,
            stored_count,
            ..
        } = input;
        let total: f64 = input.eigenvalues.iter().sum();
        let eigenvalues = input.eigenvalues[..stored_count].to_vec();
        let percentages = Vec::from_iter(eigenvalues.iter().map(|value| 100.0 * value / total));
        let likelihood_tests = decision
            .outcomes
            .iter()
            .map(|outcome| &outcome.tests)
            .filter(|tests| !tests.is_empty())
            .max_by_key(|tests| tests.len())
            .map(|tests| TestColumns::new(tests, input.test_n));
        let accepts_some_count = likelihood_tests.as_ref().is_some_and(|tests| {
            tests
                .p_value
                .iter()
                .any(|p_value| *p_value >= SIGNIFICANCE_LEVEL)
        });
        let rules = decision.outcomes.iter().map(|outcome| RuleResult {
            rule: outcome.rule,
            count: outcome.count,
            rejects_every_count: outcome.rule == Rule::LrTest && !accepts_some_count,
        });
        let find_outcome = |rule: Rule| {
            decision
                .outcomes
                .iter()
                .find(|outcome| outcome.rule == rule)
        };
        Self {
            noun: input.noun,
            deciding_rule: decision.deciding_rule,
            requested_count: decision.count,
            retained_count: input.retained_count,
            mean_eigenvalue: input.mean_eigenvalue,
            eigenvalues,
            cumulative_percentages: compute_cumulative_sums(&percentages),
            percentages,
            parallel: decision
                .outcomes
                .iter()
                .find_map(|outcome| ParallelResults::new(outcome, stored_count)),
            ekc_thresholds: find_outcome(Rule::Ekc).map(|outcome| outcome.criteria.clone()),
            map_criteria: find_outcome(Rule::Map)
                .map(|outcome| outcome.criteria.iter().skip(1).copied().collect()),
            rules: rules.collect(),
            likelihood_tests,
        }
    }

    /// The index of the first of `rules` that matches, or their number if none does.
    fn find_rule_index(&self, is_match: fn(Rule) -> bool) -> usize {
        self.rules
            .iter()
            .position(|result| is_match(result.rule))
            .unwrap_or(self.rules.len())
    }

    /// Whether `compare` has a rule other than the deciding one.
    pub fn has_compared_rule(&self) -> bool {
        self.rules.len() > usize::from(self.deciding_rule.is_some())
    }

    pub fn do_rules_agree(&self) -> bool {
        self.rules
            .iter()
            .all(|result| result.count == self.retained_count && !result.rejects_every_count)
    }

    /// The minimum and the maximum of `retained_count` and the counts of the rules.
    pub fn get_count_range(&self) -> (usize, usize) {
        let counts = self.rules.iter().map(|result| result.count);
        (
            counts.clone().fold(self.retained_count, usize::min),
            counts.fold(self.retained_count, usize::max),
        )
    }

    /// The warning that the deciding rule retains nothing, or more than the variables can identify.
    pub fn build_warning(&self) -> Option<Warning> {
        let deciding_rule = self.deciding_rule?;
        let rule = quote_name(deciding_rule.get_keyword());
        if self.requested_count == 0 {
            let message = if matches!(deciding_rule, Rule::Parallel(_) | Rule::Ekc | Rule::LrTest) {
                tr!(
                    "The rule {rule} keeps no {}: by its standard the variables share no more \
                     than chance would give.",
                    translate(self.noun),
                    rule
                )
            } else {
                tr!("The rule {rule} keeps no {}.", translate(self.noun), rule)
            };
            let advice = tr!(
                "Check that the variables are meant to measure something in common. To look at a \
                 solution anyway, give `factors` a number."
            );
            return Some(Warning::new(
                WarningCode::NoFactors,
                Vec::new(),
                message,
                advice,
            ));
        }
        if self.requested_count <= self.retained_count {
            return None;
        }
        let message = tr!(
            "The rule {rule} asks for {}, but these variables can identify only {kept}, which is \
             the number kept.",
            format_count(self.requested_count, self.noun),
            rule,
            kept = self.retained_count
        );
        let advice = tr!("Add variables, or choose the number by another rule.");
        Some(Warning::new(
            WarningCode::CappedFactors,
            Vec::new(),
            message,
            advice,
        ))
    }

    /// A rule's row label. It includes the settings only where the plan has two rules of that kind.
    fn format_rule_label(&self, rule: Rule) -> String {
        let is_unique = self
            .rules
            .iter()
            .filter(|other| other.rule.get_keyword() == rule.get_keyword())
            .count()
            == 1;
        match rule {
            Rule::Variance { share } if !is_unique => format!("variance {share}"),
            Rule::Parallel(settings) if !is_unique => {
                let replicates = settings
                    .replicates
                    .map_or_else(String::new, |replicates| format!(" {replicates}"));
                format!(
                    "parallel {} {}{replicates}",
                    get_keyword(&settings.random_data),
                    settings.percentile
                )
            }
            _ => rule.get_keyword(),
        }
    }
}
