//! The text of the report claims only what was computed.

use super::{
    BFI, HARMAN, analyze_efa, create_project, format_csv, simulate_ratings, write_triangle,
};
use crate::support::{Project, list_warning_codes};

const DATA: &str = "[data]\npath = \"data.csv\"";

/// The last run's report has every phrase of `present` and none of `absent`.
#[track_caller]
fn assert_report(project: &Project, present: &[&str], absent: &[&str]) {
    let report = project.read("out/report.md").replace('\\', "");
    for phrase in present {
        assert!(report.contains(phrase), "no {phrase:?} in:\n{report}");
    }
    for phrase in absent.iter().chain(&["NaN"]) {
        assert!(!report.contains(phrase), "{phrase:?} in:\n{report}");
    }
}

/// A matrix whose cell under the diagonal is `get_correlation(row, column)`.
pub(super) fn write_matrix(
    project: &Project,
    order: usize,
    n: usize,
    get_correlation: impl Fn(usize, usize) -> f64,
) -> String {
    let format_row = |i: usize| {
        Vec::from_iter(
            (0..=i).map(|j| if i == j { 1.0 } else { get_correlation(i, j) }.to_string()),
        )
        .join(",")
    };
    let rows = Vec::from_iter((0..order).map(format_row));
    write_triangle(project, &Vec::from_iter(rows.iter().map(String::as_str)), n)
}

#[test]
fn does_not_claim_that_scores_understate_relations() {
    let project = create_project();
    for scores in ["regression", "bartlett", "anderson_rubin", "ten_berge"] {
        let keys =
            "active = [\"C*\", \"N*\"]\nfactors = 2\nsupplementary = { numeric = [\"age\"] }";
        analyze_efa(&project, BFI, &format!("{keys}\nscores = \"{scores}\""));
        assert_report(&project, &["can be weaker or stronger"], &["understate"]);
    }
}

#[test]
fn reports_poor_fit_without_a_chi_square() {
    let project = create_project();
    let data = write_matrix(&project, 9, 500, |i, j| {
        if i % 3 == j % 3 {
            0.5 + (i % 3) as f64 / 10.0
        } else {
            0.2
        }
    });
    analyze_efa(&project, &data, "factors = 1");
    assert_report(
        &project,
        &[
            "falls short of the usual rules of thumb, with RMSR",
            "is a poor fit",
        ],
        &["uncorrelated, so"],
    );
    analyze_efa(&project, &data, "factors = 1\nmethod = \"ml\"");
    assert_report(
        &project,
        &["rejects an exact fit", "None of the three"],
        &["differences that do not matter"],
    );
    analyze_efa(&project, &data, "factors = 3");
    assert_report(&project, &[], &["falls short", "poor fit"]);
}

#[test]
fn does_not_attribute_a_capped_count_to_the_rule() {
    let project = create_project();
    analyze_efa(
        &project,
        BFI,
        "active = [\"N*\"]\nfactors = { rule = \"variance\", share = 0.95 }\ncompare = [1]",
    );
    assert_report(
        &project,
        &["gave 5 factors, but the variables can identify only 2 factors"],
        &[
            "chose the number",
            "led to",
            "rules compared",
            "The rules do not all",
            "Every rule",
        ],
    );
    // Two pairs need two factors, and four items can identify only one.
    let data = write_matrix(
        &project,
        4,
        500,
        |i, j| if i / 2 == j / 2 { 0.6 } else { 0.3 },
    );
    analyze_efa(&project, &data, "factors = \"lr_test\"");
    assert_report(
        &project,
        &["rejected every number that could be tested"],
        &["led to", "is not rejected"],
    );
    analyze_efa(
        &project,
        &data,
        "factors = 1\ncompare = [\"lr_test\", \"parallel\"]",
    );
    assert_report(
        &project,
        &[
            "only a lower bound",
            "Parallel analysis used percentile 95 of 1,000",
        ],
        &["Every rule"],
    );
}

#[test]
fn lists_criteria_that_disagree_on_structure() {
    let project = create_project();
    // Many weak, separate pairs: Bartlett's test rejects, and no eigenvalue is large.
    let data = write_matrix(
        &project,
        20,
        200,
        |i, j| if i / 2 == j / 2 { 0.4 } else { 0.0 },
    );
    analyze_efa(&project, &data, "factors = 2\nmethod = \"pc\"");
    assert_report(
        &project,
        &["For: Bartlett's test. Against: the size of the first eigenvalue."],
        &["show no structure"],
    );

    let data = write_matrix(&project, 4, 2000, |_, _| 0.15);
    analyze_efa(
        &project,
        &data,
        "factors = \"map\"\ncompare = [\"parallel\"]",
    );
    assert_report(
        &project,
        &["No factor was kept", "a range from 0 to 1"],
        &["than chance would give"],
    );
}

