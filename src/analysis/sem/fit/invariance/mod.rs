//! Measurement invariance: a sequence of nested models, across groups or occasions.

mod comparison;
mod contrast;
mod search;
mod steps;

pub use comparison::StepComparison;
pub use contrast::{Contrast, FreedParameter};
use rayon::prelude::*;
pub use search::{Diagnosis, MIN_INVARIANT_ITEMS, ParameterTest};
pub use steps::{InvarianceStep, Sequence};

use crate::analysis::sem::options::{InvarianceCriterion, InvarianceOptions};
use crate::stats::sem::{
    Baseline, Discrepancy, Estimate, EstimationError, Exemption, Fit, FitIndices, FitMeasures,
    ImproperEstimate, IndexKind, Model, ModelDefinition, Occasions, ParameterKey, Problem,
    RamMatrices, adapt_start, compute_estimates, find_improper_estimates, fit_baseline,
};

pub struct Invariance {
    pub steps: Vec<(InvarianceStep, Result<StepFit, EstimationError>)>,
    pub criterion: InvarianceCriterion,
    pub occasions: Occasions,
    /// The parameters that `partial` leaves free in `steps`.
    pub freed: Vec<FreedParameter>,
    /// `None` unless a step is rejected.
    pub diagnosis: Option<Diagnosis>,
}

pub struct StepFit {
    pub measures: FitMeasures,
    /// The indices that the sequence reports.
    pub indices: FitIndices,
    /// The change from the previous step. NaN for the first step, and if the previous one has no
    /// solution.
    pub df_difference: f64,
    /// `None` unless `df_difference` is positive.
    pub comparison: Option<StepComparison>,
    /// By group.
    pub improper_estimates: Vec<Vec<ImproperEstimate>>,
    /// By group: the loadings of the configural step, and the factor means of the scalar step.
    pub estimates: Vec<Vec<Estimate>>,
}

impl StepFit {
    pub fn is_proper(&self) -> bool {
        self.improper_estimates.iter().all(Vec::is_empty)
    }
}

/// Fits the models of one sequence.
struct Fitter<'a> {
    sequence: Sequence,
    groups: &'a [&'a dyn Discrepancy],
    baseline: Baseline,
    criterion: InvarianceCriterion,
    uses_scaled_indices: bool,
}

struct MeasuredFit {
    fit: Fit,
    measures: FitMeasures,
}

impl Invariance {
    /// Every step starts from `pooled`, the solution for all groups together.
    pub fn fit(
        definition: &ModelDefinition,
        groups: &[&dyn Discrepancy],
        pooled: &RamMatrices,
        options: InvarianceOptions,
    ) -> Self {
        let InvarianceOptions {
            criterion,
            is_searched,
        } = options;
        let layout = groups[0].get_sample_moments().to_layout();
        let sequence = Sequence::new(definition, &layout, groups.len());
        let fitter = Fitter {
            baseline: fit_baseline(
                &sequence.build_table(InvarianceStep::Configural, &[]),
                groups,
            ),
            // The robust indices of ordinal items ignore thresholds, so they cannot decide alone.
            uses_scaled_indices: criterion == InvarianceCriterion::Cfi
                && sequence.steps.contains(&InvarianceStep::Thresholds),
            criterion,
            sequence,
            groups,
        };
        let steps = &fitter.sequence.steps;
        let mut partial = definition.equality.partial.clone();
        let mut fits = Vec::new();
        let mut summaries = Vec::new();
        let diagnosis = loop {
            let remaining = Vec::from_iter(fits.len()..steps.len());
            fits.extend(map_in_batches(&remaining, |&index| {
                fitter.fit_step(steps[index], &partial, pooled)
            }));
            summaries.extend(map_in_batches(&remaining, |&index| {
                let current = fits[index].as_ref().map_err(EstimationError::clone)?;
                let previous = (index.checked_sub(1)).and_then(|index| fits[index].as_ref().ok());
                Ok(fitter.summarize_step(steps[index], current, previous))
            }));
            let Some(index) = find_first_rejected(&summaries) else {
                break None;
            };
            let [Ok(previous), Ok(rejected)] = &fits[index - 1..=index] else {
                unreachable!("a comparison has two solutions");
            };
            let diagnosis =
                fitter.diagnose_step(steps[index], &partial, [previous, rejected], is_searched);
            if !is_searched || diagnosis.suggested.is_empty() {
                break Some(diagnosis);
            }
            let suggested = diagnosis.suggested.into_iter();
            partial.extend(suggested.map(|parameter| Exemption::Parameters(parameter.keys)));
            fits.truncate(index);
            summaries.truncate(index);
        };
        Self {
            freed: fitter.list_freed_parameters(&partial, &fits),
            steps: steps.iter().copied().zip(summaries).collect(),
            occasions: definition.equality.occasions.clone(),
            criterion,
            diagnosis,
        }
    }

