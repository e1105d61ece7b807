//! The chi-square difference test of two nested models.

use super::{
    ChiSquare, Correction, Discrepancy, Fit, ImpliedMoments, Model, ParameterKey, Problem,
};

/// Tests `restricted` against `general`, a model of the same variables with fewer constraints.
///
/// The general model's fixed values only set the origin and unit of latent variables, so its free
/// parameters span the same tangent space at the restricted values.
pub fn compute_difference_test(
    restricted: &Fit,
    general: &Fit,
    groups: &[&dyn Discrepancy],
) -> ChiSquare {
    let (restricted, general) = (restricted.get_unrotated(), general.get_unrotated());
    compute_embedded_difference_test(restricted, general, groups, || {
        (restricted.implied.iter())
            .map(|implied| reparameterize(implied, &general.model))
            .collect()
    })
}

/// The statistic is scaled as in Satorra and Bentler (2001) under MLR, and scaled and shifted with
/// Satorra's (2000) weights under WLSMV. Only the latter calls `embed`, for values of `general`
/// that reproduce the implied moments of `restricted`.
pub fn compute_embedded_difference_test(
    restricted: &Fit,
    general: &Fit,
    groups: &[&dyn Discrepancy],
    embed: impl FnOnce() -> Option<Vec<ImpliedMoments>>,
) -> ChiSquare {
    let df = restricted.test.df - general.test.df;
    let corrections = restricted.test.correction.zip(general.test.correction);
    let correction = corrections.map(|(restricted_correction, general_correction)| {
        if groups[0].compute_saturated_log_likelihood().is_some() {
            let trace = restricted.test.df * restricted_correction.scaling_factor
                - general.test.df * general_correction.scaling_factor;
            return Correction::from_traces(df, trace, None);
        }
        let traces = embed().and_then(|embedded| {
            compute_satorra_traces(
                [
                    (&restricted.model, &restricted.implied),
                    (&general.model, &embedded),
                ],
                groups,
            )
        });
        let (trace, squared_trace) = traces.unwrap_or((f64::NAN, f64::NAN));
        Correction::from_traces(df, trace, Some(squared_trace))
    });
    ChiSquare {
        chi_square: restricted.test.chi_square - general.test.chi_square,
        df,
        correction,
    }
}

/// Returns tr(UΓ) and tr(UΓUΓ), where U is the projection on the second model's tangent space less
/// that on the first's.
///
/// Both models are at the restricted model's implied moments. There one tangent space lies inside
/// the other, so the traces do not depend on the variables' units.
fn compute_satorra_traces(
    models: [(&Model, &[ImpliedMoments]); 2],
    groups: &[&dyn Discrepancy],
) -> Option<(f64, f64)> {
    let inverses = models.map(|(model, implied)| {
        let problem = Problem { model, groups };
        let information = problem.map_groups(implied, |group, implied, keys| {
            group.compute_information(implied, keys)
        });
        problem
            .invert_information(implied, information, &model.list_equalities())
            .ok()
    });
    let [Some(restricted_inverse), Some(general_inverse)] = inverses else {
        return None;
    };
    let compute_score_covariance = |rows: usize, columns: usize| {
        let blocks = groups.iter().enumerate().map(|(index, group)| {
            let [rows, columns] = [models[rows], models[columns]]
                .map(|(model, implied)| (&implied[index], model.groups[index].free.as_slice()));
            group.compute_cross_covariance(rows, columns)
        });
        let model = models[0].0;
        Some(Problem { model, groups }.weight_blocks(blocks.collect::<Option<Vec<_>>>()?))
    };
    let restricted = restricted_inverse.multiply(&compute_score_covariance(0, 0)?);
    let general = general_inverse.multiply(&compute_score_covariance(1, 1)?);
    let cross = compute_score_covariance(1, 0)?;
    let cross_trace = (general_inverse.multiply(&cross))
        .compute_product_trace(&restricted_inverse.multiply(&cross.transpose()));
    Some((
        general.compute_trace() - restricted.compute_trace(),
        general.compute_product_trace(&general) - 2.0 * cross_trace
            + restricted.compute_product_trace(&restricted),
    ))
}

/// The same moments, with each ordinal variable in the parameterisation that it has in `model`.
fn reparameterize(implied: &ImpliedMoments, model: &Model) -> Option<ImpliedMoments> {
    let mut ram = implied.ram.clone();
    for (variable, scale) in ram.scales.iter_mut().enumerate() {
        *scale = (model.table.get_row(0, ParameterKey::Scale(variable)))
            .map(|_| scale.unwrap_or_else(|| 1.0 / implied.compute_standard_deviation(variable)));
    }
    ImpliedMoments::new(ram)
}
