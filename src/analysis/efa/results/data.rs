//! The results that describe the sample and its matrix, whatever the solution.

use crate::analysis::common::association::results::{
    LatentDiagnostics, MardiaResults, MissingnessResults, NormalityResults, tabulate_thresholds,
};
use crate::analysis::efa::input::EfaInput;
use crate::analysis::efa::options::Efa;
use crate::data::Dataset;
use crate::results::Table;
use crate::stats::SampleSize;
use crate::stats::adequacy::{PreparedMatrix, Smoothing};
use crate::stats::association::{Answers, Association, ordinal};
use crate::stats::fit_indices::{ChiSquareTest, SIGNIFICANCE_LEVEL};
use crate::stats::missingness::Missingness;
use crate::stats::normality::{Mardia, compute_rating_shape};

/// Mardia's test runs by default up to this many multiplications, which take a few hundredths of a
/// second.
const MAX_DEFAULT_MARDIA_COST: f64 = 5e8;

pub struct SampleResults {
    /// NaN for a matrix that is given without its `n`.
    pub size: SampleSize,
    /// Kish's effective sample size.
    pub effective_n: f64,
    /// The n of the tests: the effective n, or under pairwise deletion that of `smallest_pair`.
    pub test_n: f64,
    /// Under pairwise deletion, the two items that the fewest respondents answered together.
    pub smallest_pair: Option<(usize, usize)>,
    pub means: Vec<f64>,
    pub deviations: Vec<f64>,
    pub supplementary_row_count: usize,
    /// `None` for matrix input.
    pub rows: Option<RowResults>,
}

pub struct RowResults {
    /// The number of active respondents, before any is excluded for missing answers.
    pub eligible_count: f64,
    pub missingness: MissingnessResults,
    /// `None` if Mardia's tests were not attempted.
    pub normality: Option<NormalityResults>,
    /// The number of levels and the skewness of each item that has few levels.
    pub rating_shapes: Vec<Option<(usize, f64)>>,
}

impl SampleResults {
    pub(super) fn new(
        keys: &Efa,
        dataset: &Dataset,
        input: &EfaInput,
        association: &Association,
        items: &[String],
    ) -> Self {
        Self {
            size: association.size,
            effective_n: association.size.compute_effective_n(),
            test_n: association.test_n,
            smallest_pair: association.smallest_pair,
            means: association.means.clone(),
            deviations: association.deviations.clone(),
            supplementary_row_count: input.selection.passive.len(),
            rows: input
                .observed
                .get_answers()
                .map(|answers| RowResults::new(keys, dataset, input, answers, items)),
        }
    }

    /// `None` if Mardia's tests were not attempted, or could not be computed.
    pub fn get_mardia(&self) -> Option<MardiaResults> {
        self.rows.as_ref()?.normality.as_ref()?.mardia
    }

    pub fn has_incomplete_rows(&self) -> bool {
        self.rows
            .as_ref()
            .is_some_and(|rows| rows.missingness.incomplete_count > 0.0)
    }

    pub fn has_unequal_weights(&self) -> bool {
        self.is_below_n(self.effective_n)
    }

    /// Whether weights or pairwise deletion make `test_n` less than n.
    pub fn has_reduced_test_n(&self) -> bool {
        self.is_below_n(self.test_n)
    }

    /// Whether `count` is less than n by more than rounding error.
    fn is_below_n(&self, count: f64) -> bool {
        count < self.size.n * (1.0 - 1e-9)
    }
}

impl RowResults {
    fn new(
        keys: &Efa,
        dataset: &Dataset,
        input: &EfaInput,
        answers: &Answers,
        items: &[String],
    ) -> Self {
        let active = &input.selection.active;
        let is_cheap = Mardia::estimate_cost(answers.sample.rows.len(), items.len())
            <= MAX_DEFAULT_MARDIA_COST;
        let tests_normality = keys
            .normality
            .as_deref()
            .copied()
            .unwrap_or(answers.correlation.is_linear() && is_cheap);
        let min_group_size = keys.supplementary.min_group_size();
        let missingness = MissingnessResults::new(
            &Missingness::from_items(&answers.items, active),
            items,
            min_group_size,
        );
        Self {
            eligible_count: active.compute_size().n,
            missingness,
            normality: tests_normality.then(|| {
                NormalityResults::new(
                    Mardia::from_items(&answers.items, &answers.sample).as_ref(),
                    items.len(),
                )
            }),
            rating_shapes: keys
                .active
                .iter()
                .map(|item| {
                    compute_rating_shape(dataset.get_column(item), ordinal::MAX_MIXED_LEVELS)
                })
                .collect(),
        }
    }

