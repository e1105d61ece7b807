//! The derivatives of a model's constraints.

use indexmap::IndexSet;

use super::Model;
use super::identification::MIN_EIGENVALUE;
use super::information::Partition;
use crate::numeric::Matrix;

const DIFFERENCE_STEP: f64 = 1e-5;

/// The constraints at one point.
pub struct Linearization {
    pub values: Vec<f64>,
    /// The gradient of each constraint as a column, with a row for each shared parameter.
    pub normals: Matrix,
}

impl Linearization {
    /// The gradients are with respect to the parameters divided by `units`.
    pub fn new(model: &Model, partition: &Partition, point: &[f64], units: &[f64]) -> Self {
        let mut normals = Matrix::zeros(
            partition.get_shared_parameters().len(),
            model.constraints.len(),
        );
        let mut values = Vec::new();
        for (column, constraint) in model.constraints.iter().enumerate() {
            let (value, gradient) = constraint.expression.differentiate(&|&index| point[index]);
            for (&index, derivative) in gradient {
                normals[(partition.get_shared_index(index), column)] += derivative * units[index];
            }
            values.push(value);
        }
        Self { values, normals }
    }

    /// The reciprocal length of each gradient, or 1 where that is undefined.
    pub fn compute_scales(&self) -> Vec<f64> {
        (self.normals.column_sums_of_squares().into_iter())
            .map(|square| {
                if square.is_normal() {
                    1.0 / square.sqrt()
                } else {
                    1.0
                }
            })
            .collect()
    }

    /// The gradients of the constraints at `indices`, with unit length.
    pub fn select_unit_normals(&self, indices: &[usize]) -> Matrix {
        (self.normals.scale_columns(&self.compute_scales())).select_columns(indices)
    }
}

/// The sum of the constraints' Hessians times their `weights`, over the shared parameters divided by
/// `units`. It only sets the length of a step, so differences of the gradients are accurate enough.
pub fn compute_curvature(
    model: &Model,
    partition: &Partition,
    point: &[f64],
    units: &[f64],
    weights: &[f64],
) -> Matrix {
    let order = partition.get_shared_parameters().len();
    let mut curvature = Matrix::zeros(order, order);
    for (constraint, &weight) in model
        .constraints
        .iter()
        .zip(weights)
        .filter(|(_, weight)| **weight != 0.0)
    {
        for &varied in IndexSet::<_>::from_iter(constraint.expression.list_parameters()) {
            for offset in [DIFFERENCE_STEP, -DIFFERENCE_STEP] {
                let get_value = |&index: &usize| {
                    point[index] + f64::from(index == varied) * offset * units[index]
                };
                for (&index, derivative) in constraint.expression.differentiate(&get_value).1 {
                    let cell = (
                        partition.get_shared_index(index),
                        partition.get_shared_index(varied),
                    );
                    curvature[cell] += weight * derivative * units[index] / (2.0 * offset);
                }
            }
        }
    }
    curvature
}

/// An orthonormal basis of the directions that are orthogonal to the columns of `normals`. Returns
/// `None` without columns.
pub fn compute_tangents(normals: &Matrix) -> Option<Matrix> {
    if normals.columns() == 0 {
        return None;
    }
    let eigen = normals.row_products().eigen();
    let null_space: Vec<usize> = (0..eigen.values.len())
        .filter(|&j| eigen.values[j] < MIN_EIGENVALUE)
        .collect();
    let tangents = eigen.vectors.select_columns(&null_space);
    // A parameter that the constraints determine gets a variance of exactly 0.
    let varies = tangents.row_sums_of_squares().into_iter();
    Some(tangents.scale_rows(&Vec::from_iter(
        varies.map(|square| f64::from(square > 1e-20)),
    )))
}

/// The number of linearly independent columns of `normals`.
pub fn count_independent(normals: &Matrix) -> usize {
    compute_tangents(normals).map_or(0, |tangents| tangents.rows() - tangents.columns())
}
