//! Converts the Markdown of a plan's `text` keys to Word paragraphs.

use std::mem::take;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::body::Body;
use super::table::RowKind;
use super::xml::build_paragraph;
use super::{TEXT_WIDTH, table, xml};
use crate::render::user_markdown::{is_web_url, sanitize_events};

/// The numbering id of bulleted lists. Ordered lists take the following ids.
const BULLET_NUMBERING_ID: usize = 1;

/// The content that has been parsed but not yet appended to the body.
#[derive(Default)]
struct PendingContent {
    /// The outermost first.
    open_tags: Vec<TagEnd>,
    runs: String,
    /// The relationship number of the open link, if it has a web URL.
    link: Option<usize>,
    /// The numbering id of each open list.
    lists: Vec<usize>,
    /// Whether the next paragraph starts a list item, and so gets a bullet or number.
    starts_item: bool,
    code: String,
    cells: Vec<String>,
    column_widths: Vec<f64>,
    table_rows: String,
}

impl Body {
    pub fn push_user_markdown(&mut self, markdown: &str) {
        let mut pending = PendingContent::default();
        for event in sanitize_events(markdown) {
            match event {
                Event::Start(tag) => self.open_tag(&tag, &mut pending),
                Event::End(tag) => self.close_tag(tag, &mut pending),
                Event::Text(text) if pending.open_tags.contains(&TagEnd::CodeBlock) => {
                    pending.code += &text
                }
                Event::Text(text) => pending.push_text(&text, false),
                Event::Code(text) => pending.push_text(&text, true),
                Event::SoftBreak => pending.push_text(" ", false),
                Event::HardBreak => pending.runs += "<w:r><w:br/></w:r>",
                Event::Rule => {
                    self.xml +=
                        &[pending.take_paragraph(), build_paragraph("Rule", "", "")].concat()
                }
                _ => {}
            }
        }
    }

    fn open_tag(&mut self, tag: &Tag, pending: &mut PendingContent) {
        // An item of a tight list has no paragraph of its own: its text ends where another block
        // starts.
        if !matches!(
            tag,
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. }
        ) {
            self.xml += &pending.take_paragraph();
        }
        match tag {
            Tag::List(None) => pending.lists.push(BULLET_NUMBERING_ID),
            Tag::List(Some(first)) => {
                let id = BULLET_NUMBERING_ID + 1 + self.numberings.len();
                let level = pending.lists.len().min(2);
                self.numberings.push(format!(
                    "<w:num w:numId=\"{id}\"><w:abstractNumId w:val=\"1\"/><w:lvlOverride \
                     w:ilvl=\"{level}\"><w:startOverride \
                     w:val=\"{first}\"/></w:lvlOverride></w:num>\n"
                ));
                pending.lists.push(id);
            }
            Tag::Item => pending.starts_item = true,
            Tag::Link { dest_url, .. } if is_web_url(dest_url) => {
                self.links.push(dest_url.replace(' ', "%20"));
                pending.link = Some(self.links.len());
            }
            Tag::Table(columns) => {
                pending.column_widths = vec![TEXT_WIDTH / columns.len() as f64; columns.len()]
            }
            _ => {}
        }
        pending.open_tags.push(tag.to_end());
    }

    fn close_tag(&mut self, tag: TagEnd, pending: &mut PendingContent) {
        match tag {
            TagEnd::Paragraph | TagEnd::Item => self.xml += &pending.take_paragraph(),
            // A chapter heading has level 2 in HTML, and level 1 in Word.
            TagEnd::Heading(level) => {
                self.xml += &build_paragraph(
                    &format!("Heading{}", (level as usize - 1).min(4)),
                    "",
                    &take(&mut pending.runs),
                )
            }
            TagEnd::CodeBlock => self.xml += &xml::build_code_block(&take(&mut pending.code)),
            TagEnd::List(_) => _ = pending.lists.pop(),
            TagEnd::Link => pending.link = None,
            TagEnd::TableCell => {
                pending
                    .cells
                    .push(build_paragraph("TableText", "", &take(&mut pending.runs)))
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                let kind = if tag == TagEnd::TableHead {
                    RowKind::Header
                } else {
                    RowKind::Plain
                };
                pending.table_rows +=
                    &table::build_row(kind, &pending.column_widths, pending.cells.drain(..));
            }
            TagEnd::Table => {
                self.xml +=
                    &table::build_table(&pending.column_widths, &take(&mut pending.table_rows));
                self.xml += &build_paragraph("TableEnd", "", "");
            }
            _ => {}
        }
        pending.open_tags.pop();
    }
}

impl PendingContent {
    fn push_text(&mut self, text: &str, is_code: bool) {
        let is_inside = |tag: TagEnd| self.open_tags.contains(&tag);
        let properties = [
            (self.link.is_some(), "<w:rStyle w:val=\"Hyperlink\"/>"),
            (self.link.is_none() && is_code, "<w:rStyle w:val=\"Name\"/>"),
            (
                is_inside(TagEnd::Strong) || is_inside(TagEnd::TableHead),
                "<w:b/>",
            ),
            (is_inside(TagEnd::Emphasis), "<w:i/>"),
            (is_inside(TagEnd::Strikethrough), "<w:strike/>"),
        ];
        let properties: String = properties
            .into_iter()
            .filter_map(|(applies, xml)| applies.then_some(xml))
            .collect();
        let run = xml::build_run(&properties, text);
        self.runs += &match self.link {
            Some(number) => format!("<w:hyperlink r:id=\"link{number}\">{run}</w:hyperlink>"),
            None => run,
        };
    }

    /// Returns the pending runs as a paragraph, or an empty string if there are none.
    fn take_paragraph(&mut self) -> String {
        let runs = take(&mut self.runs);
        let depth = self.lists.len().clamp(1, 3);
        match self.lists.last() {
            _ if runs.is_empty() => runs,
            Some(id) if take(&mut self.starts_item) => {
                let numbering = format!(
                    "<w:numPr><w:ilvl w:val=\"{}\"/><w:numId w:val=\"{id}\"/></w:numPr>",
                    depth - 1
                );
                build_paragraph("ListParagraph", &numbering, &runs)
            }
            Some(_) => build_paragraph(
                "ListParagraph",
                &format!("<w:ind w:left=\"{}\"/>", 360 * depth),
                &runs,
            ),
            None if self.open_tags.contains(&TagEnd::BlockQuote(None)) => {
                build_paragraph("Quote", "", &runs)
            }
            None => build_paragraph("BodyText", "", &runs),
        }
    }
}
