//! Multiple correspondence analysis from the Burt table. With passive levels it is Le Roux and
//! Rouanet's specific MCA.
//!
//! Q is the number of variables.

#[cfg(test)]
mod tests;

use super::options::{DimensionRule, Dimensions, InertiaMethod, McaOptions};
use crate::data::Categories;
use crate::numeric::{Matrix, compute_cumulative_sums, compute_reciprocals};
use crate::stats::crossing::{LevelMoments, build_burt_table};
use crate::stats::geometric::noise::NoiseTest;
use crate::stats::geometric::{
    Cloud, Decomposition, Spectrum, compute_axis_signs, compute_v_test, noise,
};
use crate::stats::{Sample, SampleSize};

/// The percentage of Benzécri's modified inertia that `DimensionRule::Auto` retains.
pub const TARGET_PERCENT: f64 = 80.0;
/// A map needs two axes.
const MIN_AXES: usize = 2;
/// An axis follows a variable's missing values when they explain this share of its variance.
const MIN_MISSING_SHARE: f64 = 1.0 / 3.0;

pub struct McaFit {
    pub method: InertiaMethod,
    pub sample_size: SampleSize,
    /// The weight of each pair of levels, where `McaOptions::keeps_burt_table` is set.
    pub burt_table: Option<Matrix>,
    pub moments: LevelMoments,
    /// The indices of the levels that determine the axes.
    pub active_levels: Vec<usize>,
    /// The inertias of the indicator matrix, under every method.
    pub indicator_spectrum: Spectrum,
    /// Greenacre's adjusted inertias of the axes above 1/Q. Their total is the inertia between
    /// different variables.
    pub adjusted_spectrum: Spectrum,
    /// The inertias under `method`.
    pub spectrum: Spectrum,
    /// The active levels, on the scale of `method`.
    pub cloud: Cloud,
    /// The active levels' principal coordinates on the axes above 1/Q that `DimensionRule::Auto`
    /// dropped.
    dropped_coordinates: Matrix,
    pub noise_test: NoiseTest,
}

/// A retained axis that separates the rows with missing values from the others.
pub struct MissingnessAxis {
    pub axis: usize,
    /// The variables whose missing values it follows.
    pub variable_indices: Vec<usize>,
}

/// `active_levels` are ascending indices into the concatenated levels of `variables`.
pub fn fit_sample(
    options: McaOptions,
    variables: &[Categories],
    active_levels: &[usize],
    sample: &Sample,
) -> McaFit {
    let sample_size = sample.compute_size();
    let level_weights = build_burt_table(variables, sample);
    let burt_table = options.keeps_burt_table.then(|| level_weights.clone());
    let moments = LevelMoments::from_burt_table(level_weights, variables, sample_size.weight);
    let variable_count = moments.count_variables() as f64;
    let active_count = active_levels.len();

    let metric = Vec::from_iter(
        active_levels
            .iter()
            .map(|level| 1.0 / (variable_count * moments.shares[*level]).sqrt()),
    );
    let products = Matrix::from_fn(active_count, active_count, |i, j| {
        moments.covariance[(active_levels[i], active_levels[j])] * (metric[i] * metric[j])
    });
    let Decomposition {
        spectrum: indicator_spectrum,
        vectors,
    } = Decomposition::from_products(&products);
    let scaled_values = Vec::from_iter(
        indicator_spectrum
            .values
            .iter()
            .map(|value| value * variable_count),
    );
    let blocks = noise::build_categorical_blocks(&moments, active_levels);
    let noise_test = noise::test_axes(&scaled_values, &blocks, sample_size.compute_effective_n());

    // Greenacre (2007): the adjustment counts only the off-diagonal blocks of the Burt table, times
    // Q / (Q - 1).
    let off_diagonal_inertias: Vec<f64> = Vec::from_iter((0..active_count).map(|j| {
        let rows = (0..active_count)
            .filter(|i| !moments.is_same_variable(active_levels[*i], active_levels[j]));
        rows.map(|i| products[(i, j)].powi(2)).sum()
    }));
    let adjustment = variable_count / (variable_count - 1.0);
    let above_average_count = indicator_spectrum.count_above(1.0 / variable_count);
    let above_average = &indicator_spectrum.values[..above_average_count];
    let adjusted_spectrum = Spectrum {
        values: above_average
            .iter()
            .map(|value| (adjustment * (value - 1.0 / variable_count)).powi(2))
            .collect(),
        total: adjustment * off_diagonal_inertias.iter().sum::<f64>(),
        is_partial: false,
    };

    let (spectrum, inertias) = match options.method {
        InertiaMethod::Indicator => (indicator_spectrum.clone(), products.diagonal()),
        InertiaMethod::Burt => {
            let values = indicator_spectrum
                .values
                .iter()
                .map(|value| value * value)
                .collect();
            (
                Spectrum {
                    values,
                    total: products.inner(&products),
                    is_partial: false,
                },
                products.row_sums_of_squares(),
            )
        }
        InertiaMethod::Adjusted => (
            adjusted_spectrum.clone(),
            off_diagonal_inertias
                .iter()
                .map(|inertia| adjustment * inertia)
                .collect(),
        ),
    };
    let requested_count = match options.dimensions {
        Dimensions::Fixed(count) => count,
        Dimensions::Rule(DimensionRule::Benzecri) => above_average_count.max(MIN_AXES),
        Dimensions::Rule(DimensionRule::Auto) => count_axes_to_target(&adjusted_spectrum)
            .min(noise_test.beyond_noise_count as usize)
            .max(MIN_AXES),
    };
    let retained_count = requested_count.min(spectrum.values.len());
    let dropped_count = if options.dimensions.is_auto() {
        above_average_count.saturating_sub(retained_count)
    } else {
        0
    };
    let masses = Vec::from_iter(
        active_levels
            .iter()
            .map(|level| moments.shares[*level] / variable_count),
    );
    let dropped_coordinates = Matrix::from_fn(active_count, dropped_count, |level, offset| {
        let axis = retained_count + offset;
        vectors[(level, axis)] * (spectrum.values[axis] / masses[level]).sqrt()
    });
    let mut cloud = Cloud {
        masses,
        inertias,
        vectors: vectors.leading_columns(retained_count),
        eigenvalues: spectrum.values[..retained_count].to_vec(),
    };
    cloud.reflect_axes(&compute_axis_signs(&[&cloud]));
    McaFit {
        method: options.method,
        sample_size,
        burt_table,
        moments,
        active_levels: active_levels.to_vec(),
        indicator_spectrum,
        adjusted_spectrum,
        spectrum,
        cloud,
        dropped_coordinates,
        noise_test,
    }
}

