//! Error messages propose a valid plan or command.

use crate::efa::{BFI, create_project, format_efa_plan};

const KEYS: &str = "active = [\"N1:N5\"]\nfactors = 1";

#[test]
fn wrong_value_type_gets_an_example_in_the_plan_syntax() {
    let project = create_project();
    project.assert_rejected(
        &format_efa_plan(&BFI.replace("[1, 6]", "\"1-6\""), KEYS),
        &["as in `scale = [1, 6]`"],
    );
    project.assert_rejected(
        &format_efa_plan(BFI, &format!("{KEYS}\nsupplementary = [\"age\"]")),
        &["`supplementary = { categorical = [\"age\"] }`", "`numeric`"],
    );
    let yaml = "data: { path: bfi.csv }\nanalysis:\n  - name: a\n    kind: cfa\n    factors: [N1, \
                N2, N3]\n";
    project.write("plan.yaml", yaml).assert_file_rejected(
        "plan.yaml",
        &[r#"as in `factors: { name: ["N1", "N2", "N3"] }`"#],
    );
}

#[test]
fn suggests_keywords_for_synonyms_from_other_programs() {
    let project = create_project();
    for (line, expected) in [
        ("estimator = \"ml\"", "method"),
        ("passive = [\"age\"]", "supplementary"),
        ("method = \"pa\"", "paf"),
        ("missing = \"pairwise.complete.obs\"", "pairwise"),
        ("[report]\nformats = [\"word\"]", "docx"),
        ("[report]\nlanguage = \"pt-BR\"", "pt"),
    ] {
        project.assert_rejected(
            &format_efa_plan(BFI, &format!("{KEYS}\n{line}")),
            &[&format!("did you mean `{expected}`?"), "1 fault"],
        );
    }
    project.assert_rejected(
        &format_efa_plan(BFI, KEYS).replace("kind =", "type ="),
        &["did you mean `kind`?", "1 fault"],
    );
}

#[test]
fn rejects_several_codes_in_one_string_and_proposes_a_list() {
    let project = create_project();
    for (key, value, expected) in [
        ("missing_codes", r#""99, -9""#, "[99, -9]"),
        ("missing_codes", r#"[77, "98 99"]"#, "[77, 98, 99]"),
        ("not_missing", r#""NA;99""#, r#"["NA", 99]"#),
    ] {
        let data = format!("[data]\npath = \"bfi.csv\"\n{key} = {value}");
        project.assert_rejected(
            &format_efa_plan(&data, KEYS),
            &[&format!("`{key} = {expected}`"), "1 fault"],
        );
    }
}

#[test]
fn one_missing_codes_line_covers_every_column() {
    let project = create_project();
    let mut rows = Vec::from_iter(
        project
            .read("bfi.csv")
            .lines()
            .map(|line| Vec::from_iter(line.split(',').map(String::from))),
    );
    for (row, column, code) in [(5, 16, "99"), (6, 17, "555"), (7, 19, "-9")] {
        rows[row][column] = code.to_owned();
    }
    project.write(
        "codes.csv",
        String::from_iter(rows.iter().map(|row| row.join(",") + "\n")),
    );
    let (data, line) = (
        "[data]\npath = \"codes.csv\"",
        "missing_codes = [-9, 99, 555]",
    );
    let message = project.assert_rejected(&format_efa_plan(data, KEYS), &[line]);
    assert_eq!(message.matches("error[").count(), 1, "{message}");
    project.assert_rejected(
        &format_efa_plan(&format!("{data}\nmissing_codes = -9"), KEYS),
        &[&format!("write `{line}`")],
    );
    project.run_plan(&format_efa_plan(&format!("{data}\n{line}"), KEYS));
}

#[test]
fn translates_column_lists_from_other_notations() {
    let project = create_project();
    for (active, expected) in [
        (r#""N1, N2, N3""#, r#"["N1", "N2", "N3"]"#),
        (r#""N1 N2 N3""#, r#"["N1", "N2", "N3"]"#),
        (r#"["N1 + N2", "N3"]"#, r#"["N1", "N2", "N3"]"#),
        (r#"["n1 TO n5"]"#, r#""N1:N5""#),
        (r#"["N1-N5"]"#, r#""N1:N5""#),
        (r#"["N1-5", "O1-O5"]"#, r#"["N1:N5", "O1:O5"]"#),
        (r#""N1, N2, ..., N5""#, r#"["N1", "N2:N5"]"#),
        (r#""N*, O1 to O3 A2""#, r#"["N*", "O1:O3", "A2"]"#),
        ("[17, 18, 19]", r#"["N1", "N2", "N3"]"#),
        (r#""17:21""#, r#""N1:N5""#),
    ] {
        project.assert_rejected(
            &format_efa_plan(BFI, &format!("active = {active}")),
            &[&format!("`{expected}`"), "1 fault"],
        );
    }
    let cfa =
        format_efa_plan(BFI, r#"factors = { n = "N1 + N2 + N3 + N4" }"#).replace("efa", "cfa");
    project.assert_rejected(&cfa, &[r#"`["N1", "N2", "N3", "N4"]`"#, "1 fault"]);
}

#[test]
fn synonym_of_another_sections_key_names_that_section() {
    let project = create_project();
    for (line, expected) in [
        ("weights = \"age\"", "`weight = \"age\"` under `data`"),
        ("missing = -99", "`missing_codes = [-99]` under `data`"),
        (
            "na_values = [8, 9]",
            "`missing_codes = [8, 9]` under `data`",
        ),
        ("random_state = 7", "`seed = 7` at the top"),
    ] {
        project
            .write(
                "plan.toml",
                format_efa_plan(BFI, &format!("{KEYS}\n{line}")),
            )
            .assert_file_rejected("plan.toml", &[expected, "1 fault"]);
    }
}

const YAML_PLAN: &str =
    "data: { path: bfi.csv }\nanalysis:\n  - name: a\n    kind: efa\n    active: [\"N1:N5\"]\n";

#[test]
fn corrects_a_line_with_the_wrong_separator() {
    let project = create_project();
    for lines in ["factors = 2", "factors:2", "factors=2\n\n    method: ml\n"] {
        project
            .write("plan.yaml", format!("{YAML_PLAN}    {lines}"))
            .assert_file_rejected("plan.yaml", &["`factors: 2`", "plan.yaml:6:5"]);
    }
    project.assert_rejected(&format_efa_plan(BFI, "factors: 2"), &["`factors = 2`"]);
    project.assert_rejected(&format_efa_plan(BFI, "method: ml"), &["`method = \"ml\"`"]);
    project.assert_rejected(YAML_PLAN, &["extension to `.yaml`"]);
}

#[test]
fn rewrites_a_filter_from_its_column_and_value() {
    let project = create_project();
    let expected = r#"`where: [{ column: "gender", values: [2] }]`"#;
    project
        .write("plan.yaml", format!("{YAML_PLAN}    where: {{gender: 2}}"))
        .assert_file_rejected("plan.yaml", &[expected, "1 fault"]);
    let expected =
        r#"`where = [{ column = "gender", values = [2] }, { column = "age", min = 18 }]`"#;
    project.assert_rejected(
        &format_efa_plan(BFI, &format!("{KEYS}\nwhere = \"gender == 2 & age >= 18\"")),
        &[expected, "1 fault"],
    );
}

#[test]
fn keyword_case_and_a_code_fence_do_not_change_the_results() {
    let project = create_project();
    let text = format_efa_plan(
        BFI,
        &format!("{KEYS}\nmethod = \"ml\"\nrotation = \"varimax\""),
    );
    let variant = text
        .replace("\"efa\"", "\"EFA\"")
        .replace("\"ml\"", "\"ML\"")
        .replace("varimax", "Varimax");
    assert_eq!(
        project.run_plan(&format!("```toml\n{variant}```\n"))["analyses"],
        project.run_plan(&text)["analyses"]
    );
}

#[test]
fn commands_expand_patterns_and_directories() {
    let project = create_project();
    let text = format_efa_plan(&BFI.replace("bfi.csv", "../bfi.csv"), KEYS);
    project
        .write("plans/one.toml", &text)
        .write("plans/two.toml", &text)
        .write("plans/ruff.toml", "line-length = 99");
    project
        .build_command(&["run", "plans", "--out", "out"])
        .assert()
        .success();
    assert!(
        project.resolve_path("out/one/report.html").exists()
            && project.resolve_path("out/two/report.html").exists()
    );
    project
        .build_command(&["verify", "plans/???.toml", "--out", "out"])
        .assert()
        .success();
    project
        .build_command(&["check", "plans/O*.toml", "plans"])
        .assert()
        .success();
    project
        .build_command(&["diff", "out/o*", "out/t*/results.json"])
        .assert()
        .success();
    for arguments in [["check", "plans/*.yaml"], ["run", "out"]] {
        let rejection = project.build_command(&arguments).assert().code(2);
        assert!(
            String::from_utf8_lossy(&rejection.get_output().stderr).contains("error[no_match]")
        );
    }
}

#[test]
fn plan_retains_its_outputs_after_a_case_or_normalization_change() {
    let project = create_project();
    let text = format_efa_plan(BFI, KEYS);
    project
        .write("Região.toml", &text)
        .build_command(&["run", "Região.toml", "--out", "out"])
        .assert()
        .success();
    std::fs::rename(
        project.resolve_path("Região.toml"),
        project.resolve_path("regia\u{303}o.toml"),
    )
    .unwrap();
    for command in ["verify", "run"] {
        project
            .build_command(&[command, "regia\u{303}o.toml", "--out", "out"])
            .assert()
            .success();
    }
}
