//! The section of a chapter on the plan's expectations.

use crate::diagnostic::{Warning, WarningCode};
use crate::document::{Cell, Chapter, ReportTable, Section};
use crate::i18n::{quote_name, tr};
use crate::results::Expectation;

/// A failure opens the chapter and the report. Expectations that all hold close the chapter.
pub fn add_expectation_section(chapter: &mut Chapter, expectations: &[Expectation]) {
    if expectations.is_empty() {
        return;
    }
    let failed: Vec<&Expectation> = expectations
        .iter()
        .filter(|expectation| !expectation.holds)
        .collect();
    let mut section = Section::new(tr!("Expectations"));
    section.push_paragraph(match failed.len() {
        0 => tr!("The results meet everything that the plan expects of them.").to_owned(),
        count => tr!(
            "The results fail {} of the plan's expectations, out of {}.",
            count,
            expectations.len()
        ),
    });
    let labels: Vec<String> = expectations
        .iter()
        .map(|expectation| expectation.name.clone())
        .collect();
    let format_status = |expectation: &Expectation| {
        Cell::from_text(if expectation.holds {
            tr!("holds")
        } else {
            tr!("FAILS")
        })
    };
    section.push_table(
        ReportTable::new(
            tr!("What the plan expects, and what was found."),
            tr!("Expectation"),
            &labels,
        )
        .with_column(
            tr!("expectation|Verdict"),
            expectations.iter().map(format_status),
        )
        .with_column(
            tr!("expectation|Expected"),
            expectations
                .iter()
                .map(|expectation| Cell::from_text(expectation.wanted.replace('`', ""))),
        )
        .with_column(
            tr!("expectation|Found"),
            expectations
                .iter()
                .map(|expectation| Cell::from_text(expectation.found.replace('`', ""))),
        ),
    );
    let sections = &mut chapter.body.sections;
    sections.insert(if failed.is_empty() { sections.len() } else { 0 }, section);
    let describe_failure = |expectation: &&Expectation| {
        let message = tr!(
            "The expectation {} fails. Expected: {}. Found: {}.",
            quote_name(&expectation.name),
            expectation.wanted,
            expectation.found
        );
        let advice = tr!(
            "Find out what changed in the data or the plan. If the new result is right, change \
             `expect`."
        );
        Warning::new(WarningCode::FailedExpectation, Vec::new(), message, advice)
    };
    chapter
        .warnings
        .splice(0..0, failed.iter().map(describe_failure));
}
