//! Tells the factors that items measure from those that only parameterise a model.

use crate::stats::sem::{ParameterKey, ParameterTable, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactorRole {
    /// Its indicators measure it, so that loadings and reliability are findings.
    Scale,
    /// The level of a growth curve: every loading is fixed at 1.
    GrowthIntercept,
    /// The change of a growth curve: its loadings are time scores.
    GrowthSlope,
    /// A phantom factor, or one whose loadings are all fixed and whose indicators have other
    /// causes, such as a random intercept or a latent change score.
    Auxiliary,
}

impl FactorRole {
    pub fn is_growth(self) -> bool {
        matches!(self, Self::GrowthIntercept | Self::GrowthSlope)
    }
}

/// The role of each factor, as the first group's rows show it.
pub fn classify_factors(table: &ParameterTable) -> Vec<FactorRole> {
    let structure = &table.structure;
    let factors = structure.get_factor_indices();
    let list_fixed_loadings = |from: usize| {
        let keys =
            (structure.list_indicators(from)).map(|to| ParameterKey::Path(Path { from, to }));
        let fixed = keys.filter_map(|key| table.get_row(0, key)?.get_fixed_value());
        Vec::from_iter(fixed.filter(|_| !structure.is_exploratory(from)))
    };
    let is_all_fixed =
        |factor| list_fixed_loadings(factor).len() == structure.list_indicators(factor).count();
    let has_unit_loadings = |factor| {
        let loadings = list_fixed_loadings(factor);
        is_all_fixed(factor) && loadings.len() > 1 && loadings.iter().all(|&value| value == 1.0)
    };
    let is_slope_of = |slope: usize, intercept: usize| {
        let is_shared = |to| {
            structure
                .list_indicators(intercept)
                .any(|other| other == to)
        };
        has_unit_loadings(intercept)
            && (list_fixed_loadings(slope).windows(2)).any(|pair| pair[0] != pair[1])
            && structure.list_indicators(slope).all(is_shared)
    };
    let classify_factor = |factor: usize| {
        let mut indicators = structure.list_indicators(factor);
        let has_slope = factors.clone().any(|slope| is_slope_of(slope, factor));
        let has_mean = table.is_free(0, ParameterKey::Intercept(factor));
        if has_slope || has_unit_loadings(factor) && has_mean {
            FactorRole::GrowthIntercept
        } else if factors.clone().any(|other| is_slope_of(factor, other)) {
            FactorRole::GrowthSlope
        } else if is_all_fixed(factor)
            && indicators.all(|to| structure.has_cross_loading(to) || structure.is_outcome(to))
        {
            FactorRole::Auxiliary
        } else {
            FactorRole::Scale
        }
    };
    factors.clone().map(classify_factor).collect()
}
