//! The number of axes that an MCA retains and a clustering uses, and how `names` matches them.

use serde_json::Value;

use super::{
    append_clustering, build_plan, create_project, draw_answer, extract_plan_lines, format_header,
    generate_csv, get_warning_text, run_analysis,
};
use crate::support::{Project, assert_findings, collect_strings, get_cell, list_warning_codes};

fn plan_tea(keys: &str) -> String {
    build_plan(
        "tea.csv",
        "mca",
        &format!("active = [\"breakfast:price\"]\n{keys}"),
    )
}

fn get_count(analysis: &Value, statistic: &str) -> usize {
    analysis["statistics"][statistic].as_f64().unwrap() as usize
}

fn count_axes_to_80_percent(analysis: &Value) -> usize {
    let get_percentage = |axis: usize| {
        get_cell(
            &analysis["tables"]["eigenvalues"],
            &axis.to_string(),
            "benzecri_percent",
        )
    };
    (1..)
        .find(|count| (1..=*count).map(get_percentage).sum::<f64>() >= 80.0)
        .unwrap()
}

/// A survey whose questions follow `trait_count` independent traits in turn.
fn write_survey(row_count: usize, trait_count: usize, strength: f64) -> Project {
    let csv = generate_csv(&format_header(24), row_count, |_, uniforms| {
        Vec::from_iter(
            (0..24).map(|q| draw_answer(uniforms[30 + q % trait_count], strength, uniforms[q])),
        )
        .join(",")
    });
    let project = Project::with_files(&[]);
    project.write("d.csv", csv);
    project
}

#[test]
fn default_reaches_80_percent_and_benzecri_retains_all_above_average() {
    let project = write_survey(1500, 3, 0.7);
    let source = build_plan("d.csv", "mca", "active = [\"q*\"]");
    let analyses = project.run_plan(&append_clustering(&source, ""))["analyses"].take();
    // Three traits with three levels each make six equal axes, of which five hold 80%.
    assert_eq!(
        [
            get_count(&analyses["a"], "dimensions"),
            count_axes_to_80_percent(&analyses["a"])
        ],
        [5, 5]
    );
    assert_eq!(
        collect_strings(&analyses["c"]["tables"]["cluster_centres"]["columns"]).len(),
        5
    );
    let report = project.read("out/report.md");
    assert!(
        report.contains("It takes 5 axes to reach 80%") && report.contains("exceeds 1/Q = 0.0417")
    );

    let textbook = run_analysis(
        &super::create_project(),
        &plan_tea("dimensions = \"benzecri\""),
    );
    assert_eq!(
        [
            get_count(&textbook, "dimensions"),
            get_count(&textbook, "axes_above_average")
        ],
        [11, 11]
    );
}

#[test]
fn default_retains_two_axes_and_no_noise_beyond_them() {
    let project = write_survey(300, 1, 0.0);
    let noise = run_analysis(&project, &build_plan("d.csv", "mca", "active = [\"q*\"]"));
    assert!(count_axes_to_80_percent(&noise) > 2);
    assert_eq!(
        [
            get_count(&noise, "axes_beyond_noise"),
            get_count(&noise, "dimensions")
        ],
        [0, 2]
    );
    assert!(
        project
            .read("out/report.md")
            .contains("keeps only those that stand out from noise")
    );

    let dominated = run_analysis(
        &super::create_project(),
        &build_plan("poison.csv", "mca", "active = [\"Nausea:Icecream\"]"),
    );
    assert_eq!(
        [
            count_axes_to_80_percent(&dominated),
            get_count(&dominated, "dimensions")
        ],
        [1, 2]
    );
}

