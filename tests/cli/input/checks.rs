use serde_json::{Value, json};

use self::support::{
    assert_not_stored, expect_warning, find_message, get_pasted_lines, run_without_warning,
};
use super::{
    assert_matches_clean_survey, build_survey_plan, create_data_project, edit_survey_lines,
    read_clean_survey, read_saved_file, replace_survey_cells,
};
use crate::support::{Project, get_cell, list_warning_codes};

mod rows;
mod support;
mod values;

#[test]
fn rejects_an_undeclared_code_until_the_plan_handles_it() {
    let project = create_data_project(replace_survey_cells(&[(108, 8, "99")]));
    project.assert_rejected(
        &build_survey_plan(""),
        &[
            "`N2` has `99` on line 108",
            "missing_codes = [99]",
            "not_missing = [99]",
        ],
    );
    let with_step = |keys: &str| build_survey_plan(&format!("[[prepare]]\n{keys}"));
    project.assert_rejected(
        &with_step("step = \"mean\"\ncolumns = [\"N*\"]\ninto = \"m\""),
        &["undeclared_code"],
    );
    assert_matches_clean_survey(&project, &build_survey_plan("missing_codes = [99]"));
    assert_matches_clean_survey(
        &project,
        &with_step("step = \"blank\"\ncolumns = [\"N2\"]\nvalues = [99]"),
    );
    for handling_plan in [
        build_survey_plan("not_missing = [99]"),
        with_step("step = \"recode\"\ncolumns = [\"N2\"]\nvalues = { 99 = 3 }"),
        with_step("step = \"keep_rows\"\ncolumn = \"N2\"\nmax = 6"),
        build_survey_plan("").replace(
            "factors = 3",
            "factors = 3\nwhere = { column = \"N2\", max = 6 }",
        ),
    ] {
        run_without_warning(&project, &handling_plan);
    }
    create_data_project(read_saved_file("code-99.csv"))
        .assert_rejected(&build_survey_plan(""), &["undeclared_code"]);
}

#[test]
fn formats_advice_for_a_yaml_plan_as_yaml() {
    let yaml = "data:\n  path: data\nanalysis:\n  - { name: a, kind: efa, active: [\"x1:N3\"], \
                supplementary: { categorical: [região] } }\n";
    create_data_project(read_saved_file("code-99.csv"))
        .write("plan.yaml", yaml)
        .assert_file_rejected("plan.yaml", &["`missing_codes: [99]`"]);
    let project = create_data_project(replace_survey_cells(&[(2, 10, "paraná")]));
    let run_yaml = |plan: &str| {
        project
            .write("plan.yaml", plan)
            .build_command(&["run", "plan.yaml", "--out", "out"])
            .assert()
            .success();
        serde_json::from_str::<Value>(&project.read("out/results.json")).unwrap()["warnings"].take()
    };
    assert_eq!(run_yaml(yaml)[0]["code"], "similar_levels");
    let lines = get_pasted_lines(&find_message(&project, "plan.yaml", "similar_levels"));
    assert_eq!(run_yaml(&format!("{yaml}{lines}")), json!([]));
}

#[test]
fn accepts_an_age_of_99_and_warns_of_999() {
    let create_age_project = |oldest: usize| {
        let get_age = |number: usize| {
            if number == 5 {
                oldest
            } else {
                18 + number % 60
            }
        };
        create_data_project(edit_survey_lines(|number, line| {
            if number == 1 {
                format!("{line},age")
            } else {
                format!("{line},{}", get_age(number))
            }
        }))
    };
    let build_plan =
        |steps: &str| build_survey_plan(steps).replace("\"] }", "\"], numeric = [\"age\"] }");
    run_without_warning(&create_age_project(99), &build_plan(""));
    let project = create_age_project(999);
    let lines = expect_warning(
        &project,
        &build_plan(""),
        "possible_missing_code",
        &["`age` has `999` in 1 cell"],
    );
    assert_eq!(
        run_without_warning(&project, &build_plan(&lines))["preparation"][0]["cells_changed"],
        1
    );
    run_without_warning(&project, &build_plan("not_missing = [999]"));
}

#[test]
fn proposes_merging_levels_that_differ_in_case_or_spacing() {
    let project = create_data_project(replace_survey_cells(&[
        (2, 10, "PARANÁ"),
        (4, 10, "São  Paulo"),
    ]));
    let lines = expect_warning(
        &project,
        &build_survey_plan(""),
        "similar_levels",
        &["PARANÁ", "São  Paulo"],
    );
    assert!(
        !project.run_plan(&build_survey_plan(""))["warnings"]
            .to_string()
            .contains("PARANÁ")
    );
    assert_eq!(
        assert_matches_clean_survey(&project, &build_survey_plan(&lines))["warnings"],
        json!([])
    );
    for variant in ["Paraná.", "Ｐａｒａｎá"] {
        let project = create_data_project(replace_survey_cells(&[(2, 10, variant)]));
        assert_matches_clean_survey(
            &project,
            &build_survey_plan(&expect_warning(
                &project,
                &build_survey_plan(""),
                "similar_levels",
                &[variant],
            )),
        );
    }
}

