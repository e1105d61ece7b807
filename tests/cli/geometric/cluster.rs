use super::{
    append_clustering, assert_matches_reference, build_plan, create_project, generate_table_csv,
    generate_uniforms, write_expanded_survey,
};
use crate::support::{Project, assert_close, assert_findings, collect_strings, get_cell};

fn plan_tea_clusters(keys: &str) -> String {
    append_clustering(
        &build_plan(
            "tea.csv",
            "mca",
            "active = [\"breakfast:price\"]\ndimensions = 3",
        ),
        keys,
    )
}

#[test]
fn matches_hclust_kmeans_silhouette_and_catdes() {
    let decathlon = build_plan(
        "decathlon.csv\nid = \"athlete\"",
        "pca",
        "active = [\"100m:1500m\"]\nfactors = 3\nsave_scores = true\nsave_contributions = true",
    );
    assert_matches_reference(
        &create_project(),
        &append_clustering(&decathlon, "supplementary = { min_group_size = 1 }"),
        "athletes",
        1e-8,
    );
    assert_matches_reference(
        &create_project(),
        &plan_tea_clusters("clusters = 4"),
        "drinkers",
        1e-8,
    );
}

#[test]
fn withholds_small_cluster_and_its_complement() {
    let project = Project::with_files(&[]);
    let rows: String = (0..40)
        .map(|row| format!("{},{}\n", 20.5 + (row % 7) as f64, 30.25 + (row % 5) as f64))
        .collect();
    project.write("d.csv", format!("x,y\n{rows}812.75,954.25\n"));
    let source = build_plan("d.csv", "pca", "active = [\"*\"]\nfactors = 2");
    let actual = project.run_plan(&append_clustering(
        &source,
        "clusters = 3\nsave_model = true",
    ))["analyses"]["c"]
        .take();
    assert_eq!(get_cell(&actual["tables"]["clusters"], "3", "size"), 1.0);
    // With the second cluster's mean, subtraction would give the third's.
    assert_eq!(
        ["1", "2", "3"]
            .map(|cluster| get_cell(&actual["tables"]["cluster_means"], "x", cluster).is_nan()),
        [false, true, true]
    );
    assert!(
        actual.to_string().contains("no_model")
            && !project.resolve_path("out/c.model.json").exists()
    );
    assert!(!actual.to_string().contains("812.75") && actual.to_string().contains("small_cluster"));
}

#[test]
fn counts_equal_repeated_rows() {
    let project = create_project();
    write_expanded_survey(&project);
    let [counted, expanded] = ["tea-survey.csv\ncount = \"count\"", "expanded.csv"].map(|data| {
        let source = build_plan(data, "mca", "active = [\"Tea:sugar\"]\ndimensions = 3");
        project.run_plan(&append_clustering(
            &source,
            "supplementary = { numeric = [\"age\"] }",
        ))["analyses"]["c"]
            .take()
    });
    assert_findings(&counted, &expanded, 1e-8);
}

#[test]
fn adds_named_cluster_column_for_later_analyses() {
    let later_analyses = "[[analysis]]\nname = \"purists\"\nkind = \"ca\"\nactive = [\"sex\", \
                          \"Tea\"]\nwhere = { column = \"kind\", values = [\"Purists\"] \
                          }\n[[analysis]]\nname = \"by-kind\"\nkind = \"ca\"\nactive = [\"kind\", \
                          \"SPC\"]";
    let results = create_project().run_plan(
        &(plan_tea_clusters(
            "clusters = 3\ninto = \"kind\"\nnames = { Purists = [\"where=tea shop\"] }",
        ) + later_analyses),
    );
    let analyses = &results["analyses"];
    assert_eq!(
        collect_strings(&analyses["by-kind"]["tables"]["rows"]["rows"]),
        ["1", "2", "Purists"]
    );
    assert_eq!(
        Some(get_cell(
            &analyses["c"]["tables"]["clusters"],
            "Purists",
            "size"
        )),
        analyses["purists"]["statistics"]["n"].as_f64()
    );
}

#[test]
fn preclustering_is_identical_for_any_thread_count() {
    let noise = generate_uniforms(12_000 * 3);
    let project = Project::with_files(&[]);
    let get_group = |i: usize| [0, 0, 0, 1, 1, 2][i % 6];
    project.write(
        "many.csv",
        generate_table_csv(12_000, 3, |i, j| {
            noise[3 * i + j] + if get_group(i) == j { 5.0 } else { 0.0 }
        }),
    );
    let results = project.run_plan(&append_clustering(
        &build_plan("many.csv", "pca", "active = [\"c*\"]\nfactors = 2"),
        "save_scores = true",
    ));
    let table = &results["analyses"]["c"]["tables"]["clusters"];
    assert_eq!(
        collect_strings(&table["rows"])
            .iter()
            .map(|row| get_cell(table, row, "size"))
            .collect::<Vec<_>>(),
        [6000.0, 4000.0, 2000.0]
    );
    assert!(
        project.read("out/report.md").contains("seeded sample")
            && project.read("out/report.html").len() < 500_000
    );
    project
        .build_command(&["run", "plan.toml", "--out", "single", "--threads", "1"])
        .assert()
        .success();
    for file in ["results.json", "report.html", "scores/c.csv"] {
        assert!(
            project.read(&format!("out/{file}")) == project.read(&format!("single/{file}")),
            "{file} differs"
        );
    }
}

#[test]
fn weights_table_rows_by_their_masses() {
    let keys = "dimensions = 4\nactive = { rows = [\"money:work\"], columns = \
                [\"unqualified:university\"] }";
    let results = create_project().run_plan(&append_clustering(
        &build_plan("children.csv\nlayout = \"table\"", "ca", keys),
        "clusters = 3",
    ));
    let [table_inertia, cluster_inertia] = ["a", "c"].map(|name| {
        results["analyses"][name]["statistics"]["total_inertia"]
            .as_f64()
            .unwrap()
    });
    assert_close(
        "the inertia on all axes",
        cluster_inertia,
        table_inertia,
        1e-9,
    );
    assert_eq!(
        collect_strings(&results["analyses"]["c"]["tables"]["level_v_test"]["rows"]).len(),
        5
    );
}

#[test]
fn rejects_unknown_source_duplicate_column_and_too_few_points() {
    let project = create_project();
    project.assert_rejected(
        &plan_tea_clusters("").replace("from = \"a\"", "from = \"c\""),
        &["no earlier analysis"],
    );
    project.assert_rejected(
        &plan_tea_clusters("into = \"sex\""),
        &["already a column `sex`"],
    );
    let binary = build_plan("tea.csv", "mca", "active = [\"sex\", \"sugar\"]");
    project.assert_rejected(
        &append_clustering(&binary, "clusters = 5"),
        &["4 distinct points"],
    );
}
