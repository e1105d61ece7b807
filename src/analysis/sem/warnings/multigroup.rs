//! Warnings about the groups of a multigroup model.

use crate::analysis::sem::results::SemResults;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, quote_names, tr};

pub fn check_shared_ids(results: &SemResults) -> Option<Warning> {
    let shared_id_count = results.sample.shared_id_count;
    let message = tr!(
        "The groups share {}, but a multigroup model assumes independent groups.",
        format_count(shared_id_count, "id")
    );
    let advice = tr!(
        "If these are the same people, do not report those tests. If each group numbers its own \
         people, remove `id` under `data`."
    );
    (results.is_multigroup() && shared_id_count > 0)
        .then(|| Warning::new(WarningCode::DependentGroups, Vec::new(), message, advice))
}

/// A small total sample has its own warning.
pub fn check_group_sizes(results: &SemResults) -> Option<Warning> {
    let groups = results.find_small_groups().into_iter();
    let labels = Vec::from_iter(groups.filter_map(|group| group.label.clone()));
    let message = tr!(
        "Bentler and Chou's (1987) rule of thumb asks for 5 people a parameter. These groups have \
         fewer for the parameters that only they have: {}.",
        quote_names(&labels)
    );
    let advice =
        tr!("With so few, the chi-square rejects too often and the standard errors are too small.");
    (!labels.is_empty() && !results.is_small_sample())
        .then(|| Warning::new(WarningCode::FewRows, labels, message, advice))
}
