//! Opens gzip and zip files, and rejects decompression bombs.

use std::fs::File;
use std::io;
use std::io::{BufReader, Cursor, Read, Seek};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::error::{build_io_fault, build_password_fault, catch_read_errors};
use super::file::{OpenedFile, Signature, open_file};
use super::{Note, delimited, workbook};
use crate::data::limits::check_expansion;
use crate::data::options::Data;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{quote_name, quote_names};

struct BoundedGzipReader {
    decoder: MultiGzDecoder<File>,
    decompressed_size: u64,
}

impl Read for BoundedGzipReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer)?;
        self.decompressed_size += length as u64;
        let compressed_size = self.decoder.get_mut().stream_position()?;
        check_expansion(compressed_size, self.decompressed_size).map_err(io::Error::other)?;
        Ok(length)
    }
}

pub fn open_gzip(file: File, path: &str, options: &Data) -> Result<OpenedFile, Fault> {
    let mut decompressed = BoundedGzipReader {
        decoder: MultiGzDecoder::new(file),
        decompressed_size: 0,
    };
    let mut signature = Vec::new();
    (&mut decompressed)
        .take(16)
        .read_to_end(&mut signature)
        .map_err(|error| build_io_fault(path, error))?;
    let is_text = Signature::from_bytes(&signature) == Signature::Text;
    let decompressed = Cursor::new(signature).chain(decompressed);
    let mut opened = if is_text {
        delimited::open_delimited(decompressed, 0, path, options)?
    } else {
        open_file(
            copy_to_temporary_file(decompressed).map_err(|error| build_io_fault(path, error))?,
            path,
            options,
            false,
        )?
    };
    opened.notes.insert(0, Note::Gzip);
    Ok(opened)
}

/// Opens a workbook, or the single data file in a zip archive, as Qualtrics and Google Forms export
/// it.
pub fn open_zip(
    file: File,
    file_size: u64,
    path: &str,
    options: &Data,
    may_unpack: bool,
) -> Result<OpenedFile, Fault> {
    let (mut archive, members) = catch_read_errors(path, "a workbook or a zip file", || {
        let archive = ZipArchive::new(BufReader::new(&file))?;
        let mut members = Vec::new();
        let mut decompressed_size = 0u64;
        for index in 0..archive.len() {
            // The library rejects a member that exceeds its declared size.
            let member = archive.by_index_data(index)?;
            if member.encrypted() {
                return Err(build_password_fault(path).into());
            }
            decompressed_size = decompressed_size.saturating_add(member.size());
            members.push(member.name()?.into_owned());
        }
        check_expansion(file_size, decompressed_size)?;
        Ok((archive, members))
    })?;
    if let Some(format) = workbook::Container::from_zip_members(&members) {
        drop(archive);
        return workbook::open_workbook(file, format, file_size, path, options);
    }
    let mut candidates: Vec<usize> = (0..members.len())
        .filter(|&index| is_user_file(&members[index]))
        .collect();
    // Hidden files, such as `.Rhistory`, count only where there is nothing else.
    let is_visible = |index: &usize| !members[*index].split('/').any(|part| part.starts_with('.'));
    if candidates.iter().any(is_visible) {
        candidates.retain(is_visible);
    }
    let (&[index], true) = (candidates.as_slice(), may_unpack) else {
        let contents = if candidates.is_empty() {
            "nothing".to_owned()
        } else {
            quote_names(candidates.iter().map(|&index| &members[index]))
        };
        let fault = Fault::new(
            ErrorCode::UnknownFormat,
            format!(
                "{} is not a workbook, but a zip file that contains {contents}",
                quote_name(path)
            ),
        );
        return Err(fault.with_help("extract it, and name the data file in `path`"));
    };
    let decompressed = catch_read_errors(path, "a zip file", || {
        Ok(copy_to_temporary_file(archive.by_index(index)?)?)
    })?;
    let mut opened = open_file(decompressed, path, options, false)?;
    opened.notes.insert(0, Note::Zip);
    Ok(opened)
}

/// Whether a zip member is neither a directory nor metadata that macOS, Windows or an office
/// program added.
fn is_user_file(member: &str) -> bool {
    let file_name = member
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    !member.starts_with("__MACOSX/")
        && !["", ".ds_store", "thumbs.db", "desktop.ini"].contains(&file_name.as_str())
        && !["._", "~$", ".~lock."]
            .iter()
            .any(|prefix| file_name.starts_with(prefix))
}

/// Copies `reader` to an anonymous temporary file, for the formats that need to seek.
fn copy_to_temporary_file(mut reader: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut reader, &mut file)?;
    Ok(file)
}
