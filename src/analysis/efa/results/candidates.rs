//! The solutions that `compare` asks for.

use super::WlsmvFit;
use crate::analysis::common::retention::results::TestColumns;
use crate::analysis::efa::fit::{Candidate, Solution};
use crate::analysis::efa::options::Efa;
use crate::numeric::Matrix;
use crate::results::Table;
use crate::stats::adequacy::PreparedMatrix;

/// Each vector has an element for each candidate, in ascending order of the number of factors.
pub struct CandidateResults {
    pub tests: TestColumns,
    /// Empty unless the method is `wlsmv`.
    pub wlsmv_fits: Vec<WlsmvFit>,
    pub rmsr: Vec<f64>,
    /// The percentage of the total variance that the factors explain.
    pub common_percentages: Vec<f64>,
    pub weak_factor_counts: Vec<f64>,
    pub heywood_counts: Vec<f64>,
    pub converged: Vec<bool>,
    /// For each item and candidate, the number (from 1) of the retained factor that matches the
    /// item's primary factor.
    pub primary_factors: Table,
}

impl CandidateResults {
    /// `None` if `candidates` is empty.
    pub(super) fn new(
        keys: &Efa,
        candidates: &[Candidate],
        prepared: &PreparedMatrix,
        items: &[String],
    ) -> Option<Self> {
        if candidates.is_empty() {
            return None;
        }
        let solutions = candidates.iter().map(|candidate| &candidate.solution);
        let labels = Vec::from_iter(
            solutions
                .clone()
                .map(|solution| solution.factor_count().to_string()),
        );
        let tests = Vec::from_iter(solutions.clone().map(|solution| solution.test));
        let total_variance: f64 = prepared.matrix().diagonal().iter().sum();
        let compute_percentage = |solution: &Solution| {
            100.0 * solution.rotated.compute_variances().iter().sum::<f64>() / total_variance
        };
        let number_primary_factors = |candidate: &Candidate| {
            let factors = candidate.solution.find_primary_factors();
            Vec::from_iter(
                factors
                    .iter()
                    .map(|&factor| (candidate.matched_factors[factor] + 1) as f64),
            )
        };
        let primary_factors = Matrix::from_columns(&Vec::from_iter(
            candidates.iter().map(number_primary_factors),
        ));
        Some(Self {
            tests: TestColumns::new(&tests, prepared.association.test_n),
            wlsmv_fits: solutions
                .clone()
                .filter_map(|solution| WlsmvFit::new(keys, solution))
                .collect(),
            rmsr: solutions.clone().map(|solution| solution.rmsr).collect(),
            common_percentages: solutions.clone().map(compute_percentage).collect(),
            weak_factor_counts: solutions
                .clone()
                .map(|solution| solution.find_weak_factors().len() as f64)
                .collect(),
            heywood_counts: solutions
                .clone()
                .map(|solution| solution.heywood_items.len() as f64)
                .collect(),
            converged: solutions.map(Solution::has_converged).collect(),
            primary_factors: Table::new(items, &labels, primary_factors),
        })
    }

    /// Each candidate's number of factors, as text.
    pub fn get_labels(&self) -> &[String] {
        &self.primary_factors.columns
    }
}
