//! Header rows are never analysed as respondents, and respondents are never taken for the header.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use super::workbooks::build_workbook;
use super::{build_drop_plan, create_long_file};
use crate::input::{
    assert_matches_clean_survey, build_survey_plan, create_data_project, read_clean_survey,
    read_saved_file,
};

const NAMES: &str = "q1,q2,q3,q4,q5,q6\n";
const QUESTIONS: &str =
    "I like my work,I like my team,I like my boss,I like my pay,I like my desk,I like my hours\n";
const WORDS: [&str; 4] = ["Never", "Rarely", "Often", "Very often"];
const NUMBERS: [&str; 4] = ["1", "2", "3", "4"];

/// 120 lines of six answers.
fn generate_answers(levels: [&str; 4]) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..120)
        .map(|_| [(); 6].map(|()| levels[rng.random_range(0..4)]).join(",") + "\n")
        .collect()
}

fn build_plan(keys: &str) -> String {
    format!(
        "[data]\npath = \"data\"\n{keys}\n[[analysis]]\nname = \"a\"\nkind = \"mca\"\nactive = \
         [\"*\"]\n"
    )
}

fn run_mca(data: impl AsRef<[u8]>, keys: &str) -> Value {
    create_data_project(data).run_plan(&build_plan(keys))
}

#[test]
fn reads_a_row_of_questions_as_labels() {
    for levels in [WORDS, NUMBERS] {
        let answers = generate_answers(levels);
        let expected = run_mca(format!("{NAMES}{answers}"), "");
        let text = format!("{NAMES}{QUESTIONS}{answers}");
        for (data, keys) in [
            (build_workbook(&text), ""),
            (text.clone().into_bytes(), ""),
            (text.into_bytes(), "header_row = 1"),
        ] {
            let actual = run_mca(data, keys);
            assert_eq!(actual["data"]["files"][0]["notes"], json!(["question_row"]));
            assert_eq!(actual["analyses"], expected["analyses"]);
        }
    }
}

#[test]
fn rejects_all_extra_header_rows_in_one_error() {
    for levels in [WORDS, NUMBERS] {
        let answers = generate_answers(levels);
        for (header, remedy) in [
            (format!("{QUESTIONS}{NAMES}"), "header_row = 2"),
            (
                format!("{NAMES}a,b,c,d,e,f\ng,h,i,j,k,l\n"),
                "ignore_rows = [2, 3]",
            ),
            (
                format!("{NAMES}{QUESTIONS}a,b,c,d,e,f\n"),
                "ignore_rows = [3]",
            ),
            (
                format!("{NAMES}{}\n", ["Response"; 6].join(",")),
                "ignore_rows = [2]",
            ),
        ] {
            let project = create_data_project(header + &answers);
            project.assert_rejected(&build_plan(""), &["ambiguous_file", remedy]);
            assert_eq!(project.run_plan(&build_plan(remedy))["data"]["rows"], 120);
        }
    }
}

#[test]
fn detects_extra_headers_above_few_rows_and_numeric_ones() {
    let answers: String = generate_answers(WORDS)
        .split_inclusive('\n')
        .take(10)
        .collect();
    assert_eq!(
        run_mca(format!("{NAMES}{QUESTIONS}{answers}"), "")["data"]["rows"],
        10
    );
    create_data_project(format!("{NAMES}1,2,3,4,5,6\n{answers}"))
        .assert_rejected(&build_plan(""), &["ignore_rows = [2]"]);
}

#[test]
fn rejects_a_title_above_a_repeated_header() {
    let answers = generate_answers(WORDS);
    let text = format!("Wave 1,,,,,\n{NAMES}{answers}Wave 2,,,,,\n{NAMES}{answers}");
    for data in [build_workbook(&text), text.into_bytes()] {
        create_data_project(&data).assert_rejected(
            &build_plan("ignore_rows = [1]"),
            &["data:123:", "ignore_rows = [1, 123]"],
        );
        assert_eq!(run_mca(data, "ignore_rows = [1, 123]")["data"]["rows"], 240);
    }
}

#[test]
fn retains_an_unusual_first_respondent() {
    for first in [
        "Refused,Refused,Refused,Refused,Refused,Refused",
        "Unsure,Always,Never,Often,Never,Rarely",
    ] {
        assert_eq!(
            run_mca(format!("{NAMES}{first}\n{}", generate_answers(WORDS)), "")["data"]["rows"],
            121
        );
    }
}

