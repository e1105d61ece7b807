//! Reports an invalid key or value, with a suggested correction.

use serde_json::Value;

use super::Validator;
use super::scalar::convert_scalar;
use crate::config::example::{format_correction, is_accepted};
use crate::config::listing;
use crate::config::schema::{
    SAVED_MODEL, describe_accepted_values, find_tag, list_branches, list_keywords, list_properties,
    requires_key,
};
use crate::config::synonyms::{explain_lavaan_argument, find_synonym};
use crate::config::syntax::{Content, Entry, Node, Scalar};
use crate::diagnostic::{ErrorCode, find_closest};
use crate::i18n::{format_count, quote_alternatives, quote_name};

impl Validator<'_> {
    pub(super) fn reject_missing_tag(
        &mut self,
        node: &Node,
        tag_key: &str,
        tag_values: &[&str],
        subject: &str,
    ) {
        let quoted_key = quote_name(tag_key);
        if let Content::Table(entries) = &node.content
            && let Some(entry) = entries
                .iter()
                .find(|entry| suggest_keyword(&entry.key, &[tag_key]).is_some())
        {
            let message = format!("{} is not a key of {subject}", quote_name(&entry.key));
            self.push_error(
                ErrorCode::UnknownKey,
                message,
                entry.key_span,
                format!("did you mean {quoted_key}?"),
            );
        } else {
            let help = format!(
                "add {quoted_key}, which is {}",
                quote_alternatives(tag_values)
            );
            self.push_error(
                ErrorCode::MissingKey,
                format!("this {subject} has no {quoted_key}"),
                node.span,
                help,
            );
        }
    }

    /// Reports `entry` if it is an argument of lavaan's `sem()` that has a dot, which TOML reads as a
    /// table, or that no key of a `cfa` corresponds to. Returns whether it is.
    pub(super) fn reject_lavaan_argument(
        &mut self,
        entry: &Entry,
        schema: &Value,
        subject: &str,
    ) -> bool {
        if !has_property(schema, "group_equal") {
            return false;
        }
        let keys = || list_properties(schema).map(|(key, _)| key);
        let (name, synonym) = match &entry.value.content {
            Content::Table(entries) if !entries.is_empty() => {
                let name = format!("{}.{}", entry.key, entries[0].key);
                let synonym = find_synonym(&name, keys());
                (name, synonym)
            }
            _ => (entry.key.clone(), None),
        };
        let help = match (synonym, explain_lavaan_argument(&name)) {
            (Some(key), _) => format!("did you mean {}?", quote_name(key)),
            (None, Some(help)) => help.to_owned(),
            (None, None) => return false,
        };
        let message = format!("{} is not a key of {subject}", quote_name(&name));
        self.push_error(ErrorCode::UnknownKey, message, entry.key_span, help);
        true
    }

    /// Reports the key of `entry`, and returns the key of `schema` that the error suggests, if any.
    pub(super) fn reject_unknown_key<'s>(
        &mut self,
        entry: &Entry,
        schema: &'s Value,
        subject: &str,
    ) -> Option<&'s str> {
        let quoted_key = quote_name(&entry.key);
        let analysis_schemas = list_branches(&self.root_schema["properties"]["analysis"]["items"]);
        if requires_key(schema, SAVED_MODEL)
            && analysis_schemas
                .iter()
                .any(|schema| has_property(schema, &entry.key))
        {
            let message =
                format!("{quoted_key} has no effect with `saved_model`, which fits nothing");
            let help =
                "remove it, or remove `saved_model` to fit a new model to these rows".to_owned();
            self.push_error(ErrorCode::UnusedKey, message, entry.key_span, help);
            return None;
        }
        let valid_keys = Vec::from_iter(list_properties(schema).map(|(key, _)| key));
        let suggestion = suggest_keyword(&entry.key, &valid_keys);
        let help = match (
            suggestion,
            describe_key_locations(self.root_schema, &entry.key).as_slice(),
        ) {
            (Some(key), _) => format!("did you mean {}?", quote_name(key)),
            (None, []) => self
                .propose_other_section(&entry.key, &entry.value)
                .unwrap_or_else(|| format!("{subject} takes {}", quote_alternatives(&valid_keys))),
            (None, locations) => format!(
                "remove it, or move it: it belongs {}",
                locations.join(" or ")
            ),
        };
        self.push_error(
            ErrorCode::UnknownKey,
            format!("{quoted_key} is not a key of {subject}"),
            entry.key_span,
            help,
        );
        suggestion
    }

    /// Proposes a key of another table that `unknown_key` is a synonym of, if that key accepts
    /// `node`.
    fn propose_other_section(&self, unknown_key: &str, node: &Node) -> Option<String> {
        if !self.proposes_examples {
            return None;
        }
        let sections = &self.root_schema["properties"];
        let tables = [&sections["data"], &sections["report"], self.root_schema]
            .into_iter()
            .chain(list_branches(&sections["analysis"]["items"]));
        let mut candidates = tables
            .flat_map(list_properties)
            .filter(|(key, _)| find_synonym(unknown_key, [*key]).is_some());
        candidates.find_map(|(key, schema)| {
            let value = if schema["type"] == "array" {
                node.as_items().iter().map(Node::to_json).collect()
            } else {
                node.to_json()
            };
            let value = listing::format_inline(&value);
            is_accepted(&value, schema).then(|| {
                let locations = describe_key_locations(self.root_schema, key).join(" or ");
                format!("remove it, and add `{key} = {value}` {locations}")
            })
        })
    }

    pub(super) fn reject_value(&mut self, node: &Node, schema: &Value, subject: &str) {
        let actual = match &node.content {
            Content::Null => "left empty".to_owned(),
            Content::Scalar(scalar) => quote_name(&scalar.text),
            Content::List(items) => format!("a list of {}", format_count(items.len(), "value")),
            Content::Table(_) => "a table of keys".to_owned(),
        };
        let help = if node
            .as_text()
            .is_some_and(|text| is_valid_unquoted(text, schema))
        {
            "write it without quotes".to_owned()
        } else if let Some(keyword) = node
            .as_text()
            .and_then(|text| suggest_keyword(text, &list_keywords(schema)))
        {
            format!("did you mean {}?", quote_name(keyword))
        } else {
            self.describe_expected_value(node, schema)
        };
        self.push_error(
            ErrorCode::InvalidValue,
            format!("{subject} cannot be {actual}"),
            node.span,
            help,
        );
    }

    fn describe_expected_value(&self, node: &Node, schema: &Value) -> String {
        let description = format!("it takes {}", describe_accepted_values(schema));
        let Some((key, key_schema, key_node)) = self.current_key.filter(|_| self.proposes_examples)
        else {
            return description;
        };
        // Any text is a valid code, so only numbers show that `missing` was meant as
        // `missing_codes`.
        if key == "missing"
            && key_node
                .as_items()
                .iter()
                .all(|item| item.to_json().is_number())
            && let Some(remedy) = self.propose_other_section(key, key_node)
        {
            return format!("{description}; to declare a code for a missing answer, {remedy}");
        }
        // A value of the correct type needs no example, because `description` lists the keywords
        // and the range.
        let is_number = matches!(&node.content, Content::Scalar(scalar) if scalar.number.is_some());
        let accepts_number = list_branches(schema)
            .iter()
            .any(|branch| branch["type"] == "integer" || branch["type"] == "number");
        if (is_number && accepts_number)
            || (node.as_text().is_some() && !list_keywords(schema).is_empty())
        {
            return description;
        }
        let note = if has_property(schema, "categorical") && has_property(schema, "numeric") {
            "; grouping variables go in `categorical`, and numeric variables in `numeric`"
        } else {
            ""
        };
        format!(
            "{description}, as in `{}`{note}",
            format_correction(key, key_node, key_schema)
        )
    }
}

