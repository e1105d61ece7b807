//! Codes beside a scale, counts, outliers and floor effects, on seeded data.

use std::f64::consts::SQRT_2;

use rand::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use super::support::{
    assert_not_stored, expect_warning, find_message, get_pasted_lines, list_messages,
    run_without_warning,
};
use crate::efa::format_csv;
use crate::input::create_data_project;
use crate::support::{Project, get_cell, list_warning_codes};

const FOUR_POINTS: [f64; 3] = [-1.0, -0.1, 0.9];

/// Returns rows of standard normal scores that all correlate 0.5.
fn simulate_scores(row_count: usize, column_count: usize) -> Vec<Vec<f64>> {
    let mut draws = StandardNormal.sample_iter(Xoshiro256PlusPlus::seed_from_u64(11));
    let simulate_row = |_| {
        let factor: f64 = draws.next().unwrap();
        draws
            .by_ref()
            .take(column_count)
            .map(|error: f64| (factor + error) / SQRT_2)
            .collect()
    };
    (0..row_count).map(simulate_row).collect()
}

/// Returns 300 rows of 8 correlated items, each the `transform` of a standard normal score.
fn simulate_items(transform: impl Fn(f64) -> f64) -> Vec<Vec<f64>> {
    simulate_scores(300, 8)
        .into_iter()
        .map(|row| row.into_iter().map(&transform).collect())
        .collect()
}

fn simulate_ratings(low: f64, thresholds: &[f64]) -> Vec<Vec<f64>> {
    simulate_items(|score| {
        low + thresholds
            .iter()
            .filter(|threshold| score > **threshold)
            .count() as f64
    })
}

/// Puts `code` in 24 cells, regardless of their rows' answers.
fn scatter_code(mut rows: Vec<Vec<f64>>, code: f64) -> Vec<Vec<f64>> {
    for index in 0..24 {
        rows[12 * index + 5][index % 8] = code;
    }
    rows
}

/// Writes the columns as `q1`, `q2` and so on, and a ninth as `age`.
fn create_project(rows: &[Vec<f64>]) -> Project {
    let header = ["q1", "q2", "q3", "q4", "q5", "q6", "q7", "q8", "age"][..rows[0].len()].join(",");
    create_data_project(format_csv(&header, rows))
}

fn format_plan(data_keys: &str, active: &str) -> String {
    let analysis =
        format!("[[analysis]]\nname = \"a\"\nkind = \"pca\"\nactive = [{active}]\nfactors = 1");
    format!("[data]\npath = \"data\"\n{data_keys}\n{analysis}")
}

/// Returns the codes of the messages about single values.
fn list_value_codes(project: &Project, active: &str) -> Vec<String> {
    let messages = list_messages(
        project.write("plan.toml", format_plan("", active)),
        "plan.toml",
    );
    let codes = messages
        .iter()
        .map(|message| message["code"].as_str().unwrap().to_owned());
    codes
        .filter(|code| {
            !["straight_lines", "floor_effect", "ceiling_effect"].contains(&code.as_str())
        })
        .collect()
}

#[test]
fn rejects_codes_just_outside_a_scale_until_they_are_declared() {
    for code in [0.0, -1.0, 5.0, 8.0, 9.0] {
        let project = create_project(&scatter_code(simulate_ratings(1.0, &FOUR_POINTS), code));
        let keys = [
            format!("missing_codes = [{code}]"),
            format!("not_missing = [{code}]"),
        ];
        project.assert_rejected(
            &format_plan("", "\"*\""),
            &["undeclared_code", "scale of 1 to 4", &keys[0], &keys[1]],
        );
        let statistics = keys.map(|key| {
            project.run_plan(&format_plan(&key, "\"*\""))["analyses"]["a"]["statistics"].take()
        });
        assert_eq!(
            [&statistics[0]["n"], &statistics[1]["n"]],
            [276, 300],
            "{code}"
        );
    }
}

#[test]
fn screens_an_item_by_unused_neighbours_without_describing_them() {
    let project = create_project(&scatter_code(simulate_ratings(1.0, &FOUR_POINTS), 9.0));
    let blank_step = "[[prepare]]\nstep = \"blank\"\ncolumns = [\"q1\"]\nvalues = [9]";
    project.assert_rejected(
        &format_plan(blank_step, "\"q1\", \"q5\""),
        &["`q5` has `9`"],
    );
    let results = project.run_plan(&format_plan("missing_codes = [9]", "\"q1\", \"q5\""));
    assert!(!results.to_string().contains("q4"));
}

