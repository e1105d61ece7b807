use super::*;
use crate::data::{Column, Rows, Value};
use crate::numeric::random::SeededRng;

/// Fits two axes to `responses`, which has a column for each variable.
fn fit_responses(responses: &Matrix, method: InertiaMethod, active_levels: &[usize]) -> McaFit {
    let rows = Rows::All(responses.rows());
    let variables = Vec::from_iter((0..responses.columns()).map(|variable| {
        let column: Column = responses
            .column(variable)
            .iter()
            .copied()
            .map(Value::Number)
            .collect();
        Categories::new(&column, &rows)
    }));
    let options = McaOptions {
        method,
        dimensions: Dimensions::Fixed(2),
        keeps_burt_table: false,
    };
    fit_sample(
        options,
        &variables,
        active_levels,
        &Sample::unweighted(rows),
    )
}

/// Simulates 150 rows of 6 variables with 3 levels. A value equals its row's class with probability
/// `signal`.
fn simulate_noise_test(replicate: usize, signal: f64, active_levels: &[usize]) -> NoiseTest {
    let mut rng = SeededRng::new(3, "noise", replicate);
    let responses =
        Matrix::from_fn(150, 6, |row, _| if rng.draw_uniform() < signal { row % 2 } else { rng.draw_index(3) } as f64);
    fit_responses(&responses, InertiaMethod::Indicator, active_levels).noise_test
}

#[test]
fn projects_an_active_level_onto_its_principal_coordinates() {
    let mut rng = SeededRng::new(5, "levels", 0);
    let responses = Matrix::from_fn(200, 4, |row, _| {
        (row as f64 / 100.0 + rng.draw_uniform()).floor()
    });
    let levels = Vec::from_iter(0..12);
    for method in [
        InertiaMethod::Indicator,
        InertiaMethod::Burt,
        InertiaMethod::Adjusted,
    ] {
        let fit = fit_responses(&responses, method, &levels);
        let difference = &fit.project_levels(&levels) - &fit.cloud.compute_principal_coordinates();
        assert!(
            fit.cloud.axis_count() == 2 && difference.inner(&difference) < 1e-20,
            "{method:?}"
        );
    }
}

#[test]
fn gives_uniform_p_values_and_few_axes_for_independent_variables() {
    for active_levels in [
        Vec::from_iter(0..18),
        (0..18).filter(|level| level % 6 != 5).collect(),
    ] {
        let tests = Vec::from_iter(
            (0..300).map(|replicate| simulate_noise_test(replicate, 0.0, &active_levels)),
        );
        let below_half_count = tests.iter().filter(|test| test.p_value < 0.5).count();
        assert!((120..180).contains(&below_half_count), "{below_half_count}");
        assert!(
            tests
                .iter()
                .filter(|test| test.beyond_noise_count > 0.0)
                .count()
                <= 9
        );
    }
}

#[test]
fn finds_one_axis_beyond_noise_for_one_latent_variable() {
    let levels = Vec::from_iter(0..18);
    let axis_counts = Vec::from_iter(
        (0..100).map(|replicate| simulate_noise_test(replicate, 0.5, &levels).beyond_noise_count),
    );
    assert!(
        axis_counts.iter().all(|count| *count >= 1.0),
        "{axis_counts:?}"
    );
    // The empirical Kaiser criterion retains a second axis in about 10% of such samples.
    assert!(
        axis_counts.iter().filter(|count| **count > 1.0).count() < 20,
        "{axis_counts:?}"
    );
}
