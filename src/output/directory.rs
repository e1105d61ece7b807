//! The output directory: where it is, and whether it belongs to a plan.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::checksum::{compute_file_checksum, compute_text_checksum};
use super::manifest::{Manifest, read_results_file};
use super::staging::{STAGING_DIRECTORY, Staging};
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::versioned_json::reject_newer_format;
use crate::i18n::{describe_io_error, quote_name};
use crate::plan::PlanFile;
use crate::results;
use crate::results::FORMAT;

/// A directory that a plan may write to.
pub struct OutputFolder {
    path: PathBuf,
    /// What `open` read, with the checksum of its `results.json`, which can be large and slow to
    /// parse again.
    cached_manifest: Option<(String, Manifest)>,
}

impl OutputFolder {
    /// Where a plan's outputs go by default: `reports/<plan stem>/` beside it.
    pub fn usual_path(plan: &PlanFile) -> PathBuf {
        plan.folder().join("reports").join(plan.stem())
    }

    /// Rejects a directory that holds another plan's results. It writes nothing.
    pub fn open(path: &Path, plan: &PlanFile) -> Result<Self, Fault> {
        Ok(Self {
            path: path.to_owned(),
            cached_manifest: load_manifest(path, plan)?,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns `None` before the first run. Another run can change the manifest until the lock is
    /// held.
    pub(super) fn read_manifest(&self, plan: &PlanFile) -> Result<Option<Manifest>, Fault> {
        if let Some((checksum, manifest)) = &self.cached_manifest
            && plan.has_file_name(&manifest.plan)
            && compute_file_checksum(&self.path, results::FILE)
                .is_ok_and(|current| current == *checksum)
        {
            return Ok(Some(manifest.clone()));
        }
        Ok(load_manifest(&self.path, plan)?.map(|(_, manifest)| manifest))
    }

    pub(super) fn acquire_staging(&self) -> Result<Staging, Fault> {
        self.reject_non_directory(STAGING_DIRECTORY)?;
        Staging::acquire(&self.path)
            .map_err(|error| describe_write_error(&self.path, &error))?
            .ok_or_else(|| {
                let message = format!(
                    "another run is writing to {}",
                    quote_name(self.path.to_string_lossy())
                );
                describe_conflict(message, "wait for it to finish")
            })
    }

    /// Rejects a file or a link that has a subdirectory's name.
    pub(super) fn reject_non_directory(&self, subdirectory: &str) -> Result<(), Fault> {
        let path = self.path.join(subdirectory);
        let problem = match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_symlink() => {
                "is a symbolic link, which a run never follows"
            }
            Ok(metadata) if !metadata.is_dir() => "is a file, where this run needs a directory",
            _ => return Ok(()),
        };
        Err(describe_conflict(
            format!("{} {problem}", quote_name(path.to_string_lossy())),
            "move or delete it",
        ))
    }

    /// Whether a file below `subdirectory` lies inside the output directory.
    pub(super) fn has_subdirectory(&self, subdirectory: &str) -> bool {
        fs::symlink_metadata(self.path.join(subdirectory)).is_ok_and(|metadata| metadata.is_dir())
    }
}

/// Returns the checksum and the manifest of the `results.json` in `directory`, which must be
/// `plan`'s.
fn load_manifest(directory: &Path, plan: &PlanFile) -> Result<Option<(String, Manifest)>, Fault> {
    let stored =
        read_results_file(directory).map_err(|error| describe_write_error(directory, &error))?;
    let Some(text) = stored else { return Ok(None) };
    let path = directory.join(results::FILE);
    let quoted_path = quote_name(path.to_string_lossy());
    let Some(manifest) = Manifest::parse(&text).filter(|manifest| manifest.format <= FORMAT) else {
        reject_newer_format(&text, &path, FORMAT)?;
        let message = format!("{quoted_path} is damaged, or was not written by factorplan");
        return Err(describe_conflict(
            message,
            "restore it, delete the old outputs",
        ));
    };
    if !plan.has_file_name(&manifest.plan) {
        let message = format!(
            "{quoted_path} belongs to the plan {}",
            quote_name(&manifest.plan)
        );
        return Err(describe_conflict(message, "delete that plan's outputs"));
    }
    Ok(Some((compute_text_checksum(&text), manifest)))
}

pub fn describe_conflict(message: String, remedy: &str) -> Fault {
    Fault::new(ErrorCode::OutputTaken, message).with_help(format!(
        "{remedy}, or choose another directory with `--out`"
    ))
}

pub fn describe_write_error(path: &Path, error: &io::Error) -> Fault {
    let message = format!(
        "cannot write {}: {}",
        quote_name(path.to_string_lossy()),
        describe_io_error(error.kind())
    );
    Fault::new(ErrorCode::UnwritableOutput, message).with_help(
        "close any program that has it open, check the free space, or choose another directory \
         with `--out`",
    )
}
