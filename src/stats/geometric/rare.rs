//! Finds the adjacent levels to merge so that none is rare.

use std::ops::Range;

use crate::numeric::find_max_index;

/// Whether `share` is under `threshold` by more than rounding error.
pub fn is_rare(share: f64, threshold: f64) -> bool {
    share < threshold * (1.0 - 1e-12)
}

/// Partitions ordered levels into runs. The rarest run joins its smaller neighbour, the lower one
/// in a tie, until no run has a share under `threshold`.
pub fn merge_neighbours(shares: &[f64], threshold: f64) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = (0..shares.len()).map(|level| level..level + 1).collect();
    while runs.len() > 1 {
        let get_share = |run: usize| {
            runs.get(run)
                .map_or(f64::INFINITY, |run| shares[run.clone()].iter().sum())
        };
        let rarest = find_max_index((0..runs.len()).map(|run| -get_share(run))).unwrap_or(0);
        if !is_rare(get_share(rarest), threshold) {
            break;
        }
        let lower = if rarest > 0 && get_share(rarest - 1) <= get_share(rarest + 1) {
            rarest - 1
        } else {
            rarest
        };
        runs[lower].end = runs.remove(lower + 1).end;
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::merge_neighbours;

    #[test]
    fn merges_a_rare_level_with_its_smaller_neighbour() {
        assert_eq!(
            merge_neighbours(&[0.01, 0.02, 0.5, 0.04, 0.38, 0.05], 0.05),
            [0..3, 3..5, 5..6]
        );
        assert_eq!(merge_neighbours(&[0.03, 0.03, 0.94], 0.05), [0..2, 2..3]);
    }
}
