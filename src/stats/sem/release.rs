//! The WLSMV difference tests of many models that each relax one restricted model a little.
//!
//! The result is that of `compute_difference_test`. Its weights depend only on the few directions
//! that a model adds to the restricted tangent space, so no matrix of all parameters is multiplied,
//! and the relaxed models need no inference.

use super::units::compute_units;
use super::{ChiSquare, Correction, Discrepancy, Fit, Model, Problem};
use crate::numeric::Matrix;
use crate::numeric::block::{BlockMatrix, sum_matrices};
use crate::numeric::random::SeededRng;

/// The tangent space of a restricted fit.
pub struct TangentSpace<'a> {
    restricted: &'a Fit,
    groups: &'a [&'a dyn Discrepancy],
    /// By group: the Jacobian of the standardised statistics, and their correlation matrix.
    linearizations: Vec<(Matrix, &'a Matrix)>,
    inverse_information: BlockMatrix,
}

impl<'a> TangentSpace<'a> {
    /// Returns `None` unless the estimator is least squares, and the model has neither constraints
    /// nor a rotation.
    pub fn new(restricted: &'a Fit, groups: &'a [&'a dyn Discrepancy]) -> Option<Self> {
        let Fit { model, implied, .. } = restricted;
        if !model.constraints.is_empty() || model.table.structure.has_rotated_block() {
            return None;
        }
        let linearizations: Vec<(Matrix, &Matrix)> = (groups
            .iter()
            .zip(implied)
            .zip(&model.groups))
        .map(|((group, implied), parameters)| group.linearize_statistics(implied, &parameters.free))
        .collect::<Option<_>>()?;
        let information = linearizations
            .iter()
            .map(|(jacobian, _)| jacobian.column_products());
        let problem = Problem { model, groups };
        Some(Self {
            restricted,
            groups,
            inverse_information: problem
                .invert_information(implied, information.collect(), &[])
                .ok()?,
            linearizations,
        })
    }

    /// Tests the restricted model against `relaxed`, which has the same parameterisation, further
    /// free parameters, and the unscaled statistic `chi_square`.
    pub fn test_relaxation(&self, relaxed: &Model, chi_square: f64) -> ChiSquare {
        let df = relaxed.keys.len() - self.restricted.model.keys.len();
        let (trace, squared_trace) = self
            .compute_traces(relaxed, df)
            .unwrap_or((f64::NAN, f64::NAN));
        ChiSquare {
            chi_square: self.restricted.test.chi_square - chi_square,
            df: df as f64,
            correction: Some(Correction::from_traces(
                df as f64,
                trace,
                Some(squared_trace),
            )),
        }
    }

    fn compute_traces(&self, relaxed: &Model, df: usize) -> Option<(f64, f64)> {
        let implied = &self.restricted.implied;
        let weights = Vec::from_iter(
            Problem {
                model: relaxed,
                groups: self.groups,
            }
            .list_weights(),
        );
        // Almost any `df` directions of the relaxed model span what it adds, and the traces do not
        // depend on the basis.
        let mut rng = SeededRng::new(0, "tangents", 0);
        let units = compute_units(
            relaxed,
            self.groups[0].get_sample_moments(),
            &implied[0].ram,
        );
        let directions =
            Matrix::from_fn(units.len(), df, |index, _| units[index] * rng.draw_normal());
        let mut changes = Vec::new();
        let mut gradients = Vec::new();
        for (group, parameters) in relaxed.groups.iter().enumerate() {
            let (jacobian, _) =
                self.groups[group].linearize_statistics(&implied[group], &parameters.free)?;
            let change = &jacobian * &directions.select_rows(&parameters.indices);
            let gradient = self.linearizations[group].0.transpose_times(&change);
            gradients.push(gradient.map(|value| weights[group] * value));
            changes.push(change);
        }
        let coefficients = self.inverse_information.apply(&gradients);
        let products =
            (self.linearizations.iter().enumerate()).map(|(group, (jacobian, correlation))| {
                let residual = &changes[group] - &(jacobian * &coefficients[group]);
                let weighted = residual.map(|value| weights[group] * value);
                (
                    weighted.transpose_times(&residual),
                    weighted.transpose_times(&(*correlation * &residual)),
                )
            });
        let (grams, covariances): (Vec<Matrix>, Vec<Matrix>) = products.unzip();
        let product = (sum_matrices(grams.into_iter()).cholesky()?)
            .solve(&sum_matrices(covariances.into_iter()));
        Some((
            product.diagonal().iter().sum(),
            product.inner(&product.transpose()),
        ))
    }
}
