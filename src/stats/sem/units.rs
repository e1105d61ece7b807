//! The value of each parameter that corresponds to 1 for standardised variables. Optimisation and
//! rank tests divide by it, so that they do not depend on the units of the data.

use super::{Model, Parameter, ParameterKey, Path, RamMatrices, SampleMoments};
use crate::numeric::compute_square_roots;

/// `moments` and `values` are those of the first group.
pub fn compute_units(model: &Model, moments: &SampleMoments, values: &RamMatrices) -> Vec<f64> {
    let structure = &model.table.structure;
    let mut deviations = compute_square_roots(&moments.covariance.diagonal());
    deviations.resize(model.variable_count, 1.0);
    for factor in structure.sort_factors_topologically() {
        // A fixed loading is preferred, because an estimated variance can be near 0.
        let from_loadings = structure.list_indicators(factor).filter_map(|to| {
            let key = ParameterKey::Path(Path { from: factor, to });
            let loading = model
                .table
                .get_row(0, key)
                .and_then(Parameter::get_fixed_value)?;
            Some(deviations[to] / loading.abs())
        });
        let from_loadings = from_loadings.fold(f64::INFINITY, f64::min);
        let from_variance = values.residual_covariance[(factor, factor)].abs().sqrt();
        deviations[factor] = [from_loadings, from_variance]
            .into_iter()
            .find(|deviation| deviation.is_normal())
            .unwrap_or(1.0);
    }
    let compute_unit = |&key: &ParameterKey| match key {
        ParameterKey::Path(path) => deviations[path.to] / deviations[path.from],
        ParameterKey::Covariance(a, b) => deviations[a] * deviations[b],
        ParameterKey::Intercept(variable) => deviations[variable],
        ParameterKey::Threshold(..) | ParameterKey::Scale(_) => 1.0,
    };
    model.keys.iter().map(compute_unit).collect()
}
