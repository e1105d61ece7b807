//! Maximum likelihood on complete rows or with missing values (FIML), with or without robust
//! standard errors.

use super::normal::{
    DerivativeBasis, MomentGradient, add_second_order_terms, compute_complete_information,
};
use super::saturated::SaturatedCovariance;
use super::{Discrepancy, PartialInformation, SampleMoments, SandwichTerms};
use crate::data::NumericColumn;
use crate::numeric::Matrix;
use crate::stats::association::patterns::{Pattern, Patterns, Saturated};
use crate::stats::casewise::{Precision, average_outer_products, map_by_pattern};
use crate::stats::sem::{ImpliedMoments, ParameterKey, RamMatrices, RobustObstacle, RobustTerms};
use crate::stats::{Moments, Sample, SampleBlock, SampleSize, read_block};

/// The largest number of missing-data patterns that one thread sums in one pass.
pub const PATTERN_BATCH_SIZE: usize = 32;

pub struct Likelihood {
    moments: SampleMoments,
    patterns: Vec<Pattern>,
    /// The negative mean log-likelihood of the saturated model, without its constant.
    saturated_value: f64,
    is_full_information: bool,
    /// Whether standard errors come from the observed information, even without FIML or MLR.
    pub uses_observed_information: bool,
    robust: Option<RobustInput>,
}

/// The rows from which the casewise scores are computed.
struct RobustInput {
    columns: Vec<NumericColumn>,
    sample: Sample,
    saturated_trace: f64,
    /// Under FIML, if every pair is observed and the saturated model's information is definite.
    saturated_covariance: Option<SaturatedCovariance>,
}

/// One pattern's term of the discrepancy. `value` and `gradient` are already multiplied by `share`.
struct PatternTerm {
    share: f64,
    precision: Matrix,
    value: f64,
    gradient: MomentGradient,
}

impl Likelihood {
    /// Returns `None` unless the covariance matrix is positive definite.
    pub fn from_moments(
        Moments {
            size,
            means,
            scatter,
        }: Moments,
    ) -> Option<Self> {
        let pattern = Pattern {
            observed: (0..means.len()).collect(),
            missing: Vec::new(),
            share: 1.0,
            means: means.clone(),
            root: scatter.cholesky()?.to_lower_factor(),
        };
        Self::new(vec![pattern], size.n, means, scatter, false)
    }

    pub fn from_patterns(
        Patterns { patterns, size }: Patterns,
        saturated: Saturated,
    ) -> Option<Self> {
        Self::new(patterns, size.n, saturated.means, saturated.scatter, true)
    }

    /// The likelihood does not depend on the covariances of `pairs`, which must be sorted.
    pub fn with_unobserved_pairs(mut self, pairs: Vec<(usize, usize)>) -> Self {
        self.moments.unobserved_pairs = pairs;
        self
    }

    fn new(
        patterns: Vec<Pattern>,
        n: f64,
        means: Vec<f64>,
        covariance: Matrix,
        is_full_information: bool,
    ) -> Option<Self> {
        let moments = SampleMoments {
            n,
            thresholds: vec![Vec::new(); means.len()],
            means,
            covariance,
            ..SampleMoments::default()
        };
        let mut likelihood = Self {
            moments,
            patterns,
            saturated_value: 0.0,
            is_full_information,
            uses_observed_information: false,
            robust: None,
        };
        likelihood.saturated_value = likelihood
            .evaluate(&likelihood.build_saturated_moments()?, &[])?
            .0;
        Some(likelihood)
    }

    /// Adds sandwich standard errors and a scaled test (MLR), which take further passes over
    /// `sample`.
    pub fn with_robust_inference(mut self, columns: &[NumericColumn], sample: &Sample) -> Self {
        let mut robust = RobustInput {
            columns: columns.to_vec(),
            sample: sample.clone(),
            saturated_trace: f64::NAN,
            saturated_covariance: None,
        };
        if !self.is_full_information {
            robust.saturated_trace = self.compute_complete_trace(&robust).unwrap_or(f64::NAN);
        } else if let Some((trace, covariance)) = self.compute_saturated_inference(&robust) {
            robust.saturated_trace = trace;
            robust.saturated_covariance = covariance;
        }
        self.robust = Some(robust);
        self
    }

    fn observed_count(&self) -> usize {
        self.moments.means.len()
    }

    fn build_saturated_moments(&self) -> Option<ImpliedMoments> {
        ImpliedMoments::new(RamMatrices {
            residual_covariance: self.moments.covariance.clone(),
            intercepts: self.moments.means.clone(),
            ..RamMatrices::zeros(self.observed_count())
        })
    }

