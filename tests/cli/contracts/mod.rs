//! Invariants that hold for every kind of analysis, both when it is fitted and when a `saved_model`
//! is applied.

mod cases;
mod survey;

use std::collections::{BTreeMap, BTreeSet};

use cases::{CASES, Case};
use serde_json::Value;
use survey::Survey;

use crate::support::{
    PATH_DEPENDENT_STATISTICS, Project, assert_close, assert_table, collect_strings,
    list_warning_codes, remove_null_columns,
};

/// Leaves room for the iterative estimators' convergence criteria.
const TOLERANCE: f64 = 1e-6;

/// Score files have eight decimals.
const SCORE_TOLERANCE: f64 = 1e-7;

const SURVEY_SEED: u64 = 1;
const BASELINE_SEED: u64 = 2;

/// The results of each analysis by name, with its score file under `tables.scores`.
type Analyses = BTreeMap<String, Value>;

fn format_analysis(name: &str, kind: &str, keys: &str) -> String {
    format!("[[analysis]]\nname = \"{name}\"\nkind = \"{kind}\"\nsave_scores = true\n{keys}\n")
}

/// Formats every case, with the `orientation`th of its `orientations`.
fn format_fits(orientation: usize) -> String {
    let format_fit = |case: &Case| {
        let keys = format!(
            "save_model = true\n{}\n{}",
            case.keys, case.orientations[orientation]
        );
        format_analysis(case.name, case.kind, &keys)
    };
    CASES.iter().map(format_fit).collect()
}

/// Formats an analysis `<name>-wave` for each of `cases`, which applies its model in `models/`.
fn format_waves<'a>(cases: impl IntoIterator<Item = &'a Case>) -> String {
    let format_wave = |Case { name, kind, .. }: &Case| {
        format_analysis(
            &format!("{name}-wave"),
            kind,
            &format!("saved_model = \"models/{name}.model.json\""),
        )
    };
    cases.into_iter().map(format_wave).collect()
}

/// Runs `analyses` on `survey` into `output_directory`. `data_keys` are further keys of `[data]`.
#[track_caller]
fn run_plan(
    project: &Project,
    survey: &Survey,
    data_keys: &str,
    analyses: &str,
    output_directory: &str,
) {
    let plan = format!(
        "[data]\npath = \"survey.csv\"\nid = \"id\"\n{data_keys}\n{analyses}[report]\nformats = \
         []\n"
    );
    project
        .write("survey.csv", survey.to_csv())
        .write("plan.toml", plan);
    project
        .build_command(&["run", "plan.toml", "--out", output_directory])
        .assert()
        .success();
}

#[track_caller]
fn run_analyses(project: &Project, survey: &Survey, data_keys: &str, analyses: &str) -> Analyses {
    run_plan(project, survey, data_keys, analyses, "out");
    let mut results: Value = serde_json::from_str(&project.read("out/results.json")).unwrap();
    let mut analyses: Analyses = serde_json::from_value(results["analyses"].take()).unwrap();
    for (name, analysis) in &mut analyses {
        analysis["tables"]["scores"] = project.read_scores(name);
        let null_keys = CASES
            .iter()
            .find(|case| case.name == name)
            .map_or(&[][..], |case| case.null_keys);
        let statistics = analysis["statistics"].as_object_mut().unwrap();
        statistics.retain(|key, value| !(value.is_null() && null_keys.contains(&key.as_str())));
        for table in analysis["tables"].as_object_mut().unwrap().values_mut() {
            remove_null_columns(table, null_keys);
        }
    }
    analyses
}

/// Runs every case and its wave on two surveys, each with its keys of `[data]`. The waves' models
/// are of a third.
fn run_on_both_surveys(inputs: [(&Survey, &str); 2]) -> [Analyses; 2] {
    let project = Project::with_files(&[]);
    run_plan(
        &project,
        &Survey::generate(BASELINE_SEED),
        "",
        &format_fits(0),
        "models",
    );
    inputs.map(|(survey, data_keys)| {
        run_analyses(
            &project,
            survey,
            data_keys,
            &(format_fits(0) + &format_waves(CASES)),
        )
    })
}

