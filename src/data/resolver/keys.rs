//! The checks on keys that steps and analyses share.

use indexmap::IndexSet;

use super::ColumnResolver;
use crate::config::spanned::{Name, Spanned};
use crate::data::options::Layout;
use crate::data::prepare::options::Filter;
use crate::diagnostic::{ErrorCode, Fault, Span};
use crate::i18n::quote_name;

impl ColumnResolver {
    /// Reports a missing key, unless the section has a parse error, which may be a misspelling of
    /// that key.
    pub fn reject_missing_key(&mut self, fault: Fault) {
        if self.is_valid {
            self.push_error(fault);
        }
    }

    pub fn reject_duplicates<'a>(&mut self, items: impl Iterator<Item = Spanned<&'a str>>) {
        let mut seen = IndexSet::new();
        for item in items.filter(|item| !seen.insert(item.value)) {
            self.push_error(
                Fault::new(
                    ErrorCode::Conflict,
                    format!("{} is listed twice", quote_name(item.value)),
                )
                .with_span(item.span)
                .with_help("list it once"),
            );
        }
    }

    /// Rejects a `key` that has no effect with the other keys. `reason` completes "has no effect".
    pub fn reject_unused_key(&mut self, key: &str, span: Option<Span>, reason: &str) {
        self.push_error(
            Fault::new(
                ErrorCode::UnusedKey,
                format!("{} has no effect {reason}", quote_name(key)),
            )
            .with_span(span)
            .with_help("remove it"),
        );
    }

    /// Rejects each column that is in both lists. `roles` names them, as in "active and
    /// supplementary".
    pub fn reject_overlap(&mut self, first: &[Name], second: &[Name], roles: &str) {
        for column in first
            .iter()
            .filter(|column| second.iter().any(|other| other.value == column.value))
        {
            let fault = Fault::new(
                ErrorCode::Conflict,
                format!("{} is both {roles}", quote_name(column)),
            )
            .with_span(column.span);
            self.push_error(fault.with_help("keep it in one of the two lists"));
        }
    }

    /// Rejects `key` unless the data has one row per respondent. Returns whether it has.
    pub fn require_rows(&mut self, key: &str, span: Option<Span>) -> bool {
        if self.layout != Layout::Rows {
            let fault = Fault::new(
                ErrorCode::NeedsRows,
                format!("{} needs data with a row for each person", quote_name(key)),
            )
            .with_span(span);
            self.push_error(fault.with_help("remove it, or analyse the raw answers"));
        }
        self.layout == Layout::Rows
    }

    pub fn resolve_filters(&mut self, filters: &[Filter]) {
        for filter in filters {
            if self.require_rows("where", filter.column.span) {
                filter.resolve_column(self);
            }
        }
    }

    /// Sets the default of `missing` for data with one row per respondent, and rejects the key for
    /// other layouts.
    pub fn resolve_missing_key<T: Default>(&mut self, missing: &mut Option<Spanned<T>>) {
        match missing {
            Some(key) => _ = self.require_rows("missing", key.span),
            None if self.layout == Layout::Rows => *missing = Some(Spanned::default()),
            None => {}
        }
    }
}
