//! The role that `init` gives each column.

use super::generate::{AGREEMENT, FIVE_POINTS, Survey, generate_ratings};
use super::{
    assert_has, assert_lacks, create_data_project, enable_suggestions, get_statistic, init_and_run,
    plan_and_run, read_fixture, write_plan,
};

#[test]
fn asks_about_a_column_named_weight() {
    let project = create_data_project(read_fixture("weight-column.csv"));
    let output = project
        .build_command(&["init", "data"])
        .assert()
        .success()
        .get_output()
        .stderr
        .clone();
    assert_has(
        &String::from_utf8_lossy(&output),
        &["Decide whether `weight` is a sampling weight"],
    );
    let plan = project.read("data.toml");
    assert_has(&plan, &["# weight = \"weight\""]);
    assert_lacks(&plan, &["supplementary"]);
}

#[test]
fn finds_the_weights_of_large_surveys_and_not_body_weight() {
    let names = "dweight|anweight|W_FSTUWT|WTMEC2YR|wtssall|W_WEIGHT|S017|V1028|peso|Gewicht|poids|ponderador|factor_de_expansion|\
                 _LLCPWT|finalwgt|wt";
    for (name, median) in names.split('|').zip([1.0, 900.0, 12.0].into_iter().cycle()) {
        let plan = write_plan(generate_ratings().add_lognormal(name, median, 0.5).to_csv());
        assert_has(&plan, &[&format!("# weight = \"{name}\"")]);
        assert_lacks(&plan, &["supplementary"]);
    }
    for (name, median, spread) in [
        ("weight", 72.0, 0.18),
        ("peso", 160.0, 0.2),
        ("weight_kg", 20.0, 0.5),
        ("birth weight", 3300.0, 0.15),
    ] {
        let plan = write_plan(
            generate_ratings()
                .add_lognormal(name, median, spread)
                .to_csv(),
        );
        assert_has(&plan, &[&format!("numeric = [\"{name}\"]")]);
        assert_lacks(&plan, &["# weight ="]);
    }
}

#[test]
fn excludes_design_columns_and_suggests_a_valid_weight() {
    let mut survey = generate_ratings();
    survey
        .add_column("SDMVSTRA", |_, row| row / 30 + 1)
        .add_choices("psu", "1|2|3");
    survey
        .add_lognormal("dweight", 1.0, 0.3)
        .add_lognormal("anweight", 1.0, 0.3);
    survey.columns[9].1[3..5].clone_from_slice(&["NA".to_owned(), String::new()]);
    for number in 1..=8 {
        survey.add_lognormal(&format!("W_FSTR{number}"), 15.0, 0.4);
    }
    let project = create_data_project(survey.to_csv());
    let (plan, results) = init_and_run(&project, "a.toml", &[]);
    assert_has(
        &plan,
        &[
            "# weight = \"anweight\"",
            "other sampling weights: `dweight`",
            "`SDMVSTRA` and `psu`",
            "`W_FSTR1:W_FSTR8`",
        ],
    );
    assert_lacks(&plan, &["supplementary", "\"pca\""]);
    assert_eq!(get_statistic(&results, "factors", "n"), 150.0);
    assert_eq!(
        get_statistic(
            &project.run_plan(&enable_suggestions(&plan, " = ")),
            "factors",
            "n"
        ),
        148.0
    );
}

#[test]
fn excludes_row_indexes() {
    let (plan, results) = plan_and_run(read_fixture("pandas-index.parquet"), &[]);
    assert_has(&plan, &["they number the rows: `__index_level_0__`"]);
    assert!(
        !results["analyses"]
            .to_string()
            .contains("__index_level_0__")
    );
    for name in ["Unnamed: 0", "", "X", "...1", "index", "_n"] {
        let mut survey = Survey::new(2, 80);
        survey
            .add_column(name, |_, row| 3 * row + row % 2)
            .add_indicators("m#", 4, |number| format!("{number:.3}"));
        assert_has(
            &write_plan(survey.to_csv()),
            &["they number the rows", "active = [\"m1:m4\"]"],
        );
    }
}

