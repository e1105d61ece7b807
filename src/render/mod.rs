//! Renders a document to files: HTML, Markdown, Word, Excel and CSV.

mod docx;
mod export;
mod inline;
mod labels;
mod layout;
pub mod options;
mod page;
pub mod terse;
mod user_markdown;

use options::Format;
pub use page::{BUILT_IN_ASSETS, Theme};
use rayon::prelude::*;

use crate::diagnostic::Fault;
use crate::document::Document;
use crate::results::Results;

/// A path relative to the output directory, and the file's contents.
type RenderedFile = (String, Vec<u8>);

/// Renders `formats` in parallel. The order of the files does not depend on the order of `formats`.
pub fn render_files(
    document: &Document,
    results: &Results,
    formats: &[Format],
    theme: &Theme,
) -> Result<Vec<RenderedFile>, Fault> {
    let files_by_format: Vec<_> = [
        Format::Html,
        Format::Markdown,
        Format::Docx,
        Format::Xlsx,
        Format::Csv,
    ]
    .into_par_iter()
    .filter(|format| formats.contains(format))
    .map(|format| {
        document
            .language
            .with_locale(|| render_format(format, document, results, theme))
    })
    .collect();
    let mut files = Vec::new();
    for result in files_by_format {
        files.extend(result?);
    }
    Ok(files)
}

fn render_format(
    format: Format,
    document: &Document,
    results: &Results,
    theme: &Theme,
) -> Result<Vec<RenderedFile>, Fault> {
    Ok(match format {
        Format::Html => vec![(
            "report.html".to_owned(),
            page::render_html(document, theme)?.into(),
        )],
        Format::Markdown => {
            let report = (
                "report.md".to_owned(),
                page::render_markdown(document, theme)?.into(),
            );
            page::list_figure_files(document).chain([report]).collect()
        }
        Format::Docx => vec![("report.docx".to_owned(), docx::render_docx(document))],
        Format::Xlsx => vec![("tables.xlsx".to_owned(), export::render_workbook(document)?)],
        Format::Csv => export::render_csv_files(document, results),
    })
}
