//! The `[[prepare]]` steps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::spanned::{Columns, Keyed, Literal, Literals, Name, Spanned};
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{format_count, quote_name};

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    /// Reverse-scores items: each answer x becomes min + max - x.
    Reverse(Reverse),
    /// Sets the listed values to missing.
    Blank(Blank),
    /// Replaces missing values with one value, such as 0 for an unticked box.
    Fill(Fill),
    /// Replaces values: words with numbers, codes with words, or several levels with one.
    Recode(Recode),
    /// Declares the order of text levels. They are scored 1, 2, 3 and so on where numbers are
    /// needed.
    OrderLevels(OrderLevels),
    /// Bins a numeric column into ordered levels, in a new column.
    Cut(Cut),
    /// Keeps only the rows that match. A missing value matches nothing, so its row is removed.
    KeepRows(Filter),
    /// Removes the rows that match. A missing value matches nothing, so its row is kept.
    DropRows(Filter),
    /// Adds a column with each row's mean of the listed items.
    Mean(Mean),
    /// Adds a column with each row's sum of the listed items.
    Sum(Sum),
    /// Adds a column that assigns each row to a random part. The part depends only on the seed and
    /// the row's id or number, so appending rows does not change earlier assignments.
    Split(Split),
}

/// The columns that a step applies to.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Targets {
    /// Columns, by name, range (`"A1:A5"`) or pattern (`"q*"`).
    pub columns: Columns,
    /// Columns to exclude from `columns`.
    #[serde(default)]
    pub exclude: Columns,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Reverse {
    #[serde(flatten)]
    pub targets: Targets,
    /// The minimum and maximum of the response scale, such as `[1, 5]`. A value outside them is an
    /// error.
    pub scale: Spanned<[f64; 2]>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Blank {
    #[serde(flatten)]
    pub targets: Targets,
    /// The values to set to missing.
    #[schemars(length(min = 1))]
    pub values: Literals,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Fill {
    #[serde(flatten)]
    pub targets: Targets,
    /// The number or text that replaces each missing value.
    pub value: Spanned<Literal>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Recode {
    #[serde(flatten)]
    pub targets: Targets,
    /// Old values and their replacements, applied simultaneously: `{ no = 0, yes = 1 }`. Other
    /// values are unchanged.
    pub values: Keyed<Literal>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct OrderLevels {
    #[serde(flatten)]
    pub targets: Targets,
    /// All levels in ascending order, including unused ones. A value that is not listed is an
    /// error.
    #[schemars(length(min = 2))]
    pub levels: Literals,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Cut {
    /// The numeric column to bin.
    pub column: Name,
    /// The new column's name.
    pub into: Name,
    /// The inner cut points, in ascending order. Each interval includes its lower bound. Give this
    /// or `groups`.
    pub breaks: Option<Spanned<Vec<f64>>>,
    /// The number of quantile groups: 4 cuts at the quartiles.
    #[schemars(range(min = 2, max = 100))]
    pub groups: Option<usize>,
    /// A label for each level, in ascending order. By default the intervals are the labels.
    pub labels: Option<Spanned<Vec<String>>>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Filter {
    /// The column to test.
    pub column: Name,
    /// The values that match. Give these, or `min` and `max`.
    #[serde(default)]
    pub values: Literals,
    /// The lowest number that matches.
    pub min: Option<f64>,
    /// The highest number that matches.
    pub max: Option<f64>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Mean {
    #[serde(flatten)]
    pub targets: Targets,
    /// The new column's name.
    pub into: Name,
    /// The minimum number of answered items. A row with fewer gets a missing score. By default
    /// every item must be answered.
    #[schemars(range(min = 1))]
    pub min_answered: Option<usize>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Sum {
    #[serde(flatten)]
    pub scale: Mean,
    /// Prorates the sum of a row with missing items to the full number of items. It is required if
    /// `min_answered` allows missing items.
    #[serde(default)]
    pub prorate: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Split {
    /// The new column's name.
    pub into: Name,
    /// The name and proportion of each part, summing to 1: `{ explore = 0.5, confirm = 0.5 }`.
    pub shares: Spanned<Keyed<Share>>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Share(#[schemars(range(max = 1), extend("exclusiveMinimum" = 0))] pub f64);

impl Step {
    /// Resolves the step's columns and defaults, and reports invalid or conflicting keys to
    /// `resolver`.
    pub fn resolve_keys(&mut self, resolver: &mut ColumnResolver) {
        match self {
            Self::Reverse(Reverse { targets, scale }) => {
                targets.resolve_columns(resolver);
                if scale[0] >= scale[1] {
                    let fault = Fault::new(
                        ErrorCode::InvalidValue,
                        "`scale` must be in ascending order",
                    )
                    .with_span(scale.span);
                    resolver.push_error(
                        fault.with_help(
                            "give the lowest answer and then the highest, as in `[1, 5]`",
                        ),
                    );
                }
            }
            Self::Blank(Blank { targets, .. }) | Self::Recode(Recode { targets, .. }) => {
                targets.resolve_columns(resolver)
            }
            Self::Fill(Fill { targets, value }) => {
                targets.resolve_columns(resolver);
                // An absent `value` has no span, and has been reported already.
                if value.0.trim().is_empty() && value.span.is_some() {
                    let fault = Fault::new(
                        ErrorCode::InvalidValue,
                        "`value` is empty, so `fill` would change nothing",
                    );
                    resolver.push_error(
                        fault
                            .with_span(value.span)
                            .with_help("give a number or a text, as in `value = 0`"),
                    );
                }
            }
            Self::OrderLevels(OrderLevels { targets, levels }) => {
                targets.resolve_columns(resolver);
                resolver.reject_duplicates(
                    levels
                        .iter()
                        .map(|level| level.with_value(level.0.as_str())),
                );
            }
            Self::Cut(cut) => cut.resolve_keys(resolver),
            Self::KeepRows(filter) | Self::DropRows(filter) => filter.resolve_column(resolver),
            Self::Mean(mean) => mean.resolve_keys(resolver),
            Self::Sum(Sum { scale, prorate }) => {
                scale.resolve_keys(resolver);
                if !*prorate && scale.min_answered < Some(scale.targets.columns.len()) {
                    let fault = Fault::new(
                        ErrorCode::Conflict,
                        "`min_answered` allows missing items, so a sum without `prorate` would be \
                         too low",
                    );
                    resolver.push_error(fault.with_help(
                        "add `prorate = true` to scale such sums up, or remove `min_answered`",
                    ));
                }
            }
            Self::Split(Split { into, shares }) => {
                resolver.add_column(into);
                let total: f64 = shares.iter().map(|(_, share)| share.0).sum();
                if (total - 1.0).abs() > 0.0101 {
                    let fault = Fault::new(
                        ErrorCode::InvalidValue,
                        format!("the shares add up to {total:.2}"),
                    )
                    .with_span(shares.span);
                    resolver.push_error(fault.with_help("make them add up to 1"));
                }
            }
        }
    }

    /// Returns the columns that the step modifies in place.
    pub fn get_rewritten_columns(&self) -> &[Name] {
        match self {
            Self::Reverse(Reverse { targets, .. })
            | Self::Blank(Blank { targets, .. })
            | Self::Fill(Fill { targets, .. })
            | Self::Recode(Recode { targets, .. })
            | Self::OrderLevels(OrderLevels { targets, .. }) => &targets.columns,
            _ => &[],
        }
    }
}

impl Targets {
    fn resolve_columns(&mut self, resolver: &mut ColumnResolver) {
        resolver.resolve_list(&mut self.columns, &mut self.exclude, &[]);
    }
}

impl Cut {
    fn resolve_keys(&self, resolver: &mut ColumnResolver) {
        resolver.require_column(&self.column);
        resolver.add_column(&self.into);
        let levels = match (&self.breaks, self.groups) {
            (Some(breaks), None) if breaks.is_empty() || !breaks.is_sorted_by(|a, b| a < b) => {
                let fault = Fault::new(
                    ErrorCode::InvalidValue,
                    "`breaks` must be one or more numbers in ascending order",
                )
                .with_span(breaks.span);
                return resolver.push_error(
                    fault.with_help("give the inner cut points, as in `[20, 40, 60]`"),
                );
            }
            (Some(breaks), None) => breaks.len() + 1,
            (None, Some(groups)) => groups,
            _ => {
                return resolver.push_error(
                    Fault::new(
                        ErrorCode::Conflict,
                        "`cut` needs either `breaks` or `groups`",
                    )
                    .with_help("give one of the two"),
                );
            }
        };
        let Some(labels) = &self.labels else { return };
        resolver.reject_duplicates(labels.iter().map(|label| labels.with_value(label.as_str())));
        if labels.len() != levels {
            let message = format!(
                "the cut makes {levels} levels, and `labels` has {}",
                format_count(labels.len(), "name")
            );
            let help = "name every level: there is one more than there are `breaks`";
            resolver.push_error(
                Fault::new(ErrorCode::Conflict, message)
                    .with_span(labels.span)
                    .with_help(help),
            );
        }
    }
}

impl Filter {
    pub fn resolve_column(&self, resolver: &mut ColumnResolver) {
        resolver.require_column(&self.column);
        if self.values.is_empty() != (self.min.is_some() || self.max.is_some()) {
            let message = format!(
                "the filter on {} needs either `values` or a range",
                quote_name(&self.column)
            );
            resolver.push_error(
                Fault::new(ErrorCode::Conflict, message)
                    .with_span(self.column.span)
                    .with_help("give `values`, or else `min`, `max` or both"),
            );
        }
        if self.min.zip(self.max).is_some_and(|(min, max)| min > max) {
            resolver.push_error(
                Fault::new(ErrorCode::Conflict, "`min` is above `max`")
                    .with_span(self.column.span)
                    .with_help("swap the two"),
            );
        }
    }
}

impl Mean {
    fn resolve_keys(&mut self, resolver: &mut ColumnResolver) {
        let is_resolved =
            resolver.resolve_list(&mut self.targets.columns, &mut self.targets.exclude, &[]);
        resolver.add_column(&self.into);
        let item_count = self.targets.columns.len();
        if *self.min_answered.get_or_insert(item_count) > item_count && is_resolved {
            let message = format!(
                "`min_answered` is more than the {}",
                format_count(item_count, "column")
            );
            resolver.push_error(
                Fault::new(ErrorCode::Conflict, message)
                    .with_span(self.targets.columns.span)
                    .with_help(format!("make it {item_count} or less")),
            );
        }
    }
}
