//! Rejects a factor analysis that would not fit in memory. Every estimate is an upper bound, in
//! bytes.

use super::wlsmv;
use crate::analysis::common::association::ObservedData;
use crate::analysis::common::association::memory::{
    count_concurrent_tasks, estimate_association_bytes, get_matrix_bytes,
};
use crate::analysis::efa::options::Efa;
use crate::data::Dataset;
use crate::diagnostic::Fault;
use crate::memory;
use crate::stats::Sample;
use crate::stats::association::Answers;
use crate::stats::extraction::estimate_fit_bytes;

/// The item-by-item matrices that stay allocated during estimation: correlations, covariances,
/// inverse and pair sizes.
const RESIDENT_MATRICES: f64 = 5.0;
/// The bytes of one loading in the tables, figures and pages of every format.
const REPORT_BYTES_PER_LOADING: f64 = 8000.0;

/// Checks the stages that do not depend on the number of factors.
pub fn check_estimation_memory(
    keys: &Efa,
    observed: &ObservedData,
    dataset: &Dataset,
) -> Result<(), Fault> {
    let item_count = keys.active.len();
    let square_bytes = get_matrix_bytes(item_count, item_count);
    let resident_bytes = RESIDENT_MATRICES * square_bytes;
    if let Some(answers) = observed.get_answers() {
        if keys.is_wlsmv() {
            wlsmv::check_size(keys, answers, keys.retention.get_fixed_count().unwrap_or(1))?;
        }
        let bytes = resident_bytes + estimate_missingness_bytes(keys, dataset);
        memory::check_available(
            "the table of missing answers",
            bytes,
            0.0,
            "use fewer rows, or fewer items",
        )?;
        if let Some(normality) = keys.normality.as_ref().filter(|normality| ***normality) {
            memory::check_available(
                "Mardia's test",
                resident_bytes + estimate_mardia_bytes(answers),
                0.0,
                "use `normality = false`",
            )
            .map_err(|fault| fault.with_span(normality.span))?;
        }
    }
    observed.check_memory(&keys.retention, item_count, item_count, resident_bytes)?;
    memory::check_available(
        "this analysis",
        resident_bytes + estimate_fit_bytes(item_count),
        0.0,
        "use fewer items",
    )
}

/// Checks the solutions, the bootstrap and the report. `factor_counts` has the retained count, then
/// the candidates'.
pub fn check_solution_memory(
    keys: &Efa,
    answers: Option<&Answers>,
    factor_counts: &[usize],
) -> Result<(), Fault> {
    let item_count = keys.active.len();
    let factor_count = factor_counts[0];
    let max_factor_count = factor_counts.iter().copied().max().unwrap_or_default();
    if let Some(answers) = answers.filter(|_| keys.is_wlsmv()) {
        wlsmv::check_size(keys, answers, max_factor_count)?;
    }
    let start_count = keys.rotation.get_search().starts.unwrap_or(1);
    let rotation_bytes = get_matrix_bytes(item_count + 4 * max_factor_count, max_factor_count)
        * (start_count + 16) as f64;
    let solution_bytes = get_matrix_bytes(4 * item_count, factor_counts.iter().sum());
    let report_bytes =
        REPORT_BYTES_PER_LOADING * (item_count * (factor_count + factor_counts.len())) as f64;
    let bytes = estimate_fit_bytes(item_count) + rotation_bytes + solution_bytes + report_bytes;
    memory::check_available(
        "this solution",
        bytes,
        0.0,
        "ask for fewer factors, or fewer `starts` of the rotation",
    )?;

    let Some((replicates, answers)) = keys.bootstrap.as_ref().zip(answers) else {
        return Ok(());
    };
    let row_count = answers.sample.rows.len();
    let replicate_bytes = estimate_association_bytes(answers, row_count)
        + get_matrix_bytes(row_count, 6)
        + RESIDENT_MATRICES * get_matrix_bytes(item_count, item_count)
        + estimate_fit_bytes(item_count);
    let draw_bytes =
        get_matrix_bytes(item_count + factor_count, factor_count + 1) * **replicates as f64;
    let bytes = bytes + draw_bytes + count_concurrent_tasks(**replicates) * replicate_bytes;
    memory::check_available(
        "the bootstrap",
        bytes,
        0.0,
        "ask for fewer replicates, or remove `bootstrap`",
    )
    .map_err(|fault| fault.with_span(replicates.span))
}

/// In the worst case each missing cell adds a pattern.
fn estimate_missingness_bytes(keys: &Efa, dataset: &Dataset) -> f64 {
    let values = keys
        .active
        .iter()
        .flat_map(|item| dataset.get_column(item).iter_entries());
    let missing_count: f64 = values
        .filter(|(value, _)| value.as_number().is_none())
        .map(|(_, frequency)| frequency as f64)
        .sum();
    let row_count = if missing_count > 0.0 {
        dataset.len() as f64
    } else {
        0.0
    };
    let pattern_count = missing_count
        .min(row_count)
        .min(libm::exp2(keys.active.len() as f64));
    16.0 * row_count
        + 280.0 * pattern_count
        + (8.0 * missing_count).min(8.0 * pattern_count * keys.active.len() as f64)
}

/// The test holds the whitened rows where they are fewer than the item pairs, and otherwise the
/// third moments.
fn estimate_mardia_bytes(answers: &Answers) -> f64 {
    let row_count = answers.sample.rows.len();
    let item_count = answers.items.len();
    let square_bytes = get_matrix_bytes(item_count, item_count);
    let whitened_rows = row_count.min(item_count * item_count);
    let row_bytes = get_matrix_bytes(
        whitened_rows,
        2 * item_count + 128 * rayon::current_num_threads(),
    );
    let moment_count = if row_count < item_count * item_count {
        0
    } else {
        item_count
    };
    let summary_count =
        Sample::count_partial_summaries(row_count, 512) + 3.0 * rayon::current_num_threads() as f64;
    row_bytes + (moment_count + 1) as f64 * square_bytes * summary_count + 8.0 * square_bytes
}
