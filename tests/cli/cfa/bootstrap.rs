//! The bootstrap of a structural model.

use serde_json::Value;

use super::effects::{SIMPLE_MEDIATION, assert_matches_reference, is_limit, simulate_mediation};
use super::{
    ABILITIES, CORRELATIONS, assert_report, build_plan, convert_to_rating,
    create_holzinger_project, create_matrix_project, create_survey_project, draw_items,
    simulate_project,
};
use crate::support::{Project, assert_close, collect_strings, get_cell, list_warning_codes};

/// Between two runs of 1,000 replicates, a percentile differs with a standard deviation of 0.12
/// standard errors, and a standard error by 3%. Both are larger for a skewed statistic.
fn assert_matches_lavaan(name: &str) -> Value {
    assert_matches_reference(name, |_, column| {
        if is_limit(column) {
            Some(0.6)
        } else {
            column.ends_with("se").then_some(0.15)
        }
    })
}

/// Asserts that 200 replicates leave the estimates of `table` as they are, and give standard errors
/// near the analytic ones. They have a simulation error of 5%.
#[track_caller]
fn assert_near_analytic_errors(
    project: &Project,
    [file, data_keys, keys]: [&str; 3],
    table: &str,
) -> Value {
    let [analytic, resampled] = ["", "bootstrap = 200"].map(|bootstrap| {
        let plan = build_plan(file, data_keys, &format!("{keys}\n{bootstrap}"));
        project.run_plan(&plan)["analyses"]["a"].take()
    });
    let mut compared_count = 0;
    for row in collect_strings(&analytic["tables"][table]["rows"]) {
        let get_cells = |column| {
            [&resampled, &analytic]
                .map(|analysis| get_cell(&analysis["tables"][table], row, column))
        };
        let [actual, expected] = get_cells("estimate");
        assert_eq!(actual, expected, "{row}");
        for column in ["se", "standardized_se"] {
            let [actual, expected] = get_cells(column);
            if expected.is_nan() {
                assert!(actual.is_nan(), "{row} is fixed");
            } else {
                assert_ne!(actual, expected);
                assert_close(
                    &format!("{keys}: {row}, {column}"),
                    actual / expected,
                    1.0,
                    0.25,
                );
                compared_count += 1;
            }
        }
    }
    assert!(compared_count > 0);
    resampled
}

#[test]
fn latent_mediation_matches_lavaan() {
    let analysis = assert_matches_lavaan("bootstrap_latent");
    // lavaan counted 403, with a standard deviation of 16.
    let count = analysis["statistics"]["bootstrap_inadmissible"].as_f64();
    assert_close("inadmissible replicates", count.unwrap() / 403.0, 1.0, 0.2);
    assert!(list_warning_codes(&analysis).contains(&"bootstrap_inadmissible"));
}

#[test]
fn groups_match_lavaan() {
    assert_matches_lavaan("bootstrap_groups");
}

#[test]
fn errors_agree_with_the_sandwich_under_weights_counts_and_missing_values() {
    let paths = r#"regressions = { N2 = ["age", "N1"], N3 = ["N1", "N2"] }"#;
    for (data_keys, keys) in [
        ("weight = \"w\"", "missing = \"fiml\""),
        ("count = \"times\"", "method = \"mlr\""),
    ] {
        let keys = format!("{paths}\n{keys}");
        let plan = ["cfa-survey.csv", data_keys, &keys];
        assert_near_analytic_errors(&create_survey_project(), plan, "effects");
    }
}

#[test]
fn errors_agree_with_the_sandwich_under_wlsmv() {
    let keys = "factors = { N = [\"tN1:tN4\"] }\nmethod = \"wlsmv\"\nmissing = \"pairwise\"";
    let plan = ["cfa-survey.csv", "", keys];
    assert_near_analytic_errors(&create_survey_project(), plan, "parameters");
}

#[test]
fn replicates_keep_the_constraints() {
    let keys =
        "model = \"m ~ a*x; y ~ b*m + c*x; a*b == c; difference := a*b - c\"\nmethod = \"mlr\"";
    let project = simulate_mediation(300, [0.6, 0.6, 0.36]);
    let analysis = assert_near_analytic_errors(&project, ["d.csv", "", keys], "effects");
    let [indirect, total] = ["x -> y (indirect)", "x -> y (total)"]
        .map(|row| get_cell(&analysis["tables"]["effects"], row, "upper"));
    assert_close("the total's limit", total, 2.0 * indirect, 1e-6);
    assert!(get_cell(&analysis["tables"]["defined"], "difference", "se").is_nan());
}

