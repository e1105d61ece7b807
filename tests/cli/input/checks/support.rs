//! Assertions on the warnings about the data.

use serde_json::{Value, json};

use crate::support::{Project, list_warning_codes};

/// Runs a plan whose one warning about the data must have this code and mention these phrases on
/// the terminal. Returns its lines to paste, which are either stored in the report or part of the
/// terminal's detail.
#[track_caller]
pub fn expect_warning(project: &Project, plan: &str, code: &str, mentions: &[&str]) -> String {
    let results = project.run_plan(plan);
    assert_eq!(list_warning_codes(&results), [code]);
    let printed = find_message(project, "plan.toml", code);
    assert_eq!(printed["message"], results["warnings"][0]["message"]);
    assert!(
        mentions
            .iter()
            .all(|phrase| printed.to_string().contains(phrase)),
        "{printed}"
    );
    if let Some(paste) = results["warnings"][0]["paste"].as_str() {
        assert!(project.read("out/report.md").contains(paste));
    }
    get_pasted_lines(&printed)
}

/// Returns the messages that `check` prints about a plan.
pub fn list_messages(project: &Project, plan_file: &str) -> Vec<Value> {
    let output = project
        .build_command(&["check", plan_file, "--message-format", "json"])
        .output()
        .unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    let messages = messages
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    messages
        .filter(|message| message["level"] != "status")
        .collect()
}

#[track_caller]
pub fn find_message(project: &Project, plan_file: &str, code: &str) -> Value {
    let messages = list_messages(project, plan_file);
    let message = messages.iter().find(|message| message["code"] == code);
    message
        .unwrap_or_else(|| panic!("no {code} among {messages:#?}"))
        .clone()
}

/// Returns the lines of a plan that a printed warning proposes.
#[track_caller]
pub fn get_pasted_lines(message: &Value) -> String {
    if let Some((_, lines)) = message["help"].as_str().unwrap().split_once('\n') {
        return lines.to_owned();
    }
    let detail = message["detail"].as_str().unwrap();
    assert!(
        detail.contains("in the plan and the report"),
        "no caution about publishing values in: {detail}"
    );
    detail
        .split_once("step:\n")
        .map_or(detail, |(_, lines)| lines)
        .to_owned()
}

/// Asserts that no stored output contains any of `secrets`.
#[track_caller]
pub fn assert_not_stored(project: &Project, secrets: &[&str]) {
    for file in ["results.json", "report.md", "report.html"] {
        let text = project.read(&format!("out/{file}"));
        assert!(
            secrets.iter().all(|secret| !text.contains(secret)),
            "{file} has one of {secrets:?}"
        );
    }
}

#[track_caller]
pub fn run_without_warning(project: &Project, plan: &str) -> Value {
    let results = project.run_plan(plan);
    assert_eq!(results["warnings"], json!([]));
    results
}
