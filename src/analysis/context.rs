//! What an analysis may know about the run that it is part of.

use indexmap::IndexMap;

use super::common::models::ModelRegistry;
use super::outline::Outline;
use super::output::{AnalysisOutput, Exports};
use crate::config::spanned::Spanned;
use crate::config::syntax::Syntax;
use crate::data::options::Data;
use crate::data::prepare::Change;
use crate::data::prepare::options::Step;
use crate::data::{Dataset, Reading};
use crate::diagnostic::Warning;
use crate::i18n::Language;
use crate::progress::Progress;

/// The parts of a plan that an analysis reads, beyond its own keys.
#[derive(Clone, Copy)]
pub struct PlanView<'a> {
    pub seed: u64,
    pub data: &'a Data,
    pub prepare: &'a [Spanned<Step>],
    /// Every analysis of the plan, in order.
    pub analyses: &'a [Outline<'a>],
    pub language: Language,
    /// The size below which a report fades a loading.
    pub fade_below: f64,
}

pub struct Context<'a> {
    pub plan: PlanView<'a>,
    /// The syntax of the plan lines that messages propose.
    pub syntax: Syntax,
    pub reading: &'a Reading,
    /// What each `prepare` step changed.
    pub changes: &'a [Change],
    /// The outputs of the analyses that have run, by name.
    pub earlier: &'a IndexMap<String, AnalysisOutput>,
    pub models: &'a ModelRegistry,
    /// False for `verify` and `Method::fit`, which need only the findings.
    pub writes_report: bool,
    pub progress: &'a dyn Progress,
}

/// What a chapter is written from, beyond the typed results.
#[derive(Clone, Copy)]
pub struct ChapterContext<'a> {
    pub run: &'a Context<'a>,
    /// For variable labels, and for the rows that a map plots.
    pub dataset: &'a Dataset,
    pub exports: &'a Exports,
    pub warnings: &'a [Warning],
}
