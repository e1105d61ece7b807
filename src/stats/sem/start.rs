//! Starting values, with the first principal component of its indicators as a proxy for each
//! factor.

use super::{
    ImpliedMoments, ModelStructure, Parameter, ParameterKey, ParameterTable, Path, RamMatrices,
    Relation, SampleMoments,
};
use crate::numeric::{Matrix, compute_reciprocal_roots, compute_square_roots};

/// The least absolute standardised loading from which a factor's unit is derived.
const MIN_MARKER_LOADING: f64 = 0.1;
/// The least residual variance, as a share, from which a latent response's unit is derived.
const MIN_RESIDUAL_SHARE: f64 = 0.05;
/// A phantom factor has no proxy, and a path that starts at 0 can be a stationary point.
const PHANTOM_CORRELATION: f64 = 0.5;

/// The starting values of `group`. Each path and covariance starts at `shrinkage` times the
/// correlation of its variables or their proxies, unless the plan states a value.
pub fn compute_start_values(
    table: &ParameterTable,
    group: usize,
    moments: &SampleMoments,
    shrinkage: f64,
) -> RamMatrices {
    let mut ram = adapt_start(
        table,
        group,
        moments,
        estimate_from_proxies(&table.structure, moments, shrinkage),
    );
    for (&key, parameter) in &table.groups[group] {
        let stated = parameter
            .modifier
            .as_ref()
            .and_then(|modifier| modifier.start);
        if let Some(value) = parameter.get_fixed_value().or(stated) {
            ram.set_parameter(key, value);
        }
    }
    fit_free_intercepts(table, group, moments, &mut ram);
    ram
}

/// Rescales the latent variables of `ram` to the units that the fixed values of `group` give them.
pub fn adapt_start(
    table: &ParameterTable,
    group: usize,
    moments: &SampleMoments,
    mut ram: RamMatrices,
) -> RamMatrices {
    let structure = &table.structure;
    let get_fixed = |key| {
        (table
            .get_row(group, key)
            .and_then(Parameter::get_fixed_value))
        .filter(|&value| value != 0.0)
    };
    let mut deviations = compute_square_roots(&moments.covariance.diagonal());
    for variable in
        (0..structure.observed_count).filter(|&variable| table.layout.is_ordinal(variable))
    {
        let key = ParameterKey::Covariance(variable, variable);
        if table.get_row(group, key).is_some() {
            deviations[variable] =
                (get_fixed(key).unwrap_or(1.0).abs() / ram.get(key).max(MIN_RESIDUAL_SHARE)).sqrt();
            ram.rescale_variable(variable, deviations[variable]);
        }
    }
    deviations.resize(structure.variable_count(), 1.0);
    for factor in structure.sort_factors_topologically() {
        let variance = ram.residual_covariance[(factor, factor)].abs();
        let get_key = |to| ParameterKey::Path(Path { from: factor, to });
        let fixed_loadings = (structure.list_indicators(factor))
            .filter_map(|to| Some((to, get_fixed(get_key(to))?)));
        let marker = fixed_loadings.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        // Effects coding, in which the loadings average 1, is near a marker of 1.
        let constrained = || {
            (structure.list_indicators(factor))
                .find(|&to| is_constrained(table, group, get_key(to)))
        };
        let multiplier = match (marker, get_fixed(ParameterKey::Covariance(factor, factor))) {
            (None, Some(fixed)) => (fixed.abs() / variance).sqrt(),
            _ => marker
                .or_else(|| Some((constrained()?, 1.0)))
                .map_or(1.0, |(to, fixed)| {
                    let loading = ram.paths[(to, factor)];
                    let min_loading = MIN_MARKER_LOADING * deviations[to] / variance.sqrt();
                    if loading == fixed {
                        1.0
                    } else {
                        loading.abs().max(min_loading).copysign(loading) / fixed
                    }
                }),
        };
        if multiplier.is_normal() {
            ram.rescale_variable(factor, multiplier);
            deviations[factor] = variance.sqrt() * multiplier.abs();
        }
    }
    ram
}

/// Whether an equality constraint uses the parameter `key` of `group`.
fn is_constrained(table: &ParameterTable, group: usize, key: ParameterKey) -> bool {
    let label = table.get_row(group, key).and_then(Parameter::get_label);
    (table.constraints.iter())
        .filter(|constraint| constraint.relation == Relation::Equal)
        .flat_map(|constraint| constraint.expression.list_parameters())
        .any(|other| Some(other.as_str()) == label)
}

