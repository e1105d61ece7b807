//! A kernel density of respondents on a plane that discloses no individual position.
//!
//! Grid cells are merged into pools of at least `min_size` respondents. The estimate reads only the
//! pools and one rounded bandwidth for each axis, so inverting it gives back no more than those.

pub mod pooling;
pub mod raster;

#[cfg(test)]
mod tests;

use pooling::{Pool, count_respondents, pool_cells, sort_along};
use raster::Raster;
pub use raster::Ring;

use super::SampleSize;
use super::positions::Cell;

/// The share of the density that each contour encloses, from the outermost.
pub const CONTOUR_SHARES: [f64; 4] = [0.95, 0.75, 0.5, 0.25];

/// In cells. Under this, the grid would be visible in the density.
const MIN_BANDWIDTH: f64 = 1.25;
/// In standard deviations. Scott's rule gives more for a few pools, which would widen the cloud by
/// over a sixth.
const MAX_RELATIVE_BANDWIDTH: f64 = 0.6;
/// In bandwidths.
const KERNEL_RADIUS: f64 = 3.5;
const MAX_KERNEL_CORRELATION: f64 = 0.8;
/// The share of the weight at each end of an axis that does not widen the raster. No contour
/// reaches it.
const TAIL_SHARE: f64 = 0.0025;
/// The widest raster, in bandwidths, which bounds its memory.
const MAX_RASTER_SPAN: f64 = 100.0;
const MIN_RASTER_STEPS: f64 = 90.0;
/// The distance between the first and the ninth decile of a standard normal distribution.
const NORMAL_INTERDECILE_RANGE: f64 = 2.563;

#[derive(Clone, Debug, PartialEq)]
pub struct Density {
    /// The minimum number of respondents in a pool.
    pub min_size: usize,
    /// The highest-density region for each of `CONTOUR_SHARES`.
    pub contours: [Vec<Ring>; 4],
    /// The marginal density along the first axis, as `[position, density]`.
    pub marginal: Vec<[f64; 2]>,
}

impl Density {
    /// Returns `None` if `cells` hold fewer than `min_size` respondents.
    pub fn estimate(mut cells: Vec<Cell>, cell_size: [f64; 2], min_size: usize) -> Option<Self> {
        let mut pools = pool_cells(&mut cells, min_size as f64);
        if pools.is_empty() {
            return None;
        }
        let total_weight: f64 = pools.iter().map(|pool| pool.weight).sum();
        for pool in &mut pools {
            pool.weight /= total_weight;
        }
        let bandwidth = [0, 1].map(|axis| select_bandwidth(&mut cells, &pools, axis, min_size));
        let mut raster = smooth_pools(&pools, bandwidth);
        for (axis, size) in cell_size.into_iter().enumerate() {
            raster.origin[axis] *= size;
            raster.step[axis] *= size;
        }
        let sum_column = |column: usize| {
            let mass: f64 = raster
                .values
                .iter()
                .skip(column)
                .step_by(raster.shape[0])
                .sum();
            [raster.locate_node(column)[0], mass / raster.step[0]]
        };
        Some(Self {
            min_size,
            contours: raster
                .find_levels(CONTOUR_SHARES)
                .map(|level| raster.trace_contour(level)),
            marginal: (0..raster.shape[0]).map(sum_column).collect(),
        })
    }
}

/// The first value at which the running weight of `sorted`, as `(value, weight)`, reaches `target`.
fn find_quantile(sorted: impl Iterator<Item = (f64, f64)>, target: f64) -> f64 {
    let mut sum = 0.0;
    let mut quantile = 0.0;
    for (value, weight) in sorted {
        sum += weight;
        quantile = value;
        if sum >= target * (1.0 - 1e-9) {
            break;
        }
    }
    quantile
}

/// The covariance of two coordinates of `points`, as `(position, weight)` with weights that sum to
/// 1.
fn compute_covariance(
    points: impl Iterator<Item = ([f64; 2], f64)> + Clone,
    axes: [usize; 2],
) -> f64 {
    let means = axes.map(|axis| {
        points
            .clone()
            .map(|(position, weight)| weight * position[axis])
            .sum::<f64>()
    });
    points
        .map(|(position, weight)| {
            weight * (position[axes[0]] - means[0]) * (position[axes[1]] - means[1])
        })
        .sum()
}

fn compute_pool_covariance(pools: &[Pool], axes: [usize; 2]) -> f64 {
    compute_covariance(pools.iter().map(|pool| (pool.center, pool.weight)), axes)
}

