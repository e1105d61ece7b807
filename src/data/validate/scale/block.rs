//! Assesses a number against the pooled frequencies of an item's block.

use super::item::{Frequencies, Item};
use super::neighbours::{Naming, list_neighbours};
use super::{MIN_ERROR_EVIDENCE, MIN_WARNING_EVIDENCE, Severity};
use crate::data::Dataset;
use crate::data::ratings::{MIN_EXTREME_MAGNITUDE, Scale};
use crate::data::validate::consistency::measure_inconsistency;

pub(super) struct Block<'a> {
    dataset: &'a Dataset,
    pub items: Vec<Item<'a>>,
    naming: Naming,
    pooled: Frequencies,
    /// The consecutive integers around the judged item's mode that some item has.
    pub run: (i64, i64),
}

impl<'a> Block<'a> {
    /// Returns `None` unless `item` is a rating item.
    pub(super) fn new(dataset: &'a Dataset, item: &Item) -> Option<Self> {
        let (item_low, item_high) = item.find_run()?;
        let (mut items, naming) = list_neighbours(dataset, item.name);
        if is_count(item, &items) {
            return None;
        }
        // One scale can show as runs of different lengths, since skewed items lack its rare
        // answers.
        let is_similar = |(low, high): (i64, i64)| {
            high == item_high
                || (high.abs_diff(item_high) <= 3 && (high - low > 1) == (item_high - item_low > 1))
        };
        // Outside a series, an item with many answers and neither end of a scale from 0 to 10 is
        // not on that scale.
        let has_shorter_scale = naming != Naming::Series
            && item.answer_count >= 100.0
            && item.frequencies.sum_values(&[0, 10]) == 0.0;
        let is_longer =
            |run: (i64, i64)| has_shorter_scale && (run.0 == 0 || run.1 == 10) && run.1 > item_high;
        items.retain(|other| {
            other
                .find_run()
                .is_some_and(|run| is_similar(run) && !is_longer(run))
        });
        let mut pooled = Frequencies::default();
        for (number, cell_count) in items.iter().flat_map(|item| &item.frequencies.0) {
            *pooled.0.entry(*number).or_default() += cell_count;
        }
        Some(Self {
            dataset,
            items,
            naming,
            run: pooled.extend_run(item.frequencies.find_mode()?),
            pooled,
        })
    }

    /// Returns the groups of numbers at the ends of the run that surveys use as codes beside a
    /// scale: 0 under 1, -1 under 0, a number above the top answer, and two or three of 7 to 9
    /// together.
    pub(super) fn list_edge_codes(&self) -> Vec<Vec<i64>> {
        let (low, high) = self.run;
        let candidates = [
            (vec![low], (low == 0 || low == -1) && high >= 3),
            (vec![high], (5..=9).contains(&high) && high - low >= 3),
            (vec![8, 9], high == 9 && low <= 1),
            (vec![7, 8], high == 8 && low == 1),
            (vec![7, 8, 9], high == 9 && low == 1),
        ];
        candidates
            .into_iter()
            .filter(|(_, is_candidate)| *is_candidate)
            .map(|(codes, _)| codes)
            .collect()
    }

