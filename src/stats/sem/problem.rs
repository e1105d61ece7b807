//! Minimises the discrepancy of a model over its groups, subject to its constraints.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::identification::find_undetermined_keys;
use super::information::Partition;
use super::objective::{Lagrangian, Objective, Point};
use super::units::compute_units;
use super::{Discrepancy, ImpliedMoments, Model, ParameterKey, RamMatrices};
use crate::numeric::compute_max_magnitude;
use crate::numeric::newton::{self, Descent, Settings};

const SETTINGS: Settings = Settings {
    lower_bound: f64::NEG_INFINITY,
    max_step: 1.0,
    tolerance: 1e-9,
    max_iterations: 400,
};

/// Rounding can stop the optimiser short of its tolerance. It has still converged if the squared
/// Newton decrement is under this.
const MAX_NEWTON_DECREMENT: f64 = 1e-12;

/// A factor has diverged if its residual variance is fixed at 1 and its total variance is over
/// this.
const MAX_FACTOR_VARIANCE: f64 = 200.0;

const MAX_START_REPAIRS: usize = 20;
/// A low penalty converges fastest, but can let the estimates drift far from the constraints. The
/// high one is tried if it fails.
const INITIAL_PENALTIES: [f64; 2] = [10.0, 1e3];
const MAX_PENALTY: f64 = 1e8;
/// Above this penalty, a failure to converge is due to the constraints.
const MAX_DIVERGING_PENALTY: f64 = 1e5;
const MAX_MULTIPLIER_UPDATES: usize = 30;
/// The multipliers are updated until each scaled constraint is met to within this.
const CONSTRAINT_TOLERANCE: f64 = 1e-10;
/// A scaled constraint that is further than this from being met is violated.
const MAX_VIOLATION: f64 = 1e-7;

/// Why a model has no solution.
#[derive(Clone, Debug)]
pub enum EstimationError {
    /// The best fit would give these factors a residual variance of 0 or less.
    NoResidualVariance(Vec<usize>),
    /// The optimiser did not converge, and these parameters were the least determined.
    NotConverged(Vec<ParameterKey>),
    /// The optimiser converged, but the information matrix is singular in these parameters.
    EmpiricallyUnidentified(Vec<ParameterKey>),
    /// An exploratory block cannot be rotated.
    Rotation(super::RotationError),
    /// No values were found that meet every constraint.
    InconsistentConstraints {
        /// The violated elements of `Model::constraints`.
        constraints: Vec<usize>,
        /// Their free parameters.
        keys: Vec<ParameterKey>,
    },
}

impl EstimationError {
    /// Whether the point at which the optimiser stopped meets the constraints.
    pub fn is_feasible(&self) -> bool {
        !matches!(self, Self::InconsistentConstraints { .. })
    }
}

/// A model and the discrepancy of each of its groups.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub model: &'a Model,
    pub groups: &'a [&'a dyn Discrepancy],
}

/// A local minimum of the discrepancy.
#[derive(Clone)]
pub struct Minimum {
    /// By group.
    pub implied: Vec<ImpliedMoments>,
    pub value: f64,
    pub iteration_count: usize,
    /// The indices in `Model::constraints` of the equalities, and of the inequalities that bind.
    pub active_constraints: Vec<usize>,
}

/// Where the optimiser stopped.
struct Outcome<'a> {
    minimum: newton::Minimum<Point<'a>>,
    violated_constraints: Vec<usize>,
}

impl<'a> Problem<'a> {
    pub fn sum_multipliers(self) -> f64 {
        (self.groups.iter())
            .map(|group| group.get_chi_square_multiplier())
            .sum()
    }

    /// Each group's share of the pooled discrepancy.
    pub fn list_weights(self) -> impl Iterator<Item = f64> {
        let total = self.sum_multipliers();
        (self.groups.iter()).map(move |group| group.get_chi_square_multiplier() / total)
    }

