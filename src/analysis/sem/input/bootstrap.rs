//! Checks that the bootstrap fits in memory.

use super::memory::measure_patterns;
use super::rows::RowInput;
use crate::analysis::common::association::memory::count_concurrent_tasks;
use crate::analysis::sem::options::{Cfa, Estimator, Missing};
use crate::diagnostic::Fault;
use crate::memory;
use crate::stats::sem::ModelDefinition;

pub fn check_bootstrap_memory(
    keys: &Cfa,
    definition: &ModelDefinition,
    input: &RowInput,
) -> Result<(), Fault> {
    let Some(replicate_count) = &keys.bootstrap else {
        return Ok(());
    };
    let structure = &definition.structure;
    let level_counts = input.variables.iter().map(|variable| variable.levels.len());
    let variables = structure.variable_count() as f64;
    // A multigroup model can add a mean and a variance or scale for each variable.
    let parameters = structure.count_parameters(level_counts) as f64 + 2.0 * variables;
    let groups = input.groups.len().max(1) as f64;
    let rows = input.sample.rows.len() as f64;

    // Each value is held on two scales, and the coefficients of the effects are copied.
    let stored_cells = 2.0 * (groups * parameters + definition.defined_parameters.len() as f64)
        + 4.0 * structure.regressions.len() as f64
        + variables * rayon::current_num_threads() as f64;
    let estimator_cells = if input.options.estimator == Estimator::Wlsmv {
        let statistics = input.count_statistics(structure) as f64;
        statistics * (4.0 * parameters + 1024.0) + rows * variables
    } else if input.options.missing == Missing::Fiml {
        3.0 * measure_patterns(input, &input.sample).1
    } else {
        0.0
    };
    let fit_cells = groups * (8.0 * parameters.powi(2) + 32.0 * variables.powi(2))
        + estimator_cells
        + 8.0 * rows;
    let cell_count = **replicate_count as f64 * stored_cells
        + count_concurrent_tasks(**replicate_count) * fit_cells;
    let help = "ask for fewer replicates, or run with `--threads 1`";
    memory::check_available("the bootstrap", 8.0 * cell_count, 0.0, help)
        .map_err(|fault| fault.with_span(replicate_count.span))
}