    /// Assesses `codes` at an end of the run by their frequency, and by the items and rows that
    /// have them.
    pub(super) fn assess_edge_codes(&self, codes: &[i64]) -> Option<Severity> {
        let is_lower = codes[0] == self.run.0;
        let (low, high) = self.run;
        let (points, edge, step) = if is_lower {
            ((low + 1, high), low + 1, 1)
        } else {
            ((low, codes[0] - 1), codes[0] - 1, -1)
        };
        let code_count = self.pooled.sum_values(codes);
        let edge_count = self.pooled.get(edge);
        // Scales from 0 to 10 are common, and their 0 draws more answers than 1 does.
        let is_eleven_points = (low, high) == (0, 10);
        let max_count = match codes[0] {
            0 if is_eleven_points => 0.1 * edge_count,
            5..=7 => 0.3 * edge_count,
            _ => 0.1 * self.pooled.sum_range(low..=high),
        };
        let coded_item_count = self
            .items
            .iter()
            .filter(|item| item.frequencies.sum_values(codes) > 0.0)
            .count();
        // One item may have a longer scale than its neighbours.
        let is_shared = coded_item_count >= 2;
        // Outside a series, a number that is frequent in one column and absent from another shows
        // different scales.
        let is_frequent =
            |item: &Item| item.frequencies.sum_values(codes) > 0.15 * item.answer_count;
        let has_mixed_scales =
            coded_item_count < self.items.len() && self.items.iter().any(is_frequent);
        if self.items.len() < 3
            || self.naming != Naming::Series && has_mixed_scales
            || self.naming == Naming::OutsideSeries && !is_shared
        {
            return None;
        }
        // Frequencies of a discretised normal fall by a ratio that shrinks by exp(-1 / variance) at
        // each step.
        let ratio = f64::min(1.0, edge_count / self.pooled.get(edge + step));
        let expected_count =
            edge_count * ratio * libm::exp(-1.0 / self.pooled.compute_variance(points));
        // A real tail keeps falling. One that drops at 7 and levels off at 8 is the ESS's "Refusal"
        // and "Don't know".
        let has_flat_tail = codes.starts_with(&[7, 8])
            && is_shared
            && code_count <= 0.1 * self.pooled.sum_range(low..=high)
            && self.pooled.get(7) < 0.6 * expected_count
            && self.pooled.get(8) >= f64::max(5.0, 0.7 * self.pooled.get(7));
        let min_severity = has_flat_tail.then_some(Severity::Warning);
        // The evidence below cannot tell 7 and 8 from a scale to 7 with the one code 8.
        if code_count > max_count || codes == [7, 8] {
            return min_severity;
        }
        let is_ordinary_answer = |item: &Item| {
            item.frequencies.get(codes[0]) >= f64::max(5.0, 0.3 * item.frequencies.get(edge))
        };
        let max_rarity = if self.items.iter().any(is_ordinary_answer) {
            0.0
        } else {
            MIN_ERROR_EVIDENCE
        };
        let rarity =
            (3.0 * libm::log(expected_count / (2.0 * (code_count + 1.0)))).clamp(-3.0, max_rarity);
        // A rare 0 or -1 is often a code. A top answer of 5, 6 or 7 seldom is.
        let prior = match codes[0] {
            ..=0 if code_count <= 0.15 * edge_count => 2.0,
            5..=7 => -2.0,
            _ => 0.0,
        };
        let columns = Vec::from_iter(self.items.iter().map(|item| (item.column, item.is_context)));
        let scale = Scale {
            low: points.0 as f64,
            high: points.1 as f64,
        };
        // A valid answer lies beyond the edge, but its bounded neighbours cannot differ by a whole
        // point.
        let row_evidence = measure_inconsistency(
            self.dataset,
            &columns,
            scale,
            codes,
            edge as f64 - 0.25 * step as f64,
        );
        let evidence = prior + rarity + self.measure_evenness(codes, edge) + row_evidence;
        let severity = Severity::from_evidence(evidence).or(min_severity)?;
        // Scales from 0 to 3 are far commoner than scales from 1 to 3.
        let is_standard_scale = is_eleven_points || (low, high) == (0, 3);
        let is_conclusive = is_shared && !is_standard_scale && self.naming != Naming::OutsideSeries;
        Some(if is_conclusive {
            severity
        } else {
            Severity::Warning
        })
    }

    /// Returns the log likelihood ratio of `codes` falling evenly on the items, as missing answers
    /// do, against falling where `edge` does, as an extreme answer does.
    fn measure_evenness(&self, codes: &[i64], edge: i64) -> f64 {
        let item_count = self.items.len() as f64;
        let mut evidence = 0.0;
        for item in &self.items {
            let edge_share =
                (item.frequencies.get(edge) + 1.0) / (self.pooled.get(edge) + item_count);
            evidence -= item.frequencies.sum_values(codes) * libm::log(edge_share * item_count);
        }
        // Neither model is exact, so a large file counts for no more than 100 cells.
        evidence * f64::min(1.0, 100.0 / self.pooled.sum_values(codes))
    }

