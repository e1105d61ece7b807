//! Opens one data file with the reader for its signature, whatever its extension.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use super::decimal::DecimalDetector;
use super::error::build_io_fault;
use super::{Format, Note, archive, delimited, parquet, spss, stata, workbook};
use crate::data::ids::Ids;
use crate::data::options::Data;
use crate::data::origin::RowNumbering;
use crate::data::{Column, MissingCells};
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::quote_name;
use crate::progress::Progress;

/// A file whose column names have been read.
pub struct OpenedFile {
    pub format: Format,
    pub notes: Vec<Note>,
    pub fields: Vec<Field>,
    pub header_line: usize,
    pub decimal_detector: DecimalDetector,
    pub read_rows: ReadRows,
}

pub type ReadRows = Box<dyn FnOnce(&ColumnRequest, &dyn Progress) -> Result<FileContents, Fault>>;

pub struct Field {
    /// Empty where the file gives none.
    pub name: String,
    pub label: Option<String>,
    /// The column's index in the file.
    pub index: usize,
}

/// The columns to read, by `Field::index`.
pub struct ColumnRequest {
    pub columns: Vec<usize>,
    pub id: Option<usize>,
}

#[derive(Default)]
pub struct FileContents {
    /// In the order of the request.
    pub columns: Vec<Column>,
    pub ids: Ids,
    pub row_numbering: RowNumbering,
    pub row_count: usize,
    pub blank_rows: usize,
    /// Copies of a header row among the data, which are not rows.
    pub repeated_header_rows: usize,
    /// The cells of each column that the file declares missing, without the column name. Empty for
    /// a text file.
    pub declared_missing: Vec<Vec<MissingCells>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Signature {
    Text,
    Gzip,
    Zip,
    /// The container of Excel 97, and of any workbook with a password.
    Compound,
    Spss,
    Stata,
    Parquet,
}

impl Signature {
    pub fn from_bytes(signature: &[u8]) -> Self {
        match signature {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Compound,
            [b'$', b'F', b'L', b'2' | b'3', ..] => Self::Spss,
            [b'P', b'A', b'R', b'1', ..=0x1f, ..] => Self::Parquet,
            // `$FL2` in EBCDIC, and the encrypted forms: each reader gives an error that names the
            // cause.
            [0x5b, 0xc6, 0xd3, 0xf2, ..] => Self::Spss,
            _ if signature.get(8..16) == Some(b"ENCRYPTE") && !signature[0].is_ascii_graphic() => {
                Self::Spss
            }
            [b'P', b'A', b'R', b'E', rest @ ..]
                if rest
                    .iter()
                    .any(|byte| *byte < b' ' && !byte.is_ascii_whitespace()) =>
            {
                Self::Parquet
            }
            [102..=115, 0..=2, 1, ..] => Self::Stata,
            _ if signature.starts_with(b"<stata_dta>") => Self::Stata,
            _ => Self::Text,
        }
    }
}

pub fn open_path(path: &Path, options: &Data) -> Result<OpenedFile, Fault> {
    let display_path = path.to_string_lossy();
    let metadata = path
        .metadata()
        .map_err(|error| build_io_fault(&display_path, error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() {
            "a directory"
        } else {
            "a device or a pipe"
        };
        let fault = Fault::new(
            ErrorCode::UnreadableData,
            format!("{} is {kind}, not a file", quote_name(&display_path)),
        );
        return Err(fault.with_help("name a file, or several with a pattern such as `waves/*.csv`"));
    }
    open_file(
        File::open(path).map_err(|error| build_io_fault(&display_path, error))?,
        &display_path,
        options,
        true,
    )
}

/// With `may_unpack` false, as for a member of an archive, only a workbook is decompressed.
pub fn open_file(
    mut file: File,
    display_path: &str,
    options: &Data,
    may_unpack: bool,
) -> Result<OpenedFile, Fault> {
    let mut signature = Vec::new();
    let mut read_signature = || {
        file.rewind()?;
        (&mut file).take(16).read_to_end(&mut signature)?;
        file.rewind()?;
        Ok(file.metadata()?.len())
    };
    let file_size = read_signature().map_err(|error| build_io_fault(display_path, error))?;
    match Signature::from_bytes(&signature) {
        Signature::Gzip if may_unpack => archive::open_gzip(file, display_path, options),
        Signature::Text | Signature::Gzip => {
            delimited::open_delimited(file, file_size, display_path, options)
        }
        Signature::Zip => archive::open_zip(file, file_size, display_path, options, may_unpack),
        Signature::Compound => workbook::open_workbook(
            file,
            workbook::Container::Xls,
            file_size,
            display_path,
            options,
        ),
        Signature::Spss => spss::open_spss(file, display_path, options),
        Signature::Stata => stata::open_stata(file, file_size, display_path, options),
        Signature::Parquet => parquet::open_parquet(file, display_path, options),
    }
}

/// Returns the BLAKE3 hash of the file at `path`.
pub fn compute_checksum(path: &Path) -> Result<String, Fault> {
    let hash =
        File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
    Ok(hash
        .map_err(|error| build_io_fault(&path.to_string_lossy(), error))?
        .to_string())
}
