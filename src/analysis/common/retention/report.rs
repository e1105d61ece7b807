//! The section and the methods sentences on the number of factors or components.

use super::results::{ParallelResults, RetentionResults, RuleResult, TestColumns};
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::document::figure::ScreePlot;
use crate::document::sources::Methods;
use crate::document::{Cell, NumberFormat, Picture, ReportTable, Section, sources};
use crate::i18n::{capitalize_first, format_count, format_integer, format_list, tr, translate};
use crate::numeric::round_to_ten_digits;
use crate::results::build_numeric_labels;
use crate::stats::retention::options::Rule;

/// The table of eigenvalues lists this many beyond the retained ones.
const EXTRA_EIGENVALUE_COUNT: usize = 3;

/// The name of `rule` inside a sentence.
pub fn format_rule_name(rule: Rule) -> String {
    match rule {
        Rule::Parallel(_) => tr!("parallel analysis").to_owned(),
        Rule::Kaiser => tr!("Kaiser's rule").to_owned(),
        Rule::Scree => tr!("the scree plot's elbow").to_owned(),
        Rule::Variance { share } => {
            tr!(
                "the rule of reaching {}% of the variance",
                round_to_ten_digits(100.0 * share)
            )
        }
        Rule::Map => tr!("Velicer's MAP").to_owned(),
        Rule::Ekc => tr!("the empirical Kaiser criterion").to_owned(),
        Rule::Bic => tr!("the lowest BIC").to_owned(),
        Rule::LrTest => tr!("the sequence of likelihood-ratio tests").to_owned(),
    }
}

impl RetentionResults {
    pub fn write_section(&self) -> Section {
        let plural = translate(&format!("{}s", self.noun)).to_owned();
        let mut section = Section::new(tr!("Number of {plural}", plural));
        section.push_paragraph(match self.deciding_rule {
            None => tr!(
                "The plan fixes the number at {kept}.",
                kept = self.retained_count
            ),
            Some(rule) => self.describe_override().unwrap_or_else(|| {
                tr!(
                    "{} gives {}. {}",
                    capitalize_first(&format_rule_name(rule)),
                    format_count(self.retained_count, self.noun),
                    self.explain_rule(rule)
                )
            }),
        });
        section.push_figure(
            "scree",
            tr!(
                "The eigenvalues of the matrix analysed: the variance along each of its main \
                 directions. Filled points are kept. Where the curve levels off, what remains is \
                 mostly noise."
            ),
            self.draw_scree_plot(),
        );
        section.push_table(self.tabulate_eigenvalues());
        if self.has_compared_rule() {
            section.push_paragraph(if self.do_rules_agree() {
                tr!(
                    "Every rule in the comparison agrees with {kept}.",
                    kept = self.retained_count
                )
            } else {
                tr!(
                    "The rules do not all give this number. Compare the solutions, and prefer the \
                     one that can be interpreted."
                )
                .to_owned()
            });
            section.push_table(self.tabulate_rules(&plural));
        }
        if let Some(tests) = &self.likelihood_tests {
            let caption = tr!("Maximum likelihood tests of each number of factors.");
            section.push_table(tests.add_to(ReportTable::new(
                caption,
                tr!("Factors"),
                &tests.build_count_labels(),
            )));
        }
        section
    }

    /// Adds the sentences on how the count was chosen.
    pub fn write_methods(&self, methods: &mut Methods) {
        let retained = format_count(self.retained_count, self.noun);
        let mut cited_rules = Vec::new();
        for result in &self.rules {
            let source = match result.rule {
                Rule::Parallel(_) => Some(&sources::HORN_1965),
                Rule::Kaiser => Some(&sources::KAISER_1960),
                Rule::Scree => Some(&sources::RAICHE_2013),
                Rule::Map => Some(&sources::VELICER_1976),
                Rule::Ekc => Some(&sources::BRAEKEN_2017),
                Rule::Variance { .. } | Rule::Bic | Rule::LrTest => None,
            };
            cited_rules.push((
                methods.append_citation(format_rule_name(result.rule), source),
                result,
            ));
        }
        methods.push_sentence(if self.deciding_rule.is_some() {
            let (citation, _) = cited_rules.remove(0);
            self.describe_override().unwrap_or_else(|| {
                tr!(
                    "{} led to {kept}.",
                    capitalize_first(&citation),
                    kept = retained
                )
            })
        } else {
            tr!("The solution was fixed at {kept}.", kept = retained)
        });
        if !cited_rules.is_empty() {
            let describe_result = |(citation, result): (String, &RuleResult)| {
                if result.rejects_every_count {
                    tr!("{} rejected every number that could be tested", citation)
                } else {
                    tr!("{} gave {}", citation, result.count)
                }
            };
            methods.push_sentence(tr!(
                "For comparison, {}.",
                format_list(cited_rules.into_iter().map(describe_result))
            ));
        }
        if let Some(parallel) = &self.parallel {
            methods.push_sentence(tr!(
                "Parallel analysis used percentile {} of {} {}.",
                parallel.percentile,
                format_integer(parallel.replicate_count),
                describe_random_data(parallel)
            ));
        }
    }

    /// Says why `retained_count` is not simply the deciding rule's count. `None` when it is, or is
    /// fixed.
    pub fn describe_override(&self) -> Option<String> {
        let rule = capitalize_first(&format_rule_name(self.deciding_rule?));
        let retained = format_count(self.retained_count, self.noun);
        if self.rules[0].rejects_every_count {
            return Some(tr!(
                "{} rejected every number that could be tested; the solution has {}.",
                rule,
                retained
            ));
        }
        (self.requested_count > self.retained_count).then(|| {
            let requested = format_count(self.requested_count, self.noun);
            tr!(
                "{} gave {}, but the variables can identify only {}.",
                rule,
                requested,
                retained
            )
        })
    }

