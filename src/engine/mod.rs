//! Orders the steps of a run: check everything, then estimate, then write.

mod comparison;
mod descriptives;
pub mod estimate;
mod expectations;
pub mod init;
mod load;
mod method;
pub mod models;
mod repeated_ids;

use crate::results::Expectation;
use std::path::PathBuf;

use descriptives::Descriptives;
use estimate::Estimates;
use indexmap::IndexMap;
use load::LoadedPlan;
pub use load::list_input_files;
pub use method::Method;
pub use models::score::ScoreOptions;

use crate::analysis::common::report::data;
use crate::analysis::context::Context;
use crate::analysis::output::Scores;
use crate::diagnostic::{Faults, Warning};
use crate::document::Document;
use crate::plan::PlanFile;
use crate::progress::{Progress, Silent};
use crate::results::Results;
use crate::saved_model::Model;

/// A plan that has passed every check, with its data read and prepared.
pub struct Checked {
    pub(crate) file: PlanFile,
    pub(crate) loaded: LoadedPlan,
}

/// A finished run, whose outputs are not written yet.
pub struct Run {
    /// The results of every analysis.
    pub results: Results,
    pub(crate) document: Document,
    pub(crate) scores: Vec<(String, Scores)>,
    pub(crate) models: Vec<Model>,
    pub(crate) failures: Vec<(String, Expectation)>,
    pub(crate) checked: Checked,
    pub(crate) output_warnings: Vec<Warning>,
}

/// Reads a plan, checks it and runs it. Nothing is written until [`Run::save`].
///
/// A failed expectation is not an error: [`Results::failures`] lists those.
pub fn run(plan: impl Into<PathBuf>) -> Result<Run, Faults> {
    Checked::new(&PlanFile::read(plan)?, &Silent)?.run(&Silent)
}

impl Checked {
    /// Validates a plan against its data, and returns all errors together.
    pub fn new(file: &PlanFile, progress: &dyn Progress) -> Result<Self, Faults> {
        let mut faults = Faults::default();
        let Some(loaded) = load::load_plan(file, progress, &mut faults) else {
            return Err(faults.into_sorted_by_span());
        };
        let outlines = loaded.plan.build_outlines();
        let context = Context {
            plan: loaded.plan.build_view(&outlines),
            syntax: file.syntax(),
            reading: &loaded.reading,
            changes: &loaded.changes,
            earlier: &IndexMap::new(),
            models: &loaded.models,
            writes_report: false,
            progress,
        };
        for &index in &loaded.checkable_indexes {
            let keys = outlines[index].keys;
            // Only the data can tell whether a level in `loads_on` exists, and the validation of
            // markers does so.
            let mut entry = loaded.plan.analysis[index].value.clone();
            if let Some(names) = entry.as_dyn_mut().level_markers_mut() {
                names.0.extend(
                    keys.expect
                        .claims
                        .loads_on
                        .iter()
                        .map(|(axis, levels)| (axis.clone(), levels.to_vec())),
                );
            }
            let result = entry.as_dyn().validate_dyn(&loaded.dataset, &context);
            faults.absorb_result(result.map_err(|errors| errors.with_span(keys.name.span)));
        }
        faults.into_sorted_by_span().into_result(Self {
            file: file.clone(),
            loaded,
        })
    }

    /// The plan as TOML, with every default and column list filled in.
    pub fn listing(&self) -> String {
        // An analysis that reads a column added by another keeps `auto`, because its rows are not
        // known yet.
        let LoadedPlan {
            plan,
            dataset,
            checkable_indexes,
            ..
        } = &self.loaded;
        let mut resolved = plan.clone();
        for &index in checkable_indexes {
            resolved.analysis[index]
                .value
                .as_dyn_mut()
                .resolve_data_defaults(dataset, &plan.data);
        }
        resolved.format_listing()
    }

    /// The number of rows that were read, and the number left after `prepare`.
    pub fn rows(&self) -> (usize, usize) {
        (self.loaded.reading.rows, self.loaded.dataset.len())
    }

    /// Likely mistakes in the data.
    pub fn warnings(&self) -> &[Warning] {
        &self.loaded.warnings
    }

    /// Runs the analyses in order.
    pub fn run(mut self, progress: &dyn Progress) -> Result<Run, Faults> {
        let descriptives = Descriptives::from_dataset(&self.loaded.plan.data, &self.loaded.dataset);
        let Estimates {
            results,
            chapters,
            scores,
            models,
            failures,
        } = self.estimate_analyses(true, progress)?;
        let LoadedPlan {
            plan,
            reading,
            changes,
            warnings,
            ..
        } = &self.loaded;
        let document = plan.report.language.with_locale(|| {
            let data =
                data::write_data_chapter(&plan.data, &plan.prepare, reading, changes, warnings);
            let title = plan.title.clone().unwrap_or_else(|| self.file.stem());
            Document::assemble(
                title,
                plan.format_redacted_listing(),
                data,
                chapters,
                descriptives.build_section(),
            )
        });
        Ok(Run {
            results,
            document,
            scores,
            models,
            failures,
            checked: self,
            output_warnings: Vec::new(),
        })
    }
}
