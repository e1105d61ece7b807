//! Warnings about the effects and the bootstrap.

use indexmap::IndexSet;

use crate::analysis::sem::fit::ReplicateCounts;
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::results::SemResults;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_integer, quote_names, tr};
use crate::stats::percentile::is_large_share;

pub fn list_warnings(results: &SemResults) -> impl Iterator<Item = Warning> {
    let counts = results.derived.bootstrap.as_ref();
    let warnings = [
        check_feedback(results),
        counts.and_then(|counts| check_failures(&results.model, counts)),
        counts.and_then(check_admissibility),
    ];
    warnings.into_iter().flatten()
}

fn check_feedback(results: &SemResults) -> Option<Warning> {
    let variables: IndexSet<usize> = (results.derived.effect_groups.iter())
        .flat_map(|group| group.unstable_variables.iter().copied())
        .collect();
    let names = results.model.select_names(variables);
    let message = tr!(
        "The feedback among {} is unstable, so the indirect and total effects through it have no \
         value.",
        quote_names(&names)
    );
    let advice = tr!(
        "The estimates imply that a change grows with each pass around the loop. Check that each \
         of its variables has a strong predictor of its own, or remove one of its paths."
    );
    (!names.is_empty()).then(|| Warning::new(WarningCode::UnstableFeedback, names, message, advice))
}

fn check_failures(model: &NamedModel, counts: &ReplicateCounts) -> Option<Warning> {
    if !is_large_share(counts.failed, counts.requested) {
        return None;
    }
    let names = model.select_names(counts.sparse_variables.iter().copied());
    let message = tr!(
        "{} of {} bootstrap replicates could not be fitted, and were left out.",
        format_integer(counts.failed),
        format_integer(counts.requested)
    );
    let advice = if names.is_empty() {
        tr!("The intervals are probably too narrow. Simplify the model, or gather more data.")
            .to_owned()
    } else {
        tr!(
            "The intervals are probably too narrow. Some resamples lacked a rare category of {}: \
             merge it with its neighbour in a `recode` step.",
            quote_names(&names)
        )
    };
    Some(Warning::new(
        WarningCode::BootstrapFailures,
        names,
        message,
        advice,
    ))
}

fn check_admissibility(counts: &ReplicateCounts) -> Option<Warning> {
    let message = tr!(
        "{} of {} bootstrap replicates had an improper solution, and were kept.",
        format_integer(counts.inadmissible),
        format_integer(counts.requested)
    );
    let advice = tr!(
        "A variance is near 0 or a correlation near 1 for a sample of this size, so an interval \
         can include impossible values. Report this count with the intervals."
    );
    is_large_share(counts.inadmissible, counts.requested).then(|| {
        Warning::new(
            WarningCode::BootstrapInadmissible,
            Vec::new(),
            message,
            advice,
        )
    })
}
