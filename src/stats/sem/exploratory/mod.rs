//! Exploratory structural equation modelling (Asparouhov and Muthén, 2009).
//!
//! The parameter table of an exploratory block has every loading free, and is not identified. It is
//! fitted in echelon form, and then rotated. The result is a `Fit` of the original table, so nothing
//! that reads estimates needs to know of the rotation.

mod arrangement;
mod block;
mod covariance;
mod echelon;
mod sharing;

pub use block::*;
pub use echelon::rotate_to_echelon;
pub(super) use echelon::{start_blocks, to_generic_echelon_table};
pub use sharing::find_rotation_sets;

use super::search::{RESTART_SHRINKAGES, START_SHRINKAGE};
use super::{
    EstimationError, Fit, ImpliedMoments, Model, ModelStructure, ParameterKey, Path, Problem,
    RamMatrices,
};
use crate::numeric::{Matrix, compute_reciprocal_roots};
use crate::stats::rotation::RotatedLoadings;

/// Why a model has no rotated solution. A `usize` is an index into `exploratory_blocks`.
#[derive(Clone, Debug)]
pub enum RotationError {
    /// A rotation would violate the fixed value, equality, bound or constraint of this parameter.
    Restricted(ParameterKey),
    /// A rotation would give a value to this parameter, which the model does not have.
    Omitted(ParameterKey),
    /// This regression joins two factors of one block.
    WithinBlock(Path),
    /// An item's standardised loadings are undefined, or the optimiser did not converge.
    NotConverged(usize),
    /// Other rotations have the same value of the criterion.
    Undetermined(usize),
}

impl From<RotationError> for EstimationError {
    fn from(error: RotationError) -> Self {
        Self::Rotation(error)
    }
}

/// How a `Fit` was rotated.
#[derive(Clone)]
pub struct Rotations {
    unrotated: Fit,
    pub sets: Vec<RotatedSet>,
}

/// The rotation of the blocks that have equal loadings.
#[derive(Clone)]
pub struct RotatedSet {
    /// The first is the reference, whose factors have variances of 1.
    pub instances: Vec<BlockInstance>,
    /// Its columns are in the order of the block's factors.
    pub solution: RotatedLoadings,
}

impl Fit {
    /// The identified model that was optimised, which has no exploratory block. Tests and parameter
    /// counts need it.
    pub fn get_unrotated(&self) -> &Self {
        (self.rotations.as_ref()).map_or(self, |rotations| &rotations.unrotated)
    }

    /// Rotates a resample's solution of the unrotated model, and aligns its factors with those of
    /// `self`. Returns `None` if a rotation does not converge.
    pub fn rotate_replicate(&self, implied: Vec<ImpliedMoments>) -> Option<Vec<ImpliedMoments>> {
        let Some(rotations) = &self.rotations else {
            return Some(implied);
        };
        let structure = &self.model.table.structure;
        let rotate_set = |set: &RotatedSet| {
            let loadings = standardize_loadings(structure, &set.instances, &implied).0;
            let options = &set.instances[0].get_block(structure).rotation;
            let solution = options.rotate_replicate(&loadings, 1.0, &set.solution);
            let instances = set.instances.clone();
            has_converged(&solution).then_some(RotatedSet {
                instances,
                solution,
            })
        };
        let sets: Vec<RotatedSet> = rotations
            .sets
            .iter()
            .map(rotate_set)
            .collect::<Option<_>>()?;
        apply_rotations(&self.model, &sets, &implied)
    }
}

