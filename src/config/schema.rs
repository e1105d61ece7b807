//! Generates the JSON Schema of a typed plan, and queries it.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

use super::spanned::{EMBEDDED, KEYED, SHORTHAND, SPANNED};
use super::synonyms::find_alias;
use crate::i18n::quote_alternatives;

/// The key that selects the untagged alternative of an analysis, which applies a saved model.
pub const SAVED_MODEL: &str = "saved_model";
/// Validation renames `kind` to this key in that alternative, so that serde does not read it as a
/// tag.
pub const SAVED_KIND: &str = "saved_kind";

/// Returns the schema of `T`, with the `x-` annotations that validation reads.
pub fn generate_annotated_schema<T: JsonSchema>() -> Value {
    let mut settings =
        SchemaSettings::draft07().with_transform(RecursiveTransform(normalize_schema));
    settings.inline_subschemas = true;
    settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

/// Forbids unknown keys, and removes `null` alternatives, because a plan omits a key instead.
fn normalize_schema(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|type_name| type_name != "null");
        if let [type_name] = types.as_slice() {
            schema["type"] = type_name.clone();
        }
    }
    if let Some(Value::Array(keywords)) = schema.get_mut("enum") {
        keywords.retain(|keyword| !keyword.is_null());
    }
    if let Some(Value::Array(branches)) = schema.get_mut("anyOf") {
        branches.retain(|branch| branch["type"] != "null");
        if let [Value::Object(branch)] = branches.clone().as_slice() {
            schema.shift_remove("anyOf");
            for (key, value) in branch {
                schema.entry(key).or_insert_with(|| value.clone());
            }
        }
    }
    if schema.get("default").is_some_and(is_empty) {
        schema.shift_remove("default");
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if schema.contains_key("properties") && !schema.contains_key(KEYED) {
        schema.insert("additionalProperties".to_owned(), false.into());
    }
    schema.shift_remove("format");
}

/// A schemars transform that accepts a tag's value in place of its table: `"promax"` for
/// `{ name = "promax" }`.
pub fn with_shorthand(schema: &mut Schema) {
    let Some(Value::Array(tables)) = schema.get_mut("oneOf") else {
        return;
    };
    let build_shorthand = |table: &Value| {
        let (key, keyword) = find_tag(table)?;
        Some(
            json!({ "description": table["description"], "type": "string", "const": keyword, SHORTHAND: key }),
        )
    };
    let shorthands: Vec<Value> = tables.iter().filter_map(build_shorthand).collect();
    tables.splice(0..0, shorthands);
}

/// Whether `value` is null, an empty list, or a table of such values.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.values().all(is_empty),
        _ => false,
    }
}

/// Returns the schema of `T` for editors, as draft 7 JSON.
pub fn format_editor_schema<T: JsonSchema>() -> String {
    let mut schema = generate_annotated_schema::<T>();
    adapt_for_editors(&mut schema);
    format!("{schema:#}\n")
}

/// Removes the `x-` annotations, and accepts aliases and a single item in place of a list of one,
/// as validation does.
fn adapt_for_editors(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                adapt_for_editors(item);
            }
        }
        Value::Object(schema) => {
            schema.retain(|key, _| ![SPANNED, KEYED, SHORTHAND, EMBEDDED].contains(&key.as_str()));
            for child in schema.values_mut() {
                adapt_for_editors(child);
            }
            accept_aliases(schema);
            let item = schema
                .get("items")
                .filter(|_| schema.get("minItems").and_then(Value::as_u64) < Some(2));
            if let Some(item) = item
                .filter(|item| item.get("oneOf").is_none() && item["type"] != "array")
                .cloned()
            {
                let mut list = schema.clone();
                let is_metadata = |key: &String| key == "description" || key == "default";
                list.retain(|key, _| !is_metadata(key));
                schema.retain(|key, _| is_metadata(key));
                schema.insert("anyOf".to_owned(), json!([list, item]));
            }
        }
        _ => {}
    }
}

