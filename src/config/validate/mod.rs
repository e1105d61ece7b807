//! Validates a syntax tree against a schema, and converts it to the JSON from which the typed plan
//! is deserialised.
//!
//! An invalid key is reported and omitted, so that the rest of the plan can still be checked
//! against the data.

mod errors;
mod scalar;

use scalar::{convert_keyword, convert_scalar, is_keyword};
use serde_json::{Map, Value, json};

use super::corrections::rewrite_filters;
use super::example::is_accepted;
use super::listing;
use super::schema::{
    SAVED_KIND, SAVED_MODEL, find_tag, list_branches, list_properties, requires_key,
};
use super::spanned::{EMBEDDED, KEYED, SPANNED};
use super::syntax::{Content, Entry, Node};
use crate::diagnostic::{ErrorCode, Fault, Faults, Span};
use crate::i18n::quote_name;

/// Appends every error to `faults`. Returns `None` if `root` or one of its required keys is
/// invalid.
pub fn validate_tree(root: &Node, schema: &Value, faults: &mut Faults) -> Option<Value> {
    let mut validator = Validator {
        root_schema: schema,
        faults,
        current_key: None,
        proposes_examples: true,
    };
    validator.convert_value(root, schema, "the plan")
}

/// As `validate_tree`, for a candidate example. Proposing examples for its errors would recurse.
pub fn validate_without_examples(
    root: &Node,
    schema: &Value,
    faults: &mut Faults,
) -> Option<Value> {
    let mut validator = Validator {
        root_schema: schema,
        faults,
        current_key: None,
        proposes_examples: false,
    };
    validator.convert_value(root, schema, "the example")
}

/// In its methods, `subject` is how a message refers to the current value, usually as its key in
/// backticks.
struct Validator<'a> {
    root_schema: &'a Value,
    faults: &'a mut Faults,
    /// The innermost key of the schema that contains the current value, with that key's schema and
    /// node.
    current_key: Option<(&'a str, &'a Value, &'a Node)>,
    proposes_examples: bool,
}

impl<'a> Validator<'a> {
    fn push_error(&mut self, code: ErrorCode, message: String, span: Span, help: String) {
        self.faults
            .push(Fault::new(code, message).with_span(span).with_help(help));
    }

    /// Converts the value of `key`, which is a property of the schema and not a user-defined key.
    fn convert_property(
        &mut self,
        node: &'a Node,
        (key, schema): (&'a str, &'a Value),
    ) -> Option<Value> {
        if key == "where"
            && self.proposes_examples
            && let Some(filters) =
                rewrite_filters(node).map(|filters| listing::format_inline(&filters))
            && is_accepted(&filters, schema)
        {
            let message = "`where` takes filters, each with a `column` key".to_owned();
            self.push_error(
                ErrorCode::InvalidValue,
                message,
                node.span,
                format!("write `where = {filters}`"),
            );
            return None;
        }
        let outer_key = self.current_key.replace((key, schema, node));
        let value = self.convert_value(node, schema, &quote_name(key));
        self.current_key = outer_key;
        value
    }

    fn convert_value(&mut self, node: &'a Node, schema: &'a Value, subject: &str) -> Option<Value> {
        let alternatives = list_branches(schema);
        let list_schema = alternatives
            .iter()
            .copied()
            .find(|branch| branch["type"] == "array");
        let table_schemas = Vec::from_iter(
            alternatives
                .iter()
                .copied()
                .filter(|branch| branch["type"] == "object"),
        );
        let value = if let Content::Scalar(scalar) = &node.content
            && let Some(value) = alternatives
                .iter()
                .find_map(|branch| convert_scalar(scalar, branch))
        {
            if schema[EMBEDDED] == true {
                json!({ "value": value, "source": &*scalar.source, "span": node.span })
            } else {
                value
            }
        } else if let Content::Table(entries) = &node.content
            && !table_schemas.is_empty()
        {
            let table_schema = self.select_table_schema(node, &table_schemas, subject)?;
            if table_schema[KEYED] == true {
                self.convert_keyed_table(entries, table_schema, subject)?
            } else {
                self.convert_table(node.span, entries, table_schema, subject)?
            }
        } else if let Some(list_schema) = list_schema
            && !matches!(node.content, Content::Null)
            && has_valid_length(node.as_items(), list_schema)
        {
            self.convert_list(node, list_schema, subject)?
        } else if let Some(value) = convert_keyword(node, schema) {
            value
        } else {
            self.reject_value(node, schema, subject);
            return None;
        };
        Some(if schema[SPANNED] == true {
            json!({ "value": value, "span": node.span })
        } else {
            value
        })
    }

