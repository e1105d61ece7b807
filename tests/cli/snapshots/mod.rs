//! Compares outputs with the files in `examples/reports` and `tests/snapshots`. `.ci/generate`
//! rewrites both.

mod comparison;
mod keys;
mod pipelines;

use std::fs;
use std::path::Path;

use crate::support::resolve_repository_path;

#[track_caller]
fn read_text(path: &Path) -> String {
    let text = fs::read_to_string(path)
        .unwrap_or_else(|error| panic!("{}: {error}; run .ci/generate", path.display()));
    text.replace("\r\n", "\n")
}

/// Returns the text of `tests/snapshots/<name>`. If `UPDATE_SNAPSHOTS` is set, writes `actual` to
/// that file first.
#[track_caller]
fn load_snapshot(name: &str, actual: &str) -> String {
    let path = resolve_repository_path("tests/snapshots").join(name);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, actual).unwrap();
    }
    read_text(&path)
}
