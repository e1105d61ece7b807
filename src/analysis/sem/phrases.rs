//! The phrases that the warnings and the chapter share, in the report's language.

use super::fit::{InvarianceStep, StepComparison};
pub use super::fit_phrases::describe_poor_indices;
use crate::i18n::{format_against_bound, format_p_value, tr};
use crate::stats::fit_indices::{MAX_CFI_DECREASE, SIGNIFICANCE_LEVEL};

pub fn translate_step(step: InvarianceStep) -> &'static str {
    match step {
        InvarianceStep::Configural => tr!("step|configural"),
        InvarianceStep::Thresholds => tr!("step|threshold"),
        InvarianceStep::Metric => tr!("step|metric"),
        InvarianceStep::Scalar => tr!("step|scalar"),
        InvarianceStep::Strict => tr!("step|strict"),
    }
}

pub fn describe_cfi_criterion(comparisons: &[StepComparison]) -> String {
    let first_unaccepted = comparisons
        .iter()
        .find(|comparison| !comparison.is_accepted_by_cfi());
    let format_change = |change: f64| {
        format!(
            "ΔCFI = {}",
            format_against_bound(change, MAX_CFI_DECREASE, 3)
        )
    };
    describe_criterion(
        first_unaccepted.map(|comparison| (comparison.step, comparison.difference.cfi_change)),
        format_change,
    )
}

pub fn describe_test_criterion(comparisons: &[StepComparison]) -> String {
    let first_unaccepted = comparisons
        .iter()
        .find(|comparison| !comparison.is_accepted_by_test());
    // A rejecting p-value must not be rounded up to the significance level.
    let format_p = |p: f64| {
        if p < 0.01 {
            format_p_value(p)
        } else {
            format!("p = {}", format_against_bound(p, SIGNIFICANCE_LEVEL, 3))
        }
    };
    describe_criterion(
        first_unaccepted.map(|comparison| (comparison.step, comparison.difference.p_value)),
        format_p,
    )
}

/// `first_unaccepted` is the first step that a criterion does not accept, with the criterion's
/// value there.
fn describe_criterion(
    first_unaccepted: Option<(InvarianceStep, f64)>,
    format_value: impl Fn(f64) -> String,
) -> String {
    match first_unaccepted {
        None => tr!("rejects no step").to_owned(),
        Some((step, value)) if value.is_nan() => {
            tr!("is not available for the {} step", translate_step(step))
        }
        Some((step, value)) => tr!(
            "first rejects the {} step ({})",
            translate_step(step),
            format_value(value)
        ),
    }
}
