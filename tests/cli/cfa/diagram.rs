//! Which path diagrams a model gets, and what they show.

use super::{ABILITIES, assert_report, build_plan, create_holzinger_project, simulate_project};
use crate::support::{Project, get_cell};

const MEDIATION: &str = r#"regressions = { textual = ["visual"], speed = ["textual", "visual"] }"#;

fn read_figure(project: &Project, name: &str) -> String {
    project.read(&format!("out/figures/a_{name}.svg"))
}

fn count_labels(svg: &str, label: &str) -> usize {
    svg.matches(&format!(">{label}</text>")).count()
}

#[test]
fn draws_a_small_mediation_model_with_its_items() {
    let project = create_holzinger_project();
    let results = project.run_plan(&build_plan(
        "holzinger.csv",
        "",
        &format!("{ABILITIES}\n{MEDIATION}"),
    ));
    let svg = read_figure(&project, "path-diagram");
    let parameters = &results["analyses"]["a"]["tables"]["parameters"];
    for (from, to) in [
        ("visual", "textual"),
        ("textual", "speed"),
        ("visual", "speed"),
    ] {
        let expected = get_cell(parameters, &format!("{to} ~ {from}"), "standardized");
        assert!(
            svg.contains(&format!("{from} → {to} ({expected:.2})")),
            "{svg}"
        );
        assert!(count_labels(&svg, &format!("{expected:.2}")) > 0);
    }
    assert_eq!(count_labels(&svg, "x9"), 1);
    assert_eq!(svg.matches(">R² = ").count(), 2);
    // Only `speed ~ textual` is not significant.
    assert!(get_cell(parameters, "speed ~ textual", "p_value") > 0.05);
    assert_eq!(svg.matches("stroke-dasharray").count(), 1);
    assert_report(
        &project,
        &["A dashed line is not significant"],
        &["measurement-diagram"],
    );
}

#[test]
fn omits_the_items_on_request_in_portuguese() {
    let project = create_holzinger_project();
    let plan = build_plan(
        "holzinger.csv",
        "",
        &format!("{ABILITIES}\n{MEDIATION}\ndiagram_items = false"),
    );
    project.run_plan(&format!("{plan}[report]\nlanguage = \"pt\"\n"));
    let svg = read_figure(&project, "path-diagram");
    assert_eq!(count_labels(&svg, "x9"), 0);
    assert!(svg.contains(">R² = 0,21<"), "{svg}");
    assert_report(
        &project,
        &["![O modelo estrutural com", "Os itens foram omitidos."],
        &["measurement-diagram"],
    );
}

