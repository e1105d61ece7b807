//! Citations, and the methods paragraph that collects them.

pub mod works;

pub use works::*;

use super::{Placement, Section};
use crate::i18n::tr;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    /// Each in the form "Horn, J. L."
    pub authors: &'static [&'static str],
    pub year: u32,
    /// The title and the publication, in APA style.
    pub details: &'static str,
}

impl Source {
    /// Formats an in-text citation: "Horn, 1965", "Hu & Bentler, 1999" or "Raîche et al., 2013".
    fn format_citation(&self) -> String {
        let get_surname = |author: &'static str| author.split(',').next().unwrap_or(author);
        match self.authors {
            [first, second] => format!(
                "{} & {}, {}",
                get_surname(first),
                get_surname(second),
                self.year
            ),
            [author] => format!("{}, {}", get_surname(author), self.year),
            authors => format!("{} et al., {}", get_surname(authors[0]), self.year),
        }
    }

    /// Formats the entry for the reference list.
    pub fn format_reference(&self) -> String {
        match self.authors {
            [others @ .., last] if !others.is_empty() => {
                format!(
                    "{}, & {last} ({}). {}",
                    others.join(", "),
                    self.year,
                    self.details
                )
            }
            authors => format!("{} ({}). {}", authors.concat(), self.year, self.details),
        }
    }
}

/// Builds a paragraph for a paper's methods section, one sentence at a time.
#[derive(Default)]
pub struct Methods {
    sentences: Vec<String>,
    sources: Vec<&'static Source>,
}

impl Methods {
    /// Returns a citation such as "(Horn, 1965)", and adds `source` to the references.
    pub fn cite_source(&mut self, source: &'static Source) -> String {
        self.cite_sources(&[source])
    }

    /// As `cite_source`, with all `sources` in one pair of brackets.
    pub fn cite_sources(&mut self, sources: &[&'static Source]) -> String {
        self.sources.extend(sources);
        let citations = Vec::from_iter(sources.iter().map(|source| source.format_citation()));
        format!("({})", citations.join("; "))
    }

    /// Returns `text`, followed by the citation of `source` if there is one.
    pub fn append_citation(
        &mut self,
        text: impl Into<String>,
        source: Option<&'static Source>,
    ) -> String {
        match source {
            Some(source) => format!("{} {}", text.into(), self.cite_source(source)),
            None => text.into(),
        }
    }

    /// Adds `source` to the references, for a citation elsewhere in the chapter.
    pub fn add_reference(&mut self, source: &'static Source) {
        self.sources.push(source);
    }

    pub fn push_sentence(&mut self, sentence: impl Into<String>) {
        self.sentences.push(sentence.into());
    }

    /// Returns the section, whose last sentence names the program and its version.
    pub fn into_section(mut self) -> Section {
        self.push_sentence(tr!(
            "The analysis was run with factorplan {}.",
            env!("CARGO_PKG_VERSION")
        ));
        let mut section = Section {
            placement: Placement::Methods(self.sources),
            ..Section::new("")
        };
        // The paragraph is pasted into papers, so it has no inline code.
        section.push_paragraph(self.sentences.join(" ").replace('`', ""));
        section
    }
}
