//! Expands path patterns, for a plan's `path` and for command-line arguments.
//!
//! Names match whatever their case or accent composition, as on macOS and Windows, so that a
//! pattern selects the same files on every system.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use glob::Pattern;
use unicode_normalization::UnicodeNormalization;

/// Whether `text` has a wildcard. Brackets are not special, since exports often have them in their
/// names.
pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?'])
}

/// Returns the paths that `pattern`, relative to `directory`, matches, with `wave-2` before
/// `wave-10`.
pub fn find_matches(directory: &Path, pattern: &Path) -> Vec<PathBuf> {
    let mut paths = vec![directory.to_owned()];
    for component in pattern.components() {
        paths = paths
            .iter()
            .flat_map(|parent| match_component(parent, component.as_os_str()))
            .collect();
    }
    paths.sort_by_cached_key(|path| (build_sort_key(path), path.clone()));
    paths.dedup();
    paths
}

/// Returns the paths under `parent` that one component of a pattern matches. `**` matches any depth
/// of directories, and an entry with exactly the name `component` takes precedence.
fn match_component(parent: &Path, component: &OsStr) -> Vec<PathBuf> {
    let text = fold_name(component);
    let exact = parent.join(component);
    if !text.contains('*') && exact.exists() {
        return vec![exact];
    }
    let is_recursive = text == "**";
    let Ok(pattern) = Pattern::new(&text.replace('[', "[[]")) else {
        return Vec::new();
    };
    let mut matches = if is_recursive {
        vec![parent.to_owned()]
    } else {
        Vec::new()
    };
    let directory = if parent.as_os_str().is_empty() {
        Path::new(".")
    } else {
        parent
    };
    for entry in directory.read_dir().into_iter().flatten().flatten() {
        let file_name = fold_name(&entry.file_name());
        let path = parent.join(entry.file_name());
        if file_name.starts_with('.') && !text.starts_with('.') {
            continue;
        }
        if !is_recursive {
            if pattern.matches(&file_name) {
                matches.push(path);
            }
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            matches.extend(match_component(&path, component));
        }
    }
    matches
}

fn fold_name(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase().nfc().collect()
}

/// A run of digits sorts by its length first, and so by its value.
fn build_sort_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let text: String = path.to_string_lossy().nfc().collect();
    let runs = text
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| {
        (
            if run[0].is_ascii_digit() {
                run.len()
            } else {
                0
            },
            run.to_vec(),
        )
    })
    .collect()
}
