//! The rotation criteria, which are minimised, and their gradients with respect to the loadings.

use crate::numeric::Matrix;

#[derive(Clone, Debug)]
pub enum Criterion {
    /// Minus the orthomax criterion: quartimax at 0, varimax at 1, equamax at half the number of
    /// factors.
    Orthomax {
        weight: f64,
    },
    Oblimin {
        gamma: f64,
    },
    /// Yates's geomin, as Browne (2001) gives it.
    Geomin {
        epsilon: f64,
        is_oblique: bool,
    },
    /// Jennrich and Bentler's (2012) bi-geomin: geomin on every factor but the first.
    BiGeomin {
        epsilon: f64,
        is_oblique: bool,
    },
    /// Jennrich and Bentler's (2011) bi-quartimin: quartimin on every factor but the first.
    Bifactor,
    /// The sum of the squared loadings that are marked with a 1.
    Target {
        zeros: Matrix,
        is_oblique: bool,
    },
}

impl Criterion {
    pub fn is_oblique(&self) -> bool {
        match *self {
            Self::Orthomax { .. } | Self::Bifactor => false,
            Self::Oblimin { .. } => true,
            Self::Geomin { is_oblique, .. }
            | Self::BiGeomin { is_oblique, .. }
            | Self::Target { is_oblique, .. } => is_oblique,
        }
    }

    /// Returns the value and the gradient.
    pub fn evaluate(&self, loadings: &Matrix) -> (f64, Matrix) {
        let item_count = loadings.rows() as f64;
        // All but geomin are homogeneous, so by Euler's theorem the gradient gives the value.
        let add_euler_value =
            |degree: f64, gradient: Matrix| (gradient.inner(loadings) / degree, gradient);
        match self {
            Self::Orthomax { weight } => {
                let sums = loadings.column_sums_of_squares();
                add_euler_value(
                    4.0,
                    map_cells(loadings, |loading, _, j| {
                        -4.0 / item_count
                            * loading
                            * (loading * loading - weight * sums[j] / item_count)
                    }),
                )
            }
            Self::Oblimin { gamma } => {
                let row_squares = loadings.row_sums_of_squares();
                let column_squares = loadings.column_sums_of_squares();
                let total: f64 = column_squares.iter().sum();
                add_euler_value(
                    4.0,
                    map_cells(loadings, |loading, i, j| {
                        loading
                            * (row_squares[i]
                                - loading * loading
                                - gamma * (total - column_squares[j]) / item_count)
                    }),
                )
            }
            Self::Bifactor => {
                let row_squares =
                    map_cells(loadings, |loading, _, j| if j == 0 { 0.0 } else { loading })
                        .row_sums_of_squares();
                add_euler_value(
                    4.0,
                    map_cells(loadings, |loading, i, j| {
                        if j == 0 {
                            0.0
                        } else {
                            4.0 * loading * (row_squares[i] - loading * loading)
                        }
                    }),
                )
            }
            Self::Target { zeros, .. } => add_euler_value(
                2.0,
                loadings.zip_map(zeros, |loading, is_zero| 2.0 * loading * is_zero),
            ),
            Self::Geomin { epsilon, .. } => evaluate_geomin(loadings, *epsilon, 0),
            Self::BiGeomin { epsilon, .. } => evaluate_geomin(loadings, *epsilon, 1),
        }
    }
}

/// Evaluates geomin on the columns from `first_column` on.
fn evaluate_geomin(loadings: &Matrix, epsilon: f64, first_column: usize) -> (f64, Matrix) {
    let item_count = loadings.rows();
    let factor_count = (loadings.columns() - first_column) as f64;
    let mut logs = vec![0.0; item_count];
    // One logarithm serves as many columns as can be multiplied without underflow.
    for columns in loadings.values()[first_column * item_count..].chunks(32 * item_count) {
        let mut products = vec![1.0; item_count];
        for column in columns.chunks_exact(item_count) {
            for (product, loading) in products.iter_mut().zip(column) {
                *product *= loading * loading + epsilon;
            }
        }
        for (log, product) in logs.iter_mut().zip(products) {
            *log += libm::log(product);
        }
    }
    let means: Vec<f64> = logs
        .iter()
        .map(|log| libm::exp(log / factor_count))
        .collect();
    (
        means.iter().sum(),
        map_cells(loadings, |loading, i, j| {
            if j < first_column {
                0.0
            } else {
                2.0 / factor_count * loading * means[i] / (loading * loading + epsilon)
            }
        }),
    )
}

#[inline]
fn map_cells(loadings: &Matrix, compute_value: impl Fn(f64, usize, usize) -> f64) -> Matrix {
    let mut result = loadings.clone();
    for j in 0..loadings.columns() {
        for (i, cell) in result.column_mut(j).iter_mut().enumerate() {
            *cell = compute_value(*cell, i, j);
        }
    }
    result
}
