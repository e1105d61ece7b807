//! The key `names`: names for axes, and the markers that identify them.

use crate::config::spanned::{Keyed, Name};
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, suggest_or_list};
use crate::i18n::quote_name;

/// Names for axes, each with the markers that identify its axis.
pub type Names = Keyed<Vec<Name>>;

/// Checks that each name has markers, and that they are among `active_labels`.
pub fn validate_markers(names: &Names, active_labels: &[&str], resolver: &mut ColumnResolver) {
    for (axis, markers) in names.iter() {
        if markers.is_empty() || axis.trim().is_empty() {
            let fault = Fault::new(
                ErrorCode::InvalidValue,
                "each entry of `names` needs a name and a marker",
            )
            .with_span(axis.span);
            resolver.push_error(
                fault.with_help(
                    "list the items that mark it, as in `{ Anxiety = [\"q1\", \"q2\"] }`",
                ),
            );
        }
        for marker in markers
            .iter()
            .filter(|marker| !active_labels.contains(&marker.as_str()))
        {
            resolver.push_error(
                build_unknown_marker_error(marker)
                    .with_help(suggest_or_list(marker, active_labels.iter().copied())),
            );
        }
    }
}

pub fn build_unknown_marker_error(marker: &Name) -> Fault {
    Fault::new(
        ErrorCode::UnknownMarker,
        format!(
            "the marker {} is not active in this analysis",
            quote_name(marker)
        ),
    )
    .with_span(marker.span)
}
