//! Assigns a response scale to each of a sequence of items.
//!
//! An item's answers show only part of its scale, since a level that nobody chose is absent. So
//! each item pays a cost for the levels of a scale that it lacks, each change of scale pays
//! another, and the Viterbi algorithm minimises the sum.

use indexmap::{IndexMap, IndexSet};

use super::columns::{ColumnKind, ColumnProfile, sort_scale_labels};
use crate::data::likert_scales;
use crate::data::likert_scales::normalize_words;

/// A level that should have had about this many answers, and has none, costs 1.
const DECISIVE_COUNT: f64 = 8.0;
const MIN_LEVEL_COST: f64 = 0.05;
/// Keeps one skewed item from leaving its series.
const MAX_SERIES_ITEM_COST: f64 = 1.5;
/// The costs of a change of scale: it takes three items to make one within a series, and little
/// where a new series starts.
const CHANGE_COST: f64 = 2.2;
const SERIES_BOUNDARY_COST: f64 = 0.5;
const MAX_TEXT_SCALES: usize = 200;

/// The levels of a scale in ascending order: integers as text, or normalised labels.
pub type Levels = Vec<String>;

pub struct Item<'a> {
    pub profile: &'a ColumnProfile<'a>,
    /// Whether its levels are words that carry no number.
    pub has_text_levels: bool,
    /// The number of answers at each level in use, from the lowest up.
    counts: IndexMap<String, usize>,
}

impl<'a> Item<'a> {
    /// Returns `None` for a column that cannot be a rating.
    pub fn new(profile: &'a ColumnProfile<'a>) -> Option<Self> {
        if !matches!(profile.kind, ColumnKind::Coded(_) | ColumnKind::OrderedText) {
            return None;
        }
        let has_text_levels =
            profile.kind == ColumnKind::OrderedText && !profile.has_numbered_labels();
        let mut counts = IndexMap::<String, usize>::new();
        for (value, count) in profile.cells.count_values(|value| profile.is_answer(value)) {
            let level = if has_text_levels {
                normalize_words(&value.to_string())
            } else {
                (value
                    .as_number()
                    .or_else(|| likert_scales::parse_embedded_number(value.as_text()?))?
                    .round() as i32)
                    .to_string()
            };
            *counts.entry(level).or_default() += count;
        }
        if has_text_levels {
            let levels: Vec<&str> = counts.keys().map(String::as_str).collect();
            counts = sort_scale_labels(&levels)?
                .into_iter()
                .map(|level| (level.to_owned(), counts[level]))
                .collect();
        } else {
            counts.sort_by_cached_key(|level, _| level.parse::<i32>().ok());
        }
        (counts.len() > 1).then_some(Self {
            profile,
            has_text_levels,
            counts,
        })
    }

    pub fn is_binary(&self) -> bool {
        self.counts.len() == 2
    }

    fn compute_cost(&self, scale: &Levels) -> f64 {
        let counts: Vec<f64> = scale
            .iter()
            .map(|level| self.counts.get(level).map_or(0.0, |&count| count as f64))
            .collect();
        let used: Vec<usize> = (0..scale.len())
            .filter(|&level| counts[level] > 0.0)
            .collect();
        let total = self.counts.values().sum::<usize>() as f64;
        // A few numbers beyond the scale may be typing errors.
        let outside_count = total - counts.iter().sum::<f64>();
        let max_outside_count = if self.has_text_levels {
            0.0
        } else {
            (total / 50.0).round()
        };
        let is_in_series = self.profile.stem.is_some() || self.has_text_levels;
        let is_yes_or_no = self.is_binary()
            && !self.has_text_levels
            && total >= 20.0
            && (!is_in_series
                || self
                    .counts
                    .values()
                    .all(|&count| count as f64 >= 0.15 * total));
        if outside_count > max_outside_count || used.len() < 2 || is_yes_or_no && scale.len() > 2 {
            return f64::INFINITY;
        }
        let to_cost =
            |expected_count: f64| (expected_count / DECISIVE_COUNT).clamp(MIN_LEVEL_COST, 1.0);
        // Beyond the last level in use, counts are expected to keep falling at the same rate.
        let extrapolate_cost = |edge: usize, inner: usize| {
            to_cost(counts[edge] * f64::min(1.0, counts[edge] / counts[inner]))
        };
        let (first, last) = (used[0], used[used.len() - 1]);
        let mut cost = first as f64 * extrapolate_cost(first, used[1])
            + (scale.len() - 1 - last) as f64 * extrapolate_cost(last, used[used.len() - 2]);
        for pair in used.windows(2).filter(|_| self.has_text_levels) {
            cost += (pair[1] - pair[0] - 1) as f64 * to_cost(counts[pair[0]].min(counts[pair[1]]));
        }
        cost.min(if is_in_series {
            MAX_SERIES_ITEM_COST
        } else {
            f64::INFINITY
        }) + (self.counts.len() - used.len()) as f64
    }
}

