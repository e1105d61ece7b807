//! The results of the invariance sequence, and its assessment.

use super::SemResults;
use super::invariance_parameters::NoninvariantParameters;
use super::model_fit::{PoorIndex, list_poor_indices};
use crate::analysis::common::association::results::LatentDiagnostics;
use crate::analysis::sem::fit::{
    Invariance, InvarianceStep, MultiGroupFit, StepComparison, StepFit,
};
use crate::analysis::sem::naming::NamedModel;
use crate::numeric::Matrix;
use crate::results::{Recorder, Table};
use crate::stats::sem::{Estimate, Occasions, ParameterKey, RowKey};

pub struct GroupResults {
    /// `variable=level`. It is empty with `occasions` alone.
    pub labels: Vec<String>,
    /// Each group and, within that, each occasion. The first is the reference.
    pub conditions: Vec<String>,
    pub sample_sizes: Vec<f64>,
    /// The number of ids that occur in more than one group.
    pub shared_id_count: usize,
    /// By group.
    pub latent_diagnostics: Vec<LatentDiagnostics>,
    pub invariance: Invariance,
    pub assessment: InvarianceAssessment,
    /// The standardised loadings by condition, if the configural model has a solution.
    pub loadings: Option<Table>,
    /// The free factor means, if the scalar model has a solution.
    pub factor_means: Option<FactorMeans>,
    pub noninvariant: NoninvariantParameters,
}

#[derive(Default)]
pub struct FactorMeans {
    /// `factor, condition`
    pub labels: Vec<String>,
    /// The condition of each row.
    pub conditions: Vec<String>,
    pub estimates: Vec<Estimate>,
}

pub struct InvarianceAssessment {
    /// The comparisons of the steps before `first_invalid_step`.
    pub comparisons: Vec<StepComparison>,
    /// The first step that has no proper solution.
    pub first_invalid_step: Option<InvarianceStep>,
    /// The last step such that the criterion accepts it and every step before it.
    pub established_step: Result<InvarianceStep, InvarianceObstacle>,
}

/// Why not even configural invariance is established.
pub enum InvarianceObstacle {
    NoSolution,
    ImproperSolution,
    PoorFit(Vec<PoorIndex>),
    DependentGroups,
}

impl GroupResults {
    pub fn new(
        model: &NamedModel,
        labels: Vec<String>,
        shared_id_count: usize,
        fit: MultiGroupFit,
    ) -> Self {
        let MultiGroupFit {
            invariance,
            sample_sizes,
            latent_diagnostics,
        } = fit;
        let conditions = list_conditions(&labels, &invariance.occasions);
        let assessment = InvarianceAssessment::new(&invariance, shared_id_count);
        Self {
            loadings: build_loading_table(model, &invariance, &conditions),
            factor_means: FactorMeans::new(model, &invariance, &labels, &conditions),
            noninvariant: NoninvariantParameters::new(model, &invariance, &conditions),
            labels,
            conditions,
            sample_sizes,
            shared_id_count,
            latent_diagnostics,
            invariance,
            assessment,
        }
    }

    pub fn has_occasions(&self) -> bool {
        !self.invariance.occasions.names.is_empty()
    }
}

fn list_conditions(labels: &[String], occasions: &Occasions) -> Vec<String> {
    if labels.is_empty() || occasions.names.is_empty() {
        return [labels, &occasions.names].concat();
    }
    (labels.iter())
        .flat_map(|group| (occasions.names.iter()).map(move |name| format!("{group}, {name}")))
        .collect()
}

/// The estimate of `key` in each condition, which is `None` on an occasion that lacks it.
fn list_estimates<'a>(
    fit: &'a StepFit,
    occasions: &Occasions,
    key: ParameterKey,
) -> Vec<Option<&'a Estimate>> {
    let find_estimate =
        |(group, key): RowKey| (fit.estimates[group].iter()).find(|estimate| estimate.key == key);
    (occasions.list_rows(key, fit.estimates.len()))
        .map(|row| row.and_then(find_estimate))
        .collect()
}

/// The loadings that are compared, on the first occasion.
pub fn list_compared_loadings(
    model: &NamedModel,
    occasions: &Occasions,
    group_count: usize,
) -> Vec<ParameterKey> {
    (model
        .structure
        .loadings
        .iter()
        .map(|&path| ParameterKey::Path(path)))
    .filter(|&key| occasions.to_reference(key) == key)
    .filter(|&key| occasions.list_rows(key, group_count).flatten().count() > 1)
    .collect()
}

fn build_loading_table(
    model: &NamedModel,
    invariance: &Invariance,
    conditions: &[String],
) -> Option<Table> {
    let configural = invariance.get_step(InvarianceStep::Configural)?;
    let keys = list_compared_loadings(model, &invariance.occasions, configural.estimates.len());
    let estimates = Vec::from_iter(
        (keys.iter()).map(|&key| list_estimates(configural, &invariance.occasions, key)),
    );
    let values = Matrix::from_fn(keys.len(), conditions.len(), |i, j| {
        estimates[i][j].map_or(f64::NAN, |estimate| estimate.standardized.value)
    });
    let rows = Vec::from_iter(keys.iter().map(|&key| model.format_label(key)));
    Some(Table::new(&rows, conditions, values))
}

