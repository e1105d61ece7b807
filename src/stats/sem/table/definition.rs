//! What a plan states about a model. It does not depend on the data.

use indexmap::IndexMap;

use super::{Expression, ModelStructure, ParameterKey};
use crate::stats::sem::Equality;

#[derive(Clone, Debug, Default)]
pub struct ModelDefinition {
    pub structure: ModelStructure,
    pub identification: Identification,
    pub parameterization: Parameterization,
    /// Each has one modifier for all groups, or one for each. The key of a path or of an
    /// off-diagonal covariance must be in `structure`.
    pub statements: IndexMap<ParameterKey, Vec<Modifier>>,
    /// Their expressions, like those of `constraints`, use only the labels in `statements`.
    pub defined_parameters: Vec<DefinedParameter>,
    pub constraints: Vec<Constraint<String>>,
    pub equality: Equality,
}

/// How each factor gets its unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Identification {
    /// Its variance, or residual variance, is 1.
    #[default]
    Variance,
    /// Its marker's loading is 1.
    Marker,
}

/// How the latent response of each ordinal variable gets its unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Parameterization {
    /// Its scale is a parameter, and its residual variance is derived.
    #[default]
    Delta,
    /// Its residual variance is a parameter.
    Theta,
}

/// The stated attributes of a parameter in one group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Modifier {
    pub setting: Option<Setting>,
    /// Parameters with the same label are equal.
    pub label: Option<String>,
    pub start: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Free,
    Fixed(f64),
}

#[derive(Clone, Debug)]
pub struct DefinedParameter {
    pub name: String,
    pub expression: Expression<String>,
}

/// Relates `expression` to 0.
#[derive(Clone, Debug)]
pub struct Constraint<Leaf> {
    pub expression: Expression<Leaf>,
    pub relation: Relation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    AtLeast,
}

impl ModelDefinition {
    /// The model in which every parameter has its default.
    pub fn new(structure: ModelStructure) -> Self {
        Self {
            structure,
            ..Self::default()
        }
    }

    /// The number of groups that the modifiers distinguish.
    pub fn count_groups(&self) -> usize {
        self.statements.values().map(Vec::len).max().unwrap_or(1)
    }

    /// Whether the groups are fitted as one model, instead of in the steps of invariance.
    pub fn is_multigroup(&self) -> bool {
        self.equality.is_single_model || self.count_groups() > 1
    }

    pub fn has_intercept_statement(&self) -> bool {
        (self.statements.keys()).any(|key| matches!(key, ParameterKey::Intercept(_)))
    }

    pub fn get_modifier(&self, group: usize, key: ParameterKey) -> Option<&Modifier> {
        let modifiers = (self.statements.get(&key)).or(self.statements.get(&key.transpose()))?;
        modifiers.get(group).or(modifiers.first())
    }
}
