//! Reruns plans when they or their inputs change. Polling behaves the same on every system, on
//! network drives, and with editors that save by replacing the file.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::terminal;
use crate::diagnostic::Faults;
use crate::engine::list_input_files;
use crate::plan::PlanFile;

const POLL_INTERVAL: Duration = Duration::from_millis(150);

/// Each path, with its modification time and size if it exists.
type Snapshot = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

/// Calls `run_plans` now and after each change, until the process is terminated.
pub fn watch_plans(plan_paths: &[PathBuf], mut run_plans: impl FnMut()) -> ! {
    let parse_plan = |path: &PathBuf| {
        let file = PlanFile::read(path).ok()?;
        Some((file.parse(&mut Faults::default())?.plan, file))
    };
    loop {
        // This precedes parsing, so that a save in between is detected.
        let plan_snapshot = take_snapshot(plan_paths.iter().cloned());
        let plans: Vec<_> = plan_paths.iter().filter_map(parse_plan).collect();
        let snapshot_inputs = || {
            take_snapshot(
                plans
                    .iter()
                    .flat_map(|(plan, file)| list_input_files(file, plan)),
            )
        };
        let initial = (plan_snapshot, snapshot_inputs());
        run_plans();
        terminal::print_status(
            "Watching",
            "the plan and its data; save either to run again, or press Ctrl+C to stop",
        );
        // Two equal snapshots in a row show that a changed file is completely written.
        let mut previous = initial.clone();
        loop {
            std::thread::sleep(POLL_INTERVAL);
            let current = (take_snapshot(plan_paths.iter().cloned()), snapshot_inputs());
            if current != initial && current == previous {
                break;
            }
            previous = current;
        }
    }
}

fn take_snapshot(paths: impl Iterator<Item = PathBuf>) -> Snapshot {
    let read_metadata = |path: &PathBuf| {
        path.metadata()
            .and_then(|file| Ok((file.modified()?, file.len())))
            .ok()
    };
    paths
        .map(|path| (path.clone(), read_metadata(&path)))
        .collect()
}
