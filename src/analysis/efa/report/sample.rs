//! The section on the sample and its missing answers.

use super::ChapterWriter;
use crate::analysis::common::association::results::MissingnessResults;
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::common::report::data::describe_filters;
use crate::analysis::common::report::sample::format_sample_size;
use crate::analysis::efa::results::RowResults;
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{format_decimal, format_integer, format_percent, tr, truncate_middle};
use crate::stats::association::options::Missing;

const MAX_PATTERN_LABEL_LENGTH: usize = 120;

impl ChapterWriter<'_> {
    pub fn write_sample(&self) -> Section {
        let mut section = Section::new(tr!("Sample"));
        let sample = &self.results.sample;
        let Some(rows) = &sample.rows else {
            section.push_paragraph(if sample.size.n.is_nan() {
                tr!(
                    "The plan does not give the number of people behind the matrix, so there are \
                     no tests."
                )
                .to_owned()
            } else {
                tr!(
                    "The matrix comes from {} people.",
                    format_sample_size(sample.size.n)
                )
            });
            return section;
        };
        let mut sentences = self.describe_filters();
        sentences.push(self.describe_missing_answers(rows));
        if self.is_weighted() {
            sentences.push(tr!(
                "With the weights, the effective sample size is {}. Rows of weight 0 are not \
                 counted.",
                format_decimal(sample.effective_n, 1)
            ));
        }
        section.push_paragraph(sentences.join(" "));
        if !rows.missingness.listed_patterns.is_empty() {
            section.push_table(self.tabulate_patterns(&rows.missingness));
        }
        section.push_table(self.tabulate_descriptives(&rows.missingness));
        section
    }

    fn describe_filters(&self) -> Vec<String> {
        let data = self.context.run.plan.data;
        let mut sentences = Vec::new();
        if !self.keys.common.filters.is_empty() {
            sentences.push(tr!(
                "Only the rows where {} are analysed.",
                describe_filters(&self.keys.common.filters, data)
            ));
        }
        let row_count = self.results.sample.supplementary_row_count;
        if row_count > 0 {
            let condition = describe_filters(&self.keys.supplementary.filters, data);
            sentences.push(if self.context.exports.scores.is_some() {
                tr!(
                    "The rows where {condition} ({}) are scored but not fitted.",
                    format_integer(row_count),
                    condition
                )
            } else {
                tr!(
                    "The rows where {condition} ({}) are not fitted.",
                    format_integer(row_count),
                    condition
                )
            });
        }
        sentences
    }

    fn describe_missing_answers(&self, rows: &RowResults) -> String {
        let sample = &self.results.sample;
        let n = format_sample_size(sample.size.n);
        if !sample.has_incomplete_rows() {
            return tr!("All {} people answered every item.", n);
        }
        let lacking = tr!(
            "Of {} people, at least one answer is missing for {} ({}).",
            format_sample_size(rows.eligible_count),
            format_sample_size(rows.missingness.incomplete_count),
            format_percent(rows.get_incomplete_share())
        );
        match self.keys.missing() {
            Missing::Listwise => tr!("{lacking} They are left out, which leaves {}.", n, lacking),
            Missing::Pairwise if self.is_weighted() => tr!(
                "{lacking} Each correlation uses everyone who answered both items, and tests use \
                 the smallest pair's effective sample size of {}.",
                format_sample_size(sample.test_n),
                lacking
            ),
            Missing::Pairwise => tr!(
                "{lacking} Each correlation uses everyone who answered both items, and tests use \
                 the smallest pair's n of {}.",
                format_sample_size(sample.test_n),
                lacking
            ),
            Missing::Fiml => {
                tr!(
                    "{lacking} Full-information maximum likelihood uses every answer of the {} \
                     who gave any.",
                    n,
                    lacking
                )
            }
        }
    }

    fn tabulate_patterns(&self, missingness: &MissingnessResults) -> ReportTable {
        let labels = missingness.format_pattern_labels();
        let labels = Vec::from_iter(
            labels
                .iter()
                .map(|label| truncate_middle(label, MAX_PATTERN_LABEL_LENGTH)),
        );
        ReportTable::new(
            tr!("The commonest patterns of missing answers."),
            tr!("Items missing"),
            &labels,
        )
        .with_numbers(
            tr!("People"),
            &missingness.list_pattern_sizes(),
            NumberFormat::Count,
        )
        .with_note(tr!(
            "Patterns in all: {}. Those of fewer than {} people are not listed.",
            format_integer(missingness.pattern_count),
            self.keys.supplementary.min_group_size()
        ))
    }

    fn tabulate_descriptives(&self, missingness: &MissingnessResults) -> ReportTable {
        let sample = &self.results.sample;
        let format = NumberFormat::for_magnitude(
            sample
                .deviations
                .iter()
                .copied()
                .fold(f64::INFINITY, f64::min),
        );
        let mut table = add_nonempty_columns(
            ReportTable::new(tr!("The items' answers."), tr!("Item"), &self.results.items),
            &[
                (tr!("Mean"), &sample.means, format),
                (tr!("SD"), &sample.deviations, format),
            ],
        );
        if missingness.pattern_count > 0 {
            table = table.with_numbers(
                tr!("Missing"),
                &missingness.missing_counts,
                NumberFormat::Count,
            );
        }
        table.into_collapsed()
    }
}
