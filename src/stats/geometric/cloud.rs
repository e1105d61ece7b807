//! The aids to interpretation: coordinates, contributions and squared cosines of a cloud of
//! weighted points.

use super::decomposition::NEGLIGIBLE_INERTIA;
use crate::numeric::distribution::f_tail;
use crate::numeric::{
    Matrix, compute_reciprocal_roots, compute_square_roots, find_max_magnitude_index,
};
use crate::stats::SampleSize;

/// The active rows, columns, levels or variables.
#[derive(Clone, Debug, Default)]
pub struct Cloud {
    pub masses: Vec<f64>,
    /// Each point's mass times its squared distance from the centroid, over all axes.
    pub inertias: Vec<f64>,
    /// A row for each point, and a unit column for each retained axis.
    pub vectors: Matrix,
    /// The inertia of each retained axis.
    pub eigenvalues: Vec<f64>,
}

/// Supplementary points, projected onto the axes.
#[derive(Clone, Debug, Default)]
pub struct ProjectedPoints {
    pub coordinates: Matrix,
    pub squared_distances: Vec<f64>,
}

impl ProjectedPoints {
    /// It is NaN for a point at the centroid, which has no direction.
    pub fn compute_cos2(&self) -> Matrix {
        let invert = |distance: &f64| {
            if *distance > NEGLIGIBLE_INERTIA {
                1.0 / distance
            } else {
                f64::NAN
            }
        };
        self.coordinates.map(|value| value * value).scale_rows(
            &self
                .squared_distances
                .iter()
                .map(invert)
                .collect::<Vec<_>>(),
        )
    }
}

impl Cloud {
    /// A smaller cloud is not tested for an arch.
    pub const MIN_ARCH_POINTS: usize = 5;

    pub fn axis_count(&self) -> usize {
        self.eigenvalues.len()
    }

    pub fn compute_singular_values(&self) -> Vec<f64> {
        compute_square_roots(&self.eigenvalues)
    }

    /// Coordinates with inertia 1 on each axis.
    pub fn compute_standard_coordinates(&self) -> Matrix {
        self.vectors
            .scale_rows(&compute_reciprocal_roots(&self.masses))
    }

    /// Coordinates that preserve the distances between the points.
    pub fn compute_principal_coordinates(&self) -> Matrix {
        self.compute_standard_coordinates()
            .scale_columns(&self.compute_singular_values())
    }

    pub fn compute_squared_distances(&self) -> Vec<f64> {
        self.inertias
            .iter()
            .zip(&self.masses)
            .map(|(inertia, mass)| inertia / mass)
            .collect()
    }

    /// Each point's percentage of each axis's inertia.
    pub fn compute_contributions(&self) -> Matrix {
        self.vectors.map(|value| 100.0 * value * value)
    }

    pub fn compute_cos2(&self) -> Matrix {
        ProjectedPoints {
            coordinates: self.compute_principal_coordinates(),
            squared_distances: self.compute_squared_distances(),
        }
        .compute_cos2()
    }

    pub fn reflect_axes(&mut self, signs: &[f64]) {
        self.vectors = self.vectors.scale_columns(signs);
    }

    pub fn select_points(&self, points: &[usize]) -> Self {
        let select_values = |values: &[f64]| points.iter().map(|point| values[*point]).collect();
        Self {
            masses: select_values(&self.masses),
            inertias: select_values(&self.inertias),
            vectors: self.vectors.select_rows(points),
            eigenvalues: self.eigenvalues.clone(),
        }
    }

    /// The share of the second axis that a parabola in the first explains, if it is over 0.6 and
    /// significant.
    pub fn find_arch(&self) -> Option<f64> {
        let point_count = self.masses.len();
        if self.axis_count() < 2 || point_count < Self::MIN_ARCH_POINTS {
            return None;
        }
        let coordinates = self.compute_standard_coordinates();
        let terms = Matrix::from_fn(point_count, 4, |i, term| {
            let [x, y] = [0, 1].map(|axis| coordinates[(i, axis)]);
            self.masses[i].sqrt() * [1.0, x, x * x, y][term]
        });
        // R of the QR decomposition. Its last column splits the sum of squares of y by term.
        let triangular = terms.clone().orthonormalized().transpose_times(&terms);
        let explained = triangular[(2, 3)].powi(2);
        let residual = triangular[(3, 3)].powi(2);
        // A perfect parabola has a zero residual, which normalises to NaN.
        let share = if residual.is_finite() {
            explained / (explained + residual)
        } else {
            1.0
        };
        let df = point_count as f64 - 3.0;
        (share > 0.6 && f_tail(df * share / (1.0 - share).max(1e-12), 1.0, df) < 0.02)
            .then_some(share)
    }
}

/// The signs that put each axis's largest contributor on its positive side. The first point wins a
/// tie.
pub fn compute_axis_signs(clouds: &[&Cloud]) -> Vec<f64> {
    let find_sign = |axis: usize| {
        let values: Vec<f64> = clouds
            .iter()
            .flat_map(|cloud| cloud.vectors.column(axis))
            .copied()
            .collect();
        find_max_magnitude_index(&values, 1e-9).map_or(1.0, |point| values[point].signum())
    };
    (0..clouds[0].axis_count()).map(find_sign).collect()
}

/// How many standard errors a group's mean lies from the overall mean, if its members had been
/// drawn at random without replacement (Lebart's test value). `variance` is that of the whole
/// sample, with divisor n.
pub fn compute_v_test(difference: f64, variance: f64, share: f64, sample_size: SampleSize) -> f64 {
    if share > 1.0 - 1e-12 {
        return f64::NAN;
    }
    difference
        * (share / (1.0 - share) * (sample_size.compute_effective_n() - 1.0) / variance).sqrt()
}
