//! The typed results of a structural equation model, and the assessments that its warnings and its
//! chapter share.

mod comparison;
mod covariates;
mod declarations;
mod derived;
mod esem;
mod fit_statistics;
mod fitted_group;
mod invariance;
mod invariance_parameters;
mod means;
mod measurement;
mod model_fit;
mod reliability;
mod residuals;
mod restrictions;
mod sample;
mod specs;

use std::sync::Arc;

pub use comparison::MIN_CRITERION_DIFFERENCE;
pub use declarations::read_structure;
pub use derived::{DerivedResults, EffectGroup, PairEffects, list_route_names};
pub use esem::RotatedLoading;
pub use fitted_group::FittedGroup;
pub use invariance::{
    FactorMeans, GroupResults, InvarianceObstacle, get_step_key, list_compared_loadings,
};
pub use measurement::{
    MAX_HTMT, MIN_AVE, MIN_OMEGA, MIN_SPECIFIC_OMEGA, has_values, is_substantial,
};
pub use model_fit::{FitAssessment, PoorIndex, has_test, list_poor_indices};
pub use residuals::{MAX_SMALL_RESIDUAL, Residual, count_large_residuals};
pub use restrictions::ParameterClass;
use restrictions::{Restrictions, count_extra_thresholds};
pub use sample::SampleDescription;

use super::fit::{Comparison, GroupSolution, Solution};
use super::input::specification::Specification;
use super::naming::NamedModel;
use super::options::SemOptions;
use crate::analysis::common::association::results::LatentDiagnostics;
use crate::analysis::common::supplementary::results::SupplementaryResults;
use crate::numeric::{Matrix, round_to_ten_digits};
use crate::results::Table;
use crate::stats::fit_indices::SIGNIFICANCE_LEVEL;
use crate::stats::sem::{FitMeasures, Modification, Parameter, ParameterKey, ParameterTable, Path};

/// Further modification indices are too small to matter, and would enlarge `results.json`.
const MAX_MODIFICATIONS: usize = 1000;
/// In a smaller sample, the test and the standard errors are unreliable (Bentler and Chou, 1987).
const MIN_RESPONDENTS_PER_PARAMETER: f64 = 5.0;

/// Everything but `groups` describes one model: the pooled model, or a multigroup one.
pub struct SemResults {
    pub model: Arc<NamedModel>,
    pub table: ParameterTable,
    pub restrictions: Restrictions,
    /// The items and factors of the exploratory solution that the model does not have.
    pub omitted_names: Vec<String>,
    pub options: SemOptions,
    pub sample: SampleDescription,
    /// Whether the moments are conditional on the exogenous variables.
    pub is_conditional: bool,
    pub iteration_count: usize,
    /// Empty unless the model has a rotated block.
    pub rotations: Vec<crate::stats::sem::RotatedSet>,
    pub measures: FitMeasures,
    /// `None` if the model has no test.
    pub fit_assessment: Option<FitAssessment>,
    pub baseline_p_value: f64,
    /// One, unless the model is a multigroup one.
    pub fitted_groups: Vec<FittedGroup>,
    /// By decreasing index, each with the index of its group.
    pub modifications: Vec<(usize, Modification)>,
    /// By fitted group; empty for a matrix.
    pub latent_diagnostics: Vec<LatentDiagnostics>,
    pub derived: DerivedResults,
    /// The invariance sequence.
    pub groups: Option<GroupResults>,
    pub comparison: Option<Comparison>,
    pub supplementary: SupplementaryResults,
}

impl SemResults {
    /// The results without invariance, latent diagnostics or supplementary variables.
    pub fn new(
        specification: Specification,
        options: SemOptions,
        sample: SampleDescription,
        solution: Solution,
    ) -> Self {
        let Specification {
            model,
            omitted_names,
            ..
        } = specification;
        let Solution {
            fit,
            measures,
            groups,
            ..
        } = solution;
        let model = Arc::new(model);
        let baseline_p_value = measures.get_preferred_indices().baseline.compute_p_value();
        let is_uncorrelated = baseline_p_value >= SIGNIFICANCE_LEVEL;
        let is_proper = (groups.iter()).all(|group| group.improper_estimates.is_empty());
        let is_multigroup = groups.len() > 1;
        let modifications = rank_modifications(&groups);
        let fitted_groups = groups.into_iter().enumerate().map(|(index, group)| {
            let label = is_multigroup.then(|| sample.group_labels[index].clone());
            let is_interpretable = is_proper && !is_uncorrelated;
            FittedGroup::new(model.clone(), index, label, group, is_interpretable)
        });
        Self {
            fitted_groups: fitted_groups.collect(),
            omitted_names,
            options,
            sample,
            is_conditional: fit.model.table.layout.is_conditional,
            restrictions: Restrictions::new(&fit),
            table: fit.model.table,
            iteration_count: fit.iteration_count,
            rotations: fit.rotations.map(|fit| fit.sets).unwrap_or_default(),
            fit_assessment: FitAssessment::new(&measures),
            measures,
            baseline_p_value,
            modifications,
            latent_diagnostics: Vec::new(),
            derived: DerivedResults::default(),
            groups: None,
            comparison: None,
            supplementary: SupplementaryResults::default(),
            model,
        }
    }

