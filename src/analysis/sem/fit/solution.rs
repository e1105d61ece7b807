//! The solution of one model, in one or several groups.

use super::means::{MeanResidual, compute_mean_residuals};
use super::reliability::Reliability;
use super::roles::{FactorRole, classify_factors};
use super::validity::MeasurementModel;
use crate::numeric::Matrix;
use crate::stats::sem::{
    Discrepancy, Estimate, EstimationError, Fit, FitMeasures, ImpliedMoments, ImproperEstimate,
    Model, Modification, ParameterKey, ParameterTable, Problem, compute_estimates,
    compute_marginal_moments, compute_modifications, compute_residuals, find_improper_estimates,
    fit_baseline,
};

pub struct Solution {
    pub fit: Fit,
    /// The means are always fitted. Without a mean structure they are saturated, and are neither
    /// reported nor counted.
    pub has_mean_structure: bool,
    pub measures: FitMeasures,
    pub groups: Vec<GroupSolution>,
}

pub struct GroupSolution {
    pub n: f64,
    /// Its term of the unscaled test statistic.
    pub chi_square: f64,
    /// By factor.
    pub roles: Vec<FactorRole>,
    pub marginal: ImpliedMoments,
    /// Loadings, regressions, covariances, variances, thresholds, scales and intercepts, in that
    /// order. Every group has the same keys.
    pub estimates: Vec<Estimate>,
    /// By variable; NaN unless it is endogenous.
    pub r_squared: Vec<f64>,
    pub factor_correlations: Matrix,
    pub residuals: Matrix,
    pub mean_residuals: Vec<MeanResidual>,
    pub modifications: Vec<Modification>,
    pub reliability: Reliability,
    pub htmt: Option<Matrix>,
    pub improper_estimates: Vec<ImproperEstimate>,
}

impl Solution {
    pub fn fit(
        table: ParameterTable,
        groups: &[&dyn Discrepancy],
        has_mean_structure: bool,
    ) -> Result<Self, EstimationError> {
        let model = &Model::new(table);
        let (fit, baseline) = rayon::join(
            || Problem { model, groups }.fit(None),
            || fit_baseline(&model.table, groups),
        );
        let fit = fit?;
        let keys = list_reported_keys(&model.table, has_mean_structure);
        let modifications = compute_modifications(&fit, groups).into_iter().enumerate();
        Ok(Self {
            has_mean_structure,
            measures: FitMeasures::new(&fit, baseline, groups, has_mean_structure),
            groups: modifications
                .map(|(index, modifications)| {
                    GroupSolution::new(&fit, index, groups[index], &keys, modifications)
                })
                .collect(),
            fit,
        })
    }
}

impl GroupSolution {
    fn new(
        fit: &Fit,
        group: usize,
        discrepancy: &dyn Discrepancy,
        reported_keys: &[ParameterKey],
        modifications: Vec<Modification>,
    ) -> Self {
        let structure = &fit.model.table.structure;
        let implied = &fit.implied[group];
        let moments = discrepancy.get_sample_moments();
        let marginal = compute_marginal_moments(structure, implied, moments);
        let roles = classify_factors(&fit.model.table);
        let measurement = MeasurementModel {
            structure,
            roles: &roles,
            marginal: &marginal,
        };
        let compute_r_squared = |i: usize| {
            if structure.is_endogenous(i) {
                1.0 - marginal.ram.residual_covariance[(i, i)] / marginal.covariance[(i, i)]
            } else {
                f64::NAN
            }
        };
        let value = (discrepancy.evaluate(implied, &[])).map_or(f64::NAN, |(value, _)| value);
        Self {
            n: moments.n,
            // An exact fit leaves only rounding error.
            chi_square: if value < 1e-12 {
                0.0
            } else {
                2.0 * discrepancy.get_chi_square_multiplier() * value
            },
            estimates: compute_estimates(fit, group, moments, reported_keys),
            r_squared: (0..structure.variable_count())
                .map(compute_r_squared)
                .collect(),
            factor_correlations: marginal
                .covariance
                .select(&Vec::from_iter(structure.get_factor_indices()))
                .with_unit_diagonal(),
            residuals: compute_residuals(structure, implied, moments),
            mean_residuals: compute_mean_residuals(&fit.model.table, implied, moments),
            modifications,
            reliability: measurement.compute_reliability(moments),
            htmt: measurement.compute_htmt(moments),
            improper_estimates: find_improper_estimates(implied),
            roles,
            marginal,
        }
    }
}

fn list_reported_keys(table: &ParameterTable, has_mean_structure: bool) -> Vec<ParameterKey> {
    let structure = &table.structure;
    let responses = structure.get_response_indices();
    let variables = responses.clone().chain(structure.get_factor_indices());
    // Scales and latent means that every group fixes by default only set a unit or an origin.
    let is_informative = |&key: &ParameterKey| {
        (0..table.groups.len())
            .filter_map(|group| table.get_row(group, key))
            .any(|parameter| parameter.is_free() || parameter.modifier.is_some())
    };
    let paths = (structure.loadings.iter().chain(&structure.regressions))
        .map(|&path| ParameterKey::Path(path));
    let covariances = (structure.list_free_covariances().into_iter())
        .map(|(a, b)| ParameterKey::Covariance(a, b));
    let thresholds = (responses.clone()).flat_map(|i| {
        (0..table.layout.threshold_counts[i]).map(move |index| ParameterKey::Threshold(i, index))
    });
    let intercepts =
        (variables.clone().map(ParameterKey::Intercept)).filter(|_| has_mean_structure);
    paths
        .chain(covariances)
        .chain(variables.map(|i| ParameterKey::Covariance(i, i)))
        .chain(thresholds)
        .chain((responses.map(ParameterKey::Scale).chain(intercepts)).filter(is_informative))
        .filter(|&key| !structure.is_exogenous_moment(key))
        .collect()
}
