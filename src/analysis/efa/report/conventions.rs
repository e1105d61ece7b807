//! The appendix on the conventions in which programs differ.

use super::ChapterWriter;
use crate::analysis::common::report::conventions;
use crate::document::Section;
use crate::i18n::tr;
use crate::stats::association::options::{Correlation, Missing};
use crate::stats::extraction::Method;

impl ChapterWriter<'_> {
    pub fn write_conventions(&self) -> Section {
        let Self {
            keys,
            results,
            context,
        } = *self;
        let is_spss = keys.like.is_some();
        let has_rows = results.sample.rows.is_some();
        let has_model = results.solution.is_some();
        let has_test = results.has_chi_square();
        let sentences = [
            (
                is_spss,
                tr!(
                    "The conventions are SPSS's: its stopping rule, its promax, and regression \
                     scores from the observed matrix."
                ),
            ),
            (
                has_rows,
                tr!("Variances and covariances are divided by n − 1."),
            ),
            (
                self.is_weighted() && results.matrix.has_sphericity_test(),
                tr!("Tests use Kish's effective sample size."),
            ),
            (
                keys.correlation.is_latent(),
                tr!(
                    "Polychoric and polyserial correlations are two-step maximum likelihood \
                     estimates."
                ),
            ),
            (
                *keys.correlation == Correlation::Spearman,
                tr!(
                    "Ranks are taken among the rows that each correlation uses, and ties share \
                     their mean rank."
                ),
            ),
            (
                has_model && matches!(*keys.method, Method::Ml | Method::Minres),
                tr!("A uniqueness cannot fall below 0.005 of its item's variance."),
            ),
            (
                has_model && keys.is_wlsmv(),
                tr!(
                    "WLSMV does not bound the uniquenesses. Its test and indices are those of lavaan's delta parameterisation."
                ),
            ),
            (
                has_model && keys.is_wlsmv() && results.matrix.smoothing.is_some(),
                tr!("WLSMV fits the correlations as they were before smoothing."),
            ),
            (
                has_model && *keys.method == Method::Paf && !is_spss,
                tr!(
                    "Principal axis factoring starts from squared multiple correlations and runs \
                     to full convergence."
                ),
            ),
            (
                has_model && *keys.method == Method::Paf && is_spss,
                tr!(
                    "Principal axis factoring starts from squared multiple correlations and stops \
                     once no communality moves by 0.001."
                ),
            ),
            (
                has_test && keys.missing() != Missing::Fiml,
                tr!("The chi-square has Bartlett's correction."),
            ),
            (
                has_test && keys.missing() == Missing::Fiml,
                tr!(
                    "The loadings and the chi-square come from the likelihood of the incomplete \
                     rows, with no correction."
                ),
            ),
            (
                has_model,
                tr!(
                    "Factors are ordered by the variance that they explain, and signed so that \
                     their loadings sum positive; where that sum is zero, the largest loading is \
                     positive."
                ),
            ),
            (
                has_model && !keys.names.is_empty(),
                tr!("A named factor is signed so that its first marker is positive."),
            ),
        ];
        let rotation_settings = conventions::describe_rotation_settings(&keys.rotation, is_spss);
        let is_rotated = results
            .solution
            .as_ref()
            .is_some_and(|solution| solution.rotation.is_some());
        let seed = conventions::describe_seed(context.run.plan.seed);
        let closing = [
            (
                is_rotated,
                conventions::describe_normalization(&keys.rotation),
            ),
            (true, &seed),
        ];
        conventions::write_section(
            sentences
                .into_iter()
                .chain(
                    rotation_settings
                        .as_deref()
                        .map(|rotation_settings| (is_rotated, rotation_settings)),
                )
                .chain(closing),
        )
    }
}
