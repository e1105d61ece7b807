mod typed;

use serde_json::json;

use super::{
    assert_matches_clean_survey, build_survey_plan, create_data_project, read_clean_survey,
    read_saved_file,
};
use crate::support::Project;

#[test]
fn reads_every_format_alike_and_names_it_in_the_report() {
    for (file, description) in [
        ("bom-crlf-blank-rows.csv", "rows with no value at all"),
        (
            "excel-brazil.csv",
            "text in windows-1252, separated by semicolons",
        ),
        ("excel-unicode.txt", "text in UTF-16LE, separated by tabs"),
        ("sep-line.csv", "decimal commas"),
        ("padded.csv", "separated by commas"),
        ("quoted-newlines.csv", "120 rows"),
        ("title-rows.csv", "The header is in row 3"),
        ("qualtrics.csv", "Qualtrics export, with 3 rows of header"),
        ("compressed.csv.gz", "packed with gzip"),
        ("download.zip", "packed in a zip file"),
        ("workbook.xlsx", "the sheet `Sheet1` of an Excel workbook"),
        ("qualtrics.xlsx", "Qualtrics export, with 2 rows of header"),
        ("excel-97.xls", "the sheet `Survey`"),
        ("open-document.ods", "an OpenDocument spreadsheet"),
        ("spss.sav", "an SPSS file"),
        ("compressed.zsav", "an SPSS file"),
        ("stata.dta", "a Stata file"),
        ("lettered.dta", "a Stata file"),
        ("long-texts.dta", "a Stata file"),
        ("columnar.parquet", "a Parquet file"),
        ("typed.parquet", "Columns of lists were left out: `tags`"),
    ] {
        println!("{file}");
        let project = create_data_project(read_saved_file(file));
        assert_matches_clean_survey(&project, &build_survey_plan(""));
        assert!(project.read("out/report.md").contains(description));
    }
    assert_matches_clean_survey(
        &create_data_project(read_saved_file("stata-11.dta")),
        &build_survey_plan("rename = { regiao = \"região\" }"),
    );
}

#[test]
fn uses_variable_labels_unless_the_plan_overrides_them() {
    for (file, label) in [
        ("spss.sav", "Visual perception"),
        ("qualtrics.csv", "How about x1, overall?"),
    ] {
        let project = create_data_project(read_saved_file(file));
        project.run_plan(&build_survey_plan(""));
        assert!(project.read("out/report.md").contains(label));
        project.run_plan(&build_survey_plan("labels = { x1 = \"Seeing\" }"));
        let report = project.read("out/report.md");
        assert!(report.contains("Seeing") && !report.contains(label));
    }
}

#[test]
fn matches_a_labelled_value_by_code_or_by_label() {
    let count_removed_rows = |file: &[u8], value: &str| {
        let step =
            format!("[[prepare]]\nstep = \"drop_rows\"\ncolumn = \"região\"\nvalues = [{value}]");
        create_data_project(file).run_plan(&build_survey_plan(&step))["preparation"][0]
            ["rows_removed"]
            .take()
    };
    for file in [read_saved_file("spss.sav"), read_saved_file("stata.dta")] {
        assert_eq!(
            [
                count_removed_rows(&file, "2"),
                count_removed_rows(&file, "\"Paraná\"")
            ],
            [read_clean_survey().matches("Paraná").count(); 2]
        );
    }
}

#[test]
fn counts_declared_missing_codes_unless_not_missing_lists_them() {
    let list_missing_cells = |file: &str, keys: &str| {
        create_data_project(read_saved_file(file)).run_plan(&build_survey_plan(keys))["data"]
            ["missing"]
            .take()
    };
    let spss = list_missing_cells("compressed.zsav", "");
    assert_eq!(spss[0], json!({ "column": "x2", "code": "98", "cells": 1 }));
    assert_eq!(spss[1], json!({ "column": "N1", "code": "99", "cells": 2 }));
    assert_eq!(
        list_missing_cells("lettered.dta", "")[0],
        json!({ "column": "x2", "code": ".a", "cells": 1 })
    );
    assert_eq!(
        list_missing_cells("compressed.zsav", "not_missing = [98]")[0],
        spss[1]
    );
}

