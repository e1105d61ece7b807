//! Names and signs the axes by the markers in the key `names`.

use crate::analysis::common::axes::naming::NamingDiagnostics;
use crate::analysis::common::axes::options::{Names, build_unknown_marker_error};
use crate::analysis::common::axes::{apply_names, build_axis_labels};
use crate::config::spanned::Name;
use crate::diagnostic::{Fault, Faults, suggest_or_list};
use crate::i18n::quote_name;
use crate::numeric::Matrix;
use crate::stats::axes::Naming;

/// The key `names`, with each marker resolved to one of an analysis's points.
pub struct Markers<'a> {
    names: &'a Names,
    /// The labels of all the points.
    pub labels: Vec<String>,
    /// For each name, the indices of its markers in `labels`.
    indices: Vec<Vec<usize>>,
}

#[derive(Default)]
pub struct NamedAxes {
    pub labels: Vec<String>,
    /// For each axis, the sign that makes its first marker positive.
    pub signs: Vec<f64>,
    /// The number of the last axis that got a name, or 0.
    pub last_named_axis: usize,
    pub diagnostics: NamingDiagnostics,
}

impl<'a> Markers<'a> {
    /// Fails for each marker that is not in `labels`.
    pub fn new(names: &'a Names, labels: Vec<String>) -> Result<Self, Faults> {
        let find_markers = |markers: &[Name]| {
            Faults::collect_results(markers.iter().map(|marker| find_marker(marker, &labels)))
        };
        let indices =
            Faults::collect_results(names.iter().map(|(_, markers)| find_markers(markers)))?;
        Ok(Self {
            names,
            labels,
            indices,
        })
    }

    /// `coordinates` has a row for each of `labels`. An axis without a name is labelled
    /// `axis <number>`.
    pub fn name_axes(&self, coordinates: &Matrix) -> NamedAxes {
        self.apply_names(
            build_axis_labels("axis ", coordinates.columns()),
            coordinates,
        )
    }

    /// Renames `axis_labels`. `strengths` has a row for each of `labels` and a column for each axis
    /// or cluster.
    pub fn apply_names(&self, mut axis_labels: Vec<String>, strengths: &Matrix) -> NamedAxes {
        if axis_labels.is_empty() {
            return NamedAxes::default();
        }
        let naming = Naming::from_markers(&self.indices, strengths);
        apply_names(&mut axis_labels, self.names, &naming);
        NamedAxes {
            labels: axis_labels,
            last_named_axis: naming
                .axes
                .iter()
                .flatten()
                .max()
                .map_or(0, |axis| axis + 1),
            diagnostics: NamingDiagnostics::new(self.names, &naming, &self.labels),
            signs: naming.signs,
        }
    }
}

fn find_marker(marker: &Name, labels: &[String]) -> Result<usize, Fault> {
    if let Some(index) = labels.iter().position(|label| *label == marker.value) {
        return Ok(index);
    }
    let as_level = format!("={}", marker.value);
    let as_variable = format!("{}=", marker.value);
    let help = match labels
        .iter()
        .find(|label| label.ends_with(&as_level) || label.starts_with(&as_variable))
    {
        Some(label) => format!(
            "write a level with its variable, as in {}",
            quote_name(label)
        ),
        None => suggest_or_list(marker, labels.iter().map(String::as_str)),
    };
    Err(build_unknown_marker_error(marker).with_help(help))
}
