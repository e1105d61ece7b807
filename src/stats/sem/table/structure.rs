//! The paths and covariances of a model. Variables are indexed in this order: the observed
//! responses, the exogenous observed variables, and the factors.

use std::ops::Range;

use super::{ParameterKey, Path};
use crate::stats::sem::ExploratoryBlock;

#[derive(Clone, Debug, Default)]
pub struct ModelStructure {
    pub observed_count: usize,
    /// The number of observed variables that only predict. Their moments are not modelled (lavaan's
    /// `fixed.x`).
    pub exogenous_count: usize,
    /// For each factor, the indicator whose loading is made positive, or is fixed at 1. A factor
    /// without indicators is its own marker.
    pub markers: Vec<usize>,
    pub loadings: Vec<Path>,
    pub regressions: Vec<Path>,
    /// The covariances that the plan lists.
    pub covariances: Vec<(usize, usize)>,
    pub is_orthogonal: bool,
    /// Whether only the exogenous observed variables covary by default, as in lavaan. Otherwise so
    /// do the observed predictors that are modelled, because a covariance names them.
    pub isolates_modelled_predictors: bool,
    pub exploratory_blocks: Vec<ExploratoryBlock>,
}

impl ModelStructure {
    pub fn factor_count(&self) -> usize {
        self.markers.len()
    }

    pub fn variable_count(&self) -> usize {
        self.observed_count + self.factor_count()
    }

    pub fn get_factor_indices(&self) -> Range<usize> {
        self.observed_count..self.variable_count()
    }

    pub fn get_marker(&self, factor: usize) -> usize {
        self.markers[factor - self.observed_count]
    }

    /// Whether `factor` has no indicators.
    pub fn is_phantom(&self, factor: usize) -> bool {
        self.get_marker(factor) == factor
    }

    pub fn is_exploratory(&self, factor: usize) -> bool {
        (self.exploratory_blocks.iter()).any(|block| block.factors.contains(&factor))
    }

    /// The observed variables whose moments are modelled.
    pub fn get_response_indices(&self) -> Range<usize> {
        0..self.observed_count - self.exogenous_count
    }

    pub fn get_exogenous_indices(&self) -> Range<usize> {
        self.observed_count - self.exogenous_count..self.observed_count
    }

    /// Whether `key` is a moment of the exogenous variables, and so is not counted as a parameter.
    pub fn is_exogenous_moment(&self, key: ParameterKey) -> bool {
        key.get_variable_indices()
            .iter()
            .all(|variable| self.get_exogenous_indices().contains(variable))
    }

    pub fn list_indicators(&self, factor: usize) -> impl Iterator<Item = usize> + Clone {
        self.loadings
            .iter()
            .filter(move |loading| loading.from == factor)
            .map(|loading| loading.to)
    }

    /// The general factor of a bifactor model: among orthogonal factors, one that has every
    /// indicator of another.
    pub fn find_general_factor(&self) -> Option<usize> {
        self.get_factor_indices().find(|&general| {
            if let Some(block) = self.find_rotated_block(general) {
                return block.has_general_factor && block.factors[0] == general;
            }
            self.is_orthogonal
                && self
                    .get_factor_indices()
                    .any(|other| self.has_indicators_of(general, other))
        })
    }

    /// Whether `factor` is a specific factor of a bifactor model.
    pub fn is_specific_factor(&self, factor: usize) -> bool {
        self.get_factor_indices().contains(&factor)
            && self
                .find_general_factor()
                .is_some_and(|general| self.has_indicators_of(general, factor))
    }

    /// Whether `other` has several indicators, which are a proper subset of those of `general`.
    fn has_indicators_of(&self, general: usize, other: usize) -> bool {
        (2..self.list_indicators(general).count()).contains(&self.list_indicators(other).count())
            && !self.is_phantom(other)
            && self
                .list_indicators(other)
                .all(|to| self.loadings.contains(&Path { from: general, to }))
    }

    /// Whether some factor is an indicator of another.
    pub fn is_higher_order(&self) -> bool {
        self.loadings
            .iter()
            .any(|loading| loading.to >= self.observed_count)
    }

    pub fn is_first_order_factor(&self, factor: usize) -> bool {
        self.list_indicators(factor)
            .all(|indicator| indicator < self.observed_count)
    }

    /// The number of free parameters in one group. `level_counts` has the number of levels of each
    /// observed variable, or 0 for a continuous one.
    pub fn count_parameters(&self, level_counts: impl Iterator<Item = usize>) -> usize {
        let univariate_count: usize = level_counts.map(|level_count| level_count.max(2)).sum();
        univariate_count
            + self.loadings.len()
            + self.regressions.len()
            + self.list_free_covariances().len()
    }

