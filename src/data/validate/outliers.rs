//! Finds the values of a measurement or count that lie beyond a gap too wide for the column's tail.

use crate::data::column::Cells;
use crate::data::ratings::is_conventional_code;
use crate::data::{Column, Rows, Value};

/// The maximum number of rows from which the median and the tail shapes are estimated.
const MAX_SAMPLE_ROWS: usize = 1000;
/// An outlier is at least this many times as far from the median as the last value before the gap.
const MIN_GAP_RATIO: f64 = 2.5;
/// The same ratio for the farthest of a group of outliers that is about a tenth of the rows or
/// more.
const MIN_GROUP_RATIO: f64 = 30.0;
/// An outlier is also this many median absolute deviations from the median: 8 standard deviations
/// of normal data.
const MIN_DEVIATIONS: f64 = 12.0;
const MAX_LOGNORMAL_DEVIATIONS: f64 = 5.5;
/// Minus the log probability that the tail has so wide a gap by chance.
const MIN_GAP_EVIDENCE: f64 = 9.0;
/// How many values before a gap the tail's weight is estimated from.
const TAIL_LENGTHS: std::ops::RangeInclusive<usize> = 6..=30;

/// The outlying values of a column in ascending order, each with its cell count.
#[derive(Default)]
pub struct Outliers {
    /// Those that are conventional missing-value codes.
    pub codes: Vec<(f64, usize)>,
    pub values: Vec<(f64, usize)>,
}

/// One side of a column's distribution, as distances from its median.
struct Tail {
    /// The positive distances, in ascending order.
    distances: Vec<f64>,
    /// The number of smaller distances in the column that the sample omitted.
    omitted_count: usize,
    min_outlier_distance: f64,
    /// The median, if this is the upper tail and the median is positive.
    positive_median: Option<f64>,
    /// Whether half of the values are at the column's minimum, as in sparse counts, whose tails are
    /// heavy.
    is_sparse: bool,
}

impl Tail {
    /// Whether the distance at `index` is too large even for lognormal data with the spread of the
    /// smaller distances.
    fn exceeds_lognormal(&self, index: usize) -> bool {
        // The 80th percentile of the upper half is the 90th of all, 1.28 standard deviations above
        // the median.
        self.positive_median.is_some_and(|median| {
            let get_log_distance = |index: usize| libm::log1p(self.distances[index] / median);
            get_log_distance(index)
                > MAX_LOGNORMAL_DEVIATIONS * get_log_distance(4 * index / 5) / 1.28
        })
    }

    /// Returns the distance beyond which values are outliers, if any is.
    fn find_limit(&self) -> Option<f64> {
        let distances = &self.distances;
        for index in *TAIL_LENGTHS.start()..distances.len() {
            let last = distances[index - 1];
            let next = distances[index];
            let outlier_count = distances.len() - index;
            if next < f64::max(MIN_GAP_RATIO * last, self.min_outlier_distance)
                || outlier_count > 2 * (index + self.omitted_count)
            {
                continue;
            }
            // A large group near the other values is a second population, such as adults among
            // children.
            let is_large_group =
                5 * outlier_count > index + self.omitted_count && outlier_count >= 5;
            if is_large_group && distances[distances.len() - 1] < MIN_GROUP_RATIO * last {
                continue;
            }
            // Hill's estimator: in a Pareto tail, the log spacing below the k-th largest value is
            // exponential with mean `tail_index / k`. Lighter tails have smaller spacings still.
            let length = (index / 2).min(*TAIL_LENGTHS.end());
            let threshold = distances[index - length - 1];
            let excess: f64 = distances[index - length..index]
                .iter()
                .map(|distance| libm::log(distance / threshold))
                .sum();
            let tail_index = f64::max(
                excess / length as f64,
                if self.is_sparse { 0.6 } else { 0.1 },
            );
            // The count is capped at two, so that a second cluster of valid values is not strong
            // evidence.
            if libm::log(next / last) * outlier_count.min(2) as f64 >= MIN_GAP_EVIDENCE * tail_index
                || self.exceeds_lognormal(index)
            {
                return Some(last);
            }
        }
        None
    }
}

/// Returns the smallest and the largest number.
fn find_extremes(column: &Column) -> (f64, f64) {
    // Comparisons ignore NaN, and independent lanes let the compiler vectorise them.
    let extend_range = |(low, high): &mut (f64, f64), number: f64| {
        *low = if number < *low { number } else { *low };
        *high = if number > *high { number } else { *high };
    };
    let mut lanes = [(f64::MAX, f64::MIN); 8];
    for number in column
        .iter_entries()
        .filter_map(|(value, _)| value.as_number())
    {
        extend_range(&mut lanes[0], number);
    }
    if let Cells::Wide(cells) = &column.cells {
        let (groups, rest) = cells.as_chunks::<8>();
        groups.iter().for_each(|group| {
            lanes
                .iter_mut()
                .zip(group)
                .for_each(|(lane, number)| extend_range(lane, *number))
        });
        for number in rest {
            extend_range(&mut lanes[0], *number);
        }
    }
    lanes.into_iter().fold(lanes[0], |(low, high), lane| {
        (low.min(lane.0), high.max(lane.1))
    })
}

