//! Upper bounds on the memory that a confirmatory analysis allocates, beyond the data.
//!
//! Sizes are counted in 8-byte cells. The allocator can keep what one phase frees, so the phases
//! are added up.

use super::rows::RowInput;
use crate::analysis::sem::options::{Estimator, Missing};
use crate::diagnostic::Fault;
use crate::memory;
use crate::stats::Sample;
use crate::stats::casewise::{estimate_outer_products_cells, list_columns};
use crate::stats::missingness::group_by_missing_pattern;
use crate::stats::sem::{
    MODIFICATION_BATCH_SIZE, ModelDefinition, ModelStructure, PATTERN_BATCH_SIZE,
};

/// The peak number of parameter-by-parameter matrices in one fit or rank check of one group.
const MATRICES_PER_FIT: f64 = 8.0;
/// The same for each of several groups, in a fit with its difference test.
const MATRICES_PER_GROUP_FIT: f64 = 24.0;
/// The covariance matrices of the steps of invariance, which are retained until the last is tested.
const RETAINED_MATRICES_PER_GROUP: f64 = 24.0;
/// The peak number of variable-by-variable matrices for one group in one fit.
const MOMENT_MATRICES_PER_GROUP: f64 = 32.0;
/// The residual tables, the heat map in every format and the modification indices, per pair of
/// variables.
const OUTPUT_CELLS_PER_PAIR: f64 = 128.0;
/// The report, the thread stacks and the buffers of matrix products.
const BASE_CELLS: f64 = 2e6;
const CELLS_PER_THREAD: f64 = 5e5;

/// Checks the memory of the identification check and of an ML fit to a matrix, which every
/// estimator's need includes.
pub fn check_model_memory(structure: &ModelStructure) -> Result<(), Fault> {
    let dimensions = Dimensions::new(structure, &vec![0; structure.observed_count], 0);
    check_cells(dimensions.estimate_fit_cells(0.0, 0.0))
}

/// Checks the memory of the whole analysis of `input`.
pub fn check_analysis_memory(definition: &ModelDefinition, input: &RowInput) -> Result<(), Fault> {
    let structure = &definition.structure;
    let has_occasions = !definition.equality.occasions.names.is_empty();
    let group_count = input.groups.len().max(usize::from(has_occasions));
    let level_counts: Vec<usize> = input
        .variables
        .iter()
        .map(|variable| variable.levels.len())
        .collect();
    let dimensions = Dimensions::new(structure, &level_counts, group_count);
    let estimator_cells = match input.options.estimator {
        Estimator::Wlsmv => dimensions.estimate_wlsmv_cells(structure, input),
        Estimator::Ml | Estimator::Mlr => dimensions.estimate_likelihood_cells(input),
    };
    // Row indices, counts and weights of the copies of the sample.
    check_cells(estimator_cells + 8.0 * input.sample.rows.len() as f64)
}

fn check_cells(cell_count: f64) -> Result<(), Fault> {
    let help = "split the model into smaller ones, or run with `--threads 1`";
    memory::check_available("this confirmatory analysis", 8.0 * cell_count, 0.0, help)
}

struct Dimensions {
    observed: f64,
    variables: f64,
    /// The free parameters of one group, in the step that has most.
    parameters: f64,
    /// The candidates in one batch of modification indices.
    candidates: f64,
    /// 0 without `group` or `occasions`.
    groups: f64,
    threads: f64,
}

impl Dimensions {
    fn new(structure: &ModelStructure, level_counts: &[usize], group_count: usize) -> Self {
        let variable_count = structure.variable_count();
        // The steps free each factor's mean and variance, and each ordinal item's intercept and
        // scale.
        let released_count = match group_count {
            0 => 0,
            _ => {
                2 * structure.factor_count()
                    + level_counts.iter().filter(|&&count| count > 0).count()
            }
        };
        Self {
            observed: structure.observed_count as f64,
            variables: variable_count as f64,
            parameters: (structure.count_parameters(level_counts.iter().copied()) + released_count)
                as f64,
            candidates: MODIFICATION_BATCH_SIZE.min(2 * variable_count * variable_count) as f64,
            groups: group_count as f64,
            threads: rayon::current_num_threads() as f64,
        }
    }

    /// The fits, and the outputs. The estimator holds a further `estimator_cells` during each fit,
    /// and `modification_cells` during the modification indices.
    fn estimate_fit_cells(&self, estimator_cells: f64, modification_cells: f64) -> f64 {
        let Self {
            observed,
            variables,
            parameters,
            candidates,
            groups,
            threads,
            ..
        } = *self;
        let moment_cells = MOMENT_MATRICES_PER_GROUP * variables.powi(2);
        // The baseline is fitted beside the pooled model, and has fewer parameters.
        let pooled_fit = MATRICES_PER_FIT * parameters.powi(2) + moment_cells + estimator_cells;
        let modifications = 3.0 * parameters.powi(2) + 4.0 * parameters * (parameters + candidates);
        let pooled =
            (threads.min(2.0) * pooled_fit).max(modifications + moment_cells + modification_cells);

        // Each thread fits one model at a time, and can have all its groups in progress.
        let group_fit = MATRICES_PER_GROUP_FIT * parameters.powi(2) + moment_cells;
        let retained = RETAINED_MATRICES_PER_GROUP * parameters.powi(2) + moment_cells;
        let invariance = threads * (groups * group_fit + groups.min(threads) * estimator_cells)
            + groups * retained;
        pooled.max(invariance)
            + OUTPUT_CELLS_PER_PAIR * observed.powi(2)
            + BASE_CELLS
            + CELLS_PER_THREAD * threads
    }

