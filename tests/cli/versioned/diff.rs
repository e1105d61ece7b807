//! What `diff` and `verify` count as a change.

use serde_json::{Value, json};

use super::{
    assert_mentions, build_every_kind_plan, build_single_plan, create_project, parse_json,
    run_command,
};
use crate::support::{Project, assert_close, get_cell};

/// Runs two plans, and gives their comparison.
#[track_caller]
fn compare_plans(project: &Project, plans: [&str; 2], status: i32) -> Value {
    for (directory, plan) in ["old", "new"].into_iter().zip(plans) {
        run_command(
            project.write("plan.toml", plan),
            &["run", "plan.toml", "--out", directory],
            0,
        );
    }
    run_command(project, &["diff", "old", "new"], status);
    parse_json(
        &run_command(
            project,
            &[
                "diff",
                "old/results.json",
                "new/results.json",
                "--format",
                "json",
            ],
            status,
        )[0],
    )
}

fn get_axis_pairs(comparison: &Value, analysis: usize) -> &[Value] {
    comparison["analyses"][analysis]["axes"].as_array().unwrap()
}

/// Reverses two items, so that a name can give their factors either sign.
const REVERSED: &str =
    "[[prepare]]\nstep = \"reverse\"\ncolumns = [\"x2\", \"x6\"]\nscale = [0, 10]\n";

#[test]
fn ignores_signs_names_and_order_in_every_kind() {
    let build_named_plan = |item: &str, level: &str, age: &str, word: &str| {
        let (by_item, by_level) = (
            format!("names = {{ {word} = [\"{item}\"] }}"),
            format!("names = {{ {word} = [\"{level}\"] }}"),
        );
        let (by_age, cluster) = (
            format!("names = {{ {word} = [\"{age}\"] }}"),
            format!("names = {{ {word} = [\"x7\"] }}"),
        );
        let keys = [
            ("efa", &by_item),
            ("pca", &by_item),
            ("famd", &by_item),
            ("mca", &by_level),
            ("ca", &by_age),
        ];
        let keys = Vec::from_iter(
            keys.into_iter()
                .chain([("cluster", &cluster)])
                .map(|(kind, keys)| (kind, keys.as_str())),
        );
        build_every_kind_plan(&keys) + REVERSED
    };
    let new = build_named_plan("x6", "school=Grant-White", "agemo=8", "After")
        .replace(
            "visual = [\"x1:x3\"], verbal = [\"x4:x6\"]",
            "words = [\"x6\", \"x4\", \"x5\"], visual = [\"x1:x3\"]",
        )
        .replace("name = \"famd\"", "name = \"mixed\"");
    let project = create_project();
    let comparison = compare_plans(
        &project,
        [
            &build_named_plan("x4", "school=Pasteur", "ageyr=11", "Before"),
            &new,
        ],
        0,
    );
    assert_eq!(
        (
            &comparison["differs"],
            &comparison["inputs"]["plan_differs"]
        ),
        (&json!(false), &json!(true))
    );
    for analysis in 0..7 {
        let pairs = get_axis_pairs(&comparison, analysis);
        for pair in pairs {
            assert_close(
                "congruence",
                pair["congruence"].as_f64().unwrap(),
                1.0,
                1e-6,
            );
        }
        assert!(
            pairs.iter().any(|pair| pair["old"] != pair["new"]),
            "{pairs:?}"
        );
        assert_eq!(
            pairs.iter().any(|pair| pair["flipped"] == true),
            analysis != 2,
            "{analysis}: {pairs:?}"
        );
    }
    let [text, _] = run_command(&project, &["diff", "old", "new"], 0);
    assert_mentions(
        &text,
        &[
            "`words` is the old `verbal`, flipped.",
            "formerly `famd`",
            "The plan differs.",
        ],
    );
}

