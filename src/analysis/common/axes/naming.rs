//! The entries of `names` whose markers do not identify one axis.

use super::options::Names;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{quote_name, quote_names, tr, translate};
use crate::results::select_labels;
use crate::stats::axes::Naming;

#[derive(Clone, Default)]
pub struct NamingDiagnostics {
    conflicts: Vec<NameConflict>,
}

#[derive(Clone)]
struct NameConflict {
    name: String,
    /// The labels of the markers at fault.
    markers: Vec<String>,
    kind: ConflictKind,
}

#[derive(Clone, Copy)]
enum ConflictKind {
    /// The primary axis of every marker has another name.
    Unassigned,
    /// Some markers have another primary axis.
    MismatchedMarkers,
    /// The markers fit two axes about equally.
    Ambiguous { axis: usize, rival_axis: usize },
}

impl NamingDiagnostics {
    /// `marker_labels` labels the rows of the loadings that `naming` was computed from.
    pub fn new(names: &Names, naming: &Naming, marker_labels: &[String]) -> Self {
        let mut conflicts = Vec::new();
        for (index, ((name, _), axis)) in names.iter().zip(&naming.axes).enumerate() {
            let mismatched = &naming.mismatched_markers[index];
            let (kind, markers) = match (*axis, &naming.rivals[index]) {
                (None, _) => (ConflictKind::Unassigned, mismatched),
                _ if !mismatched.is_empty() => (ConflictKind::MismatchedMarkers, mismatched),
                (Some(axis), Some(rival)) => (
                    ConflictKind::Ambiguous {
                        axis,
                        rival_axis: rival.axis,
                    },
                    &rival.markers,
                ),
                (Some(_), None) => continue,
            };
            conflicts.push(NameConflict {
                name: name.value.clone(),
                markers: select_labels(marker_labels, markers),
                kind,
            });
        }
        Self { conflicts }
    }

    /// A `markers_disagree` warning for each conflict. `noun` is the untranslated word for an axis.
    pub fn list_warnings(&self, noun: &str) -> Vec<Warning> {
        self.conflicts
            .iter()
            .map(|conflict| conflict.build_warning(translate(noun)))
            .collect()
    }
}

impl NameConflict {
    fn build_warning(&self, noun: &str) -> Warning {
        let name = quote_name(&self.name);
        let message = match self.kind {
            ConflictKind::Unassigned => {
                tr!(
                    "No {} is named {}: its markers belong mainly to one that has another name.",
                    noun,
                    name
                )
            }
            ConflictKind::MismatchedMarkers => tr!(
                "The markers of {} disagree. These belong mainly to another {}: {}.",
                name,
                noun,
                quote_names(&self.markers)
            ),
            ConflictKind::Ambiguous { axis, rival_axis } => tr!(
                "The name {} went to {noun} {}, but its markers fit {noun} {} about equally: {}.",
                name,
                axis + 1,
                rival_axis + 1,
                quote_names(&self.markers),
                noun
            ),
        };
        let advice = if let ConflictKind::Ambiguous { .. } = self.kind {
            tr!(
                "Check which of the two you mean, and give `names` a marker that belongs to it \
                 alone."
            )
        } else {
            tr!(
                "Check that the name still describes the result, and change `names` if it does \
                 not."
            )
        };
        Warning::new(
            WarningCode::MarkersDisagree,
            self.markers.clone(),
            message,
            advice,
        )
    }
}
