//! Reads a matrix as journals print it, and presents it as a plain one with the same names on both
//! sides.

mod cells;
mod variables;

use variables::{Variable, match_variables, split_ordinal};

use super::file::{ColumnRequest, Field, FileContents, OpenedFile};
use super::{Note, decimal};
use crate::data::ids::Ids;
use crate::data::options::Layout;
use crate::data::{Column, Value};
use crate::diagnostic::Fault;
use crate::progress::Silent;

/// The file's cells. `headers` and `columns` exclude the column of row labels.
struct Table {
    headers: Vec<String>,
    labels: Vec<String>,
    columns: Vec<Column>,
}

/// Reads the whole file now, because the names of numbered columns are in the row labels.
pub fn normalize_matrix(opened: OpenedFile, layout: Layout) -> Result<OpenedFile, Fault> {
    let mut fields = opened.fields;
    let mut notes = opened.notes;
    let request = ColumnRequest {
        columns: fields[1..].iter().map(|field| field.index).collect(),
        id: Some(fields[0].index),
    };
    let mut contents = (opened.read_rows)(&request, &Silent)?;
    let mut table = Table {
        headers: fields[1..].iter().map(|field| field.name.clone()).collect(),
        labels: (0..contents.row_count)
            .map(|row| contents.ids.get(row).to_owned())
            .collect(),
        columns: std::mem::take(&mut contents.columns),
    };
    if table.lacks_labels() && !fields[0].name.is_empty() {
        table.columns.insert(
            0,
            table
                .labels
                .iter()
                .map(|label| Value::parse(label))
                .collect(),
        );
        table.headers.insert(0, fields[0].name.clone());
        table.labels.clone_from(&table.headers);
        fields.insert(
            0,
            Field {
                name: String::new(),
                label: None,
                index: fields[fields.len() - 1].index + 1,
            },
        );
    }
    let has_number_column = table.merge_number_column();
    if has_number_column {
        fields.remove(1);
    }
    let matching = match_variables(&table);
    let matrix = cells::clean_matrix(&table, &matching.variables, layout);
    let is_renamed = |variable: &Variable| {
        variable
            .column
            .is_none_or(|column| table.headers[column] != variable.name)
            || variable
                .row
                .is_none_or(|row| table.labels[row] != variable.name)
    };
    let has_omissions = !matching.omitted_rows.is_empty() || !matching.omitted_columns.is_empty();
    if has_number_column
        || has_omissions
        || matrix.is_some()
        || matching.variables.iter().any(is_renamed)
    {
        let omitted_columns = matching
            .omitted_columns
            .iter()
            .map(|&column| &table.headers[column]);
        let omitted =
            omitted_columns.chain(matching.omitted_rows.iter().map(|&row| &table.labels[row]));
        notes.push(Note::PrintedMatrix(
            omitted.filter(|label| !label.is_empty()).cloned().collect(),
        ));

        // Rows keep their indexes, so that errors locate the right line. An omitted row becomes
        // blank.
        let mut labels = table.labels.clone();
        for &row in &matching.omitted_rows {
            labels[row].clear();
        }
        let mut rows = Vec::new();
        for variable in &matching.variables {
            let row = variable.row.unwrap_or(labels.len());
            labels.resize(labels.len().max(row + 1), String::new());
            labels[row].clone_from(&variable.name);
            rows.push(row);
        }
        let mut new_fields = Vec::new();
        let mut new_columns = Vec::new();
        let unused_position = fields[fields.len() - 1].index + 1;
        for (j, variable) in matching.variables.iter().enumerate() {
            let mut values = vec![Value::Missing; labels.len()];
            for (i, other) in matching.variables.iter().enumerate() {
                values[rows[i]] = matrix.as_ref().map_or_else(
                    || table.get_cell(other, variable),
                    |cells| cells[j][i].clone(),
                );
            }
            let position = variable
                .column
                .map_or(unused_position + j, |column| fields[column + 1].index);
            new_fields.push(Field {
                name: variable.name.clone(),
                label: None,
                index: position,
            });
            new_columns.push(Column::from_iter(values));
        }
        // A column with no row stays, blank, so that the plan must exclude it.
        for &column in &matching.unmatched_columns {
            new_fields.push(Field {
                name: table.headers[column].clone(),
                label: None,
                index: fields[column + 1].index,
            });
            new_columns.push(labels.iter().map(|_| Value::Missing).collect());
        }
        fields.splice(1.., new_fields);
        (table.labels, table.columns) = (labels, new_columns);
    }

    let columns: foldhash::HashMap<usize, Column> = fields[1..]
        .iter()
        .map(|field| field.index)
        .zip(table.columns)
        .collect();
    let mut ids = Ids::default();
    for label in &table.labels {
        ids.push(label);
    }
    let contents = FileContents {
        ids,
        row_count: table.labels.len(),
        declared_missing: Vec::new(),
        ..contents
    };
    Ok(OpenedFile {
        fields,
        notes,
        read_rows: Box::new(move |request, _| {
            Ok(FileContents {
                columns: request
                    .columns
                    .iter()
                    .map(|position| columns[position].clone())
                    .collect(),
                ..contents
            })
        }),
        ..opened
    })
}

impl Table {
    fn get_cell(&self, row_variable: &Variable, column_variable: &Variable) -> Value {
        let cell = row_variable.row.zip(column_variable.column);
        cell.map_or(Value::Missing, |(row, column)| {
            self.columns[column].get(row)
        })
    }

    /// Whether the first column is a variable too, as in a matrix that was saved without its row
    /// names.
    fn lacks_labels(&self) -> bool {
        let numbers: Option<Vec<f64>> = self
            .labels
            .iter()
            .filter(|label| !label.is_empty())
            .map(|label| decimal::parse_with_any_mark(label))
            .collect();
        self.labels.len() == self.headers.len() + 1
            && numbers.is_some_and(|numbers| numbers.iter().any(|number| number.fract() != 0.0))
    }

    /// Where the first column holds only `1.`, `2.` and so on, joins it to the names in the second,
    /// and returns true.
    fn merge_number_column(&mut self) -> bool {
        let Some(names) = self.columns.first() else {
            return false;
        };
        let is_number = |row: &usize| {
            split_ordinal(&self.labels[*row]).is_some_and(|(_, name)| name.is_empty())
        };
        let numbered_rows: Vec<usize> = (0..self.labels.len()).filter(is_number).collect();
        let is_name = |row: &usize| {
            names
                .get(*row)
                .as_text()
                .is_some_and(|text| text.starts_with(char::is_alphabetic))
        };
        if numbered_rows.len() < 2 || !numbered_rows.iter().all(is_name) {
            return false;
        }
        for (row, label) in self.labels.iter_mut().enumerate() {
            *label = format!("{label} {}", names.get(row)).trim().to_owned();
        }
        self.headers.remove(0);
        self.columns.remove(0);
        true
    }
}
