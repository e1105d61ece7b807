//! Exploratory factor analysis.

mod exports;
mod fit;
mod input;
pub mod options;
mod report;
mod results;
mod warnings;

use fit::Fitter;
use input::EfaInput;
use options::Efa;
use results::EfaResults;

use crate::analysis::context::{ChapterContext, Context};
use crate::analysis::interface::Analysis;
use crate::analysis::output::Exports;
use crate::data::Dataset;
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::document::ChapterBody;
use crate::results::{Findings, Structure, StructureTerms};

impl Analysis for Efa {
    const KIND: &'static str = "efa";
    const WARNINGS: &'static [WarningCode] = warnings::CODES;
    const TERMS: StructureTerms = StructureTerms::FACTORS;

    type Results = EfaResults;

    fn validate(&self, dataset: &Dataset, context: &Context) -> Result<(), Faults> {
        EfaInput::read(self, dataset, context.plan.data).map(drop)
    }

    fn fit(&self, dataset: &Dataset, context: &Context) -> Result<(EfaResults, Exports), Faults> {
        let options = self.to_options(context.plan.seed);
        let input = EfaInput::read(self, dataset, context.plan.data)?;
        let (prepared, wlsmv) = input.compute_matrix(self, &options)?;
        let answers = input.observed.get_answers();

        let fitter = Fitter {
            options: &options,
            prepared: &prepared,
            wlsmv: wlsmv.as_ref(),
        };
        let decision = fitter.decide_factor_count(answers, context.progress);
        input::check_solution_memory(self, answers, &fitter.list_factor_counts(&decision))?;
        let fit = fitter.fit(decision, answers, context.progress);

        let mut results = EfaResults::new(self, dataset, &input, prepared, fit);
        let exports = exports::build_exports(self, &input, &results, context)?;
        if let Some(scores) = &exports.scores {
            results.supplementary = input.supplements.compute_results(scores, &[]);
        }
        Ok((results, exports))
    }

    fn list_warnings(&self, results: &EfaResults, _context: &Context) -> Vec<Warning> {
        warnings::list_warnings(self, results)
    }

    fn write_chapter(&self, results: &EfaResults, context: ChapterContext) -> ChapterBody {
        report::write_chapter(self, results, context)
    }

    fn read_structure(findings: &Findings) -> Structure {
        results::read_structure(findings)
    }
}
