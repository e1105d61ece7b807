//! Compares statistics and tables by their labels.

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};

use super::relabel::{ComparedAnalysis, Relabeler};
use super::{CellChange, EstimateChange, StatisticChange, TableChange, Tolerance, Turnover};
use crate::numeric::round_to_ten_digits;
use crate::results::spec::TableDeclaration;
use crate::results::{DiffPolicy, Dimension, Structure, Table, append_level};

/// Ranks a highlighted column above the others, where a z or a count would always have the largest
/// change.
const HIGHLIGHT_BONUS: f64 = 1e6;

/// The value that `results.json` would hold.
pub fn round_as_stored(value: f64) -> Option<f64> {
    value.is_finite().then(|| round_to_ten_digits(value))
}

pub fn compare_statistics(
    old: &IndexMap<String, f64>,
    new: &IndexMap<String, f64>,
    tolerance: Tolerance,
) -> Vec<StatisticChange> {
    let mut changes = Vec::new();
    for key in IndexSet::<&String>::from_iter(new.keys().chain(old.keys())) {
        let [old, new] = [old, new].map(|statistics| round_as_stored(*statistics.get(key)?));
        if tolerance.is_exceeded(old, new) {
            changes.push(StatisticChange {
                name: key.clone(),
                old,
                new,
            });
        }
    }
    changes
}

pub fn compare_cells(old: &Table, new: &Table, tolerance: Tolerance) -> Vec<CellChange> {
    let rows = pair_labels(&old.rows, &new.rows);
    let mut changes = Vec::new();
    for (old_column, new_column) in pair_labels(&old.columns, &new.columns) {
        for &(old_row, new_row) in &rows {
            let old_value = round_as_stored(old.values[(old_row, old_column)]);
            let new_value = round_as_stored(new.values[(new_row, new_column)]);
            if tolerance.is_exceeded(old_value, new_value) {
                changes.push(CellChange {
                    row: new.rows[new_row].clone(),
                    column: new.columns[new_column].clone(),
                    old: old_value,
                    new: new_value,
                });
            }
        }
    }
    changes
}

pub fn compare_tables(
    compared: &ComparedAnalysis,
    relabeler: &Relabeler,
    tolerance: Tolerance,
) -> Vec<TableChange> {
    let empty = Table::default();
    let mut changes = Vec::new();
    for key in
        IndexSet::<&String>::from_iter(compared.new.tables.keys().chain(compared.old.tables.keys()))
    {
        let declaration = compared
            .schemas
            .iter()
            .find_map(|schema| schema.find_table(key));
        let declaration = declaration.unwrap_or(const { &TableDeclaration::UNKNOWN });
        if declaration.spec.diff == DiffPolicy::Ignored {
            continue;
        }
        let [old, new] =
            [compared.old, compared.new].map(|findings| findings.tables.get(key).unwrap_or(&empty));
        let [old, new] = [relabeler.relabel_table(declaration, old, new), new.clone()]
            .map(|table| remove_order_dependence(declaration, &compared.new_structure, table));
        let rank_cell = |cell: &CellChange| match declaration.get_column_policy(&cell.column) {
            DiffPolicy::Highlighted => cell.compute_size() + HIGHLIGHT_BONUS,
            _ => cell.compute_size(),
        };
        let cells = compare_cells(&old, &new, tolerance);
        let change = TableChange {
            name: key.clone(),
            rows: Turnover::from_labels(&old.rows, &new.rows),
            columns: Turnover::from_labels(&old.columns, &new.columns),
            cells: cells.len(),
            estimates: compare_estimates(key, [&old, &new], &compared.new_structure, tolerance),
            largest: cells
                .into_iter()
                .max_by(|a, b| rank_cell(a).total_cmp(&rank_cell(b))),
        };
        if change.cells > 0 || !change.rows.is_empty() || !change.columns.is_empty() {
            changes.push(change);
        }
    }
    changes
}

/// The structural rows of the table `key` whose estimates differ.
fn compare_estimates(
    key: &str,
    [old, new]: [&Table; 2],
    structure: &Structure,
    tolerance: Tolerance,
) -> Vec<EstimateChange> {
    let Some(is_structural_row) = structure.is_structural_row else {
        return Vec::new();
    };
    let mut changes = Vec::new();
    for (old_row, new_row) in pair_labels(&old.rows, &new.rows) {
        let row = &new.rows[new_row];
        if !is_structural_row(key, row) {
            continue;
        }
        let [estimate, standardized] = ["estimate", "standardized"].map(|column| {
            [(old, old_row), (new, new_row)]
                .map(|(table, index)| round_as_stored(table.column(column)?[index]))
        });
        if [estimate, standardized]
            .into_iter()
            .any(|[old, new]| tolerance.is_exceeded(old, new))
        {
            changes.push(EstimateChange {
                row: row.clone(),
                estimate,
                standardized,
            });
        }
    }
    changes
}

/// Sorts the two sides of each covariance's label, and blanks the ignored columns.
fn remove_order_dependence(
    declaration: &TableDeclaration,
    structure: &Structure,
    mut table: Table,
) -> Table {
    const COVARIANCE_OPERATOR: &str = " ~~ ";
    if declaration.spec.rows == Dimension::Parameter {
        for label in &mut table.rows {
            let (stem, group) = structure.split_group(label);
            let mut sides: Vec<&str> = stem.split(COVARIANCE_OPERATOR).collect();
            sides.sort_unstable();
            let stem = sides.join(COVARIANCE_OPERATOR);
            *label = match group {
                Some(group) => append_level(&stem, group),
                None => stem,
            };
        }
    }
    for (index, column) in table.columns.iter().enumerate() {
        if declaration.get_column_policy(column) == DiffPolicy::Ignored {
            table.values.column_mut(index).fill(f64::NAN);
        }
    }
    table
}

/// The old and the new index of each label that both sides have. Repeated labels are paired in
/// order.
pub fn pair_labels(old: &[String], new: &[String]) -> Vec<(usize, usize)> {
    let mut old_indices = foldhash::HashMap::<&String, VecDeque<usize>>::default();
    for (index, label) in old.iter().enumerate() {
        old_indices.entry(label).or_default().push_back(index);
    }
    let labels = new.iter().enumerate();
    labels
        .filter_map(|(index, label)| Some((old_indices.get_mut(label)?.pop_front()?, index)))
        .collect()
}
