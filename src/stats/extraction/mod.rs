//! Factor extraction: the unrotated loadings of a correlation or covariance matrix.

mod discrepancy;
mod search;
mod uniquenesses;
mod wlsmv;

use discrepancy::Discrepancy;
pub use discrepancy::Eigenpairs;
use schemars::JsonSchema;
pub use search::estimate_fit_bytes;
use serde::{Deserialize, Serialize};
pub use uniquenesses::fit_least_squares;
use uniquenesses::{MIN_UNIQUENESS, fit_maximum_likelihood};
pub use wlsmv::Wlsmv;

use super::adequacy::{PreparedMatrix, count_identifiable_factors};
use super::association::patterns::{Patterns, Saturated};
use super::axes::SignedPermutation;
use super::fit_indices::ChiSquareTest;
use crate::numeric::{Matrix, compute_max_magnitude, compute_mean, compute_reciprocal_roots};

const SPSS_MAX_ITERATIONS: usize = 10_000;
/// SPSS stops principal axis factoring when no communality changes by this much.
const SPSS_TOLERANCE: f64 = 0.001;
/// The principal axis iterations that precede Newton's method.
const WARM_UP_ITERATIONS: usize = 3;
const MAX_EM_ITERATIONS: usize = 2000;
/// EM stops when no expected covariance, standardised, changes by more than this.
const EM_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Minimum residual, also called unweighted least squares. It assumes no distribution.
    #[default]
    Minres,
    /// Maximum likelihood, with its likelihood-ratio test of fit.
    Ml,
    /// Iterated principal axis factoring.
    Paf,
    /// Principal components, which overstate the loadings when communalities are low.
    Pc,
    /// Probabilistic principal components: every item has the same uniqueness.
    Ppca,
    /// Diagonally weighted least squares on polychoric correlations, with a scaled test of fit. It
    /// is for ordinal and binary items.
    Wlsmv,
}

#[derive(Clone, Debug)]
pub struct Extraction {
    pub loadings: Matrix,
    /// In the units of the analysed matrix.
    pub uniquenesses: Vec<f64>,
    /// The minimum of the `ml`, `minres` or `paf` fit function. For `ml` it is the chi-square per
    /// respondent.
    pub discrepancy: f64,
    pub iterations: usize,
    pub converged: bool,
    /// The standardised uniquenesses of the other local optima that fit nearly as well.
    pub alternative_starts: Vec<Vec<f64>>,
}

#[derive(Clone, Copy)]
pub struct Extractor<'a> {
    pub prepared: &'a PreparedMatrix,
    pub method: Method,
    /// Stops principal axis factoring by SPSS's criterion, before full convergence.
    pub stops_early: bool,
}

impl PreparedMatrix {
    /// The maximum likelihood test of `factor_count` factors. `None` if they are not identified.
    pub fn test_factors(&self, factor_count: usize) -> Option<ChiSquareTest> {
        let extractor = Extractor {
            prepared: self,
            method: Method::Ml,
            stops_early: false,
        };
        match factor_count {
            0 => Some(self.test_sphericity()),
            _ if factor_count > count_identifiable_factors(self.rank) => None,
            _ => Some(
                self.test_discrepancy(extractor.extract(factor_count).discrepancy, factor_count),
            ),
        }
    }
}

impl Extraction {
    /// Sets each uniqueness to the item's variance in `matrix` less its communality.
    fn from_loadings(
        loadings: Matrix,
        matrix: &Matrix,
        iterations: usize,
        converged: bool,
    ) -> Self {
        let uniquenesses = matrix
            .diagonal()
            .iter()
            .zip(loadings.row_sums_of_squares())
            .map(|(variance, communality)| variance - communality)
            .collect();
        Self {
            loadings,
            uniquenesses,
            discrepancy: f64::NAN,
            iterations,
            converged,
            alternative_starts: Vec::new(),
        }
    }

    /// Signs each factor so that its loadings have a positive sum.
    fn with_positive_sums(self) -> Self {
        let order = (0..self.loadings.columns()).collect();
        Self {
            loadings: SignedPermutation::with_positive_sums(&self.loadings, order)
                .apply_to_columns(&self.loadings),
            ..self
        }
    }