    pub fn is_indicator(&self, variable: usize) -> bool {
        self.loadings.iter().any(|loading| loading.to == variable)
    }

    /// Whether `variable` is an indicator of several factors.
    pub fn has_cross_loading(&self, variable: usize) -> bool {
        self.loadings
            .iter()
            .filter(|loading| loading.to == variable)
            .count()
            > 1
    }

    pub fn is_outcome(&self, variable: usize) -> bool {
        self.regressions.iter().any(|path| path.to == variable)
    }

    pub fn is_predictor(&self, variable: usize) -> bool {
        self.regressions.iter().any(|path| path.from == variable)
    }

    /// Whether a path leads to `variable`, so that its variance parameter is a residual variance.
    pub fn is_endogenous(&self, variable: usize) -> bool {
        self.is_indicator(variable) || self.is_outcome(variable)
    }

    pub fn list_endogenous(&self) -> impl Iterator<Item = usize> {
        (0..self.variable_count()).filter(|&variable| self.is_endogenous(variable))
    }

    /// Whether `item` is the only indicator of its only factor. Its residual variance is then fixed
    /// at 0.
    pub fn is_single_indicator(&self, item: usize) -> bool {
        item < self.observed_count && self.is_only_indicator(item)
    }

    /// As `is_single_indicator`, for a `variable` that can be a factor.
    pub fn is_only_indicator(&self, variable: usize) -> bool {
        let mut loadings = self
            .loadings
            .iter()
            .filter(|loading| loading.to == variable);
        let (Some(loading), None) = (loadings.next(), loadings.next()) else {
            return false;
        };
        self.list_indicators(loading.from).count() == 1
    }

    /// The factors, each after the factors that indicate it. Factors in a cycle of loadings are
    /// omitted.
    pub fn sort_factors_topologically(&self) -> Vec<usize> {
        let mut sorted: Vec<usize> = Vec::new();
        while let Some(next) = self.get_factor_indices().find(|factor| {
            let is_resolved =
                |indicator: usize| indicator < self.observed_count || sorted.contains(&indicator);
            !sorted.contains(factor) && self.list_indicators(*factor).all(is_resolved)
        }) {
            sorted.push(next);
        }
        sorted
    }

    /// The listed covariances, then those that lavaan frees by default: among the exogenous
    /// factors, among the outcomes that predict nothing, and among the observed predictors.
    pub fn list_free_covariances(&self) -> Vec<(usize, usize)> {
        let exogenous_factors = self.get_factor_indices().filter(|&factor| {
            !self.is_orthogonal && !self.is_endogenous(factor) && !self.is_phantom(factor)
        });
        let final_outcomes = (self.get_factor_indices().chain(self.get_response_indices()))
            .filter(|&i| self.is_outcome(i) && !self.is_indicator(i) && !self.is_predictor(i))
            .filter(|&i| i < self.observed_count || !self.is_orthogonal);
        let predictors = (0..self.observed_count)
            .filter(|&i| self.is_predictor(i) && !self.is_endogenous(i))
            .filter(|i| {
                !self.isolates_modelled_predictors || self.get_exogenous_indices().contains(i)
            });
        let is_unlisted = |&(a, b): &(usize, usize)| {
            !self
                .covariances
                .iter()
                .any(|&pair| pair == (a, b) || pair == (b, a))
        };
        let mut pairs = self.covariances.clone();
        for set in [
            exogenous_factors.collect::<Vec<_>>(),
            final_outcomes.collect(),
            predictors.collect(),
        ] {
            pairs.extend(list_pairs(&set).filter(is_unlisted));
        }
        // The rotation decides whether these are 0.
        for block in &self.exploratory_blocks {
            let missing = block
                .list_factor_pairs()
                .filter(|pair| !pairs.contains(pair));
            pairs.extend(Vec::from_iter(missing));
        }
        pairs
    }

    /// The baseline of the comparative fit indices, in which each response is independent of every
    /// other variable.
    pub fn to_baseline(&self) -> Self {
        Self {
            observed_count: self.observed_count,
            exogenous_count: self.exogenous_count,
            covariances: list_pairs(&Vec::from_iter(self.get_exogenous_indices())).collect(),
            ..Self::default()
        }
    }
}

/// Each unordered pair of distinct elements of `set`.
pub fn list_pairs(set: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    set.iter()
        .enumerate()
        .flat_map(|(i, &a)| set[i + 1..].iter().map(move |&b| (a, b)))
}
