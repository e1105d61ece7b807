//! The diagnosis of a rejected step, `partial`, and the validation of `group_equal`.

use serde_json::Value;

use super::{
    ABILITIES, assert_report, build_plan, convert_to_rating, create_holzinger_project, draw_items,
    simulate_project,
};
use crate::support::{Project, assert_close, collect_strings, get_cell, list_warning_codes};

const ONE_FACTOR: &str = "factors = { f0 = [\"a:f\"] }\ngroup = \"g\"";

fn build_school_plan(keys: &str) -> String {
    build_plan(
        "holzinger.csv",
        "",
        &format!("{ABILITIES}\ngroup = \"school\"\n{keys}"),
    )
}

fn run_analysis(project: &Project, plan: &str) -> Value {
    project.run_plan(plan)["analyses"]["a"].take()
}

/// Six items in two groups. `distort` changes the second group's items.
fn simulate_distortion(distort: fn(&mut [f64]), convert: fn(f64) -> f64) -> Project {
    simulate_project("a,b,c,d,e,f,g", 1600, |index, draw_normal| {
        let mut items = draw_items(6, draw_normal);
        if index % 2 == 1 {
            distort(&mut items);
        }
        (items.into_iter().map(convert).chain([(index % 2) as f64])).collect()
    })
}

fn assert_same_steps(actual: &Value, expected: &Value, steps: &[&str]) {
    for step in steps {
        for column in ["chi_square", "df"] {
            let [actual, expected] = [actual, expected]
                .map(|analysis| get_cell(&analysis["tables"]["invariance"], step, column));
            assert_close(&format!("{step} {column}"), actual, expected, 1e-6);
        }
    }
}

#[test]
fn suggested_line_makes_the_step_hold_and_matches_the_search() {
    const LINE: &str = r#"partial = ["x3 ~1", "x7 ~1"]"#;
    let project = create_holzinger_project();
    project.run_plan(&build_school_plan(""));
    let expected = [
        "depart most from scalar invariance: `x3` and `x7`",
        "The step then holds (Δχ²(4) = 5.38",
        LINE,
    ];
    assert_report(
        &project,
        &expected,
        &["partial scalar", "latent means differ"],
    );

    let stated = run_analysis(&project, &build_school_plan(LINE));
    assert!(!list_warning_codes(&stated).contains(&"not_invariant"));
    let expected = [
        "partial invariance across `school` holds up to the scalar step",
        "but not the items' sums",
        "from the partial scalar model",
        "Scalar (partial)",
        "Byrne",
        "differ from those of `school=Grant-White`: `textual` in `school=Pasteur`, by −0.6",
    ];
    let unexpected = [
        "Metric (partial)",
        "should not be interpreted",
        "exploratory search",
    ];
    assert_report(&project, &expected, &unexpected);

    let searched = run_analysis(&project, &build_school_plan("partial = \"auto\""));
    assert_same_steps(&searched, &stated, &["configural", "metric", "scalar"]);
    assert!(list_warning_codes(&searched).contains(&"exploratory_invariance"));
    assert_report(&project, &["exploratory search", "are exploratory"], &[]);
}

#[test]
fn finds_two_shifted_intercepts_of_one_factor() {
    let distort = |items: &mut [f64]| {
        items[1] += 0.5;
        items[4] += 0.4;
    };
    let project = simulate_distortion(distort, |value| value);
    let keys = format!("{ONE_FACTOR}\npartial = \"auto\"");
    let analysis = run_analysis(&project, &build_plan("d.csv", "", &keys));
    let freed = &analysis["tables"]["partial_parameters"];
    assert_eq!(collect_strings(&freed["rows"]), ["b ~1", "e ~1"]);
    // The items have unit variances, and the factor means are equal.
    assert_close(
        "effect size",
        get_cell(freed, "b ~1", "effect_size"),
        0.5,
        0.1,
    );
    let mean = get_cell(&analysis["tables"]["factor_means"], "f0, g=1", "estimate");
    assert_close("factor mean", mean, 0.0, 0.12);
}

