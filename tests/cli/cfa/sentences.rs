//! The report claims only what was computed.

use super::{
    ABILITIES, CORRELATIONS, TRAITS, assert_report, build_plan, create_holzinger_project,
    create_matrix_project, create_survey_project,
};
use crate::support::{Project, assert_close, get_cell, list_warning_codes};

#[test]
fn bifactor_report_has_no_verdict_on_ave() {
    let project = create_holzinger_project();
    let keys = "factors = { g = [\"x1:x9\"], textual = [\"x4:x6\"], speed = [\"x7:x9\"] \
                }\northogonal = true";
    project.run_plan(&build_plan("holzinger.csv", "", keys));
    let expected = [
        "A bifactor model",
        "omega and hierarchical omega",
        "Hierarchical omega, which counts",
    ];
    assert_report(
        &project,
        &expected,
        &[
            "AVE",
            "variance extracted",
            "Fornell",
            "heterotrait",
            "collapsed",
        ],
    );
}

#[test]
fn names_a_collapsed_specific_factor() {
    let specific_loadings = [0.5, 0.5, 0.15];
    let project = create_matrix_project(9, |i, j| {
        let general = (0.55 + 0.02 * i as f64) * (0.55 + 0.02 * j as f64);
        general
            + if i / 3 == j / 3 {
                specific_loadings[i / 3] * specific_loadings[i / 3]
            } else {
                0.0
            }
    });
    let keys = "factors = { g = [\"v*\"], a = [\"v1:v3\"], b = [\"v4:v6\"], c = [\"v7:v9\"] \
                }\northogonal = true";
    let analysis =
        project.run_plan(&build_plan("matrix.csv", CORRELATIONS, keys))["analyses"]["a"].take();
    assert_eq!(list_warning_codes(&analysis), ["weak_factor"]);
    assert_eq!(
        analysis["warnings"][0]["subjects"],
        serde_json::json!(["c"])
    );
    assert_report(&project, &["such a collapsed specific factor"], &[]);
}

#[test]
fn reports_omega_of_unreversed_items() {
    let project = Project::with_files(&["tests/data/cfa/unreversed.csv"]);
    let keys = r#"factors = { a = ["x1:x3"], b = ["x4:x6"] }"#;
    let analysis =
        project.run_plan(&build_plan("unreversed.csv", "", keys))["analyses"]["a"].take();
    assert!(list_warning_codes(&analysis).contains(&"unreversed_item"));
    assert_report(
        &project,
        &[
            "with the items as coded, it is 0.28 for",
            "Omega assumed the reversal of",
        ],
        &[],
    );
}

#[test]
fn unreversed_item_is_the_minority_even_if_it_is_the_marker() {
    let project = create_matrix_project(4, |i, _| if i == 0 { -0.49 } else { 0.49 });
    let analysis = project.run_plan(&build_plan(
        "matrix.csv",
        CORRELATIONS,
        r#"factors = { f = ["v*"] }"#,
    ))["analyses"]["a"]
        .take();
    assert_eq!(list_warning_codes(&analysis), ["unreversed_item"]);
    assert_eq!(
        analysis["warnings"][0]["subjects"],
        serde_json::json!(["v1"])
    );
    // (Σλ)² / ((Σλ)² + Σ(1 − λ²)), with λ = ±0.7.
    for (column, loading_sum) in [("omega", 2.8), ("omega_unreversed", 1.4)] {
        let expected = loading_sum * loading_sum / (loading_sum * loading_sum + 4.0 * 0.51);
        assert_close(
            column,
            get_cell(&analysis["tables"]["reliability"], "f", column),
            expected,
            1e-7,
        );
    }
}