#[test]
fn proposes_plan_lines_that_restore_dropped_axes() {
    let project = create_project();
    let cases = [
        ("maps = [{ axes = [1, 7] }]", "`maps`"),
        ("expect = { dimensions = 11 }", "`expect`"),
        ("names = { Cheap = [\"price=p_cheap\"] }", "`names`"),
    ];
    for (keys, expected_phrase) in cases {
        project
            .write("plan.toml", plan_tea(keys))
            .build_command(&["run", "plan.toml", "--out", "out"])
            .output()
            .unwrap();
        let actual = serde_json::from_str::<Value>(&project.read("out/results.json")).unwrap()
            ["analyses"]["a"]
            .take();
        assert!(get_warning_text(&actual, "axes_not_kept", "message").contains(expected_phrase));
        assert!(!collect_strings(&actual["tables"]["eta2"]["columns"]).contains(&"Cheap"));
        let lines = extract_plan_lines(get_warning_text(&actual, "axes_not_kept", "advice"));
        assert_eq!(lines.len(), 2);
        for line in lines {
            let restored = run_analysis(&project, &plan_tea(&format!("{keys}\n{line}")));
            assert!(
                !list_warning_codes(&restored)
                    .iter()
                    .any(|code| ["axes_not_kept", "map_skipped"].contains(code))
            );
            assert_eq!(
                collect_strings(&restored["tables"]["eta2"]["columns"]).contains(&"Cheap"),
                expected_phrase == "`names`"
            );
        }
    }
}

#[test]
fn cluster_dimensions_match_a_smaller_source_and_the_saved_model() {
    let project = create_project();
    let keys = "clusters = 4\nsave_scores = true";
    let expected =
        project.run_plan(&append_clustering(&plan_tea("dimensions = 2"), keys))["analyses"]["c"]
            .take();
    let plan = append_clustering(
        &plan_tea("dimensions = 5"),
        &format!("{keys}\ndimensions = 2\nsave_model = true"),
    );
    assert_findings(&project.run_plan(&plan)["analyses"]["c"], &expected, 1e-9);

    let fitted_scores = project.read_scores("c");
    project.write("saved.json", project.read("out/c.model.json"));
    project.run_plan(&super::build_plan(
        "tea.csv",
        "cluster",
        "saved_model = \"saved.json\"\nsave_scores = true",
    ));
    assert_eq!(project.read_scores("a"), fitted_scores);

    for source in ["dimensions = 3", ""] {
        let message = project.assert_rejected(
            &append_clustering(&plan_tea(source), "dimensions = 9"),
            &["`dimensions` is 9"],
        );
        project.run_plan(&append_clustering(
            &plan_tea(source),
            extract_plan_lines(message.rsplit_once("write").unwrap().1)[0],
        ));
    }
}

#[test]
fn warns_of_ambiguous_marker_in_every_kind() {
    let project = Project::with_files(&[]);
    let csv = generate_csv("x1,x2,x3,x4,x5,y1,y2,y3,both", 800, |_, uniforms| {
        let traits = [uniforms[20] - 0.5, uniforms[21] - 0.5];
        let get_true_score = |item: usize| match item {
            0..5 => traits[0],
            5..8 => traits[1],
            _ => (traits[0] + 1.1 * traits[1]) * 0.7,
        };
        Vec::from_iter((0..9).map(|item| {
            u8::from(get_true_score(item) + 0.4 * (uniforms[item] - 0.5) > 0.0).to_string()
        }))
        .join(",")
    });
    project.write("d.csv", csv);
    let cases = [
        ("mca", "active = [\"*\"]", "=1"),
        (
            "pca",
            "active = [\"*\"]\nfactors = 2\nrotation = \"varimax\"",
            "",
        ),
        ("efa", "active = [\"*\"]\nfactors = 2", ""),
    ];
    for (kind, keys, suffix) in cases {
        let analyze_with_marker = |marker: &str| {
            run_analysis(
                &project,
                &build_plan(
                    "d.csv",
                    kind,
                    &format!("{keys}\nnames = {{ A = [\"{marker}{suffix}\"] }}"),
                ),
            )
        };
        let actual = analyze_with_marker("both");
        let message = get_warning_text(&actual, "markers_disagree", "message");
        assert!(
            message.contains("about equally") && message.contains("`both"),
            "{message}"
        );
        assert!(
            !list_warning_codes(&analyze_with_marker("y1")).contains(&"markers_disagree"),
            "{kind}"
        );
    }
}
