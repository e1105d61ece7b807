//! Expands patterns and directories in arguments, since PowerShell and cmd do not.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::terminal;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::files::pattern::{find_matches, is_pattern};
use crate::i18n::{describe_io_error, quote_name, quote_names};
use crate::plan::PlanFile;

/// Returns the distinct plans that `arguments` name. A directory expands to the plans directly in
/// it.
pub fn expand_plan_paths(arguments: &[PathBuf]) -> Result<Vec<PathBuf>, Faults> {
    let matches =
        Faults::collect_results(arguments.iter().map(|argument| expand_pattern(argument)))?
            .concat();
    let expand_directory = |path: PathBuf| {
        if path.is_dir() {
            list_plans(&path)
        } else {
            Ok(vec![path])
        }
    };
    let plans = Faults::collect_results(matches.into_iter().map(expand_directory))?;
    Ok(plans
        .into_iter()
        .flatten()
        .collect::<IndexSet<_>>()
        .into_iter()
        .collect())
}

/// Returns the path that `argument` names or matches, and rejects a pattern with several matches.
pub fn expand_single_path(argument: &Path) -> Result<PathBuf, Fault> {
    <[PathBuf; 1]>::try_from(expand_pattern(argument)?)
        .map(|[path]| path)
        .map_err(|paths| {
            let matches = quote_names(paths.iter().map(|path| path.to_string_lossy()));
            Fault::new(
                ErrorCode::InvalidValue,
                format!(
                    "{} matches {matches}",
                    quote_name(argument.to_string_lossy())
                ),
            )
            .with_help("name one of them")
        })
}

/// An existing path, or one without `*` or `?`, expands to itself.
fn expand_pattern(argument: &Path) -> Result<Vec<PathBuf>, Fault> {
    let text = argument.to_string_lossy();
    if argument.exists() || !is_pattern(&text) {
        return Ok(vec![argument.to_owned()]);
    }
    let paths = find_matches(Path::new(""), argument);
    if paths.is_empty() {
        let fault = Fault::new(
            ErrorCode::NoMatch,
            format!("no file matches {}", quote_name(&text)),
        );
        return Err(
            fault.with_help("check the pattern, and the directory that the command runs in")
        );
    }
    Ok(paths)
}

fn list_plans(directory: &Path) -> Result<Vec<PathBuf>, Fault> {
    let quoted_path = quote_name(directory.to_string_lossy());
    let entries = directory.read_dir().map_err(|error| {
        Fault::new(
            ErrorCode::PlanFile,
            format!(
                "cannot read {quoted_path}: {}",
                describe_io_error(error.kind())
            ),
        )
        .with_help("check the directory's permissions")
    })?;
    let visible = entries
        .flatten()
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths = Vec::from_iter(visible.map(|entry| entry.path()));
    paths.retain(|path| path.is_file() && PlanFile::detect_syntax(path).is_ok());
    paths.sort_unstable();
    paths.retain(|path| {
        let is_other_file =
            PlanFile::read(path).is_ok_and(|file| file.is_unrelated_configuration());
        if is_other_file {
            terminal::print_status(
                "Skipped",
                &format!("{}: it has no `data` or `analysis`", path.display()),
            );
        }
        !is_other_file
    });
    if paths.is_empty() {
        return Err(Fault::new(
            ErrorCode::NoMatch,
            format!("the directory {quoted_path} contains no plan"),
        )
        .with_help(
            "name the directory that contains the `.toml` or `.yaml` files; subdirectories are \
             not searched",
        ));
    }
    Ok(paths)
}
