//! Finds the blocks that share a rotation, and checks that rotation preserves the model.

use indexmap::{IndexMap, IndexSet};

use super::{BlockInstance, RotationError};
use crate::numeric::Matrix;
use crate::numeric::random::SeededRng;
use crate::stats::sem::{Model, ParameterKey, ParameterTable, Path, RamMatrices, Status};

/// A parameter of order 1 has changed if it differs by more than this.
const MAX_ROUNDING_ERROR: f64 = 1e-8;

/// Partitions the blocks of all groups into the sets that have equal loadings. Each set begins with
/// its reference, the first block whose factors have variances of 1.
pub fn find_rotation_sets(
    table: &ParameterTable,
) -> Result<Vec<Vec<BlockInstance>>, RotationError> {
    let structure = &table.structure;
    let is_within_block = |path: &&Path| structure.are_rotated_together(path.from, path.to);
    if let Some(&path) = structure.regressions.iter().find(is_within_block) {
        return Err(RotationError::WithinBlock(path));
    }
    let mut sets: Vec<Vec<BlockInstance>> = Vec::new();
    let mut sets_by_id = IndexMap::new();
    for group in 0..table.groups.len() {
        for (index, block) in structure.exploratory_blocks.iter().enumerate() {
            if !block.is_rotated() {
                continue;
            }
            let items = block.list_items(structure).into_iter();
            let statuses =
                items.filter_map(|item| get_status(table, group, block.get_loading_key(item, 0)));
            let ids = Vec::from_iter(statuses.filter_map(|status| match status {
                Status::Free(id) => Some(id),
                Status::Fixed(_) => None,
            }));
            let set = (ids.iter().find_map(|id| sets_by_id.get(id).copied())).unwrap_or(sets.len());
            sets.resize(sets.len().max(set + 1), Vec::new());
            sets[set].push(BlockInstance {
                group,
                block: index,
            });
            sets_by_id.extend(ids.into_iter().map(|id| (id, set)));
        }
    }
    for instances in &mut sets {
        instances.sort_by_key(|&instance| find_non_unit_variance(table, instance).is_some());
        if let Some(key) = find_non_unit_variance(table, instances[0])
            .or_else(|| find_stated_correlation(table, instances[0]))
        {
            return Err(RotationError::Restricted(key));
        }
    }
    check_invariance(table, &sets)?;
    Ok(sets)
}

pub(super) fn get_status(
    table: &ParameterTable,
    group: usize,
    key: ParameterKey,
) -> Option<Status> {
    table.get_row(group, key).map(|row| row.status)
}

/// Fixes the row at 0, along with every row that equals it.
pub(super) fn fix_at_zero(table: &mut ParameterTable, group: usize, key: ParameterKey) {
    if let Some(status @ Status::Free(_)) = get_status(table, group, key) {
        let rows = table.groups.iter_mut().flat_map(IndexMap::values_mut);
        for row in rows.filter(|row| row.status == status) {
            row.status = Status::Fixed(0.0);
        }
    }
}

pub(super) fn fix_covariances(
    table: &mut ParameterTable,
    instance: BlockInstance,
    pairs: impl Iterator<Item = (usize, usize)>,
) {
    for (a, b) in pairs {
        fix_at_zero(table, instance.group, ParameterKey::Covariance(a, b));
    }
}

/// `table` with uncorrelated factors in the reference of each of `sets`.
pub(super) fn decorrelate_references(
    table: &ParameterTable,
    sets: &[Vec<BlockInstance>],
) -> ParameterTable {
    let mut decorrelated = table.clone();
    for instances in sets {
        let pairs = instances[0].get_block(&table.structure).list_factor_pairs();
        fix_covariances(&mut decorrelated, instances[0], pairs);
    }
    decorrelated
}

fn find_non_unit_variance(table: &ParameterTable, instance: BlockInstance) -> Option<ParameterKey> {
    (instance.get_block(&table.structure).factors.iter())
        .map(|&factor| ParameterKey::Covariance(factor, factor))
        .find(|&key| get_status(table, instance.group, key) != Some(Status::Fixed(1.0)))
}

