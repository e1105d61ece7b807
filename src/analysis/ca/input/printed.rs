//! Reads the active table from a table in the file.

use indexmap::IndexMap;

use super::builder::{TableBuilder, is_total_label};
use super::{SIDES, TableNotice, Tabulation, memory};
use crate::analysis::ca::fit::ContingencyTable;
use crate::analysis::ca::options::{Ca, Subtable};
use crate::config::spanned::{Columns, Name};
use crate::data::options::Data;
use crate::data::resolver::ColumnResolver;
use crate::data::{Categories, Column, Dataset, Rows, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;
use crate::stats::crossing::Counts;
use crate::stats::geometric::margins::is_base;
use crate::stats::{Sample, SampleSize};

const MAX_COUNT: f64 = 1e15;

pub fn read_table(
    keys: &Ca,
    active: &Subtable,
    dataset: &Dataset,
    data: &Data,
) -> Result<Tabulation, Faults> {
    let supplementary = &keys.supplementary.subtable;
    let columns: Vec<&Name> = active
        .columns
        .iter()
        .chain(supplementary.columns.iter())
        .collect();
    memory::check_printed_table(dataset, &columns)?;
    let all_rows = dataset.select_all_rows();
    let row_labels: Vec<String> = all_rows
        .iter()
        .map(|row| dataset.get_id(row).unwrap_or_default().to_owned())
        .collect();
    let [active_rows, supplementary_rows] = resolve_rows(
        dataset,
        data,
        &row_labels,
        &active.rows,
        &supplementary.rows,
    )?;
    let used_rows = Rows::Subset(
        active_rows
            .iter()
            .chain(&supplementary_rows)
            .map(|row| *row as u32)
            .collect(),
    );
    let numbers = Faults::collect_results(
        columns
            .iter()
            .map(|column| dataset.read_numbers(column, &used_rows)),
    )?;
    let mut builder = TableBuilder {
        counts: Counts::from_fn(all_rows.len(), columns.len(), |j| {
            numbers[j].to_vec(&all_rows)
        }),
        labels: [
            row_labels,
            columns.iter().map(|column| column.value.clone()).collect(),
        ],
        active: [active_rows, (0..active.columns.len()).collect()],
        supplementary: [
            supplementary_rows,
            (active.columns.len()..columns.len()).collect(),
        ],
        is_printed: true,
        notices: Vec::new(),
    };
    validate_counts(&builder, dataset, &columns)?;
    remove_bases(&mut builder);
    let table = builder
        .build_active_table()
        .map_err(|fault| fault.with_span(keys.active.span))?;
    let has_frequencies = table
        .counts
        .find_non_byte_cells(|cell| cell.fract() != 0.0)
        .next()
        .is_none();
    if has_frequencies && let Some(side) = find_percentage_side(&table) {
        builder
            .notices
            .push(TableNotice::PossiblePercentages { side: SIDES[side] });
    }
    let mut masses: Vec<(u32, f64)> = builder.active[0]
        .iter()
        .map(|row| *row as u32)
        .zip(table.row_masses.iter().copied())
        .collect();
    masses.sort_by_key(|(row, _)| *row);
    let (rows, weights): (Vec<u32>, Vec<f64>) = masses.into_iter().unzip();
    let sample = Sample::weighted(Rows::Subset(rows.into()), None, Some(weights));
    let row_indices: Column = all_rows
        .iter()
        .map(|row| Value::Number(row as f64))
        .collect();
    let size = SampleSize::unweighted(table.total);
    Ok(Tabulation {
        has_frequencies,
        ..builder.build_tabulation(
            table,
            size,
            Categories::new(&row_indices, &all_rows),
            sample,
        )
    })
}

/// The indices of the active and of the supplementary rows. Row labels take ranges and patterns, as
/// columns do.
fn resolve_rows(
    dataset: &Dataset,
    data: &Data,
    labels: &[String],
    active: &Columns,
    supplementary: &Columns,
) -> Result<[Vec<usize>; 2], Faults> {
    let mut indices = IndexMap::new();
    for (row, label) in labels.iter().enumerate() {
        let problem = if label.is_empty() {
            "has no label".to_owned()
        } else if indices.insert(label.as_str(), row).is_some() {
            format!("repeats the label {}", quote_name(label))
        } else {
            continue;
        };
        let message = format!("row {} of the table {problem}", dataset.get_row_number(row));
        let help = "give each row a unique label in the first column";
        return Err(Fault::new(ErrorCode::InvalidTable, message)
            .with_help(help)
            .into());
    }
    let mut resolver = ColumnResolver::new(data, labels, Vec::new());
    resolver.faults = Faults::default();
    let mut active = active.clone();
    let mut supplementary = supplementary.clone();
    if active.is_empty() {
        active.value.push("*".to_owned().into());
    }
    resolver.resolve_optional(&mut supplementary, &[]);
    resolver.resolve_optional(&mut active, &supplementary);
    resolver.reject_overlap(&active, &supplementary, "active and supplementary");
    let reword_fault = |fault: &Fault| Fault {
        message: fault.message.replacen("no column", "no row", 1),
        ..fault.clone()
    };
    Faults::reject_any(resolver.faults.iter().map(reword_fault))?;
    Ok([active, supplementary]
        .map(|rows| rows.iter().map(|label| indices[label.as_str()]).collect()))
}

/// Rejects the first needed cell that is missing, negative or over `MAX_COUNT`.
fn validate_counts(
    builder: &TableBuilder,
    dataset: &Dataset,
    columns: &[&Name],
) -> Result<(), Fault> {
    // The number of leading columns that each row needs: a supplementary row needs no supplementary
    // column.
    let mut needed_counts = vec![0; builder.counts.row_count()];
    for row in &builder.active[0] {
        needed_counts[*row] = columns.len();
    }
    for row in &builder.supplementary[0] {
        needed_counts[*row] = builder.active[1].len();
    }
    let mut invalid_cells = builder
        .counts
        .find_non_byte_cells(|cell| !(0.0..=MAX_COUNT).contains(&cell));
    let Some((row, column)) = invalid_cells.find(|(row, column)| *column < needed_counts[*row])
    else {
        return Ok(());
    };
    let (problem, help) = match builder.counts.get(row, column) {
        ..0.0 => (
            "but a count cannot be negative",
            "correct the cell; for measurements that can be negative, use `kind = \"pca\"`",
        ),
        0.0.. => ("which is too large to be a count", "correct the cell"),
        _ => (
            "but every active cell needs a count",
            "write 0 for an empty cell, or exclude its row or column",
        ),
    };
    let problem = format!(
        "in the row {}, {problem}",
        quote_name(&builder.labels[0][row])
    );
    Err(dataset
        .build_cell_fault(ErrorCode::InvalidCount, columns[column], &[row], &problem)
        .with_help(help))
}

/// Removes the active lines that hold sample sizes, with a notice for each.
fn remove_bases(builder: &mut TableBuilder) {
    for side in 0..2 {
        let labels = &builder.labels[side];
        // Another base or a total may exceed a base, so only the categories are compared with it.
        let is_category =
            |line: &usize| !is_base(&labels[*line], || true) && !is_total_label(&labels[*line]);
        let is_largest = |line: usize| {
            let exceeds_line = |category| {
                let mut crossing_lines = builder.active[1 - side].iter();
                crossing_lines.any(|&other| {
                    builder.get_cell(side, category, other) > builder.get_cell(side, line, other)
                })
            };
            !builder.active[side]
                .iter()
                .copied()
                .filter(is_category)
                .any(exceeds_line)
        };
        let (bases, others): (Vec<usize>, Vec<usize>) = builder.active[side]
            .iter()
            .partition(|&&line| is_base(&labels[line], || is_largest(line)));
        builder
            .notices
            .extend(bases.iter().map(|line| TableNotice::Base {
                label: labels[*line].clone(),
            }));
        builder.active[side] = others;
    }
}

/// The side whose lines all sum to about 100. Rounded percentages are integers too, so only their
/// totals identify them.
fn find_percentage_side(table: &ContingencyTable) -> Option<usize> {
    let sums_to_100 = |mass: &f64| (98.0..=102.0).contains(&(mass * table.total).round());
    [&table.row_masses, &table.column_masses]
        .iter()
        .position(|masses| masses.iter().all(sums_to_100))
}
