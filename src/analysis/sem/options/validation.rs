//! Resolves the model's columns, and rejects the keys that conflict.

use indexmap::IndexSet;

use super::factors::FactorNames;
use super::{Cfa, Estimator, list_exploratory};
use crate::analysis::outline::Outline;
use crate::config::spanned::get_keyword;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, Span, suggest_or_list};
use crate::i18n::{format_count, quote_name};

impl Cfa {
    pub(super) fn validate_source<'a, 'b>(
        &self,
        resolver: &mut ColumnResolver,
        earlier: &'b [Outline<'a>],
    ) -> Option<&'b Outline<'a>> {
        let Some(from) = &self.from else {
            for (key, value) in [
                ("min_loading", &self.min_loading),
                ("min_cross_loading", &self.min_cross_loading),
            ] {
                if let Some(value) = value {
                    resolver.reject_unused_key(key, value.span, "without `from`");
                }
            }
            if self.factors.is_empty() && self.regressions.is_empty() && self.model.is_none() {
                let help = "list each factor's items, as in `factors = { visual = [\"x1\", \
                            \"x2\", \"x3\"] }`, write lavaan's syntax in `model`, or name an earlier `efa` in `from`";
                resolver.reject_missing_key(
                    Fault::new(
                        ErrorCode::MissingKey,
                        "the analysis needs `factors` or `from`",
                    )
                    .with_help(help),
                );
            }
            return None;
        };
        let source = self.find_source(earlier);
        if source.is_none() {
            let candidates: Vec<&str> = list_exploratory(earlier).map(Outline::name).collect();
            let help = if candidates.is_empty() {
                "put an analysis with `kind = \"efa\"` before this one, or list the `factors`"
                    .to_owned()
            } else {
                suggest_or_list(from, candidates.iter().copied())
            };
            let fault = Fault::new(
                ErrorCode::UnknownAnalysis,
                format!("no earlier `efa` is named {}", quote_name(from)),
            );
            resolver.push_error(fault.with_span(from.span).with_help(help));
        }
        source
    }

    pub(super) fn resolve_paths(&mut self, factors: &FactorNames, resolver: &mut ColumnResolver) {
        let mut skipped = Vec::from_iter(self.group.clone());
        for list in [
            &mut self.supplementary.categorical,
            &mut self.supplementary.numeric,
        ] {
            resolver.resolve_optional(list, &[]);
            skipped.extend_from_slice(list);
        }
        for (factor, items) in &mut self.factors.0 {
            if factor.trim().is_empty() {
                resolver.push_error(
                    Fault::new(ErrorCode::InvalidValue, "a factor needs a name")
                        .with_span(factor.span)
                        .with_help("give it one"),
                );
            }
            factors.resolve_list(factor, items, &skipped, resolver);
        }
        for (outcome, predictors) in &mut self.regressions.0 {
            factors.require_single_name(outcome, resolver);
            factors.resolve_list(
                outcome,
                predictors,
                &[&skipped[..], std::slice::from_ref(outcome)].concat(),
                resolver,
            );
        }
    }

    pub(super) fn validate_covariances(
        &self,
        factors: &FactorNames,
        resolver: &mut ColumnResolver,
    ) {
        let mut seen = IndexSet::new();
        for pair in &self.covariances {
            for entry in pair.iter() {
                factors.require_single_name(entry, resolver);
            }
            let (problem, help) = match pair.as_slice() {
                [a, b] if a.value == b.value => (
                    format!("pairs {} with itself", quote_name(a)),
                    "remove it: every variance is already in the model",
                ),
                [a, b] if !seen.insert((a.as_str().min(b), a.as_str().max(b))) => (
                    format!("has {} and {} twice", quote_name(a), quote_name(b)),
                    "list the pair once",
                ),
                [_, _] => continue,
                other => (
                    format!(
                        "takes pairs, and this entry has {}",
                        format_count(other.len(), "name")
                    ),
                    "put each pair in its own brackets: `covariances = [[\"y1\", \"y5\"], \
                     [\"y2\", \"y6\"]]`",
                ),
            };
            resolver.push_error(
                Fault::new(ErrorCode::InvalidValue, format!("`covariances` {problem}"))
                    .with_span(pair.span)
                    .with_help(help),
            );
        }
    }

    pub(super) fn validate_options(&mut self, resolver: &mut ColumnResolver) {
        if *self.method != Estimator::Ml {
            resolver.require_rows(&get_keyword(&*self.method), self.method.span);
        }
        if let Some(bootstrap) = &self.bootstrap {
            resolver.require_rows("bootstrap", bootstrap.span);
        }
        if *self.save_scores && resolver.require_rows("save_scores", self.save_scores.span) {
            self.reject_without_factors("save_scores", self.save_scores.span, resolver);
        }
        if let Some(diagram_items) = &self.diagram_items {
            self.reject_without_factors("diagram_items", diagram_items.span, resolver);
        }
        for list in [&self.supplementary.categorical, &self.supplementary.numeric]
            .into_iter()
            .filter(|list| !list.is_empty())
        {
            self.reject_without_factors("supplementary", list.span, resolver);
        }
        if let Some(group) = self
            .group
            .as_ref()
            .filter(|group| resolver.require_rows("group", group.span))
        {
            resolver.require_column(group);
            if self.tests_invariance() {
                self.reject_without_factors("group", group.span, resolver);
            }
        }
        self.resolve_estimator_keys(resolver);
    }

    pub(super) fn reject_without_factors(
        &self,
        key: &str,
        span: Option<Span>,
        resolver: &mut ColumnResolver,
    ) {
        if resolver.is_valid && self.is_path_model() {
            resolver.reject_unused_key(key, span, "in a model without factors");
        }
    }
}
