//! Each model and estimator against lavaan. tests/references/cfa.R writes the plans' keys along
//! with the expected values.

use crate::support::{Project, assert_findings, load_reference};

/// lavaan's optimiser stops with about four correct decimals.
const TOLERANCE: f64 = 2e-4;

pub(super) fn assert_matches_lavaan(reference: &str, name: &str) {
    let case = &load_reference(reference)[name];
    let get_text = |key: &str| case[key].as_str().unwrap();
    let project = Project::with_files(&[get_text("data")]);
    let plan_text = super::build_plan(
        get_text("data").rsplit('/').next().unwrap(),
        get_text("data_keys"),
        get_text("keys"),
    );
    let mut actual = project.run_plan(&plan_text)["analyses"]["a"].take();
    if case["tables"].get("scores").is_some() {
        actual["tables"]["scores"] = project.read_scores("a");
    }
    assert_findings(&actual, case, TOLERANCE);
}

macro_rules! define_cases {
    ($reference:literal: $($name:ident),* $(,)?) => {
        $(#[test]
        fn $name() {
            assert_matches_lavaan($reference, stringify!($name));
        })*

        #[test]
        fn every_stored_case_is_tested() {
            let stored = load_reference($reference);
            let names: Vec<&String> = stored.as_object().unwrap().keys().collect();
            assert_eq!(names, ["source", $(stringify!($name)),*]);
        }
    };
}

pub(super) use define_cases;

define_cases![
    "cfa":
    plain,
    cross_loading,
    second_order,
    standardized_tests,
    bifactor,
    single_item,
    paths,
    two_outcomes,
    feedback,
    observed,
    observed_only,
    observed_mlr,
    fiml,
    fiml_mlr,
    fiml_observed,
    weights,
    weights_fiml,
    counts_mlr,
    counts_wlsmv,
    ordinal,
    binary,
    ordinal_second_order,
    ordinal_paths,
    ordinal_weights,
    ordinal_observed,
    ordinal_predictors,
    ordinal_predicted_scores,
    ordinal_continuous,
    ordinal_mediator,
    matrix,
    invariance_ml,
    invariance_mlr,
    invariance_fiml,
    invariance_weights,
    invariance_paths,
    invariance_ordinal,
    invariance_three_levels,
    invariance_binary,
];
