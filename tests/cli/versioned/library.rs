//! The library gives what the program gives.

use factorplan::{Findings, Method, Results, Table, Tolerance};
use serde_json::json;

use super::{assert_mentions, build_single_plan, run_command};
use crate::efa::{format_csv, simulate_ratings};
use crate::support::Project;

const ITEMS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// Runs the plan through the library, and compares its analysis with the same one fitted in memory.
#[track_caller]
fn assert_same(project: &Project, plan: &str, fitted: Findings) {
    let mut run =
        factorplan::run(project.write("plan.toml", plan).resolve_path("plan.toml")).unwrap();
    run.save(project.resolve_path("out")).unwrap();
    run_command(project, &["verify", "plan.toml", "--out", "out"], 0);
    let stored = Results::read(project.resolve_path("out/results.json")).unwrap();
    run.results.analyses["a"] = fitted;
    let comparison = stored.compare(&run.results, Tolerance(1e-9));
    assert!(!comparison.differs, "{comparison}");
}

#[test]
fn method_matches_the_equivalent_plan() {
    let (project, mut rows) = (
        Project::with_files(&[]),
        simulate_ratings(3, 200, 6, 2, 0.7),
    );
    rows[5][2] = f64::NAN;
    let plan = |kind: &str, keys: &str| build_single_plan(kind, keys).replace("holzinger", "data");
    let responses = Table::from_rows(&ITEMS, &rows).unwrap();
    project.write("data.csv", format_csv(&ITEMS.join(","), &rows));
    let efa = Method::efa()
        .with("rotation", "varimax")
        .seeded(7)
        .fit(&responses)
        .unwrap();
    let correlations = efa.tables["correlation"].clone();
    assert_same(
        &project,
        &format!(
            "seed = 7\n{}",
            plan("efa", "active = [\"*\"]\nrotation = \"varimax\"")
        ),
        efa,
    );
    let pca = Method::pca().with("factors", 2).fit(&responses).unwrap();
    assert_same(&project, &plan("pca", "active = [\"*\"]\nfactors = 2"), pca);
    assert_same(
        &project,
        &plan("mca", "active = [\"*\"]"),
        Method::mca().fit(&responses).unwrap(),
    );
    let cfa = Method::cfa()
        .with("factors", json!({ "odd": ["a", "c", "e"] }))
        .fit(&responses)
        .unwrap();
    assert_same(
        &project,
        &plan("cfa", "factors = { odd = [\"a\", \"c\", \"e\"] }"),
        cfa,
    );

    let method = Method::efa()
        .with("factors", 2)
        .with("expect", json!({ "n": 199, "kmo": "> 0.99" }));
    let [from_rows, from_matrix] = [
        method.fit(&responses),
        method.fit_correlations(&correlations, 199),
    ]
    .map(Result::unwrap);
    assert!((from_rows.statistic("rmsr") - from_matrix.statistic("rmsr")).abs() < 1e-8);
    assert_eq!(
        Vec::from_iter(
            from_matrix
                .expectations
                .iter()
                .map(|expectation| expectation.holds)
        ),
        [true, false]
    );

    let counts = Table::from_rows(
        &["x", "y", "z"],
        &[[9.0, 4.0, 1.0], [2.0, 8.0, 4.0], [3.0, 3.0, 99.0]],
    )
    .unwrap();
    let ca = Method::ca()
        .fit(&counts.with_rows(&["p", "q", "r"]))
        .unwrap();
    project.write("data.csv", ",x,y,z\np,9,4,1\nq,2,8,4\nr,3,3,99\n");
    assert_same(
        &project,
        &plan("ca", "").replace("[data]", "[data]\nlayout = \"table\""),
        ca,
    );
}

#[test]
fn bad_input_is_an_error_and_never_a_panic() {
    let table = |rows: &[[f64; 2]]| Table::from_rows(&["a", "b"], rows).unwrap();
    let valid = table(&[[1.0, 2.0], [2.0, 1.0], [4.0, 4.0]]);
    let cases = [
        (
            Method::pca().with("rotation", "varimix").fit(&valid),
            "did you mean `varimax`?",
        ),
        (
            Method::pca().with("factor", 1).fit(&valid),
            "did you mean `factors`?",
        ),
        (Method::pca().fit(&table(&[])), "is empty"),
        (
            Method::pca().fit(&table(&[[1.0, f64::INFINITY]])),
            "row 1 of `b`",
        ),
        (
            Method::pca().fit(&valid.clone().with_rows(&["one"])),
            "one label for each row",
        ),
        (
            Method::pca().fit(&Table::from_rows(&["a", "a"], &[[1.0, 2.0]]).unwrap()),
            "two columns named `a`",
        ),
        (Method::pca().fit_correlations(&valid, 50), "not square"),
        (
            Method::pca().fit_correlations(&table(&[[1.0, 0.2], [0.5, 1.0]]), 50),
            "0.5",
        ),
        (Method::efa().fit(&valid), "cannot identify"),
        (Method::ca().fit(&table(&[[1.0, -2.0], [3.0, 4.0]])), "-2"),
    ];
    for (result, phrase) in cases {
        assert_mentions(&result.unwrap_err().to_string(), &[phrase]);
    }
    assert!(
        Table::from_rows(&["a", "b"], &[vec![1.0]]).is_err()
            && factorplan::run("absent.toml").is_err()
    );
}
