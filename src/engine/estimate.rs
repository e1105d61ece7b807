//! Runs the analyses of a checked plan in order, and evaluates their expectations.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::load::LoadedPlan;
use super::models::build_model;
use super::{Checked, expectations, repeated_ids};
use crate::analysis::context::Context;
use crate::analysis::outline::Outline;
use crate::analysis::output::{AnalysisOutput, Scores};
use crate::analysis::registry::{AnalysisEntry, find_schema};
use crate::diagnostic::{Faults, Warning};
use crate::document::Chapter;
use crate::progress::Progress;
use crate::results::{self, Expectation, Findings, Results, Table, expect};
use crate::saved_model::Model;

/// The outputs of every analysis of a plan.
pub struct Estimates {
    pub results: Results,
    /// Their bodies are empty unless a report was requested.
    pub chapters: Vec<Chapter>,
    /// The scores to save, by the name of their analysis.
    pub scores: Vec<(String, Scores)>,
    pub models: Vec<Model>,
    /// The failed expectations in English, for error messages, by the name of their analysis.
    pub failures: Vec<(String, Expectation)>,
}

impl Checked {
    /// Runs the analyses, and separates their outputs into results, chapters, scores and models.
    pub(crate) fn estimate_analyses(
        &mut self,
        writes_report: bool,
        progress: &dyn Progress,
    ) -> Result<Estimates, Faults> {
        let (outputs, models) = self.run_analyses(writes_report, progress)?;
        let LoadedPlan {
            plan,
            reading,
            changes,
            warnings,
            ..
        } = &self.loaded;
        let outlines = plan.build_outlines();
        let mut analyses = IndexMap::new();
        let mut chapters = Vec::new();
        let mut scores = Vec::new();
        let mut failures = Vec::new();
        for ((entry, outline), (name, output)) in plan.analysis.iter().zip(&outlines).zip(outputs) {
            let AnalysisOutput {
                mut findings,
                chapter: body,
                exports,
            } = output;
            if let Some(source) = outline.score_source {
                findings.from = Some(source.value.clone());
                findings.into = outline.added_column.map(|column| column.value.clone());
            }
            let mut chapter = Chapter {
                name: name.clone(),
                title: outline.keys.title.clone().unwrap_or_else(|| name.clone()),
                text: outline.keys.text.clone(),
                warnings: findings.warnings.clone(),
                body,
            };
            plan.report.language.with_locale(|| {
                findings.expectations = evaluate_expectations(entry, outline, &findings, warnings);
                expectations::add_expectation_section(&mut chapter, &findings.expectations);
            });
            chapters.push(chapter);
            if findings
                .expectations
                .iter()
                .any(|expectation| !expectation.holds)
            {
                let in_english = evaluate_expectations(entry, outline, &findings, warnings);
                let failed = in_english
                    .into_iter()
                    .filter(|expectation| !expectation.holds);
                failures.extend(failed.map(|expectation| (name.clone(), expectation)));
            }
            if let Some(saved) = exports
                .extended_scores
                .or(exports.scores)
                .filter(|scores| scores.is_saved)
            {
                scores.push((name.clone(), saved));
            }
            if !outline.saves_large_tables {
                omit_large_tables(&mut findings);
            }
            analyses.insert(name, findings);
        }
        let results = Results {
            format: results::FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            plan: self.file.file_name(),
            plan_checksum: self.file.compute_checksum(),
            files: Vec::new(),
            checksums: BTreeMap::new(),
            data: reading.clone(),
            preparation: changes.clone(),
            warnings: warnings.clone(),
            analyses,
        };
        Ok(Estimates {
            results,
            chapters,
            scores,
            models,
            failures,
        })
    }

    /// Returns each analysis's output by name, and the models to save. Adds the analyses' new
    /// columns to the dataset.
    fn run_analyses(
        &mut self,
        writes_report: bool,
        progress: &dyn Progress,
    ) -> Result<(IndexMap<String, AnalysisOutput>, Vec<Model>), Faults> {
        let LoadedPlan {
            plan,
            dataset,
            reading,
            changes,
            warnings,
            models: model_registry,
            ..
        } = &mut self.loaded;
        let outlines = plan.build_outlines();
        let id_groups = if writes_report {
            repeated_ids::find_repeated_id_rows(plan, dataset, warnings)
        } else {
            Vec::new()
        };
        let mut outputs = IndexMap::new();
        let mut models = Vec::new();
        for (entry, outline) in plan.analysis.iter().zip(&outlines) {
            progress.begin(&format!("Analysing {}", outline.name()), 0);
            let context = Context {
                plan: plan.build_view(&outlines),
                syntax: self.file.syntax(),
                reading,
                changes,
                earlier: &outputs,
                models: model_registry,
                writes_report,
                progress,
            };
            let mut output = entry
                .as_dyn()
                .run(dataset, &context)
                .map_err(|errors| errors.with_span(outline.keys.name.span))?;
            repeated_ids::add_caveat(
                &mut output,
                &outline.keys.filters,
                dataset,
                &id_groups,
                plan.report.language,
            )?;
            models.extend(build_model(outline, &mut output, dataset, &context)?);
            if let Some((name, column)) = output.exports.added_column.take() {
                dataset.set_column(&name, column);
            }
            outputs.insert(outline.name().to_owned(), output);
        }
        Ok((outputs, models))
    }
}

pub fn evaluate_expectations(
    entry: &AnalysisEntry,
    outline: &Outline,
    findings: &Findings,
    data_warnings: &[Warning],
) -> Vec<Expectation> {
    expect::evaluate_expectations(
        &outline.keys.expect,
        find_schema(outline.kind),
        findings,
        data_warnings,
        |member, structure| {
            entry
                .as_dyn()
                .find_structure_row(member, findings, structure)
        },
    )
}

fn omit_large_tables(findings: &mut Findings) {
    let is_large = |table: &Table| table.values.values().len() > results::MAX_STORED_CELLS;
    for (key, table) in &findings.tables {
        if is_large(table) {
            findings.omitted_tables.push(key.clone());
        }
    }
    findings.tables.retain(|_, table| !is_large(table));
}
