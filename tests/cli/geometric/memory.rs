//! Under a memory limit, an analysis finishes or is rejected: it never aborts.
#![cfg(target_os = "linux")]

use std::process::Command;

use super::{append_clustering, build_plan, format_header, generate_csv};
use crate::support::Project;

/// Runs `plan` with its address space limited to `megabytes`, and returns its exit code and
/// standard error.
fn run_with_memory_limit(project: &Project, plan: &str, megabytes: usize) -> (Option<i32>, String) {
    let script = format!(
        "ulimit -v {}; exec \"$0\" run plan.toml --out out --threads 1",
        1000 * megabytes
    );
    let mut command = Command::new("sh");
    command
        .args(["-c", &script, env!("CARGO_BIN_EXE_factorplan")])
        .current_dir(project.resolve_path(""));
    project.write("plan.toml", plan);
    let output = command.output().unwrap();
    (
        output.status.code(),
        String::from_utf8_lossy(&output.stderr).into_owned(),
    )
}

#[test]
fn rejects_analyses_that_exceed_the_memory_limit() {
    let project = Project::with_files(&[]);
    let format_row = |_, uniforms: &[f64]| {
        Vec::from_iter(
            uniforms[..60]
                .iter()
                .map(|uniform| ((50.0 * uniform) as usize).to_string()),
        )
        .join(",")
    };
    project.write(
        "levels.csv",
        generate_csv(&format_header(60), 1000, format_row),
    );
    let format_wide_row =
        |row: usize| Vec::from_iter((0..3000).map(|j| format!("{}.5", (row + j) % 3))).join(",");
    project.write(
        "wide.csv",
        generate_csv(&format_header(3000), 6, |row, _| format_wide_row(row)),
    );
    let plans = [
        append_clustering(&build_plan("levels.csv", "mca", "active = [\"q*\"]"), ""),
        build_plan(
            "levels.csv",
            "famd",
            "active = { numeric = [\"q1\"], categorical = [\"q2:q60\"] }",
        ),
        build_plan("wide.csv", "pca", "active = [\"q*\"]\nfactors = \"ekc\""),
    ];
    for plan in plans {
        let (code, message) = run_with_memory_limit(&project, &plan, 400);
        assert!(
            code == Some(2) && message.contains("out_of_memory"),
            "exit code {code:?}: {message}"
        );
    }
}
