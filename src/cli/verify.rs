use std::path::Path;

use super::diff::CompareOptions;
use super::plans::{PlanOptions, report_expectations};
use super::{Status, terminal};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::engine::Checked;
use crate::i18n::{quote_name, quote_names};
use crate::output::list_stale_models;
use crate::plan::PlanFile;
use crate::results;
use crate::results::Results;
use crate::results::diff::Tolerance;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    plans: PlanOptions,
    #[command(flatten)]
    compare_options: CompareOptions,
}

pub fn run_command(options: &Options) -> Status {
    options.plans.with_thread_pool(|| {
        options
            .plans
            .for_each_plan(|plan, directory| verify_plan(plan, directory, &options.compare_options))
    })
}

fn verify_plan(
    plan: &PlanFile,
    directory: &Path,
    compare_options: &CompareOptions,
) -> Result<Status, Faults> {
    let path = directory.join(results::FILE);
    let plan_directory = directory.join(plan.stem());
    let suggest_subdirectory = |fault: Fault| {
        if plan_directory.is_dir() {
            fault.with_help(format!(
                "with one plan, `--out` is its own directory: {}",
                quote_name(plan_directory.to_string_lossy())
            ))
        } else {
            fault
        }
    };
    let (stored, quoted_path) = (
        Results::read(&path).map_err(suggest_subdirectory)?,
        quote_name(path.to_string_lossy()),
    );
    if !plan.has_file_name(&stored.plan) {
        let fault = Fault::new(
            ErrorCode::OutputTaken,
            format!(
                "{quoted_path} belongs to the plan {}",
                quote_name(&stored.plan)
            ),
        );
        return Err(fault
            .with_help("give `--out` the directory that this plan was run into")
            .into());
    }
    let estimates = terminal::with_progress(|progress| {
        Checked::new(plan, progress)?.estimate_analyses(false, progress)
    })?;
    let comparison = compare_options.print_comparison(&stored, &estimates.results);
    let status = report_expectations(&estimates.results, &estimates.failures, plan);
    if comparison.differs {
        let lines = [
            vec![format!("the findings differ from those in {quoted_path}")],
            comparison.headlines(),
        ]
        .concat();
        let help = format!(
            "{} If the change is meant, run the plan again and commit its outputs.",
            comparison.causes().join(" ")
        );
        return Ok(terminal::report_failure(
            &Fault::new(ErrorCode::ResultsDiffer, lines.join("\n")).with_help(help),
            plan,
            None,
        ));
    }
    if let stale @ [_, ..] = &list_stale_models(
        &estimates.models,
        directory,
        Tolerance(comparison.tolerance),
    )[..]
    {
        let fault = Fault::new(
            ErrorCode::ResultsDiffer,
            format!(
                "the findings are the same, but the saved {} is damaged, or has other names, \
                 signs, steps or weights than the plan now gives",
                quote_names(stale)
            ),
        );
        return Ok(terminal::report_failure(
            &fault.with_help("if the change is meant, run it again and commit its outputs"),
            plan,
            None,
        ));
    }
    terminal::print_status(
        "Verified",
        &format!("{}, to within {}", path.display(), comparison.tolerance),
    );
    Ok(status)
}
