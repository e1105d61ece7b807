//! The `run` command.

use std::path::{Path, PathBuf};

use super::plans::{PlanOptions, report_expectations};
use super::watch::watch_plans;
use super::{Status, terminal};
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::engine::{Checked, Run};
use crate::i18n::quote_name;
use crate::output::OutputFolder;
use crate::plan::PlanFile;
use crate::progress::Progress;
use crate::results;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    plans: PlanOptions,
    /// Open the report in the browser
    #[arg(long)]
    open: bool,
    /// Run again whenever the plan or its data is saved, until Ctrl+C
    #[arg(long)]
    watch: bool,
}

pub fn run_command(options: &Options) -> Status {
    // With `--watch`, each report is opened once, and a reload shows later runs.
    let mut opened_reports = Vec::new();
    let mut run_plans = || {
        options.plans.for_each_plan(|plan, directory| {
            let (report, status) = run_plan(plan, directory)?;
            if options.open && !opened_reports.contains(&report) {
                open_report(&report);
                opened_reports.push(report);
            }
            Ok(status)
        })
    };
    options.plans.with_thread_pool(|| {
        if !options.watch {
            return run_plans();
        }
        match options.plans.expand_paths() {
            Ok(paths) => watch_plans(&paths, || _ = run_plans()),
            Err(faults) => terminal::report_errors(&faults, None),
        }
    })
}

/// The report is already written, so a browser that fails to start causes only a warning.
fn open_report(report: &Path) {
    if open::that_detached(std::path::absolute(report).unwrap_or_else(|_| report.to_owned()))
        .is_err()
    {
        let message = format!(
            "no program could be started to show {}",
            quote_name(report.to_string_lossy())
        );
        terminal::print_warning(
            None,
            None,
            &Warning::new(
                WarningCode::NotOpened,
                Vec::new(),
                message,
                "Find the file and double-click it.",
            ),
        );
    }
}

/// Returns the path of the main report, and the status of the expectations.
fn run_plan(plan: &PlanFile, output_path: &Path) -> Result<(PathBuf, Status), Faults> {
    let run_and_write = |progress: &dyn Progress| -> Result<Run, Faults> {
        let checked = Checked::new(plan, progress)?;
        let directory = OutputFolder::open(output_path, plan)?;
        let mut run = checked.run(progress)?;
        run.write(&directory, progress)?;
        Ok(run)
    };
    let run = terminal::with_progress(run_and_write)?;
    for warning in &run.results.warnings {
        terminal::print_warning(Some(plan), None, warning);
    }
    for (analysis, findings) in &run.results.analyses {
        for warning in &findings.warnings {
            terminal::print_warning(Some(plan), Some(analysis), warning);
        }
    }
    for warning in run.output_warnings() {
        terminal::print_warning(Some(plan), None, warning);
    }
    let status = report_expectations(&run.results, &run.failures, plan);
    let main_file = ["report.html", "report.docx", "report.md"]
        .into_iter()
        .find(|report| run.results.files.iter().any(|file| file == report));
    let report = output_path.join(main_file.unwrap_or(results::FILE));
    terminal::print_status("Wrote", &report.to_string_lossy());
    Ok((report, status))
}
