//! Opens the models that a plan reads, and validates those that it saves.

use std::path::Path;

use super::save::validate_savable;
use crate::analysis::common::models::ModelRegistry;
use crate::data::resolver::ColumnResolver;
use crate::plan::Plan;

/// `columns` are those of the data files. Marks the inputs of each model as used in `resolver`, and
/// reports errors to it.
pub fn open_models(
    plan: &Plan,
    plan_directory: &Path,
    columns: &[String],
    resolver: &mut ColumnResolver,
) -> ModelRegistry {
    let mut registry = ModelRegistry::default();
    let outlines = plan.build_outlines();
    for (entry, outline) in plan.analysis.iter().zip(&outlines) {
        let result = entry
            .as_dyn()
            .open_saved_model(plan_directory, &plan.data, columns);
        if let Some(opened) = resolver.faults.absorb_result(result).flatten() {
            for (_, column) in &opened.inputs {
                resolver.require_column(&column.clone().into());
            }
            registry.opened.insert(outline.name().to_owned(), opened);
        }
        if let Some(key) = outline.save_model
            && let Err(error) = validate_savable(outline, plan.build_view(&outlines))
        {
            resolver.faults.push(error.with_span(key.span));
        }
    }
    registry
}

/// Whether `plan` reads or saves a model, and so needs `ModelRegistry::raw_dataset`.
pub fn uses_models(plan: &Plan) -> bool {
    plan.build_outlines()
        .iter()
        .any(|outline| outline.saved_model.is_some() || outline.save_model.is_some())
}