/// The number of leading axes that reach `TARGET_PERCENT` of the sum of the `adjusted` inertias.
pub fn count_axes_to_target(adjusted: &Spectrum) -> usize {
    let target = adjusted.values.iter().sum::<f64>() * TARGET_PERCENT / 100.0 * (1.0 - 1e-9);
    compute_cumulative_sums(&adjusted.values)
        .iter()
        .position(|sum| *sum >= target)
        .map_or(0, |axis| axis + 1)
}

impl McaFit {
    /// The coordinates by which `names` selects its axes: on the retained axes, then on the dropped
    /// ones.
    ///
    /// A dropped coordinate is set to 0 unless it exceeds all the level's retained ones. On an axis
    /// that is noise, it is also set to 0 if the level has an above-average contribution to a
    /// retained axis.
    pub fn compute_marker_coordinates(&self) -> Matrix {
        let retained = self.cloud.compute_principal_coordinates();
        let contributions = self.cloud.compute_contributions();
        let average_contribution = 100.0 / retained.rows() as f64;
        Matrix::from_fn(
            retained.rows(),
            retained.columns() + self.dropped_coordinates.columns(),
            |level, axis| {
                let Some(offset) = axis.checked_sub(retained.columns()) else {
                    return retained[(level, axis)];
                };
                let coordinate = self.dropped_coordinates[(level, offset)];
                let is_noise = axis as f64 >= self.noise_test.beyond_noise_count;
                let is_ignored = retained
                    .row(level)
                    .any(|other| other.abs() >= coordinate.abs())
                    || (is_noise
                        && contributions
                            .row(level)
                            .any(|contribution| contribution >= average_contribution));
                if is_ignored { 0.0 } else { coordinate }
            },
        )
    }

