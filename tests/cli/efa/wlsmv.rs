//! Extraction by WLSMV, against lavaan. tests/references/efa-wlsmv.R writes the expected values.

use serde_json::Value;

use super::{HARMAN, analyze_efa, create_project, format_csv, format_efa_plan, simulate_ratings};
use crate::support::{
    Project, assert_close, assert_findings, assert_table, collect_strings, get_cell,
    list_warning_codes, load_reference,
};

const SURVEY: &str = "[data]\npath = \"cfa-survey.csv\"\n";
const RATINGS: &str = "method = \"wlsmv\"\nactive = [\"N1:C3\", \"A2:A4\"]\nfactors = 3\n";
const BINARY: &str = "method = \"wlsmv\"\nactive = [\"bN1:bC3\"]\nfactors = 2\n";
/// lavaan's optimiser stops with about four correct decimals.
const TOLERANCE: f64 = 2e-4;

fn create_survey_project() -> Project {
    Project::with_files(&["tests/data/cfa-survey.csv"])
}

#[track_caller]
fn assert_matches_lavaan(project: &Project, case: &str, data_keys: &str, keys: &str) -> Value {
    let actual = analyze_efa(project, &format!("{SURVEY}{data_keys}"), keys);
    assert_findings(&actual, &load_reference("efa-wlsmv")[case], TOLERANCE);
    actual
}

#[track_caller]
fn assert_report_has(project: &Project, phrases: &[&str]) {
    let report = project.read("out/report.md");
    for phrase in phrases {
        assert!(report.contains(phrase), "missing {phrase:?} in:\n{report}");
    }
    assert!(!report.contains("likelihood-ratio") && !report.contains("Bartlett's correction"));
}

#[test]
fn matches_lavaan_for_each_candidate_and_leads_with_robust_indices() {
    let project = create_survey_project();
    let actual = assert_matches_lavaan(
        &project,
        "ratings",
        "",
        &format!("{RATINGS}compare = [1, 2]"),
    );
    let cfi = actual["statistics"]["cfi_robust"].as_f64().unwrap();
    assert_report_has(
        &project,
        &[
            "The scaled test rejects an exact fit",
            "obust CFI",
            &format!("{cfi:.3}"),
            "Savalei",
            &format!(
                "The SRMR is {:.3}.",
                actual["statistics"]["srmr"].as_f64().unwrap()
            ),
        ],
    );
}

#[test]
fn matches_lavaan_on_binary_items() {
    assert_matches_lavaan(&create_survey_project(), "binary", "", BINARY);
}

#[test]
fn matches_lavaan_under_pairwise_deletion() {
    assert_matches_lavaan(
        &create_survey_project(),
        "pairwise",
        "",
        &format!("{RATINGS}missing = \"pairwise\""),
    );
}

#[test]
fn matches_lavaan_with_sampling_weights() {
    assert_matches_lavaan(
        &create_survey_project(),
        "weights",
        "weight = \"w\"",
        RATINGS,
    );
}

#[test]
fn falls_back_on_scaled_indices_with_a_continuous_item() {
    let project = create_survey_project();
    let keys =
        "method = \"wlsmv\"\nactive = [\"N1:C3\", \"age\"]\nfactors = 2\ncorrelation = \"mixed\"";
    let actual = assert_matches_lavaan(&project, "mixed", "", keys);
    assert_eq!(actual["statistics"].get("cfi_robust"), Some(&Value::Null));
    assert_report_has(
        &project,
        &[
            "they need every observed variable to be ordinal",
            "caled CFI",
        ],
    );
}

