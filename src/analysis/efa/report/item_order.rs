//! The order of the items in a report: grouped by primary factor, and within a group by descending
//! loading.

use indexmap::IndexMap;

use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::common::report::questions::add_wording_column;
use crate::analysis::efa::results::SolutionResults;
use crate::document::{NumberFormat, ReportTable};
use crate::i18n::tr;
use crate::results::{Table, select_labels};

pub struct ItemOrder<'a> {
    /// The indices of the items, in the report's order.
    pub indices: Vec<usize>,
    /// The names of the items, in that order.
    pub names: Vec<String>,
    /// The primary factors of the items, in that order.
    pub primary_factors: Vec<usize>,
    variable_labels: &'a IndexMap<String, String>,
}

impl<'a> ItemOrder<'a> {
    pub fn new(solution: &SolutionResults, variable_labels: &'a IndexMap<String, String>) -> Self {
        let loadings = solution.get_standardized_pattern();
        let factors = &solution.items.primary_factors;
        let get_magnitude = |item: usize| loadings.values[(item, factors[item])].abs();
        let mut indices = Vec::from_iter(0..factors.len());
        indices.sort_by(|&a, &b| {
            factors[a]
                .cmp(&factors[b])
                .then(get_magnitude(b).total_cmp(&get_magnitude(a)))
        });
        Self {
            names: select_labels(&loadings.rows, &indices),
            primary_factors: indices.iter().map(|&item| factors[item]).collect(),
            indices,
            variable_labels,
        }
    }

    pub fn sort_rows(&self, table: &Table) -> Table {
        table.select_rows(&self.indices)
    }

    pub fn sort_values(&self, values: &[f64]) -> Vec<f64> {
        self.indices.iter().map(|&item| values[item]).collect()
    }

    /// A table with a row for each item, and no columns yet.
    pub fn create_table(&self, caption: impl Into<String>) -> ReportTable {
        ReportTable::new(caption, tr!("Item"), &self.names).with_row_groups(&self.primary_factors)
    }

    /// A table of every column of `source`, which has a row for each item.
    pub fn tabulate_matrix(
        &self,
        caption: &str,
        source: &Table,
        format: NumberFormat,
    ) -> ReportTable {
        self.create_table(caption)
            .with_all_columns(&self.sort_rows(source), format)
    }

    /// As [`add_nonempty_columns`], for values in the stored order of the items.
    pub fn add_columns(
        &self,
        mut table: ReportTable,
        columns: &[(&str, &[f64], NumberFormat)],
    ) -> ReportTable {
        for &(heading, values, format) in columns {
            table = add_nonempty_columns(table, &[(heading, &self.sort_values(values), format)]);
        }
        table
    }

    /// Appends the question wording. It comes last, because it would push the numbers off a narrow
    /// screen.
    pub fn add_wording_column(&self, table: ReportTable) -> ReportTable {
        add_wording_column(table, &self.names, self.variable_labels)
    }
}
