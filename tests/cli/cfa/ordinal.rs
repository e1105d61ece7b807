//! Robust indices, pairwise deletion, ordinal mediators, planned missing values and reliability.
//! tests/references/ordinal.R writes the plans' keys along with the expected values.

use serde_json::Value;

use super::{
    ABILITIES, TRAITS, assert_report, build_plan, convert_to_rating, create_holzinger_project,
    create_survey_project, draw_items, simulate_project,
};
use crate::support::{
    Project, assert_close, assert_findings, assert_table, get_cell, list_warning_codes,
    load_reference,
};

/// lavaan's optimiser stops with about four correct decimals.
const TOLERANCE: f64 = 2e-4;

const WLSMV: &str = "method = \"wlsmv\"";
const PLANNED: &str = r#"factors = { N = ["pN1", "N2:N4"], C = ["pC1", "C2:C3"] }"#;

fn create_incomplete_project() -> Project {
    Project::with_files(&["tests/data/cfa-incomplete.csv"])
}

fn run_analysis(project: &Project, file: &str, keys: &[&str]) -> Value {
    project.run_plan(&build_plan(file, "", &keys.join("\n")))["analyses"]["a"].take()
}

fn run_reference_case(name: &str) -> (Project, Value) {
    let case = &load_reference("ordinal")[name];
    let get_text = |key: &str| case[key].as_str().unwrap();
    let project = Project::with_files(&[get_text("data")]);
    let file = get_text("data").rsplit('/').next().unwrap();
    let plan = build_plan(file, get_text("data_keys"), get_text("keys"));
    let mut actual = project.run_plan(&plan)["analyses"]["a"].take();
    if case["tables"].get("scores").is_some() {
        actual["tables"]["scores"] = project.read_scores("a");
    }
    assert_findings(&actual, case, TOLERANCE);
    (project, actual)
}

/// Each case has the phrases that its report must have, and those that it must not.
macro_rules! define_cases {
    ($($name:ident: $expected:expr, $unexpected:expr;)*) => {
        $(#[test]
        fn $name() {
            assert_report(&run_reference_case(stringify!($name)).0, &$expected, &$unexpected);
        })*

        #[test]
        fn every_stored_case_is_tested() {
            let stored = load_reference("ordinal");
            let names: Vec<&String> = stored.as_object().unwrap().keys().collect();
            assert_eq!(names, ["source", $(stringify!($name)),*]);
        }
    };
}

define_cases! {
    robust_mlr: ["robust CFI = 0.932", "Brosseau-Liard et al., 2012"], ["in place of the robust"];
    robust_mlr_predictors: [], [];
    robust_fiml: ["robust RMSEA = 0.089", "Savalei, 2023"], ["Brosseau-Liard"];
    robust_fiml_predictors: [], [];
    robust_wlsmv: ["is poor: scaled χ²", "the robust RMSEA is 0.117, over 0.10", "Savalei, 2021"], [];
    robust_wlsmv_weights: [], [];
    robust_mlr_groups: [], [];
    robust_fiml_groups: [], [];
    robust_wlsmv_groups: [], [];
    pairwise: ["deleted pairwise (n = 600; smallest pair,", "completely at random"], ["listwise"];
    pairwise_mixed: ["scaled CFI =", "need every observed variable to be ordinal", "as ordinal, and E3 and E4 as continuous", "Omega (categorical where"], ["robust CFI"];
    pairwise_predictors: ["depends at most on the observed predictors"], ["robust CFI"];
    pairwise_weights: [], [];
    pairwise_counts: [], [];
    pairwise_groups: [], [];
    ordinal_mediator: ["were those of the latent response"], [];
    binary_mediator: ["were those of the latent response"], [];
    planned_fiml: ["`pN1` with `pC1`", "left out 1 pair of variables"], ["NaN"];
    planned_mlr: ["scaled CFI =", "never observed together"], ["robust CFI"];
    planned_pairwise: ["`pN1` with `pC1`", "never observed together"], ["NaN"];
    reliability_ordinal: ["Categorical omega runs from 0.64 to 0.82.", "Yang, 2009"], [];
    reliability_pairwise: [], [];
    reliability_fiml: [], [];
    reliability_second_order: ["total omega is 0.84; hierarchical omega, which counts that factor alone, is 0.55"], ["specific"];
    reliability_bifactor: ["of the common variance (ECV)", "Rodriguez et al., 2016"], [];
    reliability_ordinal_second_order: ["total omega is 0.80"], [];
    reliability_ordinal_bifactor: [], [];
    reliability_esem: [], [];
}

