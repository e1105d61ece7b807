//! The documented git workflow, in a temporary repository.

use std::process::Command;

use super::{assert_mentions, parse_json, run_command};
use crate::efa::{format_csv, simulate_ratings};
use crate::support::Project;

const HEADER: &str = "q1,q2,q3,q4,q5,q6,q7,q8,q9,q10";
const PLAN: &str = r#"
[data]
path = "waves/*.csv"

[[analysis]]
name = "scale"
kind = "efa"
active = ["q*"]
factors = 2
names = { Worry = ["q1"], Energy = ["q2"] }
save_scores = true

[analysis.expect]
kmo = ">= 0.7"
loads_on = { Worry = ["q1", "q3", "q5", "q7", "q9"], Energy = ["q2", "q4", "q6", "q8", "q10"] }
"#;

/// Runs git with none of the settings, and none of the repository, of whoever runs the tests.
#[track_caller]
fn run_git(project: &Project, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    for (key, _) in std::env::vars_os().filter(|(key, _)| key.to_string_lossy().starts_with("GIT_"))
    {
        command.env_remove(key);
    }
    command
        .env("GIT_CONFIG_GLOBAL", project.resolve_path("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    command.current_dir(project.resolve_path("")).args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
    ]);
    let output = command
        .args(arguments)
        .output()
        .expect("this test needs git");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn commit_all(project: &Project, message: &str) {
    run_git(project, &["add", "--all"]);
    run_git(project, &["commit", "--message", message]);
}

#[test]
fn verify_names_an_item_that_changes_factor_in_a_second_wave() {
    let project = Project::with_files(&[]);
    project.write("survey.toml", PLAN).write(
        "waves/wave-1.csv",
        format_csv(HEADER, &simulate_ratings(1, 400, 10, 2, 0.75)),
    );
    run_git(&project, &["init"]);
    run_command(&project, &["run", "survey.toml"], 0);
    commit_all(&project, "Analyse the first wave");
    let committed = run_git(&project, &["ls-files"]);
    assert!(committed.contains("reports/survey/results.json") && !committed.contains("scores/"));

    // A colleague's checkout on Windows has other line ends in every file.
    let colleague = Project::with_files(&[]);
    run_git(
        &colleague,
        &[
            "clone",
            "--config",
            "core.autocrlf=true",
            project.resolve_path("").to_str().unwrap(),
            ".",
        ],
    );
    assert!(colleague.read("waves/wave-1.csv").contains("\r\n"));
    run_command(&colleague, &["verify", "survey.toml"], 0);

    // In the second wave, q7 follows the other factor.
    let mut second = simulate_ratings(2, 900, 12, 2, 0.75);
    for row in &mut second {
        row[6] = row[11];
        row.truncate(10);
    }
    commit_all(
        project.write("waves/wave-2.csv", format_csv(HEADER, &second)),
        "Add the second wave",
    );
    let [comparison, messages] = run_command(&project, &["verify", "survey.toml"], 1);
    assert_mentions(
        &comparison,
        &[
            "`q7` moved from `Worry` (",
            "`wave-2.csv` came",
            "from 400 to 1,300",
        ],
    );
    assert_mentions(
        &messages,
        &[
            "`q7` moved from `Worry` to `Energy`",
            "`q7` mainly on `Energy`",
        ],
    );
    assert_eq!(
        run_git(&project, &["status", "--porcelain"]),
        "",
        "`verify` wrote something"
    );

    // The new report is written although the expectation fails, and the pull request says what
    // changed.
    run_command(&project, &["run", "survey.toml"], 1);
    colleague.write(
        "old.json",
        run_git(&project, &["show", "HEAD:reports/survey/results.json"]),
    );
    let old = colleague.resolve_path("old.json");
    let diff = |format| {
        run_command(
            &project,
            &[
                "diff",
                old.to_str().unwrap(),
                "reports/survey",
                "--format",
                format,
            ],
            1,
        )
    };
    assert_mentions(
        &diff("markdown")[0],
        &["- `q7` moved from `Worry`", "now fail: `loads_on.Worry`"],
    );
    let moves = &parse_json(&diff("json")[0])["analyses"][0]["moves"];
    assert!(
        moves.as_array().unwrap().len() == 1 && moves[0]["item"] == "q7",
        "{moves}"
    );
    run_command(&project, &["verify", "survey.toml"], 1);

    // The team accepts the finding.
    project.write(
        "survey.toml",
        PLAN.replace("\"q7\", ", "")
            .replace("\"q8\"", "\"q7\", \"q8\""),
    );
    run_command(&project, &["run", "survey.toml"], 0);
    commit_all(&project, "Move q7 to Energy");
    run_command(&project, &["verify", "survey.toml"], 0);
}