    fn convert_list(&mut self, node: &'a Node, schema: &'a Value, subject: &str) -> Option<Value> {
        let items: Vec<_> = node
            .as_items()
            .iter()
            .map(|item| self.convert_value(item, &schema["items"], subject))
            .collect();
        // Steps and analyses are independent, so the valid ones are retained for further checks.
        if subject == "`analysis`" || subject == "`prepare`" {
            return Some(items.into_iter().flatten().collect());
        }
        items.into_iter().collect()
    }

    /// Returns the one of `schemas` that the tag of `node`, such as `kind` or `step`, selects.
    fn select_table_schema<'s>(
        &mut self,
        node: &Node,
        schemas: &[&'s Value],
        subject: &str,
    ) -> Option<&'s Value> {
        if node.get(SAVED_MODEL).is_some()
            && let Some(schema) = schemas
                .iter()
                .find(|schema| requires_key(schema, SAVED_MODEL))
        {
            return Some(schema);
        }
        let Some((tag_key, _)) = find_tag(schemas[0]) else {
            return Some(schemas[0]);
        };
        let tag_values: Vec<&str> = schemas
            .iter()
            .filter_map(|schema| Some(find_tag(schema)?.1))
            .collect();
        let Some(tag_node) = node.get(tag_key) else {
            self.reject_missing_tag(node, tag_key, &tag_values, subject);
            return None;
        };
        let index = tag_values
            .iter()
            .position(|keyword| is_keyword(tag_node, keyword));
        if index.is_none() {
            self.reject_value(
                tag_node,
                &json!({ "type": "string", "enum": tag_values }),
                &quote_name(tag_key),
            );
        }
        index.map(|index| schemas[index])
    }

    /// Converts a table with user-defined keys to a list of `[key, value]` pairs.
    fn convert_keyed_table(
        &mut self,
        entries: &'a [Entry],
        schema: &'a Value,
        subject: &str,
    ) -> Option<Value> {
        let has_properties = list_properties(schema).next().is_some();
        let convert_entry = |entry: &'a Entry| {
            let value = match list_properties(schema).find(|(key, _)| *key == entry.key) {
                Some(property) => self.convert_property(&entry.value, property)?,
                // Where the schema also has properties, a user-defined key cannot hold a table.
                None if has_properties && matches!(entry.value.content, Content::Table(_)) => {
                    self.reject_unknown_key(entry, schema, subject);
                    return None;
                }
                None => self.convert_value(
                    &entry.value,
                    &schema["additionalProperties"],
                    &quote_name(&entry.key),
                )?,
            };
            Some(json!([{ "value": entry.key, "span": entry.key_span }, value]))
        };
        // Collected first, so that one invalid entry does not hide the errors of later ones.
        let pairs: Vec<Option<Value>> = entries.iter().map(convert_entry).collect();
        pairs.into_iter().collect()
    }

    fn convert_table(
        &mut self,
        span: Span,
        entries: &'a [Entry],
        schema: &'a Value,
        subject: &str,
    ) -> Option<Value> {
        let subject =
            find_tag(schema).map_or_else(|| subject.to_owned(), |(_, keyword)| quote_name(keyword));
        let mut table = Map::new();
        // A key that is misspelled or has an invalid value is not also reported as missing.
        let mut attempted_keys = Vec::new();
        for entry in entries {
            if self.reject_lavaan_argument(entry, schema, &subject) {
                continue;
            }
            if let Some(property) = list_properties(schema).find(|(key, _)| *key == entry.key) {
                attempted_keys.push(property.0);
                if let Some(value) = self.convert_property(&entry.value, property) {
                    table.insert(entry.key.clone(), value);
                }
            } else if let Some(suggestion) = self.reject_unknown_key(entry, schema, &subject) {
                attempted_keys.push(suggestion);
            }
        }
        let missing_keys: Vec<_> = list_properties(schema)
            .filter(|(key, _)| requires_key(schema, key) && !table.contains_key(*key))
            .collect();
        for (key, key_schema) in missing_keys
            .iter()
            .filter(|(key, _)| !attempted_keys.contains(key))
        {
            let help = format!(
                "add {}. {}",
                quote_name(key),
                key_schema["description"].as_str().unwrap_or_default()
            );
            self.push_error(
                ErrorCode::MissingKey,
                format!("{subject} needs {}", quote_name(key)),
                span,
                help,
            );
        }
        if requires_key(schema, SAVED_MODEL)
            && let Some(kind) = table.shift_remove("kind")
        {
            table.insert(SAVED_KIND.to_owned(), kind);
        }
        missing_keys.is_empty().then_some(Value::Object(table))
    }
}

fn has_valid_length(items: &[Node], list_schema: &Value) -> bool {
    let length = items.len() as u64;
    list_schema["minItems"]
        .as_u64()
        .is_none_or(|min| length >= min)
        && list_schema["maxItems"]
            .as_u64()
            .is_none_or(|max| length <= max)
}
