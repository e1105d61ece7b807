//! Reads the entries of `partial`, and rejects those that would free nothing.

use crate::analysis::sem::naming::NamedModel;
use crate::config::spanned::Name;
use crate::diagnostic::{ErrorCode, Fault, Faults, suggest_or_list};
use crate::i18n::quote_name;
use crate::stats::sem::{
    Equality, Exemption, ModelStructure, Occasions, ParameterKey, ParameterTable, Path,
};

/// An operator comes before those that are a part of it.
const OPERATORS: [&str; 5] = ["=~", "~*~", "~~", "|", "~"];
const NOTATION_HELP: &str = "write an item's name, or a parameter as the results label it: \
                             `f =~ x`, `x ~1`, `x | t1` or `x ~~ x`";

pub fn parse_entry(
    entry: &Name,
    structure: &ModelStructure,
    names: &[String],
    occasions: &Occasions,
) -> Result<Exemption, Fault> {
    let find_variable = |text: &str| {
        let index = names.iter().position(|name| name == text);
        let text = text.trim();
        index
            .or_else(|| names.iter().position(|name| name == text))
            .ok_or_else(|| {
                let message = format!("the model has no variable {}", quote_name(text));
                Fault::new(ErrorCode::UnknownColumn, message)
                    .with_span(entry.span)
                    .with_help(suggest_or_list(text, names.iter().map(String::as_str)))
            })
    };
    let split =
        (OPERATORS.iter()).find_map(|&operator| Some((operator, entry.split_once(operator)?)));
    let Some((operator, (left, right))) = split.filter(|_| find_variable(entry).is_err()) else {
        let item = occasions.to_reference_variable(find_variable(entry)?);
        return Ok(Exemption::Item(item));
    };
    let list_terms = |side: &str| -> Vec<String> {
        match find_variable(side) {
            Ok(_) => vec![side.to_owned()],
            Err(_) => side.split('+').map(str::to_owned).collect(),
        }
    };
    let mut keys = Vec::new();
    for left in list_terms(left) {
        let a = find_variable(&left)?;
        for right in list_terms(right) {
            let select_path = |paths: &[Path], from: usize, to: usize| {
                let path = Path { from, to };
                paths.contains(&path).then_some(ParameterKey::Path(path))
            };
            let key = match (operator, right.trim()) {
                ("=~", _) => select_path(&structure.loadings, a, find_variable(&right)?),
                ("~*~", _) => Some(ParameterKey::Scale(a)),
                ("~~", _) => Some(ParameterKey::Covariance(a, find_variable(&right)?)),
                ("|", threshold) => (threshold.strip_prefix('t'))
                    .and_then(|number| number.parse::<usize>().ok()?.checked_sub(1))
                    .map(|index| ParameterKey::Threshold(a, index)),
                (_, "1") => Some(ParameterKey::Intercept(a)),
                _ => select_path(&structure.regressions, find_variable(&right)?, a),
            };
            keys.push(occasions.to_reference(key.ok_or_else(|| reject_unknown_parameter(entry))?));
        }
    }
    Ok(Exemption::Parameters(keys))
}

fn reject_unknown_parameter(entry: &Name) -> Fault {
    let message = format!("the model has no parameter {}", quote_name(entry));
    Fault::new(ErrorCode::InvalidValue, message)
        .with_span(entry.span)
        .with_help(NOTATION_HELP)
}

/// `equality.partial` has an element for each of `entries`, and is not applied to `table`.
pub fn validate_entries(
    entries: &[Name],
    equality: &Equality,
    table: &ParameterTable,
    model: &NamedModel,
) -> Result<(), Faults> {
    let covered = equality.list_covered_keys(table);
    let validate_entry = |(index, entry): (usize, &Name)| {
        let exemption = &equality.partial[index];
        let keys =
            Vec::from_iter((covered.iter().copied()).filter(|&key| exemption.contains(table, key)));
        let (listed, is_item) = match exemption {
            Exemption::Parameters(listed) => (listed.as_slice(), false),
            Exemption::Item(_) => (&[][..], true),
        };
        if listed.iter().any(|&key| table.get_row(0, key).is_none()) {
            return Err(reject_unknown_parameter(entry));
        }
        let exemptible_count = keys.iter().filter(|&&key| table.can_exempt(key)).count();
        let is_repeated = |&key: &ParameterKey| {
            (equality.partial[..index].iter()).any(|earlier| earlier.contains(table, key))
        };
        let (problem, help) = if keys.len() < listed.len().max(1) {
            (
                "it is not held equal",
                "remove it, or name one of the items' parameters",
            )
        } else if exemptible_count < if is_item { 1 } else { keys.len() } {
            (
                "a fixed value, a label or a constraint in `model` determines it",
                "remove it here, or remove that from `model`",
            )
        } else if keys.iter().all(is_repeated) {
            ("an earlier entry already frees it", "remove it")
        } else {
            return require_whole_rows(entry, &keys, equality, table, model);
        };
        let message = format!(
            "{} in `partial` has no effect: {problem}",
            quote_name(entry)
        );
        Err(Fault::new(ErrorCode::UnusedKey, message)
            .with_span(entry.span)
            .with_help(help))
    };
    Faults::collect_results(entries.iter().enumerate().map(validate_entry))?;
    Ok(())
}

/// A rotation mixes an item's loadings on an exploratory block, so they can only differ together.
fn require_whole_rows(
    entry: &Name,
    keys: &[ParameterKey],
    equality: &Equality,
    table: &ParameterTable,
    model: &NamedModel,
) -> Result<(), Fault> {
    for &key in keys {
        let row = table.list_inseparable_keys(key);
        if !row.iter().all(|&key| equality.is_exempt(table, key)) {
            let message = format!(
                "{} is a rotated loading, which cannot be freed alone",
                quote_name(entry)
            );
            let help = format!(
                "free the item's loadings together: {}",
                quote_name(model.format_joint_label(&row))
            );
            return Err(Fault::new(ErrorCode::Conflict, message)
                .with_span(entry.span)
                .with_help(help));
        }
    }
    Ok(())
}

/// Without an invariant indicator, nothing links a factor's origin and unit across the groups.
pub fn require_invariant_indicators(
    entries: &[Name],
    equality: &Equality,
    table: &ParameterTable,
    model: &NamedModel,
) -> Result<(), Fault> {
    let mut freed = Vec::new();
    let covered = equality.list_covered_keys(table);
    for (entry, exemption) in entries.iter().zip(&equality.partial) {
        freed.extend(covered.iter().filter(|&&key| {
            exemption.contains(table, key) && !matches!(key, ParameterKey::Covariance(..))
        }));
        if let Some(&factor) = table
            .structure
            .list_weakly_linked_factors(&freed, 1)
            .first()
        {
            let message = format!(
                "`partial` leaves {} too few invariant items to be compared",
                quote_name(&model.names[factor])
            );
            let help =
                "keep at least one item of each factor, and preferably two, out of `partial`";
            return Err(Fault::new(ErrorCode::Conflict, message)
                .with_span(entry.span)
                .with_help(help));
        }
    }
    Ok(())
}

impl NamedModel {
    /// One label for the keys that `list_inseparable_keys` returns: `f1 + f2 =~ x`.
    pub fn format_joint_label(&self, keys: &[ParameterKey]) -> String {
        let (&last, others) = keys.split_last().expect("`keys` is not empty");
        let factors = (others.iter()).map(|&key| self.get_variable_names(key)[0].clone());
        Vec::from_iter(factors.chain([self.format_label(last)])).join(" + ")
    }
}
