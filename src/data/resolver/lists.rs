//! Expands the ranges and patterns in a list of columns.

use indexmap::IndexMap;

use super::ColumnResolver;
use crate::config::column_lists::ColumnNames;
use crate::config::columns::matches_pattern;
use crate::config::listing;
use crate::config::spanned::{Columns, Name};
use crate::diagnostic::{ErrorCode, Fault, Span};
use crate::i18n::{quote_name, quote_names};

impl ColumnResolver {
    /// Expands `list` in place to column names, without those of `exclude`. Its ranges and patterns
    /// omit `skipped`. Returns false if there was an error.
    pub fn resolve_list(
        &mut self,
        list: &mut Columns,
        exclude: &mut Columns,
        skipped: &[Name],
    ) -> bool {
        let initial_fault_count = self.faults.len();
        self.reject_foreign_notation(list, &[]);
        self.reject_foreign_notation(exclude, &[]);
        let mut selected = self.expand_list(list, skipped);
        let is_list_valid = self.faults.len() == initial_fault_count;
        for entry in exclude.iter() {
            let excluded = self.expand_list(std::slice::from_ref(entry), &[]);
            let length = selected.len();
            selected.retain(|column, _| !excluded.contains_key(column));
            if is_list_valid && !excluded.is_empty() && selected.len() == length {
                let message = format!(
                    "`exclude` has {}, which is not in the list",
                    quote_name(entry)
                );
                self.push_error(
                    Fault::new(ErrorCode::UnusedKey, message)
                        .with_span(entry.span)
                        .with_help("remove it from `exclude`"),
                );
            }
        }
        if selected.is_empty()
            && self.faults.len() == initial_fault_count
            && self.unresolved_columns.is_empty()
        {
            self.push_error(
                Fault::new(ErrorCode::NoColumns, "this list matches no column")
                    .with_span(list.span)
                    .with_help("list at least one, and check `exclude`"),
            );
        }
        exclude.value.clear();
        list.value = selected
            .into_iter()
            .map(|(value, span)| Name { value, span })
            .collect();
        for column in list.iter() {
            self.require_column(column);
        }
        self.faults.len() == initial_fault_count
    }

    /// Reports one error for the entries of `list` that are in another program's notation, and
    /// replaces them with their translation so that they cause no further errors. `factors` are
    /// further valid names.
    pub fn reject_foreign_notation(&mut self, list: &mut Columns, factors: &[String]) {
        let is_column = |entry: &Name| self.columns.contains_key(entry.as_str());
        if list.iter().all(is_column) {
            return;
        }
        let known_names = self
            .columns
            .keys()
            .chain(self.unreadable_columns.keys())
            .chain(&self.unresolved_columns)
            .chain(factors);
        let known_names = ColumnNames(known_names.map(String::as_str).collect());
        let mut rejected = Vec::new();
        let mut corrected = Vec::new();
        for entry in list.iter() {
            if !is_column(entry)
                && let Some(entries) = known_names.translate_entry(entry)
            {
                rejected.push(entry);
                corrected.extend(entries.into_iter().map(|text| entry.with_value(text)));
            } else {
                corrected.push(entry.clone());
            }
        }
        let (subject, span) = match rejected.as_slice() {
            [] => return,
            [entry] => ("column", entry.span),
            _ => ("columns", list.span),
        };
        let has_numbers = rejected
            .iter()
            .any(|entry| !entry.contains(char::is_alphabetic));
        let reason = if has_numbers {
            "columns are chosen by name, not by number; "
        } else {
            ""
        };
        let help = match corrected.as_slice() {
            [entry] => format!(
                "{reason}write `{}`",
                listing::format_inline(&serde_json::json!(entry))
            ),
            _ => format!(
                "{reason}write the list as `{}`",
                listing::format_inline(&serde_json::json!(corrected))
            ),
        };
        let message = format!("the data has no {subject} {}", quote_names(rejected));
        self.push_error(
            Fault::new(ErrorCode::UnknownColumn, message)
                .with_span(span)
                .with_help(help),
        );
        list.value = corrected;
    }