/// Scott's rule with a robust deviation, or the deviation that pooling removed if that is larger.
/// In cells.
fn select_bandwidth(cells: &mut [Cell], pools: &[Pool], axis: usize, min_size: usize) -> f64 {
    sort_along(cells, axis);
    let size: SampleSize = cells.iter().map(|cell| cell.size).sum();
    let respondent_count = count_respondents(cells);
    let points = cells
        .iter()
        .map(|cell| (cell.index.map(f64::from), cell.size.weight / size.weight));
    let [low, high] = [0.1, 0.9].map(|share| {
        find_quantile(
            cells
                .iter()
                .map(|cell| (f64::from(cell.index[axis]), cell.size.n)),
            share * respondent_count,
        )
    });
    let deviation = compute_covariance(points, [axis; 2])
        .sqrt()
        .min((high - low) / NORMAL_INTERDECILE_RANGE);
    // A pool is one observation to the kernel. Counting its respondents would leave a bump at each
    // pool.
    let observation_count = (size.compute_effective_n() / min_size as f64).max(1.0);
    let scott = deviation * libm::pow(observation_count, -1.0 / 6.0).min(MAX_RELATIVE_BANDWIDTH);
    let removed = (deviation * deviation - compute_pool_covariance(pools, [axis; 2]))
        .max(0.0)
        .sqrt();
    ((4.0 * scott.max(removed) + 1e-6).round() / 4.0).max(MIN_BANDWIDTH)
}

/// The pools' correlation, shrunk to 0 where they are few, so that a narrow diagonal cloud stays
/// narrow.
fn select_kernel_correlation(pools: &[Pool]) -> f64 {
    let [xx, yy, xy] = [[0, 0], [1, 1], [0, 1]].map(|axes| compute_pool_covariance(pools, axes));
    if xx.min(yy) < 1e-9 {
        return 0.0;
    }
    let shrinkage = 1.0 - 2.0 / pools.len() as f64;
    (shrinkage * xy / (xx * yy).sqrt()).clamp(-MAX_KERNEL_CORRELATION, MAX_KERNEL_CORRELATION)
}

/// The range of the pools' centres on one axis, without `TAIL_SHARE` at each end.
fn find_central_range(pools: &[Pool], axis: usize) -> [f64; 2] {
    let mut sorted = Vec::from_iter(pools.iter().map(|pool| (pool.center[axis], pool.weight)));
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    [TAIL_SHARE, 1.0 - TAIL_SHARE].map(|share| find_quantile(sorted.iter().copied(), share))
}

/// Sums a Gaussian kernel for each pool. Each node holds the mass of the area around it.
fn smooth_pools(pools: &[Pool], bandwidth: [f64; 2]) -> Raster {
    let ranges = [0, 1].map(|axis| find_central_range(pools, axis));
    let bandwidth = [0, 1]
        .map(|axis| bandwidth[axis].max((ranges[axis][1] - ranges[axis][0]) / MAX_RASTER_SPAN));
    let radius = bandwidth.map(|bandwidth| KERNEL_RADIUS * bandwidth);
    let origin = [0, 1].map(|axis| ranges[axis][0] - radius[axis]);
    let spans = [0, 1].map(|axis| ranges[axis][1] + radius[axis] - origin[axis]);
    let steps = [0, 1].map(|axis| {
        (2.0 * spans[axis] / bandwidth[axis])
            .ceil()
            .max(MIN_RASTER_STEPS)
    });
    let step = [0, 1].map(|axis| spans[axis] / steps[axis]);
    let shape = steps.map(|steps| steps as usize + 1);

    let correlation = select_kernel_correlation(pools);
    let determinant = 1.0 - correlation * correlation;
    let peak = step[0] * step[1]
        / (std::f64::consts::TAU * bandwidth[0] * bandwidth[1] * determinant.sqrt());
    let mut values = vec![0.0; shape[0] * shape[1]];
    for pool in pools {
        // The interior nodes within the kernel's radius, with their distances in bandwidths.
        let [columns, rows] = [0, 1].map(|axis| {
            let get_offset =
                |index: usize| origin[axis] + index as f64 * step[axis] - pool.center[axis];
            let offsets =
                (1..shape[axis] - 1).map(|index| (index, get_offset(index) / bandwidth[axis]));
            Vec::from_iter(offsets.filter(|(_, offset)| offset.abs() <= KERNEL_RADIUS))
        });
        for (row, y) in &rows {
            for (column, x) in &columns {
                let squared_distance = (x * x - 2.0 * correlation * x * y + y * y) / determinant;
                values[row * shape[0] + column] +=
                    pool.weight * peak * libm::exp(-0.5 * squared_distance);
            }
        }
    }
    Raster {
        origin,
        step,
        shape,
        values,
    }
}
