//! The nonparametric bootstrap. Each replicate resamples respondents, and repeats the correlation,
//! extraction and rotation.

use rayon::prelude::*;

use super::{Fitter, Solution};
use crate::numeric::distribution::{normal_cdf, normal_quantile};
use crate::numeric::random::SeededRng;
use crate::numeric::{Matrix, compute_mean, compute_quantile};
use crate::progress::Progress;
use crate::stats::association::Answers;
use crate::stats::casewise::Purpose;
use crate::stats::extraction::Wlsmv;

pub struct Bootstrap {
    pub counts: ReplicateCounts,
    pub pattern: SamplingError<Matrix>,
    pub factor_correlations: SamplingError<Matrix>,
    /// For each item, the share of replicates in which it has the same primary factor.
    pub stability: Vec<f64>,
}

#[derive(Clone, Copy)]
pub struct ReplicateCounts {
    pub requested: usize,
    /// Replicates whose matrix could not be factored, or whose extraction or rotation did not
    /// converge. They are excluded.
    pub failed: usize,
    /// Replicates with a Heywood case. They are included.
    pub improper: usize,
    /// The other local optima that fit the sample nearly as well, and that a replicate can converge
    /// to.
    pub rival_optima: usize,
}

impl ReplicateCounts {
    pub fn count_fitted(self) -> usize {
        self.requested - self.failed
    }

    pub fn has_intervals(self) -> bool {
        self.count_fitted() >= MIN_FITTED_REPLICATES
    }
}

/// With fewer replicates, the standard errors and the intervals are NaN.
const MIN_FITTED_REPLICATES: usize = 2;

/// Standard errors and the limits of 95% confidence intervals.
pub struct SamplingError<T> {
    pub standard_errors: T,
    pub lower: T,
    pub upper: T,
}

struct Replicate {
    pattern: Matrix,
    factor_correlations: Matrix,
    primary_factors: Vec<usize>,
    is_improper: bool,
}

impl Bootstrap {
    pub fn run_replicates(
        fitter: &Fitter,
        answers: &Answers,
        solution: &Solution,
        replicate_count: usize,
        progress: &dyn Progress,
    ) -> Self {
        progress.begin("Bootstrap", replicate_count as u64);
        let replicates: Vec<Replicate> = (0..replicate_count)
            .into_par_iter()
            .filter_map(|index| {
                progress.advance(1);
                fit_replicate(fitter, answers, solution, index)
            })
            .collect();
        let compute_stability = |(item, factor): (usize, usize)| {
            let agreeing = replicates
                .iter()
                .filter(|replicate| replicate.primary_factors[item] == factor);
            agreeing.count() as f64 / replicates.len() as f64
        };
        let counts = ReplicateCounts {
            requested: replicate_count,
            failed: replicate_count - replicates.len(),
            improper: replicates
                .iter()
                .filter(|replicate| replicate.is_improper)
                .count(),
            rival_optima: solution.extraction.alternative_starts.len(),
        };
        Self {
            counts,
            pattern: SamplingError::from_draws(
                &solution.rotated.pattern,
                replicates
                    .iter()
                    .map(|replicate| &replicate.pattern)
                    .collect(),
                if counts.rival_optima > 0 {
                    span_percentile_intervals
                } else {
                    compute_percentile_interval
                },
            ),
            factor_correlations: SamplingError::from_draws(
                &solution.rotated.correlations,
                replicates
                    .iter()
                    .map(|replicate| &replicate.factor_correlations)
                    .collect(),
                compute_fisher_interval,
            ),
            stability: solution
                .find_primary_factors()
                .into_iter()
                .enumerate()
                .map(compute_stability)
                .collect(),
        }
    }
}

/// `None` if the resample has a constant item, cannot be factored or does not converge.
fn fit_replicate(
    fitter: &Fitter,
    answers: &Answers,
    solution: &Solution,
    index: usize,
) -> Option<Replicate> {
    let options = fitter.options;
    let sample =
        answers
            .sample
            .draw_bootstrap_sample(&mut SeededRng::new(options.seed, "bootstrap", index));
    if !answers
        .items
        .iter()
        .all(|item| item.has_variation(&sample.rows))
    {
        return None;
    }
    let answers = Answers {
        sample,
        ..answers.clone()
    };
    let association = answers.compute_association().ok()?;
    let wlsmv = match fitter.wlsmv {
        Some(_) => Some(Wlsmv::new(&answers, &association, Purpose::PointEstimates).ok()?),
        None => None,
    };
    let prepared = options.prepare_matrix(association).ok()?;
    let replicate = Fitter {
        options,
        prepared: &prepared,
        wlsmv: wlsmv.as_ref(),
    }
    .refit_solution(solution);
    replicate.has_converged().then(|| Replicate {
        primary_factors: replicate.find_primary_factors(),
        is_improper: !replicate.heywood_items.is_empty(),
        pattern: replicate.rotated.pattern,
        factor_correlations: replicate.rotated.correlations,
    })
}