    /// Like `resolve_list`, for an optional list without an `exclude`.
    pub fn resolve_optional(&mut self, list: &mut Columns, skipped: &[Name]) -> bool {
        list.is_empty() || self.resolve_list(list, &mut Columns::default(), skipped)
    }

    /// Resolves a `list` that may contain only `active` columns. Its ranges and patterns omit the
    /// others.
    pub fn resolve_among(&mut self, list: &mut Columns, active: &[Name]) {
        let is_active = |column: &str| active.iter().any(|item| item.as_str() == column);
        let others: Vec<Name> = self
            .columns
            .keys()
            .filter(|column| !is_active(column))
            .map(|column| column.clone().into())
            .collect();
        self.resolve_list(list, &mut Columns::default(), &others);
        for column in list.iter().filter(|column| !is_active(column)) {
            let fault = Fault::new(
                ErrorCode::Conflict,
                format!("{} is not active in this analysis", quote_name(column)),
            )
            .with_span(column.span);
            self.push_error(fault.with_help("add it to `active`, or remove it here"));
        }
    }

    fn expand_list(&mut self, list: &[Name], skipped: &[Name]) -> IndexMap<String, Option<Span>> {
        let mut selected = IndexMap::new();
        for entry in list {
            let is_name = self.columns.contains_key(entry.as_str()) || !entry.contains(['*', ':']);
            let indexes = if is_name {
                Vec::from_iter(self.find_column(entry))
            } else {
                self.expand_entry(entry)
            };
            let is_skipped = |column: &String| {
                self.role_columns.contains(column)
                    || skipped.iter().any(|other| other.value == *column)
            };
            let columns = indexes
                .into_iter()
                .filter_map(|index| Some(self.columns.get_index(index)?.0));
            for column in columns.filter(|column| is_name || !is_skipped(column)) {
                selected.entry(column.clone()).or_insert(entry.span);
            }
        }
        selected
    }

    /// Returns the column indexes that the range or pattern `entry` matches.
    fn expand_entry(&mut self, entry: &Name) -> Vec<usize> {
        let iter_splits = || {
            entry
                .match_indices(':')
                .map(|(colon, _)| (entry[..colon].trim(), entry[colon + 1..].trim()))
        };
        let get_index = |column: &str| self.columns.get_index_of(column);
        if let Some((first, last)) =
            iter_splits().find_map(|(first, last)| get_index(first).zip(get_index(last)))
        {
            if first > last {
                let (low, high) = (&self.columns.keys()[last], &self.columns.keys()[first]);
                let fault = Fault::new(
                    ErrorCode::UnknownColumn,
                    format!("the range {} runs backwards", quote_name(entry)),
                );
                self.push_error(fault.with_span(entry.span).with_help(format!(
                    "a range follows the file's order: write \"{low}:{high}\""
                )));
            }
            return (first..=last).collect();
        }
        if let Some((first, last)) = iter_splits().next().filter(|_| !entry.contains('*')) {
            for end in [first, last] {
                self.find_column(&entry.with_value(end.to_owned()));
            }
            return Vec::new();
        }
        let find_matches = |pattern: &str, fold: fn(&str) -> String| -> Vec<usize> {
            (0..self.columns.len())
                .filter(|&i| matches_pattern(&fold(pattern), &fold(&self.columns.keys()[i])))
                .collect()
        };
        let matches = find_matches(entry, str::to_owned);
        if matches.is_empty()
            && !self
                .unresolved_columns
                .iter()
                .any(|column| matches_pattern(entry, column))
        {
            let help = match find_matches(entry, str::to_lowercase).first() {
                Some(&index) => {
                    format!(
                        "upper and lower case differ: the data has {}",
                        quote_name(&self.columns.keys()[index])
                    )
                }
                None => format!("the data has {}", quote_names(self.columns.keys())),
            };
            self.push_error(
                Fault::new(
                    ErrorCode::UnknownColumn,
                    format!("{} matches no column", quote_name(entry)),
                )
                .with_span(entry.span)
                .with_help(help),
            );
        }
        matches
    }
}
