//! Converts a scalar to the type that a schema requires.

use serde_json::{Value, json};

use crate::config::schema::{accepts_any_text, list_branches, list_keywords};
use crate::config::spanned::SHORTHAND;
use crate::config::synonyms::find_alias;
use crate::config::syntax::{Node, Scalar};

/// `schema` is a single branch.
pub(super) fn convert_scalar(scalar: &Scalar, schema: &Value) -> Option<Value> {
    let number = scalar.number.filter(|number| is_in_range(*number, schema));
    match schema["type"].as_str() {
        Some("boolean") => scalar.boolean.map(Value::from),
        Some("number") => number.map(Value::from),
        Some("integer") => number
            .filter(|number| number.fract() == 0.0)
            .map(|number| Value::from(number as i64)),
        _ if accepts_any_text(schema) || list_keywords(schema).contains(&scalar.text.as_str()) => {
            Some(match schema[SHORTHAND].as_str() {
                Some(key) => json!({ key: scalar.text }),
                None => json!(scalar.text),
            })
        }
        _ => None,
    }
}

/// Converts a keyword of `schema` or its alias case-insensitively, as in `EFA` or `WLSMV`.
pub(super) fn convert_keyword(node: &Node, schema: &Value) -> Option<Value> {
    let keyword = list_keywords(schema)
        .into_iter()
        .find(|keyword| is_keyword(node, keyword))?;
    let scalar = Scalar {
        text: keyword.to_owned(),
        ..Scalar::default()
    };
    list_branches(schema)
        .into_iter()
        .find_map(|branch| convert_scalar(&scalar, branch))
}

pub(super) fn is_keyword(node: &Node, keyword: &str) -> bool {
    let matches = |name: &str| {
        node.as_text()
            .is_some_and(|text| text.eq_ignore_ascii_case(name))
    };
    matches(keyword) || find_alias(keyword).is_some_and(matches)
}

fn is_in_range(number: f64, schema: &Value) -> bool {
    number.is_finite()
        && schema["minimum"].as_f64().is_none_or(|min| number >= min)
        && schema["maximum"].as_f64().is_none_or(|max| number <= max)
        && schema["exclusiveMinimum"]
            .as_f64()
            .is_none_or(|min| number > min)
}
