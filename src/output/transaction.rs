//! Replaces the outputs of a plan's last run with those of this one. It deletes only what the plan
//! itself wrote.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::{fs, io};

use super::checksum::compute_file_checksum;
use super::directory::{OutputFolder, describe_conflict, describe_write_error};
use super::manifest::{
    Checksums, FileState, Inventory, SCORES_DIRECTORY, SCORES_GITIGNORE, SUBDIRECTORIES,
    format_scores_gitignore, is_generated_gitignore, is_score_file,
};
use super::staging::{StagedWriter, Staging};
use crate::diagnostic::{ErrorCode, Fault, Warning, WarningCode};
use crate::files::atomic::write_new_file;
use crate::i18n::{format_count, quote_name, quote_names, select_plural};
use crate::plan::PlanFile;
use crate::results;
use crate::results::Results;

const BACKUP_DIRECTORY: &str = "previous-outputs";

/// Holds the directory's lock from before the manifest is read until the last file is renamed.
pub struct Transaction<'a> {
    directory: &'a OutputFolder,
    staging: Staging,
    inventory: Inventory,
    /// The checksums of the staged files.
    checksums: Checksums,
}

/// The action to take on each existing file that is not simply replaced.
#[derive(Default)]
struct CleanupPlan {
    to_delete: Vec<String>,
    to_back_up: Vec<String>,
    /// Modified files that this run no longer writes.
    to_retain: Vec<String>,
}

impl<'a> Transaction<'a> {
    pub fn begin(directory: &'a OutputFolder, plan: &PlanFile) -> Result<Self, Fault> {
        let staging = directory.acquire_staging()?;
        let mut inventory = Inventory::default();
        for manifest in directory
            .read_manifest(plan)?
            .into_iter()
            .chain(staging.read_interrupted_manifests())
        {
            if plan.has_file_name(&manifest.plan) {
                inventory.add_manifest(&manifest);
            }
        }
        let mut transaction = Self {
            directory,
            staging,
            inventory,
            checksums: Checksums::new(),
        };
        if let Some(text) = transaction.read_generated_gitignore() {
            transaction.inventory.add_scores_gitignore(&text);
        }
        Ok(transaction)
    }

    pub fn stage_file(
        &mut self,
        file: &str,
        write_contents: impl FnOnce(&mut StagedWriter) -> io::Result<()>,
    ) -> Result<(), Fault> {
        let checksum = self.try_on_file(file, |_| self.staging.write_file(file, write_contents))?;
        self.checksums.insert(file.to_owned(), checksum);
        Ok(())
    }

    /// Lists the staged files in `results`, and renames them into the directory. `inputs` are the
    /// files that the plan reads. Returns warnings about the earlier files that were kept.
    pub fn commit(
        mut self,
        results: &mut Results,
        inputs: &[PathBuf],
    ) -> Result<Vec<Warning>, Fault> {
        // A score file is never without its `.gitignore`, so that is moved first and deleted last.
        let has_scores = self.checksums.keys().any(|file| is_score_file(file));
        let mut files = Vec::from_iter(has_scores.then(|| SCORES_GITIGNORE.to_owned()));
        files.extend(
            self.checksums
                .keys()
                .cloned()
                .chain([results::FILE.to_owned()]),
        );
        let cleanup = self.plan_cleanup(&files, inputs)?;

        if has_scores {
            let text = format_scores_gitignore(&self.checksums);
            let write_text = |file: &mut StagedWriter| file.write_all(text.as_bytes());
            self.try_on_file(SCORES_GITIGNORE, |_| {
                self.staging.write_file(SCORES_GITIGNORE, write_text)
            })?;
        }
        results.files = files
            .iter()
            .cloned()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        results.checksums = self.checksums.clone();
        self.try_on_file(results::FILE, |_| {
            self.staging
                .write_file(results::FILE, |file| results.write(file))
        })?;

        let backup_warning = self.back_up_files(&cleanup.to_back_up)?;
        for file in &cleanup.to_delete {
            self.try_on_file(file, fs::remove_file)?;
        }
        for file in &files {
            let target = self.directory.path().join(file);
            self.staging
                .move_file(file, &target)
                .map_err(|error| describe_write_error(&target, &error))?;
        }
        self.remove_unused_subdirectories();
        Ok(backup_warning
            .into_iter()
            .chain(self.describe_retained_files(&cleanup.to_retain))
            .collect())
    }

