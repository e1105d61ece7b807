//! Builds a model from the exports of an analysis and from how its data was read and prepared.

use rayon::prelude::*;

use crate::analysis::common::models::{Fitted, check_score_memory};
use crate::analysis::context::{Context, PlanView};
use crate::analysis::outline::{Outline, find_outline};
use crate::analysis::output::AnalysisOutput;
use crate::config::spanned::{Literals, Name};
use crate::data::options::Layout;
use crate::data::prepare::options::Step;
use crate::data::{Dataset, Note, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults, Warning, WarningCode, WarningList};
use crate::i18n::{quote_name, tr};
use crate::saved_model::{
    self, CachedScores, Input, Kind, Model, Range, ReadingConventions, SampleSummary, Scoring,
};

/// The columns that the scores of `outline` can depend on. The list may also hold names of factors.
fn list_scored_columns<'a>(outline: &Outline<'a>, analyses: &[Outline<'a>]) -> Vec<&'a Name> {
    match outline
        .score_source
        .map(|from| find_outline(analyses, from))
    {
        Some(Some(source)) if !source.is_clustering => list_scored_columns(source, analyses),
        Some(_) => Vec::new(),
        None => [
            outline.list_active_variables(),
            outline.other_scored_columns.clone(),
        ]
        .concat(),
    }
}

/// The columns that new data cannot have, each with the reason.
fn list_unavailable_columns<'a>(plan: PlanView<'a>) -> Vec<(&'a Name, &'static str)> {
    let mut columns = Vec::new();
    if let Some(id) = &plan.data.id {
        columns.push((id, "holds the ids, and a model must not store them"));
    }
    if let Some(source) = &plan.data.source {
        columns.push((
            source,
            "names the fitted files, and new data has other file names",
        ));
    }
    for step in plan.prepare {
        if let Step::Split(split) = &**step {
            columns.push((&split.into, "is a random split of the fitted rows only"));
        }
    }
    for column in plan
        .analyses
        .iter()
        .filter_map(|outline| outline.added_column)
    {
        columns.push((
            column,
            "comes from another analysis, and new data does not have it",
        ));
    }
    columns
}

/// Rejects `save_model` where the model could not score new rows.
pub(super) fn validate_savable(outline: &Outline, plan: PlanView) -> Result<(), Fault> {
    if plan.data.layout.is_matrix() {
        let message = "`save_model` needs data with a row for each person: a matrix has no means \
                       to score new rows by";
        return Err(Fault::new(ErrorCode::NeedsRows, message)
            .with_help("remove it, or analyse the raw answers"));
    }
    if outline.axis_names.is_empty() && outline.axis_prefix.is_none() {
        let message =
            "`save_model` has no effect in a model without factors, which gives no scores";
        return Err(Fault::new(ErrorCode::UnusedKey, message).with_help("remove it"));
    }
    let steps = Vec::from_iter(
        plan.prepare
            .iter()
            .filter_map(|step| saved_model::Step::from_plan_step(step, None)),
    );
    let variables = Vec::from_iter(
        list_scored_columns(outline, plan.analyses)
            .into_iter()
            .map(|name| name.as_str()),
    );
    let (_, dependencies) = saved_model::select_required_steps(&steps, &variables);
    for (column, reason) in list_unavailable_columns(plan) {
        if dependencies.contains(column.as_str()) {
            let message = format!(
                "this model cannot be saved: it depends on {}, which {reason}",
                quote_name(column)
            );
            return Err(Fault::new(ErrorCode::UnsavableModel, message)
                .with_help("make that column supplementary, or remove `save_model`"));
        }
    }
    Ok(())
}

/// Returns the model of an analysis with `save_model = true`. If the analysis has no scores, or the
/// model would disclose a small group, adds a warning to `output` and returns `None`.
pub fn build_model(
    outline: &Outline,
    output: &mut AnalysisOutput,
    dataset: &Dataset,
    context: &Context,
) -> Result<Option<Model>, Faults> {
    if outline.save_model.is_none() {
        return Ok(None);
    }
    let (Some(fitted), Some(scores)) = (&output.exports.fitted, &output.exports.scores) else {
        output
            .findings
            .warnings
            .push(context.plan.language.with_locale(warn_of_missing_scores));
        return Ok(None);
    };
    if output.findings.warnings.has_code(WarningCode::SmallCluster) {
        output
            .findings
            .warnings
            .push(context.plan.language.with_locale(warn_of_disclosive_centre));
        return Ok(None);
    }
    let (axis_outline, axis_exports, clusters) = match (outline.score_source, fitted) {
        (Some(from), Fitted::Clusters(clusters)) => {
            let source = find_outline(context.plan.analyses, from)
                .expect("`from` names an earlier analysis");
            (
                source,
                &context.earlier[source.name()].exports,
                clusters.clone(),
            )
        }
        _ => (outline, &output.exports, Vec::new()),
    };
    let axis_scores = axis_exports
        .scores
        .as_ref()
        .expect("the source of a model's axes has scores");
    let opened = context.models.opened.get(axis_outline.name());
    let kind = serde_json::from_value(outline.kind.into())
        .expect("every kind that saves a model is a `Kind`");
    let base_model = match (opened, &axis_exports.fitted) {
        (Some(opened), _) => opened.model.clone(),
        (None, Some(Fitted::Axes(scoring))) => {
            build_base_model(kind, scoring, &axis_scores.axes, dataset, context)
        }
        (None, _) => unreachable!("the source of a model's axes exports `Fitted::Axes`"),
    };
    let mut model = Model {
        format: saved_model::FORMAT,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        name: outline.name().to_owned(),
        kind,
        level_scale: output.exports.level_scale.clone(),
        clusters,
        ..base_model
    };

    let sample = &scores.fitted;
    check_score_memory(dataset.len(), model.axes.len())?;
    let row_scores = CachedScores::new(
        &axis_scores.projection.project_rows(&sample.rows),
        &sample.rows,
        dataset.len(),
    );
    let prepared = match opened {
        Some(opened) => &opened.add_variables(dataset, &axis_outline.keys.filters, context)?,
        None => dataset,
    };
    let min_group_size = outline.supplementary.min_group_size();
    model.conceal_rare_answers(prepared, sample, min_group_size);
    model.fitted = model.summarize_sample(prepared, &row_scores, sample, min_group_size)?;
    Ok(Some(model))
}

