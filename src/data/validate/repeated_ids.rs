//! Detects rows that have the same id.

use std::hash::BuildHasher;

use super::{DataValidator, build_warning};
use crate::data::Dataset;
use crate::data::options::RepeatedIds;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, quote_name, tr};

/// Returns the rows of each repeated id, ordered by first row. Blank ids are ignored.
pub fn group_repeated_rows(dataset: &Dataset) -> Vec<Vec<usize>> {
    let get_id = |row: usize| dataset.get_id(row).unwrap_or_default();
    if dataset.ids.is_none()
        || (0..dataset.len())
            .map(get_id)
            .is_sorted_by(|a, b| (a.len(), a) < (b.len(), b))
    {
        return Vec::new();
    }
    // A hash table of all ids would not fit in a core's cache. A bitset of their hashes does, and
    // leaves few candidates.
    let hasher = foldhash::quality::FixedState::default();
    let bit_count = (16 * dataset.len()).next_power_of_two().max(64);
    let hashes: Vec<u32> = (0..dataset.len())
        .map(|row| (hasher.hash_one(get_id(row)) as usize & (bit_count - 1)) as u32)
        .collect();
    let mut seen = vec![0u64; bit_count / 64];
    let mut shared = vec![0u64; bit_count / 64];
    let locate_bit = |hash: u32| (hash as usize / 64, 1 << (hash % 64));
    for (word, bit) in hashes.iter().copied().map(locate_bit) {
        if seen[word] & bit != 0 {
            shared[word] |= bit;
        }
        seen[word] |= bit;
    }
    let is_shared =
        |&(hash, _): &(u32, usize)| shared[locate_bit(hash).0] & locate_bit(hash).1 != 0;
    let mut candidates: Vec<(u32, usize)> =
        hashes.iter().copied().zip(0..).filter(is_shared).collect();
    candidates.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0)
            .then_with(|| (get_id(a.1), a.1).cmp(&(get_id(b.1), b.1)))
    });
    let runs = candidates.chunk_by(|a, b| a.0 == b.0 && get_id(a.1) == get_id(b.1));
    let repeated = runs.filter(|run| run.len() > 1 && !["", "NA"].contains(&get_id(run[0].1)));
    let mut groups: Vec<Vec<usize>> = repeated
        .map(|run| run.iter().map(|(_, row)| *row).collect())
        .collect();
    groups.sort_unstable();
    groups
}

/// Returns the rows that `choice` removes, in ascending order, or `None` for `keep_all`.
pub fn list_removed_rows(dataset: &Dataset, choice: RepeatedIds) -> Option<Vec<usize>> {
    let skipped_count = match choice {
        RepeatedIds::All => return None,
        RepeatedIds::First => 1,
        RepeatedIds::Last => 0,
    };
    let mut rows: Vec<usize> = group_repeated_rows(dataset)
        .iter()
        .flat_map(|rows| &rows[skipped_count..][..rows.len() - 1])
        .copied()
        .collect();
    rows.sort_unstable();
    Some(rows)
}

pub fn list_warnings(validator: &DataValidator) -> Vec<Warning> {
    let data = validator.data;
    let dataset = validator.prepared;
    let (Some(column), None) = (&data.id, &data.repeated_ids) else {
        return Vec::new();
    };
    let groups = group_repeated_rows(dataset);
    let Some(first) = groups.first() else {
        return Vec::new();
    };
    let message = tr!(
        "Repeats in {} affect {} and {}. Someone who answered twice counts twice.",
        quote_name(column),
        format_count(groups.len(), "id"),
        format_count(groups.iter().map(Vec::len).sum(), "row")
    );
    let terminal_detail = Some(tr!(
        "The first repeated id is in {}.",
        validator.describe_prepared_rows(first)
    ));
    let advice = tr!(
        "Keep one row of each with this line under `data`; it also takes `keep_last`, and \
         `keep_all` if the repeats are meant:"
    );
    let paste = validator.format_data_entry("repeated_ids", "keep_first".into());
    vec![Warning {
        terminal_detail,
        ..build_warning(
            WarningCode::RepeatedIds,
            vec![column.value.clone()],
            message,
            advice,
            paste,
        )
    }]
}
