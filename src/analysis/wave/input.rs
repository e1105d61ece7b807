//! Opens the saved model, and applies it to the rows of the wave.

use std::path::Path;

use super::fit::FitError;
use super::options::Saved;
use crate::analysis::common::models::{OpenedModel, resolve_model_path};
use crate::analysis::common::selection::Selection;
use crate::analysis::common::supplementary::SupplementaryData;
use crate::analysis::context::Context;
use crate::config::spanned::get_keyword;
use crate::data::options::{Data, Layout};
use crate::data::{Dataset, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::{format_count, quote_name, quote_names};
use crate::saved_model::{AppliedModel, Model, Step};

pub struct WaveInput<'a> {
    pub opened: &'a OpenedModel,
    /// The number of rows in the dataset.
    pub row_count: usize,
    pub selection: Selection,
    pub supplements: SupplementaryData<'a>,
    /// The model's variables and scores, with a row for each of `selection.covered`.
    pub applied: AppliedModel,
    pub columns_with_unapplied_steps: Vec<String>,
}

/// Reads the model that `keys` names, and locates its inputs among the `columns` of the data files.
pub fn open_model(
    keys: &Saved,
    plan_directory: &Path,
    data: &Data,
    columns: &[String],
) -> Result<OpenedModel, Faults> {
    let path = resolve_model_path(plan_directory, &keys.saved_model);
    let mut model = Model::read(&path)?;
    model.conceal_stored_small_levels(keys.supplementary.min_group_size());
    if model.kind != *keys.kind {
        let kind = get_keyword(&model.kind);
        let message = format!("the model is of the kind {}", quote_name(&kind));
        let help = format!("write `kind = \"{kind}\"`, or name another file in `saved_model`");
        return Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(keys.kind.span)
            .with_help(help)
            .into());
    }
    validate_layout(&model, *data.layout)?;
    let is_in_file = |column: &&String| {
        data.source
            .as_ref()
            .is_none_or(|source| source.value != **column)
    };
    let inputs = model.locate_inputs(
        true,
        &Vec::from_iter(columns.iter().filter(is_in_file).cloned()),
        data,
    )?;
    let recoded = keys
        .recode
        .iter()
        .flat_map(|recode| recode.targets.columns.iter());
    let unused = recoded.filter(|column| !inputs.iter().any(|(_, name)| *name == column.value));
    Faults::reject_any(unused.map(|column| {
        let message = format!(
            "`recode` has {}, which is not an input of the model",
            quote_name(column)
        );
        Fault::new(ErrorCode::UnusedKey, message)
            .with_span(column.span)
            .with_help("recode it in a `prepare` step instead")
    }))?;
    Ok(OpenedModel {
        path,
        model,
        inputs,
        recodes: keys.recode.clone(),
    })
}

fn validate_layout(model: &Model, layout: Layout) -> Result<(), Fault> {
    let is_table = model.scoring.is_table();
    if is_table && layout != Layout::Table {
        let message = "the model was fitted to a table of counts, and scores only its rows";
        return Err(Fault::new(ErrorCode::Conflict, message).with_help(
            "give a table with the same columns, and `layout = \"table\"` under `data`",
        ));
    }
    if !is_table && layout != Layout::Rows {
        return Err(Fault::new(
            ErrorCode::NeedsRows,
            "the model scores data with a row for each person",
        )
        .with_help("give the raw answers, and remove `layout`"));
    }
    Ok(())
}