impl FactorMeans {
    fn new(
        model: &NamedModel,
        invariance: &Invariance,
        labels: &[String],
        conditions: &[String],
    ) -> Option<Self> {
        let scalar = invariance.get_step(InvarianceStep::Scalar)?;
        let occasions = &invariance.occasions;
        let occasion_count = occasions.names.len().max(1);
        let factors: Vec<Vec<Option<&Estimate>>> = (model.structure.get_factor_indices())
            .filter(|&factor| occasions.to_reference_variable(factor) == factor)
            .map(|factor| list_estimates(scalar, occasions, ParameterKey::Intercept(factor)))
            .collect();
        let mut means = Self::default();
        for (index, condition) in conditions.iter().enumerate() {
            for estimates in &factors {
                // A factor outside the occasions has one mean in each group.
                let label = match estimates.get(1) {
                    Some(Some(_)) => Some(condition),
                    _ => labels.get(index / occasion_count),
                };
                if let Some((mean, label)) = estimates[index].zip(label)
                    && !mean.unstandardized.standard_error.is_nan()
                {
                    let [factor, _] = model.get_variable_names(mean.key);
                    means.labels.push(format!("{factor}, {label}"));
                    means.conditions.push(label.clone());
                    means.estimates.push(*mean);
                }
            }
        }
        Some(means)
    }
}

impl InvarianceAssessment {
    fn new(invariance: &Invariance, shared_id_count: usize) -> Self {
        let valid_fits: Vec<_> = invariance
            .list_fits()
            .map_while(|fit| fit.filter(|fit| fit.is_proper()))
            .collect();
        let comparisons: Vec<StepComparison> =
            valid_fits.iter().filter_map(|fit| fit.comparison).collect();
        let established_step = validate_configural_step(invariance, shared_id_count).map(|()| {
            let accepted = comparisons
                .iter()
                .take_while(|comparison| comparison.is_accepted());
            accepted
                .last()
                .map_or(InvarianceStep::Configural, |comparison| comparison.step)
        });
        let first_invalid_step = invariance
            .steps
            .get(valid_fits.len())
            .map(|(step, _)| *step);
        Self {
            comparisons,
            first_invalid_step,
            established_step,
        }
    }

    /// The first comparison that is not accepted.
    pub fn find_first_unaccepted(&self) -> Option<&StepComparison> {
        self.comparisons
            .iter()
            .find(|comparison| !comparison.is_accepted())
    }

    pub fn allows_comparing_means(&self) -> bool {
        matches!(self.established_step, Ok(step) if step >= InvarianceStep::Scalar)
    }
}

fn validate_configural_step(
    invariance: &Invariance,
    shared_id_count: usize,
) -> Result<(), InvarianceObstacle> {
    let configural = invariance
        .get_step(InvarianceStep::Configural)
        .ok_or(InvarianceObstacle::NoSolution)?;
    let poor_indices = list_poor_indices(&configural.measures);
    if !configural.is_proper() {
        Err(InvarianceObstacle::ImproperSolution)
    } else if !poor_indices.is_empty() {
        Err(InvarianceObstacle::PoorFit(poor_indices))
    } else if shared_id_count > 0 {
        Err(InvarianceObstacle::DependentGroups)
    } else {
        Ok(())
    }
}

impl SemResults {
    /// 1 if the verdict establishes `step`, and 0 if not. Returns `None` without the sequence.
    fn count_established(&self, step: InvarianceStep) -> Option<usize> {
        let established = &self.groups.as_ref()?.assessment.established_step;
        let holds = matches!(established, Ok(last) if *last >= step);
        Some(usize::from(holds && !self.is_uncorrelated()))
    }
}

pub(super) fn declare_verdict(recorder: &mut Recorder<SemResults>) {
    recorder.add_statistic(
        "configural_invariance",
        "1 if the verdict establishes configural invariance, and 0 if not.",
        |results| results.count_established(InvarianceStep::Configural),
    );
    recorder.add_statistic(
        "metric_invariance",
        "The same for metric invariance, which may be partial.",
        |results| results.count_established(InvarianceStep::Metric),
    );
    recorder.add_statistic(
        "scalar_invariance",
        "The same for scalar invariance, with which factor means can be compared.",
        |results| results.count_established(InvarianceStep::Scalar),
    );
    recorder.add_statistic(
        "strict_invariance",
        "The same for strict invariance.",
        |results| results.count_established(InvarianceStep::Strict),
    );
}

/// The label of `step` in `results.json`.
pub fn get_step_key(step: InvarianceStep) -> &'static str {
    match step {
        InvarianceStep::Configural => "configural",
        InvarianceStep::Thresholds => "thresholds",
        InvarianceStep::Metric => "metric",
        InvarianceStep::Scalar => "scalar",
        InvarianceStep::Strict => "strict",
    }
}
