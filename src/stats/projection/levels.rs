//! Scores that are sums of the weights of levels.

use super::Projection;
use crate::data::{Block, Categories};
use crate::numeric::{Matrix, dot};

/// The number of axes that are summed together.
const LANES: usize = 6;

/// The sum of a value for each level that a row has. A row that lacks a level of some variable has
/// no scores.
pub struct LevelSums {
    variables: Vec<Categories>,
    /// For each group of axes, then each variable: the values of its levels, and NaN for a missing
    /// answer.
    values: Vec<Vec<Vec<[f64; LANES]>>>,
    /// The constant term on each axis.
    origin: Vec<f64>,
}

impl LevelSums {
    /// `weights` has a row for each level of each variable, and the scores are centred on the
    /// levels' `shares`.
    pub fn new(variables: Vec<Categories>, weights: &Matrix, shares: &[f64]) -> Self {
        let build_group = |first: usize| {
            let get_weight = |level, lane| {
                if first + lane < weights.columns() {
                    weights[(level, first + lane)]
                } else {
                    0.0
                }
            };
            let mut levels = (0..weights.rows())
                .map(|level| std::array::from_fn(|lane| get_weight(level, lane)));
            let take_levels = |variable: &Categories| {
                levels
                    .by_ref()
                    .take(variable.levels.len())
                    .chain([[f64::NAN; LANES]])
                    .collect()
            };
            variables.iter().map(take_levels).collect()
        };
        let values = (0..weights.columns())
            .step_by(LANES)
            .map(build_group)
            .collect();
        let origin = (0..weights.columns())
            .map(|axis| -dot(weights.column(axis), shares))
            .collect();
        Self {
            variables,
            values,
            origin,
        }
    }

    /// Sums of the levels' `values`, without centring.
    pub fn uncentred(variables: Vec<Categories>, values: &Matrix) -> Self {
        Self::new(variables, values, &[])
    }
}

impl Projection for LevelSums {
    fn axis_count(&self) -> usize {
        self.origin.len()
    }

    fn row_width(&self) -> usize {
        self.variables.len().max(32)
    }

    fn project_block(&self, block: Block) -> Matrix {
        let mut sums = vec![vec![[0.0; LANES]; block.len()]; self.values.len()];
        let mut codes = vec![0; block.len()];
        for (index, variable) in self.variables.iter().enumerate() {
            variable.write_codes(block, &mut codes);
            for (sums, values) in sums.iter_mut().zip(&self.values) {
                let values = values[index].as_slice();
                for (sum, code) in sums.iter_mut().zip(&codes) {
                    let value = values[(*code as usize).min(values.len() - 1)];
                    *sum = std::array::from_fn(|lane| sum[lane] + value[lane]);
                }
            }
        }
        Matrix::from_fn(block.len(), self.axis_count(), |i, axis| {
            self.origin[axis] + sums[axis / LANES][i][axis % LANES]
        })
    }
}
