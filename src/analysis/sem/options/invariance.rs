//! The keys that constrain parameters to be equal across groups or occasions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Cfa;
use crate::config::spanned::{Keyed, Name, Spanned};
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, Span};
use crate::i18n::{format_count, quote_name};
use crate::stats::sem::ParameterClass;

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct InvarianceKeys {
    /// With `group`: fits one multigroup model in which these parameters are equal across the
    /// groups, instead of the sequence of invariance tests. `[]` holds nothing equal.
    pub group_equal: Option<Spanned<Vec<Spanned<ParameterClass>>>>,
    /// The parameters that stay free across the groups or occasions: `["x3 ~1", "visual =~ x2"]`.
    /// An item's name frees its loading and its intercept or thresholds.
    pub partial: Option<Spanned<Partial>>,
    /// The factors of each occasion, for tests of measurement invariance over time:
    /// `{ before = ["f1"], after = ["f2"] }`. Factors and their items pair by position, and each
    /// item's residuals covary across the occasions.
    pub occasions: Option<Spanned<Keyed<Spanned<Vec<Name>>>>>,
    /// What a step of invariance must pass, in the verdict and in `partial = "auto"`. The default
    /// is `"both"`.
    pub invariance_criterion: Option<Spanned<InvarianceCriterion>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InvarianceCriterion {
    /// The change in CFI and the difference test.
    #[default]
    Both,
    /// The change in CFI alone, for a large sample in which the test rejects trivial differences.
    /// With ordinal items it is the scaled CFI, because the robust one ignores thresholds.
    Cfi,
}

/// The resolved options of the steps of invariance.
#[derive(Clone, Copy)]
pub struct InvarianceOptions {
    pub criterion: InvarianceCriterion,
    /// Whether a rejected step is fitted again without the constraints that its diagnosis finds.
    pub is_searched: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Partial {
    Search(PartialSearch),
    /// Parameters in lavaan's notation, or names of items.
    Listed(Vec<Name>),
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PartialSearch {
    /// Frees the worst parameter of a rejected step until the step holds, and keeps two invariant
    /// items in each factor. The result is exploratory.
    Auto,
}

impl Cfa {
    pub(super) fn validate_invariance(&self, resolver: &mut ColumnResolver) {
        self.invariance.validate(self.group.is_some(), resolver);
        if let Some(criterion) = &self.invariance.invariance_criterion
            && !self.tests_invariance()
        {
            let reason = "without the tests of invariance, which `group` or `occasions` adds";
            resolver.reject_unused_key("invariance_criterion", criterion.span, reason);
        }
    }

    pub fn tests_invariance(&self) -> bool {
        self.invariance.occasions.is_some()
            || (self.group.is_some()
                && self.invariance.group_equal.is_none()
                && self.stated.group_count.is_none())
    }
}

impl InvarianceKeys {
    /// The entries of `partial`. It is empty for `"auto"`.
    pub fn get_partial_entries(&self) -> &[Name] {
        match self.partial.as_deref() {
            Some(Partial::Listed(entries)) => entries,
            _ => &[],
        }
    }

    pub fn is_partial_searched(&self) -> bool {
        matches!(self.partial.as_deref(), Some(Partial::Search(_)))
    }

    pub fn to_options(&self) -> InvarianceOptions {
        InvarianceOptions {
            criterion: self
                .invariance_criterion
                .as_deref()
                .copied()
                .unwrap_or_default(),
            is_searched: self.is_partial_searched(),
        }
    }

    /// Rejects the conflicts that show without the model.
    fn validate(&self, has_group: bool, resolver: &mut ColumnResolver) {
        if let Some(classes) = &self.group_equal {
            if !has_group {
                let message = "`group_equal` needs `group`";
                let help = "name the column of groups in `group`";
                reject(resolver, ErrorCode::MissingKey, classes.span, message, help);
            } else if self.occasions.is_some() {
                let message = "`group_equal` fits one model, but `occasions` tests a sequence";
                let help = "remove `group_equal` to test the groups and the occasions together, or \
                            remove `occasions` and equate parameters over time with labels in \
                            `model`";
                reject(resolver, ErrorCode::Conflict, classes.span, message, help);
            }
        }
        if let Some(partial) = &self.partial {
            if !has_group && self.occasions.is_none() {
                resolver.reject_unused_key(
                    "partial",
                    partial.span,
                    "without `group` or `occasions`",
                );
            } else if self.is_partial_searched() && self.group_equal.is_some() {
                let message = "`partial = \"auto\"` searches the steps of invariance, which \
                               `group_equal` replaces by one model";
                let help = "remove `group_equal`, or list the parameters in `partial`";
                reject(resolver, ErrorCode::Conflict, partial.span, message, help);
            }
        }
        if let Some(occasions) = &self.occasions
            && resolver.require_rows("occasions", occasions.span)
        {
            validate_occasions(occasions, resolver);
        }
    }
}

fn validate_occasions(
    occasions: &Spanned<Keyed<Spanned<Vec<Name>>>>,
    resolver: &mut ColumnResolver,
) {
    let [(first, first_factors), _, ..] = &occasions[..] else {
        let message = format!(
            "`occasions` has {}",
            format_count(occasions.len(), "occasion")
        );
        let help = "give two or more occasions their factors, as in { before = [\"f1\"], after = \
                    [\"f2\"] }";
        return reject(
            resolver,
            ErrorCode::TooFewValues,
            occasions.span,
            &message,
            help,
        );
    };
    for (name, factors) in occasions.iter() {
        let message = if factors.is_empty() {
            format!("the occasion {} has no factor", quote_name(name))
        } else if factors.len() != first_factors.len() && !first_factors.is_empty() {
            format!(
                "the occasion {} has {}, but {} has {}",
                quote_name(name),
                format_count(factors.len(), "factor"),
                quote_name(first),
                first_factors.len()
            )
        } else {
            continue;
        };
        let help = "list the same constructs for each occasion, in the same order";
        reject(
            resolver,
            ErrorCode::InvalidValue,
            factors.span,
            &message,
            help,
        );
    }
    let factors = occasions.iter().flat_map(|(_, factors)| factors.iter());
    resolver.reject_duplicates(factors.map(|factor| factor.with_value(factor.as_str())));
}

fn reject(
    resolver: &mut ColumnResolver,
    code: ErrorCode,
    span: Option<Span>,
    message: &str,
    help: &str,
) {
    resolver.push_error(Fault::new(code, message).with_span(span).with_help(help));
}
