//! Whether a matrix can be factored, and how well it suits a factor analysis.

use super::association::Association;
use super::fit_indices::ChiSquareTest;
use super::retention::{compute_empirical_kaiser_bounds, compute_max_null_eigenvalue};
use crate::numeric::{Matrix, compute_max_magnitude};
use crate::stats::association::options::Correlation;

/// An eigenvalue of a correlation matrix of smaller magnitude counts as zero.
const EIGENVALUE_TOLERANCE: f64 = 1e-9;
/// Smoothing raises eigenvalues to this.
const SMOOTHED_EIGENVALUE: f64 = 1e-6;

/// The matrix to analyse, with its eigenvalues, rank and inverse.
pub struct PreparedMatrix {
    pub association: Association,
    pub correlation: Correlation,
    /// `None` unless covariances are analysed.
    pub covariances: Option<Matrix>,
    pub eigenvalues: Vec<f64>,
    pub correlation_eigenvalues: Vec<f64>,
    /// The inverse of the correlations; `None` when they are singular.
    pub precision: Option<Matrix>,
    pub rank: usize,
    pub smoothing: Option<Smoothing>,
    log_determinant: f64,
}

/// The changes that smoothing made to the correlations.
#[derive(Clone, Copy, Debug)]
pub struct Smoothing {
    pub smallest_eigenvalue: f64,
    pub largest_change: f64,
    pub pair: (usize, usize),
    pub root_mean_square_change: f64,
}

/// Why a matrix is not positive definite, with the items most involved.
#[derive(Clone, Debug)]
pub enum Defect {
    Singular {
        items: Vec<usize>,
    },
    Indefinite {
        smallest_eigenvalue: f64,
        items: Vec<usize>,
    },
}

impl PreparedMatrix {
    pub fn new(
        mut association: Association,
        correlation: Correlation,
        smooths: bool,
        allows_singular: bool,
    ) -> Result<Self, Defect> {
        let mut values = association.correlations.eigenvalues();
        let smallest = values[values.len() - 1];
        let mut smoothing = None;
        if smallest < -EIGENVALUE_TOLERANCE || (smallest < EIGENVALUE_TOLERANCE && !allows_singular)
        {
            if !smooths {
                return Err(diagnose_defect(&association.correlations));
            }
            let smoothed = association
                .correlations
                .eigen()
                .rebuild(|value| value.max(SMOOTHED_EIGENVALUE))
                .with_unit_diagonal();
            let change = &smoothed - &association.correlations;
            let (i, j, largest) = change
                .below_diagonal()
                .max_by(|a, b| a.2.abs().total_cmp(&b.2.abs()))
                .unwrap_or_default();
            let root_mean_square_change = compute_off_diagonal_rms(&change);
            smoothing = Some(Smoothing {
                smallest_eigenvalue: smallest,
                largest_change: largest.abs(),
                pair: (j, i),
                root_mean_square_change,
            });
            values = smoothed.eigenvalues();
            association.correlations = smoothed;
        }
        let rank = values
            .iter()
            .filter(|value| **value >= EIGENVALUE_TOLERANCE)
            .count();
        let cholesky = (rank == values.len())
            .then(|| association.correlations.cholesky())
            .flatten();
        let covariances =
            (correlation == Correlation::Covariance).then(|| association.build_matrix(correlation));
        let mut eigenvalues = covariances
            .as_ref()
            .map_or_else(|| values.clone(), Matrix::eigenvalues);
        eigenvalues[rank..].fill(0.0);
        let log_determinant = cholesky
            .as_ref()
            .map_or(f64::NAN, |cholesky| cholesky.log_determinant());
        Ok(Self {
            association,
            correlation,
            covariances,
            eigenvalues,
            correlation_eigenvalues: values,
            precision: cholesky.map(|cholesky| cholesky.inverse()),
            rank,
            smoothing,
            log_determinant,
        })
    }

    pub fn matrix(&self) -> &Matrix {
        self.covariances
            .as_ref()
            .unwrap_or(&self.association.correlations)
    }

    pub fn is_smoothed(&self) -> bool {
        self.smoothing.is_some()
    }

    /// Latent correlations vary more than the test allows for, and the determinant of a smoothed
    /// matrix is arbitrary.
    fn supports_tests(&self) -> bool {
        !self.correlation.is_latent()
            && !self.is_smoothed()
            && self.precision.is_some()
            && self.association.test_n.is_finite()
    }

