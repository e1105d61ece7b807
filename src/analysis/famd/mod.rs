//! Factor analysis of mixed data.

mod exports;
mod fit;
mod input;
pub mod options;
mod report;
mod results;
mod warnings;

use fit::VarianceOutOfRange;
use input::FamdInput;
use options::Famd;
use results::FamdResults;

use super::common::geometric::memory;
use super::context::{ChapterContext, Context};
use super::interface::Analysis;
use super::output::Exports;
use crate::data::Dataset;
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::document::ChapterBody;
use crate::results::{Findings, Structure, StructureTerms};

impl Analysis for Famd {
    const KIND: &'static str = "famd";
    const WARNINGS: &'static [WarningCode] = warnings::CODES;
    const TERMS: StructureTerms = StructureTerms::POINTS;

    type Results = FamdResults;

    fn validate(&self, dataset: &Dataset, context: &Context) -> Result<(), Faults> {
        FamdInput::read(self, dataset, context).map(drop)
    }

    fn fit(&self, dataset: &Dataset, context: &Context) -> Result<(FamdResults, Exports), Faults> {
        let input = FamdInput::read(self, dataset, context)?;
        let options = self.to_options();
        let active_levels = &input.coded.frequencies.active_levels;
        let mut fit = fit::fit_sample(
            options,
            &input.numeric,
            &input.coded.categories,
            active_levels,
            &input.sample,
        )
        .map_err(|VarianceOutOfRange| input::reject_variance(self))?;
        let row_width = input.numeric.len() + input.coded.categories.len().max(32);
        memory::check_result_cells(
            input.markers.labels.len(),
            fit.cloud.axis_count(),
            dataset.len(),
            row_width,
        )?;

        let named = input.markers.name_axes(&fit.compute_marker_coordinates());
        fit.cloud.reflect_axes(&named.signs);
        let axes = exports::build_fitted_axes(self, &fit, &input, named.labels, dataset, context);
        let (common, exports) =
            axes.into_results(dataset, input.selection, &input.supplements, &self.output);
        Ok((
            FamdResults::new(self, &fit, input.coded, named.diagnostics, common),
            exports,
        ))
    }

    fn list_warnings(&self, results: &FamdResults, context: &Context) -> Vec<Warning> {
        warnings::list_warnings(self, results, context)
    }

    fn write_chapter(&self, results: &FamdResults, context: ChapterContext) -> ChapterBody {
        report::write_chapter(self, results, context)
    }

    fn read_structure(findings: &Findings) -> Structure {
        results::read_structure(findings)
    }
}
