//! Writes a resolved plan as TOML, and the plan's JSON Schema.

use std::path::Path;

use serde_json::{Value, json};

use super::Plan;
use crate::config::listing::format_document;
use crate::config::schema::{SAVED_MODEL, format_editor_schema, is_empty};

/// The keys of a step or filter that hold values of its column.
const VALUE_KEYS: [&str; 4] = ["values", "levels", "min", "max"];

impl Plan {
    /// Returns TOML that parses to the same plan.
    pub fn format_listing(&self) -> String {
        format_document(&json!(self))
    }

    /// As `format_listing`, for publication: respondents' ids and the directories of absolute paths
    /// are redacted.
    pub fn format_redacted_listing(&self) -> String {
        let mut plan = json!(self);
        if let Some(id_column) = &self.data.id {
            redact_ids(&mut plan, id_column);
        }
        redact_directories(&mut plan["data"]["path"]);
        redact_directories(&mut plan["report"]);
        for analysis in plan["analysis"].as_array_mut().into_iter().flatten() {
            if let Some(path) = analysis.get_mut(SAVED_MODEL) {
                redact_directories(path);
            }
        }
        format_document(&plan)
    }

    /// Returns the JSON Schema (draft 7) that editors use to complete a plan.
    pub fn format_schema() -> String {
        format_editor_schema::<Self>()
    }
}

/// Replaces each absolute path in `value` with its file name.
fn redact_directories(value: &mut Value) {
    match value {
        Value::Object(table) => {
            for child in table.values_mut() {
                redact_directories(child);
            }
        }
        Value::Array(items) => {
            for item in items {
                redact_directories(item);
            }
        }
        Value::String(text) => {
            let path = Path::new(text);
            if let Some(file_name) = path.file_name().filter(|_| path.has_root()) {
                *text = file_name.to_string_lossy().into_owned();
            }
        }
        _ => {}
    }
}

/// Redacts the values of each step or filter in `value` that refers to `id_column`.
fn redact_ids(value: &mut Value, id_column: &str) {
    let refers_to_id = value["column"] == id_column
        || value["columns"]
            .as_array()
            .is_some_and(|columns| columns.iter().any(|column| column == id_column));
    match value {
        Value::Object(table) => {
            for (key, child) in table {
                if !refers_to_id {
                    redact_ids(child, id_column);
                } else if VALUE_KEYS.contains(&key.as_str()) && !is_empty(child) {
                    *child = "(withheld)".into();
                }
            }
        }
        Value::Array(items) => {
            for item in items {
                redact_ids(item, id_column);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::Plan;
    use crate::config::example::format_example;
    use crate::config::schema::{generate_annotated_schema, list_branches, list_properties};
    use crate::config::synonyms::SYNONYMS;
    use crate::config::syntax::Syntax;
    use crate::config::validate::validate_tree;
    use crate::diagnostic::Faults;

    /// Returns the number of keys that were checked.
    fn assert_examples_are_valid(schema: &Value) -> usize {
        let mut key_count = 0;
        for branch in list_branches(schema) {
            for (key, schema) in list_properties(branch) {
                let example = format!("`{}`", format_example(key, schema));
                for syntax in [Syntax::Toml, Syntax::Yaml] {
                    let text = syntax.convert_examples(&example);
                    let document = syntax.parse(text.trim_matches('`')).unwrap();
                    let mut faults = Faults::default();
                    validate_tree(document.get(key).unwrap(), schema, &mut faults);
                    assert!(faults.is_empty(), "{text}: {faults}");
                }
                key_count += 1 + assert_examples_are_valid(schema);
            }
            key_count += branch.get("items").map_or(0, assert_examples_are_valid);
        }
        key_count
    }

    #[test]
    fn example_of_every_key_is_valid_in_both_syntaxes() {
        assert!(assert_examples_are_valid(&generate_annotated_schema::<Plan>()) > 200);
    }

    #[test]
    fn schema_contains_every_keyword_that_has_synonyms() {
        let schema = Plan::format_schema();
        for (keyword, _) in SYNONYMS {
            assert!(schema.contains(&format!("\"{keyword}\"")), "{keyword}");
        }
    }
}