#[test]
fn excludes_metadata_and_personal_data() {
    for headers in [
        "Start time|Completion time|Total points|Last modified time",
        "submitdate|lastpage|startlanguage|seed|interviewtime|G01Q01Time",
        "redcap_event_name|survey_timestamp|survey_complete",
        "Submission id|Status|Time taken|Total approvals",
        "HITTypeId|Reward|WorkTimeInSeconds|LifetimeApprovalRate",
    ] {
        let mut survey = Survey::new(3, 120);
        for header in headers.split('|') {
            survey.add_choices(
                header,
                if header.ends_with("_complete") {
                    "0|2|2"
                } else {
                    "100|250|431"
                },
            );
        }
        survey
            .add_items("q#", 5, FIVE_POINTS)
            .add_choices("Contact", "ann@example.org|bo@example.org");
        survey
            .add_choices("Host", "192.0.2.1|192.0.2.7")
            .add_choices("First Name", "Ann|Bo|Cy")
            .add_choices("gender", "f|m");
        let plan = write_plan(survey.to_csv());
        assert_has(
            &plan,
            &[
                "active = [\"q1:q5\"]",
                "supplementary = { categorical = [\"gender\"] }",
                "personal data: `Contact:First Name`",
            ],
        );
        assert_lacks(
            &plan,
            &["example.org", "192.0.2", "Ann", "\"pca\"", "\"mca\""],
        );
    }
    // Outside a service's export these are variables.
    assert_has(
        &write_plan(
            generate_ratings()
                .add_choices("status", "alive|dead")
                .to_csv(),
        ),
        &["categorical = [\"status\"]"],
    );
}

#[test]
fn excludes_consent_and_suggests_its_filter() {
    let mut survey = Survey::new(4, 100);
    survey.add_column("Do you consent to take part in this study?", |_, row| {
        if row % 25 == 9 { "I refuse" } else { "I agree" }
    });
    let project = create_data_project(survey.add_items("q#_", 4, AGREEMENT).to_csv());
    let (plan, _) = init_and_run(&project, "a.toml", &[]);
    assert_has(
        &plan,
        &["they record consent: `q1`", "# values = [\"I agree\"]"],
    );
    assert_lacks(&plan, &["I refuse", "supplementary"]);
    assert_eq!(
        get_statistic(
            &project.run_plan(&enable_suggestions(&plan, " = ")),
            "factors",
            "n"
        ),
        96.0
    );
}

#[test]
fn filters_preview_and_spam_rows() {
    let data = String::from_utf8(read_fixture("qualtrics-previews.csv")).unwrap();
    let (plan, results) = plan_and_run(&data, &[]);
    assert_has(&plan, &["\nstep = \"drop_rows\""]);
    assert_eq!(
        get_statistic(&results, "factors", "n"),
        data.matches(",IP Address,10.").count() as f64
    );
}

#[test]
fn analyses_the_answered_rows_of_a_mostly_blank_file() {
    let (plan, results) = plan_and_run(read_fixture("mostly-blank-rows.csv"), &[]);
    assert_has(&plan, &["kind = \"efa\"", "active = [\"x1:x6\"]"]);
    assert_lacks(&plan, &["pairwise"]);
    assert_eq!(get_statistic(&results, "factors", "n"), 85.0);
}

