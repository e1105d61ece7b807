//! What the figures of individuals show and withhold, in every kind.

use std::collections::BTreeMap;
use std::fs;

use crate::geometric::{build_plan, create_project, generate_uniforms, run_analysis};
use crate::support::{Project, list_files, list_warning_codes};

/// Each kind that draws individuals, and a wave. `STYLE` stands for the value of `individuals`.
const ANALYSES: &str = r#"
[data]
path = "survey.csv"
weight = "w"
[[analysis]]
name = "pca"
kind = "pca"
active = ["x1:x6"]
factors = 3
supplementary = { where = [{ column = "g", values = ["extra"] }] }
maps = [{ ellipses = ["g"] }, { axes = [3, 1] }]
individuals = "STYLE"
save_model = true
[[analysis]]
name = "line"
kind = "pca"
active = ["x1:x6"]
factors = 1
maps = [{ ellipses = ["g"], individuals = "STYLE" }]
[[analysis]]
name = "efa"
kind = "efa"
active = ["x1:x6"]
factors = 2
individuals = "STYLE"
[[analysis]]
name = "mca"
kind = "mca"
active = ["x1:x6"]
dimensions = 2
individuals = "STYLE"
[[analysis]]
name = "famd"
kind = "famd"
active = { numeric = ["x1:x3"], categorical = ["x4:x6"] }
dimensions = 2
individuals = "STYLE"
[[analysis]]
name = "cluster"
kind = "cluster"
from = "efa"
clusters = 3
individuals = "STYLE"
"#;

const WAVE: &str = r#"
[[analysis]]
name = "wave"
kind = "pca"
saved_model = "model.json"
individuals = "STYLE"
"#;

/// Lines of six ratings on two factors, a group and a weight.
fn generate_rows(row_count: usize) -> Vec<String> {
    let format_row = |draws: &[f64]| {
        let ratings = (0..6)
            .map(|j| (1.0 + 2.6 * draws[j / 3] + (1.4 + 0.15 * j as f64) * draws[2 + j]).floor());
        let group = ["a", "b", "c", "extra"][(2.0 * draws[0] + 1.7 * draws[8]) as usize];
        format!(
            "{},{group},{:.2}",
            Vec::from_iter(ratings.map(|x| x.to_string())).join(","),
            0.5 + draws[9]
        )
    };
    generate_uniforms(10 * row_count)
        .chunks(10)
        .map(format_row)
        .collect()
}

fn write_survey(project: &Project, rows: &[String]) {
    project.write(
        "survey.csv",
        format!("x1,x2,x3,x4,x5,x6,g,w\n{}\n", rows.join("\n")),
    );
}

fn read_figures(project: &Project) -> BTreeMap<String, String> {
    let read_figure = |path: std::path::PathBuf| {
        (
            path.display().to_string(),
            fs::read_to_string(path).unwrap(),
        )
    };
    list_files(&project.resolve_path("out/figures"))
        .into_iter()
        .map(read_figure)
        .collect()
}

fn assert_row_order_is_ignored(project: &Project, source: &str, mut rows: Vec<String>) {
    let draw_figures = |rows: &[String]| {
        write_survey(project, rows);
        project.run_plan(source);
        read_figures(project)
    };
    let expected = draw_figures(&rows);
    let mut keys = generate_uniforms(rows.len()).into_iter();
    rows.sort_by_cached_key(|_| keys.next().map(f64::to_bits));
    let actual = draw_figures(&rows);
    assert!(!expected.is_empty() && expected.keys().eq(actual.keys()));
    for (name, svg) in expected {
        assert!(
            svg == actual[&name],
            "{name} depends on the order of the rows"
        );
    }
}

#[test]
fn figures_do_not_depend_on_row_order() {
    let project = create_project();
    let rows = generate_rows(150);
    write_survey(&project, &rows);
    project.run_plan(&ANALYSES.replace("STYLE", "density"));
    project.write("model.json", project.read("out/pca.model.json"));
    for style in ["density", "points"] {
        let source = [ANALYSES, WAVE].concat().replace("STYLE", style);
        assert_row_order_is_ignored(&project, &source, rows.clone());
        let results: serde_json::Value =
            serde_json::from_str(&project.read("out/results.json")).unwrap();
        for (name, analysis) in results["analyses"].as_object().unwrap() {
            assert_eq!(
                list_warning_codes(analysis).contains(&"respondent_level_data"),
                style == "points",
                "{name}"
            );
        }
        for report in ["out/report.html", "out/report.md"] {
            assert_eq!(
                project
                    .read(report)
                    .contains("This report holds respondent-level data"),
                style == "points"
            );
        }
        for figure in [
            "pca_biplot-2",
            "pca_groups-1-1",
            "line_biplot-1",
            "efa_scores",
            "cluster_clusters-1",
            "wave_individuals-1",
        ] {
            let has_dots = project
                .read(&format!("out/figures/{figure}.svg"))
                .contains(" opacity=\"0.5\"");
            assert_eq!(has_dots, style == "points", "{figure}");
        }
    }
}

#[test]
fn large_map_does_not_depend_on_row_order() {
    let keys = "active = [\"x1:x6\"]\nfactors = 2\nmaps = [{ ellipses = [\"g\"] }, { individuals \
                = \"points\" }]";
    assert_row_order_is_ignored(
        &create_project(),
        &build_plan("survey.csv", "pca", keys),
        generate_rows(60_000),
    );
}

