//! The appendix on the conventions in which programs differ.

use crate::analysis::common::report::conventions;
use crate::analysis::sem::options::{Estimator, Information, Missing};
use crate::analysis::sem::results::SemResults;
use crate::document::Section;
use crate::i18n::{format_count, quote_names, tr};
use crate::stats::sem::ParameterKey;

pub fn write_section(results: &SemResults) -> Section {
    let structure = &results.model.structure;
    let is_wlsmv = results.options.estimator == Estimator::Wlsmv;
    let has_exogenous = structure.exogenous_count > 0;
    let has_groups = !results.sample.group_labels.is_empty();
    let exogenous = quote_names(
        results
            .model
            .select_names(structure.get_exogenous_indices()),
    );
    let conditional = if results.model.source.is_syntax {
        tr!(
            "The model is conditional on {}. An observed predictor is taken to be uncorrelated \
             with any factor that it does not lead to, unless `~~` pairs the two.",
            exogenous
        )
    } else {
        tr!(
            "The model is conditional on {}. An observed predictor is taken to be uncorrelated \
             with any factor that it does not lead to, unless `covariances` pairs the two.",
            exogenous
        )
    };
    let standard_errors = match (results.options.estimator, results.options.missing) {
        (Estimator::Ml, Missing::Listwise)
            if results.options.information == Information::Expected =>
        {
            tr!(
                "Covariances are divided by n, and standard errors come from the expected \
                 information."
            )
        }
        (Estimator::Ml, _) => {
            tr!("Standard errors come from the observed information.")
        }
        (Estimator::Mlr, _) => {
            tr!("Standard errors are sandwich estimates, from the observed information.")
        }
        (Estimator::Wlsmv, _) if results.is_theta_parameterized() => {
            tr!("The parameterisation is theta, and the test statistic uses n − 1.")
        }
        (Estimator::Wlsmv, _) => {
            tr!("The parameterisation is delta, and the test statistic uses n − 1.")
        }
    };
    let has_default_residual_covariances =
        structure.list_free_covariances().into_iter().any(|(a, b)| {
            structure.is_outcome(a)
                && structure.is_outcome(b)
                && !structure.covariances.contains(&(a, b))
        });
    conventions::write_section([
        (
            true,
            tr!(
                "The conventions are those of lavaan (Rosseel, 2012), except where this list \
                 differs."
            ),
        ),
        (
            is_wlsmv && has_exogenous,
            tr!(
                "As in Mplus, the baseline model fixes the effects of the observed predictors at \
                 0."
            ),
        ),
        (
            is_wlsmv && has_groups,
            tr!(
                "The correction of each difference test is evaluated at the restricted model's \
                 estimates."
            ),
        ),
        (
            results.derived.bootstrap.is_none() || is_wlsmv,
            standard_errors,
        ),
        (
            true,
            &tr!(
                "The fit converged in {}.",
                format_count(results.iteration_count, "iteration")
            ),
        ),
        (
            results.measures.scaled.is_some(),
            tr!(
                "Scaled indices put the scaled chi-square, of the model and of the baseline, in \
                 the usual formulas."
            ),
        ),
        (true, tr!("The SRMR includes the diagonal.")),
        (
            results.derived.bootstrap.is_none(),
            tr!("Intervals are Wald's, by the delta method for standardised values."),
        ),
        (
            has_default_residual_covariances,
            if structure
                .covariances
                .iter()
                .all(|&(a, b)| results.table.is_free(0, ParameterKey::Covariance(a, b)))
            {
                tr!("Outcomes that predict nothing further have correlated residuals.")
            } else {
                tr!(
                    "Outcomes that predict nothing further have correlated residuals, unless the model fixes their covariance."
                )
            },
        ),
        (has_exogenous, &conditional),
        (
            has_groups || results.is_multigroup(),
            tr!("Across groups, the RMSEA uses the total n, times the root of their number."),
        ),
    ])
}
