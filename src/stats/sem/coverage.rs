//! Tests whether a model is identified without the pairs of variables that are never observed
//! together.

use super::constraints::Linearization;
use super::identification::{draw_point, find_undetermined_keys};
use super::information::{BorderedMatrix, Partition};
use super::{LeastSquares, Model, ModelDefinition, ParameterKey, ParameterTable, SampleMoments};

/// A model that complete data would identify, and the sample does not.
pub struct CoverageError {
    /// The undetermined parameters.
    pub keys: Vec<ParameterKey>,
    /// The unobserved pairs among their variables or, if there is none, all of them.
    pub pairs: Vec<(usize, usize)>,
}

pub fn check_coverage(
    definition: &ModelDefinition,
    moments: &SampleMoments,
) -> Result<(), CoverageError> {
    if moments.unobserved_pairs.is_empty() {
        return Ok(());
    }
    let layout = moments.to_layout();
    let model = Model::new(ParameterTable::new(definition, &layout, 1));
    let point = draw_point(&definition.structure, &model);
    let Some(implied) = model.compute_implied(0, &point) else {
        return Ok(());
    };
    let partition = Partition::new(&model);
    let units = vec![1.0; point.len()];
    let normals = Linearization::new(&model, &partition, &point, &units)
        .select_unit_normals(&model.list_equalities());
    let response_count = moments
        .slopes
        .as_ref()
        .map_or(moments.means.len(), |slopes| slopes.rows());
    let [complete, observed] = [&[][..], &moments.unobserved_pairs].map(|omitted_pairs| {
        let keys = &model.groups[0].free;
        let information = LeastSquares::compute_partial_information(
            &layout,
            response_count,
            omitted_pairs,
            &implied,
            keys,
        );
        BorderedMatrix::pool(&model, &partition, [(information, 1.0)], &units).add_normals(&normals)
    });
    if observed.is_full_rank() || !complete.is_full_rank() {
        return Ok(());
    }
    let keys = find_undetermined_keys(&model, &observed);
    let variables: Vec<usize> = keys
        .iter()
        .flat_map(|key| key.get_variable_indices())
        .collect();
    let is_involved = |(a, b): &(usize, usize)| variables.contains(a) && variables.contains(b);
    let mut pairs = moments.unobserved_pairs.clone();
    if pairs.iter().any(is_involved) {
        pairs.retain(is_involved);
    }
    Err(CoverageError { keys, pairs })
}
