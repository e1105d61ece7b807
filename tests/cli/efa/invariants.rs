//! Invariance properties of the results, on seeded random data.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use super::{analyze_efa, format_csv, simulate_ratings};
use crate::support::{Project, assert_close, assert_table, collect_strings, get_cell};

const HEADER: &str = "q1,q2,q3,q4,q5,q6,q7,q8";
const STATISTICS: [&str; 8] = [
    "n",
    "effective_n",
    "kmo",
    "rmsr",
    "chi_square",
    "sphericity_chi_square",
    "mardia_skewness",
    "mardia_kurtosis",
];
const MARDIA: [&str; 2] = ["mardia_skewness", "mardia_kurtosis"];
const TESTS: [&str; 4] = ["chi_square", "sphericity_chi_square", MARDIA[0], MARDIA[1]];

/// Plan keys, and those of `STATISTICS` that are null under them.
const SETTINGS: [(&str, &[&str]); 7] = [
    ("method = \"ml\"\nrotation = \"promax\"", &[]),
    (
        "missing = \"pairwise\"\nscores = \"bartlett\"",
        &["chi_square"],
    ),
    (
        "missing = \"fiml\"\nmethod = \"ml\"\nrotation = \"geomin\"",
        &[],
    ),
    ("correlation = \"polychoric\"\nmethod = \"paf\"", &TESTS),
    (
        "correlation = \"spearman\"\nmissing = \"pairwise\"\nrotation = \"equamax\"",
        &["chi_square", MARDIA[0], MARDIA[1]],
    ),
    (
        "correlation = \"covariance\"\nmethod = \"pc\"\nrotation = \"varimax\"",
        &["chi_square"],
    ),
    (
        "correlation = \"mixed\"\nmissing = \"pairwise\"\nmethod = \"ppca\"",
        &TESTS,
    ),
];

/// Two factors, with some answers missing.
fn simulate_answers(seed: u64) -> Vec<Vec<f64>> {
    let mut rows = simulate_ratings(seed, 150, 8, 2, 0.7);
    for (index, row) in rows.iter_mut().enumerate().step_by(7) {
        row[index % 8] = f64::NAN;
    }
    rows
}

fn run_efa(header: &str, rows: &[Vec<f64>], data_keys: &str, keys: &str) -> Value {
    let project = Project::with_files(&[]);
    project.write("data.csv", format_csv(header, rows));
    let keys = format!(
        "active = [\"q*\"]\nfactors = 2\ncompare = [{{ rule = \"parallel\", replicates = 20 \
         }}]\n{keys}\n[report]\nformats = []"
    );
    analyze_efa(
        &project,
        &format!("[data]\npath = \"data.csv\"\n{data_keys}"),
        &keys,
    )
}

#[track_caller]
fn assert_same_results(first: &Value, second: &Value, null_statistics: &[&str], tables: &[&str]) {
    for name in STATISTICS {
        let values = [first, second].map(|analysis| analysis["statistics"][name].as_f64());
        if null_statistics.contains(&name) {
            assert_eq!(values, [None, None], "{name}");
        } else {
            assert_close(name, values[0].expect(name), values[1].expect(name), 1e-6);
        }
    }
    for name in [
        "correlation",
        "pattern",
        "factor_correlations",
        "score_weights",
        "reliability",
    ]
    .iter()
    .chain(tables)
    {
        assert_table(name, &first["tables"][name], &second["tables"][name], 1e-6);
    }
}

