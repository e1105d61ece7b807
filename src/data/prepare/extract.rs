//! Copies the columns of a saved model into a dataset that is prepared independently.

use std::sync::Arc;

use rayon::prelude::*;

use crate::data::{Dataset, Rows};

impl Dataset {
    /// Returns `rows` of `columns`, which are `(new name, old name)` pairs. The result is not
    /// screened for undeclared codes, because the outcome would depend on the rows.
    pub fn extract_columns(&self, columns: &[(&str, &str)], rows: &Rows) -> Self {
        let has_all_rows = rows.len() == self.len();
        let extract_column = |(new, old): &(&str, &str)| {
            (
                (*new).to_owned(),
                if has_all_rows {
                    self.get_column(old).clone()
                } else {
                    self.get_column(old).select_rows(rows)
                },
            )
        };
        let new_names: foldhash::HashMap<&str, &str> =
            columns.iter().map(|(new, old)| (*old, *new)).collect();
        let mut origin = (*self.origin).clone();
        for file in &mut origin.files {
            let rename_column = |(old, index): &(String, usize)| {
                Some(((*new_names.get(&**old)?).to_owned(), *index))
            };
            file.column_indexes = file
                .column_indexes
                .iter()
                .filter_map(rename_column)
                .collect();
        }

        Self {
            columns: columns
                .par_iter()
                .map(extract_column)
                .collect::<Vec<_>>()
                .into_iter()
                .collect(),
            source_rows: if has_all_rows {
                self.source_rows.clone()
            } else {
                self.source_rows.select_indexes(rows.iter())
            },
            origin: Arc::new(origin),
            count: None,
            weight: None,
            not_missing: None,
            context: None,
            ..self.clone()
        }
    }
}
