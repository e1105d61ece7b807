//! Indirect and total effects, and defined parameters. tests/references/effects.R writes the plans'
//! keys along with the values of lavaan and semTools.

use serde_json::Value;

use super::{
    assert_report, build_plan, create_holzinger_project, create_matrix_project, simulate_project,
};
use crate::support::{
    Project, assert_close, collect_strings, get_cell, list_warning_codes, load_reference,
};

pub const SIMPLE_MEDIATION: &str = r#"regressions = { m = ["x"], y = ["x", "m"] }"#;

/// lavaan's optimiser stops with about four correct decimals.
const TOLERANCE: f64 = 2e-4;

/// Runs the stored case `name`, and returns its analysis. `get_simulation_error` takes a table and
/// a column, and returns the tolerance in standard errors if that column is simulated.
pub fn assert_matches_reference(
    name: &str,
    get_simulation_error: impl Fn(&str, &str) -> Option<f64>,
) -> Value {
    let case = &load_reference("effects")[name];
    let get_text = |key: &str| case[key].as_str().unwrap();
    let file = get_text("data").rsplit('/').next().unwrap();
    let plan = build_plan(file, get_text("data_keys"), get_text("keys"));
    let analysis = Project::with_files(&[get_text("data")]).run_plan(&plan)["analyses"]["a"].take();
    let [mut actual_rows, mut expected_rows] =
        [&analysis, case].map(|source| collect_strings(&source["tables"]["effects"]["rows"]));
    actual_rows.sort_unstable();
    expected_rows.sort_unstable();
    assert_eq!(actual_rows, expected_rows);

    for (key, table) in case["tables"].as_object().unwrap() {
        for row in collect_strings(&table["rows"]) {
            for column in collect_strings(&table["columns"]) {
                let cell = format!("{name}: {key}[{row}, {column}]");
                let actual = get_cell(&analysis["tables"][key], row, column);
                let expected = get_cell(table, row, column);
                let Some(tolerance) = get_simulation_error(key, column) else {
                    assert_close(&cell, actual, expected, TOLERANCE);
                    continue;
                };
                let prefix = column.rsplit_once('_').map_or("", |_| "standardized_");
                let error = get_cell(table, row, &format!("{prefix}se"));
                assert_close(&cell, (actual - expected) / error, 0.0, tolerance);
            }
        }
    }
    analysis
}

pub fn is_limit(column: &str) -> bool {
    column.ends_with("lower") || column.ends_with("upper")
}

/// The difference of two percentiles of 20,000 normal draws has a standard deviation of 0.027
/// standard errors. A product has longer tails.
fn assert_matches_lavaan(name: &str) -> Value {
    assert_matches_reference(name, |table, column| {
        (table == "effects" && is_limit(column)).then_some(0.15)
    })
}

/// A project whose `d.csv` has the paths x -> m, m -> y and x -> y.
pub fn simulate_mediation(row_count: usize, [a, b, c]: [f64; 3]) -> Project {
    simulate_project("x,m,y", row_count, |_, draw_normal| {
        let x = draw_normal();
        let m = a * x + draw_normal();
        vec![x, m, b * m + c * x + draw_normal()]
    })
}

fn run_analysis(project: &Project, file: &str, keys: &str) -> Value {
    project.run_plan(&build_plan(file, "", keys))["analyses"]["a"].take()
}

#[test]
fn latent_mediator_matches_lavaan_and_semtools() {
    let analysis = assert_matches_lavaan("latent");
    assert_eq!(analysis["statistics"]["monte_carlo_draws"], 20_000);
}

#[test]
fn serial_and_parallel_mediators_match_lavaan() {
    assert_matches_lavaan("serial");
}

#[test]
fn fixed_and_equal_paths_match_lavaan() {
    let analysis = assert_matches_lavaan("fixed_and_equal");
    // A free path times a fixed one is normally distributed.
    let [estimate, error, upper] = ["estimate", "se", "upper"]
        .map(|column| get_cell(&analysis["tables"]["effects"], "x1 -> x2 -> x9", column));
    assert_close("the margin", (upper - estimate) / error, 1.96, 0.04);
}

#[test]
fn feedback_loop_matches_lavaan_and_semtools() {
    assert_matches_lavaan("feedback");
}

#[test]
fn path_through_a_loading_matches_lavaan() {
    assert_matches_lavaan("through_loading");
}

#[test]
fn weighted_fiml_matches_lavaan() {
    assert_matches_lavaan("weights_fiml");
}

