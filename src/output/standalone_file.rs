//! Writes a score file outside an output directory, where no manifest records it.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read};
use std::path::Path;
use std::{fs, io};

use crate::diagnostic::{ErrorCode, Fault};
use crate::files::atomic::write_temporary_file;
use crate::i18n::{describe_io_error, quote_name};

const MAX_HEADER_SIZE: u64 = 1 << 20;

/// Writes `path` atomically. An existing file is replaced only if it is empty or has the same
/// header, because any other file holds unrelated data.
pub fn write_file(
    path: &Path,
    write_contents: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Fault> {
    let describe_error = |error: io::Error| {
        let message = format!(
            "cannot write {}: {}",
            quote_name(path.to_string_lossy()),
            describe_io_error(error.kind())
        );
        Fault::new(ErrorCode::UnwritableOutput, message).with_help(
            "close any program that has it open, check the free space, or give `--out` another \
             name",
        )
    };
    let existing_file = fs::symlink_metadata(path).ok();
    if existing_file
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        return Err(describe_conflict(path, "is a directory or a link"));
    }
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(describe_error)?;
    let temporary_file = write_temporary_file(path, write_contents).map_err(describe_error)?;
    if existing_file.is_some_and(|metadata| metadata.len() > 0)
        && read_header(path).map_err(describe_error)?
            != read_header(temporary_file.path()).map_err(describe_error)?
    {
        return Err(describe_conflict(
            path,
            "exists, and does not have the columns of these scores",
        ));
    }
    temporary_file
        .persist(path)
        .map(drop)
        .map_err(|failure| describe_error(failure.error))
}

fn read_header(path: &Path) -> io::Result<String> {
    let mut line = Vec::new();
    BufReader::new(File::open(path)?.take(MAX_HEADER_SIZE)).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8_lossy(&line)
        .trim_start_matches('\u{feff}')
        .trim_end()
        .to_owned())
}

/// `reason` is a predicate, such as "is a directory or a link".
pub fn describe_conflict(path: &Path, reason: &str) -> Fault {
    Fault::new(
        ErrorCode::OutputTaken,
        format!("{} {reason}", quote_name(path.to_string_lossy())),
    )
    .with_help("give `--out` another name, or delete the existing file")
}
