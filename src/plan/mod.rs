//! The plan: TOML or YAML parsed into typed values with their spans and defaults. Nothing here
//! reads data.
//!
//! The doc comments on keys are user documentation: they become the schema's descriptions and the
//! plan reference.

mod expect;
pub mod file;
mod listing;
pub mod reference;

use expect::resolve_expect;
pub use file::{PartialPlan, PlanFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::context::PlanView;
use crate::analysis::outline::Outline;
use crate::analysis::registry::AnalysisEntry;
use crate::config::spanned::Spanned;
use crate::data::options::Data;
use crate::data::prepare::options::Step;
use crate::data::resolver::ColumnResolver;
use crate::render::options::Report;

/// An analysis plan for factorplan: the data, how to prepare it, the analyses to run and the report
/// to write.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "factorplan plan")]
pub struct Plan {
    /// The report's title. The plan's file name is used when it is left out.
    pub title: Option<String>,
    /// The seed of everything random. The same plan, data and seed give the same results.
    #[serde(default = "default_seed")]
    #[schemars(range(min = 0, max = 999_999_999_999_999u64))]
    pub seed: u64,
    /// Where the data is and how to read it; `path` names the file.
    pub data: Data,
    /// Steps that change the data before any analysis, applied in order.
    #[serde(default)]
    pub prepare: Vec<Spanned<Step>>,
    /// The analyses to run, in order. Each has a `name` and a `kind`.
    #[schemars(length(min = 1))]
    pub analysis: Vec<Spanned<AnalysisEntry>>,
    /// What to write.
    #[serde(default)]
    pub report: Report,
}

fn default_seed() -> u64 {
    1
}

impl Plan {
    pub fn build_outlines(&self) -> Vec<Outline<'_>> {
        build_outlines(&self.analysis)
    }

    /// `analyses` is the result of `build_outlines`.
    pub fn build_view<'a>(&'a self, analyses: &'a [Outline<'a>]) -> PlanView<'a> {
        PlanView {
            seed: self.seed,
            data: &self.data,
            prepare: &self.prepare,
            analyses,
            language: self.report.language,
            fade_below: self.report.fade_below,
        }
    }

    /// Resolves the columns and the defaults of the analysis at `index`, and reports its errors to
    /// `resolver`.
    pub fn resolve_analysis(&mut self, index: usize, resolver: &mut ColumnResolver) {
        let (earlier, rest) = self.analysis.split_at_mut(index);
        let earlier = build_outlines(earlier);
        let analysis = rest[0].value.as_dyn_mut();
        let keys = analysis.common_keys_mut();
        resolver.section_span = keys.name.span;
        keys.validate(resolver, &earlier);
        let mut expect = std::mem::take(&mut keys.expect);
        analysis.resolve_keys(resolver, &earlier);
        resolve_expect(
            &mut expect,
            analysis,
            &analysis.build_outline(&earlier),
            resolver,
        );
        analysis.common_keys_mut().expect = expect;
    }
}

fn build_outlines(entries: &[Spanned<AnalysisEntry>]) -> Vec<Outline<'_>> {
    let mut outlines = Vec::new();
    for entry in entries {
        outlines.push(entry.as_dyn().build_outline(&outlines));
    }
    outlines
}
