//! Each plan line that a help text or a warning proposes is accepted, and resolves that message.

use serde_json::Value;

use super::report_text::write_matrix;
use super::{create_project, format_csv, simulate_ratings};
use crate::support::{Project, list_warning_codes};

const DATA: &str = "[data]\npath = \"data.csv\"";

fn format_plan(data: &str, keys: &str) -> String {
    format!("{data}\n[[analysis]]\nname = \"a\"\n{keys}\n")
}

/// The `key = value` lines that `text` has in backticks.
fn find_proposals(text: &str) -> Vec<&str> {
    text.split('`')
        .skip(1)
        .step_by(2)
        .filter(|code| code.contains(" = "))
        .collect()
}

/// `keys` with `proposal` in place of any line for the same key.
fn apply_proposal(keys: &str, proposal: &str) -> String {
    let prefix = format!("{} = ", proposal.split_once(" = ").unwrap().0);
    Vec::from_iter(
        keys.lines()
            .filter(|line| !line.starts_with(&prefix))
            .chain([proposal]),
    )
    .join("\n")
}

/// The plan is rejected with `code`, and its help has `expected_count` proposals, each of which
/// makes it run.
#[track_caller]
fn assert_help_applies(
    project: &Project,
    data: &str,
    keys: &str,
    code: &str,
    expected_count: usize,
) {
    let message = project.assert_rejected(&format_plan(data, keys), &[code]);
    let proposals = find_proposals(message.split_once("help").unwrap().1);
    assert_eq!(proposals.len(), expected_count, "{message}");
    for proposal in proposals {
        project.run_plan(&format_plan(data, &apply_proposal(keys, proposal)));
    }
}

/// The plan warns with `code`, and runs with the advice's `expected_count` proposals applied
/// together.
#[track_caller]
fn assert_advice_applies(
    project: &Project,
    data: &str,
    keys: &str,
    code: &str,
    expected_count: usize,
) -> Value {
    let keys = format!("kind = \"efa\"\n{keys}");
    let results = project.run_plan(&format_plan(data, &keys));
    let warning = results["analyses"]["a"]["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["code"] == code);
    let advice = warning.unwrap_or_else(|| panic!("no {code} for {keys}"))["advice"]
        .as_str()
        .unwrap();
    let proposals = find_proposals(advice);
    assert_eq!(proposals.len(), expected_count, "{advice}");
    project.run_plan(&format_plan(
        data,
        &proposals
            .into_iter()
            .fold(keys, |keys, line| apply_proposal(&keys, line)),
    ))["analyses"]["a"]
        .take()
}

#[test]
fn proposes_missing_for_too_few_rows_only_where_it_is_a_key() {
    let project = create_project();
    let mut rows = simulate_ratings(1, 400, 4, 1, 0.6);
    for (index, row) in rows.iter_mut().enumerate() {
        row[index % 4] = f64::NAN;
    }
    project.write("data.csv", format_csv("a,b,c,d", &rows));
    assert_help_applies(
        &project,
        DATA,
        "kind = \"efa\"\nactive = [\"*\"]",
        "too_few_rows",
        1,
    );
    assert_help_applies(
        &project,
        DATA,
        "kind = \"pca\"\nactive = [\"*\"]",
        "too_few_rows",
        0,
    );
}

#[test]
fn accepts_the_lines_that_errors_propose() {
    let project = create_project();
    let mut rows = simulate_ratings(1, 200, 7, 2, 0.7);
    for (index, row) in rows.iter_mut().enumerate() {
        row[5] += index as f64 / 1000.0;
        row[6] = 1.0;
    }
    project.write(
        "data.csv",
        format_csv("a,b,c,d,e,f,\"g \"\"\u{200b}x\"\"\"", &rows),
    );
    for kind in ["efa", "pca"] {
        assert_help_applies(
            &project,
            DATA,
            &format!("kind = \"{kind}\"\nactive = [\"*\"]"),
            "constant_variable",
            1,
        );
    }
    for (keys, code) in [
        (
            "active = [\"a:f\"]\ncorrelation = \"polychoric\"",
            "too_many_levels",
        ),
        (
            "active = [\"a:f\"]\ncorrelation = \"spearman\"\nmissing = \"fiml\"",
            "conflict",
        ),
        (
            "active = [\"a:f\"]\nrotation = \"bifactor\"\nfactors = 2",
            "conflict",
        ),
        (
            "active = [\"a:e\"]\nrotation = \"bifactor\"\nfactors = 2",
            "conflict",
        ),
    ] {
        assert_help_applies(&project, DATA, &format!("kind = \"efa\"\n{keys}"), code, 1);
    }
    let data = write_matrix(
        &project,
        4,
        100,
        |i, j| if (i, j) == (1, 0) { -0.8 } else { 0.8 },
    );
    assert_help_applies(
        &project,
        &data,
        "kind = \"efa\"\nfactors = 1",
        "indefinite_matrix",
        1,
    );
}

#[test]
fn rejects_permutation_of_too_many_cells_in_efa_and_pca() {
    let project = create_project();
    let add_count = |row: Vec<f64>| [row, vec![1e6]].concat();
    project.write(
        "data.csv",
        format_csv(
            "a,b,c,d,n",
            &Vec::from_iter(
                simulate_ratings(1, 100, 4, 1, 0.7)
                    .into_iter()
                    .map(add_count),
            ),
        ),
    );
    for kind in ["efa", "pca"] {
        let build_plan = |random_data: &str| {
            let rule = format!("{{ rule = \"parallel\", random_data = \"{random_data}\" }}");
            format_plan(
                &format!("{DATA}\ncount = \"n\""),
                &format!("kind = \"{kind}\"\nactive = [\"a:d\"]\nfactors = {rule}"),
            )
        };
        project.assert_rejected(
            &build_plan("permutation"),
            &["at most 200,000,000 answers", "`random_data = \"normal\"`"],
        );
        project.run_plan(&build_plan("normal"));
    }
}

#[test]
fn accepts_the_lines_that_warnings_propose() {
    let project = create_project();
    let mut rows = simulate_ratings(1, 90, 5, 1, 0.7);
    for value in rows.iter_mut().flatten() {
        *value = value.clamp(2.0, 4.0);
    }
    for (index, row) in rows.iter_mut().step_by(3).enumerate() {
        row[index % 5] = f64::NAN;
    }
    project.write("data.csv", format_csv("a,b,c,d,e", &rows));
    for (keys, code, proposal_count) in [
        ("", "many_incomplete_rows", 1),
        ("correlation = \"spearman\"", "many_incomplete_rows", 1),
        ("correlation = \"polychoric\"", "many_incomplete_rows", 1),
        ("missing = \"fiml\"", "ordinal_items", 2),
        ("factors = \"bic\"", "ordinal_items", 2),
    ] {
        let analysis = assert_advice_applies(
            &project,
            DATA,
            &format!("active = [\"*\"]\n{keys}"),
            code,
            proposal_count,
        );
        assert!(!list_warning_codes(&analysis).contains(&code), "{keys}");
    }
    assert_advice_applies(
        &project,
        DATA,
        "active = [\"*\"]\nfactors = 1",
        "few_rows",
        1,
    );
    let data = write_matrix(&project, 4, 50, |_, _| 0.5);
    assert_advice_applies(&project, &data, "factors = 1", "few_rows", 0);
    let data = write_matrix(&project, 6, 500, |_, _| 0.01);
    assert_advice_applies(&project, &data, "rotation = \"bifactor\"", "no_factors", 0);
}
