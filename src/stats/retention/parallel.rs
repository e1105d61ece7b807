//! Horn's (1965) parallel analysis.

use rayon::prelude::*;

use super::RuleInput;
use super::options::{Parallel, RandomData};
use crate::numeric::random::SeededRng;
use crate::numeric::{Matrix, compute_quantile};
use crate::stats::association::cost::estimate_normal_cost;
use crate::stats::association::{Answers, NormalSampler, Shuffler};

/// The default budget for all replicates, in the nominal nanoseconds of `association::cost`.
const COST_BUDGET: f64 = 2e8;
/// The default number of replicates is the first of these within `COST_BUDGET`, or else the last.
const REPLICATE_COUNTS: [usize; 4] = [1000, 500, 200, 100];
/// A shuffle can leave a sparse pair constant. It is then drawn again, up to this many times.
const MAX_SHUFFLE_ATTEMPTS: usize = 20;

/// Replaces `auto` and an unset `replicates` with the defaults for the data. `answers` is `None`
/// for matrix input.
pub fn resolve_parallel(
    settings: Parallel,
    answers: Option<&Answers>,
    item_count: usize,
) -> Parallel {
    let n = answers.map_or(f64::INFINITY, |answers| answers.sample.compute_size().n);
    let normal_cost = estimate_normal_cost(n, item_count as f64);
    let permutation_cost = answers.map_or(f64::INFINITY, Answers::estimate_permutation_cost);
    let is_within_budget = |cost: f64, replicates: usize| cost * replicates as f64 <= COST_BUDGET;
    let permutes = settings.may_permute(n * item_count as f64)
        && (settings.random_data == RandomData::Permutation
            || is_within_budget(permutation_cost, REPLICATE_COUNTS[0])
            || permutation_cost <= 1.5 * normal_cost
            || answers.is_some_and(|answers| !answers.is_normal_theory_accurate()));
    let (random_data, cost) = if permutes {
        (RandomData::Permutation, permutation_cost)
    } else {
        (RandomData::Normal, normal_cost)
    };
    let [.., min_replicates] = REPLICATE_COUNTS;
    let default_replicates = REPLICATE_COUNTS
        .into_iter()
        .find(|count| is_within_budget(cost, *count))
        .unwrap_or(min_replicates);
    Parallel {
        random_data,
        replicates: settings.replicates.or(Some(default_replicates)),
        ..settings
    }
}

/// The percentile of each random eigenvalue, and the settings that were used.
pub fn compute_thresholds(settings: Parallel, input: &RuleInput) -> (Vec<f64>, Parallel) {
    let RuleInput {
        association,
        correlation,
        eigenvalues,
        answers,
        ..
    } = *input;
    let mut settings = resolve_parallel(settings, answers, eigenvalues.len());
    let replicates = settings
        .replicates
        .expect("resolved settings have `replicates`");
    let permuted = answers
        .filter(|_| settings.random_data == RandomData::Permutation)
        .and_then(|answers| {
            let shuffler = Shuffler::new(answers, association);
            draw_eigenvalues(replicates, input, |rng, scratch| {
                (0..MAX_SHUFFLE_ATTEMPTS).find_map(|_| shuffler.draw_matrix(rng, scratch))
            })
        });
    let draws = permuted.unwrap_or_else(|| {
        settings.random_data = RandomData::Normal;
        let sampler = NormalSampler::new(
            association,
            correlation,
            answers.map(|answers| &answers.sample),
        );
        draw_eigenvalues(replicates, input, |rng, _| Some(sampler.draw_matrix(rng)))
            .expect("a normal draw cannot fail")
    });
    let compute_threshold = |index: usize| {
        let mut values: Vec<f64> = draws
            .iter()
            .map(|draw| draw.get(index).copied().unwrap_or(0.0))
            .collect();
        values.sort_unstable_by(f64::total_cmp);
        compute_quantile(&values, settings.percentile / 100.0)
    };
    (
        (0..eigenvalues.len()).map(compute_threshold).collect(),
        settings,
    )
}

/// The eigenvalues of each replicate; `None` if `draw_matrix` fails for any. Its second argument is
/// scratch space.
fn draw_eigenvalues(
    replicates: usize,
    input: &RuleInput,
    draw_matrix: impl Fn(&mut SeededRng, &mut Matrix) -> Option<Matrix> + Sync,
) -> Option<Vec<Vec<f64>>> {
    let RuleInput { seed, progress, .. } = *input;
    progress.begin("Parallel analysis", replicates as u64);
    let draw_replicate = |scratch: &mut Matrix, replicate: usize| {
        let matrix = draw_matrix(
            &mut SeededRng::new(seed, "parallel analysis", replicate),
            scratch,
        )?;
        progress.advance(1);
        Some(matrix.eigenvalues())
    };
    (0..replicates)
        .into_par_iter()
        .map_init(Matrix::default, draw_replicate)
        .collect()
}
