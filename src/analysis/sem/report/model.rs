//! The description of the model, and its path diagram.

use super::diagram::add_diagrams;
use super::groups::describe_multigroup_model;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::results::SemResults;
use crate::document::{Block, Section};
use crate::i18n::{format_count, format_integer, quote_name, quote_names, tr};

/// "model of 3 factors for 9 observed variables"
pub fn describe_structure(results: &SemResults) -> String {
    let structure = &results.model.structure;
    let factors = format_count(structure.factor_count(), "factor");
    let variables = format_count(structure.observed_count, "observed variable");
    let model = if structure.factor_count() == 0 {
        tr!(
            "path model of {}",
            format_count(structure.observed_count, "variable")
        )
    } else if !results.list_growth_factors().is_empty() {
        tr!("latent growth model of {} for {}", factors, variables)
    } else if structure.has_rotated_block() && structure.find_general_factor().is_some() {
        tr!(
            "bifactor rotated (ESEM) model of {} for {}",
            factors,
            variables
        )
    } else if !structure.exploratory_blocks.is_empty() {
        tr!("rotated (ESEM) model of {} for {}", factors, variables)
    } else if structure.find_general_factor().is_some() {
        tr!("bifactor model of {} for {}", factors, variables)
    } else if structure.is_higher_order() {
        tr!("higher-order model of {} for {}", factors, variables)
    } else if !structure.regressions.is_empty() {
        tr!("structural model of {} for {}", factors, variables)
    } else {
        tr!("model of {} for {}", factors, variables)
    };
    if results.is_multigroup() {
        tr!(
            "{model} in {groups}",
            model,
            groups = format_count(results.fitted_groups.len(), "group")
        )
    } else {
        model
    }
}

pub fn write_section(keys: &Cfa, results: &SemResults) -> Section {
    let model = describe_structure(results);
    let n = format_integer(results.sample.size.n as usize);
    let mut sentences = vec![if results.model.structure.exploratory_blocks.is_empty() {
        tr!(
            "A confirmatory analysis states a structure in advance, and asks whether it reproduces \
             the relations in the data. This {} was fitted to {} people.",
            model,
            n
        )
    } else {
        tr!(
            "An exploratory structural equation model lets items load on several factors, which it rotates, and \
             asks whether that reproduces the relations in the data. This {} was fitted to {} \
             people.",
            model,
            n
        )
    }];
    if let Some(from) = &keys.from {
        sentences.push(tr!(
            "Its structure is the one that {} found.",
            quote_name(from)
        ));
    }
    sentences.push(tr!(
        "It estimates {}, which leaves df = {} for its test.",
        format_count(results.measures.parameter_count, "free parameter"),
        results.measures.test.df
    ));
    if results
        .groups
        .as_ref()
        .is_some_and(|groups| !groups.labels.is_empty())
    {
        let pooled = tr!(
            "Everything but the section on invariance is about one model for all the groups \
             together."
        );
        sentences.push(pooled.to_owned());
    }
    sentences.extend(describe_uncorrelated_predictors(results));
    let mut section = Section::new(tr!("The model"));
    section.push_paragraph(sentences.join(" "));
    if let Some(syntax) = &keys.model {
        section
            .blocks
            .push(Block::Code(syntax.text.trim().to_owned()));
    }
    describe_multigroup_model(&mut section, keys, results);
    add_diagrams(
        &mut section,
        &results.fitted_groups,
        keys.diagram_items.as_deref().copied(),
    );
    section
}

/// States a default restriction that is easy to overlook, if the model has it.
pub fn describe_uncorrelated_predictors(results: &SemResults) -> Option<String> {
    let names = &results.model.names;
    let pairs = results.list_uncorrelated_predictors();
    let clauses = pairs.chunk_by(|a, b| a.to == b.to).map(|paths| {
        let predictors = paths.iter().map(|path| &names[path.from]);
        tr!(
            "{} with {}",
            quote_name(&names[paths[0].to]),
            quote_names(predictors)
        )
    });
    let clauses = Vec::from_iter(clauses).join("; ");
    (!pairs.is_empty()).then(|| {
        tr!(
            "These correlations of a factor with observed predictors were fixed at 0: {}.",
            clauses
        )
    })
}
