//! The mean scores of both samples, compared by Welch's test. The axes are treated as fixed.

use super::{find_largest_change, unwrap_or_nan};
use crate::saved_model::SampleSummary;
use crate::stats::two_samples::run_welch_test;

/// Means and standard deviations in the fitted sample and in the wave.
#[derive(Default)]
pub struct PairedMoments {
    pub fitted_means: Vec<f64>,
    pub fitted_deviations: Vec<f64>,
    pub means: Vec<f64>,
    pub deviations: Vec<f64>,
    /// The wave's mean minus the fitted mean, in standard deviations of the fitted sample.
    pub shifts: Vec<f64>,
}

impl PairedMoments {
    /// Appends a row. `fitted` and `wave` are each a mean and a standard deviation.
    pub(super) fn push_row(&mut self, fitted: [Option<f64>; 2], wave: [Option<f64>; 2]) {
        let [fitted_mean, fitted_deviation] = fitted.map(unwrap_or_nan);
        let [mean, deviation] = wave.map(unwrap_or_nan);
        self.fitted_means.push(fitted_mean);
        self.fitted_deviations.push(fitted_deviation);
        self.means.push(mean);
        self.deviations.push(deviation);
        self.shifts.push((mean - fitted_mean) / fitted_deviation);
    }
}

/// Each vector has a value for each of `axes`.
#[derive(Default)]
pub struct ScoreComparison {
    pub axes: Vec<String>,
    pub moments: PairedMoments,
    pub differences: Vec<f64>,
    /// The 95% confidence limits of `differences`.
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
    pub p_values: Vec<f64>,
}

/// The shift of one axis, with its 95% confidence limits in the same units.
pub struct AxisShift<'a> {
    pub axis: &'a str,
    pub shift: f64,
    pub lower: f64,
    pub upper: f64,
}

impl ScoreComparison {
    pub(super) fn new(axes: &[String], fitted: &SampleSummary, wave: &SampleSummary) -> Self {
        let mut comparison = Self {
            axes: axes.to_vec(),
            ..Self::default()
        };
        for (fitted_scores, wave_scores) in fitted.scores.iter().zip(&wave.scores) {
            let difference = unwrap_or_nan(wave_scores.mean) - unwrap_or_nan(fitted_scores.mean);
            let samples = [
                (fitted_scores.deviation, fitted.effective_n),
                (wave_scores.deviation, wave.effective_n),
            ];
            let (margin, p_value) = run_welch_test(
                difference,
                samples.map(|(deviation, n)| (unwrap_or_nan(deviation), unwrap_or_nan(n))),
            );
            comparison.moments.push_row(
                [fitted_scores.mean, fitted_scores.deviation],
                [wave_scores.mean, wave_scores.deviation],
            );
            comparison.differences.push(difference);
            comparison.lower.push(difference - margin);
            comparison.upper.push(difference + margin);
            comparison.p_values.push(p_value);
        }
        comparison
    }

    pub fn find_largest_shift(&self) -> AxisShift<'_> {
        let index = find_largest_change(&self.moments.shifts);
        let deviation = self.moments.fitted_deviations[index];
        AxisShift {
            axis: &self.axes[index],
            shift: self.moments.shifts[index],
            lower: self.lower[index] / deviation,
            upper: self.upper[index] / deviation,
        }
    }
}
