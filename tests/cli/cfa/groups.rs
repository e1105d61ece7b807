//! The tables, scores and sentences of one multigroup model.

use serde_json::Value;

use super::{
    ABILITIES, build_plan, create_holzinger_project, create_survey_project, draw_items,
    simulate_project,
};
use crate::support::{Project, assert_close, assert_findings, list_warning_codes, load_reference};

pub const ABILITY_SYNTAX: &str =
    "visual =~ x1 + x2 + x3; textual =~ x4 + x5 + x6; speed =~ x7 + x8 + x9";
const SCALAR: &str = "group = \"school\"\ngroup_equal = [\"loadings\", \"intercepts\"]";

/// Runs a plan with one analysis, and returns its findings.
pub fn run_analysis(project: &Project, file: &str, keys: &str) -> Value {
    project.run_plan(&build_plan(file, "", keys))["analyses"]["a"].take()
}

/// As `assert_report`, ignoring Markdown's escapes, and the backticks that Methods omits.
#[track_caller]
pub fn assert_phrases(project: &Project, expected: &[&str], unexpected: &[&str]) {
    let remove_markup = |text: &str| text.replace(['\\', '`'], "");
    let report = remove_markup(&project.read("out/report.md"));
    for (phrases, is_expected) in [(expected, true), (unexpected, false)] {
        for phrase in phrases {
            let is_present = report.contains(&remove_markup(phrase));
            assert_eq!(is_present, is_expected, "{phrase:?} in:\n{report}");
        }
    }
}

/// Compares the last run's scores with those of `expected`, a case of `groups_and_growth.json`.
#[track_caller]
pub fn assert_scores(project: &Project, expected: &Value) {
    let scores = project.read_scores("a");
    let rows = expected["scored_rows"].as_array().unwrap();
    for (row, values) in rows.iter().zip(expected["scores"].as_array().unwrap()) {
        let actual = &scores["values"][row.as_u64().unwrap() as usize - 1];
        for (factor, value) in values.as_array().unwrap().iter().enumerate() {
            let [actual, expected] = [&actual[factor], value].map(|score| score.as_f64().unwrap());
            assert_close(
                &format!("score {factor} of row {row}"),
                actual,
                expected,
                2e-4,
            );
        }
    }
}

#[test]
fn tables_and_scores_match_lavaan() {
    let project = create_holzinger_project();
    let keys = format!("model = \"{ABILITY_SYNTAX}\"\n{SCALAR}\nsave_scores = true");
    let expected = &load_reference("groups_and_growth")["schools"];
    assert_findings(
        &run_analysis(&project, "holzinger.csv", &keys),
        expected,
        2e-4,
    );
    assert_scores(&project, expected);
    let phrases = [
        "for 9 observed variables in 2 groups",
        "the model held equal the loadings and the intercepts.",
        "differ from those of `school=Grant-White`: `textual` in `school=Pasteur`, by −0.58",
        "`Grant-White` (n = 145) and `Pasteur` (n = 156)",
        "fixed at 0 in `school=Grant-White` and free elsewhere",
        "equal across groups",
    ];
    assert_phrases(
        &project,
        &phrases,
        &["is fixed at 1.", "one model for all the groups"],
    );
}

#[test]
fn ordinal_tables_match_lavaan() {
    let keys = "model = \"N =~ N1 + N2 + N3 + N4; C =~ C1 + C2 + C3\"\nmethod = \"wlsmv\"\ngroup = \
                \"gender\"\ngroup_equal = [\"loadings\"]";
    let actual = run_analysis(&create_survey_project(), "cfa-survey.csv", keys);
    assert_findings(
        &actual,
        &load_reference("groups_and_growth")["ordinal"],
        5e-4,
    );
}

