//! The paragraph for a paper's methods section.

use super::scores::get_score_method_name;
use super::{ChapterWriter, wlsmv};
use crate::analysis::common::report::loadings::add_rotation_sentence;
use crate::analysis::common::report::sample::{self, format_sample_size};
use crate::analysis::efa::fit::ReplicateCounts;
use crate::analysis::efa::results::{RowResults, SolutionResults};
use crate::document::sources::Methods;
use crate::document::{Section, sources};
use crate::i18n::{format_count, format_decimal, format_integer, quote_names, tr};
use crate::results::select_labels;
use crate::stats::association::options::{Correlation, Missing};
use crate::stats::extraction::Method;

impl ChapterWriter<'_> {
    pub fn write_methods(&self) -> Section {
        let Self {
            keys,
            results,
            context,
        } = *self;
        let rows = results.sample.rows.as_ref();
        let mut methods = context.begin_methods(
            &keys.common.filters,
            &keys.supplementary.filters,
            results.sample.size.n,
            rows.map(|rows| rows.eligible_count),
        );
        if let Some(rows) = rows {
            self.add_sample_sentences(&mut methods, rows);
        }
        self.add_matrix_sentences(&mut methods);
        results.retention.write_methods(&mut methods);
        if let Some(solution) = &results.solution {
            self.add_estimation_sentences(&mut methods, solution);
            self.add_evaluation_sentences(&mut methods, solution);
        }
        results.supplementary.write_methods(&mut methods);
        methods.into_section()
    }

    fn add_sample_sentences(&self, methods: &mut Methods, rows: &RowResults) {
        let sample = &self.results.sample;
        let is_pairwise = self.keys.missing() == Missing::Pairwise && sample.has_incomplete_rows();
        methods.push_sentence(if is_pairwise {
            let [n, smallest] = [sample.size.n, sample.test_n].map(format_sample_size);
            if self.is_weighted() {
                tr!(
                    "Missing answers were deleted pairwise (n = {n}; the smallest pair's \
                     effective n, {smallest}).",
                    n,
                    smallest
                )
            } else {
                tr!(
                    "Missing answers were deleted pairwise (n = {n}; smallest pair, {smallest}).",
                    n,
                    smallest
                )
            }
        } else if self.keys.missing() == Missing::Fiml && sample.has_incomplete_rows() {
            sample::describe_fiml(sample.size.n)
        } else {
            sample::describe_listwise_deletion(sample.size.n, rows.missingness.incomplete_count)
        });
        if self.is_weighted() {
            let effective_n = sample.effective_n;
            methods.push_sentence(
                if self.results.matrix.has_sphericity_test() && !is_pairwise {
                    sample::describe_effective_size(effective_n)
                } else {
                    tr!(
                        "Kish's effective sample size was {}.",
                        format_decimal(effective_n, 1)
                    )
                },
            );
        }
    }

    fn add_matrix_sentences(&self, methods: &mut Methods) {
        let matrix = &self.results.matrix;
        let source = match *self.keys.correlation {
            Correlation::Polychoric => Some(&sources::OLSSON_1979),
            Correlation::Mixed => Some(&sources::OLSSON_1982),
            _ => None,
        };
        let matrix_name = methods.append_citation(self.get_matrix_name(), source);
        methods.push_sentence(tr!(
            "An exploratory factor analysis was run on {}, from their {matrix}.",
            format_count(self.results.items.len(), "item"),
            matrix = matrix_name
        ));
        if let Some(smoothing) = matrix.smoothing {
            methods.push_sentence(tr!(
                "The matrix was not positive definite and was smoothed, which changed no \
                 correlation by more than {change}.",
                change = format_decimal(smoothing.largest_change, 3)
            ));
        }
        if matrix.kmo.is_finite() {
            let source = methods.cite_source(&sources::KAISER_1974);
            methods.push_sentence(tr!(
                "The Kaiser-Meyer-Olkin measure of sampling adequacy {source} was {}.",
                format_decimal(matrix.kmo, 2),
                source
            ));
        }
        if matrix.has_sphericity_test() {
            let source = methods.cite_source(&sources::BARTLETT_1951);
            methods.push_sentence(tr!(
                "The test of sphericity {source} gave {}.",
                self.format_sphericity(),
                source
            ));
        }
        if self.results.sample.get_mardia().is_some() {
            methods.add_reference(&sources::MARDIA_1970);
        }
    }

    fn add_estimation_sentences(&self, methods: &mut Methods, solution: &SolutionResults) {
        let (name, source) = match *self.keys.method {
            Method::Minres => (tr!("minimum residual"), Some(&sources::HARMAN_1966)),
            Method::Ml => (tr!("maximum likelihood"), None),
            Method::Paf => (tr!("iterated principal axis factoring"), None),
            Method::Pc => (tr!("principal components"), None),
            Method::Ppca => (tr!("probabilistic principal components"), None),
            Method::Wlsmv => (
                tr!("diagonally weighted least squares, with a scaled and shifted test, WLSMV"),
                Some(&sources::MUTHEN_1984),
            ),
        };
        let estimator = methods.append_citation(name, source);
        methods.push_sentence(tr!("Loadings were estimated by {estimator}.", estimator));
        if let Some(search) = &solution.rotation {
            add_rotation_sentence(methods, &self.keys.rotation, search.start_count);
        }
        if self.keys.like.is_some() {
            methods.push_sentence(tr!("The conventions of SPSS were followed."));
        }
        if !solution.has_converged {
            methods.push_sentence(tr!("The solution did not converge."));
        } else if !solution.heywood_items.is_empty() {
            let items = select_labels(&self.results.items, &solution.heywood_items);
            methods.push_sentence(tr!(
                "The solution was not admissible, with a Heywood case in {}.",
                quote_names(&items)
            ));
        }
    }

    fn add_evaluation_sentences(&self, methods: &mut Methods, solution: &SolutionResults) {
        if solution
            .reliability
            .alphas
            .iter()
            .any(|alpha| alpha.is_finite())
        {
            let [alpha, omega] = [&sources::CRONBACH_1951, &sources::MCDONALD_1999]
                .map(|source| methods.cite_source(source));
            methods.push_sentence(tr!(
                "Reliability was estimated by alpha {alpha} and omega {omega}.",
                alpha,
                omega
            ));
        }
        if *self.keys.save_scores || !self.results.supplementary.is_empty() {
            let source = methods.cite_source(&sources::GRICE_2001);
            methods.push_sentence(tr!(
                "Factor scores were estimated by {}, and judged by their determinacy {source}.",
                get_score_method_name(*self.keys.scores),
                source
            ));
        }
        if let Some(bootstrap) = &solution.bootstrap {
            add_bootstrap_sentences(methods, bootstrap.counts);
        }
        methods.add_reference(&sources::COSTELLO_2005);
        if solution.fit.has_indices() {
            let index_sources = [
                &sources::BROWNE_1992,
                &sources::BENTLER_1990,
                &sources::TUCKER_1973,
            ];
            let [rmsea, cfi, tli] = index_sources.map(|source| methods.cite_source(source));
            methods.push_sentence(tr!(
                "Fit was judged by the RMSEA {rmsea}, the CFI {cfi} and the TLI {tli}.",
                rmsea,
                cfi,
                tli
            ));
            wlsmv::add_methods_sentence(methods, solution.fit.index_kind);
            methods.add_reference(&sources::HU_1999);
        }
    }
}

fn add_bootstrap_sentences(methods: &mut Methods, counts: ReplicateCounts) {
    let requested = format_integer(counts.requested);
    if !counts.has_intervals() {
        methods.push_sentence(tr!(
            "A bootstrap of {} samples gave no intervals, because the fits failed.",
            requested
        ));
        return;
    }
    methods.push_sentence(if counts.failed == 0 {
        tr!(
            "Bias-corrected 95% intervals came from {} bootstrap samples.",
            requested
        )
    } else {
        tr!(
            "Bias-corrected 95% intervals came from the {} of {} bootstrap samples that could be \
             fitted.",
            format_integer(counts.count_fitted()),
            requested
        )
    });
    if counts.rival_optima > 0 {
        methods.push_sentence(tr!("Since the fit had several local optima, those of the \
                                   loadings were widened to include the uncorrected \
                                   percentiles."));
    }
}
