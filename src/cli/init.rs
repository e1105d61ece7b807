use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::reading::{ReadOptions, rewrite_fault_help, rewrite_warning_advice};
use super::{Status, terminal};
use crate::diagnostic::{ErrorCode, Fault, Faults, Warning, WarningCode};
use crate::engine::Checked;
use crate::engine::init::{
    AnalysisKind, Inputs, Proposal, SCHEMA_FILE, propose_plan, quote_shell_word,
};
use crate::files::atomic::write_new_file;
use crate::i18n::{describe_io_error, quote_name};
use crate::plan::{Plan, PlanFile};
use crate::progress::Progress;

/// A CFA or clusters can fail where `check` passes, so on up to this many rows their plan is run
/// before it is written.
const MAX_TRIAL_ROWS: usize = 20_000;

#[derive(clap::Args)]
pub struct Options {
    /// The data file: CSV or other text, Excel, OpenDocument, SPSS, Stata or Parquet. Several
    /// files, a pattern such as "wave-*.csv" or a directory are stacked
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The analysis to plan [default: those that suit the columns]
    #[arg(long, ignore_case = true)]
    kind: Option<AnalysisKind>,
    /// The plan to write, ending in .toml or .yaml [default: the data's name with .toml, beside it]
    #[arg(long, value_name = "PLAN")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run_command(options: &Options) -> Status {
    let (proposal, check_result) =
        match terminal::with_progress(|progress: &dyn Progress| write_plan(options, progress)) {
            Ok(written) => written,
            Err(faults) => {
                return terminal::report_errors(
                    &faults
                        .iter()
                        .map(|fault| rewrite_fault_help(fault, "init"))
                        .collect::<Vec<_>>(),
                    None,
                );
            }
        };
    for warning in check_result
        .iter()
        .flatten()
        .filter(|warning| warning.code == WarningCode::GuessedEncoding)
    {
        terminal::print_warning(None, None, &rewrite_warning_advice(warning));
    }
    for finding in &proposal.summary {
        terminal::print_status("Planned", finding);
    }
    let path = proposal.plan.path.to_string_lossy();
    terminal::print_status("Wrote", &path);
    for question in &proposal.questions {
        terminal::print_status("Decide", question);
    }
    let command = format!("factorplan run {} --open", quote_shell_word(&path));
    if let Err(faults) = check_result {
        terminal::print_errors(&faults, Some(&proposal.plan));
        terminal::print_status(
            "Next",
            &format!("correct what is said above, and then type: {command}"),
        );
        return Status::Error;
    }
    terminal::print_status("Next", &format!("read it, and then type: {command}"));
    Status::Success
}

/// Writes the plan, and returns it with the data's warnings or with the errors that the user must
/// still correct.
fn write_plan(
    options: &Options,
    progress: &dyn Progress,
) -> Result<(Proposal, Result<Vec<Warning>, Faults>), Faults> {
    let inputs = Inputs::from_arguments(&options.data)?;
    let path = options
        .out
        .clone()
        .unwrap_or_else(|| inputs.get_default_plan_path());
    let syntax = PlanFile::detect_syntax(&path)?;
    validate_plan_path(&path)?;
    let proposal = propose_plan(
        &inputs,
        &path,
        syntax,
        options.kind,
        options.reading.to_data_keys(),
        progress,
    )?;
    let check_result = Checked::new(&proposal.plan, progress).and_then(|checked| {
        let warnings = checked.warnings().to_vec();
        if matches!(
            options.kind,
            Some(AnalysisKind::Cfa | AnalysisKind::Cluster)
        ) && checked.rows().1 <= MAX_TRIAL_ROWS
        {
            checked.run(progress)?;
        }
        Ok(warnings)
    });
    // A row of totals would have misled the choice of analyses too.
    if let Some(summary) = check_result.as_ref().err().and_then(|faults| {
        faults
            .iter()
            .find(|fault| fault.code == ErrorCode::SummaryRow)
    }) {
        return Err(summary.clone().into());
    }
    save_plan(&proposal.plan)?;
    Ok((proposal, check_result))
}

/// Rejects a `path` that exists or whose directory does not, before any data is read.
fn validate_plan_path(path: &Path) -> Result<(), Fault> {
    if path.symlink_metadata().is_ok() {
        return Err(describe_write_error(path, ErrorKind::AlreadyExists));
    }
    if path
        .parent()
        .is_some_and(|directory| !Path::new(".").join(directory).is_dir())
    {
        return Err(describe_write_error(path, ErrorKind::NotFound));
    }
    Ok(())
}

/// Writes the schema, and then the plan, which must be new. A failure therefore leaves no plan
/// behind.
fn save_plan(plan: &PlanFile) -> Result<(), Fault> {
    let path = &plan.path;
    let schema_path = plan.folder().join(SCHEMA_FILE);
    let schema = Plan::format_schema();
    let is_outdated =
        |text: String| text.contains("\"title\": \"factorplan plan\"") && text != schema;
    if std::fs::read_to_string(&schema_path).is_ok_and(is_outdated) {
        std::fs::remove_file(&schema_path)
            .map_err(|error| describe_write_error(&schema_path, error.kind()))?;
    }
    if schema_path.symlink_metadata().is_err()
        && let Err(error) = write_new_file(&schema_path, schema.as_bytes())
        && error.kind() != ErrorKind::AlreadyExists
    {
        return Err(describe_write_error(&schema_path, error.kind()));
    }
    write_new_file(path, plan.text.as_bytes())
        .map_err(|error| describe_write_error(path, error.kind()))
}

fn describe_write_error(path: &Path, cause: ErrorKind) -> Fault {
    let path = quote_name(path.to_string_lossy());
    let cause = match cause {
        ErrorKind::AlreadyExists => {
            let help = "`init` never overwrites a plan: run this one, or write another with \
                        `--out another.toml`";
            return Fault::new(ErrorCode::PlanExists, format!("{path} already exists"))
                .with_help(help);
        }
        ErrorKind::NotFound => "its directory does not exist".to_owned(),
        _ => describe_io_error(cause),
    };
    Fault::new(
        ErrorCode::UnwritableOutput,
        format!("cannot write {path}: {cause}"),
    )
    .with_help(
        "use `--out` to choose a directory that exists, has free space and that you may write to",
    )
}
