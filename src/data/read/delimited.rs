//! Opens delimited text, and detects its encoding, delimiter, header and decimal mark from its
//! first rows.

use std::io::{Cursor, Read};
use std::{io, mem};

use encoding_rs::UTF_8;

use super::body::{Body, Dialect};
use super::chunks::{ChunkReader, find_records_end};
use super::decimal::DecimalDetector;
use super::error::{build_io_fault, locate_at_line};
use super::file::OpenedFile;
use super::header_detection::{MAX_PREVIEW_ROWS, Row};
use super::padding::UnpaddingReader;
use super::splitter::{SplitChunk, Splitter, count_line_ends};
use super::{Format, Note, body, delimiter, header_detection};
use crate::data::limits::{COLUMNS, LINE_BYTES};
use crate::data::options::{Data, Delimiter};
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::text;
use crate::files::text::Decoded;
use crate::i18n::quote_name;

/// The number of rows from which the layout is detected.
const PREVIEW_ROWS: usize = 40;

/// The signatures of text files that are not tables, with their descriptions.
const NON_TABLE_SIGNATURES: [(&str, &str); 9] = [
    ("<!doctype", "a web page"),
    ("<html", "a web page"),
    ("<table", "a web page"),
    ("<?xml", "an XML file"),
    ("{\"", "a JSON file"),
    ("[{\"", "a JSON file"),
    ("{\\rtf", "a word processor's file"),
    ("%pdf", "a PDF file"),
    (
        "versionhttps://git-lfs",
        "a Git LFS pointer to a file that was not downloaded",
    ),
];

/// The start of a file, with enough records to show its layout.
struct Preview {
    head: Vec<u8>,
    /// The end offset of the last complete record in `head`.
    records_end: usize,
    delimiter: Delimiter,
    has_declaration: bool,
}

/// `byte_count` is the approximate length of the text, or 0 if it is unknown.
pub fn open_delimited(
    file: impl Read + Send + 'static,
    byte_count: u64,
    path: &str,
    options: &Data,
) -> Result<OpenedFile, Fault> {
    let Decoded {
        mut reader,
        encoding,
        is_guess,
        has_bom,
    } = text::decode_stream(file, options.resolve_encoding())
        .map_err(|error| build_io_fault(path, error))?;
    let Preview {
        head,
        records_end,
        delimiter,
        has_declaration,
    } = read_preview(&mut reader, path, options)?;
    let preview = &head[..records_end];
    if let Some(offset) = text::find_undecoded_offset(preview, encoding) {
        return Err(locate_at_line(
            body::build_encoding_fault(encoding, has_bom),
            path,
            1 + count_line_ends(&preview[..offset]),
        ));
    }

    let ignored = options.list_ignored_rows();
    let mut splitter = Splitter::new(delimiter.to_byte());
    let split = splitter.split_chunk(preview);
    let is_included =
        |row: usize| !(row == 1 && has_declaration) && ignored.binary_search(&row).is_err();
    let rows = build_preview_rows(split, options.count_rows_above_header(), is_included)?;
    let mut layout = header_detection::detect_header(&rows, options, path, false)?;
    if is_guess && encoding != UTF_8 {
        layout.notes.push(Note::GuessedEncoding);
    }
    let cells = rows
        .iter()
        .filter(|row| row.number >= layout.first_row)
        .flat_map(|row| &row.cells)
        .copied();
    let marks = DecimalDetector::from_preview(
        cells,
        options.decimal(),
        delimiter == Delimiter::Semicolon,
        layout.is_from_service,
    );

    let next = split.records.get(layout.first_row - 1);
    let (offset, lines) = next.map_or((records_end, split.line_count), |next| {
        (next.offset as usize, next.line as usize)
    });
    let record_bytes = records_end / split.records.len();
    let mut head = Cursor::new(head);
    head.set_position(offset as u64);
    let body = Body {
        chunks: ChunkReader::new(
            Box::new(head.chain(reader)),
            delimiter.to_byte(),
            record_bytes,
        ),
        dialect: Dialect {
            encoding,
            has_bom,
            delimiter: delimiter.to_byte(),
            mark: marks.initial_mark,
            shape: layout.shape,
            header_rows: layout.header_rows,
            ignored_rows: ignored,
        },
        display_path: path.to_owned(),
        first_line: lines + 1,
        first_row: layout.first_row,
        byte_count,
    };
    Ok(OpenedFile {
        format: Format::Text {
            encoding: encoding.name().to_owned(),
            delimiter,
        },
        notes: layout.notes,
        fields: layout.fields,
        header_line: layout.line,
        decimal_detector: marks,
        read_rows: Box::new(move |request, progress| body.read_rows(request, progress)),
    })
}

