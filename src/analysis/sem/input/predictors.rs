//! The respondents whom FIML or pairwise deletion excludes for a missing exogenous variable, and the
//! change to the plan that retains them.

use serde_json::Value;

use super::rows::RowInput;
use super::specification::Specification;
use crate::analysis::context::Context;
use crate::analysis::sem::options::{Cfa, Missing};
use crate::analysis::sem::syntax::{Formula, Operator, StatedModel, Statement};
use crate::config::listing::format_inline;
use crate::config::spanned::Name;
use crate::data::Dataset;
use crate::stats::casewise::Variable;
use crate::stats::sem::ParameterClass;

/// A larger share of the selected respondents raises a warning.
const MAX_EXCLUDED_SHARE: f64 = 0.05;

pub struct MissingPredictors {
    /// The exogenous variables that the excluded respondents lack.
    pub names: Vec<String>,
    pub excluded_count: f64,
    /// `None` if the plan would be invalid, or would restrict the predictors' distribution.
    pub remedy: Option<PredictorRemedy>,
}

/// The text that makes every exogenous variable a modelled one, as lavaan's `fixed.x = FALSE` does.
pub enum PredictorRemedy {
    /// The new line of the key `covariances`.
    Covariances(String),
    /// The statements to add to `model`. A model of keys needs them for a single predictor.
    Statements(String),
}

impl MissingPredictors {
    /// Returns `None` under listwise deletion, and up to `MAX_EXCLUDED_SHARE`.
    pub fn find(
        keys: &Cfa,
        rows: &RowInput,
        specification: &Specification,
        dataset: &Dataset,
        context: &Context,
    ) -> Option<Self> {
        let structure = &specification.model.structure;
        if rows.options.missing == Missing::Listwise || structure.exogenous_count == 0 {
            return None;
        }
        let exogenous = structure.get_exogenous_indices();
        let is_missing = |variable: &Variable, row| variable.column.get(row).is_nan();
        let excluded = rows.eligible.filter(|row| {
            rows.variables[exogenous.clone()]
                .iter()
                .any(|variable| is_missing(variable, row))
                && rows.variables[structure.get_response_indices()]
                    .iter()
                    .any(|variable| !is_missing(variable, row))
        });
        let excluded_count = excluded.compute_size().n;
        if rows
            .exclusions
            .compute_share(excluded_count, rows.sample.compute_size().n)
            <= MAX_EXCLUDED_SHARE
        {
            return None;
        }
        let incomplete = exogenous.clone().filter(|&index| {
            excluded
                .rows
                .iter()
                .any(|row| is_missing(&rows.variables[index], row))
        });
        Some(Self {
            names: specification.model.select_names(incomplete),
            excluded_count,
            remedy: find_remedy(keys, specification, dataset, context),
        })
    }
}

fn find_remedy(
    keys: &Cfa,
    specification: &Specification,
    dataset: &Dataset,
    context: &Context,
) -> Option<PredictorRemedy> {
    // These classes would include the predictors' moments.
    let restricts_predictors = specification
        .definition
        .equality
        .classes
        .iter()
        .any(|class| {
            matches!(
                class,
                ParameterClass::Intercepts
                    | ParameterClass::Residuals
                    | ParameterClass::ResidualCovariances
            )
        });
    if restricts_predictors {
        return None;
    }
    let predictors = &specification.columns[specification.model.structure.get_exogenous_indices()];
    let formulas = list_covariances(predictors);
    let statements = Vec::from_iter(formulas.iter().map(Formula::to_string));
    let mut remedy = PredictorRemedy::Statements(statements.join("; "));
    let mut alternative = keys.clone();
    if keys.model.is_some() {
        let stated = keys.stated.statements.iter().cloned();
        alternative.stated = StatedModel::new(
            stated
                .chain(formulas.into_iter().map(Statement::Formula))
                .collect(),
        )
        .ok()?;
    } else {
        // In a model of keys, modelled predictors keep their default covariances.
        let (first, others) = predictors.split_first()?;
        let structure = &specification.model.structure;
        let modelled = (structure.get_response_indices())
            .find(|&index| structure.is_predictor(index) && !structure.is_endogenous(index));
        let others = match modelled {
            Some(index) if others.is_empty() => &specification.columns[index..=index],
            _ => others,
        };
        let partners = if others.is_empty() {
            predictors
        } else {
            others
        };
        let pairs = partners
            .iter()
            .map(|partner| first.with_value(vec![first.clone(), partner.clone()]));
        alternative.covariances.extend(pairs);
        if !others.is_empty() {
            let pairs = alternative
                .covariances
                .iter()
                .map(|pair| Value::from_iter(pair.iter().map(|name| name.as_str())));
            remedy = PredictorRemedy::Covariances(format!(
                "covariances = {}",
                format_inline(&Value::from_iter(pairs))
            ));
        }
    }
    let specification = Specification::new(&alternative, dataset, context).ok()?;
    RowInput::read(&alternative, &specification, dataset).ok()?;
    Some(remedy)
}

/// Every covariance of `predictors`, or the variance of a single one.
fn list_covariances(predictors: &[Name]) -> Vec<Formula> {
    if let [predictor] = predictors {
        return vec![Formula::new(predictor, Operator::Covariance, [predictor])];
    }
    (1..predictors.len())
        .map(|index| {
            Formula::new(
                &predictors[index - 1],
                Operator::Covariance,
                &predictors[index..],
            )
        })
        .collect()
}