#[test]
fn ordinal_mediator_matches_lavaan() {
    assert_matches_lavaan("ordinal_mediator");
}

#[test]
fn groups_and_their_difference_match_lavaan() {
    assert_matches_lavaan("groups");
}

#[test]
fn regressions_without_a_chain_have_no_effects() {
    let project = create_holzinger_project();
    let analysis = run_analysis(
        &project,
        "holzinger.csv",
        "model = \"f =~ x1 + x2 + x3; f ~ x4; x3 ~ x4\"",
    );
    assert!(analysis["tables"].get("effects").is_none());
    assert_report(&project, &["Regressions"], &["ndirect", "Monte Carlo"]);
}

#[test]
fn listing_limit_does_not_change_the_sums() {
    // Each variable predicts every later one, which gives 2^12 - 1 indirect paths from v1 to v14.
    let project = create_matrix_project(14, |i, j| 0.2 + 0.4 / (j - i + 1) as f64);
    let outcomes = (2..=14).map(|i| format!("v{i} = [\"v1:v{}\"]", i - 1));
    let keys = format!(
        "regressions = {{ {} }}",
        Vec::from_iter(outcomes).join(", ")
    );
    let results = project.run_plan(&build_plan("matrix.csv", super::CORRELATIONS, &keys));
    let effects = &results["analyses"]["a"]["tables"]["effects"];
    let rows = collect_strings(&effects["rows"]);
    assert_eq!(rows.iter().filter(|row| !row.ends_with(')')).count(), 500);
    assert!(rows.contains(&"v1 -> v13 -> v14"));
    // In a saturated recursive model, the first variable's total effect is its correlation.
    for j in 3..=14 {
        let total = get_cell(effects, &format!("v1 -> v{j} (total)"), "standardized");
        assert_close("a total effect", total, 0.2 + 0.4 / j as f64, 1e-7);
    }
    assert_report(&project, &["Only the 500 shortest paths are listed"], &[]);
}

#[test]
fn unstable_loop_has_no_sums() {
    let project = create_holzinger_project();
    let model = "x4 ~ x5 + 1.5*x1; x1 ~ x3 + 0.9*x4; x5 ~ x6; x6 ~ x7";
    let analysis = run_analysis(&project, "holzinger.csv", &format!("model = \"{model}\""));
    let get_estimate = |row| get_cell(&analysis["tables"]["effects"], row, "estimate");
    assert!(get_estimate("x5 -> x1 (total)").is_nan());
    assert!(get_estimate("x5 -> x4 -> x1").is_finite());
    assert!(get_estimate("x7 -> x5 (total)").is_finite());
    assert!(list_warning_codes(&analysis).contains(&"unstable_feedback"));
    assert_report(
        &project,
        &["is unstable", "these effects may be biased"],
        &[],
    );
}

#[test]
fn sentences_follow_the_intervals_and_the_signs() {
    let excludes = "Its interval excludes zero";
    let includes = "Its interval includes zero";
    let opposed = "direct and indirect estimates have opposite signs";
    for (paths, expected, unexpected) in [
        (
            [0.6, 0.6, 0.5],
            [excludes, "The direct effect is"],
            [includes, opposed],
        ),
        (
            [0.6, 0.6, -0.5],
            [excludes, opposed],
            [includes, "full mediation"],
        ),
        (
            [0.6, 0.0, 0.5],
            [includes, "Selig, 2012"],
            [excludes, opposed],
        ),
    ] {
        let project = simulate_mediation(200, paths);
        let analysis = run_analysis(&project, "d.csv", SIMPLE_MEDIATION);
        assert_report(&project, &expected, &unexpected);
        let lower = get_cell(&analysis["tables"]["effects"], "x -> y (indirect)", "lower");
        assert_eq!(lower > 0.0, expected[0] == excludes);
    }
}

#[test]
fn verdict_on_a_factor_does_not_depend_on_identification() {
    let project = Project::with_files(&["examples/data/democracy.csv"]);
    let keys = "factors = { f = [\"x1:x3\"], m = [\"y1:y4\"], g = [\"y5:y8\"] }\n\
                regressions = { m = [\"f\"], g = [\"f\", \"m\"] }";
    let limits = ["variance", "marker"].map(|identification| {
        let keys = format!("{keys}\nidentification = \"{identification}\"");
        let analysis = run_analysis(&project, "democracy.csv", &keys);
        assert_report(&project, &["Its interval excludes zero"], &["marginal"]);
        get_cell(
            &analysis["tables"]["effects"],
            "f -> g (indirect)",
            "standardized_lower",
        )
    });
    assert_close("the standardised limit", limits[0], limits[1], 1e-6);
}