    /// The saturated trace of complete rows: the mean of (d^4 + p) / 2, for Mahalanobis distances d.
    fn compute_complete_trace(&self, robust: &RobustInput) -> Option<f64> {
        let order = self.observed_count();
        let precision = self.moments.covariance.cholesky()?.inverse();
        let compute_roots = |part: &SampleBlock| {
            let deviations = read_block(&robust.columns, part.rows, &self.moments.means);
            let squares = (&deviations * &precision)
                .zip_map(&deviations, |a, b| a * b)
                .row_sums();
            Matrix::from_columns(&[squares])
                .map(|square| ((square * square + order as f64) / 2.0).sqrt())
        };
        Some(average_outer_products(&robust.sample, 1, compute_roots)[(0, 0)])
    }

    /// The `saturated_trace` and the `saturated_covariance` under FIML.
    fn compute_saturated_inference(
        &self,
        robust: &RobustInput,
    ) -> Option<(f64, Option<SaturatedCovariance>)> {
        let order = self.observed_count();
        let keys: Vec<ParameterKey> = (0..order)
            .flat_map(|a| (a..order).map(move |b| (a, b)))
            .filter(|&(a, b)| self.moments.is_pair_observed(a, b))
            .map(|(a, b)| ParameterKey::Covariance(a, b))
            .chain((0..order).map(ParameterKey::Intercept))
            .collect();
        let implied = self.build_saturated_moments()?;
        let information = self.compute_hessian(&implied, &keys)?;
        let inverse = information.cholesky()?.inverse();
        let score_covariance = self.compute_score_covariance(robust, &implied, &keys);
        let trace = inverse.inner(&score_covariance);
        let covariance = self.moments.unobserved_pairs.is_empty().then(|| {
            let complete_information = self.approximate_hessian(&implied, &keys);
            SaturatedCovariance::new(
                keys,
                information,
                &inverse,
                score_covariance,
                complete_information,
            )
        });
        Some((trace, covariance))
    }

    fn compute_score_covariance(
        &self,
        robust: &RobustInput,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Matrix {
        let basis = DerivativeBasis::new(implied, keys, self.observed_count());
        average_outer_products(&robust.sample, keys.len(), |part| {
            let deviations = read_block(&robust.columns, part.rows, &implied.means);
            map_by_pattern(&deviations, keys.len(), |observed, deviations| {
                let precision =
                    Precision::new(&implied.covariance, observed, self.observed_count())?;
                Some(basis.compute_scores(&precision.matrix, deviations))
            })
        })
    }

    fn evaluate_pattern(&self, pattern: &Pattern, implied: &ImpliedMoments) -> Option<PatternTerm> {
        let share = pattern.share;
        let Precision {
            matrix: precision,
            log_determinant,
        } = Precision::new(
            &implied.covariance,
            &pattern.observed,
            self.observed_count(),
        )?;
        // D D' is the matrix of second moments about the implied means. The first column of D has
        // the residual means.
        let mut deviations = Matrix::zeros(self.observed_count(), 1 + pattern.root.columns());
        for (j, &variable) in pattern.observed.iter().enumerate() {
            deviations[(variable, 0)] = pattern.means[j] - implied.means[variable];
            for k in 0..pattern.root.columns() {
                deviations[(variable, k + 1)] = pattern.root[(j, k)];
            }
        }
        let weighted = &precision * &deviations;
        let gradient = MomentGradient {
            covariance: precision.zip_map(&weighted.row_products(), |precision, product| {
                share * (precision - product)
            }),
            means: weighted.leading_columns(1).map(|value| share * value),
        };
        let value = share * (log_determinant + weighted.inner(&deviations)) / 2.0;
        Some(PatternTerm {
            share,
            precision,
            value,
            gradient,
        })
    }

    /// Summarises batches of `patterns` and merges them along a fixed binary tree, so that the
    /// result does not depend on the number of threads.
    fn reduce_patterns<T: Send>(
        &self,
        patterns: &[Pattern],
        implied: &ImpliedMoments,
        summarize: &(impl Fn(Vec<PatternTerm>) -> T + Sync),
        merge: &(impl Fn(T, T) -> T + Sync),
    ) -> Option<T> {
        if patterns.len() <= PATTERN_BATCH_SIZE {
            let terms = patterns
                .iter()
                .map(|pattern| self.evaluate_pattern(pattern, implied));
            return terms.collect::<Option<_>>().map(summarize);
        }
        let (first, second) = patterns.split_at(patterns.len() / 2);
        let reduce_half = |patterns| self.reduce_patterns(patterns, implied, summarize, merge);
        let (first, second) = rayon::join(|| reduce_half(first), || reduce_half(second));
        Some(merge(first?, second?))
    }

    fn sum_terms(&self, terms: Vec<PatternTerm>) -> (f64, MomentGradient) {
        let order = self.observed_count();
        let zero = MomentGradient {
            covariance: Matrix::zeros(order, order),
            means: Matrix::zeros(order, 1),
        };
        terms
            .into_iter()
            .map(|term| (term.value, term.gradient))
            .fold((0.0, zero), add_terms)
    }
}

fn add_terms(a: (f64, MomentGradient), b: (f64, MomentGradient)) -> (f64, MomentGradient) {
    (
        a.0 + b.0,
        MomentGradient {
            covariance: &a.1.covariance + &b.1.covariance,
            means: &a.1.means + &b.1.means,
        },
    )
}

impl Discrepancy for Likelihood {
    fn get_sample_moments(&self) -> &SampleMoments {
        &self.moments
    }

