//! The invariants and the report of an ESEM, and its use with other features.

use serde_json::Value;

use super::{
    ABILITIES, assert_report, build_plan, create_holzinger_project, create_survey_project,
    simulate_project,
};
use crate::support::{
    Project, assert_close, assert_table, collect_strings, get_cell, list_warning_codes,
    load_reference,
};

const TWO_ABILITIES: &str =
    "factors = { visual = [\"x1:x3\"], textual = [\"x4:x6\"] }\nesem = true";

fn analyze_holzinger(project: &Project, keys: &str) -> Value {
    project.run_plan(&build_plan("holzinger.csv", "", keys))["analyses"]["a"].take()
}

#[test]
fn factors_keep_their_names_in_any_order_of_factors_and_items() {
    let project = create_holzinger_project();
    let reordered = r#"factors = { speed = ["x9", "x7", "x8"], visual = ["x2", "x3", "x1"], textual = ["x4:x6"] }"#;
    for rotation in ["target", "geomin"] {
        let [expected, actual] = [ABILITIES, reordered].map(|factors| {
            analyze_holzinger(
                &project,
                &format!("{factors}\nesem = true\nrotation = \"{rotation}\""),
            )
        });
        for table in ["pattern", "pattern_se", "factor_correlations"] {
            assert_table(
                table,
                &actual["tables"][table],
                &expected["tables"][table],
                1e-6,
            );
        }
    }
}

#[test]
fn from_reproduces_the_maximum_likelihood_efa() {
    let project = create_holzinger_project();
    for rotation in ["geomin", "bigeomin"] {
        let efa = format!(
            "active = [\"x1:x9\"]\nfactors = 3\nmethod = \"ml\"\nrotation = \"{rotation}\""
        );
        let plan = build_plan("holzinger.csv", "", &efa).replace("\"cfa\"", "\"efa\"")
            + &format!(
                "[[analysis]]\nname = \"b\"\nkind = \"cfa\"\nfrom = \"a\"\nesem = true\nrotation = \"{rotation}\""
            );
        let results = project.run_plan(&plan);
        let [expected, actual] =
            ["a", "b"].map(|name| &results["analyses"][name]["tables"]["pattern"]);
        assert_table(rotation, actual, expected, 1e-5);
    }
}

#[test]
fn parameter_count_and_modification_indices_ignore_the_rotation() {
    let analysis = analyze_holzinger(&create_holzinger_project(), TWO_ABILITIES);
    assert_eq!(analysis["statistics"]["parameters"].as_f64(), Some(17.0));
    let rows = collect_strings(&analysis["tables"]["modification_indices"]["rows"]);
    assert!(
        !rows.is_empty()
            && rows
                .iter()
                .all(|row| row.starts_with('x') && row.contains("~~")),
        "{rows:?}"
    );
}

#[test]
fn bootstrap_errors_are_close_to_those_of_the_delta_method() {
    let project = create_holzinger_project();
    let [expected, actual] = ["method = \"mlr\"", "bootstrap = 100"]
        .map(|keys| analyze_holzinger(&project, &format!("{TWO_ABILITIES}\n{keys}")));
    let [expected, actual] = [&expected, &actual].map(|analysis| &analysis["tables"]["pattern_se"]);
    assert_ne!(actual, expected);
    assert_table("pattern_se", actual, expected, 0.03);
}

#[test]
fn effects_and_definitions_use_the_rotated_paths() {
    let model = "model = '''\nefa(\"a\")*f1 + efa(\"a\")*f2 =~ x1 + x2 + x3 + x4 + x5 + x6\n\
                 f1 ~ a*ageyr\nf2 ~ c*ageyr\nx9 ~ b*f1 + d*f2\nindirect := a*b + c*d\n'''";
    let project = create_holzinger_project();
    let [geomin, varimax] = ["geomin", "varimax"].map(|rotation| {
        analyze_holzinger(&project, &format!("{model}\nrotation = \"{rotation}\""))
    });
    // The sum over a block's factors is the same under every rotation, and so is its error.
    for column in ["estimate", "se"] {
        let expected = get_cell(&geomin["tables"]["defined"], "indirect", column);
        let actual = get_cell(
            &varimax["tables"]["effects"],
            "ageyr -> x9 (indirect)",
            column,
        );
        assert_close(column, actual, expected, 1e-6);
    }
}

#[test]
fn cfa_is_nested_in_its_esem() {
    let plan = build_plan("holzinger.csv", "", ABILITIES)
        + &format!(
            "[[analysis]]\nname = \"b\"\nkind = \"cfa\"\n{ABILITIES}\nesem = true\ncompare = [\"a\"]"
        );
    let results = create_holzinger_project().run_plan(&plan);
    let tests = &results["analyses"]["b"]["tables"]["comparison_tests"];
    assert_close("df", get_cell(tests, "a", "df_difference"), 12.0, 0.0);
}

