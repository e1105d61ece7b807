//! Confirmatory factor analysis.

mod advice;
mod bootstrap;
mod comparison;
mod diagnostics;
mod diagram;
mod effects;
mod esem;
mod esem_errors;
mod esem_lavaan;
mod groups;
mod growth;
mod inference;
mod invariance;
mod invariance_lavaan;
mod invariance_occasions;
mod invariance_partial;
mod lavaan;
mod memory;
mod ordinal;
mod restrictions;
mod sentences;
mod syntax;
mod syntax_errors;
mod syntax_lavaan;
mod workflow;

use rand::SeedableRng;
use rand_distr::{Distribution, StandardNormal};

use crate::efa::format_csv;
use crate::support::Project;

const ABILITIES: &str =
    r#"factors = { visual = ["x1:x3"], textual = ["x4:x6"], speed = ["x7:x9"] }"#;
const TRAITS: &str = r#"factors = { N = ["N1:N4"], C = ["C1:C3"] }"#;

const CORRELATIONS: &str = "layout = \"correlation\"\nn = 300";

/// A plan with one analysis, named `a`.
fn build_plan(file: &str, data_keys: &str, keys: &str) -> String {
    format!(
        "[data]\npath = \"{file}\"\n{data_keys}\n[[analysis]]\nname = \"a\"\nkind = \
         \"cfa\"\n{keys}\n"
    )
}

fn create_holzinger_project() -> Project {
    Project::with_files(&["examples/data/holzinger.csv"])
}

fn create_survey_project() -> Project {
    Project::with_files(&["tests/data/cfa-survey.csv"])
}

/// A project with `matrix.csv`, the correlations of `v1`, `v2` and so on. `correlation` takes
/// 0-based indices.
fn create_matrix_project(order: usize, correlation: impl Fn(usize, usize) -> f64) -> Project {
    let format_row = |i: usize| {
        let cells = (0..order).map(|j| {
            if i == j {
                1.0
            } else {
                correlation(i.min(j), i.max(j))
            }
            .to_string()
        });
        format!("v{},{}\n", i + 1, cells.collect::<Vec<_>>().join(","))
    };
    let header: String = (1..=order).map(|i| format!(",v{i}")).collect();
    let project = Project::with_files(&[]);
    project.write(
        "matrix.csv",
        format!(
            "name{header}\n{}",
            (0..order).map(format_row).collect::<String>()
        ),
    );
    project
}

/// A project with `d.csv`. `generate_row` receives the row index and a seeded generator of standard
/// normal values.
fn simulate_project(
    header: &str,
    row_count: usize,
    generate_row: impl Fn(usize, &mut dyn FnMut() -> f64) -> Vec<f64>,
) -> Project {
    let mut generator = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut draw_normal = move || -> f64 { StandardNormal.sample(&mut generator) };
    let rows: Vec<Vec<f64>> = (0..row_count)
        .map(|index| generate_row(index, &mut draw_normal))
        .collect();
    let project = Project::with_files(&[]);
    project.write("d.csv", format_csv(header, &rows));
    project
}

/// Draws `item_count` standard normal items that load 0.7 on one factor.
fn draw_items(item_count: usize, draw_normal: &mut dyn FnMut() -> f64) -> Vec<f64> {
    let factor = draw_normal();
    (0..item_count)
        .map(|_| 0.7 * factor + 0.714 * draw_normal())
        .collect()
}

/// Cuts a standard normal value into a rating from 1 to 4.
fn convert_to_rating(value: f64) -> f64 {
    (2.5 + value).round().clamp(1.0, 4.0)
}

/// Asserts that the last run's Markdown report has each of `expected`, and none of `unexpected`.
#[track_caller]
fn assert_report(project: &Project, expected: &[&str], unexpected: &[&str]) {
    let report = project.read("out/report.md");
    for phrase in expected {
        assert!(report.contains(phrase), "missing {phrase:?} in:\n{report}");
    }
    for phrase in unexpected {
        assert!(
            !report.contains(phrase),
            "unexpected {phrase:?} in:\n{report}"
        );
    }
}
