//! The `check` command.

use std::path::PathBuf;

use super::paths::expand_plan_paths;
use super::plans::process_plans;
use super::{Status, terminal};
use crate::diagnostic::Faults;
use crate::engine::Checked;
use crate::i18n::format_count;
use crate::plan::PlanFile;

pub fn run_command(arguments: &[PathBuf]) -> Status {
    match expand_plan_paths(arguments) {
        Ok(paths) => process_plans(&paths, paths.iter().map(PlanFile::read), check_plan),
        Err(faults) => terminal::report_errors(&faults, None),
    }
}

fn check_plan(plan: &PlanFile) -> Result<Status, Faults> {
    let checked = terminal::with_progress(|progress| Checked::new(plan, progress))?;
    terminal::print_result(&checked.listing());
    for warning in checked.warnings() {
        terminal::print_warning(Some(plan), None, warning);
    }
    let (read_count, retained_count) = checked.rows();
    let summary = format!(
        "{}: {} read, {} after `prepare`",
        plan.path.display(),
        format_count(read_count, "row"),
        format_count(retained_count, "row")
    );
    terminal::print_status("Checked", &summary);
    Ok(Status::Success)
}