#[test]
fn withholds_a_small_group_and_its_complement() {
    let project = create_project();
    let mut rows = generate_rows(150);
    rows.push("5,5,5,1,1,1,director,1".to_owned());
    write_survey(&project, &rows);
    for style in ["density", "points"] {
        let keys = format!(
            "active = [\"x1:x6\"]\nfactors = 2\nmaps = [{{ ellipses = [\"g\"] }}]\nindividuals = \
             \"{style}\""
        );
        project.run_plan(&build_plan("survey.csv", "pca", &keys));
        let svg = project.read("out/figures/a_groups-1-1.svg");
        let is_drawn = ["a", "b", "c", "extra", "director"]
            .map(|level| svg.contains(&format!(">g: {level}<")));
        assert_eq!(is_drawn, [true, true, true, false, false], "{style}");
        assert!(
            project
                .read("out/report.md")
                .contains("does not set apart the members of 2 groups")
        );
    }
}

#[test]
fn omits_a_singleton_cluster_from_the_map_and_the_dendrogram() {
    let project = create_project();
    let mut rows = generate_rows(60);
    rows = rows.iter().map(|row| row.replacen(',', ".5,", 1)).collect();
    rows.push("12.25,5,5,1,1,1,a,1".to_owned());
    write_survey(&project, &rows);
    let source = build_plan(
        "survey.csv",
        "pca",
        "active = [\"x1\", \"x2\", \"x4\"]\nfactors = 3",
    );
    let results = project.run_plan(&format!(
        "{source}[[analysis]]\nname = \"c\"\nkind = \"cluster\"\nfrom = \"a\"\nclusters = 5"
    ));
    assert_eq!(
        crate::support::get_cell(&results["analyses"]["c"]["tables"]["clusters"], "5", "size"),
        1.0
    );
    for figure in ["clusters-1", "tree"] {
        let svg = project.read(&format!("out/figures/c_{figure}.svg"));
        assert_eq!(
            [3, 4, 5].map(|number| svg.contains(&format!("Cluster {number}"))),
            [true, false, false],
            "{figure}"
        );
    }
}

#[test]
fn withholds_supplementary_individuals_under_min_group_size() {
    let project = create_project();
    let mut rows = generate_rows(60);
    let source = "active = [\"x1:x6\"]\nfactors = 2\nsupplementary = { where = [{ column = \"g\", \
                  values = [\"z\"] }] }";
    rows.push(String::new());
    let figures = ["5,5,5,1,1,1,z,1", "1,1,1,5,5,5,z,1"].map(|row| {
        rows[60] = row.to_owned();
        write_survey(&project, &rows);
        project.run_plan(&build_plan("survey.csv", "pca", source));
        read_figures(&project)
    });
    assert!(figures[0] == figures[1]);
    assert!(
        project
            .read("out/report.md")
            .contains("The supplementary individuals are fewer than")
    );
}

#[test]
fn draws_clustered_rows_of_a_contingency_table_as_points() {
    let project = create_project();
    let cluster = "[[analysis]]\nname = \"c\"\nkind = \"cluster\"\nfrom = \"a\"\nclusters = 2";
    let source = build_plan(
        "hair-eye.csv\ncount = \"Freq\"",
        "ca",
        "active = [\"Hair\", \"Eye\"]",
    );
    let results = project.run_plan(&format!("{source}{cluster}"));
    assert!(!list_warning_codes(&results["analyses"]["c"]).contains(&"respondent_level_data"));
    assert!(
        project
            .read("out/figures/c_clusters-1.svg")
            .contains(" opacity=\"0.5\"")
    );
    assert!(
        project
            .read("out/report.md")
            .contains("Each dot is a row of the contingency table.")
    );
}

#[test]
fn map_style_overrides_the_analysis_and_conflicts_are_rejected() {
    let project = create_project();
    let source = build_plan(
        "decathlon.csv",
        "pca",
        "active = [\"100m:1500m\"]\nfactors = 2\nindividuals = \"points\"",
    );
    let analysis = run_analysis(
        &project,
        &format!("{source}maps = [{{ individuals = \"density\" }}]"),
    );
    assert!(!list_warning_codes(&analysis).contains(&"respondent_level_data"));
    let conflict =
        format!("{source}maps = [{{ individuals = \"density\", label_individuals = true }}]");
    project.assert_rejected(&conflict, &["conflict", "remove one of the two keys"]);
    let table = build_plan(
        "hair-eye.csv",
        "ca",
        "active = [\"Hair\", \"Eye\"]\nindividuals = \"points\"",
    );
    project.assert_rejected(&table, &["unused_key", "no individuals"]);
}

#[test]
fn captions_match_the_axis_count_and_the_rotation() {
    let project = create_project();
    let write_report = |keys: &str| {
        project.run_plan(&build_plan(
            "decathlon.csv",
            "pca",
            &format!("active = [\"100m:1500m\"]\n{keys}"),
        ));
        project.read("out/report.md")
    };
    let report = write_report("factors = 2");
    let notes = Vec::from_iter(report.lines().filter(|line| line.contains("cos² is under")));
    assert!(
        !notes.is_empty()
            && notes
                .iter()
                .all(|line| line.contains("The correlation circle")),
        "{notes:?}"
    );

    let report = write_report("factors = 1\nmaps = [{ ellipses = [\"Competition\"] }]");
    assert!(
        report.contains("correlation with the axis")
            && report.contains("Each bar is the 95% confidence interval")
    );
    assert!(!report.contains("two axes") && !report.contains("contours"));

    let report = write_report("factors = 2\nrotation = \"oblimin\"");
    assert!(report.contains("The axes can correlate") && !report.contains("cos² is under"));
}
