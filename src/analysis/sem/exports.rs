//! The factor scores and the saved model of a solution.

use std::sync::Arc;

use super::fit::{GroupSolution, Solution};
use super::input::rows::RowInput;
use super::input::specification::Specification;
use super::options::{Cfa, Missing, SemOptions};
use crate::analysis::common::models::Fitted;
use crate::analysis::context::Context;
use crate::analysis::output::{Exports, Scores};
use crate::data::{Categories, Dataset};
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::quote_names;
use crate::stats::casewise::{FactorScorer, ScoringModel, Variable};
use crate::stats::projection::{ByGroup, Projection};
use crate::stats::sem::{ModelStructure, Path};

/// Rejects a request for scores or a saved model that no solution could meet.
pub fn validate_exports(
    keys: &Cfa,
    specification: &Specification,
    rows: &RowInput,
    context: &Context,
) -> Result<(), Fault> {
    let needs_model = context.needs_model(&keys.common);
    if needs_model && specification.definition.is_multigroup() {
        let message = "a multigroup model cannot be saved, because a saved model has one set of \
                       scoring weights";
        let help = "remove `save_model`, or save a model of each group with `where`; `save_scores` \
                    scores each row with its own group's estimates";
        return Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(keys.save_model.span)
            .with_help(help));
    }
    let model = &specification.model;
    if let Some(pair) = find_dependent_ordinals(&model.structure, &rows.variables)
        && (needs_model || keys.uses_scores())
    {
        let message = format!(
            "scores cannot be computed, because regressions make the ordinal variables {} depend \
             on each other beyond the factors",
            quote_names(model.select_names(pair))
        );
        let help = "remove `save_scores`, `save_model` and `supplementary`, or treat the predictor \
                    as continuous by omitting it from `ordinal`";
        return Err(Fault::new(ErrorCode::NoScores, message)
            .with_span(keys.save_scores.span.or(keys.save_model.span))
            .with_help(help));
    }
    Ok(())
}

/// Two ordinal variables of which one predicts the other, or that predict the same variable. The
/// scorer takes the ordinal variables to be independent given all the others.
fn find_dependent_ordinals(
    structure: &ModelStructure,
    variables: &[Variable],
) -> Option<[usize; 2]> {
    let is_ordinal = |index: usize| variables.get(index).is_some_and(Variable::is_ordinal);
    let paths = structure
        .regressions
        .iter()
        .filter(|path| is_ordinal(path.from));
    paths.clone().find_map(|&Path { from, to }| {
        let other = paths
            .clone()
            .find(|other| other.to == to && other.from != from);
        let partner = if is_ordinal(to) { to } else { other?.from };
        Some([from, partner])
    })
}

/// The exports are empty for a model without factors, and for a solution that cannot be scored
/// unless `keys` need scores.
pub fn build_exports(
    keys: &Cfa,
    specification: &Specification,
    rows: &RowInput,
    solution: &Solution,
    dataset: &Dataset,
    context: &Context,
) -> Result<Exports, Fault> {
    validate_exports(keys, specification, rows, context)?;
    let model = &specification.model;
    let structure = &model.structure;
    if structure.factor_count() == 0
        || find_dependent_ordinals(structure, &rows.variables).is_some()
    {
        return Ok(Exports::default());
    }
    let scorers = solution.groups.iter().map(|group| {
        let model =
            build_scoring_model(structure, group, solution.has_mean_structure, rows.options);
        FactorScorer::new(model, rows.variables.clone())
    });
    let Some(mut scorers) = scorers.collect::<Option<Vec<_>>>() else {
        if !keys.uses_scores() {
            return Ok(Exports::default());
        }
        let message = "scores cannot be computed, because the solution is improper: the residual \
                       variance of an ordinal item is not positive";
        let help =
            "remove `save_scores` and `supplementary` to see the report, which names the item";
        return Err(Fault::new(ErrorCode::NoScores, message)
            .with_span(keys.save_scores.span)
            .with_help(help));
    };
    let fitted = (context.needs_model(&keys.common)).then(|| {
        Fitted::from_scoring_model(&specification.columns, &rows.variables, scorers[0].model())
    });
    let projection: Arc<dyn Projection> = match &keys.group {
        Some(column) if scorers.len() > 1 => Arc::new(ByGroup {
            groups: Categories::new(dataset.get_column(column), &rows.selection.active.rows),
            projections: scorers,
        }),
        _ => Arc::new(scorers.swap_remove(0)),
    };
    let scores = Scores {
        axes: model.get_factor_names().to_vec(),
        projection,
        covered: rows.selection.covered.clone(),
        fitted: rows.sample.clone(),
        is_saved: *keys.save_scores,
    };
    Ok(Exports {
        scores: Some(scores),
        fitted,
        ..Exports::default()
    })
}

/// Without a mean structure, the scores are centred.
fn build_scoring_model(
    structure: &ModelStructure,
    solution: &GroupSolution,
    has_mean_structure: bool,
    options: SemOptions,
) -> ScoringModel {
    let marginal = &solution.marginal;
    let (means, factor_means) = marginal.means.split_at(structure.observed_count);
    ScoringModel {
        means: means.to_vec(),
        thresholds: marginal.ram.thresholds[..structure.observed_count].to_vec(),
        factor_means: if has_mean_structure {
            factor_means.to_vec()
        } else {
            vec![0.0; factor_means.len()]
        },
        covariance: marginal.covariance.clone(),
        exogenous_count: structure.exogenous_count,
        scores_incomplete_rows: options.missing != Missing::Listwise,
    }
}