#[test]
fn proposes_merging_multiple_responses_into_one_level() {
    let project = create_data_project(replace_survey_cells(&[
        (2, 10, "Paraná;Goiás"),
        (3, 10, "Goiás;São Paulo"),
    ]));
    let lines = expect_warning(
        &project,
        &build_survey_plan(""),
        "several_answers",
        &["2 cells"],
    );
    assert_eq!(
        run_without_warning(&project, &build_survey_plan(&lines))["preparation"][0]["cells_changed"],
        2
    );
    run_without_warning(
        &create_data_project(read_clean_survey().replace("Goiás", "\"Paraná, the north\"")),
        &build_survey_plan(""),
    );
}

#[test]
fn counts_repeated_ids_without_storing_them() {
    let data =
        read_clean_survey().replace("\n003,", "\nsecret,") + "secret,1,2,3,4,5,6,1,2,3,Goiás\n";
    let project = create_data_project(&data);
    let lines = expect_warning(
        &project,
        &build_survey_plan(""),
        "repeated_ids",
        &["1 id", "rows 4 and 122"],
    );
    assert_not_stored(
        &project,
        &[
            "secret",
            "4 and 122",
            project.resolve_path("").to_str().unwrap(),
        ],
    );
    let find_score_rows = |keys: &str| {
        run_without_warning(&project, &build_survey_plan(keys));
        let scores = project.read("out/scores/a.csv");
        scores
            .lines()
            .enumerate()
            .filter(|(_, line)| line.starts_with("secret"))
            .map(|(row, _)| row)
            .collect::<Vec<_>>()
    };
    assert_eq!(find_score_rows(&lines), [3]);
    assert_eq!(find_score_rows("repeated_ids = \"keep_last\""), [120]);
    assert_eq!(find_score_rows("repeated_ids = \"keep_all\""), [3, 121]);
}

#[test]
fn detects_straight_lining_before_reverse_scoring() {
    let project = Project::with_files(&["examples/data/bfi.csv"]);
    let build_plan = |keys: &str| {
        let step = "[[prepare]]\nstep = \"reverse\"\ncolumns = [\"A1\"]\nscale = [1, 6]";
        format!(
            "[data]\npath = \"bfi.csv\"\n{keys}\n{step}\n[[analysis]]\nname = \"a\"\nkind = \
             \"efa\"\nactive = [\"A1:O5\"]\nfactors = 5"
        )
    };
    let is_straight = |line: &&str| {
        let answers: Vec<&str> = line.split(',').skip(1).take(25).collect();
        answers
            .iter()
            .all(|answer| *answer == answers[0] && *answer != "NA")
    };
    let expected_count = project.read("bfi.csv").lines().filter(is_straight).count();
    let lines = expect_warning(
        &project,
        &build_plan(""),
        "straight_lines",
        &[&format!("{expected_count} rows"), "25 items", "See rows "],
    );
    assert_not_stored(&project, &["See rows"]);
    assert_eq!(
        run_without_warning(&project, &build_plan(&lines))["data"]["screened"]["straight_lines"],
        expected_count
    );
}

#[test]
fn warns_of_a_step_that_loses_many_rows() {
    let project = create_data_project(read_clean_survey());
    let step = "[[prepare]]\nstep = \"keep_rows\"\ncolumn = \"região\"\nvalues = [\"Goiás\"]";
    let matching_count = read_clean_survey().matches("Goiás").count();
    let lines = expect_warning(
        &project,
        &build_survey_plan(step),
        "many_rows_lost",
        &[
            "Step 1",
            &format!("removes {} of 120", 120 - matching_count),
        ],
    );
    assert_eq!(
        run_without_warning(&project, &build_survey_plan(&lines))["preparation"][0]["rows"],
        120 - matching_count
    );

    let project = create_data_project(replace_survey_cells(
        &(2..50).map(|line| (line, 7, "")).collect::<Vec<_>>(),
    ));
    let lines = expect_warning(
        &project,
        &build_survey_plan("[[prepare]]\nstep = \"sum\"\ncolumns = [\"N*\"]\ninto = \"n\""),
        "many_rows_lost",
        &["`n` blank"],
    );
    run_without_warning(&project, &build_survey_plan(&lines));
}

