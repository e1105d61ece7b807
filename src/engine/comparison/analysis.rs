//! Describes the changes in one analysis. Users' labels are always between backticks.

use super::{describe_warning_changes, format_value_pair};
use crate::analysis::registry::{find_schema, list_schemas};
use crate::document::{Cell, ReportTable, Section};
use crate::i18n::{
    capitalize_first, format_count, format_decimal, format_list, quote_name, quote_names,
    select_plural,
};
use crate::results::diff::{AnalysisChange, AxisPair, Fate, Move, StatisticChange, TableChange};
use crate::results::{DiffPolicy, ResultSchema, StructureTerms};

const MAX_LISTED_MOVES: usize = 20;
const MAX_LISTED_ESTIMATES: usize = 30;
const MAX_LISTED_LOADINGS: usize = 8;
/// When more statistics or tables changed than these, only the highlighted ones are given with
/// their values.
const MAX_LISTED_STATISTICS: usize = 8;
const MAX_LISTED_TABLES: usize = 4;

pub fn write_headline(change: &AnalysisChange) -> String {
    match change.fate {
        Fate::Added => return "the analysis is new.".to_owned(),
        Fate::Removed => return "the analysis is gone.".to_owned(),
        Fate::Same | Fate::Changed => {}
    }
    let mut clauses = Vec::new();
    if !change.moves.is_empty() {
        clauses.push(format_list(change.moves.iter().map(
            |Move { item, from, to, .. }| {
                format!(
                    "{} moved from {} to {}",
                    quote_name(item),
                    quote_name(from),
                    quote_name(to)
                )
            },
        )));
    } else if let Some(cell) = change.loadings.first() {
        let [old, new] = format_value_pair(cell.old, cell.new);
        let term = find_schema(&change.kind).terms.value;
        let row = quote_name(&cell.row);
        let column = quote_name(&cell.column);
        clauses.push(format!(
            "the {term} of {row} on {column} went from {old} to {new}"
        ));
    }
    if let Some(statistic) = change.statistics.first() {
        let [old, new] = format_value_pair(statistic.old, statistic.new);
        clauses.push(format!(
            "{} went from {old} to {new}",
            quote_name(&statistic.name)
        ));
    }
    if clauses.is_empty() {
        return describe_events(change)
            .into_iter()
            .chain(describe_tables(change))
            .next()
            .unwrap_or_default();
    }
    clauses.join("; ") + "."
}

pub fn write_section(change: &AnalysisChange) -> Section {
    let status = match change.fate {
        Fate::Same => "no change",
        Fate::Changed => "changed",
        Fate::Added => "new",
        Fate::Removed => "gone",
    };
    let old_name = change
        .old_name
        .as_ref()
        .map(|name| format!(", formerly {}", quote_name(name)))
        .unwrap_or_default();
    let mut section = Section::new(format!(
        "{} ({}{old_name}): {status}",
        quote_name(&change.name),
        quote_name(&change.kind)
    ));
    if change.fate != Fate::Changed {
        let relabeled_axes = change.axes.iter().filter_map(describe_relabeled_axis);
        section.push_list(
            relabeled_axes
                .chain(describe_expectations(change))
                .collect(),
        );
        return section;
    }
    section.push_list(describe_events(change));
    for table in &change.tables {
        add_estimates(&mut section, table);
    }
    let terms = find_schema(&change.kind).terms;
    if !change.loadings.is_empty() || !change.moves.is_empty() {
        section.push_table(build_axis_table(change, terms));
    }
    section.push_table(build_loading_table(change, terms));
    let (listed, unlisted): (Vec<&StatisticChange>, Vec<&StatisticChange>) =
        change.statistics.iter().partition(|statistic| {
            change.statistics.len() <= MAX_LISTED_STATISTICS
                || is_highlighted(|schema| schema.get_statistic_policy(&statistic.name))
        });
    let labels = Vec::from_iter(listed.iter().map(|statistic| quote_name(&statistic.name)));
    let values = listed
        .iter()
        .map(|statistic| format_value_pair(statistic.old, statistic.new));
    section.push_table(add_value_columns(
        ReportTable::new("", "Statistic", &labels),
        "Before",
        values,
    ));
    let mut lines = Vec::new();
    if !unlisted.is_empty() {
        lines.push(format!(
            "Also changed: {}.",
            quote_names(unlisted.iter().map(|statistic| &statistic.name))
        ));
    }
    lines.extend(describe_tables(change));
    section.push_list(lines);
    section
}