/// Adds the alias of each keyword in the `const` or `enum` of `schema`.
fn accept_aliases(schema: &mut Map<String, Value>) {
    let get_alias = |keyword: &Value| Some(Value::from(find_alias(keyword.as_str()?)?));
    if let Some(Value::Array(keywords)) = schema.get_mut("enum") {
        keywords.extend(Vec::from_iter(keywords.iter().filter_map(get_alias)));
    } else if let Some(alias) = schema.get("const").and_then(get_alias) {
        let keyword = schema.shift_remove("const");
        schema.insert("enum".to_owned(), json!([keyword, alias]));
        schema.insert(
            "description".to_owned(),
            "Two names for one analysis.".into(),
        );
    }
}

/// Returns the alternatives of `schema`, with nested `anyOf` and `oneOf` flattened.
pub fn list_branches(schema: &Value) -> Vec<&Value> {
    match schema
        .get("anyOf")
        .or(schema.get("oneOf"))
        .and_then(Value::as_array)
    {
        Some(alternatives) => alternatives.iter().flat_map(list_branches).collect(),
        None => vec![schema],
    }
}

/// Returns the `const` and `enum` strings that `schema` accepts.
pub fn list_keywords(schema: &Value) -> Vec<&str> {
    let list_constants = |branch| {
        Value::get(branch, "const")
            .into_iter()
            .chain(branch["enum"].as_array().into_iter().flatten())
    };
    list_branches(schema)
        .into_iter()
        .flat_map(list_constants)
        .filter_map(Value::as_str)
        .collect()
}

/// Returns the keys of a table's `schema`, each with its schema.
pub fn list_properties(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, schema)| (key.as_str(), schema))
}

pub fn requires_key(schema: &Value, key: &str) -> bool {
    schema["required"]
        .as_array()
        .is_some_and(|required| required.iter().any(|name| name == key))
}

/// Returns the key and value that distinguish a table from its alternatives, such as
/// `kind = "efa"`.
pub fn find_tag(schema: &Value) -> Option<(&str, &str)> {
    list_properties(schema).find_map(|(key, value)| Some((key, value["const"].as_str()?)))
}

/// Whether `schema` accepts any string.
pub fn accepts_any_text(schema: &Value) -> bool {
    (schema["type"] == "string" && list_keywords(schema).is_empty()) || schema["type"].is_array()
}

/// Describes the values that `schema` accepts, for error messages and the plan reference.
pub fn describe_accepted_values(schema: &Value) -> String {
    let keywords = list_keywords(schema);
    let mut descriptions: Vec<String> = list_branches(schema)
        .into_iter()
        .filter_map(describe_type)
        .collect();
    descriptions.dedup();
    if !keywords.is_empty() {
        descriptions.insert(
            0,
            quote_alternatives(keywords.iter().map(|keyword| keyword.replace('\t', "\\t"))),
        );
    }
    descriptions.join(", or ")
}

/// Returns `None` for a branch that accepts only keywords.
fn describe_type(schema: &Value) -> Option<String> {
    let get_bound = |key: &str| schema[key].as_f64();
    let range = match (
        get_bound("minimum"),
        get_bound("maximum"),
        get_bound("exclusiveMinimum"),
    ) {
        (Some(min), Some(max), _) => format!(" from {min} to {max}"),
        (Some(min), None, _) => format!(" of at least {min}"),
        (None, Some(max), Some(exclusive_min)) => format!(" above {exclusive_min} and up to {max}"),
        (None, Some(max), None) => format!(" of at most {max}"),
        (None, None, Some(exclusive_min)) => format!(" above {exclusive_min}"),
        (None, None, None) => String::new(),
    };
    Some(match schema["type"].as_str() {
        Some("string") if !accepts_any_text(schema) => return None,
        Some("string") => "text".to_owned(),
        Some("integer") => format!("a whole number{range}"),
        Some("number") => format!("a number{range}"),
        Some("boolean") => "`true` or `false`".to_owned(),
        Some("array") => match (get_bound("minItems"), get_bound("maxItems")) {
            (Some(min), Some(max)) if min == max => format!("a list of {min} values"),
            (Some(min), _) if min > 1.0 => format!("a list of at least {min} values"),
            (Some(_), _) => "a list of one or more values".to_owned(),
            _ => "a list".to_owned(),
        },
        Some("object") => "a table of keys".to_owned(),
        _ => "a number or text".to_owned(),
    })
}
