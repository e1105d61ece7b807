//! Opens the data files, lists their column names, and reads the columns that the plan uses.

mod archive;
mod body;
mod boundaries;
mod chunks;
mod column_names;
pub mod decimal;
mod delimited;
mod delimiter;
mod error;
mod file;
mod header_detection;
mod padding;
mod parquet;
mod paths;
mod printed_matrix;
mod repeated_header;
mod row_kind;
mod sheet;
mod splitter;
mod spss;
mod stack;
mod stata;
mod summary;
mod survey_exports;
mod typed;
mod workbook;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use error::panic_is_expected;
use indexmap::IndexMap;
pub use paths::list_data_files;
use stack::{FileStacker, InputFile};

use super::filter::parse_literals;
use super::options::{Data, Layout};
use super::origin::Origin;
use super::record::{FileReading, Format, Note, Reading, Screened};
use super::{Dataset, Rows, missing};
use crate::config::spanned::Spanned;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;
use crate::progress::Progress;

/// The data files, once the first one's header has been read.
pub struct Source<'a> {
    options: &'a Data,
    paths: Vec<Spanned<PathBuf>>,
    first: InputFile,
    /// The first file's columns, by their names in the plan, and then `source`.
    header: Vec<String>,
}

impl<'a> Source<'a> {
    pub fn open(directory: &Path, options: &'a Data) -> Result<Self, Faults> {
        let paths = list_data_files(directory, &options.path)?;
        if let Some(second) = paths.get(1)
            && *options.layout != Layout::Rows
        {
            let fault = Fault::new(
                ErrorCode::NeedsRows,
                "only files with a row for each person can be stacked",
            )
            .with_span(second.span);
            return Err(fault
                .with_help("name one file in `path`, or remove `layout`")
                .into());
        }
        let first = InputFile::open(&paths[0], options)?;
        if paths.len() == 1 {
            first.header.reject_unmatched_renames(options)?;
            let unused = options
                .iter_format_keys()
                .filter(|(key, _)| !first.opened.format.supports_key(key));
            Faults::reject_any(unused.map(|(key, span)| {
                let message = format!(
                    "{} has no effect on {}",
                    quote_name(key),
                    first.opened.format.get_description()
                );
                Fault::new(ErrorCode::UnusedKey, message)
                    .with_span(span)
                    .with_help("remove it")
            }))?;
        }
        let header = first
            .header
            .names
            .iter()
            .chain(options.source.as_deref())
            .cloned()
            .collect();
        Ok(Self {
            options,
            paths,
            first,
            header,
        })
    }

    /// Returns the columns that a plan can name: all except a table's row labels.
    pub fn list_columns(&self) -> &[String] {
        &self.header[usize::from(*self.options.layout != Layout::Rows)..]
    }

    /// Returns the type of each column of the first file that cannot be read, by column name.
    pub fn list_unreadable_columns(&self) -> IndexMap<String, String> {
        let mut columns = IndexMap::new();
        for note in &self.first.opened.notes {
            match note {
                Note::ListColumns(names) => {
                    columns.extend(names.iter().map(|name| (name.clone(), "list".to_owned())))
                }
                Note::UnreadableColumns(types) => columns.extend(types.clone()),
                _ => {}
            }
        }
        columns
    }

    /// Iterates over the columns that duplicate an earlier name, as pairs of the positional and the
    /// duplicated name.
    pub fn iter_duplicate_names(&self) -> impl Iterator<Item = (&str, &str)> {
        let fields = self
            .first
            .header
            .original
            .iter()
            .zip(&self.first.opened.fields);
        let repeated =
            fields.filter(|(name, field)| **name != field.name && !field.name.is_empty());
        repeated.map(|(name, field)| (name.as_str(), field.name.as_str()))
    }

    pub fn read(
        self,
        is_used: impl Fn(&str) -> bool,
        progress: &dyn Progress,
    ) -> Result<(Dataset, Reading), Faults> {
        let is_source = |column: &str| {
            self.options
                .source
                .as_ref()
                .is_some_and(|source| source.as_str() == column)
        };
        let used = self
            .list_columns()
            .iter()
            .filter(|column| is_used(column) && !is_source(column))
            .cloned()
            .collect();
        let Self {
            options,
            paths,
            first,
            header,
        } = self;
        let id = match *options.layout {
            Layout::Rows => options
                .id
                .as_deref()
                .filter(|id| first.header.names.contains(id))
                .cloned(),
            _ => Some(header[0].clone()),
        };
        let mut stack = FileStacker::new(options, &paths, &first, used, id);
        stack.add_file(first, progress)?;
        for path in &paths[1..] {
            stack.add_file(InputFile::open(path, options)?, progress)?;
        }
        let stacked = stack.finish()?;
        let mut reading = Reading {
            files: stacked.readings,
            rows: stacked.row_count,
            columns: header.len() - usize::from(options.source.is_some()),
            renamed: stacked.renamed,
            missing: Vec::new(),
            screened: Screened::default(),
        };
        let ids = if options.layout.is_matrix() {
            stacked.ids.map(|labels| {
                column_names::rename_row_labels(&labels, stacked.row_count, &reading.renamed)
            })
        } else {
            stacked.ids
        };
        let mut dataset = Dataset {
            columns: stacked.columns,
            ids: ids.map(Arc::new),
            source_rows: Rows::All(stacked.row_count),
            origin: Arc::new(Origin::new(header, stacked.origins)),
            labels: stacked.labels,
            count: options.count.clone(),
            weight: options.weight.clone(),
            not_missing: (*options.layout == Layout::Rows)
                .then(|| parse_literals(&options.not_missing)),
            ordered_level_counts: Default::default(),
            context: None,
            decimal: options.decimal(),
        };
        for (column, header) in &reading.renamed {
            dataset
                .labels
                .entry(column.clone())
                .or_insert_with(|| header.clone());
        }
        dataset.labels.extend(
            options
                .labels
                .iter()
                .map(|(column, label)| (column.value.clone(), label.clone())),
        );
        reading.missing =
            missing::mark_missing_values(&mut dataset, options, &stacked.declared_missing)?;
        Ok((dataset, reading))
    }
}
