//! Builds an example of a key's value, for the error that rejects a value of the wrong type.

use serde_json::{Map, Value, json};

use super::corrections::list_reshaped_values;
use super::schema::{list_branches, list_keywords, list_properties, requires_key};
use super::syntax::{Node, Syntax};
use super::{listing, validate};
use crate::diagnostic::Faults;

/// Returns `key = value` in TOML, with a value that `schema` accepts.
pub fn format_example(key: &str, schema: &Value) -> String {
    let value = find_documented_value(schema)
        .unwrap_or_else(|| listing::format_inline(&build_value(key, schema)));
    format!("{key} = {value}")
}

/// As `format_example`, with the values of `node` if `schema` accepts them after reshaping.
pub fn format_correction(key: &str, node: &Node, schema: &Value) -> String {
    let mut values = list_reshaped_values(key, node, schema)
        .into_iter()
        .map(|value| listing::format_inline(&value));
    match values.find(|text| is_accepted(text, schema)) {
        Some(text) => format!("{key} = {text}"),
        None => format_example(key, schema),
    }
}

/// Whether `schema` accepts `text`, a value in TOML.
pub fn is_accepted(text: &str, schema: &Value) -> bool {
    let mut faults = Faults::default();
    let document = Syntax::Toml.parse(&format!("value = {text}")).ok();
    let node = document.as_ref().and_then(|document| document.get("value"));
    node.and_then(|node| validate::validate_without_examples(node, schema, &mut faults))
        .is_some()
        && faults.is_empty()
}

/// Returns the first list, table or string in backticks in the description of `schema` that
/// `schema` accepts.
fn find_documented_value(schema: &Value) -> Option<String> {
    let candidates = schema["description"]
        .as_str()?
        .split('`')
        .skip(1)
        .step_by(2);
    let text = candidates
        .filter(|text| text.starts_with(['[', '{', '"']))
        .find(|text| is_accepted(text, schema))?;
    // A single item is accepted for a list, but would not show the list's brackets.
    Some(if schema["type"] == "array" && !text.starts_with('[') {
        format!("[{text}]")
    } else {
        text.to_owned()
    })
}

fn build_value(key: &str, schema: &Value) -> Value {
    if let Some(keyword) = list_keywords(schema).first() {
        return json!(keyword);
    }
    let schema = list_branches(schema)[0];
    let get_bound = |name: &str| schema[name].as_f64();
    let min = get_bound("minimum").or(get_bound("exclusiveMinimum"));
    let max = get_bound("maximum");
    match schema["type"].as_str() {
        Some("boolean") => json!(true),
        Some("integer" | "number") if schema["default"].is_number() => schema["default"].clone(),
        Some("number") if max == Some(1.0) => json!(0.5),
        Some("integer" | "number") => json!(
            min.unwrap_or(0.0)
                .max(3.0)
                .min(max.unwrap_or(f64::INFINITY))
        ),
        Some("array") => build_list(key, schema),
        Some("object") => {
            let required = list_properties(schema).filter(|(key, _)| requires_key(schema, key));
            let mut entries = Vec::from_iter(required);
            if entries.is_empty() {
                entries.push(
                    list_properties(schema)
                        .next()
                        .unwrap_or(("name", &schema["additionalProperties"])),
                );
            }
            Value::Object(Map::from_iter(
                entries
                    .into_iter()
                    .map(|(key, schema)| (key.into(), build_value(key, schema))),
            ))
        }
        Some("string") => json!(match key {
            "path" => "survey.csv",
            "title" | "text" => "Your own words",
            "name" | "from" | "into" | "sheet" => "name",
            _ if key.ends_with("style") || key.ends_with("template") || key.ends_with("model") =>
                "file_name",
            _ => "column_name",
        }),
        _ => json!(9),
    }
}

/// Returns a list of distinct numbers or column names, or else a list of one item.
fn build_list(key: &str, schema: &Value) -> Value {
    let item = build_value(key, &schema["items"]);
    let length = schema["minItems"].as_u64().unwrap_or(0).max(2);
    match &item {
        Value::Number(_) => (1..=length).collect(),
        Value::String(text) if text == "column_name" => {
            (1..=length).map(|number| format!("q{number}")).collect()
        }
        _ => json!([item]),
    }
}
