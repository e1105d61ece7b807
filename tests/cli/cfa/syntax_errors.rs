//! The errors in `model`, and their locations in the plan.

use serde_json::Value;

use super::{build_plan, create_holzinger_project, create_survey_project};
use crate::support::Project;

/// Asserts that the first error points to the `@@` in `plan`, and has `phrase`.
#[track_caller]
fn assert_error_at_marker(project: &Project, file: &str, plan: &str, phrase: &str) {
    let (before, after) = plan.split_once("@@").unwrap();
    project.write(file, format!("{before}{after}"));
    let assertion = project
        .build_command(&["run", file, "--message-format", "json"])
        .assert()
        .code(2);
    let output = assertion.get_output();
    let printed = String::from_utf8([&output.stdout[..], &output.stderr[..]].concat()).unwrap();
    let mut messages = printed
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let error = messages
        .find(|message| message["level"] == "error")
        .unwrap();
    let text = format!(
        "{}: {}",
        error["message"].as_str().unwrap(),
        error["help"].as_str().unwrap()
    );
    assert!(
        text.contains(phrase),
        "no {phrase:?} in {text:?} for:\n{plan}"
    );
    let expected = [
        before.matches('\n').count() + 1,
        before.rsplit('\n').next().unwrap().chars().count() + 1,
    ];
    let actual = ["line", "column"].map(|key| error["place"][key].as_u64().unwrap() as usize);
    assert_eq!(actual, expected, "{text} for:\n{plan}");
}

/// Each case is a model with `@@` at its error, and a phrase of that error.
#[track_caller]
fn assert_models_rejected(project: &Project, file: &str, keys: &str, cases: &[(&str, &str)]) {
    for (model, phrase) in cases {
        let plan = build_plan(file, "", &format!("model = '''\n{model}\n'''\n{keys}"));
        assert_error_at_marker(project, "plan.toml", &plan, phrase);
    }
}

#[track_caller]
fn assert_holzinger_models_rejected(cases: &[(&str, &str)]) {
    assert_models_rejected(&create_holzinger_project(), "holzinger.csv", "", cases);
}

#[test]
fn errors_point_into_every_style_of_string() {
    let project = create_holzinger_project();
    let toml_plans = [
        "'é =~ x1 + x2 + @@xx3'",
        r#""\u00e9 =~ x1 + \"n\"*x2 # \\ x\n\tn =~ x4 + @@xx3""#,
        "\"\"\"\né =~ x1 + \\\n   x2 # xx3\n\n  g =~ @@xx3\n\"\"\"",
        "'''\né =~ x1 + 'a'*x2 # \\n\n  g =~ @@xx3'''",
    ]
    .map(|value| {
        (
            "plan.toml",
            build_plan("holzinger.csv", "", &format!("model = {value}")),
        )
    });
    let yaml_plans = [
        "é =~ x1 + x2 + @@xx3",
        "| # é =~ x1 + x2; g =~ xx3\n      é =~ x1 + x2\n\n        g =~ @@xx3",
        ">-\n      é =~ x1 + x2 # comment\n      g =~ @@xx3",
        "'\n      é =~ x1 + ''a''*x2\n      g =~ @@xx3'",
        r#""\xe9 =~ x1 + x2\nn =~ @@xx3""#,
    ]
    .map(|value| ("plan.yaml", format!("data: {{ path: holzinger.csv }}\nanalysis:\n  - name: a\n    kind: sem\n    model: {value}\n")));
    for (file, plan) in toml_plans.into_iter().chain(yaml_plans) {
        for line_ending in ["\n", "\r\n"] {
            assert_error_at_marker(
                &project,
                file,
                &plan.replace('\n', line_ending),
                "did you mean `x3`?",
            );
        }
    }
}

