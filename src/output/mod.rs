//! Writes the outputs of a run to a directory, and a score file by itself.

mod checksum;
mod directory;
mod manifest;
mod score;
mod score_csv;
mod staging;
mod standalone_file;
mod transaction;

use std::io::Write;
use std::path::Path;

pub use directory::OutputFolder;
use manifest::{MODEL_SUFFIX, SCORES_DIRECTORY};
pub use score::{Scored, score};
use transaction::Transaction;

use crate::diagnostic::{Fault, Warning};
use crate::engine::{Run, list_input_files};
use crate::progress::{Progress, Silent};
use crate::render;
use crate::results::diff::Tolerance;
use crate::saved_model::Model;

/// Returns the names of the model files in `directory` that are unreadable, or that score
/// differently from `models`.
pub fn list_stale_models(models: &[Model], directory: &Path, tolerance: Tolerance) -> Vec<String> {
    let get_scoring_parts = |model: &Model| {
        serde_json::json!([model.prepare, model.axes, model.scoring, model.clusters])
    };
    let mut stale_files = Vec::new();
    for model in models {
        let file_name = format_model_file_name(model);
        let path = directory.join(&file_name);
        let is_current = |stored: Model| {
            tolerance.accepts_json(&get_scoring_parts(&stored), &get_scoring_parts(model))
        };
        if path.exists() && !Model::read(&path).is_ok_and(is_current) {
            stale_files.push(file_name);
        }
    }
    stale_files
}

impl Run {
    /// Writes the outputs to `directory`, as the `run` command does.
    pub fn save(&mut self, directory: impl AsRef<Path>) -> Result<(), Fault> {
        self.write(
            &OutputFolder::open(directory.as_ref(), &self.checked.file)?,
            &Silent,
        )
    }

    /// The names of the model files in `directory` that are unreadable, or that score differently
    /// from this run's.
    pub fn stale_models(&self, directory: &Path, tolerance: Tolerance) -> Vec<String> {
        list_stale_models(&self.models, directory, tolerance)
    }

    /// Writes the reports, the scores and `results.json`. The previous outputs stay intact until
    /// all are staged.
    pub fn write(
        &mut self,
        directory: &OutputFolder,
        progress: &dyn Progress,
    ) -> Result<(), Fault> {
        progress.begin("Writing the report", 0);
        let loaded = &self.checked.loaded;
        let mut files = render::render_files(
            &self.document,
            &self.results,
            &loaded.plan.report.formats,
            &loaded.theme,
        )?;
        files.extend(
            self.models
                .iter()
                .map(|model| (format_model_file_name(model), model.to_json().into())),
        );

        let mut transaction = Transaction::begin(directory, &self.checked.file)?;
        for (file, bytes) in files {
            transaction.stage_file(&file, |writer| writer.write_all(&bytes))?;
        }
        let id_column = loaded.plan.data.id.as_ref().map(|id| id.as_str());
        for (analysis, scores) in &self.scores {
            let file = format!("{SCORES_DIRECTORY}/{analysis}.csv");
            transaction.stage_file(&file, |writer| {
                score_csv::write_scores(writer, scores, &loaded.dataset, id_column, progress)
            })?;
        }
        let inputs = Vec::from_iter(list_input_files(&self.checked.file, &loaded.plan));
        self.output_warnings = transaction.commit(&mut self.results, &inputs)?;
        Ok(())
    }

    /// Warnings about the earlier outputs that the last [`Run::write`] kept or backed up, because
    /// they may have edits.
    pub fn output_warnings(&self) -> &[Warning] {
        &self.output_warnings
    }
}

fn format_model_file_name(model: &Model) -> String {
    format!("{}{MODEL_SUFFIX}", model.name)
}