#[test]
fn plans_a_separate_analysis_and_range_for_each_instrument() {
    let (plan, _) = plan_and_run(read_fixture("reverse-scale-from-neighbours.csv"), &[]);
    assert_has(
        &plan,
        &[
            "active = [\"mood_1:mood_5\"]",
            "active = [\"strain_1:strain_6\"]",
            "# scale = [1, 5]",
        ],
    );
    assert_lacks(&plan, &["scale = [1, 6]"]);

    let seven_points = "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor \
                        disagree|Somewhat agree|Agree|Strongly agree";
    let mut survey = Survey::new(5, 300);
    survey
        .add_items("phq#", 5, "0|1|2|3")
        .add_items("gad#", 4, "0|1|2|3")
        .add_items("a#", 4, AGREEMENT)
        .add_items("b#", 4, seven_points);
    survey
        .add_items("calm#_t1", 3, FIVE_POINTS)
        .add_items("calm#_t2", 3, FIVE_POINTS);
    let (plan, results) = plan_and_run(survey.to_csv(), &[]);
    for range in [
        "phq1:phq5",
        "gad1:gad4",
        "a1:a4",
        "b1:b4",
        "calm1_t1:calm3_t1",
        "calm1_t2:calm3_t2",
    ] {
        assert_has(&plan, &[&format!("active = [\"{range}\"]")]);
    }
    assert_has(
        &plan,
        &[&format!(
            "levels = {:?}",
            AGREEMENT.split('|').collect::<Vec<_>>()
        )],
    );
    assert_eq!(results["analyses"].as_object().unwrap().len(), 6);
}

#[test]
fn keeps_a_skewed_item_in_its_instrument() {
    let mut survey = generate_ratings();
    for (column, unused, used) in [(2, "5", "4"), (5, "1", "2")] {
        for cell in &mut survey.columns[column].1 {
            *cell = cell.replace(unused, used);
        }
    }
    assert_has(
        &write_plan(survey.add_choices("smoker", "1|2").to_csv()),
        &["active = [\"q1:q6\"]", "categorical = [\"smoker\"]"],
    );
}

#[test]
fn blanks_a_code_only_in_columns_where_it_is_invalid() {
    let mut survey = Survey::new(6, 400);
    survey
        .add_items("x#", 6, "1|2|3|4")
        .add_items("y#", 4, "0|1|2|3|4|5|6|7|8|9|10");
    for index in 0..30 {
        survey.columns[index % 6].1[13 * index] = "0".to_owned();
    }
    survey.columns[7].1[3] = "99".to_owned();
    let (plan, results) = plan_and_run(survey.to_csv(), &[]);
    assert_has(
        &plan,
        &[
            "columns = [\"x1:x6\"]\nvalues = [0]",
            "columns = [\"y2\"]\nvalues = [99]",
        ],
    );
    assert_eq!(
        [
            get_statistic(&results, "factors_x", "n"),
            get_statistic(&results, "factors_y", "n")
        ],
        [370.0, 399.0]
    );
}

#[test]
fn fills_checkboxes_that_are_blank_when_unchecked() {
    let ones = String::from_utf8(read_fixture("ticks-as-blank.csv")).unwrap();
    let rewrite_cells = |rewrite_cell: &dyn Fn(usize, &str) -> String| {
        let rewrite_line = |(row, line): (usize, &str)| {
            let cells = line.split(',').enumerate().map(|(column, cell)| {
                if row == 0 || column == 0 {
                    cell.to_owned()
                } else {
                    rewrite_cell(column, cell)
                }
            });
            cells.collect::<Vec<_>>().join(",") + "\n"
        };
        ones.lines()
            .enumerate()
            .map(rewrite_line)
            .collect::<String>()
    };
    let zeros = rewrite_cells(&|_, cell| if cell.is_empty() { "0" } else { "1" }.to_owned());
    let labels = rewrite_cells(&|column, cell| {
        if cell.is_empty() {
            String::new()
        } else {
            format!("Brand {column}")
        }
    });
    let codes = rewrite_cells(&|_, cell| if cell.is_empty() { "-99" } else { "1" }.to_owned());
    for (options, analysis) in [
        (&["--kind", "mca"], "categories"),
        (&["--kind", "pca"], "components"),
    ] {
        let get_eigenvalues = |results: serde_json::Value| {
            results["analyses"][analysis]["tables"]["eigenvalues"].clone()
        };
        let expected = get_eigenvalues(plan_and_run(&zeros, options).1);
        for data in [&ones, &labels, &codes] {
            let (plan, results) = plan_and_run(data, options);
            assert_has(&plan, &["step = \"fill\"\ncolumns = [\"q1:q8\"]"]);
            crate::support::assert_table("eigenvalues", &get_eigenvalues(results), &expected, 1e-9);
        }
    }
    assert_has(&write_plan(&ones), &["kind = \"mca\"", "value = 0"]);
}

