//! The report's conclusions state only what was computed.

use super::{
    append_clustering, build_plan, create_project, draw_answer, extract_plan_lines, format_header,
    generate_csv, get_warning_text, run_analysis,
};
use crate::support::{Project, collect_strings, list_warning_codes};

#[track_caller]
fn assert_report(project: &Project, plan: &str, present: &[&str], absent: &[&str]) {
    project.run_plan(plan);
    let report = project.read("out/report.md");
    for phrase in present {
        assert!(report.contains(phrase), "{phrase:?} is not in:\n{report}");
    }
    for phrase in absent {
        assert!(!report.contains(phrase), "{phrase:?} is in:\n{report}");
    }
}

#[test]
fn does_not_interpret_noise_axes_or_describe_their_clusters() {
    let project = Project::with_files(&[]);
    let format_row = |_, uniforms: &[f64]| {
        Vec::from_iter((0..6).map(|q| draw_answer(0.0, 0.0, uniforms[q]))).join(",")
    };
    project.write("d.csv", generate_csv(&format_header(6), 200, format_row));
    let plan = append_clustering(
        &build_plan(
            "d.csv",
            "mca",
            "active = [\"q*\"]\nrare = { action = \"merge\" }",
        ),
        "",
    );
    assert_report(
        &project,
        &plan,
        &["not a finding"],
        &["described by v-tests", "were interpreted", "were merged"],
    );
}

#[test]
fn qualifies_a_high_silhouette_due_to_an_outlier_or_to_single_points() {
    let project = Project::with_files(&[]);
    let format_row = |row, uniforms: &[f64]| {
        let shift = if row == 0 { 30.0 } else { 0.0 };
        format!("{},{}", shift + uniforms[0], shift + uniforms[1])
    };
    project.write("d.csv", generate_csv("x,y", 60, format_row));
    let source = build_plan("d.csv", "pca", "active = [\"*\"]\nfactors = 1");
    assert_report(
        &project,
        &append_clustering(&source, ""),
        &["may only reflect outliers"],
        &["stand well apart"],
    );

    project.write(
        "d.csv",
        generate_csv("x,y", 100, |row, _| {
            format!("{},{}", row / 50, (row + 10) % 100 / 50)
        }),
    );
    let source = build_plan("d.csv", "mca", "active = [\"*\"]");
    let expected = ["Each is a single point", "supports only 1 axis"];
    assert_report(
        &project,
        &append_clustering(&source, "clusters = 4"),
        &expected,
        &["stand well apart"],
    );
}

#[test]
fn ca_summary_follows_the_chi_square_test_and_its_warnings() {
    let project = Project::with_files(&[]);
    let plan = build_plan("t.csv\nlayout = \"table\"", "ca", "");
    project.write("t.csv", "group,x,y,z\na,80,10,10\nb,10,80,10\nc,10,10,80\n");
    let expected = [
        "every axis that was computed stands out",
        "in which case that test does not hold",
    ];
    assert_report(
        &project,
        &plan,
        &expected,
        &["no more inertia is left", "The plan keeps"],
    );
    project.write("t.csv", "group,x,y,z\na,2,3,2\nb,3,2,2\nc,2,2,4\n");
    assert_report(
        &project,
        &plan,
        &[
            "no association beyond what chance gives",
            "that test is only rough",
        ],
        &[],
    );
}

#[test]
fn does_not_warn_of_a_rare_axis_when_all_levels_are_equally_rare() {
    let project = Project::with_files(&[]);
    let format_row = |_, uniforms: &[f64]| {
        Vec::from_iter(
            (0..4).map(|q| ((15.0 * uniforms[9] + 6.0 * uniforms[q]) as usize % 15).to_string()),
        )
        .join(",")
    };
    project.write("d.csv", generate_csv(&format_header(4), 1500, format_row));
    let actual = run_analysis(
        &project,
        &build_plan("d.csv", "mca", "active = [\"q*\"]\nrare = { below = 0.2 }"),
    );
    assert!(!list_warning_codes(&actual).contains(&"rare_axis"));
    // Making the rare levels passive would leave none active.
    assert!(extract_plan_lines(get_warning_text(&actual, "rare_level", "advice")).is_empty());
}

#[test]
fn applying_the_advice_on_rare_levels_removes_the_warning() {
    let keys = "active = [\"Nausea:Icecream\"]\nsupplementary = { min_group_size = 1 }";
    let project = create_project();
    let source = build_plan("poison.csv", "mca", keys);
    let actual = run_analysis(&project, &source);
    for code in ["rare_level", "rare_axis"] {
        let line = extract_plan_lines(get_warning_text(&actual, code, "advice"))[0];
        assert!(
            !list_warning_codes(&run_analysis(&project, &format!("{source}{line}\n")))
                .contains(&code)
        );
    }
}

#[test]
fn withheld_missing_level_still_counts_as_missing() {
    let project = Project::with_files(&[]);
    let format_row = |row, uniforms: &[f64]| {
        let [first, second] = [0, 1].map(|q| draw_answer(uniforms[9], 0.8, uniforms[q]));
        format!("{},{second}", if row == 0 { "" } else { &first })
    };
    project.write("d.csv", generate_csv("x,y", 90, format_row));
    assert_report(
        &project,
        &build_plan("d.csv", "mca", "active = [\"*\"]"),
        &["Any missing answer was"],
        &["No answer was"],
    );
}

#[test]
fn does_not_merge_a_non_answer_into_a_scale() {
    let project = Project::with_files(&[]);
    let levels = ["Low", "Mid", "High", "Don't know"];
    let format_row = |row: usize, _: &[f64]| {
        format!("{},{}", levels[if row < 6 { 3 } else { row % 3 }], row % 3)
    };
    project.write("d.csv", generate_csv("x,y", 200, format_row));
    let source = build_plan(
        "d.csv",
        "mca",
        "active = [\"*\"]\nrare = { action = \"merge\" }",
    );
    let step =
        format!("[[prepare]]\nstep = \"order_levels\"\ncolumns = [\"x\"]\nlevels = {levels:?}\n");
    let actual = run_analysis(&project, &(source + &step));
    assert!(collect_strings(&actual["tables"]["level_coordinates"]["rows"]).contains(&"x=High"));
}
