//! Suggests the known word that is closest to a mistyped one.

use crate::i18n::{quote_name, quote_names};

/// The candidate that differs only by case, separators or a small edit distance, if there is one.
pub fn find_closest<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let normalize = |text: &str| text.trim().to_lowercase().replace([' ', '-', '.'], "_");
    let typed = normalize(typed);
    let length = typed.chars().count();
    let max_distance = (length / 3).clamp(1, 3).min(length.saturating_sub(1));
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= max_distance + 2)
        .map(|candidate| {
            (
                strsim::osa_distance(&typed, &normalize(candidate)),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= max_distance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

pub fn suggest_closest<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    find_closest(typed, candidates)
        .map(|candidate| format!("did you mean {}?", quote_name(candidate)))
}

/// A help text with the closest candidate, or else with all of them.
pub fn suggest_or_list<'a>(
    typed: &str,
    candidates: impl Iterator<Item = &'a str> + Clone,
) -> String {
    suggest_closest(typed, candidates.clone())
        .unwrap_or_else(|| format!("choose from {}", quote_names(candidates)))
}
