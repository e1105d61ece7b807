//! The keys that users' scripts and templates read: those of `diff --format json` and of the
//! template contexts.

use std::collections::BTreeSet;

use serde_json::Value;

use super::load_snapshot;
use crate::support::Project;

/// Deeper than any key of a template context.
const MAX_CONTEXT_DEPTH: usize = 12;

#[track_caller]
fn assert_lines_match_snapshot(name: &str, lines: &BTreeSet<String>) {
    let actual: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let snapshot = load_snapshot(name, &actual);
    let expected: BTreeSet<String> = snapshot.lines().map(str::to_owned).collect();
    let (removed, added) = (
        Vec::from_iter(expected.difference(lines)),
        Vec::from_iter(lines.difference(&expected)),
    );
    assert!(
        removed.is_empty(),
        "keys of tests/snapshots/{name} that users rely on are gone: {removed:#?}"
    );
    assert!(
        added.is_empty(),
        "tests/snapshots/{name} lacks {added:#?}; run .ci/generate"
    );
}

/// Inserts `path: type` for each scalar in `value`, which is at `path`.
fn collect_typed_paths(path: &str, value: &Value, paths: &mut BTreeSet<String>) {
    let type_name = match value {
        Value::Object(entries) => {
            for (key, entry) in entries {
                collect_typed_paths(&format!("{path}.{key}"), entry, paths);
            }
            return;
        }
        Value::Array(items) => {
            for item in items {
                collect_typed_paths(&format!("{path}[]"), item, paths);
            }
            return;
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    paths.insert(format!("{path}: {type_name}"));
}

#[test]
fn diff_json_keys_match_their_snapshot() {
    let project = Project::with_files(&["examples/data/holzinger.csv"]);
    let data = project.read("holzinger.csv");
    let old_plan = r#"
        data = { path = "holzinger.csv" }
        report = { formats = [] }
        analysis = [
            { name = "efa", kind = "efa", active = ["x1:x9"], factors = 3, expect = { factors = 2, n = "> 9" } },
            { name = "renamed", kind = "ca", active = ["ageyr", "agemo"] },
            { name = "removed", kind = "mca", active = ["sex", "school"] },
        ]"#;
    let new_plan = r#"
        data = { path = ["holzinger.csv", "more.csv"], id = "id" }
        report = { formats = [] }
        analysis = [
            { name = "efa", kind = "efa", active = ["x2:x9"], factors = 2, expect = { factors = 2 } },
            { name = "ca", kind = "ca", active = ["ageyr", "agemo"] },
        ]"#;
    project
        .write("plan.toml", old_plan)
        .build_command(&["run", "plan.toml", "--out", "old"])
        .assert()
        .code(1);
    let first_lines = |count: usize| data.lines().take(count).collect::<Vec<_>>().join("\n");
    project
        .write("holzinger.csv", first_lines(290))
        .write("more.csv", first_lines(10))
        .run_plan(new_plan);

    // Each direction fills the lists that the other leaves empty.
    let mut paths = BTreeSet::new();
    for [old, new] in [["old", "out"], ["out", "old"]] {
        let assertion = project
            .build_command(&["diff", old, new, "--format", "json"])
            .assert()
            .code(1);
        collect_typed_paths(
            "",
            &serde_json::from_slice(&assertion.get_output().stdout).unwrap(),
            &mut paths,
        );
    }
    assert_lines_match_snapshot("diff-keys.txt", &paths);
}

#[test]
fn template_context_keys_match_their_snapshots() {
    // Prints `depth:key` for each entry of an object, and `depth:` for each item of an array, depth
    // first.
    let template = (0..MAX_CONTEXT_DEPTH)
        .rev()
        .fold(String::new(), |inner, depth| {
            [
                "{{#each this}}",
                &depth.to_string(),
                ":{{#if @key}}{{@key}}{{/if}} ",
                &inner,
                "{{else}}{{/each}}",
            ]
            .concat()
        });
    let project = Project::with_files(&["examples/data/holzinger.csv"]);
    project.write("keys.hbs", template).run_plan(
        r#"
        data = { path = "holzinger.csv" }
        report = { html_template = "keys.hbs", markdown_template = "keys.hbs" }
        analysis = [{ name = "efa", kind = "efa", active = ["x1:x9", "agemo"], factors = 3, text = "Text" }]"#,
    );
    for (output, snapshot) in [
        ("report.html", "html-context-keys.txt"),
        ("report.md", "markdown-context-keys.txt"),
    ] {
        let (mut segments, mut paths) = (Vec::new(), BTreeSet::new());
        for entry in project.read(&format!("out/{output}")).split_whitespace() {
            let (depth, key) = entry.split_once(':').unwrap();
            segments.truncate(depth.parse().unwrap());
            segments.push(if key.is_empty() {
                "[]".to_owned()
            } else {
                format!(".{key}")
            });
            assert!(segments.len() < MAX_CONTEXT_DEPTH);
            paths.insert(segments.concat());
        }
        assert_lines_match_snapshot(snapshot, &paths);
    }
}
