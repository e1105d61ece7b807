//! Worked examples with printed answers, from chapter 6, "Análise fatorial", of a Brazilian
//! textbook.

use super::{BFI, analyze_efa, create_project, write_triangle};
use crate::support::{assert_close, get_cell, list_warning_codes, resolve_repository_path};

#[test]
fn reproduces_example_6_7_with_the_big_five_pipeline() {
    let project = create_project();
    project
        .build_command(&[
            "run",
            resolve_repository_path("pipelines/big-five.toml")
                .to_str()
                .unwrap(),
            "--out",
            "out",
        ])
        .assert()
        .success();
    let results: serde_json::Value =
        serde_json::from_str(&project.read("out/results.json")).unwrap();
    let analysis = &results["analyses"]["traits"];
    for (name, expected, tolerance) in [
        ("n", 2436.0, 0.0),
        ("kmo", 0.849, 5e-4),
        ("factors", 5.0, 0.0),
        ("chi_square", 1490.6, 4e-5),
        ("df", 185.0, 0.0),
    ] {
        assert_close(
            name,
            analysis["statistics"][name].as_f64().unwrap(),
            expected,
            tolerance,
        );
    }
    assert_eq!(
        get_cell(&analysis["tables"]["rules"], "kaiser", "factors"),
        6.0
    );
    assert_close(
        "a correlation",
        get_cell(
            &analysis["tables"]["factor_correlations"],
            "Neuroticism",
            "Extraversion",
        ),
        -0.37,
        0.005,
    );
    assert_close(
        "a loading",
        get_cell(&analysis["tables"]["pattern"], "N4", "Extraversion"),
        -0.39,
        0.005,
    );
}

#[test]
fn reproduces_the_larger_models_of_example_6_7() {
    let analysis = analyze_efa(
        &create_project(),
        BFI,
        "active = [\"A1:O5\"]\nfactors = 5\nmethod = \"ml\"\ncompare = [6, 8, 11]",
    );
    for (factors, chi_square) in [("6", 896.7), ("8", 438.2), ("11", 147.8)] {
        assert!(
            (get_cell(&analysis["tables"]["candidates"], factors, "chi_square") - chi_square).abs()
                < 0.051,
            "{factors}"
        );
    }
    // The sixth factor leaves the primary factor of `C1` unchanged.
    let primary_factors = &analysis["tables"]["candidate_factors"];
    assert_eq!(
        get_cell(primary_factors, "C1", "5"),
        get_cell(primary_factors, "C1", "6")
    );
}

#[test]
fn finds_the_exact_solution_for_three_items() {
    let project = create_project();
    let data = write_triangle(&project, &["1", ".56,1", ".48,.42,1"], 200);
    let exact = [0.8, 0.7, 0.6];
    for (method, loadings, tolerance) in [
        ("paf", exact, 1e-8),
        ("ml", exact, 1e-8),
        ("minres", exact, 1e-8),
        ("pc", [0.847, 0.817, 0.768], 6e-4),
    ] {
        let analysis = analyze_efa(
            &project,
            &data,
            &format!("factors = 1\nmethod = \"{method}\""),
        );
        for (item, loading) in ["x1", "x2", "x3"].into_iter().zip(loadings) {
            assert_close(
                method,
                get_cell(&analysis["tables"]["pattern"], item, "F1"),
                loading,
                tolerance,
            );
        }
        assert_close(
            "the initial communality",
            get_cell(
                &analysis["tables"]["variables"],
                "x1",
                "initial_communality",
            ),
            if method == "pc" { 1.0 } else { 0.386 },
            5e-4,
        );
    }
}

#[test]
fn stops_before_convergence_under_spss_conventions() {
    let project = create_project();
    let data = write_triangle(&project, &["1", ".56,1", ".48,.42,1"], 200);
    let analysis = analyze_efa(
        &project,
        &data,
        "factors = 1\nmethod = \"paf\"\nlike = \"spss\"",
    );
    // Example 6.3 prints 0.796 at the tenth iteration, on the way to 0.8.
    assert!((10.0..15.0).contains(&analysis["statistics"]["iterations"].as_f64().unwrap()));
    assert!((0.796..0.799).contains(&get_cell(&analysis["tables"]["pattern"], "x1", "F1")));
}

#[test]
fn reproduces_the_varimax_solution_of_example_6_6() {
    let project = create_project();
    let rows = [
        "1",
        ".73,1",
        ".64,.59,1",
        ".29,.36,.20,1",
        ".18,.24,.11,.63,1",
        ".23,.28,.16,.55,.48,1",
    ];
    let analysis = analyze_efa(
        &project,
        &write_triangle(&project, &rows, 300),
        "factors = 2\nmethod = \"pc\"\nrotation = { name = \"varimax\", normalize = false }",
    );
    assert_close(
        "before",
        analysis["statistics"]["rotation_criterion_before"]
            .as_f64()
            .unwrap(),
        0.0144,
        5e-5,
    );
    assert_close(
        "after",
        analysis["statistics"]["rotation_criterion"]
            .as_f64()
            .unwrap(),
        0.2432,
        5e-5,
    );
    assert_close(
        "a loading",
        get_cell(&analysis["tables"]["pattern"], "x1", "F1"),
        0.893,
        5e-4,
    );
    assert_close(
        "the rotation",
        get_cell(&analysis["tables"]["rotation"], "U1", "F1"),
        0.757,
        5e-4,
    );
}

#[test]
fn reports_the_heywood_case_of_example_6_5_under_every_method() {
    let project = create_project();
    let data = write_triangle(&project, &["1", ".4,1", ".9,.7,1"], 200);
    for method in ["ml", "minres", "paf"] {
        let analysis = analyze_efa(
            &project,
            &data,
            &format!("factors = 1\nmethod = \"{method}\""),
        );
        assert_eq!(
            (
                list_warning_codes(&analysis)[0],
                &analysis["warnings"][0]["subjects"]
            ),
            ("heywood", &serde_json::json!(["x3"]))
        );
        if method == "paf" {
            assert_close(
                "the communality",
                get_cell(&analysis["tables"]["variables"], "x3", "communality"),
                1.575,
                1e-7,
            );
        }
    }
}