#[test]
fn names_the_decimal_option_for_ambiguous_numbers() {
    let data = Survey::new(12, 120)
        .add_indicators("m#", 4, |number| {
            format!("{:.3}", 50.0 + number).replace('.', ",")
        })
        .to_csv();
    let output = create_data_project(data)
        .build_command(&["init", "data"])
        .assert()
        .code(2)
        .get_output()
        .stderr
        .clone();
    assert_has(&String::from_utf8_lossy(&output), &["--decimal"]);
}

#[test]
fn reads_percentages_as_measurements() {
    let generate_csv = |sign: &str| {
        Survey::new(7, 90)
            .add_indicators("share#", 4, |number| {
                format!("{:.0}{sign}", (70.0 + 15.0 * number).min(100.0))
            })
            .to_csv()
    };
    let (plan, actual) = plan_and_run(generate_csv("%"), &[]);
    let (plain_plan, expected) = plan_and_run(generate_csv(""), &[]);
    assert_lacks(&plain_plan, &["blank"]);
    assert_has(&plan, &["kind = \"pca\""]);
    assert_eq!(
        actual["analyses"]["components"]["tables"],
        expected["analyses"]["components"]["tables"]
    );
}

#[test]
fn keeps_background_scales_out_of_a_numbered_series() {
    let items = Survey::new(3, 300)
        .add_items("q_#", 8, "1|2|3|4|5|6")
        .to_csv();
    let mut data = String::new();
    for (index, line) in items.lines().enumerate() {
        let get_degree =
            |offset: usize| [1, 2, 2, 4, 5, 6, 6, 6, 8, 8, 8, 3, 2][(index * offset) % 13];
        let smoke = if index % 3 == 0 { 1 + index / 3 % 9 } else { 1 };
        let father = if index % 100 == 0 { 7 } else { get_degree(5) };
        data += &match index {
            0 => format!("mother,father,exer,smoke,{line}\n"),
            _ => format!(
                "{},{father},{},{smoke},{line}\n",
                get_degree(1),
                1 + index % 6
            ),
        };
    }
    let (plan, results) = plan_and_run(data, &[]);
    assert_has(&plan, &["active = [\"q_1:q_8\"]"]);
    assert_lacks(&plan, &["\"blank\""]);
    assert!(
        !results["warnings"]
            .to_string()
            .contains("possible_missing_code")
    );
}

#[test]
fn gives_the_true_reason_for_codes_attention_checks_and_numbers_with_symbols() {
    let mut data = "x1,x2,x3,Sample Number,cnum,cds,gdp,lead,Select 4 to show you are paying \
                    attention\n"
        .to_owned();
    for row in 0..40_u64 {
        let lead = if row % 8 == 0 {
            "<0.5".to_owned()
        } else {
            format!("{row}.5")
        };
        let measurements = format!("{}.5,{}.5,{}.5", row * 7 % 31, row * 11 % 37, row * 5 % 23);
        let codes = format!(
            "{},{},{}",
            1 + row % 25,
            1 + row * 7 % 20,
            19_647_336_097_927 + row * 7919 % 1000
        );
        data += &format!(
            "{measurements},{codes},\"${},005\",{lead},{}\n",
            10 + row,
            4 - row % 9 / 8
        );
    }
    let plan = write_plan(data).replace("\n# ", " ");
    assert_has(
        &plan,
        &[
            "active = [\"x1:x3\"]",
            "further ids: `Sample Number:cds`",
            "attention checks: `q9`",
        ],
    );
    assert_has(&plan, &["numeric apart from text", "`gdp` and `lead`"]);
}
