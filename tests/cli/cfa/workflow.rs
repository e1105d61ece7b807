//! The key `from`, the outputs, and invariance to signs and thread counts.

use serde_json::Value;

use super::{ABILITIES, TRAITS, build_plan, create_holzinger_project};
use crate::support::{
    Project, assert_close, assert_findings, collect_strings, get_cell, list_warning_codes,
    resolve_repository_path,
};

/// A plan with an `efa` of the nine tests, and a `cfa` that names it in `from`.
fn build_two_stage_plan(efa_keys: &str, keys: &str) -> String {
    let efa = format!(
        "[[analysis]]\nname = \"explore\"\nkind = \"efa\"\nactive = [\"x1:x9\"]\n{efa_keys}"
    );
    build_plan(
        "holzinger.csv",
        &efa,
        &format!("from = \"explore\"\n{keys}"),
    )
}

const NAMED_FACTORS: &str =
    "factors = 3\nnames = { visual = [\"x1\"], textual = [\"x4\"], speed = [\"x7\"] }";

fn list_loadings(analysis: &Value) -> Vec<&str> {
    collect_strings(&analysis["tables"]["parameters"]["rows"])
        .into_iter()
        .filter(|row| row.contains("=~"))
        .collect()
}

#[test]
fn validation_pipeline_uses_holdout_rows_and_tests_invariance() {
    let project = Project::with_files(&[]);
    let pipeline = resolve_repository_path("pipelines/scale-validation.toml");
    project
        .build_command(&["run", pipeline.to_str().unwrap(), "--out", "out"])
        .assert()
        .success();
    let results: Value = serde_json::from_str(&project.read("out/results.json")).unwrap();
    let confirmed = &results["analyses"]["confirm"];
    assert!(!list_warning_codes(confirmed).contains(&"same_rows"));
    assert_eq!(list_loadings(confirmed).len(), 25);
    assert_eq!(
        collect_strings(&confirmed["tables"]["invariance"]["rows"]),
        ["configural", "thresholds", "metric", "scalar", "strict"]
    );
    assert!(
        project
            .read("out/figures/confirm_path-diagram.svg")
            .contains("Neuroticism")
    );
}