#[test]
fn draws_a_cross_loading_in_a_second_diagram() {
    let project = create_holzinger_project();
    let factors = ABILITIES.replace(r#""x1:x3""#, r#""x1:x3", "x9""#);
    let regressions = r#"regressions = { speed = ["visual", "textual"], x1 = ["ageyr"] }"#;
    project.run_plan(&build_plan(
        "holzinger.csv",
        "",
        &format!("{factors}\n{regressions}"),
    ));
    let [structural, measurement] =
        ["path-diagram", "measurement-diagram"].map(|name| read_figure(&project, name));
    // `x1` has a predictor, so it is part of the structural model.
    assert_eq!(
        ["x1", "ageyr", "x9"].map(|name| count_labels(&structural, name)),
        [1, 1, 0]
    );
    assert_eq!(
        ["x1", "ageyr", "x9"].map(|name| count_labels(&measurement, name)),
        [1, 0, 1]
    );
}

#[test]
fn separates_many_items_from_the_structural_model_by_default() {
    let header = Vec::from_iter((1..=21).map(|item| format!("q{item}"))).join(",");
    let project = simulate_project(&header, 200, |_, draw_normal| {
        let mut factor = draw_normal();
        let mut row = Vec::new();
        for _ in 0..3 {
            row.extend((0..7).map(|_| factor + draw_normal()));
            factor = 0.5 * factor + draw_normal();
        }
        row
    });
    let keys = r#"factors = { X = ["q1:q7"], M = ["q8:q14"], Y = ["q15:q21"] }
regressions = { M = ["X"], Y = ["M", "X"] }"#;
    project.run_plan(&build_plan("d.csv", "", keys));
    assert_eq!(
        count_labels(&read_figure(&project, "path-diagram"), "q21"),
        0
    );
    assert_eq!(
        count_labels(&read_figure(&project, "measurement-diagram"), "q21"),
        1
    );

    project.run_plan(&build_plan(
        "d.csv",
        "",
        &format!("{keys}\ndiagram_items = true"),
    ));
    assert_eq!(
        count_labels(&read_figure(&project, "path-diagram"), "q21"),
        1
    );
    assert_report(&project, &[], &["measurement-diagram"]);
}

#[test]
fn labels_growth_curves_with_their_time_scores() {
    let project = Project::with_files(&["tests/data/cfa/growth.csv"]);
    let model = "i =~ 1*t1 + 1*t2 + 1*t3 + 1*t4; s =~ 0*t1 + 1*t2 + 2*t3 + 3*t4; t1 + t2 + t3 + t4 ~ 0*1; i + s ~ 1";
    project.run_plan(&build_plan(
        "growth.csv",
        "",
        &format!("model = \"{model}\""),
    ));
    let svg = read_figure(&project, "path-diagram");
    assert_eq!(
        ["0", "1", "2", "3"].map(|label| count_labels(&svg, label)),
        [0, 5, 1, 1]
    );
    assert_eq!(svg.matches(">M = ").count(), 2);
}

#[test]
fn draws_each_group_without_the_paths_that_are_fixed_at_zero() {
    let project = create_holzinger_project();
    let keys = "group = \"school\"\nmodel = \"x5 ~ x4; x6 ~ x5 + c(0, NA)*x4\"";
    project.run_plan(&build_plan("holzinger.csv", "", keys));
    let figures = ["path-diagram-1", "path-diagram-2"].map(|name| read_figure(&project, name));
    assert_eq!(
        figures.each_ref().map(|svg| svg.contains("x4 → x6")),
        [false, true]
    );
    assert_eq!(
        figures
            .iter()
            .map(|svg| count_labels(svg, "school=Pasteur"))
            .sum::<usize>(),
        1
    );

    project.assert_rejected(
        &build_plan(
            "holzinger.csv",
            "",
            &format!("{keys}\ndiagram_items = true"),
        ),
        &["`diagram_items` has no effect"],
    );
}

#[test]
fn fades_the_small_cross_loadings_of_an_esem() {
    let project = create_holzinger_project();
    let results = project.run_plan(&build_plan(
        "holzinger.csv",
        "",
        &format!("{ABILITIES}\nesem = true"),
    ));
    let pattern = results["analyses"]["a"]["tables"]["pattern"]["values"]
        .as_array()
        .unwrap();
    let loadings = pattern.iter().flat_map(|row| row.as_array().unwrap());
    let small_count = loadings
        .filter(|loading| loading.as_f64().unwrap().abs() < 0.3)
        .count();
    assert!(small_count > 9);
    assert_eq!(
        read_figure(&project, "path-diagram")
            .matches("#c8c8c8")
            .count(),
        small_count
    );
    assert_report(&project, &["Faint lines are cross-loadings under 0.3"], &[]);
}

#[test]
fn crossing_residual_correlations_have_distinct_colors() {
    let project = create_holzinger_project();
    let keys = format!("{ABILITIES}\ncovariances = [['x1', 'x7'], ['x2', 'x8']]");
    let results = project.run_plan(&build_plan("holzinger.csv", "", &keys));
    let svg = read_figure(&project, "path-diagram");
    let colors = ["x1 ~~ x7", "x2 ~~ x8"].map(|row| {
        let value = get_cell(
            &results["analyses"]["a"]["tables"]["parameters"],
            row,
            "standardized",
        );
        let label = format!(">{value:.2}</text>").replace('-', "−");
        let (before, _) = svg.rsplit_once(&label).unwrap();
        before.rsplit_once("fill=").unwrap().1[1..8].to_owned()
    });
    assert_ne!(colors[0], colors[1]);
}
