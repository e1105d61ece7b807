//! Truncated, mislabelled or corrupt files give a result or an error, and never a crash.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{build_survey_plan, create_data_project, read_saved_file};

const BINARY_FILES: [&str; 9] = [
    "workbook.xlsx",
    "excel-97.xls",
    "open-document.ods",
    "spss.sav",
    "compressed.zsav",
    "stata.dta",
    "stata-11.dta",
    "typed.parquet",
    "compressed.csv.gz",
];
const TEXT_FILES: [&str; 5] = [
    "qualtrics.csv",
    "quoted-newlines.csv",
    "excel-brazil.csv",
    "excel-unicode.txt",
    "words.csv",
];

#[test]
fn rejects_a_truncated_file() {
    for file in BINARY_FILES {
        let bytes = read_saved_file(file);
        for length in [20, bytes.len() / 2, bytes.len() * 9 / 10] {
            println!("{file}, {length} bytes");
            create_data_project(&bytes[..length]).assert_rejected(
                &build_survey_plan("").replace("\"região\"", ""),
                &["damaged_file"],
            );
        }
    }
}

#[test]
fn names_the_format_of_a_file_that_is_not_a_table() {
    create_data_project("\n<!DOCTYPE html><html>Sign in")
        .assert_rejected(&build_survey_plan(""), &["a web page"]);
    create_data_project("[\n  {\"id\": 1}\n]")
        .assert_rejected(&build_survey_plan(""), &["a JSON file"]);
    create_data_project([0u8; 5000]).assert_rejected(&build_survey_plan(""), &["is not text"]);
    create_data_project("").assert_rejected(
        &build_survey_plan("").replace("\"data\"", "\".\""),
        &["a directory"],
    );
}

/// `FUZZ_CASES=5000 cargo test corrupt_files` tries more cases.
#[test]
fn never_crashes_on_corrupt_files() {
    const PATTERNS: [&[u8]; 12] = [
        b"\"",
        b"\n",
        b"\r",
        b",",
        b";",
        b"\t",
        b" ",
        b"\0",
        b"\xff\xff\xff\x7f",
        b"1e308",
        b"99",
        b"\xef\xbb\xbf",
    ];
    let project = create_data_project("");
    project.write("plan.toml", build_survey_plan(""));
    for case in 0..std::env::var("FUZZ_CASES").map_or(140, |cases| cases.parse().unwrap()) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(case);
        let file = BINARY_FILES
            .iter()
            .chain(&TEXT_FILES)
            .cycle()
            .nth(case as usize)
            .unwrap();
        let mut bytes = read_saved_file(file);
        if TEXT_FILES.contains(file) {
            bytes.truncate(rng.random_range(1..bytes.len()) / rng.random_range(1..20) + 1);
        }
        for _ in 0..rng.random_range(1..6) {
            let start = rng.random_range(0..bytes.len());
            let pattern = PATTERNS[rng.random_range(0..PATTERNS.len())];
            let replaced = if TEXT_FILES.contains(file) {
                rng.random_range(0..3)
            } else {
                pattern.len()
            };
            bytes.splice(
                start..bytes.len().min(start + replaced),
                pattern.iter().copied(),
            );
        }
        project.write("data", bytes);
        _ = std::fs::remove_file(project.resolve_path("data.toml"));
        for command in [["check", "plan.toml"], ["init", "data"]] {
            let output = project
                .build_command(&command)
                .timeout(Duration::from_secs(60))
                .output()
                .unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(
                matches!(output.status.code(), Some(0 | 2)) && !message.contains("panicked"),
                "case {case}, {file}: {message}"
            );
        }
    }
}
