//! Detects the rows that a survey service marks as previews, tests or spam.

use serde_json::json;

use super::{DataValidator, build_warning, to_json_literal};
use crate::data::likert_scales::{is_among, normalize_words};
use crate::data::{Column, Dataset, Value};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, quote_name, tr};

/// The columns that record how a response was collected, in lower case without punctuation, best
/// first.
const STATUS_COLUMNS: [&str; 3] = [
    "status|response type|tipo de resposta|tipo de respuesta",
    "distributionchannel|distribution channel",
    "mode",
];
/// Columns of the exports that have a status column: Qualtrics's, Alchemer's and SoSci Survey's.
const EXPORT_COLUMNS: &str = "responseid|response id|recordeddate|recorded \
                              date|distributionchannel|distribution channel|ipaddress|ip \
                              address|startdate|enddate|questnnr";
const TEST_LABELS: &str = "survey preview|survey test|spam|survey preview spam|preview \
                           spam|imported spam|offline survey preview|offline preview|ex \
                           spam|preview|test|pretest|debug|admin";
/// Qualtrics's numeric `Status` codes for the same labels, and its codes for real responses.
const TEST_CODES: [f64; 7] = [1.0, 2.0, 8.0, 9.0, 12.0, 17.0, 40.0];
const RESPONSE_CODES: [f64; 5] = [0.0, 4.0, 16.0, 32.0, 48.0];

/// The rows whose `column` has one of `values`.
pub struct TestResponses {
    pub column: String,
    pub values: Vec<Value>,
    pub row_count: usize,
}

/// Returns the columns of `header` that may mark test responses, best first; none unless it is a
/// service's export.
pub fn list_status_columns(header: &[String]) -> Vec<&str> {
    let names = Vec::from_iter(header.iter().map(|column| normalize_words(column)));
    if !names.iter().any(|words| is_among(words, EXPORT_COLUMNS)) {
        return Vec::new();
    }
    let is_sosci = names.iter().any(|words| words == "questnnr");
    let candidates = STATUS_COLUMNS
        .into_iter()
        .filter(|choices| is_sosci || *choices != "mode");
    let indexes =
        candidates.filter_map(|choices| names.iter().position(|words| is_among(words, choices)));
    indexes.map(|index| header[index].as_str()).collect()
}

/// Returns the values of `column` that mark test responses.
fn list_test_values(column: &Column) -> Vec<Value> {
    let is_code = |value: &Value, codes: &[f64]| {
        value
            .as_number()
            .is_some_and(|number| codes.contains(&number))
    };
    // A question named `status` has other codes, or lacks 0, which is the code of an ordinary
    // response.
    let has_status_codes = column.is_narrow()
        && column.iter_entries().all(|(value, _)| {
            value.is_missing() || is_code(value, &TEST_CODES) || is_code(value, &RESPONSE_CODES)
        })
        && 2 * column.count_entry_cells(|value| is_code(value, &RESPONSE_CODES))
            > column.count_entry_cells(|value| is_code(value, &TEST_CODES));
    let is_test = |value: &Value| {
        value
            .as_text()
            .is_some_and(|label| is_among(&normalize_words(label), TEST_LABELS))
            || (has_status_codes && is_code(value, &TEST_CODES))
    };
    let is_categorical = column.iter_entries().count() <= 32;
    column
        .count_entry_values(|value| is_categorical && is_test(value))
        .into_iter()
        .map(|(value, _)| value)
        .collect()
}

/// Returns the rows of `dataset` that are previews, tests or spam, if some are and others are not.
pub fn find_test_responses(dataset: &Dataset) -> Option<TestResponses> {
    for name in list_status_columns(&dataset.origin.header) {
        let context_column = || {
            Some(
                dataset
                    .context
                    .as_ref()?
                    .columns
                    .get(name)?
                    .select_rows(&dataset.source_rows),
            )
        };
        let Some(column) = dataset.columns.get(name).cloned().or_else(context_column) else {
            continue;
        };
        let values = list_test_values(&column);
        let row_count = column.count_entry_cells(|value| values.contains(value));
        // A file of test responses only is a trial of the plan, and the filter would leave no row.
        if (1..dataset.len()).contains(&row_count) {
            return Some(TestResponses {
                column: name.to_owned(),
                values,
                row_count,
            });
        }
    }
    None
}

pub fn list_warnings(validator: &DataValidator) -> Vec<Warning> {
    let Some(TestResponses {
        column,
        values,
        row_count,
    }) = find_test_responses(validator.prepared)
    else {
        return Vec::new();
    };
    if validator.analyses.iter().all(|analysis| {
        analysis
            .filters
            .iter()
            .any(|filter| *filter.column == column)
    }) {
        return Vec::new();
    }
    let message = tr!(
        "{} marks {} as a survey preview, a test or spam. Such rows are analysed as if they were \
         respondents.",
        quote_name(&column),
        format_count(row_count, "row")
    );
    let values = Vec::from_iter(values.iter().map(to_json_literal));
    let paste = validator
        .format_step_entry(json!({ "step": "drop_rows", "column": column, "values": values }));
    vec![build_warning(
        WarningCode::TestResponses,
        vec![column],
        message,
        tr!("Remove them with this step:"),
        paste,
    )]
}