#[test]
fn reads_dates_alike_in_every_format() {
    let files = [
        ("qualtrics.xlsx", "StartDate"),
        ("compressed.zsav", "when"),
        ("long-texts.dta", "when"),
        ("typed.parquet", "when"),
    ];
    for (file, column) in files {
        let step = format!(
            "[[prepare]]\nstep = \"keep_rows\"\ncolumn = \"{column}\"\nvalues = [\"2026-03-01\"]"
        );
        assert_matches_clean_survey(
            &create_data_project(read_saved_file(file)),
            &build_survey_plan(&step),
        );
    }
}

#[test]
fn requires_sheet_for_two_data_sheets() {
    let project = create_data_project(read_saved_file("two-sheets.xlsx"));
    project.assert_rejected(&build_survey_plan(""), &["`Pilot` or `Main`", "sheet = "]);
    project.assert_rejected(
        &build_survey_plan("sheet = \"main\""),
        &["did you mean `Main`?"],
    );
    assert_matches_clean_survey(&project, &build_survey_plan("sheet = \"Main\""));
    assert_matches_clean_survey(&project, &build_survey_plan("sheet = 2"));
}

#[test]
fn rejects_a_key_for_another_format() {
    create_data_project(read_clean_survey()).assert_rejected(
        &build_survey_plan("sheet = 1"),
        &["`sheet` has no effect on a text file"],
    );
    create_data_project(read_saved_file("spss.sav")).assert_rejected(
        &build_survey_plan("header_row = 2"),
        &["`header_row` has no effect on an SPSS file"],
    );
}

fn create_waves_project() -> Project {
    let project = Project::with_files(&[]);
    project
        .write("wave-2.csv", read_saved_file("wave-1.csv"))
        .write("wave-10.csv", read_saved_file("wave-2.csv"));
    project
}

#[test]
fn stacks_files_by_column_name_in_natural_order() {
    let project = create_waves_project();
    for path in ["\"wave-*\"", "[\"wave-2.csv\", \"wave-10.csv\"]"] {
        let results = assert_matches_clean_survey(
            &project,
            &build_survey_plan("source = \"wave\"").replace("\"data\"", path),
        );
        assert_eq!(results["data"]["files"][1]["rows"], 50);
    }
    let step = "source = \"wave\"\n[[prepare]]\nstep = \"keep_rows\"\ncolumn = \"wave\"\nvalues = \
                [\"wave-10.csv\"]";
    let results = project.run_plan(&build_survey_plan(step).replace("\"data\"", "\"wave-*\""));
    assert_eq!(
        (&results["preparation"][0]["rows"], &results["warnings"]),
        (&json!(50), &json!([]))
    );
}

#[test]
fn locates_an_error_in_a_later_stacked_file() {
    let project = create_waves_project();
    let stacked = build_survey_plan("").replace("\"data\"", "\"wave-*\"");
    let second = project.read("wave-10.csv");
    project
        .write("wave-10.csv", second.replacen("N2", "n2", 1))
        .assert_rejected(&stacked, &["`wave-10.csv` has no column `N2`", "`n2`"]);
    project
        .write("wave-10.csv", second.replacen(",3,3,2,", ",3,x,2,", 1))
        .assert_rejected(&stacked, &["wave-10.csv:2:3"]);
    project.assert_rejected(
        &build_survey_plan("").replace("\"data\"", "[\"wave-2.csv\", \"wave-*\"]"),
        &["`wave-2.csv` is in `path` twice"],
    );
    project.assert_rejected(
        &build_survey_plan("").replace("\"data\"", "\"round-*\""),
        &["no file matches `round-*`"],
    );
    project.assert_rejected(
        &build_survey_plan("").replace("\"data\"", "\"wave-2\""),
        &["did you mean `wave-2.csv`?"],
    );
}
