//! A model's chi-square test, and the fit indices that derive from it.

use super::normality::Mardia;
use crate::numeric::distribution::{chi_square_tail, noncentral_chi_square_cdf};
use crate::numeric::root::find_root;

/// The significance level of every test of fit.
pub const SIGNIFICANCE_LEVEL: f64 = 0.05;

// The cut-offs for a good fit are Hu and Bentler's (1999). The looser ones are those of Bentler and
// Bonett (1980) and Browne and Cudeck (1992). The report's sentences quote them, so change the
// sentences with them.

/// Applies to the TLI too.
pub const MIN_GOOD_CFI: f64 = 0.95;
/// Applies to the TLI too.
pub const MIN_ACCEPTABLE_CFI: f64 = 0.9;
pub const MAX_GOOD_RMSEA: f64 = 0.06;
pub const MAX_ACCEPTABLE_RMSEA: f64 = 0.08;
pub const MAX_MEDIOCRE_RMSEA: f64 = 0.1;
/// Applies to the RMSR of an exploratory model too.
pub const MAX_GOOD_SRMR: f64 = 0.08;
pub const MAX_MEDIOCRE_SRMR: f64 = 0.1;
/// A step of measurement invariance is rejected if the CFI decreases by more than this (Cheung and
/// Rensvold, 2002).
pub const MAX_CFI_DECREASE: f64 = 0.01;

/// The verdict of one fit index, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FitGrade {
    Good,
    Acceptable,
    Mediocre,
    Poor,
}

impl FitGrade {
    /// Grades a CFI or a TLI.
    pub fn from_cfi(cfi: f64) -> Self {
        match cfi {
            MIN_GOOD_CFI.. => Self::Good,
            MIN_ACCEPTABLE_CFI.. => Self::Acceptable,
            _ => Self::Poor,
        }
    }

    pub fn from_rmsea(rmsea: f64) -> Self {
        match rmsea {
            ..=MAX_GOOD_RMSEA => Self::Good,
            ..=MAX_ACCEPTABLE_RMSEA => Self::Acceptable,
            ..=MAX_MEDIOCRE_RMSEA => Self::Mediocre,
            _ => Self::Poor,
        }
    }

    pub fn from_srmr(srmr: f64) -> Self {
        match srmr {
            ..=MAX_GOOD_SRMR => Self::Good,
            ..=MAX_MEDIOCRE_SRMR => Self::Mediocre,
            _ => Self::Poor,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ChiSquareTest {
    pub chi_square: f64,
    pub df: f64,
}

impl ChiSquareTest {
    /// NaN with no degrees of freedom, where there is nothing to test.
    pub fn compute_p_value(self) -> f64 {
        chi_square_tail(self.chi_square, self.df)
    }

    /// The estimated noncentrality parameter.
    fn estimate_noncentrality(self) -> f64 {
        if self.chi_square < self.df {
            0.0
        } else {
            self.chi_square - self.df
        }
    }

    /// Steiger and Lind's root mean square error of approximation. `n` is the multiplier of the
    /// discrepancy.
    pub fn compute_rmsea(self, n: f64) -> f64 {
        if self.df > 0.0 {
            (self.estimate_noncentrality() / (self.df * n)).sqrt()
        } else {
            f64::NAN
        }
    }

    /// The 90% confidence interval of the RMSEA (Browne and Cudeck, 1992).
    pub fn compute_rmsea_interval(self, n: f64) -> [f64; 2] {
        if self.df <= 0.0 || !self.chi_square.is_finite() {
            return [f64::NAN; 2];
        }
        let deviation = (2.0 * self.df + 4.0 * self.estimate_noncentrality()).sqrt();
        [0.95, 0.05].map(|probability| {
            let compute_excess = |noncentrality| {
                noncentral_chi_square_cdf(self.chi_square, self.df, noncentrality) - probability
            };
            let range = [0.0, self.chi_square + 10.0 * deviation + 20.0];
            let limit = if compute_excess(0.0) <= 0.0 {
                0.0
            } else {
                find_root(
                    self.estimate_noncentrality(),
                    range,
                    1e-9 * deviation,
                    |noncentrality| (compute_excess(noncentrality), 0.3 / deviation),
                )
            };
            (limit / (self.df * n)).sqrt()
        })
    }

    /// Bentler's comparative fit index, against the independence model `baseline`.
    pub fn compute_cfi(self, baseline: Self) -> f64 {
        if self.estimate_noncentrality() == 0.0 {
            1.0
        } else {
            1.0 - self.estimate_noncentrality()
                / self
                    .estimate_noncentrality()
                    .max(baseline.estimate_noncentrality())
        }
    }

    /// The Tucker-Lewis index, which is not truncated at 1.
    pub fn compute_tli(self, baseline: Self) -> f64 {
        let [ratio, baseline_ratio] = [self, baseline].map(|test| test.chi_square / test.df);
        if self.df > 0.0 {
            (baseline_ratio - ratio) / (baseline_ratio - 1.0)
        } else {
            f64::NAN
        }
    }

    /// The BIC, less that of the saturated model.
    pub fn compute_bic(self, n: f64) -> f64 {
        self.chi_square - self.df * libm::log(n)
    }
}

/// Mardia's tests of normality: the chi-square of the skewness, and the z statistic of the
/// kurtosis.
pub fn compute_mardia_tests(mardia: &Mardia, item_count: usize) -> (ChiSquareTest, f64) {
    let n = mardia.size.compute_effective_n();
    let p = item_count as f64;
    let skewness = ChiSquareTest {
        chi_square: n * mardia.skewness / 6.0,
        df: p * (p + 1.0) * (p + 2.0) / 6.0,
    };
    (
        skewness,
        (mardia.kurtosis - p * (p + 2.0)) * (n / (8.0 * p * (p + 2.0))).sqrt(),
    )
}
