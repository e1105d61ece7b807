//! What maps need beyond the stored results. It can hold respondent-level data, so it is never
//! stored.

mod individuals;
mod input;
mod layers;

use indexmap::IndexMap;
pub use individuals::{build_score_layer, format_row_label};
pub use input::{Clustering, PlotInput, warn_of_respondent_level_data};

use super::options::Map;
use crate::data::MISSING_LEVEL;
use crate::document::figure::{Cloud, Ellipse, MAX_DOTS};
use crate::i18n::{format_integer, tr};

pub struct PlotData {
    pub axes: Vec<String>,
    /// Each axis's percentage of the inertia, where it has one.
    pub percentages: Vec<f64>,
    /// The categorical variables, the active ones first.
    pub variables: Vec<Variable>,
    /// The maps whose axes exist.
    pub maps: Vec<(Map, Individuals)>,
    pub row_unit: RowUnit,
    /// Whether the rotation lets the axes correlate.
    pub is_oblique: bool,
    /// Whether the axes are those of a saved model, and so can correlate in this sample.
    pub is_saved_model: bool,
    /// Whether an id has several of the plotted rows.
    pub has_repeated_ids: bool,
}

/// What the position of a row of the data reveals.
#[derive(Clone, Copy, PartialEq)]
pub enum RowUnit {
    /// One respondent's answers.
    Respondent,
    /// Only the respondent's row of a contingency table, whose coordinates are a stored result.
    Category,
    /// Nothing about a respondent: the data is itself a contingency table.
    TableRow,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub levels: Vec<String>,
    /// Each level's row label in the results.
    pub labels: Vec<String>,
    pub is_ordered: bool,
    pub is_active: bool,
}

/// The individuals on one plane.
#[derive(Default)]
pub struct Individuals {
    pub active: Layer,
    pub supplementary: Layer,
    pub groupings: Vec<Grouping>,
    /// Empty unless the analysis is a clustering.
    pub clusters: Partition,
}

/// A set of individuals, as a density or as points.
#[derive(Clone, Default)]
pub struct Layer {
    pub cloud: Cloud,
    /// One for each point of `cloud`, or none.
    pub labels: Vec<String>,
    /// Whether `cloud` has only a sample of the points.
    pub is_sampled: bool,
    /// Whether `cloud` is empty because the individuals are fewer than `min_group_size`.
    pub is_withheld: bool,
}

/// Individuals divided into groups or clusters.
#[derive(Default)]
pub struct Partition {
    /// `None` for a withheld group.
    pub members: Vec<Option<Layer>>,
    /// What is drawn in grey where a group is withheld: the density of all individuals, or the
    /// withheld groups' points.
    pub background: Layer,
}

pub struct Grouping {
    pub variable: String,
    /// The groups that are not withheld.
    pub groups: Vec<Group>,
    pub withheld_count: usize,
    pub background: Layer,
}

pub struct Group {
    pub level: String,
    pub members: Layer,
    /// The 95% confidence region of the mean.
    pub ellipse: Ellipse,
}

impl RowUnit {
    /// The caption's sentences about those of `layers` that are points, each with a leading space.
    pub fn describe_points<'a>(self, layers: impl IntoIterator<Item = &'a Layer>) -> String {
        let layers = Vec::from_iter(
            layers
                .into_iter()
                .filter(|layer| !layer.cloud.as_points().is_empty()),
        );
        let mut text = String::new();
        if !layers.is_empty() {
            text += match self {
                Self::Respondent => tr!(
                    " Each dot is an individual's exact position, which is respondent-level data."
                ),
                Self::Category | Self::TableRow => {
                    tr!(" Each dot is a row of the contingency table.")
                }
            };
        }
        if layers.iter().any(|layer| layer.is_sampled) {
            text += &tr!(
                " Where there are over {} dots, a systematic sample of that many is drawn.",
                format_integer(MAX_DOTS)
            );
        }
        text
    }
}

impl PlotData {
    /// Maps each level's label in the results to its label on a map: the level alone if that is
    /// unambiguous, and otherwise `variable: level`.
    pub fn build_short_labels(&self) -> IndexMap<&str, String> {
        const GENERIC_LEVELS: [&str; 6] = ["yes", "sim", "não", "true", "false", MISSING_LEVEL];
        let mut occurrences: IndexMap<String, usize> = IndexMap::new();
        for level in self.variables.iter().flat_map(|variable| &variable.levels) {
            *occurrences.entry(level.to_lowercase()).or_default() += 1;
        }
        let is_unambiguous = |level: &String| {
            let lowercase = level.to_lowercase();
            let letter_count = lowercase
                .chars()
                .filter(|character| character.is_alphabetic())
                .count();
            letter_count > 2
                && occurrences[&lowercase] == 1
                && !GENERIC_LEVELS.contains(&lowercase.as_str())
        };
        let mut short_labels = IndexMap::new();
        for Variable {
            name,
            levels,
            labels,
            ..
        } in &self.variables
        {
            let has_ambiguous_level = levels
                .iter()
                .any(|level| !is_unambiguous(level) && level != MISSING_LEVEL);
            for (level, label) in levels.iter().zip(labels) {
                let omits_name = label == level
                    || !has_ambiguous_level && is_unambiguous(level) && level != "other";
                short_labels.insert(
                    label.as_str(),
                    if omits_name {
                        level.clone()
                    } else {
                        format!("{name}: {level}")
                    },
                );
            }
        }
        short_labels
    }
}
