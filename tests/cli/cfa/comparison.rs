//! Rival models. tests/references/comparison.R writes the expected values.

use serde_json::Value;

use super::{assert_report, create_holzinger_project, create_survey_project};
use crate::support::{assert_close, assert_findings, get_cell, load_reference};

const THREE: &str = "visual =~ x1 + x2 + x3; textual =~ x4 + x5 + x6; speed =~ x7 + x8 + x9";
/// Nested in `THREE`, with other markers and another order of the variables.
const EQUAL: &str = "speed =~ x9 + x8 + x7; textual =~ x6 + a*x5 + a*x4; visual =~ x3 + x2 + x1; \
                     speed ~~ 0*textual";

/// The model `a`, compared with the earlier `b`. Each is its syntax and its further keys.
fn build_plan(file: &str, rival: [&str; 2], current: [&str; 2]) -> String {
    let format_analysis = |name: &str, [model, keys]: [&str; 2]| {
        format!("[[analysis]]\nname = \"{name}\"\nkind = \"sem\"\nmodel = \"{model}\"\n{keys}\n")
    };
    format!(
        "[data]\npath = \"{file}\"\n{}{}compare = [\"b\"]\n",
        format_analysis("b", rival),
        format_analysis("a", current)
    )
}

/// Runs a comparison of two models of the abilities, and checks the phrases of its report.
#[track_caller]
fn compare_abilities(
    models: [&str; 2],
    keys: &str,
    expected: &[&str],
    unexpected: &[&str],
) -> Value {
    let project = create_holzinger_project();
    let mut results = project.run_plan(&build_plan(
        "holzinger.csv",
        [models[0], keys],
        [models[1], keys],
    ));
    assert_report(&project, expected, unexpected);
    results["analyses"]["a"].take()
}

#[test]
fn nested_models_match_lavaan() {
    let reference = load_reference("comparison");
    for (case, keys) in [
        ("ml", ""),
        ("mlr", "method = \"mlr\""),
        ("groups", "group = \"school\"\ngroup_equal = []"),
    ] {
        let actual = compare_abilities(
            [EQUAL, THREE],
            keys,
            &["`b` is nested in `a`"],
            &["boundary"],
        );
        assert_findings(&actual, &reference[case], 2e-4);
    }
}

#[test]
fn a_more_general_ordinal_rival_gets_the_scaled_and_shifted_test() {
    let project = create_survey_project();
    let keys = "method = \"wlsmv\"";
    let general = "C =~ C3 + C2 + C1 + N4; N =~ N1 + N2 + N3 + N4; N1 ~~ N2";
    let restricted = "N =~ N1 + N2 + N3 + N4; C =~ C1 + C2 + C3";
    let results = project.run_plan(&build_plan(
        "cfa-survey.csv",
        [general, keys],
        [restricted, keys],
    ));
    assert_findings(
        &results["analyses"]["a"],
        &load_reference("comparison")["wlsmv"],
        2e-4,
    );
    assert_report(
        &project,
        &["`a` is nested in `b`, and fits significantly worse"],
        &["AIC favours"],
    );
}

#[test]
fn fewer_degrees_of_freedom_do_not_make_models_nested() {
    let rival = format!("{THREE}; x7 ~~ x8; x2 ~~ x3");
    let current = format!("{THREE}; visual =~ x9");
    let actual = compare_abilities(
        [&rival, &current],
        "",
        &["Neither of `b` and `a` is nested"],
        &["significantly worse"],
    );
    assert!(actual["tables"].get("comparison_tests").is_none());
}

#[test]
fn a_second_order_factor_of_three_is_equivalent_to_their_correlations() {
    let second_order = format!("{THREE}; g =~ visual + textual + speed");
    let expected = ["are equivalent", "The AIC does not separate"];
    let actual = compare_abilities([THREE, &second_order], "", &expected, &["favours"]);
    assert!(actual["tables"].get("comparison_tests").is_none());
}

#[test]
fn one_factor_lies_on_the_boundary_of_three() {
    let one = "g =~ x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9";
    let actual = compare_abilities(
        [one, THREE],
        "",
        &["on the boundary of `a`", "The BIC favours `a`"],
        &[],
    );
    assert_eq!(
        get_cell(&actual["tables"]["comparison_tests"], "b", "df_difference"),
        3.0
    );
}

#[test]
fn says_that_a_poor_general_model_undermines_the_test() {
    let general = "g =~ x1 + x2 + x3 + x4 + x5 + x6";
    let restricted = "g =~ x1 + a*x2 + a*x3 + x4 + x5 + x6";
    let expected = [
        "does not fit significantly worse",
        "assumes that `a` is correct, but that model fits poorly",
    ];
    compare_abilities([restricted, general], "", &expected, &[]);
}

#[test]
fn information_criteria_are_comparable_across_sets_of_predictors() {
    let actual = compare_abilities(
        ["x4 ~ x1; x7 ~ x4", "x1 ~ x4 + x7"],
        "",
        &["stated on the terms of `a`"],
        &[],
    );
    let reference = load_reference("comparison");
    for criterion in ["aic", "bic"] {
        let [rival, current] =
            ["b", "a"].map(|row| get_cell(&actual["tables"]["comparison"], row, criterion));
        assert_close(
            criterion,
            rival - current,
            reference["restated"][criterion].as_f64().unwrap(),
            1e-5,
        );
        assert_eq!(actual["statistics"][criterion], current);
    }
}

#[test]
fn rejects_models_of_other_rows_variables_groups_or_estimators() {
    let project = create_holzinger_project();
    let model = "f =~ x1 + x2 + x3 + x9";
    let select_sex = |sex| format!("where = {{ column = \"sex\", values = [{sex}] }}");
    for (rival, keys, phrase) in [
        (
            [model, &select_sex(1)],
            &*select_sex(2),
            "different rows (146 rows and 155 rows, with 0 in common)",
        ),
        (
            ["f =~ x1 + x2 + x3 + x8", ""],
            "",
            "only one of them has `x8` and `x9`",
        ),
        ([model, "method = \"mlr\""], "", "`method = \"mlr\"`"),
        (
            [model, "group = \"school\"\ngroup_equal = []"],
            "",
            "different groups",
        ),
    ] {
        project.assert_rejected(
            &build_plan("holzinger.csv", rival, [model, keys]),
            &["not_comparable", phrase],
        );
    }
    let plan = build_plan("holzinger.csv", [model, ""], [model, ""]);
    project.assert_rejected(
        &plan.replace("[\"b\"]", "[\"a\"]"),
        &["no earlier `sem` or `cfa` is named `a`"],
    );
}