#[test]
fn rejects_malformed_statements() {
    assert_holzinger_models_rejected(&[
        ("f =~ x1 + x2 @@x3", "join terms with `+`"),
        ("f =~ x1@@, x2", "join terms with `+`"),
        ("f =~ x1@@-x3", "no ranges"),
        ("f =~ x1 + x2\n@@x3 + x4", "no operator"),
        ("f =~ x1 + x2 +\ng @@=~ x3", "does not end in `+`"),
        ("f =~ x1 @@+", "after `+`"),
        ("f =~ x1 + c@@(a, b*x2", "not closed"),
        ("f =~ x1 + @@\"a*x2", "quote is not closed"),
        ("x1 ~ x2*@@0.5", "precedes its variable"),
        ("x1 ~ @@2", "fixes an intercept"),
        ("x1 ~ -@@a*x2", "`b == -a`"),
        ("x1 ~ @@(1/0)*x2", "not a finite number"),
        ("x1 ~ @@strat(1)*x2", "did you mean `start`?"),
        ("@@a*x1 ~ x2", "left side"),
        ("x1 ~ @@x1", "both sides"),
        ("x1 | @@t0", "not a threshold"),
        ("x1 ~*~ @@x2", "scale of one"),
        ("x1 ~ 1*x2 + @@2*x2", "two different values"),
        ("x1 ~~ a*x2; x2 ~~ @@b*x1", "two different labels"),
        (
            "efa('a')*f + efa('a')*g =~ x1; @@efa('b')*f =~ x2",
            "two `efa()` blocks",
        ),
        (
            "visual =~ x1 + x2 + x3\nx4 ~ @@visaul",
            "did you mean the factor `visual`?",
        ),
        ("x1 ~ x2 + equal('x1~x22')*@@x3", "did you mean `x1~x2`?"),
    ]);
}

#[test]
fn rejects_unsupported_and_foreign_syntax() {
    assert_holzinger_models_rejected(&[
        ("f @@<~ x1 + x2", "composites"),
        ("x1 @@|~ x2", "not supported"),
        ("@@level: 1\nx1 ~ x2", "multilevel"),
        ("@@group: 1\nx1 ~ x2", "`group:` blocks are not supported"),
        ("x1 ~ x2@@:x3", "interactions"),
        ("x1 ~ x2 + x3 + x2*@@x3", "interaction"),
        ("x1 ~ @@rv('s')*x2", "not supported"),
        ("x1 ~ @@prior('dnorm(0,1)')*x2", "not supported"),
        ("f @@BY x1-x3;", "Mplus"),
        ("x1 @@on x2 x3;", "Mplus"),
        ("x1 ~ x2\n@@[x1];", "Mplus"),
        ("@@m <- 'x1 ~ x2'\nfit <- sem(m, data)", "R code"),
        ("x1 ~ a*x2; a == @@.p2.", "positional labels"),
    ]);
}

#[test]
fn rejects_invalid_expressions() {
    assert_holzinger_models_rejected(&[
        ("x1 ~ slope*x2\nd := 2 * @@slpoe", "did you mean `slope`?"),
        ("x1 ~ a*x2\nd := @@x2", "labels, not variables"),
        ("x1 ~ a*x2\nd := @@sqr(a)", "did you mean `sqrt`?"),
        ("x1 ~ a*x2\nd := @@log(a, 2)", "takes 1 argument"),
        ("x1 ~ a*x2\nd := a + @@d", "circular"),
        ("x1 ~ a*x2\n@@a := 2", "already the label"),
        ("x1 ~ a*x2\nd := a\n@@d := 2", "defined twice"),
        ("x1 ~ a*x2\n@@1 == 2", "does not relate a parameter"),
        ("x1 ~ a*x2\n0 < a @@< 1", "one operator"),
    ]);
}

#[test]
fn errors_of_identification_and_constraints_name_the_parameters() {
    assert_holzinger_models_rejected(&[
        ("f =~ NA*@@x1 + x2 + x3 + x4", "`f ~~ 1*f`"),
        ("f =~ x1 + x2 + x3 + x4\nf ~ @@1", "the mean of `f`"),
        (
            "f =~ x1 + @@x2 + x3\nx2 ~~ x3",
            "the residual covariance of `x2` with `x3`",
        ),
        (
            "x1 ~ a*@@x2\na > 1\na < 0",
            "`x1 ~ x2` has the lower bound 1",
        ),
        (
            "f =~ a*@@x1 + x2 + x3\na > 2",
            "`f =~ x1` is fixed at 1, which is outside",
        ),
        ("f =~ a*x1 + 2*a*@@x2 + x3", "`f =~ x2` is fixed at 2"),
        ("x1 ~ x2; x1 ~~ -1*@@x1", "cannot be negative"),
        ("f =~ a*x1 + x2 + x3\n@@a == 2", "`a == 2`"),
        (
            "x1 ~ a*x2 + b*x3\n@@a + b == 1\na + b == 2",
            "`x2` and `x3` on `x1`",
        ),
    ]);
}