fn collect_keys(object: &Value) -> BTreeSet<&String> {
    object.as_object().unwrap().keys().collect()
}

/// Asserts that two runs have the same warnings, statistics, tables and scores, with labels in any
/// order.
fn assert_same_results([expected, actual]: &[Analyses; 2]) {
    assert_eq!([expected.len(), actual.len()], [2 * CASES.len(); 2]);
    for (name, expected) in expected {
        let actual = &actual[name];
        assert_eq!(
            BTreeSet::from_iter(list_warning_codes(actual)),
            BTreeSet::from_iter(list_warning_codes(expected)),
            "{name}: warnings"
        );
        for part in ["statistics", "tables"] {
            assert_eq!(
                collect_keys(&actual[part]),
                collect_keys(&expected[part]),
                "{name}: {part}"
            );
        }
        for (key, value) in expected["statistics"].as_object().unwrap() {
            if PATH_DEPENDENT_STATISTICS.contains(&key.as_str()) {
                continue;
            }
            let [actual, expected] =
                [&actual["statistics"][key], value].map(|value| value.as_f64().unwrap_or(f64::NAN));
            assert_close(&format!("{name}: {key}"), actual, expected, TOLERANCE);
        }
        for (key, table) in expected["tables"].as_object().unwrap() {
            assert_same_table(
                &format!("{name}: {key}"),
                &actual["tables"][key],
                table,
                TOLERANCE,
            );
        }
    }
}

#[track_caller]
fn assert_same_table(name: &str, actual: &Value, expected: &Value, tolerance: f64) {
    for side in ["rows", "columns"] {
        assert_eq!(
            BTreeSet::from_iter(collect_strings(&actual[side])),
            BTreeSet::from_iter(collect_strings(&expected[side])),
            "{name}"
        );
    }
    assert_table(name, actual, expected, tolerance);
}

/// Inserts the values that any `kind` key under `schema` allows.
fn collect_kinds(schema: &Value, kinds: &mut BTreeSet<String>) {
    let kind_schema = &schema["properties"]["kind"];
    let alternatives = ["oneOf", "anyOf"]
        .iter()
        .filter_map(|key| kind_schema[key].as_array())
        .flatten();
    for alternative in alternatives.chain([kind_schema]) {
        let values = alternative["enum"]
            .as_array()
            .into_iter()
            .flatten()
            .chain([&alternative["const"]]);
        kinds.extend(values.filter_map(Value::as_str).map(str::to_owned));
    }
    let entries = schema
        .as_object()
        .into_iter()
        .flat_map(|object| object.values());
    for child in entries.chain(schema.as_array().into_iter().flatten()) {
        collect_kinds(child, kinds);
    }
}

#[test]
fn every_kind_in_the_plan_schema_has_a_case() {
    let assertion = Project::with_files(&[])
        .build_command(&["schema", "plan"])
        .assert()
        .success();
    let mut schema_kinds = BTreeSet::new();
    collect_kinds(
        &serde_json::from_slice(&assertion.get_output().stdout).unwrap(),
        &mut schema_kinds,
    );
    assert!(schema_kinds.remove("sem"), "`sem` is an alias of `cfa`");
    let case_kinds = BTreeSet::from_iter(CASES.iter().map(|case| case.kind.to_owned()));
    assert_eq!(
        case_kinds, schema_kinds,
        "add an entry to tests/cli/contracts/cases.rs"
    );
}

#[test]
fn counts_equal_repeated_rows() {
    let get_count = |row_index: usize| 1 + row_index % 3;
    let survey = Survey::generate(SURVEY_SEED);
    let counted = survey.with_column("times", |row_index| get_count(row_index) as f64);
    let mut repeated = survey.clone();
    // Rows that share an id would get cluster-robust standard errors, so each copy has an id of its
    // own.
    for (row_index, row) in survey.rows.iter().enumerate() {
        for copy in 1..get_count(row_index) {
            repeated
                .rows
                .push([&[format!("{}-{copy}", row[0])], &row[1..]].concat());
        }
    }
    let mut results = run_on_both_surveys([(&counted, "count = \"times\""), (&repeated, "")]);
    for analysis in results[1].values_mut() {
        for key in ["rows", "values"] {
            analysis["tables"]["scores"][key]
                .as_array_mut()
                .unwrap()
                .truncate(survey.rows.len());
        }
    }
    assert_same_results(&results);
}

