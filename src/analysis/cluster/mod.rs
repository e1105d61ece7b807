//! Hierarchical clustering on the scores of an earlier analysis.

mod description;
mod exports;
mod fit;
mod input;
pub mod options;
mod report;
mod results;
mod warnings;

use description::Description;
use exports::Assignment;
use input::ClusterInput;
use options::Cluster;
use results::ClusterResults;

use super::common::selection::Selection;
use super::common::supplementary::SupplementaryData;
use super::context::{ChapterContext, Context};
use super::interface::Analysis;
use super::output::Exports;
use crate::data::Dataset;
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::document::ChapterBody;
use crate::results::{Findings, Structure, StructureTerms};

impl Analysis for Cluster {
    const KIND: &'static str = "cluster";
    const WARNINGS: &'static [WarningCode] = warnings::CODES;
    const TERMS: StructureTerms = StructureTerms {
        axis: "cluster",
        member: "marker",
        value: "test value",
    };

    type Results = ClusterResults;

    fn validate(&self, dataset: &Dataset, _context: &Context) -> Result<(), Faults> {
        let selection = Selection::new(dataset, &self.common.filters, &self.supplementary.filters)?;
        SupplementaryData::new(&self.supplementary, dataset, &selection).map(drop)
    }

    fn fit(
        &self,
        dataset: &Dataset,
        context: &Context,
    ) -> Result<(ClusterResults, Exports), Faults> {
        self.validate(dataset, context)?;
        let input = ClusterInput::read(self, dataset, context)?;
        let options = self.to_options(context.plan.seed);
        let fit = fit::fit_sample(options, &*input.scores.projection, &input.selection.active)
            .map_err(|error| input::reject_too_few_points(self, error))?;

        let assignment = Assignment::new(&fit, &input, dataset);
        let description = Description::new(self, &input, &assignment, dataset, context)?;
        let named = description.name_clusters(&self.output.names, fit.solution.sizes.len())?;
        let exports = assignment.build_exports(self, &fit, &input, &named.labels);
        let plot_input = input.build_plot_input(assignment.categories, named.labels.len());
        Ok((
            ClusterResults::new(self, fit, description, named, input.source, plot_input),
            exports,
        ))
    }

    fn list_warnings(&self, results: &ClusterResults, _context: &Context) -> Vec<Warning> {
        warnings::list_warnings(self, results)
    }

    fn write_chapter(&self, results: &ClusterResults, context: ChapterContext) -> ChapterBody {
        report::write_chapter(self, results, context)
    }

    fn read_structure(findings: &Findings) -> Structure {
        results::read_structure(findings)
    }
}
