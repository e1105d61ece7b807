//! The sentences of a methods paragraph on the analysed sample.

use crate::i18n::{format_decimal, format_integer, tr};

/// Rounds `count`, which frequency weights can make fractional.
pub fn format_sample_size(count: f64) -> String {
    format_integer(count.round() as usize)
}

pub fn describe_listwise_deletion(n: f64, incomplete_count: f64) -> String {
    let n = format_sample_size(n);
    if incomplete_count == 0.0 {
        return tr!("No answer was missing (n = {n}).", n);
    }
    tr!(
        "Respondents with a missing answer ({incomplete}) were excluded listwise, leaving n = {n}.",
        incomplete = format_sample_size(incomplete_count),
        n
    )
}

pub fn describe_fiml(n: f64) -> String {
    tr!(
        "Missing answers were handled by full-information maximum likelihood (n = {n}).",
        n = format_sample_size(n)
    )
}

pub fn describe_effective_size(effective_n: f64) -> String {
    tr!(
        "Tests used Kish's effective sample size, {}.",
        format_decimal(effective_n, 1)
    )
}
