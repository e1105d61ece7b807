//! Warnings about the levels of categorical variables.

use super::coding::CodingDiagnostics;
use super::frequencies::RareLevel;
use crate::analysis::common::geometric::warnings::format_small_percent;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, format_list, quote_name, quote_names, tr};

/// For the warning `rare_axis`, a level is rare when its relative frequency is under this
/// threshold.
pub const RARE_AXIS_THRESHOLD: f64 = 0.1;

impl CodingDiagnostics {
    /// The warnings about omitted variables and levels. `warn_of_small_levels` covers
    /// `small_levels`.
    pub fn list_warnings(&self, min_group_size: usize) -> impl Iterator<Item = Warning> {
        let warnings = [
            warn_of_constant_variables(&self.constant_variables),
            warn_of_empty_levels("level", &self.empty_levels),
            warn_of_unmatched_levels(&self.unmatched_levels),
            self.withheld_levels.to_warning(min_group_size),
        ];
        warnings.into_iter().flatten()
    }
}

fn warn_of_constant_variables(variables: &[String]) -> Option<Warning> {
    let message = tr!(
        "A variable that has the same level for everyone is left out: {}.",
        quote_names(variables)
    );
    let advice = tr!("Put it in `exclude`, or check the filters that left one level.");
    (!variables.is_empty()).then(|| {
        Warning::new(
            WarningCode::ConstantVariable,
            variables.to_vec(),
            message,
            advice,
        )
    })
}

pub fn warn_of_rare_levels(levels: &[RareLevel], threshold: f64, advice: &str) -> Option<Warning> {
    let describe_level = |level: &RareLevel| match level.share {
        Some(share) => format!(
            "{} ({})",
            quote_name(&level.label),
            format_small_percent(share)
        ),
        None => quote_name(&level.label),
    };
    let message = tr!(
        "These levels each hold under {} of the people: {}. A rare level lies far from the \
         origin, and can take an axis for itself.",
        format_small_percent(threshold),
        format_list(levels.iter().map(describe_level))
    );
    let labels = levels.iter().map(|level| level.label.clone()).collect();
    (!levels.is_empty()).then(|| Warning::new(WarningCode::RareLevel, labels, message, advice))
}

/// `noun` is "row", "column" or "level".
pub fn warn_of_empty_levels(noun: &str, labels: &[String]) -> Option<Warning> {
    let message = tr!(
        "The map leaves out {} with no one in the active data: {}.",
        format_count(labels.len(), noun),
        quote_names(labels)
    );
    let advice = tr!("Check that no counts are missing. Nothing else needs doing.");
    (!labels.is_empty())
        .then(|| Warning::new(WarningCode::EmptyLevel, labels.to_vec(), message, advice))
}

pub fn warn_of_unmatched_levels(levels: &[String]) -> Option<Warning> {
    let message = tr!(
        "`supplementary.levels` names {}, which 0 rows have.",
        quote_names(levels)
    );
    let advice = tr!("Check the spelling, or remove it.");
    (!levels.is_empty()).then(|| {
        Warning::new(
            WarningCode::UnmatchedLevel,
            levels.to_vec(),
            message,
            advice,
        )
    })
}
