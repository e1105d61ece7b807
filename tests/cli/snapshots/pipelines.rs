//! Every output of every pipeline, in both languages.
//!
//! | Output | English | Portuguese |
//! |---|---|---|
//! | `report.md` | `examples/reports` | `report.pt.md` |
//! | `results.json` | `examples/reports` | Its differences from the English file, in `summary.pt.txt` |
//! | Figures | `examples/reports` | A layout digest and the translated labels, in `summary.pt.txt` |
//! | `report.html` | A layout digest; its tables must have the numbers of `report.md` | The same |
//! | Score files | A layout digest and a sample of rows, in `summary.en.txt` | A layout digest |

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

use super::comparison::{Notation, find_json_differences, find_text_difference, split_numbers};
use super::{load_snapshot, read_text};
use crate::support::{Project, list_files, list_pipelines, resolve_repository_path};

const ENGLISH_WORDS: [&str; 6] = [" the ", " of ", " and ", " is ", " with ", "The "];
const SAMPLED_ROW_COUNT: usize = 8;

/// The text of each file, by its path relative to the output directory.
type Outputs = BTreeMap<String, String>;

fn read_outputs(directory: &Path) -> Outputs {
    let get_name = |path: &Path| {
        path.strip_prefix(directory)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/")
    };
    list_files(directory)
        .iter()
        .map(|path| (get_name(path), read_text(path)))
        .collect()
}

/// Runs `plan_text` as `pipelines/<file_name>` in a scratch copy of the example data.
fn run_plan(file_name: &str, plan_text: &str) -> Outputs {
    let project = Project::with_files(&[]);
    for path in list_files(&resolve_repository_path("examples/data")) {
        project.write(
            &format!("examples/data/{}", path.file_name().unwrap().display()),
            std::fs::read(path).unwrap(),
        );
    }
    let plan_path = format!("pipelines/{file_name}");
    project.write(&plan_path, plan_text);
    project
        .build_command(&["run", &plan_path, "--out", "out"])
        .assert()
        .success();
    read_outputs(&project.resolve_path("out"))
}

/// Returns the plan as `check` prints it, in Portuguese, and without its author's English titles,
/// text and labels.
fn format_portuguese_plan(plan_path: &Path) -> String {
    let assertion = Project::with_files(&[])
        .build_command(&["check", plan_path.to_str().unwrap()])
        .assert()
        .success();
    let is_authored = |line: &str| {
        ["title = ", "text = ", "labels = "]
            .iter()
            .any(|key| line.starts_with(key))
    };
    let mut lines = str::from_utf8(&assertion.get_output().stdout)
        .unwrap()
        .lines();
    let mut retained = Vec::new();
    while let Some(line) = lines.next() {
        if !is_authored(line) {
            retained.push(line);
        } else if line.ends_with("= '''") {
            lines.find(|line| line.ends_with("'''"));
        }
    }
    retained
        .join("\n")
        .replace("language = \"en\"", "language = \"pt\"")
}

/// Asserts that the figures, and the report outside its references and plan, have no English word
/// or decimal point.
fn assert_is_translated(name: &str, outputs: &Outputs) {
    let report = &outputs["report.md"];
    let (body, rest) = report
        .split_once("### Referências")
        .or(report.split_once("## Apêndice"))
        .unwrap();
    let appendix = rest
        .split_once("## Apêndice")
        .map_or(rest, |(_, appendix)| appendix)
        .split("```")
        .next()
        .unwrap();
    let figures = outputs
        .iter()
        .filter(|(path, _)| path.ends_with(".svg"))
        .map(|(_, svg)| svg.as_str());
    for line in figures
        .chain([body, appendix])
        .flat_map(|text| text.split(['\n', '<']))
    {
        assert!(
            ENGLISH_WORDS.iter().all(|word| !line.contains(word)),
            "{name} has English in: {line}"
        );
    }
    let cells = body
        .lines()
        .filter(|line| line.starts_with('|'))
        .flat_map(|line| line.split('|'));
    let has_cell = |prefix: &str| {
        cells
            .clone()
            .any(|cell| cell.trim_matches([' ', '*', '−']).starts_with(prefix))
    };
    assert!(
        has_cell("0,") && !has_cell("0."),
        "the tables of {name} must use decimal commas"
    );
}

