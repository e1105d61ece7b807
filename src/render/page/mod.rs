//! HTML and Markdown. Each format marks up the elements, and a handlebars template lays them out.

mod context;
mod context_builder;
mod html;
mod markdown;
mod theme;

use context_builder::build_context;
pub use theme::{BUILT_IN_ASSETS, Theme};

use super::{RenderedFile, inline};
use crate::diagnostic::Fault;
use crate::document::model::Figure;
use crate::document::{Chapter, Document, ReportTable};

pub fn render_html(document: &Document, theme: &Theme) -> Result<String, Fault> {
    theme
        .html
        .render(html::build_html_context(document, &theme.style))
}

pub fn render_markdown(document: &Document, theme: &Theme) -> Result<String, Fault> {
    theme
        .markdown
        .render(build_context(document, &markdown::Markdown))
}

pub fn list_figure_files(document: &Document) -> impl Iterator<Item = RenderedFile> {
    let build_file = |(chapter, figure): (_, &Figure)| {
        (
            format!("figures/{}.svg", format_figure_stem(chapter, figure)),
            format!("{}\n", figure.svg.trim_end()).into(),
        )
    };
    document.iter_figures().map(build_file)
}

/// A figure's name has no underscore, so stems are unique across chapters.
fn format_figure_stem(chapter: &Chapter, figure: &Figure) -> String {
    format!("{}_{}", chapter.name, figure.name)
}

/// Renders the elements of a document in one format. Each returned string is safe to embed without
/// escaping.
trait Markup {
    fn escape_text(&self, text: &str) -> String;
    fn render_inline_code(&self, text: &str) -> String;
    fn render_code_block(&self, lines: &str) -> String;
    fn render_user_markdown(&self, markdown: &str) -> String;
    fn render_table(&self, table: &ReportTable) -> String;
    fn render_figure(&self, figure: &Figure, stem: &str) -> String;

    /// Escapes `text`, and renders its spans between backticks as inline code.
    fn render_prose(&self, text: &str) -> String {
        inline::split_code_spans(text)
            .map(|(span, is_code)| {
                if is_code {
                    self.render_inline_code(span)
                } else {
                    self.escape_text(span)
                }
            })
            .collect()
    }
}
