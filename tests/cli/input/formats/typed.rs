//! SPSS, Stata and Parquet files, end to end. Expected means and counts are those of ReadStat and
//! pyarrow.

use serde_json::{Value, json};

use crate::input::create_data_project;
use crate::support::{Project, assert_close, get_cell, resolve_repository_path};

fn read_fixture(name: &str) -> Vec<u8> {
    std::fs::read(resolve_repository_path(&format!("tests/data/typed/{name}"))).unwrap()
}

fn read_patched_fixture(name: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut bytes = read_fixture(name);
    let offset = bytes
        .windows(old.len())
        .position(|window| window == old)
        .unwrap();
    bytes[offset..][..new.len()].copy_from_slice(new);
    bytes
}

/// A PCA of the files in `examples/`.
fn build_plan(data_keys: &str, analysis_keys: &str) -> String {
    let analysis = "name = \"a\"\nkind = \"pca\"\nactive = [\"q1:q6\"]\nfactors = 2";
    format!("[data]\npath = \"data\"\n{data_keys}\n[[analysis]]\n{analysis}\n{analysis_keys}")
}

fn get_mean(results: &Value, variable: &str) -> f64 {
    get_cell(
        &results["analyses"]["a"]["tables"]["variables"],
        variable,
        "mean",
    )
}

