//! Builds the exploratory blocks of `esem = true`, and gives every block its rotation.

use indexmap::IndexSet;

use super::exploratory::ExploratorySolution;
use super::statements::{FactorDefinition, define_factors};
use crate::analysis::common::rotation::Rotation;
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::syntax::{Formula, Operator};
use crate::config::spanned::{Name, Spanned};
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{format_count, quote_name, quote_names};
use crate::numeric::Matrix;
use crate::stats::rotation::RotationMethod;
use crate::stats::sem::ExploratoryBlock;

/// The statement of the loadings of `factor`. Under `esem` it has the items of all `factors`, or of
/// those on the same occasion.
pub fn build_loadings(
    keys: &Cfa,
    factors: &[FactorDefinition],
    factor: &FactorDefinition,
) -> Result<Formula, Fault> {
    if !*keys.esem.is_enabled {
        return Ok(Formula::new(
            &factor.name,
            Operator::Loading,
            &factor.indicators,
        ));
    }
    let find_factor = |name: &Name| factors.iter().find(|other| other.name.value == name.value);
    if let Some(indicator) = factor
        .indicators
        .iter()
        .find(|name| find_factor(name).is_some())
    {
        let message = format!(
            "{} is a second-order factor, which cannot explain the correlations of rotated factors",
            quote_name(&factor.name)
        );
        let help = "for a general factor, list every item under it and set `orthogonal = true`";
        return Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(indicator.span)
            .with_help(help));
    }
    let (block, members): (Name, Vec<&FactorDefinition>) = match find_occasion(keys, &factor.name) {
        Some((occasion, names)) => (
            occasion.clone(),
            names.iter().filter_map(find_factor).collect(),
        ),
        None => (
            factor.name.with_value("esem".to_owned()),
            factors
                .iter()
                .filter(|other| find_occasion(keys, &other.name).is_none())
                .collect(),
        ),
    };
    let mut seen = IndexSet::new();
    let items = members.into_iter().flat_map(|member| &member.indicators);
    let mut formula = Formula::new(
        &factor.name,
        Operator::Loading,
        items.filter(|item| seen.insert(item.as_str())),
    );
    formula.left[0].block = Some(block);
    Ok(formula)
}

/// The name and the factors of the occasion that has `factor`.
fn find_occasion<'a>(keys: &'a Cfa, factor: &str) -> Option<&'a (Name, Spanned<Vec<Name>>)> {
    let occasions = keys.invariance.occasions.as_ref()?;
    (occasions.iter()).find(|(_, factors)| factors.iter().any(|other| other.as_str() == factor))
}

/// Validates each block of `model`, and sets its targets and its rotation.
pub fn configure_blocks(
    keys: &Cfa,
    exploratory: Option<&ExploratorySolution>,
    model: &mut NamedModel,
) -> Result<(), Fault> {
    let Some(rotation) = &keys.esem.rotation else {
        return Ok(());
    };
    if *keys.esem.is_enabled
        && let Some(block) =
            (model.structure.exploratory_blocks.iter()).find(|block| !block.is_rotated())
    {
        let factor = block.factors[0];
        let message = format!(
            "{} has no other factor to be rotated with",
            quote_name(&model.names[factor])
        );
        return Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(model.source.variables[factor])
            .with_help(
                "`esem` needs two or more factors, on each occasion: add one, or remove `esem`",
            ));
    }
    let targets = list_targets(keys, rotation, exploratory, model)?;
    let mut blocks = model.structure.exploratory_blocks.clone();
    for block in blocks.iter_mut().filter(|block| block.is_rotated()) {
        validate_items(block, model)?;
        // Blocks pair by position across occasions.
        block.factors.sort_by_key(|&factor| {
            let name = &model.names[factor];
            find_occasion(keys, name)
                .and_then(|(_, factors)| factors.iter().position(|other| other.value == *name))
        });
        set_targets(block, &targets, rotation, model)?;
        set_rotation(block, rotation, model)?;
    }
    // An orthogonal rotation says nothing of the factors outside its block.
    let structure = &mut model.structure;
    let is_whole_model = blocks
        .iter()
        .any(|block| block.factors.len() == structure.factor_count());
    if is_whole_model || *keys.esem.is_enabled {
        structure.is_orthogonal = is_whole_model && rotation.is_orthogonal();
    }
    structure.exploratory_blocks = blocks;
    Ok(())
}

/// The expected items of each factor: those of the rotation's target, or else of `factors` and
/// `from`.
fn list_targets(
    keys: &Cfa,
    rotation: &Rotation,
    exploratory: Option<&ExploratorySolution>,
    model: &NamedModel,
) -> Result<Vec<(Name, Vec<Name>)>, Fault> {
    let stated = rotation.get_target();
    if stated.is_empty() {
        let move_marker_first = |mut factor: FactorDefinition| {
            factor.indicators[..=factor.marker_index].rotate_right(1);
            (factor.name, factor.indicators)
        };
        return Ok(define_factors(keys, exploratory)?
            .into_iter()
            .map(move_marker_first)
            .collect());
    }
    let structure = &model.structure;
    let rotated = model.select_names(
        (structure.get_factor_indices())
            .filter(|&factor| structure.find_rotated_block(factor).is_some()),
    );
    if let Some((name, _)) = stated
        .iter()
        .find(|(name, _)| !rotated.contains(&name.value))
    {
        let message = format!(
            "`target` has {}, which is not a rotated factor",
            quote_name(name)
        );
        let help = format!("the rotated factors are {}", quote_names(&rotated));
        return Err(Fault::new(ErrorCode::UnknownColumn, message)
            .with_span(name.span)
            .with_help(help));
    }
    Ok(stated
        .iter()
        .map(|(name, items)| (name.clone(), items.value.clone()))
        .collect())
}

