//! Finds the solution of a model from its default starting values.

use super::{
    EstimationError, ImpliedMoments, Minimum, Model, ParameterKey, Problem, RamMatrices,
    compute_start_values,
};

/// The `shrinkage` of the first starting values, and of those that are tried if the first fail.
pub(super) const START_SHRINKAGE: f64 = 0.85;
pub(super) const RESTART_SHRINKAGES: [f64; 2] = [0.5, 0.99];
const MAX_SIGN_FLIP_RESTARTS: usize = 4;

impl Problem<'_> {
    /// The starting values of each group.
    pub fn list_starts(self, shrinkage: f64) -> Vec<RamMatrices> {
        (self.groups.iter().enumerate())
            .map(|(index, group)| {
                compute_start_values(
                    &self.model.table,
                    index,
                    group.get_sample_moments(),
                    shrinkage,
                )
            })
            .collect()
    }

    pub fn list_default_starts(self) -> Vec<RamMatrices> {
        self.list_starts(START_SHRINKAGE)
    }

    /// Tries other starting values if the first fail, and orients the factors.
    pub fn find_minimum(self) -> Result<Minimum, EstimationError> {
        let (error, lowest_value) = match self.minimize(&self.list_default_starts()) {
            Ok(minimum) => return Ok(orient_factors(self.model, minimum)),
            Err(failure) => failure,
        };
        // A path that diverges has often started with the wrong sign.
        let diverging_keys = match &error {
            EstimationError::NotConverged(keys) => keys.as_slice(),
            _ => &[],
        };
        let diverging_paths =
            (diverging_keys.iter()).filter(|key| matches!(key, ParameterKey::Path(_)));
        let flipped_starts = diverging_paths.take(MAX_SIGN_FLIP_RESTARTS).map(|&key| {
            let mut starts = self.list_default_starts();
            for start in &mut starts {
                start.set_parameter(key, -start.get(key));
            }
            starts
        });
        // A point that violates the constraints can be lower than the solution.
        let is_feasible = error.is_feasible();
        (RESTART_SHRINKAGES
            .into_iter()
            .map(|shrinkage| self.list_starts(shrinkage)))
        .chain(flipped_starts)
        .filter_map(|starts| self.minimize(&starts).ok())
        .find(|minimum| !is_feasible || minimum.value <= lowest_value + 1e-9)
        .map(|minimum| orient_factors(self.model, minimum))
        .ok_or_else(|| error.clone())
    }
}

/// Reflects each factor whose marker loads negatively.
fn orient_factors(model: &Model, minimum: Minimum) -> Minimum {
    let structure = &model.table.structure;
    let implied = reflect_factors(model, minimum.implied, |_, factor, ram| {
        ram.paths[(structure.get_marker(factor), factor)] < 0.0
    });
    Minimum { implied, ..minimum }
}

/// Reflects each factor whose loadings oppose those in `reference`. Its marker alone would not do,
/// because a weak loading can change sign while the factor does not.
pub fn align_factor_signs(
    model: &Model,
    implied: Vec<ImpliedMoments>,
    reference: &[ImpliedMoments],
) -> Vec<ImpliedMoments> {
    reflect_factors(model, implied, |group, factor, ram| {
        let reference = &reference[group];
        let products = model.table.structure.list_indicators(factor).map(|i| {
            ram.paths[(i, factor)] * reference.ram.paths[(i, factor)]
                / reference.covariance[(i, i)].abs()
        });
        products.sum::<f64>() < 0.0
    })
}

/// Reflects each factor in the groups where `is_reversed`, which takes the group and the factor,
/// unless a fixed value, an equality or a constraint determines its sign.
fn reflect_factors(
    model: &Model,
    mut implied: Vec<ImpliedMoments>,
    is_reversed: impl Fn(usize, usize, &RamMatrices) -> bool,
) -> Vec<ImpliedMoments> {
    for factor in model.table.structure.sort_factors_topologically() {
        let reversals: Vec<bool> = (implied.iter().enumerate())
            .map(|(group, implied)| is_reversed(group, factor, &implied.ram))
            .collect();
        if !reversals.contains(&true) {
            continue;
        }
        let reflect_group = |(implied, is_reversed): (&ImpliedMoments, bool)| {
            let mut ram = implied.ram.clone();
            if is_reversed {
                ram.rescale_variable(factor, -1.0);
            }
            ImpliedMoments::new(ram)
        };
        let reflected: Option<Vec<ImpliedMoments>> =
            implied.iter().zip(reversals).map(reflect_group).collect();
        if let Some(reflected) = reflected
            && meets_same_constraints(model, &implied, &reflected)
        {
            implied = reflected;
        }
    }
    implied
}

fn meets_same_constraints(
    model: &Model,
    original: &[ImpliedMoments],
    reflected: &[ImpliedMoments],
) -> bool {
    let [original_point, point] = [original, reflected]
        .map(|groups| model.collect_point(groups.iter().map(|implied| &implied.ram)));
    let keeps_rows = model
        .groups
        .iter()
        .zip(reflected)
        .all(|(parameters, implied)| {
            let free = (parameters.free.iter().zip(&parameters.indices))
                .map(|(&key, &index)| (key, point[index]));
            (free.chain(parameters.fixed.iter().copied()))
                .all(|(key, value)| implied.ram.get(key) == value)
        });
    keeps_rows
        && model.constraints.iter().all(|constraint| {
            let evaluate = |point: &[f64]| constraint.expression.evaluate(&|&index| point[index]);
            evaluate(&point) == evaluate(&original_point)
        })
}
