//! The `templates` command.

use std::path::Path;
use std::{fs, io};

use super::{Status, terminal};
use crate::config::listing::format_inline;
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::atomic::write_new_file;
use crate::i18n::{describe_io_error, quote_name, quote_names};
use crate::render::BUILT_IN_ASSETS;

pub fn run_command(directory: &Path) -> Status {
    let quoted_path = quote_name(directory.to_string_lossy());
    let existing_files: Vec<&str> = BUILT_IN_ASSETS
        .iter()
        .map(|asset| asset.file_name)
        .filter(|file| directory.join(file).symlink_metadata().is_ok())
        .collect();
    if !existing_files.is_empty() {
        let fault = Fault::new(
            ErrorCode::OutputTaken,
            format!("{quoted_path} already has {}", quote_names(existing_files)),
        );
        return terminal::report_errors(
            &[fault.with_help("name another directory, as in `factorplan templates fresh`")],
            None,
        );
    }
    if let Err(error) = write_templates(directory) {
        let fault = Fault::new(
            ErrorCode::UnwritableOutput,
            format!(
                "cannot write to {quoted_path}: {}",
                describe_io_error(error.kind())
            ),
        );
        return terminal::report_errors(
            &[fault.with_help("check the free space, or name another directory")],
            None,
        );
    }
    terminal::print_status(
        "Wrote",
        &format!("the templates to {quoted_path}; name those that you change in the plan:"),
    );
    terminal::print_result("[report]\n");
    for asset in BUILT_IN_ASSETS {
        let path = directory
            .join(asset.file_name)
            .to_string_lossy()
            .into_owned();
        terminal::print_result(&format!(
            "{} = {}\n",
            asset.key,
            format_inline(&path.into())
        ));
    }
    Status::Success
}

/// Writes all the files or none, so that the command can be repeated after a failure.
fn write_templates(directory: &Path) -> io::Result<()> {
    fs::create_dir_all(directory)?;
    for (index, asset) in BUILT_IN_ASSETS.iter().enumerate() {
        if let Err(error) = write_new_file(&directory.join(asset.file_name), asset.text.as_bytes())
        {
            for written in &BUILT_IN_ASSETS[..index] {
                _ = fs::remove_file(directory.join(written.file_name));
            }
            return Err(error);
        }
    }
    Ok(())
}