fn validate_items(block: &ExploratoryBlock, model: &NamedModel) -> Result<(), Fault> {
    let structure = &model.structure;
    let reject_factor = |factor: usize, code: ErrorCode, message: String, help: &str| {
        Err(Fault::new(code, message)
            .with_span(model.source.variables[factor])
            .with_help(help))
    };
    let quote_variable = |variable: usize| quote_name(&model.names[variable]);
    let items: IndexSet<usize> = (block.factors.iter())
        .flat_map(|&factor| structure.list_indicators(factor))
        .collect();
    for &factor in &block.factors {
        let indicators: IndexSet<usize> = structure.list_indicators(factor).collect();
        if let Some(&item) = items.difference(&indicators).next() {
            let message = format!(
                "{} lacks {}, which another factor of the block {} has",
                quote_variable(factor),
                quote_variable(item),
                quote_name(&block.name)
            );
            return reject_factor(
                factor,
                ErrorCode::Conflict,
                message,
                "give every factor of a block the same items",
            );
        }
        if let Some(&indicator) = indicators
            .iter()
            .find(|&&indicator| indicator >= structure.observed_count)
        {
            let message = format!(
                "the rotated factor {} has the factor {} as an indicator",
                quote_variable(factor),
                quote_variable(indicator)
            );
            return reject_factor(
                factor,
                ErrorCode::Conflict,
                message,
                "the indicators of a block must be columns",
            );
        }
    }
    if items.len() <= block.factors.len() {
        let message = format!(
            "the model is not identified: {} cannot determine the loadings of {}",
            format_count(items.len(), "item"),
            quote_names(model.select_names(block.factors.iter().copied()))
        );
        return reject_factor(
            block.factors[0],
            ErrorCode::Unidentified,
            message,
            "use fewer factors, or add items",
        );
    }
    Ok(())
}

/// Also moves a factor that is expected on every item first, as the general factor.
fn set_targets(
    block: &mut ExploratoryBlock,
    targets: &[(Name, Vec<Name>)],
    rotation: &Spanned<Rotation>,
    model: &NamedModel,
) -> Result<(), Fault> {
    if targets.is_empty() && !matches!(**rotation, Rotation::Target { .. }) {
        return Ok(());
    }
    let items = block.list_items(&model.structure);
    let mut factors = Vec::new();
    for &factor in &block.factors {
        let name = &model.names[factor];
        let Some((_, expected)) = targets.iter().find(|(other, _)| other.value == *name) else {
            let message = format!("`target` does not list the items of {}", quote_name(name));
            let help = "give `rotation` a `target` with the expected items of every rotated factor";
            return Err(Fault::new(ErrorCode::MissingKey, message)
                .with_span(rotation.span)
                .with_help(help));
        };
        let find_item = |item: &Name| {
            items
                .iter()
                .copied()
                .find(|&index| model.names[index] == item.value)
                .ok_or_else(|| {
                    let message = format!(
                        "{} is not an item of {}",
                        quote_name(item),
                        quote_name(name)
                    );
                    Fault::new(ErrorCode::Conflict, message)
                        .with_span(item.span)
                        .with_help("remove it from `target`")
                })
        };
        factors.push((
            factor,
            expected
                .iter()
                .map(find_item)
                .collect::<Result<Vec<_>, _>>()?,
        ));
    }
    factors.sort_by_key(|(_, expected)| expected.len() < items.len());
    (block.factors, block.targets) = factors.into_iter().unzip();
    Ok(())
}

fn set_rotation(
    block: &mut ExploratoryBlock,
    rotation: &Spanned<Rotation>,
    model: &NamedModel,
) -> Result<(), Fault> {
    let items = block.list_items(&model.structure);
    let general_count = block
        .targets
        .iter()
        .filter(|target| target.len() == items.len())
        .count();
    let is_target = matches!(**rotation, Rotation::Target { .. });
    let is_bifactor = rotation.has_bifactor_criterion();
    let keyword = quote_name(rotation.get_keyword());
    let general = quote_name(&model.names[block.factors[0]]);
    let conflict = if general_count > 1 {
        let second = quote_name(&model.names[block.factors[1]]);
        Some((
            format!(
                "{general} and {second} both list every item, so no rotation can tell them apart"
            ),
            "list under each factor only the items that are expected on it",
        ))
    } else if general_count == 1 && !is_target && !is_bifactor {
        Some((
            format!("{general} lists every item, but the {keyword} rotation has no general factor"),
            "remove `rotation` to rotate towards a target, or choose \"bigeomin\"",
        ))
    } else if is_bifactor
        && (block.factors.len() < 3 || (general_count == 0 && !block.targets.is_empty()))
    {
        Some((
            format!(
                "the {keyword} rotation needs a general factor and at least two specific factors"
            ),
            "add a factor that lists every item, or choose another rotation",
        ))
    } else {
        None
    };
    if let Some((message, help)) = conflict {
        return Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(rotation.span)
            .with_help(help));
    }
    block.has_general_factor = is_bifactor || general_count == 1;
    block.rotation = rotation.to_options(&[], 0);
    if let RotationMethod::Target { zeros, .. } = &mut block.rotation.method {
        *zeros = Matrix::from_fn(items.len(), block.factors.len(), |i, j| {
            f64::from(!block.targets[j].contains(&items[i]))
        });
    }
    Ok(())
}
