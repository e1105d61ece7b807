//! Assigns the plan's names to axes by their markers.

use super::find_primary_axes;
use crate::numeric::Matrix;
use crate::numeric::assignment::solve_assignment;

/// Markers fit a second axis about equally when their mean squared loading on it is at least this
/// share of that on the named axis.
const MIN_RIVAL_RATIO: f64 = 0.5;

/// The assignment of the plan's names to axes.
#[derive(Clone, Debug, Default)]
pub struct Naming {
    /// For each name; `None` where no unassigned axis is the primary axis of any of its markers.
    pub axes: Vec<Option<usize>>,
    /// For each name, the markers that have another primary axis.
    pub mismatched_markers: Vec<Vec<usize>>,
    /// For each name, another axis that its markers fit about equally.
    pub rivals: Vec<Option<Rival>>,
    /// For each axis, the sign that makes its first marker positive.
    pub signs: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct Rival {
    pub axis: usize,
    pub markers: Vec<usize>,
}

impl Naming {
    /// `markers` has each name's rows of `loadings`: any signed measure that is comparable between
    /// axes.
    pub fn from_markers(markers: &[Vec<usize>], loadings: &Matrix) -> Self {
        let primary_axes = find_primary_axes(loadings);
        let compute_mean_square = |name: usize, axis: usize| {
            markers[name]
                .iter()
                .map(|&marker| loadings[(marker, axis)].powi(2))
                .sum::<f64>()
                / markers[name].len() as f64
        };
        let compute_strength = |name: usize, axis: usize| {
            if markers[name]
                .iter()
                .any(|&marker| primary_axes[marker] == axis)
            {
                compute_mean_square(name, axis)
            } else {
                0.0
            }
        };
        let strengths = Matrix::from_fn(markers.len(), loadings.columns(), compute_strength);
        let axes: Vec<Option<usize>> = solve_assignment(&strengths)
            .into_iter()
            .enumerate()
            .map(|(name, axis)| axis.filter(|&axis| strengths[(name, axis)] > 0.0))
            .collect();
        let mut signs = vec![1.0; loadings.columns()];
        for (markers, axis) in markers.iter().zip(&axes) {
            if let Some(axis) = *axis
                && loadings[(markers[0], axis)] < 0.0
            {
                signs[axis] = -1.0;
            }
        }
        let mismatched_markers = markers.iter().zip(&axes).map(|(markers, axis)| {
            markers
                .iter()
                .copied()
                .filter(|&marker| Some(primary_axes[marker]) != *axis)
                .collect()
        });
        let find_rival = |name: usize| {
            let named_axis = axes[name]?;
            let others = (0..loadings.columns()).filter(|axis| *axis != named_axis);
            let axis = others.max_by(|a, b| {
                compute_mean_square(name, *a).total_cmp(&compute_mean_square(name, *b))
            })?;
            (compute_mean_square(name, axis)
                >= MIN_RIVAL_RATIO * compute_mean_square(name, named_axis))
            .then(|| Rival {
                axis,
                markers: markers[name].clone(),
            })
        };
        Self {
            mismatched_markers: mismatched_markers.collect(),
            rivals: (0..markers.len()).map(find_rival).collect(),
            axes,
            signs,
        }
    }
}
