//! Gradient projection (Jennrich, 2001 and 2002), for every criterion, with Barzilai and Borwein's
//! step sizes.

use super::criterion::Criterion;
use crate::numeric::{Matrix, dot};

const MAX_ITERATIONS: usize = 10_000;
/// The line search is nonmonotone: a step must improve on the largest of this many previous values.
const HISTORY_LENGTH: usize = 8;
const MAX_BACKTRACKING_STEPS: usize = 40;

/// A feasible point of the optimisation.
pub struct Iterate {
    /// The rotated axes as columns of unit length, in the coordinates of the unrotated ones.
    pub axes: Matrix,
    /// Maps unrotated loadings to rotated ones.
    pub transform: Matrix,
    pub value: f64,
    /// The gradient, projected on the tangent space of the constraint.
    pub projected_gradient: Matrix,
    /// The norm of the unprojected gradient.
    gradient_norm: f64,
}

impl Iterate {
    /// Projects `axes` on the constraint and evaluates `criterion` there. `None` if they are
    /// linearly dependent.
    pub fn new(axes: Matrix, loadings: &Matrix, criterion: &Criterion) -> Option<Self> {
        let axes = if criterion.is_oblique() {
            axes.with_unit_columns()
        } else {
            axes.orthonormalized()
        };
        let transform = if criterion.is_oblique() {
            axes.inverse()?.transpose()
        } else {
            axes.clone()
        };
        let (value, loading_gradient) = criterion.evaluate(&(loadings * &transform));
        let transform_gradient = loadings.transpose_times(&loading_gradient);
        let projected_gradient = if criterion.is_oblique() {
            let gradient =
                (&transform * &transform_gradient.transpose_times(&transform)).map(|value| -value);
            let radial_parts = Vec::from_iter(
                (0..axes.columns()).map(|j| dot(axes.column(j), gradient.column(j))),
            );
            &gradient - &axes.scale_columns(&radial_parts)
        } else {
            let product = axes.transpose_times(&transform_gradient);
            &axes
                * &product.zip_map(&product.transpose(), |element, transposed| {
                    (element - transposed) / 2.0
                })
        };
        let gradient_norm = transform_gradient.inner(&transform_gradient).sqrt();
        let is_finite = value.is_finite() && projected_gradient.is_finite();
        is_finite.then_some(Self {
            axes,
            transform,
            value,
            projected_gradient,
            gradient_norm,
        })
    }

    /// Whether the norm of the projected gradient is within `tolerance`, relative to
    /// `gradient_norm`.
    pub fn is_stationary(&self, tolerance: f64) -> bool {
        self.projected_gradient
            .inner(&self.projected_gradient)
            .sqrt()
            <= tolerance * self.gradient_norm.max(0.01)
    }
}

/// Returns the first iterate from `start` that is stationary within `tolerance`, or else the last
/// one.
pub fn minimize_criterion(
    start: Iterate,
    loadings: &Matrix,
    criterion: &Criterion,
    tolerance: f64,
) -> Iterate {
    let mut recent_values = [start.value; HISTORY_LENGTH];
    let mut step_size = 0.5 / start.gradient_norm.max(1e-12);
    let mut current = start;
    for iteration in 0..MAX_ITERATIONS {
        if current.is_stationary(tolerance) {
            break;
        }
        let squared_norm = current
            .projected_gradient
            .inner(&current.projected_gradient);
        step_size = step_size.min(0.5 / squared_norm.sqrt());
        let max_value =
            recent_values.iter().copied().fold(f64::MIN, f64::max) + 1e-14 * current.value.abs();
        let mut next = None;
        for _ in 0..MAX_BACKTRACKING_STEPS {
            let axes = current
                .axes
                .zip_map(&current.projected_gradient, |axis, gradient| {
                    axis - step_size * gradient
                });
            next = Iterate::new(axes, loadings, criterion)
                .filter(|next| next.value <= max_value - 1e-4 * step_size * squared_norm);
            if next.is_some() {
                break;
            }
            step_size /= 3.0;
        }
        let Some(next) = next else { break };
        let step = &next.axes - &current.axes;
        let gradient_change = &next.projected_gradient - &current.projected_gradient;
        let curvature = step.inner(&gradient_change);
        step_size = if curvature <= 0.0 {
            3.0 * step_size
        } else if iteration % 2 == 0 {
            step.inner(&step) / curvature
        } else {
            curvature / gradient_change.inner(&gradient_change)
        };
        recent_values[iteration % HISTORY_LENGTH] = next.value;
        current = next;
    }
    current
}
