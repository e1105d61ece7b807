mod decoder;
mod individuals;

use super::{build_plan, create_project};
use crate::support::{Project, resolve_repository_path};

/// The texts of a map's labels.
fn read_point_labels(svg: &str) -> Vec<&str> {
    let texts = svg.lines().filter(|line| line.contains("paint-order"));
    texts
        .map(|line| line.split_once('>').unwrap().1.trim_end_matches("</text>"))
        .collect()
}

#[test]
fn embeds_the_figures_of_the_example_pipelines() {
    let cases = [
        (
            "hair-and-eyes.toml",
            ["colours_map-3", "colours_row-profiles", "colours_residuals"],
        ),
        (
            "food-poisoning.yaml",
            [
                "all-levels_groups-1-1",
                "all-levels_level-contributions-2",
                "specific_individuals-1",
            ],
        ),
        (
            "tea.toml",
            ["habits_levels-1", "drinkers_tree", "drinkers_clusters-1"],
        ),
        (
            "decathlon.yaml",
            ["events_circle-2", "events_biplot-1", "profiles_tree"],
        ),
    ];
    for (pipeline, figures) in cases {
        let project = Project::with_files(&[]);
        let plan = resolve_repository_path("pipelines").join(pipeline);
        project
            .build_command(&["run", plan.to_str().unwrap(), "--out", "out"])
            .assert()
            .success();
        let page = project.read("out/report.html");
        for svg in figures.map(|figure| project.read(&format!("out/figures/{figure}.svg"))) {
            assert!(
                page.contains(svg.trim()) && !svg.contains("NaN"),
                "{pipeline}"
            );
        }
    }
}

#[test]
fn labels_every_point_and_gives_each_axis_its_percentage() {
    let project = create_project();
    project.run_plan(&build_plan(
        "hair-eye.csv\ncount = \"Freq\"",
        "ca",
        "active = [\"Hair\", \"Eye\"]\ndimensions = 3\nmaps = [{ axes = [3, 1] }]",
    ));
    let svg = project.read("out/figures/a_map-1.svg");
    assert!(svg.contains("Axis 3 (1.1%)") && svg.contains("Axis 1 (89.4%)"));
    assert_eq!(read_point_labels(&svg).len(), 8);
    assert!(
        project
            .read("out/report.md")
            .contains("The distance between a row and a column has no meaning")
    );
}

#[test]
fn labels_individuals_only_with_label_individuals() {
    let project = create_project();
    let source = build_plan(
        "decathlon.csv\nid = \"athlete\"",
        "pca",
        "active = [\"100m:1500m\"]\nfactors = 2",
    );
    let cluster = "[[analysis]]\nname = \"c\"\nkind = \"cluster\"\nfrom = \"a\"\n";
    project.run_plan(&format!("{source}{cluster}"));
    assert!(
        ["report.html", "report.md", "results.json"]
            .iter()
            .all(|file| !project.read(&format!("out/{file}")).contains("Sebrle"))
    );
    project.run_plan(&format!("{source}maps = [{{ label_individuals = true }}]"));
    assert!(read_point_labels(&project.read("out/figures/a_biplot-1.svg")).contains(&"Sebrle"));
}

#[test]
fn omits_a_non_answer_from_the_path_of_ordered_levels() {
    let project = create_project();
    let levels = ["Low", "Medium", "High", "Don't know"];
    let rows = (0..80).map(|i| {
        format!(
            "{},{}\n",
            levels[i % 4],
            ["x", "y", "z"][(i % 4 + i / 30) % 3]
        )
    });
    project.write("rating.csv", format!("q,r\n{}", String::from_iter(rows)));
    let step = format!(
        "rating.csv\n[[prepare]]\nstep = \"order_levels\"\ncolumns = [\"q\"]\nlevels = {levels:?}"
    );
    project.run_plan(&build_plan(
        &step,
        "mca",
        "active = [\"q\", \"r\"]\ndimensions = 2",
    ));
    let svg = project.read("out/figures/a_levels-1.svg");
    let lines = svg
        .lines()
        .filter(|line| line.contains("fill=\"none\" stroke=\"#0065a3\""));
    assert_eq!(
        Vec::from_iter(lines.map(|line| line.matches('L').count())),
        [2]
    );
}

#[test]
fn joins_ordered_levels_unless_join_levels_is_false() {
    let project = create_project();
    let lines = [true, false].map(|joins_levels| {
        project.run_plan(&build_plan(
            "wg93.csv",
            "mca",
            &format!("active = [\"A:D\"]\nmaps = [{{ join_levels = {joins_levels} }}]"),
        ));
        let svg = project.read("out/figures/a_levels-1.svg");
        svg.lines()
            .filter(|line| line.contains("fill=\"none\"") && line.matches('L').count() == 4)
            .count()
    });
    assert_eq!(lines, [4, 0]);
}
