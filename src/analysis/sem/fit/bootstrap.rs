//! The nonparametric bootstrap. Each replicate resamples the respondents of each group, and refits
//! the model.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::moments::{RowSummary, summarize_rows_for};
use super::{DerivedEstimates, SemInput, Solution, list_discrepancies};
use crate::analysis::sem::options::SemOptions;
use crate::numeric::Matrix;
use crate::numeric::random::SeededRng;
use crate::progress::Progress;
use crate::stats::Sample;
use crate::stats::association::ordinal::list_levels;
use crate::stats::casewise::Purpose;
use crate::stats::percentile::{DrawSummary, MIN_DRAW_COUNT};
use crate::stats::sem::{
    Estimate, Expression, ImpliedMoments, ParameterKey, Refitter, RowKey, check_coverage,
    compute_standardizer, find_improper_estimates, resolve_definitions,
};

pub struct Bootstrap<'a> {
    pub options: SemOptions,
    pub input: SemInput<'a>,
    /// One for each group of the model.
    pub samples: &'a [&'a Sample],
    pub replicate_count: usize,
    pub progress: &'a dyn Progress,
}

#[derive(Default)]
pub struct ReplicateCounts {
    pub requested: usize,
    /// The number of groups within which respondents were resampled.
    pub stratum_count: usize,
    /// The replicates that have no estimates. They are excluded.
    pub failed: usize,
    /// The replicates with an improper solution. They are included.
    pub inadmissible: usize,
    /// The replicates in which a value is undefined that the solution has.
    pub incomplete: usize,
    /// The ordinal variables that lost a category in some replicate, which then failed.
    pub sparse_variables: BTreeSet<usize>,
}

impl ReplicateCounts {
    pub fn count_fitted(&self) -> usize {
        self.requested - self.failed
    }

    pub fn has_intervals(&self) -> bool {
        self.count_fitted() >= MIN_DRAW_COUNT
    }
}

struct Replicate {
    /// Unstandardised and standardised: each group's estimates, then the defined parameters.
    values: Vec<[f64; 2]>,
    is_admissible: bool,
}

enum Failure {
    /// These ordinal variables have fewer thresholds than the model.
    LostCategories(Vec<usize>),
    NoSolution,
}

