//! The `[[prepare]]` steps and filters, on ten rows whose answers can be worked out by hand.

use serde_json::{Value, json};

use crate::support::{Project, assert_close, collect_strings, get_cell};

const ROWS: &str = "id,a,b,c,age,mood,times
p01,1,2,1,15,low,1
p02,2,1,3,18,low,1
p03,3,4,2,22,high,1
p04,4,3,5,25,mid,1
p05,5,5,4,30,high,1
p06,1,,2,41,low,1
p07,2,3,1,,mid,1
p08,4,5,3,55,high,5
p09,5,4,5,62,mid,1
p10,3,2,4,70,,1
";

fn build_plan(steps: &[&str], keys: &str) -> String {
    let steps: String = steps
        .iter()
        .map(|step| format!("[[prepare]]\n{}\n", step.replace("; ", "\n")))
        .collect();
    let analysis = "[[analysis]]\nname = \"a\"\nkind = \"efa\"\nmethod = \"pc\"\nfactors = \
                    1\nmissing = \"pairwise\"\nsmooth = true\nsave_scores = true";
    format!("[data]\npath = \"data.csv\"\nid = \"id\"\n{steps}{analysis}\n{keys}")
}

fn create_project() -> Project {
    let project = Project::with_files(&[]);
    project.write("data.csv", ROWS);
    project
}

fn get_mean(results: &Value, column: &str) -> f64 {
    get_cell(
        &results["analyses"]["a"]["tables"]["variables"],
        column,
        "mean",
    )
}

/// Returns the levels of `column` and their sizes, from a run in which it is supplementary.
fn get_level_sizes(project: &Project, plan: &str, column: &str) -> Value {
    let results = project.run_plan(&format!(
        "{plan}active = [\"a\", \"c\"]\nsupplementary = {{ categorical = [\"{column}\"], \
         min_group_size = 1 }}"
    ));
    let table = &results["analyses"]["a"]["tables"]["supplementary_levels"];
    json!([table["rows"], table["values"]])
}

#[test]
fn rewrites_values_and_counts_the_changes() {
    let steps = [
        r#"step = "reverse"; columns = ["a:c"]; exclude = ["c"]; scale = [1, 5]"#,
        r#"step = "blank"; columns = ["c"]; values = [5, 9]"#,
        r#"step = "recode"; columns = ["c"]; values = { 1 = 2, 2 = 1 }"#,
        r#"step = "order_levels"; columns = ["mood"]; levels = ["none", "low", "mid", "high"]"#,
        r#"step = "reverse"; columns = ["mood"]; scale = [1, 4]"#,
    ];
    let results = create_project().run_plan(&build_plan(&steps, "active = [\"a:c\", \"mood\"]"));
    let get_change_counts = |step: usize| {
        [
            &results["preparation"][step]["cells_changed"],
            &results["preparation"][step]["rows_changed"],
        ]
    };
    assert_eq!(
        [
            get_change_counts(0),
            get_change_counts(1),
            get_change_counts(2)
        ],
        [[15, 10], [2, 2], [4, 4]]
    );
    assert_eq!(results["preparation"][1]["unmatched"], json!(["9"]));
    for (column, expected) in [
        ("a", 3.0),
        ("b", 6.0 - 29.0 / 9.0),
        ("c", 2.5),
        ("mood", 2.0),
    ] {
        assert_close(column, get_mean(&results, column), expected, 1e-9);
    }
}

