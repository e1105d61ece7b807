//! Principal component analysis.

mod exports;
mod fit;
mod input;
pub mod options;
mod report;
mod results;
mod warnings;

use fit::PcaFit;
use input::PcaInput;
use options::Pca;
use results::PcaResults;

use super::context::{ChapterContext, Context};
use super::interface::Analysis;
use super::output::Exports;
use crate::data::Dataset;
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::document::ChapterBody;
use crate::results::{Findings, Structure, StructureTerms};

impl Analysis for Pca {
    const KIND: &'static str = "pca";
    const WARNINGS: &'static [WarningCode] = warnings::CODES;
    const TERMS: StructureTerms = StructureTerms {
        axis: "component",
        member: "variable",
        value: "loading",
    };

    type Results = PcaResults;

    fn validate(&self, dataset: &Dataset, context: &Context) -> Result<(), Faults> {
        PcaInput::read(self, dataset, context).map(drop)
    }

    fn fit(&self, dataset: &Dataset, context: &Context) -> Result<(PcaResults, Exports), Faults> {
        let input = PcaInput::read(self, dataset, context)?;
        let options = self.to_options(context.plan.seed);
        let axes = input.decompose_matrix(options.correlation)?;
        let prepared = input.prepare_matrix(&axes)?;
        let decision = axes.decide_count(
            &options,
            input.observed.get_answers(),
            prepared.as_ref(),
            context.progress,
        );
        drop(prepared);
        input.check_result_memory(axes.count_fitted_components(&options, &decision), dataset)?;
        let fit = PcaFit::new(axes, decision, &options);
        Ok(PcaResults::new(
            input,
            fit,
            dataset,
            context.needs_model(&self.common),
        ))
    }

    fn list_warnings(&self, results: &PcaResults, _context: &Context) -> Vec<Warning> {
        warnings::list_warnings(self, results)
    }

    fn write_chapter(&self, results: &PcaResults, context: ChapterContext) -> ChapterBody {
        report::write_chapter(self, results, context)
    }

    fn read_structure(findings: &Findings) -> Structure {
        results::read_structure(findings)
    }
}
