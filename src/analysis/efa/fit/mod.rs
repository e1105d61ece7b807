//! The estimation: from a matrix to a rotated solution, with its score weights, reliability and
//! bootstrap.

mod bootstrap;
mod reliability;
mod scores;
mod solution;

pub use bootstrap::{Bootstrap, ReplicateCounts, SamplingError};
pub use reliability::Reliability;
pub use scores::ScoreWeights;
pub use solution::Solution;

use super::options::EfaOptions;
use crate::numeric::assignment::solve_assignment;
use crate::progress::Progress;
use crate::stats::adequacy::{Defect, PreparedMatrix, count_identifiable_factors};
use crate::stats::association::options::Correlation;
use crate::stats::association::{Answers, Association};
use crate::stats::axes::{Naming, compute_congruence};
use crate::stats::extraction::{Method, Wlsmv};
use crate::stats::retention::{Decision, RuleInput, decide_factor_count};

pub struct EfaFit {
    pub decision: Decision,
    /// `None` if the rule retains no factor.
    pub model: Option<Model>,
    /// With `compare`, a solution for each count that the plan or a rule gives, in ascending order.
    pub candidates: Vec<Candidate>,
}

/// The retained solution, and what is estimated from it.
pub struct Model {
    pub solution: Solution,
    pub naming: Naming,
    pub score_weights: Option<ScoreWeights>,
    pub reliability: Reliability,
    pub bootstrap: Option<Bootstrap>,
}

pub struct Candidate {
    pub solution: Solution,
    /// For each factor, the most congruent factor of the retained solution. Unmatched factors get
    /// the next indices.
    pub matched_factors: Vec<usize>,
}

impl EfaOptions {
    /// Decomposes the matrix, after smoothing it if it needs that and `smooths` is set.
    pub fn prepare_matrix(&self, association: Association) -> Result<PreparedMatrix, Defect> {
        PreparedMatrix::new(
            association,
            self.correlation,
            self.smooths,
            self.method == Method::Pc,
        )
    }
}

/// Fits factor models to one matrix. In its methods, `answers` are the rows behind that matrix, if
/// there are any.
#[derive(Clone, Copy)]
pub struct Fitter<'a> {
    pub options: &'a EfaOptions,
    pub prepared: &'a PreparedMatrix,
    /// `Some` exactly if the method is `wlsmv`.
    pub wlsmv: Option<&'a Wlsmv>,
}

impl Fitter<'_> {
    pub fn decide_factor_count(
        &self,
        answers: Option<&Answers>,
        progress: &dyn Progress,
    ) -> Decision {
        let Self {
            options, prepared, ..
        } = *self;
        let spectrum = RuleInput {
            association: &prepared.association,
            correlation: prepared.correlation,
            eigenvalues: &prepared.eigenvalues,
            answers,
            seed: options.seed,
            progress,
        };
        decide_factor_count(&options.retention, &spectrum, &|count| {
            prepared.test_factors(count)
        })
    }

    /// The number of factors to retain, and then that of each candidate in ascending order.
    pub fn list_factor_counts(&self, decision: &Decision) -> Vec<usize> {
        let rank = self.prepared.rank;
        let max_count = if self.options.method == Method::Pc {
            rank
        } else {
            count_identifiable_factors(rank)
        };
        let retention = &self.options.retention;
        let mut counts = Vec::new();
        if !retention.compare.is_empty() {
            let rule_counts = decision.outcomes.iter().map(|outcome| outcome.count);
            let requested = retention
                .list_compared_counts()
                .chain(rule_counts)
                .chain([decision.count]);
            counts.extend(
                requested
                    .map(|count| count.min(max_count))
                    .filter(|count| *count > 0),
            );
            counts.sort_unstable();
            counts.dedup();
        }
        counts.insert(0, decision.count.min(max_count));
        counts
    }

    pub fn fit(
        &self,
        decision: Decision,
        answers: Option<&Answers>,
        progress: &dyn Progress,
    ) -> EfaFit {
        let counts = self.list_factor_counts(&decision);
        progress.begin("Estimating the factors", 0);
        let model = (counts[0] > 0).then(|| self.fit_model(counts[0], answers, progress));
        let fit_candidate = |&count: &usize| {
            let solution = self.fit_solution(count);
            let matched_factors =
                match_factors(&solution, model.as_ref().map(|model| &model.solution));
            Candidate {
                solution,
                matched_factors,
            }
        };
        EfaFit {
            candidates: counts[1..].iter().map(fit_candidate).collect(),
            decision,
            model,
        }
    }

    fn fit_model(
        &self,
        factor_count: usize,
        answers: Option<&Answers>,
        progress: &dyn Progress,
    ) -> Model {
        let Self {
            options, prepared, ..
        } = *self;
        let solution = self.fit_solution(factor_count);
        let naming = Naming::from_markers(&options.markers, &solution.standardized);
        let solution = solution.with_signs(&naming.signs);

        // Alpha describes sums of the raw answers, so it needs their covariances whichever matrix
        // was factored.
        let pearson = answers
            .filter(|_| !prepared.correlation.is_linear())
            .and_then(|answers| answers.as_pearson().compute_association().ok());
        let covariances = pearson
            .as_ref()
            .unwrap_or(&prepared.association)
            .build_matrix(Correlation::Covariance);
        Model {
            score_weights: ScoreWeights::new(
                options.score_method,
                prepared.matrix(),
                &solution.extraction,
                &solution.rotated,
            ),
            reliability: Reliability::new(
                &solution,
                &covariances,
                &prepared.association.correlations,
            ),
            bootstrap: options.bootstrap_replicates.zip(answers).map(
                |(replicate_count, answers)| {
                    Bootstrap::run_replicates(self, answers, &solution, replicate_count, progress)
                },
            ),
            naming,
            solution,
        }
    }
}

fn match_factors(candidate: &Solution, retained: Option<&Solution>) -> Vec<usize> {
    let Some(retained) = retained else {
        return (0..candidate.factor_count()).collect();
    };
    let mut unused_indices = retained.factor_count()..;
    let matches = solve_assignment(
        &compute_congruence(&candidate.standardized, &retained.standardized).map(f64::abs),
    );
    matches
        .into_iter()
        .filter_map(|factor| factor.or_else(|| unused_indices.next()))
        .collect()
}
