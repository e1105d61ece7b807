//! Factor rotation towards simple structure, which leaves the fitted matrix unchanged.

mod criterion;
mod derivative;
mod engine;
mod promax;

use criterion::Criterion;
use engine::{Iterate, minimize_criterion};
use promax::compute_promax;
use rayon::prelude::*;

use super::axes;
use super::axes::SignedPermutation;
use crate::numeric::random::SeededRng;
use crate::numeric::{Matrix, compute_max_magnitude, compute_square_roots};

/// The relative norm of the projected gradient at which the final rotation stops.
const FINE_TOLERANCE: f64 = 1e-10;
/// A looser tolerance, at which the loadings are still accurate to more digits than are reported.
const COARSE_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct RotationOptions {
    pub method: RotationMethod,
    pub uses_kaiser_normalization: bool,
    pub start_count: usize,
    /// Builds the promax target from rows of unit length, as SPSS does.
    pub normalizes_promax_target: bool,
    /// The seed of the random starts.
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub enum RotationMethod {
    None,
    Varimax,
    Quartimax,
    Equamax,
    Promax {
        power: f64,
    },
    Oblimin {
        gamma: f64,
    },
    Geomin {
        epsilon: f64,
        is_oblique: bool,
    },
    BiGeomin {
        epsilon: f64,
        is_oblique: bool,
    },
    Bifactor,
    /// `zeros` has a row for each item and a column for each factor: 1 for a target of zero, 0 for
    /// a free loading.
    Target {
        zeros: Matrix,
        is_oblique: bool,
    },
}

impl RotationMethod {
    /// Whether the first of `factor_count` rotated factors is a general factor.
    pub fn has_general_factor(&self, factor_count: usize) -> bool {
        factor_count >= 3
            && match self {
                Self::Bifactor | Self::BiGeomin { .. } => true,
                Self::Target { zeros, is_oblique } => {
                    !is_oblique
                        && zeros.columns() == factor_count
                        && !zeros.column(0).contains(&1.0)
                }
                _ => false,
            }
    }
}

#[derive(Clone, Debug)]
pub struct RotatedLoadings {
    pub pattern: Matrix,
    /// The unrotated loadings times this are the pattern.
    pub transform: Matrix,
    pub correlations: Matrix,
    /// For each factor, its column of the target or of the criterion.
    pub origins: Vec<usize>,
    /// `None` when nothing was rotated.
    pub search: Option<RotationSearch>,
    /// The axes at which the criterion is stationary, before promax and before any permutation.
    stationary_axes: Matrix,
}

/// The result of the search over all starts. For promax it is that of the varimax step.
#[derive(Clone, Debug)]
pub struct RotationSearch {
    /// Before and after the rotation. The orthomax family is maximised, and the rest are minimised.
    pub criterion: [f64; 2],
    pub is_oblique: bool,
    pub converged: bool,
    pub start_count: usize,
    pub best_start_count: usize,
    pub optimum_count: usize,
}

impl RotatedLoadings {
    /// The items' covariances with the factors.
    pub fn compute_structure(&self) -> Matrix {
        &self.pattern * &self.correlations
    }

    /// Each factor's contribution to the common variance: the diagonal of Phi L'L.
    pub fn compute_variances(&self) -> Vec<f64> {
        self.pattern
            .zip_map(&self.compute_structure(), |pattern, structure| {
                pattern * structure
            })
            .column_sums()
    }

    pub fn is_oblique(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.is_oblique)
    }

    pub fn permute_factors(self, arrangement: &SignedPermutation) -> Self {
        Self {
            pattern: arrangement.apply_to_columns(&self.pattern),
            transform: arrangement.apply_to_columns(&self.transform),
            correlations: arrangement.apply_to_square(&self.correlations),
            origins: arrangement
                .order
                .iter()
                .map(|&source| self.origins[source])
                .collect(),
            ..self
        }
    }
}

