//! The templates and the style sheet, built-in or custom.

use std::path::Path;

use handlebars::{Handlebars, RenderError, RenderErrorReason, TemplateErrorReason};
use serde::Serialize;

use super::context_builder::build_context;
use super::{html, markdown};
use crate::config::spanned::{Name, get_keyword};
use crate::diagnostic::{ErrorCode, Fault, Faults, Warning, WarningCode};
use crate::document::{
    Block, Chapter, ChapterBody, Document, NumberFormat, Picture, ReportTable, Section,
};
use crate::files::text;
use crate::i18n::{Language, quote_name};
use crate::render::options::{Format, Report};

/// Large enough for an embedded logo and font.
const MAX_FILE_SIZE: usize = 5_000_000;

/// A built-in file that a plan can replace.
pub struct BuiltInAsset {
    /// The key under `report` that names the replacement.
    pub key: &'static str,
    pub file_name: &'static str,
    pub text: &'static str,
}

const STYLE: BuiltInAsset = BuiltInAsset {
    key: "style",
    file_name: "report.css",
    text: include_str!("templates/report.css"),
};
const HTML: BuiltInAsset = BuiltInAsset {
    key: "html_template",
    file_name: "report.html.hbs",
    text: include_str!("templates/report.html.hbs"),
};
const MARKDOWN: BuiltInAsset = BuiltInAsset {
    key: "markdown_template",
    file_name: "report.md.hbs",
    text: include_str!("templates/report.md.hbs"),
};
pub const BUILT_IN_ASSETS: [BuiltInAsset; 3] = [STYLE, HTML, MARKDOWN];

impl BuiltInAsset {
    fn to_template(&self) -> Template {
        Template {
            path: self.file_name.to_owned().into(),
            text: self.text.to_owned(),
        }
    }
}

pub struct Theme {
    pub(super) style: String,
    pub(super) html: Template,
    pub(super) markdown: Template,
}

pub struct Template {
    path: Name,
    text: String,
}

impl Theme {
    /// Reads the custom files that `report` names, relative to `directory`. An invalid file is
    /// reported to `faults`, and replaced by the built-in one.
    pub fn read(directory: &Path, report: &Report, faults: &mut Faults) -> Self {
        let mut read_custom = |key: &str, path: &Option<Name>, format: Format| {
            let path = path.clone()?;
            let text = if !report.formats.contains(&format) {
                let message = format!(
                    "{} has no effect, since `formats` lacks {}",
                    quote_name(key),
                    quote_name(get_keyword(&format))
                );
                Err(Fault::new(ErrorCode::UnusedKey, message)
                    .with_help("add that format, or remove the key"))
            } else if key.ends_with("style") {
                read_style(&directory.join(&*path))
            } else {
                read_asset(&directory.join(&*path))
            };
            Some(Template {
                text: faults.absorb_result(text.map_err(|fault| fault.with_span(path.span)))?,
                path,
            })
        };
        let mut style = read_custom(STYLE.key, &report.style, Format::Html)
            .unwrap_or_else(|| STYLE.to_template())
            .text;
        if let Some(extra_style) = read_custom("extra_style", &report.extra_style, Format::Html) {
            style.extend(["\n", &extra_style.text]);
        }
        let html = read_custom(HTML.key, &report.html_template, Format::Html);
        let markdown = read_custom(MARKDOWN.key, &report.markdown_template, Format::Markdown);

        if let Some(template) = &html {
            faults.absorb_result(
                template.validate(html::build_html_context(&build_sample_document(), "")),
            );
        }
        if let Some(template) = &markdown {
            faults.absorb_result(
                template.validate(build_context(&build_sample_document(), &markdown::Markdown)),
            );
        }
        Self {
            style,
            html: html.unwrap_or_else(|| HTML.to_template()),
            markdown: markdown.unwrap_or_else(|| MARKDOWN.to_template()),
        }
    }
}

fn read_asset(path: &Path) -> Result<String, Fault> {
    let help = [
        "the path is relative to the plan; `factorplan templates` writes the built-in files as a \
         starting point",
        "reduce the size of its embedded images and fonts",
    ];
    // Git changes line endings between systems, and the report must not change with them.
    Ok(text::read_text_file(path, MAX_FILE_SIZE, ErrorCode::Template, help)?.replace("\r\n", "\n"))
}

fn read_style(path: &Path) -> Result<String, Fault> {
    let style = read_asset(path)?;
    let Some(line) = style
        .lines()
        .position(|line| line.to_lowercase().contains("</style"))
    else {
        return Ok(style);
    };
    Err(Fault::new(
        ErrorCode::Template,
        format!("{}:{} has the tag `</style>`", path.display(), line + 1),
    )
    .with_help("a style sheet holds only rules; remove the tags around them"))
}

impl Template {
    pub fn render(&self, context: impl Serialize) -> Result<String, Fault> {
        self.run_handlebars(context)
            .map_err(|error| self.describe_error(&error))
    }

