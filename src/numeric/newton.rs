//! Newton's method with lower bounds and a backtracking line search.

use super::{Matrix, compute_max_magnitude, dot};

const MAX_STEP_HALVINGS: usize = 40;

/// A function to minimise, evaluated at one point, that solves for its own Newton step.
pub trait Descent {
    /// Infinite or NaN where the point is not admissible.
    fn get_value(&self) -> f64;
    /// The magnitude of the terms of the value, which determines its rounding error.
    fn get_magnitude(&self) -> f64 {
        self.get_value()
    }
    fn compute_gradient(&self) -> Vec<f64>;
    /// Solves a positive definite Hessian of the `free` parameters for their `gradient`. `is_slow`
    /// is set once convergence with an approximate Hessian has slowed.
    fn compute_step(&self, free: &[usize], gradient: &[f64], is_slow: bool) -> Vec<f64>;
}

/// A function to minimise, evaluated at one point, whose Hessian is dense.
pub trait Evaluation {
    /// Infinite or NaN where the point is not admissible.
    fn value(&self) -> f64;
    /// The magnitude of the terms of the value, which determines its rounding error.
    fn magnitude(&self) -> f64 {
        self.value()
    }
    fn gradient(&self) -> Vec<f64>;
    /// A positive semidefinite approximation of the Hessian, such as the expected information.
    fn approximate_hessian(&self) -> Matrix;
    /// The exact Hessian. It is requested only once convergence with the approximation has slowed.
    fn exact_hessian(&self) -> Option<Matrix> {
        None
    }
}

impl<E: Evaluation> Descent for E {
    fn get_value(&self) -> f64 {
        self.value()
    }

    fn get_magnitude(&self) -> f64 {
        self.magnitude()
    }

    fn compute_gradient(&self) -> Vec<f64> {
        self.gradient()
    }

    fn compute_step(&self, free: &[usize], gradient: &[f64], is_slow: bool) -> Vec<f64> {
        let solve = |hessian: Matrix| {
            let step = hessian
                .cholesky()?
                .solve(&Matrix::from_columns(&[gradient]));
            Some(step.values().to_vec())
        };
        if is_slow
            && let Some(step) =
                (self.exact_hessian()).and_then(|hessian| solve(hessian.select(free)))
        {
            return step;
        }
        let hessian = self.approximate_hessian().select(free);
        let diagonal = hessian.diagonal();
        solve_with_ridge(compute_max_magnitude(&diagonal), gradient, |ridge| {
            solve(hessian.clone().with_diagonal(|i| diagonal[i] + ridge))
        })
    }
}

pub struct Settings {
    pub lower_bound: f64,
    /// The largest change of any parameter in one iteration.
    pub max_step: f64,
    /// The search has converged when the maximum norm of the free parameters' gradient is at most
    /// this.
    pub tolerance: f64,
    pub max_iterations: usize,
}

pub struct Minimum<E> {
    pub point: Vec<f64>,
    pub evaluation: E,
    pub iteration_count: usize,
    pub converged: bool,
}

pub fn minimize<E: Descent>(
    start: &[f64],
    settings: &Settings,
    evaluate: impl Fn(&[f64]) -> E,
) -> Minimum<E> {
    let mut point: Vec<f64> = start
        .iter()
        .map(|value| value.max(settings.lower_bound))
        .collect();
    let mut evaluation = evaluate(&point);
    let mut previous_gradient_norm = f64::INFINITY;
    let mut is_slow = false;
    for iterations in 0..settings.max_iterations {
        if !evaluation.get_value().is_finite() {
            break;
        }
        let gradient = evaluation.compute_gradient();
        let free: Vec<usize> = (0..point.len())
            .filter(|&i| point[i] > settings.lower_bound || gradient[i] < 0.0)
            .collect();
        let free_gradient: Vec<f64> = free.iter().map(|&i| gradient[i]).collect();
        let gradient_norm = compute_max_magnitude(&free_gradient);
        if gradient_norm <= settings.tolerance {
            return Minimum {
                point,
                evaluation,
                iteration_count: iterations,
                converged: true,
            };
        }
        is_slow |= iterations >= 3 && gradient_norm > 0.1 * previous_gradient_norm;
        previous_gradient_norm = gradient_norm;

        let step = evaluation.compute_step(&free, &free_gradient, is_slow);
        let mut step_length = (settings.max_step / compute_max_magnitude(&step)).min(1.0);
        // Near the minimum a decrease is smaller than the value's rounding error, and must not
        // count as a failure.
        let rounding_error = 1e-13 * (1.0 + evaluation.get_magnitude().abs());
        let accepted = (0..MAX_STEP_HALVINGS).find_map(|_| {
            let mut trial = point.clone();
            for (&i, change) in free.iter().zip(&step) {
                trial[i] = (point[i] - step_length * change).max(settings.lower_bound);
            }
            step_length /= 2.0;
            let displacement: Vec<f64> = trial
                .iter()
                .zip(&point)
                .map(|(new, old)| new - old)
                .collect();
            let next = evaluate(&trial);
            (next.get_value()
                <= evaluation.get_value()
                    + 1e-4 * dot(&gradient, &displacement).min(0.0)
                    + rounding_error)
                .then_some((trial, next))
        });
        match accepted {
            Some(next) => (point, evaluation) = next,
            None => {
                return Minimum {
                    point,
                    evaluation,
                    iteration_count: iterations,
                    converged: false,
                };
            }
        }
    }
    Minimum {
        point,
        evaluation,
        iteration_count: settings.max_iterations,
        converged: false,
    }
}

/// Calls `solve` with the smallest ridge that makes a semidefinite Hessian definite. `scale` is its
/// largest diagonal cell.
pub fn solve_with_ridge(
    scale: f64,
    gradient: &[f64],
    solve: impl Fn(f64) -> Option<Vec<f64>>,
) -> Vec<f64> {
    [1e-12, 1e-8, 1e-4, 1.0]
        .iter()
        .find_map(|ridge| solve(ridge * scale.max(f64::MIN_POSITIVE)))
        .unwrap_or_else(|| gradient.to_vec())
}
