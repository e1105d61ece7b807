//! The key `expect`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    KINDS, assert_mentions, build_every_kind_plan, build_single_plan, create_project, parse_json,
    run_command,
};
use crate::support::Project;

const EFA: &str =
    "active = [\"x1:x9\"]\nfactors = 3\nnames = { Verbal = [\"x4\"], Speed = [\"x7\"] }";
const CFA: &str = "factors = { visual = [\"x1:x3\"], verbal = [\"x4:x6\"] }";

/// The results and the messages of a plan whose expectations do not all hold.
#[track_caller]
fn run_failing_plan(project: &Project, plan: &str) -> (Value, String) {
    let [_, messages] = run_command(
        project.write("plan.toml", plan),
        &["run", "plan.toml", "--out", "out"],
        1,
    );
    (parse_json(&project.read("out/results.json")), messages)
}

fn list_outcomes(findings: &Value) -> Vec<bool> {
    findings["expectations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["holds"] == true)
        .collect()
}

#[test]
fn reports_expected_and_actual_values_and_still_writes_the_report() {
    let project = create_project();
    let expect = "[analysis.expect]\nkmo = \">= 0.8\"\nfactors = 3\nn = [\"> 300\", \"<= \
                  301\"]\nalpha = \">= 0.65\"\nloads_on = { Verbal = [\"x4:x7\"], Speed = \
                  [\"x7\", \"x8\"] }\nno_warnings = [\"heywood\", \"cross_loading\"]";
    let (results, messages) = run_failing_plan(
        &project,
        &build_single_plan("efa", &format!("{EFA}\n{expect}")),
    );
    assert_eq!(
        list_outcomes(&results["analyses"]["a"]),
        [false, true, true, false, false, true, true, false]
    );
    let kmo = &results["analyses"]["a"]["expectations"][0];
    assert_eq!(
        [&kmo["name"], &kmo["wanted"], &kmo["found"]],
        ["kmo", "≥ 0.8", "0.752"]
    );
    assert_mentions(
        &messages,
        &[
            "expected ≥ 0.8; found 0.752",
            "plan.toml:10:1",
            "`x7` mainly on `Speed`",
            "4 of 8",
        ],
    );
    for report in ["out/report.md", "out/report.html"] {
        assert_mentions(
            &project.read(report),
            &["Expected: ≥ 0.8. Found: 0.752.", "FAILS", "0.626"],
        );
    }
    let (_, portuguese_messages) = run_failing_plan(
        &project,
        &build_single_plan(
            "efa",
            &format!("{EFA}\n{expect}\n[report]\nlanguage = \"pt\""),
        ),
    );
    assert_mentions(
        &portuguese_messages,
        &["expected ≥ 0.8; found 0.752", "`x7` mainly on `Speed`"],
    );
    assert_mentions(
        &project.read("out/report.md"),
        &["Esperado: ≥ 0,8. Encontrado: 0,752."],
    );
}

#[test]
fn every_kind_has_counts_and_memberships_that_can_hold_or_fail() {
    let keys = [
        (
            "efa",
            "expect = { factors = 3, n = 9, loads_on = { F1 = [\"x4\"], F2 = [\"x4\"] } }",
        ),
        (
            "pca",
            "expect = { factors = 3, n = 9, loads_on = { \"axis 1\" = [\"x4\"], \"axis 9\" = \
             [\"x4\"] } }",
        ),
        (
            "cluster",
            "names = { Quick = [\"x7\"] }\nexpect = { clusters = 3, n = 9, loads_on = { Quick = \
             [\"x7\"], 9 = [\"x7\"] } }",
        ),
        (
            "ca",
            "names = { Age = [\"ageyr=11\"] }\nexpect = { dimensions = 2, n = 9, loads_on = { Age \
             = [\"ageyr=11\"], \"axis 9\" = [\"agemo=11\"] } }",
        ),
        (
            "mca",
            "names = { School = [\"school=Pasteur\"] }\nexpect = { dimensions = 2, n = 9, \
             loads_on = { School = [\"school=Pasteur\"], \"axis 2\" = [\"school=Pasteur\"] } }",
        ),
        (
            "famd",
            "expect = { dimensions = 2, n = 9, loads_on = { \"axis 1\" = [\"x4\"], \"axis 2\" = \
             [\"x4\"] } }",
        ),
        (
            "cfa",
            "expect = { factors = 3, n = 9, min_loading = 0.5, loads_on = { verbal = [\"x4\"], \
             visual = [\"x2\"] } }",
        ),
    ];
    let (results, messages) = run_failing_plan(&create_project(), &build_every_kind_plan(&keys));
    for kind in KINDS {
        assert_eq!(
            list_outcomes(&results["analyses"][kind]),
            [true, false, true, false],
            "{kind}: {messages}"
        );
    }
    assert_mentions(&messages, &["`x2` at only 0.42", "nothing named `axis 9`"]);
}

#[test]
fn fails_null_values_and_prints_enough_decimals() {
    let keys = "active = [\"x1:x3\"]\nfactors = 1\nmethod = \"ml\"\nexpect = { rmsea = \">= \
                -1e9\", tli = \"<= 1e9\", smoothing_rms_change = \"< 1\" }";
    let (results, _) = run_failing_plan(&create_project(), &build_single_plan("efa", keys));
    let expectations = results["analyses"]["a"]["expectations"].as_array().unwrap();
    assert!(
        expectations.len() == 3
            && expectations
                .iter()
                .all(|entry| entry["holds"] == false && entry["found"] == "no value")
    );
    // The KMO is 0.75224.
    let (_, messages) = run_failing_plan(
        &create_project(),
        &build_single_plan("efa", &format!("{EFA}\nexpect = {{ kmo = \"<= 0.752\" }}")),
    );
    assert_mentions(&messages, &["found 0.7522"]);
}

#[test]
fn standardises_loadings_on_covariances() {
    let keys = "active = [\"x4:x6\", \"agemo\"]\ncorrelation = \"covariance\"\nfactors = \
                2\nexpect = { min_loading = 0.95, loads_on = { \"axis 1\" = [\"agemo\"], \"axis \
                2\" = [\"x5\"] } }";
    assert_eq!(
        list_outcomes(
            &run_failing_plan(&create_project(), &build_single_plan("pca", keys)).0["analyses"]["a"]
        ),
        [true, false]
    );
}

#[test]
fn check_rejects_expectations_that_cannot_be_evaluated() {
    let (mlr, project) = (format!("{CFA}\nmethod = \"mlr\""), create_project());
    let cases = [
        ("efa", EFA, "kom = \">= 0.8\"", "did you mean `kmo`?"),
        ("efa", EFA, "dimensions = 3", "did you mean `factors`?"),
        (
            "efa",
            EFA,
            "no_warning = [\"heywood\"]",
            "did you mean `no_warnings`?",
        ),
        (
            "efa",
            EFA,
            "load_on = { Verbal = [\"x4\"] }",
            "did you mean `loads_on`?",
        ),
        (
            "efa",
            EFA,
            "no_warnings = [\"haywood\"]",
            "did you mean `heywood`?",
        ),
        (
            "efa",
            EFA,
            "loads_on = { Verbel = [\"x4\"] }",
            "did you mean `Verbal`?",
        ),
        (
            "efa",
            EFA,
            "loads_on = { Verbal = [\"ageyr\"] }",
            "`ageyr` is not active",
        ),
        ("efa", EFA, "loads_on = { Verbal = [] }", "is empty"),
        ("efa", EFA, "kmo = 0.8", "write \">= 0.8\" or \"<= 0.8\""),
        ("efa", EFA, "kmo = \">= 0,8\"", "decimal point"),
        ("efa", EFA, "factors = [4, 5]", "all of its bounds"),
        ("efa", EFA, "rmsea = \"< 0.06\"", "`method = \"ml\"`"),
        (
            "efa",
            "active = [\"x1:x9\"]\nfactors = 2",
            "omega_total = \"> 0.7\"",
            "three or more factors",
        ),
        (
            "cfa",
            CFA,
            "effective_n = \"> 100\"",
            "without sampling weights",
        ),
        ("efa", EFA, "min_loading = 0.4", "without `loads_on`"),
        ("efa", EFA, "stability = \"> 0.9\"", "without `bootstrap`"),
        (
            "mca",
            "active = [\"sex\", \"school\"]",
            "loads_on = { \"axis 1\" = [\"school=Pastuer\"] }",
            "`school=Pasteur`?",
        ),
        (
            "cfa",
            CFA,
            "no_warnings = [\"heywood\"]",
            "`improper_solution`",
        ),
        ("cfa", CFA, "cfi_scaled = \"> 0.9\"", "write `cfi`"),
        ("cfa", &mlr, "cfi = \"> 0.9\"", "write `cfi_robust` instead"),
        (
            "cfa",
            &mlr.replace("mlr", "wlsmv"),
            "rmsea_upper = \"< 0.1\"",
            "write `rmsea_upper_robust` instead",
        ),
    ];
    for (kind, keys, expect, help) in cases {
        project.write(
            "plan.toml",
            build_single_plan(kind, &format!("{keys}\nexpect = {{ {expect} }}")),
        );
        assert_mentions(
            &run_command(&project, &["check", "plan.toml"], 2)[1],
            &[help],
        );
    }
    let weighted = build_single_plan("cfa", &format!("{CFA}\nexpect = {{ tli = \"> 0.9\" }}"));
    project.assert_rejected(
        &weighted.replace("[data]", "[data]\nweight = \"ageyr\""),
        &["sampling weights", "`tli_robust`"],
    );
}

/// The names that the error lists for a name that resembles none of them.
fn list_suggestions(project: &Project, kind: &str, expect: &str) -> BTreeSet<String> {
    project.write(
        "offer.toml",
        build_every_kind_plan(&[(kind, &format!("expect = {{ {expect} }}"))]),
    );
    let [_, messages] = run_command(
        project,
        &["check", "offer.toml", "--message-format", "json"],
        2,
    );
    parse_json(&messages)["help"]
        .as_str()
        .unwrap()
        .split('`')
        .skip(1)
        .step_by(2)
        .map(str::to_owned)
        .collect()
}

#[test]
fn accepts_exactly_the_stored_statistics() {
    let project = create_project();
    let suggestions = KINDS.map(|kind| list_suggestions(&project, kind, "zzzzzzzzzz = 1"));
    let is_unscaled = |kind: usize, name: &String| {
        KINDS[kind] == "cfa" && suggestions[kind].contains(&format!("{name}_scaled"))
    };
    // These need what the plan does not have: repeated ids; WLSMV in an `efa`; and sampling weights,
    // a bootstrap, a mediator or ordinal items in a `cfa`.
    let is_conditional = |kind: usize, name: &str| match KINDS[kind] {
        _ if name == "distinct_ids" => true,
        "efa" => {
            name.ends_with("_scaled")
                || name.ends_with("_robust")
                || ["srmr", "scaling_factor", "shift"].contains(&name)
        }
        "cfa" => {
            name.starts_with("bootstrap_")
                || ["effective_n", "monte_carlo_draws", "omega_categorical"].contains(&name)
        }
        _ => false,
    };
    let bound_every_statistic = |kind: usize| {
        let names = suggestions[kind]
            .iter()
            .filter(|name| !is_unscaled(kind, name) && !is_conditional(kind, name));
        names.fold("[analysis.expect]\n".to_owned(), |keys, name| {
            keys + name + " = \"> -1e300\"\n"
        })
    };
    let keys: Vec<String> = (0..KINDS.len()).map(bound_every_statistic).collect();
    let (results, _) = run_failing_plan(
        &project,
        &build_every_kind_plan(&Vec::from_iter(
            KINDS.into_iter().zip(keys.iter().map(String::as_str)),
        )),
    );
    let indefinite =
        crate::efa::write_triangle(&project, &["1", ".9,1", ".9,-.5,1", ".3,.3,.3,1"], 100);
    let smoothed = crate::efa::analyze_efa(&project, &indefinite, "factors = 1\nsmooth = true");
    for (kind, suggested) in KINDS.into_iter().zip(&suggestions) {
        let mut stored = results["analyses"][kind]["statistics"]
            .as_object()
            .unwrap()
            .clone();
        stored.extend(
            smoothed["statistics"]
                .as_object()
                .unwrap()
                .clone()
                .into_iter()
                .filter(|_| kind == "efa"),
        );
        let unlisted: Vec<&String> = stored
            .keys()
            .filter(|name| !suggested.contains(*name))
            .collect();
        assert!(
            unlisted.is_empty(),
            "`expect` does not accept {unlisted:?} for {kind}"
        );
        for entry in results["analyses"][kind]["expectations"]
            .as_array()
            .unwrap()
        {
            assert!(
                entry["holds"] == true || stored.contains_key(entry["name"].as_str().unwrap()),
                "{kind} has no {entry}"
            );
        }
    }
}

#[test]
fn explains_every_accepted_warning_code() {
    let project = create_project();
    let suggestions =
        KINDS.map(|kind| list_suggestions(&project, kind, "no_warnings = [\"zzzzzzzzzz\"]"));
    let [explained, _] = run_command(&project, &["explain"], 0);
    for code in suggestions.iter().flatten().filter(|code| *code != "any") {
        assert!(
            explained.lines().any(|line| line == code),
            "{code} is not explained"
        );
    }
}