impl RotationOptions {
    /// Returns the best of `start_count` rotations, with the factors ordered by variance and signed
    /// so that their loadings have a positive sum.
    ///
    /// The criterion is evaluated on `loadings / unit`. `unit` is the root of the items' mean
    /// variance.
    pub fn rotate(&self, loadings: &Matrix, unit: f64) -> RotatedLoadings {
        let rotated = self.search_starts(loadings, unit, self.start_count, None, FINE_TOLERANCE);
        let mut order = axes::order_by_variance(&rotated.compute_variances(), &rotated.pattern);
        if self.method.has_general_factor(loadings.columns()) {
            order.sort_by_key(|&factor| factor != 0);
        }
        let arrangement = SignedPermutation::with_positive_sums(&rotated.pattern, order);
        rotated.permute_factors(&arrangement)
    }

    /// Rotates the `loadings` of a resample, and aligns the factors with those of `solution`. It
    /// starts from the unrotated axes and from near `solution`, so that a worse local optimum is
    /// not counted as sampling error.
    pub fn rotate_replicate(
        &self,
        loadings: &Matrix,
        unit: f64,
        solution: &RotatedLoadings,
    ) -> RotatedLoadings {
        let mut original_order: Vec<usize> = (0..solution.origins.len()).collect();
        original_order.sort_by_key(|&factor| solution.origins[factor]);
        let warm_start =
            solve_least_squares(loadings, &solution.pattern.select_columns(&original_order))
                .and_then(|transform| transform.inverse())
                .map(|inverse| inverse.transpose());
        let rotated = self.search_starts(loadings, unit, 1, warm_start, COARSE_TOLERANCE);
        let arrangement = SignedPermutation::from_reference(&solution.pattern, &rotated.pattern);
        rotated.permute_factors(&arrangement)
    }

    /// Whether `factor_count` rotated factors may correlate.
    pub fn is_oblique(&self, factor_count: usize) -> bool {
        self.select_criterion(factor_count)
            .is_some_and(|criterion| {
                criterion.is_oblique() || matches!(self.method, RotationMethod::Promax { .. })
            })
    }

    /// `None` if there is nothing to rotate.
    fn select_criterion(&self, factor_count: usize) -> Option<Criterion> {
        Some(match &self.method {
            _ if factor_count < 2 => return None,
            RotationMethod::None => return None,
            RotationMethod::Bifactor | RotationMethod::BiGeomin { .. } if factor_count < 3 => {
                return None;
            }
            RotationMethod::Varimax | RotationMethod::Promax { .. } => {
                Criterion::Orthomax { weight: 1.0 }
            }
            RotationMethod::Quartimax => Criterion::Orthomax { weight: 0.0 },
            RotationMethod::Equamax => Criterion::Orthomax {
                weight: factor_count as f64 / 2.0,
            },
            RotationMethod::Oblimin { gamma } => Criterion::Oblimin { gamma: *gamma },
            &RotationMethod::Geomin {
                epsilon,
                is_oblique,
            } => Criterion::Geomin {
                epsilon,
                is_oblique,
            },
            &RotationMethod::BiGeomin {
                epsilon,
                is_oblique,
            } => Criterion::BiGeomin {
                epsilon,
                is_oblique,
            },
            RotationMethod::Bifactor => Criterion::Bifactor,
            RotationMethod::Target { zeros, is_oblique } if zeros.columns() == factor_count => {
                Criterion::Target {
                    zeros: zeros.clone(),
                    is_oblique: *is_oblique,
                }
            }
            // The target does not apply to a candidate solution with another number of factors.
            RotationMethod::Target {
                is_oblique: true, ..
            } => Criterion::Oblimin { gamma: 0.0 },
            RotationMethod::Target { .. } => Criterion::Orthomax { weight: 1.0 },
        })
    }

    /// The loadings on which the criterion is evaluated.
    fn scale_loadings(&self, loadings: &Matrix, unit: f64) -> Matrix {
        if self.uses_kaiser_normalization {
            normalize_rows(loadings)
        } else {
            loadings.map(|loading| loading / unit)
        }
    }

