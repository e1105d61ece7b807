//! Levels under `min_group_size`.

use serde_json::Value;

use super::{
    append_clustering, build_plan, draw_answer, extract_plan_lines, generate_csv, get_warning_text,
    run_analysis,
};
use crate::support::{Project, collect_strings, get_cell, list_files, list_warning_codes};

const SECRET: &str = "CEO office";

/// One respondent is in `SECRET`, two give the rating 5, and three have a `bonus`.
fn write_staff() -> Project {
    let csv = generate_csv("dept,rating,q1,q2,q3,salary,bonus", 120, |row, uniforms| {
        let dept = if row == 7 {
            SECRET
        } else {
            ["HR", "IT", "IT", "Sales", "Sales", "Sales"][row % 6]
        };
        let rating = if row < 2 { 5 } else { 1 + row % 4 };
        let answers =
            Vec::from_iter((0..3).map(|q| draw_answer(uniforms[9], 0.8, uniforms[q]))).join(",");
        let bonus = if row < 3 {
            format!("{}", 771.25 + row as f64)
        } else {
            String::new()
        };
        format!(
            "{dept},{rating},{answers},{:.1},{bonus}",
            1000.0 * (1.0 + uniforms[9] + uniforms[10])
        )
    });
    let project = Project::with_files(&[]);
    project.write("d.csv", csv);
    project
}

/// Runs `plan`, and checks that the terminal names `SECRET` and that no output file does.
#[track_caller]
fn assert_secret_is_not_stored(project: &Project, plan: &str) -> Value {
    let run = project
        .write("plan.toml", plan)
        .build_command(&["run", "plan.toml", "--out", "out"])
        .assert()
        .success();
    let terminal = [&run.get_output().stdout[..], &run.get_output().stderr].concat();
    assert!(String::from_utf8_lossy(&terminal).contains(SECRET));
    for file in list_files(&project.resolve_path("out")) {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains(SECRET),
            "{file:?} has the level"
        );
    }
    serde_json::from_str::<Value>(&project.read("out/results.json")).unwrap()["analyses"].take()
}

#[test]
fn lists_small_active_levels_with_merge_steps() {
    let cases = [
        ("mca", "active = [\"dept:q3\"]", "burt"),
        (
            "famd",
            "active = { numeric = [\"salary\"], categorical = [\"dept:q3\"] }",
            "level_coordinates",
        ),
        ("ca", "active = [\"dept\", \"rating\"]", "counts"),
    ];
    let project = write_staff();
    for (kind, active, table) in cases {
        let source = build_plan("d.csv", kind, active);
        let actual = run_analysis(&project, &source);
        let message = get_warning_text(&actual, "small_level", "message");
        assert!(
            message.contains("`dept=CEO office` and `rating=5`"),
            "{message}"
        );
        assert!(actual["tables"]["burt"].is_null());

        let merged = run_analysis(
            &project,
            &format!(
                "{source}{}\n",
                get_warning_text(&actual, "small_level", "paste")
            ),
        );
        assert!(
            !list_warning_codes(&merged).contains(&"small_level")
                && merged["tables"][table].is_object(),
            "{kind}"
        );
        let unsuppressed = run_analysis(
            &project,
            &format!("{source}supplementary = {{ min_group_size = 1 }}\n"),
        );
        assert!(
            !list_warning_codes(&unsuppressed).contains(&"small_level")
                && unsuppressed["tables"][table]["rows"]
                    .to_string()
                    .contains(SECRET)
        );
    }
}

#[test]
fn proposes_merge_steps_in_yaml_syntax() {
    let project = write_staff();
    let plan = "data: { path: d.csv }\nanalysis: [{ name: a, kind: mca, active: [\"dept:q3\"] }]\n";
    let run_yaml = |plan: &str| {
        project
            .write("plan.yaml", plan)
            .build_command(&["run", "plan.yaml", "--out", "out"])
            .assert()
            .success();
        serde_json::from_str::<Value>(&project.read("out/results.json")).unwrap()["analyses"]["a"]
            .take()
    };
    let merged = run_yaml(&format!(
        "{plan}{}\n",
        get_warning_text(&run_yaml(plan), "small_level", "paste")
    ));
    assert!(merged["tables"]["burt"].is_object());
}

#[test]
fn cross_table_withholds_small_levels_and_their_complements() {
    let project = write_staff();
    let actual = run_analysis(
        &project,
        &build_plan("d.csv", "ca", "active = [\"dept\", \"q1\"]"),
    );
    for table in [
        "counts",
        "row_profiles",
        "column_profiles",
        "standardized_residuals",
        "adjusted_residuals",
    ] {
        assert_eq!(
            collect_strings(&actual["tables"][table]["rows"]),
            ["IT", "Sales"],
            "{table}"
        );
    }
    assert!(get_cell(&actual["tables"]["row_coordinates"], SECRET, "axis 1").is_finite());
}

#[test]
fn names_small_inactive_levels_only_on_the_terminal() {
    let project = write_staff();
    let passive = build_plan(
        "d.csv",
        "mca",
        "active = [\"dept\", \"q*\"]\nrare = { action = \"passive\" }",
    );
    let actual = assert_secret_is_not_stored(&project, &passive);
    assert!(
        ["burt", "passive_coordinates"]
            .iter()
            .all(|table| actual["a"]["tables"][table].is_null())
    );
    assert!(
        project
            .read("out/report.md")
            .contains("passive: 1 level of under 5 people")
    );

    assert_secret_is_not_stored(&project, &passive.replace("passive", "merge"));
    let unfitted = "active = [\"dept\", \"q*\"]\nwhere = { column = \"salary\", min = 0 \
                    }\nsupplementary = { where = { column = \"rating\", values = [4] } }";
    assert_secret_is_not_stored(&project, &build_plan("d.csv", "mca", unfitted));

    let crossed = build_plan(
        "d.csv",
        "ca",
        "active = [\"q1\", \"q2\"]\nsupplementary = { categorical = [\"dept\"] }",
    );
    let actual = assert_secret_is_not_stored(&project, &crossed);
    assert_eq!(
        collect_strings(&actual["a"]["tables"]["supplementary_row_coordinates"]["rows"]),
        ["dept=IT", "dept=Sales"]
    );
}