#[test]
fn skips_and_counts_a_repeated_header() {
    for levels in [WORDS, NUMBERS] {
        let answers = generate_answers(levels);
        let expected = run_mca(format!("{NAMES}{answers}{answers}"), "");
        for (header, row_count) in [(NAMES.to_owned(), 1), (format!("{NAMES}{QUESTIONS}"), 2)] {
            let text = format!("{header}{answers}\u{feff}{header}{answers}");
            for data in [build_workbook(&text), text.into_bytes()] {
                let actual = run_mca(data, "");
                assert!(
                    actual["data"]["files"][0]["notes"]
                        .as_array()
                        .unwrap()
                        .contains(&json!({ "repeated_header_rows": row_count }))
                );
                assert_eq!(actual["analyses"], expected["analyses"]);
            }
        }
        create_data_project(format!("{NAMES}{answers}q2,q1,q3,q4,q6,q5\n{answers}"))
            .assert_rejected(&build_plan(""), &["another order", "data:122:"]);
    }
    assert_eq!(
        create_long_file(",", b"A,B,C,note\n1,1,1,\n").run_plan(&build_drop_plan("", 0.0))["data"]
            ["rows"],
        60_001
    );
}

#[test]
fn skips_every_repeated_qualtrics_header_row() {
    let export = String::from_utf8(read_saved_file("qualtrics.csv")).unwrap();
    let header: String = export.split_inclusive('\n').take(3).collect();
    assert_matches_clean_survey(
        &create_data_project(export + &header),
        &build_survey_plan(""),
    );
}

#[test]
fn retains_answers_that_equal_the_column_names() {
    let checkbox_rows: String = (0..64)
        .map(|row| {
            [(1, "tea"), (2, "milk"), (4, "sugar")]
                .map(|(bit, name)| if row & bit == 0 { name } else { "no" })
                .join(",")
                + "\n"
        })
        .collect();
    assert_eq!(
        run_mca(format!("tea,milk,sugar\n{checkbox_rows}"), "")["data"]["rows"],
        64
    );
    let with_ages: String = checkbox_rows
        .lines()
        .zip(18..)
        .map(|(line, age)| format!("{line},{age}\n"))
        .collect();
    let results = create_data_project(format!("tea,milk,sugar,age\n{with_ages}"))
        .run_plan(&build_plan("").replace('*', "tea:sugar"));
    assert_eq!(results["data"]["rows"], 64);
}

#[test]
fn distinguishes_a_sparse_header_from_a_title() {
    let rows: String = generate_answers(WORDS)
        .lines()
        .zip(1001..)
        .map(|(line, id)| format!("{id},{line}\n"))
        .collect();
    let text = format!("Person,How often do you do each of these?,,,,,\n{rows}");
    for data in [
        build_workbook(&text),
        format!("Survey\n\n{text}").into_bytes(),
        text.into_bytes(),
    ] {
        assert_eq!(run_mca(data, "id = \"Person\"")["data"]["rows"], 120);
    }
    let project = create_data_project(format!(",How often?,,,,,\n{rows}"));
    project.assert_rejected(&build_plan(""), &["no_header", "header_row = 1"]);
    assert_eq!(
        project.run_plan(&build_plan("header_row = 1\nid = \"column_1\""))["data"]["rows"],
        120
    );
}

#[test]
fn uses_column_names_in_place_of_a_header() {
    let keys = "column_names = [\"q1\", \"q2\", \"q3\", \"q4\", \"q5\", \"q6\"]";
    for levels in [WORDS, NUMBERS] {
        let answers = generate_answers(levels);
        let expected = run_mca(format!("{NAMES}{answers}"), "");
        for data in [build_workbook(&answers), answers.clone().into_bytes()] {
            create_data_project(&data)
                .assert_rejected(&build_plan(""), &["no_header", "column_names = [\"v1\", "]);
            assert_eq!(run_mca(data, keys)["analyses"], expected["analyses"]);
        }
        let named = create_data_project(format!("a,b,c,d,e,f\n{answers}"));
        named.assert_rejected(&build_plan(keys), &["header_row = 1"]);
        assert_eq!(
            named.run_plan(&build_plan(&format!("{keys}\nheader_row = 1")))["analyses"],
            expected["analyses"]
        );
    }
    create_data_project(read_clean_survey()).assert_rejected(
        &build_survey_plan("column_names = [\"a\", \"a\"]"),
        &["`a` is in `column_names` twice"],
    );
}

#[test]
fn init_proposes_column_names_as_an_option() {
    let project = create_data_project(generate_answers(NUMBERS));
    let assertion = project.build_command(&["init", "data"]).assert().code(2);
    assert!(
        String::from_utf8_lossy(&assertion.get_output().stderr)
            .contains("`--column-names v1,v2,v3,v4,v5,v6`")
    );
    project
        .build_command(&[
            "init",
            "data",
            "--column-names",
            "v1,v2,v3,v4,v5,v6",
            "--out",
            "first.toml",
        ])
        .assert()
        .success();
    project
        .build_command(&["check", "first.toml"])
        .assert()
        .success();
}
