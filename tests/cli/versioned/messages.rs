//! Several plans in one call, and messages that programs read.

use serde_json::{Value, json};

use super::{assert_mentions, build_single_plan, create_project, parse_json, run_command};
use crate::support::Project;

const PLANS: [&str; 4] = [
    "absent.toml",
    "refused.toml",
    "fails, 100%.toml",
    "passes.toml",
];

fn create_mixed_project() -> Project {
    let (project, keys) = (create_project(), "active = [\"x1:x9\"]\nfactors = 3\n");
    project
        .write(
            PLANS[1],
            build_single_plan("efa", &format!("{keys}rotation = \"varimix\"")),
        )
        .write(
            PLANS[2],
            build_single_plan("efa", &format!("{keys}expect = {{ n = 300 }}")),
        )
        .write(
            PLANS[3],
            build_single_plan("efa", &format!("{keys}expect = {{ n = 301 }}")),
        );
    project
}

#[test]
fn runs_every_plan_and_exits_with_the_worst_status() {
    let project = create_mixed_project();
    for command in ["run", "verify"] {
        let printed = run_command(&project, &[&[command], &PLANS[..]].concat(), 2).concat();
        let summary = "4 plans: 1 passed, 1 failed (`fails, 100%.toml`), 2 refused (`absent.toml` \
                       and `refused.toml`)";
        assert_mentions(&printed, &["expected 300; found 301", summary]);
        assert!(
            !printed.contains(['\u{1b}', '\r']),
            "colour or progress in a pipe: {printed:?}"
        );
        run_command(&project, &[&[command], &PLANS[2..]].concat(), 1);
        run_command(&project, &[command, PLANS[3]], 0);
    }
    assert_mentions(
        &run_command(&project, &[&["check"], &PLANS[..]].concat(), 2)[1],
        &["2 passed, 2 refused"],
    );
}

#[test]
fn json_messages_are_one_object_on_each_line() {
    let [printed, messages] = run_command(
        &create_mixed_project(),
        &[&["--message-format", "json", "run"], &PLANS[..]].concat(),
        2,
    );
    let messages: Vec<Value> = messages.lines().map(parse_json).collect();
    let find_message = |code: &str| {
        messages
            .iter()
            .find(|message| message["code"] == code)
            .unwrap()
    };
    assert_eq!(
        find_message("invalid_value")["place"],
        json!({ "file": "refused.toml", "line": 8, "column": 12 })
    );
    assert_eq!(
        find_message("invalid_value")["help"],
        "did you mean `varimax`?"
    );
    assert_eq!(
        [
            &find_message("failed_expectation")["level"],
            &find_message("failed_expectation")["analysis"]
        ],
        ["error", "a"]
    );
    assert_eq!(
        [
            &find_message("cross_loading")["level"],
            &find_message("cross_loading")["plan"]
        ],
        ["warning", PLANS[2]]
    );
    assert!(
        printed.is_empty()
            && find_message("plan_file")["level"] == "error"
            && find_message("finished")["level"] == "status"
    );
}

#[test]
fn github_messages_are_escaped_annotations() {
    let project = create_mixed_project();
    let [_, messages] = run_command(
        &project,
        &[&["run", "--message-format", "github"], &PLANS[..]].concat(),
        2,
    );
    let annotations = [
        "\n::error file=refused.toml,line=8,col=12,title=invalid_value::`rotation` cannot be \
         `varimix`%0Ahelp: did",
        "\n::error file=fails%2C 100%25.toml,line=8,col=12,title=failed_expectation in a::`n` \
         fails: expected 300",
        "\n::warning file=passes.toml,title=cross_loading in a::",
    ];
    assert_mentions(&messages, &annotations);
    project.write(
        "holzinger.csv",
        project.read("holzinger.csv").replacen("7.75", "seven", 1),
    );
    let [_, messages] = run_command(
        &project,
        &["check", PLANS[3], "--message-format", "github"],
        2,
    );
    assert_mentions(&messages, &["%0Adata: holzinger.csv:2:8%0A"]);
}
