//! A set of factors that are rotated together.

use crate::numeric::Matrix;
use crate::stats::rotation::{RotationMethod, RotationOptions};
use crate::stats::sem::{ModelStructure, ParameterKey, Path, RamMatrices, list_pairs};

/// Factors that all load on the same items.
#[derive(Clone, Debug)]
pub struct ExploratoryBlock {
    pub name: String,
    /// A general factor comes first.
    pub factors: Vec<usize>,
    /// For each factor, the items that are expected on it, beginning with the one that should load
    /// positively. Empty if the plan states no expectation.
    pub targets: Vec<Vec<usize>>,
    pub has_general_factor: bool,
    pub rotation: RotationOptions,
}

/// One block in one group.
#[derive(Clone, Copy, Debug)]
pub struct BlockInstance {
    pub group: usize,
    /// An index into `exploratory_blocks`.
    pub block: usize,
}

impl BlockInstance {
    pub fn get_block(self, structure: &ModelStructure) -> &ExploratoryBlock {
        &structure.exploratory_blocks[self.block]
    }
}

impl ExploratoryBlock {
    /// A block that has no rotation yet.
    pub fn new(name: String, factors: Vec<usize>) -> Self {
        Self {
            name,
            factors,
            targets: Vec::new(),
            has_general_factor: false,
            rotation: RotationOptions {
                method: RotationMethod::None,
                uses_kaiser_normalization: false,
                start_count: 1,
                normalizes_promax_target: false,
                seed: 0,
            },
        }
    }

    /// A block of one factor is an ordinary factor with a variance of 1.
    pub fn is_rotated(&self) -> bool {
        self.factors.len() > 1
    }

    pub fn list_items(&self, structure: &ModelStructure) -> Vec<usize> {
        structure.list_indicators(self.factors[0]).collect()
    }

    /// Each pair of its factors, with the lower index first.
    pub fn list_factor_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        list_pairs(&self.factors).map(|(a, b)| (a.min(b), a.max(b)))
    }

    /// The pairs that the rotation leaves uncorrelated. No criterion has the loadings of a general
    /// factor, so even an oblique optimum makes it orthogonal to the others.
    pub(super) fn list_uncorrelated_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.list_factor_pairs().filter(|&(a, b)| {
            !self.rotation.is_oblique(self.factors.len())
                || (self.has_general_factor && [a, b].contains(&self.factors[0]))
        })
    }

    pub(super) fn get_loading_key(&self, item: usize, column: usize) -> ParameterKey {
        ParameterKey::Path(Path {
            from: self.factors[column],
            to: item,
        })
    }

    /// The loadings, with a row for each item and a column for each factor.
    pub(super) fn select_loadings(
        &self,
        structure: &ModelStructure,
        values: &RamMatrices,
    ) -> Matrix {
        (values.paths.select_columns(&self.factors)).select_rows(&self.list_items(structure))
    }

    /// Changes `values` to those of the equivalent model in which the loadings are multiplied by
    /// `transform`. Returns `None` if that is singular.
    pub(super) fn transform_factors(
        &self,
        values: &mut RamMatrices,
        transform: &Matrix,
    ) -> Option<()> {
        let axes = transform.inverse()?.transpose();
        let combine_columns = |mut matrix: Matrix, weights: &Matrix| {
            let combined = &matrix.select_columns(&self.factors) * weights;
            for (column, &factor) in self.factors.iter().enumerate() {
                matrix
                    .column_mut(factor)
                    .copy_from_slice(combined.column(column));
            }
            matrix
        };
        let combine_rows = |matrix: &Matrix| combine_columns(matrix.transpose(), &axes).transpose();
        values.paths = combine_columns(combine_rows(&values.paths), transform);
        values.residual_covariance =
            combine_columns(combine_rows(&values.residual_covariance), &axes);
        values.intercepts = combine_rows(&Matrix::from_columns(&[&values.intercepts]))
            .values()
            .to_vec();
        Some(())
    }
}

impl ModelStructure {
    pub fn has_rotated_block(&self) -> bool {
        self.exploratory_blocks
            .iter()
            .any(ExploratoryBlock::is_rotated)
    }

    /// The block that rotates `variable`, if it is such a factor.
    pub fn find_rotated_block(&self, variable: usize) -> Option<&ExploratoryBlock> {
        (self.exploratory_blocks.iter())
            .find(|block| block.is_rotated() && block.factors.contains(&variable))
    }

    /// Whether `a` and `b` are two factors of one block.
    pub fn are_rotated_together(&self, a: usize, b: usize) -> bool {
        a != b && (self.find_rotated_block(a)).is_some_and(|block| block.factors.contains(&b))
    }

    /// The items that are expected on a rotated `factor`, if the plan states any.
    pub fn get_target_items(&self, factor: usize) -> Option<&[usize]> {
        let block = self.find_rotated_block(factor)?;
        let column = block.factors.iter().position(|&other| other == factor)?;
        block.targets.get(column).map(Vec::as_slice)
    }

    /// Whether the meaning of `key` depends on a rotation.
    pub fn is_rotated_parameter(&self, key: ParameterKey) -> bool {
        (key.get_variable_indices().into_iter())
            .any(|variable| self.find_rotated_block(variable).is_some())
    }
}