    /// Whether the uniqueness of `item` is at its lower bound. `variance` is that item's.
    pub fn is_at_bound(&self, item: usize, variance: f64) -> bool {
        self.uniquenesses[item] <= MIN_UNIQUENESS * variance * (1.0 + 1e-6)
    }

    /// The model-implied matrix, ΛΛ′ + Ψ.
    pub fn compute_reproduced_matrix(&self) -> Matrix {
        let common = self.loadings.row_products();
        let communalities = common.diagonal();
        common.with_diagonal(|i| communalities[i] + self.uniquenesses[i])
    }
}

impl Extractor<'_> {
    /// Returns the local optimum that is reached from `start`, the standardised uniquenesses.
    fn fit_matrix(&self, factor_count: usize, start: &[f64]) -> Extraction {
        let matrix = self.prepared.matrix();
        match self.method {
            Method::Pc => Extraction::from_loadings(
                self.extract_components(factor_count, 0.0),
                matrix,
                0,
                true,
            ),
            Method::Ppca => {
                let noise_variance = compute_mean(&self.prepared.eigenvalues[factor_count..]);
                let loadings = self.extract_components(factor_count, noise_variance);
                Extraction {
                    uniquenesses: vec![noise_variance; matrix.rows()],
                    ..Extraction::from_loadings(loadings, matrix, 0, true)
                }
            }
            Method::Paf => self.fit_principal_axes(factor_count, start),
            // `Wlsmv::refine_extraction` continues from this solution.
            Method::Minres | Method::Wlsmv => self.fit_with_fallback(factor_count, |eigenpairs| {
                fit_least_squares(matrix, factor_count, start, true, eigenpairs)
            }),
            Method::Ml => self.fit_with_fallback(factor_count, |eigenpairs| {
                fit_maximum_likelihood(matrix, factor_count, start, eigenpairs)
            }),
        }
    }

    /// As `fit_matrix`, on the likelihood of the incomplete rows. `None` unless the method is `ml`
    /// under FIML.
    fn fit_incomplete_rows(&self, factor_count: usize, start: &[f64]) -> Option<Extraction> {
        let (patterns, saturated) = self.prepared.association.likelihood.as_deref()?;
        (self.method == Method::Ml && !self.prepared.is_smoothed())
            .then(|| self.fit_by_em(patterns, saturated, factor_count, start))
    }

    /// A partial decomposition is faster if the factors are few among many items, and an eigenvalue
    /// gap follows them.
    fn select_eigenpairs(&self, factor_count: usize) -> Eigenpairs {
        let eigenvalues = &self.prepared.eigenvalues;
        let has_few_factors =
            eigenvalues.len() >= 200 && (1..=eigenvalues.len() / 12).contains(&factor_count);
        if has_few_factors && eigenvalues[factor_count - 1] > 1.2 * eigenvalues[factor_count] {
            Eigenpairs::Leading
        } else {
            Eigenpairs::All
        }
    }

    /// Calls `fit` with the leading eigenpairs where that is faster, and with all of them if it
    /// does not converge.
    fn fit_with_fallback(
        &self,
        factor_count: usize,
        fit: impl Fn(Eigenpairs) -> Extraction,
    ) -> Extraction {
        if self.select_eigenpairs(factor_count) == Eigenpairs::Leading {
            let extraction = fit(Eigenpairs::Leading);
            if extraction.converged {
                return extraction;
            }
        }
        fit(Eigenpairs::All)
    }

    /// One minus the squared multiple correlations. For `ml` they are shrunk as in Jöreskog (1963).
    fn compute_default_start(&self, factor_count: usize) -> Vec<f64> {
        let item_count = self.prepared.matrix().rows();
        let shrinkage = if self.method == Method::Ml {
            1.0 - 0.5 * factor_count as f64 / item_count as f64
        } else {
            1.0
        };
        match &self.prepared.precision {
            Some(precision) => precision
                .diagonal()
                .iter()
                .map(|value| shrinkage / value)
                .collect(),
            None => vec![0.5; item_count],
        }
    }

    fn extract_components(&self, factor_count: usize, noise_variance: f64) -> Matrix {
        self.compute_principal_axes(
            &vec![noise_variance; self.prepared.matrix().rows()],
            factor_count,
        )
    }

    /// The leading principal axes of the matrix with `uniquenesses` subtracted from its diagonal.
    fn compute_principal_axes(&self, uniquenesses: &[f64], factor_count: usize) -> Matrix {
        let eigenpairs = self.select_eigenpairs(factor_count);
        Discrepancy::from_least_squares(
            self.prepared.matrix(),
            uniquenesses,
            factor_count,
            eigenpairs,
        )
        .compute_loadings()
    }

    /// The iteration's fixed point is the unbounded least-squares solution, so Newton's method can
    /// finish it.
    fn fit_principal_axes(&self, factor_count: usize, start: &[f64]) -> Extraction {
        let matrix = self.prepared.matrix();
        let variances = matrix.diagonal();
        let mut shares = start.to_vec();
        let mut iterations = 0;
        loop {
            iterations += 1;
            let uniquenesses = Vec::from_iter(
                shares
                    .iter()
                    .zip(&variances)
                    .map(|(share, variance)| share * variance),
            );
            let loadings = self.compute_principal_axes(&uniquenesses, factor_count);
            let step = Extraction::from_loadings(loadings, matrix, iterations, true);
            let next_shares = self.standardize_uniquenesses(&step);
            let converged = next_shares
                .iter()
                .zip(&shares)
                .all(|(new, old)| (new - old).abs() < SPSS_TOLERANCE);
            shares = next_shares;
            if self.stops_early {
                if converged || iterations == SPSS_MAX_ITERATIONS {
                    return Extraction { converged, ..step };
                }
            } else if iterations == WARM_UP_ITERATIONS {
                break;
            }
        }
        let optimum = self.fit_with_fallback(factor_count, |eigenpairs| {
            fit_least_squares(matrix, factor_count, &shares, false, eigenpairs)
        });
        Extraction {
            discrepancy: optimum.discrepancy,
            ..Extraction::from_loadings(
                optimum.loadings,
                matrix,
                iterations + optimum.iterations,
                optimum.converged,
            )
        }
    }

    /// The uniquenesses of `fit` as shares of each item's variance.
    fn standardize_uniquenesses(&self, fit: &Extraction) -> Vec<f64> {
        let variances = self.prepared.matrix().diagonal();
        fit.uniquenesses
            .iter()
            .zip(variances)
            .map(|(uniqueness, variance)| uniqueness / variance)
            .collect()
    }

    /// Maximises the likelihood of the incomplete rows by EM. Each M step is a complete-data fit.
    fn fit_by_em(
        &self,
        patterns: &Patterns,
        saturated: &Saturated,
        factor_count: usize,
        start: &[f64],
    ) -> Extraction {
        let mut expected = saturated.clone();
        let mut shares = start.to_vec();
        let mut iterations = 0;
        loop {
            iterations += 1;
            let fit =
                fit_maximum_likelihood(&expected.scatter, factor_count, &shares, Eigenpairs::All);
            let next =
                patterns.run_expectation_step(&expected.means, &fit.compute_reproduced_matrix());
            let scales = compute_reciprocal_roots(&expected.scatter.diagonal());
            let max_change = next.as_ref().map_or(f64::NAN, |next| {
                compute_max_magnitude(
                    (&next.scatter - &expected.scatter)
                        .scale_both(&scales)
                        .values(),
                )
            });
            shares = fit
                .uniquenesses
                .iter()
                .zip(&scales)
                .map(|(uniqueness, scale)| uniqueness * scale * scale)
                .collect();
            match next {
                Some(next) if max_change > EM_TOLERANCE && iterations < MAX_EM_ITERATIONS => {
                    expected = next
                }
                _ => {
                    // Convert from the units of the answers to those of the analysed matrix.
                    let variances = self.prepared.matrix().diagonal();
                    let row_scales = Vec::from_iter(
                        scales
                            .iter()
                            .zip(&variances)
                            .map(|(scale, variance)| scale * variance.sqrt()),
                    );
                    return Extraction {
                        loadings: fit.loadings.scale_rows(&row_scales),
                        uniquenesses: shares
                            .iter()
                            .zip(&variances)
                            .map(|(share, variance)| share * variance)
                            .collect(),
                        discrepancy: next.map_or(f64::NAN, |next| {
                            2.0 * (saturated.log_likelihood - next.log_likelihood).max(0.0)
                        }),
                        iterations,
                        converged: fit.converged && max_change <= EM_TOLERANCE,
                        alternative_starts: Vec::new(),
                    };
                }
            }
        }
    }
}
