//! Upper bounds on the memory that correlations and parallel analysis allocate, in bytes.

use super::ObservedData;
use crate::analysis::common::retention::options::Retention;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::format_integer;
use crate::memory;
use crate::stats::Sample;
use crate::stats::association::Answers;
use crate::stats::association::options::{Correlation, Missing};
use crate::stats::missingness::Missingness;
use crate::stats::retention::options::{RandomData, Rule};
use crate::stats::retention::resolve_parallel;

/// Each thread of a permutation holds the answers of every respondent.
const MAX_PERMUTED_CELLS: f64 = 2e8;

pub fn get_matrix_bytes(row_count: usize, column_count: usize) -> f64 {
    8.0 * row_count as f64 * column_count as f64
}

/// How many of `task_count` parallel tasks are alive at once. A thread that waits inside one task
/// can start another.
pub fn count_concurrent_tasks(task_count: usize) -> f64 {
    (2 * rayon::current_num_threads() - 1).min(task_count) as f64
}

/// The peak of `Answers::compute_association` on `row_count` rows.
pub fn estimate_association_bytes(answers: &Answers, row_count: usize) -> f64 {
    let item_count = answers.items.len();
    let thread_count = rayon::current_num_threads() as f64;
    let square_bytes = get_matrix_bytes(item_count, item_count);
    let column_bytes = get_matrix_bytes(row_count, 1);
    let (summary_matrices, block_copies) = if answers.missing == Missing::Listwise {
        (1.0, 2.0)
    } else {
        (5.0, 7.0)
    };
    let block_bytes =
        get_matrix_bytes(row_count.min(512), item_count).max(get_matrix_bytes(65_536, 1));
    let moment_bytes = (summary_matrices * Sample::count_partial_summaries(row_count, 512) + 5.0)
        * square_bytes
        + thread_count * block_copies * block_bytes;
    let get_recoded_bytes = |is_ordinal: &bool| match answers.correlation {
        Correlation::Spearman if answers.missing == Missing::Pairwise => column_bytes / 2.0,
        _ if *is_ordinal => column_bytes / 8.0,
        _ => column_bytes,
    };
    let recoded_bytes = match answers.correlation {
        Correlation::Pearson | Correlation::Covariance => 0.0,
        // Each thread also holds one item's values, levels, codes and ranks.
        _ => {
            answers
                .is_ordinal
                .iter()
                .map(get_recoded_bytes)
                .sum::<f64>()
                + thread_count * 5.0 * column_bytes
        }
    };
    let patterns = if answers.missing == Missing::Fiml {
        estimate_pattern_bytes(answers)
    } else {
        0.0
    };
    moment_bytes + recoded_bytes + patterns
}

/// FIML's summaries of the missing-data patterns, and one EM step on them.
fn estimate_pattern_bytes(answers: &Answers) -> f64 {
    let item_count = answers.items.len();
    let row_count = answers.sample.rows.len();
    let patterns = Missingness::from_items(&answers.items, &answers.sample).patterns;
    let root_columns: usize = patterns
        .iter()
        .map(|(_, respondent_count)| item_count.min(*respondent_count as usize))
        .sum();
    // A pattern has its means and index lists, and its deviations copy its root during a step.
    let vector_count = 6 * (patterns.len() + 1) + 2 * (root_columns + item_count);
    let square_count = 2 * (patterns.len() / 256 + 1) + 12;
    get_matrix_bytes(item_count, vector_count + square_count * item_count)
        + 400.0 * patterns.len() as f64
        + get_matrix_bytes(row_count, 4)
}

impl ObservedData {
    /// Rejects correlations or a parallel analysis that would not fit beside `resident_bytes`.
    /// `order` is that of the matrix that is decomposed, which is less than `item_count` in a PCA
    /// with more variables than rows.
    pub fn check_memory(
        &self,
        retention: &Retention,
        item_count: usize,
        order: usize,
        resident_bytes: f64,
    ) -> Result<(), Fault> {
        let answers = self.get_answers().filter(|_| order == item_count);
        let association = answers.map_or(0.0, |answers| {
            estimate_association_bytes(answers, answers.sample.rows.len())
        });
        let help = match answers {
            Some(answers) if answers.missing != Missing::Listwise => {
                "use fewer variables, or `missing = \"listwise\"`"
            }
            Some(answers) if !answers.correlation.is_linear() => {
                "use fewer variables, or `correlation = \"pearson\"`"
            }
            _ => "use fewer variables",
        };
        memory::check_available("this analysis", resident_bytes + association, 0.0, help)?;

        for rule in retention.list_rules() {
            let Rule::Parallel(settings) = *rule else {
                continue;
            };
            // `auto` permutes only small data, so the bound assumes a permutation whenever one is
            // allowed.
            let respondent_count = self
                .get_answers()
                .map_or(f64::INFINITY, |answers| answers.sample.compute_size().n);
            let shuffled = self
                .get_answers()
                .filter(|_| settings.may_permute(respondent_count * item_count as f64));
            if shuffled.is_some() && respondent_count * item_count as f64 > MAX_PERMUTED_CELLS {
                let limit = format_integer(MAX_PERMUTED_CELLS as usize);
                let fault = Fault::new(
                    ErrorCode::Limit,
                    format!("`permutation` can shuffle at most {limit} answers"),
                );
                return Err(fault
                    .with_span(rule.span)
                    .with_help("use `random_data = \"normal\"`"));
            }
            let replicates = resolve_parallel(settings, None, order)
                .replicates
                .unwrap_or_default();
            let mut shared_bytes = get_matrix_bytes(replicates + order, order);
            let mut replicate_bytes = get_matrix_bytes(4 * item_count + 3 * order, order);
            if let Some(shuffled) = shuffled {
                let cell_bytes = get_matrix_bytes(respondent_count as usize, item_count);
                let is_cross_product =
                    shuffled.correlation.is_linear() && shuffled.missing == Missing::Listwise;
                shared_bytes += if shuffled.missing == Missing::Listwise {
                    cell_bytes
                } else {
                    2.0 * cell_bytes
                } + 48.0 * respondent_count;
                replicate_bytes += cell_bytes;
                if !is_cross_product {
                    replicate_bytes +=
                        estimate_association_bytes(shuffled, respondent_count as usize);
                }
            }
            let bytes = resident_bytes
                + shared_bytes
                + count_concurrent_tasks(replicates) * replicate_bytes;
            let help = match settings.random_data {
                RandomData::Permutation => "use `random_data = \"normal\"`",
                _ => "use fewer `replicates`, or the rule \"ekc\"",
            };
            memory::check_available("parallel analysis", bytes, 0.0, help)
                .map_err(|fault| fault.with_span(rule.span))?;
        }
        Ok(())
    }
}