/// Where observed intercepts are fixed, as in a growth model, fits the free ones to the means by
/// least squares.
fn fit_free_intercepts(
    table: &ParameterTable,
    group: usize,
    moments: &SampleMoments,
    ram: &mut RamMatrices,
) {
    let is_free = |&variable: &usize| table.is_free(group, ParameterKey::Intercept(variable));
    let continuous: Vec<usize> = (0..table.structure.observed_count)
        .filter(|&variable| !table.layout.is_ordinal(variable))
        .collect();
    if table.layout.is_conditional || continuous.iter().all(is_free) {
        return;
    }
    let Some(implied) = ImpliedMoments::new(ram.clone()) else {
        return;
    };
    let free: Vec<usize> = (0..table.structure.variable_count())
        .filter(is_free)
        .collect();
    let weights = compute_reciprocal_roots(&moments.covariance.select(&continuous).diagonal());
    let residuals = Matrix::from_fn(continuous.len(), 1, |i, _| {
        weights[i] * (moments.means[continuous[i]] - implied.means[continuous[i]])
    });
    let effects = (implied
        .total_effects
        .select_rows(&continuous)
        .select_columns(&free))
    .scale_rows(&weights);
    let scales: Vec<f64> = (effects.column_sums_of_squares().into_iter())
        .map(|square| {
            if square > 0.0 {
                1.0 / square.sqrt()
            } else {
                0.0
            }
        })
        .collect();
    let effects = effects.scale_columns(&scales);
    let changes =
        &effects.column_products().pseudo_inverse() * &effects.transpose_times(&residuals);
    for ((&variable, change), scale) in free.iter().zip(changes.values()).zip(scales) {
        ram.intercepts[variable] += change * scale;
    }
}

/// Every factor has a residual variance of 1, and every latent response a variance of 1.
fn estimate_from_proxies(
    structure: &ModelStructure,
    moments: &SampleMoments,
    shrinkage: f64,
) -> RamMatrices {
    let correlation = append_factor_proxies(structure, &moments.covariance.with_unit_diagonal());
    let mut ram = RamMatrices::zeros(structure.variable_count());
    let paths = structure.loadings.iter().chain(&structure.regressions);
    for path in paths.clone() {
        let incoming_count = paths.clone().filter(|other| other.to == path.to).count() as f64;
        let is_phantom =
            correlation[(path.from, path.from)] * correlation[(path.to, path.to)] == 0.0;
        let coefficient = if is_phantom {
            PHANTOM_CORRELATION
        } else {
            correlation[(path.to, path.from)]
        };
        ram.set_parameter(
            ParameterKey::Path(*path),
            shrinkage * coefficient / incoming_count,
        );
    }
    let r_squared = ram
        .paths
        .zip_map(&correlation, |path, correlation| path * correlation)
        .row_sums();
    ram.residual_covariance = ram
        .residual_covariance
        .with_diagonal(|i| (1.0 - r_squared[i]).max(0.2));
    let pairs = structure.list_free_covariances();
    for &(a, b) in pairs
        .iter()
        .filter(|&&(a, b)| !structure.is_endogenous(a) && !structure.is_endogenous(b))
    {
        ram.set_parameter(
            ParameterKey::Covariance(a, b),
            shrinkage * correlation[(a, b)],
        );
    }
    while ram.residual_covariance.is_finite() && ram.residual_covariance.cholesky().is_none() {
        for &(a, b) in &pairs {
            ram.set_parameter(
                ParameterKey::Covariance(a, b),
                ram.residual_covariance[(a, b)] / 2.0,
            );
        }
    }

    super::start_blocks(structure, &correlation, shrinkage, &mut ram);
    for factor in structure.get_factor_indices() {
        ram.rescale_variable(
            factor,
            1.0 / ram.residual_covariance[(factor, factor)].sqrt(),
        );
    }
    for variable in 0..structure.observed_count {
        ram.rescale_variable(variable, moments.covariance[(variable, variable)].sqrt());
        ram.thresholds[variable].clone_from(&moments.thresholds[variable]);
    }
    for to in 0..structure.observed_count {
        let predicted: f64 = moments
            .means
            .iter()
            .enumerate()
            .map(|(from, mean)| ram.paths[(to, from)] * mean)
            .sum();
        ram.intercepts[to] = moments.means[to] - predicted;
    }
    // A predictor with a non-zero mean also shifts the items through the factors.
    if moments.slopes.is_none()
        && let Some(implied) = ImpliedMoments::new(ram.clone())
    {
        for i in 0..structure.observed_count {
            ram.intercepts[i] += moments.means[i] - implied.means[i];
        }
    }
    ram
}

/// Extends the `correlation` matrix of the observed variables with a row and a column for each
/// factor's proxy.
fn append_factor_proxies(structure: &ModelStructure, correlation: &Matrix) -> Matrix {
    let mut weights = Matrix::from_fn(
        structure.observed_count,
        structure.variable_count(),
        |i, j| f64::from(i == j),
    );
    for factor in structure.sort_factors_topologically() {
        let indicators: Vec<usize> = structure.list_indicators(factor).collect();
        let indicator_weights = weights.select_columns(&indicators);
        let eigen = indicator_weights
            .transpose_times(&(correlation * &indicator_weights))
            .eigen();
        if !eigen.values.first().is_some_and(|&variance| variance > 0.0) {
            continue;
        }
        let marker = structure.get_marker(factor);
        let marker_index = indicators
            .iter()
            .position(|&indicator| indicator == marker)
            .unwrap_or(0);
        let scale = eigen.vectors[(marker_index, 0)].signum() / eigen.values[0].sqrt();
        let component = &indicator_weights
            * &eigen
                .vectors
                .leading_columns(1)
                .map(|weight| weight * scale);
        weights
            .column_mut(factor)
            .copy_from_slice(component.values());
    }
    weights.transpose_times(&(correlation * &weights))
}
