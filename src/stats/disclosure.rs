//! Statistical disclosure control: suppression of small groups, and coarsening of extreme values.

/// Flags each non-empty group of under `min_size` respondents. If those total under `min_size`, it
/// flags the smallest other group too, since the overall mean less the published means would give
/// theirs.
pub fn select_withheld_groups(sizes: &[f64], min_size: usize) -> Vec<bool> {
    let min_size = min_size as f64;
    let mut is_withheld: Vec<bool> = sizes
        .iter()
        .map(|&size| size > 0.0 && size < min_size)
        .collect();
    let small_total: f64 = sizes.iter().filter(|&&size| size < min_size).sum();
    let large_groups = (0..sizes.len())
        .rev()
        .filter(|&group| sizes[group] >= min_size);
    if small_total > 0.0
        && small_total < min_size
        && let Some(complement) = large_groups.min_by(|&a, &b| sizes[a].total_cmp(&sizes[b]))
    {
        is_withheld[complement] = true;
    }
    is_withheld
}

/// Round bounds that enclose a measurement's extremes and equal neither, except for a lower bound
/// of 0. They are multiples of 1, 2 or 5 times a power of ten, which is at least a tenth of the
/// range.
pub fn compute_coarse_bounds(min: f64, max: f64) -> [f64; 2] {
    let min_step = if max > min {
        (max - min) / 10.0
    } else {
        max.abs().max(1.0)
    };
    let exponent = libm::log10(min_step).floor();
    // Dividing by an integer power keeps a bound such as 0.3 exact.
    let scale_units = |units: f64| {
        if exponent < 0.0 {
            units / libm::pow(10.0, -exponent)
        } else {
            units * libm::pow(10.0, exponent)
        }
    };
    let multiple = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|&multiple| scale_units(multiple) >= min_step)
        .unwrap_or(10.0);
    let find_bound_above = |extreme: f64| {
        let step_count = (extreme / scale_units(multiple)).floor();
        let candidates = [1.0, 2.0].map(|offset| scale_units((step_count + offset) * multiple));
        if candidates[0] > extreme {
            candidates[0]
        } else {
            candidates[1]
        }
    };
    let lower = 0.0 - find_bound_above(-min);
    [
        if min >= 0.0 { lower.max(0.0) } else { lower },
        find_bound_above(max),
    ]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{compute_coarse_bounds, select_withheld_groups};

    #[test]
    fn bounds_are_round_numbers() {
        assert_eq!(compute_coarse_bounds(18.0, 86.0), [10.0, 90.0]);
        assert_eq!(
            compute_coarse_bounds(21_000.0, 2_450_000.0),
            [0.0, 2_500_000.0]
        );
        assert_eq!(compute_coarse_bounds(-0.3, 0.3), [-0.4, 0.4]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn bounds_enclose_the_extremes_strictly(min in -500..500, width in 1..500, exponent in -6..7) {
            let [min, max] = [min, min + width].map(|units| f64::from(units) * 10f64.powi(exponent));
            let [lower, upper] = compute_coarse_bounds(min, max);
            prop_assert!((lower < min || min == 0.0) && upper > max && upper - lower < 1.6 * (max - min));
        }
    }

    #[test]
    fn withholds_a_complement_only_when_small_groups_total_under_the_minimum() {
        assert_eq!(
            select_withheld_groups(&[20.0, 0.0, 5.0], 5),
            [false, false, false]
        );
        assert_eq!(
            select_withheld_groups(&[9.0, 1.0, 20.0], 5),
            [true, true, false]
        );
        assert_eq!(
            select_withheld_groups(&[20.0, 3.0, 2.0], 5),
            [false, true, true]
        );
        assert_eq!(
            select_withheld_groups(&[9.0, 1.0, 20.0], 1),
            [false, false, false]
        );
    }
}