#[test]
fn names_the_exceptions_and_the_reference_variances() {
    let project = create_holzinger_project();
    let keys = format!("{ABILITIES}\n{SCALAR}\npartial = [\"x3 ~1\"]");
    run_analysis(&project, "holzinger.csv", &keys);
    let expected = [
        "the intercepts (except `x3 ~1`)",
        "was fixed at 1 in `school=Grant-White` and free elsewhere",
    ];
    assert_phrases(&project, &expected, &["Each factor's variance", "marker"]);

    let keys = format!("{ABILITIES}\ngroup = \"school\"\ngroup_equal = []");
    run_analysis(&project, "holzinger.csv", &keys);
    assert_phrases(
        &project,
        &["No estimated parameter was held equal"],
        &["Latent means"],
    );
}

#[test]
fn warning_names_the_group_with_the_improper_estimate() {
    // In the second group, `a` correlates with `b` and `c` far more than they do with each other.
    let project = simulate_project("a,b,c,g", 400, |index, draw_normal| {
        let mut row = draw_items(3, draw_normal);
        if index % 2 == 1 {
            row[0] = row[1] + row[2] + 0.3 * draw_normal();
        }
        row.push((index % 2) as f64);
        row
    });
    let keys = "model = \"f =~ a + b + c\"\ngroup = \"g\"\ngroup_equal = []";
    let analysis = run_analysis(&project, "d.csv", keys);
    assert_eq!(
        list_warning_codes(&analysis),
        ["improper_solution", "saturated_model"]
    );
    assert_phrases(
        &project,
        &["In `g=1`: The solution is improper: `a` has a negative variance"],
        &["In `g=0`: The solution"],
    );
}

#[test]
fn expectations_must_hold_in_every_group() {
    let project = create_holzinger_project();
    // The standardised loading of x2 is 0.44 in Grant-White and 0.41 in Pasteur.
    let keys = format!(
        "{ABILITIES}\n{SCALAR}\n[analysis.expect]\nloads_on = {{ visual = [\"x2\"], textual = \
         [\"x4\"] }}\nmin_loading = 0.43"
    );
    project.write("plan.toml", build_plan("holzinger.csv", "", &keys));
    project
        .build_command(&["run", "plan.toml", "--out", "out"])
        .assert()
        .code(1);
    let results: Value = serde_json::from_str(&project.read("out/results.json")).unwrap();
    let expectations = &results["analyses"]["a"]["expectations"];
    let actual = expectations[0]["found"].as_str().unwrap();
    assert!(actual.starts_with("`x2 [Pasteur]` at only"), "{actual}");
    assert_eq!(expectations[1]["holds"], true);
}

#[test]
fn diff_matches_renamed_and_reordered_factors() {
    let project = create_holzinger_project();
    let run_factors = |factors: &str| {
        run_analysis(
            &project,
            "holzinger.csv",
            &format!("factors = {{ {factors} }}\n{SCALAR}"),
        );
    };
    run_factors(r#"visual = ["x1:x3"], textual = ["x4:x6"]"#);
    project.write("old.json", project.read("out/results.json"));
    run_factors(r#"words = ["x4:x6"], shapes = ["x1:x3"]"#);
    project
        .build_command(&["diff", "old.json", "out/results.json"])
        .assert()
        .success();
}

#[test]
fn bootstrap_intervals_are_named() {
    let project = create_holzinger_project();
    let keys = "model = \"x4 ~ c(a, a)*x5\"\ngroup = \"school\"\nbootstrap = 100";
    run_analysis(&project, "holzinger.csv", keys);
    let expected = [
        "The intervals are bootstrap percentile intervals",
        "the model held equal the regressions.",
        "The values of each `c()` are for `school=Grant-White` and `school=Pasteur`",
    ];
    assert_phrases(&project, &expected, &["Intervals are Wald's"]);
}

#[test]
fn rejects_saving_the_model() {
    let keys = format!("{ABILITIES}\n{SCALAR}\nsave_model = true");
    create_holzinger_project().assert_rejected(
        &build_plan("holzinger.csv", "", &keys),
        &["a multigroup model cannot be saved", "`save_scores`"],
    );
}
