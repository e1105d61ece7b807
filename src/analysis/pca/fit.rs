//! Principal components, their number and their rotation.

use super::options::PcaOptions;
use crate::numeric::{Matrix, compute_reciprocal_roots, compute_reciprocals};
use crate::progress::Progress;
use crate::stats::adequacy::PreparedMatrix;
use crate::stats::association::options::Correlation;
use crate::stats::association::{Answers, Association};
use crate::stats::axes::SignedPermutation;
use crate::stats::geometric::{Cloud, Decomposition, noise};
use crate::stats::retention::{Decision, RuleInput, decide_factor_count};
use crate::stats::rotation::{RotatedLoadings, RotationOptions};
use crate::stats::{Moments, read_block};

/// The eigendecomposition of the correlation or covariance matrix.
pub struct PrincipalAxes {
    /// Its correlations are empty after `from_rows`.
    pub association: Association,
    pub correlation: Correlation,
    pub decomposition: Decomposition,
    /// One for each variable, so 0 past the rank.
    pub eigenvalues: Vec<f64>,
    /// The factor of each centred variable: 1 / sd on correlations, 1 on covariances.
    pub scales: Vec<f64>,
}

impl PrincipalAxes {
    pub fn from_association(association: Association, correlation: Correlation) -> Self {
        let decomposition = Decomposition::from_products(&association.build_matrix(correlation));
        Self::new(association, correlation, decomposition)
    }

    /// Decomposes the products of the rows. The error is the index of a variable whose variance
    /// overflows or underflows.
    pub fn from_rows(answers: &Answers, correlation: Correlation) -> Result<Self, usize> {
        let moments = answers
            .items
            .chunks(1)
            .map(|item| Moments::from_columns(item, &answers.sample));
        let (means, deviations): (Vec<f64>, Vec<f64>) = moments
            .map(|moments| {
                (
                    moments.means[0],
                    moments.compute_covariance()[(0, 0)].sqrt(),
                )
            })
            .unzip();
        if let Some(index) = deviations
            .iter()
            .position(|deviation| !deviation.is_normal())
        {
            return Err(index);
        }
        let table = build_weighted_rows(answers, &means)
            .scale_columns(&compute_scales(&deviations, correlation));
        let association = Association {
            deviations,
            ..Association::new(&Matrix::default(), means, answers.sample.compute_size())
        };
        Ok(Self::new(
            association,
            correlation,
            Decomposition::from_table(&table),
        ))
    }

    fn new(
        association: Association,
        correlation: Correlation,
        decomposition: Decomposition,
    ) -> Self {
        let scales = compute_scales(&association.deviations, correlation);
        let mut eigenvalues = decomposition.spectrum.values.clone();
        eigenvalues.resize(scales.len(), 0.0);
        Self {
            association,
            correlation,
            decomposition,
            eigenvalues,
            scales,
        }
    }

    pub fn get_total_variance(&self) -> f64 {
        self.decomposition.spectrum.total
    }

    pub fn compute_mean_eigenvalue(&self) -> f64 {
        self.get_total_variance() / self.eigenvalues.len() as f64
    }

    /// Applies the retention rules. `prepared` is needed by those that use a chi-square.
    pub fn decide_count(
        &self,
        options: &PcaOptions,
        answers: Option<&Answers>,
        prepared: Option<&PreparedMatrix>,
        progress: &dyn Progress,
    ) -> Decision {
        let spectrum = RuleInput {
            association: &self.association,
            correlation: self.correlation,
            eigenvalues: &self.eigenvalues,
            answers,
            seed: options.seed,
            progress,
        };
        decide_factor_count(&options.retention, &spectrum, &|count| {
            prepared?.test_factors(count)
        })
    }

    /// The total number of components in all the solutions of [`PcaFit::new`].
    pub fn count_fitted_components(&self, options: &PcaOptions, decision: &Decision) -> usize {
        let counts = options
            .retention
            .list_compared_counts()
            .chain([decision.count]);
        counts
            .map(|count| count.min(self.decomposition.rank()))
            .sum()
    }

    /// Retains and rotates `count` components, or as many as the rank.
    fn fit_solution(&self, count: usize, rotation: &RotationOptions) -> Solution {
        let count = count.min(self.decomposition.rank());
        let deviations = self.association.deviations.iter().zip(&self.scales);
        let mut cloud = Cloud {
            masses: vec![1.0; self.scales.len()],
            inertias: deviations
                .map(|(deviation, scale)| (deviation * scale).powi(2))
                .collect(),
            vectors: self.decomposition.vectors.leading_columns(count),
            eigenvalues: self.eigenvalues[..count].to_vec(),
        };
        cloud.reflect_axes(
            &SignedPermutation::with_positive_sums(&cloud.vectors, (0..count).collect()).signs,
        );
        let rotated = rotation.rotate(
            &cloud.compute_principal_coordinates(),
            self.compute_mean_eigenvalue().sqrt(),
        );
        // Without a rotation, `transform` may still reorder axes of equal variance.
        if rotated.search.is_none() {
            cloud.vectors = &cloud.vectors * &rotated.transform;
        }
        Solution { cloud, rotated }
    }

