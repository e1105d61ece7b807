//! The stored fit measures.

use crate::results::DiffPolicy::{self, Compared, Highlighted};
use crate::results::{Declare, Recorder};
use crate::stats::sem::FitMeasures;

/// Each is a statistic of the analysis, and a column of the table `invariance`: its key, diff
/// policy, description and value.
type FitStatistic = (
    &'static str,
    DiffPolicy,
    &'static str,
    fn(&FitMeasures) -> Option<f64>,
);

pub(super) const FIT_STATISTICS: [FitStatistic; 30] = [
    (
        "parameters",
        Compared,
        "The number of free parameters.",
        |fit| Some(fit.parameter_count as f64),
    ),
    (
        "df",
        Highlighted,
        "The model's degrees of freedom.",
        |fit| Some(fit.test.df),
    ),
    (
        "chi_square",
        Highlighted,
        "The unscaled test statistic.",
        |fit| Some(fit.unscaled.test.chi_square),
    ),
    (
        "p_value",
        Highlighted,
        "The p-value of `chi_square`; null under WLSMV.",
        |fit| Some(fit.unscaled.p_value),
    ),
    (
        "cfi",
        Highlighted,
        "The unscaled comparative fit index.",
        |fit| Some(fit.unscaled.cfi),
    ),
    (
        "tli",
        Highlighted,
        "The unscaled Tucker-Lewis index.",
        |fit| Some(fit.unscaled.tli),
    ),
    (
        "rmsea",
        Highlighted,
        "The unscaled root mean square error of approximation.",
        |fit| Some(fit.unscaled.rmsea),
    ),
    (
        "rmsea_lower",
        Compared,
        "The lower limit of the 90% CI of `rmsea`.",
        |fit| Some(fit.unscaled.rmsea_interval[0]),
    ),
    (
        "rmsea_upper",
        Compared,
        "The upper limit of the 90% CI of `rmsea`.",
        |fit| Some(fit.unscaled.rmsea_interval[1]),
    ),
    (
        "baseline_chi_square",
        Compared,
        "The unscaled test statistic of the baseline model.",
        |fit| Some(fit.unscaled.baseline.chi_square),
    ),
    (
        "baseline_df",
        Compared,
        "The baseline model's degrees of freedom.",
        |fit| Some(fit.unscaled.baseline.df),
    ),
    (
        "chi_square_scaled",
        Highlighted,
        "Under MLR and WLSMV, the scaled test statistic.",
        |fit| Some(fit.scaled?.test.chi_square),
    ),
    (
        "p_value_scaled",
        Highlighted,
        "The p-value of `chi_square_scaled`.",
        |fit| Some(fit.scaled?.p_value),
    ),
    (
        "cfi_scaled",
        Highlighted,
        "The CFI from the scaled statistics.",
        |fit| Some(fit.scaled?.cfi),
    ),
    (
        "tli_scaled",
        Highlighted,
        "The TLI from the scaled statistics.",
        |fit| Some(fit.scaled?.tli),
    ),
    (
        "rmsea_scaled",
        Highlighted,
        "The RMSEA from the scaled statistic.",
        |fit| Some(fit.scaled?.rmsea),
    ),
    (
        "rmsea_lower_scaled",
        Compared,
        "The lower limit of the 90% CI of `rmsea_scaled`.",
        |fit| Some(fit.scaled?.rmsea_interval[0]),
    ),
    (
        "rmsea_upper_scaled",
        Compared,
        "The upper limit of the 90% CI of `rmsea_scaled`.",
        |fit| Some(fit.scaled?.rmsea_interval[1]),
    ),
    (
        "baseline_chi_square_scaled",
        Compared,
        "The scaled test statistic of the baseline model.",
        |fit| Some(fit.scaled?.baseline.chi_square),
    ),
    (
        "scaling_factor",
        Compared,
        "`chi_square_scaled` is `chi_square` divided by this, plus `shift`.",
        |fit| Some(fit.test.correction?.scaling_factor),
    ),
    (
        "shift",
        Compared,
        "The shift parameter of the scaled test; 0 under MLR.",
        |fit| Some(fit.test.correction?.shift),
    ),
    (
        "cfi_robust",
        Highlighted,
        "Under MLR and WLSMV, the robust CFI, by which the fit is judged; null where it is undefined.",
        |fit| Some(fit.robust?.map_or(f64::NAN, |robust| robust.cfi)),
    ),
    ("tli_robust", Highlighted, "The robust TLI.", |fit| {
        Some(fit.robust?.map_or(f64::NAN, |robust| robust.tli))
    }),
    ("rmsea_robust", Highlighted, "The robust RMSEA.", |fit| {
        Some(fit.robust?.map_or(f64::NAN, |robust| robust.rmsea))
    }),
    (
        "rmsea_lower_robust",
        Compared,
        "The lower limit of the 90% CI of `rmsea_robust`.",
        |fit| {
            Some(
                fit.robust?
                    .map_or(f64::NAN, |robust| robust.rmsea_interval[0]),
            )
        },
    ),
    (
        "rmsea_upper_robust",
        Compared,
        "The upper limit of the 90% CI of `rmsea_robust`.",
        |fit| {
            Some(
                fit.robust?
                    .map_or(f64::NAN, |robust| robust.rmsea_interval[1]),
            )
        },
    ),
    (
        "srmr",
        Highlighted,
        "The standardised root mean square residual.",
        |fit| Some(fit.srmr),
    ),
    (
        "log_likelihood",
        Compared,
        "The log-likelihood given the exogenous variables; null under WLSMV.",
        |fit| Some(fit.log_likelihood),
    ),
    (
        "aic",
        Compared,
        "Akaike's information criterion; null under WLSMV.",
        |fit| Some(fit.aic),
    ),
    (
        "bic",
        Compared,
        "The Bayesian information criterion; null under WLSMV.",
        |fit| Some(fit.bic),
    ),
];

impl Declare for FitMeasures {
    fn declare(recorder: &mut Recorder<Self>) {
        for (key, diff, description, get_value) in FIT_STATISTICS {
            recorder.add_statistic_with(diff, key, description, get_value);
        }
    }
}
