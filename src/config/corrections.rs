//! Proposes corrections for a value of the wrong type, built from the columns and values that the
//! user wrote.

use serde_json::{Map, Value, json};

use super::schema::{list_branches, list_properties};
use super::syntax::{Content, Node};
use crate::diagnostic::find_closest;

const FILTER_KEYS: [&str; 4] = ["column", "values", "min", "max"];

/// Returns the numbers in a text such as `99, -9`, `8 9` or `c(8, 9)`, if it has several and
/// nothing else but `NA`.
pub fn parse_number_list(text: &str) -> Option<Vec<Value>> {
    let text = text
        .trim()
        .trim_start_matches("c(")
        .trim_matches(['(', ')', '[', ']']);
    let parts = text
        .split([',', ';', '|', ' ', '\t'])
        .filter(|part| !part.is_empty());
    let values = Vec::from_iter(parts.map(parse_literal));
    (values.len() > 1
        && values
            .iter()
            .all(|value| value.is_number() || value == "NA"))
    .then_some(values)
}

fn parse_literal(text: &str) -> Value {
    text.parse::<serde_json::Number>()
        .map_or_else(|_| text.trim_matches(['"', '\'']).into(), Value::Number)
}

/// Returns reshaped forms of `node`, the value of `key`, which the caller must still check against
/// `schema`.
pub fn list_reshaped_values(key: &str, node: &Node, schema: &Value) -> Vec<Value> {
    let mut candidates = Vec::new();
    let is_name = |item: &Node| {
        item.to_json()
            .as_str()
            .is_some_and(|text| !text.contains(['~', '=', '<', '>']))
    };
    let names = Value::from_iter(node.as_items().iter().map(Node::to_json));
    let has_names = !node.as_items().is_empty() && node.as_items().iter().all(is_name);
    for branch in list_branches(schema) {
        if let Some(text) = node.as_text().filter(|_| branch["type"] == "array") {
            if let Some(numbers) = parse_number_list(text) {
                candidates.push(Value::from(numbers));
            }
            if branch["maxItems"] == 2
                && let Some((min, max)) = [" to ", ":", "-"]
                    .iter()
                    .find_map(|separator| text.split_once(separator))
            {
                candidates.push(json!([
                    parse_literal(min.trim()),
                    parse_literal(max.trim())
                ]));
            }
        }
        let is_name_list =
            |schema: &Value| schema["type"] == "array" && schema["items"]["type"] == "string";
        let user_key = (key == "factors" && matches!(node.content, Content::List(_)))
            .then(|| ("name", &branch["additionalProperties"]));
        if has_names
            && let Some((key, _)) = list_properties(branch)
                .chain(user_key)
                .find(|(_, schema)| is_name_list(schema))
        {
            candidates.push(json!({ key: names }));
        }
    }
    candidates
}

/// Returns the filters meant by `{ sex = "F" }` or `"sex == 'F' & age >= 18"`. `None` if no item
/// has such a form.
pub fn rewrite_filters(node: &Node) -> Option<Value> {
    let mut filters = Vec::new();
    let mut is_rewritten = false;
    for item in node.as_items() {
        match item.to_json() {
            Value::Object(table)
                if table
                    .keys()
                    .any(|key| find_closest(key, FILTER_KEYS).is_some()) =>
            {
                filters.push(Value::Object(table));
                continue;
            }
            Value::Object(table) if !table.is_empty() => {
                filters.extend(table.into_iter().map(build_filter))
            }
            Value::String(text) => {
                for comparison in text
                    .replace(" and ", "&")
                    .replace(" AND ", "&")
                    .replace("&&", "&")
                    .split('&')
                {
                    filters.push(parse_comparison(comparison)?);
                }
            }
            _ => return None,
        }
        is_rewritten = true;
    }
    is_rewritten.then_some(Value::Array(filters))
}

fn build_filter((column, condition): (String, Value)) -> Value {
    let mut filter = Map::from_iter([("column".to_owned(), column.into())]);
    match condition {
        Value::Object(bounds) => filter.extend(bounds),
        Value::Array(_) => _ = filter.insert("values".to_owned(), condition),
        _ => _ = filter.insert("values".to_owned(), json!([condition])),
    }
    Value::Object(filter)
}

/// Returns `None` for a negation, a disjunction or a strict inequality, which no filter expresses.
fn parse_comparison(text: &str) -> Option<Value> {
    let mut operators = [
        (">=", "min"),
        ("<=", "max"),
        ("==", "values"),
        ("=", "values"),
    ]
    .into_iter();
    let ((column, operand), key) =
        operators.find_map(|(operator, key)| Some((text.split_once(operator)?, key)))?;
    let has_operator = |part: &str| part.contains(['!', '~', '|', '<', '>', '=', '(', ')']);
    if has_operator(column) || has_operator(operand) {
        return None;
    }
    let operand = parse_literal(operand.trim());
    Some(
        json!({ "column": column.trim(), key: if key == "values" { json!([operand]) } else { operand } }),
    )
}
