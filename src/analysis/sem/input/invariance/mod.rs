//! Compiles `group_equal`, `partial` and `occasions`, and checks them against the model.

pub mod group_order;
mod occasions;
mod partial;

use super::rows::RowInput;
use super::specification::Specification;
use crate::analysis::sem::fit::Sequence;
use crate::analysis::sem::options::Cfa;
use crate::config::spanned::{Spanned, get_keyword};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;
use crate::stats::sem::{
    Equality, ModelDefinition, MomentLayout, ParameterClass, ParameterKey, ParameterTable,
};

/// Sets `definition.equality`, and adds the covariances across occasions. `names` is by variable.
pub fn apply_invariance_keys(
    keys: &Cfa,
    definition: &mut ModelDefinition,
    names: &[String],
) -> Result<(), Fault> {
    let keys = &keys.invariance;
    let has_group_modifiers = definition.count_groups() > 1;
    let sequence_keys = [
        keys.occasions.as_ref().map(|key| ("occasions", key.span)),
        (keys.partial.as_ref().filter(|_| keys.group_equal.is_none()))
            .map(|key| ("partial", key.span)),
    ];
    if has_group_modifiers && let Some((key, span)) = sequence_keys.into_iter().flatten().next() {
        let message = format!(
            "{} belongs to the tests of invariance, but `c()` makes this one multigroup model",
            quote_name(key)
        );
        return Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(span)
            .with_help("remove the key, or remove `c()` from `model`"));
    }
    let mut equality = Equality {
        classes: (keys.group_equal.iter())
            .flat_map(|classes| classes.iter().map(|class| class.value))
            .collect(),
        is_single_model: keys.group_equal.is_some(),
        ..Equality::default()
    };
    if let Some(stated) = &keys.occasions {
        equality.occasions = occasions::pair_variables(stated, &definition.structure, names)?;
        occasions::add_covariances(&equality.occasions, &mut definition.structure);
    }
    for entry in keys.get_partial_entries() {
        let exemption =
            partial::parse_entry(entry, &definition.structure, names, &equality.occasions)?;
        equality.partial.push(exemption);
    }
    definition.equality = equality;
    Ok(())
}

/// Rejects the keys that have no effect on the variables as `rows` classifies them.
pub(super) fn validate_invariance_keys(
    keys: &Cfa,
    rows: &RowInput,
    specification: &Specification,
) -> Result<(), Faults> {
    let Specification {
        model, definition, ..
    } = specification;
    let keys = &keys.invariance;
    let layout = rows.to_threshold_layout();
    let group_count = rows.groups.len().max(1);
    let entries = keys.get_partial_entries();
    let partial = &definition.equality.partial;
    if let Some(stated) = &keys.occasions {
        occasions::validate_levels(&definition.equality.occasions, rows, model)
            .map_err(|fault| fault.with_span(stated.span))?;
    }
    if let Some(classes) = &keys.group_equal {
        let unconstrained = ModelDefinition {
            equality: Equality::default(),
            ..definition.clone()
        };
        let table = ParameterTable::new(&unconstrained, &layout, group_count);
        Faults::collect_results(classes.iter().map(|class| validate_class(class, &table)))?;
        partial::validate_entries(entries, &definition.equality, &table, model)?;
    } else if !entries.is_empty() {
        let sequence = Sequence::new(definition, &layout, group_count);
        let step = sequence.get_last_step();
        let equality = sequence.build_equality(step, partial);
        let table = sequence.build_table(step, &[]);
        partial::validate_entries(entries, &equality, &table, model)?;
        partial::require_invariant_indicators(entries, &equality, &table, model)?;
    }
    Ok(())
}

fn validate_class(class: &Spanned<ParameterClass>, table: &ParameterTable) -> Result<(), Fault> {
    let mut keys = table.groups[0].keys();
    let (problem, help) = if **class == ParameterClass::Residuals
        && (keys.clone()).any(|key| matches!(key, ParameterKey::Scale(_)))
    {
        (
            "ordinal variables have no residual variances in the delta parameterisation",
            "add `parameterization = \"theta\"`",
        )
    } else if keys.any(|&key| ParameterClass::from_key(&table.structure, key) == Some(**class)) {
        return Ok(());
    } else {
        ("the model has no such parameter", "remove it")
    };
    let keyword = quote_name(get_keyword(&**class));
    let message = format!("{keyword} in `group_equal` has no effect: {problem}");
    Err(Fault::new(ErrorCode::UnusedKey, message)
        .with_span(class.span)
        .with_help(help))
}

impl RowInput {
    /// The layout that decides which parameters the modelled variables have.
    pub(super) fn to_threshold_layout(&self) -> MomentLayout {
        MomentLayout {
            threshold_counts: (self.variables.iter())
                .map(|variable| variable.levels.len().saturating_sub(1))
                .collect(),
            is_conditional: false,
        }
    }
}
