use std::collections::BTreeMap;
use std::f64::consts::PI;

use super::*;
use crate::numeric::random::SeededRng;

const CELL_SIZE: [f64; 2] = [0.125; 2];

fn count_cells(points: impl IntoIterator<Item = [f64; 2]>) -> Vec<Cell> {
    let mut sizes = BTreeMap::<[i32; 2], SampleSize>::new();
    for point in points {
        *sizes
            .entry(point.map(|value| (value / CELL_SIZE[0]).round() as i32))
            .or_default() += SampleSize::unweighted(1.0);
    }
    sizes
        .into_iter()
        .map(|(index, size)| Cell { index, size })
        .collect()
}

fn sample_normal(count: usize, correlation: f64) -> Vec<[f64; 2]> {
    let mut rng = SeededRng::new(3, "density", count);
    let draw_point = |_| {
        let x = rng.draw_normal();
        [
            x,
            correlation * x + (1.0 - correlation * correlation).sqrt() * rng.draw_normal(),
        ]
    };
    (0..count).map(draw_point).collect()
}

/// The shoelace formula, in which holes count negatively.
fn compute_area(rings: &[Ring]) -> f64 {
    let edges = rings
        .iter()
        .flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    edges
        .map(|(from, to)| from[0] * to[1] - to[0] * from[1])
        .sum::<f64>()
        .abs()
        / 2.0
}

/// The highest-density region with share p of a standard bivariate normal has area -2 pi ln(1 - p)
/// sqrt(1 - r²).
#[test]
fn contours_match_the_regions_of_a_normal_distribution() {
    for correlation in [0.0, 0.7] {
        let density = Density::estimate(
            count_cells(sample_normal(100_000, correlation)),
            CELL_SIZE,
            5,
        )
        .unwrap();
        for (rings, share) in density.contours.iter().zip(CONTOUR_SHARES) {
            let expected =
                -2.0 * PI * libm::log(1.0 - share) * (1.0 - correlation * correlation).sqrt();
            // Smoothing multiplies the covariance matrix, and so the area, by 1 plus the squared
            // bandwidth.
            let ratio = compute_area(rings) / (expected * (1.0 + libm::pow(20_000.0, -1.0 / 3.0)));
            assert!(
                (ratio - 1.0).abs() < 0.03,
                "share {share}, correlation {correlation}: area ratio {ratio}"
            );
        }
        let peak = density
            .marginal
            .iter()
            .map(|[_, value]| *value)
            .fold(0.0, f64::max);
        assert!((peak - 1.0 / (2.0 * PI).sqrt()).abs() < 0.015, "{peak}");
    }
}

#[test]
fn contours_preserve_the_hole_of_a_ring() {
    let circle = (0..5000)
        .map(f64::from)
        .map(|angle| [3.0 * libm::cos(angle), 3.0 * libm::sin(angle)]);
    let density = Density::estimate(count_cells(circle), CELL_SIZE, 5).unwrap();
    let [first, second] = &density.contours[1][..] else {
        panic!("expected an outline and a hole")
    };
    let [first, second] = [first, second].map(|ring| compute_area(std::slice::from_ref(ring)));
    assert!((compute_area(&density.contours[1]) - (first - second).abs()).abs() < 1e-9);
}

#[test]
fn pools_have_the_minimum_size_and_preserve_the_total() {
    for (count, min_size) in [
        (5, 5.0),
        (9, 5.0),
        (40, 5.0),
        (41, 10.0),
        (300, 3.0),
        (5000, 5.0),
    ] {
        let pools = pool_cells(&mut count_cells(sample_normal(count, 0.3)), min_size);
        assert!(
            pools.iter().all(|pool| pool.weight >= min_size),
            "{count} points"
        );
        assert_eq!(
            pools.iter().map(|pool| pool.weight).sum::<f64>(),
            count as f64
        );
    }
    assert_eq!(
        Density::estimate(count_cells(sample_normal(4, 0.0)), CELL_SIZE, 5),
        None
    );
}

#[test]
fn density_does_not_depend_on_the_position_of_a_rare_pattern() {
    let estimate_density = |rare: [f64; 2]| {
        let patterns = [[[-1.0, 0.0]; 20], [[1.0, 0.5]; 20]].concat();
        Density::estimate(
            count_cells(patterns.into_iter().chain([rare])),
            CELL_SIZE,
            5,
        )
        .unwrap()
    };
    assert_eq!(estimate_density([4.0, 3.0]), estimate_density([9.0, -6.0]));
}
