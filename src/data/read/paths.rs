//! Expands the plan's `path` to a list of files.

use std::path::{Path, PathBuf};

use crate::config::spanned::{Name, Spanned};
use crate::data::limits::FILES;
use crate::diagnostic::{ErrorCode, Fault, suggest_closest};
use crate::files::pattern::{find_matches, is_pattern};
use crate::i18n::quote_name;

/// Returns each file with the span of its entry in `entries`. The matches of a pattern are in
/// natural sort order.
pub fn list_data_files(directory: &Path, entries: &[Name]) -> Result<Vec<Spanned<PathBuf>>, Fault> {
    let mut files = Vec::new();
    let mut seen = foldhash::HashSet::default();
    for entry in entries {
        for path in expand_entry(directory, entry).map_err(|fault| fault.with_span(entry.span))? {
            if entries.len() > 1
                && !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))
            {
                let fault = Fault::new(
                    ErrorCode::Conflict,
                    format!("{} is in `path` twice", quote_name(path.to_string_lossy())),
                );
                return Err(fault
                    .with_span(entry.span)
                    .with_help("list it once, or its rows would count twice"));
            }
            files.push(entry.with_value(path));
        }
        FILES
            .check_amount("`path`", files.len())
            .map_err(|fault| fault.with_span(entry.span))?;
    }
    Ok(files)
}

/// A file with exactly the name `entry` takes precedence over any other match.
fn expand_entry(directory: &Path, entry: &str) -> Result<Vec<PathBuf>, Fault> {
    // A plan may come from Windows.
    let portable = entry.replace('\\', "/");
    if let Some(path) = [entry, &portable]
        .into_iter()
        .map(|path| directory.join(path))
        .find(|path| path.exists())
    {
        return Ok(vec![path]);
    }
    let mut paths = find_matches(directory, Path::new(&portable));
    if !is_pattern(entry) {
        return if paths.len() == 1 {
            Ok(paths)
        } else {
            Err(build_not_found_fault(&directory.join(&portable)))
        };
    }
    paths.retain(|path| path.is_file() && may_be_data(path));
    if paths.is_empty() {
        let fault = Fault::new(
            ErrorCode::UnreadableData,
            format!("no file matches {}", quote_name(entry)),
        );
        return Err(fault.with_help("a pattern is relative to the plan's directory"));
    }
    Ok(paths)
}

/// Whether `path` is neither a plan nor the lock file of an open Excel workbook.
fn may_be_data(path: &Path) -> bool {
    let file = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    !file.starts_with("~$")
        && ![".toml", ".yaml", ".yml", ".schema.json"]
            .iter()
            .any(|extension| file.ends_with(extension))
}

fn build_not_found_fault(path: &Path) -> Fault {
    let directory = path
        .parent()
        .filter(|directory| !directory.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let entries = directory
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .take(FILES.max)
        .map(|entry| entry.path());
    let mut files: Vec<String> = entries
        .filter(|path| may_be_data(path))
        .filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
        .collect();
    files.sort_unstable();
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    // Windows and macOS hide file extensions, so users omit them.
    let with_extension = files
        .iter()
        .find(|file| file.starts_with(&format!("{file_name}.")));
    let help = with_extension.map(|file| format!("did you mean {}?", quote_name(file)));
    let help = help.or_else(|| suggest_closest(&file_name, files.iter().map(String::as_str)));
    Fault::new(
        ErrorCode::UnreadableData,
        format!(
            "cannot read {}: there is no such file",
            quote_name(path.to_string_lossy())
        ),
    )
    .with_help(help.unwrap_or_else(|| "`path` is relative to the plan's directory".to_owned()))
}
