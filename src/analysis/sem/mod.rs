//! Confirmatory factor analysis and structural equation models: `kind = "cfa"`.

mod errors;
mod estimate;
mod exports;
mod fit;
mod fit_phrases;
mod input;
mod invariance_phrases;
mod naming;
pub mod options;
mod phrases;
mod report;
mod results;
mod rivals;
mod syntax;
mod warnings;

use input::rows::RowInput;
use input::specification::Specification;
use options::Cfa;
use results::SemResults;

use super::common::selection::Selection;
use super::common::supplementary::SupplementaryData;
use super::context::{ChapterContext, Context};
use super::interface::Analysis;
use super::output::Exports;
use crate::data::Dataset;
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::document::ChapterBody;
use crate::results::{Findings, Structure, StructureTerms};

impl Analysis for Cfa {
    const KIND: &'static str = "cfa";
    const WARNINGS: &'static [WarningCode] = warnings::CODES;
    const TERMS: StructureTerms = StructureTerms::FACTORS;

    type Results = SemResults;

    fn validate(&self, dataset: &Dataset, context: &Context) -> Result<(), Faults> {
        let selection = Selection::new(dataset, &self.common.filters, &self.supplementary.filters)?;
        SupplementaryData::new(&self.supplementary, dataset, &selection)?;
        // With `from`, the model is unknown until the exploratory analysis has run.
        if self.from.is_some() {
            return Ok(());
        }
        let specification = Specification::new(self, dataset, context)?;
        if context.plan.data.layout.is_matrix() {
            let moments = input::matrix::read_moments(context.plan.data, &specification, dataset)?;
            fit::build_likelihood(self.to_options(false), moments)
                .map_err(|error| errors::describe_moment_error(&specification, &error, None))?;
        } else {
            let rows = RowInput::read(self, &specification, dataset)?;
            exports::validate_exports(self, &specification, &rows, context)?;
        }
        Ok(())
    }

    fn fit(&self, dataset: &Dataset, context: &Context) -> Result<(SemResults, Exports), Faults> {
        let specification = Specification::new(self, dataset, context)?;
        if context.plan.data.layout.is_matrix() {
            estimate::estimate_from_matrix(self, specification, dataset, context)
        } else {
            estimate::estimate_from_rows(self, specification, dataset, context)
        }
    }

    fn list_warnings(&self, results: &SemResults, _context: &Context) -> Vec<Warning> {
        warnings::list_warnings(self, results)
    }

    fn write_chapter(&self, results: &SemResults, context: ChapterContext) -> ChapterBody {
        report::write_chapter(self, results, context)
    }

    fn read_structure(findings: &Findings) -> Structure {
        results::read_structure(findings)
    }
}