#[test]
fn marker_is_tested_like_any_other_item() {
    let project = simulate_distortion(|items| items[0] *= 1.5, |value| value);
    let [variance, marker] = ["variance", "marker"].map(|identification| {
        let keys = format!("{ONE_FACTOR}\nidentification = \"{identification}\"");
        let analysis = run_analysis(&project, &build_plan("d.csv", "", &keys));
        assert_report(&project, &[r#"partial = ["f0 =~ a""#], &[]);
        analysis
    });
    for item in ["a", "b", "f"] {
        let [actual, expected] = [&marker, &variance].map(|analysis| {
            let tests = &analysis["tables"]["invariance_parameters"];
            get_cell(tests, &format!("f0 =~ {item}"), "chi_square")
        });
        assert_close(item, actual, expected, 1e-5);
    }
}

#[test]
fn search_keeps_two_invariant_items() {
    let distort = |items: &mut [f64]| {
        for (index, item) in items.iter_mut().enumerate() {
            *item += 0.4 * index as f64;
        }
    };
    let project = simulate_distortion(distort, |value| value);
    let keys = format!("{ONE_FACTOR}\npartial = \"auto\"");
    let analysis = run_analysis(&project, &build_plan("d.csv", "", &keys));
    assert_eq!(
        collect_strings(&analysis["tables"]["partial_parameters"]["rows"]).len(),
        4
    );
    assert!(list_warning_codes(&analysis).contains(&"not_invariant"));
    let expected = [
        "keeps two invariant items",
        "but not their means",
        "should not be interpreted",
    ];
    assert_report(&project, &expected, &["partial invariance across"]);
}

#[test]
fn shifted_ordinal_item_shows_its_thresholds_and_can_be_freed() {
    let project = simulate_distortion(|items| items[2] += 0.5, convert_to_rating);
    let keys = format!("{ONE_FACTOR}\nmethod = \"wlsmv\"");
    project.run_plan(&build_plan("d.csv", "", &keys));
    let expected = [
        r#"partial = ["c ~1"]"#,
        "t3",
        "moves all its thresholds",
        "robust CFI",
    ];
    assert_report(&project, &expected, &[]);

    let analysis = run_analysis(
        &project,
        &build_plan("d.csv", "", &format!("{keys}\npartial = \"c\"")),
    );
    let freed = collect_strings(&analysis["tables"]["partial_parameters"]["rows"]);
    assert_eq!(freed, ["f0 =~ c", "c | t1", "c | t2", "c | t3"]);
    assert!(!list_warning_codes(&analysis).contains(&"not_invariant"));
}

#[test]
fn steps_do_not_depend_on_how_the_factor_is_identified() {
    let project = simulate_distortion(|items| items[3] += 0.3, |value| value);
    let run_model = |model: &str| {
        let keys = format!("model = \"{model}\"\ngroup = \"g\"\npartial = [\"d ~ 1\"]");
        run_analysis(&project, &build_plan("d.csv", "", &keys))
    };
    let expected = run_model("f1 =~ a + b + c + d");
    for model in [
        "f1 =~ NA*a + b + c + d; f1 ~~ 1*f1; f1 ~ 0*1",
        "f1 =~ d + a + b + c; d ~ 0*1; f1 ~ 1",
        "f1 =~ NA*a + l1*a + l2*b + l3*c + l4*d; l1 + l2 + l3 + l4 == 4",
    ] {
        let steps = ["configural", "metric", "scalar", "strict"];
        assert_same_steps(&run_model(model), &expected, &steps);
    }
}

#[test]
fn binary_steps_do_not_depend_on_the_identification_or_the_parameterization() {
    // Equal cut points would not separate the factor's mean from its variance.
    let project = simulate_project("a,b,c,d,e,f,g", 1600, |index, draw_normal| {
        let items = draw_items(6, draw_normal).into_iter();
        let cuts = [-1.0, -0.7, -0.4, 0.4, 0.7, 1.0];
        let answers = items.zip(cuts).map(|(item, cut)| f64::from(item > cut));
        answers.chain([(index % 2) as f64]).collect()
    });
    let run_keys = |keys: &str| {
        let keys = format!("{ONE_FACTOR}\nmethod = \"wlsmv\"\n{keys}");
        run_analysis(&project, &build_plan("d.csv", "", &keys))
    };
    let actual = run_keys("identification = \"marker\"\nparameterization = \"theta\"");
    assert_same_steps(
        &actual,
        &run_keys(""),
        &["thresholds", "metric", "scalar", "strict"],
    );
}

#[test]
fn one_invariant_item_is_reported_as_an_assumption() {
    let project = simulate_distortion(|_| {}, |value| value);
    let keys = "factors = { f1 = [\"a:c\"] }\ngroup = \"g\"\npartial = [\"a~1\", \"b~1\"]";
    project.run_plan(&build_plan("d.csv", "", keys));
    assert_report(
        &project,
        &["the comparison of `f1` rests on an assumption"],
        &[],
    );
}

#[test]
fn rejects_unknown_and_ineffective_entries() {
    let project = create_holzinger_project();
    for (keys, expected) in [
        (r#"partial = ["x33 ~1"]"#, "no variable `x33`"),
        (
            r#"partial = ["visual =~ x4"]"#,
            "no parameter `visual =~ x4`",
        ),
        (r#"partial = ["x1 | t1"]"#, "no parameter `x1 | t1`"),
        (r#"partial = ["x1 ~~ x2"]"#, "no parameter `x1 ~~ x2`"),
        (r#"partial = ["visual ~~ speed"]"#, "is not held equal"),
        (
            r#"partial = ["x3", "x3 ~1"]"#,
            "an earlier entry already frees it",
        ),
        (
            r#"partial = ["x1", "x2", "x3"]"#,
            "leaves `visual` too few invariant items",
        ),
        (
            "group_equal = [\"loadings\"]\npartial = [\"x3 ~1\"]",
            "is not held equal",
        ),
        (
            "group_equal = [\"loadings\"]\npartial = \"auto\"",
            "replaces by one model",
        ),
        ("group_equal = [\"thresholds\"]", "has no such parameter"),
    ] {
        project.assert_rejected(&build_school_plan(keys), &[expected, "plan.toml:"]);
    }
    for (keys, expected) in [
        (
            format!("{ABILITIES}\npartial = [\"x3\"]"),
            "without `group` or `occasions`",
        ),
        (format!("{ABILITIES}\ngroup_equal = []"), "needs `group`"),
        (
            "model = \"f =~ x1 + a*x2 + a*x3\"\ngroup = \"school\"\npartial = [\"f =~ x2\"]"
                .to_owned(),
            "a label or a constraint",
        ),
    ] {
        project.assert_rejected(&build_plan("holzinger.csv", "", &keys), &[expected]);
    }
}

#[test]
fn cfi_criterion_drives_the_verdict_and_the_search() {
    let project = simulate_distortion(|items| items[1] += 0.17, |value| value);
    let run_keys = |keys: &str| {
        run_analysis(
            &project,
            &build_plan("d.csv", "", &format!("{ONE_FACTOR}\n{keys}")),
        )
    };
    assert_eq!(
        run_keys("")["statistics"]["scalar_invariance"].as_f64(),
        Some(0.0)
    );
    assert_report(&project, &["invariance_criterion"], &[]);
    let analysis = run_keys("invariance_criterion = \"cfi\"\npartial = \"auto\"");
    assert_eq!(
        analysis["statistics"]["scalar_invariance"].as_f64(),
        Some(1.0)
    );
    assert!(analysis["tables"].get("partial_parameters").is_none());
    assert_report(
        &project,
        &["By the change in CFI alone"],
        &["both criteria"],
    );
}

#[test]
fn cfi_criterion_detects_shifted_thresholds_by_the_scaled_index() {
    let project = simulate_distortion(|items| items[2] += 0.8, convert_to_rating);
    let keys = format!("{ONE_FACTOR}\nmethod = \"wlsmv\"\ninvariance_criterion = \"cfi\"");
    let analysis = run_analysis(&project, &build_plan("d.csv", "", &keys));
    let steps = &analysis["tables"]["invariance"];
    let expected =
        get_cell(steps, "scalar", "cfi_scaled") - get_cell(steps, "metric", "cfi_scaled");
    assert_close(
        "change",
        get_cell(steps, "scalar", "cfi_change"),
        expected,
        1e-8,
    );
    assert_report(
        &project,
        &["the change in scaled CFI first rejects the scalar step"],
        &[],
    );
}

#[test]
fn warns_if_group_values_depend_on_an_unstated_order() {
    const STEP: &str = "[[prepare]]\nstep = \"order_levels\"\ncolumns = [\"school\"]\nlevels = [\"Pasteur\", \"Grant-White\"]";
    let project = create_holzinger_project();
    let run_model = |steps: &str, modifier: &str| {
        let keys = format!("model = \"x1 ~ {modifier}*x2 + x3\"\ngroup = \"school\"");
        run_analysis(&project, &build_plan("holzinger.csv", steps, &keys))
    };
    assert!(list_warning_codes(&run_model("", "c(0, NA)")).contains(&"group_order"));
    assert_report(&project, &[STEP], &[]);
    let ordered = run_model(STEP, "c(0, NA)");
    assert_eq!(
        get_cell(
            &ordered["tables"]["parameters"],
            "x1 ~ x2 [Pasteur]",
            "estimate"
        ),
        0.0
    );
    for analysis in [ordered, run_model("", "c(a, b)"), run_model("", "c(a, a)")] {
        assert!(!list_warning_codes(&analysis).contains(&"group_order"));
    }
}