/// A comparison does not record whether an analysis read a saved model, so every schema is asked.
fn is_highlighted(get_policy: impl Fn(&ResultSchema) -> DiffPolicy) -> bool {
    list_schemas()
        .iter()
        .any(|(_, schema)| get_policy(schema) == DiffPolicy::Highlighted)
}

/// Adds the old and new values of the regressions, effects or defined parameters of `table`.
fn add_estimates(section: &mut Section, table: &TableChange) {
    if table.estimates.is_empty() {
        return;
    }
    let listed = table.estimates.iter().take(MAX_LISTED_ESTIMATES);
    let labels = Vec::from_iter(listed.clone().map(|change| quote_name(&change.row)));
    let estimates = listed
        .clone()
        .map(|change| format_value_pair(change.estimate[0], change.estimate[1]));
    let standardized =
        listed.map(|change| format_value_pair(change.standardized[0], change.standardized[1]));
    let report_table = ReportTable::new("", &capitalize_first(&table.name), &labels);
    let report_table = add_value_columns(report_table, "Estimate before", estimates);
    section.push_table(add_value_columns(
        report_table,
        "Standardised before",
        standardized,
    ));
    if table.estimates.len() > MAX_LISTED_ESTIMATES {
        let unlisted = format_count(
            table.estimates.len() - MAX_LISTED_ESTIMATES,
            "other estimate",
        );
        section.push_list(vec![format!(
            "{unlisted} changed too: `--format json` lists them all."
        )]);
    }
}

fn build_axis_table(change: &AnalysisChange, terms: StructureTerms) -> ReportTable {
    let format_label =
        |label: &Option<String>| label.as_ref().map_or_else(|| "none".to_owned(), quote_name);
    let labels = Vec::from_iter(change.axes.iter().map(|pair| format_label(&pair.new)));
    let old_labels = change
        .axes
        .iter()
        .map(|pair| Cell::from_text(format_label(&pair.old) + describe_reflection(pair)));
    let congruences = change
        .axes
        .iter()
        .map(|pair| format_decimal(pair.congruence.unwrap_or(f64::NAN), 3));
    ReportTable::new("", &capitalize_first(terms.axis), &labels)
        .with_column("Was", old_labels)
        .with_column("Tucker's congruence", congruences.map(Cell::from_formatted))
}

fn build_loading_table(change: &AnalysisChange, terms: StructureTerms) -> ReportTable {
    let cells = change.loadings.iter().take(MAX_LISTED_LOADINGS);
    let labels = Vec::from_iter(cells.clone().map(|cell| quote_name(&cell.row)));
    let table = ReportTable::new("", &capitalize_first(terms.member), &labels).with_column(
        capitalize_first(terms.axis),
        cells
            .clone()
            .map(|cell| Cell::from_text(quote_name(&cell.column))),
    );
    let old_heading = format!("{} before", capitalize_first(terms.value));
    add_value_columns(
        table,
        &old_heading,
        cells.map(|cell| format_value_pair(cell.old, cell.new)),
    )
}

fn add_value_columns(
    table: ReportTable,
    old_heading: &str,
    pairs: impl Iterator<Item = [String; 2]>,
) -> ReportTable {
    let (old, new): (Vec<Cell>, Vec<Cell>) = pairs
        .map(|[old, new]| (Cell::from_formatted(old), Cell::from_formatted(new)))
        .unzip();
    table.with_column(old_heading, old).with_column("Now", new)
}