#[test]
fn rejects_summary_rows_above_or_below_the_data() {
    let format_row = |decimals: usize, statistic: fn(&[f64]) -> f64| {
        let read_column = |column: usize| {
            read_clean_survey()
                .lines()
                .filter_map(|line| line.split(',').nth(column)?.parse().ok())
                .collect::<Vec<f64>>()
        };
        format!(
            "x,{},",
            (1..10)
                .map(|index| format!("{:.decimals$}", statistic(&read_column(index))))
                .collect::<Vec<_>>()
                .join(",")
        )
    };
    fn compute_mean(cells: &[f64]) -> f64 {
        cells.iter().sum::<f64>() / cells.len() as f64
    }
    let compute_deviation: fn(&[f64]) -> f64 = |cells| {
        (cells
            .iter()
            .map(|cell| (cell - compute_mean(cells)).powi(2))
            .sum::<f64>()
            / (cells.len() - 1) as f64)
            .sqrt()
    };
    let totals = format_row(2, |cells| cells.iter().sum());
    let minimums = format_row(7, |cells| cells.iter().copied().fold(9.0, f64::min));
    let append_rows = |rows: &[&String]| {
        rows.iter()
            .fold(read_clean_survey(), |text, row| format!("{text}{row}\n"))
    };
    let prepend_row = |row: &str| {
        edit_survey_lines(|number, line| {
            if number == 1 {
                format!("{line}\n{row}")
            } else {
                line.to_owned()
            }
        })
    };
    for (data, content, rows) in [
        (append_rows(&[&totals]), "totals", "[122]"),
        (
            append_rows(&[
                &format_row(0, |cells| cells.len() as f64),
                &format_row(3, compute_mean),
            ]),
            "counts",
            "[122, 123]",
        ),
        (
            append_rows(&[&format_row(2, compute_deviation)]),
            "standard deviations",
            "[122]",
        ),
        (
            append_rows(&[
                &format_row(2, compute_mean),
                &format_row(2, compute_deviation),
            ]),
            "means",
            "[122, 123]",
        ),
        (
            append_rows(&[&minimums, &format_row(2, compute_mean)]),
            "means",
            "[122, 123]",
        ),
        (prepend_row(&totals), "totals", "[2]"),
        (
            prepend_row(",1,2,3,4,5,6,7,8,9,"),
            "columns, in order",
            "[2]",
        ),
    ] {
        let project = create_data_project(data);
        let key = format!("ignore_rows = {rows}");
        project.assert_rejected(&build_survey_plan(""), &["summary_row", content, &key]);
        assert_matches_clean_survey(&project, &build_survey_plan(&key));
        project.build_command(&["init", "data"]).assert().code(2);
        assert!(!project.resolve_path("data.toml").exists());
    }
}

#[test]
fn rejects_a_typing_error_and_still_detects_a_code() {
    let project = create_data_project(replace_survey_cells(&[(108, 8, "55")]));
    project.assert_rejected(
        &build_survey_plan(""),
        &[
            "`N2` has `55` on line 108",
            "1 to 6",
            "correct a typing error",
        ],
    );
    assert_matches_clean_survey(&project, &build_survey_plan("missing_codes = [55]"));
    let project = create_data_project(replace_survey_cells(&[(108, 8, "99"), (50, 8, "33")]));
    project.assert_rejected(
        &build_survey_plan("not_missing = [33]"),
        &["`N2` has `99` on line 108"],
    );
    let counts = edit_survey_lines(|number, line| match number {
        1 => format!("{line},children"),
        _ => format!(
            "{line},{}",
            [0, 0, 1, 1, 2, 3][number % 6]
                + if number == 9 {
                    11
                } else {
                    usize::from(number == 5)
                }
        ),
    });
    run_without_warning(
        &create_data_project(counts),
        &build_survey_plan("").replace("\"] }", "\"], numeric = [\"children\"] }"),
    );
}