fn compare_results(expected: &Outputs, actual: &Outputs) -> Vec<String> {
    let [expected, actual] = [expected, actual]
        .map(|outputs| serde_json::from_str::<Value>(&outputs["results.json"]).unwrap());
    find_json_differences("", &expected, &actual)
}

/// Hashes everything but the numbers, whose last digits depend on the processor.
fn compute_layout_digest(text: &str) -> String {
    blake3::hash(split_numbers(text, '.').0.join("#").as_bytes()).to_hex()[..16].to_owned()
}

/// Returns the content of each element named `tag`.
fn find_elements<'a>(markup: &'a str, tag: &str) -> Vec<&'a str> {
    let (start_tag, end_tag) = (format!("<{tag}"), format!("</{tag}>"));
    let extract = |rest: &'a str| {
        rest.split_once('>')
            .unwrap()
            .1
            .split_once(&end_tag)
            .unwrap()
            .0
    };
    markup
        .split(&start_tag)
        .skip(1)
        .filter(|rest| rest.starts_with([' ', '>']))
        .map(extract)
        .collect()
}

/// Asserts that each table of `report.html` prints the same numbers as that of `report.md`.
fn assert_tables_agree(name: &str, outputs: &Outputs) {
    let mut rendered = String::new();
    let parser = pulldown_cmark::Parser::new_ext(
        &outputs["report.md"],
        pulldown_cmark::Options::ENABLE_TABLES,
    );
    pulldown_cmark::html::push_html(&mut rendered, parser);
    let [markdown_tables, html_tables] =
        [&rendered, &outputs["report.html"]].map(|page| find_elements(page, "tbody"));
    assert!(
        !html_tables.is_empty() && html_tables.len() == markdown_tables.len(),
        "{name} has different table counts"
    );
    for (markdown_table, html_table) in markdown_tables.into_iter().zip(html_tables) {
        let [markdown_text, html_text] = [markdown_table, html_table].map(|table| {
            let texts = table
                .split('<')
                .filter_map(|element| Some(element.split_once('>')?.1));
            // Each format escapes other characters, and a numeric character reference is no number.
            let text = texts.collect::<Vec<_>>().join(" ");
            let mut pieces = text.split("&#");
            let first_piece = pieces.next().unwrap().to_owned();
            pieces.fold(first_piece, |text, piece| {
                text + " " + piece.split_once(';').unwrap().1
            })
        });
        assert_eq!(
            split_numbers(&html_text, '.').1,
            split_numbers(&markdown_text, '.').1,
            "{name}: {html_text}"
        );
    }
}

/// Lists the layout digest of each output that `is_stored` rejects.
fn summarize_layouts(outputs: &Outputs, is_stored: impl Fn(&str) -> bool) -> String {
    let mut summary = String::from("# Layout digests\n");
    // A `.gitignore` holds checksums of the score files.
    for (path, text) in outputs
        .iter()
        .filter(|(path, _)| !is_stored(path) && !path.ends_with(".gitignore"))
    {
        writeln!(summary, "{} {path}", compute_layout_digest(text)).unwrap();
    }
    summary
}

/// Prints the header and evenly spaced rows of each score file, to four decimals.
fn summarize_scores(outputs: &Outputs) -> String {
    let round = |cell: &str| match cell.parse::<f64>() {
        Ok(score) if cell.contains('.') => format!("{score:.4}"),
        _ => cell.to_owned(),
    };
    let mut summary = String::new();
    for (path, text) in outputs.iter().filter(|(path, _)| path.ends_with(".csv")) {
        let row_count = text.lines().count() - 1;
        writeln!(summary, "\n# {path}: {row_count} rows").unwrap();
        for line in text.lines().step_by((row_count / SAMPLED_ROW_COUNT).max(1)) {
            writeln!(
                summary,
                "{}",
                Vec::from_iter(line.split(',').map(round)).join(",")
            )
            .unwrap();
        }
    }
    summary
}