#[test]
fn proposes_a_blank_step_where_another_column_has_the_code_as_an_answer() {
    let mut rows = scatter_code(simulate_ratings(1.0, &FOUR_POINTS), 0.0);
    for (row, index) in rows.iter_mut().zip(0..) {
        row.push(f64::from(index % 17));
    }
    let project = create_project(&rows);
    let help = r#"`step = "blank"`, `columns = ["q1:q8"]` and `values = [0]`"#;
    assert!(
        !project
            .assert_rejected(&format_plan("", "\"*\""), &[help])
            .contains("missing_codes")
    );
    let step = format!(
        "[[prepare]]\n{}",
        help.replace(" and ", ", ")
            .replace("`, `", "\n")
            .replace('`', "")
    );
    assert_eq!(
        project.run_plan(&format_plan(&step, "\"*\""))["preparation"][0]["cells_changed"],
        24
    );

    let yaml =
        "data:\n  path: data\nanalysis:\n  - { name: a, kind: pca, active: [\"*\"], factors: 1 }\n";
    let help = help.replace(" = ", ": ");
    project
        .write("plan.yaml", yaml)
        .assert_file_rejected("plan.yaml", &[&help]);
    let step = help.replace(" and ", ", ").replace('`', "");
    project.write("plan.yaml", format!("{yaml}prepare:\n  - {{ {step} }}\n"));
    project
        .build_command(&["check", "plan.yaml"])
        .assert()
        .success();
}

#[test]
fn accepts_real_scales_counts_and_skewed_measurements() {
    let eleven_points = Vec::from_iter((0..10).map(|index| -2.6 + 0.35 * f64::from(index)));
    for (description, rows) in [
        ("a rare 0", simulate_ratings(0.0, &[-2.3, -1.0, -0.1, 0.9])),
        ("0 to 10", simulate_ratings(0.0, &eleven_points)),
        (
            "a rare top answer",
            simulate_ratings(1.0, &[0.4, 1.1, 1.8, 2.6]),
        ),
        ("bipolar", simulate_ratings(-1.0, &[-2.2, -1.0, 0.0, 1.0])),
        (
            "uneven points",
            simulate_items(|score| [0.0, 1.0, 3.0, 9.0][(score + 1.5).clamp(0.0, 3.0) as usize]),
        ),
        (
            "counts",
            simulate_items(|score| libm::exp(1.5 * score + 0.3).floor()),
        ),
        (
            "incomes",
            simulate_items(|score| libm::exp(10.0 + score).round()),
        ),
    ] {
        assert_eq!(
            list_value_codes(&create_project(&rows), "\"*\""),
            [""; 0],
            "{description}"
        );
    }
    let mut counts = simulate_items(|score| libm::exp(1.5 * score + 0.3).floor());
    (counts[3][0], counts[9][1], counts[20][2]) = (66.0, 88.0, 99.0);
    assert_eq!(list_value_codes(&create_project(&counts), "\"*\""), [""; 0]);
}

#[test]
fn takes_the_scale_from_a_reverse_step() {
    let project = create_project(&scatter_code(simulate_ratings(1.0, &FOUR_POINTS), 0.0));
    let format_step = |low: u8| {
        format!("[[prepare]]\nstep = \"reverse\"\ncolumns = [\"q*\"]\nscale = [{low}, 4]")
    };
    project.assert_rejected(&format_plan(&format_step(1), "\"*\""), &["undeclared_code"]);
    assert_eq!(
        project.run_plan(&format_plan(&format_step(0), "\"*\""))["analyses"]["a"]["statistics"]["n"],
        300
    );
}

#[test]
fn warns_of_a_code_that_an_mca_would_take_for_a_level() {
    let project = create_project(&scatter_code(simulate_ratings(1.0, &FOUR_POINTS), 9.0));
    let build_plan = |step: &str| {
        format_plan(step, "\"*\"")
            .replace("pca", "mca")
            .replace("factors = 1", "")
    };
    let lines = expect_warning(
        &project,
        &build_plan(""),
        "possible_missing_code",
        &["`9` in 24 cells"],
    );
    run_without_warning(&project, &build_plan(&lines));
}

#[test]
fn names_any_number_of_outliers_on_the_terminal_only() {
    let many =
        Vec::from_iter((0..60).map(|index| 350.0 + libm::pow(1.3, f64::from(index)).round()));
    for outliers in [
        &[54321.0][..],
        &[350.0, 1987.0, 1990.0, 54321.0, 100_000.0, 2_147_483_647.0],
        &many,
    ] {
        let mut rows = simulate_items(|score| (35.0 + 6.0 * score).round());
        for (row, outlier) in rows.iter_mut().step_by(4).zip(outliers) {
            row[0] = *outlier;
        }
        let project = create_project(&rows);
        let cell_count = format!("outliers in {} cell", outliers.len());
        let lines = expect_warning(
            &project,
            &format_plan("", "\"*\""),
            "outlying_values",
            &["`q1`", &cell_count, "of the file"],
        );
        assert!(
            !project.run_plan(&format_plan("", "\"*\""))["warnings"]
                .to_string()
                .contains("54321")
        );
        let results = run_without_warning(&project, &format_plan(&lines, "\"*\""));
        assert_eq!(results["preparation"][0]["rows_removed"], outliers.len());
        assert!(
            outliers
                .iter()
                .all(|outlier| !lines.contains(&outlier.to_string())),
            "{lines}"
        );
        assert!(
            get_cell(
                &results["analyses"]["a"]["tables"]["variables"],
                "q1",
                "mean"
            ) < 36.0
        );
        run_without_warning(
            &project,
            &format_plan(&format!("not_missing = {outliers:?}"), "\"*\""),
        );
    }
}

