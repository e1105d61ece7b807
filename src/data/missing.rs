//! Replaces missing-value codes with missing values, and counts the cells of each code.

use rayon::prelude::*;

use super::filter::{parse_literals, reject_misspelled_literals};
use super::options::Data;
use super::{Column, Dataset, MissingCells, Value};
use crate::diagnostic::Faults;

/// The default missing-value codes: those of R, pandas, SAS and Stata, and the spreadsheet error
/// values in English, Portuguese, Spanish, German and French.
pub const DEFAULT_MISSING_CODES: &[&str] = &[
    "NA",
    "NaN",
    "nan",
    ".",
    "#N/A",
    "#DIV/0!",
    "#VALUE!",
    "#REF!",
    "#NAME?",
    "#NUM!",
    "#NULL!",
    "#SPILL!",
    "#CALC!",
    "#ERROR!",
    "#FIELD!",
    "#BLOCKED!",
    "#UNKNOWN!",
    "#CONNECT!",
    "#BUSY!",
    "#PYTHON!",
    "#GETTING_DATA",
    "#N/D",
    "#VALOR!",
    "#NOME?",
    "#NÚM!",
    "#NULO!",
    "#¡DIV/0!",
    "#¡VALOR!",
    "#¡REF!",
    "#¿NOMBRE?",
    "#¡NUM!",
    "#NV",
    "#WERT!",
    "#BEZUG!",
    "#ZAHL!",
    "#VALEUR!",
    "#NOM?",
    "#NOMBRE!",
];

impl MissingCells {
    /// Whether the plan or the file declared the code, in which case the methods section reports
    /// it.
    pub fn is_chosen(&self) -> bool {
        let is_error_cell = self.code.starts_with('#') || self.code.starts_with("Err:");
        !self.code.is_empty()
            && !is_error_cell
            && !DEFAULT_MISSING_CODES.contains(&self.code.as_str())
    }
}

/// Returns the values that are read as missing: `DEFAULT_MISSING_CODES` and `missing_codes`,
/// without `not_missing`.
pub fn list_missing_codes(options: &Data) -> Vec<Value> {
    let not_missing = parse_literals(&options.not_missing);
    let mut codes = Vec::new();
    for code in DEFAULT_MISSING_CODES
        .iter()
        .map(|code| Value::parse(code))
        .chain(parse_literals(&options.missing_codes))
    {
        if !not_missing.contains(&code) && !codes.contains(&code) {
            codes.push(code);
        }
    }
    codes
}

/// Blanks the missing-value codes in `dataset`, and returns the cell count of each column and code.
/// `declared` counts the cells that the files declare missing, which are already blank.
pub fn mark_missing_values(
    dataset: &mut Dataset,
    options: &Data,
    declared: &[MissingCells],
) -> Result<Vec<MissingCells>, Faults> {
    let codes = list_missing_codes(options);
    let columns: Vec<&Column> = dataset
        .columns
        .iter()
        .filter(|(name, _)| !options.has_role(name))
        .map(|(_, column)| column)
        .collect();
    reject_misspelled_literals(&options.missing_codes, &columns, &codes)?;

    let numeric_codes: Vec<&Value> = codes
        .iter()
        .filter(|code| matches!(code, Value::Number(_)))
        .collect();
    let has_numeric_code = !numeric_codes.is_empty();
    let is_code = |value: &Value| match value {
        Value::Number(_) => numeric_codes.contains(&value),
        _ => codes.iter().any(|code| value.matches(code)),
    };
    let blank_code = |value: &Value| {
        if is_code(value) {
            Value::Missing
        } else {
            value.clone()
        }
    };
    let mark_column = |(name, column): (&String, &mut Column)| {
        let is_missing = |value: &Value| value.is_missing() || is_code(value);
        let value_counts = if has_numeric_code {
            column.count_values(is_missing)
        } else {
            column.count_entry_values(is_missing)
        };
        if value_counts
            .iter()
            .any(|(value, _)| matches!(value, Value::Number(_)))
        {
            *column = column.map(blank_code);
        } else if value_counts.iter().any(|(value, _)| !value.is_missing()) {
            *column = column.map_entries(blank_code);
        }
        let mut counts_by_code = indexmap::IndexMap::<String, usize>::new();
        let mut declared_count = 0;
        for entry in declared.iter().filter(|entry| entry.column == *name) {
            *counts_by_code.entry(entry.code.clone()).or_default() += entry.cells;
            declared_count += entry.cells;
        }
        for (value, cells) in value_counts {
            let code = codes
                .iter()
                .find(|code| value.matches(code))
                .map(Value::to_string)
                .unwrap_or_default();
            let already_counted = if value.is_missing() {
                declared_count
            } else {
                0
            };
            *counts_by_code.entry(code).or_default() += cells - already_counted;
        }
        let used_codes = counts_by_code.into_iter().filter(|(_, cells)| *cells > 0);
        used_codes
            .map(|(code, cells)| MissingCells {
                column: name.clone(),
                code,
                cells,
            })
            .collect::<Vec<_>>()
    };
    // Only numeric codes need a pass over the rows, so only they are worth parallelising.
    let min_task_length = if has_numeric_code && dataset.len() > 10_000 {
        1
    } else {
        usize::MAX
    };
    let columns: Vec<_> = dataset
        .columns
        .iter_mut()
        .filter(|(name, _)| !options.has_role(name))
        .collect();
    Ok(columns
        .into_par_iter()
        .with_min_len(min_task_length)
        .flat_map_iter(mark_column)
        .collect())
}