#[test]
fn withholds_complement_of_single_small_passive_level() {
    let keys = "active = [\"dept\", \"q*\"]\nsupplementary = { levels = { dept = [\"CEO office\", \
                \"HR\"], q1 = [1] } }";
    let actual = run_analysis(&write_staff(), &build_plan("d.csv", "mca", keys));
    assert_eq!(
        collect_strings(&actual["tables"]["passive_coordinates"]["rows"]),
        ["q1=1"]
    );
    assert!(get_warning_text(&actual, "small_group", "message").contains("`dept=HR`"));
}

#[test]
fn cluster_profiles_withhold_complements_and_sparse_means() {
    let keys = "clusters = 2\nsupplementary = { categorical = [\"dept\"], numeric = [\"bonus\", \
                \"salary\"] }";
    let plan = append_clustering(&build_plan("d.csv", "mca", "active = [\"q*\"]"), keys);
    let tables = &assert_secret_is_not_stored(&write_staff(), &plan)["c"]["tables"];
    for cluster in ["1", "2"] {
        let is_blank = |table: &str, row: &str| get_cell(&tables[table], row, cluster).is_nan();
        assert!(
            is_blank("cluster_level_percent", "dept=HR")
                && !is_blank("cluster_level_percent", "dept=IT")
        );
        assert!(is_blank("cluster_means", "bonus") && !is_blank("cluster_means", "salary"));
    }
}

/// `region` and `rating` are `rare_values` in one row, and have three other levels each.
fn write_rare_row(rare_values: &str) -> Project {
    let csv = generate_csv("region,rating,q1,q2", 120, |row, uniforms| {
        let common_values = format!(
            "{},{}",
            ["North", "South", "South", "West"][row % 4],
            1 + row % 3
        );
        let [first, second] = [0, 1].map(|q| draw_answer(uniforms[9], 0.8, uniforms[q]));
        format!(
            "{},{first},{second}",
            if row == 7 {
                rare_values
            } else {
                &common_values
            }
        )
    });
    let project = Project::with_files(&[]);
    project.write("d.csv", csv);
    project
}

#[track_caller]
fn assert_no_small_level(actual: &Value) {
    assert!(
        !list_warning_codes(actual)
            .iter()
            .any(|code| code.starts_with("small_")),
        "{}",
        actual["warnings"]
    );
    assert!(actual["tables"]["burt"].is_object());
}

#[test]
fn proposes_valid_remedies_for_small_missing_level() {
    let project = write_rare_row(",");
    let source = build_plan("d.csv", "mca", "active = [\"*\"]");
    let actual = run_analysis(&project, &source);
    assert!(
        get_warning_text(&actual, "small_level", "message")
            .contains("under 5 people: `region` and `rating`.")
    );
    let advice = get_warning_text(&actual, "small_group", "advice");
    assert!(
        advice.contains("`fill`") && !advice.contains("`recode`"),
        "{advice}"
    );
    let line = extract_plan_lines(get_warning_text(&actual, "small_level", "advice"))[0];
    for remedy in [get_warning_text(&actual, "small_level", "paste"), line] {
        assert_no_small_level(&run_analysis(&project, &format!("{source}{remedy}\n")));
    }
}

#[test]
fn prints_steps_for_small_passive_total_only_on_the_terminal() {
    let project = write_rare_row(&format!("{SECRET},4"));
    let source = build_plan(
        "d.csv",
        "mca",
        "active = [\"*\"]\nrare = { action = \"passive\" }",
    );
    let actual = assert_secret_is_not_stored(&project, &source);
    assert!(
        get_warning_text(&actual["a"], "small_level", "message").contains("`region` and `rating`")
    );
    let run = project
        .build_command(&["run", "plan.toml", "--out", "out"])
        .assert()
        .success();
    let terminal =
        String::from_utf8([&run.get_output().stderr[..], &run.get_output().stdout].concat())
            .unwrap();
    let is_step_line = |line: &&str| {
        ["[[prepare]]", "step =", "columns =", "values ="]
            .iter()
            .any(|key| line.starts_with(key))
    };
    let lines = terminal
        .lines()
        .map(|line| line.trim().trim_start_matches("= note: "))
        .filter(is_step_line);
    assert_no_small_level(&run_analysis(
        &project,
        &format!("{source}{}\n", Vec::from_iter(lines).join("\n")),
    ));
}

#[test]
fn does_not_propose_making_single_rare_level_passive() {
    let project = write_rare_row("Atlantis,1");
    for (action, label) in [
        ("", "`region=Atlantis`."),
        ("rare = { action = \"merge\" }", "`region=other`."),
    ] {
        let actual = run_analysis(
            &project,
            &build_plan("d.csv", "mca", &format!("active = [\"*\"]\n{action}")),
        );
        assert!(get_warning_text(&actual, "rare_level", "message").contains(label));
        assert!(!get_warning_text(&actual, "rare_level", "advice").contains("passive"));
    }
    assert!(
        project
            .read("out/report.md")
            .contains("became `other`. That level was still rare, and stayed active.")
    );
}
