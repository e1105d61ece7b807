//! Correspondence analysis, MCA, PCA, FAMD and clusters. `tests/references/geometric.R` computes
//! the expected values.

mod ca;
mod cluster;
mod dimensions;
mod disclosure;
mod figures;
mod mca;
mod memory;
mod missing;
mod pca;
mod sentences;

use serde_json::Value;

use crate::support::{Project, assert_findings, assert_table, load_reference};

const DATA_FILES: [&str; 8] = [
    "examples/data/decathlon.csv",
    "examples/data/hair-eye.csv",
    "examples/data/poison.csv",
    "examples/data/tea.csv",
    "tests/data/children.csv",
    "tests/data/tea-survey.csv",
    "tests/data/wg93.csv",
    "tests/data/wine.csv",
];

fn create_project() -> Project {
    Project::with_files(&DATA_FILES)
}

/// A plan with one analysis, named `a`. `data` is the file's name and then any further lines of
/// `[data]`.
fn build_plan(data: &str, kind: &str, keys: &str) -> String {
    let (path, data_keys) = data.split_once('\n').unwrap_or((data, ""));
    format!(
        "[data]\npath = \"{path}\"\n{data_keys}\n[[analysis]]\nname = \"a\"\nkind = \
         \"{kind}\"\n{keys}\n"
    )
}

fn run_analysis(project: &Project, plan: &str) -> Value {
    project.run_plan(plan)["analyses"]["a"].take()
}

/// Runs a plan and compares its last analysis, scores included, with the reference result
/// `reference_key`.
#[track_caller]
fn assert_matches_reference(
    project: &Project,
    plan: &str,
    reference_key: &str,
    tolerance: f64,
) -> Value {
    let results = project.run_plan(&format!("{plan}save_scores = true\n"));
    let expected = load_reference("geometric")[reference_key].take();
    let (name, actual) = results["analyses"]
        .as_object()
        .unwrap()
        .iter()
        .next_back()
        .unwrap();
    assert_findings(actual, &expected, tolerance);
    if !expected["scores"].is_null() {
        assert_table(
            "scores",
            &project.read_scores(name),
            &expected["scores"],
            tolerance.max(1e-7),
        );
    }
    actual.clone()
}

/// Uniform numbers from the Lehmer generator that the reference script also uses.
fn generate_uniforms(count: usize) -> Vec<f64> {
    let states = std::iter::successors(Some(48_271u64), |state| {
        Some(state * 48_271 % 2_147_483_647)
    });
    states
        .take(count)
        .map(|state| state as f64 / 2_147_483_647.0)
        .collect()
}

/// A file with columns `c1`, `c2`, ... after a column of row labels.
fn generate_table_csv(
    row_count: usize,
    column_count: usize,
    get_cell: impl Fn(usize, usize) -> f64,
) -> String {
    let format_line = |label: String, cells: Vec<String>| format!("{label},{}\n", cells.join(","));
    let header = format_line(
        "row".to_owned(),
        (1..=column_count).map(|j| format!("c{j}")).collect(),
    );
    (0..row_count).fold(header, |text, i| {
        text + &format_line(
            format!("r{}", i + 1),
            (0..column_count)
                .map(|j| get_cell(i, j).to_string())
                .collect(),
        )
    })
}

/// A CSV file with the `header` line, and `row_count` lines. `format_row` gets a row's index and 64
/// uniform numbers.
fn generate_csv(
    header: &str,
    row_count: usize,
    format_row: impl Fn(usize, &[f64]) -> String,
) -> String {
    let uniforms = generate_uniforms(64 * row_count);
    let rows = uniforms
        .chunks(64)
        .enumerate()
        .map(|(index, uniforms)| format_row(index, uniforms) + "\n");
    format!("{header}\n{}", rows.collect::<String>())
}

/// `q1,q2,...`
fn format_header(question_count: usize) -> String {
    Vec::from_iter((1..=question_count).map(|number| format!("q{number}"))).join(",")
}

/// An answer from 1 to 3 that follows a `latent` uniform number with probability `strength`, and is
/// otherwise random.
fn draw_answer(latent: f64, strength: f64, uniform: f64) -> String {
    let value = if uniform < strength {
        latent
    } else {
        (uniform - strength) / (1.0 - strength)
    };
    (1 + (3.0 * value) as usize).to_string()
}

/// `source`, followed by a clustering `c` of the analysis `a`.
fn append_clustering(source: &str, keys: &str) -> String {
    format!("{source}[[analysis]]\nname = \"c\"\nkind = \"cluster\"\nfrom = \"a\"\n{keys}\n")
}

/// A `field` of an analysis's warning with this `code`.
#[track_caller]
fn get_warning_text<'a>(analysis: &'a Value, code: &str, field: &str) -> &'a str {
    let warning = analysis["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|warning| warning["code"] == code);
    warning.unwrap_or_else(|| panic!("no {code} in {}", analysis["warnings"]))[field]
        .as_str()
        .unwrap()
}

/// The plan lines that `advice` proposes in backticks.
fn extract_plan_lines(advice: &str) -> Vec<&str> {
    advice
        .split('`')
        .skip(1)
        .step_by(2)
        .filter(|code| code.contains(" = "))
        .collect()
}

/// Writes `expanded.csv`: the survey with each row repeated by the count in its last column.
fn write_expanded_survey(project: &Project) {
    let text = project.read("tea-survey.csv");
    let parse_count = |line: &str| line.rsplit(',').next().unwrap().parse().unwrap_or(1);
    project.write(
        "expanded.csv",
        text.lines()
            .map(|line| format!("{line}\n").repeat(parse_count(line)))
            .collect::<String>(),
    );
}
