//! Reading, validating and planning from data files, as users save them.

mod checks;
mod commands;
mod corrupt_files;
mod formats;
mod init;
mod limits;
mod text;

use serde_json::Value;

use crate::support::{Project, resolve_repository_path};

const ANALYSIS: &str = r#"
[[analysis]]
name = "a"
kind = "efa"
active = ["x1:N3"]
factors = 3
method = "pc"
supplementary = { categorical = ["região"] }
save_scores = true
"#;

/// Reads a file of `tests/data/as-saved`.
fn read_saved_file(name: &str) -> Vec<u8> {
    std::fs::read(resolve_repository_path(&format!(
        "tests/data/as-saved/{name}"
    )))
    .unwrap()
}

fn read_clean_survey() -> String {
    String::from_utf8(read_saved_file("clean.csv")).unwrap()
}

/// Returns the clean survey with `edit_line` applied to each line number and line. The header is
/// line 1.
fn edit_survey_lines(edit_line: impl Fn(usize, &str) -> String) -> String {
    read_clean_survey()
        .lines()
        .zip(1..)
        .map(|(line, number)| edit_line(number, line) + "\n")
        .collect()
}

/// Returns the clean survey with `cells` replaced. Each is a line number, a column index and the
/// new text.
fn replace_survey_cells(cells: &[(usize, usize, &str)]) -> String {
    edit_survey_lines(|number, line| {
        let mut fields: Vec<&str> = line.split(',').collect();
        for &(_, column, cell) in cells.iter().filter(|(line, ..)| *line == number) {
            fields[column] = cell;
        }
        fields.join(",")
    })
}

/// Creates a project whose one file is called `data`, so that only its contents identify its
/// format.
fn create_data_project(data: impl AsRef<[u8]>) -> Project {
    let project = Project::with_files(&[]);
    project.write("data", data);
    project
}

/// Returns the survey's plan. `extra_lines` holds further keys of `data`, and then any steps.
fn build_survey_plan(extra_lines: &str) -> String {
    format!("[data]\npath = \"data\"\nid = \"id\"\n{extra_lines}\n{ANALYSIS}")
}

/// Runs a plan that must give the clean survey's results and scores.
#[track_caller]
fn assert_matches_clean_survey(project: &Project, plan: &str) -> Value {
    static EXPECTED: std::sync::LazyLock<(Value, String)> = std::sync::LazyLock::new(|| {
        let project = create_data_project(read_clean_survey());
        (
            project.run_plan(&self::build_survey_plan(""))["analyses"].take(),
            project.read("out/scores/a.csv"),
        )
    });
    let results = project.run_plan(plan);
    assert_eq!(EXPECTED.0["a"]["statistics"]["n"], 116);
    assert_eq!(results["analyses"], EXPECTED.0);
    assert_eq!(project.read("out/scores/a.csv"), EXPECTED.1);
    results
}
