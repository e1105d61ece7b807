//! Reads the columns of each file by name, and concatenates the rows of the files.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::column_names::ColumnNames;
use super::error::build_empty_fault;
use super::file::{ColumnRequest, OpenedFile};
use super::{FileReading, Note, file, printed_matrix};
use crate::config::spanned::Spanned;
use crate::data::cell_parser::CellParser;
use crate::data::ids::Ids;
use crate::data::limits::check_size;
use crate::data::options::{Data, Decimal};
use crate::data::origin::FileOrigin;
use crate::data::{Column, ColumnBuilder, MissingCells, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults, Location, Span, suggest_closest};
use crate::i18n::{quote_name, quote_names, select_plural};
use crate::progress::Progress;

/// One file, with its header read.
pub struct InputFile {
    /// The path as messages print it.
    display_path: String,
    path: PathBuf,
    span: Option<Span>,
    pub opened: OpenedFile,
    pub header: ColumnNames,
}

impl InputFile {
    pub fn open(path: &Spanned<PathBuf>, options: &Data) -> Result<Self, Faults> {
        let display_path = path.to_string_lossy().into_owned();
        let mut opened =
            file::open_path(path, options).map_err(|fault| fault.with_span(path.span))?;
        if opened.fields.is_empty() {
            return Err(
                build_empty_fault(&display_path, "is empty: it has no column")
                    .with_span(path.span)
                    .into(),
            );
        }
        if options.layout.is_matrix() {
            opened = printed_matrix::normalize_matrix(opened, *options.layout)
                .map_err(|fault| fault.with_span(path.span))?;
        }
        let header = ColumnNames::new(&opened.fields, options)
            .map_err(|faults| faults.with_span(path.span))?;
        Ok(Self {
            display_path,
            path: path.value.clone(),
            span: path.span,
            opened,
            header,
        })
    }
}

pub struct FileStacker<'a> {
    options: &'a Data,
    /// The files' names in the report and in `source`.
    file_names: Vec<String>,
    used_columns: Vec<String>,
    id: Option<String>,
    /// For each used column, its segment from each file.
    segments: Vec<Vec<Column>>,
    /// The first file's column names. `is_renamed` also accumulates the matches in later files.
    header: ColumnNames,
    stacked: StackedData,
}

#[derive(Default)]
pub struct StackedData {
    pub columns: IndexMap<String, Column>,
    pub ids: Option<Ids>,
    pub row_count: usize,
    pub labels: IndexMap<String, String>,
    pub renamed: IndexMap<String, String>,
    pub declared_missing: Vec<MissingCells>,
    pub origins: Vec<FileOrigin>,
    pub readings: Vec<FileReading>,
}

impl<'a> FileStacker<'a> {
    pub fn new(
        options: &'a Data,
        paths: &[Spanned<PathBuf>],
        first: &InputFile,
        used: Vec<String>,
        id: Option<String>,
    ) -> Self {
        let stacked = StackedData {
            renamed: first.header.list_original_names(&first.opened.fields),
            ..StackedData::default()
        };
        let segments = vec![Vec::new(); used.len()];
        Self {
            options,
            file_names: list_short_names(paths),
            used_columns: used,
            id,
            segments,
            header: first.header.clone(),
            stacked,
        }
    }

    pub fn add_file(&mut self, part: InputFile, progress: &dyn Progress) -> Result<(), Faults> {
        let span = part.span;
        self.read_file(part, progress)
            .map_err(|faults| faults.with_span(span))
    }

