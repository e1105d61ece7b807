//! The chi-square test of a model, and the fit indices and information criteria that derive from
//! it.

use super::{
    Discrepancy, Fit, Model, ModelStructure, ParameterKey, ParameterTable, Problem, RobustObstacle,
    SampleMoments, compute_srmr,
};
use crate::stats::fit_indices::ChiSquareTest;

/// The scaled statistic is the chi-square divided by `scaling_factor`, plus `shift`.
#[derive(Clone, Copy, Debug)]
pub struct Correction {
    pub scaling_factor: f64,
    pub shift: f64,
}

impl Correction {
    const IDENTITY: Self = Self {
        scaling_factor: 1.0,
        shift: 0.0,
    };

    /// Gives a weighted sum of chi-squares the mean of a chi-square on `df`, where `trace` is the
    /// sum of the weights. With `squared_trace`, the sum of their squares, it matches the variance
    /// too (Asparouhov and Muthén, 2010).
    pub fn from_traces(df: f64, trace: f64, squared_trace: Option<f64>) -> Self {
        if df == 0.0 {
            Self::IDENTITY
        } else if trace <= 0.0 {
            Self {
                scaling_factor: f64::NAN,
                shift: 0.0,
            }
        } else if let Some(squared_trace) = squared_trace {
            let scaling_factor = (squared_trace / df).sqrt();
            Self {
                scaling_factor,
                shift: df - trace / scaling_factor,
            }
        } else {
            Self {
                scaling_factor: trace / df,
                shift: 0.0,
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ChiSquare {
    pub chi_square: f64,
    pub df: f64,
    /// `None` unless the estimator is robust.
    pub correction: Option<Correction>,
}

impl ChiSquare {
    const UNKNOWN: Self = Self {
        chi_square: f64::NAN,
        df: f64::NAN,
        correction: None,
    };

    pub fn to_unscaled_test(self) -> ChiSquareTest {
        ChiSquareTest {
            chi_square: self.chi_square,
            df: self.df,
        }
    }

    /// The scaled test, or the unscaled one if there is no correction.
    pub fn to_corrected_test(self) -> ChiSquareTest {
        let Correction {
            scaling_factor,
            shift,
        } = self.correction.unwrap_or(Correction::IDENTITY);
        ChiSquareTest {
            chi_square: self.chi_square / scaling_factor + shift,
            df: self.df,
        }
    }
}

/// The tests of the baseline model, which every model of one sample shares.
#[derive(Clone, Copy, Debug)]
pub struct Baseline {
    test: ChiSquare,
    robust_test: ChiSquare,
}

/// The statistics that a CFI, a TLI and an RMSEA derive from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexKind {
    Unscaled,
    Scaled,
    /// Estimates of the population values of the ML indices. Their tests are the scaled ones.
    Robust,
}

#[derive(Clone, Copy, Debug)]
pub struct FitIndices {
    pub kind: IndexKind,
    pub test: ChiSquareTest,
    /// NaN for the unscaled statistic of least squares, which has no chi-square distribution.
    pub p_value: f64,
    pub baseline: ChiSquareTest,
    pub cfi: f64,
    pub tli: f64,
    pub rmsea: f64,
    pub rmsea_interval: [f64; 2],
}

impl FitIndices {
    fn new(kind: IndexKind, test: ChiSquareTest, baseline: ChiSquareTest, n: f64) -> Self {
        Self {
            kind,
            test,
            p_value: test.compute_p_value(),
            baseline,
            cfi: if baseline.chi_square.is_nan() {
                f64::NAN
            } else {
                test.compute_cfi(baseline)
            },
            tli: test.compute_tli(baseline),
            rmsea: test.compute_rmsea(n),
            rmsea_interval: test.compute_rmsea_interval(n),
        }
    }

    /// Replaces scaled indices by those of the robust statistics `test` and `baseline`. A statistic
    /// less its mean estimates the noncentrality.
    fn to_robust(
        self,
        test: ChiSquare,
        baseline: ChiSquare,
        n: f64,
    ) -> Result<Self, RobustObstacle> {
        let [factor, baseline_factor] = [test, baseline].map(|test| {
            test.correction
                .map_or(f64::NAN, |correction| correction.scaling_factor)
        });
        let [centred, centred_baseline] =
            [(test, factor), (baseline, baseline_factor)].map(|(test, factor)| ChiSquareTest {
                chi_square: test.chi_square - (factor - 1.0) * test.df,
                df: test.df,
            });
        let robust = Self {
            kind: IndexKind::Robust,
            cfi: if centred_baseline.chi_square.is_nan() {
                f64::NAN
            } else {
                centred.compute_cfi(centred_baseline)
            },
            tli: centred.compute_tli(centred_baseline),
            rmsea: centred.compute_rmsea(n),
            rmsea_interval: test.to_corrected_test().compute_rmsea_interval(n / factor),
            ..self
        };
        let loses_index = |robust: f64, scaled: f64| robust.is_nan() && !scaled.is_nan();
        if factor.is_nan()
            || loses_index(robust.cfi, self.cfi)
            || loses_index(robust.rmsea, self.rmsea)
        {
            Err(RobustObstacle::NoCorrection)
        } else {
            Ok(robust)
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FitMeasures {
    pub test: ChiSquare,
    pub unscaled: FitIndices,
    pub scaled: Option<FitIndices>,
    /// `Some` exactly if `scaled` is.
    pub robust: Option<Result<FitIndices, RobustObstacle>>,
    pub srmr: f64,
    /// It excludes the moments of the exogenous variables and, without a mean structure, the
    /// intercepts.
    pub parameter_count: usize,
    /// Conditional on the exogenous variables. It, `aic` and `bic` are NaN for an estimator without
    /// a likelihood.
    pub log_likelihood: f64,
    pub aic: f64,
    pub bic: f64,
}

impl FitMeasures {
    pub fn new(
        fit: &Fit,
        baseline: Baseline,
        groups: &[&dyn Discrepancy],
        has_mean_structure: bool,
    ) -> Self {
        let fit = fit.get_unrotated();
        let structure = &fit.model.table.structure;
        let is_counted = |key: ParameterKey| {
            !structure.is_exogenous_moment(key)
                && (has_mean_structure || !matches!(key, ParameterKey::Intercept(_)))
        };
        let parameter_count = fit
            .model
            .keys
            .iter()
            .filter(|&&key| is_counted(key))
            .count()
            - fit.determined_count;
        let saturated_log_likelihoods =
            groups
                .iter()
                .map(|group| match group.compute_saturated_log_likelihood() {
                    Some(joint) => {
                        joint
                            - compute_exogenous_log_likelihood(
                                structure,
                                group.get_sample_moments(),
                            )
                    }
                    None => f64::NAN,
                });
        let log_likelihood = saturated_log_likelihoods.sum::<f64>() - fit.test.chi_square / 2.0;
        let n: f64 = groups
            .iter()
            .map(|group| group.get_sample_moments().n)
            .sum();
        let mean_multiplier = groups
            .iter()
            .map(|group| group.get_chi_square_multiplier())
            .sum::<f64>()
            / groups.len() as f64;

        let mut unscaled = FitIndices::new(
            IndexKind::Unscaled,
            fit.test.to_unscaled_test(),
            baseline.test.to_unscaled_test(),
            mean_multiplier,
        );
        if log_likelihood.is_nan() {
            unscaled.p_value = f64::NAN;
        }
        let scaled = fit.test.correction.map(
            |Correction {
                 scaling_factor,
                 shift,
             }| {
                let mut scaled = FitIndices::new(
                    IndexKind::Scaled,
                    fit.test.to_corrected_test(),
                    baseline.test.to_corrected_test(),
                    mean_multiplier,
                );
                // Without a shift, lavaan's interval scales the degrees of freedom instead. The
                // RMSEA is the same.
                if shift == 0.0 && scaling_factor > 0.0 {
                    let test = ChiSquareTest {
                        chi_square: fit.test.chi_square,
                        df: fit.test.df * scaling_factor,
                    };
                    scaled.rmsea_interval = test.compute_rmsea_interval(mean_multiplier);
                }
                scaled
            },
        );
        let robust = scaled.map(|scaled| {
            let test = Problem {
                model: &fit.model,
                groups,
            }
            .compute_robust_test(fit)?;
            scaled.to_robust(test, baseline.robust_test, n / groups.len() as f64)
        });
        Self {
            test: fit.test,
            unscaled,
            scaled,
            robust,
            srmr: compute_srmr(structure, fit, groups, has_mean_structure),
            parameter_count,
            log_likelihood,
            aic: 2.0 * (parameter_count as f64 - log_likelihood),
            bic: parameter_count as f64 * libm::log(n) - 2.0 * log_likelihood,
        }
    }

    /// The indices by which the model is judged: the robust ones, or else the scaled ones, if the
    /// estimator has them.
    pub fn get_preferred_indices(&self) -> &FitIndices {
        self.get_robust_indices().unwrap_or(self.get_test_indices())
    }

    /// The preferred indices of two models of one sample, among the kinds that both have.
    pub fn get_comparable_indices<'a>(first: &'a Self, second: &'a Self) -> [&'a FitIndices; 2] {
        match (first.get_robust_indices(), second.get_robust_indices()) {
            (Some(first), Some(second)) => [first, second],
            _ => [first, second].map(Self::get_test_indices),
        }
    }

    pub fn get_robust_indices(&self) -> Option<&FitIndices> {
        self.robust.as_ref()?.as_ref().ok()
    }

    /// The indices of the estimator's own test.
    pub fn get_test_indices(&self) -> &FitIndices {
        self.scaled.as_ref().unwrap_or(&self.unscaled)
    }
}

fn compute_exogenous_log_likelihood(structure: &ModelStructure, moments: &SampleMoments) -> f64 {
    let exogenous = Vec::from_iter(structure.get_exogenous_indices());
    let log_determinant = moments
        .covariance
        .select(&exogenous)
        .cholesky()
        .map_or(f64::NAN, |cholesky| cholesky.log_determinant());
    -moments.n / 2.0
        * (log_determinant + exogenous.len() as f64 * (1.0 + libm::log(std::f64::consts::TAU)))
}

/// The statistics are NaN if the baseline model has no solution.
pub fn fit_baseline(table: &ParameterTable, groups: &[&dyn Discrepancy]) -> Baseline {
    let problem = Problem {
        model: &Model::new(table.to_baseline()),
        groups,
    };
    let fit = problem.fit(Some(&problem.list_starts(1.0))).ok();
    let robust_fit = fit.as_ref().filter(|fit| fit.test.correction.is_some());
    Baseline {
        test: fit.as_ref().map_or(ChiSquare::UNKNOWN, |fit| fit.test),
        robust_test: (robust_fit.and_then(|fit| problem.compute_robust_test(fit).ok()))
            .unwrap_or(ChiSquare::UNKNOWN),
    }
}