#[test]
fn weak_marker_does_not_reflect_the_replicates() {
    let project = simulate_project("weak,a,b,c,d", 300, |_, draw_normal| {
        [vec![draw_normal()], draw_items(4, draw_normal)].concat()
    });
    let keys = "factors = { f = [\"weak:d\"] }\nbootstrap = 100";
    let analysis = project.run_plan(&build_plan("d.csv", "", keys))["analyses"]["a"].take();
    let get_product = |row| {
        let limits = ["lower", "upper"];
        limits
            .map(|limit| get_cell(&analysis["tables"]["parameters"], row, limit))
            .into_iter()
            .product::<f64>()
    };
    assert!(get_product("f =~ weak") < 0.0 && get_product("f =~ a") > 0.0);
}

#[test]
fn rotated_replicates_are_aligned() {
    let keys = format!("{ABILITIES}\nesem = true\nrotation = \"geomin\"\nbootstrap = 40");
    let results = create_holzinger_project().run_plan(&build_plan("holzinger.csv", "", &keys));
    let parameters = &results["analyses"]["a"]["tables"]["parameters"];
    let get_limit = |row, limit| get_cell(parameters, row, limit);
    assert!(get_limit("textual =~ x5", "standardized_lower") > 0.7);
    assert!(get_limit("speed =~ x5", "standardized_upper") < 0.3);
    assert!(get_limit("speed =~ x5", "standardized_se") > 0.01);
}

#[test]
fn lost_category_is_counted_and_named() {
    let project = simulate_project("a,b,c,d", 200, |index, draw_normal| {
        let mut ratings = Vec::from_iter(
            draw_items(4, draw_normal)
                .into_iter()
                .map(convert_to_rating),
        );
        if index == 0 {
            ratings[1] = 5.0;
        }
        ratings
    });
    let keys = "factors = { f = [\"a:d\"] }\nmethod = \"wlsmv\"\nbootstrap = 100";
    let analysis = project.run_plan(&build_plan("d.csv", "", keys))["analyses"]["a"].take();
    // A resample lacks a given row with probability 1/e.
    let failed = analysis["statistics"]["bootstrap_failed"].as_f64().unwrap();
    assert!((22.0..52.0).contains(&failed), "{failed}");
    assert!(list_warning_codes(&analysis).contains(&"bootstrap_failures"));
    let excluded = format!("were excluded: {failed}.");
    assert_report(&project, &["a rare category of `b`", &excluded], &["Wald"]);
}

#[test]
fn intervals_depend_on_the_seed_and_not_on_the_threads() {
    let project = simulate_mediation(100, [0.5; 3]);
    for keys in ["", "bootstrap = 50"] {
        let plan = build_plan("d.csv", "", &format!("{SIMPLE_MEDIATION}\n{keys}"));
        let [first, threaded, reseeded] = [(1, "1"), (1, "3"), (2, "1")].map(|(seed, threads)| {
            (project.write("plan.toml", format!("seed = {seed}\n{plan}")))
                .build_command(&["run", "plan.toml", "--out", "out", "--threads", threads])
                .assert()
                .success();
            let mut results: Value =
                serde_json::from_str(&project.read("out/results.json")).unwrap();
            results["analyses"]["a"]["tables"].take()
        });
        assert!(first == threaded && first != reseeded);
    }
}

#[test]
fn rejects_a_matrix_and_an_expectation_without_the_key() {
    let keys = "factors = { f = [\"v1:v4\"] }\nbootstrap = 100";
    create_matrix_project(4, |_, _| 0.5).assert_rejected(
        &build_plan("matrix.csv", CORRELATIONS, keys),
        &["bootstrap", "rows"],
    );
    let keys = format!("{ABILITIES}\nexpect = {{ bootstrap_failed = \"<= 5\" }}");
    create_holzinger_project().assert_rejected(
        &build_plan("holzinger.csv", "", &keys),
        &["is not computed without `bootstrap`"],
    );
}
