//! Converts a document to the template context of one format.

use super::context::{
    TemplateBlock, TemplateChapter, TemplatePage, TemplateSection, TemplateSeverity,
    TemplateSummary, TemplateWarning, TemplateWords,
};
use super::{Markup, format_figure_stem};
use crate::diagnostic::{Severity, Warning};
use crate::document::{Block, Chapter, Document};
use crate::render::labels::Labels;
use crate::render::{labels, layout};

pub(super) fn build_context(document: &Document, markup: &impl Markup) -> TemplatePage {
    let mut builder = ChapterBuilder {
        markup,
        table_count: 0,
        figure_count: 0,
    };
    let chapters: Vec<_> = (1..)
        .zip(&document.chapters)
        .map(|(number, chapter)| builder.build_chapter(number, chapter))
        .collect();
    TemplatePage {
        title: markup.escape_text(document.title.trim()),
        language: document.language.tag(),
        version: env!("CARGO_PKG_VERSION"),
        words: build_words(Labels::for_current_locale()),
        summaries: chapters
            .iter()
            .filter(|chapter| !chapter.summary.is_empty())
            .map(build_summary)
            .collect(),
        warnings: document
            .warnings
            .iter()
            .map(|(title, warning)| build_warning(title, warning, markup))
            .collect(),
        chapters,
    }
}

fn build_words(labels: Labels) -> TemplateWords {
    TemplateWords {
        contents: labels.contents,
        findings: labels.findings,
        attention: labels.attention,
        table: labels.table,
        figure: labels.figure,
        note: labels.note,
        show_table: labels.show_table,
        written_by: labels.written_by,
    }
}

fn build_summary(chapter: &TemplateChapter) -> TemplateSummary {
    TemplateSummary {
        id: chapter.id.clone(),
        title: chapter.title.clone(),
        text: chapter.summary.clone(),
    }
}

fn build_warning(chapter_title: &str, warning: &Warning, markup: &impl Markup) -> TemplateWarning {
    let severity = warning.gravity();
    TemplateWarning {
        chapter: markup.escape_text(chapter_title.trim()),
        gravity: match severity {
            Severity::Grave => TemplateSeverity::Grave,
            Severity::Caution => TemplateSeverity::Caution,
            Severity::Note => TemplateSeverity::Note,
        },
        label: labels::get_severity_label(severity),
        code: warning.code.clone(),
        message: markup.render_prose(&warning.message),
        advice: markup.render_prose(&warning.advice),
        paste: warning
            .paste
            .as_deref()
            .map(|lines| markup.render_code_block(lines)),
    }
}

/// Marks up the chapters, and numbers their tables and figures in reading order.
struct ChapterBuilder<'a, M> {
    markup: &'a M,
    table_count: usize,
    figure_count: usize,
}

impl<M: Markup> ChapterBuilder<'_, M> {
    fn build_chapter(&mut self, number: usize, chapter: &Chapter) -> TemplateChapter {
        let markup = self.markup;
        let mut sections = Vec::new();
        for (section_number, section) in (1..).zip(chapter.iter_sections()) {
            sections.push(TemplateSection {
                id: format!("section-{number}-{section_number}"),
                title: markup.escape_text(section.title.trim()),
                blocks: section
                    .blocks
                    .iter()
                    .map(|block| self.build_block(chapter, block))
                    .collect(),
            });
        }
        TemplateChapter {
            id: format!("chapter-{number}"),
            name: chapter.name.clone(),
            title: markup.escape_text(chapter.title.trim()),
            summary: markup.render_prose(&chapter.body.summary),
            text: chapter
                .text
                .as_deref()
                .map(|text| markup.render_user_markdown(text)),
            sections,
        }
    }

    fn build_block(&mut self, chapter: &Chapter, block: &Block) -> TemplateBlock {
        let markup = self.markup;
        match block {
            Block::Paragraph(text) => TemplateBlock::Paragraph(markup.render_prose(text)),
            Block::Code(lines) => TemplateBlock::Code(markup.render_code_block(lines)),
            Block::List(items) => {
                TemplateBlock::List(items.iter().map(|item| markup.render_prose(item)).collect())
            }
            Block::Table(table) => {
                self.table_count += 1;
                TemplateBlock::Table {
                    number: self.table_count,
                    caption: markup.render_prose(&table.caption),
                    body: markup.render_table(table),
                    notes: markup.render_prose(&layout::format_notes(table)),
                    rows: layout::get_visible_rows(table).len(),
                    folded: table.is_collapsed,
                }
            }
            Block::Figure(figure) => {
                self.figure_count += 1;
                let name = format_figure_stem(chapter, figure);
                TemplateBlock::Figure {
                    number: self.figure_count,
                    caption: markup.render_prose(&figure.caption),
                    body: markup.render_figure(figure, &name),
                    name,
                }
            }
        }
    }
}
