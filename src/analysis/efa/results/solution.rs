//! The retained solution, with labelled tables.

use super::ModelFit;
use crate::analysis::common::axes::naming::NamingDiagnostics;
use crate::analysis::common::axes::{SALIENT, apply_names, build_axis_labels};
use crate::analysis::efa::fit::{Model, Reliability, ReplicateCounts, SamplingError, Solution};
use crate::analysis::efa::options::Efa;
use crate::numeric::{Matrix, compute_cumulative_sums, sort_indices_descending};
use crate::results::Table;
use crate::stats::adequacy::PreparedMatrix;
use crate::stats::association::options::Correlation;
use crate::stats::extraction::Method;
use crate::stats::rotation::RotationSearch;

pub struct SolutionResults {
    pub pattern: Table,
    pub structure: Table,
    /// `None` unless covariances were analysed.
    pub standardized_pattern: Option<Table>,
    pub factor_correlations: Table,
    pub unrotated: Table,
    /// `unrotated` times this matrix is `pattern`.
    pub rotation_matrix: Table,
    /// `None` if the factors were not rotated.
    pub rotation: Option<RotationSearch>,
    /// Whether factor 0 is a general factor.
    pub is_bifactor: bool,
    pub iterations: usize,
    pub has_extraction_converged: bool,
    /// Whether both the extraction and the rotation converged.
    pub has_converged: bool,
    pub heywood_items: Vec<usize>,
    pub weak_factors: Vec<usize>,
    pub naming: NamingDiagnostics,
    pub items: ItemResults,
    pub variance: ExplainedVariance,
    pub fit: ModelFit,
    pub reliability: Reliability,
    /// NaN throughout if `score_quality` is `None`.
    pub score_weights: Table,
    /// `None` if the scores cannot be computed.
    pub score_quality: Option<ScoreQuality>,
    pub bootstrap: Option<BootstrapResults>,
}

/// Variances are in the units of the analysed matrix.
pub struct ItemResults {
    pub initial_communalities: Vec<f64>,
    pub communalities: Vec<f64>,
    /// `communalities` as shares of each item's variance.
    pub communality_shares: Vec<f64>,
    /// The item with the largest share of its variance explained, and that share.
    pub max_communality: (usize, f64),
    pub min_communality: (usize, f64),
    pub uniquenesses: Vec<f64>,
    pub complexities: Vec<f64>,
    pub primary_factors: Vec<usize>,
}

/// The vectors have an element for each factor.
pub struct ExplainedVariance {
    pub variances: Vec<f64>,
    /// Of the total variance.
    pub percentages: Vec<f64>,
    pub cumulative_percentages: Vec<f64>,
    pub percentages_of_common: Vec<f64>,
    /// The share of the total variance that all factors explain.
    pub common_share: f64,
}

pub struct ScoreQuality {
    /// The correlation of each factor with its scores.
    pub determinacies: Vec<f64>,
    pub variances: Vec<f64>,
}

pub struct BootstrapResults {
    pub counts: ReplicateCounts,
    pub pattern: SamplingError<Table>,
    pub factor_correlations: SamplingError<Table>,
    /// For each item, the share of replicates in which it has the same primary factor.
    pub stability: Vec<f64>,
}

impl SolutionResults {
    pub(super) fn new(
        keys: &Efa,
        model: Model,
        prepared: &PreparedMatrix,
        items: &[String],
    ) -> Self {
        let factors = label_factors(keys, &model);
        let unrotated_factors = build_axis_labels("U", factors.len());
        let tabulate_items = |values: Matrix| Table::new(items, &factors, values);
        let tabulate_factors = |values: Matrix| Table::new(&factors, &factors, values);
        let Model {
            solution,
            naming,
            score_weights,
            reliability,
            bootstrap,
        } = model;
        let (score_weights, score_quality) = match score_weights {
            Some(scores) => (
                scores.weights,
                Some(ScoreQuality {
                    determinacies: scores.determinacy,
                    variances: scores.variances,
                }),
            ),
            None => (solution.rotated.pattern.map(|_| f64::NAN), None),
        };
        Self {
            items: ItemResults::new(&solution, prepared, *keys.method),
            variance: ExplainedVariance::new(&solution, prepared),
            fit: ModelFit::new(keys, &solution, prepared, items),
            has_converged: solution.has_converged(),
            weak_factors: solution.find_weak_factors(),
            structure: tabulate_items(solution.rotated.compute_structure()),
            pattern: tabulate_items(solution.rotated.pattern),
            standardized_pattern: (prepared.correlation == Correlation::Covariance)
                .then(|| tabulate_items(solution.standardized)),
            factor_correlations: tabulate_factors(solution.rotated.correlations),
            unrotated: Table::new(items, &unrotated_factors, solution.extraction.loadings),
            rotation_matrix: Table::new(&unrotated_factors, &factors, solution.rotated.transform),
            rotation: solution.rotated.search,
            is_bifactor: solution.is_bifactor,
            iterations: solution.extraction.iterations,
            has_extraction_converged: solution.extraction.converged,
            heywood_items: solution.heywood_items,
            naming: NamingDiagnostics::new(&keys.names, &naming, items),
            reliability,
            score_weights: tabulate_items(score_weights),
            score_quality,
            bootstrap: bootstrap.map(|bootstrap| BootstrapResults {
                counts: bootstrap.counts,
                pattern: bootstrap.pattern.map(tabulate_items),
                factor_correlations: bootstrap.factor_correlations.map(tabulate_factors),
                stability: bootstrap.stability,
            }),
        }
    }

