//! The default random data of parallel analysis, against the full permutation.

use serde_json::Value;

use super::{analyze_efa, format_csv, format_efa_plan, simulate_ratings};
use crate::support::{Project, get_cell};

const DATA: &str = "[data]\npath = \"data.csv\"";

/// Writes `rows` under the header q1, q2, ..., with a last column `w` of unequal weights.
fn write_project(rows: &[Vec<f64>]) -> Project {
    let header: String = (1..=rows[0].len())
        .map(|item| format!("q{item},"))
        .collect();
    let add_weight = |(index, row): (usize, &Vec<f64>)| {
        [row.as_slice(), &[[1.0, 1.0, 2.0, 6.0][index % 4]]].concat()
    };
    let project = Project::with_files(&[]);
    project.write(
        "data.csv",
        format_csv(
            &(header + "w"),
            &Vec::from_iter(rows.iter().enumerate().map(add_weight)),
        ),
    );
    project
}

/// Blanks each cell for which `is_missing(row, item)` holds.
fn blank_cells(
    mut rows: Vec<Vec<f64>>,
    is_missing: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<f64>> {
    for (index, row) in rows.iter_mut().enumerate() {
        for (item, value) in row.iter_mut().enumerate() {
            if is_missing(index, item) {
                *value = f64::NAN;
            }
        }
    }
    rows
}

fn get_settings(analysis: &Value) -> [f64; 2] {
    ["parallel_permuted", "parallel_replicates"]
        .map(|name| analysis["statistics"][name].as_f64().unwrap())
}

#[test]
fn matches_permutation_thresholds_with_normal_data() {
    let complete = simulate_ratings(1, 800, 10, 2, 0.6);
    let scattered = blank_cells(complete.clone(), |row, item| {
        (row * 7 + item * 3 + row / 10) % 10 == 0
    });
    // Each of the last three items is asked of a quarter of the people.
    let uneven = blank_cells(complete.clone(), |row, item| {
        item >= 7 && (row >> (2 * (item - 7))) % 4 != 0 && row > 99
    });
    let binary = Vec::from_iter(
        complete
            .iter()
            .map(|row| Vec::from_iter(row.iter().map(|x| f64::from(*x > 3.0)))),
    );
    let mut mixed = complete.clone();
    for (row, jitter) in mixed.iter_mut().zip(simulate_ratings(2, 800, 3, 1, 0.0)) {
        for (value, noise) in row.iter_mut().zip(jitter) {
            *value += noise / 5.0;
        }
    }
    for (rows, data_keys, keys) in [
        (&binary, "", "correlation = \"polychoric\""),
        (&mixed, "", "correlation = \"mixed\""),
        (
            &uneven,
            "",
            "correlation = \"spearman\"\nmissing = \"pairwise\"",
        ),
        (&scattered, "", "missing = \"fiml\""),
        (&complete, "weight = \"w\"", ""),
        (&mixed, "", "correlation = \"covariance\""),
    ] {
        let project = write_project(rows);
        let [normal, permuted] = ["normal", "permutation"].map(|random_data| {
            let rule = format!(
                "{{ rule = \"parallel\", replicates = 300, random_data = \"{random_data}\" }}"
            );
            let keys =
                format!("active = [\"q*\"]\nfactors = {rule}\n{keys}\n[report]\nformats = []");
            analyze_efa(&project, &format!("{DATA}\n{data_keys}"), &keys)
        });
        assert_eq!(
            [&normal, &permuted].map(get_settings),
            [[0.0, 300.0], [1.0, 300.0]],
            "{keys}"
        );
        assert_eq!(
            normal["statistics"]["factors"], permuted["statistics"]["factors"],
            "{keys}"
        );
        for index in ["1", "2", "3"] {
            let [actual, expected] = [&normal, &permuted].map(|analysis| {
                get_cell(
                    &analysis["tables"]["eigenvalues"],
                    index,
                    "parallel_threshold",
                )
            });
            // The Monte Carlo error of the difference is about 4% of a threshold's excess over 1.
            assert!(
                (actual - expected).abs() < 0.1 * (expected - 1.0),
                "{keys}: {actual} against {expected}"
            );
        }
    }
}

#[test]
fn selects_random_data_by_cost_and_accuracy() {
    let ratings = simulate_ratings(3, 600, 12, 2, 0.7);
    let rare = Vec::from_iter(
        ratings
            .iter()
            .map(|row| Vec::from_iter(row.iter().map(|x| f64::from(*x == 5.0)))),
    );
    for (rows, keys, is_permuted, description) in [
        (
            &ratings,
            "",
            true,
            "1,000 random data sets made by shuffling",
        ),
        (
            &ratings,
            "correlation = \"polychoric\"",
            false,
            "1,000 random data sets of independent normal",
        ),
        (
            &rare,
            "correlation = \"polychoric\"",
            true,
            "200 random data sets made by shuffling",
        ),
    ] {
        let project = write_project(rows);
        let keys = format!("active = [\"q*\"]\n{keys}");
        let analysis = analyze_efa(&project, DATA, &keys);
        assert_eq!(get_settings(&analysis)[0], f64::from(is_permuted), "{keys}");
        assert_eq!(analysis["statistics"]["factors"], 2, "{keys}");
        // Once in the section on the number of factors, and once in the methods paragraph.
        assert_eq!(
            project.read("out/report.md").matches(description).count(),
            2,
            "{keys}"
        );

        let check = project
            .write("plan.toml", format_efa_plan(DATA, &keys))
            .build_command(&["check", "plan.toml"])
            .output()
            .unwrap();
        assert_eq!(
            project.run_plan(str::from_utf8(&check.stdout).unwrap())["analyses"]["a"],
            analysis,
            "{keys}"
        );
    }
}

#[test]
fn preserves_pairwise_sample_sizes_under_permutation() {
    // Half of the people answer nothing but q1 and q2. Shuffling the blanks too would halve the
    // other pairs' n again.
    let rows = simulate_ratings(4, 800, 8, 1, 0.6);
    let rule = "{ rule = \"parallel\", replicates = 400, random_data = \"permutation\" }";
    let keys = format!(
        "active = [\"q2:q8\"]\nfactors = {rule}\nmissing = \"pairwise\"\n[report]\nformats = []"
    );
    let blanked = blank_cells(rows.clone(), |row, item| row >= 400 && item > 1);
    let [actual, expected] = [&blanked[..], &rows[..400]].map(|rows| {
        get_cell(
            &analyze_efa(&write_project(rows), DATA, &keys)["tables"]["eigenvalues"],
            "1",
            "parallel_threshold",
        )
    });
    assert!(
        (actual - expected).abs() < 0.025,
        "{actual} against {expected}"
    );
}

#[test]
fn selects_permutation_under_a_dominant_weight() {
    let header = Vec::from_iter((1..=25).map(|item| format!("q{item}"))).join(",") + ",w";
    for (max_weight, is_permuted) in [(2.0, false), (12.0, true)] {
        let mut rows = simulate_ratings(5, 2500, 25, 1, 0.6);
        for (index, row) in rows.iter_mut().enumerate() {
            row.push(if index == 0 { max_weight } else { 1.0 });
        }
        let project = Project::with_files(&[]);
        project.write("data.csv", format_csv(&header, &rows));
        let keys = "active = [\"q*\"]\nfactors = { rule = \"parallel\", replicates = 10 \
                    }\n[report]\nformats = []";
        let analysis = analyze_efa(&project, &format!("{DATA}\nweight = \"w\""), keys);
        assert_eq!(get_settings(&analysis), [f64::from(is_permuted), 10.0]);
    }
}
