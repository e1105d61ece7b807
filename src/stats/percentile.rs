//! The standard error and the percentile interval of a statistic, from its bootstrap replicates or
//! Monte Carlo draws.

use crate::numeric::compute_mean;

/// With fewer draws, a standard error and an interval are NaN.
pub const MIN_DRAW_COUNT: usize = 2;
const MAX_IRREGULAR_PERCENT: usize = 5;

/// Whether `count` failed or improper replicates are enough of `total` to distort an interval.
pub fn is_large_share(count: usize, total: usize) -> bool {
    100 * count > MAX_IRREGULAR_PERCENT * total
}

/// A standard error and the limits of a 95% percentile interval.
#[derive(Clone, Copy, Debug)]
pub struct DrawSummary {
    pub standard_error: f64,
    pub lower: f64,
    pub upper: f64,
}

impl DrawSummary {
    /// Summarises the finite `draws`. As in lavaan, the variance is divided by their number.
    pub fn new(mut draws: Vec<f64>) -> Self {
        draws.retain(|draw| draw.is_finite());
        if draws.len() < MIN_DRAW_COUNT {
            return Self {
                standard_error: f64::NAN,
                lower: f64::NAN,
                upper: f64::NAN,
            };
        }
        let mean = compute_mean(&draws);
        let squares: f64 = draws.iter().map(|draw| (draw - mean) * (draw - mean)).sum();
        Self {
            standard_error: (squares / draws.len() as f64).sqrt(),
            lower: select_quantile(&mut draws, 0.025),
            upper: select_quantile(&mut draws, 0.975),
        }
    }
}

/// The order statistic of rank (n + 1) `probability`, interpolated: R's type 6. It takes linear
/// time, and reorders `values`.
fn select_quantile(values: &mut [f64], probability: f64) -> f64 {
    let count = values.len() as f64;
    let index = ((count + 1.0) * probability - 1.0).clamp(0.0, count - 1.0);
    let (_, &mut below, larger) = values.select_nth_unstable_by(index as usize, f64::total_cmp);
    let above = larger.iter().copied().reduce(f64::min).unwrap_or(below);
    below + index.fract() * (above - below)
}
