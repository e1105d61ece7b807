//! The results and the sentences of a latent growth curve.

use super::groups::{assert_phrases, assert_scores, run_analysis};
use crate::support::{Project, assert_findings, list_warning_codes, load_reference};

const CURVE: &str = "i =~ 1*t1 + 1*t2 + 1*t3 + 1*t4; s =~ 0*t1 + 1*t2 + 2*t3 + 3*t4";
const MEANS: &str = "t1 + t2 + t3 + t4 ~ 0*1; i + s ~ 1";

fn create_growth_project() -> Project {
    Project::with_files(&["tests/data/cfa/growth.csv"])
}

#[test]
fn reports_means_and_variances_instead_of_reliability() {
    let project = create_growth_project();
    let keys = format!("model = \"{CURVE}; {MEANS}\"\nsave_scores = true\nsave_model = true");
    let analysis = run_analysis(&project, "growth.csv", &keys);
    let expected = &load_reference("groups_and_growth")["growth"];
    assert_findings(&analysis, expected, 2e-4);
    assert_scores(&project, expected);
    assert!(analysis["tables"]["reliability"].is_null());
    assert!(list_warning_codes(&analysis).is_empty());
    let phrases = [
        "A latent growth model",
        "The slope `s` had the time scores 0, 1, 2 and 3.",
        "`s` has a mean of 0.72 (95% interval 0.64 to 0.80) and a variance of 0.21",
        "The model fixed `t1 ~1`, `t2 ~1`, `t3 ~1` and `t4 ~1` at 0.",
        "Observed and implied means",
    ];
    let unexpected = [
        "mega",
        "AVE",
        "weak",
        "heterotrait",
        "marker loading",
        "estimates no mean",
    ];
    assert_phrases(&project, &phrases, &unexpected);

    // The saved model must score the same rows as the run did.
    let command = [
        "score",
        "out/a.model.json",
        "growth.csv",
        "--out",
        "out/scores/a.csv",
    ];
    std::fs::remove_file(project.resolve_path("out/scores/a.csv")).unwrap();
    project.build_command(&command).assert().success();
    assert_scores(&project, expected);
}

#[test]
fn says_that_a_curve_without_means_has_no_average_trajectory() {
    let project = create_growth_project();
    run_analysis(&project, "growth.csv", &format!("model = \"{CURVE}\""));
    assert_phrases(
        &project,
        &[
            "estimates no mean of a growth factor",
            "`s` has a variance of",
        ],
        &["has a mean of", "Observed and implied means"],
    );
}

#[test]
fn describes_free_time_scores_and_predictors() {
    let project = create_growth_project();
    let curve = "i =~ 1*t1 + 1*t2 + 1*t3 + 1*t4; s =~ 0*t1 + 1*t2 + t3 + t4";
    run_analysis(
        &project,
        "growth.csv",
        &format!("model = \"{curve}; {MEANS}; s ~ treated\""),
    );
    let expected = [
        "the time scores 0, 1, estimated and estimated",
        "where its predictors are 0, and a residual variance of",
    ];
    assert_phrases(&project, &expected, &["mega"]);
}
