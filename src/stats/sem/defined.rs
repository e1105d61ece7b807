//! The parameters that `:=` defines. As in lavaan, a standardised value is the same expression of
//! the standardised parameters.

use indexmap::IndexSet;

use super::{
    Estimate, Expression, Fit, ImpliedMoments, ParameterKey, ParameterTable, RowKey, WaldEstimate,
    compute_standard_error, linearize_parameters,
};
use crate::numeric::Matrix;

/// The expression of each defined parameter, with each label replaced by its first row.
pub fn resolve_definitions(table: &ParameterTable) -> Vec<Expression<RowKey>> {
    let mut resolve_label = |label: &String| {
        (table.find_label(label)).map_or(Expression::Number(f64::NAN), Expression::Parameter)
    };
    (table.defined_parameters.iter())
        .map(|defined| defined.expression.substitute(&mut resolve_label))
        .collect()
}

/// Each defined parameter by name, with delta-method errors. `marginals` is by group.
pub fn estimate_defined(fit: &Fit, marginals: &[&ImpliedMoments]) -> Vec<Estimate<String>> {
    let expressions = resolve_definitions(&fit.model.table);
    if expressions.is_empty() {
        return Vec::new();
    }
    let mut keys = vec![IndexSet::new(); marginals.len()];
    for &(group, key) in expressions.iter().flat_map(Expression::list_parameters) {
        keys[group].insert(key);
    }
    let linearized = Vec::from_iter(keys.iter().enumerate().map(|(group, keys)| {
        let keys: Vec<ParameterKey> = keys.iter().copied().collect();
        linearize_parameters(fit, group, marginals[group], &keys)
    }));
    let variances = Vec::from_iter(
        (0..marginals.len()).map(|group| fit.covariance.get_block(group, group).diagonal()),
    );
    let find_index = |&(group, key): &RowKey| keys[group].get_index_of(&key).unwrap_or_default();

    let estimate_on_scale = |expression: &Expression<RowKey>, scale: usize| {
        let (value, partials) = expression
            .differentiate(&|row: &RowKey| linearized[row.0][scale].values[find_index(row)]);
        let mut gradient =
            Vec::from_iter((variances.iter()).map(|variances| Matrix::zeros(variances.len(), 1)));
        for (row, partial) in partials {
            let column = linearized[row.0][scale].jacobian.column(find_index(row));
            for (sum, derivative) in gradient[row.0].values_mut().iter_mut().zip(column) {
                *sum += partial * derivative;
            }
        }
        let variance = fit.covariance.compute_quadratic_form(&gradient)[(0, 0)];
        let terms = (gradient.iter().flat_map(Matrix::values)).zip(variances.iter().flatten());
        let diagonal_sum = terms.map(|(a, variance)| a * a * variance).sum();
        WaldEstimate::new(value, compute_standard_error(value, variance, diagonal_sum))
    };
    (fit.model.table.defined_parameters.iter().zip(&expressions))
        .map(|(defined, expression)| Estimate {
            key: defined.name.clone(),
            unstandardized: estimate_on_scale(expression, 0),
            standardized: estimate_on_scale(expression, 1),
        })
        .collect()
}