#[test]
fn ignores_the_order_of_factors_and_items() {
    let plan = |active: &str, target: &str| {
        build_single_plan(
            "efa",
            &format!(
                "active = [{active}]\ncompare = [2]\nrotation = {{ name = \"target\", target = {{ \
                 {target} }} }}"
            ),
        )
    };
    let (project, old) = (
        create_project(),
        plan(
            "\"x1:x9\"",
            "A = [\"x1:x3\"], B = [\"x4:x6\"], C = [\"x7:x9\"]",
        ),
    );
    compare_plans(
        &project,
        [
            &old,
            &plan(
                "\"x7:x9\", \"x1:x6\"",
                "Z = [\"x7:x9\"], A = [\"x4:x6\"], B = [\"x1:x3\"]",
            ),
        ],
        0,
    );

    // Two runs that order factors of nearly equal variance in two ways.
    let mut results = parse_json(&project.read("old/results.json"));
    let swap_number = |number: &Value| {
        if *number == 3 {
            json!(3)
        } else {
            json!(3 - number.as_i64().unwrap())
        }
    };
    for (name, table) in results["analyses"]["a"]["tables"].as_object_mut().unwrap() {
        let [has_rows, has_columns] =
            ["rows", "columns"].map(|side| table[side].as_array().unwrap().contains(&json!("A")));
        let factor = table["columns"]
            .as_array()
            .unwrap()
            .iter()
            .position(|column| column == "factor");
        let rows = table["values"].as_array_mut().unwrap();
        if has_rows {
            rows.swap(0, 1);
        }
        for row in rows.iter_mut().map(|row| row.as_array_mut().unwrap()) {
            if has_columns {
                row.swap(0, 1);
            }
            let numbers = row
                .iter_mut()
                .enumerate()
                .filter(|(j, _)| name == "candidate_factors" || Some(*j) == factor);
            for (_, number) in numbers {
                *number = swap_number(number);
            }
        }
    }
    let [text, _] = run_command(
        project.write("swapped.json", results.to_string()),
        &["diff", "old", "swapped.json"],
        0,
    );
    assert_eq!(text.matches("is the old").count(), 2, "{text}");
}

