//! Detects a model whose `c()` may assume lavaan's order of the groups, which is that of the file.

use indexmap::IndexSet;
use serde_json::json;

use crate::analysis::common::categorical::small_levels::format_steps;
use crate::analysis::context::Context;
use crate::analysis::sem::input::groups::Group;
use crate::analysis::sem::options::Cfa;
use crate::data::Dataset;
use crate::stats::sem::{ModelDefinition, Modifier};

pub struct GroupOrderConflict {
    /// The groups' labels, in the order of their first rows.
    pub labels: Vec<String>,
    /// The `order_levels` step that gives them that order.
    pub step: String,
}

/// Returns `None` if the orders agree, the plan states one, or the model does not depend on it.
pub fn find_order_conflict(
    keys: &Cfa,
    definition: &ModelDefinition,
    groups: &[Group],
    dataset: &Dataset,
    context: &Context,
) -> Option<GroupOrderConflict> {
    let column = &keys.group.as_ref()?.value;
    let get_first_row = |group: &&Group| group.sample.rows.iter().next();
    let mut groups = Vec::from_iter(groups);
    if is_symmetric(definition)
        || dataset.has_ordered_levels(column)
        || groups.iter().is_sorted_by_key(get_first_row)
    {
        return None;
    }
    groups.sort_by_key(get_first_row);
    let labels = Vec::from_iter(groups.iter().map(|group| group.label.clone()));
    let prefix = format!("{column}=");
    let levels = Vec::from_iter(
        labels
            .iter()
            .filter_map(|label| label.strip_prefix(&prefix)),
    );
    let step = json!({ "step": "order_levels", "columns": [column], "levels": levels });
    Some(GroupOrderConflict {
        step: format_steps(&[step], context),
        labels,
    })
}

/// Whether each `c()` has equal elements, or only names its parameters.
fn is_symmetric(definition: &ModelDefinition) -> bool {
    let labels = Vec::from_iter(
        (definition.statements.values().flatten()).filter_map(|modifier| modifier.label.as_ref()),
    );
    let are_labels_inert = definition.constraints.is_empty()
        && definition.defined_parameters.is_empty()
        && IndexSet::<_>::from_iter(&labels).len() == labels.len();
    let normalize_modifier = |modifier: &Modifier| Modifier {
        label: modifier.label.clone().filter(|_| !are_labels_inert),
        start: None,
        ..modifier.clone()
    };
    definition.statements.values().all(|modifiers| {
        (modifiers.windows(2))
            .all(|pair| normalize_modifier(&pair[0]) == normalize_modifier(&pair[1]))
    })
}
