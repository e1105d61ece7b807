//! `--kind`, several files, and the guarantee that a generated plan runs.

use super::generate::{AGREEMENT, FIVE_POINTS, Survey, generate_ratings};
use super::{assert_has, assert_lacks, create_data_project, get_statistic, plan_and_run};
use crate::support::Project;

const KINDS: [&str; 7] = ["efa", "cfa", "pca", "ca", "mca", "famd", "cluster"];

#[test]
fn plans_each_kind_on_request() {
    let mut survey = Survey::new(9, 200);
    survey
        .add_items("calm#", 4, FIVE_POINTS)
        .add_items("busy#", 4, FIVE_POINTS)
        .add_lognormal("income", 900.0, 0.4);
    let data = survey
        .add_choices("pet", "cat|dog|fish")
        .add_choices("drink", "tea|milk|gin")
        .to_csv();
    for kind in KINDS {
        let (plan, results) = plan_and_run(&data, &["--kind", kind]);
        assert_eq!(
            results["analyses"]
                .as_object()
                .unwrap()
                .values()
                .next_back()
                .unwrap()["kind"],
            kind
        );
        assert_eq!(
            plan.contains("factors = { calm = [\"calm1:calm4\"], busy = [\"busy1:busy4\"] }"),
            kind == "cfa"
        );
    }
    let answers = Survey::new(9, 200).add_items("q#", 5, "No|Yes").to_csv();
    assert_has(
        &plan_and_run(&answers, &["--kind", "efa"]).0,
        &[
            "levels = [\"No\", \"Yes\"]",
            "\ncorrelation = \"polychoric\"",
        ],
    );
}

#[test]
fn rejects_a_kind_that_the_file_cannot_support() {
    let categories = Survey::new(10, 50)
        .add_choices("pet", "cat|dog|fish")
        .add_choices("drink", "tea|milk|gin")
        .to_csv();
    for (data, kind, expected) in [
        (
            categories.as_str(),
            "pca",
            ["2 categorical columns", "`--kind ca`"],
        ),
        (
            ",a,b,c\na,1\nb,.56,1\nc,.48,.42,1\n",
            "mca",
            ["only a correlation matrix", "`--kind efa`"],
        ),
    ] {
        let project = create_data_project(data);
        let output = project
            .build_command(&["init", "data", "--kind", kind])
            .assert()
            .code(2)
            .get_output()
            .stderr
            .clone();
        assert_has(
            &String::from_utf8_lossy(&output),
            &[&expected[..], &["unsuitable_kind"]].concat(),
        );
        assert!(!project.resolve_path("data.toml").exists());
    }
}

#[test]
fn stacks_several_files_under_a_valid_name() {
    for (arguments, path) in [
        (&["raw/wave-*.csv"][..], "\"wave-*.csv\""),
        (&["raw/wave-?.csv"], "[\"wave-1.csv\", \"wave-2.csv\"]"),
        (
            &["raw/wave-1.csv", "raw/wave-2.csv"],
            "[\"wave-1.csv\", \"wave-2.csv\"]",
        ),
        (&["raw"], "[\"wave-1.csv\", \"wave-2.csv\"]"),
    ] {
        let project = Project::with_files(&[]);
        project.write(
            "raw/wave-1.csv",
            generate_ratings().add_choices("pet", "cat|dog").to_csv(),
        );
        project.write(
            "raw/wave-2.csv",
            Survey::new(11, 70).add_items("q#", 7, FIVE_POINTS).to_csv(),
        );
        project
            .build_command(&[&["init"], arguments].concat())
            .assert()
            .success();
        let plan = project.read("raw/wave.toml");
        assert_has(
            &plan,
            &[
                &format!("path = {path}"),
                "source = \"source\"",
                "categorical = [\"source\"]",
                "files have them: `pet` and `q7`",
            ],
        );
        project
            .build_command(&["run", "raw/wave.toml", "--out", "out"])
            .assert()
            .success();
        assert_eq!(
            get_statistic(
                &serde_json::from_str(&project.read("out/results.json")).unwrap(),
                "factors",
                "n"
            ),
            220.0
        );
    }
    let output = create_data_project("")
        .build_command(&["init", "*.sav"])
        .assert()
        .code(2)
        .get_output()
        .stderr
        .clone();
    assert_has(
        &String::from_utf8_lossy(&output),
        &["no file matches `*.sav`"],
    );
}

/// A file of random blocks of columns, with gaps, codes and rows that skip a block.
fn generate_file(seed: u64) -> String {
    let mut survey = Survey::new(seed, [12, 40, 90, 250][seed as usize % 4]);
    for block in ["a", "b", "c", "d"]
        .into_iter()
        .take(1 + survey.draw_below(4))
    {
        let pattern = format!("{block}#");
        let count = 1 + survey.draw_below(7);
        let start = survey.columns.len();
        match survey.draw_below(9) {
            0 | 1 => survey.add_items(&pattern, count, FIVE_POINTS),
            2 => survey.add_items(&pattern, count, "0|0|0|1|2|3"),
            3 => survey.add_items(&pattern, count, AGREEMENT),
            4 => survey.add_items(&pattern, count, "1 - Never|2|3|4 - Always"),
            5 => survey.add_items(&pattern, count, "||1"),
            6 => survey.add_items(&pattern, count, "red|green|blue"),
            7 => survey.add_items(&pattern, count, "0|1"),
            _ => survey.add_indicators(&pattern, count, |number| {
                format!("{:.2}", 50.0 + 9.0 * number)
            }),
        };
        let missing_code = ["", "", "99", "Don't know"][survey.draw_below(4)];
        let missing_percent = [0, 0, 3, 15][survey.draw_below(4)];
        let skipped_rows =
            [0, 0, 0, survey.row_count / 3, 2 * survey.row_count / 3][survey.draw_below(5)];
        for column in start..survey.columns.len() {
            for row in 0..survey.row_count {
                if row >= survey.row_count - skipped_rows {
                    survey.columns[column].1[row].clear();
                } else if survey.draw_below(100) < missing_percent {
                    survey.columns[column].1[row] = missing_code.to_owned();
                }
            }
        }
    }
    survey
        .add_column("email", |_, row| format!("person{row}@example.org"))
        .to_csv()
}

#[test]
fn gives_every_generated_file_a_valid_plan_or_an_error() {
    let mut run_count = 0;
    for seed in 0..60 {
        let project = create_data_project(generate_file(seed));
        let options = if seed % 3 == 2 {
            vec!["--kind", KINDS[seed as usize % KINDS.len()]]
        } else {
            Vec::new()
        };
        let output = project
            .build_command(&[&["init", "data"], &options[..]].concat())
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        println!("seed {seed}: {message}");
        if output.status.success() {
            let plan = project.read("data.toml");
            assert_lacks(&plan, &["example.org"]);
            // Fewer replicates and no report keep the test quick.
            let quick_rule = "factors = { rule = \"parallel\", replicates = 10 }";
            project.run_plan(
                &(plan.replace("factors = \"parallel\"", quick_rule) + "[report]\nformats = []\n"),
            );
            run_count += 1;
        } else if options.contains(&"cfa") && project.resolve_path("data.toml").exists() {
            // A model can fail on its data, and the error must then give a remedy.
            assert_has(&message, &["help: "]);
        } else {
            assert!(
                ["nothing_to_analyse", "unsuitable_kind"]
                    .iter()
                    .any(|code| message.contains(code))
            );
        }
    }
    assert!(run_count >= 45, "only {run_count} plans were written");
}