    /// The labels of the factors.
    pub fn get_factor_labels(&self) -> &[String] {
        &self.pattern.columns
    }

    pub fn get_standardized_pattern(&self) -> &Table {
        self.standardized_pattern.as_ref().unwrap_or(&self.pattern)
    }

    /// Whether the solution converged without a Heywood case.
    pub fn is_admissible(&self) -> bool {
        self.has_converged && self.heywood_items.is_empty()
    }

    pub fn is_oblique(&self) -> bool {
        self.factor_correlations
            .values
            .below_diagonal()
            .any(|(.., correlation)| correlation != 0.0)
    }

    /// Whether the factors can be read as scales. Several unrotated factors cannot: their items
    /// have many salient loadings, of either sign.
    pub fn defines_scales(&self) -> bool {
        self.rotation.is_some() || self.get_factor_labels().len() == 1
    }

    /// The items with a salient loading on `factor`, in descending order of its magnitude.
    pub fn list_salient_items(&self, factor: usize) -> Vec<usize> {
        let loadings = self.get_standardized_pattern().values.column(factor);
        let magnitudes = Vec::from_iter(loadings.iter().map(|loading| loading.abs()));
        sort_indices_descending(&magnitudes)
            .into_iter()
            .filter(|&item| magnitudes[item] >= SALIENT)
            .collect()
    }

    /// The factors on which `item` has a salient loading. A general factor does not count.
    pub fn list_salient_factors(&self, item: usize) -> Vec<usize> {
        let loadings = &self.get_standardized_pattern().values;
        let factors = usize::from(self.is_bifactor)..loadings.columns();
        factors
            .filter(|&factor| loadings[(item, factor)].abs() >= SALIENT)
            .collect()
    }

    /// The factor of the scale of `item`, if its loading is salient and opposite to those of most
    /// of that scale.
    pub fn find_opposed_factor(&self, item: usize) -> Option<usize> {
        let loadings = &self.get_standardized_pattern().values;
        let get_scale = |item: usize| {
            if self.is_bifactor {
                0
            } else {
                self.items.primary_factors[item]
            }
        };
        let factor = get_scale(item);
        let sign_sum: f64 = (0..loadings.rows())
            .filter(|&other| get_scale(other) == factor)
            .map(|other| loadings[(other, factor)])
            .filter(|loading| loading.abs() >= SALIENT)
            .map(f64::signum)
            .sum();
        let majority_sign = if sign_sum < 0.0 { -1.0 } else { 1.0 };
        (loadings[(item, factor)] * majority_sign <= -SALIENT).then_some(factor)
    }

    /// The two factors with the largest absolute correlation, in ascending order, and that
    /// correlation.
    pub fn find_largest_correlation(&self) -> Option<([usize; 2], f64)> {
        let correlations = self.factor_correlations.values.below_diagonal();
        let (row, column, correlation) =
            correlations.max_by(|a, b| a.2.abs().total_cmp(&b.2.abs()))?;
        Some(([column, row], correlation))
    }

    /// The directions of the rotated factors, as columns of coordinates on the unrotated ones.
    pub fn compute_rotated_axes(&self) -> Matrix {
        &self.rotation_matrix.values * &self.factor_correlations.values
    }
}

/// The names of a target or else `F1`, `F2`, ..., with the plan's `names` applied over them.
fn label_factors(keys: &Efa, model: &Model) -> Vec<String> {
    let mut labels = match keys.rotation.get_target() {
        [] => build_axis_labels("F", model.solution.factor_count()),
        target => model
            .solution
            .rotated
            .origins
            .iter()
            .map(|&column| target[column].0.value.clone())
            .collect(),
    };
    apply_names(&mut labels, &keys.names, &model.naming);
    labels
}

impl ItemResults {
    fn new(solution: &Solution, prepared: &PreparedMatrix, method: Method) -> Self {
        let variances = prepared.matrix().diagonal();
        let compute_initial = |(item, variance): (usize, &f64)| match (method, &prepared.precision)
        {
            (Method::Pc | Method::Ppca, _) => *variance,
            (_, Some(precision)) => variance * (1.0 - 1.0 / precision[(item, item)]),
            (_, None) => f64::NAN,
        };
        let communalities = solution.extraction.loadings.row_sums_of_squares();
        let shares = Vec::from_iter(
            communalities
                .iter()
                .zip(&variances)
                .map(|(common, variance)| common / variance),
        );
        let order = sort_indices_descending(&shares);
        let [max_communality, min_communality] =
            [order[0], order[order.len() - 1]].map(|item| (item, shares[item]));
        Self {
            initial_communalities: variances.iter().enumerate().map(compute_initial).collect(),
            communalities,
            max_communality,
            min_communality,
            communality_shares: solution.communalities.clone(),
            uniquenesses: solution.extraction.uniquenesses.clone(),
            complexities: solution.compute_complexities(),
            primary_factors: solution.find_primary_factors(),
        }
    }
}

impl ExplainedVariance {
    fn new(solution: &Solution, prepared: &PreparedMatrix) -> Self {
        let variances = solution.rotated.compute_variances();
        let total: f64 = prepared.matrix().diagonal().iter().sum();
        let common: f64 = variances.iter().sum();
        let to_percentages =
            |base: f64| Vec::from_iter(variances.iter().map(|variance| 100.0 * variance / base));
        let percentages = to_percentages(total);
        Self {
            cumulative_percentages: compute_cumulative_sums(&percentages),
            percentages,
            percentages_of_common: to_percentages(common),
            common_share: common / total,
            variances,
        }
    }
}
