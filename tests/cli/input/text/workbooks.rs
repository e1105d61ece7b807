//! Workbook cells keep their types.

use rust_xlsxwriter::Workbook;
use serde_json::json;

use super::paths::build_zip;
use super::{build_drop_plan, get_removed_count};
use crate::input::{build_survey_plan, create_data_project, read_clean_survey, read_saved_file};

const ODS_MIME_TYPE: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";

/// An xlsx file from lines of comma-separated cells. A cell that starts with `'` is stored as text,
/// with `_` for a comma.
pub fn build_workbook(text: &str) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Ediça\u{303}o").unwrap();
    for (line, row) in text.lines().zip(0..) {
        for (cell, column) in line.split(',').zip(0..) {
            match (cell.parse::<f64>(), cell.strip_prefix('\'')) {
                (Ok(number), _) => sheet.write_number(row, column, number),
                (_, Some(text)) => sheet.write_string(row, column, text.replace('_', ",")),
                _ => sheet.write_string(row, column, cell),
            }
            .unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}

/// An ods file with numbers in `b` and `c`, whose `a` holds each of `cells`, given as attributes,
/// in ten rows.
fn build_ods(cells: &[&str]) -> Vec<u8> {
    let text = |text: &str| format!("office:value-type=\"string\" office:string-value=\"{text}\"");
    let number = |number: usize| format!("office:value-type=\"float\" office:value=\"{number}\"");
    let mut rows = vec![[text("a"), text("b"), text("c")]];
    rows.extend((0..10 * cells.len()).map(|row| {
        [
            cells[row % cells.len()].to_owned(),
            number(row % 7),
            number(row % 4),
        ]
    }));
    let format_row = |row: [String; 3]| {
        format!(
            "<table:table-row>{}</table:table-row>",
            row.map(|cell| format!("<table:table-cell {cell}/>"))
                .concat()
        )
    };
    let rows: String = rows.into_iter().map(format_row).collect();
    let content = format!(
        "<office:document-content><table:table \
         table:name=\"S\">{rows}</table:table></office:document-content>"
    );
    build_zip(&[
        ("mimetype", ODS_MIME_TYPE),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ])
}

/// A plan that drops the rows where `a` has one of `values`.
fn build_plan(values: &str) -> String {
    build_drop_plan("", 0.0)
        .replace("min = 0\nmax = 0", &format!("values = [{values}]"))
        .replace("a:c", "b:c")
        .replace("efa", "mca")
        .replace("factors = 1\nmethod = \"pc\"", "")
}

#[test]
fn matches_a_sheet_name_in_either_unicode_form() {
    let results = create_data_project(build_workbook(&read_clean_survey()))
        .run_plan(&build_survey_plan("sheet = \"Edição\""));
    assert_eq!(
        results["analyses"],
        create_data_project(read_clean_survey()).run_plan(&build_survey_plan(""))["analyses"]
    );
}

#[test]
fn counts_blank_sheet_rows_unless_ignored() {
    let project = create_data_project(build_workbook(
        &read_clean_survey().replacen('\n', "\n\n", 3),
    ));
    assert_eq!(
        project.run_plan(&build_survey_plan("ignore_rows = [2, 3]"))["data"]["files"][0]["blank_rows"],
        2
    );
}

#[test]
fn reads_a_numeric_cell_whatever_the_decimal_mark() {
    let rows: String = (0..30)
        .map(|row| format!("{}.321,'1_7{},{}\n", row % 5, row % 7, row % 3))
        .collect();
    let project = create_data_project(build_workbook(&format!("a,b,c\n{rows}")));
    for keys in ["", "decimal = \",\""] {
        assert_eq!(
            get_removed_count(&project.run_plan(&build_drop_plan(keys, 3.321))),
            6
        );
        assert_eq!(
            get_removed_count(&project.run_plan(
                &build_drop_plan(keys, 1.73).replace("column = \"a\"", "column = \"b\"")
            )),
            4
        );
    }
}

#[test]
fn rejects_a_text_cell_with_an_ambiguous_separator() {
    let rows: String = (0..30)
        .map(|row| format!("'{}.125,{},{}\n", 1 + row % 5, row % 7, row % 3))
        .collect();
    let project = create_data_project(build_workbook(&format!("a,b,c\n{rows}")));
    project.assert_rejected(&build_drop_plan("", 2.125), &["could mean 1.125 or 1125"]);
    assert_eq!(
        get_removed_count(&project.run_plan(&build_drop_plan("decimal = \".\"", 2.125))),
        6
    );
}

#[test]
fn reads_every_error_cell_as_missing() {
    let format_error =
        |text: &str| format!("office:value-type=\"error\" office:string-value=\"{text}\"");
    let format_level =
        |text: &str| format!("office:value-type=\"string\" office:string-value=\"{text}\"");
    let project = create_data_project(build_ods(&[
        &format_level("#1"),
        &format_level("x"),
        &format_error("#FIELD!"),
        &format_error("Err:502"),
    ]));
    let results = project.run_plan(&build_plan("\"#1\""));
    let expected =
        ["#FIELD!", "Err:502"].map(|code| json!({ "column": "a", "code": code, "cells": 10 }));
    assert_eq!(results["data"]["missing"], json!(expected));
    assert_eq!(get_removed_count(&results), 10);
}

#[test]
fn formats_ods_dates_times_and_booleans_as_in_xlsx() {
    let project = create_data_project(build_ods(&[
        "office:value-type=\"date\" office:date-value=\"2026-03-01T09:30:00\"",
        "office:value-type=\"date\" office:date-value=\"2026-03-02T00:00:00\"",
        "office:value-type=\"time\" office:time-value=\"PT09H30M00S\"",
        "office:value-type=\"boolean\" office:boolean-value=\"true\"",
        "office:value-type=\"boolean\" office:boolean-value=\"false\"",
    ]));
    let results = project.run_plan(&build_plan(
        "\"2026-03-01 09:30:00\", \"2026-03-02\", \"09:30:00\", \"TRUE\"",
    ));
    assert_eq!(get_removed_count(&results), 40);
}

#[test]
fn rejects_an_encrypted_workbook() {
    let manifest = b"<manifest:manifest><manifest:file-entry><manifest:encryption-data/></manifest:file-entry></manifest:manifest>";
    for member in ["content.xml", "encrypted-package"] {
        let ods = build_zip(&[
            ("mimetype", ODS_MIME_TYPE),
            ("META-INF/manifest.xml", manifest),
            (member, b"\x93\x01"),
        ]);
        create_data_project(ods)
            .assert_rejected(&build_survey_plan(""), &["locked with a password"]);
    }
    // The record after the 20 bytes of the first BOF becomes a FilePass record that names RC4.
    let mut xls = read_saved_file("excel-97.xls");
    let record = xls
        .windows(8)
        .position(|window| window == [9, 8, 16, 0, 0, 6, 5, 0])
        .unwrap()
        + 20;
    xls[record..record + 2].copy_from_slice(&[0x2f, 0]);
    xls[record + 4..record + 6].copy_from_slice(&[1, 0]);
    create_data_project(xls).assert_rejected(&build_survey_plan(""), &["locked with a password"]);
}
