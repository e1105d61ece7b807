//! The keys `missing` and `rare`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MissingPolicy {
    /// Keeps the row, and treats a missing value as a passive level (specific MCA).
    #[default]
    Passive,
    /// Treats a missing value as an active level.
    Level,
    /// Listwise deletion: uses only the rows that are complete on the active variables.
    Listwise,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct RarePolicy {
    /// A level is rare when its relative frequency is below this threshold.
    #[schemars(range(min = 0, max = 0.5))]
    pub below: f64,
    /// The treatment of a rare level.
    pub action: RareAction,
}

impl Default for RarePolicy {
    fn default() -> Self {
        Self {
            below: 0.05,
            action: RareAction::Warn,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RareAction {
    /// The level stays active, and a warning names it.
    Warn,
    /// The level is excluded from the fit, and then projected onto the axes.
    Passive,
    /// The level is merged with its smaller neighbour if the levels are ordered, and otherwise into
    /// the level `other`.
    Merge,
}
