//! The report on invariance over time, and the validation of `occasions`.

use super::{assert_report, build_plan};
use crate::support::{Project, collect_strings};

const FACTORS: &str = r#"factors = { f1 = ["a1:a4"], f2 = ["b1:b4"], f3 = ["c1:c4"] }"#;
const OCCASIONS: &str = r#"occasions = { w1 = ["f1"], w2 = ["f2"], w3 = ["f3"] }"#;

fn create_panel_project() -> Project {
    Project::with_files(&["tests/data/invariance-panel.csv"])
}

fn build_panel_plan(keys: &str) -> String {
    build_plan("invariance-panel.csv", "", keys)
}

#[test]
fn names_the_item_that_changes_and_does_not_mention_groups() {
    let project = create_panel_project();
    let results = project.run_plan(&build_panel_plan(&format!("{FACTORS}\n{OCCASIONS}")));
    let analysis = &results["analyses"]["a"];
    assert!(analysis["statistics"].get("groups").is_none());
    let estimates = &analysis["tables"]["noninvariant_estimates"];
    assert_eq!(collect_strings(&estimates["rows"]), ["a4 ~1"]);
    assert_eq!(collect_strings(&estimates["columns"]), ["w1", "w2", "w3"]);
    let expected = [
        "invariance across occasions holds up to the metric step",
        "the same way on every occasion",
        r#"partial = ["a4 ~1"]"#,
        "covary across occasions (Widaman",
    ];
    assert_report(&project, &expected, &["groups", "each group"]);
}

#[test]
fn rejects_occasions_that_do_not_correspond() {
    let project = create_panel_project();
    for (factors, occasions, expected) in [
        (FACTORS, r#"w1 = ["f1"]"#, "has 1 occasion"),
        (
            FACTORS,
            r#"w1 = ["f1"], w2 = ["f2", "f3"]"#,
            "has 2 factors, but `w1` has 1",
        ),
        (FACTORS, r#"w1 = ["f1"], w2 = ["f4"]"#, "no factor `f4`"),
        (
            r#"factors = { f1 = ["a1:a4"], f2 = ["b1:b3"] }"#,
            r#"w1 = ["f1"], w2 = ["f2"]"#,
            "`f2` has 3 indicators, but `f1` has 4",
        ),
        (
            r#"factors = { f1 = ["a1:a4"], f2 = ["b1:b3", "a4"] }"#,
            r#"w1 = ["f1"], w2 = ["f2"]"#,
            "`a4` belongs to two occasions",
        ),
        (
            "factors = { f1 = [\"oa1\", \"oa2\", \"oa3\"], f2 = [\"ob1\", \"ob2\", \"tb3\"] }\nmethod = \"wlsmv\"",
            r#"w1 = ["f1"], w2 = ["f2"]"#,
            "and `tb3` has `0` and `1`",
        ),
    ] {
        let keys = format!("{factors}\noccasions = {{ {occasions} }}");
        project.assert_rejected(&build_panel_plan(&keys), &[expected, "plan.toml:"]);
    }
}
