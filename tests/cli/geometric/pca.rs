use super::{
    assert_matches_reference, build_plan, create_project, generate_table_csv, generate_uniforms,
    run_analysis,
};
use crate::support::{Project, assert_table, collect_strings, get_cell, list_warning_codes};

fn build_decathlon_plan(data: &str, keys: &str) -> String {
    build_plan(
        &format!("decathlon.csv\nid = \"athlete\"\n{data}"),
        "pca",
        &format!("active = [\"100m:1500m\"]\n{keys}"),
    )
}

#[test]
fn matches_factominer_with_supplementary_individuals_and_weights() {
    let keys = "factors = 3\nsupplementary = { numeric = [\"Points\"], where = { column = \
                \"Competition\", values = [\"Decastar\"] } }";
    assert_matches_reference(
        &create_project(),
        &build_decathlon_plan("", keys),
        "pca",
        1e-8,
    );
    assert_matches_reference(
        &create_project(),
        &build_decathlon_plan("weight = \"Rank\"", "factors = 2"),
        "weighted_pca",
        1e-8,
    );
    assert_matches_reference(
        &create_project(),
        &build_decathlon_plan("", "factors = 2\nsave_contributions = true"),
        "pca_aids",
        1e-8,
    );
}

#[test]
fn matches_r_for_rotated_components_and_scores() {
    for rotation in ["varimax", "oblimin"] {
        assert_matches_reference(
            &create_project(),
            &build_decathlon_plan("", &format!("factors = 3\nrotation = \"{rotation}\"")),
            rotation,
            1e-6,
        );
    }
}

#[test]
fn matches_prcomp_with_more_columns_than_rows() {
    let uniforms = generate_uniforms(12 * 400);
    let project = Project::with_files(&[]);
    project.write(
        "wide.csv",
        generate_table_csv(12, 400, |i, j| (1000.0 * uniforms[j * 12 + i]).floor()),
    );
    // MAP needs the whole matrix, so the last plan decomposes that instead of the rows' products.
    for (reference_key, keys) in [
        ("wide", ""),
        ("wide_covariance", "correlation = \"covariance\""),
        ("wide", "compare = [\"map\"]"),
    ] {
        let actual = assert_matches_reference(
            &project,
            &build_plan(
                "wide.csv",
                "pca",
                &format!("active = [\"c*\"]\nfactors = 3\n{keys}"),
            ),
            reference_key,
            1e-8,
        );
        assert_eq!(
            collect_strings(&actual["tables"]["eigenvalues"]["rows"]).len(),
            11
        );
    }
    let noise = run_analysis(
        &project,
        &build_plan("wide.csv", "pca", "active = [\"c*\"]"),
    );
    assert_eq!(list_warning_codes(&noise), ["no_factors"]);
}

#[test]
fn applies_the_same_retention_rules_as_efa() {
    let project = create_project();
    let keys = "factors = \"kaiser\"\ncompare = [\"parallel\", \"map\", \"scree\", \"ekc\", \
                \"bic\", \"lr_test\", 2]";
    let components = run_analysis(&project, &build_decathlon_plan("", keys));
    let factors = run_analysis(
        &project,
        &build_decathlon_plan("", keys).replace("\"pca\"", "\"efa\"\nmethod = \"pc\""),
    );
    assert_table(
        "rules",
        &components["tables"]["rules"],
        &factors["tables"]["rules"],
        0.0,
    );
    assert_eq!(components["statistics"]["factors"], 4);
    assert_table(
        "two components",
        &components["tables"]["loadings"],
        &components["tables"]["loadings_of_2"],
        1e-9,
    );
}

#[test]
fn gives_the_same_loadings_from_rows_and_from_their_matrix() {
    let project = create_project();
    let from_rows = run_analysis(&project, &build_decathlon_plan("", "factors = 2"));
    let table = &from_rows["tables"]["correlation"];
    let items = collect_strings(&table["rows"]);
    let format_line = |row: &&str| {
        format!(
            "{row},{}\n",
            items
                .iter()
                .map(|item| get_cell(table, row, item).to_string())
                .collect::<Vec<_>>()
                .join(",")
        )
    };
    project.write(
        "r.csv",
        format!(
            "item,{}\n{}",
            items.join(","),
            items.iter().map(format_line).collect::<String>()
        ),
    );
    let from_matrix = run_analysis(
        &project,
        &build_plan("r.csv\nlayout = \"correlation\"", "pca", "factors = 2"),
    );
    assert_table(
        "loadings",
        &from_matrix["tables"]["loadings"],
        &from_rows["tables"]["loadings"],
        1e-8,
    );
    project.write("r.csv", "item,a,b,c\na,1,,\nb,0.9,1,\nc,0.9,-0.5,1\n");
    project.assert_rejected(
        &build_plan("r.csv\nlayout = \"correlation\"", "pca", "factors = 2"),
        &["not positive definite"],
    );
}

#[test]
fn signs_loadings_and_scores_by_the_first_marker() {
    let project = create_project();
    let signs = ["100m", "Long.jump"].map(|marker| {
        let actual = run_analysis(
            &project,
            &build_decathlon_plan(
                "",
                &format!("factors = 2\nnames = {{ Overall = [\"{marker}\"] }}\nsave_scores = true"),
            ),
        );
        let tables = ["loadings", "eigenvectors"]
            .map(|table| get_cell(&actual["tables"][table], "Long.jump", "Overall"));
        [
            tables[0],
            tables[1],
            get_cell(&project.read_scores("a"), "Sebrle", "Overall"),
        ]
        .map(f64::signum)
    });
    assert_eq!(signs, [[-1.0; 3], [1.0; 3]]);
}

#[test]
fn warns_of_a_variable_that_dominates_the_covariances() {
    let actual = run_analysis(
        &create_project(),
        &build_decathlon_plan("", "factors = 2\ncorrelation = \"covariance\""),
    );
    assert_eq!(
        (
            list_warning_codes(&actual),
            collect_strings(&actual["warnings"][0]["subjects"])
        ),
        (vec!["dominant_variable"], vec!["1500m"])
    );
}

#[test]
fn matches_factominer_for_mixed_data() {
    let keys = "active = { categorical = [\"Label\", \"Soil\"], numeric = [\"Plante:Typical\"] \
                }\ndimensions = 3\nsave_contributions = true";
    assert_matches_reference(
        &create_project(),
        &build_plan(
            "wine.csv",
            "famd",
            &format!("{keys}\nexclude = [\"Typical\"]"),
        ),
        "famd",
        1e-6,
    );
    assert_matches_reference(
        &create_project(),
        &build_plan("wine.csv\nweight = \"Typical\"", "famd", keys),
        "weighted_famd",
        1e-6,
    );
    let overlapping_keys =
        "active = { categorical = [\"Soil\", \"Plante\"], numeric = [\"Plante:Typical\"] }";
    create_project().assert_rejected(
        &build_plan("wine.csv", "famd", overlapping_keys),
        &["`Plante` is both"],
    );
}
