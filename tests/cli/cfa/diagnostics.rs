//! Errors and warnings for invalid models, invalid data and improper solutions.

use super::{
    ABILITIES, CORRELATIONS, TRAITS, build_plan, create_holzinger_project, create_matrix_project,
    create_survey_project, draw_items, simulate_project,
};
use crate::efa::{format_csv, simulate_ratings};
use crate::support::{Project, get_cell, list_warning_codes};

#[test]
fn rejects_unidentified_model_and_names_only_the_unidentified_parameters() {
    let cases: [(&str, &[&str], &str); 6] = [
        (
            r#"factors = { lone = ["x1", "x2"] }"#,
            &["`lone`", "`x2`", "4 parameters", "three or more"],
            "`x3`",
        ),
        (
            "factors = { visual = [\"x1:x4\"], pair = [\"x5\", \"x6\"] }\northogonal = true",
            &["loadings of `x5` and `x6` on `pair`"],
            "`visual`",
        ),
        (
            r#"factors = { visual = ["x1:x3"], textual = ["x4:x6"], g = ["visual", "textual"] }"#,
            &["loadings of `visual` and `textual` on `g`"],
            "variance",
        ),
        (
            "factors = { visual = [\"x1:x3\"], textual = [\"x4:x6\"] }\nregressions = { visual = \
             [\"textual\"], textual = [\"visual\"] }",
            &["effect of `textual` on `visual`", "predictor of their own"],
            "variance",
        ),
        (
            "factors = { visual = [\"x1:x3\"], textual = [\"x4:x7\"] }\northogonal = \
             true\ncovariances = [[\"x1\", \"x2\"]]",
            &["covariance of `x1` with `x2`", "`covariances`"],
            "`textual`",
        ),
        (
            r#"factors = { a = ["x1:x3"], b = ["x4:x6"], g = ["x1:x6"] }"#,
            &["three specific factors"],
            "`orthogonal = true`",
        ),
    ];
    for (keys, expected, unexpected) in cases {
        let message = create_holzinger_project().assert_rejected(
            &build_plan("holzinger.csv", "", keys),
            &[expected, &["not identified"]].concat(),
        );
        assert!(!message.contains(unexpected), "{message}");
    }
}