#[test]
fn improper_solution_is_not_interpreted() {
    let project = create_matrix_project(5, |i, j| match (i, j) {
        (0, 1 | 2) => 0.8,
        (1, 2) => 0.5,
        _ => 0.3,
    });
    let keys = "model = \"f =~ v1 + v2 + v3; v4 ~ f; v5 ~ v4 + f\"";
    let results = project.run_plan(&build_plan("matrix.csv", super::CORRELATIONS, keys));
    assert!(list_warning_codes(&results["analyses"]["a"]).contains(&"improper_solution"));
    assert_report(&project, &["f → v4 → v5"], &["Its interval"]);
}

#[test]
fn diff_ignores_a_reflected_factor_and_the_order_of_paths() {
    let project = Project::with_files(&["tests/data/cfa-survey.csv"]);
    let reverse = "[[prepare]]\nstep = \"reverse\"\ncolumns = [\"C2\"]\nscale = [1, 6]";
    let mut estimates = Vec::new();
    for (directory, items, predictors) in [
        ("old", r#""C1", "C2", "C3""#, r#""age", "C""#),
        ("new", r#""C2", "C1", "C3""#, r#""C", "age""#),
    ] {
        let keys = format!(
            "factors = {{ C = [{items}], N = [\"N1:N3\"] }}\n\
             regressions = {{ C = [\"age\"], N = [{predictors}], E3 = [\"N\"] }}"
        );
        (project.write("plan.toml", build_plan("cfa-survey.csv", reverse, &keys)))
            .build_command(&["run", "plan.toml", "--out", directory])
            .assert()
            .success();
        let results: Value =
            serde_json::from_str(&project.read(&format!("{directory}/results.json"))).unwrap();
        let effects = &results["analyses"]["a"]["tables"]["effects"];
        estimates.push(get_cell(effects, "C -> N -> E3", "estimate"));
    }
    assert!(estimates[0] * estimates[1] < 0.0);
    (project.build_command(&["diff", "old", "new"]))
        .assert()
        .success();
}

#[test]
fn expect_bounds_one_effect_and_the_summary_names_it() {
    let project = simulate_mediation(200, [0.6, 0.6, 0.5]);
    for (key, status) in [
        ("effects.x -> y (indirect).lower", 0),
        ("defined.product.standardized_lower", 0),
        ("defined.negated.lower", 1),
        ("defined.absent.lower", 1),
        ("defined.product.lowest", 2),
    ] {
        let keys = format!(
            "model = \"m ~ a*x; y ~ b*m + x; product := a*b; negated := -a*b/1000\"\n\
             expect = {{ \"{key}\" = \"> 0\" }}"
        );
        (project.write("plan.toml", build_plan("d.csv", "", &keys)))
            .build_command(&["run", "plan.toml", "--out", "out"])
            .assert()
            .code(status);
    }
    assert_report(
        &project,
        &["`product` = 0.", "`negated` = −0.000"],
        &["0.00 to"],
    );
}

#[test]
fn covariate_that_correlates_with_a_factor_is_reported_with_a_remedy() {
    let project = create_holzinger_project();
    let keys = "factors = { f = [\"x1:x3\"] }\nregressions = { x9 = [\"f\", \"x4\"] }";
    let model = "f =~ x1 + x2 + x3; x9 ~ f + x4";
    for (keys, remedy, corrected_keys) in [
        (
            keys.to_owned(),
            r#"`["f", "x4"]`"#,
            format!("{keys}\ncovariances = [[\"f\", \"x4\"]]"),
        ),
        (
            format!("model = \"{model}\""),
            "`f ~ x4`",
            format!("model = \"{model}; f ~ x4\""),
        ),
    ] {
        let analysis = run_analysis(&project, "holzinger.csv", &keys);
        assert!(list_warning_codes(&analysis).contains(&"correlated_predictors"));
        assert_report(&project, &["were fixed at 0: `f` with `x4`", remedy], &[]);
        let analysis = run_analysis(&project, "holzinger.csv", &corrected_keys);
        assert!(!list_warning_codes(&analysis).contains(&"correlated_predictors"));
        assert_report(&project, &[], &["observed predictors were fixed"]);
    }
}
