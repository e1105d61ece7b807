//! The phrases on invariance that the warnings and the chapter share.

use indexmap::IndexSet;

use super::fit::{FreedParameter, Invariance};
use super::fit_phrases::name_index;
use super::naming::NamedModel;
use super::options::Cfa;
use crate::i18n::{quote_names, tr};
use crate::stats::sem::IndexKind;

/// "robust CFI". It is plain "CFI" if the steps differ in the indices that they have.
pub fn name_cfi(invariance: &Invariance) -> String {
    name_index(
        invariance.find_index_kind().unwrap_or(IndexKind::Unscaled),
        "CFI",
    )
}

/// Returns `None` unless the CFI of the sequence ignores thresholds and intercepts.
pub fn describe_cfi_limitation(invariance: &Invariance) -> Option<String> {
    let sentence = tr!(
        "With ordinal items the robust CFI reflects only the correlations, so equal thresholds and \
         intercepts rest on the difference test."
    );
    invariance
        .has_correlation_only_cfi()
        .then(|| sentence.to_owned())
}

pub fn quote_parameters(model: &NamedModel, parameters: &[FreedParameter]) -> String {
    quote_names(
        parameters
            .iter()
            .map(|parameter| model.format_joint_label(&parameter.keys)),
    )
}

/// The items that `parameters` belong to, each once.
pub fn quote_items(model: &NamedModel, parameters: &[FreedParameter]) -> String {
    let items = (parameters.iter()).map(|parameter| model.get_variable_names(parameter.keys[0])[1]);
    quote_names(items.collect::<IndexSet<_>>())
}

/// The key `partial` with the plan's entries and `added`, in backticks and never truncated.
pub fn format_partial_key(keys: &Cfa, model: &NamedModel, added: &[FreedParameter]) -> String {
    let stated = (keys.invariance.get_partial_entries().iter()).map(|entry| entry.value.clone());
    let added = added
        .iter()
        .map(|parameter| model.format_joint_label(&parameter.keys));
    // A JSON string is valid in TOML and YAML. A backtick in a name would end the code span.
    let entries = (stated.chain(added)).map(|entry| {
        serde_json::Value::from(entry)
            .to_string()
            .replace('`', "\\u0060")
    });
    format!("`partial = [{}]`", Vec::from_iter(entries).join(", "))
}