/// Runs `init`, which reads every column, and returns its standard error.
fn run_init(project: &Project, options: &[&str]) -> String {
    let output = project
        .build_command(&["init", "data"])
        .args(options)
        .output()
        .unwrap();
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn reads_a_sav_file_without_continuation_records() {
    let results = create_data_project(read_fixture("examples/no-continuation-records.sav"))
        .run_plan(&build_plan("", ""));
    assert_eq!(results["data"]["rows"], 120);
    assert_close("mean", get_mean(&results, "q1"), 2.8583333333333334, 1e-9);
}

#[test]
fn reads_numbers_and_labels_of_a_big_endian_sav_file() {
    let project = create_data_project(read_fixture("examples/big-endian.sav"));
    let plan = build_plan("", "supplementary = { categorical = [\"sex\"] }")
        .replace("q1:q6", "q1:q6\", \"income");
    assert_close(
        "mean",
        get_mean(&project.run_plan(&plan), "income"),
        2499.608333333333,
        1e-9,
    );
    assert!(project.read("out/report.md").contains("Female"));
}

#[test]
fn counts_declared_missing_dates_unless_not_missing_lists_them() {
    let project = create_data_project(read_fixture("examples/missing-dates.sav"));
    let supplementary = "supplementary = { categorical = [\"born\", \"secs\"] }";
    let missing = project.run_plan(&build_plan("", supplementary))["data"]["missing"].take();
    assert_eq!(
        missing[0],
        json!({ "column": "born", "code": "1582-10-14", "cells": 12 })
    );
    assert_eq!(
        (&missing[1]["column"], &missing[1]["cells"]),
        (&json!("secs"), &json!(12))
    );
    let results = project.run_plan(&build_plan("not_missing = [\"1582-10-14\"]", supplementary));
    assert_eq!(results["data"]["missing"], json!([missing[1]]));
}

#[test]
fn applies_the_plan_encoding_or_reports_the_guess() {
    let project = create_data_project(read_fixture("examples/undeclared-cyrillic.sav"));
    for (data_keys, is_guessed) in [("encoding = \"windows-1251\"", false), ("", true)] {
        project.run_plan(&build_plan(data_keys, ""));
        assert!(project.read("out/report.md").contains("Я доволен работой"));
        let output = project
            .build_command(&["check", "plan.toml"])
            .output()
            .unwrap();
        let terminal = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(
            terminal.contains("guessed to be `windows-1251`"),
            is_guessed,
            "{terminal}"
        );
    }
    project.assert_rejected(
        &build_plan("encoding = \"utf-8\"", ""),
        &["is not valid UTF-8", "`encoding = \"windows-1251\"`"],
    );
}

#[test]
fn names_an_unsupported_code_page() {
    let project = create_data_project(read_patched_fixture(
        "generated/code-page-28591.sav",
        &28591u32.to_le_bytes(),
        &850u32.to_le_bytes(),
    ));
    project.assert_rejected(
        &build_plan("", ""),
        &[
            "unsupported encoding `cp850`",
            "encoding = \"windows-1252\"",
        ],
    );
    assert!(!run_init(&project, &["--encoding", "windows-1252"]).contains("cp850"));
}

#[test]
fn names_each_unsupported_variant() {
    let pad_signature = |start: &[u8]| [start, &[0; 500]].concat();
    for (bytes, variant) in [
        (
            pad_signature(b"\x1c\0\0\0\0\0\0\0ENCRYPTEDSAV\x15"),
            "encrypted with a password",
        ),
        (pad_signature(b"\x5b\xc6\xd3\xf2"), "EBCDIC"),
        (pad_signature(b"PARE"), "an encrypted Parquet file"),
        (
            "ASCII SPSS PORT FILE                    "
                .repeat(5)
                .into_bytes(),
            "SPSS portable file",
        ),
        (
            read_patched_fixture("generated/121.dta", b"121", b"122"),
            "format 122",
        ),
    ] {
        create_data_project(bytes)
            .assert_rejected(&build_plan("", ""), &["unknown_format", variant]);
    }
}

#[test]
fn rejects_a_sav_file_whose_row_count_is_wrong() {
    for (row_count, problem) in [
        (5, "declares 5 rows, but it has more"),
        (7, "declares 7 rows, but it has 6"),
    ] {
        let mut bytes = read_fixture("generated/bytecode.sav");
        bytes[80] = row_count;
        create_data_project(bytes).assert_rejected(
            &build_plan("", "").replace("q1:q6", "rating:score"),
            &["damaged_file", problem],
        );
    }
}

#[test]
fn decimal_mark_does_not_apply_to_parquet_decimals() {
    let project = create_data_project(read_fixture("examples/decimal.parquet"));
    project.write("first.csv", read_fixture("examples/decimal-comma.csv"));
    let plan = build_plan("decimal = \",\"", "").replace("\"data\"", "[\"first.csv\", \"data\"]");
    assert_close(
        "mean",
        get_mean(&project.run_plan(&plan), "q1"),
        4.006033333333333,
        1e-9,
    );
}

#[test]
fn rejects_a_parquet_page_with_a_wrong_checksum() {
    let project = create_data_project(read_fixture("examples/checksum-mismatch.parquet"));
    project.assert_rejected(
        &build_plan("", ""),
        &["damaged_file", "in column q", "checksum mismatch"],
    );
}

#[test]
fn writes_parquet_uuids_as_ids() {
    let project = create_data_project(read_fixture("examples/uuid.parquet"));
    project.run_plan(&build_plan("id = \"id\"", "save_scores = true"));
    assert_eq!(
        project.read_scores("a")["rows"][0],
        "01b91213-6dc6-1c43-a000-000000000000"
    );
}

#[test]
fn leaves_out_a_binary_column() {
    let project = create_data_project(read_fixture("examples/binary-column.parquet"));
    assert_eq!(project.run_plan(&build_plan("", ""))["data"]["rows"], 120);
    assert!(project.read("out/report.md").contains("`blob` (binary)"));
    assert!(!run_init(&project, &[]).contains("error"));
}

#[test]
fn explains_why_a_named_column_is_unreadable() {
    for (file, column, reason) in [
        (
            "examples/binary-column.parquet",
            "blob",
            "its type is `binary`",
        ),
        (
            "generated/default.parquet",
            "unreadable_map",
            "its type is `list`",
        ),
        ("generated/120.dta", "linked", "`frunalias`"),
    ] {
        create_data_project(read_fixture(file)).assert_rejected(
            &build_plan(&format!("id = \"{column}\""), ""),
            &["unreadable_column", reason],
        );
    }
}
