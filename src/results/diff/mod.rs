//! The differences between two results, after their factors, axes and clusters are matched.
//!
//! `matching` pairs the axes, `relabel` rewrites the old tables with the new labels and signs, and
//! `cells` compares them. All three learn what a table means from its declaration.

mod cells;
mod changes;
mod matching;
mod relabel;
mod tolerance;

pub use changes::{
    AnalysisChange, AxisPair, CellChange, Comparison, EstimateChange, Fate, Inputs, Move,
    StatisticChange, TableChange, Turnover, WarningChange,
};
use indexmap::{IndexMap, IndexSet};
use relabel::{ComparedAnalysis, Relabeler};
pub use tolerance::Tolerance;

use super::{DiffPolicy, Findings, ResultSchema, Results};
use crate::diagnostic::Warning;

type Analyses = IndexMap<String, Findings>;

/// Returns the schema of the kind that produced some findings.
pub type SchemaLookup = fn(&Findings) -> &'static ResultSchema;

pub fn compare_results(
    old: &Results,
    new: &Results,
    tolerance: Tolerance,
    find_schema: SchemaLookup,
) -> Comparison {
    let rows = cells::compare_statistics(&count_rows(old), &count_rows(new), tolerance);
    let warnings = compare_warnings(&old.warnings, &new.warnings, str::to_owned);
    let analyses = compare_analyses(&old.analyses, &new.analyses, tolerance, find_schema);
    let has_changed_analysis = analyses.iter().any(|analysis| analysis.fate != Fate::Same);
    Comparison {
        plan: new.plan.clone(),
        differs: !rows.is_empty() || !warnings.is_empty() || has_changed_analysis,
        tolerance: tolerance.0,
        inputs: compare_inputs(old, new),
        rows,
        warnings,
        analyses,
    }
}

fn count_rows(results: &Results) -> IndexMap<String, f64> {
    let prepared_count = results
        .preparation
        .last()
        .map_or(results.data.screened_rows(), |step| step.rows);
    IndexMap::from([
        ("rows_read".to_owned(), results.data.rows as f64),
        ("rows_prepared".to_owned(), prepared_count as f64),
    ])
}

/// The checksum of each data file and saved model, by file name.
fn collect_checksums(results: &Results) -> IndexMap<&String, &String> {
    let data_files = results
        .data
        .files
        .iter()
        .map(|reading| (&reading.file, &reading.checksum));
    let models = results
        .analyses
        .values()
        .flat_map(|findings| &findings.saved_model);
    data_files
        .chain(models.map(|model| (&model.file, &model.checksum)))
        .collect()
}

fn compare_inputs(old: &Results, new: &Results) -> Inputs {
    let old_checksums = collect_checksums(old);
    let new_checksums = collect_checksums(new);
    let changed_files = new_checksums
        .iter()
        .filter(|(file, checksum)| {
            old_checksums
                .get(*file)
                .is_some_and(|old_checksum| old_checksum != *checksum)
        })
        .map(|(file, _)| (*file).clone());
    Inputs {
        plan_differs: old.plan_checksum != new.plan_checksum,
        versions: [old.version.clone(), new.version.clone()],
        files: Turnover::from_labels(old_checksums.keys().copied(), new_checksums.keys().copied()),
        changed_files: changed_files.collect(),
    }
}

fn compare_analyses(
    old: &Analyses,
    new: &Analyses,
    tolerance: Tolerance,
    find_schema: SchemaLookup,
) -> Vec<AnalysisChange> {
    let describe_unpaired = |name: &String, findings: &Findings, fate: Fate| AnalysisChange {
        name: name.clone(),
        kind: findings.kind.clone(),
        fate,
        ..AnalysisChange::default()
    };
    let mut changes = Vec::new();
    let mut unpaired = IndexMap::<_, _>::from_iter(old);
    let mut earlier = IndexMap::new();
    for (name, new_findings) in new {
        let counterpart =
            find_old_name(name, old, new).and_then(|name| unpaired.shift_remove_entry(name));
        let Some((old_name, old_findings)) = counterpart else {
            changes.push(describe_unpaired(name, new_findings, Fate::Added));
            continue;
        };
        let compared = ComparedAnalysis::new(old_findings, new_findings, find_schema);
        changes.push(AnalysisChange {
            name: name.clone(),
            old_name: (old_name != name).then(|| old_name.clone()),
            ..compare_findings(&compared, &Relabeler::new(&compared, &earlier), tolerance)
        });
        earlier.insert(old_name.as_str(), compared);
    }
    changes.extend(
        unpaired
            .into_iter()
            .map(|(name, findings)| describe_unpaired(name, findings, Fate::Removed)),
    );
    changes
}

