//! The phrases on the fit indices that the warnings and the chapter share, in the report's language.

use super::results::PoorIndex;
pub use crate::analysis::common::report::fit_indices::{explain_scaled_indices, name_index};
use crate::i18n::{format_against_bound, format_decimal, tr};
use crate::stats::fit_indices::{MAX_MEDIOCRE_RMSEA, MAX_MEDIOCRE_SRMR, MIN_ACCEPTABLE_CFI};

/// A clause for each of `indices`, separated by semicolons.
pub fn describe_poor_indices(indices: &[PoorIndex]) -> String {
    let format_values = |value: f64, bound: f64| {
        [
            format_against_bound(value, bound, 3),
            format_decimal(bound, 2),
        ]
    };
    let describe_excess = |index: String, [value, bound]: [String; 2]| {
        tr!("the {index} is {value}, over {bound}", index, value, bound)
    };
    let clauses = indices.iter().map(|&index| match index {
        PoorIndex::Cfi(kind, cfi) => {
            let [value, bound] = format_values(cfi, MIN_ACCEPTABLE_CFI);
            tr!(
                "the {index} is {value}, under {bound}",
                index = name_index(kind, "CFI"),
                value,
                bound
            )
        }
        PoorIndex::Rmsea(kind, rmsea) => describe_excess(
            name_index(kind, "RMSEA"),
            format_values(rmsea, MAX_MEDIOCRE_RMSEA),
        ),
        PoorIndex::Srmr(srmr) => {
            describe_excess("SRMR".to_owned(), format_values(srmr, MAX_MEDIOCRE_SRMR))
        }
    });
    Vec::from_iter(clauses).join("; ")
}
