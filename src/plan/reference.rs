//! The manual's page of plan keys, written from the schema.

use indexmap::IndexMap;
use serde_json::Value;

use super::Plan;
use crate::config::listing::format_inline;
use crate::config::schema;
use crate::config::schema::{
    SAVED_MODEL, describe_accepted_values, find_tag, list_branches, list_properties, requires_key,
};
use crate::i18n::{quote_name, quote_names};

const INTRODUCTION: &str = "# Plan reference

Every key of a plan. [Writing a plan](plans.md) explains how they fit together. This page is \
                            generated from the schema
by `factorplan schema --markdown`.
";

/// The page, in Markdown.
pub fn write_plan_reference() -> String {
    let root = schema::generate_annotated_schema::<Plan>();
    let mut page = Page {
        text: INTRODUCTION.to_owned(),
        described: Vec::new(),
    };
    page.text += "\n## Top level\n";
    page.write_key_table(&[&root]);
    for (section, schema) in list_properties(&root) {
        match schema.get("items") {
            Some(item) => {
                for table in list_branches(item) {
                    page.write_section(&format!("[[{section}]]"), table);
                }
            }
            None if schema["type"] == "object" => {
                page.write_section(&format!("[{section}]"), schema)
            }
            None => {}
        }
    }
    page.text
}

struct Page {
    text: String,
    /// The details already given, which later sections leave out.
    described: Vec<String>,
}

impl Page {
    fn write_section(&mut self, header: &str, table: &Value) {
        let choice = find_tag(table).map(|(key, word)| format!(" with `{key} = \"{word}\"`"));
        let choice = choice
            .or(requires_key(table, SAVED_MODEL).then(|| format!(" with `{SAVED_MODEL}`")))
            .unwrap_or_default();
        self.text += &format!("\n## `{header}`{choice}\n\n{}\n", get_description(table));
        self.write_key_table(&[table]);
        for (key, schema) in list_properties(table) {
            self.write_details(key, schema);
        }
    }

    /// The keys of one table, or of several alternative ones.
    fn write_key_table(&mut self, tables: &[&Value]) {
        let mut rows: IndexMap<&str, (&Value, bool, Vec<&str>)> = IndexMap::new();
        for table in tables {
            for (key, schema) in
                list_properties(table).filter(|(_, schema)| schema.get("const").is_none())
            {
                rows.entry(key)
                    .or_insert((schema, requires_key(table, key), Vec::new()))
                    .2
                    .extend(find_tag(table).map(|(_, word)| word));
            }
        }
        self.text += "\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n";
        for (key, (schema, required, owners)) in rows {
            let default = match schema.get("default") {
                Some(value) => quote_name(format_inline(if value.is_object() {
                    get_first_value(value)
                } else {
                    value
                })),
                None if required => "required".to_owned(),
                None => String::new(),
            };
            let default = if schema["type"] == "object" && !required {
                String::new()
            } else {
                default
            };
            let only = if owners.len() * 2 < tables.len() && tables.len() > 1 {
                format!("For {}. ", quote_names(owners))
            } else {
                String::new()
            };
            self.text += &format!(
                "| `{key}` | {} | {default} | {only}{} |\n",
                escape_cell(&describe_accepted_values(schema)),
                get_description(schema)
            );
        }
    }

    /// What each of a key's words means, and the keys of its table.
    fn write_details(&mut self, key: &str, schema: &Value) {
        let options: Vec<&Value> = list_branches(schema)
            .into_iter()
            .flat_map(|option| list_branches(option.get("items").unwrap_or(option)))
            .collect();
        let mut part = Self {
            text: String::new(),
            described: Vec::new(),
        };
        let words = options.iter().filter_map(|option| {
            Some(format!(
                "| `{}` | {} |\n",
                escape_cell(option["const"].as_str()?),
                escape_cell(option["description"].as_str()?)
            ))
        });
        let words: String = words.collect();
        let tables: Vec<&Value> = options
            .iter()
            .copied()
            .filter(|option| option.get("properties").is_some())
            .collect();
        if !words.is_empty() && schema.get("const").is_none() {
            part.text += &format!("\n| Value | Meaning |\n|---|---|\n{words}");
        }
        if let Some(first) = tables.first() {
            if let Some((tag, word)) = find_tag(first) {
                part.text += &format!(
                    "\nWritten as a table, `{{ {tag} = \"{word}\" }}`, it takes these keys too.\n"
                );
            }
            part.write_key_table(&tables);
        }
        if !part.text.is_empty() && !self.described.contains(&part.text) {
            self.text += &format!("\n### `{key}`\n{}", part.text);
            self.described.push(part.text);
            for (key, schema) in tables.iter().flat_map(|table| list_properties(table)) {
                self.write_details(key, schema);
            }
        }
    }
}

fn get_description(schema: &Value) -> String {
    escape_cell(schema["description"].as_str().unwrap_or_default())
}

/// Text as a cell of a Markdown table can hold it.
fn escape_cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\t', "\\t")
}

fn get_first_value(table: &Value) -> &Value {
    table
        .as_object()
        .and_then(|table| table.values().next())
        .unwrap_or(table)
}
