//! Fits with too few or too many factors reach the best optimum of many starts.

use super::report_text::write_matrix;
use super::{analyze_efa, create_project};
use crate::support::{Project, assert_close, get_cell, load_reference};

#[test]
fn finds_the_global_optimum_for_four_item_clusters() {
    let project = Project::with_files(&["tests/data/four-clusters.csv"]);
    let data = "[data]\npath = \"four-clusters.csv\"";
    for keys in [
        "factors = 1",
        "factors = 1\nmethod = \"paf\"",
        "factors = 4\ncompare = [1]",
    ] {
        let analysis = analyze_efa(&project, data, &format!("active = [\"*\"]\n{keys}"));
        let rmsr = match analysis["tables"].get("candidates") {
            Some(candidates) => get_cell(candidates, "1", "rmsr"),
            None => analysis["statistics"]["rmsr"].as_f64().unwrap(),
        };
        // The 66 squared residuals sum to 3.651 at the optimum that is nearest to the usual start.
        assert_close(keys, 66.0 * rmsr * rmsr, 3.585, 2e-4);
    }
}

#[test]
fn includes_rival_optima_in_bootstrap_intervals() {
    let project = Project::with_files(&["tests/data/four-clusters.csv"]);
    let data = "[data]\npath = \"four-clusters.csv\"";
    let tables = &analyze_efa(
        &project,
        data,
        "active = [\"*\"]\nfactors = 1\nbootstrap = 30",
    )["tables"];
    assert!(get_cell(&tables["pattern"], "x1", "F1") > 0.6);
    assert!(get_cell(&tables["pattern_lower"], "x1", "F1") < 0.3);
}

#[test]
fn matches_the_best_optimum_of_many_starts() {
    let project = create_project();
    for (index, case) in load_reference("local_optima")["cases"]
        .as_array()
        .unwrap()
        .iter()
        .enumerate()
    {
        let rows = case["correlations"].as_array().unwrap();
        let data = write_matrix(&project, rows.len(), 200, |i, j| {
            rows[i][j].as_f64().unwrap()
        });
        for (method, statistic) in [("minres", "rmsr"), ("ml", "chi_square")] {
            let keys = format!(
                "factors = {}\nmethod = \"{method}\"\nrotation = \"none\"\n[report]\nformats = []",
                case["factors"]
            );
            let actual = analyze_efa(&project, &data, &keys)["statistics"][statistic]
                .as_f64()
                .unwrap();
            let expected = case[statistic].as_f64().unwrap();
            assert!(
                (actual / expected - 1.0).abs() < 1e-3,
                "case {index}, {method}: {actual} against {expected}"
            );
        }
    }
}