    /// The retained axes above 1/Q that follow two or more of `missing_levels` in the same
    /// direction.
    pub fn find_missingness_axes(&self, missing_levels: &[usize]) -> Vec<MissingnessAxis> {
        if missing_levels.len() < 2 {
            return Vec::new();
        }
        let means = self.compute_level_means();
        let mut axes = Vec::new();
        for (axis, variance) in self
            .get_score_variances()
            .iter()
            .enumerate()
            .take(self.adjusted_spectrum.values.len())
        {
            let is_followed = |level: &usize| {
                let share = self.moments.shares[*level];
                means[(*level, axis)].powi(2) * share / (1.0 - share)
                    >= MIN_MISSING_SHARE * variance
            };
            let followed = Vec::from_iter(missing_levels.iter().copied().filter(is_followed));
            let positive_count = followed
                .iter()
                .filter(|level| means[(**level, axis)] > 0.0)
                .count();
            if positive_count.max(followed.len() - positive_count) >= 2 {
                let variable_indices = followed
                    .iter()
                    .map(|level| self.moments.variable_indices[*level])
                    .collect();
                axes.push(MissingnessAxis {
                    axis,
                    variable_indices,
                });
            }
        }
        axes
    }

    /// Each level's term in an individual's scores. It is 0 for a passive level.
    pub fn compute_score_weights(&self) -> Matrix {
        let standard_coordinates = self.cloud.compute_standard_coordinates();
        let variable_count = self.moments.count_variables() as f64;
        let mut weights = Matrix::zeros(self.moments.shares.len(), standard_coordinates.columns());
        for (row, level) in self.active_levels.iter().enumerate() {
            for axis in 0..standard_coordinates.columns() {
                weights[(*level, axis)] = standard_coordinates[(row, axis)] / variable_count;
            }
        }
        weights
    }

    /// The variance of the scores on each retained axis.
    pub fn get_score_variances(&self) -> &[f64] {
        &self.indicator_spectrum.values[..self.cloud.axis_count()]
    }

    /// For each axis, the factor from a supplementary group's mean score to its coordinate as a
    /// level.
    ///
    /// An adjusted level lies at the mean standard coordinate of its individuals' levels of the
    /// other variables. For a supplementary group, that is the mean score.
    pub fn compute_level_scale(&self) -> Vec<f64> {
        if self.method == InertiaMethod::Adjusted {
            return vec![1.0; self.cloud.axis_count()];
        }
        let singular_values = self.cloud.compute_singular_values();
        singular_values
            .iter()
            .zip(self.get_score_variances())
            .map(|(value, variance)| value / variance)
            .collect()
    }

    /// The principal coordinates of `levels`, by the transition formula of the active levels.
    pub fn project_levels(&self, levels: &[usize]) -> Matrix {
        if self.method != InertiaMethod::Adjusted {
            return self
                .compute_level_means()
                .select_rows(levels)
                .scale_columns(&self.compute_level_scale());
        }
        let LevelMoments {
            shares, covariance, ..
        } = &self.moments;
        let variable_count = self.moments.count_variables() as f64;
        let profiles = Matrix::from_fn(levels.len(), shares.len(), |i, j| {
            if self.moments.is_same_variable(levels[i], j) {
                0.0
            } else {
                covariance[(levels[i], j)] / shares[levels[i]] * variable_count
                    / (variable_count - 1.0)
            }
        });
        &profiles * &self.compute_score_weights()
    }

    /// The mean scores of the individuals at each level.
    fn compute_level_means(&self) -> Matrix {
        let inverse_shares = self
            .moments
            .shares
            .iter()
            .map(|share| if *share > 0.0 { 1.0 / share } else { 0.0 });
        (&self.moments.covariance * &self.compute_score_weights())
            .scale_rows(&Vec::from_iter(inverse_shares))
    }

    /// The squared correlation ratio of each variable with each axis, over passive levels too.
    pub fn compute_eta2(&self) -> Matrix {
        let squared_means = self.compute_level_means().map(|mean| mean * mean);
        let terms = squared_means
            .scale_rows(&self.moments.shares)
            .scale_columns(&compute_reciprocals(self.get_score_variances()));
        self.moments.sum_by_variable(0..terms.rows(), &terms)
    }

    /// Benzécri's modified rates: each adjusted inertia as a percentage of their sum.
    pub fn compute_benzecri_percentages(&self) -> Vec<f64> {
        Spectrum {
            total: self.adjusted_spectrum.values.iter().sum(),
            ..self.adjusted_spectrum.clone()
        }
        .compute_percentages()
    }

    /// The distance of each level's mean scores from the centroid, in standard errors.
    pub fn compute_v_tests(&self) -> Matrix {
        let means = self.compute_level_means();
        let variances = self.get_score_variances();
        Matrix::from_fn(means.rows(), means.columns(), |level, axis| {
            compute_v_test(
                means[(level, axis)],
                variances[axis],
                self.moments.shares[level],
                self.sample_size,
            )
        })
    }
}
