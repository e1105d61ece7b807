//! Expands the command's arguments to data files, and chooses the path of their plan.

use std::path::{Component, Path, PathBuf};

use serde_json::Value as Json;

use crate::data::list_data_files;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::quote_name;
use crate::plan::PlanFile;

const DATA_EXTENSIONS: [&str; 14] = [
    "csv", "tsv", "dat", "xlsx", "xlsm", "xlsb", "xls", "ods", "sav", "zsav", "dta", "parquet",
    "gz", "zip",
];

pub struct Inputs {
    /// Files and `*` patterns, as the plan's `path` will list them.
    entries: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl Inputs {
    /// Expands patterns and directories, since PowerShell and cmd pass them on as typed.
    pub fn from_arguments(arguments: &[PathBuf]) -> Result<Self, Fault> {
        let mut inputs = Self {
            entries: Vec::new(),
            files: Vec::new(),
        };
        let match_pattern = |pattern: &Path| -> Result<Vec<PathBuf>, Fault> {
            let files = list_data_files(
                Path::new(""),
                &[pattern.to_string_lossy().into_owned().into()],
            );
            let files = files.map_err(|fault| {
                fault.with_help("check the pattern, and the directory that the command runs in")
            })?;
            Ok(files.into_iter().map(|file| file.value).collect())
        };
        for argument in arguments {
            let text = argument.to_string_lossy();
            let is_pattern = !argument.exists() && text.contains(['*', '?']);
            let files = if argument.is_dir() {
                let has_data_extension = |file: &PathBuf| {
                    DATA_EXTENSIONS
                        .iter()
                        .any(|known| has_extension(file, known))
                };
                match_pattern(&argument.join("*"))?
                    .into_iter()
                    .filter(has_data_extension)
                    .collect()
            } else if is_pattern && text.contains('?') {
                // A plan's patterns have only `*`, so these files are listed one by one.
                let escaped: String = text
                    .replace('\\', "/")
                    .chars()
                    .map(|c| {
                        if matches!(c, '[' | ']') {
                            format!("[{c}]")
                        } else {
                            c.into()
                        }
                    })
                    .collect();
                let pattern = glob::Pattern::new(&escaped).ok();
                let files = match_pattern(Path::new(&text.replace('?', "*").replace("**", "*")))?
                    .into_iter();
                files
                    .filter(|file| {
                        pattern
                            .as_ref()
                            .is_some_and(|pattern| pattern.matches_path(file))
                    })
                    .collect()
            } else if is_pattern {
                inputs.entries.push(text.replace('\\', "/").into());
                inputs.files.extend(match_pattern(argument)?);
                continue;
            } else if PlanFile::detect_syntax(argument).is_ok() {
                let fault = Fault::new(
                    ErrorCode::UnknownFormat,
                    format!("{} is a plan, not data", quote_name(text)),
                );
                return Err(fault.with_help("give `init` the data file, and give `run` the plan"));
            } else {
                vec![argument.clone()]
            };
            if files.is_empty() {
                return Err(Fault::new(
                    ErrorCode::UnreadableData,
                    format!("no data file matches {}", quote_name(text)),
                )
                .with_help("name the files, or use a pattern such as `waves/*.csv`"));
            }
            inputs.entries.extend(files.iter().cloned());
            inputs.files.extend(files);
        }
        Ok(inputs)
    }

    /// Returns the data file's path with the extension `.toml`. For several files, the name is
    /// their common prefix.
    pub fn get_default_plan_path(&self) -> PathBuf {
        let strip_archive_extension = |file: &PathBuf| {
            if has_extension(file, "gz") || has_extension(file, "zip") {
                file.with_extension("")
            } else {
                file.clone()
            }
        };
        let [first, others @ ..] = &self.files[..] else {
            return PathBuf::new();
        };
        if others.is_empty() {
            return strip_archive_extension(first).with_extension("toml");
        }
        let get_stem = |file: &PathBuf| {
            strip_archive_extension(file)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let mut stem = get_stem(first);
        let other_stems = others.iter().map(get_stem).collect::<Vec<_>>();
        // Whole words and numbers are removed, so that `jan` and `jun` leave no `j`.
        while !other_stems.iter().all(|other| other.starts_with(&stem)) {
            let is_digit = stem.ends_with(|c: char| c.is_ascii_digit());
            stem.pop();
            stem.truncate(
                stem.trim_end_matches(|c: char| {
                    if is_digit {
                        c.is_ascii_digit()
                    } else {
                        c.is_alphabetic()
                    }
                })
                .len(),
            );
        }
        let stem = Some(stem.trim_end_matches(|c: char| !c.is_alphanumeric()))
            .filter(|stem| stem.chars().count() > 1)
            .unwrap_or("stacked");
        let directory = first
            .ancestors()
            .skip(1)
            .find(|directory| others.iter().all(|other| other.starts_with(directory)));
        directory
            .unwrap_or(Path::new(""))
            .join(format!("{stem}.toml"))
    }

    /// The value of the plan's `path`.
    pub fn format_path_value(&self, plan_path: &Path) -> Json {
        match &self.entries[..] {
            [entry] => format_relative_path(entry, plan_path).into(),
            entries => entries
                .iter()
                .map(|entry| format_relative_path(entry, plan_path))
                .collect(),
        }
    }

    /// Each file's path from the plan, or none where one file is named by itself.
    pub fn list_stacked_paths(&self, plan_path: &Path) -> Vec<String> {
        let is_stack = self.files.len() > 1 || self.entries != self.files;
        self.files
            .iter()
            .filter(|_| is_stack)
            .map(|file| format_relative_path(file, plan_path))
            .collect()
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// The path from the plan's directory to the data, with `/` on every system; the absolute path if
/// they share no directory.
fn format_relative_path(data: &Path, plan: &Path) -> String {
    // Part of a pattern does not exist, so only its nearest existing ancestor can be made
    // canonical.
    let resolve_parent = |path: &Path| {
        let parent = std::path::absolute(path)
            .unwrap_or_default()
            .parent()
            .map(Path::to_owned)
            .unwrap_or_default();
        let resolve_ancestor = |ancestor: &Path| {
            Some(
                ancestor
                    .canonicalize()
                    .ok()?
                    .join(parent.strip_prefix(ancestor).ok()?),
            )
        };
        parent
            .ancestors()
            .find_map(resolve_ancestor)
            .unwrap_or_else(|| parent.clone())
    };
    let (from, to) = (
        resolve_parent(plan),
        resolve_parent(data).join(data.file_name().unwrap_or_default()),
    );
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(a, b)| a == b)
        .count();
    if shared == 0 {
        return std::path::absolute(data)
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
    }
    let steps = from
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(to.components().skip(shared));
    steps
        .map(|step| step.as_os_str().to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