    /// Returns `None` if `step` is not in the sequence, or has no solution.
    pub fn get_step(&self, step: InvarianceStep) -> Option<&StepFit> {
        let (_, fit) = self.steps.iter().find(|(other, _)| *other == step)?;
        fit.as_ref().ok()
    }

    /// An element for each step, which is `None` if the step has no solution.
    pub fn list_fits(&self) -> impl Iterator<Item = Option<&StepFit>> {
        self.steps.iter().map(|(_, fit)| fit.as_ref().ok())
    }

    pub fn has_step(&self, step: InvarianceStep) -> bool {
        self.steps.iter().any(|(other, _)| *other == step)
    }

    pub fn is_ordinal(&self) -> bool {
        self.has_step(InvarianceStep::Thresholds)
    }

    /// The kind of the reported fit indices, if it is the same in every step that has a solution.
    pub fn find_index_kind(&self) -> Option<IndexKind> {
        let fits = self.list_fits().flatten();
        let mut kinds = fits.map(|fit| fit.indices.kind);
        kinds
            .next()
            .filter(|&first| kinds.all(|kind| kind == first))
    }

    /// Whether the change in CFI is that of an index that ignores thresholds and intercepts.
    pub fn has_correlation_only_cfi(&self) -> bool {
        self.is_ordinal()
            && (self.list_fits().flatten()).any(|fit| fit.indices.kind == IndexKind::Robust)
    }

    /// Whether `partial` frees a parameter that `step` would constrain.
    pub fn is_partial(&self, step: InvarianceStep) -> bool {
        self.freed.iter().any(|parameter| parameter.step <= step)
    }
}

/// The index of the first step that a criterion does not accept, if every step up to it has a
/// solution.
fn find_first_rejected(steps: &[Result<StepFit, EstimationError>]) -> Option<usize> {
    (steps.iter().map_while(|fit| fit.as_ref().ok())).position(|fit| {
        fit.comparison
            .is_some_and(|comparison| !comparison.is_accepted())
    })
}

impl Fitter<'_> {
    fn fit_step(
        &self,
        step: InvarianceStep,
        partial: &[Exemption],
        pooled: &RamMatrices,
    ) -> Result<MeasuredFit, EstimationError> {
        let table = self.sequence.build_table(step, partial);
        let start = adapt_start(
            &table,
            0,
            self.groups[0].get_sample_moments(),
            pooled.clone(),
        );
        Ok(self.measure_fit(self.fit_model(&Model::new(table), &[start])?))
    }

    fn fit_model(&self, model: &Model, starts: &[RamMatrices]) -> Result<Fit, EstimationError> {
        let groups = self.groups;
        Problem { model, groups }.fit(Some(starts))
    }

    fn measure_fit(&self, fit: Fit) -> MeasuredFit {
        MeasuredFit {
            measures: FitMeasures::new(&fit, self.baseline, self.groups, true),
            fit,
        }
    }

    fn summarize_step(
        &self,
        step: InvarianceStep,
        current: &MeasuredFit,
        previous: Option<&MeasuredFit>,
    ) -> StepFit {
        let fit = &current.fit;
        let structure = &fit.model.table.structure;
        let keys: Vec<ParameterKey> = match step {
            InvarianceStep::Configural => {
                (structure.loadings.iter().copied().map(ParameterKey::Path)).collect()
            }
            InvarianceStep::Scalar => {
                (structure.get_factor_indices().map(ParameterKey::Intercept)).collect()
            }
            _ => Vec::new(),
        };
        StepFit {
            measures: current.measures,
            indices: if self.uses_scaled_indices {
                *current.measures.get_test_indices()
            } else {
                *current.measures.get_preferred_indices()
            },
            df_difference: previous.map_or(f64::NAN, |previous| fit.test.df - previous.fit.test.df),
            comparison: previous.and_then(|previous| self.compare_steps(step, current, previous)),
            improper_estimates: fit.implied.iter().map(find_improper_estimates).collect(),
            estimates: (self.groups.iter().enumerate())
                .filter(|_| !keys.is_empty())
                .map(|(index, group)| {
                    compute_estimates(fit, index, group.get_sample_moments(), &keys)
                })
                .collect(),
        }
    }
}

/// Maps `items` in parallel, one batch of as many items as threads at a time. A thread that waits
/// inside one fit could otherwise start another, and the peak memory would not be bounded by the
/// thread count.
pub(super) fn map_in_batches<T: Sync, U: Send>(
    items: &[T],
    map: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    items
        .chunks(rayon::current_num_threads())
        .flat_map(|batch| batch.par_iter().map(&map).collect::<Vec<_>>())
        .collect()
}
