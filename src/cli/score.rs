//! The `score` command.

use std::path::PathBuf;

use super::paths::expand_single_path;
use super::reading::{ReadOptions, rewrite_fault_help, rewrite_warning_advice};
use super::{Status, terminal};
use crate::diagnostic::Fault;
use crate::engine::ScoreOptions;
use crate::files::text::normalize_text;
use crate::i18n::format_count;

#[derive(clap::Args)]
pub struct Options {
    /// A file that `save_model = true` wrote
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// The data file to score, in any format that a plan can read
    data: PathBuf,
    /// The output file; an existing one is replaced only if it has the same columns
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    /// The id column [default: the fitted plan's, or else row numbers]
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// Additional missing-value codes, such as 99,-9
    #[arg(
        long,
        value_name = "CODES",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    missing_codes: Vec<String>,
    /// Codes such as 99 that are valid responses
    #[arg(
        long,
        value_name = "CODES",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    not_missing: Vec<String>,
    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run_command(options: &Options) -> Status {
    let score_options = ScoreOptions {
        id: options
            .id
            .as_deref()
            .map(|id| normalize_text(id).into_owned()),
        missing_codes: options.missing_codes.clone(),
        not_missing: options.not_missing.clone(),
        reading: options.reading.to_data_keys(),
    };
    let result = terminal::with_progress(|progress| {
        crate::output::score(
            &expand_single_path(&options.model)?,
            &options.data,
            &options.out,
            &score_options,
            progress,
        )
    });
    match result {
        Ok(scored) => {
            for warning in &scored.warnings {
                terminal::print_warning(None, None, &rewrite_warning_advice(warning));
            }
            terminal::print_status(
                "Wrote",
                &format!(
                    "{}: {}",
                    options.out.display(),
                    format_count(scored.rows, "row")
                ),
            );
            Status::Success
        }
        Err(faults) => {
            let convert_help = |fault: &Fault| rewrite_fault_help(fault, "score");
            terminal::report_errors(&faults.iter().map(convert_help).collect::<Vec<_>>(), None)
        }
    }
}