impl<'a> WaveInput<'a> {
    pub fn read(
        keys: &'a Saved,
        opened: &'a OpenedModel,
        dataset: &Dataset,
        context: &Context,
    ) -> Result<Self, Faults> {
        let mut faults = Faults::default();
        let model_span = keys.saved_model.span;
        let axis_count = opened.model.axes.len();
        for map in keys.maps.iter().filter(|map| map.axes.span.is_some()) {
            if let Some(axis) = map
                .get_axis_indices()
                .into_iter()
                .max()
                .filter(|axis| *axis >= axis_count)
            {
                let message = format!(
                    "the map needs axis {}, but the model has {axis_count}",
                    axis + 1
                );
                faults.push(
                    Fault::new(ErrorCode::Conflict, message)
                        .with_span(map.axes.span)
                        .with_help("map earlier axes"),
                );
            }
        }
        faults.absorb_result(
            validate_missing_codes(opened, context).map_err(|error| error.with_span(model_span)),
        );
        let selection = Selection::new(dataset, &keys.common.filters, &keys.supplementary.filters);
        let Some(selection) = faults.absorb_result(selection) else {
            return Err(faults);
        };
        let supplements = faults.absorb_result(SupplementaryData::new(
            &keys.supplementary,
            dataset,
            &selection,
        ));
        let applied = opened
            .apply(dataset, &selection.covered, context)
            .map_err(|errors| errors.with_span(model_span));
        let Some((supplements, applied)) = supplements.zip(faults.absorb_result(applied)) else {
            return Err(faults);
        };
        faults.into_result(Self {
            opened,
            row_count: dataset.len(),
            selection,
            supplements,
            applied,
            columns_with_unapplied_steps: list_columns_with_unapplied_steps(opened, context),
        })
    }
}

pub fn describe_fit_error(error: FitError, keys: &Saved, input: &WaveInput) -> Faults {
    let scored_row_count = match error {
        FitError::TooFewRows { scored_row_count } => scored_row_count,
        FitError::InvalidData(errors) => return errors,
    };
    let variables = &input.applied.prepared;
    let mut empty_columns = input.opened.model.scoring.list_variables(false);
    empty_columns.retain(|column| {
        variables.get_column(column).count_cells(Value::is_missing) == input.selection.covered.len()
    });
    let mut message = format!(
        "{} can be scored, which is too few to report",
        format_count(scored_row_count, "row")
    );
    if !empty_columns.is_empty() {
        message += &format!(": no row has an answer in {}", quote_names(empty_columns));
    }
    let help = "`factorplan score` scores any number of rows, and lists the values that the model \
                does not have";
    Fault::new(ErrorCode::TooFewRows, message)
        .with_span(keys.saved_model.span)
        .with_help(help)
        .into()
}

/// Rejects a plan that reads as missing a code that is a valid value in the model, such as `NA` for
/// Namibia.
fn validate_missing_codes(opened: &OpenedModel, context: &Context) -> Result<(), Fault> {
    let is_declared = |code: &str| {
        context
            .plan
            .data
            .missing_codes
            .iter()
            .any(|declared| declared.0 == code)
    };
    let conflict = context.reading.missing.iter().find(|cells| {
        opened.model.reading.not_missing.contains(&cells.code)
            && !is_declared(&cells.code)
            && opened
                .inputs
                .iter()
                .any(|(_, column)| *column == cells.column)
    });
    let Some(cells) = conflict else { return Ok(()) };
    let message = format!(
        "{} in {} is a valid value in the model, but is read as missing here",
        quote_name(&cells.code),
        quote_name(&cells.column)
    );
    let code = serde_json::json!(cells.code);
    Err(Fault::new(ErrorCode::Conflict, message).with_help(format!(
        "under `data`, add `not_missing = [{code}]` as in the fitted plan, or `missing_codes = \
         [{code}]` if it is now a missing value"
    )))
}

/// The model's inputs that the plan's `prepare` steps change in a way that the model's steps do
/// not.
fn list_columns_with_unapplied_steps(opened: &OpenedModel, context: &Context) -> Vec<String> {
    let plan_steps = Vec::from_iter(
        context
            .plan
            .prepare
            .iter()
            .filter_map(|step| Step::from_plan_step(step, None)),
    );
    // The column lists are emptied, because the plan and the model may name the column differently.
    let list_changes = |steps: &[Step], column: &str| -> Vec<Step> {
        steps
            .iter()
            .filter_map(|step| {
                step.restrict_columns(|name| name == column)?
                    .with_columns(Vec::new())
            })
            .collect()
    };
    let mut columns = Vec::new();
    for (input, column) in &opened.inputs {
        let model_changes = list_changes(&opened.model.prepare, &input.column);
        if list_changes(&plan_steps, column)
            .iter()
            .any(|change| !model_changes.contains(change))
        {
            columns.push(column.clone());
        }
    }
    columns
}
