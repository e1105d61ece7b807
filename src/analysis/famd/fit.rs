//! Pagès's factor analysis of mixed data: numeric columns are weighted as in a PCA, and levels as
//! in an MCA.

use super::options::FamdOptions;
use crate::data::{Categories, NumericColumn};
use crate::numeric::Matrix;
use crate::stats::crossing::{LevelMoments, build_burt_table};
use crate::stats::geometric::noise::NoiseTest;
use crate::stats::geometric::{
    Cloud, Decomposition, ProjectedPoints, Spectrum, compute_axis_signs, noise,
};
use crate::stats::groups::SupplementarySums;
use crate::stats::projection::Centred;
use crate::stats::{Moments, Sample, SampleSize};

pub struct FamdFit {
    pub sample_size: SampleSize,
    pub numeric_means: Vec<f64>,
    /// The variances of the numeric columns, with divisor n.
    pub numeric_variances: Vec<f64>,
    pub level_moments: LevelMoments,
    pub spectrum: Spectrum,
    /// The numeric columns, then the levels.
    pub cloud: Cloud,
    pub noise_test: NoiseTest,
    /// The factor that scales each centred column of `cloud`.
    metric: Vec<f64>,
    /// The squared distance from the centroid to each level's barycentre, over all axes.
    level_squared_distances: Vec<f64>,
}

/// A numeric column cannot be standardised, because its variance overflows or underflows.
pub struct VarianceOutOfRange;

/// `sample` must be complete on `numeric` and `categorical`. `active_levels` are the ascending
/// indices of the levels that it has, among the concatenated levels of `categorical`.
pub fn fit_sample(
    options: FamdOptions,
    numeric: &[NumericColumn],
    categorical: &[Categories],
    active_levels: &[usize],
    sample: &Sample,
) -> Result<FamdFit, VarianceOutOfRange> {
    let moments = Moments::from_columns(numeric, sample);
    let numeric_variances = moments.scatter.diagonal();
    if !moments.scatter.with_unit_diagonal().is_finite()
        || !numeric_variances.iter().all(|value| value.is_normal())
    {
        return Err(VarianceOutOfRange);
    }
    let sample_size = sample.compute_size();
    let level_moments = LevelMoments::from_burt_table(
        build_burt_table(categorical, sample),
        categorical,
        sample_size.weight,
    );
    let LevelMoments {
        shares,
        covariance: level_covariance,
        ..
    } = &level_moments;
    let groups =
        SupplementarySums::from_scores(&Centred(numeric, &moments.means), categorical, &[], sample)
            .groups
            .concat();

    let numeric_count = numeric.len();
    let order = numeric_count + shares.len();
    let mut covariance = Matrix::from_fn(order, order, |i, j| {
        match (i.checked_sub(numeric_count), j.checked_sub(numeric_count)) {
            (None, None) => moments.scatter[(i, j)],
            (Some(level), None) if groups[level].size.n > 0.0 => {
                shares[level] * groups[level].compute_mean(j)
            }
            (Some(level), Some(other)) => level_covariance[(level, other)],
            _ => 0.0,
        }
    });
    covariance.mirror_lower();
    // A level that only supplementary rows have gets weight 0.
    let compute_weight = |variance: &f64| {
        if *variance > 0.0 {
            1.0 / variance.sqrt()
        } else {
            0.0
        }
    };
    let metric = Vec::from_iter(numeric_variances.iter().chain(shares).map(compute_weight));
    let products = covariance.scale_both(&metric);
    drop(covariance);

    let Decomposition { spectrum, vectors } = Decomposition::from_products(&products);
    let retained_count = options.axis_count.min(spectrum.values.len());
    let mut cloud = Cloud {
        masses: std::iter::repeat_n(1.0, numeric_count)
            .chain(shares.iter().copied())
            .collect(),
        inertias: products.diagonal(),
        vectors: vectors.leading_columns(retained_count),
        eigenvalues: spectrum.values[..retained_count].to_vec(),
    };
    cloud.reflect_axes(&compute_axis_signs(&[&cloud]));
    let sums_of_squares = products.row_sums_of_squares();
    let level_squared_distances = sums_of_squares[numeric_count..]
        .iter()
        .zip(shares)
        .map(|(sum, share)| sum / share)
        .collect();
    let mut blocks = vec![noise::DiagonalBlock::NUMERIC; numeric_count];
    blocks.extend(noise::build_categorical_blocks(
        &level_moments,
        active_levels,
    ));
    Ok(FamdFit {
        sample_size,
        noise_test: noise::test_axes(&spectrum.values, &blocks, sample_size.compute_effective_n()),
        numeric_means: moments.means,
        numeric_variances,
        level_moments,
        spectrum,
        cloud,
        metric,
        level_squared_distances,
    })
}

impl FamdFit {
    /// The rows of `cloud` that are numeric columns.
    pub fn list_numeric_rows(&self) -> Vec<usize> {
        (0..self.numeric_means.len()).collect()
    }

    /// The rows of `cloud` that are levels.
    pub fn list_level_rows(&self) -> Vec<usize> {
        (self.numeric_means.len()..self.metric.len()).collect()
    }

    /// The values by which `names` selects its axes: the eigenvectors times the singular values.
    pub fn compute_marker_coordinates(&self) -> Matrix {
        self.cloud
            .vectors
            .scale_columns(&self.cloud.compute_singular_values())
    }

    /// The score weights of the centred columns, with a row for each row of `cloud`.
    pub fn compute_score_weights(&self) -> Matrix {
        self.cloud.vectors.scale_rows(&self.metric)
    }

    /// Each level at the mean scores of its individuals.
    pub fn compute_barycentres(&self) -> ProjectedPoints {
        let levels = self.cloud.select_points(&self.list_level_rows());
        let coordinates = levels
            .compute_standard_coordinates()
            .scale_columns(&levels.eigenvalues);
        ProjectedPoints {
            coordinates,
            squared_distances: self.level_squared_distances.clone(),
        }
    }

    /// The association of each variable with each axis: r² for the numeric variables, then η² for
    /// the categorical.
    pub fn compute_links(&self) -> Matrix {
        let inertias = self
            .cloud
            .vectors
            .map(|value| value * value)
            .scale_columns(&self.cloud.eigenvalues);
        let level_inertias = inertias.select_rows(&self.list_level_rows());
        let eta2 = self
            .level_moments
            .sum_by_variable(0..level_inertias.rows(), &level_inertias);
        Matrix::stack_rows([&inertias.select_rows(&self.list_numeric_rows()), &eta2])
    }
}