impl<T> SamplingError<T> {
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> SamplingError<U> {
        SamplingError {
            standard_errors: convert(self.standard_errors),
            lower: convert(self.lower),
            upper: convert(self.upper),
        }
    }
}

impl SamplingError<Matrix> {
    /// `compute_interval` takes the sorted draws of one cell and its estimate.
    fn from_draws(
        estimate: &Matrix,
        draws: Vec<&Matrix>,
        compute_interval: fn(&[f64], f64) -> [f64; 2],
    ) -> Self {
        let summarize_cell = |cell: usize| {
            let mut values: Vec<f64> = draws.iter().map(|draw| draw.values()[cell]).collect();
            if values.len() < MIN_FITTED_REPLICATES {
                return [f64::NAN; 3];
            }
            values.sort_unstable_by(f64::total_cmp);
            let [lower, upper] = compute_interval(&values, estimate.values()[cell]);
            [compute_standard_deviation(&values), lower, upper]
        };
        let cells: Vec<[f64; 3]> = (0..estimate.values().len())
            .into_par_iter()
            .map(summarize_cell)
            .collect();
        let [standard_errors, lower, upper] = [0, 1, 2].map(|part| {
            Matrix::from_fn(estimate.rows(), estimate.columns(), |i, j| {
                cells[j * estimate.rows() + i][part]
            })
        });
        Self {
            standard_errors,
            lower,
            upper,
        }
    }
}

fn compute_standard_deviation(values: &[f64]) -> f64 {
    let mean = compute_mean(values);
    let squares: f64 = values
        .iter()
        .map(|value| (value - mean) * (value - mean))
        .sum();
    (squares / (values.len() - 1) as f64).sqrt()
}

/// Spans the normal intervals for Fisher's z with and without its bias. Rotation shrinks factor
/// correlations, and in a small sample that bias is estimated too imprecisely for a corrected
/// interval to reach its coverage.
fn compute_fisher_interval(draws: &[f64], estimate: f64) -> [f64; 2] {
    // A factor's correlation with itself, which may be off by a rounding error.
    if estimate > 1.0 - 1e-12 {
        return [estimate; 2];
    }
    let draws: Vec<f64> = draws.iter().map(|draw| libm::atanh(*draw)).collect();
    let uncorrected = libm::atanh(estimate);
    let margin = normal_quantile(0.975) * compute_standard_deviation(&draws);
    let corrected = 2.0 * uncorrected - compute_mean(&draws);
    [
        uncorrected.min(corrected) - margin,
        uncorrected.max(corrected) + margin,
    ]
    .map(libm::tanh)
}

/// Efron's bias-corrected percentiles.
fn compute_percentile_interval(sorted: &[f64], estimate: f64) -> [f64; 2] {
    let below = sorted.partition_point(|value| *value < estimate);
    let not_above = sorted.partition_point(|value| *value <= estimate);
    let bias = normal_quantile((below + not_above + 1) as f64 / (2 * sorted.len() + 2) as f64);
    [0.025, 0.975]
        .map(|tail| compute_quantile(sorted, normal_cdf(2.0 * bias + normal_quantile(tail))))
}

/// Spans the percentile intervals with and without bias correction. Replicates that move to another
/// optimum form a second mode, which the correction would take for bias and cut off.
fn span_percentile_intervals(sorted: &[f64], estimate: f64) -> [f64; 2] {
    let [lower, upper] = compute_percentile_interval(sorted, estimate);
    [
        lower.min(compute_quantile(sorted, 0.025)),
        upper.max(compute_quantile(sorted, 0.975)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_the_normal_intervals_of_the_boot_package() {
        // In R, with z the draws' atanh: tanh of boot::norm.ci(t0 = atanh(0.3), var.t0 = var(z))
        // for the lower end, and of boot::norm.ci(t0 = atanh(0.3), t = z) for the upper.
        let [lower, upper] = compute_fisher_interval(&[0.12, 0.2, 0.26, 0.31, 0.33, 0.45], 0.3);
        assert!((lower - 0.0638183688).abs() < 1e-9 && (upper - 0.5190736595).abs() < 1e-9);
    }
}
