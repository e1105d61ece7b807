mod columns;
mod generate;
mod options;
mod tables;

use serde_json::Value;

use super::{create_data_project, edit_survey_lines, read_clean_survey, read_saved_file};
use crate::support::{Project, resolve_repository_path};

/// Runs `init` and then the plan, and gives its text and results.
#[track_caller]
fn init_and_run(project: &Project, plan: &str, options: &[&str]) -> (String, Value) {
    project
        .build_command(&[&["init", "data", "--out", plan], options].concat())
        .assert()
        .success();
    project
        .build_command(&["run", plan, "--out", plan.replace('.', "-").as_str()])
        .assert()
        .success();
    let results = project.read(&format!("{}/results.json", plan.replace('.', "-")));
    (project.read(plan), serde_json::from_str(&results).unwrap())
}

#[track_caller]
fn assert_has(plan: &str, lines: &[&str]) {
    for line in lines {
        assert!(plan.contains(line), "no {line:?} in:\n{plan}");
    }
}

#[track_caller]
fn assert_lacks(plan: &str, texts: &[&str]) {
    for text in texts {
        assert!(!plan.contains(text), "unexpected {text:?} in:\n{plan}");
    }
}

#[track_caller]
fn plan_and_run(data: impl AsRef<[u8]>, options: &[&str]) -> (String, Value) {
    init_and_run(&create_data_project(data), "a.toml", options)
}

#[track_caller]
fn write_plan(data: impl AsRef<[u8]>) -> String {
    let project = create_data_project(data);
    project.build_command(&["init", "data"]).assert().success();
    project.read("data.toml")
}

#[track_caller]
fn get_statistic(results: &Value, analysis: &str, statistic: &str) -> f64 {
    results["analyses"][analysis]["statistics"][statistic]
        .as_f64()
        .unwrap()
}

fn read_fixture(name: &str) -> Vec<u8> {
    std::fs::read(resolve_repository_path(&format!("tests/data/init/{name}"))).unwrap()
}

/// Removes the `#` from each suggested line. `mark` stands between a key and its value.
fn enable_suggestions(plan: &str, mark: &str) -> String {
    let is_suggestion = |text: &str| {
        let text = text.trim_start_matches([' ', '-']);
        text.starts_with("[[")
            || text == "prepare:"
            || text
                .split_once(mark)
                .is_some_and(|(key, _)| !key.contains([' ', '-']))
    };
    let enable_line = |line: &str| match line.trim_start().strip_prefix("# ") {
        Some(text) if is_suggestion(text) => line.replacen("# ", "", 1) + "\n",
        _ => format!("{line}\n"),
    };
    plan.lines().map(enable_line).collect()
}

fn read_bfi() -> String {
    std::fs::read_to_string(resolve_repository_path("examples/data/bfi.csv")).unwrap()
}

#[test]
fn plans_every_saved_survey_alike_in_toml_and_yaml() {
    let files = "clean.csv code-99.csv duplicate-header.csv excel-brazil.csv qualtrics.xlsx \
                 quoted-newlines.csv words.csv spss.sav stata.dta typed.parquet";
    for file in files.split(' ') {
        println!("{file}");
        let project = create_data_project(read_saved_file(file));
        let (plan, toml) = init_and_run(&project, "a.toml", &[]);
        let (_, yaml) = init_and_run(&project, "a.yaml", &[]);
        assert_has(
            &plan,
            &[
                "id = \"id\"",
                "active = [\"N1:N3\"]",
                "active = [\"x1:x6\"]",
                "categorical = [\"região\"",
            ],
        );
        assert_eq!(toml["analyses"], yaml["analyses"]);
        assert!(toml["analyses"]["factors"]["statistics"]["n"].as_f64() > Some(110.0));
    }
}

#[test]
fn suggests_reversed_items_and_only_valid_lines() {
    let project = create_data_project(read_bfi());
    for (file, mark) in [("a.toml", " = "), ("a.yaml", ": ")] {
        let (plan, results) = init_and_run(&project, file, &[]);
        // The scoring key that psych gives for these items.
        assert_has(
            &plan,
            &[&format!(
                "columns{mark}[\"A1\", \"C4\", \"C5\", \"E1\", \"E2\", \"O2\", \"O5\"]"
            )],
        );
        assert_eq!(
            (
                &results["preparation"],
                &results["analyses"]["factors"]["statistics"]["factors"]
            ),
            (&serde_json::json!([]), &5.into())
        );
        project.write(file, enable_suggestions(&plan, mark));
        let listing = project
            .build_command(&["check", file])
            .assert()
            .success()
            .get_output()
            .stdout
            .clone();
        assert_has(
            &String::from_utf8_lossy(&listing),
            &[
                "step = \"reverse\"",
                "correlation = \"polychoric\"",
                "save_scores = true",
            ],
        );
    }
}

