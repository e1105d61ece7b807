//! Detects text values that would wrongly be separate levels, and value labels with conflicting
//! codes.

use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};
use unicode_normalization::UnicodeNormalization;

use super::{DataValidator, build_warning, withhold_paste};
use crate::data::{Column, DEFAULT_MIN_GROUP_SIZE, Value};
use crate::diagnostic::{ErrorCode, Fault, Warning, WarningCode};
use crate::i18n::{format_count, format_list, quote_name, quote_names, tr};

/// A column with more distinct values than this is free text, and is not checked.
const MAX_LEVELS: usize = 2000;

/// Returns the distinct text values of `column`, with their cell counts.
fn count_texts(column: &Column) -> Vec<(String, usize)> {
    if column.iter_entries().count() > MAX_LEVELS {
        return Vec::new();
    }
    column
        .count_entry_values(Value::is_text)
        .into_iter()
        .map(|(value, cell_count)| (value.to_string(), cell_count))
        .collect()
}

/// Returns `text` in lower case, without whitespace.
pub fn fold_case_and_spaces(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_lowercase()
}

/// Like `fold_case_and_spaces`, and also normalises full-width forms and removes trailing
/// punctuation.
fn fold_spelling(text: &str) -> String {
    let spelling = fold_case_and_spaces(&String::from_iter(text.nfkc()));
    let trimmed = spelling.trim_end_matches(['.', '!', ',', ';', '。']);
    if trimmed.is_empty() {
        &spelling
    } else {
        trimmed
    }
    .to_owned()
}

/// Pairs each text that differs from a more frequent one only in case, spacing or punctuation with
/// that one.
fn find_variants(text_counts: &[(String, usize)]) -> Vec<(&str, &str)> {
    let mut groups = IndexMap::<String, Vec<&(String, usize)>>::new();
    for entry in text_counts {
        groups
            .entry(fold_spelling(&entry.0))
            .or_default()
            .push(entry);
    }
    let mut pairs = Vec::new();
    // Single letters are codes, in which `a` and `A` may be distinct.
    for (_, mut group) in groups
        .into_iter()
        .filter(|(key, _)| key.chars().count() > 1 || text_counts.len() <= 6)
    {
        group.sort_by_key(|(_, cell_count)| std::cmp::Reverse(*cell_count));
        pairs.extend(
            group[1..]
                .iter()
                .map(|(variant, _)| (variant.as_str(), group[0].0.as_str())),
        );
    }
    pairs
}

pub fn warn_of_similar_levels(validator: &DataValidator) -> Vec<Warning> {
    // Columns that need the same `recode` step share a warning.
    let mut columns = IndexMap::<Vec<(String, String)>, Vec<String>>::new();
    for column in validator.iter_variables() {
        let text_counts = count_texts(validator.prepared.get_column(column));
        let pairs: Vec<_> = find_variants(&text_counts)
            .into_iter()
            .map(|(old, new)| (old.to_owned(), new.to_owned()))
            .collect();
        if !pairs.is_empty() {
            columns.entry(pairs).or_default().push(column.to_owned());
        }
    }
    let build_column_warning = |(pairs, columns): (Vec<(String, String)>, Vec<String>)| {
        let is_small = |level: &String| {
            let count_cells = |column: &String| {
                validator
                    .prepared
                    .get_column(column)
                    .count_entry_cells(|value| value.as_text() == Some(level))
            };
            columns
                .iter()
                .any(|column| count_cells(column) < DEFAULT_MIN_GROUP_SIZE)
        };
        let has_small_level = pairs.iter().any(|(variant, _)| is_small(variant));
        let message = if has_small_level {
            tr!(
                "In {}, some levels differ only in case, spacing or punctuation, and so count \
                 apart.",
                quote_names(&columns)
            )
        } else {
            let pair_list = format_list(
                pairs
                    .iter()
                    .map(|(old, new)| tr!("{} beside {}", quote_name(old), quote_name(new))),
            );
            tr!(
                "In {}, some levels differ only in case, spacing or punctuation, and so count \
                 apart: {beside}.",
                quote_names(&columns),
                beside = pair_list
            )
        };
        let values: Map<String, Json> = pairs
            .into_iter()
            .map(|(old, new)| (old, new.into()))
            .collect();
        let paste = validator
            .format_step_entry(json!({ "step": "recode", "columns": columns, "values": values }));
        let advice = tr!("If they mean the same, merge them with this step:");
        let warning = build_warning(WarningCode::SimilarLevels, columns, message, advice, paste);
        if has_small_level {
            withhold_paste(warning)
        } else {
            warning
        }
    };
    columns.into_iter().map(build_column_warning).collect()
}

