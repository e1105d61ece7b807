//! A generated plan with its comments, and its formatting as TOML or YAML.

use serde_json::{Map, Value as Json};

use super::SCHEMA_FILE;
use crate::config::syntax::Syntax;

const MAX_COMMENT_WIDTH: usize = 100;

#[derive(Default)]
pub struct PlanTemplate {
    /// `path`, and the keys that say how to read the file.
    pub read_keys: Map<String, Json>,
    pub data: Vec<Entry>,
    /// Sentences on the columns that the plan does not use.
    pub exclusion_notes: Vec<String>,
    pub steps: Vec<Section>,
    pub analyses: Vec<Section>,
    /// What the plan analyses, for the terminal.
    pub summary: Vec<String>,
    /// What only the user can decide, for the terminal. The plan has a comment on each.
    pub questions: Vec<String>,
}

/// One key, with a comment at the end of its line.
#[derive(Clone)]
pub struct Entry {
    key: &'static str,
    value: Json,
    remark: String,
    is_suggestion: bool,
}

/// A step or an analysis, under a comment.
pub struct Section {
    pub comment: String,
    pub entries: Vec<Entry>,
    /// Whether it is commented out, for the user to enable.
    is_suggestion: bool,
}

impl Entry {
    pub fn new(key: &'static str, value: impl Into<Json>) -> Self {
        Self {
            key,
            value: value.into(),
            remark: String::new(),
            is_suggestion: false,
        }
    }

    pub fn with_remark(self, remark: impl Into<String>) -> Self {
        Self {
            remark: remark.into(),
            ..self
        }
    }

    pub fn into_suggestion(self, remark: impl Into<String>) -> Self {
        Self {
            is_suggestion: true,
            ..self.with_remark(remark)
        }
    }

    fn format_line(&self, syntax: Syntax) -> String {
        let prefix = if self.is_suggestion { "# " } else { "" };
        let remark = if self.remark.is_empty() {
            String::new()
        } else {
            format!("  # {}", syntax.convert_examples(&self.remark))
        };
        format!(
            "{prefix}{}{remark}",
            syntax.format_entry(self.key, &self.value)
        )
    }
}

impl Section {
    pub fn new(comment: impl Into<String>, entries: impl IntoIterator<Item = Entry>) -> Self {
        Self {
            comment: comment.into(),
            entries: entries.into_iter().collect(),
            is_suggestion: false,
        }
    }

    /// Creates a step that is commented out.
    pub fn new_suggestion(
        comment: impl Into<String>,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Self {
        Self {
            is_suggestion: true,
            ..Self::new(comment, entries)
        }
    }

    fn format_lines(&self, syntax: Syntax, section: &str) -> Vec<String> {
        let entries = self.entries.iter().map(|entry| entry.format_line(syntax));
        let lines: Vec<String> = match syntax {
            Syntax::Toml => std::iter::once(format!("[[{section}]]"))
                .chain(entries)
                .collect(),
            Syntax::Yaml => entries
                .enumerate()
                .map(|(i, line)| format!("  {} {line}", if i == 0 { '-' } else { ' ' }))
                .collect(),
        };
        let prefix = if self.is_suggestion { "# " } else { "" };
        wrap_comment(&syntax.convert_examples(&self.comment))
            .into_iter()
            .chain(lines.iter().map(|line| format!("{prefix}{line}")))
            .collect()
    }
}

impl PlanTemplate {
    pub fn format_plan(&self, syntax: Syntax, title: &str, file_name: &str) -> String {
        let (schema_line, indent) = match syntax {
            Syntax::Toml => (format!("#:schema ./{SCHEMA_FILE}"), ""),
            Syntax::Yaml => (
                format!("# yaml-language-server: $schema=./{SCHEMA_FILE}"),
                "  ",
            ),
        };
        let format_heading = |section: &str| {
            if syntax == Syntax::Toml {
                format!("[{section}]")
            } else {
                format!("{section}:")
            }
        };
        let mut lines = vec![schema_line];
        lines.extend(wrap_comment(&format!(
            "Run this plan with: factorplan run {}",
            quote_shell_word(file_name)
        )));
        lines.extend(wrap_comment(
            "Text after a # is a comment. To use a suggested line, remove the # at its start.",
        ));
        lines.extend([
            String::new(),
            syntax.format_entry("title", &title.into()),
            String::new(),
            format_heading("data"),
        ]);
        let reading = self.read_keys.iter().filter(|(key, _)| *key != "rename");
        lines.extend(reading.map(|(key, value)| syntax.format_data_entry(key, value)));
        lines.extend(
            self.data
                .iter()
                .map(|entry| format!("{indent}{}", entry.format_line(syntax))),
        );
        lines.extend(
            self.exclusion_notes
                .iter()
                .flat_map(|sentence| wrap_comment(&syntax.convert_examples(sentence))),
        );
        if let Some(Json::Object(renames)) = self.read_keys.get("rename") {
            lines.extend([
                String::new(),
                "# Short names for the rest of the plan. The report still shows the wording."
                    .to_owned(),
            ]);
            lines.push(if syntax == Syntax::Toml {
                format_heading("data.rename")
            } else {
                format_heading("  rename")
            });
            lines.extend(
                renames
                    .iter()
                    .map(|(old, new)| format!("{indent}{}", syntax.format_data_entry(old, new))),
            );
        }
        for (section, parts) in [("prepare", &self.steps), ("analysis", &self.analyses)] {
            if syntax == Syntax::Yaml && !parts.is_empty() {
                let prefix = if parts.iter().all(|part| part.is_suggestion) {
                    "# "
                } else {
                    ""
                };
                lines.extend([
                    String::new(),
                    format!("{prefix}{}", format_heading(section)),
                ]);
            }
            for (index, part) in parts.iter().enumerate() {
                if index > 0 || syntax == Syntax::Toml {
                    lines.push(String::new());
                }
                lines.extend(part.format_lines(syntax, section));
            }
        }
        lines.join("\n") + "\n"
    }
}

fn wrap_comment(text: &str) -> Vec<String> {
    let mut lines = vec!["#".to_owned()];
    for word in text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
    {
        match lines.last_mut().filter(|line| {
            line.len() == 1 || line.chars().count() + word.chars().count() < MAX_COMMENT_WIDTH
        }) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("# {word}")),
        }
    }
    lines
}

/// Quotes `path` for a shell, if it needs quotes.
pub fn quote_shell_word(path: &str) -> String {
    let is_plain = path
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./\\:".contains(c));
    if is_plain {
        path.to_owned()
    } else {
        format!("\"{path}\"")
    }
}
