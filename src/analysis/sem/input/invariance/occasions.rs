//! Pairs the factors and the items of the occasions.

use indexmap::IndexSet;

use crate::analysis::sem::input::rows::RowInput;
use crate::analysis::sem::naming::NamedModel;
use crate::config::spanned::{Keyed, Name, Spanned};
use crate::diagnostic::{ErrorCode, Fault, suggest_or_list};
use crate::i18n::{format_count, quote_name, quote_names};
use crate::stats::sem::{ModelStructure, Occasions, list_pairs};

pub fn pair_variables(
    stated: &Keyed<Spanned<Vec<Name>>>,
    structure: &ModelStructure,
    names: &[String],
) -> Result<Occasions, Fault> {
    let mut occasions = Occasions::default();
    let reference_factors = stated.first().map_or(&[][..], |(_, factors)| &factors[..]);
    for (name, factors) in stated.iter() {
        // Each variable of the first occasion, with its counterpart on this one.
        let mut pairs: IndexSet<(usize, usize)> = IndexSet::new();
        for (reference, factor) in reference_factors.iter().zip(factors.iter()) {
            let [a, b] = [reference, factor].map(|name| find_factor(name, structure, names));
            let (a, b) = (a?, b?);
            let [a_count, b_count] = [a, b].map(|i| structure.list_indicators(i).count());
            if a_count != b_count {
                let message = format!(
                    "{} has {}, but {} has {a_count}",
                    quote_name(factor),
                    format_count(b_count, "indicator"),
                    quote_name(reference)
                );
                let help = "give a factor the same items on each occasion, in the same order";
                return Err(Fault::new(ErrorCode::Conflict, message)
                    .with_span(factor.span)
                    .with_help(help));
            }
            pairs.insert((a, b));
            pairs.extend((structure.list_indicators(a)).zip(structure.list_indicators(b)));
        }
        validate_pairs(&pairs, &occasions, structure, names)
            .map_err(|fault| fault.with_span(factors.span))?;
        occasions.names.push(name.value.clone());
        (occasions.variables).push(pairs.iter().map(|&(_, variable)| variable).collect());
    }
    Ok(occasions)
}

fn find_factor(name: &Name, structure: &ModelStructure, names: &[String]) -> Result<usize, Fault> {
    let factors = &names[structure.observed_count..];
    if let Some(index) = factors.iter().position(|factor| *factor == name.value) {
        return Ok(structure.observed_count + index);
    }
    let help = if factors.is_empty() {
        "define a factor for each occasion".to_owned()
    } else {
        suggest_or_list(name, factors.iter().map(String::as_str))
    };
    let message = format!("the model has no factor {}", quote_name(name));
    Err(Fault::new(ErrorCode::UnknownColumn, message)
        .with_span(name.span)
        .with_help(help))
}

/// Requires that `pairs` be one-to-one, and share no variable with the `earlier` occasions.
fn validate_pairs(
    pairs: &IndexSet<(usize, usize)>,
    earlier: &Occasions,
    structure: &ModelStructure,
    names: &[String],
) -> Result<(), Fault> {
    let is_factor = |variable: usize| variable >= structure.observed_count;
    for &(a, b) in pairs {
        let [first, second] = [a, b].map(|variable| quote_name(&names[variable]));
        let is_paired_again =
            |&(other_a, other_b): &(usize, usize)| (other_a == a) != (other_b == b);
        let (message, help) = if earlier.variables.iter().flatten().any(|&other| other == b) {
            (
                format!("{second} belongs to two occasions"),
                "give each occasion its own columns; if the occasions are stacked rows, join them \
                 into one row for each person",
            )
        } else if is_factor(a) != is_factor(b) || pairs.iter().any(is_paired_again) {
            (
                format!("{first} pairs with {second} by position, but their roles differ"),
                "list the factors, and each factor's items, in the same order on each occasion",
            )
        } else {
            continue;
        };
        return Err(Fault::new(ErrorCode::Conflict, message).with_help(help));
    }
    Ok(())
}

/// Lets each item's residuals covary across the occasions. Orthogonal factors still covary with
/// their own counterparts.
pub fn add_covariances(occasions: &Occasions, structure: &mut ModelStructure) {
    let mut free: IndexSet<(usize, usize)> = IndexSet::new();
    for (a, b) in structure.list_free_covariances() {
        free.extend([(a, b), (b, a)]);
    }
    for index in 0..occasions.variables.first().map_or(0, Vec::len) {
        let counterparts = Vec::from_iter(occasions.variables.iter().map(|list| list[index]));
        for (a, b) in list_pairs(&counterparts) {
            let needs_covariance = |variable: usize| {
                if variable < structure.observed_count {
                    !structure.is_single_indicator(variable)
                } else {
                    !structure.is_endogenous(variable)
                }
            };
            if needs_covariance(a) && needs_covariance(b) && !free.contains(&(a, b)) {
                structure.covariances.push((a.min(b), a.max(b)));
            }
        }
    }
}

/// Thresholds correspond only if an item has the same levels on every occasion.
pub fn validate_levels(
    occasions: &Occasions,
    rows: &RowInput,
    model: &NamedModel,
) -> Result<(), Fault> {
    for (item, variable) in rows.variables.iter().enumerate() {
        let reference = occasions.to_reference_variable(item);
        if variable.levels == rows.variables[reference].levels {
            continue;
        }
        let [first, second] = [reference, item].map(|index| {
            let levels = &rows.variables[index].levels;
            let name = quote_name(&model.names[index]);
            if levels.is_empty() {
                format!("{name} is continuous")
            } else {
                format!(
                    "{name} has {}",
                    quote_names(levels.iter().map(f64::to_string))
                )
            }
        });
        let message = format!("an item's levels differ across `occasions`: {first}, and {second}");
        let help = "merge the rare levels alike on every occasion with a `recode` step, or use \
                    `method = \"mlr\"`";
        return Err(Fault::new(ErrorCode::Conflict, message).with_help(help));
    }
    Ok(())
}
