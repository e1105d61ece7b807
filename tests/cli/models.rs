//! Saved models: `save_model`, `score` and `saved_model`.

use serde_json::{Value, json};

use crate::support::{
    Project, assert_close, assert_findings, assert_table, get_cell, list_warning_codes,
    load_reference, resolve_repository_path,
};

const EFA: &str = r#"[[prepare]]
step = "reverse"
columns = ["A1"]
scale = [1, 6]
[[analysis]]
name = "a"
kind = "efa"
active = ["A1:A5", "N1:N5"]
factors = 2
method = "ml"
rotation = "varimax"
"#;
const MCA: &str = "kind = \"mca\"\nactive = [\"breakfast:price\"]\ndimensions = 3\n";
const CA: &str = "kind = \"ca\"\nactive = { columns = [\"unqualified:university\"] }";
const TOLERANCE: f64 = 1e-5;

/// Creates a project with the first `row_count` rows of `file` as `old.csv`, and the rest as
/// `new.csv`.
fn split_data(file: &str, row_count: usize) -> Project {
    let project = Project::with_files(&[]);
    let text = std::fs::read_to_string(resolve_repository_path(file)).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    project.write("old.csv", lines[..=row_count].join("\n"));
    project.write(
        "new.csv",
        [&lines[..1], &lines[row_count + 1..]].concat().join("\n"),
    );
    project
}

fn format_analysis(keys: &str) -> String {
    format!("[[analysis]]\nname = \"a\"\n{keys}\n")
}

/// Fits `old.csv`, and copies the model of the last analysis of `plan`, which is named `a`, to
/// `a.json`.
fn fit_model(project: &Project, plan: &str) {
    project.run_plan(&format!(
        "[data]\npath = \"old.csv\"\n{plan}\nsave_model = true\nsave_scores = true"
    ));
    project.write("a.json", project.read("out/a.model.json"));
}

/// Scores the file `data` with `a.json`, and returns the scores and the standard error output.
#[track_caller]
fn score_file(project: &Project, data: &str) -> (Value, String) {
    let scored = project
        .build_command(&["score", "a.json", data, "--out", "out/scores/new.csv"])
        .assert()
        .success();
    (
        project.read_scores("new"),
        String::from_utf8_lossy(&scored.get_output().stderr).into_owned(),
    )
}

#[track_caller]
fn assert_score_rejected(project: &Project, arguments: &[&str], phrase: &str) {
    let result = project
        .build_command(&[&["score"], arguments].concat())
        .assert()
        .code(2);
    let message = String::from_utf8_lossy(&result.get_output().stderr);
    assert!(
        message.contains(phrase),
        "no mention of {phrase:?} in:\n{message}"
    );
}

fn run_wave(project: &Project, kind: &str, keys: &str) -> Value {
    let keys = format!("kind = \"{kind}\"\nsaved_model = \"a.json\"\n{keys}");
    project.run_plan(&format!(
        "[data]\npath = \"new.csv\"\n{}",
        format_analysis(&keys)
    ))["analyses"]["a"]
        .take()
}

#[test]
fn scores_new_rows_as_r_predicts_and_reproduces_fitted_scores() {
    let clusters = format!(
        "[[analysis]]\nname = \"m\"\n{MCA}{}",
        format_analysis("kind = \"cluster\"\nfrom = \"m\"\nclusters = 3")
    );
    let famd = "kind = \"famd\"\nactive = { numeric = [\"age\"], categorical = [\"sex\", \"Tea\", \
                \"how\", \"where\"] }";
    let cfa = "kind = \"cfa\"\nfactors = { visual = [\"x1:x3\"], textual = [\"x4:x6\"] }";
    for (case, file, row_count, plan) in [
        ("efa", "examples/data/bfi.csv", 2000, EFA.to_owned()),
        (
            "pca",
            "examples/data/decathlon.csv",
            30,
            format_analysis("kind = \"pca\"\nactive = [\"100m:1500m\"]\nfactors = 3"),
        ),
        ("mca", "examples/data/tea.csv", 200, format_analysis(MCA)),
        ("cluster", "examples/data/tea.csv", 200, clusters),
        (
            "famd",
            "examples/data/tea.csv",
            200,
            format_analysis(&format!("{famd}\ndimensions = 2")),
        ),
        (
            "cfa",
            "examples/data/holzinger.csv",
            200,
            format_analysis(cfa),
        ),
        (
            "ca",
            "tests/data/children.csv",
            14,
            format!("layout = \"table\"\n{}", format_analysis(CA)),
        ),
    ] {
        let project = split_data(file, row_count);
        fit_model(&project, &plan);
        assert_table(
            case,
            &score_file(&project, "new.csv").0,
            &load_reference("models")[case],
            TOLERANCE,
        );
        assert_table(
            case,
            &score_file(&project, "old.csv").0,
            &project.read_scores("a"),
            1e-7,
        );
    }
}

