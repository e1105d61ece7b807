//! Builds a dataset from an in-memory matrix.

use std::sync::Arc;

use rayon::prelude::*;

use super::ids::Ids;
use super::origin::{FileOrigin, Origin};
use super::{ColumnBuilder, Dataset, Rows};
use crate::numeric::Matrix;

impl Dataset {
    /// `rows` become the ids. NaN is a missing value, and no number is treated as a missing-value
    /// code.
    pub fn from_matrix(rows: &[String], columns: &[String], values: &Matrix) -> Self {
        let mut ids = Ids::default();
        for label in rows {
            ids.push(label);
        }
        let build_column = |index: usize| {
            let mut builder = ColumnBuilder::default();
            builder.reserve_rows(rows.len());
            builder.push_numbers(values.column(index));
            builder.finish()
        };
        let cells: Vec<_> = (0..columns.len())
            .into_par_iter()
            .map(build_column)
            .collect();
        let file = FileOrigin {
            display_path: String::new(),
            first_row: 0,
            column_indexes: Vec::new(),
            row_numbering: Default::default(),
        };
        Self {
            columns: columns.iter().cloned().zip(cells).collect(),
            ids: Some(Arc::new(ids)),
            source_rows: Rows::All(rows.len()),
            origin: Arc::new(Origin::new(
                [&[String::new()], columns].concat(),
                vec![file],
            )),
            labels: Default::default(),
            ordered_level_counts: Default::default(),
            count: None,
            weight: None,
            not_missing: None,
            context: None,
            decimal: None,
        }
    }
}
