//! Microaggregation: merges grid cells into pools with a minimum number of respondents.

use crate::stats::positions::Cell;

/// Neighbouring respondents, all moved to one grid cell.
#[derive(Debug, PartialEq)]
pub struct Pool {
    /// In cells.
    pub center: [f64; 2],
    pub weight: f64,
}

/// Partitions `cells` into pools of at least `min_size` respondents. Returns none if all together
/// have fewer.
pub fn pool_cells(cells: &mut [Cell], min_size: f64) -> Vec<Pool> {
    let mut pools = Vec::new();
    let mut pending = if count_respondents(cells) >= min_size {
        vec![cells]
    } else {
        Vec::new()
    };
    while let Some(cells) = pending.pop() {
        let splits = [0, 1].map(|axis| find_split(cells, axis, min_size));
        match splits
            .into_iter()
            .flatten()
            .reduce(|best, next| if next.gain > best.gain { next } else { best })
        {
            Some(Split { axis, index, .. }) => {
                sort_along(cells, axis);
                let (low, high) = cells.split_at_mut(index);
                pending.extend([low, high]);
            }
            None => {
                let weight: f64 = cells.iter().map(|cell| cell.size.weight).sum();
                pools.push(Pool {
                    center: [0, 1].map(|axis| compute_interquartile_mean(cells, axis).round()),
                    weight,
                });
            }
        }
    }
    pools
}

pub fn count_respondents(cells: &[Cell]) -> f64 {
    cells.iter().map(|cell| cell.size.n).sum()
}

pub fn sort_along(cells: &mut [Cell], axis: usize) {
    cells.sort_unstable_by_key(|cell| (cell.index[axis], cell.index[1 - axis]));
}

struct Split {
    axis: usize,
    /// The first cell of the upper part.
    index: usize,
    /// The sum of squares between the two parts.
    gain: f64,
}

/// The best split along a grid line that leaves `min_size` respondents in both parts.
fn find_split(cells: &mut [Cell], axis: usize, min_size: f64) -> Option<Split> {
    sort_along(cells, axis);
    let get_moment = |cell: &Cell| cell.size.n * f64::from(cell.index[axis]);
    let total_count = count_respondents(cells);
    let total_moment: f64 = cells.iter().map(get_moment).sum();
    let mut count = 0.0;
    let mut moment = 0.0;
    let mut best: Option<Split> = None;
    for index in 1..cells.len() {
        count += cells[index - 1].size.n;
        moment += get_moment(&cells[index - 1]);
        let upper_count = total_count - count;
        if cells[index - 1].index[axis] == cells[index].index[axis]
            || count.min(upper_count) < min_size
        {
            continue;
        }
        let distance = (total_moment - moment) / upper_count - moment / count;
        let gain = count * upper_count / total_count * distance * distance;
        if best.as_ref().is_none_or(|best| gain > best.gain) {
            best = Some(Split { axis, index, gain });
        }
    }
    best
}

/// The mean of the middle half of the respondents. In a pool of 4 or more, a single outlier does
/// not enter it.
fn compute_interquartile_mean(cells: &mut [Cell], axis: usize) -> f64 {
    sort_along(cells, axis);
    let total = count_respondents(cells);
    let mut start = 0.0;
    let mut sum = 0.0;
    for cell in cells {
        let end = start + cell.size.n;
        sum += f64::from(cell.index[axis])
            * (end.min(0.75 * total) - start.max(0.25 * total)).max(0.0);
        start = end;
    }
    sum / (0.5 * total)
}
