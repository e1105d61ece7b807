//! A table of numbers with labelled rows and columns.

use super::json::StoredTable;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::format_count;
use crate::numeric::Matrix;

/// Numbers with labelled rows and columns.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(try_from = "StoredTable")]
#[schemars(with = "StoredTable")]
pub struct Table {
    /// The rows' labels.
    pub rows: Vec<String>,
    /// The columns' labels.
    pub columns: Vec<String>,
    /// The numbers. One that is missing is NaN.
    pub values: Matrix,
}

impl Table {
    /// A table with these columns, whose rows are labelled 1, 2, ... A row of the wrong length is
    /// an error.
    pub fn from_rows(
        columns: &[impl AsRef<str>],
        rows: &[impl AsRef<[f64]>],
    ) -> Result<Self, Fault> {
        if let Some(row) = rows
            .iter()
            .position(|row| row.as_ref().len() != columns.len())
        {
            let (values, columns) = (
                format_count(rows[row].as_ref().len(), "value"),
                format_count(columns.len(), "column"),
            );
            return Err(Fault::new(
                ErrorCode::InvalidTable,
                format!("row {} has {values}, for {columns}", row + 1),
            ));
        }
        // A block of rows stays in the cache while it is copied to each column.
        const BLOCK_ROW_COUNT: usize = 64;
        let mut values = Matrix::zeros(rows.len(), columns.len());
        for (block, start) in rows
            .chunks(BLOCK_ROW_COUNT)
            .zip((0..).step_by(BLOCK_ROW_COUNT))
        {
            for j in 0..columns.len() {
                for (value, row) in values.column_mut(j)[start..].iter_mut().zip(block) {
                    *value = row.as_ref()[j];
                }
            }
        }
        Ok(Self {
            rows: super::build_numeric_labels(rows.len()),
            columns: columns
                .iter()
                .map(|label| label.as_ref().to_owned())
                .collect(),
            values,
        })
    }

    /// The table with other labels for its rows.
    pub fn with_rows(self, labels: &[impl AsRef<str>]) -> Self {
        Self {
            rows: labels
                .iter()
                .map(|label| label.as_ref().to_owned())
                .collect(),
            ..self
        }
    }

    pub(crate) fn new(rows: &[String], columns: &[String], values: Matrix) -> Self {
        assert_eq!(
            (rows.len(), columns.len()),
            (values.rows(), values.columns())
        );
        Self {
            rows: rows.to_vec(),
            columns: columns.to_vec(),
            values,
        }
    }

    /// A table from named columns. One that is shorter than `rows` ends in missing values.
    pub(crate) fn from_columns<'a>(
        rows: &[String],
        columns: impl IntoIterator<Item = (&'a str, Vec<f64>)>,
    ) -> Self {
        let (names, columns): (Vec<String>, Vec<Vec<f64>>) = columns
            .into_iter()
            .map(|(name, values)| (name.to_owned(), values))
            .unzip();
        let values = Matrix::from_fn(rows.len(), names.len(), |i, j| {
            columns[j].get(i).copied().unwrap_or(f64::NAN)
        });
        Self {
            rows: rows.to_vec(),
            columns: names,
            values,
        }
    }

    /// A column by its label.
    pub fn column(&self, name: &str) -> Option<&[f64]> {
        self.columns
            .iter()
            .position(|column| column == name)
            .map(|j| self.values.column(j))
    }

    /// A cell by its labels; NaN where there is none.
    pub fn get(&self, row: &str, column: &str) -> f64 {
        let row = self.rows.iter().position(|label| label == row);
        self.column(column)
            .zip(row)
            .map_or(f64::NAN, |(values, row)| values[row])
    }

    pub(crate) fn select_rows(&self, rows: &[usize]) -> Self {
        Self {
            rows: rows.iter().map(|&i| self.rows[i].clone()).collect(),
            columns: self.columns.clone(),
            values: self.values.select_rows(rows),
        }
    }
}
