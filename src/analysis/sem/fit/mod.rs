//! Fits a model to rows, and derives everything that the results hold from that fit.

mod bootstrap;
mod comparison;
mod derived;
mod invariance;
mod means;
mod moments;
mod reliability;
mod roles;
mod solution;
mod sum_score;
mod validity;

pub use bootstrap::{Bootstrap, ReplicateCounts};
pub use comparison::{ComparedModel, Comparison, ModelRelation, NestedTest, Rival};
pub use derived::DerivedEstimates;
use invariance::map_in_batches;
pub use invariance::{
    Contrast, Diagnosis, FreedParameter, Invariance, InvarianceStep, MIN_INVARIANT_ITEMS,
    ParameterTest, Sequence, StepComparison, StepFit,
};
pub use means::MeanResidual;
pub use moments::{MomentError, build_likelihood};
use moments::{RowSummary, summarize_rows};
pub use reliability::{FactorReliability, Reliability};
pub use roles::FactorRole;
pub use solution::{GroupSolution, Solution};

use super::options::{InvarianceOptions, SemOptions};
use crate::analysis::common::association::results::LatentDiagnostics;
use crate::stats::Sample;
use crate::stats::casewise::Variable;
use crate::stats::sem::{Discrepancy, EstimationError, ModelDefinition, ParameterTable};

/// A model with the column of each of its observed variables.
#[derive(Clone, Copy)]
pub struct SemInput<'a> {
    pub definition: &'a ModelDefinition,
    /// The name of each variable.
    pub names: &'a [String],
    pub variables: &'a [Variable],
}

pub struct SemFit {
    pub solution: Solution,
    /// By group.
    pub discrepancies: Vec<Box<dyn Discrepancy>>,
    /// By group.
    pub latent_diagnostics: Vec<LatentDiagnostics>,
}

pub struct MultiGroupFit {
    pub invariance: Invariance,
    /// By group.
    pub sample_sizes: Vec<f64>,
    /// By group.
    pub latent_diagnostics: Vec<LatentDiagnostics>,
}

pub enum FitError {
    /// Each with the index of its sample.
    Moments(Vec<(usize, MomentError)>),
    Estimation(EstimationError),
}

/// Fits one model, with a group for each of `samples`.
pub fn fit_samples(
    options: SemOptions,
    input: SemInput,
    samples: &[&Sample],
) -> Result<SemFit, FitError> {
    let summaries = summarize_samples(options, input, samples).map_err(FitError::Moments)?;
    let groups = list_discrepancies(&summaries);
    let solution = fit_moments(options, input.definition, &groups).map_err(FitError::Estimation)?;
    let (discrepancies, latent_diagnostics) = (summaries.into_iter())
        .map(|summary| (summary.discrepancy, summary.latent_diagnostics))
        .unzip();
    Ok(SemFit {
        solution,
        discrepancies,
        latent_diagnostics,
    })
}

/// Fits one model to the sample moments of `groups`.
pub fn fit_moments(
    options: SemOptions,
    definition: &ModelDefinition,
    groups: &[&dyn Discrepancy],
) -> Result<Solution, EstimationError> {
    let layout = groups[0].get_sample_moments().to_layout();
    let has_mean_structure =
        options.has_mean_structure() || definition.has_intercept_statement() || groups.len() > 1;
    Solution::fit(
        ParameterTable::new(definition, &layout, groups.len()),
        groups,
        has_mean_structure,
    )
}

/// Fits the invariance sequence to `samples`, starting from their `pooled` solution.
pub fn fit_groups(
    options: SemOptions,
    input: SemInput,
    samples: &[&Sample],
    pooled: &Solution,
    invariance_options: InvarianceOptions,
) -> Result<MultiGroupFit, Vec<(usize, MomentError)>> {
    let summaries = summarize_samples(options, input, samples)?;
    let groups = list_discrepancies(&summaries);
    Ok(MultiGroupFit {
        invariance: Invariance::fit(
            input.definition,
            &groups,
            &pooled.fit.implied[0].ram,
            invariance_options,
        ),
        sample_sizes: groups
            .iter()
            .map(|group| group.get_sample_moments().n)
            .collect(),
        latent_diagnostics: list_diagnostics(summaries),
    })
}

/// The error has the index of each sample whose moments could not be estimated.
fn summarize_samples(
    options: SemOptions,
    input: SemInput,
    samples: &[&Sample],
) -> Result<Vec<RowSummary>, Vec<(usize, MomentError)>> {
    let mut summaries = Vec::new();
    let mut errors = Vec::new();
    let outcomes = map_in_batches(samples, |sample| summarize_rows(options, input, sample));
    for (index, outcome) in outcomes.into_iter().enumerate() {
        match outcome {
            Ok(summary) => summaries.push(summary),
            Err(error) => errors.push((index, error)),
        }
    }
    if errors.is_empty() {
        Ok(summaries)
    } else {
        Err(errors)
    }
}

fn list_discrepancies(summaries: &[RowSummary]) -> Vec<&dyn Discrepancy> {
    summaries
        .iter()
        .map(|summary| &*summary.discrepancy)
        .collect()
}

fn list_diagnostics(summaries: Vec<RowSummary>) -> Vec<LatentDiagnostics> {
    summaries
        .into_iter()
        .map(|summary| summary.latent_diagnostics)
        .collect()
}
