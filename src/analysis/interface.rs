//! The traits that a kind of analysis implements on the type of its plan keys.

use std::path::Path;

use super::common::axes::options::Names;
use super::common::keys::CommonKeys;
use super::common::models::OpenedModel;
use super::context::{ChapterContext, Context};
use super::outline::Outline;
use super::output::{AnalysisOutput, Exports};
use crate::data::Dataset;
use crate::data::options::Data;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{Fault, Faults, Warning, WarningCode};
use crate::document::ChapterBody;
use crate::results::{
    Declare, Findings, ResultSchema, Structure, StructureTerms, describe_results, store_results,
};

/// The behaviour of an analysis's keys before any estimation.
pub trait AnalysisKeys {
    /// `earlier` has the analyses before this one.
    fn build_outline<'a>(&'a self, earlier: &[Outline<'a>]) -> Outline<'a>;

    fn common_keys_mut(&mut self) -> &mut CommonKeys;

    /// Resolves the column selectors, fills in the defaults, and reports contradictory keys to
    /// `resolver`.
    fn resolve_keys(&mut self, resolver: &mut ColumnResolver, earlier: &[Outline]);

    /// Fills in the defaults that depend on the data, for the listing that `check` prints.
    fn resolve_data_defaults(&mut self, _dataset: &Dataset, _data: &Data) {}

    /// Reads the saved model that the keys name, and locates its inputs among the `columns` of the
    /// data files.
    fn open_saved_model(
        &self,
        _plan_directory: &Path,
        _data: &Data,
        _columns: &[String],
    ) -> Result<Option<OpenedModel>, Faults> {
        Ok(None)
    }

    /// The error for an `expect` on a declared statistic that these keys rule out.
    fn reject_unavailable_statistic(
        &self,
        _key: &str,
        _resolver: &ColumnResolver,
    ) -> Option<Fault> {
        None
    }

    /// The key `names`, where its markers are levels that only the data can confirm.
    fn level_markers_mut(&mut self) -> Option<&mut Names> {
        None
    }

    /// The row of `structure` that `member` of `loads_on` names.
    fn find_structure_row(
        &self,
        member: &str,
        _findings: &Findings,
        structure: &Structure,
    ) -> Option<usize> {
        structure
            .table
            .rows
            .iter()
            .position(|label| label == member)
    }
}

/// The stages of an analysis. `fit` can fail and runs in English. The later stages cannot fail, and
/// run in the language of the report.
pub trait Analysis: AnalysisKeys {
    /// The value of `kind` in a plan.
    const KIND: &'static str;
    /// Every warning that `list_warnings` can return.
    const WARNINGS: &'static [WarningCode];
    const TERMS: StructureTerms;

    type Results: Declare;

    /// Finds every error that shows without estimation. No analysis has run yet, so
    /// `context.earlier` is empty.
    fn validate(&self, dataset: &Dataset, context: &Context) -> Result<(), Faults>;

    /// Estimates, and draws nothing. It must also find the errors of `validate`, which is skipped
    /// for an analysis that reads a column added by another.
    fn fit(&self, dataset: &Dataset, context: &Context)
    -> Result<(Self::Results, Exports), Faults>;

    /// The warnings, in the order in which they are stored.
    fn list_warnings(&self, results: &Self::Results, context: &Context) -> Vec<Warning>;

    fn write_chapter(&self, results: &Self::Results, context: ChapterContext) -> ChapterBody;

    /// Reads from stored results what belongs to which axis, for `loads_on` and `diff`.
    fn read_structure(findings: &Findings) -> Structure;

    /// The findings before any statistic, table or warning is added.
    fn create_findings(&self, _results: &Self::Results) -> Findings {
        Findings::new(Self::KIND)
    }

    fn build_schema() -> ResultSchema {
        let declared = describe_results::<Self::Results>();
        ResultSchema {
            warnings: Self::WARNINGS,
            terms: Self::TERMS,
            read_structure: Self::read_structure,
            ..declared
        }
    }
}

/// [`Analysis`] without its associated items, so that the engine can hold any kind.
pub trait DynAnalysis: AnalysisKeys {
    fn validate_dyn(&self, dataset: &Dataset, context: &Context) -> Result<(), Faults>;

    fn run(&self, dataset: &Dataset, context: &Context) -> Result<AnalysisOutput, Faults>;
}

impl<A: Analysis> DynAnalysis for A {
    fn validate_dyn(&self, dataset: &Dataset, context: &Context) -> Result<(), Faults> {
        self.validate(dataset, context)
    }

    fn run(&self, dataset: &Dataset, context: &Context) -> Result<AnalysisOutput, Faults> {
        let (results, exports) = self.fit(dataset, context)?;
        Ok(context.plan.language.with_locale(|| {
            let warnings = self.list_warnings(&results, context);
            debug_assert!(
                warnings
                    .iter()
                    .all(|warning| A::WARNINGS.iter().any(|code| warning.code == *code)),
                "`WARNINGS` of {} lacks a code of {warnings:?}",
                A::KIND
            );
            let chapter = if context.writes_report {
                self.write_chapter(
                    &results,
                    ChapterContext {
                        run: context,
                        dataset,
                        exports: &exports,
                        warnings: &warnings,
                    },
                )
            } else {
                ChapterBody::default()
            };
            let findings = Findings {
                warnings,
                ..self.create_findings(&results)
            };
            AnalysisOutput {
                findings: store_results(results, findings),
                chapter,
                exports,
            }
        }))
    }
}
