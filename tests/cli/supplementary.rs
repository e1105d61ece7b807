//! Supplementary groups: their tests, their scale, and the sentences about them.

use serde_json::Value;

use crate::efa::{format_csv, simulate_ratings};
use crate::support::{
    Project, assert_close, assert_table, collect_strings, get_cell, load_reference,
    resolve_repository_path,
};

fn run_pca(project: &Project, data_keys: &str, supplementary_keys: &str) -> Value {
    let analysis = "[[analysis]]\nname = \"a\"\nkind = \"pca\"\nactive = [\"a:c\"]\nfactors = 1";
    let supplementary =
        format!("supplementary = {{ categorical = [\"group\"], {supplementary_keys} }}");
    project.run_plan(&format!(
        "[data]\npath = \"data.csv\"\n{data_keys}\n{analysis}\n{supplementary}"
    ))["analyses"]["a"]
        .take()
}

/// Simulated items, with `group` numbered by consecutive runs of these sizes.
fn write_groups(sizes: &[usize]) -> Project {
    let groups = sizes
        .iter()
        .zip(1..)
        .flat_map(|(&size, number)| std::iter::repeat_n(f64::from(number), size));
    let mut rows = simulate_ratings(3, sizes.iter().sum(), 3, 1, 0.8);
    for (row, group) in rows.iter_mut().zip(groups) {
        row.push(group);
    }
    let project = Project::with_files(&[]);
    project.write("data.csv", format_csv("a,b,c,group", &rows));
    project
}

fn get_first_cell(table: &Value) -> Option<f64> {
    table["values"][0][0].as_f64()
}

#[test]
fn finds_significance_without_within_group_variance() {
    let rows = (0..240).map(|row| [row % 2, row % 3 % 2, row % 5 % 2].map(f64::from));
    let rows =
        Vec::from_iter(rows.map(|[a, b, c]| vec![a, a.max(b), a.min(c), 4.0 * a + 2.0 * b + c]));
    let project = Project::with_files(&[]);
    let tables = run_pca(
        project.write("data.csv", format_csv("a,b,c,group", &rows)),
        "",
        "min_group_size = 1",
    )["tables"]
        .take();
    assert_close(
        "eta2",
        get_first_cell(&tables["supplementary_eta2"]).unwrap(),
        1.0,
        1e-9,
    );
    assert!(get_first_cell(&tables["supplementary_p_value"]).unwrap() < 1e-100);
}

#[test]
fn suppresses_a_complementary_group_and_pools_both_in_eta2() {
    let project = write_groups(&[40, 1, 12, 30]);
    let tables = run_pca(&project, "", "")["tables"].take();
    assert_eq!(
        collect_strings(&tables["supplementary_coordinates"]["rows"]),
        ["group=1", "group=4"]
    );
    assert!(
        project
            .read("out/report.md")
            .contains("The next smallest group is withheld too")
    );
    let merged = run_pca(&write_groups(&[40, 13, 30]), "", "")["tables"].take();
    for table in ["supplementary_eta2", "supplementary_p_value"] {
        assert_table(table, &tables[table], &merged[table], 1e-9);
    }
    let unprotected = run_pca(&project, "", "min_group_size = 1")["tables"].take();
    assert_eq!(
        collect_strings(&unprotected["supplementary_coordinates"]["rows"]).len(),
        4
    );
}

#[test]
fn gives_no_verdict_when_every_group_is_withheld() {
    let project = write_groups(&[80, 2]);
    let tables = run_pca(&project, "", "")["tables"].take();
    assert_eq!(get_first_cell(&tables["supplementary_eta2"]), None);
    let report = project.read("out/report.md");
    assert!(
        report.contains("No relation could be tested") && !report.contains("larger than chance"),
        "{report}"
    );
}