#[test]
fn row_order_changes_nothing() {
    let survey = Survey::generate(SURVEY_SEED);
    let mut reordered = survey.clone();
    // Sorting by a column changes each row's neighbours, which reversal would not.
    reordered
        .rows
        .sort_by(|first, second| second[2].cmp(&first[2]));
    assert_same_results(&run_on_both_surveys([(&survey, ""), (&reordered, "")]));
}

#[test]
fn column_order_changes_nothing() {
    let survey = Survey::generate(SURVEY_SEED);
    let mut reordered = survey.clone();
    for cells in reordered.rows.iter_mut().chain([&mut reordered.header]) {
        cells.reverse();
    }
    assert_same_results(&run_on_both_surveys([(&survey, ""), (&reordered, "")]));
}

fn generate_weighted_survey(scale: f64) -> Survey {
    Survey::generate(SURVEY_SEED)
        .with_column("weight", |row_index| scale * (2 + row_index % 5) as f64)
}

#[test]
fn weight_scale_changes_nothing() {
    let surveys = [0.000_37, 41_000.0].map(generate_weighted_survey);
    assert_same_results(&run_on_both_surveys(
        surveys
            .each_ref()
            .map(|survey| (survey, "weight = \"weight\"")),
    ));
}

#[test]
fn flipped_axis_is_no_difference() {
    let project = Project::with_files(&[]);
    for (orientation, output_directory) in ["old", "new"].into_iter().enumerate() {
        run_plan(
            &project,
            &Survey::generate(BASELINE_SEED),
            "",
            &format_fits(orientation),
            "models",
        );
        let analyses = format_fits(orientation) + &format_waves(CASES);
        run_plan(
            &project,
            &Survey::generate(SURVEY_SEED),
            "",
            &analyses,
            output_directory,
        );
    }
    let output = project
        .build_command(&["diff", "old", "new", "--format", "json"])
        .output()
        .unwrap();
    let comparison: Value = serde_json::from_slice(&output.stdout).unwrap();
    let changes = comparison["analyses"].as_array().unwrap();
    assert_eq!(changes.len(), 2 * CASES.len());
    for change in changes {
        assert_eq!(change["fate"], "same", "{change}");
        let is_reoriented = |pair: &Value| {
            if change["kind"] == "cluster" {
                pair["old"] != pair["new"]
            } else {
                pair["flipped"] == true
            }
        };
        assert!(
            change["axes"].as_array().unwrap().iter().any(is_reoriented),
            "`orientations` flip no axis: {change}"
        );
    }
    assert!(
        output.status.success() && comparison["differs"] == false,
        "{comparison}"
    );
}

#[test]
fn saved_model_reproduces_the_scores_of_its_fit() {
    let survey = generate_weighted_survey(1.0);
    for data_keys in ["", "weight = \"weight\""] {
        let project = Project::with_files(&[]);
        let fits = run_analyses(&project, &survey, data_keys, &format_fits(0));
        for Case { name, .. } in CASES {
            let model_path = format!("models/{name}.model.json");
            project.write(&model_path, project.read(&format!("out/{name}.model.json")));
        }
        let waves = run_analyses(&project, &survey, data_keys, &format_waves(CASES));
        for Case { name, .. } in CASES {
            let (model_path, score_path) = (
                format!("models/{name}.model.json"),
                format!("out/scores/{name}-new.csv"),
            );
            project
                .build_command(&["score", &model_path, "survey.csv", "--out", &score_path])
                .assert()
                .success();
            let expected = &fits[*name]["tables"]["scores"];
            let wave_scores = &waves[&format!("{name}-wave")]["tables"]["scores"];
            assert_same_table(
                &format!("{name}: `score`"),
                &project.read_scores(&format!("{name}-new")),
                expected,
                SCORE_TOLERANCE,
            );
            assert_same_table(
                &format!("{name}: `saved_model`"),
                wave_scores,
                expected,
                SCORE_TOLERANCE,
            );
        }
    }
}