#[test]
fn filters_never_match_a_missing_value() {
    let project = create_project();
    let count_rows = |step: &str| {
        project.run_plan(&build_plan(&[step], "active = [\"a:c\"]"))["preparation"][0]["rows"]
            .clone()
    };
    assert_eq!(
        count_rows(r#"step = "keep_rows"; column = "age"; min = 18; max = 62"#),
        7
    );
    assert_eq!(
        count_rows(r#"step = "drop_rows"; column = "age"; min = 55"#),
        7
    );
    assert_eq!(
        count_rows(r#"step = "drop_rows"; column = "mood"; values = ["low"]"#),
        7
    );
    assert_eq!(
        project.read_scores("a")["rows"],
        json!(["p03", "p04", "p05", "p07", "p08", "p09", "p10"])
    );
}

#[test]
fn computes_scale_scores_with_min_answered() {
    let steps = [
        r#"step = "mean"; columns = ["a:c"]; into = "m"; min_answered = 2"#,
        r#"step = "sum"; columns = ["a:c"]; into = "s""#,
        r#"step = "sum"; columns = ["a:c"]; into = "p"; min_answered = 2; prorate = true"#,
    ];
    let results = create_project().run_plan(&build_plan(&steps, "active = [\"m\", \"s\", \"p\"]"));
    for (column, expected) in [
        ("m", (86.0 / 3.0 + 1.5) / 10.0),
        ("s", 86.0 / 9.0),
        ("p", (86.0 + 4.5) / 10.0),
    ] {
        assert_close(column, get_mean(&results, column), expected, 1e-9);
    }
    create_project().assert_rejected(
        &build_plan(
            &[r#"step = "sum"; columns = ["a:c"]; into = "s"; min_answered = 2"#],
            "active = [\"a:c\"]",
        ),
        &["prorate = true"],
    );
}

#[test]
fn cut_intervals_include_their_lower_bound() {
    let project = create_project();
    let by_breaks = build_plan(
        &[r#"step = "cut"; column = "age"; into = "band"; breaks = [18, 30]"#],
        "",
    );
    assert_eq!(
        get_level_sizes(&project, &by_breaks, "band"),
        json!([
            ["band=under 18", "band=18 to under 30", "band=30 and over"],
            [[1], [3], [5]]
        ])
    );
    // With the counts, the median is that of thirteen people.
    let halves = build_plan(
        &[r#"step = "cut"; column = "age"; into = "half"; groups = 2"#],
        "",
    );
    assert_eq!(
        get_level_sizes(&project, &halves, "half")[0][0],
        "half=under 30"
    );
    assert_eq!(
        get_level_sizes(
            &project,
            &halves.replace("id = \"id\"", "count = \"times\""),
            "half"
        ),
        json!([["half=under 55", "half=55 and over"], [[6], [7]]])
    );
}

#[test]
fn split_is_stable_when_rows_are_appended() {
    let project = Project::with_files(&[]);
    let rows = crate::efa::simulate_ratings(5, 2000, 3, 1, 0.7);
    let list_explore_ids = |count: usize| {
        let lines = rows[..count]
            .iter()
            .enumerate()
            .rev()
            .map(|(number, row)| format!("p{number},{},{},{}\n", row[0], row[1], row[2]));
        project.write(
            "data.csv",
            lines.fold("id,a,b,c\n".to_owned(), |text, line| text + &line),
        );
        let step = r#"step = "split"; into = "part"; shares = { explore = 0.3, confirm = 0.7 }"#;
        project.run_plan(&build_plan(
            &[step],
            "active = [\"a:c\"]\nwhere = { column = \"part\", values = [\"explore\"] }",
        ));
        project
            .read("out/scores/a.csv")
            .lines()
            .skip(1)
            .filter(|line| !line.ends_with(','))
            .map(|line| line.split(',').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let before = list_explore_ids(1000);
    let after = list_explore_ids(2000);
    assert!(
        after.ends_with(&before) && (540..660).contains(&after.len()),
        "{}",
        after.len()
    );
}

#[test]
fn rejects_invalid_steps_with_a_remedy() {
    let assert_rejected = |step: &str, mentions: &[&str]| {
        create_project().assert_rejected(&build_plan(&[step], "active = [\"a:c\"]"), mentions)
    };
    assert_rejected(
        r#"step = "reverse"; columns = ["a"]; scale = [1, 4]"#,
        &["`a` has `5` on line 6", "data.csv:6:2"],
    );
    assert_rejected(
        r#"step = "order_levels"; columns = ["mood"]; levels = ["low", "High"]"#,
        &["`high`", "not among the `levels`"],
    );
    assert_rejected(
        r#"step = "keep_rows"; column = "mood"; values = ["low", "hihg"]"#,
        &["did you mean `high`?"],
    );
    assert_rejected(
        r#"step = "keep_rows"; column = "age"; min = 100"#,
        &["leaves no row"],
    );
    assert_rejected(
        r#"step = "mean"; columns = ["a:c"]; into = "age""#,
        &["already a column `age`"],
    );
    assert_rejected(
        r#"step = "mean"; columns = ["mood"]; into = "m""#,
        &["`low`", "`order_levels`"],
    );
}

#[test]
fn scores_supplementary_and_zero_weight_rows_without_fitting_them() {
    let project = create_project();
    let keys =
        "active = [\"a\", \"c\"]\nsupplementary = { where = { column = \"age\", min = 60 } }";
    assert_eq!(
        project.run_plan(&build_plan(&[], keys))["analyses"]["a"]["statistics"]["n"],
        8
    );
    let passive = project.read_scores("a");
    let steps = [r#"step = "recode"; columns = ["times"]; values = { 5 = 1 }"#];
    project.write(
        "data.csv",
        ROWS.replace("mid,1\np10", "mid,0\np10")
            .replace("70,,1", "70,,0"),
    );
    project.run_plan(
        &build_plan(&steps, "active = [\"a\", \"c\"]")
            .replace("id = \"id\"", "id = \"id\"\nweight = \"times\""),
    );
    assert!(passive == project.read_scores("a") && passive["values"][9][0].is_number());
}

#[test]
fn fill_replaces_missing_values_in_the_fit_and_in_a_saved_model() {
    let project = create_project();
    let plan = build_plan(
        &[r#"step = "fill"; columns = ["a:c"]; value = 3"#],
        "active = [\"a:c\"]\nsave_model = true",
    );
    let results = project.run_plan(&plan);
    assert_eq!(results["preparation"][0]["cells_changed"], 1);
    assert_close("b", get_mean(&results, "b"), 3.2, 1e-9);
    assert!(
        project
            .read("out/report.md")
            .contains("missing values were replaced with")
    );

    project.write("new.csv", "id,a,b,c\nblank,1,,2\nthree,1,3,2\n");
    project
        .build_command(&[
            "score",
            "out/a.model.json",
            "new.csv",
            "--out",
            "new-scores.csv",
        ])
        .assert()
        .success();
    let scores = project.read("new-scores.csv");
    let scores = Vec::from_iter(
        scores
            .lines()
            .skip(1)
            .map(|line| line.split_once(',').unwrap().1),
    );
    assert!(
        scores[0] == scores[1] && scores[0].parse::<f64>().is_ok(),
        "{scores:?}"
    );
    project.assert_rejected(
        &plan.replace("value = 3", "value = \"\""),
        &["`value` is empty"],
    );
}

#[test]
fn rejects_steps_that_select_missing_cells_by_value() {
    for step in [
        r#"step = "recode"; columns = ["mood"]; values = { "" = "mid" }"#,
        r#"step = "drop_rows"; column = "mood"; values = [""]"#,
        r#"step = "keep_rows"; column = "mood"; values = ["low", ""]"#,
        r#"step = "order_levels"; columns = ["mood"]; levels = ["", "low", "mid", "high"]"#,
    ] {
        let help = r#"`step = "fill"`, `columns = ["mood"]` and `value = "none"`"#;
        create_project().assert_rejected(
            &build_plan(&[step], "active = [\"a:c\"]"),
            &["unmatchable_value", help],
        );
        let steps = [
            r#"step = "fill"; columns = ["mood"]; value = "none""#,
            &step.replace(r#""""#, r#""none""#),
        ];
        assert!(
            create_project().run_plan(&build_plan(&steps, "active = [\"a:c\"]"))["preparation"][1]
                ["unmatched"]
                .is_null()
        );
    }
    let recode = r#"step = "recode"; columns = ["b"]; values = { NA = 3 }"#;
    create_project().assert_rejected(
        &build_plan(&[recode], "active = [\"a:c\"]"),
        &["`NA` can match no cell", r#"`value = "NA"`"#],
    );
    let results = create_project().run_plan(&build_plan(
        &[r#"step = "fill"; columns = ["b"]; value = "NA""#, recode],
        "active = [\"a:c\"]",
    ));
    assert_close("b", get_mean(&results, "b"), 3.2, 1e-9);
    let keys = "active = [\"a:c\"]\nwhere = { column = \"mood\", values = [\"low\", \"\"] }";
    create_project().assert_rejected(&build_plan(&[], keys), &["unmatchable_value"]);
}

#[test]
fn steps_keep_one_level_for_each_labelled_code() {
    // `sound` has the codes 1 to 3, labelled Disagree, Neutral and Agree.
    let project = Project::with_files(&["tests/data/as-saved/mislabelled.sav"]);
    let list_levels = |steps: &[&str]| {
        let steps = steps.iter().map(|step| {
            format!(
                "[[prepare]]\ncolumns = [\"sound\"]\n{}\n",
                step.replace("; ", "\n")
            )
        });
        let analysis = "[[analysis]]\nname = \"a\"\nkind = \"pca\"\nactive = [\"x\", \
                        \"unsure\"]\nfactors = 1\nsupplementary = { categorical = [\"sound\"], \
                        min_group_size = 1 }";
        let plan = format!(
            "[data]\npath = \"mislabelled.sav\"\nnot_missing = [4]\n{}{analysis}",
            String::from_iter(steps)
        );
        let results = project.run_plan(&plan);
        collect_strings(&results["analyses"]["a"]["tables"]["supplementary_levels"]["rows"])
            .join(" ")
            .replace("sound=", "")
    };
    assert_eq!(list_levels(&[]), "Disagree Neutral Agree");
    for (steps, expected) in [
        (
            &[r#"step = "recode"; values = { 1 = 2 }"#][..],
            "Neutral Agree",
        ),
        (
            &[r#"step = "recode"; values = { Disagree = 2, 2 = 2 }"#],
            "Neutral Agree",
        ),
        (
            &[r#"step = "recode"; values = { 3 = "Neutral" }"#],
            "Disagree Neutral",
        ),
        (
            &[r#"step = "recode"; values = { 1 = 3, 3 = 1 }"#],
            "1 Neutral 3",
        ),
        (
            &[
                r#"step = "blank"; values = [1]"#,
                r#"step = "fill"; value = 3"#,
            ],
            "Neutral Agree",
        ),
        (
            &[r#"step = "order_levels"; levels = [3, 2, 1]"#],
            "Agree Neutral Disagree",
        ),
        (
            &[
                r#"step = "reverse"; scale = [1, 3]"#,
                r#"step = "recode"; values = { 1 = 2 }"#,
            ],
            "Neutral Disagree",
        ),
    ] {
        assert_eq!(list_levels(steps), expected, "{steps:?}");
    }
}

#[test]
fn cut_does_not_publish_a_rare_maximum() {
    let project = create_project();
    project.write(
        "data.csv",
        ROWS.replace(",62,", ",70,").replace(",55,", ",70,"),
    );
    let plan = build_plan(
        &[r#"step = "cut"; column = "age"; into = "band"; groups = 4"#],
        "",
    );
    assert_eq!(get_level_sizes(&project, &plan, "band")[1][3], json!([3]));
    let results: Value = serde_json::from_str(&project.read("out/results.json")).unwrap();
    assert_eq!(
        results["preparation"][0]["breaks"],
        json!([22.0, 30.0, 55.5])
    );
}