#[test]
fn fit_depends_on_neither_item_order_nor_rotation() {
    let project = create_survey_project();
    let expected = analyze_efa(&project, SURVEY, BINARY);
    let reordered = BINARY.replace("\"bN1:bC3\"", "\"bC1:bC3\", \"bN4\", \"bN1:bN3\"");
    let actual = analyze_efa(
        &project,
        SURVEY,
        &format!("{reordered}rotation = \"varimax\""),
    );
    assert_table(
        "unrotated",
        &actual["tables"]["unrotated"],
        &expected["tables"]["unrotated"],
        1e-6,
    );
    for key in ["chi_square_scaled", "rmsea_robust"] {
        let [actual, expected] =
            [&actual, &expected].map(|analysis| analysis["statistics"][key].as_f64().unwrap());
        assert_close(key, actual, expected, 1e-6);
    }
}

#[test]
fn bootstraps_and_scores_in_portuguese() {
    let project = create_survey_project();
    let keys = format!("{BINARY}bootstrap = 20\nsave_scores = true\n[report]\nlanguage = \"pt\"");
    let actual = analyze_efa(&project, SURVEY, &keys);
    assert_eq!(actual["statistics"]["bootstrap_failed"], 0);
    let [lower, estimate, upper] = ["pattern_lower", "pattern", "pattern_upper"]
        .map(|table| get_cell(&actual["tables"][table], "bN1", "F1"));
    assert!(0.7 < lower && lower < estimate && estimate < upper && upper < 1.0);
    assert!(collect_strings(&project.read_scores("a")["columns"]).contains(&"F2"));
    assert_report_has(&project, &["O teste escalonado"]);
}

#[test]
fn does_not_test_a_solution_without_degrees_of_freedom() {
    let project = create_survey_project();
    let actual = analyze_efa(
        &project,
        SURVEY,
        "method = \"wlsmv\"\nactive = [\"N1:N3\"]\nfactors = 1",
    );
    assert_eq!(actual["statistics"]["df"], 0);
    assert!(actual["statistics"]["p_value_scaled"].is_null());
    assert!(!list_warning_codes(&actual).contains(&"not_converged"));
    assert_report_has(&project, &["there is nothing to test"]);
}

#[test]
fn rejects_keys_that_conflict_with_wlsmv() {
    let project = create_survey_project();
    for (keys, phrase) in [
        (
            "correlation = \"pearson\"",
            "`wlsmv` fits polychoric or mixed correlations",
        ),
        ("missing = \"fiml\"", "pairwise"),
        ("expect = { cfi = \">= 0.9\" }", "cfi_robust"),
    ] {
        project.assert_rejected(
            &format_efa_plan(SURVEY, &format!("{BINARY}{keys}")),
            &[phrase],
        );
    }
    let keys = "active = [\"N1:N4\"]\nfactors = 1\nexpect = { cfi_robust = \">= 0.9\" }";
    project.assert_rejected(
        &format_efa_plan(SURVEY, keys),
        &["is not computed under `minres`"],
    );
    create_project().assert_rejected(
        &format_efa_plan(HARMAN, "method = \"wlsmv\"\nfactors = 2"),
        &["needs_rows"],
    );
}

#[test]
fn withholds_the_test_of_a_solution_that_diverges() {
    // The product of the three correlations is negative, so no finite loadings minimise the residuals.
    let rows = simulate_ratings(1, 200, 6, 6, 0.0).into_iter().map(|row| {
        [
            row[0] + row[1] + row[3],
            row[0] - row[2] + row[4],
            row[1] + row[2] + row[5],
        ]
        .map(|sum| (sum / 2.0).floor())
        .to_vec()
    });
    let project = Project::with_files(&[]);
    project.write("d.csv", format_csv("a,b,c", &Vec::from_iter(rows)));
    let actual = analyze_efa(
        &project,
        "[data]\npath = \"d.csv\"",
        "method = \"wlsmv\"\nactive = [\"a:c\"]\nfactors = 1",
    );
    assert!(list_warning_codes(&actual).contains(&"not_converged"));
    assert_eq!(
        actual["statistics"].get("chi_square_scaled"),
        Some(&Value::Null)
    );
    assert_report_has(&project, &["did not converge, so its fit is not judged"]);
}
