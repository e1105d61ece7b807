//! The report states a model's identification, fixed values, equalities and constraints.

use super::groups::{ABILITY_SYNTAX, assert_phrases, assert_scores, run_analysis};
use super::{build_plan, create_holzinger_project, create_survey_project};
use crate::support::{assert_findings, list_warning_codes, load_reference};

#[test]
fn marker_identification_is_stated_and_sets_the_unit_of_scores() {
    let project = create_holzinger_project();
    let keys = format!("model = \"{ABILITY_SYNTAX}\"\nsave_scores = true");
    let expected = &load_reference("groups_and_growth")["marker"];
    assert_findings(
        &run_analysis(&project, "holzinger.csv", &keys),
        expected,
        2e-4,
    );
    assert_scores(&project, expected);
    let phrases = [
        "`x1` on `visual`, `x4` on `textual` and `x7` on `speed`",
        "Variances of the factors",
        "z and p test the unstandardised estimate",
        "Add `visual =~ x9` to the model",
    ];
    assert_phrases(
        &project,
        &phrases,
        &["variance, was fixed at 1", "is fixed at 1."],
    );
}

#[test]
fn states_fixed_values_and_equalities() {
    let project = create_holzinger_project();
    let model = "visual =~ NA*x1 + a*x2 + a*x3; visual ~~ 1*visual; textual =~ x4 + x5 + x6; speed \
                 =~ x9; x9 ~~ 0.3*x9; textual ~~ 0*speed";
    let analysis = run_analysis(&project, "holzinger.csv", &format!("model = \"{model}\""));
    assert!(!list_warning_codes(&analysis).contains(&"single_item_factor"));
    let expected = [
        "was fixed at 1 for `visual`.",
        "The model fixed `textual ~~ speed` at 0; `x9 ~~ x9` at 0.3.",
        "These parameters were held equal: `visual =~ x2` and `visual =~ x3`.",
        "allowed to correlate unless their covariance was fixed",
        "follows from the residual variance that the model assumes",
        "Free `textual ~~ speed` with `NA*`",
    ];
    assert_phrases(
        &project,
        &expected,
        &["is taken to equal", "Covariances were also freed"],
    );
}

#[test]
fn warns_only_of_the_constraints_that_bind() {
    let project = create_holzinger_project();
    // Without constraints, the three loadings are about 1.13, 0.92 and 0.38.
    let run_constraints = |constraints: &str| {
        let model = format!("f =~ x4 + a*x5 + b*x6 + c*x9; {constraints}");
        run_analysis(&project, "holzinger.csv", &format!("model = \"{model}\""))
    };
    let analysis = run_constraints("a > b; c > 0");
    assert!(!list_warning_codes(&analysis).contains(&"active_constraint"));
    assert_phrases(
        &project,
        &["subject to `a > b` and `c > 0`."],
        &["boundary", "at its bound"],
    );

    let analysis = run_constraints("b > a; c > 0.5; a < 5");
    let mut warnings = analysis["warnings"].as_array().unwrap().iter();
    let warning = warnings.find(|warning| warning["code"] == "active_constraint");
    assert_eq!(
        warning.unwrap()["subjects"],
        serde_json::json!(["b > a", "c > 0.5"])
    );
    assert_phrases(
        &project,
        &["on the boundary of `b > a` and `c > 0.5`", "at its bound"],
        &[],
    );
}

#[test]
fn fixed_regression_is_not_counted_as_tested() {
    let project = create_holzinger_project();
    run_analysis(
        &project,
        "holzinger.csv",
        "model = \"x4 ~ x5 + 0*x1 + 0.1*x2\"",
    );
    assert_phrases(
        &project,
        &[
            "`x5` predicts `x4`",
            "The regressions were of `x4` on `x5` and `x4` on `x2`.",
        ],
        &["of the 3 regressions"],
    );
}

#[test]
fn phantom_factor_gets_no_verdict() {
    let project = create_holzinger_project();
    let model = "f =~ x4 + x5 + x6; p =~ 0; p ~~ 0*p; p ~ f; x1 ~ 1*p";
    let analysis = run_analysis(&project, "holzinger.csv", &format!("model = \"{model}\""));
    assert_eq!(
        analysis["tables"]["reliability"]["rows"],
        serde_json::json!(["f"])
    );
    assert_phrases(
        &project,
        &["The model estimates no loading on `p`."],
        &["no firm loading"],
    );
}

#[test]
fn names_probit_coefficients_and_the_theta_parameterization() {
    let project = create_survey_project();
    let keys = "model = \"C =~ tC1 + tC2 + tC3; bN1 ~ C\"\nmethod = \"wlsmv\"\nparameterization = \
                \"theta\"";
    run_analysis(&project, "cfa-survey.csv", keys);
    assert_phrases(
        &project,
        &[
            "The regressions of `bN1` have probit coefficients",
            "The parameterisation is theta",
        ],
        &["is delta", "residual variance follows from"],
    );
}

#[test]
fn rejects_scores_when_an_ordinal_variable_predicts_another() {
    let keys = "model = \"C =~ tC1 + tC2 + tC3; bN1 ~ C; bN2 ~ bN1\"\nmethod = \"wlsmv\"\nordinal = \
                [\"tC1:tC3\", \"bN1\", \"bN2\"]\nsave_scores = true";
    create_survey_project().assert_rejected(
        &build_plan("cfa-survey.csv", "", keys),
        &["scores cannot be computed", "`bN1` and `bN2`"],
    );
}
