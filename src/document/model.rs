//! The document model that every format renders.
//!
//! All its text is plain. Each format escapes it, and renders spans between backticks as inline
//! code.

use super::ReportTable;
use super::sources::Source;
use crate::diagnostic::Warning;
use crate::i18n::Language;

pub struct Document {
    pub title: String,
    pub language: Language,
    /// Every chapter's warnings, the most severe first, each with its chapter's title.
    pub warnings: Vec<(String, Warning)>,
    /// The data, each analysis, the methods and the appendix. Their summaries open the report.
    pub chapters: Vec<Chapter>,
}

pub struct Chapter {
    /// The prefix of the chapter's figure files.
    pub name: String,
    pub title: String,
    /// The Markdown of the analysis's `text` key.
    pub text: Option<String>,
    pub warnings: Vec<Warning>,
    pub body: ChapterBody,
}

/// The generated content of a chapter.
#[derive(Default)]
pub struct ChapterBody {
    /// The finding, in a few sentences.
    pub summary: String,
    pub sections: Vec<Section>,
}

impl ChapterBody {
    /// Appends `caveat` to each text that is read alone: the summary, the opening paragraph and the
    /// methods paragraph.
    pub fn add_caveat(&mut self, caveat: &str) {
        let suffix = format!(" {caveat}");
        self.summary += &suffix;
        for (index, section) in self.sections.iter_mut().enumerate() {
            if index == 0 || matches!(section.placement, Placement::Methods(_)) {
                match section.blocks.first_mut() {
                    Some(Block::Paragraph(text)) => *text += &suffix,
                    _ => section
                        .blocks
                        .insert(0, Block::Paragraph(caveat.to_owned())),
                }
            }
        }
    }
}

pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
    pub placement: Placement,
}

/// The part of the report that `Document::assemble` moves a section to.
#[derive(Clone, PartialEq)]
pub enum Placement {
    Body,
    /// The methods chapter, with the sources that the section cites.
    Methods(Vec<&'static Source>),
    Appendix,
}

pub enum Block {
    Paragraph(String),
    List(Vec<String>),
    /// Preformatted lines.
    Code(String),
    Table(ReportTable),
    Figure(Figure),
}

pub struct Figure {
    /// Lower-case letters, digits and dashes, unique in its chapter: the figure's file is named
    /// after it.
    pub name: String,
    pub caption: String,
    pub svg: String,
}

impl Document {
    /// Returns every block in reading order, with its chapter.
    fn iter_blocks(&self) -> impl Iterator<Item = (&Chapter, &Block)> {
        self.chapters.iter().flat_map(|chapter| {
            chapter
                .iter_sections()
                .flat_map(|section| &section.blocks)
                .map(move |block| (chapter, block))
        })
    }

    pub fn iter_figures(&self) -> impl Iterator<Item = (&Chapter, &Figure)> {
        self.iter_blocks()
            .filter_map(|(chapter, block)| match block {
                Block::Figure(figure) => Some((chapter, figure)),
                _ => None,
            })
    }

    pub fn iter_tables(&self) -> impl Iterator<Item = (&Chapter, &ReportTable)> {
        self.iter_blocks()
            .filter_map(|(chapter, block)| match block {
                Block::Table(table) => Some((chapter, table)),
                _ => None,
            })
    }
}

impl Chapter {
    /// Returns the sections that have at least one block.
    pub fn iter_sections(&self) -> impl Iterator<Item = &Section> {
        self.body
            .sections
            .iter()
            .filter(|section| !section.blocks.is_empty())
    }
}

impl Section {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            blocks: Vec::new(),
            placement: Placement::Body,
        }
    }

    /// Creates a section for the appendix, such as an analysis's conventions.
    pub fn new_appendix(title: impl Into<String>) -> Self {
        Self {
            placement: Placement::Appendix,
            ..Self::new(title)
        }
    }

    pub fn push_paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    pub fn push_list(&mut self, items: Vec<String>) {
        self.blocks.push(Block::List(items));
    }

    pub fn push_table(&mut self, table: ReportTable) {
        self.blocks.push(Block::Table(table));
    }

    /// Appends `picture.note`, if any, to `caption`.
    pub fn push_figure(
        &mut self,
        name: impl Into<String>,
        caption: impl Into<String>,
        picture: Picture,
    ) {
        let mut caption = caption.into();
        if let Some(note) = picture.note {
            caption += &format!(" {note}");
        }
        self.blocks.push(Block::Figure(Figure {
            name: name.into(),
            caption,
            svg: picture.svg,
        }));
    }
}

/// A figure as SVG, before it has a name and a caption.
pub struct Picture {
    /// One `<svg>` element, valid both as a file and inline beside other figures.
    pub svg: String,
    /// Sentences for the caption, such as which labels were omitted.
    pub note: Option<String>,
}
