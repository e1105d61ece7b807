//! Models in lavaan's syntax against lavaan. tests/references/syntax.R writes the models along with
//! the expected values.

use std::collections::BTreeSet;

use serde_json::Value;

use super::build_plan;
use crate::support::{Project, assert_findings, assert_table, collect_strings, load_reference};

/// lavaan's optimiser stops with about four correct decimals.
const TOLERANCE: f64 = 2e-4;

fn assert_matches_lavaan(name: &str) {
    let case = &load_reference("syntax")[name];
    let get_text = |key: &str| case[key].as_str().unwrap();
    let project = Project::with_files(&[get_text("data")]);
    let keys = format!(
        "model = {}\n{}",
        Value::from(get_text("model")),
        get_text("keys")
    );
    let file = get_text("data").rsplit('/').next().unwrap();
    let actual =
        &project.run_plan(&build_plan(file, get_text("data_keys"), &keys))["analyses"]["a"];
    let parameters = &actual["tables"]["parameters"];
    let [actual_rows, expected_rows] = [parameters, &case["estimates"]]
        .map(|table| BTreeSet::from_iter(collect_strings(&table["rows"])));
    let missing_rows = Vec::from_iter(expected_rows.difference(&actual_rows));
    assert!(
        missing_rows.is_empty(),
        "no {missing_rows:?} among {actual_rows:?}"
    );
    assert_findings(actual, case, TOLERANCE);
    assert_table("parameters", parameters, &case["estimates"], TOLERANCE);
    assert_table("parameters", parameters, &case["errors"], TOLERANCE);
}

macro_rules! define_cases {
    ($($name:ident),* $(,)?) => {
        $(#[test]
        fn $name() {
            assert_matches_lavaan(stringify!($name));
        })*

        #[test]
        fn every_stored_case_is_tested() {
            let stored = load_reference("syntax");
            let names: Vec<&String> = stored.as_object().unwrap().keys().collect();
            assert_eq!(names, ["source", $(stringify!($name)),*]);
        }
    };
}

define_cases![
    marker,
    factor_covariance,
    variance,
    modelled_predictors,
    orthogonal,
    single_indicators,
    phantom,
    modifiers,
    labelled_marker,
    bifactor,
    growth,
    growth_free_times,
    growth_fiml,
    means,
    effects_coding,
    nonlinear,
    bounds,
    inequality,
    weights,
    observed_information,
    matrix,
    thresholds,
    scales,
    theta,
    ordinal_constraint,
    groups,
    group_paths,
    twins,
    ordinal_groups,
];

/// An ACE model of twins, with a factor for each component of each twin.
const TWIN_COMPONENTS: &str = "A1 =~ a*twin1; A2 =~ a*twin2; C1 =~ c*twin1; C2 =~ c*twin2; E1 =~ e*twin1; \
                               E2 =~ e*twin2; A1 ~~ c(0.5, 1)*A2; C1 ~~ 1*C2; twin1 + twin2 ~ m*1";

#[test]
fn correlations_that_are_fixed_at_one_are_proper() {
    let project = Project::with_files(&["tests/data/cfa/panel.csv"]);
    let build_twin_plan = |residuals: &str| {
        let keys = format!(
            "model = \"{TWIN_COMPONENTS}{residuals}\"\ngroup = \"zygosity\"\nidentification = \"variance\"\northogonal = true"
        );
        build_plan("panel.csv", "", &keys)
    };
    project.assert_rejected(
        &build_twin_plan(""),
        &["fix its variance with `twin1 ~~ 0*twin1`"],
    );
    let results = project.run_plan(&build_twin_plan("; twin1 ~~ 0*twin1; twin2 ~~ 0*twin2"));
    let expected =
        serde_json::json!({ "statistics": load_reference("syntax")["twins"]["statistics"] });
    assert_findings(&results["analyses"]["a"], &expected, TOLERANCE);
    super::assert_report(&project, &[], &["improper", "bifactor"]);
}
