//! The compatibility and the stability of `results.json`.

use factorplan::Results;

use super::{
    assert_mentions, build_every_kind_plan, build_single_plan, create_project, run_command,
};
use crate::support::{Project, resolve_repository_path};

/// Written by version 0.1.0. It is never regenerated: every later version must go on reading it.
const FORMAT_1: &str = "tests/data/results-format-1.json";

#[test]
fn reads_format_1() {
    let results = Results::read(resolve_repository_path(FORMAT_1)).unwrap();
    let abilities = &results.analyses["abilities"];
    assert_eq!(
        (
            results.format,
            abilities.statistic("n"),
            results.failures().count()
        ),
        (1, 301.0, 1)
    );
    assert!(
        abilities.tables["pattern"].get("x4", "Verbal") > 0.8
            && abilities.statistic("rmsea").is_nan()
    );
    let project = Project::with_files(&[FORMAT_1]);
    project.write(
        "later.json",
        project
            .read("results-format-1.json")
            .replace("\"n\": 301", "\"n\": 302"),
    );
    assert_mentions(
        &run_command(
            &project,
            &["diff", "results-format-1.json", "later.json"],
            1,
        )[0],
        &["301", "302"],
    );
}

#[test]
fn round_trips_and_matches_the_committed_schema() {
    let project = create_project();
    project.run_plan(&build_every_kind_plan(&[(
        "efa",
        "expect = { factors = 3 }",
    )]));
    let mut rewritten = Vec::new();
    Results::read(project.resolve_path("out/results.json"))
        .unwrap()
        .write(&mut rewritten)
        .unwrap();
    assert!(String::from_utf8(rewritten).unwrap() == project.read("out/results.json"));
    let committed = std::fs::read_to_string(resolve_repository_path("schemas/results.schema.json"))
        .unwrap()
        .replace("\r\n", "\n");
    let [schema, _] = run_command(&project, &["schema", "results"], 0);
    assert!(
        schema == committed,
        "run `factorplan schema results > schemas/results.schema.json`"
    );
    let committed = std::fs::read_to_string(resolve_repository_path("docs/results-reference.md"))
        .unwrap()
        .replace("\r\n", "\n");
    let [page, _] = run_command(&project, &["schema", "results", "--markdown"], 0);
    assert!(page == committed, "run `.ci/generate`");
}

#[test]
fn rejects_newer_or_damaged_files_without_modifying_them() {
    let project = create_project();
    project.run_plan(&build_single_plan(
        "pca",
        "active = [\"x1:x3\"]\nfactors = 2",
    ));
    let original = project.read("out/results.json");
    let newer = r#"{ "format": 2, "version": "9.0.0", "analyses": "another layout" }"#;
    let cases = [
        (newer.to_owned(), "upgrade factorplan to `9.0.0` or later"),
        (original[..original.len() / 2].to_owned(), "is damaged"),
        (
            original.replacen("\"rows\": [\"x1\", ", "\"rows\": [", 1),
            "do not fit its labels",
        ),
        (
            original.replace("  \"plan\"", "<<<<<<< HEAD\n  \"plan\""),
            "merge conflict",
        ),
        ("[1, 2]".to_owned(), "not a file of results"),
    ];
    for (text, phrase) in cases {
        project.write("out/results.json", &text);
        for arguments in [
            &["verify", "plan.toml", "--out", "out"][..],
            &["diff", "out", "out"],
        ] {
            assert_mentions(&run_command(&project, arguments, 2)[1], &[phrase]);
        }
    }
    let [_, stderr] = run_command(
        project.write("out/results.json", newer),
        &["run", "plan.toml", "--out", "out"],
        2,
    );
    assert_mentions(&stderr, &["newer_format", "`9.0.0`"]);
    assert_eq!(project.read("out/results.json"), newer);
    assert_mentions(
        &run_command(&project, &["verify", "plan.toml"], 2)[1],
        &["no such file"],
    );
}

#[test]
fn a_small_change_in_the_data_changes_few_lines() {
    let project = create_project();
    let plan = build_single_plan(
        "efa",
        "active = [\"x1:x9\"]\nfactors = 3\nsupplementary = { numeric = [\"agemo\"] }",
    );
    let changed_lines = |from: &str, to: &str| {
        let files = || {
            project.run_plan(&plan);
            ["out/results.json", "out/report.md"].map(|file| project.read(file))
        };
        let old = files();
        project.write(
            "holzinger.csv",
            project.read("holzinger.csv").replacen(from, to, 1),
        );
        let new = files();
        [0, 1].map(|file| {
            assert_eq!(old[file].lines().count(), new[file].lines().count());
            old[file]
                .lines()
                .zip(new[file].lines())
                .filter(|(old, new)| old != new)
                .count()
        })
    };
    // The checksums of the data and of the two reports, and the one row that the column enters.
    assert_eq!(changed_lines("1,1,13,1,", "1,1,13,2,")[0], 4);
    // An active item moves the tenth digit of nearly every estimate, but few of the digits that a
    // report shows.
    let [_, report] = changed_lines("3.3333333,7.75", "3.34,7.75");
    assert!(
        (1..=10).contains(&report),
        "{report} lines of the report changed"
    );
}
