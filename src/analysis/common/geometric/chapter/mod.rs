//! The parts of a chapter that PCA, CA, MCA and FAMD share.

pub mod aids;
mod interpretation;
mod methods;

use indexmap::IndexMap;
pub use interpretation::describe_no_structure;

use super::plot_data::PlotData;
use super::results::GeometricResults;
use crate::analysis::common::report::questions::{has_words, quote_wording};
use crate::analysis::context::ChapterContext;
use crate::diagnostic::WarningList;
use crate::document::Section;
use crate::i18n::{format_count, format_integer, format_list, format_percent, quote_name, tr};

/// What the axes decompose, which decides how they are described.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AxisKind {
    /// The variance of numeric variables.
    Component,
    /// The inertia of a two-way table, whose rows and columns each account for the whole.
    ContingencyTable,
    /// The inertia of levels, with or without numeric variables.
    Multivariate,
}

#[derive(Clone, Copy)]
pub struct GeometricChapter<'a> {
    pub context: ChapterContext<'a>,
    pub results: &'a GeometricResults,
    pub plot_data: &'a PlotData,
    pub axis_kind: AxisKind,
    /// The p-value of the test that no two variables are related, in the kinds that have that test.
    pub association_p_value: Option<f64>,
    pub is_rotated: bool,
    pub has_parallel_analysis: bool,
}

impl<'a> GeometricChapter<'a> {
    /// The chapter of unrotated axes without a parallel analysis.
    pub fn new(
        context: ChapterContext<'a>,
        results: &'a GeometricResults,
        plot_data: &'a PlotData,
        axis_kind: AxisKind,
        association_p_value: Option<f64>,
    ) -> Self {
        Self {
            context,
            results,
            plot_data,
            axis_kind,
            association_p_value,
            is_rotated: false,
            has_parallel_analysis: false,
        }
    }

    /// The number of retained axes.
    pub fn axis_count(&self) -> usize {
        self.results.axes.len()
    }

    pub fn is_noise(&self) -> bool {
        self.context.warnings.indicates_noise()
    }

    /// "18 variables (n = 300)", without the parenthesis where n is unknown.
    pub fn format_variable_count(&self, variable_count: usize) -> String {
        let variables = format_count(variable_count, "variable");
        let n = self.results.size.n;
        if n.is_nan() {
            variables
        } else {
            format!("{variables} (n = {})", format_integer(n.round() as usize))
        }
    }

    /// The retained axes' share of the total inertia, as in "42.3%".
    pub fn format_retained_share(&self) -> String {
        format_percent(self.results.compute_retained_share())
    }

    /// The first sentence of the summary of an MCA or a FAMD.
    pub fn describe_retained_inertia(&self, variables: &str) -> String {
        tr!(
            "With {axes}, the analysis shows {} of the inertia of the {variables}.",
            self.format_retained_share(),
            axes = format_count(self.axis_count(), "axis"),
            variables
        )
    }
}

/// The empty section for maps. With `is_noise` it opens with a caution.
pub fn create_map_section(is_noise: bool) -> Section {
    let mut section = Section::new(tr!("Maps"));
    if is_noise {
        section.push_paragraph(tr!("A map always spreads its points to fill the page. \
                                    These show no more than chance would, so read no \
                                    pattern into them."));
    }
    section
}

/// A list of variables or levels. The question wording in `variable_labels` follows each variable's
/// first mention.
pub fn format_labels(
    labels: impl IntoIterator<Item = impl AsRef<str>>,
    variable_labels: &IndexMap<String, String>,
) -> String {
    let mut quoted_wordings = Vec::new();
    let mut items = Vec::new();
    for label in labels {
        let label = label.as_ref();
        // A level is `column=value`, and either part may contain `=`.
        let mut columns = [label]
            .into_iter()
            .chain(label.rmatch_indices('=').map(|(index, _)| &label[..index]));
        match columns.find_map(|column| variable_labels.get(column)) {
            Some(wording) if !quoted_wordings.contains(&wording) => {
                if has_words(wording) {
                    quoted_wordings.push(wording);
                }
                items.push(format!(
                    "{} {}",
                    quote_name(label),
                    quote_wording(wording, variable_labels)
                ));
            }
            _ => items.push(quote_name(label)),
        }
    }
    format_list(items)
}
