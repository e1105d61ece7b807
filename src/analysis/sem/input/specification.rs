//! Compiles the keys or the syntax of a model, and rejects one that is invalid or not identified.

use std::borrow::Cow;

use super::exploratory::ExploratorySolution;
use super::indexing::IndexedModel;
use super::invariance::apply_invariance_keys;
use super::memory::check_model_memory;
use super::statements::convert_keys;
use crate::analysis::context::Context;
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::syntax::StatedModel;
use crate::config::spanned::Name;
use crate::data::Dataset;
use crate::diagnostic::{ErrorCode, Fault, Faults, suggest_closest};
use crate::i18n::{format_count, format_integer, quote_name, quote_names};
use crate::stats::sem::{ModelDefinition, ModelStructure, Path};

const MAX_VARIABLES: usize = 300;
pub const MAX_PARAMETERS: usize = 4000;

pub struct Specification {
    pub model: NamedModel,
    pub definition: ModelDefinition,
    /// The observed variables, each with the span of its first occurrence in the plan.
    pub columns: Vec<Name>,
    /// The items and factors of the exploratory solution that the model does not have.
    pub omitted_names: Vec<String>,
}

impl Specification {
    pub fn new(keys: &Cfa, dataset: &Dataset, context: &Context) -> Result<Self, Faults> {
        let exploratory = ExploratorySolution::from_source(keys, context)?;
        let stated = collect_statements(keys, exploratory.as_ref())?;
        let mut specification = Self::compile(keys, &stated, exploratory.as_ref())?;
        for block in &mut specification.definition.structure.exploratory_blocks {
            block.rotation.seed = context.plan.seed;
        }
        let Self { model, columns, .. } = &specification;
        reject_unknown_names(columns, model.get_factor_names(), dataset)?;
        if let Some(group) = &keys.group
            && columns.iter().any(|column| column.value == group.value)
        {
            let message = format!(
                "{} is both the group and a variable of the model",
                quote_name(group)
            );
            let help =
                "it is constant within each group: remove it from the model, or remove `group`";
            return Err(Fault::new(ErrorCode::Conflict, message)
                .with_span(group.span)
                .with_help(help)
                .into());
        }
        check_model_memory(&model.structure)?;
        specification.validate_without_rows(keys)?;
        Ok(specification)
    }

    pub(super) fn compile(
        keys: &Cfa,
        stated: &StatedModel,
        exploratory: Option<&ExploratorySolution>,
    ) -> Result<Self, Fault> {
        let indexed = IndexedModel::new(stated, keys.model.is_some());
        let is_bifactor = exploratory.is_some_and(|solution| solution.is_bifactor);
        let mut model = indexed.build_named_model(keys.orthogonal || is_bifactor);
        validate_size(&model.structure)?;
        validate_paths(&model)?;
        super::esem::configure_blocks(keys, exploratory, &mut model)?;
        let mut definition = indexed.build_definition(keys, model.structure);
        apply_invariance_keys(keys, &mut definition, &model.names)?;
        model.structure = definition.structure.clone();
        let omitted_names = (exploratory.iter())
            .flat_map(|solution| {
                solution
                    .pattern
                    .rows
                    .iter()
                    .chain(&solution.pattern.columns)
            })
            .filter(|name| !model.names.contains(name))
            .cloned()
            .collect();
        Ok(Self {
            model,
            definition,
            columns: indexed.list_columns(),
            omitted_names,
        })
    }
}

/// What `model` or the other keys state.
pub(super) fn collect_statements<'a>(
    keys: &'a Cfa,
    exploratory: Option<&ExploratorySolution>,
) -> Result<Cow<'a, StatedModel>, Faults> {
    Ok(match keys.model {
        Some(_) => Cow::Borrowed(&keys.stated),
        None => Cow::Owned(convert_keys(keys, exploratory)?),
    })
}

/// The keys were validated before the exploratory analysis ran, so they can still name a factor
/// that it did not retain.
fn reject_unknown_names(
    columns: &[Name],
    factor_names: &[String],
    dataset: &Dataset,
) -> Result<(), Fault> {
    let Some(unknown) = columns
        .iter()
        .find(|column| !dataset.iter_names().any(|name| name == column.as_str()))
    else {
        return Ok(());
    };
    let factor_names = factor_names.iter().map(String::as_str);
    let help = suggest_closest(unknown, factor_names.clone())
        .unwrap_or_else(|| format!("the factors are {}", quote_names(factor_names)));
    let message = format!("the model has no factor {}", quote_name(unknown));
    Err(Fault::new(ErrorCode::UnknownColumn, message)
        .with_span(unknown.span)
        .with_help(help))
}

fn validate_size(structure: &ModelStructure) -> Result<(), Fault> {
    if structure.variable_count() <= MAX_VARIABLES
        && structure.covariances.len() <= MAX_PARAMETERS
        && structure.count_parameters(std::iter::repeat_n(0, structure.observed_count))
            <= MAX_PARAMETERS
    {
        return Ok(());
    }
    let message = format!(
        "the model has {} and {}",
        format_count(structure.variable_count(), "variable"),
        format_count(
            structure.loadings.len() + structure.regressions.len(),
            "path"
        )
    );
    let help = format!(
        "a model can have up to {MAX_VARIABLES} variables and {} parameters: split it into \
         smaller ones",
        format_integer(MAX_PARAMETERS)
    );
    Err(Fault::new(ErrorCode::Limit, message).with_help(help))
}

/// Rejects a cycle of loadings, and a regression between a factor and its indicator.
fn validate_paths(model: &NamedModel) -> Result<(), Fault> {
    let structure = &model.structure;
    let reject_variable = |message: String, variable: usize, help: &str| {
        Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(model.source.variables[variable])
            .with_help(help))
    };
    let quote_variable = |variable: usize| quote_name(&model.names[variable]);
    let acyclic = structure.sort_factors_topologically();
    let cyclic: Vec<usize> = structure
        .get_factor_indices()
        .filter(|factor| !acyclic.contains(factor))
        .collect();
    if let Some(&first) = cyclic.first() {
        let message = format!(
            "the factors {} list each other in a cycle",
            quote_names(model.select_names(cyclic))
        );
        return reject_variable(
            message,
            first,
            "a factor can only list columns, and factors of a lower order",
        );
    }
    if let Some(&Path { from, to }) = structure
        .regressions
        .iter()
        .find(|path| structure.loadings.contains(path))
    {
        let message = format!(
            "{} is both an indicator and an outcome of {}",
            quote_variable(to),
            quote_variable(from)
        );
        return reject_variable(
            message,
            from,
            model.source.select_text(
                "they are the same path: remove it from `regressions`",
                "they are the same path: remove the statement with `~`",
            ),
        );
    }
    let reverses_loading = |path: &&Path| {
        structure.loadings.contains(&Path {
            from: path.to,
            to: path.from,
        })
    };
    if let Some(&Path { from, to }) = structure.regressions.iter().find(reverses_loading) {
        let message = format!(
            "{} is both an indicator and a predictor of {}",
            quote_variable(from),
            quote_variable(to)
        );
        return reject_variable(
            message,
            from,
            model.source.select_text(
                "keep it in `factors` or in `regressions`, but not in both",
                "keep it after `=~` or after `~`, but not after both",
            ),
        );
    }
    Ok(())
}
