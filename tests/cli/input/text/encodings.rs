//! Decoding is the same for data, plans and stored JSON.

use serde_json::json;

use crate::input::{
    assert_matches_clean_survey, build_survey_plan, create_data_project, read_clean_survey,
    read_saved_file,
};
use crate::support::{Project, list_warning_codes};

fn capture_stderr(project: &Project, arguments: &[&str]) -> String {
    let assertion = project.build_command(arguments).assert().success();
    String::from_utf8_lossy(&assertion.get_output().stderr).into_owned()
}

#[test]
fn warns_of_a_guessed_encoding_until_the_plan_names_it() {
    let project = create_data_project(read_saved_file("excel-brazil.csv"));
    let results = project.run_plan(&build_survey_plan("").replace("save_scores", "save_model"));
    assert_eq!(list_warning_codes(&results), ["guessed_encoding"]);
    for arguments in [
        &["run", "plan.toml", "--out", "out"][..],
        &["check", "plan.toml"],
        &["init", "data", "--out", "first.toml"],
        &["score", "out/a.model.json", "data", "--out", "scores.csv"],
    ] {
        assert!(
            capture_stderr(&project, arguments).contains("guessed to be `windows-1252`"),
            "{arguments:?}"
        );
    }
    assert_eq!(
        project.run_plan(&build_survey_plan("encoding = \"windows-1252\""))["warnings"],
        json!([])
    );
    assert_eq!(
        create_data_project(read_saved_file("excel-unicode.txt")).run_plan(&build_survey_plan(""))
            ["warnings"],
        json!([])
    );
}

#[test]
fn detects_the_encoding_from_a_late_first_accent() {
    let blank_lines = "\n".repeat(300_000);
    let text = read_clean_survey()
        .replacen("região", "regiao", 1)
        .replacen('\n', &blank_lines, 1);
    let project = create_data_project(
        text.chars()
            .map(|character| character as u8)
            .collect::<Vec<u8>>(),
    );
    assert_matches_clean_survey(
        &project,
        &build_survey_plan("rename = { regiao = \"região\" }"),
    );
}

#[test]
fn accepts_a_replacement_character_in_utf8() {
    assert_matches_clean_survey(
        &create_data_project(format!("Survey \u{fffd}\n\n{}", read_clean_survey())),
        &build_survey_plan(""),
    );
}

#[test]
fn decodes_stored_results_and_rejects_invalid_bytes() {
    let project = create_data_project(read_clean_survey());
    project.run_plan(&build_survey_plan(""));
    let json = format!("\u{feff}{}", project.read("out/results.json"));
    project.write(
        "utf16.json",
        json.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    project
        .build_command(&["diff", "out/results.json", "utf16.json"])
        .assert()
        .success();
    let mut invalid = json.clone().into_bytes();
    invalid[json.find('ã').unwrap()] = 0xff;
    project
        .write("invalid.json", invalid)
        .build_command(&["diff", "out/results.json", "invalid.json"])
        .assert()
        .code(2);
}
