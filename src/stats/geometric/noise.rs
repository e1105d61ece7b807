//! Tests whether axes are distinguishable from those of independent variables, from the eigenvalues
//! alone.

use super::Spectrum;
use crate::numeric::Matrix;
use crate::numeric::distribution::chi_square_tail;
use crate::stats::crossing::LevelMoments;
use crate::stats::retention::{compute_empirical_kaiser_bounds, compute_max_null_eigenvalue};

const SIGNIFICANCE_LEVEL: f64 = 0.01;

/// The trace and the sum of squares of one variable's diagonal block, in a matrix scaled as
/// correlations are.
#[derive(Clone, Copy)]
pub struct DiagonalBlock {
    trace: f64,
    sum_of_squares: f64,
}

impl DiagonalBlock {
    pub const NUMERIC: Self = Self {
        trace: 1.0,
        sum_of_squares: 1.0,
    };
}

/// A field is NaN where it cannot be computed.
#[derive(Clone, Copy)]
pub struct NoiseTest {
    /// For the null hypothesis that the variables are mutually independent.
    pub p_value: f64,
    /// The number of axes that are distinguishable from noise.
    pub beyond_noise_count: f64,
}

/// The block of a categorical variable is I − √p√p′ over its active levels, so all its eigenvalues
/// but one are 1.
pub fn build_categorical_blocks(
    moments: &LevelMoments,
    active_levels: &[usize],
) -> Vec<DiagonalBlock> {
    let build_block = |levels: &[usize]| {
        let unit_count = levels.len() as f64 - 1.0;
        let last_eigenvalue = 1.0
            - levels
                .iter()
                .map(|level| moments.shares[*level])
                .sum::<f64>();
        DiagonalBlock {
            trace: unit_count + last_eigenvalue,
            sum_of_squares: unit_count + last_eigenvalue * last_eigenvalue,
        }
    };
    active_levels
        .chunk_by(|a, b| moments.is_same_variable(*a, *b))
        .map(build_block)
        .collect()
}

/// The first axis is beyond noise if the test of independence rejects, which detects a weak and
/// diffuse structure, or if its eigenvalue exceeds the Tracy-Widom bound, which detects a structure
/// among a few of many variables. Later axes must pass the empirical Kaiser criterion.
pub fn test_axes(eigenvalues: &[f64], blocks: &[DiagonalBlock], n: f64) -> NoiseTest {
    let p_value = compute_independence_p_value(
        eigenvalues.iter().map(|value| value * value).sum(),
        blocks,
        n,
    );
    let mut values = eigenvalues.to_vec();
    values.resize(
        (blocks.iter().map(|block| block.trace).sum::<f64>().round() as usize).max(1),
        0.0,
    );
    let axis_count = if p_value < SIGNIFICANCE_LEVEL
        || values[0] > compute_max_null_eigenvalue(values.len(), n)
    {
        let later_axes = values
            .iter()
            .zip(compute_empirical_kaiser_bounds(&values, n))
            .skip(1);
        1 + later_axes
            .take_while(|(value, bound)| *value > bound)
            .count()
    } else {
        0
    };
    NoiseTest {
        p_value,
        beyond_noise_count: if n.is_nan() { n } else { axis_count as f64 },
    }
}

/// The test of independence alone, for the axes of a covariance matrix, to which the eigenvalue
/// bounds do not apply.
pub fn test_independence(correlations: &Matrix, n: f64) -> NoiseTest {
    let p_value = compute_independence_p_value(
        correlations.inner(correlations),
        &vec![DiagonalBlock::NUMERIC; correlations.rows()],
        n,
    );
    NoiseTest {
        p_value,
        beyond_noise_count: if p_value >= SIGNIFICANCE_LEVEL {
            0.0
        } else {
            f64::NAN
        },
    }
}

/// Tests mutual independence: the sum of every pair's chi-square, against the scaled chi-square
/// with the same mean and variance. `sum_of_squares` is that of the whole matrix.
fn compute_independence_p_value(sum_of_squares: f64, blocks: &[DiagonalBlock], n: f64) -> f64 {
    let sum_pair_products = |get_value: fn(&DiagonalBlock) -> f64| {
        let squared_sum = blocks.iter().map(get_value).sum::<f64>().powi(2);
        (squared_sum
            - blocks
                .iter()
                .map(|block| get_value(block).powi(2))
                .sum::<f64>())
            / 2.0
    };
    let within_blocks: f64 = blocks.iter().map(|block| block.sum_of_squares).sum();
    let between_blocks = (sum_of_squares - within_blocks).max(0.0) / 2.0;
    let mean = sum_pair_products(|block| block.trace);
    let scale = sum_pair_products(|block| block.sum_of_squares) / mean;
    chi_square_tail((n - 1.0) * between_blocks / scale, mean / scale)
}

/// The number of leading axes of a contingency table to remove before the residual chi-square is
/// not significant at 0.05.
pub fn count_significant_table_axes(
    spectrum: &Spectrum,
    [row_count, column_count]: [usize; 2],
    n: f64,
) -> usize {
    let mut residual_inertia = spectrum.total;
    let is_significant = |&(axis, inertia): &(usize, &f64)| {
        let df = (row_count - 1 - axis) * (column_count - 1 - axis);
        let p_value = chi_square_tail(n * residual_inertia, df as f64);
        residual_inertia -= inertia;
        p_value < 0.05
    };
    spectrum
        .values
        .iter()
        .take(row_count.min(column_count) - 1)
        .enumerate()
        .take_while(is_significant)
        .count()
}
