//! Comparisons with R: stats, psych, GPArotation and lavaan. The tolerances are the precision of
//! those packages' iterations.

use serde_json::Value;

use super::{BFI, HARMAN, analyze_efa, create_project};
use crate::support::{assert_findings, assert_table, get_cell, list_warning_codes, load_reference};

const TEN_ITEM_KEYS: &str = "active = [\"C*\", \"N*\"]\nfactors = 2";

/// Compares each reference in `group` with the analysis whose keys `build_keys` returns for its
/// name.
fn assert_reference_group(
    group: &str,
    data: &str,
    build_keys: impl Fn(&str) -> String,
    tolerance: f64,
) {
    let project = create_project();
    for (name, expected) in load_reference("efa")[group].as_object().unwrap() {
        eprintln!("{name}");
        assert_findings(
            &analyze_efa(&project, data, &build_keys(name)),
            expected,
            tolerance,
        );
    }
}

fn assert_reference(name: &str, data: &str, keys: &str, tolerance: f64) -> Value {
    let analysis = analyze_efa(&create_project(), data, keys);
    assert_findings(&analysis, &load_reference("efa")[name], tolerance);
    analysis
}

#[test]
fn matches_r_on_every_result_of_one_analysis() {
    let project = create_project();
    let expected = &load_reference("efa")["big_five"];
    let keys = r#"active = ["A1:O5"]
        factors = 5
        method = "ml"
        rotation = "promax"
        supplementary = { categorical = ["gender"], numeric = ["age", "education"] }
        save_scores = true"#;
    assert_findings(&analyze_efa(&project, BFI, keys), expected, 2e-5);
    assert_table(
        "scores",
        &project.read_scores("a"),
        &expected["scores"],
        1e-4,
    );
}

#[test]
fn matches_r_for_each_extraction_method() {
    assert_reference_group(
        "methods",
        HARMAN,
        |method| format!("factors = 4\nmethod = \"{method}\""),
        1e-5,
    );
    assert_reference_group(
        "covariance",
        BFI,
        |method| format!("{TEN_ITEM_KEYS}\ncorrelation = \"covariance\"\nmethod = \"{method}\""),
        1e-5,
    );
}

#[test]
fn matches_r_for_each_rotation() {
    assert_reference_group(
        "rotations",
        HARMAN,
        |rotation| format!("factors = 4\nmethod = \"ml\"\nrotation = {rotation}"),
        2e-5,
    );
    let target = r#"method = "ml"
        [analysis.rotation]
        name = "target"
        target.spatial = ["VisualPerception:Flags"]
        target.verbal = ["GeneralInformation:WordMeaning"]
        target.speed = ["Addition:StraightCurvedCapitals"]
        target.memory = ["WordRecognition:FigureWord"]"#;
    assert_reference("target", HARMAN, target, 2e-5);
}

#[test]
fn matches_r_for_scores_and_omega() {
    assert_reference_group(
        "scores",
        HARMAN,
        |scores| format!("factors = 4\nscores = \"{scores}\""),
        1e-5,
    );
    assert_reference("omega", HARMAN, "factors = 4", 1e-4);
}

#[test]
fn matches_r_for_each_retention_rule() {
    let keys = "factors = \"lr_test\"\nmethod = \"ml\"\ncompare = [\"bic\", \"map\", \"ekc\", \
                \"kaiser\", \"scree\", \"variance\"]";
    let analysis = assert_reference("rules", HARMAN, keys, 1e-5);
    // Harman's eigenvalues begin 8.14, 2.10, 1.69, 1.50, 1.03, 0.94, 0.90 and end at 0.17.
    for (rule, factors) in [
        ("lr_test", 5.0),
        ("bic", 3.0),
        ("map", 4.0),
        ("ekc", 4.0),
        ("kaiser", 5.0),
        ("scree", 5.0),
        ("variance", 5.0),
    ] {
        assert_eq!(
            get_cell(&analysis["tables"]["rules"], rule, "factors"),
            factors,
            "{rule}"
        );
    }
}

/// The tolerances are four standard errors of the difference between two simulations of this size.
#[test]
fn matches_r_for_parallel_analysis_thresholds() {
    assert_reference(
        "parallel_normal",
        HARMAN,
        "factors = { rule = \"parallel\", replicates = 4000 }",
        0.012,
    );
    assert_reference(
        "parallel_permutation",
        BFI,
        "active = [\"A1:O5\"]\nfactors = { rule = \"parallel\", replicates = 1000 }",
        0.006,
    );
}

#[test]
fn matches_r_for_correlations_with_missing_answers() {
    assert_reference_group(
        "correlations",
        BFI,
        |keys| format!("{TEN_ITEM_KEYS}\n{keys}"),
        1e-5,
    );
    assert_reference(
        "mixed",
        BFI,
        "active = [\"N1:N3\", \"gender\", \"age\"]\ncorrelation = \"mixed\"\nfactors = 1",
        1e-5,
    );
    assert_reference(
        "fiml",
        BFI,
        &format!("{TEN_ITEM_KEYS}\nmissing = \"fiml\"\nmethod = \"ml\""),
        1e-5,
    );
}

#[test]
fn matches_r_for_weighted_correlations() {
    assert_reference_group(
        "weighted",
        &BFI.replace("id = \"id\"", "weight = \"age\""),
        |keys| format!("{TEN_ITEM_KEYS}\n{keys}"),
        1e-5,
    );
}

#[test]
fn matches_r_for_polychoric_correlations_of_sparse_tables() {
    let keys = "active = [\"*\"]\ncorrelation = \"polychoric\"\nfactors = 1\nsmooth = true";
    let analysis = assert_reference(
        "awkward",
        "[data]\npath = \"awkward-ratings.csv\"",
        keys,
        1e-5,
    );
    assert!(list_warning_codes(&analysis).contains(&"empty_cell"));
    assert!(
        analysis["statistics"]["sphericity_chi_square"].is_null()
            && analysis["statistics"]["rmsea"].is_null()
    );
}

#[test]
fn matches_r_for_bootstrap_intervals() {
    let analysis = assert_reference(
        "bootstrap",
        BFI,
        &format!("{TEN_ITEM_KEYS}\nmethod = \"ml\"\nbootstrap = 2000"),
        0.006,
    );
    assert_table(
        "pattern_se",
        &analysis["tables"]["pattern_se"],
        &load_reference("efa")["bootstrap"]["tables"]["pattern_se"],
        0.002,
    );
    assert_eq!(
        (
            &analysis["statistics"]["bootstrap_failed"],
            get_cell(&analysis["tables"]["variables"], "N1", "stability")
        ),
        (&0.into(), 1.0)
    );
}