#[test]
fn rejects_statements_that_the_data_or_the_keys_contradict() {
    assert_holzinger_models_rejected(&[
        ("x1 ~ @@c(a, b)*x2", "no `group`"),
        ("x1 ~ x2; x1 | @@t1", "wlsmv"),
    ]);
    assert_models_rejected(
        &create_holzinger_project(),
        "holzinger.csv",
        "group = 'school'",
        &[
            (
                "x1 ~ @@c(a, b, d)*x2",
                "`school=Grant-White` and `school=Pasteur`, in that order",
            ),
            ("x1 ~ c(a, b)*x2 + @@c(1, 2, 3)*x3", "an earlier one has 2"),
        ],
    );
    assert_models_rejected(
        &create_survey_project(),
        "cfa-survey.csv",
        "method = 'wlsmv'",
        &[
            ("f =~ tN1 + tN2 + tN3; tN1 | @@t3", "`tN1` has 3 levels"),
            ("f =~ tN1 + tN2 + tN3; tN1 ~~ 1*@@tN1", "\"theta\""),
            ("f =~ tN1 + tN2 + tN3; f | @@t1", "`f` is a factor"),
        ],
    );
    let project = create_holzinger_project();
    for (keys, phrase) in [
        (
            "factors = { @@f = ['x1:x3'] }",
            "cannot be combined with `model`",
        ),
        (
            "identification = @@'marker'",
            "no effect in a model without factors",
        ),
        ("parameterization = @@'theta'", "no effect unless"),
    ] {
        let plan = build_plan("holzinger.csv", "", &format!("model = 'x1 ~ x2'\n{keys}"));
        assert_error_at_marker(&project, "plan.toml", &plan, phrase);
    }
}

#[test]
fn rejects_models_past_the_limits() {
    let project = create_holzinger_project();
    let doubling = String::from_iter((1..30).map(|i| format!("d{i} := d{0} + d{0}\n", i - 1)));
    let side = ["x1"; 400].join("+");
    for (model, phrase) in [
        (
            format!("d := {}a", "(".repeat(50_000)),
            "32 levels of nesting",
        ),
        (format!("d := {}", ["a"; 1001].join("+")), "1,000 operands"),
        (
            format!("d0 := a\n{doubling}"),
            "with its definitions substituted",
        ),
        (format!("{side} ~~ {side}"), "100,000 terms"),
        ("a > 0\n".repeat(1001), "1,000 definitions and constraints"),
    ] {
        let plan = build_plan(
            "holzinger.csv",
            "",
            &format!("model = '''x1 ~ a*x2\n{model}'''"),
        );
        project.assert_rejected(&plan, &["[limit]", phrase]);
    }
}

#[test]
fn common_mistakes_get_their_correction() {
    assert_holzinger_models_rejected(&[
        ("x1 ~ a*x2 + b*x3\ntotal @@= a + b", "with `:=`"),
        ("x1 ~ b*x2 + @@c'*x3", "`c_prime`"),
        ("@@visual ~ x1 + x2 + x3", "after `=~`"),
        ("@@agey ~ x1 + x2", "did you mean `ageyr`"),
    ]);
}

#[test]
fn lavaan_arguments_point_to_their_keys() {
    let project = create_holzinger_project();
    for (keys, phrase) in [
        ("@@std.lv = true", "`identification`"),
        ("@@group.equal = ['loadings']", "`group_equal`"),
        ("@@group.partial = ['x1 ~1']", "`partial`"),
        (
            "group = 'sex'\n@@group.equal = ['loadings']",
            "`group_equal`",
        ),
        ("@@meanstructure = true", "`x ~ 1`"),
        ("@@se = 'robust'", "`method`"),
    ] {
        let plan = build_plan("holzinger.csv", "", &format!("model = 'x1 ~ x2'\n{keys}"));
        assert_error_at_marker(&project, "plan.toml", &plan, phrase);
    }
}
