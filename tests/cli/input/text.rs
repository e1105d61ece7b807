mod decimal_marks;
mod encodings;
mod headers;
mod paths;
mod workbooks;

use serde_json::Value;

use super::{
    assert_matches_clean_survey, build_survey_plan, create_data_project, edit_survey_lines,
    read_clean_survey, read_saved_file, replace_survey_cells,
};
use crate::support::Project;

fn quote_cells(line: &str, delimiter: &str) -> String {
    line.split(',')
        .map(|cell| format!("\"{cell}\""))
        .collect::<Vec<_>>()
        .join(delimiter)
}

#[test]
fn reads_every_text_dialect_alike() {
    let add_row_names = |number: usize, line: &str| {
        if number == 1 {
            quote_cells(line, " ")
        } else {
            format!("\"{number}\" {}", quote_cells(line, " "))
        }
    };
    let format_legacy_qualtrics = |number: usize, line: &str| match number {
        1 => format!("V1,{line}\nResponseID,{}", line.replace('x', "Question x")),
        _ => format!("R_{number},{line}"),
    };
    for (form, text) in [
        ("bars", read_clean_survey().replace(',', "|")),
        ("old Mac line ends", read_clean_survey().replace('\n', "\r")),
        (
            "doubled returns",
            read_clean_survey().replace('\n', "\r\r\n"),
        ),
        (
            "no last line end",
            read_clean_survey().trim_end().to_owned(),
        ),
        ("end-of-file mark", read_clean_survey() + "\u{1a}"),
        (
            "accents stored apart",
            read_clean_survey()
                .replace('ã', "a\u{303}")
                .replace('á', "a\u{301}"),
        ),
        (
            "non-breaking spaces",
            read_clean_survey().replace(' ', "\u{a0}"),
        ),
        (
            "separators after the rows",
            edit_survey_lines(|number, line| {
                format!("{line}{}", if number > 1 { "," } else { "" })
            }),
        ),
        (
            "empty columns around",
            edit_survey_lines(|_, line| format!(",{},,", line.replacen(',', ",,", 4))),
        ),
        (
            "padded quotes",
            edit_survey_lines(|_, line| format!("{}, \"a, b\"", quote_cells(line, ", "))),
        ),
        (
            "quoted decimal commas",
            edit_survey_lines(|_, line| quote_cells(line, ",").replace('.', ",")),
        ),
        (
            "write.csv",
            edit_survey_lines(|number, line| {
                format!(
                    "\"{}\",{line}",
                    if number > 1 {
                        number.to_string()
                    } else {
                        String::new()
                    }
                )
            }),
        ),
        ("write.table", edit_survey_lines(add_row_names)),
        (
            "aligned with spaces",
            edit_survey_lines(|_, line| format!("   {}  ", quote_cells(line, "    "))),
        ),
        (
            "export details",
            format!(
                "Exported,2026-03-01\nBy,\"Doe, J\"\n\n{}",
                read_clean_survey()
            ),
        ),
        (
            "titles with commas",
            format!(
                "Survey, 2026\nFinal, checked\n{}",
                read_clean_survey().replace(',', ";").replace('.', ",")
            ),
        ),
        ("old Qualtrics", edit_survey_lines(format_legacy_qualtrics)),
        (
            "a repeated name that is not used",
            edit_survey_lines(|_, line| format!("{line},why,why")),
        ),
    ] {
        println!("{form}");
        assert_matches_clean_survey(&create_data_project(text), &build_survey_plan(""));
    }
}

#[test]
fn joins_the_two_header_rows_of_survey_monkey() {
    let text = edit_survey_lines(|number, line| match number {
        1 => "Respondent ID,Collector \
              ID,id,Rate,,,,,,,,,região\n,,Response,x1,x2,x3,x4,x5,x6,N1,N2,N3,Response"
            .to_owned(),
        _ => format!("{number},1,{line}"),
    });
    let renames = ["x1", "x2", "x3", "x4", "x5", "x6", "N1", "N2", "N3"]
        .map(|item| format!("\"Rate - {item}\" = \"{item}\""));
    assert_matches_clean_survey(
        &create_data_project(text),
        &build_survey_plan(&format!("rename = {{ {} }}", renames.join(", "))),
    );
}

