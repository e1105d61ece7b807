//! Counts of missing values, by item and by pattern.

use indexmap::IndexMap;

use super::Sample;
use crate::data::NumericColumn;

pub struct Missingness {
    /// The number of respondents who lack each item.
    pub by_item: Vec<f64>,
    /// Each set of missing items with its number of respondents, in descending order of that
    /// number.
    pub patterns: Vec<(Vec<usize>, f64)>,
}

/// Groups the indices of `sample` by their missing items. The groups are sorted by key.
pub fn group_by_missing_pattern(
    items: &[NumericColumn],
    sample: &Sample,
) -> IndexMap<Vec<usize>, Vec<usize>, foldhash::fast::RandomState> {
    let incomplete_items: Vec<usize> = (0..items.len())
        .filter(|&item| items[item].has_missing())
        .collect();
    let mut groups = IndexMap::<Vec<usize>, Vec<usize>, _>::default();
    let mut missing = Vec::new();
    for (index, row) in sample.rows.iter().enumerate() {
        missing.clear();
        missing.extend(
            incomplete_items
                .iter()
                .copied()
                .filter(|&item| items[item].get(row).is_nan()),
        );
        match groups.get_mut(&missing) {
            Some(indices) => indices.push(index),
            None => _ = groups.insert(missing.clone(), vec![index]),
        }
    }
    groups.sort_unstable_keys();
    groups
}

impl Missingness {
    pub fn from_items(items: &[NumericColumn], sample: &Sample) -> Self {
        let mut by_item = vec![0.0; items.len()];
        let mut patterns = Vec::new();
        let all_rows = sample.as_block();
        if items.iter().any(NumericColumn::has_missing) {
            for (missing, indices) in group_by_missing_pattern(items, sample)
                .into_iter()
                .filter(|(missing, _)| !missing.is_empty())
            {
                let count: f64 = indices.iter().map(|&i| all_rows.get_row_size(i).n).sum();
                for &item in &missing {
                    by_item[item] += count;
                }
                patterns.push((missing, count));
            }
        }
        patterns.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self { by_item, patterns }
    }

    /// The number of respondents who lack at least one item.
    pub fn count_incomplete(&self) -> f64 {
        self.patterns
            .iter()
            .fold(0.0, |total, (_, count)| total + count)
    }
}