#[test]
fn scores_a_row_independently_of_other_rows_and_column_order() {
    let project = split_data("examples/data/bfi.csv", 2000);
    let steps = r#"id = "id"
[[prepare]]
step = "keep_rows"
column = "age"
min = 18
[[prepare]]
step = "cut"
column = "age"
into = "ages"
groups = 4
[[prepare]]
step = "mean"
columns = ["N1:N5"]
into = "worry"
min_answered = 3
"#;
    let active = "active = { numeric = [\"worry\", \"A2\"], categorical = [\"ages\", \"gender\"] }";
    fit_model(
        &project,
        &format!(
            "{steps}{}",
            format_analysis(&format!("kind = \"famd\"\n{active}\ndimensions = 2"))
        ),
    );
    let all_scores = score_file(&project, "new.csv").0;
    let text = project.read("new.csv");
    assert_eq!(
        all_scores["rows"].as_array().unwrap().len(),
        800,
        "no filter applies"
    );
    let reverse_columns = |line: &str| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n";
    for row in [1, 2, 400] {
        project.write(
            "one.csv",
            [0, row]
                .map(|line| reverse_columns(text.lines().nth(line).unwrap()))
                .concat(),
        );
        assert_table(
            "one row",
            &all_scores,
            &score_file(&project, "one.csv").0,
            0.0,
        );
    }
}

#[test]
fn rejects_invalid_inputs_and_warns_of_unseen_levels() {
    let project = split_data("examples/data/tea.csv", 200);
    fit_model(&project, &format_analysis(MCA));
    let new = project.read("new.csv");
    project.write("misspelled.csv", new.replacen("breakfast", "brekfast", 1));
    assert_score_rejected(
        &project,
        &["a.json", "misspelled.csv", "--out", "s.csv"],
        "needs the column `breakfast`",
    );
    let (scores, message) = score_file(
        project.write("unseen.csv", new.replacen("Earl Grey", "rooibos", 1)),
        "unseen.csv",
    );
    assert!(message.contains("`Tea=rooibos` (1 row)"), "{message}");
    assert_eq!(
        scores["values"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row[0].is_null())
            .count(),
        1
    );

    assert_score_rejected(
        &project,
        &["a.json", "new.csv", "--out", "new.csv"],
        "is the data itself",
    );
    assert_score_rejected(
        &project,
        &["a.json", "new.csv", "--out", "old.csv"],
        "does not have the columns",
    );
    assert_score_rejected(
        &project,
        &["out/results.json", "new.csv", "--out", "s.csv"],
        "not a model",
    );
    let model = project.read("a.json");
    for (text, phrase) in [
        (
            model.replacen("\"format\": 2", "\"format\": 3", 1),
            "upgrade factorplan",
        ),
        (model[..model.len() / 2].to_owned(), "damaged"),
        (model.replacen("\"axis 1\", ", "", 1), "damaged"),
    ] {
        assert_score_rejected(
            project.write("b.json", text),
            &["b.json", "new.csv", "--out", "s.csv"],
            phrase,
        );
    }
    assert!(!project.resolve_path("s.csv").exists() && project.read("new.csv") == new);
}

#[test]
fn wave_comparison_matches_r() {
    let expected = load_reference("models");
    let project = split_data("examples/data/bfi.csv", 2000);
    fit_model(&project, EFA);
    let findings = run_wave(
        &project,
        "efa",
        "expect = { largest_shift = \"< 0.3\", congruence = \"> 0.9\" }",
    );
    assert_findings(&findings, &expected["wave"], TOLERANCE);
    assert_eq!(findings["expectations"].as_array().unwrap().len(), 2);

    let project = split_data("examples/data/tea.csv", 200);
    fit_model(&project, &format_analysis(MCA));
    assert_findings(
        &run_wave(&project, "mca", ""),
        &expected["levels"],
        TOLERANCE,
    );
    fit_model(
        &project,
        &format!(
            "[[analysis]]\nname = \"m\"\n{MCA}{}",
            format_analysis("kind = \"cluster\"\nfrom = \"m\"\nclusters = 3")
        ),
    );
    assert_findings(
        &run_wave(&project, "cluster", ""),
        &expected["cluster_wave"],
        TOLERANCE,
    );
    fit_model(
        &project,
        &format_analysis("kind = \"ca\"\nactive = [\"where\", \"how\"]"),
    );
    assert_findings(
        &run_wave(&project, "ca", ""),
        &expected["crossed"],
        TOLERANCE,
    );
}

#[test]
fn does_not_apply_plan_steps_to_model_inputs() {
    let project = split_data("examples/data/bfi.csv", 2000);
    fit_model(&project, EFA);
    let baseline = run_wave(&project, "efa", "");
    let run_with_reversed = |item: &str| {
        run_wave(
            &project,
            "efa",
            &format!("[[prepare]]\nstep = \"reverse\"\ncolumns = [\"{item}\"]\nscale = [1, 6]"),
        )
    };
    assert_eq!(run_with_reversed("A1"), baseline);
    let other = run_with_reversed("N1");
    assert_eq!(
        (&other["tables"], list_warning_codes(&other)),
        (&baseline["tables"], vec!["step_not_applied"])
    );
}