#[test]
fn finds_outliers_that_a_sample_of_the_rows_would_miss_or_be_full_of() {
    for interval in [20_000, 10] {
        let mut rows = simulate_scores(20_000, 2);
        for row in rows.iter_mut().skip(7).step_by(interval) {
            row[0] = 5000.0 + row[1];
        }
        let project = create_project(&rows);
        project.write("plan.toml", format_plan("", "\"*\""));
        let message = find_message(&project, "plan.toml", "outlying_values");
        let results = project.run_plan(&format_plan(&get_pasted_lines(&message), "\"*\""));
        assert_eq!(results["preparation"][0]["rows_removed"], 20_000 / interval);
    }
}

#[test]
fn reports_floor_and_ceiling_effects_without_advice_to_delete() {
    for (code, thresholds) in [
        ("floor_effect", [0.7, 1.1, 1.5, 2.0]),
        ("ceiling_effect", [-2.0, -1.5, -1.1, -0.7]),
    ] {
        let rows = simulate_ratings(1.0, &thresholds);
        let end = if code == "floor_effect" { 1.0 } else { 5.0 };
        let row_count = rows
            .iter()
            .filter(|row| row.iter().all(|answer| *answer == end))
            .count();
        let project = create_project(&rows);
        let results = project.run_plan(&format_plan("", "\"*\""));
        assert_eq!(list_warning_codes(&results), [code]);
        assert!(
            results["warnings"][0]["message"]
                .as_str()
                .unwrap()
                .contains(&format!("{row_count} rows"))
        );
        assert_eq!(results["warnings"][0]["paste"], json!(null));
        assert_not_stored(&project, &["distort the correlations"]);
    }
    // The same share of identical rows is straight-lining where the other rows do not approach that
    // end.
    let mut rows = simulate_ratings(1.0, &[-1.8, -0.6, 0.6, 1.8]);
    rows[..60].fill(vec![1.0; 8]);
    assert_eq!(
        list_warning_codes(&create_project(&rows).run_plan(&format_plan("", "\"*\""))),
        ["straight_lines"]
    );
}

#[test]
fn accepts_the_rare_extreme_answers_of_real_respondents() {
    // Renumbered from 0, positively keyed items of the bfi have a rare lowest answer, which is
    // often given carelessly.
    let project = Project::with_files(&["examples/data/bfi.csv"]);
    let text = project.read("bfi.csv");
    let rows = Vec::from_iter(
        text.lines()
            .skip(1)
            .map(|line| Vec::from_iter(line.split(',').skip(1).map(str::to_owned))),
    );
    for columns in [&[20, 22, 23][..], &[1, 2, 3, 4], &[1, 2, 3, 4, 5, 6, 7, 12]] {
        let renumber_row = |row: &Vec<String>| {
            Vec::from_iter(
                columns
                    .iter()
                    .map(|column: &usize| row[*column].parse::<f64>().unwrap_or(f64::NAN) - 1.0),
            )
        };
        for row_count in [300, rows.len()] {
            let project =
                create_project(&Vec::from_iter(rows[..row_count].iter().map(renumber_row)));
            assert_eq!(
                list_value_codes(&project, "\"*\""),
                [""; 0],
                "{columns:?} in {row_count} rows"
            );
        }
    }
}

#[test]
fn accepts_a_second_population_and_ties_at_the_median() {
    // The poison data has a few adults, one aged 88, among children. The decathlon's heights go in
    // steps of 3 cm.
    let project = Project::with_files(&["examples/data/poison.csv", "examples/data/decathlon.csv"]);
    for (file, active) in [
        ("poison.csv", "\"Age\", \"Time\""),
        ("decathlon.csv", "\"High.jump\", \"Discus\""),
    ] {
        assert_eq!(
            list_value_codes(project.write("data", project.read(file)), active),
            [""; 0],
            "{file}"
        );
    }
}

