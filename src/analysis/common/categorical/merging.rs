//! Merges rare levels, and records what was merged.

use super::levels::{find_scale_steps, is_small};
use crate::data::Value;
use crate::i18n::{format_count, format_list, quote_name, tr};
use crate::stats::geometric::rare::{is_rare, merge_neighbours};

/// A new level, and the levels that it replaces.
pub struct Merger {
    pub merged: Value,
    pub parts: Vec<Value>,
}

/// A [`Merger`] that was applied, with its parts divided by whether the outputs may name them.
pub struct AppliedMerger {
    pub variable: String,
    pub merged: String,
    pub named_parts: Vec<String>,
    /// The parts under `min_group_size`, whose text could identify a respondent.
    pub withheld_parts: Vec<String>,
    pub is_still_rare: bool,
}

/// The existing level `other` among `values`, in any letter case, or else a new one.
pub fn find_other_level<'a>(mut values: impl Iterator<Item = &'a Value>) -> Value {
    let existing = values.find(|value| {
        value
            .as_text()
            .is_some_and(|text| text.eq_ignore_ascii_case("other"))
    });
    existing
        .cloned()
        .unwrap_or_else(|| Value::Text("other".into()))
}

/// Merges adjacent `levels` until no share is under `threshold`. A non-response such as "Don't
/// know" has no neighbour.
pub fn plan_ordered_mergers(levels: &[Value], shares: &[f64], threshold: f64) -> Vec<Merger> {
    let steps = find_scale_steps(&Vec::from_iter(levels.iter().map(Value::to_string)));
    let step_shares = Vec::from_iter(steps.iter().map(|level| shares[*level]));
    let mut mergers = Vec::new();
    for run in merge_neighbours(&step_shares, threshold)
        .into_iter()
        .filter(|run| run.len() > 1)
    {
        let parts = Vec::from_iter(steps[run].iter().map(|level| levels[*level].clone()));
        let label = Vec::from_iter(parts.iter().map(Value::to_string)).join("+");
        let merged = Value::Labelled(parts[0].as_number().unwrap_or_default(), label.into());
        mergers.push(Merger { merged, parts });
    }
    mergers
}

/// Merges the `levels` whose share is under `threshold` into `other`.
pub fn plan_nominal_merger(levels: &[Value], shares: &[f64], threshold: f64) -> Option<Merger> {
    let other = find_other_level(levels.iter());
    let rare = levels
        .iter()
        .zip(shares)
        .filter(|(level, share)| is_rare(**share, threshold) && **level != other);
    let parts = Vec::from_iter(rare.map(|(level, _)| level.clone()));
    (!parts.is_empty()).then_some(Merger {
        merged: other,
        parts,
    })
}

impl Merger {
    /// The names of the parts that may be published, and of the rest. `level_counts` precede the
    /// merger.
    pub fn split_parts(
        &self,
        level_counts: &[(Value, f64)],
        min_group_size: usize,
    ) -> (Vec<String>, Vec<String>) {
        // The label of an ordered merged level already lists its parts.
        let is_ordered = self.merged.as_number().is_some();
        let (mut named, mut withheld) = (Vec::new(), Vec::new());
        for part in &self.parts {
            let is_small_part = level_counts
                .iter()
                .any(|(level, count)| level == part && is_small(*count, min_group_size));
            if is_small_part && !is_ordered {
                withheld.push(part.to_string());
            } else {
                named.push(part.to_string());
            }
        }
        (named, withheld)
    }
}

impl AppliedMerger {
    pub fn to_sentence(&self, min_group_size: usize) -> String {
        let mut parts = Vec::from_iter(self.named_parts.iter().map(quote_name));
        if !self.withheld_parts.is_empty() {
            parts.push(tr!(
                "{} of under {} people",
                format_count(self.withheld_parts.len(), "level"),
                min_group_size
            ));
        }
        let mut sentence = tr!(
            "In {}, {} became {}.",
            quote_name(&self.variable),
            format_list(parts),
            quote_name(&self.merged)
        );
        if self.is_still_rare {
            sentence += tr!(" That level was still rare, and stayed active.");
        }
        sentence
    }
}
