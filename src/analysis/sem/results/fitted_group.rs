//! The results of the model in one group.

use std::sync::Arc;

use crate::analysis::sem::fit::{FactorRole, GroupSolution, MeanResidual, Reliability};
use crate::analysis::sem::naming::NamedModel;
use crate::numeric::Matrix;
use crate::results::{Table, append_level, get_level};
use crate::stats::sem::{Estimate, ImproperEstimate, ParameterKey};

pub struct FittedGroup {
    pub model: Arc<NamedModel>,
    /// Its index in the parameter table.
    pub index: usize,
    /// `variable=level`; `None` unless the model has several groups.
    pub label: Option<String>,
    /// `None` unless the model has several groups.
    pub level: Option<String>,
    pub n: f64,
    /// Its term of the unscaled test statistic.
    pub chi_square: f64,
    /// Whether the whole solution is proper, and the baseline model is rejected.
    pub is_interpretable: bool,
    /// By factor.
    pub roles: Vec<FactorRole>,
    /// Loadings, regressions, covariances, variances, thresholds, scales and intercepts, in that
    /// order. Every group has the same keys.
    pub estimates: Vec<Estimate>,
    /// By variable; empty unless it is ordinal.
    pub thresholds: Vec<Vec<f64>>,
    /// By variable; NaN unless it is endogenous.
    pub r_squared: Vec<f64>,
    /// `None` without loadings.
    pub pattern: Option<Table>,
    /// `None` without factors.
    pub factor_correlations: Option<Table>,
    pub reliability: Reliability,
    pub htmt: Option<Table>,
    pub residuals: Table,
    /// Empty unless the model restricts the means.
    pub mean_residuals: Vec<MeanResidual>,
    pub improper_estimates: Vec<ImproperEstimate>,
}

impl FittedGroup {
    pub(super) fn new(
        model: Arc<NamedModel>,
        index: usize,
        label: Option<String>,
        solution: GroupSolution,
        is_interpretable: bool,
    ) -> Self {
        let factors = model.get_factor_names();
        let has_loadings = !model.structure.loadings.is_empty();
        let residual_names = &model.names[..solution.residuals.rows()];
        Self {
            index,
            level: label.as_deref().map(|label| get_level(label).to_owned()),
            label,
            n: solution.n,
            chi_square: solution.chi_square,
            is_interpretable,
            roles: solution.roles,
            pattern: has_loadings.then(|| build_pattern(&model, &solution.estimates)),
            estimates: solution.estimates,
            thresholds: solution.marginal.ram.thresholds,
            r_squared: solution.r_squared,
            factor_correlations: (!factors.is_empty())
                .then(|| Table::new(factors, factors, solution.factor_correlations)),
            reliability: solution.reliability,
            htmt: (solution.htmt).map(|ratios| Table::new(factors, factors, ratios)),
            residuals: Table::new(residual_names, residual_names, solution.residuals),
            mean_residuals: solution.mean_residuals,
            improper_estimates: solution.improper_estimates,
            model,
        }
    }

    /// `text`, followed by ` [level]` if the model has several groups.
    pub fn append_level(&self, text: impl AsRef<str>) -> String {
        match &self.label {
            Some(label) => append_level(text.as_ref(), label),
            None => text.as_ref().to_owned(),
        }
    }

    /// `factor` is an index of a variable.
    pub fn get_role(&self, factor: usize) -> FactorRole {
        self.roles[factor - self.model.structure.observed_count]
    }

    /// Whether the loadings and the reliability of `factor`, an index of a variable, are findings.
    pub fn is_scale(&self, factor: usize) -> bool {
        self.get_role(factor) == FactorRole::Scale
    }

    pub fn has_scale(&self) -> bool {
        self.roles.contains(&FactorRole::Scale)
    }

    /// The elements of `values`, which is by factor, that belong to scales.
    pub fn select_scales<T: Clone>(&self, values: &[T]) -> Vec<T> {
        let scales =
            (values.iter().zip(&self.roles)).filter(|(_, role)| **role == FactorRole::Scale);
        scales.map(|(value, _)| value.clone()).collect()
    }

    pub fn get_loading_estimates(&self) -> &[Estimate] {
        &self.estimates[..self.model.structure.loadings.len()]
    }

    pub fn get_regression_estimates(&self) -> &[Estimate] {
        &self.estimates[self.get_loading_estimates().len()..]
            [..self.model.structure.regressions.len()]
    }

    pub fn find_estimate(&self, key: ParameterKey) -> Option<&Estimate> {
        self.estimates.iter().find(|estimate| estimate.key == key)
    }

    /// Whether `loading` is on a rotated factor, and its item has a larger one.
    pub fn is_rotated_cross_loading(&self, loading: &Estimate) -> bool {
        let [factor, item] = loading.key.get_variable_indices();
        self.model.structure.is_exploratory(factor)
            && self.get_loading_estimates().iter().any(|other| {
                other.key.get_variable_indices()[1] == item
                    && other.standardized.value.abs() > loading.standardized.value.abs()
            })
    }

    pub fn is_ordinal(&self, variable: usize) -> bool {
        !self.thresholds[variable].is_empty()
    }

    pub fn has_ordinal_indicators(&self) -> bool {
        let structure = &self.model.structure;
        structure
            .get_response_indices()
            .any(|i| structure.is_indicator(i) && self.is_ordinal(i))
    }
}

/// The standardised loadings, with a row for each indicator and a column for each factor.
fn build_pattern(model: &NamedModel, estimates: &[Estimate]) -> Table {
    let structure = &model.structure;
    let mut pattern = Matrix::zeros(structure.variable_count(), structure.factor_count());
    for (path, estimate) in structure.loadings.iter().zip(estimates) {
        pattern[(path.to, path.from - structure.observed_count)] = estimate.standardized.value;
    }
    let indicators: Vec<usize> = (0..structure.variable_count())
        .filter(|&i| structure.is_indicator(i))
        .collect();
    Table::new(
        &model.select_names(indicators.iter().copied()),
        model.get_factor_names(),
        pattern.select_rows(&indicators),
    )
}
