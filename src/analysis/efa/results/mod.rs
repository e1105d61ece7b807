//! The typed results of an exploratory factor analysis. `declarations` binds them to the keys of
//! `results.json`.

mod candidates;
mod data;
mod declarations;
mod model_fit;
mod solution;
mod specs;
mod wlsmv;

pub use candidates::CandidateResults;
pub use data::{KmoGrade, MatrixResults, RowResults, SampleResults};
pub use declarations::read_structure;
pub use model_fit::ModelFit;
pub use solution::{BootstrapResults, SolutionResults};
pub use wlsmv::WlsmvFit;

use super::fit::EfaFit;
use super::input::EfaInput;
use super::options::Efa;
use crate::analysis::common::retention::results::{RetentionInput, RetentionResults};
use crate::analysis::common::supplementary::results::SupplementaryResults;
use crate::data::Dataset;
use crate::stats::adequacy::PreparedMatrix;

pub struct EfaResults {
    pub items: Vec<String>,
    pub sample: SampleResults,
    pub matrix: MatrixResults,
    pub retention: RetentionResults,
    /// `None` if the rule retains no factor.
    pub solution: Option<SolutionResults>,
    /// `None` without `compare`.
    pub candidates: Option<CandidateResults>,
    pub supplementary: SupplementaryResults,
}

impl EfaResults {
    /// Leaves `supplementary` empty, because it is computed from the scores.
    pub fn new(
        keys: &Efa,
        dataset: &Dataset,
        input: &EfaInput,
        prepared: PreparedMatrix,
        fit: EfaFit,
    ) -> Self {
        let items = Vec::from_iter(keys.active.iter().map(|item| item.value.clone()));
        let eigenvalues = &prepared.eigenvalues;
        // Its temporary matrices are freed before the residuals are allocated, which lowers peak
        // memory.
        let kmo = prepared.compute_kmo();
        Self {
            sample: SampleResults::new(keys, dataset, input, &prepared.association, &items),
            retention: RetentionResults::new(RetentionInput {
                decision: &fit.decision,
                eigenvalues,
                stored_count: items.len(),
                mean_eigenvalue: eigenvalues.iter().sum::<f64>() / eigenvalues.len() as f64,
                retained_count: fit
                    .model
                    .as_ref()
                    .map_or(0, |model| model.solution.factor_count()),
                test_n: prepared.association.test_n,
                noun: "factor",
            }),
            candidates: CandidateResults::new(keys, &fit.candidates, &prepared, &items),
            solution: fit
                .model
                .map(|model| SolutionResults::new(keys, model, &prepared, &items)),
            matrix: MatrixResults::new(prepared, kmo, &items),
            supplementary: SupplementaryResults::default(),
            items,
        }
    }

    /// Whether the model has a likelihood-ratio test.
    pub fn has_chi_square(&self) -> bool {
        self.solution.as_ref().is_some_and(|solution| {
            solution.fit.wlsmv.is_none() && solution.fit.chi_square.is_finite()
        })
    }

    /// The number of eigenvalues that are distinguishable from noise: by parallel analysis, which
    /// is the more exact test, or else by the empirical Kaiser criterion. `None` without a sample
    /// size.
    pub fn count_signal_eigenvalues(&self) -> Option<usize> {
        let ekc_count = self.matrix.beyond_noise_count;
        match &self.retention.parallel {
            Some(parallel) => Some(parallel.count),
            None => ekc_count.is_finite().then_some(ekc_count as usize),
        }
    }

    /// Whether there are rows with scores on at least two factors.
    pub fn has_score_map(&self) -> bool {
        let is_mappable = |solution: &SolutionResults| {
            solution.score_quality.is_some() && solution.get_factor_labels().len() > 1
        };
        self.sample.rows.is_some() && self.solution.as_ref().is_some_and(is_mappable)
    }
}
