//! The staging directory, where a run holds the lock and writes its files before renaming them into
//! the outputs.
//!
//! If a run stops between two renames, its staged `results.json` tells later runs which files it
//! had moved.

use std::fs::{File, Metadata, TryLockError};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use super::checksum::ChecksumWriter;
use super::manifest::Manifest;
use crate::results;

pub const STAGING_DIRECTORY: &str = ".factorplan-staging";
const LOCK_FILE: &str = "lock";
const GITIGNORE_FILE: &str = ".gitignore";
const INTERRUPTED_PREFIX: &str = "interrupted-";
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(10);

pub type StagedWriter = BufWriter<ChecksumWriter<File>>;

pub struct Staging {
    path: PathBuf,
    /// Whether a file has been renamed while `results.json` has not.
    is_partly_moved: bool,
    is_committed: bool,
    _lock: File,
}

impl Staging {
    /// Locks the output directory and clears what an interrupted run left. Returns `None` on a
    /// timeout.
    pub fn acquire(output_directory: &Path) -> io::Result<Option<Self>> {
        let path = output_directory.join(STAGING_DIRECTORY);
        let start = Instant::now();
        let lock = loop {
            let is_timed_out = start.elapsed() > LOCK_TIMEOUT;
            match try_lock(&path) {
                Ok(Some(lock)) => break lock,
                Ok(None) if is_timed_out => return Ok(None),
                Ok(None) => {}
                // Another run has just removed the directory, or created the lock file.
                Err(error)
                    if !is_timed_out
                        && matches!(
                            error.kind(),
                            ErrorKind::NotFound | ErrorKind::AlreadyExists
                        ) => {}
                Err(error) => return Err(error),
            }
            std::thread::sleep(LOCK_POLL_INTERVAL);
        };
        let staging = Self {
            path,
            is_partly_moved: false,
            is_committed: false,
            _lock: lock,
        };
        staging.retain_staged_manifest()?;
        staging
            .remove_entries(|name| name != LOCK_FILE && !name.starts_with(INTERRUPTED_PREFIX))?;
        staging.write_file(GITIGNORE_FILE, |file| file.write_all(b"*\n"))?;
        Ok(Some(staging))
    }

    /// The manifests of the runs that were interrupted since the last complete one.
    pub fn read_interrupted_manifests(&self) -> Vec<Manifest> {
        self.list_interrupted_paths()
            .filter_map(|path| Manifest::parse(&fs::read_to_string(path).ok()?))
            .collect()
    }

    /// Stages `file`, a path relative to the output directory, and returns its checksum.
    pub fn write_file(
        &self,
        file: &str,
        write_contents: impl FnOnce(&mut StagedWriter) -> io::Result<()>,
    ) -> io::Result<String> {
        // `create_new` follows no link.
        let staged = ChecksumWriter::new(File::create_new(self.get_staged_path(file))?, file);
        let mut writer = BufWriter::with_capacity(1 << 16, staged);
        write_contents(&mut writer)?;
        writer.flush()?;
        Ok(writer.get_ref().compute_checksum())
    }

    /// Renames a staged file to `target`. Moving `results.json` commits the run.
    pub fn move_file(&mut self, file: &str, target: &Path) -> io::Result<()> {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        fs::rename(self.get_staged_path(file), target)?;
        self.is_committed = file == results::FILE;
        self.is_partly_moved = !self.is_committed;
        Ok(())
    }

    fn get_staged_path(&self, file: &str) -> PathBuf {
        self.path.join(file.replace('/', "--"))
    }

    fn get_interrupted_path(&self, index: usize) -> PathBuf {
        self.path.join(format!("{INTERRUPTED_PREFIX}{index}.json"))
    }

    fn list_interrupted_paths(&self) -> impl Iterator<Item = PathBuf> {
        (0..)
            .map(|index| self.get_interrupted_path(index))
            .take_while(|path| is_regular_file(path))
    }

    fn retain_staged_manifest(&self) -> io::Result<()> {
        let staged = self.get_staged_path(results::FILE);
        if is_regular_file(&staged) {
            fs::rename(
                staged,
                self.get_interrupted_path(self.list_interrupted_paths().count()),
            )?;
        }
        Ok(())
    }

    /// Removes a link itself, never its target.
    fn remove_entries(&self, is_selected: impl Fn(&str) -> bool) -> io::Result<()> {
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            if is_selected(&entry.file_name().to_string_lossy()) {
                remove_entry(&entry.path(), &entry.metadata()?)?;
            }
        }
        Ok(())
    }

    fn clean_up(&self) -> io::Result<()> {
        if self.is_partly_moved {
            self.retain_staged_manifest()?;
        }
        let retains_manifests =
            !self.is_committed && self.list_interrupted_paths().next().is_some();
        let is_retained = |name: &str| {
            retains_manifests && (name == GITIGNORE_FILE || name.starts_with(INTERRUPTED_PREFIX))
        };
        self.remove_entries(|name| name != LOCK_FILE && !is_retained(name))?;
        // Once the lock file is gone, the next run may be staging here, so only an empty directory
        // is removed.
        fs::remove_file(self.path.join(LOCK_FILE))?;
        fs::remove_dir(&self.path)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // The next run clears whatever remains.
        _ = self.clean_up();
    }
}

/// Returns `None` while another run holds the lock.
fn try_lock(staging_directory: &Path) -> io::Result<Option<File>> {
    fs::create_dir_all(staging_directory)?;
    let path = staging_directory.join(LOCK_FILE);
    let lock = match fs::symlink_metadata(&path) {
        Ok(metadata) if metadata.is_file() => File::options().write(true).open(&path)?,
        Ok(metadata) => {
            remove_entry(&path, &metadata)?;
            File::create_new(&path)?
        }
        Err(_) => File::create_new(&path)?,
    };
    // A file system without locks gives another error, and is written without one.
    if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
        return Ok(None);
    }
    // The previous holder deletes the file before it unlocks it.
    Ok(is_same_file(&lock.metadata()?, &fs::symlink_metadata(&path)?).then_some(lock))
}

#[cfg(unix)]
fn is_same_file(first: &Metadata, second: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (first.dev(), first.ino()) == (second.dev(), second.ino())
}

#[cfg(not(unix))]
fn is_same_file(first: &Metadata, second: &Metadata) -> bool {
    first.modified().ok() == second.modified().ok()
}

fn is_regular_file(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file())
}

fn remove_entry(path: &Path, metadata: &Metadata) -> io::Result<()> {
    if metadata.is_dir() {
        fs::remove_dir_all(path)
    } else {
        fs::remove_file(path)
    }
}
