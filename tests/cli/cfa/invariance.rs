//! The verdict on measurement invariance, and the validation of groups.

use super::{
    ABILITIES, assert_report, build_plan, convert_to_rating, create_holzinger_project, draw_items,
    simulate_project,
};
use crate::support::{Project, get_cell, list_warning_codes};

const KEYS: &str = "factors = { f = [\"a:e\"] }\ngroup = \"g\"";
const MEANS_COMPARABLE: &str = "can be compared.";
const MEANS_CAUTION: &str = "these differences should not be interpreted";

/// Two groups in which each `id` occurs once. The second group's first intercept is higher by
/// `intercept_shift`.
fn simulate_groups(row_count: usize, intercept_shift: f64) -> Project {
    simulate_project("a,b,c,d,e,g,id", row_count, |index, draw_normal| {
        let (mut row, group) = (draw_items(5, draw_normal), (index % 2) as f64);
        row[0] += intercept_shift * group;
        [row, vec![group, (index / 2) as f64]].concat()
    })
}

#[test]
fn allows_comparing_means_if_both_criteria_accept() {
    let project = simulate_groups(1000, 0.0);
    for method in ["ml", "mlr"] {
        project.run_plan(&build_plan(
            "d.csv",
            "",
            &format!("{KEYS}\nmethod = \"{method}\""),
        ));
        assert_report(
            &project,
            &["By both criteria", MEANS_COMPARABLE],
            &[MEANS_CAUTION, "disagree at"],
        );
    }
}

#[test]
fn reports_disagreeing_criteria() {
    let project = simulate_groups(6000, 0.15);
    let table =
        project.run_plan(&build_plan("d.csv", "", KEYS))["analyses"]["a"]["tables"]["invariance"]
            .take();
    assert!(
        get_cell(&table, "scalar", "cfi_change") > -0.01
            && get_cell(&table, "scalar", "difference_p_value") < 0.001
    );
    let expected = [
        "the change in CFI rejects no step",
        "first rejects the scalar step (p",
        "disagree at the scalar step",
        "but not their means",
        "not established at the scalar step: the change in CFI rejects no step, and the \
         difference test first rejects",
        MEANS_CAUTION,
    ];
    assert_report(&project, &expected, &[MEANS_COMPARABLE]);
}

#[test]
fn reports_a_step_that_both_criteria_reject() {
    let project = create_holzinger_project();
    let results = project.run_plan(&build_plan(
        "holzinger.csv",
        "",
        &format!("{ABILITIES}\ngroup = \"school\""),
    ));
    assert!(list_warning_codes(&results["analyses"]["a"]).contains(&"not_invariant"));
    let expected = [
        "first rejects the scalar step (ΔCFI = −0.038)",
        "holds up to the metric step",
        MEANS_CAUTION,
    ];
    assert_report(
        &project,
        &expected,
        &["criteria disagree", MEANS_COMPARABLE],
    );
}

#[test]
fn poor_configural_rmsea_establishes_nothing() {
    let project = Project::with_files(&["examples/data/bfi.csv"]);
    let keys = "factors = { f = [\"N1:N4\"] }\nmethod = \"wlsmv\"\ngroup = \"gender\"";
    let table =
        project.run_plan(&build_plan("bfi.csv", "", keys))["analyses"]["a"]["tables"]["invariance"]
            .take();
    assert!(
        get_cell(&table, "configural", "cfi_scaled") > 0.9
            && get_cell(&table, "configural", "rmsea_scaled") > 0.2
    );
    let expected = [
        "on which the steps build, fits poorly: the robust",
        "should not be compared",
        MEANS_CAUTION,
    ];
    assert_report(&project, &expected, &["holds up to", MEANS_COMPARABLE]);
}

#[test]
fn groups_that_share_ids_establish_nothing() {
    let project = simulate_groups(1000, 0.0);
    let results = project.run_plan(&build_plan(
        "d.csv",
        "id = \"id\"\nrepeated_ids = \"keep_all\"",
        KEYS,
    ));
    assert!(list_warning_codes(&results["analyses"]["a"]).contains(&"dependent_groups"));
    assert_report(
        &project,
        &["share 500 ids", "assume independent groups", MEANS_CAUTION],
        &[MEANS_COMPARABLE],
    );
}

#[test]
fn improper_group_solution_does_not_void_the_pooled_estimates() {
    // In the second group, cor(a, b) cor(a, c) / cor(b, c) is over 1.
    let project = simulate_project("a,b,c,g", 2000, |index, draw_normal| {
        if index % 10 > 0 {
            return [draw_items(3, draw_normal), vec![0.0]].concat();
        }
        let (b, noise) = (draw_normal(), draw_normal());
        let c = 0.4 * b + 0.9 * noise;
        vec![0.55 * (b + c) + 0.3 * draw_normal(), b, c, 1.0]
    });
    let results = project.run_plan(&build_plan(
        "d.csv",
        "",
        "factors = { f = [\"a:c\"] }\ngroup = \"g\"",
    ));
    assert!(list_warning_codes(&results["analyses"]["a"]).contains(&"improper_solution"));
    let expected = [
        "improper solution in at least one group",
        "is measured best by",
        MEANS_CAUTION,
    ];
    assert_report(
        &project,
        &expected,
        &["given for the record", "rejects no step"],
    );
}

#[test]
fn rejects_a_group_under_min_group_size() {
    let project = simulate_groups(200, 0.0);
    let build_sized_plan = |size: usize| {
        build_plan(
            "d.csv",
            "",
            &format!("{KEYS}\nsupplementary = {{ min_group_size = {size} }}"),
        )
    };
    project.assert_rejected(
        &build_sized_plan(101),
        &["`g=0` has 100 people", "lower `min_group_size`"],
    );
    project.run_plan(&build_sized_plan(100));
}

#[test]
fn sparse_group_gives_one_error() {
    let project = simulate_project("a,b,c,d,e,g", 400, |index, draw_normal| {
        let (group, max_rating) = if index < 40 { (1.0, 3.0) } else { (0.0, 4.0) };
        draw_items(5, draw_normal)
            .into_iter()
            .map(|item| convert_to_rating(item).min(max_rating))
            .chain([group])
            .collect()
    });
    let keys = format!("{KEYS}\nmethod = \"wlsmv\"");
    let message = project.assert_rejected(
        &build_plan("d.csv", "", &keys),
        &["`4` to `a`", "`4` to `e`"],
    );
    assert_eq!(message.matches("nobody in `g=1`").count(), 1, "{message}");
}

#[test]
fn stacked_waves_report_rows_and_distinct_ids() {
    const CAVEAT: &str = "has 1,000 rows, and its number of distinct ids is 500.";
    let project = simulate_groups(1000, 0.0);
    for data_keys in ["id = \"id\"", "id = \"id\"\nrepeated_ids = \"keep_all\""] {
        project.run_plan(&build_plan("d.csv", data_keys, KEYS));
        assert_eq!(project.read("out/report.md").matches(CAVEAT).count(), 3);
    }
    let one_wave = "factors = { f = [\"a:e\"] }\nwhere = { column = \"g\", values = [0] }";
    project.run_plan(&build_plan("d.csv", "id = \"id\"", one_wave));
    assert_report(&project, &[], &["distinct ids"]);
}