    fn search_starts(
        &self,
        loadings: &Matrix,
        unit: f64,
        start_count: usize,
        warm_start: Option<Matrix>,
        tolerance: f64,
    ) -> RotatedLoadings {
        let factor_count = loadings.columns();
        let identity = Matrix::identity(factor_count);
        let unrotated = RotatedLoadings {
            pattern: loadings.clone(),
            transform: identity.clone(),
            correlations: identity.clone(),
            origins: (0..factor_count).collect(),
            search: None,
            stationary_axes: identity.clone(),
        };
        let Some(criterion) = self.select_criterion(factor_count) else {
            return unrotated;
        };
        let scaled = self.scale_loadings(loadings, unit);

        let random_starts = (1..start_count).map(|index| {
            SeededRng::new(self.seed, "rotation", index).draw_orthogonal_matrix(factor_count)
        });
        let starts: Vec<Matrix> = [identity.clone()]
            .into_iter()
            .chain(random_starts)
            .chain(warm_start)
            .collect();
        // The coarse tolerance is enough to rank the starts. Only the best is refined.
        let minimize_from = |start: Matrix| {
            let start = Iterate::new(start, &scaled, &criterion)?;
            Some(minimize_criterion(
                start,
                &scaled,
                &criterion,
                COARSE_TOLERANCE,
            ))
        };
        let minima: Vec<Iterate> = starts.into_par_iter().filter_map(minimize_from).collect();
        let mut values: Vec<f64> = minima.iter().map(|minimum| minimum.value).collect();
        values.sort_unstable_by(f64::total_cmp);
        let is_same = |a: &f64, b: &f64| (a - b).abs() <= 1e-7 * a.abs().max(1e-3);
        let Some(best) = minima
            .into_iter()
            .find(|minimum| is_same(&values[0], &minimum.value))
        else {
            return unrotated;
        };
        let best = minimize_criterion(best, &scaled, &criterion, tolerance);

        let sign = if matches!(criterion, Criterion::Orthomax { .. }) {
            -1.0
        } else {
            1.0
        };
        let mut search = RotationSearch {
            criterion: [sign * criterion.evaluate(&scaled).0, sign * best.value],
            is_oblique: criterion.is_oblique(),
            // Rounding error can prevent `FINE_TOLERANCE` from being met where the items' variances
            // differ widely.
            converged: best.is_stationary(COARSE_TOLERANCE),
            start_count: values.len(),
            best_start_count: values
                .iter()
                .filter(|value| is_same(&values[0], value))
                .count(),
            optimum_count: values.chunk_by(is_same).count(),
        };
        let mut transform = best.transform;
        let mut correlations = if search.is_oblique {
            best.axes.column_products().with_unit_diagonal()
        } else {
            identity
        };
        if let RotationMethod::Promax { power } = self.method {
            search.is_oblique = true;
            match compute_promax(
                &(loadings * &transform).map(|loading| loading / unit),
                power,
                self.normalizes_promax_target,
            ) {
                Some((oblique_transform, oblique_correlations)) => {
                    (transform, correlations) =
                        (&transform * &oblique_transform, oblique_correlations)
                }
                None => search.converged = false,
            }
        }
        RotatedLoadings {
            pattern: loadings * &transform,
            transform,
            correlations,
            search: Some(search),
            stationary_axes: best.axes,
            ..unrotated
        }
    }
}

/// Kaiser's normalisation. An item with no common variance has no direction, and stays at zero.
fn normalize_rows(loadings: &Matrix) -> Matrix {
    let lengths = compute_square_roots(&loadings.row_sums_of_squares());
    let min_length = 1e-10 * compute_max_magnitude(&lengths);
    loadings.scale_rows(
        &lengths
            .iter()
            .map(|&length| {
                if length > min_length {
                    1.0 / length
                } else {
                    0.0
                }
            })
            .collect::<Vec<_>>(),
    )
}

fn solve_least_squares(loadings: &Matrix, target: &Matrix) -> Option<Matrix> {
    Some(
        loadings
            .column_products()
            .cholesky()?
            .solve(&loadings.transpose_times(target)),
    )
}