/// A model with `scoring` and the inputs, steps and ranges that it depends on. The caller fills in
/// the other fields.
fn build_base_model(
    kind: Kind,
    scoring: &Scoring,
    axes: &[String],
    dataset: &Dataset,
    context: &Context,
) -> Model {
    let data = context.plan.data;
    let raw_dataset = context.models.get_raw_dataset();
    let steps = context.plan.prepare.iter().zip(context.changes);
    let steps = Vec::from_iter(
        steps.filter_map(|(step, change)| saved_model::Step::from_plan_step(step, Some(change))),
    );
    let (prepare, dependencies) =
        saved_model::select_required_steps(&steps, &scoring.list_variables(true));
    let columns = Vec::from_iter(
        raw_dataset
            .iter_names()
            .filter(|column| dependencies.contains(column)),
    );

    let step_inputs = prepare
        .iter()
        .filter(|step| step.get_added_column().is_some())
        .flat_map(saved_model::Step::get_input_columns);
    let numeric: foldhash::HashSet<&str> = step_inputs
        .map(String::as_str)
        .chain(scoring.list_numeric_variables())
        .collect();
    // A table of counts has no ranges, because 99 is a valid count.
    let bounded = columns
        .par_iter()
        .filter(|column| *data.layout == Layout::Rows && numeric.contains(**column));
    let describe_input = |column: &&str| {
        Input::from_column(
            column,
            raw_dataset.get_column(column),
            data,
            context.reading,
        )
    };
    Model {
        format: saved_model::FORMAT,
        version: String::new(),
        name: String::new(),
        kind,
        reading: describe_conventions(&columns, context),
        inputs: columns.par_iter().map(describe_input).collect(),
        ranges: bounded
            .filter_map(|column| Range::from_column(column, dataset.get_column(column)))
            .collect(),
        prepare,
        axes: axes.to_vec(),
        scoring: scoring.clone(),
        level_scale: Vec::new(),
        clusters: Vec::new(),
        fitted: SampleSummary::default(),
    }
}

fn describe_conventions(columns: &[&str], context: &Context) -> ReadingConventions {
    let data = context.plan.data;
    let file = &context.reading.files[0];
    let raw_dataset = context.models.get_raw_dataset();
    let list_codes = |codes: &Literals| codes.iter().map(|code| code.0.clone()).collect();
    let (encoding, delimiter) = file.format.get_text_dialect().unzip();
    let has_fractions = || {
        columns.iter().any(|column| {
            raw_dataset
                .get_column(column)
                .count_cells(Value::is_fraction)
                > 0
        })
    };
    let decimal = match data.decimal.as_deref() {
        Some(mark) => Some(char::from(mark.to_byte())),
        None if file.notes.contains(&Note::DecimalCommas) => Some(','),
        None => (delimiter.is_some() && has_fractions()).then_some('.'),
    };
    ReadingConventions {
        id: data.id.as_deref().cloned(),
        id_headers: data
            .id
            .iter()
            .flat_map(|id| Input::list_source_headers(id, data))
            .collect(),
        missing_codes: list_codes(&data.missing_codes),
        not_missing: list_codes(&data.not_missing),
        delimiter,
        decimal,
        encoding: encoding.cloned(),
    }
}

fn warn_of_missing_scores() -> Warning {
    let message = tr!("No model was saved, because the analysis gives no scores.");
    let advice = tr!("Make the analysis keep at least one axis, with scores that can be computed.");
    Warning::new(WarningCode::NoModel, Vec::new(), message, advice)
}

fn warn_of_disclosive_centre() -> Warning {
    let message = tr!(
        "No model was saved, because the centre of a small cluster would give away its people's \
         scores."
    );
    let advice = tr!(
        "Correct or leave out their rows, ask for fewer clusters, or lower `min_group_size` under \
         `supplementary`."
    );
    Warning::new(WarningCode::NoModel, Vec::new(), message, advice)
}
