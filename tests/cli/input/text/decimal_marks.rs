//! Decimal and thousands marks are inferred where that is safe, and rejected where ambiguous.

use super::{build_drop_plan, create_long_file, get_removed_count};
use crate::input::create_data_project;
use crate::support::{Project, get_cell};

#[test]
fn rejects_an_ambiguous_number_in_any_chunk() {
    for (delimiter, ending, decimal_mark, thousands_mark) in [
        (",", "\"1,234\",1,1,\n", ",", "."),
        (";", "1.234;1;1;\n", ".", ","),
        (";", "1,234;1;1;\n", ",", "."),
    ] {
        let project = create_long_file(delimiter, ending.as_bytes());
        project.assert_rejected(
            &build_drop_plan("", 1.234),
            &["could mean", "decimal = \",\"", "data:60002:1"],
        );
        assert_eq!(
            get_removed_count(&project.run_plan(&build_drop_plan(
                &format!("decimal = \"{decimal_mark}\""),
                1.234
            ))),
            1
        );
        assert_eq!(
            get_removed_count(&project.run_plan(&build_drop_plan(
                &format!("decimal = \"{thousands_mark}\""),
                1234.0
            ))),
            1
        );
    }
    create_long_file(";", b"1.5;1;1;\n2,5;1;1;\n")
        .assert_rejected(&build_drop_plan("", 1.5), &["decimal = "]);
    create_long_file("\t", b"1.234\t1\t1\t\n2\t0,5\t1\t\n")
        .assert_rejected(&build_drop_plan("", 1.234), &["other decimal mark"]);
    create_long_file(",", b"\"1,3\",1,1,\n")
        .assert_rejected(&build_drop_plan("", 1.3), &["ticked boxes"]);
}

#[test]
fn infers_the_decimal_mark_from_any_chunk() {
    for (delimiter, ending, number) in [
        (";", "1,234;1;1;\n1;2,5;1;\n", 1.234),
        (";", "1.234;1;1;\n1;2.5;1;\n", 1.234),
        (";", "1.234;1;1;\n2.345,5;1;1;\n", 1234.0),
        (",", "1.234,1,1,\n", 1.234),
        (",", "\"1,234\",1,1,\n\"1,234,567\",1,1,\n", 1234.0),
        ("\t", "−1\u{202f}234,5\t1\t1\t\n", -1234.5),
    ] {
        let plan = build_drop_plan("not_missing = [1234567]", number);
        assert_eq!(
            get_removed_count(&create_long_file(delimiter, ending.as_bytes()).run_plan(&plan)),
            1,
            "{ending}"
        );
    }
}

#[test]
fn reads_a_triangular_matrix_with_decimal_commas_or_no_corner() {
    let get_loading = |text: &str| {
        let plan = "[data]\npath = \"data\"\nlayout = \"correlation\"\n[[analysis]]\nname = \
                    \"a\"\nkind = \"efa\"\nfactors = 1";
        get_cell(
            &create_data_project(text).run_plan(plan)["analyses"]["a"]["tables"]["pattern"],
            "a",
            "F1",
        )
    };
    // With one factor, a's loading is the root of r(a, b) r(a, c) / r(b, c).
    for text in [
        "Table 1\n\n;a;b;c\na;1\nb;0,56;1\nc;,48;,42;1\n",
        "a b c\na 1 .56 .48\nb .56 1 .42\nc .48 .42 1\n",
        "a,b,c\na,1\nb,.56,1\nc,.48,.42,1",
    ] {
        assert!((get_loading(text) - 0.8).abs() < 1e-4, "{text}");
    }
}

/// A Qualtrics export whose `a` holds `cells`, each in ten rows.
fn write_qualtrics_export(cells: &[&str]) -> Project {
    let mut text = "ResponseId,a,b,c\nResponse \
                    ID,First,Second,Third\n\"{\"\"ImportId\"\":\"\"_recordId\"\"}\",,,\n"
        .to_owned();
    for row in 0..10 * cells.len() {
        text += &format!(
            "R_{row},\"{}\",{},{}\n",
            cells[row % cells.len()],
            row % 7,
            row % 4
        );
    }
    create_data_project(text)
}

#[test]
fn never_reads_qualtrics_decimal_commas_as_thousands() {
    let ambiguous = write_qualtrics_export(&["3,321", "5,345", "4,222"]);
    ambiguous.assert_rejected(
        &build_drop_plan("", 3.321),
        &["ambiguous_number", "decimal = \",\""],
    );
    assert_eq!(
        get_removed_count(&ambiguous.run_plan(&build_drop_plan("decimal = \",\"", 3.321))),
        10
    );
    assert_eq!(
        get_removed_count(
            &write_qualtrics_export(&["3,321", "4,05", "5,3"])
                .run_plan(&build_drop_plan("", 3.321))
        ),
        10
    );
    write_qualtrics_export(&["3,1", "2,25", "4"])
        .assert_rejected(&build_drop_plan("", 3.1), &["ticked boxes"]);
}

#[test]
fn parses_percentages_unless_mixed_with_proportions() {
    assert_eq!(
        get_removed_count(
            &write_qualtrics_export(&["45%", "12,5 %", "30%"]).run_plan(&build_drop_plan("", 12.5))
        ),
        10
    );
    write_qualtrics_export(&["45%", "0.3", "30%"])
        .assert_rejected(&build_drop_plan("", 45.0), &["not_a_number"]);
}
