//! The covariance matrix of the rotated estimates, by the delta method.
//!
//! A rotated parameter is linear in the unrotated ones of its group, at a given transform U. U itself
//! varies with the standardised loadings, as U (I + E). So the Jacobian is block diagonal, plus a
//! term whose rank is the number of cells of E.

use super::{RotatedSet, RotationError, list_pooled_groups, standardize_loadings};
use crate::numeric::Matrix;
use crate::numeric::block::{Block, BlockMatrix};
use crate::stats::sem::{Fit, ImpliedMoments, Model, ModelStructure, ParameterKey, RamMatrices};

/// `model` and `implied` are the rotated ones.
pub fn compute_rotated_covariance(
    unrotated: &Fit,
    model: &Model,
    implied: &[ImpliedMoments],
    sets: &[RotatedSet],
) -> Result<BlockMatrix, RotationError> {
    let structure = &model.table.structure;
    let mut jacobian = BlockMatrix::from_diagonal((0..model.groups.len()).map(|group| {
        let [rows, columns] = [model, &unrotated.model].map(|model| &model.groups[group].free);
        differentiate_at_fixed_transforms(structure, sets, group, rows, columns)
    }));
    for set in sets {
        let reference = set.instances[0];
        let sensitivity = Sensitivity::new(structure, set, &unrotated.implied)
            .ok_or(RotationError::Undetermined(reference.block))?;
        let is_private = set
            .instances
            .iter()
            .all(|instance| instance.group == reference.group);
        for (group, block) in jacobian.blocks.iter_mut().enumerate() {
            if is_private && group != reference.group {
                continue;
            }
            let left = differentiate_parameters(
                structure,
                set,
                group,
                &model.groups[group].free,
                &implied[group].ram,
            );
            let right = sensitivity.differentiate_transform(structure, set, unrotated, group);
            let Block {
                diagonal,
                left: lefts,
                right: rights,
            } = block;
            // A rotation of one group stays in its block, so the rank does not grow with the groups.
            if is_private {
                *diagonal = left.times_transpose(&right) + &*diagonal;
            } else {
                *lefts = std::mem::take(lefts).append_columns(&left);
                *rights = std::mem::take(rights).append_columns(&right);
            }
        }
    }
    Ok(jacobian
        .multiply(&unrotated.covariance)
        .multiply(&jacobian.transpose()))
}

/// The derivatives of the rotated parameters `rows` of `group` with respect to its unrotated
/// `columns`.
fn differentiate_at_fixed_transforms(
    structure: &ModelStructure,
    sets: &[RotatedSet],
    group: usize,
    rows: &[ParameterKey],
    columns: &[ParameterKey],
) -> Matrix {
    // The unrotated variables are `transform` times the rotated ones.
    let mut transform = Matrix::identity(structure.variable_count());
    let mut inverse = transform.clone();
    for set in sets {
        let solution = &set.solution;
        // The correlations are inv(U) inv(U)', so this is inv(U).
        let block_inverse = solution.correlations.times_transpose(&solution.transform);
        for instance in set
            .instances
            .iter()
            .filter(|instance| instance.group == group)
        {
            let factors = &instance.get_block(structure).factors;
            for (i, &a) in factors.iter().enumerate() {
                for (j, &b) in factors.iter().enumerate() {
                    transform[(a, b)] = solution.transform[(i, j)];
                    inverse[(a, b)] = block_inverse[(i, j)];
                }
            }
        }
    }
    Matrix::from_fn(rows.len(), columns.len(), |row, column| {
        match (rows[row], columns[column]) {
            (ParameterKey::Path(path), ParameterKey::Path(other)) => {
                inverse[(path.to, other.to)] * transform[(other.from, path.from)]
            }
            (ParameterKey::Covariance(a, b), ParameterKey::Covariance(c, d)) => {
                inverse[(a, c)] * inverse[(b, d)]
                    + f64::from(c != d) * inverse[(a, d)] * inverse[(b, c)]
            }
            (ParameterKey::Intercept(a), ParameterKey::Intercept(b)) => inverse[(a, b)],
            (key, other) => f64::from(key == other),
        }
    })
}