    /// Calls `map` with each group's discrepancy, implied moments and free parameters.
    pub fn map_groups<T: Send>(
        self,
        implied: &[ImpliedMoments],
        map: impl Fn(&dyn Discrepancy, &ImpliedMoments, &[ParameterKey]) -> T + Sync,
    ) -> Vec<T> {
        (implied.par_iter().enumerate())
            .map(|(index, implied)| {
                map(self.groups[index], implied, &self.model.groups[index].free)
            })
            .collect()
    }

    /// `starts` has an element for each group, or one for all. An error comes with the lowest
    /// discrepancy that was reached.
    pub fn minimize(self, starts: &[RamMatrices]) -> Result<Minimum, (EstimationError, f64)> {
        let units = compute_units(self.model, self.groups[0].get_sample_moments(), &starts[0]);
        let objective = Objective {
            problem: self,
            partition: &Partition::new(self.model),
            units: &units,
        };
        let point = self.model.collect_point(starts.iter().cycle());
        let start = point.iter().zip(&units).map(|(value, unit)| value / unit);
        let minimize_with = |penalty: f64| {
            let outcome = self.minimize_constrained(objective, start.clone().collect(), penalty);
            let value = outcome.minimum.evaluation.discrepancy;
            (self.accept_outcome(objective, outcome)).map_err(|error| (error, value))
        };
        let [low, high] = INITIAL_PENALTIES;
        match minimize_with(low) {
            Err(_) if !self.model.constraints.is_empty() => minimize_with(high),
            result => result,
        }
    }

