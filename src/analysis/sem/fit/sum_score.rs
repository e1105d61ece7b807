//! The reliability coefficients of one sum of indicators.

use crate::numeric::Matrix;
use crate::numeric::bivariate::BivariateNormal;
use crate::numeric::distribution::normal_cdf;
use crate::stats::sem::ImpliedMoments;

/// The standardised model of the indicators that are summed for one factor.
pub struct SumScore {
    pub indicators: Vec<usize>,
    /// On the factor.
    pub loadings: Vec<f64>,
    correlations: Matrix,
    residual_covariance: Matrix,
    /// On the scale of each standardised latent response; empty for a continuous indicator.
    thresholds: Vec<Vec<f64>>,
}

/// The variance that a coefficient counts as true.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TrueVariance {
    OneFactor,
    AllFactors,
}

impl SumScore {
    pub fn new(marginal: &ImpliedMoments, indicators: Vec<usize>, loadings: Vec<f64>) -> Self {
        let scales: Vec<f64> = (indicators.iter())
            .map(|&i| 1.0 / marginal.compute_standard_deviation(i))
            .collect();
        let standardize_thresholds = |(&i, scale): (&usize, &f64)| {
            let thresholds = marginal.ram.thresholds[i].iter();
            thresholds
                .map(|threshold| scale * (threshold - marginal.means[i]))
                .collect()
        };
        let standardize = |covariance: &Matrix| covariance.select(&indicators).scale_both(&scales);
        Self {
            loadings,
            correlations: standardize(&marginal.covariance),
            residual_covariance: standardize(&marginal.ram.residual_covariance),
            thresholds: indicators
                .iter()
                .zip(&scales)
                .map(standardize_thresholds)
                .collect(),
            indicators,
        }
    }

    /// Omega over the implied variance of the sum, in which each indicator has one of `signs`.
    pub fn compute_omega(&self, counted: TrueVariance, signs: &[f64]) -> f64 {
        divide_sum_variances(
            &self.build_true_covariance(counted),
            &self.correlations,
            signs,
        )
    }

    /// Omega of a factor that is taken to be its indicators' only one: any variance of an indicator
    /// that is due to other factors counts as unique.
    pub fn compute_congeneric_omega(&self, signs: &[f64]) -> f64 {
        let true_covariance = self.build_true_covariance(TrueVariance::OneFactor);
        let total = (&true_covariance + &self.residual_covariance).with_diagonal(|_| 1.0);
        divide_sum_variances(&true_covariance, &total, signs)
    }

    /// Green and Yang's (2009) omega of the sum of the category numbers, for each of `sign_sets`. It
    /// is NaN unless every indicator is ordinal.
    pub fn compute_categorical_omegas<const N: usize>(
        &self,
        counted: TrueVariance,
        sign_sets: [&[f64]; N],
    ) -> [f64; N] {
        if self.thresholds.iter().any(Vec::is_empty) {
            return [f64::NAN; N];
        }
        let true_covariance = self.discretize(&self.build_true_covariance(counted));
        let total = self.discretize(&self.correlations.clone().with_diagonal(|_| 1.0));
        sign_sets.map(|signs| divide_sum_variances(&true_covariance, &total, signs))
    }

    fn build_true_covariance(&self, counted: TrueVariance) -> Matrix {
        match counted {
            TrueVariance::OneFactor => Matrix::from_columns(&[&self.loadings]).row_products(),
            TrueVariance::AllFactors => &self.correlations - &self.residual_covariance,
        }
    }

    /// The covariances of the category numbers, if the latent responses have these `correlations`.
    /// A category number counts the thresholds that are passed, so its covariances are sums over
    /// pairs of thresholds.
    fn discretize(&self, correlations: &Matrix) -> Matrix {
        let compute_covariance = |a: usize, b: usize| {
            let pairs = (self.thresholds[a].iter())
                .flat_map(|&x| self.thresholds[b].iter().map(move |&y| (x, y)));
            let correlation = correlations[(a, b)];
            if correlation == 1.0 {
                pairs
                    .map(|(x, y)| normal_cdf(x.min(y)) * normal_cdf(-x.max(y)))
                    .sum()
            } else if correlation.abs() < 1.0 {
                let bivariate = BivariateNormal::new(correlation);
                pairs
                    .map(|(x, y)| bivariate.compute_excess_probability(x, y))
                    .sum()
            } else {
                f64::NAN
            }
        };
        let order = self.indicators.len();
        let mut covariance = Matrix::from_fn(order, order, |a, b| {
            if a >= b {
                compute_covariance(a, b)
            } else {
                0.0
            }
        });
        covariance.mirror_lower();
        covariance
    }
}

/// The ratio of the variances of a signed sum under two covariance matrices. It is NaN for fewer
/// than two summands.
fn divide_sum_variances(numerator: &Matrix, denominator: &Matrix, signs: &[f64]) -> f64 {
    let compute_variance =
        |covariance: &Matrix| covariance.scale_both(signs).values().iter().sum::<f64>();
    if signs.len() < 2 {
        f64::NAN
    } else {
        compute_variance(numerator) / compute_variance(denominator)
    }
}
