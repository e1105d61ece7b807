//! Formats JSON values as TOML.

use serde_json::Value;

use super::schema::is_empty;

const MAX_LINE_WIDTH: usize = 100;
/// The text under this key is written as a comment.
const COMMENT_KEY: &str = "#";

/// Formats a top-level table: its scalar keys, then a `[section]` for each table and a
/// `[[section]]` for each list item.
pub fn format_document(document: &Value) -> String {
    let mut top_level = String::new();
    let mut sections = String::new();
    for (key, value) in list_entries(document) {
        match value {
            Value::Object(_) => sections += &format!("\n[{key}]\n{}", format_table_body(value)),
            Value::Array(tables) => {
                for table in tables {
                    sections += &format!("\n[[{key}]]\n{}", format_table_body(table));
                }
            }
            _ => top_level += &format_entry(key, value),
        }
    }
    top_level + &sections
}

/// Omits empty values, except `formats`, whose default is not empty.
fn list_entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, value)| !is_empty(value) || *key == "formats")
}

fn format_table_body(table: &Value) -> String {
    list_entries(table)
        .map(|(key, value)| format_entry(key, value))
        .collect()
}

/// Formats `key = value`, with the line breaks of a text, and wraps a list that exceeds
/// `MAX_LINE_WIDTH`.
fn format_entry(key: &str, value: &Value) -> String {
    if let Some(text) = value.as_str() {
        if key == COMMENT_KEY {
            let format_line = |line: &str| format!("# {}\n", line.replace(char::is_control, " "));
            return text.lines().map(format_line).collect();
        }
        let needs_escapes = text.contains("'''")
            || text.contains(|c: char| c.is_control() && c != '\n' && c != '\t');
        if text.contains('\n') && !needs_escapes {
            return format!("{key} = '''\n{text}'''\n");
        }
    }
    let single_line = format!("{key} = {}\n", format_inline(value));
    let Some(items) = value
        .as_array()
        .filter(|_| single_line.chars().count() > MAX_LINE_WIDTH)
    else {
        return single_line;
    };
    let mut lines = vec![String::from(" ")];
    for item in items
        .iter()
        .map(|item| format!(" {},", format_inline(item)))
    {
        match lines
            .last_mut()
            .filter(|line| line.len() == 1 || line.len() + item.len() <= MAX_LINE_WIDTH)
        {
            Some(line) => *line += &item,
            None => lines.push(format!(" {item}")),
        }
    }
    format!("{key} = [\n{}\n]\n", lines.join("\n"))
}

/// Formats `value` on one line.
pub fn format_inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!(
            "[{}]",
            items
                .iter()
                .map(format_inline)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        Value::Object(_) => {
            let entries: Vec<String> = list_entries(value)
                .map(|(key, value)| format!("{} = {}", format_key(key), format_inline(value)))
                .collect();
            format!("{{ {} }}", entries.join(", "))
        }
        Value::Number(number) => number
            .as_f64()
            .map_or_else(|| number.to_string(), |number| number.to_string()),
        _ => value.to_string(),
    }
}

fn format_key(key: &str) -> String {
    let is_bare = !key.is_empty()
        && key
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if is_bare {
        key.to_owned()
    } else {
        Value::from(key).to_string()
    }
}
