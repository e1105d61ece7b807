//! Writes single files through a temporary sibling, so that a failure leaves no partial file.

use std::fs::File;
use std::io;
use std::io::{BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Creates `path`. Fails with `AlreadyExists` if anything, even a dangling link, has that name.
pub fn write_new_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    write_temporary_file(path, |file| file.write_all(contents))?.persist_noclobber(path)?;
    Ok(())
}

/// Writes a file in the directory of `path`. It is deleted when dropped, unless it is persisted.
pub fn write_temporary_file(
    path: &Path,
    write_contents: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let directory = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    // Unlike tempfile's own constructor, `create_new` gives the permissions of an ordinary file.
    let temporary = tempfile::Builder::new()
        .prefix(".factorplan-")
        .make_in(directory, |path| File::create_new(path))?;
    let mut writer = BufWriter::with_capacity(1 << 16, temporary.as_file());
    write_contents(&mut writer)?;
    writer.flush()?;
    drop(writer);
    Ok(temporary)
}
