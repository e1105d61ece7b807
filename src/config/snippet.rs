//! Formats fragments of a plan in TOML or YAML, for help messages and `init`.

use serde_json::Value;

use super::listing;
use super::syntax::Syntax;

impl Syntax {
    /// Formats `key = value` or `key: value`.
    pub(crate) fn format_entry(self, key: &str, value: &Value) -> String {
        match self {
            Self::Toml => format!("{} = {}", format_key(key), listing::format_inline(value)),
            Self::Yaml => format!("{}: {}", format_key(key), format_yaml_flow(value)),
        }
    }

    /// Formats an entry of the `data` section, with its indentation.
    pub(crate) fn format_data_entry(self, key: &str, value: &Value) -> String {
        format!(
            "{}{}",
            if self == Self::Yaml { "  " } else { "" },
            self.format_entry(key, value)
        )
    }

    /// Formats `table` as one step or analysis of `section`. In YAML, the caller writes the
    /// section's key above it.
    pub(crate) fn format_section_item(self, section: &str, table: &Value) -> String {
        let entries = table
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| self.format_entry(key, value));
        let entries: Vec<String> = entries.collect();
        match self {
            Self::Toml => format!("[[{section}]]\n{}", entries.join("\n")),
            Self::Yaml => format!("  - {}", entries.join("\n    ")),
        }
    }

    /// Converts the TOML examples between backticks in `help` to this syntax.
    pub(crate) fn convert_examples(self, help: &str) -> String {
        if self == Self::Toml {
            return help.to_owned();
        }
        let convert_example = |example: &str| {
            map_segments(
                example,
                "\"",
                |code| code.replace(" = ", ": "),
                str::to_owned,
            )
        };
        map_segments(help, "`", str::to_owned, convert_example)
    }
}

/// Applies `map_inside` to the segments of `text` between a pair of `delimiter`s, and `map_outside`
/// to the others.
fn map_segments(
    text: &str,
    delimiter: &str,
    map_outside: impl Fn(&str) -> String,
    map_inside: impl Fn(&str) -> String,
) -> String {
    let segments = text.split(delimiter).enumerate();
    let segments = segments.map(|(index, segment)| {
        if index % 2 == 0 {
            map_outside(segment)
        } else {
            map_inside(segment)
        }
    });
    segments.collect::<Vec<_>>().join(delimiter)
}

/// Quotes `key` unless it is a bare key in both syntaxes.
fn format_key(key: &str) -> String {
    let is_bare = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare {
        key.to_owned()
    } else {
        Value::from(key).to_string()
    }
}

fn format_yaml_flow(value: &Value) -> String {
    match value {
        Value::Array(items) => format!(
            "[{}]",
            items
                .iter()
                .map(format_yaml_flow)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        Value::Object(entries) => {
            let entries: Vec<String> = entries
                .iter()
                .map(|(key, value)| Syntax::Yaml.format_entry(key, value))
                .collect();
            format!("{{ {} }}", entries.join(", "))
        }
        _ => listing::format_inline(value),
    }
}

/// Returns `selected`, with each run of three or more columns that are adjacent in `all_columns`
/// written as a range.
pub fn collapse_ranges(selected: &[impl AsRef<str>], all_columns: &[String]) -> Vec<String> {
    let indices: foldhash::HashMap<&str, usize> =
        all_columns.iter().map(String::as_str).zip(0..).collect();
    let selected: Vec<&str> = selected.iter().map(AsRef::as_ref).collect();
    let are_adjacent = |a: &&str, b: &&str| {
        indices
            .get(a)
            .zip(indices.get(b))
            .is_some_and(|(a, b)| a + 1 == *b)
            && !a.contains(':')
            && !b.contains(':')
    };
    let format_run = |run: &[&str]| match run {
        [first, _, .., last] if !indices.contains_key(&*format!("{first}:{last}")) => {
            vec![format!("{first}:{last}")]
        }
        _ => run.iter().map(|column| (*column).to_owned()).collect(),
    };
    selected
        .chunk_by(are_adjacent)
        .flat_map(format_run)
        .collect()
}
