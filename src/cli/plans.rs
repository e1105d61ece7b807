//! Shared by the commands that take several plans. An error in one plan does not stop the others.

use crate::results::Expectation;
use std::path::{Path, PathBuf};

use super::paths::expand_plan_paths;
use super::{Status, terminal};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::{fold_file_name, format_count, quote_name, quote_names};
use crate::output::OutputFolder;
use crate::plan::PlanFile;
use crate::results::Results;

#[derive(clap::Args)]
pub struct PlanOptions {
    /// Plan files in TOML or YAML, patterns such as plans/*.toml, or directories of plans
    #[arg(required = true, value_name = "PLAN")]
    plans: Vec<PathBuf>,
    /// The output directory; with several plans, each gets a subdirectory [default: reports/<plan
    /// name> beside the plan]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The number of threads, which does not affect the results [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl PlanOptions {
    pub fn with_thread_pool(&self, operation: impl FnOnce() -> Status + Send) -> Status {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let Ok(pool) = pool.use_current_thread().build() else {
            let fault = Fault::new(
                ErrorCode::Limit,
                "the system cannot start that many threads",
            )
            .with_help("lower `--threads`");
            return terminal::report_errors(&[fault], None);
        };
        pool.install(operation)
    }

    pub fn expand_paths(&self) -> Result<Vec<PathBuf>, Faults> {
        expand_plan_paths(&self.plans)
    }

    /// Calls `process_plan` with each plan and its output directory.
    pub fn for_each_plan(
        &self,
        mut process_plan: impl FnMut(&PlanFile, &Path) -> Result<Status, Faults>,
    ) -> Status {
        let paths = match self.expand_paths() {
            Ok(paths) => paths,
            Err(faults) => return terminal::report_errors(&faults, None),
        };
        // A directory's plans get subdirectories even while it holds only one.
        let has_subdirectories =
            paths.len() > 1 || self.plans.iter().any(|argument| argument.is_dir());
        let get_output_directory = |plan: &PlanFile| match &self.out {
            Some(out) if has_subdirectories => out.join(plan.stem()),
            Some(out) => out.clone(),
            None => OutputFolder::usual_path(plan),
        };
        let files: Vec<_> = paths.iter().map(PlanFile::read).collect();
        let jobs: Vec<_> = files
            .iter()
            .flatten()
            .map(|plan| (plan, get_output_directory(plan)))
            .collect();
        if let Some(fault) = find_directory_conflict(&jobs) {
            return terminal::report_errors(&[fault], None);
        }
        process_plans(&paths, files, |plan| {
            process_plan(plan, &get_output_directory(plan))
        })
    }
}

/// Calls `process_plan` on each of `files`, the plans at `paths`, and prints its errors. With
/// several plans, it ends with a summary.
pub fn process_plans(
    paths: &[PathBuf],
    files: impl IntoIterator<Item = Result<PlanFile, Fault>>,
    mut process_plan: impl FnMut(&PlanFile) -> Result<Status, Faults>,
) -> Status {
    let mut statuses = Vec::new();
    for file in files {
        statuses.push(match file {
            Ok(plan) => {
                if paths.len() > 1 {
                    terminal::print_status("Starting", &plan.path.to_string_lossy());
                }
                process_plan(&plan)
                    .unwrap_or_else(|faults| terminal::report_errors(&faults, Some(&plan)))
            }
            Err(fault) => terminal::report_errors(&[fault], None),
        });
    }
    if paths.len() > 1 {
        terminal::print_status("Finished", &format_summary(paths, &statuses));
    }
    statuses.into_iter().max().unwrap_or(Status::Success)
}

fn format_summary(paths: &[PathBuf], statuses: &[Status]) -> String {
    let passed_count = statuses
        .iter()
        .filter(|status| **status == Status::Success)
        .count();
    let mut summary = format!(
        "{}: {passed_count} passed",
        format_count(paths.len(), "plan")
    );
    for (selected_status, label) in [(Status::Failure, "failed"), (Status::Error, "refused")] {
        let selected = paths
            .iter()
            .zip(statuses)
            .filter(|(_, status)| **status == selected_status);
        let names: Vec<_> = selected.map(|(path, _)| path.to_string_lossy()).collect();
        if !names.is_empty() {
            summary += &format!(", {} {label} ({})", names.len(), quote_names(&names));
        }
    }
    summary
}

/// Returns an error for the first two plans that have the same output directory.
fn find_directory_conflict(jobs: &[(&PlanFile, PathBuf)]) -> Option<Fault> {
    // Some file systems are case-insensitive.
    let normalize_path = |path: &Path| {
        fold_file_name(
            &std::path::absolute(path)
                .unwrap_or_default()
                .to_string_lossy(),
        )
    };
    jobs.iter()
        .enumerate()
        .find_map(|(index, (plan, directory))| {
            let (earlier, _) = jobs[..index]
                .iter()
                .find(|(_, other)| normalize_path(other) == normalize_path(directory))?;
            let [first, second, directory] = [&earlier.path, &plan.path, directory]
                .map(|path| quote_name(path.to_string_lossy()));
            let fault = Fault::new(
                ErrorCode::OutputTaken,
                format!("{first} and {second} would both write to {directory}"),
            );
            Some(fault.with_help(
                "rename one of the plans, or run them with different `--out` directories",
            ))
        })
}

/// Prints each failed expectation with its span in `plan`, and then the number that were met.
pub fn report_expectations(
    results: &Results,
    failures: &[(String, Expectation)],
    plan: &PlanFile,
) -> Status {
    let mut status = Status::Success;
    for (analysis, failure) in failures {
        let message = format!(
            "{} fails: expected {}; found {}",
            quote_name(&failure.name),
            failure.wanted,
            failure.found
        );
        let help = "find out what changed in the data or the plan; if the new result is correct, \
                    update `expect`";
        let fault = Fault::new(ErrorCode::FailedExpectation, message)
            .with_span(failure.span)
            .with_help(help);
        status = terminal::report_failure(&fault, plan, Some(analysis));
    }
    let total_count: usize = results
        .analyses
        .values()
        .map(|findings| findings.expectations.len())
        .sum();
    if total_count > 0 {
        let met_count = total_count - failures.len();
        terminal::print_status(
            "Met",
            &format!(
                "{met_count} of {}",
                format_count(total_count, "expectation")
            ),
        );
    }
    status
}