    fn explain_rule(&self, rule: Rule) -> String {
        let explanation = match rule {
            Rule::Parallel(_) => {
                let parallel = self
                    .parallel
                    .as_ref()
                    .expect("a `parallel` rule has results");
                return tr!(
                    "It keeps eigenvalues until one fails to exceed percentile {} of those from \
                     {} {}.",
                    parallel.percentile,
                    format_integer(parallel.replicate_count),
                    describe_random_data(parallel)
                );
            }
            Rule::Kaiser => {
                tr!("It keeps the eigenvalues above their mean, and tends to keep too many.")
            }
            Rule::Scree => tr!(
                "It keeps eigenvalues above their mean for as long as each lies above the line \
                 through the later ones."
            ),
            Rule::Variance { .. } => {
                tr!("That share is of the total variance, before anything is extracted.")
            }
            Rule::Map => tr!(
                "It keeps the number of components that leaves the smallest partial correlations."
            ),
            Rule::Ekc => {
                tr!(
                    "It keeps eigenvalues until one fails to exceed what noise could give in a \
                     sample of this size."
                )
            }
            Rule::Bic => tr!(
                "It weighs each maximum likelihood solution's misfit against its number of \
                 parameters."
            ),
            Rule::LrTest => {
                tr!(
                    "It keeps the first number that is not rejected at 0.05, and keeps too many \
                     in large samples."
                )
            }
        };
        explanation.to_owned()
    }

    fn draw_scree_plot(&self) -> Picture {
        let parallel = self.parallel.as_ref();
        ScreePlot {
            title: tr!("Scree plot").to_owned(),
            value_title: tr!("Eigenvalue").to_owned(),
            index_title: capitalize_first(translate(self.noun)),
            values: self.eigenvalues.clone(),
            thresholds: parallel
                .map(|parallel| parallel.thresholds.clone())
                .unwrap_or_default(),
            threshold_name: parallel
                .map(|parallel| {
                    tr!(
                        "Random data, percentile {percentile}",
                        percentile = parallel.percentile
                    )
                })
                .unwrap_or_default(),
            reference: Some((self.mean_eigenvalue, tr!("Kaiser's line").to_owned())),
            retained_count: self.retained_count,
        }
        .draw_picture()
    }

    fn tabulate_eigenvalues(&self) -> ReportTable {
        let row_count = self
            .eigenvalues
            .len()
            .min(self.retained_count + EXTRA_EIGENVALUE_COUNT);
        let parallel_thresholds = self
            .parallel
            .as_ref()
            .map_or(&[][..], |parallel| &parallel.thresholds);
        let groups =
            Vec::from_iter((0..row_count).map(|index| usize::from(index >= self.retained_count)));
        add_nonempty_columns(
            ReportTable::new(
                tr!("The leading eigenvalues."),
                tr!("Number"),
                &build_numeric_labels(row_count),
            ),
            &[
                (tr!("Eigenvalue"), &self.eigenvalues, NumberFormat::Fixed(3)),
                (
                    tr!("% of variance"),
                    &self.percentages,
                    NumberFormat::Fixed(1),
                ),
                (
                    tr!("Cumulative %"),
                    &self.cumulative_percentages,
                    NumberFormat::Fixed(1),
                ),
                (
                    tr!("Random data"),
                    parallel_thresholds,
                    NumberFormat::Fixed(3),
                ),
                (
                    tr!("Empirical Kaiser"),
                    self.ekc_thresholds.as_deref().unwrap_or_default(),
                    NumberFormat::Fixed(3),
                ),
                (
                    "MAP",
                    self.map_criteria.as_deref().unwrap_or_default(),
                    NumberFormat::Fixed(4),
                ),
            ],
        )
        .with_row_groups(&groups)
    }

    fn tabulate_rules(&self, plural_noun: &str) -> ReportTable {
        let names = Vec::from_iter(
            self.rules
                .iter()
                .map(|result| capitalize_first(&format_rule_name(result.rule))),
        );
        let counts = Vec::from_iter(self.rules.iter().map(|result| result.count as f64));
        let explanations = self.rules.iter().map(|result| {
            Cell::from_text(if let Rule::Parallel(_) = result.rule {
                tr!("It compares the eigenvalues with those of random data.").to_owned()
            } else if result.rejects_every_count {
                tr!("It rejects every number that could be tested, so this is only a lower bound.")
                    .to_owned()
            } else {
                self.explain_rule(result.rule)
            })
        });
        ReportTable::new(tr!("What each rule keeps."), tr!("Rule"), &names)
            .with_numbers(capitalize_first(plural_noun), &counts, NumberFormat::Count)
            .with_column(tr!("How"), explanations)
    }
}

fn describe_random_data(parallel: &ParallelResults) -> &'static str {
    if parallel.is_permuted {
        tr!("random data sets made by shuffling each column")
    } else {
        tr!("random data sets of independent normal variables")
    }
}

impl TestColumns {
    /// Appends the columns to `table`, which has a row for each test.
    pub fn add_to(&self, table: ReportTable) -> ReportTable {
        add_nonempty_columns(
            table,
            &[
                ("χ²", &self.chi_square, NumberFormat::Fixed(1)),
                (tr!("df"), &self.df, NumberFormat::Count),
                ("p", &self.p_value, NumberFormat::PValue),
                ("RMSEA", &self.rmsea, NumberFormat::Fixed(3)),
                ("BIC", &self.bic, NumberFormat::Fixed(1)),
            ],
        )
    }
}