#[test]
fn check_rejects_unidentified_model() {
    let project = create_holzinger_project();
    project.write(
        "plan.toml",
        build_plan("holzinger.csv", "", r#"factors = { lone = ["x1", "x2"] }"#),
    );
    project
        .build_command(&["check", "plan.toml"])
        .assert()
        .code(2);
}

#[test]
fn rejects_empirically_unidentified_two_item_factor() {
    let project = create_matrix_project(5, |i, j| if (i < 3) == (j < 3) { 0.5 } else { 0.0 });
    let keys = r#"factors = { f = ["v1:v3"], g = ["v4", "v5"] }"#;
    let message = project.assert_rejected(
        &build_plan("matrix.csv", CORRELATIONS, keys),
        &["not identified by these data", "`v4`"],
    );
    assert!(!message.contains("`v1`"), "{message}");
}

#[test]
fn warns_of_correlation_over_one() {
    let project = create_matrix_project(6, |i, j| if i / 3 == j / 3 { 0.4 } else { 0.45 });
    let actual = &project.run_plan(&build_plan(
        "matrix.csv",
        CORRELATIONS,
        r#"factors = { f = ["v1:v3"], g = ["v4:v6"] }"#,
    ))["analyses"]["a"];
    assert_eq!(list_warning_codes(actual)[0], "improper_solution");
    assert_eq!(
        actual["warnings"][0]["subjects"],
        serde_json::json!(["f", "g"])
    );
    assert!(
        (get_cell(&actual["tables"]["parameters"], "f ~~ g", "estimate") - 0.45 / 0.4).abs() < 1e-7
    );
    assert!(
        project
            .read("out/report.md")
            .contains("should not be interpreted")
    );
}

#[test]
fn warns_of_negative_variance() {
    let project = create_matrix_project(3, |i, j| [0.4, 0.9, 0.7][i + j - 1]);
    let actual = &project.run_plan(&build_plan(
        "matrix.csv",
        CORRELATIONS,
        r#"factors = { f = ["v*"] }"#,
    ))["analyses"]["a"];
    assert_eq!(
        list_warning_codes(actual),
        ["improper_solution", "saturated_model"]
    );
    assert!(
        (get_cell(&actual["tables"]["parameters"], "v3 ~~ v3", "standardized")
            - (1.0 - 0.9 * 0.7 / 0.4))
            .abs()
            < 1e-7
    );
}

#[test]
fn warns_of_indefinite_factor_correlations() {
    let project = create_matrix_project(9, |i, j| {
        0.2 * if i / 3 == j / 3 {
            1.0
        } else {
            [0.7, 0.7, -0.5][i / 3 + j / 3 - 1]
        }
    });
    let keys = r#"factors = { f = ["v1:v3"], g = ["v4:v6"], h = ["v7:v9"] }"#;
    let actual = &project.run_plan(&build_plan("matrix.csv", CORRELATIONS, keys))["analyses"]["a"];
    assert!(
        actual["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("`f`, `g` and `h` cannot all hold")
    );
}

#[test]
fn rejects_fit_that_does_not_converge() {
    // No real loadings have products with these signs.
    let project = create_matrix_project(3, |i, j| [0.3, 0.3, -0.2][i + j - 1]);
    project.assert_rejected(
        &build_plan("matrix.csv", CORRELATIONS, r#"factors = { f = ["v*"] }"#),
        &["did not converge"],
    );

    // The second-order loading of `f` would be over 1.
    let project = create_matrix_project(9, |i, j| {
        0.5 * if i / 3 == j / 3 {
            1.0
        } else {
            [0.7, 0.7, 0.3][i / 3 + j / 3 - 1]
        }
    });
    let keys =
        r#"factors = { f = ["v1:v3"], g = ["v4:v6"], h = ["v7:v9"], top = ["f", "g", "h"] }"#;
    project.assert_rejected(
        &build_plan("matrix.csv", CORRELATIONS, keys),
        &["did not converge", "improper", "residual variance of `f`"],
    );
}

#[test]
fn rejects_binary_endogenous_predictor_under_wlsmv() {
    let keys = format!("{TRAITS}\nmethod = \"wlsmv\"\nregressions = {{ N = [\"C\", \"gender\"] }}");
    let keys_with_covariance = format!("{keys}\ncovariances = [[\"C\", \"gender\"]]");
    create_survey_project().assert_rejected(
        &build_plan("cfa-survey.csv", "", &keys_with_covariance),
        &["`gender` must be ordinal or exogenous"],
    );
}

#[test]
fn names_group_without_complete_rows() {
    let project = create_holzinger_project();
    let blank_last_cell = |line: &str| match line.rsplit_once(',') {
        Some((rest, _)) if line.split(',').nth(2) == Some("15") => format!("{rest},\n"),
        _ => format!("{line}\n"),
    };
    project.write(
        "holzinger.csv",
        project
            .read("holzinger.csv")
            .lines()
            .map(blank_last_cell)
            .collect::<String>(),
    );
    let keys = format!(
        "{ABILITIES}\ngroup = \"ageyr\"\nwhere = {{ column = \"ageyr\", min = 12, max = 15 }}"
    );
    project.assert_rejected(
        &build_plan("holzinger.csv", "", &keys),
        &["0 can be used in `ageyr=15`", "lacks an answer"],
    );
}

#[test]
fn rejects_contradictory_keys() {
    let cases: [(&str, &[&str]); 13] = [
        (
            r#"regressions = { visual = ["x1"] }"#,
            &["both an indicator and a predictor"],
        ),
        (
            r#"regressions = { speed = "visual + x1" }"#,
            &[r#"["visual", "x1"]"#],
        ),
        (
            "method = \"wlsmv\"\nmissing = \"fiml\"",
            &["`fiml` needs a likelihood"],
        ),
        (
            "method = \"wlsmv\"",
            &["more than 10 distinct values", "mlr"],
        ),
        (r#"covariances = ["x1", "x2"]"#, &["takes pairs"]),
        (r#"covariances = [["x1", "x2"], ["x2", "x1"]]"#, &["twice"]),
        (r#"covariances = [["x1", "x1"]]"#, &["with itself"]),
        (
            r#"covariances = [["x1:x3", "x4"]]"#,
            &["one factor or column"],
        ),
        (
            r#"regressions = { speed = ["visaul"] }"#,
            &["did you mean the factor `visual`"],
        ),
        (
            r#"regressions = { x1 = ["visual"] }"#,
            &["both an indicator and an outcome"],
        ),
        (r#"from = "explore""#, &["no earlier `efa`"]),
        ("min_loading = 0.4", &["without `from`"]),
        (r#"group = "x1""#, &["`x1`"]),
    ];
    for (keys, expected) in cases {
        create_holzinger_project().assert_rejected(
            &build_plan("holzinger.csv", "", &format!("{ABILITIES}\n{keys}")),
            expected,
        );
    }
    create_holzinger_project().assert_rejected(
        &build_plan("holzinger.csv", "", ""),
        &["`factors` or `from`"],
    );
    create_holzinger_project().assert_rejected(
        &build_plan(
            "holzinger.csv",
            "",
            r#"factors = { a = ["x1", "b"], b = ["x2", "a"] }"#,
        ),
        &["cycle"],
    );
    create_holzinger_project().assert_rejected(
        &build_plan("holzinger.csv", "", r#"factors = { x1 = ["x1:x3", "x1"] }"#),
        &["its own list"],
    );
}

#[test]
fn rejects_row_level_options_for_a_matrix() {
    let project = create_matrix_project(4, |_, _| 0.4);
    let factor = r#"factors = { f = ["v*"] }"#;
    project.assert_rejected(
        &build_plan("matrix.csv", "layout = \"correlation\"", factor),
        &["add `n`"],
    );
    for keys in [
        "method = \"mlr\"",
        "save_scores = true",
        "missing = \"fiml\"",
        "group = \"v1\"",
    ] {
        project.assert_rejected(
            &build_plan("matrix.csv", CORRELATIONS, &format!("{factor}\n{keys}")),
            &["a row for each person"],
        );
    }
    let indefinite = create_matrix_project(4, |i, j| if (i, j) == (1, 2) { -0.8 } else { 0.8 });
    indefinite.assert_rejected(
        &build_plan("matrix.csv", CORRELATIONS, factor),
        &["not positive definite"],
    );
}

#[test]
fn rejects_data_that_cannot_be_fitted() {
    let extend_plan = |keys: &str| build_plan("cfa-survey.csv", "", &format!("{TRAITS}\n{keys}"));
    let total = "[[prepare]]\nstep = \"sum\"\ncolumns = [\"N1\", \"N2\"]\ninto = \"total\"";
    let keys = r#"factors = { N = ["N1:N4", "total"] }"#;
    create_survey_project().assert_rejected(
        &build_plan("cfa-survey.csv", total, keys),
        &["among `N1`, `N2` and `total`"],
    );
    create_survey_project().assert_rejected(
        &extend_plan(r#"where = { column = "N1", values = [3] }"#),
        &["`N1` does not vary"],
    );
    create_survey_project().assert_rejected(
        &extend_plan(r#"where = { column = "age", min = 62 }"#),
        &["at least 8 rows"],
    );
    create_survey_project().assert_rejected(
        &extend_plan("group = \"gender\"\nwhere = { column = \"gender\", values = [1] }"),
        &["two or more groups"],
    );
    create_survey_project()
        .assert_rejected(&extend_plan(r#"group = "w""#), &["too few rows in each"]);
    simulate_project("g,v1,v2,v3", 2010, |row, draw_normal| {
        [vec![(row % 201) as f64], draw_items(3, draw_normal)].concat()
    })
    .assert_rejected(
        &build_plan("d.csv", "", "factors = { f = [\"v1:v3\"] }\ngroup = \"g\""),
        &["can compare up to 200"],
    );
    create_survey_project().assert_rejected(
        &extend_plan("group = \"bN1\"\nmethod = \"wlsmv\""),
        &["nobody in `bN1=0` gave the answer", "`N1`"],
    );
    create_survey_project().assert_rejected(
        &extend_plan("method = \"wlsmv\"\nregressions = { bN1 = [\"N1\"] }"),
        &["`bN1`"],
    );
    let keys = "method = \"wlsmv\"\nfactors = { N = [\"N1:N4\"], C = [\"C1\"] }";
    create_survey_project().assert_rejected(
        &build_plan("cfa-survey.csv", "", keys),
        &["not identified", "`C1`"],
    );
}

#[test]
fn warns_of_binary_items_under_ml() {
    let actual = create_survey_project().run_plan(&build_plan(
        "cfa-survey.csv",
        "",
        r#"factors = { N = ["bN*"] }"#,
    ));
    assert!(list_warning_codes(&actual["analyses"]["a"]).contains(&"ordinal_items"));
}

#[test]
fn decrease_in_shifted_cfi_alone_rejects_no_step() {
    let project = Project::with_files(&["examples/data/bfi.csv"]);
    let keys =
        "factors = { N = [\"N1:N5\"], C = [\"C1:C5\"] }\nmethod = \"wlsmv\"\ngroup = \"gender\"";
    let actual = project.run_plan(&build_plan("bfi.csv", "", keys))["analyses"]["a"].take();
    let get_change = |column| get_cell(&actual["tables"]["invariance"], "thresholds", column);
    let configural_cfi = get_cell(&actual["tables"]["invariance"], "configural", "cfi_scaled");
    assert!(get_change("cfi_scaled") - configural_cfi < -0.01);
    assert!(get_change("cfi_change").abs() < 1e-6 && get_change("difference_p_value") > 0.05);
    assert!(
        !actual["warnings"]
            .to_string()
            .contains("rejects invariance at the threshold step")
    );
}

#[test]
fn step_without_degrees_of_freedom_establishes_nothing() {
    let project = Project::with_files(&[]);
    // The second group's first item is far easier, which only the scalar step can see in binary
    // items.
    let dichotomize_row = |(row, ratings): (usize, Vec<f64>)| {
        let dichotomize = |(item, rating): (usize, &f64)| {
            f64::from(*rating > if item == 0 && row % 2 == 1 { 1.0 } else { 3.0 })
        };
        ratings
            .iter()
            .enumerate()
            .map(dichotomize)
            .chain([(row % 2) as f64])
            .collect()
    };
    let rows = Vec::from_iter(
        simulate_ratings(1, 1500, 5, 1, 0.7)
            .into_iter()
            .enumerate()
            .map(dichotomize_row),
    );
    project.write("d.csv", format_csv("a,b,c,d,e,g", &rows));
    project.run_plan(&build_plan(
        "d.csv",
        "",
        "factors = { f = [\"a:e\"] }\nmethod = \"wlsmv\"\ngroup = \"g\"",
    ));
    let report = project.read("out/report.md");
    assert!(
        report.contains("beyond the configural step") && !report.contains("up to the metric step"),
        "{report}"
    );
}
