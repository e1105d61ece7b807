//! Baselines, difference tests, Wald tests and weights.

use serde_json::Value;

use super::{assert_report, build_plan, draw_items, simulate_project};
use crate::support::{
    Project, assert_close, assert_table, get_cell, list_warning_codes, remove_null_columns,
};

fn get_statistic(analysis: &Value, name: &str) -> f64 {
    analysis["statistics"][name].as_f64().unwrap()
}

#[test]
fn wlsmv_baseline_fixes_slopes_at_zero() {
    let project = Project::with_files(&["tests/data/cfa/ordinal-outcomes.csv"]);
    let keys = "method = \"wlsmv\"\nregressions = { y1 = [\"x1\"], y2 = [\"x2\"], y3 = [\"x3\"] }";
    let analysis =
        project.run_plan(&build_plan("ordinal-outcomes.csv", "", keys))["analyses"]["a"].take();
    // lavaan 0.7.2 with `baseline.conditional.x.free.slopes = FALSE`.
    assert_eq!(get_statistic(&analysis, "baseline_df"), 12.0);
    assert_close(
        "baseline",
        get_statistic(&analysis, "baseline_chi_square_scaled"),
        493.67,
        2e-5,
    );
    assert_close("CFI", get_statistic(&analysis, "cfi_scaled"), 0.996, 5e-4);
    assert_eq!(list_warning_codes(&analysis), [""; 0]);
    assert_report(
        &project,
        &["conditional on the observed predictors"],
        &["Ovals", "factor's variance"],
    );
}

#[test]
fn wlsmv_difference_test_is_invariant_to_units() {
    let project = Project::with_files(&["tests/data/cfa/mixed-units.csv"]);
    let [original, rescaled] = ["x4", "x4_times_100"].map(|item| {
        let factors = format!("factors = {{ a = [\"x1:x3\"], b = [\"{item}\", \"x5\", \"x6\"] }}");
        let keys = format!("{factors}\nmethod = \"wlsmv\"\ngroup = \"g\"");
        let mut table =
            project.run_plan(&build_plan("mixed-units.csv", "", &keys))["analyses"]["a"]["tables"]
                ["invariance"]
                .take();
        remove_null_columns(&mut table, &["p_value", "log_likelihood", "aic", "bic"]);
        // The robust indices need every item to be ordinal.
        let robust = [
            "cfi_robust",
            "tli_robust",
            "rmsea_robust",
            "rmsea_lower_robust",
            "rmsea_upper_robust",
        ];
        remove_null_columns(&mut table, &robust);
        table
    });
    for step in ["metric", "scalar", "strict"] {
        assert!(get_cell(&original, step, "difference_p_value").is_finite());
    }
    assert_eq!(rescaled["columns"], original["columns"]);
    assert_table("invariance", &rescaled, &original, 1e-6);
}

#[test]
fn report_tests_the_standardized_estimate() {
    let project = Project::with_files(&["tests/data/cfa/second-order.csv"]);
    let keys = r#"factors = { a = ["x1:x3"], b = ["x4:x6"], c = ["x7:x9"], g = ["a", "b", "c"] }"#;
    let parameters = project.run_plan(&build_plan("second-order.csv", "", keys))["analyses"]["a"]
        ["tables"]["parameters"]
        .take();
    let report = project.read("out/report.md");
    let mut max_unstandardized_p_value: f64 = 0.0;
    for (factor, item) in
        (1..=9).map(|index| (["a", "b", "c"][(index - 1) / 3], format!("x{index}")))
    {
        let label = format!("{factor} =~ {item}");
        max_unstandardized_p_value =
            max_unstandardized_p_value.max(get_cell(&parameters, &label, "p_value"));
        let z = get_cell(&parameters, &label, "standardized_z");
        let row = report
            .lines()
            .find(|line| line.contains(&format!("{factor} → {item}")))
            .unwrap();
        assert!(
            z > 15.0 && row.contains(&format!("{z:.2}")) && row.contains("0.001"),
            "{row}"
        );
    }
    assert!(max_unstandardized_p_value > 0.2);
    assert_report(
        &project,
        &["higher-order model", "describe its lower-order factors"],
        &["allowed to correlate"],
    );
}

#[test]
fn rejects_dominant_weight_in_the_sample_or_in_a_group() {
    // The first row outweighs the second group, but not the first one.
    let project = simulate_project("a,b,c,d,g,overall,within", 400, |index, draw_normal| {
        let within = if index == 0 || index % 2 == 1 {
            1e6
        } else {
            1.0
        };
        [
            draw_items(4, draw_normal),
            vec![
                (index % 2) as f64,
                if index == 0 { 1e6 } else { 1.0 },
                within,
            ],
        ]
        .concat()
    });
    let factors = r#"factors = { f = ["a:d"] }"#;
    project.assert_rejected(
        &build_plan("d.csv", "weight = \"overall\"", factors),
        &["effective sample size of 1.0", "far too large"],
    );
    project.run_plan(&build_plan("d.csv", "weight = \"within\"", factors));
    project.assert_rejected(
        &build_plan(
            "d.csv",
            "weight = \"within\"",
            &format!("{factors}\ngroup = \"g\""),
        ),
        &["weights in `g=0`"],
    );
}