#[test]
fn applies_a_repeated_measures_test_to_stacked_waves() {
    let project = Project::with_files(&[]);
    let expected = load_reference("repeated");
    let pupils =
        std::fs::read_to_string(resolve_repository_path("examples/data/holzinger.csv")).unwrap();
    for (wave_count, test) in [(2, "paired_t"), (3, "greenhouse_geisser")] {
        let mut text = "id,a,b,c,group\n".to_owned();
        for wave in 0..wave_count {
            for cells in pupils
                .lines()
                .skip(1)
                .take(40)
                .map(|line| Vec::from_iter(line.split(',')))
            {
                text += &format!(
                    "{},{},{wave}\n",
                    cells[0],
                    cells[6 + 3 * wave..][..3].join(",")
                );
            }
        }
        let findings = run_pca(
            project.write("data.csv", text),
            "id = \"id\"\nrepeated_ids = \"keep_all\"",
            "",
        );
        let p_value = get_first_cell(&findings["tables"]["supplementary_p_value"]).unwrap();
        assert_close(test, p_value / expected[test].as_f64().unwrap(), 1.0, 1e-6);
        assert_eq!(findings["statistics"]["distinct_ids"], 40);
        assert!(
            project
                .read("out/report.md")
                .contains("the rows of each of the 40 ids as one cluster")
        );
    }
}

#[test]
fn uses_the_same_group_scales_in_an_mca_and_its_saved_model() {
    let project = Project::with_files(&["examples/data/tea.csv"]);
    for method in ["indicator", "burt", "adjusted"] {
        let common = "[data]\npath = \"tea.csv\"\n[[analysis]]\nname = \"a\"\nkind = \
                      \"mca\"\nsupplementary = { categorical = [\"sex\"] }";
        let keys = format!("active = [\"breakfast:price\"]\nmethod = \"{method}\"\ndimensions = 2");
        let fit = project.run_plan(&format!(
            "{common}\n{keys}\nsave_model = true\nsave_scores = true"
        ))["analyses"]["a"]
            .take();

        let (data, scores) = (project.read("tea.csv"), project.read_scores("a"));
        let sex_index = data
            .lines()
            .next()
            .unwrap()
            .split(',')
            .position(|name| name.trim_matches('"') == "sex")
            .unwrap();
        let is_male = |line: &str| line.split(',').nth(sex_index).unwrap().trim_matches('"') == "M";
        let rows = data
            .lines()
            .skip(1)
            .zip(scores["values"].as_array().unwrap());
        let male_scores = Vec::from_iter(
            rows.filter(|(line, _)| is_male(line))
                .map(|(_, row)| row[0].as_f64().unwrap()),
        );
        let mean = male_scores.iter().sum::<f64>() / male_scores.len() as f64;
        assert_close(
            method,
            get_cell(&fit["tables"]["supplementary_means"], "sex=M", "axis 1"),
            mean,
            1e-6,
        );

        project.write("model.json", project.read("out/a.model.json"));
        let wave = project.run_plan(&format!("{common}\nsaved_model = \"model.json\""))["analyses"]
            ["a"]
            .take();
        for table in [
            "supplementary_means",
            "supplementary_coordinates",
            "supplementary_upper",
        ] {
            assert_table(table, &wave["tables"][table], &fit["tables"][table], 1e-8);
        }
    }
}

#[test]
fn measures_group_size_in_distinct_ids() {
    let mut rows = simulate_ratings(3, 120, 3, 1, 0.8);
    for (index, row) in rows.iter_mut().enumerate() {
        let id = index % 60;
        row.extend([id as f64, if id < 3 { 0.0 } else { (1 + id % 3) as f64 }]);
    }
    let project = Project::with_files(&[]);
    project.write("data.csv", format_csv("a,b,c,id,group", &rows));
    let findings = run_pca(&project, "id = \"id\"\nrepeated_ids = \"keep_all\"", "");
    assert_eq!(
        collect_strings(&findings["tables"]["supplementary_coordinates"]["rows"]),
        ["group=1", "group=2"]
    );
}