/// Whether `number` is a missing-value code that is unlikely to be valid: 999 or more, negative, or
/// repeated. A single 77 or 99 is an ordinary count.
fn is_likely_code(number: f64, cell_count: usize) -> bool {
    number == -1.0
        || (is_conventional_code(number) && (!(0.0..=998.0).contains(&number) || cell_count >= 3))
}

pub fn find_outliers(column: &Column) -> Outliers {
    let get_number = column.build_reader(Value::as_number);
    let mut sample = Vec::from_iter(
        Rows::All(column.len())
            .subsample_rows(MAX_SAMPLE_ROWS)
            .iter()
            .filter_map(get_number),
    );
    sample.sort_unstable_by(f64::total_cmp);
    let answers = Vec::from_iter(
        sample
            .iter()
            .copied()
            .filter(|number| !is_conventional_code(*number)),
    );
    let Some(&median) = answers.get(answers.len() / 2) else {
        return Outliers::default();
    };
    let mut deviations = Vec::from_iter(answers.iter().map(|number| (number - median).abs()));
    let min_outlier_distance = MIN_DEVIATIONS
        * *deviations
            .select_nth_unstable_by(answers.len() / 2, f64::total_cmp)
            .1;
    let (min, max) = find_extremes(column);
    // Without this offset, tied integers would make a tail look lighter than it is.
    let resolution = if sample.iter().all(|number| number.fract() == 0.0) {
        1.0
    } else {
        0.0
    };
    let mut outliers = Outliers::default();
    for (sign, extreme) in [(-1.0, min), (1.0, max)] {
        let get_distance = |number: f64| sign * (number - median) + resolution;
        let mut distances = Vec::from_iter(
            sample
                .iter()
                .map(|other| get_distance(*other))
                .filter(|distance| *distance > resolution),
        );
        distances.sort_unstable_by(f64::total_cmp);
        // Most columns end here, without a second pass over their rows.
        let inner = distances
            .get(distances.len() / 3)
            .copied()
            .unwrap_or(resolution);
        let is_continuous = distances
            .iter()
            .chain([&get_distance(extreme)])
            .is_sorted_by(|a, b| **a < inner || **b < MIN_GAP_RATIO * **a);
        let may_be_code = is_conventional_code(extreme) || extreme == -1.0;
        if is_continuous && !may_be_code {
            continue;
        }
        // A sample can miss outliers, so the outer values come from all the rows.
        let start = if column.len() > MAX_SAMPLE_ROWS {
            find_outer_start(&distances)
        } else {
            resolution
        };
        let mut outer = column.count_values(|value| {
            value
                .as_number()
                .is_some_and(|other| get_distance(other) > start)
        });
        if sign < 0.0 {
            outer.reverse();
        }
        let mut outer = Vec::from_iter(
            outer
                .iter()
                .filter_map(|(value, cell_count)| Some((value.as_number()?, *cell_count))),
        );
        // Codes are removed from the outside inwards, while a gap separates each from the remaining
        // values.
        while let Some(&(number, cell_count)) = outer
            .last()
            .filter(|(number, cell_count)| is_likely_code(*number, *cell_count))
        {
            let next = outer
                .iter()
                .rev()
                .map(|(other, _)| *other)
                .find(|other| !is_conventional_code(*other) && *other != number)
                .unwrap_or(median);
            let is_impossible = number < 0.0 && next >= 0.0 && (number < -1.0 || next >= 5.0);
            if !is_impossible
                && (number == -1.0 || get_distance(number) < MIN_GAP_RATIO * get_distance(next))
            {
                break;
            }
            outliers.codes.push((number, cell_count));
            outer.pop();
        }
        distances.retain(|distance| *distance <= start);
        let omitted_count = distances.len() * (column.len().max(MAX_SAMPLE_ROWS) - MAX_SAMPLE_ROWS)
            / MAX_SAMPLE_ROWS;
        distances.extend(outer.iter().flat_map(|(number, cell_count)| {
            std::iter::repeat_n(get_distance(*number), *cell_count)
        }));
        let positive_median = Some(median).filter(|median| sign > 0.0 && *median > min.max(0.0));
        let tail = Tail {
            distances,
            omitted_count,
            min_outlier_distance,
            positive_median,
            is_sparse: median == min,
        };
        if let Some(limit) = tail.find_limit() {
            outliers.values.extend(
                outer
                    .into_iter()
                    .filter(|(number, _)| get_distance(*number) > limit),
            );
        }
    }
    outliers
}

/// Returns one of the ascending `distances`, a tail's length before their first wide gap.
fn find_outer_start(distances: &[f64]) -> f64 {
    let is_gap = |index: &usize| distances[*index] >= MIN_GAP_RATIO * distances[index - 1];
    let end = ((distances.len() / 3).max(1)..distances.len())
        .find(is_gap)
        .unwrap_or(distances.len());
    distances
        .get(end.saturating_sub(*TAIL_LENGTHS.end()))
        .copied()
        .unwrap_or(0.0)
}
