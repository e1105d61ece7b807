//! Reads a plan's file, and parses it to a typed plan.

use std::path::{Path, PathBuf};

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::Plan;
use crate::config::syntax::{Node, Syntax};
use crate::config::{listing, schema, validate};
use crate::diagnostic::{ErrorCode, Fault, Faults, Span};
use crate::files::text;
use crate::i18n::{fold_file_name, quote_name};

const MAX_PLAN_SIZE: usize = 1_000_000;

/// The text of a plan, and its path.
#[derive(Clone, Debug)]
pub struct PlanFile {
    /// The path that it was read from.
    pub path: PathBuf,
    /// Its text, in Unicode normalisation form C.
    pub text: String,
    syntax: Syntax,
}

/// The valid parts of a plan.
pub struct PartialPlan {
    pub plan: Plan,
    /// The columns that invalid steps or analyses would have added. References to them are not
    /// reported as errors.
    pub unresolved_columns: Vec<String>,
    /// The spans of the sections, steps and analyses that have an invalid key.
    pub invalid_spans: Vec<Span>,
    /// Whether `data` and `prepare` are valid. If not, errors about the data's values would be
    /// misleading.
    pub is_data_valid: bool,
}

/// Removes the Markdown code fence around a plan that was copied from a page or a chat. Line
/// numbers do not change.
fn blank_code_fence(text: &str) -> Option<String> {
    let (before, fenced) = text
        .split_once("```")
        .filter(|(before, _)| before.trim().is_empty())?;
    let body = fenced[fenced.find('\n')?..]
        .trim_end()
        .strip_suffix("```")?;
    Some(format!("{before}{body}"))
}

impl PlanFile {
    /// Reads a `.toml`, `.yaml` or `.yml` file.
    pub fn read(path: impl Into<PathBuf>) -> Result<Self, Fault> {
        let path = path.into();
        let syntax = Self::detect_syntax(&path)?;
        let help = [
            "check the name, and the directory that the command runs in",
            "use ranges and patterns for long lists of columns, or split the plan",
        ];
        let text = text::read_text_file(&path, MAX_PLAN_SIZE, ErrorCode::PlanFile, help)?;
        // The data's names and values are normalised in the same way, so that they match the
        // plan's. Lines copied from a web page are indented with no-break spaces.
        let text = if text.is_ascii() {
            text
        } else {
            text.replace('\u{a0}', " ").nfc().collect()
        };
        let text = blank_code_fence(&text).unwrap_or(text);
        Ok(Self { path, text, syntax })
    }

    pub(crate) fn detect_syntax(path: &Path) -> Result<Syntax, Fault> {
        match path
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("toml") => Ok(Syntax::Toml),
            Some("yaml" | "yml") => Ok(Syntax::Yaml),
            _ => Err(Fault::new(
                ErrorCode::PlanFile,
                format!("{} is not a plan", quote_name(path.to_string_lossy())),
            )
            .with_help(
                "a plan's name ends in `.toml`, `.yaml` or `.yml`; `factorplan init` writes one \
                 for a data file",
            )),
        }
    }

    /// Creates a plan in memory, without reading or writing `path`.
    pub(crate) fn from_text(path: PathBuf, text: String, syntax: Syntax) -> Self {
        Self { path, text, syntax }
    }

    pub(crate) fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// Returns `help` in the plan's syntax. A proposed list of codes gains those that the plan
    /// already declares, since a key can be given only once.
    pub(crate) fn adapt_help(&self, help: &str) -> String {
        let mut help = help.to_owned();
        for key in ["missing_codes", "not_missing"] {
            let proposal = format!("add `{key} = [");
            if help.contains(&proposal)
                && let Ok(document) = self.syntax.parse(&self.text)
                && let Some(declared) = document.get("data").and_then(|data| data.get(key))
            {
                let codes = declared
                    .as_items()
                    .iter()
                    .map(|code| listing::format_inline(&code.to_json()) + ", ");
                help = help.replace(
                    &proposal,
                    &format!("write `{key} = [{}", String::from_iter(codes)),
                );
            }
        }
        self.syntax.convert_examples(&help)
    }

    /// The directory that the plan's paths are relative to.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The file name of `path`.
    pub fn file_name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// Whether `file_name` names this plan. One that differs only by case or accent composition
    /// does, unless it is another file's.
    pub(crate) fn has_file_name(&self, file_name: &str) -> bool {
        let is_other_file = || match (
            self.folder().join(file_name).canonicalize(),
            self.path.canonicalize(),
        ) {
            (Ok(other), Ok(path)) => other != path,
            _ => false,
        };
        fold_file_name(file_name) == fold_file_name(&self.file_name()) && !is_other_file()
    }

    /// The BLAKE3 hash of `text`, with line endings normalised.
    pub(crate) fn compute_checksum(&self) -> String {
        blake3::hash(self.text.replace("\r\n", "\n").as_bytes()).to_string()
    }

    /// The file name of `path`, without its extension.
    pub fn stem(&self) -> String {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// Whether it is valid TOML or YAML that has neither of a plan's sections, as `Cargo.toml`
    /// does.
    pub(crate) fn is_unrelated_configuration(&self) -> bool {
        self.syntax
            .parse(&self.text)
            .is_ok_and(|tree| tree.get("data").is_none() && tree.get("analysis").is_none())
    }

    /// Returns the valid parts of the plan, and appends its errors to `faults`. `None` if no
    /// further check is possible.
    pub(crate) fn parse(&self, faults: &mut Faults) -> Option<PartialPlan> {
        let tree = faults.absorb_result(self.syntax.parse(&self.text))?;
        let schema = schema::generate_annotated_schema::<Plan>();
        let value = validate::validate_tree(&tree, &schema, faults)?;
        let plan =
            serde_json::from_value(value).expect("a value that conforms to the schema is a plan");

        let invalid_parts = if faults.is_empty() {
            Vec::new()
        } else {
            list_invalid_parts(&tree, &schema)
        };
        let new_columns = invalid_parts
            .iter()
            .filter_map(|(_, node)| node.get("into")?.as_text());
        Some(PartialPlan {
            plan,
            unresolved_columns: new_columns.map(str::to_owned).collect(),
            invalid_spans: invalid_parts.iter().map(|(_, node)| node.span).collect(),
            is_data_valid: invalid_parts
                .iter()
                .all(|(section, _)| *section == "analysis"),
        })
    }
}

/// Returns `data`, and each step and analysis, if it has an error. Each node comes with the name of
/// its section.
fn list_invalid_parts<'a>(tree: &'a Node, plan_schema: &Value) -> Vec<(&'static str, &'a Node)> {
    let mut invalid_parts = Vec::new();
    for section in ["data", "prepare", "analysis"] {
        let schema = &plan_schema["properties"][section];
        for node in tree.get(section).map(Node::as_items).unwrap_or_default() {
            let mut faults = Faults::default();
            validate::validate_tree(node, schema.get("items").unwrap_or(schema), &mut faults);
            if !faults.is_empty() {
                invalid_parts.push((section, node));
            }
        }
    }
    invalid_parts
}
