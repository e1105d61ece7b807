//! Checks the numbers of items, factors and bootstrap replicates.

use crate::analysis::common::association::require_chi_square;
use crate::analysis::efa::options::Efa;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::{format_count, format_integer};
use crate::stats::adequacy::{
    PreparedMatrix, count_degrees_of_freedom, count_identifiable_factors,
};
use crate::stats::extraction::Method;

const MAX_ITEMS: usize = 2000;

/// A bootstrap holds every replicate's loadings.
const MAX_BOOTSTRAP_LOADINGS: f64 = 2e8;

pub fn check_item_count(keys: &Efa) -> Result<(), Fault> {
    let item_count = keys.active.len();
    let min_item_count = if *keys.method == Method::Pc { 2 } else { 3 };
    let fault = if item_count < min_item_count {
        let message = format!(
            "{} cannot identify a factor: the degrees of freedom would be negative",
            format_count(item_count, "item")
        );
        Fault::new(ErrorCode::Unidentified, message)
            .with_help(format!("give `active` at least {min_item_count} items"))
    } else if item_count > MAX_ITEMS {
        let message = format!(
            "a factor analysis takes at most {}, and this has {}",
            format_count(MAX_ITEMS, "item"),
            format_integer(item_count)
        );
        Fault::new(ErrorCode::Limit, message).with_help("use fewer items, or `kind = \"pca\"`")
    } else {
        return Ok(());
    };
    Err(fault.with_span(keys.active.span))
}

/// Appends an error to `faults` for each fixed count that the items cannot identify, or that the
/// rotation rules out.
pub fn check_factor_counts(keys: &Efa, faults: &mut Faults) {
    let item_count = keys.active.len();
    let extracts_components = *keys.method == Method::Pc;
    let max_count = if extracts_components {
        item_count
    } else {
        count_identifiable_factors(item_count)
    };
    for count in keys
        .retention
        .list_fixed_counts()
        .filter(|count| **count > max_count)
    {
        let items = format_count(item_count, "item");
        let factors = format_count(*count, "factor");
        let message = if extracts_components {
            format!("{items} cannot give {}", format_count(*count, "component"))
        } else if *count >= item_count {
            format!("{items} cannot identify {factors}: the degrees of freedom would be negative")
        } else {
            let df = count_degrees_of_freedom(item_count, *count);
            format!(
                "{items} cannot identify {factors}: the model would have {df} degrees of freedom"
            )
        };
        faults.push(
            Fault::new(ErrorCode::Unidentified, message)
                .with_span(count.span)
                .with_help(format!("ask for at most {max_count}, or add items")),
        );
    }
    if keys.rotation.has_bifactor_criterion()
        && keys
            .retention
            .get_fixed_count()
            .is_some_and(|count| count < 3)
    {
        let message = "a bifactor rotation needs a general factor and at least two group factors";
        let help = if max_count < 3 {
            "these items cannot identify three factors: add items, or use `rotation = \"oblimin\"`"
        } else {
            "set `factors` to the number of group factors plus one, such as `factors = 3`"
        };
        faults.push(
            Fault::new(ErrorCode::Conflict, message)
                .with_span(keys.rotation.span)
                .with_help(help),
        );
    }
}

pub fn check_replicate_count(keys: &Efa) -> Result<(), Fault> {
    let Some(replicates) = &keys.bootstrap else {
        return Ok(());
    };
    let item_count = keys.active.len() as f64;
    let factor_count = keys
        .retention
        .get_fixed_count()
        .map_or(item_count.sqrt(), |count| count as f64);
    if **replicates as f64 * item_count * factor_count <= MAX_BOOTSTRAP_LOADINGS {
        return Ok(());
    }
    let message = format!(
        "the bootstrap can hold at most {} loadings",
        format_integer(MAX_BOOTSTRAP_LOADINGS as usize)
    );
    Err(Fault::new(ErrorCode::Limit, message)
        .with_span(replicates.span)
        .with_help("ask for fewer replicates"))
}

/// Checks `factors` and `compare` against the rank of the matrix and the validity of its chi-square
/// test.
pub fn check_retention(keys: &Efa, prepared: &PreparedMatrix) -> Result<(), Fault> {
    if let Some(count) = keys
        .retention
        .list_fixed_counts()
        .find(|count| **count > prepared.rank)
    {
        let message = format!(
            "the items span only {}, so they cannot give {}",
            format_count(prepared.rank, "dimension"),
            *count
        );
        return Err(Fault::new(ErrorCode::Unidentified, message)
            .with_span(count.span)
            .with_help(format!("ask for at most {}", prepared.rank)));
    }
    require_chi_square(&keys.retention, prepared)
}
