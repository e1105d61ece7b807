//! Detects a column of counts, which gives the number of respondents that each row represents.

use super::columns::{ColumnKind, ColumnProfile};
use super::{metadata, tables};
use crate::data::Value;
use crate::data::likert_scales::is_among;

pub fn has_count_name(profile: &ColumnProfile) -> bool {
    const NAMES: &str =
        "freq|frequency|count|counts|n|times|frequencia|frecuencia|contagem|effectif|anzahl";
    is_among(&profile.column_name.words, NAMES)
}

/// Returns the index of the one column of numbers, if the others are in words and have a row for
/// each combination.
fn find_unnamed_count(profiles: &[ColumnProfile]) -> Option<usize> {
    let is_category = |profile: &ColumnProfile| {
        matches!(profile.kind, ColumnKind::Grouping | ColumnKind::OrderedText)
    };
    let index = profiles.iter().position(|profile| !is_category(profile))?;
    let mut categories = profiles.iter().filter(|profile| is_category(profile));
    let is_only_number = profiles.len() >= 3 && categories.clone().count() + 1 == profiles.len();
    let combination_count = categories.try_fold(1_usize, |product, category| {
        product.checked_mul(category.distinct_count)
    })?;
    let profile = &profiles[index];
    let is_measurement =
        profile.is_background || tables::is_measurement_name(&profile.column_name.header);
    (is_only_number
        && profile.kind == ColumnKind::Measured
        && !is_measurement
        && combination_count == profile.cells.len())
    .then_some(index)
}

/// Marks a column of frequencies: integers beside columns whose combinations never repeat.
pub fn mark_count(profiles: &mut [ColumnProfile]) -> bool {
    let Some(index) = profiles
        .iter()
        .rposition(has_count_name)
        .or_else(|| find_unnamed_count(profiles))
    else {
        return false;
    };
    let cells = profiles[index].cells;
    let is_count = |value: &Value| {
        value
            .as_number()
            .is_some_and(|number| number >= 0.0 && number.fract() == 0.0)
    };
    let is_variable = |other: &&ColumnProfile| {
        other.name != profiles[index].name
            && !(metadata::is_index_header(&other.column_name)
                && other.distinct_count == cells.len())
    };
    let others: Vec<&ColumnProfile> = profiles.iter().filter(is_variable).collect();
    let are_categories = others.iter().all(|other| {
        other.cells.is_narrow() && !matches!(other.kind, ColumnKind::Id | ColumnKind::Measured)
    });
    let mut seen = foldhash::HashSet::default();
    let is_new = |row| {
        seen.insert(
            others
                .iter()
                .map(|other| other.cells.get(row).to_string())
                .collect::<Vec<_>>(),
        )
    };
    let is_frequency = are_categories
        && others.len() <= 12
        && cells.count_cells(is_count) == cells.len()
        && (0..cells.len()).all(is_new);
    if is_frequency {
        profiles[index].kind = ColumnKind::Count;
    }
    is_frequency
}
