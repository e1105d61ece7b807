//! Resolves the entries of a model, which name factors as well as columns.

use crate::config::spanned::{Columns, Name};
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, Faults, find_closest};
use crate::i18n::quote_name;

/// The names that refer to factors, not to columns.
pub struct FactorNames {
    pub declared: Vec<String>,
    /// Whether an earlier analysis will also supply `F1`, `F2` and so on.
    pub accepts_numbered: bool,
}

impl FactorNames {
    pub fn contains(&self, text: &str) -> bool {
        let is_numbered = text
            .strip_prefix('F')
            .is_some_and(|digits| digits.parse::<usize>().is_ok());
        self.declared.iter().any(|factor| factor == text) || (self.accepts_numbered && is_numbered)
    }

    /// The factor or the columns that `entry` selects. A range or a pattern omits the columns in
    /// `skipped`.
    fn resolve_entry(
        &self,
        entry: &Name,
        skipped: &[Name],
        resolver: &mut ColumnResolver,
    ) -> Vec<Name> {
        if self.contains(entry) {
            return vec![entry.clone()];
        }
        let mut list = entry.with_value(vec![entry.clone()]);
        let earlier_faults = resolver.faults.clone();
        if !resolver.resolve_optional(&mut list, skipped) {
            self.suggest_factor(entry, earlier_faults, resolver);
        }
        list.value
    }

    /// Marks `column`, which is not a range or a pattern, as used. Returns whether it exists.
    /// `predictors` are the names that it is regressed on.
    pub fn require_column<'a>(
        &self,
        column: &Name,
        predictors: impl Iterator<Item = &'a str>,
        resolver: &mut ColumnResolver,
    ) -> bool {
        let earlier_faults = resolver.faults.clone();
        if resolver.require_column(column) {
            return true;
        }
        let predictors = Vec::from_iter(predictors);
        let names = resolver
            .iter_names()
            .chain(self.declared.iter().map(String::as_str));
        let is_misspelled =
            find_closest(column, names).is_some_and(|name| !predictors.contains(&name));
        if predictors.len() < 2
            || is_misspelled
            || resolver.iter_names().any(|name| name == column.as_str())
        {
            self.suggest_factor(column, earlier_faults, resolver);
            return false;
        }
        resolver.faults = earlier_faults;
        let name = quote_name(column);
        let help = format!(
            "if {name} is a factor, list its items after `=~`; `~` is a regression, whose outcome must be a column or a factor"
        );
        let fault = Fault::new(
            ErrorCode::UnknownColumn,
            format!("{name} is neither a factor nor a column"),
        );
        resolver.push_error(fault.with_span(column.span).with_help(help));
        false
    }

    /// If the closest name to the unknown `entry` is a factor's, replaces the errors after
    /// `earlier_faults`, which would suggest a column.
    fn suggest_factor(&self, entry: &Name, earlier_faults: Faults, resolver: &mut ColumnResolver) {
        let names = resolver
            .iter_names()
            .chain(self.declared.iter().map(String::as_str));
        let closest = find_closest(entry, names);
        let Some(factor) = self
            .declared
            .iter()
            .find(|factor| Some(factor.as_str()) == closest)
        else {
            return;
        };
        resolver.faults = earlier_faults;
        let message = format!("{} is neither a factor nor a column", quote_name(entry));
        let help = format!("did you mean the factor {}?", quote_name(factor));
        resolver.push_error(
            Fault::new(ErrorCode::UnknownColumn, message)
                .with_span(entry.span)
                .with_help(help),
        );
    }

    /// Requires that `entry` name exactly one factor or column.
    pub fn require_single_name(&self, entry: &Name, resolver: &mut ColumnResolver) {
        if self
            .resolve_entry(entry, &[], resolver)
            .iter()
            .any(|resolved| resolved.value != entry.value)
        {
            let fault = Fault::new(
                ErrorCode::InvalidValue,
                format!("{} must name one factor or column", quote_name(entry)),
            );
            resolver.push_error(
                fault
                    .with_span(entry.span)
                    .with_help("write an entry for each, with no range or pattern"),
            );
        }
    }

    /// Resolves the list that belongs to `owner`, a factor or an outcome.
    pub fn resolve_list(
        &self,
        owner: &Name,
        list: &mut Columns,
        skipped: &[Name],
        resolver: &mut ColumnResolver,
    ) {
        if list.is_empty() {
            let fault = Fault::new(
                ErrorCode::NoColumns,
                format!("the list for {} is empty", quote_name(owner)),
            )
            .with_span(list.span);
            resolver.push_error(
                fault.with_help("list at least one column or factor, or remove the entry"),
            );
        }
        let mentioned = list
            .iter()
            .flat_map(|entry| entry.split(|c: char| !c.is_alphanumeric()));
        let mentioned = mentioned
            .filter(|word| self.contains(word))
            .map(str::to_owned);
        let factors = Vec::from_iter(self.declared.iter().cloned().chain(mentioned));
        resolver.reject_foreign_notation(list, &factors);
        list.value = list
            .iter()
            .flat_map(|entry| self.resolve_entry(entry, skipped, resolver))
            .collect();
        resolver.reject_duplicates(list.iter().map(|entry| entry.with_value(entry.as_str())));
        if let Some(entry) = list.iter().find(|entry| entry.value == owner.value) {
            let fault = Fault::new(
                ErrorCode::Conflict,
                format!("{} is in its own list", quote_name(owner)),
            )
            .with_span(entry.span);
            resolver.push_error(
                fault.with_help("remove it; if a column is meant, give the factor another name"),
            );
        }
    }
}
