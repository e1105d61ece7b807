//! Assembles chapters into a document: warnings move to the start, and methods and appendices to
//! the end.

use super::{Block, Chapter, ChapterBody, Document, Placement, Section};
use crate::diagnostic::Warning;
use crate::i18n::{Language, format_list, tr};

impl Document {
    /// `plan_listing` is the text of the plan, for the appendix.
    pub fn assemble(
        title: String,
        plan_listing: String,
        mut data: Chapter,
        analyses: Vec<Chapter>,
        descriptives: Section,
    ) -> Self {
        // The report opens with the findings only.
        data.body.summary.clear();
        let mut chapters: Vec<Chapter> = [data].into_iter().chain(analyses).collect();
        let mut methods = Vec::new();
        let mut appendix = vec![descriptives];
        let mut references = Vec::new();
        for chapter in &mut chapters {
            for section in chapter
                .body
                .sections
                .extract_if(.., |section| section.placement != Placement::Body)
            {
                if let Placement::Methods(sources) = &section.placement {
                    references.extend(sources.iter().map(|source| source.format_reference()));
                    methods.push(Section {
                        title: chapter.title.clone(),
                        ..section
                    });
                } else {
                    appendix.push(Section {
                        title: format!("{}: {}", chapter.title, section.title),
                        ..section
                    });
                }
            }
        }
        methods.push(build_reference_section(references));
        appendix.push(build_plan_section(plan_listing));

        let warnings = collect_warnings(&chapters);
        // No analysis name starts with a dash, so these names are unique.
        chapters.push(build_closing_chapter("-methods", tr!("Methods"), methods));
        chapters.push(build_closing_chapter(
            "-appendix",
            tr!("Appendix"),
            appendix,
        ));
        add_cross_references(&mut chapters);
        Self {
            title,
            language: Language::current(),
            warnings,
            chapters,
        }
    }
}

fn build_reference_section(mut references: Vec<String>) -> Section {
    references.sort_by_key(|reference| reference.to_lowercase());
    references.dedup();
    let mut section = Section::new(tr!("References"));
    if !references.is_empty() {
        section.push_list(references);
    }
    section
}

fn build_plan_section(plan_listing: String) -> Section {
    let mut section = Section::new(tr!("The plan"));
    section.push_paragraph(tr!(
        "This is the plan that was run, with every default and list of columns filled in."
    ));
    section.blocks.push(Block::Code(plan_listing));
    section
}

fn build_closing_chapter(name: &str, title: &str, sections: Vec<Section>) -> Chapter {
    Chapter {
        name: name.to_owned(),
        title: title.to_owned(),
        text: None,
        warnings: Vec::new(),
        body: ChapterBody {
            summary: String::new(),
            sections,
        },
    }
}

/// Returns each warning with its chapter's title, the most severe first.
fn collect_warnings(chapters: &[Chapter]) -> Vec<(String, Warning)> {
    let mut warnings = Vec::new();
    for chapter in chapters {
        warnings.extend(
            chapter
                .warnings
                .iter()
                .map(|warning| (chapter.title.clone(), warning.clone())),
        );
    }
    warnings.sort_by_key(|(_, warning)| warning.gravity());
    warnings
}

/// Appends "See Table 2." to each paragraph that one to three figures or expanded tables directly
/// follow.
fn add_cross_references(chapters: &mut [Chapter]) {
    let mut table_count = 0;
    let mut figure_count = 0;
    let sections = chapters
        .iter_mut()
        .flat_map(|chapter| &mut chapter.body.sections);
    let is_numbered = |block: &Block| matches!(block, Block::Table(_) | Block::Figure(_));
    for blocks in
        sections.flat_map(|section| section.blocks.chunk_by_mut(|_, next| is_numbered(next)))
    {
        let mut labels = Vec::new();
        for block in blocks.iter() {
            match block {
                Block::Table(table) => {
                    table_count += 1;
                    if !table.is_collapsed {
                        labels.push(tr!("pointer|Table {}", table_count));
                    }
                }
                Block::Figure(_) => {
                    figure_count += 1;
                    labels.push(tr!("pointer|Figure {}", figure_count));
                }
                _ => {}
            }
        }
        if let (Block::Paragraph(text), 1..=3) = (&mut blocks[0], labels.len()) {
            *text += &tr!(" See {}.", format_list(labels));
        }
    }
}