#[test]
fn reports_factors_beyond_noise_under_any_rule() {
    let project = create_project();
    let analysis = analyze_efa(&project, HARMAN, "factors = \"kaiser\"");
    assert_eq!(analysis["statistics"]["factors"], 5);
    assert_report(&project, &["stood out clearly from noise"], &[]);
}

#[test]
fn gives_no_favourable_verdict_on_an_inadmissible_solution() {
    let project = create_project();
    let data = write_triangle(&project, &["1", ".8,1", ".8,.63,1", ".7,.55,.55,1"], 300);
    assert!(
        list_warning_codes(&analyze_efa(
            &project,
            &data,
            "factors = 1\nmethod = \"ml\""
        ))
        .contains(&"heywood")
    );
    assert_report(
        &project,
        &["say nothing in its favour", "Omega rests on"],
        &["All three meet", "A factor means"],
    );
}

#[test]
fn proposes_a_test_only_where_it_can_be_computed() {
    let project = create_project();
    analyze_efa(
        &project,
        BFI,
        "active = [\"N*\"]\nfactors = 4\nmethod = \"pc\"",
    );
    assert_report(
        &project,
        &["no degrees of freedom", "fewer than two items"],
        &["need `method"],
    );
    analyze_efa(&project, &HARMAN.replace("n = 145", ""), "factors = 3");
    assert_report(
        &project,
        &["There is no chi-square test"],
        &["need `method"],
    );

    let weighted = "[data]\npath = \"bfi.csv\"\nweight = \"age\"";
    analyze_efa(
        &project,
        weighted,
        "active = [\"N*\"]\nfactors = 1\nmethod = \"ml\"\nmissing = \"pairwise\"",
    );
    assert_report(
        &project,
        &["under unequal weights", "smallest pair's effective"],
        &["normality = true", "Tests used Kish"],
    );
    analyze_efa(
        &project,
        weighted,
        "active = [\"N*\"]\nfactors = 1\ncorrelation = \"polychoric\"",
    );
    assert_report(
        &project,
        &["Kish's effective sample size was"],
        &["Tests use"],
    );
}

#[test]
fn adapts_reliability_notes_to_the_rotation() {
    let project = create_project();
    analyze_efa(&project, HARMAN, "factors = 4\nrotation = \"bifactor\"");
    assert_report(
        &project,
        &["The general factor covers every item", "each keyed in"],
        &["on that factor alone"],
    );
    analyze_efa(&project, HARMAN, "factors = 4\nrotation = \"none\"");
    assert_report(
        &project,
        &["Unrotated factors do not sort"],
        &["Alpha runs", "general factor"],
    );
}

#[test]
fn reports_a_partial_general_factor_and_weak_group_factors() {
    let project = create_project();
    let keys = "active = [\"N*\", \"C1:C3\"]\nfactors = 4\nrotation = \"bifactor\"\nmethod = \
                \"ml\"\nmissing = \"pairwise\"";
    analyze_efa(&project, BFI, keys);
    assert_report(
        &project,
        &["on only 5 of the 8 items. These factors have fewer than three loadings"],
        &[],
    );
}

#[test]
fn counts_failed_replicates_in_the_methods_paragraph() {
    let project = create_project();
    let mut rows = simulate_ratings(1, 60, 4, 1, 0.7);
    // About a third of the samples miss the only row in which `d` varies.
    for (index, row) in rows.iter_mut().enumerate() {
        row[3] = f64::from(index == 0);
    }
    project.write("data.csv", format_csv("a,b,c,d", &rows));
    let analysis = analyze_efa(
        &project,
        DATA,
        "active = [\"*\"]\nfactors = 1\nbootstrap = 40",
    );
    let fitted = 40 - analysis["statistics"]["bootstrap_failed"].as_u64().unwrap();
    assert_report(
        &project,
        &[&format!("from the {fitted} of 40 bootstrap samples")],
        &["Stays", "add `bootstrap"],
    );
}

#[test]
fn omits_rare_missing_data_patterns() {
    let project = create_project();
    let mut rows = simulate_ratings(1, 200, 4, 1, 0.7);
    for row in &mut rows[..6] {
        row[0] = f64::NAN;
    }
    rows[100][1..3].fill(f64::NAN);
    project.write("data.csv", format_csv("a,b,c,d", &rows));
    let analysis = analyze_efa(&project, DATA, "active = [\"*\"]\nfactors = 1");
    assert_eq!(
        analysis["tables"]["missing_patterns"]["rows"],
        serde_json::json!(["a"])
    );
    assert_report(
        &project,
        &["Patterns in all: 2. Those of fewer than 5 people"],
        &["b, c"],
    );
}