/// Lists what the Portuguese figures and `results.json` have that the English ones do not.
fn summarize_translations(english: &Outputs, portuguese: &Outputs) -> String {
    let [english_labels, portuguese_labels] = [english, portuguese].map(|outputs| {
        let figures = outputs.iter().filter(|(path, _)| path.ends_with(".svg"));
        let labels = figures.flat_map(|(_, svg)| find_elements(svg, "text"));
        labels
            .filter(|label| label.contains(char::is_alphabetic))
            .collect::<BTreeSet<_>>()
    });
    let labels = Vec::from_iter(portuguese_labels.difference(&english_labels).copied()).join("\n");
    format!(
        "\n# Figure labels\n{labels}\n\n# results.json\n{}\n",
        compare_results(english, portuguese).join("\n")
    )
}

fn compare_with_snapshot(name: &str, actual: &str, decimal_mark: char) -> Option<String> {
    let name = format!("pipelines/{name}");
    let difference = find_text_difference(
        &load_snapshot(&name, actual),
        actual,
        Notation::Prose(decimal_mark),
    )?;
    Some(format!("tests/snapshots/{name}: {difference}"))
}

/// Calls `compare` with each pipeline's name, plan path and stored English outputs, and fails on
/// any difference.
fn assert_no_differences(compare: impl Fn(&str, &Path, &Outputs) -> Vec<String>) {
    let (plan_paths, mut differences) = (list_pipelines(), Vec::new());
    assert!(!plan_paths.is_empty());
    for plan_path in plan_paths {
        let name = plan_path.file_stem().unwrap().to_str().unwrap();
        let mut stored = read_outputs(&resolve_repository_path("examples/reports").join(name));
        // Git ignores these, so only some checkouts have them.
        stored.retain(|path, _| path != "report.html" && !path.starts_with("scores/"));
        differences.extend(compare(name, &plan_path, &stored).into_iter().take(5));
    }
    assert!(
        differences.is_empty(),
        "{}\nIf the change is intended, run .ci/generate",
        differences.join("\n")
    );
}

#[test]
fn english_outputs_match_their_snapshots() {
    assert_no_differences(|name, plan_path, stored| {
        let outputs = run_plan(
            plan_path.file_name().unwrap().to_str().unwrap(),
            &read_text(plan_path),
        );
        assert_tables_agree(name, &outputs);
        let mut differences = Vec::new();
        for (path, expected) in stored {
            let file_differences = match outputs.get(path) {
                None => vec!["the run did not write it".to_owned()],
                Some(_) if path == "results.json" => compare_results(stored, &outputs),
                Some(actual) => {
                    let notation = if path.ends_with(".svg") {
                        Notation::Svg
                    } else {
                        Notation::Prose('.')
                    };
                    Vec::from_iter(find_text_difference(expected, actual, notation))
                }
            };
            differences.extend(
                file_differences
                    .iter()
                    .map(|text| format!("examples/reports/{name}/{path}: {text}")),
            );
        }
        let summary = summarize_layouts(&outputs, |path| stored.contains_key(path))
            + &summarize_scores(&outputs);
        differences.extend(compare_with_snapshot(
            &format!("{name}/summary.en.txt"),
            &summary,
            '.',
        ));
        differences
    });
}

#[test]
fn portuguese_outputs_are_translated_and_match_their_snapshots() {
    assert_no_differences(|name, plan_path, stored| {
        let outputs = run_plan(&format!("{name}.toml"), &format_portuguese_plan(plan_path));
        assert_is_translated(name, &outputs);
        assert_tables_agree(name, &outputs);
        let summary = summarize_layouts(&outputs, |path| {
            ["report.md", "results.json"].contains(&path)
        }) + &summarize_translations(stored, &outputs);
        let snapshots = [
            ("report.pt.md", &outputs["report.md"]),
            ("summary.pt.txt", &summary),
        ];
        snapshots
            .iter()
            .filter_map(|(file, text)| compare_with_snapshot(&format!("{name}/{file}"), text, ','))
            .collect()
    });
}
