//! Modification indices: the score test of each parameter that the model fixes (Sörbom, 1989).

use super::{
    Discrepancy, Fit, ModelStructure, ParameterKey, Path, Problem, SampleMoments,
    compute_marginal_moments, compute_standardizer, list_pairs,
};
use crate::numeric::{Matrix, round_to_ten_digits};

/// The number of candidates that are tested at once, which bounds the memory.
pub const MODIFICATION_BATCH_SIZE: usize = 2048;

#[derive(Clone, Copy, Debug)]
pub struct Modification {
    pub key: ParameterKey,
    pub is_loading: bool,
    /// The expected decrease in the unscaled chi-square.
    pub index: f64,
    /// The expected parameter change (EPC).
    pub expected_change: f64,
    pub standardized_change: f64,
}

/// By group, and then by decreasing index. A parameter that would not be identified is omitted.
pub fn compute_modifications(fit: &Fit, groups: &[&dyn Discrepancy]) -> Vec<Vec<Modification>> {
    if fit.rotations.is_some() {
        let mut modifications = compute_modifications(fit.get_unrotated(), groups);
        for group in &mut modifications {
            group.retain(|row| !fit.model.table.structure.is_rotated_parameter(row.key));
        }
        return modifications;
    }
    let problem = Problem {
        model: &fit.model,
        groups,
    };
    let information = problem.map_groups(&fit.implied, |group, implied, keys| {
        group
            .compute_expected_information(implied, keys, keys.len())
            .rows
    });
    let Ok(inverse) =
        problem.invert_information(&fit.implied, information, &fit.active_constraints)
    else {
        return vec![Vec::new(); groups.len()];
    };
    (0..groups.len())
        .map(|group| test_candidates(problem, fit, group, &inverse.get_block(group, group)))
        .collect()
}

/// `inverse` is the block of `group` in the inverse of the expected information.
fn test_candidates(
    problem: Problem,
    fit: &Fit,
    group: usize,
    inverse: &Matrix,
) -> Vec<Modification> {
    let table = &fit.model.table;
    let structure = &table.structure;
    let implied = &fit.implied[group];
    let free = &fit.model.groups[group].free;
    let discrepancy = problem.groups[group];
    let moments = discrepancy.get_sample_moments();
    let marginal = compute_marginal_moments(structure, implied, moments);
    let n: f64 = problem
        .groups
        .iter()
        .map(|group| group.get_sample_moments().n)
        .sum();
    let weight = discrepancy.get_chi_square_multiplier() / problem.sum_multipliers();
    let mut candidates = list_candidates(structure, moments);
    for (&key, parameter) in &table.groups[group] {
        if parameter.has_stated_setting() && !parameter.is_free() {
            candidates.push((
                key,
                matches!(key, ParameterKey::Path(path) if structure.loadings.contains(&path)),
            ));
        }
    }
    let mut modifications = Vec::new();
    for batch in candidates.chunks(MODIFICATION_BATCH_SIZE) {
        let keys: Vec<ParameterKey> = free
            .iter()
            .copied()
            .chain(batch.iter().map(|&(key, _)| key))
            .collect();
        let information = discrepancy.compute_expected_information(implied, &keys, free.len());
        let Some((_, gradient)) = discrepancy.evaluate(implied, &keys) else {
            break;
        };
        let shared_information = (inverse * &information.rows)
            .zip_map(&information.rows, |a, b| a * b)
            .column_sums();
        for (k, &(key, is_loading)) in (free.len()..).zip(batch) {
            let schur_complement = information.diagonal[k] - weight * shared_information[k];
            if schur_complement > 1e-8 * information.diagonal[k] {
                // As in lavaan, the gradient is that of the chi-square over 2n, even where the
                // multiplier is n - 1.
                let derivative = gradient[k] * discrepancy.get_chi_square_multiplier() / n;
                let expected_change = -derivative / (weight * schur_complement);
                modifications.push(Modification {
                    key,
                    is_loading,
                    index: -n * derivative * expected_change,
                    expected_change,
                    standardized_change: expected_change * compute_standardizer(&marginal, key),
                });
            }
        }
    }
    modifications
        .sort_by(|a, b| round_to_ten_digits(b.index).total_cmp(&round_to_ten_digits(a.index)));
    modifications
}

/// The absent loadings, the absent regressions among variables that are already in a regression,
/// and the absent covariances. Each comes with whether it is a loading.
fn list_candidates(
    structure: &ModelStructure,
    moments: &SampleMoments,
) -> Vec<(ParameterKey, bool)> {
    let is_absent = |path: &Path| {
        path.from != path.to
            && !structure.loadings.contains(path)
            && !structure.regressions.contains(path)
    };
    let responses = Vec::from_iter(structure.get_response_indices());
    let factors = Vec::from_iter(structure.get_factor_indices());
    let items = responses
        .iter()
        .copied()
        .filter(|&item| structure.is_indicator(item));
    let loadings = factors
        .iter()
        .flat_map(|&from| items.clone().map(move |to| Path { from, to }));

    let structural: Vec<usize> = (0..structure.variable_count())
        .filter(|&i| structure.is_outcome(i) || structure.is_predictor(i))
        .collect();
    let outcomes = structural
        .iter()
        .copied()
        .filter(|to| !structure.get_exogenous_indices().contains(to));
    let is_continuous = |from: &usize| moments.thresholds.get(*from).is_none_or(Vec::is_empty);
    let regressions = outcomes
        .flat_map(|to| {
            structural
                .iter()
                .copied()
                .filter(is_continuous)
                .map(move |from| Path { from, to })
        })
        .filter(|path| {
            !(factors.contains(&path.from) && items.clone().any(|item| item == path.to))
        });

    let free_covariances = structure.list_free_covariances();
    let covariances = (list_pairs(&responses).chain(list_pairs(&factors))).filter(|&(a, b)| {
        !free_covariances.contains(&(a, b)) && !free_covariances.contains(&(b, a))
    });
    (loadings
        .filter(is_absent)
        .map(|path| (ParameterKey::Path(path), true)))
    .chain(
        regressions
            .filter(is_absent)
            .map(|path| (ParameterKey::Path(path), false)),
    )
    .chain(covariances.map(|(a, b)| (ParameterKey::Covariance(a, b), false)))
    .collect()
}