#[test]
fn single_indicator_factor_gets_no_verdict() {
    let project = create_holzinger_project();
    project.run_plan(&build_plan(
        "holzinger.csv",
        "",
        r#"factors = { textual = ["x4:x6"], speed = ["x9"] }"#,
    ));
    let expected = [
        "That is reached by",
        "so there are none for",
        "its only indicator",
        "fixed at 0",
    ];
    assert_report(
        &project,
        &expected,
        &["No factor", "to 1.00 in size", "heterotrait"],
    );

    project.run_plan(&build_plan(
        "holzinger.csv",
        "",
        r#"factors = { textual = ["x4"], speed = ["x9"] }"#,
    ));
    assert_report(
        &project,
        &["no degrees of freedom"],
        &["Reliability was", "Convergent", "reached by", "Fit was"],
    );
}

#[test]
fn saturated_path_model_claims_no_test_and_no_factor() {
    let project = create_survey_project();
    for method in ["ml", "mlr", "wlsmv"] {
        let keys = format!("regressions = {{ N1 = [\"age\", \"N2\"] }}\nmethod = \"{method}\"");
        project.run_plan(&build_plan("cfa-survey.csv", "", &keys));
        let unexpected = [
            "Fit was judged",
            "four items",
            "Ovals",
            "correlated residuals",
            "Report the scaled",
            "Omega",
        ];
        assert_report(&project, &["its fit cannot be tested"], &unexpected);
    }
}

#[test]
fn improper_solution_is_not_supported_by_its_indices() {
    let project = create_matrix_project(6, |i, j| if i / 3 == j / 3 { 0.4 } else { 0.45 });
    project.run_plan(&build_plan(
        "matrix.csv",
        CORRELATIONS,
        r#"factors = { f = ["v1:v3"], g = ["v4:v6"] }"#,
    ));
    assert_report(
        &project,
        &["no index supports the model"],
        &["reached by", "measured best"],
    );
}

#[test]
fn reports_a_tli_that_is_worse_than_the_verdict() {
    let project = create_holzinger_project();
    let results = project.run_plan(&build_plan("holzinger.csv", "", ABILITIES));
    assert!(
        results["analyses"]["a"]["statistics"]["tli"]
            .as_f64()
            .unwrap()
            < 0.9
    );
    assert_report(
        &project,
        &[
            "is mediocre",
            "By the TLI, the fit is poor",
            "one in twenty",
        ],
        &[],
    );
}

#[test]
fn poor_fit_qualifies_omega() {
    let project = create_holzinger_project();
    project.run_plan(&build_plan(
        "holzinger.csv",
        "",
        "factors = { g = [\"x1:x9\"] }\nmethod = \"mlr\"",
    ));
    assert_report(
        &project,
        &["which fits poorly, so they may be biased", "are not scaled"],
        &["one in twenty"],
    );
}

#[test]
fn score_relations_are_not_said_to_understate() {
    let project = create_survey_project();
    project.run_plan(&build_plan(
        "cfa-survey.csv",
        "",
        &format!("{TRAITS}\nsupplementary = {{ numeric = [\"age\"] }}"),
    ));
    assert_report(&project, &["weaker or stronger"], &["understate"]);
}

#[test]
fn items_without_wording_are_named_and_marked() {
    let project = Project::with_files(&["examples/data/bfi.csv"]);
    let data_keys = "labels = { N1 = \"Get angry\", N2 = \"Get irritated\" }\n[[prepare]]\nstep = \
                     \"reverse\"\ncolumns = [\"C4\"]\nscale = [1, 6]";
    project.run_plan(&build_plan(
        "bfi.csv",
        data_keys,
        "factors = { N = [\"N1:N4\"], C = [\"C1:C4\"] }",
    ));
    let report = project.read("out/report.md").replace('\\', "");
    let (_, strongest) = report
        .split_once("The strongest loadings are those of")
        .unwrap();
    assert!(
        strongest.split_once('.').unwrap().0.ends_with("on `C`"),
        "{strongest}"
    );
    let is_marked_row =
        |line: &str| line.contains("C4") && line.split('|').any(|cell| cell.trim() == "(R)");
    assert!(report.lines().any(is_marked_row), "{report}");
}
