//! Correspondence analysis.

mod exports;
mod fit;
mod input;
pub mod options;
mod report;
mod results;
mod warnings;

use input::CaInput;
use options::Ca;
use results::CaResults;

use super::common::supplementary::SupplementaryData;
use super::context::{ChapterContext, Context};
use super::interface::Analysis;
use super::output::Exports;
use crate::data::Dataset;
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::document::ChapterBody;
use crate::results::{Findings, Structure, StructureTerms};

impl Analysis for Ca {
    const KIND: &'static str = "ca";
    const WARNINGS: &'static [WarningCode] = warnings::CODES;
    const TERMS: StructureTerms = StructureTerms::POINTS;

    type Results = CaResults;

    fn validate(&self, dataset: &Dataset, context: &Context) -> Result<(), Faults> {
        let input = CaInput::read(self, dataset, context)?;
        SupplementaryData::new(
            &self.supplementary.select_numeric(),
            dataset,
            &input.selection,
        )
        .map(drop)
    }

    fn fit(&self, dataset: &Dataset, context: &Context) -> Result<(CaResults, Exports), Faults> {
        let input = CaInput::read(self, dataset, context)?;
        let supplementary = self.supplementary.select_numeric();
        let supplements = SupplementaryData::new(&supplementary, dataset, &input.selection)?;
        let fit = input.tabulation.table.decompose_table(self.to_options());
        input.check_result_memory(fit.rows.axis_count(), dataset)?;
        Ok(CaResults::new(
            input,
            fit,
            &supplements,
            dataset,
            context.needs_model(&self.common),
        ))
    }

    fn list_warnings(&self, results: &CaResults, context: &Context) -> Vec<Warning> {
        warnings::list_warnings(self, results, context)
    }

    fn write_chapter(&self, results: &CaResults, context: ChapterContext) -> ChapterBody {
        report::write_chapter(self, results, context)
    }

    fn read_structure(findings: &Findings) -> Structure {
        results::read_structure(findings)
    }
}
