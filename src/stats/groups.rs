//! Sums of scores by level and by covariate. Each variable uses the rows in which it and the scores
//! are present.

use super::moments::estimate_centres;
use super::projection::Projection;
use super::{Sample, SampleBlock, SampleSize};
use crate::data::{Categories, NumericColumn};
use crate::numeric::{Matrix, add_elementwise};

/// Weighted sums of the scores over some rows, by axis.
#[derive(Clone, Debug)]
pub struct Group {
    pub size: SampleSize,
    sums: Vec<f64>,
    squares: Vec<f64>,
}

impl Group {
    fn new(axis_count: usize) -> Self {
        Self {
            size: SampleSize::default(),
            sums: vec![0.0; axis_count],
            squares: vec![0.0; axis_count],
        }
    }

    fn add_row(&mut self, size: SampleSize, scores: &[f64]) {
        self.size += size;
        for ((sum, square), score) in self.sums.iter_mut().zip(&mut self.squares).zip(scores) {
            *sum += size.weight * score;
            *square += size.weight * score * score;
        }
    }

    pub fn merge(self, other: &Self) -> Self {
        Self {
            size: self.size + other.size,
            sums: add_vectors(self.sums, &other.sums),
            squares: add_vectors(self.squares, &other.squares),
        }
    }

    pub fn compute_mean(&self, axis: usize) -> f64 {
        self.sums[axis] / self.size.weight
    }

    /// The variance, divided by n.
    pub fn compute_variance(&self, axis: usize) -> f64 {
        (self.squares[axis] / self.size.weight - self.compute_mean(axis) * self.compute_mean(axis))
            .max(0.0)
    }
}

/// Sums of the scores, of a numeric variable, and of their products.
#[derive(Clone, Debug)]
pub struct Covariate {
    pub scores: Group,
    values: Group,
    products: Vec<f64>,
}

impl Covariate {
    pub fn compute_correlation(&self, axis: usize) -> f64 {
        let covariance = self.products[axis] / self.values.size.weight
            - self.values.compute_mean(0) * self.scores.compute_mean(axis);
        covariance / (self.values.compute_variance(0) * self.scores.compute_variance(axis)).sqrt()
    }
}

pub struct SupplementarySums {
    /// For each categorical variable, a group for each level.
    pub groups: Vec<Vec<Group>>,
    pub covariates: Vec<Covariate>,
}

impl SupplementarySums {
    pub fn from_scores(
        projection: &dyn Projection,
        categorical: &[Categories],
        numeric: &[NumericColumn],
        sample: &Sample,
    ) -> Self {
        if categorical.is_empty() && numeric.is_empty() {
            return Self {
                groups: Vec::new(),
                covariates: Vec::new(),
            };
        }
        let centres = estimate_centres(numeric, sample);
        let summarize = |part: SampleBlock| {
            // Transposed, so that each row's scores are contiguous.
            let scores = projection.project_block(part.rows).transpose();
            Self {
                groups: categorical
                    .iter()
                    .map(|variable| sum_by_level(variable, &scores, &part))
                    .collect(),
                covariates: numeric
                    .iter()
                    .zip(&centres)
                    .map(|(variable, centre)| sum_covariate(variable, *centre, &scores, &part))
                    .collect(),
            }
        };
        sample.reduce(projection.row_width(), summarize, Self::merge)
    }

    fn merge(self, other: Self) -> Self {
        let merge_levels = |(left, right): (Vec<Group>, Vec<Group>)| {
            left.into_iter()
                .zip(&right)
                .map(|(left, right)| left.merge(right))
                .collect()
        };
        let merge_covariates = |(left, right): (Covariate, Covariate)| Covariate {
            scores: left.scores.merge(&right.scores),
            values: left.values.merge(&right.values),
            products: add_vectors(left.products, &right.products),
        };
        Self {
            groups: self
                .groups
                .into_iter()
                .zip(other.groups)
                .map(merge_levels)
                .collect(),
            covariates: self
                .covariates
                .into_iter()
                .zip(other.covariates)
                .map(merge_covariates)
                .collect(),
        }
    }
}

fn iter_scored(scores: &Matrix) -> impl Iterator<Item = (usize, &[f64])> {
    (0..scores.columns())
        .map(|i| (i, scores.column(i)))
        .filter(|(_, row)| !row.first().is_some_and(|score| score.is_nan()))
}

fn sum_by_level(variable: &Categories, scores: &Matrix, part: &SampleBlock) -> Vec<Group> {
    let mut groups = vec![Group::new(scores.rows()); variable.levels.len()];
    let codes = variable.collect_codes(part.rows);
    for (i, row) in iter_scored(scores).filter(|(i, _)| codes[*i] != Categories::MISSING) {
        groups[codes[i] as usize].add_row(part.get_row_size(i), row);
    }
    groups
}

fn sum_covariate(
    variable: &NumericColumn,
    centre: f64,
    scores: &Matrix,
    part: &SampleBlock,
) -> Covariate {
    let mut sums = Covariate {
        scores: Group::new(scores.rows()),
        values: Group::new(1),
        products: vec![0.0; scores.rows()],
    };
    let values = variable.collect_centred(part.rows, centre);
    for (i, row) in iter_scored(scores).filter(|(i, _)| !values[*i].is_nan()) {
        sums.scores.add_row(part.get_row_size(i), row);
        sums.values.add_row(part.get_row_size(i), &values[i..=i]);
        for (product, score) in sums.products.iter_mut().zip(row) {
            *product += part.get_weight(i) * values[i] * score;
        }
    }
    sums
}

fn add_vectors(mut sums: Vec<f64>, other: &[f64]) -> Vec<f64> {
    add_elementwise(&mut sums, other);
    sums
}