/// A covariance that the plan frees by name, although the rotation makes it 0.
fn find_stated_correlation(
    table: &ParameterTable,
    reference: BlockInstance,
) -> Option<ParameterKey> {
    (reference
        .get_block(&table.structure)
        .list_uncorrelated_pairs())
    .filter(|pair| table.structure.covariances.contains(pair))
    .map(|(a, b)| ParameterKey::Covariance(a, b))
    .find(|&key| table.is_free(reference.group, key))
}

/// Rotates a random solution by random rotations. If the result is still a solution of `table`, then
/// so is every rotation of every solution.
fn check_invariance(
    table: &ParameterTable,
    sets: &[Vec<BlockInstance>],
) -> Result<(), RotationError> {
    let mut rng = SeededRng::new(0, "rotation invariance", 0);
    let expand_point = |model: &Model, point: &[f64]| {
        let groups = model.groups.iter();
        Vec::from_iter(
            groups.map(|group| RamMatrices::from_parameters(model.variable_count, group, point)),
        )
    };
    let decorrelated = Model::new(decorrelate_references(table, sets));
    let point = Vec::from_iter(decorrelated.keys.iter().map(|_| rng.draw_normal()));
    let original = expand_point(&decorrelated, &point);
    let mut rotated = original.clone();
    for instances in sets {
        let block = instances[0].get_block(&table.structure);
        let transform = draw_transform(
            block.factors.len(),
            block.rotation.is_oblique(block.factors.len()),
            &mut rng,
        );
        for instance in instances {
            (instance.get_block(&table.structure))
                .transform_factors(&mut rotated[instance.group], &transform)
                .ok_or(RotationError::Undetermined(instance.block))?;
        }
    }

    let model = Model::new(table.clone());
    let nearest = expand_point(&model, &model.collect_point(&rotated));
    let constrained_labels: IndexSet<&str> = (table.constraints.iter())
        .flat_map(|constraint| constraint.expression.list_parameters())
        .map(String::as_str)
        .collect();
    for (group, rotated) in rotated.iter().enumerate() {
        for key in list_rotated_keys(table) {
            let differs = |values: &RamMatrices| {
                (values.get(key) - rotated.get(key)).abs() > MAX_ROUNDING_ERROR
            };
            let row = table.get_row(group, key);
            let is_constrained =
                row.and_then(|row| row.modifier.as_ref())
                    .is_some_and(|modifier| {
                        modifier.lower.or(modifier.upper).is_some()
                            || (modifier.label.as_deref())
                                .is_some_and(|label| constrained_labels.contains(label))
                    });
            if differs(&nearest[group]) || (is_constrained && differs(&original[group])) {
                return Err(match row {
                    Some(_) => RotationError::Restricted(key),
                    None => RotationError::Omitted(key),
                });
            }
        }
    }
    Ok(())
}

/// Every cell of the RAM matrices that has a rotated factor, whether or not it has a row.
fn list_rotated_keys(table: &ParameterTable) -> impl Iterator<Item = ParameterKey> {
    let structure = &table.structure;
    let factors = (structure.get_factor_indices())
        .filter(|&factor| structure.find_rotated_block(factor).is_some());
    factors.flat_map(|factor| {
        (0..structure.variable_count())
            .flat_map(move |other| {
                [
                    ParameterKey::Path(Path {
                        from: factor,
                        to: other,
                    }),
                    ParameterKey::Path(Path {
                        from: other,
                        to: factor,
                    }),
                    ParameterKey::Covariance(factor.min(other), factor.max(other)),
                ]
            })
            .chain([ParameterKey::Intercept(factor)])
    })
}

/// A well-conditioned transform that keeps the variances of uncorrelated factors at 1.
fn draw_transform(order: usize, is_oblique: bool, rng: &mut SeededRng) -> Matrix {
    let orthogonal = rng.draw_orthogonal_matrix(order);
    if !is_oblique {
        return orthogonal;
    }
    let noise = Matrix::from_fn(order, order, |_, _| rng.draw_uniform() / (2 * order) as f64);
    let axes = (orthogonal + &noise).with_unit_columns();
    axes.inverse()
        .expect("the norm of `noise` is under 1/2")
        .transpose()
}