fn has_property(schema: &Value, key: &str) -> bool {
    schema["properties"].get(key).is_some()
}

/// Whether `schema` accepts `text` as a number or a boolean.
fn is_valid_unquoted(text: &str, schema: &Value) -> bool {
    let scalar = Scalar {
        number: text.parse().ok(),
        boolean: text.parse().ok(),
        ..Scalar::default()
    };
    list_branches(schema)
        .iter()
        .any(|branch| convert_scalar(&scalar, branch).is_some())
}

/// Returns the one of `candidates` that `input` is a synonym or a misspelling of.
fn suggest_keyword<'c>(input: &str, candidates: &[&'c str]) -> Option<&'c str> {
    find_synonym(input, candidates.iter().copied())
        .or_else(|| find_closest(input, candidates.iter().copied()))
}

/// Describes each part of a plan where `key` is valid, as in "under `data`".
fn describe_key_locations(root_schema: &Value, key: &str) -> Vec<String> {
    let mut locations = Vec::new();
    if has_property(root_schema, key) {
        locations.push("at the top of the plan, before any section".to_owned());
    }
    for (section, schema) in list_properties(root_schema) {
        let tables = list_branches(schema.get("items").unwrap_or(schema));
        let tables_with_key: Vec<&Value> = tables
            .iter()
            .copied()
            .filter(|table| has_property(table, key))
            .collect();
        let Some(first_table) = tables_with_key.first() else {
            continue;
        };
        locations.push(match find_tag(first_table) {
            Some((tag_key, _)) if tables_with_key.len() < tables.len() => {
                let tag_values = quote_alternatives(
                    tables_with_key
                        .iter()
                        .filter_map(|table| Some(find_tag(table)?.1)),
                );
                format!(
                    "under {} where {} is {tag_values}",
                    quote_name(section),
                    quote_name(tag_key)
                )
            }
            _ => format!("under {}", quote_name(section)),
        });
    }
    locations
}