    fn get_chi_square_multiplier(&self) -> f64 {
        self.moments.n
    }

    fn statistic_count(&self) -> usize {
        self.observed_count() * (self.observed_count() + 3) / 2
            - self.moments.unobserved_pairs.len()
    }

    fn evaluate(&self, implied: &ImpliedMoments, keys: &[ParameterKey]) -> Option<(f64, Vec<f64>)> {
        let (value, gradient) = self.reduce_patterns(
            &self.patterns,
            implied,
            &|terms| self.sum_terms(terms),
            &add_terms,
        )?;
        let basis = DerivativeBasis::new(implied, keys, self.observed_count());
        Some((
            value - self.saturated_value,
            basis.compute_gradient(&gradient),
        ))
    }

    fn compute_expected_information(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
        row_count: usize,
    ) -> PartialInformation {
        let basis = DerivativeBasis::new(implied, keys, self.observed_count());
        let summarize = |terms: Vec<PatternTerm>| {
            basis.compute_information(
                terms.iter().map(|term| (&term.precision, term.share)),
                row_count,
            )
        };
        let merge = |a: PartialInformation, b: PartialInformation| PartialInformation {
            rows: &a.rows + &b.rows,
            diagonal: a
                .diagonal
                .iter()
                .zip(b.diagonal)
                .map(|(a, b)| a + b)
                .collect(),
        };
        self.reduce_patterns(&self.patterns, implied, &summarize, &merge)
            .unwrap_or_else(|| PartialInformation::from_fn(row_count, keys.len(), |_, _| f64::NAN))
    }

    /// The expected information that the rows would have if they were complete.
    fn approximate_hessian(&self, implied: &ImpliedMoments, keys: &[ParameterKey]) -> Matrix {
        compute_complete_information(implied, keys, self.observed_count())
            .unwrap_or_else(|| Matrix::zeros(keys.len(), keys.len()))
    }

    fn compute_hessian(&self, implied: &ImpliedMoments, keys: &[ParameterKey]) -> Option<Matrix> {
        let basis = DerivativeBasis::new(implied, keys, self.observed_count());
        let summarize = |terms: Vec<PatternTerm>| {
            let mut hessian = Matrix::zeros(keys.len(), keys.len());
            for term in &terms {
                basis.add_hessian(&term.precision, &term.gradient, term.share, &mut hessian);
            }
            (hessian, self.sum_terms(terms))
        };
        let (mut hessian, (_, gradient)) =
            self.reduce_patterns(&self.patterns, implied, &summarize, &|a, b| {
                (a.0 + &b.0, add_terms(a.1, b.1))
            })?;
        add_second_order_terms(implied, keys, &gradient, &mut hessian);
        hessian.mirror_lower();
        Some(hessian)
    }

    fn compute_information(&self, implied: &ImpliedMoments, keys: &[ParameterKey]) -> Matrix {
        if (self.uses_observed_information || self.is_full_information || self.robust.is_some())
            && let Some(hessian) = self.compute_hessian(implied, keys)
        {
            return hessian;
        }
        self.approximate_hessian(implied, keys)
    }

    fn compute_sandwich_terms(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Option<SandwichTerms> {
        let robust = self.robust.as_ref()?;
        Some(SandwichTerms {
            score_covariance: self.compute_score_covariance(robust, implied, keys),
            saturated_trace: robust.saturated_trace,
            second_order: None,
        })
    }

    fn compute_robust_terms(
        &self,
        implied: &ImpliedMoments,
        keys: &[ParameterKey],
    ) -> Option<Result<RobustTerms, RobustObstacle>> {
        let robust = self.robust.as_ref().filter(|_| self.is_full_information)?;
        Some(match &robust.saturated_covariance {
            Some(covariance) => covariance.compute_robust_terms(&self.moments, implied, keys),
            None if self.moments.unobserved_pairs.is_empty() => Err(RobustObstacle::NoCorrection),
            None => Err(RobustObstacle::UnobservedPair),
        })
    }

    fn to_population(&self, implied: &ImpliedMoments) -> Option<Box<dyn Discrepancy>> {
        let observed = Vec::from_iter(0..self.observed_count());
        Some(Box::new(Self::from_moments(Moments {
            size: SampleSize::unweighted(self.moments.n),
            means: implied.means[..observed.len()].to_vec(),
            scatter: implied.covariance.select(&observed),
        })?))
    }

    fn compute_saturated_log_likelihood(&self) -> Option<f64> {
        let mean_observed_count: f64 = self
            .patterns
            .iter()
            .map(|pattern| pattern.share * pattern.observed.len() as f64)
            .sum();
        let constant = mean_observed_count * libm::log(std::f64::consts::TAU) / 2.0;
        Some(-self.moments.n * (self.saturated_value + constant))
    }
}
