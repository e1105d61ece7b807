//! The section on the rotated loadings, and the methods sentences of an ESEM.

use super::groups::{MAX_DESCRIBED_GROUPS, merge_sections, name_group};
use crate::analysis::common::axes::SALIENT;
use crate::analysis::common::report::conventions::describe_rotation_settings;
use crate::analysis::common::report::loadings::add_rotation_sentence;
use crate::analysis::common::rotation::Rotation;
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::results::{FittedGroup, RotatedLoading, SemResults};
use crate::document::sources::{self, Methods};
use crate::document::{Cell, NumberFormat, ReportTable, Section};
use crate::i18n::{format_count, format_decimal, format_list, quote_name, quote_names, tr};
use crate::stats::sem::ExploratoryBlock;

/// A sentence names at most this many loadings.
const MAX_LISTED_LOADINGS: usize = 6;
const LOADING_FORMAT: NumberFormat = NumberFormat::Fixed(2);

/// Returns `None` unless the model has a rotated block.
pub fn write_section(keys: &Cfa, results: &SemResults) -> Option<Section> {
    let rotation = (keys.esem.rotation.as_ref()).filter(|_| !results.rotations.is_empty())?;
    let mut section = merge_sections(results, |group| {
        let mut section = Section::new(tr!("Rotated loadings"));
        section.push_paragraph(tr!(
            "Factors that are rotated together have the same items. The rotation changes the loadings \
             and the factors' relations, but not the fit."
        ));
        for block in list_rotated_blocks(&group.model) {
            let loadings = group.list_rotated_loadings(block);
            if group.is_interpretable && !block.targets.is_empty() {
                section.push_paragraph(describe_targets(&group.model, block, &loadings.concat()));
            }
            section.push_table(tabulate_loadings(group, block, &loadings));
        }
        Some(section)
    })?;
    if results.rotations.len() <= MAX_DESCRIBED_GROUPS {
        section.push_paragraph(describe_searches(results, rotation));
    }
    Some(section)
}

fn list_rotated_blocks(model: &NamedModel) -> impl Iterator<Item = &ExploratoryBlock> {
    (model.structure.exploratory_blocks.iter()).filter(|block| block.is_rotated())
}

fn quote_factors(model: &NamedModel, factors: &[usize]) -> String {
    quote_names(model.select_names(factors.iter().copied()))
}

/// Names the `loadings` that contradict the expected structure.
fn describe_targets(
    model: &NamedModel,
    block: &ExploratoryBlock,
    loadings: &[RotatedLoading],
) -> String {
    let list_exceptions = |is_target: bool| {
        let exceptions = loadings.iter().filter(|loading| {
            loading.is_target == Some(is_target) && loading.is_salient() != is_target
        });
        let mut phrases = Vec::from_iter(exceptions.map(|loading| {
            let [factor, item] = [loading.path.from, loading.path.to]
                .map(|variable| quote_name(&model.names[variable]));
            tr!(
                "{item} on {factor} ({})",
                format_decimal(loading.estimate.value, 2),
                item,
                factor
            )
        }));
        if phrases.len() > MAX_LISTED_LOADINGS {
            let omitted_count = phrases.len() - (MAX_LISTED_LOADINGS - 1);
            phrases.truncate(MAX_LISTED_LOADINGS - 1);
            phrases.push(tr!("{} other loadings", omitted_count));
        }
        (!phrases.is_empty()).then(|| format_list(phrases))
    };
    let (factors, threshold) = (
        quote_factors(model, &block.factors),
        format_decimal(SALIENT, 2),
    );
    let targets = match list_exceptions(true) {
        None => tr!(
            "Every target loading on {factors} is at least {threshold} in absolute value.",
            factors,
            threshold
        ),
        Some(list) => tr!(
            "Of the target loadings on {factors}, these are under {threshold} in absolute value: {list}.",
            factors,
            threshold,
            list
        ),
    };
    let others = match list_exceptions(false) {
        None => tr!("No cross-loading reaches {threshold}.", threshold),
        Some(list) => tr!(
            "These cross-loadings reach {threshold}: {list}.",
            threshold,
            list
        ),
    };
    format!("{targets} {others}")
}