    fn test_noise(&self, decision: &Decision) -> noise::NoiseTest {
        let n = self.association.size.compute_effective_n();
        let mut noise_test = if self.correlation == Correlation::Pearson {
            noise::test_axes(
                &self.eigenvalues,
                &vec![noise::DiagonalBlock::NUMERIC; self.eigenvalues.len()],
                n,
            )
        } else {
            noise::test_independence(&self.association.correlations, n)
        };
        // The report must not interpret an axis that its own parallel analysis rejects.
        if noise_test.beyond_noise_count > 1.0
            && let Some(parallel) = decision
                .outcomes
                .iter()
                .find(|rule| rule.random_data.is_some())
        {
            noise_test.beyond_noise_count = noise_test
                .beyond_noise_count
                .min(parallel.count.max(1) as f64);
        }
        noise_test
    }
}

fn compute_scales(deviations: &[f64], correlation: Correlation) -> Vec<f64> {
    if correlation == Correlation::Pearson {
        deviations.iter().map(|deviation| 1.0 / deviation).collect()
    } else {
        vec![1.0; deviations.len()]
    }
}

/// The centred rows, weighted so that the products of their columns are the covariances.
fn build_weighted_rows(answers: &Answers, means: &[f64]) -> Matrix {
    let block = answers.sample.as_block();
    let size = answers.sample.compute_size();
    let root_weights: Vec<f64> = (0..block.len())
        .map(|i| (block.get_weight(i) / size.weight * size.compute_bessel_correction()).sqrt())
        .collect();
    read_block(&answers.items, block.rows, means).scale_rows(&root_weights)
}

pub struct PcaFit {
    pub axes: PrincipalAxes,
    pub decision: Decision,
    pub solution: Solution,
    /// The solutions for the numbers in `compare`.
    pub compared: Vec<Solution>,
    pub noise: noise::NoiseTest,
}

impl PcaFit {
    pub fn new(axes: PrincipalAxes, decision: Decision, options: &PcaOptions) -> Self {
        let fit_solution = |count| axes.fit_solution(count, &options.rotation);
        Self {
            solution: fit_solution(decision.count),
            compared: options
                .retention
                .list_compared_counts()
                .map(fit_solution)
                .collect(),
            noise: axes.test_noise(&decision),
            axes,
            decision,
        }
    }
}

/// A number of components, rotated or not.
pub struct Solution {
    /// The variables on the principal axes. Each has mass 1, and its variance as its inertia.
    pub cloud: Cloud,
    /// Without a rotation, its pattern is the cloud's principal coordinates.
    pub rotated: RotatedLoadings,
}

impl Solution {
    pub fn is_rotated(&self) -> bool {
        self.rotated.search.is_some()
    }

    /// Multiplies each component by its value in `signs`.
    pub fn reflect_axes(mut self, signs: &[f64]) -> Self {
        if !self.is_rotated() {
            self.cloud.reflect_axes(signs);
        }
        Self {
            rotated: self
                .rotated
                .permute_factors(&SignedPermutation::from_signs(signs.to_vec())),
            ..self
        }
    }

    /// The weights of the scaled variables. Unrotated scores have their eigenvalue as variance, and
    /// rotated ones 1.
    pub fn compute_score_weights(&self) -> Matrix {
        if !self.is_rotated() {
            return self.cloud.vectors.clone();
        }
        let inverses = compute_reciprocals(&self.cloud.eigenvalues);
        &self.cloud.vectors.scale_columns(&inverses)
            * &self
                .cloud
                .vectors
                .transpose_times(&self.rotated.compute_structure())
    }

    /// Divides each row of `loadings` by its variable's standard deviation.
    pub fn standardize_loadings(&self, loadings: &Matrix) -> Matrix {
        loadings.scale_rows(&compute_reciprocal_roots(&self.cloud.inertias))
    }

    /// Each component's percentage of `total_variance`.
    pub fn compute_percentages(&self, total_variance: f64) -> Vec<f64> {
        self.rotated
            .compute_variances()
            .iter()
            .map(|variance| 100.0 * variance / total_variance)
            .collect()
    }

    /// The share of each variable's variance that the components explain.
    pub fn compute_communalities(&self) -> Vec<f64> {
        self.cloud.compute_cos2().row_sums()
    }
}
