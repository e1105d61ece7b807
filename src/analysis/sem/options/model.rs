//! The key `model`, and the keys that set the units of a model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::factors::FactorNames;
use super::{Cfa, Estimator};
use crate::analysis::sem::syntax::{MAX_ERRORS, StatedModel, TermKind, parse_model};
use crate::config::spanned::Name;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, Span};
use crate::i18n::quote_name;
use crate::stats::sem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Identification {
    /// Fixes each factor's variance, or residual variance, at 1 (lavaan's `std.lv = TRUE`).
    Variance,
    /// Fixes the loading of each factor's first indicator at 1.
    Marker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Parameterization {
    /// Fixes the variance of each latent response at 1.
    Delta,
    /// Fixes the residual variance of each latent response at 1.
    Theta,
}

impl Cfa {
    pub fn get_identification(&self) -> sem::Identification {
        match self.identification.as_deref() {
            Some(Identification::Marker) => sem::Identification::Marker,
            Some(Identification::Variance) | None => sem::Identification::Variance,
        }
    }

    pub fn get_parameterization(&self) -> sem::Parameterization {
        match self.parameterization.as_deref() {
            Some(Parameterization::Theta) => sem::Parameterization::Theta,
            Some(Parameterization::Delta) | None => sem::Parameterization::Delta,
        }
    }

    /// The factors of `factors` or `model`. Those of `from` are not known before it has run.
    pub fn list_factor_names(&self) -> impl Iterator<Item = &Name> {
        let stated = self.stated.factors.values().map(|factor| &factor.name);
        self.factors.iter().map(|(name, _)| name).chain(stated)
    }

    /// Whether the keys state a model, and it has only observed variables.
    pub fn is_path_model(&self) -> bool {
        self.list_factor_names().next().is_none()
            && self.from.is_none()
            && !(self.regressions.is_empty() && self.stated.terms.is_empty())
    }

    /// Parses `model` into `stated`, and marks its columns as used.
    pub(super) fn resolve_model(&mut self, resolver: &mut ColumnResolver) {
        let Some(model) = &self.model else {
            return;
        };
        let other_keys = [
            ("factors", self.factors.first().map(|(name, _)| name.span)),
            (
                "regressions",
                self.regressions.first().map(|(name, _)| name.span),
            ),
            (
                "covariances",
                self.covariances.first().map(|pair| pair.span),
            ),
            ("from", self.from.as_ref().map(|from| from.span)),
        ];
        for (key, span) in other_keys {
            if let Some(span) = span {
                let message = format!("{} cannot be combined with `model`", quote_name(key));
                let help = "state the whole model in one way; `factorplan check` prints a model of keys in the syntax of `model`";
                resolver.push_error(
                    Fault::new(ErrorCode::Conflict, message)
                        .with_span(span)
                        .with_help(help),
                );
            }
        }
        self.stated = match parse_model(model) {
            Ok(stated) => stated,
            Err(faults) => {
                for fault in faults.iter() {
                    resolver.push_error(fault.clone().with_span(model.span));
                }
                return;
            }
        };
        let factors = FactorNames {
            declared: self.stated.factors.keys().cloned().collect(),
            accepts_numbered: false,
        };
        let unknown_columns = self.stated.list_columns().into_iter().filter(|column| {
            let regressions = self.stated.list_terms(TermKind::Regression);
            let predictors = regressions
                .filter(|term| term.left.value == column.value)
                .map(|term| term.right.as_str());
            !factors.require_column(column, predictors, resolver)
        });
        unknown_columns.take(MAX_ERRORS).for_each(drop);
        self.validate_group_modifiers(resolver);
        if *self.method != Estimator::Wlsmv {
            reject_ordinal_terms(&self.stated, resolver);
        }
    }

    fn validate_group_modifiers(&self, resolver: &mut ColumnResolver) {
        let mut push_conflict = |message: &str, span: Option<Span>, help: &str| {
            resolver.push_error(
                Fault::new(ErrorCode::Conflict, message)
                    .with_span(span)
                    .with_help(help),
            );
        };
        match (
            &self.group,
            &self.stated.group_count,
            &self.stated.first_reference,
        ) {
            (None, Some(group_count), _) => push_conflict(
                "`c()` gives a value for each group, and the analysis has no `group`",
                group_count.span,
                "name the column of groups in `group`, or keep one value",
            ),
            (Some(_), _, Some(reference)) => push_conflict(
                "a label that names a parameter, as in `equal()`, is not supported with `group`",
                reference.span,
                "give the parameters one label, as in `c(a, b)*x + c(a, b)*z`",
            ),
            _ => {}
        }
    }

    /// Fills in the defaults of `identification` and `parameterization`.
    pub(super) fn resolve_units(&mut self, resolver: &mut ColumnResolver) {
        if let Some(identification) = &self.identification {
            self.reject_without_factors("identification", identification.span, resolver);
        } else if !self.is_path_model() {
            let default = if self.model.is_some() {
                Identification::Marker
            } else {
                Identification::Variance
            };
            self.identification = Some(default.into());
        }
        match (&self.parameterization, *self.method) {
            (None, Estimator::Wlsmv) => {
                self.parameterization = Some(Parameterization::Delta.into())
            }
            (None, _) | (_, Estimator::Wlsmv) => {}
            (Some(key), _) => resolver.reject_unused_key(
                "parameterization",
                key.span,
                "unless `method` is \"wlsmv\"",
            ),
        }
    }
}

fn reject_ordinal_terms(stated: &StatedModel, resolver: &mut ColumnResolver) {
    let mut terms = stated.terms.values();
    if let Some(term) =
        terms.find(|term| matches!(term.kind, TermKind::Threshold(_) | TermKind::Scale))
    {
        let message = format!(
            "{} needs an ordinal variable, and `method` treats every variable as continuous",
            quote_name(term.format_label())
        );
        let help = "set `method` to \"wlsmv\", or remove the thresholds and scales";
        resolver.push_error(
            Fault::new(ErrorCode::Conflict, message)
                .with_span(term.span)
                .with_help(help),
        );
    }
}