fn tabulate_loadings(
    group: &FittedGroup,
    block: &ExploratoryBlock,
    loadings: &[Vec<RotatedLoading>],
) -> ReportTable {
    let model = &group.model;
    let caption = tr!(
        "Standardised loadings on {}, with their standard errors.",
        quote_factors(model, &block.factors)
    );
    let items = model.select_names(block.list_items(&model.structure));
    let mut table = ReportTable::new(caption, tr!("Item"), &items);
    for (&factor, column) in block.factors.iter().zip(loadings) {
        table = table.with_column(&model.names[factor], column.iter().map(format_loading));
    }
    table.with_note(if block.targets.is_empty() {
        tr!(
            "Loadings of at least {} in absolute value are in bold.",
            format_decimal(SALIENT, 2)
        )
    } else {
        tr!("Target loadings, those of the items that are expected on a factor, are in bold.")
            .to_owned()
    })
}

fn format_loading(loading: &RotatedLoading) -> Cell {
    let mut cell = LOADING_FORMAT.format_cell(loading.estimate.value);
    let error = loading.estimate.standard_error;
    if error.is_finite() {
        cell.text = format!("{} ({})", cell.text, LOADING_FORMAT.format_cell(error).text);
        cell = cell.with_number(tr!("SE"), error, LOADING_FORMAT);
    }
    if loading.is_target.unwrap_or(loading.is_salient()) {
        cell.with_salience(true)
    } else {
        cell
    }
}

fn describe_searches(results: &SemResults, rotation: &Rotation) -> String {
    let criterion = match rotation {
        Rotation::Promax { .. } => "varimax".to_owned(),
        _ => rotation.get_keyword(),
    };
    let sentences = results.list_rotation_searches().map(|(set, search)| {
        let reference = set.instances[0];
        let factors = quote_factors(
            &results.model,
            &reference.get_block(&results.model.structure).factors,
        );
        let sentence = tr!(
            "For {}, the best value of the {criterion} criterion was {}, which {} of {} reached.",
            factors,
            format_decimal(search.criterion[1], 4),
            search.best_start_count,
            format_count(search.start_count, "start"),
            criterion
        );
        match results.find_rotated_group(set) {
            Some(group) => name_group(group, &sentence),
            None => sentence,
        }
    });
    Vec::from_iter(sentences).join(" ")
}

pub fn describe_rotation(methods: &mut Methods, keys: &Cfa, results: &SemResults) {
    let Some((rotation, (_, search))) = keys
        .esem
        .rotation
        .as_ref()
        .zip(results.list_rotation_searches().next())
    else {
        return;
    };
    let model = &results.model;
    for block in list_rotated_blocks(model) {
        let factors = quote_factors(model, &block.factors);
        let sentence = if block.has_general_factor {
            let source = methods.cite_source(&sources::MORIN_2016);
            tr!(
                "The factors {factors} formed a bifactor exploratory structural equation model {source}, in which each of their items loaded on all of them.",
                factors,
                source
            )
        } else {
            let source = methods.cite_source(&sources::ASPAROUHOV_2009);
            tr!(
                "The factors {factors} formed an exploratory structural equation model {source}, in which each of their items loaded on all of them.",
                factors,
                source
            )
        };
        methods.push_sentence(sentence);
    }
    add_rotation_sentence(methods, rotation, search.start_count);
    if let Rotation::Target { .. } = **rotation {
        methods.push_sentence(if rotation.is_orthogonal() {
            tr!("The rotation was orthogonal, with a target of 0 for each cross-loading.")
        } else {
            tr!("The rotation was oblique, with a target of 0 for each cross-loading.")
        });
    } else if let Some(settings) = describe_rotation_settings(rotation, false) {
        methods.push_sentence(settings);
    }
    methods.push_sentence(tr!(
        "The standardised loadings were rotated, and the standard errors account for the rotation."
    ));
    let is_shared = results.rotations.iter().any(|set| set.instances.len() > 1);
    if is_shared || results.groups.is_some() {
        methods.push_sentence(tr!(
            "Groups or occasions with equal loadings shared one rotation."
        ));
    }
    if results
        .rotations
        .iter()
        .any(|set| set.instances[0].group > 0)
    {
        methods.push_sentence(tr!("Each group with loadings of its own was rotated separately, and its factors were matched to those of the first group."));
    }
}
