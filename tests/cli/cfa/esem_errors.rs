//! The ESEM plans that are rejected.

use super::{ABILITIES, build_plan, create_holzinger_project};

const BLOCK: &str = "efa(\"a\")*f1 + efa(\"a\")*f2 =~ x1 + x2 + x3 + x4 + x5 + x6";

#[track_caller]
fn assert_keys_rejected(keys: &str, expected: &str) {
    create_holzinger_project()
        .write("plan.toml", build_plan("holzinger.csv", "", keys))
        .assert_file_rejected("plan.toml", &[expected]);
}

#[test]
fn rejects_statements_that_rotation_would_not_preserve() {
    for (statement, keys, expected) in [
        ("f1 ~ ageyr", "", "omits `f2 ~ ageyr`"),
        ("f2 ~ f1", "", "cannot predict each other"),
        ("f1 =~ 0*x4", "", "restricts `f1 =~ x4`"),
        ("f1 =~ a*x1 + a*x2", "", "restricts `f1 =~ x1`"),
        ("f1 ~~ 0*f2", "", "restricts `f1 ~~ f2`"),
        ("f1 ~~ f2", "orthogonal = true", "restricts `f1 ~~ f2`"),
        ("f1 ~~ NA*f1", "", "restricts `f1 ~~ f1`"),
        (
            "f1 ~ a*ageyr; f2 ~ ageyr; a > 0",
            "",
            "restricts `f1 ~ ageyr`",
        ),
        (
            "f1 ~ a*ageyr; f2 ~ b*ageyr; a == 2*b",
            "",
            "restricts `f1 ~ ageyr`",
        ),
        ("f1 =~ x7", "", "`f2` lacks `x7`"),
        (
            "",
            "group = \"school\"\ngroup_equal = [\"loadings\", \"factor_variances\"]",
            "restricts `f1 ~~ f1`",
        ),
        (
            "f1 + f2 ~ ageyr",
            "group = \"school\"\ngroup_equal = [\"regressions\"]",
            "only if the loadings are",
        ),
    ] {
        assert_keys_rejected(
            &format!("model = '''\n{BLOCK}\n{statement}\n'''\n{keys}"),
            expected,
        );
    }
}

#[test]
fn rejects_keys_that_conflict_or_have_no_effect() {
    for (keys, expected) in [
        ("rotation = \"geomin\"", "`rotation` has no effect"),
        (
            "esem = true\nidentification = \"marker\"",
            "`identification` has no effect",
        ),
        ("esem = true\nrotation = \"none\"", "needs a rotation"),
        (
            "esem = true\nrotation = \"oblimin\"\northogonal = true",
            "contradicts `orthogonal = true`",
        ),
        (
            "esem = true\nrotation = \"bigeomin\"",
            "needs a general factor",
        ),
        (
            "esem = true\nrotation = { name = \"target\", target = { visual = [\"x1\"], verbal = [\"x4\"] } }",
            "`verbal`, which is not a rotated factor",
        ),
    ] {
        assert_keys_rejected(&format!("{ABILITIES}\n{keys}"), expected);
    }
    assert_keys_rejected(
        &format!("model = '{BLOCK}'\nesem = true"),
        "cannot be combined with `model`",
    );
    assert_keys_rejected(
        &format!("model = '{BLOCK}'\nrotation = \"target\""),
        "does not list the items of `f1`",
    );
}

#[test]
fn rejects_factors_that_cannot_be_rotated() {
    for (factors, expected) in [
        (r#"f1 = ["x1:x3"]"#, "fewer than two factors"),
        (
            r#"f1 = ["x1:x2"], f2 = ["x4:x5"]"#,
            "more factors than their items support",
        ),
        (r#"f1 = ["x1"], f2 = ["x4"]"#, "2 items cannot determine"),
        (r#"f1 = ["x1:x6"], f2 = ["x1:x6"]"#, "both list every item"),
        (
            r#"f1 = ["x1:x3"], f2 = ["x4:x6"], g = ["f1", "f2"]"#,
            "second-order factor",
        ),
    ] {
        assert_keys_rejected(&format!("factors = {{ {factors} }}\nesem = true"), expected);
    }
}

#[test]
fn rejects_a_target_that_does_not_determine_the_rotation() {
    let factors = r#"factors = { f1 = ["x1:x6"], f2 = ["x1:x6"], f3 = ["x7:x9"] }"#;
    assert_keys_rejected(
        &format!("{factors}\nesem = true\northogonal = true"),
        "is not identified: other loadings",
    );
}

#[test]
fn rejects_an_occasion_with_one_factor() {
    let keys = "factors = { f1 = [\"x1:x3\"], f2 = [\"x4:x6\"] }\nesem = true\noccasions = { a = [\"f1\"], b = [\"f2\"] }";
    assert_keys_rejected(keys, "`f1` has no other factor to be rotated with");
}
