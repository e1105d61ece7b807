//! The command line: the only module that prints and exits.

mod allocator;
mod check;
mod diff;
mod explain;
mod init;
mod message;
mod paths;
mod plans;
mod reading;
mod run;
mod score;
mod templates;
mod terminal;
mod verify;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

pub use allocator::ReportingAllocator;
use clap::{CommandFactory, Parser, Subcommand};
use message::MessageFormat;

use crate::analysis::registry::list_schemas;
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::versioned_json;
use crate::plan::{Plan, reference};
use crate::results::Results;
use crate::results::reference::write_results_reference;
use crate::saved_model::Model;

/// Factor analysis, correspondence analysis, MCA and PCA, from a plan file to a report.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  factorplan init survey.xlsx\n  factorplan run survey.toml --open"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How to write errors, warnings and other messages to standard error
    #[arg(
        long,
        global = true,
        value_enum,
        value_name = "FORMAT",
        default_value_t,
        display_order = 100
    )]
    message_format: MessageFormat,
}

#[derive(Subcommand)]
enum Command {
    /// Write a starter plan for a data file
    #[command(after_help = "Example:\n  factorplan init survey.xlsx")]
    Init(init::Options),
    /// Check a plan, run its analyses and write the report
    #[command(after_help = "Example:\n  factorplan run survey.toml --out results")]
    Run(run::Options),
    /// Check a plan and its data, and print it with every default filled in
    #[command(after_help = "Example:\n  factorplan check survey.toml")]
    Check {
        /// Plan files in TOML or YAML, patterns such as plans/*.toml, or directories of plans
        #[arg(required = true, value_name = "PLAN")]
        plans: Vec<PathBuf>,
    },
    /// Run a plan again, compare with its stored results, and write nothing
    #[command(after_help = "Example:\n  factorplan verify plans/*.toml --message-format github")]
    Verify(verify::Options),
    /// Compare the findings of two results
    #[command(after_help = "Example:\n  factorplan diff last-year/results.json \
                            reports/survey/results.json")]
    Diff(diff::Options),
    /// Score the rows of a data file with a saved model
    #[command(
        after_help = "Example:\n  factorplan score reports/survey/traits.model.json wave-2.csv \
                      --out scores.csv"
    )]
    Score(score::Options),
    /// Explain an error or warning code
    #[command(after_help = "Example:\n  factorplan explain heywood")]
    Explain {
        /// The code in brackets in the message; omit it to list all codes
        code: Option<String>,
    },
    /// Write the report's templates and style sheet, to customise them
    #[command(after_help = "Example:\n  factorplan templates house-style")]
    Templates {
        /// The output directory
        #[arg(default_value = "templates")]
        directory: PathBuf,
    },
    /// Print a shell completion script
    #[command(after_help = "Example:\n  factorplan completions bash >> ~/.bashrc")]
    Completions {
        /// The shell to generate the script for
        shell: clap_complete::Shell,
    },
    /// Print the JSON Schema of plans, for editors, or of a stored file
    #[command(after_help = "Example:\n  factorplan schema > plan.schema.json")]
    Schema {
        /// The kind of file [default: plan]
        file: Option<SchemaKind>,
        /// Print a reference page in Markdown, of the plan's keys or of the results
        #[arg(long)]
        markdown: bool,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchemaKind {
    Plan,
    Results,
    Model,
}

/// The exit status of a command. With several plans, it is the maximum of theirs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// An expectation failed, or results differ.
    Failure = 1,
    /// The input was invalid, or an output could not be written.
    Error = 2,
}

/// Parses the process's arguments and runs the command.
pub fn main() -> ExitCode {
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::data::panic_is_expected() {
            default_hook(panic);
        }
    }));
    let status = match Arguments::try_parse() {
        Ok(arguments) => dispatch_command(arguments),
        Err(error) if error.use_stderr() => error.exit(),
        Err(help_or_version) => {
            terminal::record_stdout_result(help_or_version.print());
            Status::Success
        }
    };
    ExitCode::from(status.max(terminal::check_stdout()) as u8)
}

fn dispatch_command(arguments: Arguments) -> Status {
    terminal::set_message_format(arguments.message_format);
    match arguments.command {
        Command::Init(options) => init::run_command(&options),
        Command::Explain { code } => explain::run_command(code.as_deref()),
        Command::Templates { directory } => templates::run_command(&directory),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "factorplan", &mut script);
            terminal::print_result(&String::from_utf8_lossy(&script));
            Status::Success
        }
        Command::Score(options) => score::run_command(&options),
        Command::Run(options) => run::run_command(&options),
        Command::Check { plans } => check::run_command(&plans),
        Command::Verify(options) => verify::run_command(&options),
        Command::Diff(options) => diff::run_command(&options),
        Command::Schema { file, markdown } => {
            terminal::print_result(&match file.unwrap_or(SchemaKind::Plan) {
                SchemaKind::Plan if markdown => reference::write_plan_reference(),
                SchemaKind::Plan => Plan::format_schema(),
                SchemaKind::Results if markdown => write_results_reference(list_schemas()),
                SchemaKind::Model if markdown => {
                    let error = Fault::new(ErrorCode::Conflict, "a model has no reference page");
                    return terminal::report_errors(
                        &[error.with_help("remove `--markdown`")],
                        None,
                    );
                }
                SchemaKind::Results => versioned_json::format_schema::<Results>(),
                SchemaKind::Model => versioned_json::format_schema::<Model>(),
            });
            Status::Success
        }
    }
}