    /// The chi-square test of a maximum likelihood discrepancy, with Bartlett's correction. Under
    /// FIML it is the plain likelihood ratio, since the correction was derived for complete rows.
    pub fn test_discrepancy(&self, discrepancy: f64, factor_count: usize) -> ChiSquareTest {
        let item_count = self.matrix().rows() as f64;
        let n = self.association.test_n;
        let corrected = n - 1.0 - (2.0 * item_count + 4.0 * factor_count as f64 + 5.0) / 6.0;
        let multiplier = if self.association.likelihood.is_some() {
            n
        } else {
            corrected
        };
        let chi_square = if self.supports_tests() && multiplier > 0.0 {
            multiplier * discrepancy
        } else {
            f64::NAN
        };
        ChiSquareTest {
            chi_square,
            df: count_degrees_of_freedom(self.matrix().rows(), factor_count),
        }
    }

    /// Bartlett's test of sphericity, which is the test of zero factors.
    pub fn test_sphericity(&self) -> ChiSquareTest {
        let discrepancy = self.association.likelihood.as_deref().map_or(
            -self.log_determinant,
            |(patterns, saturated)| {
                let (means, variances) = patterns.fit_independence_model(self.matrix().rows());
                patterns
                    .run_expectation_step(&means, &variances)
                    .map_or(f64::NAN, |independent| {
                        2.0 * (saturated.log_likelihood - independent.log_likelihood)
                    })
            },
        );
        self.test_discrepancy(discrepancy.abs(), 0)
    }

    /// The number of eigenvalues above the empirical Kaiser criterion, or 0 if the first is not
    /// significant. NaN without n. It is cheap enough to compute whatever the retention rule.
    pub fn count_beyond_noise(&self) -> f64 {
        let eigenvalues = &self.correlation_eigenvalues;
        let n = self.association.compute_equivalent_n();
        if n.is_nan() {
            return f64::NAN;
        }
        if eigenvalues[0] <= compute_max_null_eigenvalue(eigenvalues.len(), n) {
            return 0.0;
        }
        let bounds = compute_empirical_kaiser_bounds(eigenvalues, n);
        eigenvalues
            .iter()
            .zip(bounds)
            .take_while(|(value, bound)| *value > bound)
            .count() as f64
    }

    /// The Kaiser-Meyer-Olkin measure, overall and by item. It needs the inverse, which smoothing
    /// makes arbitrary.
    pub fn compute_kmo(&self) -> (f64, Vec<f64>) {
        let Some(precision) = self.precision.as_ref().filter(|_| !self.is_smoothed()) else {
            return (f64::NAN, vec![f64::NAN; self.matrix().rows()]);
        };
        let sum_squares = |matrix: Matrix| matrix.with_diagonal(|_| 0.0).column_sums_of_squares();
        let zero_order = sum_squares(self.association.correlations.clone());
        let partial = sum_squares(precision.with_unit_diagonal());
        let compute_measure = |zero_order: f64, partial: f64| zero_order / (zero_order + partial);
        (
            compute_measure(zero_order.iter().sum(), partial.iter().sum()),
            zero_order
                .iter()
                .zip(&partial)
                .map(|(zero_order, partial)| compute_measure(*zero_order, *partial))
                .collect(),
        )
    }
}

pub fn count_degrees_of_freedom(item_count: usize, factor_count: usize) -> f64 {
    ((item_count as f64 - factor_count as f64).powi(2) - (item_count + factor_count) as f64) / 2.0
}

/// The largest number of factors with nonnegative degrees of freedom.
pub fn count_identifiable_factors(item_count: usize) -> usize {
    (1..item_count)
        .take_while(|&factor_count| count_degrees_of_freedom(item_count, factor_count) >= 0.0)
        .count()
}

/// The root mean square of the off-diagonal elements.
pub fn compute_off_diagonal_rms(matrix: &Matrix) -> f64 {
    let pair_count = matrix.rows() * (matrix.rows() - 1) / 2;
    (matrix
        .below_diagonal()
        .map(|(_, _, value)| value * value)
        .sum::<f64>()
        / pair_count as f64)
        .sqrt()
}

fn diagnose_defect(correlations: &Matrix) -> Defect {
    let eigen = correlations.eigen();
    let last = eigen.values.len() - 1;
    let select_dominant_items = |weights: &[f64], share: f64| {
        (0..=last)
            .filter(|&item| weights[item].abs() > share * compute_max_magnitude(weights))
            .collect()
    };
    if eigen.values[last] < -EIGENVALUE_TOLERANCE {
        return Defect::Indefinite {
            smallest_eigenvalue: eigen.values[last],
            items: select_dominant_items(eigen.vectors.column(last), 0.5),
        };
    }
    let null: Vec<usize> = (0..=last)
        .filter(|&index| eigen.values[index] < EIGENVALUE_TOLERANCE || index == last)
        .collect();
    Defect::Singular {
        items: select_dominant_items(
            &eigen.vectors.select_columns(&null).row_sums_of_squares(),
            1e-6,
        ),
    }
}