impl Bootstrap<'_> {
    /// Replaces the standard errors and the intervals of `solution` and `derived`.
    pub(super) fn run(
        &self,
        solution: &mut Solution,
        derived: &mut DerivedEstimates,
        seed: u64,
    ) -> ReplicateCounts {
        let mut counts = ReplicateCounts {
            requested: self.replicate_count,
            stratum_count: self.samples.len(),
            ..ReplicateCounts::default()
        };
        let mut replicates = Vec::new();
        for outcome in self.fit_replicates(solution, seed) {
            match outcome {
                Ok(replicate) => {
                    counts.inadmissible += usize::from(!replicate.is_admissible);
                    replicates.push(replicate.values);
                }
                Err(Failure::LostCategories(variables)) => {
                    counts.sparse_variables.extend(variables)
                }
                Err(Failure::NoSolution) => {}
            }
        }
        counts.failed = self.replicate_count - replicates.len();

        let keys = Vec::from_iter(solution.groups[0].estimates.iter().map(|row| row.key));
        for effects in &mut derived.effects {
            let columns = Vec::from_iter(effects.graph.edges.iter().filter_map(|&edge| {
                let index = keys
                    .iter()
                    .position(|&key| key == ParameterKey::Path(edge))?;
                Some(effects.group * keys.len() + index)
            }));
            effects.apply_bootstrap(&[0, 1].map(|scale| {
                Matrix::from_fn(replicates.len(), columns.len(), |i, j| {
                    replicates[i][columns[j]][scale]
                })
            }));
        }

        let parameters = (solution.groups.iter_mut()).flat_map(|group| &mut group.estimates);
        let defined = derived.defined.iter_mut().map(Estimate::get_scales_mut);
        let estimates = parameters.map(Estimate::get_scales_mut).chain(defined);
        let mut is_incomplete = vec![false; replicates.len()];
        for (column, scales) in estimates.enumerate() {
            for (scale, estimate) in scales.into_iter().enumerate() {
                let draws = Vec::from_iter(replicates.iter().map(|values| values[column][scale]));
                for (is_incomplete, draw) in is_incomplete.iter_mut().zip(&draws) {
                    *is_incomplete |= !draw.is_finite() && estimate.standard_error.is_finite();
                }
                estimate.replace_inference(DrawSummary::new(draws));
            }
        }
        counts.incomplete = is_incomplete.into_iter().filter(|&flag| flag).count();
        counts
    }

    fn fit_replicates(&self, solution: &Solution, seed: u64) -> Vec<Result<Replicate, Failure>> {
        self.progress
            .begin("Bootstrap", self.replicate_count as u64);
        let Ok(summaries) =
            self.summarize_samples(self.samples.iter().map(|&sample| sample.clone()))
        else {
            return Vec::new();
        };
        let refitter = Refitter::new(
            solution.fit.get_unrotated(),
            &list_discrepancies(&summaries),
        );
        drop(summaries);
        let definitions = resolve_definitions(&solution.fit.model.table);
        let fit_replicate = |index: usize| {
            self.progress.advance(1);
            let mut rng = SeededRng::new(seed, "bootstrap", index);
            let resamples =
                (self.samples.iter()).map(|sample| sample.draw_bootstrap_sample(&mut rng));
            let summaries = self.summarize_samples(resamples)?;
            let implied = (refitter.refit(&list_discrepancies(&summaries)))
                .and_then(|implied| solution.fit.rotate_replicate(implied))
                .ok_or(Failure::NoSolution)?;
            Ok(Replicate::new(solution, &definitions, &implied))
        };
        (0..self.replicate_count)
            .into_par_iter()
            .map(fit_replicate)
            .collect()
    }

    fn summarize_samples(
        &self,
        samples: impl Iterator<Item = Sample>,
    ) -> Result<Vec<RowSummary>, Failure> {
        let variables = self.input.variables;
        let summarize_sample = |sample: Sample| {
            let lacks_category = |&index: &usize| {
                let variable = &variables[index];
                variable.is_ordinal()
                    && list_levels(&variable.column, &sample, variable.levels.len())
                        .is_none_or(|levels| levels.len() < variable.levels.len())
            };
            let sparse_variables = Vec::from_iter((0..variables.len()).filter(lacks_category));
            if !sparse_variables.is_empty() {
                return Err(Failure::LostCategories(sparse_variables));
            }
            if !(variables.iter()).all(|variable| variable.column.has_variation(&sample.rows)) {
                return Err(Failure::NoSolution);
            }
            let summary =
                summarize_rows_for(Purpose::PointEstimates, self.options, self.input, &sample);
            summary
                .ok()
                .filter(|summary| {
                    check_coverage(
                        self.input.definition,
                        summary.discrepancy.get_sample_moments(),
                    )
                    .is_ok()
                })
                .ok_or(Failure::NoSolution)
        };
        samples.map(summarize_sample).collect()
    }
}

impl Replicate {
    fn new(
        solution: &Solution,
        definitions: &[Expression<RowKey>],
        implied: &[ImpliedMoments],
    ) -> Self {
        // As in lavaan and in the delta method, the exogenous variables keep the sample's moments.
        let exogenous = solution.fit.model.table.structure.get_exogenous_indices();
        let marginals = Vec::from_iter(implied.iter().zip(&solution.groups).map(
            |(implied, group)| {
                let sample = &group.marginal;
                implied.to_marginal(exogenous.clone(), &sample.means, &sample.covariance)
            },
        ));
        let compute_values = |(group, key): RowKey| {
            let value = implied[group].ram.get(key);
            [value, value * compute_standardizer(&marginals[group], key)]
        };
        let rows = solution
            .groups
            .iter()
            .enumerate()
            .flat_map(|(index, group)| {
                group
                    .estimates
                    .iter()
                    .map(move |estimate| (index, estimate.key))
            });
        let defined = definitions.iter().map(|expression| {
            [0, 1].map(|scale| expression.evaluate(&|&row| compute_values(row)[scale]))
        });
        Self {
            values: rows.map(compute_values).chain(defined).collect(),
            is_admissible: (implied.iter())
                .all(|implied| find_improper_estimates(implied).is_empty()),
        }
    }
}
