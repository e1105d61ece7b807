//! The names by which a plan refers to a file's columns.

use indexmap::IndexMap;

use super::file::Field;
use crate::config::columns::matches_pattern;
use crate::data::ids::Ids;
use crate::data::options::Data;
use crate::data::resolver::build_unknown_column_fault;
use crate::diagnostic::{ErrorCode, Fault, Faults, Location};
use crate::files::text::normalize_text;
use crate::i18n;
use crate::i18n::{format_count, quote_name};

#[derive(Clone)]
pub struct ColumnNames {
    /// A name for each field, after `rename`.
    pub names: Vec<String>,
    /// The names before `rename`. A column with an empty or duplicate name is called `column_N`,
    /// after its position.
    pub original: Vec<String>,
    /// The index pairs of fields that have the same name in the file, and that `rename` does not
    /// distinguish.
    duplicates: Vec<(usize, usize)>,
    /// Whether each entry of `rename` matched a column.
    pub is_renamed: Vec<bool>,
}

impl ColumnNames {
    pub fn new(fields: &[Field], options: &Data) -> Result<Self, Faults> {
        let mut first_indexes = foldhash::HashMap::default();
        let mut duplicates = Vec::new();
        let mut original = Vec::new();
        for (column, field) in fields.iter().enumerate() {
            first_indexes.entry(&field.name).or_insert(column);
        }
        for (column, field) in fields.iter().enumerate() {
            let first = first_indexes[&field.name];
            if first != column && !field.name.is_empty() {
                duplicates.push((first, column));
            }
            let mut positional_name = format!("column_{}", field.index + 1);
            while first_indexes.contains_key(&positional_name) {
                positional_name.push('_');
            }
            original.push(if first == column && !field.name.is_empty() {
                field.name.clone()
            } else {
                positional_name
            });
        }
        let mut header = Self {
            names: original.clone(),
            original,
            duplicates,
            is_renamed: Vec::new(),
        };
        header.apply_renames(options)?;
        header
            .duplicates
            .retain(|&(_, later)| header.names[later] == header.original[later]);
        Ok(header)
    }

    fn apply_renames(&mut self, options: &Data) -> Result<(), Faults> {
        let original = &self.original;
        let mut faults = Faults::default();
        let indexes: foldhash::HashMap<&str, usize> =
            original.iter().map(String::as_str).zip(0..).collect();
        for (old, new) in options.rename.iter() {
            let pattern = normalize_text(old);
            let matches: Vec<usize> = match indexes.get(&*pattern) {
                Some(&column) => vec![column],
                None if !pattern.contains('*') => Vec::new(),
                None => (0..original.len())
                    .filter(|&column| matches_pattern(&pattern, &original[column]))
                    .collect(),
            };
            self.is_renamed.push(!matches.is_empty());
            if let [column] = *matches {
                self.names[column] = normalize_text(new).into_owned();
            } else if !matches.is_empty() {
                let message = format!(
                    "{} matches {}",
                    quote_name(old),
                    i18n::quote_names(matches.iter().map(|&column| &original[column]))
                );
                faults.push(
                    Fault::new(ErrorCode::Conflict, message)
                        .with_span(old.span)
                        .with_help("make the pattern long enough to match one column"),
                );
            }
        }
        let mut seen = foldhash::HashMap::default();
        for (column, name) in self.names.iter().enumerate() {
            let Some(first) = seen.insert(name, column) else {
                continue;
            };
            let span = options
                .rename
                .iter()
                .find(|(_, new)| new.trim() == name)
                .and_then(|(_, new)| new.span);
            let message = format!(
                "{} and {} would both be called {}",
                quote_name(&original[first]),
                quote_name(&original[column]),
                quote_name(name)
            );
            faults.push(
                Fault::new(ErrorCode::DuplicateColumn, message)
                    .with_span(span)
                    .with_help("choose another new name"),
            );
        }
        if let Some(source) = options
            .source
            .as_ref()
            .filter(|source| self.names.contains(source))
        {
            let fault = Fault::new(
                ErrorCode::Conflict,
                format!("there is already a column {}", quote_name(source)),
            )
            .with_span(source.span);
            faults.push(fault.with_help("choose another name for `source`"));
        }
        faults.into_result(())
    }

    /// Rejects the entries of `rename` that matched no column.
    pub fn reject_unmatched_renames(&self, options: &Data) -> Result<(), Faults> {
        let unmatched = options
            .rename
            .iter()
            .zip(&self.is_renamed)
            .filter(|(_, is_matched)| !**is_matched);
        Faults::reject_any(unmatched.map(|((old, _), _)| {
            build_unknown_column_fault(old, self.original.iter().map(String::as_str))
        }))
    }

    /// Rejects two columns with the same name, if the plan uses either. Forms often repeat a
    /// question that no analysis needs.
    pub fn reject_duplicate_names(
        &self,
        fields: &[Field],
        is_used: impl Fn(&str) -> bool,
        header: &Location,
    ) -> Result<(), Faults> {
        let is_pair_used = |(first, later): &&(usize, usize)| {
            is_used(&self.names[*first]) || is_used(&self.names[*later])
        };
        let pairs: Vec<(usize, usize)> = self
            .duplicates
            .iter()
            .filter(is_pair_used)
            .copied()
            .collect();
        let Some(&(first, later)) = pairs.first() else {
            return Ok(());
        };
        let numbers = [first, later].map(|column| fields[column].index + 1);
        let mut message = format!(
            "columns {} and {} are both called {}",
            numbers[0],
            numbers[1],
            quote_name(&fields[first].name)
        );
        if pairs.len() > 1 {
            message += &format!(
                ", and names are repeated in {}",
                format_count(pairs.len() - 1, "more column")
            );
        }
        let renames: Vec<String> = pairs
            .iter()
            .map(|&(_, later)| {
                format!(
                    "{} = \"new_name_{}\"",
                    self.original[later],
                    fields[later].index + 1
                )
            })
            .collect();
        let help = format!(
            "give each its own name in the file, or name the later ones under `data`: `rename = \
             {{ {} }}`",
            renames.join(", ")
        );
        let location = Location {
            column: numbers[1],
            ..header.clone()
        };
        Err(Fault::new(ErrorCode::DuplicateColumn, message)
            .with_location(location)
            .with_help(help)
            .into())
    }

    /// Returns the original name of each column that `rename` changed, by its new name.
    pub fn list_original_names(&self, fields: &[Field]) -> IndexMap<String, String> {
        let changed =
            (0..fields.len()).filter(|&column| self.names[column] != self.original[column]);
        let named = changed.filter(|&column| !fields[column].name.is_empty());
        named
            .map(|column| (self.names[column].clone(), fields[column].name.clone()))
            .collect()
    }
}

/// Applies the renaming of a matrix's columns to its row `labels`.
pub fn rename_row_labels(
    labels: &Ids,
    row_count: usize,
    renamed: &IndexMap<String, String>,
) -> Ids {
    let mut changed = Ids::default();
    for label in (0..row_count).map(|row| labels.get(row)) {
        changed.push(
            renamed
                .iter()
                .find(|(_, old)| *old == label)
                .map_or(label, |(new, _)| new),
        );
    }
    changed
}
