//! Compares two results with the schemas of the registered kinds, and describes the differences.

mod analysis;

use std::fmt;

use crate::analysis::registry::find_stored_schema;
use crate::document::Section;
use crate::i18n::{
    capitalize_first, count_distinguishing_decimals, format_decimal, format_integer, format_list,
    quote_name, quote_names, select_plural,
};
use crate::render::terse;
use crate::results::Results;
use crate::results::diff::{Comparison, Fate, Tolerance, Turnover, WarningChange, compare_results};

impl Results {
    /// The changes from these results to `new`. The sign, the order and the name of an axis do not
    /// count as changes.
    pub fn compare(&self, new: &Self, tolerance: Tolerance) -> Comparison {
        compare_results(self, new, tolerance, find_stored_schema)
    }
}

impl Comparison {
    /// The main change in each analysis that differs, in a sentence each.
    pub fn headlines(&self) -> Vec<String> {
        let mut lines = self.describe_data_changes();
        for change in self
            .analyses
            .iter()
            .filter(|change| change.fate != Fate::Same)
        {
            lines.push(format!(
                "In {}: {}",
                quote_name(&change.name),
                analysis::write_headline(change)
            ));
        }
        lines
    }

    /// Whether the plan, the data or the version differed, in a sentence each.
    pub fn causes(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let mut unchanged = Vec::new();
        let [old_version, new_version] = &self.inputs.versions;
        let version_change = (old_version != new_version).then(|| {
            format!(
                "The version of factorplan went from {} to {}.",
                quote_name(old_version),
                quote_name(new_version)
            )
        });
        for (input, sentence) in [
            (
                "the plan",
                self.inputs
                    .plan_differs
                    .then(|| "The plan differs.".to_owned()),
            ),
            ("the data", self.describe_file_changes()),
            ("the version", version_change),
        ] {
            match sentence {
                Some(sentence) => sentences.push(sentence),
                None => unchanged.push(input.to_owned()),
            }
        }
        if !unchanged.is_empty() {
            let verb = select_plural(unchanged.len(), "is", "are");
            sentences.push(format!(
                "{} {verb} the same.",
                capitalize_first(&format_list(unchanged))
            ));
        }
        sentences
    }

    /// The comparison as Markdown, for a pull request. `Display` gives it as plain text.
    pub fn markdown(&self) -> String {
        terse::render_markdown(&self.write_sections())
    }

    fn describe_file_changes(&self) -> Option<String> {
        let inputs = &self.inputs;
        let mut clauses = Vec::new();
        for (files, verb) in [
            (&inputs.changed_files, "changed"),
            (&inputs.files.added, "came"),
            (&inputs.files.removed, "went"),
        ] {
            if !files.is_empty() {
                clauses.push(format!("{} {verb}", quote_names(files)));
            }
        }
        let caveat = if !self.differs && inputs.files.is_empty() {
            " Other line ends, or a column that the plan does not use, can do that."
        } else {
            ""
        };
        (!clauses.is_empty()).then(|| format!("The data differs: {}.{caveat}", clauses.join("; ")))
    }

    fn describe_data_changes(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for change in &self.rows {
            let [old, new] = format_value_pair(change.old, change.new);
            let stage = if change.name == "rows_read" {
                "read"
            } else {
                "left after `prepare`"
            };
            lines.push(format!("The rows {stage} went from {old} to {new}."));
        }
        lines.extend(describe_warning_changes(&self.warnings));
        lines
    }

    fn write_sections(&self) -> Vec<Section> {
        let conclusion = if self.differs {
            "the findings differ"
        } else {
            "the findings are the same"
        };
        let tolerance = format!(
            "Numbers within {} of each other count as the same.",
            self.tolerance
        );
        let mut overview = Section::new(format!("{}: {conclusion}", quote_name(&self.plan)));
        overview.push_list([self.causes(), self.describe_data_changes(), vec![tolerance]].concat());
        [overview]
            .into_iter()
            .chain(self.analyses.iter().map(analysis::write_section))
            .collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&terse::render_text(&self.write_sections()))
    }
}

fn describe_warning_changes(warnings: &Turnover<WarningChange>) -> Vec<String> {
    let mut lines = Vec::new();
    for (prefix, changes) in [
        ("New warning:", &warnings.added),
        ("No longer warned:", &warnings.removed),
    ] {
        for WarningChange { code, subjects } in changes {
            lines.push(if subjects.is_empty() {
                format!("{prefix} {}.", quote_name(code))
            } else {
                format!(
                    "{prefix} {} about {}.",
                    quote_name(code),
                    quote_names(subjects)
                )
            });
        }
    }
    lines
}

/// Formats two numbers with enough decimals to distinguish them.
fn format_value_pair(old: Option<f64>, new: Option<f64>) -> [String; 2] {
    let is_count = [old, new]
        .iter()
        .flatten()
        .all(|value| value.fract() == 0.0 && (0.0..1e15).contains(value));
    let decimals = old
        .zip(new)
        .map_or(3, |(old, new)| count_distinguishing_decimals(old, new, 3));
    [old, new].map(|value| match value {
        Some(value) if is_count => format_integer(value as usize),
        Some(value) => format_decimal(value, decimals),
        None => "none".to_owned(),
    })
}
