//! Builds the body of `word/document.xml`.

use super::raster::Raster;
use super::xml::{
    FIELD_END, KEEP_WITH_NEXT, build_paragraph, build_plain_run, build_prose_runs, build_styled_run,
};
use super::{TEXT_WIDTH, table, xml};
use crate::document::model::Figure;
use crate::document::{Block, Document};
use crate::i18n::tr;
use crate::render::labels::Labels;
use crate::render::{inline, labels};

/// In twips. It leaves space on the page for the caption.
const MAX_FIGURE_HEIGHT: f64 = 11_500.0;

#[derive(Default)]
pub struct Body {
    pub xml: String,
    /// The URLs in the user's Markdown.
    pub links: Vec<String>,
    /// A numbering definition for each ordered list in the user's Markdown, so that each restarts
    /// its count.
    pub numberings: Vec<String>,
    heading_count: usize,
    table_count: usize,
    figure_count: usize,
}

impl Body {
    /// `rasters` has one element for each figure of `document`.
    pub fn new(document: &Document, rasters: &[Raster]) -> Self {
        let mut body = Self::default();
        let labels = Labels::for_current_locale();
        body.push_front_matter(document, &labels);
        body.push_contents(document, &labels);
        for chapter in &document.chapters {
            body.push_heading(1, &chapter.title);
            if let Some(text) = &chapter.text {
                body.push_user_markdown(text);
            }
            for section in chapter.iter_sections() {
                body.push_heading(2, &section.title);
                for block in &section.blocks {
                    body.push_block(block, rasters, &labels);
                }
            }
        }
        body.xml += &build_paragraph("TableNote", "", &build_plain_run(&labels.written_by));
        body
    }

    fn push_front_matter(&mut self, document: &Document, labels: &Labels) {
        self.xml += &build_paragraph("Title", "", &build_plain_run(&document.title));
        let summarised = document
            .chapters
            .iter()
            .filter(|chapter| !chapter.body.summary.is_empty());
        for (index, chapter) in summarised.enumerate() {
            if index == 0 {
                self.xml += &build_paragraph("FrontHeading", "", &build_plain_run(labels.findings));
            }
            self.xml += &build_paragraph(
                "BodyText",
                KEEP_WITH_NEXT,
                &build_styled_run("Strong", &chapter.title),
            );
            self.xml += &build_paragraph("BodyText", "", &build_prose_runs(&chapter.body.summary));
        }
        if !document.warnings.is_empty() {
            self.xml += &build_paragraph("FrontHeading", "", &build_plain_run(labels.attention));
        }
        for (chapter, warning) in &document.warnings {
            let runs = [
                build_styled_run("Strong", labels::get_severity_label(warning.gravity())),
                build_plain_run(&format!(" · {chapter} · {}", warning.code)),
                "<w:r><w:br/></w:r>".to_owned(),
                build_prose_runs(&warning.message),
                build_plain_run(" "),
                build_prose_runs(&warning.advice),
            ];
            self.xml += &build_paragraph("Warning", "", &runs.concat());
            if let Some(lines) = &warning.paste {
                self.xml += &xml::build_code_block(lines);
            }
        }
    }

    /// Word computes the pagination, so the entries are links without page numbers.
    fn push_contents(&mut self, document: &Document, labels: &Labels) {
        self.xml += &build_paragraph("FrontHeading", "", &build_plain_run(labels.contents));
        let entries = document.chapters.iter().flat_map(|chapter| {
            [("TOC1", &chapter.title)].into_iter().chain(
                chapter
                    .iter_sections()
                    .map(|section| ("TOC2", &section.title)),
            )
        });
        let entries: Vec<_> = entries.collect();
        let entry_count = entries.len();
        for (number, (style, title)) in (1..).zip(entries) {
            let start = if number == 1 {
                xml::build_field_start(r#"TOC \o "1-2" \h \n"#)
            } else {
                String::new()
            };
            let link = format!(
                "<w:hyperlink w:anchor=\"_Toc{number}\">{}</w:hyperlink>",
                build_plain_run(title)
            );
            self.xml += &build_paragraph(
                style,
                "",
                &[
                    start.as_str(),
                    &link,
                    if number == entry_count { FIELD_END } else { "" },
                ]
                .concat(),
            );
        }
    }

    fn push_heading(&mut self, level: usize, title: &str) {
        self.heading_count += 1;
        let number = self.heading_count;
        let runs = format!(
            "<w:bookmarkStart w:id=\"{number}\" w:name=\"_Toc{number}\"/>{}<w:bookmarkEnd \
             w:id=\"{number}\"/>",
            build_plain_run(title)
        );
        self.xml += &build_paragraph(&format!("Heading{level}"), "", &runs);
    }

    fn push_block(&mut self, block: &Block, rasters: &[Raster], labels: &Labels) {
        match block {
            Block::Paragraph(text) => {
                self.xml += &build_paragraph("BodyText", "", &build_prose_runs(text))
            }
            Block::List(items) => self.xml.extend(
                items
                    .iter()
                    .map(|item| build_paragraph("ListBullet", "", &build_prose_runs(item))),
            ),
            Block::Code(lines) => self.xml += &xml::build_code_block(lines),
            Block::Table(table) => {
                self.table_count += 1;
                self.xml += &table::build_captioned_table(table, self.table_count, labels);
            }
            Block::Figure(figure) => {
                self.figure_count += 1;
                self.push_figure(figure, &rasters[self.figure_count - 1], labels);
            }
        }
    }

    fn push_figure(&mut self, figure: &Figure, raster: &Raster, labels: &Labels) {
        // A pixel is 15 twips, and a twip is 635 EMU.
        let scale = (TEXT_WIDTH / raster.size[0])
            .min(MAX_FIGURE_HEIGHT / raster.size[1])
            .min(15.0);
        let [width, height] = raster.size.map(|pixels| (pixels * scale * 635.0) as u64);
        let number = self.figure_count;
        let description = xml::escape_xml(&inline::get_first_sentence(&figure.caption));
        let drawing = format!(
            include_str!("parts/drawing.xml"),
            number = number,
            width = width,
            height = height,
            description = description
        );
        self.xml += &build_paragraph("Figure", "", &drawing);
        let mut caption = figure.caption.clone();
        if raster.has_missing_glyphs {
            let note = tr!(
                "Some labels are incomplete here, because the computer that wrote this file had \
                 no font for their characters. The HTML report shows them."
            );
            caption.extend([" ", note]);
        }
        self.xml += &xml::build_caption("", labels.figure, number, &caption);
    }
}