#[test]
fn bounds_outliers_on_both_sides() {
    let mut rows = simulate_items(|score| 0.35 + 0.06 * score);
    (rows[4][0], rows[9][0]) = (-71.25, 43.75);
    let project = create_project(&rows);
    let phrases = [
        "reveal the other answers",
        "publishes them in the plan and the report",
    ];
    let lines = expect_warning(
        &project,
        &format_plan("", "\"*\""),
        "outlying_values",
        &phrases,
    );
    let results = run_without_warning(&project, &format_plan(&lines, "\"*\""));
    assert_eq!(results["analyses"]["a"]["statistics"]["n"], 298);
}

#[test]
fn warns_of_7_and_8_beside_six_points() {
    let mut rows = simulate_ratings(1.0, &[-1.4, -0.7, 0.0, 0.7, 1.3]);
    for index in 0..90 {
        rows[3 * index][index % 8] = if index % 3 == 0 { 7.0 } else { 8.0 };
    }
    // As in the ESS, the items have no common stem and follow scales from 0 to 10.
    for (row, index) in rows.iter_mut().zip(0..) {
        (row[0], row[1]) = (f64::from(index % 11), f64::from(index * 3 % 11));
    }
    let project = create_data_project(format_csv(
        "trstprl,trstep,ipcrtiv,imprich,ipeqopt,ipshabt,impsafe,impdiff",
        &rows,
    ));
    let messages = list_messages(
        project.write("plan.toml", format_plan("", "\"ipcrtiv:impdiff\"")),
        "plan.toml",
    );
    let is_reported = |message: &serde_json::Value| {
        let text = message["message"].to_string();
        text.contains("`7` or `8`") || text.contains("outside the scale of 1 to 6")
    };
    assert!(messages.iter().any(is_reported), "{messages:?}");
    for thresholds in [
        &[-1.4, -0.7, 0.0, 0.7, 1.4, 2.3][..],
        &[-1.6, -1.0, -0.4, 0.2, 0.8, 1.4, 2.0],
    ] {
        assert_eq!(
            list_value_codes(&create_project(&simulate_ratings(1.0, thresholds)), "\"*\""),
            [""; 0]
        );
    }
}

#[test]
fn accepts_a_single_count_column_that_skips_a_number() {
    let mut rows = simulate_ratings(1.0, &FOUR_POINTS);
    for (row, cylinders) in rows
        .iter_mut()
        .zip([3, 4, 4, 4, 4, 5, 6, 6, 6, 8].into_iter().cycle())
    {
        row.push(cylinders.into());
    }
    assert_eq!(list_value_codes(&create_project(&rows), "\"*\""), [""; 0]);
}

#[test]
fn rejects_labelled_summary_rows_but_not_a_respondent_called_max() {
    let format_row = |(row, index): (&Vec<f64>, usize)| {
        format!(
            "{},{},{},{},{}\n",
            ["Ana", "Bo", "Cy"][index % 3],
            row[0],
            row[1],
            row[2],
            row[3]
        )
    };
    let body: String = simulate_ratings(1.0, &[-1.5, -0.6, 0.6, 1.5])
        .iter()
        .zip(0..)
        .map(format_row)
        .collect();
    let create_data = |head: &str, tail: &str| {
        create_data_project(format!("who,q1,q2,q3,q4\n{head}{body}{tail}"))
    };
    for (head, tail, rows) in [
        ("", "Min,1,1,1,1\nMax,5,5,5,5\n", "[302, 303]"),
        ("Max score,5,5,5,5\n", "", "[2]"),
        ("", "Median,3,3,3,3\nMode,3,3,3,3\n", "[302, 303]"),
        ("", "Missing,0,0,0,0\n", "[302]"),
    ] {
        for data_keys in ["", "id = \"who\""] {
            let help = format!("ignore_rows = {rows}");
            create_data(head, tail)
                .assert_rejected(&format_plan(data_keys, "\"q*\""), &["summary_row", &help]);
        }
    }
    for tail in ["Max,5,4,5,5\n", "Max,5,5,5,5\n", "Median,1,5,2,3\n"] {
        let results = create_data("", tail).run_plan(&format_plan("id = \"who\"", "\"q*\""));
        assert_eq!(results["analyses"]["a"]["statistics"]["n"], 301);
    }
}

#[test]
fn rejects_a_recode_of_the_missing_label_unless_a_cell_has_it() {
    let step = "[[prepare]]\nstep = \"recode\"\ncolumns = [\"group\"]\nvalues = { \"(missing)\" = \
                \"none\" }";
    let create_data = |cell: &str| {
        create_data_project(format!(
            "q1,q2,group\n1,2,a\n2,4,{cell}\n3,3,b\n5,4,a\n4,1,b\n"
        ))
    };
    create_data("").assert_rejected(
        &format_plan(step, "\"q*\""),
        &["unmatchable_value", "step = \"fill\""],
    );
    assert_eq!(
        create_data("(missing)").run_plan(&format_plan(step, "\"q*\""))["preparation"][0]["cells_changed"],
        1
    );
}