#[test]
fn keeps_earlier_outputs_that_the_plan_reads() {
    let project = split_data("examples/data/bfi.csv", 2000);
    fit_model(&project, EFA);
    project.run_plan(&format!(
        "[data]\npath = \"new.csv\"\n{}",
        format_analysis("kind = \"efa\"\nsaved_model = \"out/a.model.json\"")
    ));
    assert_eq!(project.read("out/a.model.json"), project.read("a.json"));

    let project = split_data("examples/data/bfi.csv", 2000);
    fit_model(&project, EFA);
    project.run_plan(&format!(
        "[data]\npath = \"out/scores/a.csv\"\n{}",
        format_analysis("kind = \"pca\"\nactive = [\"F*\"]\nfactors = 1")
    ));
    assert!(
        project.resolve_path("out/scores/a.csv").exists()
            && project.resolve_path("out/scores/.gitignore").exists()
    );
}

/// The fixtures were written by version 0.1.0 and must never be regenerated. Every version must
/// give the same scores.
#[test]
fn reads_models_of_format_1() {
    for (case, file, row_count) in [
        ("efa", "examples/data/bfi.csv", 2000),
        ("cluster", "examples/data/tea.csv", 200),
        ("cfa", "examples/data/holzinger.csv", 200),
        ("ca", "tests/data/children.csv", 14),
    ] {
        let project = split_data(file, row_count);
        project.write(
            "a.json",
            std::fs::read(resolve_repository_path(&format!(
                "tests/data/model-format-1-{case}.json"
            )))
            .unwrap(),
        );
        assert_table(
            case,
            &score_file(&project, "new.csv").0,
            &load_reference("models")[case],
            TOLERANCE,
        );
    }
    let schema = Project::with_files(&[])
        .build_command(&["schema", "model"])
        .output()
        .unwrap()
        .stdout;
    let [generated, committed] = [
        schema,
        std::fs::read(resolve_repository_path("schemas/model.schema.json")).unwrap(),
    ]
    .map(|text| serde_json::from_slice::<Value>(&text).unwrap());
    assert!(
        generated == committed && generated["properties"]["format"]["maximum"] == json!(2),
        "run .ci/generate"
    );
}

#[test]
fn verify_reports_stale_and_replaced_models() {
    let project = split_data("examples/data/bfi.csv", 2000);
    let run_verify = |status: i32| {
        let verified = project
            .build_command(&["verify", "plan.toml", "--out", "out"])
            .assert()
            .code(status);
        String::from_utf8_lossy(&verified.get_output().stderr).into_owned()
    };
    let unreversed = EFA.replace("[\"A1\"]", "[\"A2\"]");
    fit_model(
        &project,
        &format!("{unreversed}names = {{ Kind = [\"A3\"] }}"),
    );
    run_verify(0);
    project.write(
        "plan.toml",
        project
            .read("plan.toml")
            .replace("Kind = [\"A3\"]", "Kind = [\"A2\"]"),
    );
    assert!(run_verify(1).contains("the saved `a.model.json` is damaged, or has other names"));

    let other = project.read("a.json");
    fit_model(&project, EFA);
    run_wave(&project, "efa", "");
    project.write("a.json", other);
    assert!(run_verify(1).contains("`a.json` changed"));
}

#[test]
fn excludes_blank_rows_from_a_wave_comparison() {
    let project = split_data("examples/data/tea.csv", 200);
    fit_model(&project, &format_analysis(MCA));
    let blanks = format!("\n{}39{}", ",".repeat(18), ",".repeat(17)).repeat(100);
    project.write("new.csv", project.read("old.csv") + &blanks);
    let findings = run_wave(
        &project,
        "mca",
        "expect = { largest_shift = \"< 1e-9\", n = 200 }",
    );
    assert_eq!(list_warning_codes(&findings), ["unscored_rows"]);
}

#[test]
fn passes_wave_clusters_to_later_analyses() {
    let project = split_data("examples/data/tea.csv", 200);
    let clusters = format_analysis("kind = \"cluster\"\nfrom = \"axes\"\nclusters = 3");
    fit_model(
        &project,
        &format!("[[analysis]]\nname = \"axes\"\n{MCA}{clusters}"),
    );
    let later =
        "into = \"type\"\n[[analysis]]\nname = \"b\"\nkind = \"ca\"\nactive = [\"type\", \"Tea\"]";
    let findings = run_wave(&project, "cluster", later);
    let results: Value = serde_json::from_str(&project.read("out/results.json")).unwrap();
    for cluster in ["1", "2", "3"] {
        let total = get_cell(
            &results["analyses"]["b"]["tables"]["rows"],
            cluster,
            "total",
        );
        assert_close(
            cluster,
            total,
            get_cell(
                &findings["tables"]["cluster_comparison"],
                cluster,
                "percent",
            ),
            1e-9,
        );
    }
}