    fn read_file(&mut self, part: InputFile, progress: &dyn Progress) -> Result<(), Faults> {
        let InputFile {
            display_path,
            path,
            opened,
            header,
            ..
        } = part;
        let stacked = &mut self.stacked;
        let header_location = Location {
            file: display_path.clone(),
            line: opened.header_line,
            column: 1,
        };
        let fields: foldhash::HashMap<&String, _> =
            header.names.iter().zip(&opened.fields).collect();
        let required: foldhash::HashSet<&str> = self
            .used_columns
            .iter()
            .chain(&self.id)
            .map(String::as_str)
            .collect();
        header.reject_duplicate_names(
            &opened.fields,
            |column| required.contains(column),
            &header_location,
        )?;
        let absent_columns: Vec<&String> = self
            .id
            .iter()
            .chain(&self.used_columns)
            .filter(|column| !fields.contains_key(column))
            .collect();
        if let Some(first) = absent_columns.first() {
            let unused_columns = header
                .names
                .iter()
                .map(String::as_str)
                .filter(|column| !required.contains(column));
            let help = match suggest_closest(first, unused_columns) {
                Some(suggestion) => format!(
                    "{suggestion} If so, give both the same name with `rename` under `data`"
                ),
                None => "each file must have the columns in use: leave out the file, or the \
                         columns"
                    .to_owned(),
            };
            let message = format!(
                "{} has no {} {}",
                quote_name(&display_path),
                select_plural(absent_columns.len(), "column", "columns"),
                quote_names(absent_columns)
            );
            return Err(Fault::new(ErrorCode::UnknownColumn, message)
                .with_location(header_location)
                .with_help(help)
                .into());
        }
        let get_index = |column: &String| fields[column].index;
        let request = ColumnRequest {
            columns: self.used_columns.iter().map(get_index).collect(),
            id: self.id.as_ref().map(get_index),
        };
        // An idle thread computes the checksum in a separate pass, so the readers never wait for
        // it.
        let mut checksum = Ok(String::new());
        let mut contents = rayon::in_place_scope(|scope| {
            scope.spawn(|_| checksum = file::compute_checksum(&path));
            (opened.read_rows)(&request, progress)
        })?;
        if contents.row_count == 0 {
            return Err(build_empty_fault(&display_path, "is empty below its header").into());
        }
        check_size(
            stacked.row_count + contents.row_count,
            self.used_columns.len(),
        )?;

        let mut notes = opened.notes;
        if opened
            .decimal_detector
            .resolve_numerals(&mut contents.columns)
            == Some(Decimal::Comma)
        {
            notes.push(Note::DecimalCommas);
        }
        if contents.repeated_header_rows > 0 {
            notes.push(Note::RepeatedHeaderRows(contents.repeated_header_rows));
        }
        if !self.options.ignore_rows.is_empty() && opened.format.supports_key("ignore_rows") {
            notes.push(Note::IgnoredRows(
                self.options.ignore_rows.iter().map(|row| row.0).collect(),
            ));
        }
        for (column, missing_cells) in self.used_columns.iter().zip(contents.declared_missing) {
            stacked
                .declared_missing
                .extend(missing_cells.into_iter().map(|cells| MissingCells {
                    column: column.clone(),
                    ..cells
                }));
        }
        for (column, label) in self
            .used_columns
            .iter()
            .filter_map(|column| Some((column, fields[column].label.as_ref()?)))
        {
            stacked
                .labels
                .entry(column.clone())
                .or_insert_with(|| label.clone());
        }
        for (is_renamed, is_renamed_here) in
            self.header.is_renamed.iter_mut().zip(&header.is_renamed)
        {
            *is_renamed |= is_renamed_here;
        }
        for (segments, column) in self.segments.iter_mut().zip(contents.columns) {
            segments.push(column);
        }
        match &mut stacked.ids {
            Some(ids) => ids.append(&contents.ids),
            none => *none = request.id.map(|_| contents.ids),
        }
        let positions = self
            .used_columns
            .iter()
            .chain(&self.id)
            .map(|column| (column.clone(), get_index(column)))
            .collect();
        stacked.origins.push(FileOrigin {
            display_path,
            first_row: stacked.row_count,
            column_indexes: positions,
            row_numbering: contents.row_numbering,
        });
        let file = self.file_names[stacked.readings.len()].clone();
        let format = opened.format;
        stacked.readings.push(FileReading {
            file,
            checksum: checksum?,
            format,
            rows: contents.row_count,
            blank_rows: contents.blank_rows,
            notes,
        });
        stacked.row_count += contents.row_count;
        Ok(())
    }

    pub fn finish(mut self) -> Result<StackedData, Faults> {
        self.header.reject_unmatched_renames(self.options)?;
        let columns: Vec<Column> = match self.file_names.len() {
            1 => self.segments.into_iter().flatten().collect(),
            _ => self
                .segments
                .into_par_iter()
                .map(concatenate_segments)
                .collect(),
        };
        self.stacked.columns = self.used_columns.into_iter().zip(columns).collect();
        if let Some(source) = &self.options.source {
            let mut column = ColumnBuilder::default();
            let parser = CellParser::new(None);
            for reading in &self.stacked.readings {
                for _ in 0..reading.rows {
                    column.push_text(reading.file.as_bytes(), &parser);
                }
            }
            self.stacked
                .columns
                .insert(source.value.clone(), column.finish());
        }
        Ok(self.stacked)
    }
}

/// Concatenates `segments`. A code that one file labels gets that label in the other files, so that
/// it stays one level.
fn concatenate_segments(segments: Vec<Column>) -> Column {
    let mut builder = ColumnBuilder::default();
    for segment in segments {
        builder.append_column(&segment);
    }
    let column = builder.finish();
    let mut labelled = foldhash::HashMap::default();
    for (value, _) in column.iter_entries() {
        if let Value::Labelled(code, _) = value {
            labelled.entry(code.to_bits()).or_insert(value);
        }
    }
    column.map_entries(|value| match value {
        Value::Number(code) => labelled
            .get(&code.to_bits())
            .map_or(value, |labelled| labelled)
            .clone(),
        _ => value.clone(),
    })
}

/// Returns the name of each file, with as many parent directories as make the names distinct.
fn list_short_names(paths: &[Spanned<PathBuf>]) -> Vec<String> {
    let get_suffix = |path: &Path, length: usize| {
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        parts[parts.len().saturating_sub(length)..]
            .join("/")
            .nfc()
            .collect::<String>()
    };
    let list_suffixes = |length| {
        paths
            .iter()
            .map(|path| get_suffix(path, length))
            .collect::<Vec<_>>()
    };
    let are_distinct =
        |names: &Vec<String>| names.iter().collect::<foldhash::HashSet<_>>().len() == names.len();
    (1..8)
        .map(list_suffixes)
        .find(are_distinct)
        .unwrap_or_else(|| list_suffixes(1))
}
