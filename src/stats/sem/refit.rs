//! Fits a model from a start near its minimum: a solution for a resample, or a restricted model's
//! solution for a relaxed one.

use super::information::Partition;
use super::objective::{Lagrangian, Objective};
use super::search::align_factor_signs;
use super::{Discrepancy, Fit, ImpliedMoments, Model, Problem, RamMatrices};
use crate::numeric::block::BlockMatrix;
use crate::numeric::newton::Descent;
use crate::numeric::quasi_newton::{self, Evaluation};
use crate::numeric::{Matrix, dot};

/// A replicate stops within about this many standard errors of its minimum. The percentiles of 20,000
/// replicates have a simulation error of 0.02 standard errors.
const MAX_REPLICATE_ERROR: f64 = 1e-3;

/// A relaxed model stops within about this many standard errors, and so its chi-square within 1e-8.
const MAX_RELAXED_ERROR: f64 = 1e-4;

pub struct Refitter<'a> {
    model: &'a Model,
    /// By group: the values at the start.
    implied: &'a [ImpliedMoments],
    partition: Partition,
    /// The parameter vector of `implied`.
    start: Vec<f64>,
    /// The inverse Hessian at `start`; `None` if a constraint is active there.
    inverse_hessian: Option<BlockMatrix>,
}

impl<'a> Refitter<'a> {
    /// `groups` are those that `fit` was fitted to.
    pub fn new(fit: &'a Fit, groups: &[&dyn Discrepancy]) -> Self {
        Self::from_start(
            &fit.model,
            &fit.implied,
            groups,
            fit.active_constraints.is_empty(),
        )
    }

    /// The chi-square and the implied moments of `relaxed`, which frees parameters of `restricted`.
    /// Neither may have constraints. Returns `None` if the optimiser does not converge.
    pub fn fit_relaxed(
        relaxed: &Model,
        restricted: &Fit,
        groups: &[&dyn Discrepancy],
    ) -> Option<(f64, Vec<ImpliedMoments>)> {
        let problem = Problem {
            model: relaxed,
            groups,
        };
        let (value, implied) = Refitter::from_start(relaxed, &restricted.implied, groups, true)
            .minimize(problem, MAX_RELAXED_ERROR)?;
        Some((problem.compute_chi_square(value), implied))
    }

    fn from_start(
        model: &'a Model,
        implied: &'a [ImpliedMoments],
        groups: &[&dyn Discrepancy],
        is_unconstrained: bool,
    ) -> Self {
        let problem = Problem { model, groups };
        let invert_hessian = || {
            let hessians = problem.map_groups(implied, |group, implied, keys| {
                (group.compute_hessian(implied, keys))
                    .unwrap_or_else(|| group.approximate_hessian(implied, keys))
            });
            problem.invert_information(implied, hessians, &[]).ok()
        };
        Self {
            model,
            implied,
            partition: Partition::new(model),
            start: model.collect_point(implied.iter().map(|implied| &implied.ram)),
            inverse_hessian: is_unconstrained.then(invert_hessian).flatten(),
        }
    }

    /// The implied moments of each group, with the signs of the solution's factors. Returns `None`
    /// if the optimiser does not converge.
    pub fn refit(&self, groups: &[&dyn Discrepancy]) -> Option<Vec<ImpliedMoments>> {
        let model = self.model;
        let (_, implied) = self.minimize(Problem { model, groups }, MAX_REPLICATE_ERROR)?;
        Some(align_factor_signs(model, implied, self.implied))
    }

    /// The discrepancy and the implied moments, to within `max_error` standard errors.
    fn minimize(&self, problem: Problem, max_error: f64) -> Option<(f64, Vec<ImpliedMoments>)> {
        self.minimize_without_hessians(problem, max_error)
            .or_else(|| {
                let starts: Vec<RamMatrices> = self
                    .implied
                    .iter()
                    .map(|implied| implied.ram.clone())
                    .collect();
                let minimum = problem.minimize(&starts).ok()?;
                Some((minimum.value, minimum.implied))
            })
    }

    /// Returns `None` if the minimum is far away, or violates an inequality.
    fn minimize_without_hessians(
        &self,
        problem: Problem,
        max_error: f64,
    ) -> Option<(f64, Vec<ImpliedMoments>)> {
        let inverse_hessian = self.inverse_hessian.as_ref()?;
        let model = problem.model;
        let objective = Objective {
            problem,
            partition: &self.partition,
            units: &vec![1.0; self.start.len()],
        };
        let evaluate = |values: &[f64]| {
            let point = objective.evaluate(values, &Lagrangian::default());
            point.discrepancy.is_finite().then(|| Evaluation {
                value: point.discrepancy,
                gradient: point.compute_gradient(),
                state: (point.discrepancy, point.implied),
            })
        };
        let tolerance = max_error * max_error / problem.sum_multipliers();
        let solve = |gradient: &[f64]| multiply_vector(model, inverse_hessian, gradient);
        let (point, minimum) = quasi_newton::minimize(&self.start, tolerance, solve, evaluate)?;
        (model.constraints.iter())
            .all(|constraint| constraint.expression.evaluate(&|&index| point[index]) >= 0.0)
            .then_some(minimum)
    }
}

/// `matrix` times `vector`, which is over the parameter vector. `matrix` repeats the row and the
/// column of a parameter for each table row that shares it, so only the first repeat is used.
fn multiply_vector(model: &Model, matrix: &BlockMatrix, vector: &[f64]) -> Vec<f64> {
    let mut remaining = vector.to_vec();
    let mut product = vec![0.0; vector.len()];
    let mut shared_part = Matrix::zeros(matrix.blocks[0].right.columns(), 1);
    for (block, parameters) in matrix.blocks.iter().zip(&model.groups) {
        let indices = parameters.indices.iter();
        let part = Vec::from_iter(indices.map(|&index| std::mem::take(&mut remaining[index])));
        for (j, sum) in shared_part.values_mut().iter_mut().enumerate() {
            *sum += dot(block.right.column(j), &part);
        }
        for (j, &index) in parameters.indices.iter().enumerate() {
            product[index] = dot(block.diagonal.column(j), &part);
        }
    }
    if shared_part.rows() > 0 {
        let local = product.clone();
        for (block, parameters) in matrix.blocks.iter().zip(&model.groups) {
            let terms = &block.left * &shared_part;
            for (&index, term) in parameters.indices.iter().zip(terms.values()) {
                product[index] = local[index] + term;
            }
        }
    }
    product
}