/// Splits items that are all worded, or all numeric, into runs that share a scale.
pub fn split_by_scale(items: Vec<Item>) -> Vec<(Levels, Vec<Item>)> {
    let Some(first) = items.first() else {
        return Vec::new();
    };
    let scales = if first.has_text_levels {
        list_text_scales(&items)
    } else {
        list_numeric_scales(&items)
    };
    let find_cheapest = |costs: &[f64]| {
        (0..costs.len())
            .min_by(|&a, &b| costs[a].total_cmp(&costs[b]))
            .unwrap_or(0)
    };
    let mut costs = vec![0.0; scales.len()];
    let mut previous_scales = Vec::<Vec<usize>>::new();
    for (index, item) in items.iter().enumerate() {
        let is_boundary = index > 0 && items[index - 1].profile.stem != item.profile.stem;
        let cheapest = find_cheapest(&costs);
        let changed_cost = costs[cheapest]
            + if is_boundary {
                SERIES_BOUNDARY_COST
            } else {
                CHANGE_COST
            };
        previous_scales.push(
            (0..scales.len())
                .map(|scale| {
                    if costs[scale] <= changed_cost {
                        scale
                    } else {
                        cheapest
                    }
                })
                .collect(),
        );
        for (cost, scale) in costs.iter_mut().zip(&scales) {
            *cost = cost.min(changed_cost) + item.compute_cost(scale).min(1e3);
        }
    }
    let mut scale = find_cheapest(&costs);
    let mut assigned = vec![0; items.len()];
    for index in (0..items.len()).rev() {
        assigned[index] = scale;
        scale = previous_scales[index][scale];
    }
    let mut runs = Vec::<(Levels, Vec<Item>)>::new();
    for (item, scale) in items.into_iter().zip(assigned) {
        match runs
            .last_mut()
            .filter(|(levels, _)| *levels == scales[scale])
        {
            Some((_, run)) => run.push(item),
            None => runs.push((scales[scale].clone(), vec![item])),
        }
    }
    runs
}

/// Every range from some item's lowest answer to some item's highest.
fn list_numeric_scales(items: &[Item]) -> IndexSet<Levels> {
    let (mut lows, mut highs) = (IndexSet::<i32>::new(), IndexSet::<i32>::new());
    for item in items {
        lows.extend(
            item.counts
                .first()
                .and_then(|(level, _)| level.parse::<i32>().ok()),
        );
        highs.extend(
            item.counts
                .last()
                .and_then(|(level, _)| level.parse::<i32>().ok()),
        );
    }
    let ranges = lows
        .iter()
        .flat_map(|&low| highs.iter().map(move |&high| low..=high.min(low + 100)));
    ranges
        .map(|range| range.map(|level| level.to_string()).collect())
        .collect()
}

/// Returns each item's labels, and those unions of them that form one scale.
fn list_text_scales(items: &[Item]) -> IndexSet<Levels> {
    let observed: IndexSet<Levels> = items
        .iter()
        .map(|item| item.counts.keys().cloned().collect())
        .collect();
    let mut scales = observed.clone();
    for levels in &observed {
        for index in 0..scales.len() {
            let union: IndexSet<&str> = scales[index]
                .iter()
                .chain(levels)
                .map(String::as_str)
                .collect();
            let is_new = union.len() > scales[index].len().max(levels.len())
                && union.len() < scales[index].len() + levels.len();
            if is_new
                && scales.len() < MAX_TEXT_SCALES
                && let Some(ordered) = sort_scale_labels(&Vec::from_iter(union))
            {
                let ordered = ordered.into_iter().map(str::to_owned).collect();
                scales.insert(ordered);
            }
        }
    }
    scales
}
