//! Multiple correspondence analysis.

mod exports;
mod fit;
mod input;
pub mod options;
mod report;
mod results;
mod warnings;

use input::McaInput;
use options::Mca;
use results::{BurtStorage, McaResults};

use super::common::categorical::coding::CodedVariables;
use super::common::geometric::memory;
use super::context::{ChapterContext, Context};
use super::interface::Analysis;
use super::output::Exports;
use crate::data::Dataset;
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::document::ChapterBody;
use crate::results::{Findings, Structure, StructureTerms};

impl Analysis for Mca {
    const KIND: &'static str = "mca";
    const WARNINGS: &'static [WarningCode] = warnings::CODES;
    const TERMS: StructureTerms = StructureTerms::POINTS;

    type Results = McaResults;

    fn validate(&self, dataset: &Dataset, _context: &Context) -> Result<(), Faults> {
        McaInput::read(self, dataset).map(drop)
    }

    fn fit(&self, dataset: &Dataset, context: &Context) -> Result<(McaResults, Exports), Faults> {
        let input = McaInput::read(self, dataset)?;
        let CodedVariables {
            categories,
            frequencies,
            ..
        } = &input.coded;
        let options = self.to_options(BurtStorage::new(self, frequencies) == BurtStorage::Stored);
        let mut fit = fit::fit_sample(
            options,
            categories,
            &frequencies.active_levels,
            &input.sample,
        );
        let axis_count = fit.cloud.axis_count();
        memory::check_result_cells(
            frequencies.labels.len(),
            axis_count,
            dataset.len(),
            categories.len().max(32),
        )?;
        let missingness_axes = fit.find_missingness_axes(&frequencies.missing_levels);
        input.reject_missingness_axes(self, dataset, &missingness_axes)?;

        // A marker can also name an axis that was dropped.
        let named = input.markers.name_axes(&fit.compute_marker_coordinates());
        fit.cloud.reflect_axes(&named.signs[..axis_count]);
        let axes = exports::build_fitted_axes(
            self,
            &fit,
            &input,
            &named.labels[..axis_count],
            dataset,
            context,
        );
        let (common, exports) =
            axes.into_results(dataset, input.selection, &input.supplements, &self.output);
        Ok((
            McaResults::new(self, &fit, input.coded, named, &missingness_axes, common),
            exports,
        ))
    }

    fn list_warnings(&self, results: &McaResults, context: &Context) -> Vec<Warning> {
        warnings::list_warnings(self, results, context)
    }

    fn write_chapter(&self, results: &McaResults, context: ChapterContext) -> ChapterBody {
        report::write_chapter(self, results, context)
    }

    fn read_structure(findings: &Findings) -> Structure {
        results::read_structure(findings)
    }

    fn create_findings(&self, results: &McaResults) -> Findings {
        let mut findings = Findings::new(Self::KIND);
        if results.burt_storage == BurtStorage::TooLarge {
            findings.omitted_tables.push(results::BURT.key.to_owned());
        }
        findings
    }
}