#[test]
fn from_reproduces_the_exploratory_structure_and_warns_of_shared_rows() {
    let listed = create_holzinger_project().run_plan(&build_plan("holzinger.csv", "", ABILITIES));
    let actual = &create_holzinger_project().run_plan(&build_two_stage_plan(NAMED_FACTORS, ""))["analyses"]
        ["a"];
    let expected = &listed["analyses"]["a"];
    assert_findings(
        actual,
        &serde_json::json!({ "statistics": expected["statistics"], "tables": { "pattern": expected["tables"]["pattern"] } }),
        1e-6,
    );
    assert_eq!(list_warning_codes(actual), ["same_rows"]);
    assert!(
        actual["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("301 rows")
    );
}

#[test]
fn from_retains_cross_loadings_and_omits_weak_items() {
    let results = create_holzinger_project().run_plan(&build_two_stage_plan(
        NAMED_FACTORS,
        "min_cross_loading = 0.3",
    ));
    let actual = list_loadings(&results["analyses"]["a"]);
    assert!(
        actual.len() == 10 && actual.contains(&"visual =~ x9") && actual.contains(&"speed =~ x9")
    );

    let results = create_holzinger_project()
        .run_plan(&build_two_stage_plan(NAMED_FACTORS, "min_loading = 0.49"));
    assert_eq!(list_loadings(&results["analyses"]["a"]).len(), 8);
    assert!(list_warning_codes(&results["analyses"]["a"]).contains(&"left_out_of_model"));
    create_holzinger_project().assert_rejected(
        &build_two_stage_plan(NAMED_FACTORS, "min_loading = 0.99"),
        &["no item has a loading of 0.99"],
    );
}

#[test]
fn exploratory_factors_can_be_named_in_further_paths() {
    let results = create_holzinger_project().run_plan(&build_two_stage_plan(
        "factors = 3",
        r#"factors = { g = ["F1", "F2", "F3"] }"#,
    ));
    // A factor over three others only restates their correlations.
    assert_close(
        "chi-square",
        results["analyses"]["a"]["statistics"]["chi_square"]
            .as_f64()
            .unwrap(),
        85.30552,
        1e-6,
    );
    create_holzinger_project().assert_rejected(
        &build_two_stage_plan("factors = 3", r#"regressions = { F4 = ["F1"] }"#),
        &["no factor `F4`"],
    );
    create_holzinger_project().assert_rejected(
        &build_two_stage_plan("factors = 3", r#"factors = { F1 = ["F2", "F3"] }"#),
        &["already uses the name `F1`"],
    );
}

#[test]
fn each_factor_is_signed_by_its_first_item() {
    let reversed = "[[prepare]]\nstep = \"reverse\"\ncolumns = [\"N1\"]\nscale = [1, 6]";
    let project = Project::with_files(&["tests/data/cfa-survey.csv"]);
    let [original, reflected] = ["", reversed].map(|step| {
        project.run_plan(&build_plan("cfa-survey.csv", step, TRAITS))["analyses"]["a"]["tables"]
            .take()
    });
    for (row, sign) in [
        ("N =~ N1", 1.0),
        ("N =~ N2", -1.0),
        ("N ~~ C", -1.0),
        ("C =~ C1", 1.0),
    ] {
        assert_close(
            row,
            get_cell(&reflected["parameters"], row, "estimate"),
            sign * get_cell(&original["parameters"], row, "estimate"),
            1e-7,
        );
    }
    assert_close(
        "omega",
        get_cell(&reflected["reliability"], "N", "omega"),
        get_cell(&original["reliability"], "N", "omega"),
        1e-7,
    );
}

#[test]
fn outputs_do_not_depend_on_thread_count() {
    let project = Project::with_files(&["tests/data/cfa-survey.csv"]);
    for keys in [
        "method = \"wlsmv\"\nregressions = { N = [\"age\"] }",
        "method = \"mlr\"\nmissing = \"fiml\"",
    ] {
        project.write(
            "plan.toml",
            build_plan(
                "cfa-survey.csv",
                "weight = \"w\"",
                &format!("{TRAITS}\n{keys}\ngroup = \"gender\"\nsave_scores = true"),
            ),
        );
        let [single_threaded, multi_threaded] = ["1", "3"].map(|threads| {
            project
                .build_command(&["run", "plan.toml", "--out", "out", "--threads", threads])
                .assert()
                .success();
            ["results.json", "report.html", "scores/a.csv"]
                .map(|file| project.read(&format!("out/{file}")))
        });
        assert!(single_threaded == multi_threaded);
    }
}

#[test]
fn supplementary_groups_get_the_means_of_the_saved_scores() {
    let project = create_holzinger_project();
    let keys = format!(
        "{ABILITIES}\nsave_scores = true\nsupplementary = {{ categorical = [\"school\"] }}"
    );
    let results = project.run_plan(&build_plan("holzinger.csv", "", &keys));
    let (scores, data) = (project.read_scores("a"), project.read("holzinger.csv"));
    let rows = data
        .lines()
        .skip(1)
        .zip(scores["values"].as_array().unwrap());
    let pasteur: Vec<f64> = rows
        .filter(|(line, _)| line.contains("Pasteur"))
        .map(|(_, row)| row[1].as_f64().unwrap())
        .collect();
    let actual = get_cell(
        &results["analyses"]["a"]["tables"]["supplementary_coordinates"],
        "school=Pasteur",
        "textual",
    );
    assert_close(
        "mean",
        actual,
        pasteur.iter().sum::<f64>() / pasteur.len() as f64,
        1e-6,
    );
}

#[test]
fn escapes_factor_names_in_svg_and_html() {
    let project = create_holzinger_project();
    project.run_plan(&build_plan(
        "holzinger.csv",
        "",
        r#"factors = { "<b>&" = ["x1:x4"] }"#,
    ));
    assert!(
        project
            .read("out/figures/a_path-diagram.svg")
            .contains(">&lt;b&gt;&amp;</text>")
    );
    assert!(!project.read("out/report.html").contains("<b>&"));
}