#[test]
fn reports_tucker_congruence_and_the_items_of_a_removed_factor() {
    let (project, plan) = (create_project(), |factors: usize| {
        build_single_plan("efa", &format!("active = [\"x1:x9\"]\nfactors = {factors}"))
    });
    let comparison = compare_plans(&project, [&plan(3), &plan(2)], 1);
    let [old, new] = ["old", "new"]
        .map(|directory| parse_json(&project.read(&format!("{directory}/results.json"))));
    let column = |results: &Value, factor: &Value| {
        let pattern = &results["analyses"]["a"]["tables"]["pattern"];
        Vec::from_iter(
            (1..=9).map(|item| get_cell(pattern, &format!("x{item}"), factor.as_str().unwrap())),
        )
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let pairs = get_axis_pairs(&comparison, 0);
    for pair in &pairs[..2] {
        let (a, b) = (column(&old, &pair["old"]), column(&new, &pair["new"]));
        let tucker = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
        assert_close(
            "congruence",
            pair["congruence"].as_f64().unwrap(),
            tucker,
            1e-9,
        );
    }
    assert!(pairs.len() == 3 && pairs[2]["new"].is_null());
    let change = &comparison["analyses"][0];
    assert!(
        change["statistics"]
            .as_array()
            .unwrap()
            .contains(&json!({ "name": "factors", "old": 3.0, "new": 2.0 }))
    );
    assert_eq!(change["moves"].as_array().unwrap().len(), 3);
    let [markdown, _] = run_command(&project, &["diff", "old", "new", "--format", "markdown"], 1);
    assert_mentions(
        &markdown,
        &[
            "## `plan.toml`: the findings differ",
            "has no counterpart",
            "| `factors` | 3 | 2 |",
        ],
    );
}

#[test]
fn detects_a_change_in_every_stored_table() {
    let project = create_project();
    let results = project.run_plan(&build_every_kind_plan(&[]));
    let mut changed = results.clone();
    for findings in changed["analyses"].as_object_mut().unwrap().values_mut() {
        for table in findings["tables"].as_object_mut().unwrap().values_mut() {
            table["values"][0][0] =
                json!(table["values"][0][0].as_f64().unwrap_or(0.0) * 1.01 + 0.0007);
        }
    }
    let arguments = ["diff", "out", "changed.json", "--format", "json"];
    let comparison = parse_json(
        &run_command(
            project.write("changed.json", changed.to_string()),
            &arguments,
            1,
        )[0],
    );
    for change in comparison["analyses"].as_array().unwrap() {
        let tables = results["analyses"][change["name"].as_str().unwrap()]["tables"]
            .as_object()
            .unwrap();
        let is_reported = |name: &str| {
            change["tables"]
                .as_array()
                .unwrap()
                .iter()
                .any(|table| table["name"] == name)
        };
        let missed: Vec<&String> = tables
            .keys()
            .filter(|name| *name != "rotation" && !is_reported(name))
            .collect();
        assert!(missed.is_empty(), "{missed:?} of {}", change["name"]);
    }
}

#[test]
fn verify_passes_with_other_line_ends_and_with_sums_in_another_order() {
    let project = create_project();
    let plan = build_every_kind_plan(&[])
        .replace("bootstrap = 20", "")
        .replace(", { rule = \"parallel\", replicates = 20 }", "");
    project.run_plan(&plan);
    let verify = ["verify", "plan.toml", "--out", "out"];
    assert_mentions(
        &run_command(&project, &verify, 0)[0],
        &["The plan, the data and the version are the same."],
    );
    for file in ["plan.toml", "holzinger.csv", "out/results.json"] {
        project.write(
            file,
            project
                .read(file)
                .replace("\r\n", "\n")
                .replace('\n', "\r\n"),
        );
    }
    assert_mentions(
        &run_command(&project, &verify, 0)[0],
        &["Other line ends", "The plan and the version are the same."],
    );
    // Reversed rows disturb the last digits of every sum, as another processor does.
    let data = project.read("holzinger.csv");
    let mut lines: Vec<&str> = data.lines().collect();
    lines[1..].reverse();
    run_command(project.write("holzinger.csv", lines.join("\n")), &verify, 0);
}

#[test]
fn the_tolerance_applies_to_estimates_and_not_to_counts() {
    let project = create_project();
    let results = project.run_plan(&build_single_plan(
        "efa",
        "active = [\"x1:x9\"]\nfactors = 3",
    ));
    let verify = |statistic: &str, shift: f64, tolerance: &[&str], status: i32| {
        let mut stored = results.clone();
        let value = &mut stored["analyses"]["a"]["statistics"][statistic];
        *value = json!(value.as_f64().unwrap() + shift);
        stored["version"] = json!("0.0.1");
        let arguments = [&["verify", "plan.toml", "--out", "out"], tolerance].concat();
        run_command(
            project.write("out/results.json", stored.to_string()),
            &arguments,
            status,
        )
        .concat()
    };
    assert_mentions(
        &verify("kmo", 5e-5, &[], 0),
        &["went from `0.0.1` to", "within 0.0001"],
    );
    assert_mentions(
        &verify("kmo", 2e-4, &[], 1),
        &["`kmo` went from 0.7524 to 0.7522"],
    );
    verify("kmo", 2e-4, &["--tolerance", "0.01"], 0);
    verify("n", 1.0, &["--tolerance", "0.01"], 1);
    verify("kmo", f64::NAN, &["--tolerance", "0.9"], 1);
    verify("kmo", 0.0, &["--tolerance", "nan"], 2);
}

#[test]
fn escapes_labels_in_markdown() {
    let project = create_project();
    let keys = |count: usize| {
        format!("active = [\"x1:x9\"]\nfactors = {count}\nnames = {{ \"a|`<b>\\n#\" = [\"x4\"] }}")
    };
    compare_plans(
        &project,
        [
            &build_single_plan("efa", &keys(3)),
            &build_single_plan("efa", &keys(2)),
        ],
        1,
    );
    let [markdown, _] = run_command(&project, &["diff", "old", "new", "--format", "markdown"], 1);
    let mut page = String::new();
    pulldown_cmark::html::push_html(
        &mut page,
        pulldown_cmark::Parser::new_ext(&markdown, pulldown_cmark::Options::ENABLE_TABLES),
    );
    assert!(
        page.contains("<code>a|'&lt;b&gt; #</code></td>") && !page.contains("<b>"),
        "{page}"
    );
}

#[test]
fn verify_passes_with_a_candidate_of_more_factors() {
    let project = create_project();
    let results = project.run_plan(&build_single_plan(
        "efa",
        "active = [\"x1:x9\"]\nfactors = 2\ncompare = [3]",
    ));
    let rows = results["analyses"]["a"]["tables"]["candidate_factors"]["values"]
        .as_array()
        .unwrap();
    assert!(
        rows.iter()
            .any(|row| row.as_array().unwrap().contains(&json!(3)))
    );
    run_command(&project, &["verify", "plan.toml", "--out", "out"], 0);
}
