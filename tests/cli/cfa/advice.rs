//! Each plan line that a message proposes is accepted in that context, and resolves the message.

use serde_json::Value;

use super::{
    assert_report, build_plan, convert_to_rating, create_holzinger_project, create_survey_project,
    draw_items, simulate_project,
};
use crate::support::{Project, list_warning_codes};

const FACTORS: &str = r#"factors = { f = ["a:e"] }"#;

/// Returns `keys` with each `key = value` line that `advice` quotes, in place of any line with the
/// same key.
#[track_caller]
fn apply_advice(keys: &str, advice: &str) -> String {
    let proposed: Vec<&str> = advice
        .split('`')
        .skip(1)
        .step_by(2)
        .filter(|code| code.contains(" = "))
        .collect();
    assert!(!proposed.is_empty(), "no plan line in: {advice}");
    let is_replaced = |line: &str| {
        proposed
            .iter()
            .any(|new| new.split(" = ").next() == line.split(" = ").next())
    };
    keys.lines()
        .filter(|line| !is_replaced(line))
        .chain(proposed.iter().copied())
        .collect::<Vec<_>>()
        .join("\n")
}

#[track_caller]
fn get_advice(results: &Value, code: &str) -> String {
    let mut warnings = results["analyses"]["a"]["warnings"]
        .as_array()
        .unwrap()
        .iter();
    warnings.find(|warning| warning["code"] == code).unwrap()["advice"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// Ratings in which each of the first `incomplete_count` of 400 rows lacks one answer.
fn simulate_incomplete_ratings(incomplete_count: usize) -> Project {
    simulate_project("a,b,c,d,e", 400, |index, draw_normal| {
        let mut row: Vec<f64> = draw_items(5, draw_normal)
            .into_iter()
            .map(convert_to_rating)
            .collect();
        if index < incomplete_count {
            row[index % 5] = f64::NAN;
        }
        row
    })
}

#[test]
fn help_for_too_few_complete_rows_is_accepted() {
    let project = simulate_incomplete_ratings(398);
    for method in ["ml", "mlr", "wlsmv"] {
        let keys = format!("{FACTORS}\nmethod = \"{method}\"");
        let message = project.assert_rejected(&build_plan("d.csv", "", &keys), &["2 can be used"]);
        project.run_plan(&build_plan("d.csv", "", &apply_advice(&keys, &message)));
    }
}

#[test]
fn advice_for_many_incomplete_rows_is_accepted() {
    let project = simulate_incomplete_ratings(120);
    for method in ["ml", "wlsmv"] {
        let keys = format!("{FACTORS}\nmethod = \"{method}\"");
        let advice = get_advice(
            &project.run_plan(&build_plan("d.csv", "", &keys)),
            "many_incomplete_rows",
        );
        assert!(advice.contains("keeps 120"), "{advice}");
        let results = project.run_plan(&build_plan("d.csv", "", &apply_advice(&keys, &advice)));
        assert_eq!(
            results["analyses"]["a"]["statistics"]["n"].as_f64(),
            Some(400.0)
        );
    }
}

#[test]
fn fiml_is_not_proposed_for_a_missing_group_or_predictor() {
    let project = simulate_project("a,b,c,d,e,g", 400, |index, draw_normal| {
        [
            draw_items(5, draw_normal),
            vec![if index < 120 {
                f64::NAN
            } else {
                (index % 2) as f64
            }],
        ]
        .concat()
    });
    project.run_plan(&build_plan(
        "d.csv",
        "",
        &format!("{FACTORS}\ngroup = \"g\""),
    ));
    let expected = [
        "excludes 120 people (30.0%)",
        "Respondents with no value of",
        "No answer was missing (n = 280)",
    ];
    assert_report(&project, &expected, &["fiml", "with a missing answer"]);

    project.run_plan(&build_plan(
        "d.csv",
        "",
        &format!("{FACTORS}\nregressions = {{ f = [\"g\"] }}"),
    ));
    assert_report(&project, &["Missing answers exclude 120 people"], &["fiml"]);
}

#[test]
fn wlsmv_is_proposed_only_where_it_is_accepted() {
    let project = create_survey_project();
    let keys = r#"factors = { N = ["bN*"] }"#;
    let get_ordinal_advice = |keys: &str| {
        get_advice(
            &project.run_plan(&build_plan("cfa-survey.csv", "", keys)),
            "ordinal_items",
        )
    };
    for keys in [keys, &format!("{keys}\nmissing = \"fiml\"")] {
        let advised = apply_advice(keys, &get_ordinal_advice(keys));
        let results = project.run_plan(&build_plan("cfa-survey.csv", "", &advised));
        assert!(!list_warning_codes(&results["analyses"]["a"]).contains(&"ordinal_items"));
    }

    let advice = get_ordinal_advice(r#"factors = { N = ["bN*"], C = ["bC1"] }"#);
    assert!(!advice.contains("method = "), "{advice}");
}

#[test]
fn help_for_an_invalid_model_is_accepted() {
    let cases = [
        r#"factors = { g = ["x1:x9"], textual = ["x4:x6"], speed = ["x7:x9"] }"#,
        "factors = { f = [\"x1:x4\"] }\nmethod = \"wlsmv\"",
        "factors = { f = [\"x1:x4\"] }\nmethod = \"wlsmv\"\nmissing = \"fiml\"",
        "regressions = { x1 = [\"x2\"] }\nmethod = \"wlsmv\"",
    ];
    let project = create_holzinger_project();
    for keys in cases {
        let message = project.assert_rejected(&build_plan("holzinger.csv", "", keys), &[]);
        project.run_plan(&build_plan(
            "holzinger.csv",
            "",
            &apply_advice(keys, &message),
        ));
    }
}

#[test]
fn advice_for_missing_predictors_keeps_their_rows() {
    let project = simulate_project("a,b,c,d,e,x,y,z", 200, |index, draw_normal| {
        let mut row = draw_items(8, draw_normal);
        for item in &mut row[..5] {
            *item = convert_to_rating(*item);
        }
        if index < 20 {
            row[5] = f64::NAN;
        }
        row
    });
    let run_keys =
        |keys: &str| project.run_plan(&(build_plan("d.csv", "", keys) + "[report]\nformats = []"));
    let assert_rows_kept = |old: &Value, keys: &str| {
        let new = run_keys(keys);
        let [old, new] = [old, &new].map(|results| &results["analyses"]["a"]["statistics"]);
        assert_eq!(
            [&old["n"], &new["n"]].map(Value::as_f64),
            [Some(180.0), Some(200.0)]
        );
        assert_eq!(old["df"], new["df"], "{keys}");
    };
    // `y` and `z` are already modelled, so `x` is the only exogenous variable.
    let keys = format!(
        "{FACTORS}\nmissing = 'fiml'\nregressions = {{ f = ['x:z'] }}\ncovariances = [['y', 'z']]"
    );
    let results = run_keys(&keys);
    assert_rows_kept(
        &results,
        &apply_advice(&keys, &get_advice(&results, "many_incomplete_rows")),
    );
    for options in ["missing = 'fiml'", "missing = 'pairwise'\nmethod = 'wlsmv'"] {
        let keys = format!(
            "{FACTORS}\n{options}\nregressions = {{ f = ['x:z'] }}\ncovariances = [['a', 'b']]"
        );
        let results = run_keys(&keys);
        assert_rows_kept(
            &results,
            &apply_advice(&keys, &get_advice(&results, "many_incomplete_rows")),
        );
        for (predictors, line) in [("x", "x ~~ x"), ("x + y + z", "x ~~ y + z; y ~~ z")] {
            let format_keys = |line| {
                format!("{options}\nmodel = 'f =~ a + b + c + d + e; f ~ {predictors}; {line}'")
            };
            let results = run_keys(&format_keys(""));
            let advice = get_advice(&results, "many_incomplete_rows");
            assert!(
                advice.contains(&format!("add `{line}` to `model`")),
                "{advice}"
            );
            assert_rows_kept(&results, &format_keys(line));
        }
    }
}
