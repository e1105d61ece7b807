//! The section on the bootstrap.

use crate::analysis::sem::results::SemResults;
use crate::document::Section;
use crate::document::sources::{self, Methods};
use crate::i18n::{format_integer, tr};

/// With fewer replicates, each limit rests on under 25 of them.
const MIN_STABLE_REPLICATES: usize = 1000;

pub fn write_section(results: &SemResults) -> Option<Section> {
    let counts = results.derived.bootstrap.as_ref()?;
    let [requested, failed, inadmissible] =
        [counts.requested, counts.failed, counts.inadmissible].map(format_integer);
    let mut section = Section::new(tr!("Bootstrap"));
    if !counts.has_intervals() {
        section.push_paragraph(tr!(
            "Of the {requested} bootstrap samples, {failed} could not be fitted, so the estimates \
             have no standard errors or intervals.",
            requested,
            failed
        ));
        return Some(section);
    }
    let mut sentences = vec![tr!(
        "The standard errors and percentile intervals of the estimates come from {requested} \
         bootstrap samples. Samples that could not be fitted, and were excluded: {failed}. Samples \
         with an improper solution, which were kept: {inadmissible}.",
        requested,
        failed,
        inadmissible
    )];
    if counts.incomplete > 0 {
        sentences.push(tr!(
            "Samples in which some value was undefined, and was omitted from its own interval: {}.",
            format_integer(counts.incomplete)
        ));
    }
    if counts.requested < MIN_STABLE_REPLICATES {
        sentences.push(tr!(
            "With fewer than {} samples, the limits vary noticeably with the seed.",
            format_integer(MIN_STABLE_REPLICATES)
        ));
    }
    sentences.push(tr!("The tests of fit and of invariance are not bootstrapped.").to_owned());
    section.push_paragraph(sentences.join(" "));
    Some(section)
}

pub fn describe_methods(methods: &mut Methods, results: &SemResults) {
    let Some(counts) = &results.derived.bootstrap else {
        return;
    };
    let requested = format_integer(counts.requested);
    if !counts.has_intervals() {
        methods.push_sentence(tr!(
            "A bootstrap of {} samples gave no intervals, because the fits failed.",
            requested
        ));
        return;
    }
    let source = methods.cite_source(&sources::EFRON_1993);
    methods.push_sentence(tr!(
        "The reported standard errors and 95% percentile intervals of the estimates came from \
         {requested} nonparametric bootstrap samples {source}.",
        requested,
        source
    ));
    if counts.stratum_count > 1 {
        methods.push_sentence(tr!("Respondents were resampled within each group."));
    }
    if counts.failed + counts.inadmissible > 0 {
        methods.push_sentence(tr!(
            "Samples that could not be fitted ({}) were excluded, and those with an improper \
             solution ({}) were kept.",
            format_integer(counts.failed),
            format_integer(counts.inadmissible)
        ));
    }
}
