//! The workbook and the CSV tables.

use calamine::{Data, DataType};

use super::{ALL_FORMATS, build_efa_plan, extract_between, read_sheets};
use crate::efa::{create_project, format_efa_plan};
use crate::support::{
    Project, assert_close, collect_strings, get_cell, list_pipelines, resolve_repository_path,
};

#[test]
fn workbook_has_unrounded_loadings_and_intervals() {
    let project = create_project();
    let results = project.run_plan(&build_efa_plan(
        "",
        "formats = [\"xlsx\"]\nlanguage = \"pt\"",
    ));
    let tables = &results["analyses"]["a"]["tables"];
    let sheets = read_sheets(&project);
    assert_eq!(sheets[0].0, "Sumário");
    // Whether some sheet has a stored table's first column under this heading, to more digits than
    // are stored.
    let is_exported = |table: &str, heading: &str| {
        let labels = collect_strings(&tables[table]["rows"]);
        sheets.iter().any(|(_, rows)| {
            let get_value = |label: &str| {
                let column = rows[2].iter().position(|entry| entry == heading)?;
                rows.iter().find(|row| row[0] == label)?[column].get_float()
            };
            let compute_error = |label: &&str| {
                get_value(label).map_or(1.0, |actual| {
                    (actual - get_cell(&tables[table], label, "F1")).abs()
                })
            };
            labels
                .iter()
                .map(compute_error)
                .all(|error| 0.0 < error && error < 1e-10)
        })
    };
    assert!(
        collect_strings(&tables["pattern"]["rows"])
            .iter()
            .any(|item| get_cell(&tables["pattern"], item, "F1").abs() < 0.3)
    );
    assert!(is_exported("pattern", "F1"));
    assert!(
        is_exported("supplementary_coordinates", "F1")
            && is_exported("supplementary_upper", "F1 (limite superior)")
    );
}

/// Each numeric cell must round to the value on the page, and no number may be stored as text.
#[test]
fn pipeline_workbooks_match_their_html_reports() {
    let project = Project::with_files(&[]);
    let mut compared_count = 0;
    for plan in list_pipelines() {
        let listing = project
            .build_command(&["check", plan.to_str().unwrap()])
            .output()
            .unwrap()
            .stdout;
        let examples = resolve_repository_path("examples")
            .to_string_lossy()
            .replace('\\', "/");
        let listing = String::from_utf8(listing)
            .unwrap()
            .replace("../examples", &examples);
        project.run_plan(&listing.replace("\"markdown\"]", "\"xlsx\"]"));

        let page = project.read("out/report.html");
        let sheets = read_sheets(&project);
        assert_eq!(sheets.len(), 1 + page.matches("<table").count());
        for (table, (name, rows)) in extract_between(&page, "<tbody>", "</tbody>")
            .into_iter()
            .zip(&sheets[1..])
        {
            for (line, row) in table.trim().lines().zip(&rows[3..]) {
                let numeric_cells = extract_between(line, "<td", "</td>")
                    .into_iter()
                    .filter(|cell| !cell.contains("\"words\""));
                let displayed = numeric_cells.map(|cell| {
                    cell.split_once('>')
                        .unwrap()
                        .1
                        .replace('−', "-")
                        .replace(',', "")
                });
                let displayed: Vec<String> = displayed.collect();
                let tokens = displayed
                    .iter()
                    .flat_map(|cell| cell.split([' ', '[', ']', '(', ')']));
                let numbers: Vec<&str> = tokens
                    .filter(|token| token.trim_end_matches('%').parse::<f64>().is_ok())
                    .collect();
                let exported: Vec<f64> = row.iter().filter_map(Data::get_float).collect();
                // A cell such as "new 1" contains a number, but is text.
                if displayed
                    .iter()
                    .any(|cell| cell.starts_with(char::is_alphabetic))
                {
                    assert!(exported.len() < displayed.len(), "{plan:?}, {name}: {line}");
                    continue;
                }
                assert_eq!(exported.len(), numbers.len(), "{plan:?}, {name}: {line}");
                for (text, exported) in numbers.into_iter().zip(exported) {
                    let (text, exported) = text
                        .strip_suffix('%')
                        .map_or((text, exported), |text| (text, 100.0 * exported));
                    let decimals = text
                        .split_once('.')
                        .map_or(0, |(_, decimals)| decimals.len());
                    let error = (text.parse::<f64>().unwrap() - exported).abs()
                        * 10f64.powi(decimals as i32);
                    assert!(
                        error <= 0.500001 || (text == "0.001" && exported < 0.001),
                        "{plan:?}, {name}: {line}"
                    );
                    compared_count += 1;
                }
            }
        }
    }
    assert!(compared_count > 5000);
}

#[test]
fn csv_files_match_stored_results_in_portuguese() {
    let project = create_project();
    let results = project.run_plan(&build_efa_plan(
        "",
        "formats = [\"csv\"]\nlanguage = \"pt\"",
    ));
    let table = &results["analyses"]["a"]["tables"]["pattern"];
    let text = project.read("out/tables/a.pattern.csv");
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    assert!(lines.len() == 11 && lines[0] == ["row", "F1", "F2"]);
    for line in &lines[1..] {
        assert_close(
            line[0],
            line[2].parse().unwrap(),
            get_cell(table, line[0], "F2"),
            1e-15,
        );
    }
    let kmo = &results["analyses"]["a"]["statistics"]["kmo"];
    assert!(
        project
            .read("out/tables/a.statistics.csv")
            .contains(&format!("\nkmo,{kmo}\n"))
    );

    let contents = project.read("out/tables/contents.csv");
    assert!(contents.starts_with("\u{feff}Arquivo,"));
    let listed = contents
        .lines()
        .skip(1)
        .map(|line| project.read(&format!("out/tables/{}", &line[..12])));
    assert!(
        listed
            .into_iter()
            .any(|text| text.contains(&format!("\n{}", lines[1].join(","))))
    );
}

#[test]
fn exports_have_all_rows_of_a_truncated_table() {
    let project = Project::with_files(&[]);
    let format_line =
        |row: usize| format!("r{row},{},{},{}\n", 5 + row % 7, 5 + row % 11, 5 + row % 13);
    project.write(
        "data.csv",
        "label,a,b,c\n".to_owned() + &(0..600).map(format_line).collect::<String>(),
    );
    let efa = format_efa_plan(
        "[data]\npath = \"data.csv\"\nlayout = \"table\"",
        &format!("[report]\n{ALL_FORMATS}"),
    );
    project.run_plan(&efa.replace("\"efa\"", "\"ca\""));
    let page = project.read("out/report.html");
    assert!(page.contains("The first 50 of 600 rows"));
    assert_eq!(
        extract_between(&page, "<tbody>", "</tbody>")
            .iter()
            .map(|body| body.matches("<tr").count())
            .max(),
        Some(50)
    );
    let has_all_rows = |rows: &Vec<Vec<Data>>| {
        (0..600).all(|row| rows.iter().any(|cells| cells[0] == *format!("r{row}")))
    };
    assert!(
        read_sheets(&project)
            .iter()
            .any(|(_, rows)| has_all_rows(rows))
    );
}
