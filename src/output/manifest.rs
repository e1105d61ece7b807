//! The record of the files that a plan's earlier runs wrote, and of what they contained.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

use serde::Deserialize;

use crate::files::text;
use crate::i18n::fold_file_name;
use crate::results;

pub const MODEL_SUFFIX: &str = ".model.json";
pub const SCORES_DIRECTORY: &str = "scores";
pub const SCORES_GITIGNORE: &str = "scores/.gitignore";
pub const SUBDIRECTORIES: [&str; 3] = ["figures", SCORES_DIRECTORY, "tables"];
const GITIGNORE_HEADER: &str = "# Scores belong to individual people, so git ignores them.";

/// Checksums by path, relative to the output directory.
pub type Checksums = BTreeMap<String, String>;

/// The keys of `results.json` that describe the directory.
#[derive(Clone, Deserialize)]
pub struct Manifest {
    #[serde(default)]
    pub format: u32,
    pub plan: String,
    files: Vec<String>,
    /// Version 0.1.0 stored none.
    #[serde(default)]
    checksums: Checksums,
}

impl Manifest {
    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }
}

/// How a file on disk compares with what the plan wrote under its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileState {
    Unchanged,
    Modified,
    /// Listed without a checksum.
    Unverifiable,
    Unlisted,
}

/// Each listed file with its recorded checksums. After an interrupted run or a `git pull`, a file
/// can have several.
#[derive(Default)]
pub struct Inventory(BTreeMap<String, Vec<String>>);

impl Inventory {
    pub fn add_manifest(&mut self, manifest: &Manifest) {
        for file in &manifest.files {
            self.add_file(file, manifest.checksums.get(file).map(String::as_str));
        }
    }

    /// Git ignores score files, so after a pull they match their `.gitignore` and not
    /// `results.json`.
    pub fn add_scores_gitignore(&mut self, text: &str) {
        for (checksum, file) in text.lines().filter_map(parse_gitignore_entry) {
            self.add_file(file, Some(checksum));
        }
    }

    fn add_file(&mut self, file: &str, checksum: Option<&str>) {
        if is_output_name(file) {
            let checksums = self.0.entry(file.to_owned()).or_default();
            if let Some(checksum) = checksum {
                checksums.push(checksum.to_owned());
            }
        }
    }

    pub fn list_files(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Names are compared as by a file system that ignores case and accent composition.
    pub fn get_state(&self, file: &str, checksum: &str) -> FileState {
        let folded = fold_file_name(file);
        let entries = Vec::from_iter(
            self.0
                .iter()
                .filter(|(listed, _)| fold_file_name(listed) == folded),
        );
        if entries.is_empty() {
            FileState::Unlisted
        } else if entries
            .iter()
            .any(|(_, recorded)| recorded.iter().any(|recorded| recorded == checksum))
        {
            FileState::Unchanged
        } else if entries.iter().all(|(_, recorded)| recorded.is_empty()) {
            FileState::Unverifiable
        } else {
            FileState::Modified
        }
    }
}

/// The text of `scores/.gitignore`, which lists the checksums of the score files in comments.
pub fn format_scores_gitignore(checksums: &Checksums) -> String {
    let entries = checksums.iter().filter(|(file, _)| is_score_file(file));
    let entries: String = entries
        .map(|(file, checksum)| format!("# {checksum} {file}\n"))
        .collect();
    format!("{GITIGNORE_HEADER}\n{entries}*\n")
}

/// Whether `scores/.gitignore` holds only lines that a run writes.
pub fn is_generated_gitignore(text: &str) -> bool {
    text.lines().all(|line| {
        [GITIGNORE_HEADER, "*"].contains(&line) || parse_gitignore_entry(line).is_some()
    })
}

fn parse_gitignore_entry(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("# ")?
        .split_once(' ')
        .filter(|(_, file)| is_score_file(file))
}

pub fn is_score_file(file: &str) -> bool {
    file.split_once('/')
        .is_some_and(|(directory, _)| directory == SCORES_DIRECTORY)
        && file.ends_with(".csv")
}

/// Whether a run could have written this name, so that an edited list reaches no other file. The
/// two files that hold the checksums have none of their own.
fn is_output_name(file: &str) -> bool {
    match file.split_once('/') {
        _ if file.contains(['\\', ':']) => false,
        Some((directory, name)) => {
            SUBDIRECTORIES.contains(&directory)
                && !name.contains('/')
                && (name.ends_with(".svg") || name.ends_with(".csv"))
        }
        None => {
            ["report.html", "report.md", "report.docx", "tables.xlsx"].contains(&file)
                || file.ends_with(MODEL_SUFFIX)
        }
    }
}

/// Returns `None` if the directory has no `results.json`.
pub fn read_results_file(directory: &Path) -> io::Result<Option<String>> {
    match File::open(directory.join(results::FILE)).and_then(text::read_to_string) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
