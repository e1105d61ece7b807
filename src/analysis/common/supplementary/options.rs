//! The key `supplementary`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::spanned::Columns;
use crate::data::DEFAULT_MIN_GROUP_SIZE;
use crate::data::prepare::options::Filter;
use crate::data::resolver::ColumnResolver;

/// Supplementary variables and rows, which are related to the axes but do not enter the fit.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Supplementary {
    /// Categorical variables. Each level gets its mean score with a confidence interval, and each
    /// variable an effect size. In a `ca` the levels become supplementary rows instead.
    pub categorical: Columns,
    /// Numeric variables. Each gets its correlations with the scores.
    pub numeric: Columns,
    /// Rows that match every filter are scored, but take no part in the fit.
    #[serde(rename = "where")]
    pub filters: Vec<Filter>,
    /// The means of a group with fewer respondents are suppressed. It is 5 by default.
    #[schemars(range(min = 1))]
    pub min_group_size: Option<usize>,
}

impl Supplementary {
    pub fn resolve_options(&mut self, resolver: &mut ColumnResolver) {
        for columns in [&mut self.categorical, &mut self.numeric] {
            if !columns.is_empty() && resolver.require_rows("supplementary", columns.span) {
                resolver.resolve_optional(columns, &[]);
            }
        }
        resolver.resolve_filters(&self.filters);
        if !self.categorical.is_empty() {
            self.min_group_size.get_or_insert(DEFAULT_MIN_GROUP_SIZE);
        }
    }

    /// Resolves the supplementary columns and then the active ones, whose ranges and patterns skip
    /// them. Returns false after an error in the active list.
    pub fn resolve_with_active(
        &mut self,
        active: &mut Columns,
        exclude: &mut Columns,
        resolver: &mut ColumnResolver,
    ) -> bool {
        self.resolve_options(resolver);
        let passive = [self.categorical.as_slice(), self.numeric.as_slice()].concat();
        let is_resolved = resolver.resolve_list(active, exclude, &passive);
        resolver.reject_overlap(active, &passive, "active and supplementary");
        is_resolved
    }

    pub fn min_group_size(&self) -> usize {
        self.min_group_size.unwrap_or(DEFAULT_MIN_GROUP_SIZE)
    }
}