fn append_column(rows: &[Vec<f64>], get_value: impl Fn(usize) -> f64) -> Vec<Vec<f64>> {
    rows.iter()
        .enumerate()
        .map(|(index, row)| [row.as_slice(), &[get_value(index)]].concat())
        .collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 2,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn is_invariant_to_row_and_column_order(seed in any::<u64>()) {
        let rows = simulate_answers(seed);
        let reversed: Vec<Vec<f64>> = rows
            .iter()
            .rev()
            .map(|row| row.iter().rev().copied().collect())
            .collect();
        for (keys, null_statistics) in SETTINGS {
            assert_same_results(
                &run_efa(HEADER, &rows, "", keys),
                &run_efa("q8,q7,q6,q5,q4,q3,q2,q1", &reversed, "", keys),
                null_statistics,
                &["eigenvalues", "variables"],
            );
        }
    }

    #[test]
    fn is_invariant_to_the_scale_of_weights(seed in any::<u64>(), scale in 1e-6..1e6) {
        let add_weights = |scale: f64| {
            append_column(&simulate_answers(seed), |index| {
                scale * (1 + index % 5) as f64
            })
        };
        for (keys, null_statistics) in SETTINGS {
            let [unscaled, scaled] = [1.0, scale].map(|scale| {
                run_efa(
                    &format!("{HEADER},w"),
                    &add_weights(scale),
                    "weight = \"w\"",
                    keys,
                )
            });
            assert_same_results(
                &unscaled,
                &scaled,
                &[null_statistics, &MARDIA].concat(),
                &["eigenvalues", "variables"],
            );
        }
    }

    #[test]
    fn treats_counts_as_repeated_rows(seed in any::<u64>()) {
        let rows = simulate_answers(seed);
        let repeated: Vec<Vec<f64>> = rows
            .iter()
            .enumerate()
            .flat_map(|(index, row)| vec![row.clone(); index % 4])
            .collect();
        for (keys, null_statistics) in SETTINGS {
            let counted = run_efa(
                &format!("{HEADER},times"),
                &append_column(&rows, |index| (index % 4) as f64),
                "count = \"times\"",
                keys,
            );
            assert_same_results(
                &counted,
                &run_efa(HEADER, &repeated, "", keys),
                null_statistics,
                &["eigenvalues", "variables"],
            );
        }
    }

    #[test]
    fn preserves_precision_under_a_large_offset(seed in any::<u64>()) {
        let rows = simulate_answers(seed);
        let shifted: Vec<Vec<f64>> = rows
            .iter()
            .map(|row| [&[row[0] + 1e9], &row[1..]].concat())
            .collect();
        for (keys, null_statistics) in [SETTINGS[0], SETTINGS[1], SETTINGS[2], SETTINGS[5]] {
            assert_same_results(
                &run_efa(HEADER, &rows, "", keys),
                &run_efa(HEADER, &shifted, "", keys),
                null_statistics,
                &[],
            );
        }
    }

    #[test]
    fn preserves_the_reproduced_matrix_under_rotation(seed in any::<u64>()) {
        let project = Project::with_files(&[]);
        project.write(
            "data.csv",
            format_csv(
                "q1,q2,q3,q4,q5,q6,q7,q8,q9",
                &simulate_ratings(seed, 200, 9, 3, 0.7),
            ),
        );
        for rotation in [
            "none",
            "varimax",
            "quartimax",
            "equamax",
            "promax",
            "oblimin",
            "quartimin",
            "geomin",
            "bifactor",
            "bigeomin",
        ] {
            let analysis = analyze_efa(
                &project,
                "[data]\npath = \"data.csv\"",
                &format!("active = [\"*\"]\nfactors = 3\nrotation = \"{rotation}\""),
            );
            let tables = &analysis["tables"];
            let items = collect_strings(&tables["pattern"]["rows"]);
            let factors = collect_strings(&tables["pattern"]["columns"]);
            for (first, second) in items.iter().zip(items.iter().cycle().skip(1)) {
                let fitted: f64 = factors
                    .iter()
                    .map(|factor| {
                        get_cell(&tables["pattern"], first, factor)
                            * get_cell(&tables["structure"], second, factor)
                    })
                    .sum();
                assert_close(
                    rotation,
                    fitted,
                    get_cell(&tables["reproduced"], first, second),
                    1e-8,
                );
                let rotated: f64 = ["U1", "U2", "U3"]
                    .iter()
                    .map(|axis| {
                        get_cell(&tables["unrotated"], first, axis)
                            * get_cell(&tables["rotation"], axis, "F2")
                    })
                    .sum();
                assert_close(
                    rotation,
                    rotated,
                    get_cell(&tables["pattern"], first, "F2"),
                    1e-8,
                );
            }
        }
    }
}