/// For columns that are aligned with runs of spaces, replaces `reader` with one that leaves a
/// single space between cells.
fn read_preview(
    reader: &mut Box<dyn Read + Send>,
    path: &str,
    options: &Data,
) -> Result<Preview, Fault> {
    let above_header = options.count_rows_above_header();
    let mut head = Vec::new();
    let mut read_bytes = 1 << 12;
    let mut is_unpadded = false;
    loop {
        let length = reader
            .take(read_bytes)
            .read_to_end(&mut head)
            .map_err(|error| build_io_fault(path, error))?;
        reject_non_tables(&head, path)?;
        let is_complete = length < read_bytes as usize;
        let is_last_read = is_complete || head.len() > LINE_BYTES.max;
        read_bytes = head.len() as u64;
        if !is_last_read && count_line_ends(&head) < above_header + PREVIEW_ROWS {
            continue;
        }
        let declared = delimiter::parse_declaration(&head);
        let known = is_unpadded
            .then_some(Delimiter::Space)
            .or(options.delimiter.as_deref().copied())
            .or(declared);
        let delimiter = known.map_or_else(
            || delimiter::detect_delimiter(&head, is_complete, above_header),
            Ok,
        )?;
        if delimiter == Delimiter::Space
            && !is_unpadded
            && delimiter::is_padded(&head, is_complete, above_header)
        {
            let rest = mem::replace(reader, Box::new(io::empty()));
            *reader = Box::new(UnpaddingReader::new(
                Cursor::new(mem::take(&mut head)).chain(rest),
            ));
            is_unpadded = true;
            continue;
        }
        let (records_end, open_quote) = find_records_end(&head, delimiter.to_byte());
        let records_end = if is_complete && open_quote.is_none() {
            head.len()
        } else {
            records_end
        };
        let mut splitter = Splitter::new(delimiter.to_byte());
        let split = splitter.split_chunk(&head[..records_end]);
        let filled_count = split
            .records
            .iter()
            .skip(above_header)
            .filter(|record| !split.is_blank_from(record, 0))
            .count();
        match open_quote {
            _ if !is_last_read && filled_count < PREVIEW_ROWS / 2 => {}
            Some(offset) if filled_count < 2 => {
                return Err(locate_at_line(
                    body::build_open_quote_fault(),
                    path,
                    1 + count_line_ends(&head[..offset]),
                ));
            }
            _ if filled_count == 0 && !is_complete => {
                return Err(LINE_BYTES.build_fault("a line, or a run of blank lines,"));
            }
            _ => {
                return Ok(Preview {
                    head,
                    records_end,
                    delimiter,
                    has_declaration: declared.is_some(),
                });
            }
        }
    }
}

fn build_preview_rows<'a>(
    split: SplitChunk<'a>,
    skipped_rows: usize,
    is_included: impl Fn(usize) -> bool,
) -> Result<Vec<Row<'a>>, Fault> {
    let records = split
        .records
        .iter()
        .zip(1..)
        .skip(skipped_rows.saturating_sub(1));
    let included =
        records.filter(|(record, number)| is_included(*number) && !split.is_blank_from(record, 0));
    let build_row = |(record, number): (&super::splitter::Record, usize)| {
        COLUMNS.check_amount("the file", record.cell_count as usize)?;
        let get_cell = |column| {
            str::from_utf8(split.get_cell(record, column).trim_ascii()).unwrap_or_default()
        };
        Ok(Row {
            number,
            line: record.line as usize + 1,
            cells: (0..record.cell_count as usize).map(get_cell).collect(),
        })
    };
    included.take(MAX_PREVIEW_ROWS).map(build_row).collect()
}

fn reject_non_tables(head: &[u8], path: &str) -> Result<(), Fault> {
    let start = &head[..head.len().min(2048)];
    let signature: Vec<u8> = start
        .iter()
        .filter(|byte| !byte.is_ascii_whitespace())
        .take(30)
        .map(u8::to_ascii_lowercase)
        .collect();
    let help = "save the data as CSV, or as an Excel, OpenDocument, SPSS, Stata or Parquet file";
    let kind = NON_TABLE_SIGNATURES
        .iter()
        .find(|(prefix, _)| signature.starts_with(prefix.as_bytes()))
        .map(|(_, kind)| *kind);
    let is_portable =
        memchr::memmem::find(&start[..start.len().min(200)], b"SPSS PORT FILE").is_some();
    if let Some(kind) = kind.or(is_portable.then_some("an SPSS portable file")) {
        return Err(Fault::new(
            ErrorCode::UnknownFormat,
            format!("{} is {kind}, not a table", quote_name(path)),
        )
        .with_help(help));
    }
    let control_count = start
        .iter()
        .filter(|byte| **byte < b' ' && !byte.is_ascii_whitespace())
        .count();
    if control_count > 2 + start.len() / 40 {
        let fault = Fault::new(
            ErrorCode::UnknownFormat,
            format!(
                "{} is not text or any other supported format",
                quote_name(path)
            ),
        );
        return Err(fault.with_help(format!(
            "{help}; if it is UTF-16 text, add `encoding = \"utf-16le\"` under `data`"
        )));
    }
    Ok(())
}
