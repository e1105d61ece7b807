//! The warning about exogenous factors that the model holds uncorrelated with observed predictors.

use indexmap::IndexSet;

use crate::analysis::sem::results::SemResults;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_list, quote_name, tr};
use crate::stats::sem::{ParameterKey, Path, list_pairs};

/// The 0.999 quantile of the chi-square distribution with one degree of freedom.
const MIN_MODIFICATION_INDEX: f64 = 10.83;
/// A weaker relation has little effect on the coefficients.
const MIN_STANDARDIZED_CHANGE: f64 = 0.1;

/// The evidence is the modification index of the factor's regression on the predictor.
pub fn check_uncorrelated_predictors(results: &SemResults) -> Option<Warning> {
    let pairs = results.list_uncorrelated_predictors();
    let is_contradicted = |&&path: &&Path| {
        results.modifications.iter().any(|(_, modification)| {
            modification.key == ParameterKey::Path(path)
                && modification.index >= MIN_MODIFICATION_INDEX
                && modification.standardized_change.abs() >= MIN_STANDARDIZED_CHANGE
        })
    };
    let contradicted = Vec::from_iter(pairs.iter().filter(is_contradicted));
    if contradicted.is_empty() {
        return None;
    }
    let names = &results.model.names;
    let format_pair = |path: &&Path| {
        tr!(
            "{} with {}",
            quote_name(&names[path.to]),
            quote_name(&names[path.from])
        )
    };
    let message = tr!(
        "The model fixes at 0 a correlation that the data show ({}), which can bias the \
         regressions and their effects.",
        format_list(contradicted.iter().map(format_pair))
    );
    let variables: IndexSet<usize> = (contradicted.iter())
        .flat_map(|path| [path.to, path.from])
        .collect();
    Some(Warning::new(
        WarningCode::CorrelatedPredictors,
        results.model.select_names(variables),
        message,
        write_advice(results, &pairs),
    ))
}

/// In `model`, a covariance would cost the predictor its default covariances with the others, and a
/// conditional model has none. A regression frees the same correlation in both.
fn write_advice(results: &SemResults, pairs: &[Path]) -> String {
    let names = &results.model.names;
    if results.model.source.is_syntax {
        let factors: IndexSet<usize> = pairs.iter().map(|path| path.to).collect();
        let factors = Vec::from_iter(factors);
        let regressions = pairs
            .iter()
            .map(|path| format!("{} ~ {}", names[path.to], names[path.from]));
        let covariances = list_pairs(&factors)
            .filter(|&(a, b)| results.is_free_in_some_group(ParameterKey::Covariance(a, b)))
            .map(|(a, b)| format!("{} ~~ {}", names[a], names[b]));
        let line = Vec::from_iter(regressions.chain(covariances)).join("; ");
        tr!("Add `{}` to `model`.", line)
    } else if results.is_conditional {
        let advice = tr!(
            "In `regressions`, regress each exogenous factor on the observed predictors. In \
             `covariances`, pair those factors with each other."
        );
        advice.to_owned()
    } else {
        let entries = pairs
            .iter()
            .map(|path| format!("[{:?}, {:?}]", names[path.to], names[path.from]));
        tr!(
            "Add `{}` to `covariances`.",
            Vec::from_iter(entries).join(", ")
        )
    }
}
