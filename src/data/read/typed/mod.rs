//! Code shared by the SPSS, Stata and Parquet readers, whose files store a type for each column.

pub mod binary;
pub mod codebook;
pub mod encoding;
pub mod float;
pub mod records;
pub mod sink;
pub mod temporal;
#[cfg(test)]
mod tests;

use codebook::Codebook;
use indexmap::IndexMap;
use sink::Sink;

use super::decimal::DecimalDetector;
use super::error::{ReadError, catch_read_errors};
use super::file::{ColumnRequest, Field, FileContents, OpenedFile};
use super::{Format, Note};
use crate::data::filter::parse_literals;
use crate::data::limits::COLUMNS;
use crate::data::options::Data;
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::text::normalize_text;
use crate::i18n::quote_name;
use crate::progress::Progress;

/// The columns of a file. Their indexes are the reader's own.
#[derive(Default)]
pub struct Schema {
    fields: Vec<Field>,
    /// The type of each column that cannot be read, by column name.
    unreadable_columns: IndexMap<String, String>,
    pub notes: Vec<Note>,
}

impl Schema {
    pub fn push_column(&mut self, index: usize, name: &str, label: &str) {
        let label = Some(normalize_text(label).into_owned())
            .filter(|label| !label.is_empty() && label != name);
        self.fields.push(Field {
            name: normalize_text(name).into_owned(),
            label,
            index,
        });
    }

    pub fn push_unreadable_column(&mut self, name: &str, type_name: &str) {
        self.unreadable_columns
            .insert(normalize_text(name).into_owned(), type_name.to_owned());
    }
}

/// A file whose schema has been read.
pub trait TypedFile: 'static {
    fn build_codebook(&self, _column_index: usize) -> Codebook {
        Codebook::default()
    }

    /// Pushes every row's cell to each of `sinks`, and returns the row count.
    fn read_rows(&self, sinks: &mut [Sink], progress: &dyn Progress) -> Result<usize, ReadError>;
}

/// Calls `read_schema`, and defers reading the rows until the plan's columns are known.
pub fn open_file<File: TypedFile>(
    format: Format,
    path: &str,
    options: &Data,
    read_schema: impl FnOnce() -> Result<(File, Schema), ReadError>,
) -> Result<OpenedFile, Fault> {
    let path = path.to_owned();
    let format_name = format.get_description();
    let (
        file,
        Schema {
            fields,
            unreadable_columns,
            mut notes,
        },
    ) = catch_read_errors(&path, format_name, read_schema)?;
    COLUMNS.check_amount("the file", fields.len())?;
    if !unreadable_columns.is_empty() {
        notes.push(Note::UnreadableColumns(unreadable_columns));
    }
    let marks = DecimalDetector::for_typed_file(options.decimal());
    let not_missing = parse_literals(&options.not_missing);
    let read = move |request: &ColumnRequest, progress: &dyn Progress| {
        let mut sinks = Vec::new();
        for &index in &request.columns {
            sinks.push(Sink::for_column(
                index,
                file.build_codebook(index),
                marks.initial_mark,
            ));
        }
        sinks.extend(
            request
                .id
                .map(|index| Sink::for_ids(index, file.build_codebook(index))),
        );
        let rows = catch_read_errors(&path, format_name, || file.read_rows(&mut sinks, progress))?;
        let mut contents = FileContents {
            row_count: rows,
            ..FileContents::default()
        };
        for sink in sinks {
            sink.finish(&not_missing, &mut contents);
        }
        Ok(contents)
    };
    Ok(OpenedFile {
        format,
        notes,
        fields,
        header_line: 1,
        decimal_detector: marks,
        read_rows: Box::new(read),
    })
}

/// The error for a valid file in an unsupported variant of its format. `variant` follows the path
/// and "is".
pub fn reject_variant(path: &str, variant: &str, help: &str) -> ReadError {
    Fault::new(
        ErrorCode::UnknownFormat,
        format!("{} is {variant}", quote_name(path)),
    )
    .with_help(help)
    .into()
}