#[test]
fn rejects_non_data_rows_until_the_plan_ignores_them() {
    let units = create_data_project(edit_survey_lines(|number, line| {
        if number == 1 {
            format!("{line}\n,s,s,cm,kg,kg,kg,,,,")
        } else {
            line.to_owned()
        }
    }));
    units.assert_rejected(
        &build_survey_plan(""),
        &["ignore_rows = [2]", "header_row = 2"],
    );
    assert_matches_clean_survey(&units, &build_survey_plan("ignore_rows = [2]"));
    // A line break in a cell makes lines and rows differ.
    let note = create_data_project(
        [
            read_saved_file("quoted-newlines.csv"),
            b"Source: our survey\n".to_vec(),
        ]
        .concat(),
    );
    note.assert_rejected(
        &build_survey_plan(""),
        &["ragged_row", "ignore_rows = [122]"],
    );
    assert_matches_clean_survey(&note, &build_survey_plan("ignore_rows = [122]"));
    assert_matches_clean_survey(
        &create_data_project(format!("a,b,c,d,e,f,g,h,i,j,k\n{}", read_clean_survey())),
        &build_survey_plan("header_row = 2"),
    );
    create_data_project(read_clean_survey()).assert_rejected(
        &build_survey_plan("header_row = 500"),
        &["row 500", "past its end"],
    );
    create_data_project(read_clean_survey().split_once('\n').unwrap().1)
        .assert_rejected(&build_survey_plan(""), &["no_header"]);
}

#[test]
fn locates_a_malformed_line() {
    create_data_project(read_saved_file("ragged.csv"))
        .assert_rejected(&build_survey_plan(""), &["data:31:12"]);
    create_data_project(read_saved_file("nothing.csv"))
        .assert_rejected(&build_survey_plan(""), &["empty"]);
    create_data_project(replace_survey_cells(&[
        (9, 10, "\"Goiás"),
        (12, 10, "\"Goiás"),
    ]))
    .assert_rejected(&build_survey_plan(""), &["open_quote", "data:9:"]);
    create_data_project(replace_survey_cells(&[(9, 1, "3,33"), (9, 10, "")]))
        .assert_rejected(&build_survey_plan(""), &["ragged_row", "data:9:"]);
    let duplicates = create_data_project(read_saved_file("duplicate-header.csv"));
    duplicates.assert_rejected(
        &build_survey_plan(""),
        &["columns 3 and 4 are both called `x2`", "column_4"],
    );
    assert_matches_clean_survey(
        &duplicates,
        &build_survey_plan("rename = { column_4 = \"x3\" }"),
    );
}

#[test]
fn rejects_an_ambiguous_delimiter() {
    let project = create_data_project("a;b,c\n1;2,3\n2;1,4\n3;5,5\n");
    project.assert_rejected(
        &build_survey_plan(""),
        &["delimiter = \",\"", "delimiter = \";\""],
    );
    assert_matches_clean_survey(
        &create_data_project(read_clean_survey().replace(',', "\t")),
        &build_survey_plan("delimiter = \"tab\""),
    );
    assert_matches_clean_survey(
        &create_data_project(read_clean_survey().replace(',', "\t")),
        &build_survey_plan("delimiter = \"\\t\""),
    );
}

/// Creates a file with many chunks of integers, followed by `ending`.
fn create_long_file(delimiter: &str, ending: &[u8]) -> Project {
    let rows: String = (0..60_000)
        .map(|row| format!("{},{},{},some text\n", row % 5, row % 7, row % 3))
        .collect();
    create_data_project(
        [
            format!("a,b,c,note\n{rows}")
                .replace(',', delimiter)
                .as_bytes(),
            ending,
        ]
        .concat(),
    )
}

/// Returns a plan that removes the rows where `a` equals `number`, which shows how its cells were
/// parsed.
fn build_drop_plan(keys: &str, number: f64) -> String {
    let step = format!(
        "[[prepare]]\nstep = \"drop_rows\"\ncolumn = \"a\"\nmin = {number}\nmax = {number}"
    );
    format!(
        "[data]\npath = \"data\"\n{keys}\n{step}\n[[analysis]]\nname = \"a\"\nkind = \
         \"efa\"\nactive = [\"a:c\"]\nfactors = 1\nmethod = \"pc\""
    )
}

fn get_removed_count(results: &Value) -> &Value {
    &results["preparation"][0]["rows_removed"]
}

#[test]
fn ignores_rows_in_any_chunk() {
    let results = create_long_file(",", b"The end\n")
        .run_plan(&build_drop_plan("ignore_rows = [60002, 7, 50002]", 0.0));
    assert_eq!(
        (
            results["data"]["rows"].as_u64(),
            get_removed_count(&results).as_u64()
        ),
        (Some(59_998), Some(11_998))
    );
}