/// Rejects a label that has different codes in different stacked files.
pub fn reject_conflicting_codes(validator: &DataValidator) -> Result<(), Fault> {
    let dataset = validator.prepared;
    for column_name in validator
        .iter_variables()
        .filter(|_| dataset.origin.files.len() > 1)
    {
        let column = dataset.get_column(column_name);
        let mut codes = foldhash::HashMap::default();
        for (value, _) in column.iter_entries() {
            if let Value::Labelled(code, label) = value
                && let Some(other) = codes.insert(label, code).filter(|other| *other != code)
            {
                let rows = column.find_rows(&dataset.select_all_rows(), |cell| cell == value);
                let problem = format!("whose code is {code} in this file and {other} in another");
                let fault = dataset.build_cell_fault(
                    ErrorCode::LabelledCodes,
                    &column_name.to_owned().into(),
                    &rows,
                    &problem,
                );
                return Err(fault.with_help(
                    "list the answers in an `order_levels` step, which matches them by label",
                ));
            }
        }
    }
    Ok(())
}

/// Returns the texts that list several answers, each of which also occurs in other cells.
pub fn find_multiple_responses(text_counts: &[(String, usize)]) -> Vec<&(String, usize)> {
    let find_combinations = |separator: char| {
        let split_parts = |text: &'_ str| {
            text.split(separator)
                .map(|part| part.trim().to_owned())
                .collect::<Vec<_>>()
        };
        let mut part_counts = foldhash::HashMap::<String, usize>::default();
        for part in text_counts.iter().flat_map(|(text, _)| split_parts(text)) {
            *part_counts.entry(part).or_default() += 1;
        }
        let occurs_alone = |part: &String| {
            part.parse::<u8>().is_ok() || text_counts.iter().any(|(text, _)| text == part)
        };
        let is_combination = |(text, _): &&(String, usize)| {
            let parts = split_parts(text);
            let standalone_count = parts.iter().filter(|part| occurs_alone(part)).count();
            parts.len() > 1
                && (standalone_count > 1
                    || (standalone_count == 1 && parts.iter().all(|part| part_counts[part] > 1)))
        };
        text_counts
            .iter()
            .filter(is_combination)
            .collect::<Vec<_>>()
    };
    let separators = [';', ',', '|']
        .into_iter()
        .filter(|mark| text_counts.iter().any(|(text, _)| text.contains(*mark)));
    separators
        .map(find_combinations)
        .max_by_key(Vec::len)
        .unwrap_or_default()
}

pub fn warn_of_multiple_responses(validator: &DataValidator) -> Vec<Warning> {
    let build_column_warning = |column: &str| {
        let text_counts = count_texts(validator.prepared.get_column(column));
        let combined_texts = find_multiple_responses(&text_counts);
        let cell_count: usize = combined_texts
            .iter()
            .map(|(_, cell_count)| cell_count)
            .sum();
        let (example, example_count) = combined_texts
            .iter()
            .max_by_key(|(_, cell_count)| cell_count)?;
        let message = if *example_count < DEFAULT_MIN_GROUP_SIZE {
            tr!(
                "{} has several answers at once in {}. Each combination counts as a level of its \
                 own.",
                quote_name(column),
                format_count(cell_count, "cell")
            )
        } else {
            tr!(
                "{} has several answers at once in {}, such as {}. Each combination counts as a \
                 level of its own.",
                quote_name(column),
                format_count(cell_count, "cell"),
                quote_name(example)
            )
        };
        let advice = tr!(
            "Export the question with a column for each box, or make the combinations one level \
             with this step:"
        );
        let values: Map<String, Json> = combined_texts
            .iter()
            .map(|(text, _)| (text.clone(), tr!("several").into()))
            .collect();
        let paste = validator
            .format_step_entry(json!({ "step": "recode", "columns": [column], "values": values }));
        let warning = build_warning(
            WarningCode::SeveralAnswers,
            vec![column.to_owned()],
            message,
            advice,
            paste,
        );
        Some(
            if combined_texts
                .iter()
                .any(|(_, cell_count)| *cell_count < DEFAULT_MIN_GROUP_SIZE)
            {
                withhold_paste(warning)
            } else {
                warning
            },
        )
    };
    validator
        .iter_variables()
        .filter_map(build_column_warning)
        .collect()
}
