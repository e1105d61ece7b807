//! Parses a plan, and reads, prepares and validates its data. It continues past an error where it
//! can, so that all errors are reported together.

use std::path::PathBuf;

use super::models::{open_models, uses_models};
use crate::analysis::common::models::{ModelRegistry, resolve_model_path};
use crate::analysis::common::report::questions::mark_reversed_items;
use crate::analysis::outline::Outline;
use crate::data::prepare::Change;
use crate::data::resolver::ColumnResolver;
use crate::data::validate::{ColumnUsage, DataValidator, context};
use crate::data::{Dataset, Reading, Source, list_data_files, prepare, validate};
use crate::diagnostic::{Faults, Warning};
use crate::plan::{PartialPlan, Plan, PlanFile};
use crate::progress::Progress;
use crate::render::Theme;

pub struct LoadedPlan {
    /// The plan, with every default and column list resolved.
    pub plan: Plan,
    pub theme: Theme,
    pub dataset: Dataset,
    pub reading: Reading,
    pub changes: Vec<Change>,
    pub warnings: Vec<Warning>,
    pub models: ModelRegistry,
    /// The indexes of the analyses that can be validated against the data now: those without errors
    /// whose columns all exist.
    pub checkable_indexes: Vec<usize>,
}

/// Appends every error to `faults`, and returns `None` if the data cannot be prepared.
pub fn load_plan(
    file: &PlanFile,
    progress: &dyn Progress,
    faults: &mut Faults,
) -> Option<LoadedPlan> {
    let PartialPlan {
        mut plan,
        unresolved_columns,
        invalid_spans,
        is_data_valid,
    } = file.parse(faults)?;
    let theme = Theme::read(file.folder(), &plan.report, faults);
    let initial_fault_count = faults.len();
    let data = plan.data.clone();
    data.validate(faults);
    let source = faults.absorb_result(Source::open(file.folder(), &data))?;

    let mut resolver = ColumnResolver::with_unreadable_columns(
        &data,
        source.list_columns(),
        unresolved_columns.clone(),
        source.list_unreadable_columns(),
    );
    resolver.resolve_optional(&mut plan.data.drop_straight_lines, &[]);
    for step in &mut plan.prepare {
        resolver.section_span = step.span;
        step.value.resolve_keys(&mut resolver);
    }
    let can_prepare =
        is_data_valid && faults.len() == initial_fault_count && resolver.faults.is_empty();
    resolver.end_preparation();
    let mut checkable_indexes = Vec::new();
    for index in 0..plan.analysis.len() {
        let state = (resolver.faults.len(), resolver.count_analysis_column_uses());
        resolver.is_valid = !plan.analysis[index]
            .span
            .is_some_and(|span| invalid_spans.contains(&span));
        plan.resolve_analysis(index, &mut resolver);
        if resolver.is_valid
            && unresolved_columns.is_empty()
            && state == (resolver.faults.len(), resolver.count_analysis_column_uses())
        {
            checkable_indexes.push(index);
        }
    }
    let mut models = open_models(&plan, file.folder(), source.list_columns(), &mut resolver);
    faults.absorb_result(std::mem::take(&mut resolver.faults).into_result(()));
    if !can_prepare {
        return None;
    }

    let (as_read, mut reading) =
        faults.absorb_result(source.read(|column| resolver.is_used(column), progress))?;
    let mut dataset = as_read.clone();
    context::attach_context(&mut dataset, &data, file.folder());
    reading.screened = faults.absorb_result(validate::screen_rows(&mut dataset, &plan.data))?;
    let changes = faults.absorb_result(prepare::apply_steps(
        &plan.prepare,
        &plan.data,
        plan.seed,
        &mut dataset,
    ))?;
    let outlines = plan.build_outlines();
    let items = outlines
        .iter()
        .map(|outline| outline.items().iter().map(|item| item.as_str()).collect())
        .collect();
    let validator = DataValidator {
        data: &plan.data,
        steps: &plan.prepare,
        syntax: file.syntax(),
        as_read: &as_read,
        prepared: &dataset,
        changes: &changes,
        items,
        analyses: outlines.iter().map(describe_column_usage).collect(),
    };
    faults.absorb_result(validator.reject_invalid_data())?;
    let warnings = plan
        .report
        .language
        .with_locale(|| [reading.list_warnings(), validator.list_warnings()].concat());
    mark_reversed_items(&mut dataset.labels, &plan.prepare);
    models.raw_dataset = uses_models(&plan).then_some(as_read);
    Some(LoadedPlan {
        plan,
        theme,
        dataset,
        reading,
        changes,
        warnings,
        models,
        checkable_indexes,
    })
}

/// Iterates over the files that a plan reads, other than itself. Patterns are expanded again.
pub fn list_input_files(file: &PlanFile, plan: &Plan) -> impl Iterator<Item = PathBuf> {
    let data = list_data_files(file.folder(), &plan.data.path)
        .into_iter()
        .flatten()
        .map(|path| path.value);
    let models = plan
        .build_outlines()
        .into_iter()
        .filter_map(|outline| outline.saved_model);
    let models = models.map(|path| resolve_model_path(file.folder(), path));
    data.chain(models).chain(
        plan.report
            .list_custom_files()
            .map(|path| file.folder().join(&**path)),
    )
}

fn describe_column_usage<'a>(outline: &Outline<'a>) -> ColumnUsage<'a> {
    ColumnUsage {
        active_categorical: outline.categorical_variables.clone(),
        active_numeric: outline.numeric_variables.clone(),
        supplementary_categorical: &outline.supplementary.categorical,
        supplementary_numeric: &outline.supplementary.numeric,
        filters: &outline.keys.filters,
        supplementary_filters: &outline.supplementary.filters,
        treats_missing_as_level: outline.treats_missing_as_level,
    }
}