#[test]
fn scores_text_answers_like_their_numbers() {
    const WORDS: [&str; 6] = [
        "Strongly disagree",
        "Disagree",
        "Slightly disagree",
        "Slightly agree",
        "Agree",
        "Strongly agree",
    ];
    let format_line = |(row, line): (usize, &str)| {
        let format_answer = |(column, cell): (usize, &str)| match cell.parse::<usize>() {
            _ if row == 0 => format!("\"How far do you agree, on the whole? [{cell}]\""),
            Ok(6) if column == 3 => "Strongly Agree".to_owned(),
            Ok(number) => WORDS[number - 1].to_owned(),
            Err(_) => "Don't know".to_owned(),
        };
        let answers = line
            .split(',')
            .skip(1)
            .take(25)
            .enumerate()
            .map(format_answer)
            .collect::<Vec<_>>()
            .join(",");
        match row {
            0 => format!("Timestamp,{answers},Travel,Comments\n"),
            _ => format!(
                "2026/03/01 9:{row},{answers},{},Text {row}\n",
                ["Bus", "Car", "Bus;Car"][row % 3]
            ),
        }
    };
    let (plan, words) = init_and_run(
        &create_data_project(
            read_bfi()
                .lines()
                .enumerate()
                .map(format_line)
                .collect::<String>(),
        ),
        "a.toml",
        &[],
    );
    assert_has(
        &plan,
        &[
            "active = [\"q2:q26\"]",
            "values = [\"Don't know\"]",
            "ticked boxes: `Travel`",
            "free text: `Comments`",
        ],
    );
    let numbers = init_and_run(&create_data_project(read_bfi()), "a.toml", &[]).1;
    let get_pattern =
        |results: &Value| results["analyses"]["factors"]["tables"]["pattern"]["values"].clone();
    assert_eq!(get_pattern(&words), get_pattern(&numbers));
    assert!(get_pattern(&words).is_array());
}

#[test]
fn chooses_the_analysis_for_tables_matrices_and_categories() {
    let pets: String = (0..60)
        .map(|row| {
            format!(
                "{},{},{}\n",
                ["cat", "dog"][row % 2],
                ["tea", "milk", "gin"][row % 3],
                ["up", "down"][row % 7 / 4]
            )
        })
        .collect();
    for (data, lines) in [
        (
            "age,tea,milk,gin\nyoung,40,12,3\nadult,20,31,99\nold,5,22,41\n",
            ["layout = \"table\"", "kind = \"ca\""],
        ),
        (
            ",a,b,c\na,1\nb,.56,1\nc,.48,.42,1\n",
            ["layout = \"correlation\"", "# n = "],
        ),
        (
            ",a,b,c\na,4,1,1\nb,1,2,1\nc,1,1,3\n",
            ["layout = \"covariance\"", "kind = \"efa\""],
        ),
        (
            "father,farm,shop\nfarm,40,12\nshop,3,30\n",
            ["layout = \"table\"", "kind = \"ca\""],
        ),
        (
            "hair,eye,Freq\nred,blue,7\nred,brown,20\nfair,blue,30\nfair,brown,4\n",
            ["count = \"Freq\"", "active = [\"hair\", \"eye\"]"],
        ),
        (
            &format!("pet,drink,mood\n{pets}"),
            ["kind = \"mca\"", "active = [\"pet:mood\"]"],
        ),
    ] {
        assert_has(
            &init_and_run(&create_data_project(data), "a.toml", &[]).0,
            &lines,
        );
    }
    let message = create_data_project("name\nAnn\nBo\n")
        .build_command(&["init", "data"])
        .assert()
        .code(2)
        .get_output()
        .stderr
        .clone();
    assert_has(&String::from_utf8_lossy(&message), &["nothing_to_analyse"]);
}

#[test]
fn resolves_an_ambiguous_file_with_an_option() {
    let units = edit_survey_lines(|number, line| {
        if number == 1 {
            format!("{line}\n,s,s,cm,kg,kg,kg,,,,")
        } else {
            line.to_owned()
        }
    });
    for (data, advice, options, line) in [
        (
            read_saved_file("two-sheets.xlsx"),
            "`--sheet \"Pilot\"`",
            ["--sheet", "Main"],
            "sheet = \"Main\"",
        ),
        (
            units.into_bytes(),
            "`--ignore-rows 2`",
            ["--ignore-rows", "2"],
            "ignore_rows = [2]",
        ),
    ] {
        let project = create_data_project(data);
        assert_has(
            &String::from_utf8_lossy(
                &project
                    .build_command(&["init", "data"])
                    .assert()
                    .code(2)
                    .get_output()
                    .stderr,
            ),
            &[advice],
        );
        assert_has(&init_and_run(&project, "a.toml", &options).0, &[line]);
    }
}

#[test]
fn writes_the_plan_and_schema_beside_the_data_without_overwriting() {
    let project = Project::with_files(&[]);
    project
        .write("raw/my survey.csv.gz", read_saved_file("compressed.csv.gz"))
        .write("plans/keep", read_clean_survey());
    project
        .build_command(&["init", "raw/my survey.csv.gz"])
        .assert()
        .success();
    assert!(
        project
            .read("raw/my survey.toml")
            .starts_with("#:schema ./factorplan.schema.json\n")
    );
    assert_eq!(
        project.read("raw/factorplan.schema.json").into_bytes(),
        project.build_command(&["schema"]).output().unwrap().stdout
    );
    project
        .write("raw/my survey.toml", "mine")
        .build_command(&["init", "raw/my survey.csv.gz"])
        .assert()
        .code(2);
    assert_eq!(project.read("raw/my survey.toml"), "mine");
    project
        .build_command(&["init", "raw/my survey.csv.gz", "--out", "plans/a.yml"])
        .assert()
        .success();
    assert_has(
        &project.read("plans/a.yml"),
        &[
            "path: \"../raw/my survey.csv.gz\"",
            "# yaml-language-server: $schema=",
        ],
    );
}

#[test]
fn reports_a_missing_output_directory() {
    let project = create_data_project(read_clean_survey());
    let assertion = project
        .build_command(&["init", "data", "--out", "no/plan.toml"])
        .assert()
        .code(2);
    assert!(
        String::from_utf8_lossy(&assertion.get_output().stderr)
            .contains("cannot write `no/plan.toml`")
    );
}
