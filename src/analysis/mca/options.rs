//! The keys of a multiple correspondence analysis.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::common::active::{require_rows, require_two_variables, resolve_active};
use crate::analysis::common::axes::options::Names;
use crate::analysis::common::categorical::options::{MissingPolicy, RarePolicy};
use crate::analysis::common::geometric;
use crate::analysis::common::geometric::options::{Levels, OutputKeys};
use crate::analysis::common::keys::CommonKeys;
use crate::analysis::common::supplementary::options::Supplementary;
use crate::analysis::interface::AnalysisKeys;
use crate::analysis::outline::Outline;
use crate::config::spanned::{Columns, Spanned};
use crate::data::resolver::ColumnResolver;

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Mca {
    #[serde(flatten)]
    pub common: CommonKeys,
    /// The active categorical variables, by name, range or pattern. Each distinct value is a level.
    /// It is required.
    #[serde(default)]
    pub active: Columns,
    /// Columns to remove from `active`.
    #[serde(default)]
    pub exclude: Columns,
    /// Supplementary variables, levels and individuals, which are projected onto the axes but not
    /// fitted.
    #[serde(default)]
    pub supplementary: McaSupplementary,
    /// The number of axes to retain.
    #[serde(default)]
    pub dimensions: Spanned<Dimensions>,
    /// The definition of inertia that scales the axes. All three give the same axes and the same
    /// scores.
    #[serde(default)]
    pub method: InertiaMethod,
    /// The treatment of missing values. Unless it is set, an axis that reflects a pattern of
    /// missingness is an error.
    #[serde(default)]
    pub missing: Spanned<MissingPolicy>,
    /// The treatment of rare levels: `{ below = 0.05, action = "passive" }`.
    #[serde(default)]
    pub rare: RarePolicy,
    #[serde(flatten)]
    pub output: OutputKeys,
    /// Adds each row's contribution to each axis, in percent, and its cos² to the score file.
    #[serde(default)]
    pub save_contributions: Spanned<bool>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct McaSupplementary {
    #[serde(flatten)]
    pub common: Supplementary,
    /// Passive levels of active variables, as in a specific MCA:
    /// `{ Fish = ["no"], "q*" = ["Don't know"] }`.
    #[serde(default)]
    pub levels: Levels,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Dimensions {
    /// A fixed number.
    Fixed(#[schemars(range(min = 1, max = 1000))] usize),
    Rule(DimensionRule),
}

impl Default for Dimensions {
    fn default() -> Self {
        Self::Rule(DimensionRule::Auto)
    }
}

impl Dimensions {
    pub fn is_auto(self) -> bool {
        matches!(self, Self::Rule(DimensionRule::Auto))
    }

    pub fn as_fixed(self) -> Option<usize> {
        if let Self::Fixed(count) = self {
            Some(count)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DimensionRule {
    /// The leading axes that reach 80% of Benzécri's modified inertia: at least two, and beyond
    /// those none that is noise.
    Auto,
    /// The axes whose inertia exceeds 1/Q, where Q is the number of variables, and at least two.
    Benzecri,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InertiaMethod {
    /// The indicator matrix of individuals by levels. Its percentages of inertia are always low.
    #[default]
    Indicator,
    /// The Burt table of levels by levels. Its inertias are the squares of the indicator matrix's.
    Burt,
    /// Greenacre's adjusted inertias, which count only the association between different variables.
    Adjusted,
}

/// The resolved options of `fit`.
#[derive(Clone, Copy, Debug)]
pub struct McaOptions {
    pub method: InertiaMethod,
    pub dimensions: Dimensions,
    /// Whether the fit returns a copy of the Burt table.
    pub keeps_burt_table: bool,
}

impl Mca {
    pub fn to_options(&self, keeps_burt_table: bool) -> McaOptions {
        McaOptions {
            method: self.method,
            dimensions: *self.dimensions,
            keeps_burt_table,
        }
    }
}

impl AnalysisKeys for Mca {
    fn build_outline<'a>(&'a self, _earlier: &[Outline<'a>]) -> Outline<'a> {
        Outline {
            categorical_variables: self.active.iter().collect(),
            treats_missing_as_level: *self.missing == MissingPolicy::Level,
            fixed_axis_count: self.dimensions.as_fixed(),
            save_model: self.output.save_model.then_some(&self.output.save_model),
            saves_large_tables: self.output.save_large_tables,
            ..Outline::new("mca", &self.common, &self.supplementary.common).with_axes(
                "axis ",
                &self.output.names,
                None,
            )
        }
    }

    fn common_keys_mut(&mut self) -> &mut CommonKeys {
        &mut self.common
    }

    fn resolve_keys(&mut self, resolver: &mut ColumnResolver, _earlier: &[Outline]) {
        if require_rows("mca", resolver)
            && resolve_active(
                &mut self.active,
                &mut self.exclude,
                &mut self.supplementary.common,
                resolver,
            )
        {
            require_two_variables(&self.active, resolver);
            geometric::options::resolve_levels(
                &mut self.supplementary.levels,
                &self.active,
                resolver,
            );
        }
        self.output
            .validate_contributions(&self.save_contributions, resolver);
        self.output
            .resolve_keys(self.dimensions.as_fixed(), resolver);
    }

    fn level_markers_mut(&mut self) -> Option<&mut Names> {
        Some(&mut self.output.names)
    }
}