    fn estimate_wlsmv_cells(&self, structure: &ModelStructure, input: &RowInput) -> f64 {
        let statistic_count = input.count_statistics(structure);
        let row_count = input.sample.rows.len();
        let statistics = statistic_count as f64;
        // Each group keeps its covariance matrix of the statistics. The pooled one is freed before
        // they are built, each thread building one at a time.
        let concurrent_count = self.groups.clamp(1.0, self.threads);
        let covariances = (self.groups - concurrent_count).max(0.0) * statistics.powi(2)
            + concurrent_count * estimate_outer_products_cells(statistic_count, row_count);
        // A table of 5-cell scores for each pair, and for the correlations a byte or a cell for
        // each value.
        let level_count: usize = input
            .variables
            .iter()
            .map(|variable| variable.levels.len())
            .sum();
        let row_cells: f64 = input
            .variables
            .iter()
            .map(|variable| if variable.is_ordinal() { 0.125 } else { 1.0 })
            .sum();
        let summaries =
            (2.5 + self.threads) * (level_count as f64).powi(2) + row_cells * row_count as f64;

        // A sparse derivative takes 2 cells a statistic, in a vector of up to twice that capacity.
        // A parameter of one or two items moves only those items' statistics; a structural
        // parameter can move all of them.
        let max_level_count = input
            .variables
            .iter()
            .map(|variable| variable.levels.len())
            .max()
            .unwrap_or(0);
        let item_statistics = 2.0 * (self.observed + max_level_count as f64);
        let is_structural = |&variable: &usize| {
            variable >= structure.observed_count
                || structure.is_outcome(variable)
                || structure.is_predictor(variable)
        };
        let structural_variables = (0..structure.variable_count())
            .filter(is_structural)
            .count() as f64;
        let mediators = structure
            .get_response_indices()
            .filter(|&response| structure.is_predictor(response))
            .count() as f64;
        let max_structural_columns =
            1.5 * structural_variables * (structural_variables + 1.0) + mediators * self.variables;
        let estimate_jacobian_cells = |column_count: f64| {
            4.0 * (statistics * column_count.min(max_structural_columns)
                + item_statistics * column_count)
        };
        let estimator_cells =
            statistics * self.parameters + 2.0 * estimate_jacobian_cells(self.parameters);
        let modifications = estimate_jacobian_cells(self.parameters + self.candidates);
        covariances
            + concurrent_count * summaries
            + self.estimate_fit_cells(estimator_cells, modifications)
    }

    fn estimate_likelihood_cells(&self, input: &RowInput) -> f64 {
        let Self {
            observed,
            parameters,
            candidates,
            threads,
            ..
        } = *self;
        let row_count = input.sample.rows.len();
        let is_robust = input.options.estimator == Estimator::Mlr;
        let estimate_score_cells = |width: f64| {
            if is_robust {
                estimate_outer_products_cells(width as usize, row_count)
            } else {
                0.0
            }
        };
        if input.options.missing == Missing::Listwise {
            return self.estimate_fit_cells(estimate_score_cells(parameters), 0.0);
        }
        let (pattern_count, pooled_cells) = measure_patterns(input, &input.sample);
        let group_cells: f64 = input
            .groups
            .iter()
            .map(|group| measure_patterns(input, &group.sample).1)
            .sum();
        // EM holds two moment matrices for each 256 patterns, and a copy of each thread's patterns.
        let patterns =
            2.0 * pooled_cells + group_cells + (pattern_count / 128.0 + 8.0) * observed.powi(2);

        // The patterns are summed along a binary tree. Each thread holds one partial sum a level,
        // and one batch.
        let batch_count = (2.0 * pattern_count / PATTERN_BATCH_SIZE as f64).ceil();
        let partial_sum_count = 2.0 * batch_count.min(threads)
            + batch_count.min(threads * libm::log2(batch_count).ceil());
        let batches = batch_count.min(threads)
            * (2.0 * PATTERN_BATCH_SIZE as f64 + 16.0)
            * self.variables.powi(2);
        // MLR also inverts the Hessian of the saturated model.
        let moment_count = if is_robust {
            observed * (observed + 3.0) / 2.0
        } else {
            0.0
        };
        let inversion =
            partial_sum_count.max(5.0) * moment_count.powi(2) + estimate_score_cells(moment_count);
        // The robust indices need three matrices of that order from each group.
        let saturated = self.groups.clamp(1.0, threads) * inversion
            + 3.0 * self.groups.max(1.0) * moment_count.powi(2);
        let estimator_cells =
            partial_sum_count * parameters.powi(2) + batches + estimate_score_cells(parameters);
        let modifications = partial_sum_count * parameters * (parameters + candidates) + batches;
        patterns + saturated + self.estimate_fit_cells(estimator_cells, modifications)
    }
}

/// Returns the number of missing-data patterns in `sample`, and the cells that their summaries
/// take.
pub fn measure_patterns(input: &RowInput, sample: &Sample) -> (f64, f64) {
    let variable_count = input.variables.len();
    let patterns = group_by_missing_pattern(&list_columns(&input.variables), sample);
    // Index lists and means, a square root of the covariance matrix, and the vectors' headers.
    let count_cells =
        |rows: &Vec<usize>| variable_count * (4 + rows.len().min(variable_count)) + 32;
    (
        patterns.len() as f64,
        patterns.values().map(count_cells).sum::<usize>() as f64,
    )
}