    pub fn is_multigroup(&self) -> bool {
        self.fitted_groups.len() > 1
    }

    /// The row labels of a stored table: those of each group in turn, with its level.
    pub fn list_group_rows(
        &self,
        list_labels: impl Fn(&FittedGroup) -> Vec<String>,
    ) -> Vec<String> {
        let mut rows = Vec::new();
        for group in &self.fitted_groups {
            rows.extend(list_labels(group).iter().map(|row| group.append_level(row)));
        }
        rows
    }

    /// The values of each group in turn, or `None` if some group has none.
    pub fn stack_values<T>(
        &self,
        list_values: impl Fn(&FittedGroup) -> Option<Vec<T>>,
    ) -> Option<Vec<T>> {
        let mut values = Vec::new();
        for group in &self.fitted_groups {
            values.extend(list_values(group)?);
        }
        Some(values)
    }

    /// The rows of each group's table in turn, or `None` if some group has no table.
    pub fn stack_tables(&self, get_table: fn(&FittedGroup) -> Option<&Table>) -> Option<Table> {
        let tables: Vec<&Table> =
            (self.fitted_groups.iter().map(get_table)).collect::<Option<_>>()?;
        Some(Table {
            rows: self.list_group_rows(|group| tables[group.index].rows.clone()),
            columns: tables[0].columns.clone(),
            values: Matrix::stack_rows(tables.iter().map(|table| &table.values)),
        })
    }

    /// Whether the baseline model is not rejected, so that there is no relation to model.
    pub fn is_uncorrelated(&self) -> bool {
        self.baseline_p_value >= SIGNIFICANCE_LEVEL
    }

    pub fn is_proper(&self) -> bool {
        (self.fitted_groups.iter()).all(|group| group.improper_estimates.is_empty())
    }

    pub fn is_interpretable(&self) -> bool {
        !self.is_uncorrelated() && self.is_proper()
    }

    pub fn is_ordinal(&self, variable: usize) -> bool {
        self.table.layout.is_ordinal(variable)
    }

    /// The names of the items that are the only indicator of their factor, and have no residual
    /// variance.
    pub fn find_single_indicators(&self) -> Vec<String> {
        let items = self.model.structure.get_response_indices();
        self.model
            .select_names(items.filter(|&item| self.is_error_free_indicator(item)))
    }

    /// Whether `item` equals its factor by assumption.
    pub fn is_error_free_indicator(&self, item: usize) -> bool {
        let structure = &self.model.structure;
        let variance = self.table.get_row(0, ParameterKey::Covariance(item, item));
        let is_of_scale =
            |path: &Path| path.to == item && self.fitted_groups[0].is_scale(path.from);
        structure.is_single_indicator(item)
            && variance.and_then(Parameter::get_fixed_value) == Some(0.0)
            && structure.loadings.iter().any(is_of_scale)
    }

    /// An ordinal variable counts for at most two thresholds, as a continuous one has two
    /// univariate parameters.
    pub fn is_small_sample(&self) -> bool {
        let parameter_count =
            (self.measures.parameter_count).saturating_sub(count_extra_thresholds(&self.table));
        self.sample.effective_n < MIN_RESPONDENTS_PER_PARAMETER * parameter_count as f64
    }

    /// The groups of a multigroup model that are too small for the parameters that only they have.
    pub fn find_small_groups(&self) -> Vec<&FittedGroup> {
        let is_small = |group: &&FittedGroup| {
            self.is_multigroup()
                && group.n
                    < MIN_RESPONDENTS_PER_PARAMETER
                        * self.count_group_parameters(group.index) as f64
        };
        self.fitted_groups.iter().filter(is_small).collect()
    }

    /// The indices of the variables that are the intercept or a slope of a growth curve.
    pub fn list_growth_factors(&self) -> Vec<usize> {
        let is_growth = |&factor: &usize| self.fitted_groups[0].get_role(factor).is_growth();
        self.model
            .structure
            .get_factor_indices()
            .filter(is_growth)
            .collect()
    }
}

fn rank_modifications(groups: &[GroupSolution]) -> Vec<(usize, Modification)> {
    let mut ranked = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let largest = group.modifications.iter().take(MAX_MODIFICATIONS);
        ranked.extend(largest.map(|&modification| (index, modification)));
    }
    ranked.sort_by(|(_, a), (_, b)| {
        round_to_ten_digits(b.index).total_cmp(&round_to_ten_digits(a.index))
    });
    ranked.truncate(MAX_MODIFICATIONS);
    ranked
}
