//! The means and covariances of the indicator matrix, computed from the Burt table.

use crate::data::Categories;
use crate::numeric::Matrix;

/// The moments of the indicator of every level, active or not.
pub struct LevelMoments {
    /// The weighted relative frequency of each level.
    pub shares: Vec<f64>,
    /// The covariances of the indicators, with divisor n.
    pub covariance: Matrix,
    /// The index of the variable that each level belongs to.
    pub variable_indices: Vec<usize>,
}

impl LevelMoments {
    /// `burt` is the Burt table of `variables`. The covariances overwrite it, because it can be
    /// large.
    pub fn from_burt_table(burt: Matrix, variables: &[Categories], total_weight: f64) -> Self {
        let shares: Vec<f64> = burt
            .diagonal()
            .iter()
            .map(|weight| weight / total_weight)
            .collect();
        let mut covariance = burt;
        for (j, column_share) in shares.iter().enumerate() {
            for (cell, row_share) in covariance.column_mut(j).iter_mut().zip(&shares) {
                *cell = *cell / total_weight - row_share * column_share;
            }
        }
        let variable_indices = variables
            .iter()
            .enumerate()
            .flat_map(|(index, variable)| std::iter::repeat_n(index, variable.levels.len()));
        Self {
            shares,
            covariance,
            variable_indices: variable_indices.collect(),
        }
    }

    pub fn count_variables(&self) -> usize {
        self.variable_indices.last().map_or(0, |last| last + 1)
    }

    /// Whether two levels belong to one variable.
    pub fn is_same_variable(&self, first: usize, second: usize) -> bool {
        self.variable_indices[first] == self.variable_indices[second]
    }

    /// Each level's term in the squared distance from the centroid of an individual who has that
    /// level. The squared centred indicator of each of `active_levels` is divided by its share and
    /// by `divisor`.
    pub fn compute_distance_terms(&self, active_levels: &[usize], divisor: f64) -> Matrix {
        Matrix::from_fn(self.shares.len(), 1, |level, _| {
            let siblings = active_levels
                .iter()
                .filter(|other| self.is_same_variable(level, **other));
            let terms = siblings.map(|&other| {
                (f64::from(level == other) - self.shares[other]).powi(2) / self.shares[other]
            });
            terms.sum::<f64>() / divisor
        })
    }

    /// Sums the rows of `values`, which has one for each of `levels`, by variable.
    pub fn sum_by_variable(
        &self,
        levels: impl IntoIterator<Item = usize>,
        values: &Matrix,
    ) -> Matrix {
        let mut sums = Matrix::zeros(self.count_variables(), values.columns());
        for (row, level) in levels.into_iter().enumerate() {
            for column in 0..values.columns() {
                sums[(self.variable_indices[level], column)] += values[(row, column)];
            }
        }
        sums
    }
}
