//! The data that templates receive, as docs/reports.md lists it.
//!
//! Users' templates depend on every field and variant name here, so no type from another module may
//! be serialised as part of a context. All text is already escaped and marked up for its format.

use serde::Serialize;

#[derive(Serialize)]
pub struct TemplatePage {
    pub title: String,
    pub language: &'static str,
    pub version: &'static str,
    pub words: TemplateWords,
    pub summaries: Vec<TemplateSummary>,
    pub warnings: Vec<TemplateWarning>,
    pub chapters: Vec<TemplateChapter>,
}

#[derive(Serialize)]
pub struct HtmlTemplatePage<'a> {
    #[serde(flatten)]
    pub page: TemplatePage,
    pub style: &'a str,
    /// The `<script>` elements that add the buttons.
    pub script: String,
    /// The content security policy, which blocks all requests and all scripts except `script`.
    pub policy: String,
}

#[derive(Serialize)]
pub struct TemplateWords {
    pub contents: &'static str,
    pub findings: &'static str,
    pub attention: &'static str,
    pub table: &'static str,
    pub figure: &'static str,
    pub note: &'static str,
    pub show_table: &'static str,
    pub written_by: String,
}

#[derive(Serialize)]
pub struct TemplateSummary {
    pub id: String,
    pub title: String,
    pub text: String,
}

#[derive(Serialize)]
pub struct TemplateWarning {
    pub chapter: String,
    pub gravity: TemplateSeverity,
    pub label: &'static str,
    pub code: String,
    pub message: String,
    pub advice: String,
    pub paste: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TemplateSeverity {
    Grave,
    Caution,
    Note,
}

#[derive(Serialize)]
pub struct TemplateChapter {
    pub id: String,
    pub name: String,
    pub title: String,
    pub summary: String,
    pub text: Option<String>,
    pub sections: Vec<TemplateSection>,
}

#[derive(Serialize)]
pub struct TemplateSection {
    pub id: String,
    pub title: String,
    pub blocks: Vec<TemplateBlock>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TemplateBlock {
    Paragraph(String),
    List(Vec<String>),
    Code(String),
    Table {
        number: usize,
        caption: String,
        body: String,
        notes: String,
        rows: usize,
        folded: bool,
    },
    Figure {
        number: usize,
        caption: String,
        body: String,
        name: String,
    },
}
