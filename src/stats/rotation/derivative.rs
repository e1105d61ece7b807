//! The derivative of a rotation with respect to the unrotated loadings, for standard errors.
//!
//! The rotated axes solve a system of equations, so the implicit function theorem gives their
//! derivative without rotating again. The equations contain the criterion's analytic gradient, and
//! are differentiated by central differences, which serve every criterion and normalisation alike.

use super::engine::Iterate;
use super::promax::compute_promax;
use super::{RotatedLoadings, RotationMethod, RotationOptions};
use crate::numeric::{Matrix, compute_max_magnitude};

/// The step of the central differences, for standardised loadings and axes of unit length.
const STEP: f64 = 1e-6;
/// The equations count as singular if their inverse Jacobian has an element over this.
const MAX_SENSITIVITY: f64 = 1e7;

impl RotationOptions {
    /// Returns the derivative of `solution.transform` with respect to each of the standardised
    /// `loadings`, in column-major order. Returns `None` if the criterion does not determine the
    /// rotation, because its optimum is not isolated.
    pub fn differentiate_transform(
        &self,
        loadings: &Matrix,
        solution: &RotatedLoadings,
    ) -> Option<Vec<Matrix>> {
        let factor_count = loadings.columns();
        let Some(criterion) = self.select_criterion(factor_count) else {
            return Some(vec![
                Matrix::zeros(factor_count, factor_count);
                loadings.values().len()
            ]);
        };
        let build_iterate = |loadings: &Matrix, axes: &Matrix| {
            Iterate::new(
                axes.clone(),
                &self.scale_loadings(loadings, 1.0),
                &criterion,
            )
        };
        // The projected gradient is tangent to the constraint and the violation is not, so their
        // sum is zero only at a feasible stationary point.
        let evaluate_equations = |loadings: &Matrix, axes: &Matrix| {
            let iterate = build_iterate(loadings, axes)?;
            Some(&iterate.projected_gradient - &(&iterate.axes - axes))
        };
        let compute_transform = |loadings: &Matrix, axes: &Matrix| {
            let transform = build_iterate(loadings, axes)?.transform;
            let RotationMethod::Promax { power } = self.method else {
                return Some(transform);
            };
            let varimax = loadings * &transform;
            Some(&transform * &compute_promax(&varimax, power, self.normalizes_promax_target)?.0)
        };

        let axes = &solution.stationary_axes;
        let mut jacobian = Matrix::zeros(axes.values().len(), axes.values().len());
        for cell in 0..axes.values().len() {
            let derivative =
                differentiate(|step| evaluate_equations(loadings, &shift_cell(axes, cell, step)))?;
            jacobian
                .column_mut(cell)
                .copy_from_slice(derivative.values());
        }
        let inverse = jacobian
            .inverse()
            .filter(|inverse| compute_max_magnitude(inverse.values()) < MAX_SENSITIVITY)?;
        let permutation = &compute_transform(loadings, axes)?.inverse()? * &solution.transform;

        let differentiate_cell = |cell: usize| {
            let equations =
                differentiate(|step| evaluate_equations(&shift_cell(loadings, cell, step), axes))?;
            let solved = &inverse * &Matrix::from_columns(&[equations.values()]);
            let correction =
                Matrix::from_columns(&Vec::from_iter(solved.values().chunks(factor_count)));
            let derivative = differentiate(|step| {
                compute_transform(
                    &shift_cell(loadings, cell, step),
                    &axes.zip_map(&correction, |axis, correction| axis - step * correction),
                )
            })?;
            Some(&derivative * &permutation)
        };
        (0..loadings.values().len())
            .map(differentiate_cell)
            .collect()
    }
}

fn shift_cell(matrix: &Matrix, cell: usize, step: f64) -> Matrix {
    let mut shifted = matrix.clone();
    shifted.values_mut()[cell] += step;
    shifted
}

/// The derivative of `evaluate` at 0.
fn differentiate(evaluate: impl Fn(f64) -> Option<Matrix>) -> Option<Matrix> {
    Some(evaluate(STEP)?.zip_map(&evaluate(-STEP)?, |upper, lower| {
        (upper - lower) / (2.0 * STEP)
    }))
}
