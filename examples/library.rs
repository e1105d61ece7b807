//! Runs a plan, and then single methods on numbers in memory: `cargo run --example library`.

use factorplan::{Faults, Method, Table};

fn main() -> Result<(), Faults> {
    let run = factorplan::run(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/pipelines/big-five.toml"
    ))?;
    let traits = &run.results.analyses["traits"];
    println!(
        "{} factors, KMO {:.3}",
        traits.statistic("factors"),
        traits.statistic("kmo")
    );
    println!("{} expectations fail", run.results.failures().count());

    // One factor with loadings of 0.8, 0.7, 0.6 and 0.5 gives these correlations.
    let correlations = Table::from_rows(
        &["a", "b", "c", "d"],
        &[
            [1.0, 0.56, 0.48, 0.4],
            [0.56, 1.0, 0.42, 0.35],
            [0.48, 0.42, 1.0, 0.3],
            [0.4, 0.35, 0.3, 1.0],
        ],
    )?;
    let efa = Method::efa()
        .with("factors", 1)
        .with("method", "ml")
        .fit_correlations(&correlations, 300)?;
    println!("loadings {:.2?}", efa.tables["pattern"].values.column(0));

    let measurements = Table::from_rows(
        &["height", "weight"],
        &[[1.62, 58.0], [1.71, 74.0], [1.8, 77.0], [1.75, 68.0]],
    )?;
    let pca = Method::pca().with("factors", 1).fit(&measurements)?;
    println!(
        "the first component has {:.1}% of the variance",
        pca.statistic("percent_kept")
    );

    let counts = Table::from_rows(
        &["bus", "bicycle", "car"],
        &[[40.0, 25.0, 10.0], [20.0, 10.0, 30.0], [5.0, 5.0, 45.0]],
    )?;
    let ca = Method::ca().fit(&counts.with_rows(&["centre", "suburb", "country"]))?;
    println!(
        "the centre lies at {:.2} on the first axis",
        ca.tables["row_coordinates"].get("centre", "axis 1")
    );
    Ok(())
}
