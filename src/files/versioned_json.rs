//! Reads and writes the stored JSON files, which have a format number, a schema and a layout that
//! keeps diffs small.

use std::fs::File;
use std::io;
use std::io::Write;
use std::path::Path;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;

use super::text;
use crate::diagnostic::{ErrorCode, Fault, Location};
use crate::i18n::{describe_io_error, quote_name, truncate_middle};

/// A kind of stored file: the formats that this version reads, and the wording of its errors.
pub struct FileKind {
    /// Completes "is damaged, or is not ...".
    pub description: &'static str,
    pub max_format: u32,
    pub unreadable_code: ErrorCode,
    pub unreadable_help: &'static str,
    pub damaged_code: ErrorCode,
    pub damaged_help: &'static str,
}

impl FileKind {
    /// Reads the text of `path`, and rejects a format above `max_format`.
    pub fn read_file<'a>(&'a self, path: &'a Path) -> Result<JsonFile<'a>, Fault> {
        let text = File::open(path)
            .and_then(text::read_to_string)
            .map_err(|error| self.describe_read_error(path, &describe_io_error(error.kind())))?;
        reject_newer_format(&text, path, self.max_format)?;
        Ok(JsonFile {
            kind: self,
            path,
            text,
        })
    }

    pub fn describe_read_error(&self, path: &Path, cause: &str) -> Fault {
        let message = format!(
            "cannot read {}: {cause}",
            quote_name(path.to_string_lossy())
        );
        Fault::new(self.unreadable_code, message).with_help(self.unreadable_help)
    }
}

/// The text of a stored file, before it is parsed.
pub struct JsonFile<'a> {
    kind: &'a FileKind,
    path: &'a Path,
    text: String,
}

impl JsonFile<'_> {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        serde_json::from_str(&self.text).map_err(|error| {
            let message = error.to_string().replace(char::is_control, " ");
            let cause = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause);
            let location = (error.line() > 0).then(|| Location {
                file: self.path.to_string_lossy().into_owned(),
                line: error.line(),
                column: error.column().max(1),
            });
            self.describe_damage(&truncate_middle(cause, 200))
                .with_location(location)
        })
    }

    pub fn describe_damage(&self, cause: &str) -> Fault {
        let quoted_path = quote_name(self.path.to_string_lossy());
        let message = format!(
            "{quoted_path} is damaged, or is not {}: {cause}",
            self.kind.description
        );
        let help = if self.text.contains("\n<<<<<<< ") {
            "it has merge conflict markers: check out either side's file, and run the plan again"
        } else {
            self.kind.damaged_help
        };
        Fault::new(self.kind.damaged_code, message).with_help(help)
    }
}

/// The keys that every format has, past or future.
#[derive(Deserialize)]
struct FormatHeader {
    format: u32,
    #[serde(default)]
    version: String,
}

/// Rejects `json`, the text of `path`, if its format is above `max_format`. A newer file may have
/// any other keys, so this check precedes parsing.
pub fn reject_newer_format(json: &str, path: &Path, max_format: u32) -> Result<(), Fault> {
    match serde_json::from_str(json) {
        Ok(FormatHeader { format, version }) if format > max_format => {
            let quoted_path = quote_name(path.to_string_lossy());
            let message = format!(
                "{quoted_path} has format {format}, and this factorplan reads formats up to \
                 {max_format}"
            );
            let help = if version.is_empty() {
                "upgrade factorplan".to_owned()
            } else {
                format!("upgrade factorplan to {} or later", quote_name(version))
            };
            Err(Fault::new(ErrorCode::NewerFormat, message).with_help(help))
        }
        _ => Ok(()),
    }
}

pub fn write_json(value: &impl Serialize, mut writer: impl Write) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut writer,
        LineFormatter::default(),
    ))?;
    writer.write_all(b"\n")
}

/// Returns the JSON Schema (draft 7) of the stored type `T`.
pub fn format_schema<T: JsonSchema>() -> String {
    format!(
        "{:#}\n",
        SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<T>()
            .as_value()
    )
}

/// Starts a line for each key, and for each array or object in an array. An array of scalars stays
/// on one line.
#[derive(Default)]
struct LineFormatter {
    /// For each open array or object, whether it contains a line break.
    multiline_stack: Vec<bool>,
    /// Whether the next value is an array element.
    is_at_element: bool,
}

impl LineFormatter {
    fn write_line_break<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        if let Some(is_multiline) = self.multiline_stack.last_mut() {
            *is_multiline = true;
        }
        write!(
            writer,
            "\n{:width$}",
            "",
            width = 2 * self.multiline_stack.len()
        )
    }

    fn begin_container<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        bracket: &[u8],
    ) -> io::Result<()> {
        if std::mem::take(&mut self.is_at_element) {
            self.write_line_break(writer)?;
        }
        self.multiline_stack.push(false);
        writer.write_all(bracket)
    }

    fn end_container<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        bracket: &[u8],
    ) -> io::Result<()> {
        if self.multiline_stack.pop() == Some(true) {
            self.write_line_break(writer)?;
        }
        writer.write_all(bracket)
    }
}

impl Formatter for LineFormatter {
    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin_container(writer, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end_container(writer, b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.is_at_element = true;
        writer.write_all(match (first, self.multiline_stack.last()) {
            (true, _) => b"",
            (false, Some(true)) => b",",
            (false, _) => b", ",
        })
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.is_at_element = false;
        Ok(())
    }

    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.begin_container(writer, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.end_container(writer, b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        writer.write_all(if first { b"" } else { b"," })?;
        self.write_line_break(writer)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }
}