#[test]
fn rejects_value_labels_that_contradict_numeric_codes() {
    let project = Project::with_files(&[
        "tests/data/as-saved/mislabelled.sav",
        "tests/data/as-saved/relabelled.sav",
    ]);
    let build_plan = |files: &str, keys: &str, column: &str| {
        let analysis = format!(
            "[[analysis]]\nname = \"a\"\nkind = \"pca\"\nactive = [\"x\", \"{column}\"]\nfactors \
             = 1"
        );
        format!("[data]\npath = [{files}]\n{keys}\n{analysis}")
    };
    let get_mean = |plan: &str, column| {
        get_cell(
            &project.run_plan(plan)["analyses"]["a"]["tables"]["variables"],
            column,
            "mean",
        )
    };
    let (one, both) = (
        "\"mislabelled.sav\"",
        "\"mislabelled.sav\", \"relabelled.sav\"",
    );
    let format_order_step = |column: &str| {
        let levels = "[\"Disagree\", \"Neutral\", \"Agree\"]";
        format!("[[prepare]]\nstep = \"order_levels\"\ncolumns = [\"{column}\"]\nlevels = {levels}")
    };
    project.assert_rejected(
        &build_plan(one, "", "unsure"),
        &["`Don't know`", "count as the number 4"],
    );
    assert_eq!(
        get_mean(
            &build_plan(one, "missing_codes = [\"Don't know\"]", "unsure"),
            "unsure"
        ),
        2.0
    );
    assert_eq!(
        get_mean(&build_plan(one, "not_missing = [4]", "unsure"), "unsure"),
        2.5
    );
    project.assert_rejected(
        &build_plan(one, "", "encoded"),
        &[
            "labelled_codes",
            "1 for `Agree`",
            "\"Disagree\", \"Neutral\", \"Agree\"",
        ],
    );
    assert_eq!(
        get_mean(
            &build_plan(one, &format_order_step("encoded"), "encoded"),
            "encoded"
        ),
        2.25
    );
    project.assert_rejected(
        &build_plan(both, "", "sound"),
        &["labelled_codes", "in another"],
    );
    assert_eq!(
        get_mean(
            &build_plan(both, &format_order_step("sound"), "sound"),
            "sound"
        ),
        2.25
    );

    project
        .build_command(&["init", "mislabelled.sav"])
        .assert()
        .success();
    project
        .build_command(&["run", "mislabelled.toml"])
        .assert()
        .success();
}

#[test]
fn warns_of_double_reversal_and_of_an_active_row_number() {
    let project = create_data_project(read_clean_survey());
    let reverse = "[[prepare]]\nstep = \"reverse\"\ncolumns = [\"N1\"]\nscale = [1, 6]\n";
    assert_eq!(
        list_warning_codes(&assert_matches_clean_survey(
            &project,
            &build_survey_plan(&reverse.repeat(2))
        )),
        ["reversed_twice"]
    );
    let numbered = build_survey_plan("")
        .replace("id = \"id\"", "")
        .replace("x1:N3", "id:N3");
    assert_eq!(
        list_warning_codes(&project.run_plan(&numbered)),
        ["running_number"]
    );
}

#[test]
fn rejects_any_extreme_value_among_ratings() {
    for extreme in ["70", "5555", "999999", "-123456"] {
        let project = create_data_project(replace_survey_cells(&[
            (108, 8, extreme),
            (50, 8, extreme),
            (51, 8, extreme),
        ]));
        project.assert_rejected(
            &build_survey_plan(""),
            &[
                "undeclared_code",
                &format!("`N2` has `{extreme}`"),
                "1 to 6",
            ],
        );
        project.run_plan(&build_survey_plan(&format!("not_missing = [{extreme}]")));
    }
}

#[test]
fn warns_of_a_where_value_that_matches_no_row() {
    let filtered_plan = build_survey_plan("").replace(
        "factors = 3",
        "factors = 3\nwhere = { column = \"N2\", values = [1, 2, 3, 4, 5, 7] }",
    );
    let results = create_data_project(read_clean_survey()).run_plan(&filtered_plan);
    assert_eq!(list_warning_codes(&results), ["unmatched_value"]);
    assert_eq!(results["warnings"][0]["subjects"], json!(["N2=7"]));
}

#[test]
fn warns_of_a_distant_value_that_may_be_valid() {
    for value in ["-20", "70.5"] {
        expect_warning(
            &create_data_project(replace_survey_cells(&[(108, 8, value)])),
            &build_survey_plan(""),
            "possible_missing_code",
            &["`N2`", value],
        );
    }
    let counts = edit_survey_lines(|number, line| match number {
        1 => format!("{line},beetles"),
        _ => format!("{line},{}", if number == 9 { 22 } else { number % 3 }),
    });
    expect_warning(
        &create_data_project(counts),
        &build_survey_plan("").replace("\"x1:N3\"", "\"x1:N3\", \"beetles\""),
        "possible_missing_code",
        &["`beetles` has `22`"],
    );
}

#[test]
fn rejects_the_data_of_a_portuguese_plan_in_english() {
    let rows = (0..40).map(|row| {
        [2, 3, 5]
            .map(|divisor| if row % divisor == 0 { "x" } else { "" })
            .join(",")
    });
    let project = super::create_data_project(format!(
        "tea,coffee,juice\n{}\n",
        Vec::from_iter(rows).join("\n")
    ));
    let [english, portuguese] = ["en", "pt"].map(|language| {
        let analysis = "[[analysis]]\nname = \"a\"\nkind = \"mca\"\nactive = [\"tea:juice\"]";
        let plan =
            format!("[data]\npath = \"data\"\n{analysis}\n[report]\nlanguage = \"{language}\"\n");
        project
            .write("plan.toml", plan)
            .assert_file_rejected("plan.toml", &["`tea`, `coffee` and `juice` have one value"])
    });
    assert_eq!(portuguese, english);
}
