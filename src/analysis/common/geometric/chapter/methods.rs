//! The shared parts of the methods paragraph and of the conventions.

use super::GeometricChapter;
use crate::analysis::common::geometric::options::OutputKeys;
use crate::analysis::common::keys::CommonKeys;
use crate::analysis::common::report::{conventions, sample};
use crate::analysis::common::supplementary::options::Supplementary;
use crate::diagnostic::{WarningCode, WarningList};
use crate::document::sources::Methods;
use crate::document::{Section, sources};
use crate::i18n::tr;

impl GeometricChapter<'_> {
    /// Starts the paragraph with the data and the sample. `is_listwise` is false if incomplete rows
    /// are fitted too.
    pub fn begin_methods(
        &self,
        keys: &CommonKeys,
        supplementary: &Supplementary,
        is_listwise: bool,
    ) -> Methods {
        let size = self.results.size;
        let incomplete_count = self
            .results
            .row_counts
            .map(|counts| counts.incomplete_count);
        let eligible_count = incomplete_count.map(|count| size.n + count);
        let mut methods = self.context.begin_methods(
            &keys.filters,
            &supplementary.filters,
            size.n,
            eligible_count,
        );
        if is_listwise && let Some(incomplete_count) = incomplete_count {
            methods.push_sentence(sample::describe_listwise_deletion(size.n, incomplete_count));
        }
        if self.context.run.plan.data.weight.is_some() {
            methods.push_sentence(sample::describe_effective_size(self.results.effective_n));
        }
        methods
    }

    /// Ends the paragraph with the noise test, the rule of interpretation and the supplementary
    /// variables.
    pub fn end_methods(&self, mut methods: Methods) -> Section {
        if self.association_p_value.is_some() && self.results.beyond_noise_count > 0.0 {
            let source = methods.cite_source(&sources::BRAEKEN_2017);
            methods.push_sentence(tr!(
                "The axes were compared with noise by a test of independence and the empirical \
                 Kaiser criterion {source}.",
                source
            ));
        }
        if self.axis_count() > 0 {
            if self.is_noise() {
                methods.push_sentence(tr!(
                    "The axes could not be told from noise, and were not interpreted."
                ));
            } else if !self.context.warnings.has_code(WarningCode::NotConverged) {
                let source = methods.cite_source(&sources::LE_ROUX_2010);
                methods.push_sentence(tr!(
                    "Axes were interpreted from the contributions above the average {source}.",
                    source
                ));
            }
        }
        self.results.supplementary.write_methods(&mut methods);
        methods.into_section()
    }

    /// The appendix: `kind_conventions`, then the shared ones. Each sentence comes with whether it
    /// applies.
    pub fn write_conventions(
        &self,
        output: &OutputKeys,
        kind_conventions: &[(bool, &str)],
    ) -> Section {
        let is_tested = self.association_p_value.is_some_and(f64::is_finite);
        let shared_conventions = [
            (
                !output.names.is_empty(),
                tr!("A named axis is signed so that its first marker is positive."),
            ),
            (
                true,
                tr!(
                    "Contributions are percentages, and cos² is taken over all the axes, kept or \
                     not."
                ),
            ),
            (
                self.context.run.plan.data.weight.is_some(),
                tr!("Tests use Kish's effective sample size."),
            ),
            (
                is_tested,
                tr!(
                    "The test that no two variables are related sums the chi-squares of all the \
                     pairs, and is judged at the 1% level."
                ),
            ),
            (
                is_tested && self.results.beyond_noise_count > 0.0,
                tr!(
                    "The first axis stands out from noise if that test rejects, or if its \
                     eigenvalue passes the 99th percentile of Tracy and Widom's law. Later ones \
                     must pass the empirical Kaiser criterion, and parallel analysis if it was \
                     run."
                ),
            ),
        ];
        conventions::write_section(kind_conventions.iter().copied().chain(shared_conventions))
    }

    /// The section on the supplementary variables. `caution` follows its first sentence.
    pub fn write_supplementary_section(&self, caution: &str) -> Section {
        self.results
            .supplementary
            .write_section(self.context.warnings, caution)
    }
}