    /// Rejects the run if one of `new_files` would replace an input, or a file that the plan did
    /// not write as it is now.
    fn plan_cleanup(&self, new_files: &[String], inputs: &[PathBuf]) -> Result<CleanupPlan, Fault> {
        for (subdirectory, _) in new_files.iter().filter_map(|file| file.split_once('/')) {
            self.directory.reject_non_directory(subdirectory)?;
        }
        let inputs = Vec::from_iter(inputs.iter().filter_map(|path| path.canonicalize().ok()));
        let new_files = BTreeSet::from_iter(new_files.iter().map(String::as_str));
        let mut cleanup = CleanupPlan::default();
        let mut modified = Vec::new();
        let mut unlisted = Vec::new();
        for file in
            BTreeSet::from_iter(self.inventory.list_files().chain(new_files.iter().copied()))
        {
            let path = self.directory.path().join(file);
            let is_replaced = new_files.contains(file);
            let is_inside = file
                .split_once('/')
                .is_none_or(|(parent, _)| self.directory.has_subdirectory(parent));
            let Some(metadata) = fs::symlink_metadata(&path).ok().filter(|_| is_inside) else {
                continue;
            };
            let is_input = path.canonicalize().is_ok_and(|path| inputs.contains(&path));
            let state = if metadata.is_file() {
                self.get_state(file)?
            } else {
                FileState::Unlisted
            };
            match (state, is_replaced) {
                (_, true) if is_input => {
                    let message = format!(
                        "this plan would replace {}, which it reads",
                        quote_name(file)
                    );
                    return Err(Fault::new(ErrorCode::OutputTaken, message).with_help(
                        "copy that file out of the output directory, and point the plan to the \
                         copy",
                    ));
                }
                _ if is_input => {}
                (FileState::Unchanged, true) | (FileState::Unlisted, false) => {}
                (FileState::Unchanged, false) => cleanup.to_delete.push(file.to_owned()),
                (FileState::Unverifiable, _) => cleanup.to_back_up.push(file.to_owned()),
                (FileState::Modified, false) => cleanup.to_retain.push(file.to_owned()),
                (FileState::Modified, true) => modified.push(file),
                (FileState::Unlisted, true) => unlisted.push(file),
            }
        }
        let quoted_path = quote_name(self.directory.path().to_string_lossy());
        if !unlisted.is_empty() {
            let message = format!(
                "{quoted_path} already has {}, which this plan did not write",
                quote_names(unlisted)
            );
            Err(describe_conflict(
                message,
                "move or delete the conflicting files",
            ))
        } else if !modified.is_empty() {
            let verb = select_plural(modified.len(), "has", "have");
            let message = format!(
                "{} in {quoted_path} {verb} changed since the last run, and this run would \
                 overwrite the changes",
                quote_names(modified)
            );
            Err(describe_conflict(
                message,
                "rename a file to keep its changes, delete it to have it written again",
            ))
        } else {
            Ok(cleanup)
        }
    }

    /// `file` is a regular file.
    fn get_state(&self, file: &str) -> Result<FileState, Fault> {
        Ok(match file {
            // `begin` has checked that it is this plan's.
            results::FILE => FileState::Unchanged,
            SCORES_GITIGNORE if self.read_generated_gitignore().is_some() => FileState::Unchanged,
            SCORES_GITIGNORE => FileState::Modified,
            _ => {
                let checksum =
                    self.try_on_file(file, |_| compute_file_checksum(self.directory.path(), file))?;
                let is_identical = self.checksums.get(file) == Some(&checksum);
                if is_identical {
                    FileState::Unchanged
                } else {
                    self.inventory.get_state(file, &checksum)
                }
            }
        })
    }

    fn read_generated_gitignore(&self) -> Option<String> {
        let path = self.directory.path().join(SCORES_GITIGNORE);
        let is_regular = self.directory.has_subdirectory(SCORES_DIRECTORY)
            && path.symlink_metadata().ok()?.is_file();
        is_regular
            .then(|| fs::read_to_string(path).ok())?
            .filter(|text| is_generated_gitignore(text))
    }

    /// Moves files to a new directory that git ignores, since they may hold edits or
    /// respondent-level data.
    fn back_up_files(&self, files: &[String]) -> Result<Option<Warning>, Fault> {
        if files.is_empty() {
            return Ok(None);
        }
        let root = self.directory.path();
        let mut backup = root.join(BACKUP_DIRECTORY);
        for number in 2.. {
            if backup.symlink_metadata().is_err() {
                break;
            }
            backup = root.join(format!("{BACKUP_DIRECTORY}-{number}"));
        }
        let created = fs::create_dir(&backup)
            .and_then(|()| write_new_file(&backup.join(".gitignore"), b"*\n"));
        created.map_err(|error| describe_write_error(&backup, &error))?;
        // A file system that ignores case can list one file under two names.
        for file in files.iter().filter(|file| root.join(file).exists()) {
            let target = backup.join(file);
            self.try_on_file(file, |source| {
                fs::create_dir_all(target.parent().unwrap_or(&backup))?;
                fs::rename(source, &target)
            })?;
        }
        let message = format!(
            "The earlier outputs had no checksums to show whether they were edited, so {} moved \
             to {}.",
            format_count(files.len(), "file"),
            quote_name(backup.to_string_lossy())
        );
        let advice =
            "Take any edits that you need from that directory, and then delete it. Git ignores it.";
        Ok(Some(Warning::new(
            WarningCode::OutputsKept,
            files.to_vec(),
            message,
            advice,
        )))
    }

    fn describe_retained_files(&self, files: &[String]) -> Option<Warning> {
        let message = format!(
            "This plan no longer writes {}, which changed since the last run and so stayed in {}.",
            quote_names(files),
            quote_name(self.directory.path().to_string_lossy())
        );
        let advice = "No later run updates or deletes such a file. Move or delete it yourself.";
        (!files.is_empty())
            .then(|| Warning::new(WarningCode::OutputsKept, files.to_vec(), message, advice))
    }

    /// The outputs are complete by now, so a directory that cannot be removed is no error.
    fn remove_unused_subdirectories(&self) {
        let root = self.directory.path();
        if self.read_generated_gitignore().is_some()
            && fs::read_dir(root.join(SCORES_DIRECTORY)).is_ok_and(|entries| entries.count() == 1)
        {
            _ = fs::remove_file(root.join(SCORES_GITIGNORE));
        }
        for subdirectory in SUBDIRECTORIES
            .into_iter()
            .filter(|name| self.directory.has_subdirectory(name))
        {
            // This succeeds only on an empty directory.
            _ = fs::remove_dir(root.join(subdirectory));
        }
    }

    /// Calls `operation` with the path of `file` in the output directory, which an error then
    /// names.
    fn try_on_file<T>(
        &self,
        file: &str,
        operation: impl FnOnce(PathBuf) -> io::Result<T>,
    ) -> Result<T, Fault> {
        let path = self.directory.path().join(file);
        operation(path.clone()).map_err(|error| describe_write_error(&path, &error))
    }
}