    /// Assesses a `number` that a gap separates from the run, by the expected number of tail cells
    /// in that gap.
    pub(super) fn assess_detached_value(&self, number: f64) -> Option<Severity> {
        let (low, high) = self.run;
        if (1.0..=5.0).contains(&number) {
            return None;
        }
        let is_above = number > high as f64;
        let (edge, inner) = if is_above {
            (high, high - 1)
        } else {
            (low, low + 1)
        };
        let gap = ((number - edge as f64).abs() - 1.0)
            .floor()
            .clamp(0.0, 100.0);
        let skipped_points = if is_above {
            high + 1..(number as i64).min(7)
        } else {
            (number as i64 + 1).max(1)..low
        };
        let is_code = number.fract() == 0.0
            && ((7.0..=9.0).contains(&number) || (-6.0..=0.0).contains(&number));
        let skipped_count: f64 = skipped_points.map(|point| self.pooled.get(point)).sum();
        // Points that are not consecutive, such as 0, 1, 3 and 9, are a scale too.
        if number.abs() < MIN_EXTREME_MAGNITUDE
            && skipped_count > 0.02 * self.pooled.sum_range(low..=high)
        {
            return None;
        }
        // No rating scale starts at 3, so a lone column such as 3, 4, 5, 6 and 8 cylinders is a
        // count.
        if self.items.len() == 1 && low >= 3 && is_above && gap <= 1.0 {
            return None;
        }
        let ratio = f64::min(0.7, self.pooled.get(edge) / self.pooled.get(inner));
        let mut evidence =
            self.pooled.get(edge) * ratio * (1.0 - ratio.powi(gap as i32)) / (1.0 - ratio);
        let cell_count = if number.fract() == 0.0 {
            self.pooled.get(number as i64)
        } else {
            1.0
        };
        if is_code {
            // A tail would spread these cells over the gap.
            evidence += (cell_count - 1.0) * libm::log(gap + 1.0);
        }
        // Counts start at 0, and no scale that starts at 1 has negative answers.
        if low >= 1 && (number < 0.0 || number >= MIN_EXTREME_MAGNITUDE) {
            evidence += MIN_WARNING_EVIDENCE;
        }
        let is_scale_digit = |digit: u8| digit.is_ascii_digit() && i64::from(digit - b'0') <= high;
        let is_typo = number.fract() == 0.0
            && (number.abs() >= MIN_EXTREME_MAGNITUDE
                || (number >= 11.0 && number.to_string().bytes().all(is_scale_digit)));
        let share = cell_count / self.pooled.sum_range(..);
        let is_far = Scale {
            low: low as f64,
            high: high as f64,
        }
        .is_far(number);
        // Days of a week run from 0 to 7, and are often heaped at both ends.
        let is_shared_scale = self.items.len() >= 2
            && (low >= 1 || has_common_top(&self.items) || (is_code && number != 7.0));
        let max_severity =
            if is_shared_scale && ((is_code && share <= 0.2) || (is_typo && share <= 0.05)) {
                Severity::Error
            } else if (is_code && share <= 0.2) || ((is_far || is_shared_scale) && share <= 0.05) {
                Severity::Warning
            } else {
                return None;
            };
        Severity::from_evidence(evidence).map(|severity| severity.min(max_severity))
    }
}

/// Whether most of `items` stop at the same frequent answer, as ratings do and counts do not.
fn has_common_top(items: &[Item]) -> bool {
    let find_top = |item: &Item| {
        let (low, high) = item.find_run()?;
        (high - low >= 2 && item.frequencies.get(high) >= f64::max(3.0, 0.04 * item.answer_count))
            .then_some(high)
    };
    let tops = Vec::from_iter(items.iter().filter_map(find_top));
    tops.iter()
        .any(|top| 3 * tops.iter().filter(|other| *other == top).count() >= 2 * items.len().max(2))
}

/// Whether `item` holds counts: it has a tail of large numbers, or starts at 0 among neighbours
/// that have one.
fn is_count(item: &Item, neighbours: &[Item]) -> bool {
    let tailed_count = neighbours
        .iter()
        .filter(|other| other.count_tail_values() > 0)
        .count();
    let is_among_counts =
        item.frequencies.get(0) > 0.0 && tailed_count >= 2 && 4 * tailed_count >= neighbours.len();
    (is_among_counts || item.count_tail_values() >= 2) && !has_common_top(neighbours)
}
