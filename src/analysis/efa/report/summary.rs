//! The summary of the chapter, which opens the report.

use super::ChapterWriter;
use crate::analysis::common::axes::SALIENT;
use crate::analysis::common::report::loadings::MAX_DESCRIBED_FACTORS;
use crate::analysis::common::report::questions::describe_item;
use crate::analysis::common::retention::report::format_rule_name;
use crate::analysis::efa::results::{ModelFit, SolutionResults};
use crate::diagnostic::{WarningCode, WarningList};
use crate::i18n::{
    capitalize_first, format_against_bound, format_count, format_integer, format_list,
    format_min_max, format_percent, quote_name, tr,
};

impl ChapterWriter<'_> {
    pub fn write_summary(&self) -> String {
        let n = self.results.sample.size.n;
        let mut items = format_count(self.results.items.len(), "item");
        if !n.is_nan() {
            items += &format!(" (n = {})", format_integer(n as usize));
        }
        let Some(solution) = &self.results.solution else {
            let rule = self
                .results
                .retention
                .deciding_rule
                .expect("a fixed number of factors is at least 1");
            let opening = tr!(
                "No factor was kept: {} finds none in the {items}.",
                format_rule_name(rule),
                items
            );
            return join_sentences([Some(opening), self.describe_count_range()]);
        };
        let factors = format_count(solution.get_factor_labels().len(), "factor");
        if !solution.has_converged {
            return tr!(
                "The fit of {kept} to the {items} did not converge, so there is no result to \
                 report.",
                kept = factors,
                items
            );
        }
        if self.is_noise() {
            return self.describe_weak_evidence(&items, &factors);
        }
        let opening = tr!(
            "A solution with {kept} explains {} of the variance of the {items}.",
            format_percent(solution.variance.common_share),
            kept = factors,
            items
        );
        if !solution.heywood_items.is_empty() {
            let caveat = tr!(
                "It has a Heywood case, so it is not admissible and should not be reported as it \
                 stands."
            );
            return format!("{opening} {caveat}");
        }
        join_sentences([
            Some(opening),
            self.describe_strongest_loadings(solution),
            describe_general_factor(solution),
            self.context
                .warnings
                .find_code(WarningCode::WeakFactor)
                .map(|warning| warning.message.clone()),
            Some(self.describe_retention_rule()),
            self.describe_count_range(),
            self.describe_excess_factors(),
            describe_failed_indices(&solution.fit),
            self.describe_alphas(solution),
        ])
    }

    /// Lists the criteria for and against the existence of a common factor.
    fn describe_weak_evidence(&self, items: &str, factors: &str) -> String {
        let matrix = &self.results.matrix;
        let beyond_noise_count = matrix.beyond_noise_count;
        let criteria = [
            (tr!("Bartlett's test"), matrix.rejects_sphericity()),
            (
                tr!("parallel analysis"),
                self.results
                    .retention
                    .parallel
                    .as_ref()
                    .map(|parallel| parallel.count > 0),
            ),
            (
                tr!("the size of the first eigenvalue"),
                beyond_noise_count
                    .is_finite()
                    .then_some(beyond_noise_count > 0.0),
            ),
        ];
        let [supporting, opposing] = [true, false].map(|is_supporting| {
            let agreeing = criteria
                .iter()
                .filter(|(_, finds_structure)| *finds_structure == Some(is_supporting));
            format_list(agreeing.map(|(criterion, _)| (*criterion).to_owned()))
        });
        if supporting.is_empty() {
            return tr!(
                "The {items} show no structure beyond what chance gives. A solution with {kept} \
                 was computed as the plan asks, but it is not a finding.",
                items,
                kept = factors
            );
        }
        tr!(
            "The evidence for a common factor in the {items} is mixed. For: {supporting}. \
             Against: {opposing}. A solution with {kept} was computed, but on this evidence it is \
             not a finding.",
            items,
            supporting,
            opposing,
            kept = factors
        )
    }

    /// Names one item for each factor if the items have wording to quote, and otherwise three.
    fn describe_strongest_loadings(&self, solution: &SolutionResults) -> Option<String> {
        let variable_labels = &self.context.dataset.labels;
        let max_item_count = if variable_labels.is_empty() { 3 } else { 1 };
        let mut phrases = Vec::new();
        for (factor, label) in solution.get_factor_labels().iter().enumerate() {
            let strongest = solution
                .list_salient_items(factor)
                .into_iter()
                .take(max_item_count);
            let items = Vec::from_iter(
                strongest.map(|item| describe_item(&self.results.items[item], variable_labels)),
            );
            if !items.is_empty() {
                phrases.push(tr!("{} on {}", format_list(items), quote_name(label)));
            }
        }
        let (phrases, ending) = match phrases.len() {
            0 => return None,
            1..=MAX_DESCRIBED_FACTORS => (&phrases[..], ""),
            _ => (
                &phrases[..MAX_DESCRIBED_FACTORS / 2],
                tr!(" The chapter describes the other factors."),
            ),
        };
        Some(
            tr!(
                "The strongest loadings are those of {}.",
                phrases.join("; ")
            ) + ending,
        )
    }

    fn describe_retention_rule(&self) -> String {
        let retention = &self.results.retention;
        match retention.deciding_rule {
            None => tr!("The plan fixed the number of factors.").to_owned(),
            Some(rule) => retention.describe_override().unwrap_or_else(|| {
                tr!(
                    "{} chose the number of factors.",
                    capitalize_first(&format_rule_name(rule))
                )
            }),
        }
    }

    /// `None` unless a rule in `compare` gives another count than `factors`.
    fn describe_count_range(&self) -> Option<String> {
        let retention = &self.results.retention;
        let (min, max) = retention.get_count_range();
        (min < max && retention.has_compared_rule()).then(|| {
            tr!(
                "It is not certain: the rules compared leave a range from {fewest} to {most}.",
                fewest = min,
                most = max
            )
        })
    }

    /// `None` unless more factors are retained than can be distinguished from noise.
    fn describe_excess_factors(&self) -> Option<String> {
        let signal_count = self.results.count_signal_eigenvalues()?;
        (signal_count < self.results.retention.retained_count).then(|| {
            tr!(
                "Of the eigenvalues, only {standing} stood out clearly from noise, so the \
                 evidence for more factors is weak.",
                standing = signal_count
            )
        })
    }

    /// `None` where alpha is not meaningful: the factors define no scales, or some items are not
    /// keyed alike.
    fn describe_alphas(&self, solution: &SolutionResults) -> Option<String> {
        if !solution.defines_scales() || self.context.warnings.has_code(WarningCode::UnreversedItem)
        {
            return None;
        }
        let alphas = &solution.reliability.alphas;
        let [min, max] = format_min_max(alphas.iter().copied())?;
        let mut text = if min == max {
            tr!("Alpha is {least}.", least = min)
        } else {
            tr!(
                "Alpha runs from {least} to {most}.",
                least = min,
                most = max
            )
        };
        if alphas.iter().any(|alpha| alpha.is_nan()) {
            text += tr!(" That leaves out the factors with fewer than two items.");
        }
        Some(text)
    }
}

/// `None` unless the solution is bifactor and some items do not load on its general factor.
pub fn describe_general_factor(solution: &SolutionResults) -> Option<String> {
    let item_count = solution.pattern.rows.len();
    let salient_count = solution.list_salient_items(0).len();
    (solution.is_bifactor && salient_count < item_count).then(|| {
        tr!(
            "The general factor has a loading of {SALIENT} or more on only {salient_count} of the \
             {item_count} items.",
            SALIENT,
            salient_count,
            item_count
        )
    })
}

fn describe_failed_indices(fit: &ModelFit) -> Option<String> {
    let failed = fit.list_failed_indices();
    let figures = failed.iter().map(|index| {
        format!(
            "{} = {}",
            index.name,
            format_against_bound(index.value, index.cutoff, 3)
        )
    });
    (!failed.is_empty()).then(|| {
        tr!(
            "The fit falls short of the usual rules of thumb, with {short}.",
            short = format_list(figures)
        )
    })
}

fn join_sentences(sentences: impl IntoIterator<Item = Option<String>>) -> String {
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}