#[test]
fn every_step_of_invariance_is_fitted_to_binary_items() {
    let project = simulate_project("v1,v2,v3,v4,v5,v6,wave", 2000, |index, draw_normal| {
        let factors = [draw_normal(), draw_normal()];
        let loadings = [
            [0.8, -0.4],
            [0.8, 0.0],
            [0.7, 0.4],
            [0.4, 0.7],
            [0.0, 0.8],
            [-0.4, 0.8],
        ];
        let items = loadings
            .map(|[a, b]| f64::from(a * factors[0] + b * factors[1] + 0.6 * draw_normal() > 0.3));
        [&items[..], &[(index % 2) as f64]].concat()
    });
    let keys = "factors = { f1 = [\"v1:v3\"], f2 = [\"v4:v6\"] }\nesem = true\nmethod = \"wlsmv\"\ngroup = \"wave\"";
    let results = project.run_plan(&build_plan("d.csv", "", keys));
    let table = &results["analyses"]["a"]["tables"]["invariance"];
    // Equal loadings remove 11 parameters, and free 3 factor moments and 5 scales.
    for (step, df) in [("configural", 8.0), ("metric", 11.0), ("scalar", 14.0)] {
        assert_close(step, get_cell(table, step, "df"), df, 0.0);
    }
}

#[test]
fn reliability_covers_the_target_items() {
    let keys = "factors = { visual = [\"x1:x4\"], textual = [\"x5:x6\"] }\nesem = true\nrotation = \"geomin\"";
    let project = create_holzinger_project();
    let actual = analyze_holzinger(&project, keys);
    let expected = analyze_holzinger(&project, keys.lines().next().unwrap());
    for factor in ["visual", "textual"] {
        let [actual, expected] = [&actual, &expected]
            .map(|analysis| get_cell(&analysis["tables"]["reliability"], factor, "alpha"));
        assert_close(factor, actual, expected, 1e-9);
    }
}

#[test]
fn report_names_a_bifactor_esem_and_omits_its_zero_covariances() {
    let project = Project::with_files(&["tests/data/esem-panel.csv"]);
    let keys = "factors = { f1 = [\"g1:g4\"], f2 = [\"g5:g8\"], g = [\"g1:g10\"] }\nesem = true\northogonal = true";
    project.run_plan(&build_plan("esem-panel.csv", "", keys));
    assert_report(
        &project,
        &["bifactor rotated (ESEM) model", "The general factor was g"],
        &["f1 with f2"],
    );
}

#[test]
fn factor_that_is_uncorrelated_with_a_block_is_a_general_factor() {
    let project = Project::with_files(&["tests/data/esem-panel.csv"]);
    let keys = load_reference("esem")["general_beside_block"]["keys"].take();
    project.run_plan(&build_plan("esem-panel.csv", "", keys.as_str().unwrap()));
    assert_report(
        &project,
        &[
            "The general factor was g",
            "Hierarchical omega",
            "f1 with f2",
        ],
        &["factors were uncorrelated"],
    );
}

#[test]
fn report_gives_total_omega_as_coded_if_a_lower_order_factor_is_opposed() {
    const SENTENCE: &str = "with the items as coded, total omega is";
    let project = create_survey_project();
    for (first, is_opposed) in [("N1:N3", true), ("C1:C3", false)] {
        let keys = format!(
            "factors = {{ f = [\"{first}\"], E = [\"E3:E5\"], A = [\"A2:A4\"], g = [\"E\", \"A\", \"f\"] }}\nidentification = \"marker\""
        );
        project.run_plan(&build_plan("cfa-survey.csv", "", &keys));
        assert_eq!(
            project.read("out/report.md").contains(SENTENCE),
            is_opposed,
            "{first}"
        );
    }
}

#[test]
fn report_marks_the_targets_and_names_the_exceptions() {
    let project = create_holzinger_project();
    analyze_holzinger(
        &project,
        &format!("{ABILITIES}\nesem = true\nmethod = \"mlr\""),
    );
    let expected = [
        "Every target loading on `visual`, `textual` and `speed` is at least 0.30",
        "These cross-loadings reach 0.30: `x9` on `visual` (0.31).",
        "| x9 | 0.31 (0.06) | 0.02 (0.04) | **0.50 (0.06)** |",
        "The rotation was oblique, with a target of 0",
        "beside the factor that it is expected on",
    ];
    assert_report(
        &project,
        &expected,
        &["shared one rotation", "A confirmatory analysis"],
    );

    let misplaced = "factors = { visual = [\"x1:x4\"], textual = [\"x5:x6\"] }\nesem = true\nrotation = \"varimax\"";
    analyze_holzinger(&project, misplaced);
    let expected = [
        "under 0.30 in absolute value: `x4` on `visual`",
        "`x4` on `textual`",
    ];
    assert_report(
        &project,
        &expected,
        &[
            "Every target loading",
            "allowed to correlate",
            "a target of 0",
        ],
    );
}

#[test]
fn warns_if_only_one_start_finds_the_best_rotation() {
    let project = create_holzinger_project();
    let count_warnings = |start_count: usize| {
        let rotation = format!(
            "rotation = {{ name = \"geomin\", epsilon = 0.000001, starts = {start_count} }}"
        );
        let analysis =
            analyze_holzinger(&project, &format!("{ABILITIES}\nesem = true\n{rotation}"));
        list_warning_codes(&analysis)
            .iter()
            .filter(|&&code| code == "local_optima")
            .count()
    };
    assert_eq!([3, 4].map(count_warnings), [1, 0]);
}
