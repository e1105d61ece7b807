//! Scores a new wave with a saved model, and compares it with the fitted sample. No parameter is
//! estimated.

mod exports;
mod fit;
mod input;
pub mod options;
mod report;
mod results;
mod warnings;

use input::WaveInput;
use options::Saved;
use results::WaveResults;

use super::common::models::check_score_memory;
use super::context::{ChapterContext, Context};
use super::interface::Analysis;
use super::output::Exports;
use crate::config::spanned::get_keyword;
use crate::data::Dataset;
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::document::ChapterBody;
use crate::results::{Findings, Structure, StructureTerms};

impl Analysis for Saved {
    const KIND: &'static str = "saved_model";
    const WARNINGS: &'static [WarningCode] = warnings::CODES;
    const TERMS: StructureTerms = StructureTerms::POINTS;

    type Results = WaveResults;

    fn validate(&self, dataset: &Dataset, context: &Context) -> Result<(), Faults> {
        // If the model could not be opened, that error has already been reported.
        let Some(opened) = context.models.opened.get(self.common.name.as_str()) else {
            return Ok(());
        };
        WaveInput::read(self, opened, dataset, context).map(drop)
    }

    fn fit(&self, dataset: &Dataset, context: &Context) -> Result<(WaveResults, Exports), Faults> {
        let opened = &context.models.opened[self.common.name.as_str()];
        let input = WaveInput::read(self, opened, dataset, context)?;
        check_score_memory(dataset.len(), opened.model.axes.len())?;
        let options = self.to_options();
        let fit = fit::fit_sample(&options, &input, &input.selection.active)
            .map_err(|error| input::describe_fit_error(error, self, &input))?;
        let exports = exports::build_exports(self, &input, &fit);
        Ok((WaveResults::new(&options, input, fit, dataset), exports))
    }

    fn list_warnings(&self, results: &WaveResults, _context: &Context) -> Vec<Warning> {
        warnings::list_warnings(self, results)
    }

    fn write_chapter(&self, results: &WaveResults, context: ChapterContext) -> ChapterBody {
        report::write_chapter(self, results, context)
    }

    fn read_structure(findings: &Findings) -> Structure {
        results::read_structure(findings)
    }

    fn create_findings(&self, results: &WaveResults) -> Findings {
        Findings {
            saved_model: Some(results.model_file.clone()),
            ..Findings::new(&get_keyword(&results.kind))
        }
    }
}
