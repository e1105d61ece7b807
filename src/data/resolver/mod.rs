//! Resolves names, ranges and patterns against the columns that exist at each point of the plan.

mod keys;
mod lists;

use indexmap::IndexMap;

use super::options;
use super::options::Layout;
use crate::config::spanned::Name;
use crate::diagnostic::{ErrorCode, Fault, Faults, Span, suggest_closest};
use crate::i18n::{quote_name, quote_names};

/// The columns that a step or analysis can refer to, and the errors from resolving its keys.
pub struct ColumnResolver {
    pub layout: Layout,
    /// Whether the sample size is known: always, but for a matrix without `n`.
    pub has_n: bool,
    /// Whether the rows have sampling weights.
    pub has_weights: bool,
    /// Whether the plan uses each column: those of the file in order, and then the added ones.
    columns: IndexMap<String, bool>,
    /// The number of `columns` that exist before any analysis runs.
    prepared_count: usize,
    /// The number of references to columns that analyses add.
    analysis_column_uses: usize,
    /// The columns with a role, which ranges and patterns skip.
    role_columns: Vec<String>,
    /// The columns that an invalid section would have added. A reference to one is not a further
    /// error.
    unresolved_columns: Vec<String>,
    /// The type of each column that is in the file but cannot be read, by column name.
    unreadable_columns: IndexMap<String, String>,
    /// The span of the current step or analysis, for errors that have no narrower span.
    pub section_span: Option<Span>,
    /// Whether every key of the current step or analysis was parsed.
    pub is_valid: bool,
    pub faults: Faults,
}

impl ColumnResolver {
    pub fn new(data: &options::Data, columns: &[String], unresolved_columns: Vec<String>) -> Self {
        Self::with_unreadable_columns(data, columns, unresolved_columns, IndexMap::new())
    }

    pub fn with_unreadable_columns(
        data: &options::Data,
        columns: &[String],
        unresolved_columns: Vec<String>,
        unreadable_columns: IndexMap<String, String>,
    ) -> Self {
        let mut resolver = Self {
            layout: *data.layout,
            has_n: !data.layout.is_matrix() || data.n.is_some(),
            has_weights: data.weight.is_some(),
            columns: columns
                .iter()
                .map(|column| (column.clone(), false))
                .collect(),
            role_columns: data
                .iter_roles()
                .map(|(_, column)| column.value.clone())
                .collect(),
            prepared_count: usize::MAX,
            analysis_column_uses: 0,
            unresolved_columns,
            unreadable_columns,
            section_span: None,
            is_valid: true,
            faults: Faults::default(),
        };
        for (column, _) in data.labels.iter() {
            resolver.find_column(column);
        }
        // The id is read separately, as text, so naming it does not mark the column as used.
        for (role, column) in data.iter_roles() {
            if role == "id" {
                resolver.find_column(column);
            } else {
                resolver.require_column(column);
            }
        }
        resolver
    }

    pub fn push_error(&mut self, fault: Fault) {
        self.faults.push(fault.with_span(self.section_span));
    }

    /// Returns the number of references so far to columns that analyses add. Their values are
    /// unknown before the run.
    pub fn count_analysis_column_uses(&self) -> usize {
        self.analysis_column_uses
    }

    /// Marks the end of the `prepare` steps: any column added later comes from an analysis.
    pub fn end_preparation(&mut self) {
        self.prepared_count = self.columns.len();
    }

    fn mark_used(&mut self, index: usize) {
        self.columns[index] = true;
        self.analysis_column_uses += usize::from(index >= self.prepared_count);
    }

    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.columns.keys().map(String::as_str)
    }

    pub fn is_used(&self, column: &str) -> bool {
        self.columns.get(column).is_some_and(|used| *used)
    }

    /// Marks `column` as used, so that it is read. Reports an error and returns false if it does
    /// not exist.
    pub fn require_column(&mut self, column: &Name) -> bool {
        let Some(index) = self.find_column(column) else {
            return false;
        };
        self.mark_used(index);
        true
    }

    /// Declares a column that a step or analysis adds.
    pub fn add_column(&mut self, column: &Name) {
        if column.trim().is_empty() {
            self.push_error(
                Fault::new(ErrorCode::InvalidValue, "a new column needs a name")
                    .with_span(column.span)
                    .with_help("give it one"),
            );
        } else if self.columns.contains_key(column.as_str()) {
            let fault = Fault::new(
                ErrorCode::Conflict,
                format!("there is already a column {}", quote_name(column)),
            )
            .with_span(column.span);
            self.push_error(fault.with_help("choose another name, so that no data is overwritten"));
        } else {
            self.columns.insert(column.value.clone(), true);
        }
    }

    fn find_column(&mut self, column: &Name) -> Option<usize> {
        let index = self.columns.get_index_of(column.as_str());
        if index.is_none() && !self.unresolved_columns.contains(column) {
            self.push_error(match self.unreadable_columns.get(column.as_str()) {
                Some(type_name) => build_unreadable_column_fault(column, type_name),
                None => build_unknown_column_fault(column, self.columns.keys().map(String::as_str)),
            });
        }
        index
    }
}

pub fn build_unknown_column_fault<'a>(
    column: &Name,
    known_names: impl Iterator<Item = &'a str> + Clone,
) -> Fault {
    let help = suggest_closest(column, known_names.clone())
        .unwrap_or_else(|| format!("the data has {}", quote_names(known_names)));
    Fault::new(
        ErrorCode::UnknownColumn,
        format!("the data has no column {}", quote_name(column)),
    )
    .with_span(column.span)
    .with_help(help)
}

fn build_unreadable_column_fault(column: &Name, type_name: &str) -> Fault {
    let message = format!(
        "the column {} cannot be read, because its type is {}",
        quote_name(column),
        quote_name(type_name)
    );
    let help = match type_name {
        "alias" => {
            "its values are in another Stata frame: run `frunalias` in Stata and save the file \
             again"
        }
        _ => "remove it from the plan, or convert it to numbers or text and export the file again",
    };
    Fault::new(ErrorCode::UnreadableColumn, message)
        .with_span(column.span)
        .with_help(help)
}
