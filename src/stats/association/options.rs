//! The plan's choices of correlation and of the treatment of missing answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Correlation {
    /// Pearson product-moment correlations.
    #[default]
    Pearson,
    /// Spearman rank correlations.
    Spearman,
    /// For ordinal and binary items: the correlations of the underlying normal variables
    /// (tetrachoric for binary items).
    Polychoric,
    /// Polychoric between items with up to 10 values, Pearson between those with more, and
    /// polyserial across the two.
    Mixed,
    /// Covariances, which keep each variable's own scale.
    Covariance,
}

impl Correlation {
    /// Whether the correlations are those of latent variables, for which the chi-square test is
    /// invalid.
    pub fn is_latent(self) -> bool {
        matches!(self, Self::Polychoric | Self::Mixed)
    }

    /// Whether they are computed from the raw values: Pearson's correlations, or covariances.
    pub fn is_linear(self) -> bool {
        matches!(self, Self::Pearson | Self::Covariance)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    /// Listwise deletion: uses only the rows that have every item.
    #[default]
    Listwise,
    /// Pairwise deletion: computes each correlation from the rows that have both items.
    Pairwise,
    /// Full-information maximum likelihood: uses every observed value, and is consistent when
    /// missingness depends on the observed values (missing at random).
    Fiml,
}
