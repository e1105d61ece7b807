//! The names of a model's variables, and the labels of its parameters.

use indexmap::IndexMap;

use crate::config::spanned::Name;
use crate::diagnostic::Span;
use crate::results::select_labels;
use crate::stats::sem::{ModelStructure, Modification, ParameterKey, Path};

pub struct NamedModel {
    pub structure: ModelStructure,
    /// The name of each variable.
    pub names: Vec<String>,
    pub source: ModelSource,
}

/// Where the plan states the parts of a model.
#[derive(Default)]
pub struct ModelSource {
    /// Whether the key `model` states it.
    pub is_syntax: bool,
    /// By variable.
    pub variables: Vec<Option<Span>>,
    pub terms: IndexMap<ParameterKey, Span>,
    /// The text of each constraint of the definition.
    pub constraints: Vec<Name>,
}

impl ModelSource {
    pub fn select_text<'a>(&self, for_keys: &'a str, for_syntax: &'a str) -> &'a str {
        if self.is_syntax { for_syntax } else { for_keys }
    }

    /// The first of `keys` that `model` states, or else the first variable of the first key.
    pub fn locate_parameters(&self, keys: &[ParameterKey]) -> Option<Span> {
        let mut stated = keys
            .iter()
            .filter(|_| self.is_syntax)
            .flat_map(|&key| [key, key.transpose()]);
        (stated.find_map(|key| self.terms.get(&key).copied()))
            .or_else(|| self.variables[keys.first()?.get_variable_indices()[0]])
    }
}

impl NamedModel {
    pub fn get_factor_names(&self) -> &[String] {
        &self.names[self.structure.observed_count..]
    }

    pub fn select_names(&self, variables: impl IntoIterator<Item = usize>) -> Vec<String> {
        select_labels(&self.names, variables)
    }

    /// The names of the variables of `key`, in the order of `ParameterKey::get_variable_indices`.
    pub fn get_variable_names(&self, key: ParameterKey) -> [&String; 2] {
        key.get_variable_indices()
            .map(|variable| &self.names[variable])
    }

    /// The label of a parameter of the model, in lavaan's syntax.
    pub fn format_label(&self, key: ParameterKey) -> String {
        match key {
            ParameterKey::Path(path) => {
                self.format_path_label(path, self.structure.loadings.contains(&path))
            }
            ParameterKey::Covariance(a, b) => format!("{} ~~ {}", self.names[a], self.names[b]),
            ParameterKey::Intercept(variable) => format!("{} ~1", self.names[variable]),
            ParameterKey::Threshold(variable, index) => {
                format!("{} | t{}", self.names[variable], index + 1)
            }
            ParameterKey::Scale(variable) => format!("{0} ~*~ {0}", self.names[variable]),
        }
    }

    pub fn format_modification_label(&self, modification: &Modification) -> String {
        match modification.key {
            ParameterKey::Path(path) => self.format_path_label(path, modification.is_loading),
            key => self.format_label(key),
        }
    }

    /// As `format_label`, for a path that the model need not have.
    pub fn format_path_label(&self, path: Path, is_loading: bool) -> String {
        let [from, to] = self.get_variable_names(ParameterKey::Path(path));
        if is_loading {
            format!("{from} =~ {to}")
        } else {
            format!("{to} ~ {from}")
        }
    }
}
