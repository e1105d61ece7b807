//! The keys of a factor analysis of mixed data.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::common::active::require_rows;
use crate::analysis::common::axes::options::Names;
use crate::analysis::common::geometric::options::OutputKeys;
use crate::analysis::common::keys::CommonKeys;
use crate::analysis::common::supplementary::options::Supplementary;
use crate::analysis::interface::AnalysisKeys;
use crate::analysis::outline::Outline;
use crate::config::spanned::{Columns, Spanned};
use crate::data::resolver::ColumnResolver;

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Famd {
    #[serde(flatten)]
    pub common: CommonKeys,
    /// The active variables of each type:
    /// `{ numeric = ["age", "income"], categorical = ["region"] }`. Incomplete rows are excluded
    /// (listwise deletion).
    pub active: ActiveVariables,
    /// Columns to remove from `active`.
    #[serde(default)]
    pub exclude: Columns,
    /// Supplementary variables and individuals, which are projected onto the axes but not fitted.
    #[serde(default)]
    pub supplementary: Supplementary,
    /// The number of axes to retain.
    #[serde(default = "get_default_dimensions")]
    #[schemars(range(min = 1, max = 1000))]
    pub dimensions: Spanned<usize>,
    #[serde(flatten)]
    pub output: OutputKeys,
    /// Adds each row's contribution to each axis, in percent, and its cos² to the score file.
    #[serde(default)]
    pub save_contributions: Spanned<bool>,
}

fn get_default_dimensions() -> Spanned<usize> {
    2.into()
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct ActiveVariables {
    /// Numeric variables, by name, range or pattern. Each is standardised.
    pub numeric: Columns,
    /// Categorical variables. Each distinct value is a level.
    pub categorical: Columns,
}

/// The resolved options of `fit`.
#[derive(Clone, Copy, Debug)]
pub struct FamdOptions {
    pub axis_count: usize,
}

impl Famd {
    pub fn to_options(&self) -> FamdOptions {
        FamdOptions {
            axis_count: *self.dimensions,
        }
    }
}

impl AnalysisKeys for Famd {
    fn build_outline<'a>(&'a self, _earlier: &[Outline<'a>]) -> Outline<'a> {
        Outline {
            categorical_variables: self.active.categorical.iter().collect(),
            numeric_variables: self.active.numeric.iter().collect(),
            fixed_axis_count: Some(*self.dimensions),
            save_model: self.output.save_model.then_some(&self.output.save_model),
            saves_large_tables: self.output.save_large_tables,
            ..Outline::new("famd", &self.common, &self.supplementary).with_axes(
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
        self.output
            .validate_contributions(&self.save_contributions, resolver);
        self.output.resolve_keys(Some(*self.dimensions), resolver);
        self.output.reject_scalings("famd", resolver);
        if !require_rows("famd", resolver) {
            return;
        }
        let ActiveVariables {
            numeric,
            categorical,
        } = &mut self.active;
        let is_numeric_valid =
            self.supplementary
                .resolve_with_active(numeric, &mut Columns::default(), resolver);
        let is_categorical_valid =
            self.supplementary
                .resolve_with_active(categorical, &mut Columns::default(), resolver);
        if !is_numeric_valid || !is_categorical_valid {
            return;
        }
        // `exclude` applies to both lists, so it is resolved against their union.
        let mut union = numeric.with_value([numeric.as_slice(), categorical.as_slice()].concat());
        resolver.resolve_list(&mut union, &mut self.exclude, &[]);
        for columns in [&mut *numeric, &mut *categorical] {
            columns
                .value
                .retain(|column| union.iter().any(|retained| retained.value == column.value));
            resolver.resolve_list(columns, &mut Columns::default(), &[]);
        }
        resolver.reject_overlap(categorical, numeric, "numeric and categorical");
    }

    fn level_markers_mut(&mut self) -> Option<&mut Names> {
        Some(&mut self.output.names)
    }
}