/// The axes, items, expectations and warnings that were added, removed or moved.
fn describe_events(change: &AnalysisChange) -> Vec<String> {
    let StructureTerms { axis, member, .. } = find_schema(&change.kind).terms;
    let mut lines = Vec::new();
    for pair in &change.axes {
        match (&pair.old, &pair.new) {
            (None, Some(new)) => lines.push(format!("The {axis} {} is new.", quote_name(new))),
            (Some(old), None) => lines.push(format!(
                "The old {axis} {} has no counterpart.",
                quote_name(old)
            )),
            _ => {}
        }
    }
    for Move {
        item,
        from,
        to,
        on_from,
        on_to,
    } in change.moves.iter().take(MAX_LISTED_MOVES)
    {
        let [on_from, on_to] = [on_from, on_to].map(|values| {
            values
                .map(|value| format_decimal(value.unwrap_or(f64::NAN), 2))
                .join(" → ")
        });
        let [item, from, to] = [item, from, to].map(quote_name);
        lines.push(format!(
            "{item} moved from {from} ({on_from}) to {to} ({on_to})."
        ));
    }
    if change.moves.len() > MAX_LISTED_MOVES {
        let unlisted_count = change.moves.len() - MAX_LISTED_MOVES;
        lines.push(format!(
            "{} moved too.",
            format_count(unlisted_count, &format!("other {member}"))
        ));
    }
    lines.extend(describe_label_lists(&[
        ("Now in the solution", &change.items.added),
        ("No longer in the solution", &change.items.removed),
        ("Expectations that now fail", &change.failures.added),
        ("Expectations that no longer fail", &change.failures.removed),
    ]));
    lines.extend(describe_expectations(change));
    lines.extend(describe_warning_changes(&change.warnings));
    lines
}

fn describe_expectations(change: &AnalysisChange) -> Vec<String> {
    let expectations = &change.expectations;
    describe_label_lists(&[
        ("No longer expected", &expectations.removed),
        ("Now expected", &expectations.added),
    ])
}

/// One line for each list that is not empty.
fn describe_label_lists(lists: &[(&str, &Vec<String>)]) -> Vec<String> {
    let lists = lists.iter().filter(|(_, labels)| !labels.is_empty());
    lists
        .map(|(prefix, labels)| format!("{prefix}: {}.", quote_names(*labels)))
        .collect()
}

fn describe_relabeled_axis(pair: &AxisPair) -> Option<String> {
    let (old, new) = pair
        .old
        .as_ref()
        .zip(pair.new.as_ref())
        .filter(|(old, new)| old != new || pair.flipped)?;
    Some(format!(
        "{} is the old {}{}.",
        quote_name(new),
        quote_name(old),
        describe_reflection(pair)
    ))
}

fn describe_reflection(pair: &AxisPair) -> &'static str {
    if pair.flipped { ", flipped" } else { "" }
}

fn describe_tables(change: &AnalysisChange) -> Vec<String> {
    let (listed, unlisted): (Vec<&TableChange>, Vec<&TableChange>) =
        change.tables.iter().partition(|table| {
            change.tables.len() <= MAX_LISTED_TABLES
                || is_highlighted(|schema| schema.get_table_policy(&table.name))
        });
    let mut lines = Vec::from_iter(listed.into_iter().map(describe_table));
    if !unlisted.is_empty() {
        lines.push(format!(
            "Also different: {}.",
            quote_names(unlisted.iter().map(|table| &table.name))
        ));
    }
    lines
}

fn describe_table(table: &TableChange) -> String {
    let mut clauses = Vec::new();
    if let Some(cell) = &table.largest {
        let [old, new] = format_value_pair(cell.old, cell.new);
        let row = quote_name(&cell.row);
        let column = quote_name(&cell.column);
        let cells = format_count(table.cells, "cell");
        clauses.push(format!(
            "{cells} changed, most of all {row} under {column}, from {old} to {new}"
        ));
    }
    for (noun, turnover) in [("row", &table.rows), ("column", &table.columns)] {
        for (verb, labels) in [("gained", &turnover.added), ("lost", &turnover.removed)] {
            if !labels.is_empty() {
                let suffix = select_plural(labels.len(), "", "s");
                clauses.push(format!("{verb} the {noun}{suffix} {}", quote_names(labels)));
            }
        }
    }
    format!(
        "The table {}: {}.",
        quote_name(&table.name),
        clauses.join("; ")
    )
}
