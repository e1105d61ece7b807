//! The function that the optimiser sees: the pooled discrepancy, plus the terms of an augmented
//! Lagrangian for the constraints (Nocedal and Wright, 2006, chapter 17).

use rayon::prelude::*;

use super::constraints::{Linearization, compute_curvature};
use super::information::{BorderedMatrix, Partition};
use super::{ImpliedMoments, Problem, Relation};
use crate::numeric::newton::{Descent, solve_with_ridge};
use crate::numeric::{Matrix, compute_max_magnitude, dot};

/// Its argument is the parameter vector divided by `units`.
#[derive(Clone, Copy)]
pub struct Objective<'a> {
    pub problem: Problem<'a>,
    pub partition: &'a Partition,
    pub units: &'a [f64],
}

/// The state of the method of multipliers. It covers the first `multipliers.len()` constraints.
#[derive(Default)]
pub struct Lagrangian {
    pub multipliers: Vec<f64>,
    /// Each constraint is multiplied by its element.
    pub scales: Vec<f64>,
    pub penalty: f64,
}

/// The objective at one point.
pub struct Point<'a> {
    objective: Objective<'a>,
    /// By group.
    pub implied: Vec<ImpliedMoments>,
    /// Infinite outside the domain of the fit function.
    pub discrepancy: f64,
    penalty_value: f64,
    gradient: Vec<f64>,
    /// By constraint: the next estimate of its multiplier, which is 0 for a slack inequality.
    pub multipliers: Vec<f64>,
    /// The equalities, and the inequalities that bind.
    pub active_constraints: Vec<usize>,
    /// The gradients of the active constraints, times the root of the penalty.
    normals: Matrix,
    /// The parameter vector.
    values: Vec<f64>,
    /// By constraint: the weight of its Hessian in that of the objective.
    curvature_weights: Vec<f64>,
}

impl<'a> Objective<'a> {
    pub fn unscale(self, scaled: &[f64]) -> Vec<f64> {
        (scaled.iter().zip(self.units))
            .map(|(value, unit)| value * unit)
            .collect()
    }

    pub fn linearize(self, scaled: &[f64]) -> Linearization {
        Linearization::new(
            self.problem.model,
            self.partition,
            &self.unscale(scaled),
            self.units,
        )
    }

    /// Pools `matrices`, which has one over each group's free parameters.
    pub fn pool(self, matrices: Vec<Matrix>) -> BorderedMatrix<'a> {
        let weighted = matrices.into_iter().zip(self.problem.list_weights());
        BorderedMatrix::pool(self.problem.model, self.partition, weighted, self.units)
    }

    pub fn evaluate(self, scaled: &[f64], lagrangian: &Lagrangian) -> Point<'a> {
        let Problem { model, groups } = self.problem;
        let values = self.unscale(scaled);
        let mut point = Point {
            objective: self,
            implied: Vec::new(),
            discrepancy: 0.0,
            penalty_value: 0.0,
            gradient: vec![0.0; values.len()],
            multipliers: Vec::new(),
            active_constraints: Vec::new(),
            normals: Matrix::zeros(self.partition.get_shared_parameters().len(), 0),
            values: values.clone(),
            curvature_weights: Vec::new(),
        };
        let evaluate_group = |index: usize| {
            let implied = model.compute_implied(index, &values)?;
            Some((
                groups[index].evaluate(&implied, &model.groups[index].free)?,
                implied,
            ))
        };
        let terms: Option<Vec<_>> = (0..groups.len())
            .into_par_iter()
            .map(evaluate_group)
            .collect();
        let Some(terms) = terms else {
            point.discrepancy = f64::INFINITY;
            return point;
        };
        for ((((value, gradient), implied), parameters), weight) in
            (terms.into_iter().zip(&model.groups)).zip(self.problem.list_weights())
        {
            point.discrepancy += weight * value;
            for (&index, derivative) in parameters.indices.iter().zip(gradient) {
                point.gradient[index] += weight * derivative * self.units[index];
            }
            point.implied.push(implied);
        }
        if !lagrangian.multipliers.is_empty() {
            point.add_penalties(&self.linearize(scaled), lagrangian);
        }
        point
    }
}

impl<'a> Point<'a> {
    fn add_penalties(&mut self, constraints: &Linearization, lagrangian: &Lagrangian) {
        let Lagrangian {
            multipliers,
            scales,
            penalty,
        } = lagrangian;
        let normals = constraints.normals.scale_columns(scales);
        for (index, constraint) in self.objective.problem.model.constraints.iter().enumerate() {
            let previous = multipliers[index];
            let value = constraints.values[index] * scales[index];
            let next = previous - penalty * value;
            if constraint.relation == Relation::AtLeast && next <= 0.0 {
                self.penalty_value -= previous * previous / (2.0 * penalty);
                self.multipliers.push(0.0);
                continue;
            }
            self.penalty_value += value * (penalty * value / 2.0 - previous);
            self.multipliers.push(next);
            self.active_constraints.push(index);
            let shared = self.objective.partition.get_shared_parameters();
            for (&parameter, derivative) in shared.iter().zip(normals.column(index)) {
                self.gradient[parameter] -= next * derivative;
            }
        }
        self.curvature_weights = (self.multipliers.iter().zip(scales))
            .map(|(multiplier, scale)| -multiplier * scale)
            .collect();
        self.normals =
            (normals.select_columns(&self.active_constraints)).map(|value| value * penalty.sqrt());
    }

    /// The approximate Hessian of the discrepancy alone.
    pub fn compute_information(&self) -> BorderedMatrix<'a> {
        let Objective { problem, .. } = self.objective;
        (self.objective).pool(problem.map_groups(&self.implied, |group, implied, keys| {
            group.approximate_hessian(implied, keys)
        }))
    }

    /// The squared Newton decrement, which is infinite if the Hessian is singular.
    pub fn compute_decrement(&self) -> f64 {
        let step =
            (self.compute_information().add_normals(&self.normals)).solve(&self.gradient, 0.0);
        step.map_or(f64::INFINITY, |step| dot(&step, &self.gradient))
    }

    /// Uses the approximate Hessian of a discrepancy that has no exact one.
    fn solve_exact_hessian(&self, gradient: &[f64]) -> Option<Vec<f64>> {
        let Objective {
            problem,
            partition,
            units,
        } = self.objective;
        let hessians = problem.map_groups(&self.implied, |group, implied, keys| {
            (group.compute_hessian(implied, keys))
                .unwrap_or_else(|| group.approximate_hessian(implied, keys))
        });
        let curvature = compute_curvature(
            problem.model,
            partition,
            &self.values,
            units,
            &self.curvature_weights,
        );
        (self
            .objective
            .pool(hessians)
            .add_normals(&self.normals)
            .add_to_corner(&curvature))
        .solve(gradient, 0.0)
    }
}

impl Descent for Point<'_> {
    fn get_value(&self) -> f64 {
        self.discrepancy + self.penalty_value
    }

    fn compute_gradient(&self) -> Vec<f64> {
        self.gradient.clone()
    }

    /// Every parameter is free, because bounds are among the constraints.
    fn compute_step(&self, _free: &[usize], gradient: &[f64], is_slow: bool) -> Vec<f64> {
        if is_slow && let Some(step) = self.solve_exact_hessian(gradient) {
            return step;
        }
        let information = self.compute_information();
        let scale = compute_max_magnitude(&information.list_diagonal());
        let hessian = information.add_normals(&self.normals);
        solve_with_ridge(scale, gradient, |ridge| hessian.solve(gradient, ridge))
    }
}
