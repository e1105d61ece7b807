//! The `[report]` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::spanned::Name;
use crate::i18n::Language;

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Report {
    /// The reports to write. `results.json` is always written.
    pub formats: Vec<Format>,
    /// The report's language.
    pub language: Language,
    /// Loadings below this absolute value are greyed in the report's tables. The stored results
    /// keep them.
    #[schemars(range(min = 0, max = 1))]
    pub fade_below: f64,
    /// A style sheet that replaces the HTML report's built-in one, which `factorplan templates`
    /// writes.
    pub style: Option<Name>,
    /// A style sheet to append to the main one, for small changes such as a colour or a font.
    pub extra_style: Option<Name>,
    /// A handlebars template that replaces the layout of `report.html`.
    pub html_template: Option<Name>,
    /// A handlebars template that replaces the layout of `report.md`.
    pub markdown_template: Option<Name>,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            formats: vec![Format::Html, Format::Markdown],
            language: Language::En,
            fade_below: 0.3,
            style: None,
            extra_style: None,
            html_template: None,
            markdown_template: None,
        }
    }
}

impl Report {
    /// Returns the paths of the custom style sheets and templates.
    pub fn list_custom_files(&self) -> impl Iterator<Item = &Name> {
        [
            &self.style,
            &self.extra_style,
            &self.html_template,
            &self.markdown_template,
        ]
        .into_iter()
        .flatten()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// `report.html`, a self-contained file.
    Html,
    /// `report.md`, with its figures in `figures/`.
    Markdown,
    /// `report.docx`, for Word.
    Docx,
    /// `tables.xlsx`, an Excel workbook with a sheet for each of the report's tables.
    Xlsx,
    /// `tables/*.csv`: each of the report's tables, and each table of `results.json`.
    Csv,
}