#[test]
fn identical_groups_have_the_robust_indices_of_one() {
    let project = simulate_project("a,b,c,d,e", 200, |_, draw_normal| {
        let mut items = draw_items(5, draw_normal);
        items[1] += items[0];
        items.into_iter().map(convert_to_rating).collect()
    });
    let keys = [r#"factors = { f = ["a:e"] }"#, WLSMV];
    let single = run_analysis(&project, "d.csv", &keys);
    let text = project.read("d.csv");
    let (header, rows) = text.split_once('\n').unwrap();
    let copies: String = (1..=3)
        .flat_map(|group| rows.lines().map(move |row| format!("{row},{group}\n")))
        .collect();
    project.write("d.csv", format!("{header},g\n{copies}"));
    let grouped = run_analysis(&project, "d.csv", &[keys[0], keys[1], "group = \"g\""]);
    assert!(single["statistics"]["cfi_robust"].as_f64().unwrap() < 0.99);
    for key in ["cfi_robust", "tli_robust", "rmsea_robust"] {
        for step in ["configural", "thresholds"] {
            let actual = get_cell(&grouped["tables"]["invariance"], step, key);
            assert_close(
                key,
                actual,
                single["statistics"][key].as_f64().unwrap(),
                1e-6,
            );
        }
    }
}

#[test]
fn indefinite_polychoric_correlations_have_null_robust_indices() {
    // Each pair of `a`, `b` and `c` comes from its own rows, and the three contradict each other.
    let project = simulate_project("a,b,c,d,e", 450, |row, draw_normal| {
        let mut items = draw_items(5, draw_normal);
        let [first, second, missing] = [0, 1, 2].map(|offset| (row + offset) % 3);
        items[second] = if missing == 1 { 0.15 } else { 1.0 } * items[first] + 0.45 * draw_normal();
        items[missing] = f64::NAN;
        items.into_iter().map(convert_to_rating).collect()
    });
    project.write("d.csv", project.read("d.csv").replace("NaN", ""));
    let actual = run_analysis(
        &project,
        "d.csv",
        &[
            r#"factors = { f = ["a:e"] }"#,
            WLSMV,
            "missing = \"pairwise\"",
        ],
    );
    assert_eq!(actual["statistics"].get("cfi_robust"), Some(&Value::Null));
    assert_report(
        &project,
        &["not positive definite", "by the scaled CFI"],
        &["robust CFI"],
    );
}

#[test]
fn pairwise_deletion_of_complete_rows_equals_listwise() {
    let project = simulate_project("a,b,c,d,y,z", 150, |_, draw_normal| {
        let items = draw_items(6, draw_normal).into_iter().enumerate();
        items
            .map(|(i, value)| {
                if i < 4 {
                    convert_to_rating(value)
                } else {
                    value
                }
            })
            .collect()
    });
    let [listwise, pairwise] =
        ["missing = \"listwise\"", "missing = \"pairwise\""].map(|missing| {
            run_analysis(
                &project,
                "d.csv",
                &[r#"factors = { f = ["a:z"] }"#, WLSMV, missing],
            )
        });
    assert_table(
        "pattern",
        &pairwise["tables"]["pattern"],
        &listwise["tables"]["pattern"],
        1e-7,
    );
    let [actual, expected] = [pairwise, listwise].map(|analysis| {
        analysis["statistics"]["chi_square_scaled"]
            .as_f64()
            .unwrap()
    });
    assert_close("chi_square_scaled", actual, expected, 1e-7);
}

#[test]
fn large_listwise_losses_propose_pairwise_deletion() {
    let project = create_incomplete_project();
    run_analysis(&project, "cfa-incomplete.csv", &[TRAITS, WLSMV]);
    assert_report(
        &project,
        &["Compare with `missing = \"pairwise\"`, which keeps"],
        &["fiml"],
    );
}

#[test]
fn rejects_a_model_that_needs_an_unobserved_pair() {
    let project = create_incomplete_project();
    for estimator in [
        "missing = \"fiml\"",
        "method = \"wlsmv\"\nmissing = \"pairwise\"",
    ] {
        let keys = format!("{PLANNED}\n{estimator}\ncovariances = [[\"pN1\", \"pC1\"]]");
        project.assert_rejected(
            &build_plan("cfa-incomplete.csv", "", &keys),
            &[
                "no row has both `pN1` and `pC1`",
                "residual covariance of `pN1` with `pC1`",
            ],
        );
    }
}

#[test]
fn an_unobserved_pair_has_a_warning_and_no_modification_index() {
    let actual = run_analysis(
        &create_incomplete_project(),
        "cfa-incomplete.csv",
        &[PLANNED, "missing = \"fiml\""],
    );
    assert!(list_warning_codes(&actual).contains(&"unobserved_pair"));
    let labels = actual["tables"]["modification_indices"]["rows"]
        .as_array()
        .unwrap();
    assert!(labels.contains(&"pN1 ~~ C2".into()) && !labels.contains(&"pN1 ~~ pC1".into()));
}

#[test]
fn rejects_keys_that_the_estimator_or_the_model_cannot_use() {
    let project = create_survey_project();
    for (keys, expected) in [
        ("missing = \"pairwise\"", "`pairwise` needs `wlsmv`"),
        ("ordinal = [\"N1\"]", "`ordinal` has no effect unless"),
        (
            "method = \"wlsmv\"\nordinal = [\"N1:C3\", \"O1\"]",
            "no effect on `O1`, which the model does not use",
        ),
        (
            "method = \"wlsmv\"\nordinal = [\"N1:C3\", \"gender\"]\nregressions = { N = [\"gender\"] }",
            "no effect on `gender`, which only predicts",
        ),
        (
            "method = \"wlsmv\"\nordinal = [\"N1:C3\", \"age\"]\nregressions = { age = [\"N\"] }",
            "`age` cannot be ordinal",
        ),
        (
            "method = \"wlsmv\"\nordinal = [\"N1:C3\"]\nregressions = { gender = [\"N\"] }",
            "`gender` must be ordinal or exogenous",
        ),
        (
            "method = \"mlr\"\nexpect = { cfi = \"> 0.9\" }",
            "write `cfi_robust` instead",
        ),
        (
            "expect = { cfi_robust = \"> 0.9\" }",
            "is not computed under `ml`",
        ),
    ] {
        project.assert_rejected(
            &build_plan("cfa-survey.csv", "", &format!("{TRAITS}\n{keys}")),
            &[expected],
        );
    }
}

#[test]
fn a_mediator_with_three_values_is_ordinal_by_default() {
    let project = create_survey_project();
    let model = "model = \"tC1 ~ age; tN1 ~ tC1\"";
    let [inferred, listed] = ["", "ordinal = [\"tC1\", \"tN1\"]"].map(|key| {
        run_analysis(&project, "cfa-survey.csv", &[model, key, WLSMV])["tables"]["parameters"]
            .take()
    });
    assert!(get_cell(&inferred, "tC1 | t2", "estimate").is_finite());
    assert_eq!(inferred, listed);
}

#[test]
fn a_stated_scale_makes_a_mediator_ordinal() {
    let project = create_survey_project();
    let [stated, listed] = [
        "model = \"C1 ~ age; N1 ~ C1; C1 ~*~ 1*C1\"",
        "model = \"C1 ~ age; N1 ~ C1\"\nordinal = [\"C1\", \"N1\"]",
    ]
    .map(|keys| {
        let actual = run_analysis(&project, "cfa-survey.csv", &[keys, WLSMV]);
        ["N1 ~ C1", "C1 | t1"].map(|row| get_cell(&actual["tables"]["parameters"], row, "estimate"))
    });
    for (actual, expected) in stated.into_iter().zip(listed) {
        assert_close("estimate", actual, expected, 1e-8);
    }
}

#[test]
fn reliability_does_not_depend_on_the_identification() {
    let project = create_holzinger_project();
    let factors = ABILITIES.replace(" }", r#", g = ["visual", "textual", "speed"] }"#);
    let [marker, variance] = [
        "identification = \"marker\"",
        "identification = \"variance\"",
    ]
    .map(|key| {
        run_analysis(&project, "holzinger.csv", &[&factors, key])["tables"]["reliability"].take()
    });
    assert_table("reliability", &marker, &variance, 1e-6);
}

#[test]
fn categorical_omega_reverses_an_opposed_item() {
    let [aligned, opposed] = [1.0, -1.0].map(|sign| {
        let project = simulate_project("a,b,c,d", 200, |_, draw_normal| {
            let mut items: Vec<f64> = draw_items(4, draw_normal).into_iter().map(convert_to_rating).collect();
            items[3] = 2.5 + sign * (items[3] - 2.5);
            items
        });
        run_analysis(&project, "d.csv", &[r#"factors = { f = ["a:d"] }"#, WLSMV])["tables"]["reliability"].take()
    });
    let expected = get_cell(&aligned, "f", "omega_categorical");
    assert_close(
        "omega_categorical",
        get_cell(&opposed, "f", "omega_categorical"),
        expected,
        1e-6,
    );
    for column in ["omega_categorical_unreversed", "alpha"] {
        assert!(get_cell(&opposed, "f", column) < get_cell(&aligned, "f", column) - 0.2);
    }
}
