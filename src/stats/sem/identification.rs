//! Tests local identification by the rank of the information matrix, and finds the parameters in
//! its null space.

use indexmap::IndexSet;

use super::constraints::{Linearization, count_independent};
use super::information::{BorderedMatrix, Partition};
use super::{
    DerivativeBasis, ImpliedMoments, LeastSquares, Model, ModelStructure, ParameterKey,
    ParameterTable, compute_complete_information,
};
use crate::numeric::Matrix;
use crate::numeric::random::SeededRng;

/// The smallest eigenvalue that counts as non-zero, in a matrix that is scaled to a unit diagonal.
pub(super) const MIN_EIGENVALUE: f64 = 1e-10;

/// A model that no data could identify.
pub struct IdentificationError {
    /// The parameters that can change together without changing the implied moments.
    pub keys: Vec<ParameterKey>,
    /// The number of variances and covariances of the observed variables, over all groups.
    pub moment_count: usize,
    /// The number of free parameters, without the intercepts and thresholds.
    pub parameter_count: usize,
}

/// The information matrix has the same rank at almost every point, so one random point decides
/// (Rothenberg, 1971).
pub fn check_identification(table: &ParameterTable) -> Result<(), IdentificationError> {
    let unrotated = super::to_generic_echelon_table(table);
    let table = unrotated.as_ref().unwrap_or(table);
    let model = Model::new(table.clone());
    let point = draw_point(&table.structure, &model);
    let partition = Partition::new(&model);
    let units = vec![1.0; point.len()];
    let constraints = Linearization::new(&model, &partition, &point, &units);
    let normals = constraints.select_unit_normals(&model.list_equalities());
    let matrices: Option<Vec<(Matrix, f64)>> = (model.groups.iter().enumerate())
        .map(|(group, parameters)| {
            let implied = model.compute_implied(group, &point)?;
            Some((
                compute_generic_information(table, &implied, &parameters.free),
                1.0,
            ))
        })
        .collect();
    let mut keys = model.keys.clone();
    if let Some(matrices) = matrices {
        let information =
            BorderedMatrix::pool(&model, &partition, matrices, &units).add_normals(&normals);
        // A constraint can be undefined at an arbitrary point. The fit then tests identification.
        if !normals.is_finite() || information.is_full_rank() {
            return Ok(());
        }
        keys = find_undetermined_keys(&model, &information);
    }
    let is_location = |key: &ParameterKey| {
        matches!(
            key,
            ParameterKey::Intercept(_) | ParameterKey::Threshold(..)
        )
    };
    // Locations compensate for other unidentified parameters, and are then not the cause.
    if !keys.iter().all(is_location) {
        keys.retain(|key| !is_location(key));
    }
    let observed_count = table.structure.observed_count;
    let parameter_count = model.keys.iter().filter(|key| !is_location(key)).count();
    Err(IdentificationError {
        keys,
        moment_count: model.groups.len() * observed_count * (observed_count + 1) / 2,
        parameter_count: parameter_count.saturating_sub(count_independent(&normals)),
    })
}

/// A matrix with the rank that the information of any sample has at `implied`.
fn compute_generic_information(
    table: &ParameterTable,
    implied: &ImpliedMoments,
    keys: &[ParameterKey],
) -> Matrix {
    let observed_count = table.structure.observed_count;
    if table.layout.is_conditional || (0..observed_count).any(|i| table.layout.is_ordinal(i)) {
        let response_count = table.structure.get_response_indices().len();
        return LeastSquares::compute_unweighted_information(
            &table.layout,
            response_count,
            implied,
            keys,
        );
    }
    // Fixed values can make the implied matrix indefinite, but any definite metric gives the rank.
    compute_complete_information(implied, keys, observed_count).unwrap_or_else(|| {
        DerivativeBasis::new(implied, keys, observed_count)
            .compute_information([(&Matrix::identity(observed_count), 1.0)], keys.len())
            .rows
    })
}

/// The parameters that `information` determines least.
pub(super) fn find_undetermined_keys(
    model: &Model,
    information: &BorderedMatrix,
) -> Vec<ParameterKey> {
    let (matrix, indices) = information.extract_singular_part();
    let rows = find_weakly_identified_indices(&matrix).into_iter();
    let keys: IndexSet<ParameterKey> = rows.map(|row| model.keys[indices[row]]).collect();
    keys.into_iter().collect()
}

/// A random parameter vector at which the residual covariances are positive definite and feedback
/// loops are stable.
pub(super) fn draw_point(structure: &ModelStructure, model: &Model) -> Vec<f64> {
    let mut rng = SeededRng::new(0, "identification", 0);
    let count_covariances = |variable: usize| {
        let covariances = model
            .keys
            .iter()
            .filter(|key| matches!(key, ParameterKey::Covariance(..)));
        covariances
            .filter(|key| key.get_variable_indices().contains(&variable))
            .count() as f64
    };
    let draw_value = |&key: &ParameterKey| {
        let max_value = match key {
            ParameterKey::Covariance(a, b) if a != b => {
                0.5 / count_covariances(a).max(count_covariances(b))
            }
            ParameterKey::Path(path) if structure.regressions.contains(&path) => {
                0.9 / structure
                    .regressions
                    .iter()
                    .filter(|other| other.to == path.to)
                    .count() as f64
            }
            _ => 1.0,
        };
        max_value * (0.5 + rng.draw_uniform() / 2.0)
    };
    model.keys.iter().map(draw_value).collect()
}

/// Whether the symmetric `matrix` is positive definite, to within `MIN_EIGENVALUE`.
pub fn is_full_rank(matrix: &Matrix) -> bool {
    matrix.is_finite()
        && normalize_diagonal(matrix)
            .with_diagonal(|_| 1.0 - MIN_EIGENVALUE)
            .cholesky()
            .is_some()
        && matrix.diagonal().iter().all(|&value| value > 0.0)
}

/// The indices that have weight in the null space of `matrix` or, at full rank, in its last
/// eigenvector.
pub fn find_weakly_identified_indices(matrix: &Matrix) -> Vec<usize> {
    let eigen = normalize_diagonal(matrix).eigen();
    let null_space: Vec<usize> = (0..eigen.values.len())
        .filter(|&j| eigen.values[j] < MIN_EIGENVALUE)
        .collect();
    let (directions, min_weight) = if null_space.is_empty() {
        (Vec::from_iter(eigen.values.len().checked_sub(1)), 0.02)
    } else {
        (null_space, 1e-6)
    };
    let weights = eigen
        .vectors
        .select_columns(&directions)
        .row_sums_of_squares();
    (0..weights.len())
        .filter(|&i| weights[i] > min_weight)
        .collect()
}

/// Scales `matrix` to a unit diagonal. A row whose diagonal cell is not positive becomes 0.
fn normalize_diagonal(matrix: &Matrix) -> Matrix {
    let scales = matrix
        .diagonal()
        .into_iter()
        .map(|value| if value > 0.0 { 1.0 / value.sqrt() } else { 0.0 });
    matrix.scale_both(&Vec::from_iter(scales))
}
