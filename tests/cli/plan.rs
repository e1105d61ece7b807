//! Reading and checking plans.

use crate::efa::{BFI, create_project, format_efa_plan};
use crate::support::{Project, list_pipelines, resolve_repository_path};

fn capture_stdout(project: &Project, arguments: &[&str]) -> String {
    String::from_utf8(
        project
            .build_command(arguments)
            .assert()
            .success()
            .get_output()
            .stdout
            .clone(),
    )
    .unwrap()
}

#[test]
fn committed_schema_and_reference_are_current() {
    for (arguments, file) in [
        (&["schema"][..], "schemas/plan.schema.json"),
        (&["schema", "--markdown"], "docs/plan-reference.md"),
    ] {
        let committed = std::fs::read_to_string(resolve_repository_path(file))
            .unwrap()
            .replace("\r\n", "\n");
        assert!(
            capture_stdout(&create_project(), arguments) == committed,
            "run `factorplan {} > {file}`",
            arguments.join(" ")
        );
    }
}

#[test]
fn every_key_has_a_description() {
    fn count_described_keys(schema: &serde_json::Value) -> usize {
        let keys = schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, key)| key.get("const").is_none());
        let key_count = keys
            .inspect(|(name, key)| {
                assert!(
                    key["description"].is_string(),
                    "`{name}` has no description"
                )
            })
            .count();
        let children = schema
            .as_object()
            .into_iter()
            .flat_map(|table| table.values())
            .chain(schema.as_array().into_iter().flatten());
        key_count + children.map(count_described_keys).sum::<usize>()
    }
    assert!(
        count_described_keys(
            &serde_json::from_str(&capture_stdout(&create_project(), &["schema"])).unwrap()
        ) > 100
    );
}

#[test]
fn reports_all_errors_at_once_with_their_locations() {
    let text = r#"[data]
path = "bfi.csv"

[[analysis]]
name = "first"
kind = "efa"
active = ["A1:O5", "educaton"]
rotaton = "varimax"
factors = "5"

[[analysis]]
name = "second"
kind = "efa"
active = ["o*", "C5:C1"]
rotation = { name = "varimax", power = 3 }
method = "mle"

[[analysis]]
name = "third"
kind = "efa"
active = ["N*"]
factors = 4
"#;
    let message = create_project().assert_rejected(
        text,
        &[
            "plan.toml:7:20",
            "did you mean `education`?",
            "8 | rotaton = \"varimax\"\n  | ^^^^^^^",
            "did you mean `rotation`?",
            "write it without quotes",
            "upper and lower case differ",
            "write \"C1:C5\"",
            "`power` is not a key of `varimax`",
            "did you mean `ml`?",
            "degrees of freedom",
            "refused for 8 faults",
        ],
    );
    assert!(
        ["serde", "struct", "enum", "usize", "Option", "variant"]
            .iter()
            .all(|word| !message.contains(word)),
        "{message}"
    );
}

#[test]
fn syntax_errors_name_their_cause() {
    let project = create_project();
    project.assert_rejected(
        "[data]\npath = “bfi.csv”\n",
        &["plan.toml:2", "curly quotes"],
    );
    project.assert_rejected(
        "[data]\npath = \"data\\survey.csv\"\n",
        &["forward slashes"],
    );
    project.assert_rejected(
        &format_efa_plan(BFI, "active = [\"N*\"]\nseed = 3"),
        &["at the top of the plan"],
    );
    project.assert_rejected("", &["needs `data`", "needs `analysis`"]);
    project
        .write(
            "plan.yaml",
            "title: ação\ndata:\n  path: bfi.csv\n  path: other.csv\n",
        )
        .assert_file_rejected("plan.yaml", &["plan.yaml:4:3", "given twice"]);
}

#[test]
fn rejects_analysis_names_that_are_unsafe_file_names() {
    for name in ["../escape", "a/b", "CON", ".hidden", ""] {
        create_project().assert_rejected(
            &format_efa_plan(BFI, "active = [\"N*\"]")
                .replace("name = \"a\"", &format!("name = \"{name}\"")),
            &["invalid_name"],
        );
    }
}

#[test]
fn yaml_is_equivalent_to_toml_and_preserves_strings() {
    let project = Project::with_files(&[]);
    let rows = crate::efa::simulate_ratings(2, 90, 4, 1, 0.7)
        .into_iter()
        .zip(["no,007", "no,7", "yes,007"].iter().cycle());
    project.write(
        "data.csv",
        rows.fold(
            "007,no,c,d,smokes,ward\n".to_owned(),
            |text, (row, rest)| {
                format!("{text}{},{},{},{},{rest}\n", row[0], row[1], row[2], row[3])
            },
        ),
    );
    let yaml = "data: { path: data.csv }\nanalysis:\n  - name: 007\n    kind: efa\n    active: \
                [007, no, c, d]\n    factors: 1\n    smooth: no\n    where:\n      - { column: \
                smokes, values: [no] }\n      - { column: ward, values: [007] }\n";
    project
        .write("plan.yaml", yaml)
        .build_command(&["run", "plan.yaml", "--out", "yaml"])
        .assert()
        .success();
    let from_yaml: serde_json::Value =
        serde_json::from_str(&project.read("yaml/results.json")).unwrap();
    assert_eq!(from_yaml["analyses"]["007"]["statistics"]["n"], 30);
    let listing = capture_stdout(&project, &["check", "plan.yaml"]);
    assert_eq!(
        project.run_plan(&listing)["analyses"],
        from_yaml["analyses"]
    );
}

#[test]
fn check_fills_in_defaults_and_lists_and_writes_nothing() {
    let project = create_project();
    let keys = "active = [\"id:A5\", \"*e*\"]\nexclude = [\"A1\", \"education\"]\nsupplementary = \
                { numeric = [\"age\"] }";
    let listing = capture_stdout(
        project.write("plan.toml", format_efa_plan(BFI, keys)),
        &["check", "plan.toml"],
    );
    for line in [
        r#"active = ["A2", "A3", "A4", "A5", "gender"]"#,
        r#"factors = { rule = "parallel", replicates = 1000, percentile = 95, random_data = "permutation" }"#,
        r#"rotation = { name = "oblimin", normalize = false, starts = 10, gamma = 0 }"#,
        r#"method = "minres""#,
    ] {
        assert!(
            listing.lines().any(|actual| actual == line),
            "no {line} in:\n{listing}"
        );
    }
    assert!(!project.resolve_path("reports").exists());
}

#[test]
fn every_pipeline_runs() {
    let project = create_project();
    let mut count = 0;
    for plan in list_pipelines() {
        count += 1;
        project
            .build_command(&["run", plan.to_str().unwrap(), "--out", &count.to_string()])
            .assert()
            .success();
        assert!(
            project
                .read(&format!("{count}/report.html"))
                .contains("<svg"),
            "{plan:?}"
        );
    }
    assert!(count > 1);
}