/// The derivatives of the rotated `keys` of `group` with respect to the cells of E, in column-major
/// order. Paths change by A E - E A, covariances by -E S - S E', and intercepts by -E m.
fn differentiate_parameters(
    structure: &ModelStructure,
    set: &RotatedSet,
    group: usize,
    keys: &[ParameterKey],
    values: &RamMatrices,
) -> Matrix {
    let order = set.solution.transform.rows();
    let instances = Vec::from_iter(
        set.instances
            .iter()
            .filter(|instance| instance.group == group),
    );
    Matrix::from_fn(keys.len(), order * order, |index, cell| {
        let differentiate_block = |factors: &[usize]| {
            let (row, column) = (factors[cell % order], factors[cell / order]);
            match keys[index] {
                ParameterKey::Path(path) => {
                    f64::from(path.from == column) * values.paths[(path.to, row)]
                        - f64::from(path.to == row) * values.paths[(column, path.from)]
                }
                ParameterKey::Covariance(a, b) => {
                    -f64::from(a == row) * values.residual_covariance[(column, b)]
                        - f64::from(b == row) * values.residual_covariance[(a, column)]
                }
                ParameterKey::Intercept(a) => -f64::from(a == row) * values.intercepts[column],
                ParameterKey::Threshold(..) | ParameterKey::Scale(_) => 0.0,
            }
        };
        (instances.iter())
            .map(|instance| differentiate_block(&instance.get_block(structure).factors))
            .sum()
    })
}

/// The derivatives of the cells of E (columns), through the standardisation.
struct Sensitivity {
    /// A row for each unrotated loading of the reference, in column-major order.
    by_loading: Matrix,
    /// A row for each item's pooled residual variance.
    by_residual: Matrix,
}

impl Sensitivity {
    /// Returns `None` if the criterion does not determine the rotation.
    fn new(
        structure: &ModelStructure,
        set: &RotatedSet,
        unrotated: &[ImpliedMoments],
    ) -> Option<Self> {
        let (loadings, scales) = standardize_loadings(structure, &set.instances, unrotated);
        let options = &set.instances[0].get_block(structure).rotation;
        let inverse = set.solution.transform.inverse()?;
        let derivatives = options.differentiate_transform(&loadings, &set.solution)?;
        let derivatives =
            Vec::from_iter(derivatives.iter().map(|derivative| &inverse * derivative));
        let (item_count, cell_count) = (loadings.rows(), inverse.values().len());
        // The change as an item's standardised loadings all grow in proportion.
        let radial = Matrix::from_fn(item_count, cell_count, |item, cell| {
            let terms = loadings.row(item).enumerate();
            terms
                .map(|(j, loading)| loading * derivatives[j * item_count + item].values()[cell])
                .sum()
        });
        Some(Self {
            by_loading: Matrix::from_fn(derivatives.len(), cell_count, |index, cell| {
                let item = index % item_count;
                scales[item]
                    * (derivatives[index].values()[cell]
                        - loadings.values()[index] * radial[(item, cell)])
            }),
            by_residual: radial.scale_rows(&Vec::from_iter(
                scales.iter().map(|scale| -scale * scale / 2.0),
            )),
        })
    }

    /// The derivatives of E with respect to the free unrotated parameters of `group` (rows).
    fn differentiate_transform(
        &self,
        structure: &ModelStructure,
        set: &RotatedSet,
        unrotated: &Fit,
        group: usize,
    ) -> Matrix {
        let reference = set.instances[0];
        let block = reference.get_block(structure);
        let items = block.list_items(structure);
        let keys = &unrotated.model.groups[group].free;
        let pooled_groups = list_pooled_groups(&set.instances);
        let share = f64::from(pooled_groups.contains(&group)) / pooled_groups.len() as f64;
        let mut residual_jacobian = Matrix::zeros(keys.len(), items.len());
        for (index, &key) in keys.iter().enumerate() {
            let derived = unrotated.implied[group].differentiate_derived_variances(key);
            for (row, &item) in items.iter().enumerate() {
                residual_jacobian[(index, row)] = share
                    * (derived[item] + f64::from(key == ParameterKey::Covariance(item, item)));
            }
        }
        let mut jacobian = &residual_jacobian * &self.by_residual;
        for (index, &key) in keys.iter().enumerate() {
            if let ParameterKey::Path(path) = key
                && group == reference.group
                && let Some(column) = block.factors.iter().position(|&factor| factor == path.from)
                && let Some(row) = items.iter().position(|&item| item == path.to)
            {
                for (cell, derivative) in
                    self.by_loading.row(column * items.len() + row).enumerate()
                {
                    jacobian[(index, cell)] += derivative;
                }
            }
        }
        jacobian
    }
}