#[test]
fn rejects_bytes_that_do_not_decode() {
    let marked = [
        b"\xef\xbb\xbf".as_slice(),
        read_clean_survey().as_bytes(),
        b"121,1,1,1,1,1,1,1,1,1,Goi\xe1s\n",
    ]
    .concat();
    create_data_project(marked)
        .assert_rejected(&build_survey_plan(""), &["two encodings", "data:122:"]);
    create_data_project(read_saved_file("excel-brazil.csv")).assert_rejected(
        &build_survey_plan("encoding = \"utf-8\""),
        &["encoding = \"windows-1252\""],
    );
    let utf16 = read_saved_file("excel-unicode.txt");
    create_data_project([&utf16[..200], &[0, 0xd8], &utf16[200..]].concat())
        .assert_rejected(&build_survey_plan(""), &["encoding"]);
    create_data_project(&utf16[2..])
        .assert_rejected(&build_survey_plan(""), &["encoding = \"utf-16le\""]);
    assert_matches_clean_survey(
        &create_data_project(&utf16[2..]),
        &build_survey_plan("encoding = \"UTF-16LE\""),
    );
    assert_matches_clean_survey(
        &create_data_project(read_saved_file("excel-brazil.csv")),
        &build_survey_plan("encoding = \"latin-1\""),
    );
    create_data_project(read_clean_survey()).assert_rejected(
        &build_survey_plan("encoding = \"ansi\""),
        &["`encoding` cannot be `ansi`"],
    );
}

#[test]
fn reads_a_plan_in_every_notepad_encoding() {
    let project = create_data_project(read_clean_survey());
    let text = build_survey_plan("").replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        utf16,
        text.chars().map(|c| c as u8).collect(),
        text.replace('ã', "a\u{303}").into_bytes(),
    ] {
        project
            .write("plan.toml", bytes)
            .build_command(&["check", "plan.toml"])
            .assert()
            .success();
    }
    project
        .write("plan.toml", "{\\rtf1 [data]}")
        .assert_file_rejected("plan.toml", &["rich text"]);
}

#[test]
fn reads_two_spaces_as_an_empty_cell_if_row_widths_agree() {
    let rows: String = (0..30)
        .map(|row| {
            format!(
                "{} {} {} {}\n",
                row % 5,
                if row == 4 { "" } else { "x" },
                row % 7,
                row % 3
            )
        })
        .collect();
    let results = create_data_project(format!("a note b c\n{rows}"))
        .run_plan(&build_drop_plan("", 0.0).replace("\"a:c\"", "\"a\", \"b\", \"c\""));
    assert_eq!(
        (
            results["data"]["rows"].as_u64(),
            get_removed_count(&results).as_u64()
        ),
        (Some(30), Some(6))
    );
}

#[test]
fn reads_an_mplus_file_with_column_names() {
    for mark in [".", ","] {
        let format_row = |row: i32| {
            [5, 7, 3]
                .map(|period| format!("{:12.6}", f64::from(row % period) - 1.25))
                .concat()
                + "\r\n"
        };
        let rows = (1..=20_000)
            .map(format_row)
            .collect::<String>()
            .replace('.', mark);
        let named = create_data_project(format!("{:>12}{:>12}{:>12}\r\n{rows}", "a", "b", "c"));
        let expected = named.run_plan(&build_drop_plan("", -1.25));
        assert_eq!(get_removed_count(&expected), 4000);
        assert_eq!(
            named.run_plan(&build_drop_plan("delimiter = \" \"", -1.25))["analyses"],
            expected["analyses"]
        );

        // Without a header, decimal commas could also be the delimiter.
        let delimiter = if mark == "," {
            "delimiter = \" \"\n"
        } else {
            ""
        };
        let build_plan = |keys: &str| build_drop_plan(&format!("{delimiter}{keys}"), -1.25);
        let unnamed = create_data_project(rows);
        unnamed.assert_rejected(
            &build_plan(""),
            &["no_header", "column_names = [\"v1\", \"v2\", \"v3\"]"],
        );
        unnamed.assert_rejected(
            &build_plan("column_names = [\"a\", \"b\"]"),
            &["2 names", "3 cells"],
        );
        let actual = unnamed.run_plan(&build_plan("column_names = [\"a\", \"b\", \"c\"]"));
        assert_eq!(
            (&actual["data"]["rows"], &actual["analyses"]),
            (&expected["data"]["rows"], &expected["analyses"])
        );
    }
}

#[test]
fn reports_duplicate_names_in_one_error() {
    let project =
        create_data_project(read_clean_survey().replacen("x2,x3,x4,x5", "x1,x1,x4,x4", 1));
    let message = project.assert_rejected(
        &build_survey_plan(""),
        &["column_3 = ", "column_4 = ", "column_6 = "],
    );
    assert_eq!(message.matches("duplicate_column]").count(), 1, "{message}");
}
