//! The covariance matrix of the estimates, and the test statistic.

use super::constraints::{Linearization, compute_tangents, count_independent};
use super::identification::find_undetermined_keys;
use super::information::Partition;
use super::objective::Objective;
use super::units::compute_units;
use super::{
    ChiSquare, Correction, EstimationError, ImpliedMoments, Minimum, Model, Problem, RamMatrices,
    Rotations, SandwichTerms,
};
use crate::numeric::Matrix;
use crate::numeric::block::BlockMatrix;

#[derive(Clone)]
pub struct Fit {
    pub model: Model,
    /// By group.
    pub implied: Vec<ImpliedMoments>,
    pub iteration_count: usize,
    /// The indices in `Model::constraints` of the equalities, and of the inequalities that bind.
    pub active_constraints: Vec<usize>,
    /// The number of parameters that the equality constraints determine.
    pub determined_count: usize,
    pub test: ChiSquare,
    /// The sampling covariance matrix, with a block for each group's `free` parameters.
    pub covariance: BlockMatrix,
    /// `None` unless the model has a rotated block.
    pub rotations: Option<Box<Rotations>>,
}

impl Problem<'_> {
    /// `starts` has an element for each group, or one for all. Without it, several default starts
    /// are tried.
    pub fn fit(self, starts: Option<&[RamMatrices]>) -> Result<Fit, EstimationError> {
        if self.model.table.structure.has_rotated_block() {
            return self.fit_rotated(starts);
        }
        self.compute_inference(match starts {
            Some(starts) => self.minimize(starts).map_err(|(error, _)| error)?,
            None => self.find_minimum()?,
        })
    }

    /// The unscaled test statistic for a minimised `discrepancy`.
    pub fn compute_chi_square(self, discrepancy: f64) -> f64 {
        // An exact fit leaves only rounding error.
        if discrepancy < 1e-12 {
            0.0
        } else {
            2.0 * self.sum_multipliers() * discrepancy
        }
    }

    /// As in lavaan, an inequality that binds restricts the estimates' variation, but adds no
    /// degree of freedom.
    pub fn compute_inference(self, minimum: Minimum) -> Result<Fit, EstimationError> {
        let chi_square = self.compute_chi_square(minimum.value);
        let implied = minimum.implied;
        let information = self.map_groups(&implied, |group, implied, keys| {
            group.compute_information(implied, keys)
        });
        let inverse =
            self.invert_information(&implied, information, &minimum.active_constraints)?;
        let determined_count = self.count_determined(&implied);
        let statistic_count: usize = self
            .groups
            .iter()
            .map(|group| group.statistic_count())
            .sum();
        let df = (statistic_count + determined_count) as f64 - self.model.keys.len() as f64;
        let terms = self.map_groups(&implied, |group, implied, keys| {
            group.compute_sandwich_terms(implied, keys)
        });
        let (covariance, correction) = match terms.into_iter().collect() {
            None => (inverse, None),
            Some(terms) => {
                let (covariance, correction) = self.compute_sandwich(&inverse, terms, df);
                (covariance, Some(correction))
            }
        };
        Ok(Fit {
            model: self.model.clone(),
            implied,
            iteration_count: minimum.iteration_count,
            active_constraints: minimum.active_constraints,
            determined_count,
            test: ChiSquare {
                chi_square,
                df,
                correction,
            },
            covariance: covariance.scale(1.0 / self.sum_multipliers()),
            rotations: None,
        })
    }

    /// Pools each group's `information` at `implied`, and inverts it in the directions that the
    /// `active_constraints` leave free.
    pub fn invert_information(
        self,
        implied: &[ImpliedMoments],
        information: Vec<Matrix>,
        active_constraints: &[usize],
    ) -> Result<BlockMatrix, EstimationError> {
        let partition = Partition::new(self.model);
        let (units, constraints) = self.linearize_at(&partition, implied);
        let objective = Objective {
            problem: self,
            partition: &partition,
            units: &units,
        };
        let normals = constraints.select_unit_normals(active_constraints);
        let tangents = compute_tangents(&normals);
        // The normals change nothing among the tangents. They keep the constrained parameters out
        // of the error.
        let information = objective.pool(information).add_normals(&normals);
        (information.is_definite_along(tangents.as_ref()))
            .then(|| information.invert(self.model, &units, tangents.as_ref()))
            .flatten()
            .ok_or_else(|| {
                EstimationError::EmpiricallyUnidentified(find_undetermined_keys(
                    self.model,
                    &information,
                ))
            })
    }

    /// Weights `matrices`, which has one for each group, by the groups' shares.
    pub fn weight_blocks(self, matrices: impl IntoIterator<Item = Matrix>) -> BlockMatrix {
        let weighted = matrices.into_iter().zip(self.list_weights());
        BlockMatrix::from_diagonal(
            weighted.map(|(matrix, weight)| matrix.map(|value| weight * value)),
        )
    }

    /// The parameters' units, and the constraints at `implied`.
    fn linearize_at(
        self,
        partition: &Partition,
        implied: &[ImpliedMoments],
    ) -> (Vec<f64>, Linearization) {
        let units = compute_units(
            self.model,
            self.groups[0].get_sample_moments(),
            &implied[0].ram,
        );
        let point = self
            .model
            .collect_point(implied.iter().map(|implied| &implied.ram));
        let constraints = Linearization::new(self.model, partition, &point, &units);
        (units, constraints)
    }

    fn count_determined(self, implied: &[ImpliedMoments]) -> usize {
        let (_, constraints) = self.linearize_at(&Partition::new(self.model), implied);
        count_independent(&constraints.select_unit_normals(&self.model.list_equalities()))
    }

    /// The robust covariance matrix per observation, and the correction of the test. `inverse` is
    /// the inverse of the information matrix, and `terms` has an element for each group.
    fn compute_sandwich(
        self,
        inverse: &BlockMatrix,
        terms: Vec<SandwichTerms>,
        df: f64,
    ) -> (BlockMatrix, Correction) {
        let saturated_trace: f64 = terms.iter().map(|group| group.saturated_trace).sum();
        let (score_covariances, second_order): (Vec<_>, Vec<_>) = (terms.into_iter())
            .map(|group| (group.score_covariance, group.second_order))
            .unzip();
        let product = inverse.multiply(&self.weight_blocks(score_covariances));
        let second_order: Option<(Vec<f64>, Vec<Matrix>)> = second_order.into_iter().collect();
        let squared_trace = second_order.map(|(traces, matrices)| {
            traces.iter().sum::<f64>()
                - 2.0 * inverse.compute_product_trace(&self.weight_blocks(matrices))
                + product.compute_product_trace(&product)
        });
        (
            product.multiply(inverse),
            Correction::from_traces(df, saturated_trace - product.compute_trace(), squared_trace),
        )
    }
}