/// An analysis counts as renamed if, on both sides, it is the only one of its kind whose name the
/// other side lacks.
fn find_old_name<'a>(name: &'a String, old: &'a Analyses, new: &'a Analyses) -> Option<&'a String> {
    let kind = &new[name].kind;
    let is_in = |name: &String, analyses: &Analyses| {
        analyses
            .get(name)
            .is_some_and(|findings| findings.kind == *kind)
    };
    if is_in(name, old) {
        return Some(name);
    }
    let list_unshared = |side: &'a Analyses, other: &Analyses| -> Vec<&'a String> {
        side.keys()
            .filter(|name| is_in(name, side) && !is_in(name, other))
            .collect()
    };
    match (
        list_unshared(old, new).as_slice(),
        list_unshared(new, old).len(),
    ) {
        ([old_name], 1) => Some(old_name),
        _ => None,
    }
}

fn compare_findings(
    compared: &ComparedAnalysis,
    relabeler: &Relabeler,
    tolerance: Tolerance,
) -> AnalysisChange {
    let (old, new) = (compared.old, compared.new);
    let select_statistics = |findings: &Findings| {
        let mut statistics = findings.statistics.clone();
        statistics.retain(|key, _| {
            compared
                .schemas
                .iter()
                .all(|schema| schema.get_statistic_policy(key) != DiffPolicy::Ignored)
        });
        statistics
    };
    let relabel_failure = |name: &String| match name.strip_prefix("loads_on.") {
        Some(axis) => format!("loads_on.{}", relabeler.relabel_subject(axis)),
        None => name.clone(),
    };
    let old_failures = Vec::from_iter(list_failures(old).map(relabel_failure));
    let old_structure = relabeler.relabel_structure();
    let new_structure = &compared.new_structure;
    let mut loadings = cells::compare_cells(&old_structure.table, &new_structure.table, tolerance);
    loadings.sort_by(|a, b| b.compute_size().total_cmp(&a.compute_size()));
    let mut change = AnalysisChange {
        kind: new.kind.clone(),
        axes: compared.matching.list_pairs(),
        moves: matching::find_moves(&old_structure, new_structure, tolerance),
        items: Turnover::from_labels(&old_structure.table.rows, &new_structure.table.rows),
        loadings,
        statistics: cells::compare_statistics(
            &select_statistics(old),
            &select_statistics(new),
            tolerance,
        ),
        warnings: compare_warnings(&old.warnings, &new.warnings, |subject| {
            relabeler.relabel_subject(subject)
        }),
        failures: Turnover::from_labels(&old_failures, list_failures(new)),
        expectations: Turnover::from_labels(&format_expectations(old), &format_expectations(new)),
        tables: cells::compare_tables(compared, relabeler, tolerance),
        ..AnalysisChange::default()
    };
    let is_same = change.statistics.is_empty()
        && change.tables.is_empty()
        && change.warnings.is_empty()
        && change.failures.is_empty();
    if !is_same {
        change.fate = Fate::Changed;
    }
    change
}

fn list_failures(findings: &Findings) -> impl Iterator<Item = &String> {
    findings
        .expectations
        .iter()
        .filter(|expectation| !expectation.holds)
        .map(|expectation| &expectation.name)
}

fn format_expectations(findings: &Findings) -> Vec<String> {
    let expectations = findings.expectations.iter();
    expectations
        .map(|expectation| {
            format!(
                "{}: {}",
                expectation.name,
                expectation.wanted.replace('`', "")
            )
        })
        .collect()
}

type SubjectsByCode<'a> = IndexMap<&'a str, IndexSet<String>>;

/// Warnings are identified by code and subject, since their text depends on the language and the
/// version.
fn compare_warnings(
    old: &[Warning],
    new: &[Warning],
    relabel: impl Fn(&str) -> String,
) -> Turnover<WarningChange> {
    let old_subjects = group_subjects(old, relabel);
    let new_subjects = group_subjects(new, str::to_owned);
    Turnover {
        added: subtract_warnings(&new_subjects, &old_subjects),
        removed: subtract_warnings(&old_subjects, &new_subjects),
    }
}

fn group_subjects(warnings: &[Warning], relabel: impl Fn(&str) -> String) -> SubjectsByCode<'_> {
    let mut subjects = SubjectsByCode::new();
    for warning in warnings {
        subjects
            .entry(&warning.code)
            .or_default()
            .extend(warning.subjects.iter().map(|subject| relabel(subject)));
    }
    subjects
}

/// The codes and the subjects that `side` has and `other` lacks.
fn subtract_warnings(side: &SubjectsByCode, other: &SubjectsByCode) -> Vec<WarningChange> {
    let mut changes = Vec::new();
    for (code, subjects) in side {
        let shared = other.get(code);
        let subjects = subjects
            .iter()
            .filter(|subject| shared.is_none_or(|shared| !shared.contains(*subject)));
        let subjects = Vec::from_iter(subjects.cloned());
        if shared.is_none() || !subjects.is_empty() {
            changes.push(WarningChange {
                code: (*code).to_owned(),
                subjects,
            });
        }
    }
    changes
}