    /// Renders a sample `context` to find errors before a run. A missing index such as
    /// `chapters.[3]` is accepted, because the real report may have it.
    fn validate(&self, context: impl Serialize) -> Result<(), Fault> {
        self.run_handlebars(context)
            .map(drop)
            .or_else(|error| match error.reason() {
                RenderErrorReason::MissingVariable(Some(path))
                    if path.contains(|c: char| c.is_ascii_digit()) =>
                {
                    Ok(())
                }
                _ => Err(self.describe_error(&error)),
            })
    }

    fn run_handlebars(&self, context: impl Serialize) -> Result<String, RenderError> {
        let mut handlebars = Handlebars::new();
        handlebars.set_strict_mode(true);
        handlebars.set_prevent_indent(true);
        handlebars.register_escape_fn(handlebars::no_escape);
        // `wraps` copies the page and frees it, so that a long report is not held twice while it is
        // laid out.
        handlebars.render_template_with_context(&self.text, &handlebars::Context::wraps(context)?)
    }

    fn describe_error(&self, error: &RenderError) -> Fault {
        const NAMES_HELP: &str =
            "docs/reports.md lists the names; inside `#each`, the outer ones need `@root.`";
        const SYNTAX_HELP: &str =
            "close each `{{` with `}}`, and each `{{#name}}` with `{{/name}}`";
        let location = error.line_no.zip(error.column_no);
        let (location, cause, help) = match error.reason() {
            RenderErrorReason::TemplateError(error) => match error.reason() {
                TemplateErrorReason::InvalidSyntax(_) => (
                    error.pos(),
                    "this is not valid handlebars".into(),
                    SYNTAX_HELP,
                ),
                other => (error.pos(), other.to_string(), SYNTAX_HELP),
            },
            RenderErrorReason::MissingVariable(Some(path)) => (
                location,
                format!("there is no {} here", quote_name(path)),
                NAMES_HELP,
            ),
            RenderErrorReason::HelperNotFound(helper) => (
                location,
                format!("there is no helper {}", quote_name(helper)),
                "use those of handlebars itself, such as `if`, `unless`, `each`, `with` and `eq`",
            ),
            other => (
                location,
                other.to_string(),
                "compare it with the files that `factorplan templates` writes",
            ),
        };
        let location = location
            .map(|(line, column)| format!(":{line}:{column}"))
            .unwrap_or_default();
        Fault::new(
            ErrorCode::Template,
            format!("{}{location}: {cause}", *self.path),
        )
        .with_span(self.path.span)
        .with_help(help)
    }
}

/// Returns a document with every kind of block, which exercises every branch of a template.
fn build_sample_document() -> Document {
    let build_text = || "text".to_owned();
    let build_table = || {
        ReportTable::new(build_text(), "text", &[build_text()]).with_numbers(
            build_text(),
            &[1.0],
            NumberFormat::Count,
        )
    };
    let mut section = Section::new(build_text());
    section.push_paragraph(build_text());
    section.push_list(vec![build_text()]);
    section.blocks.push(Block::Code(build_text()));
    section.push_table(build_table().with_note(build_text()));
    section.push_table(build_table().into_collapsed());
    section.push_figure(
        build_text(),
        build_text(),
        Picture {
            svg: build_text(),
            note: None,
        },
    );
    let warning = Warning {
        paste: Some(build_text()),
        ..Warning::new(WarningCode::Heywood, Vec::new(), build_text(), build_text())
    };
    let body = ChapterBody {
        summary: build_text(),
        sections: vec![section],
    };
    Document {
        title: build_text(),
        language: Language::En,
        warnings: vec![(build_text(), warning)],
        chapters: vec![Chapter {
            name: build_text(),
            title: build_text(),
            text: Some(build_text()),
            warnings: Vec::new(),
            body,
        }],
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::{Value, json};

    use super::{build_sample_document, html};

    /// Returns the path of each scalar in `value`, without array indices.
    fn list_paths(value: &Value, prefix: &str) -> BTreeSet<String> {
        match value {
            Value::Array(items) => items
                .iter()
                .flat_map(|item| list_paths(item, prefix))
                .collect(),
            Value::Object(entries) => entries
                .iter()
                .flat_map(|(key, value)| list_paths(value, &format!("{prefix}{key}.")))
                .collect(),
            _ => BTreeSet::from([prefix.trim_end_matches('.').to_owned()]),
        }
    }

    #[test]
    fn context_has_exactly_the_documented_names() {
        let names_by_prefix = [
            ("", "title language version style script policy"),
            (
                "words.",
                "contents findings attention table figure note show_table written_by",
            ),
            ("summaries.", "id title text"),
            (
                "warnings.",
                "chapter gravity label code message advice paste",
            ),
            ("chapters.", "id name title summary text"),
            ("chapters.sections.", "id title"),
            ("chapters.sections.blocks.", "paragraph list code"),
            (
                "chapters.sections.blocks.table.",
                "number caption body notes rows folded",
            ),
            (
                "chapters.sections.blocks.figure.",
                "number caption body name",
            ),
        ];
        let expected: BTreeSet<String> = names_by_prefix
            .iter()
            .flat_map(|(prefix, names)| names.split(' ').map(move |name| format!("{prefix}{name}")))
            .collect();
        assert_eq!(
            list_paths(
                &json!(html::build_html_context(&build_sample_document(), "")),
                ""
            ),
            expected
        );
    }
}
