//! The descriptive statistics of one column.

use super::crossing::compute_level_sizes;
use super::{Sample, SampleBlock, SampleSize};
use crate::data::{Categories, Column, NumericColumn, Value};

/// A column with more values than this is described as continuous, or not at all if it has text.
const MAX_TABULATED_LEVELS: usize = 30;

#[derive(Clone, Debug)]
pub struct Distribution {
    /// The size of the non-missing rows.
    pub size: SampleSize,
    pub missing: f64,
    /// Empty for a continuous column.
    pub levels: Vec<(Value, SampleSize)>,
    /// `None` for text.
    pub shape: Option<Shape>,
    /// Whether every value is an integer point of a rating scale.
    pub is_rating: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub mean: f64,
    /// The standard deviation, with n - 1 as the divisor.
    pub deviation: f64,
    /// The third central moment over the cubed standard deviation, both with n as the divisor.
    pub skewness: f64,
    pub min: f64,
    pub max: f64,
}

impl Distribution {
    /// `None` for free text, and for a column whose values are all missing.
    pub fn from_column(column: &Column, sample: &Sample) -> Option<Self> {
        let has_text = column.iter_entries().any(|(value, _)| value.is_text());
        let levels = if column.is_fully_encoded()
            && column.iter_entries().count() <= 8 * MAX_TABULATED_LEVELS
        {
            count_levels(column, sample)
        } else {
            Vec::new()
        };
        let (size, shape) = match (levels.is_empty(), has_text) {
            (true, true) => return None,
            (true, false) => compute_shape(&NumericColumn::from_column(column), sample)?,
            (false, _) => {
                let values = Vec::from_iter(
                    levels
                        .iter()
                        .map(|(value, _)| value.as_number().unwrap_or(0.0)),
                );
                let size = levels.iter().map(|(_, size)| *size).sum();
                let offsets = Vec::from_iter(values.iter().map(|value| value - values[0]));
                let weights = Vec::from_iter(levels.iter().map(|(_, size)| size.weight));
                (
                    size,
                    PowerSums::new(&offsets, &weights).into_shape(values[0], size),
                )
            }
        };
        let levels = if levels.len() <= MAX_TABULATED_LEVELS {
            levels
        } else {
            Vec::new()
        };
        let is_rating = column.infer_rating_scale().is_some_and(|scale| {
            let is_scale_point = |number: f64| scale.contains(number) && number.fract() == 0.0;
            levels
                .iter()
                .all(|(value, _)| value.as_number().is_some_and(is_scale_point))
        });
        (!has_text || !levels.is_empty()).then(|| Self {
            is_rating,
            size,
            missing: sample.compute_size().n - size.n,
            levels,
            shape: (!has_text).then_some(shape),
        })
    }
}

/// For an unweighted sample of every row, the counts come from the dictionary of `column`.
fn count_levels(column: &Column, sample: &Sample) -> Vec<(Value, SampleSize)> {
    let categories = Categories::new(column, &sample.rows);
    let all_rows = sample.as_block();
    let get_level_size = |level: &Value| {
        SampleSize::unweighted(column.count_entry_cells(|value| value == level) as f64)
    };
    let sizes = if all_rows.weights.is_none() && all_rows.len() == column.len() {
        categories.levels.iter().map(get_level_size).collect()
    } else {
        compute_level_sizes(&categories, sample)
    };
    categories.levels.into_iter().zip(sizes).collect()
}

/// The sums are centred on the first value, to avoid cancellation.
fn compute_shape(numbers: &NumericColumn, sample: &Sample) -> Option<(SampleSize, Shape)> {
    let origin = sample
        .rows
        .iter()
        .map(|row| numbers.get(row))
        .find(|value| !value.is_nan())?;
    let summarize = |part: SampleBlock| {
        let offsets = numbers.collect_centred(part.rows, origin);
        let ones = vec![1.0; part.len()];
        let size = if numbers.has_missing() {
            (0..part.len())
                .filter(|i| !offsets[*i].is_nan())
                .map(|i| part.get_row_size(i))
                .sum()
        } else {
            part.compute_size()
        };
        (
            size,
            PowerSums::new(&offsets, part.weights.unwrap_or(&ones)),
        )
    };
    let (size, powers) = sample.reduce(32, summarize, |a, b| (a.0 + b.0, a.1.merge(b.1)));
    Some((size, powers.into_shape(origin, size)))
}

/// The weighted sums of the first three powers of offsets from an origin, and their range, which
/// includes 0.
#[derive(Clone, Copy, Default)]
struct PowerSums {
    sums: [f64; 3],
    min: f64,
    max: f64,
}

impl PowerSums {
    /// Skips NaN offsets. The separate lanes let the compiler vectorise the loop.
    fn new(offsets: &[f64], weights: &[f64]) -> Self {
        const LANES: usize = 4;
        let [mut first, mut second, mut third, mut min, mut max] = [[0.0; LANES]; 5];
        let mut add_value = |lane: usize, offset: f64, weight: f64| {
            let offset = if offset.is_nan() { 0.0 } else { offset };
            first[lane] += weight * offset;
            second[lane] += weight * offset * offset;
            third[lane] += weight * offset * offset * offset;
            min[lane] = if offset < min[lane] {
                offset
            } else {
                min[lane]
            };
            max[lane] = if offset > max[lane] {
                offset
            } else {
                max[lane]
            };
        };
        let (offset_chunks, offset_rest) = offsets.as_chunks::<LANES>();
        let (weight_chunks, weight_rest) = weights.as_chunks::<LANES>();
        for (offsets, weights) in offset_chunks.iter().zip(weight_chunks) {
            for lane in 0..LANES {
                add_value(lane, offsets[lane], weights[lane]);
            }
        }
        for (offset, weight) in offset_rest.iter().zip(weight_rest) {
            add_value(0, *offset, *weight);
        }
        let get_lane = |lane: usize| Self {
            sums: [first[lane], second[lane], third[lane]],
            min: min[lane],
            max: max[lane],
        };
        (0..LANES).map(get_lane).fold(Self::default(), Self::merge)
    }

    fn merge(self, other: Self) -> Self {
        let sums = [0, 1, 2].map(|power| self.sums[power] + other.sums[power]);
        Self {
            sums,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    fn into_shape(self, origin: f64, size: SampleSize) -> Shape {
        let [first, second, third] = self.sums.map(|sum| sum / size.weight);
        let variance = second - first * first;
        Shape {
            mean: origin + first,
            deviation: (variance * size.compute_bessel_correction()).sqrt(),
            skewness: (third - 3.0 * first * variance - first.powi(3)) / variance.sqrt().powi(3),
            min: origin + self.min,
            max: origin + self.max,
        }
    }
}
