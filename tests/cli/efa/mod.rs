//! Exploratory factor analysis.

mod bifactor;
mod degenerate_data;
mod invariants;
mod local_optima;
mod parallel;
mod references;
mod report_text;
mod suggestions;
mod textbook;
mod wlsmv;

use serde_json::Value;

use crate::support::Project;

pub const BFI: &str = r#"
[data]
path = "bfi.csv"
id = "id"

[[prepare]]
step = "reverse"
columns = ["A1", "C4", "C5", "E1", "E2", "O2", "O5"]
scale = [1, 6]
"#;

pub const HARMAN: &str = "[data]\npath = \"harman74.csv\"\nlayout = \"correlation\"\nn = 145\n";

pub fn create_project() -> Project {
    Project::with_files(&[
        "examples/data/bfi.csv",
        "tests/data/harman74.csv",
        "tests/data/awkward-ratings.csv",
    ])
}

/// A plan with one analysis, named `a`.
pub fn format_efa_plan(data: &str, keys: &str) -> String {
    format!("{data}\n[[analysis]]\nname = \"a\"\nkind = \"efa\"\n{keys}\n")
}

#[track_caller]
pub fn analyze_efa(project: &Project, data: &str, keys: &str) -> Value {
    project.run_plan(&format_efa_plan(data, keys))["analyses"]["a"].take()
}

/// Writes a lower-triangular matrix of the variables x1, x2, ..., and gives its `[data]` section.
pub fn write_triangle(project: &Project, rows: &[&str], n: usize) -> String {
    let names: Vec<String> = (1..=rows.len())
        .map(|number| format!("x{number}"))
        .collect();
    let lines: String = names
        .iter()
        .zip(rows)
        .map(|(name, row)| format!("{name},{row}\n"))
        .collect();
    project.write("matrix.csv", format!(",{}\n{lines}", names.join(",")));
    format!("[data]\npath = \"matrix.csv\"\nlayout = \"correlation\"\nn = {n}\n")
}

/// Seeded ratings from 1 to 5 on `items` columns, of which each follows one of `factors` factors.
pub fn simulate_ratings(
    seed: u64,
    rows: usize,
    items: usize,
    factors: usize,
    loading: f64,
) -> Vec<Vec<f64>> {
    use rand::SeedableRng;
    use rand_distr::{Distribution, StandardNormal};
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut draw_normal = move || -> f64 { StandardNormal.sample(&mut rng) };
    let simulate_row = |_| {
        let scores: Vec<f64> = (0..factors).map(|_| draw_normal()).collect();
        let draw_latent = |item: usize| {
            loading * scores[item % factors] + (1.0 - loading * loading).sqrt() * draw_normal()
        };
        (0..items)
            .map(draw_latent)
            .map(|value| (3.0 + 1.2 * value).round().clamp(1.0, 5.0))
            .collect()
    };
    (0..rows).map(simulate_row).collect()
}

/// The rows as CSV under the given header, with a blank for NaN.
pub fn format_csv(header: &str, rows: &[Vec<f64>]) -> String {
    let format_cell = |value: &f64| {
        if value.is_nan() {
            String::new()
        } else {
            value.to_string()
        }
    };
    rows.iter().fold(format!("{header}\n"), |text, row| {
        text + &row.iter().map(format_cell).collect::<Vec<_>>().join(",") + "\n"
    })
}