    /// The share of the eligible respondents who have a missing answer.
    pub fn get_incomplete_share(&self) -> f64 {
        self.missingness.incomplete_count / self.eligible_count
    }
}

pub struct MatrixResults {
    pub correlations: Table,
    /// `None` unless covariances were analysed.
    pub covariances: Option<Table>,
    /// `None` unless the correlations are polychoric or mixed.
    pub thresholds: Option<Table>,
    pub latent: LatentDiagnostics,
    pub smoothing: Option<Smoothing>,
    pub rank: usize,
    pub is_singular: bool,
    /// NaN for a singular or smoothed matrix.
    pub kmo: f64,
    pub item_kmos: Vec<f64>,
    /// Bartlett's test. Its chi-square is NaN where the test is not valid.
    pub sphericity: ChiSquareTest,
    pub sphericity_p_value: f64,
    /// The number of eigenvalues above the empirical Kaiser criterion. NaN without n.
    pub beyond_noise_count: f64,
}

impl MatrixResults {
    /// Consumes `prepared`, so that its large matrices are moved or freed.
    pub(super) fn new(
        prepared: PreparedMatrix,
        (kmo, item_kmos): (f64, Vec<f64>),
        items: &[String],
    ) -> Self {
        let latent = prepared.association.latent.as_ref();
        let sphericity = prepared.test_sphericity();
        Self {
            thresholds: latent.map(|latent| tabulate_thresholds(latent, items)),
            latent: latent
                .map(|latent| LatentDiagnostics::new(latent, items))
                .unwrap_or_default(),
            smoothing: prepared.smoothing,
            rank: prepared.rank,
            is_singular: prepared.precision.is_none(),
            kmo,
            item_kmos,
            sphericity,
            sphericity_p_value: sphericity.compute_p_value(),
            beyond_noise_count: prepared.count_beyond_noise(),
            covariances: prepared
                .covariances
                .map(|covariances| Table::new(items, items, covariances)),
            correlations: Table::new(items, items, prepared.association.correlations),
        }
    }

    /// The matrix that was factored.
    pub fn get_analyzed(&self) -> &Table {
        self.covariances.as_ref().unwrap_or(&self.correlations)
    }

    pub fn has_sphericity_test(&self) -> bool {
        self.sphericity_p_value.is_finite()
    }

    /// Whether Bartlett's test rejects sphericity. `None` where the test is not valid.
    pub fn rejects_sphericity(&self) -> Option<bool> {
        self.has_sphericity_test()
            .then_some(self.sphericity_p_value < SIGNIFICANCE_LEVEL)
    }
}

/// Kaiser's (1974) labels for the KMO.
#[derive(Clone, Copy)]
pub enum KmoGrade {
    Unacceptable,
    Miserable,
    Mediocre,
    Middling,
    Meritorious,
    Marvellous,
}

impl KmoGrade {
    const LOWER_BOUNDS: [(f64, Self); 5] = [
        (0.5, Self::Miserable),
        (0.6, Self::Mediocre),
        (0.7, Self::Middling),
        (0.8, Self::Meritorious),
        (0.9, Self::Marvellous),
    ];

    pub fn from_kmo(kmo: f64) -> Self {
        Self::LOWER_BOUNDS
            .into_iter()
            .rfind(|(bound, _)| kmo >= *bound)
            .map_or(Self::Unacceptable, |(_, grade)| grade)
    }

    /// The lower bound of the grade above that of `kmo`.
    pub fn find_next_bound(kmo: f64) -> Option<f64> {
        Self::LOWER_BOUNDS
            .into_iter()
            .map(|(bound, _)| bound)
            .find(|bound| *bound > kmo)
    }
}
