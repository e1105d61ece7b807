//! The opening of a methods paragraph, which describes the data and its preparation.

use super::data::{describe_filters, describe_screening, describe_step, describe_weighting};
use crate::analysis::context::{ChapterContext, PlanView};
use crate::data::Reading;
use crate::data::options::Layout;
use crate::data::prepare::Change;
use crate::data::prepare::options::Filter;
use crate::document::sources::Methods;
use crate::i18n::{format_count, format_integer, quote_names, tr};

impl ChapterContext<'_> {
    /// Starts a methods paragraph with the data, its preparation and the analysis's row filters.
    ///
    /// `n` is the analysed sample size. `eligible_count` is the size before listwise deletion,
    /// where that is known.
    pub fn begin_methods(
        &self,
        filters: &[Filter],
        supplementary_filters: &[Filter],
        n: f64,
        eligible_count: Option<f64>,
    ) -> Methods {
        let data = self.run.plan.data;
        let mut paragraph = Methods::default();
        add_data_sentences(
            &mut paragraph,
            self.run.plan,
            self.run.reading,
            self.run.changes,
        );
        if !filters.is_empty() {
            paragraph.push_sentence(tr!(
                "The analysis was restricted to those for whom {}.",
                describe_filters(filters, data)
            ));
            if let Some(eligible_count) = eligible_count
                && eligible_count > n
                && supplementary_filters.is_empty()
            {
                paragraph.push_sentence(tr!(
                    "They numbered {}.",
                    format_integer(eligible_count as usize)
                ));
            }
        }
        if !supplementary_filters.is_empty() {
            let conditions = describe_filters(supplementary_filters, data);
            paragraph.push_sentence(tr!(
                "Those for whom {} were scored but not fitted.",
                conditions
            ));
        }
        paragraph
    }
}

/// Starts a methods paragraph with the sample, the exclusions and the recodes.
fn add_data_sentences(
    methods: &mut Methods,
    plan: PlanView,
    reading: &Reading,
    changes: &[Change],
) {
    let data = plan.data;
    let rows = format_count(reading.rows, "row");
    let variables = format_count(reading.rows, "variable");
    methods.push_sentence(match *data.layout {
        Layout::Rows if reading.files.len() > 1 => {
            tr!(
                "The data had {rows}, pooled from {}.",
                format_count(reading.files.len(), "file"),
                rows
            )
        }
        Layout::Rows => tr!("The data had {rows}.", rows),
        Layout::Table => {
            tr!(
                "The data were a table of {rows} and {}.",
                format_count(reading.columns - 1, "column"),
                rows
            )
        }
        Layout::Correlation => tr!(
            "The data were the correlation matrix of {variables}.",
            variables
        ),
        Layout::Covariance => tr!(
            "The data were the covariance matrix of {variables}.",
            variables
        ),
    });
    let mut codes: Vec<&str> = Vec::new();
    for missing in reading
        .missing
        .iter()
        .filter(|missing| missing.is_chosen() && !data.layout.is_matrix())
    {
        if !codes.contains(&missing.code.as_str()) {
            codes.push(&missing.code);
        }
    }
    let codes = (!codes.is_empty()).then(|| {
        tr!(
            "Answers coded {} were treated as missing.",
            quote_names(codes)
        )
    });
    let steps = plan
        .prepare
        .iter()
        .zip(changes)
        .map(|(step, change)| describe_step(step, change, data));
    for sentence in describe_weighting(data)
        .into_iter()
        .chain(codes)
        .chain(describe_screening(data, reading))
        .chain(steps)
    {
        methods.push_sentence(sentence);
    }
}
