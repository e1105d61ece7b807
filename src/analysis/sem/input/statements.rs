//! Converts the keys `from`, `factors`, `regressions` and `covariances` to statements.

use indexmap::IndexSet;

use super::exploratory::ExploratorySolution;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::syntax::{Formula, Operator, StatedModel, Statement};
use crate::config::spanned::Name;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;

pub struct FactorDefinition {
    pub name: Name,
    pub indicators: Vec<Name>,
    /// The index in `indicators` of the one whose loading is made positive.
    pub marker_index: usize,
}

pub fn convert_keys(
    keys: &Cfa,
    exploratory: Option<&ExploratorySolution>,
) -> Result<StatedModel, Faults> {
    let factors = define_factors(keys, exploratory)?;
    let loadings = factors
        .iter()
        .map(|factor| super::esem::build_loadings(keys, &factors, factor))
        .collect::<Result<Vec<_>, _>>()?;
    let regressions = keys.regressions.iter().map(|(outcome, predictors)| {
        Formula::new(outcome, Operator::Regression, predictors.iter())
    });
    let covariances = keys
        .covariances
        .iter()
        .map(|pair| Formula::new(&pair[0], Operator::Covariance, [&pair[1]]));
    let formulas = loadings.into_iter().chain(regressions).chain(covariances);
    let mut stated = StatedModel::new(formulas.map(Statement::Formula).collect())?;
    for (stated, factor) in stated.factors.values_mut().zip(&factors) {
        stated.marker = Some(factor.indicators[factor.marker_index].clone());
    }
    Ok(stated)
}

/// The factors of the `exploratory` solution, then those in `factors`.
pub fn define_factors(
    keys: &Cfa,
    exploratory: Option<&ExploratorySolution>,
) -> Result<Vec<FactorDefinition>, Fault> {
    let mut factors = exploratory
        .map(|solution| solution.define_factors(keys))
        .unwrap_or_default();
    if let Some(min_loading) = &keys.min_loading
        && factors.is_empty()
    {
        let fault = Fault::new(
            ErrorCode::NoColumns,
            format!("no item has a loading of {} or more", **min_loading),
        );
        return Err(fault
            .with_span(min_loading.span)
            .with_help("lower `min_loading`, or remove it"));
    }
    let mut used_names: IndexSet<&str> = factors
        .iter()
        .flat_map(|factor| &factor.indicators)
        .map(|item| item.as_str())
        .collect();
    let mut factor_names = factors
        .iter()
        .map(|factor| &factor.name)
        .chain(keys.factors.iter().map(|(name, _)| name));
    if let Some(duplicate) = factor_names.find(|name| !used_names.insert(name.as_str())) {
        let message = format!(
            "the exploratory solution already uses the name {}",
            quote_name(duplicate)
        );
        let fault = Fault::new(ErrorCode::Conflict, message);
        return Err(fault
            .with_span(duplicate.span)
            .with_help("give the factor another name"));
    }
    for (name, indicators) in keys.factors.iter() {
        factors.push(FactorDefinition {
            name: name.clone(),
            indicators: indicators.value.clone(),
            marker_index: 0,
        });
    }
    Ok(factors)
}