    fn minimize_lagrangian<'b>(
        self,
        objective: Objective<'b>,
        mut start: Vec<f64>,
        lagrangian: &Lagrangian,
    ) -> newton::Minimum<Point<'b>> {
        // An intercept needs long steps if a predictor's mean is many standard deviations from 0.
        let moments = self.groups[0].get_sample_moments();
        let max_step = (moments.means.iter().zip(moments.covariance.diagonal()))
            .map(|(mean, variance)| mean.abs() / variance.sqrt())
            .fold(SETTINGS.max_step, f64::max);
        let settings = Settings {
            max_step,
            ..SETTINGS
        };
        let minimize_from = |start: &[f64]| {
            newton::minimize(start, &settings, |scaled| {
                objective.evaluate(scaled, lagrangian)
            })
        };
        // Fixed and equal values can make the implied covariance matrix indefinite at the start.
        for _ in 0..MAX_START_REPAIRS {
            let minimum = minimize_from(&start);
            if minimum.evaluation.discrepancy.is_finite() {
                return minimum;
            }
            for (value, key) in start.iter_mut().zip(&self.model.keys) {
                match key {
                    ParameterKey::Covariance(a, b) if a == b => *value = 2.0 * value.abs().max(0.1),
                    ParameterKey::Covariance(..) => *value /= 2.0,
                    _ => {}
                }
            }
        }
        minimize_from(&start)
    }

    /// The method of multipliers.
    fn minimize_constrained<'b>(
        self,
        objective: Objective<'b>,
        mut start: Vec<f64>,
        penalty: f64,
    ) -> Outcome<'b> {
        let mut constraints = objective.linearize(&start);
        // A ratio or a root can be undefined at the start.
        if !(constraints.normals.is_finite()
            && constraints.values.iter().all(|value| value.is_finite()))
        {
            start = self
                .minimize_lagrangian(objective, start, &Lagrangian::default())
                .point;
            constraints = objective.linearize(&start);
        }
        let mut lagrangian = Lagrangian {
            multipliers: vec![0.0; constraints.values.len()],
            scales: constraints.compute_scales(),
            penalty,
        };
        let mut iteration_count = 0;
        let mut previous_violation = f64::INFINITY;
        let mut update_count = 0;
        loop {
            let mut minimum = self.minimize_lagrangian(objective, start, &lagrangian);
            let point = &minimum.evaluation;
            let violations: Vec<f64> = (point.multipliers.iter().zip(&lagrangian.multipliers))
                .map(|(next, previous)| (next - previous) / lagrangian.penalty)
                .collect();
            let violation = compute_max_magnitude(&violations);
            let is_stalled = violation > 0.1 * previous_violation;
            let has_diverged = minimum.iteration_count == SETTINGS.max_iterations
                && point.compute_decrement() > MAX_NEWTON_DECREMENT
                && lagrangian.penalty < MAX_DIVERGING_PENALTY;
            iteration_count += minimum.iteration_count;
            update_count += 1;
            if violation <= CONSTRAINT_TOLERANCE
                || has_diverged
                || !point.get_value().is_finite()
                || (is_stalled && lagrangian.penalty >= MAX_PENALTY)
                || update_count == MAX_MULTIPLIER_UPDATES
            {
                // Divergence, and not the constraints, is then the error.
                let is_violated = |&index: &usize| {
                    !has_diverged
                        && (violations[index].is_nan() || violations[index].abs() > MAX_VIOLATION)
                };
                minimum.iteration_count = iteration_count;
                return Outcome {
                    violated_constraints: (0..violations.len()).filter(is_violated).collect(),
                    minimum,
                };
            }
            if is_stalled {
                lagrangian.penalty *= 10.0;
            }
            previous_violation = violation;
            lagrangian.multipliers = minimum.evaluation.multipliers;
            start = minimum.point;
        }
    }

    fn accept_outcome(
        self,
        objective: Objective,
        outcome: Outcome,
    ) -> Result<Minimum, EstimationError> {
        let Outcome {
            minimum,
            violated_constraints,
        } = outcome;
        let point = &minimum.evaluation;
        if !violated_constraints.is_empty() {
            return Err(self.describe_violation(violated_constraints));
        }
        if !point.discrepancy.is_finite() {
            return Err(EstimationError::NotConverged(Vec::new()));
        }
        let normals =
            (objective.linearize(&minimum.point)).select_unit_normals(&point.active_constraints);
        let information = point.compute_information().add_normals(&normals);
        let converged = minimum.converged || point.compute_decrement() <= MAX_NEWTON_DECREMENT;
        if converged && information.is_full_rank() {
            return self.snap_to_bounds(objective, minimum);
        }
        let has_diverged = |&factor: &usize| {
            point.implied.iter().any(|implied| {
                implied.ram.residual_covariance[(factor, factor)] == 1.0
                    && implied.covariance[(factor, factor)] > MAX_FACTOR_VARIANCE
            })
        };
        let factors = self.model.table.structure.get_factor_indices();
        let diverged: Vec<usize> = factors.filter(has_diverged).collect();
        Err(if !diverged.is_empty() {
            EstimationError::NoResidualVariance(diverged)
        } else if converged {
            EstimationError::EmpiricallyUnidentified(find_undetermined_keys(
                self.model,
                &information,
            ))
        } else {
            EstimationError::NotConverged(find_undetermined_keys(self.model, &information))
        })
    }

    /// A bound that binds is met to within rounding, which could leave a variance just under 0.
    fn snap_to_bounds(
        self,
        objective: Objective,
        minimum: newton::Minimum<Point>,
    ) -> Result<Minimum, EstimationError> {
        let mut point = minimum.evaluation;
        let mut values = objective.unscale(&minimum.point);
        for &constraint in &point.active_constraints {
            if let Some(bound) = self.model.get_bound(constraint) {
                values[bound.index] = bound.value;
            }
        }
        if !self.model.bounds.is_empty() {
            point.implied = (0..self.groups.len())
                .map(|group| self.model.compute_implied(group, &values))
                .collect::<Option<_>>()
                .ok_or(EstimationError::NotConverged(Vec::new()))?;
        }
        Ok(Minimum {
            implied: point.implied,
            value: point.discrepancy,
            iteration_count: minimum.iteration_count,
            active_constraints: point.active_constraints,
        })
    }

    fn describe_violation(self, constraints: Vec<usize>) -> EstimationError {
        let keys: IndexSet<ParameterKey> = (constraints.iter())
            .flat_map(|&index| self.model.constraints[index].expression.list_parameters())
            .map(|&parameter| self.model.keys[parameter])
            .collect();
        EstimationError::InconsistentConstraints {
            constraints,
            keys: keys.into_iter().collect(),
        }
    }
}