impl Problem<'_> {
    /// Fits the model in echelon form, in which the factors of each reference block are
    /// uncorrelated. The default starts are tried if `starts` is `None` or fails.
    pub fn fit_unrotated(self, starts: Option<&[RamMatrices]>) -> Result<Fit, EstimationError> {
        let sets = find_rotation_sets(&self.model.table)?;
        let stated = starts
            .map(|starts| Vec::from_iter(starts.iter().cycle().take(self.groups.len()).cloned()));
        let shrinkages = [START_SHRINKAGE].into_iter().chain(RESTART_SHRINKAGES);
        let defaults = shrinkages.map(|shrinkage| self.list_starts(shrinkage));
        let mut first_failure: Option<(EstimationError, f64)> = None;
        for mut starts in stated.into_iter().chain(defaults) {
            let model = &Model::new(echelon::convert_to_echelon(self, &sets, &mut starts));
            let problem = Problem {
                model,
                groups: self.groups,
            };
            match problem.minimize(&starts) {
                // A local minimum is not the solution if a start that diverged went lower.
                Ok(minimum)
                    if first_failure
                        .as_ref()
                        .is_some_and(|(_, value)| minimum.value > value + 1e-9) => {}
                Ok(minimum) => return problem.compute_inference(minimum),
                Err(failure) => first_failure = first_failure.or(Some(failure)),
            }
        }
        Err(first_failure
            .expect("the first start either returns or fails")
            .0)
    }

    pub(super) fn fit_rotated(
        self,
        starts: Option<&[RamMatrices]>,
    ) -> Result<Fit, EstimationError> {
        let unrotated = self.fit_unrotated(starts)?;
        let structure = &self.model.table.structure;
        let instance_sets = find_rotation_sets(&self.model.table)?;
        let mut table = self.model.table.clone();
        let mut sets: Vec<RotatedSet> = Vec::new();
        for instances in instance_sets {
            let reference = instances[0];
            let block = reference.get_block(structure);
            sharing::fix_covariances(&mut table, reference, block.list_uncorrelated_pairs());
            let loadings = standardize_loadings(structure, &instances, &unrotated.implied).0;
            let rotated = block.rotation.rotate(&loadings, 1.0);
            if !has_converged(&rotated) {
                return Err(RotationError::NotConverged(reference.block).into());
            }
            let earlier = sets
                .iter()
                .find(|set| set.instances[0].block == reference.block);
            let earlier = earlier.map(|set| &set.solution.pattern);
            let solution = arrangement::arrange_factors(structure, block, rotated, earlier);
            sets.push(RotatedSet {
                instances,
                solution,
            });
        }
        let model = Model::new(table);
        let implied = apply_rotations(&model, &sets, &unrotated.implied)
            .ok_or(RotationError::NotConverged(sets[0].instances[0].block))?;
        Ok(Fit {
            covariance: covariance::compute_rotated_covariance(
                &unrotated, &model, &implied, &sets,
            )?,
            model,
            implied,
            iteration_count: unrotated.iteration_count,
            active_constraints: unrotated.active_constraints.clone(),
            determined_count: unrotated.determined_count,
            test: unrotated.test,
            rotations: Some(Box::new(Rotations { unrotated, sets })),
        })
    }
}

fn has_converged(solution: &RotatedLoadings) -> bool {
    (solution.search.as_ref()).is_some_and(|search| search.converged)
}

/// The unrotated loadings of the reference among `instances`, with each row multiplied by its
/// scale, and those scales.
///
/// As in Mplus and lavaan, an item's variance is what the block's residuals explain plus its own
/// residual variance. As in lavaan, the latter is averaged over the groups that share the rotation.
fn standardize_loadings(
    structure: &ModelStructure,
    instances: &[BlockInstance],
    implied: &[ImpliedMoments],
) -> (Matrix, Vec<f64>) {
    let block = instances[0].get_block(structure);
    let loadings = block.select_loadings(structure, &implied[instances[0].group].ram);
    let groups = list_pooled_groups(instances);
    let mut variances = loadings.row_sums_of_squares();
    for (variance, item) in variances.iter_mut().zip(block.list_items(structure)) {
        for &group in &groups {
            *variance += implied[group].ram.residual_covariance[(item, item)] / groups.len() as f64;
        }
    }
    let scales = compute_reciprocal_roots(&variances);
    (loadings.scale_rows(&scales), scales)
}

/// The groups in which the reference's block is among `instances`.
fn list_pooled_groups(instances: &[BlockInstance]) -> Vec<usize> {
    (instances.iter())
        .filter(|instance| instance.block == instances[0].block)
        .map(|instance| instance.group)
        .collect()
}

/// The moments of `model` that are equivalent to the `unrotated` ones.
fn apply_rotations(
    model: &Model,
    sets: &[RotatedSet],
    unrotated: &[ImpliedMoments],
) -> Option<Vec<ImpliedMoments>> {
    let mut values = Vec::from_iter(unrotated.iter().map(|implied| implied.ram.clone()));
    for set in sets {
        for instance in &set.instances {
            let block = instance.get_block(&model.table.structure);
            block.transform_factors(&mut values[instance.group], &set.solution.transform)?;
        }
    }
    // Passing through the parameter vector removes the rounding error of fixed and equal values.
    let point = model.collect_point(&values);
    (0..values.len())
        .map(|group| model.compute_implied(group, &point))
        .collect()
}
