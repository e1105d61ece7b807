//! Which item or level belongs to which factor, axis or cluster, in one form for every kind of
//! analysis.

use super::{Dimension, Findings, Table, TableSpec};
use crate::numeric::{Matrix, find_max_index};

#[derive(Default)]
pub struct Structure {
    /// Standardised loadings, principal coordinates or test values, with a column for each factor,
    /// axis or cluster.
    pub table: Table,
    pub rows: Dimension,
    /// Whether a column means the same with its sign reversed. A cluster does not.
    pub is_reversible: bool,
    /// The mass of each row, by which `diff` weights it when it matches axes. Empty for equal
    /// weights.
    pub masses: Vec<f64>,
    /// What `diff` matches the columns on, where `table` is empty because the analysis estimates
    /// nothing.
    pub profiles: Option<Table>,
    /// For clusters on axes that no analysis of the run has, the structure of those axes.
    pub source_table: Table,
    /// The groups of a multigroup model, as `variable=level`. Its tables have a row for each group,
    /// whose label ends in ` [level]`.
    pub groups: Vec<String>,
    /// Takes a table's key and a row's label, and returns whether the row is a path or an effect,
    /// whose old and new estimates `diff` lists.
    pub is_structural_row: Option<fn(&str, &str) -> bool>,
}

/// The label of a row that describes one `group`, which is written `variable=level`.
pub fn append_level(label: &str, group: &str) -> String {
    format!("{label} [{}]", get_level(group))
}

/// The level of `group`, which is written `variable=level`.
pub fn get_level(group: &str) -> &str {
    group.split_once('=').map_or(group, |(_, level)| level)
}

impl Structure {
    /// Stacks the stored tables of `specs` that have the columns of the first. The sign of a column
    /// is arbitrary.
    pub fn from_axis_tables(findings: &Findings, specs: &[TableSpec]) -> Self {
        let table = stack_tables(
            specs
                .iter()
                .filter_map(|spec| findings.find_table(*spec))
                .collect(),
        );
        let rows = specs.first().map(|spec| spec.rows).unwrap_or_default();
        Self {
            table,
            rows,
            is_reversible: true,
            ..Self::default()
        }
    }

    /// The inverse of [`append_level`]. A label that ends in no group's level is returned whole.
    pub fn split_group<'a>(&self, label: &'a str) -> (&'a str, Option<&str>) {
        for group in &self.groups {
            let stem = label
                .strip_suffix(']')
                .and_then(|rest| rest.strip_suffix(get_level(group))?.strip_suffix(" ["));
            if let Some(stem) = stem {
                return (stem, Some(group));
            }
        }
        (label, None)
    }

    /// How strongly `row` belongs to `column`.
    pub fn get_strength(&self, row: usize, column: usize) -> f64 {
        match self.table.values[(row, column)] {
            value if value.is_nan() => f64::NEG_INFINITY,
            value if self.is_reversible => value.abs(),
            value => value,
        }
    }

    /// The column to which `row` belongs most strongly.
    pub fn find_primary_axis(&self, row: usize) -> usize {
        find_max_index((0..self.table.columns.len()).map(|column| self.get_strength(row, column)))
            .unwrap_or(0)
    }
}

fn stack_tables(mut tables: Vec<&Table>) -> Table {
    let Some(columns) = tables
        .first()
        .map(|first| first.columns.clone())
        .filter(|columns| !columns.is_empty())
    else {
        return Table::default();
    };
    tables.retain(|table| table.columns == columns);
    Table {
        rows: tables.iter().flat_map(|table| table.rows.clone()).collect(),
        columns,
        values: Matrix::stack_rows(tables.iter().map(|table| &table.values)),
    }
}
