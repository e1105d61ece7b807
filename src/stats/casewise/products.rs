//! The covariance of a weighted mean of casewise scores.

use rayon::prelude::*;

use crate::numeric::{Matrix, add_elementwise};
use crate::stats::{Sample, SampleBlock};

/// The sum is split into square tiles of this order. Threads divide the tiles, not the rows, so a
/// matrix of many millions of cells is held once.
const TILE_ORDER: usize = 256;
const BLOCKS_PER_BATCH: usize = 4;

fn compute_block_length(width: usize) -> usize {
    (262_144 / width.max(1)).clamp(256, 4096)
}

/// An upper bound on the 8-byte cells that `average_outer_products` holds: the result, the tiles,
/// and up to 4 copies of each block's scores.
pub fn estimate_outer_products_cells(width: usize, row_count: usize) -> f64 {
    let block_rows = row_count.min(BLOCKS_PER_BATCH * compute_block_length(width));
    width as f64 * (1.5 * width as f64 + TILE_ORDER as f64 + 4.0 * block_rows as f64)
}

/// The mean outer product of the rows' scores, each weighted by its squared sampling weight, where
/// the weights average 1. `compute_scores` returns a matrix of `width` columns for a block of rows.
pub fn average_outer_products(
    sample: &Sample,
    width: usize,
    compute_scores: impl Fn(&SampleBlock) -> Matrix + Sync,
) -> Matrix {
    let panel_count = width.div_ceil(TILE_ORDER);
    let get_columns = |panel: usize| panel * TILE_ORDER..width.min((panel + 1) * TILE_ORDER);
    let pairs = (0..panel_count).flat_map(|a| (0..=a).map(move |b| (a, b)));
    let mut tiles: Vec<_> = pairs
        .map(|(a, b)| {
            (
                a,
                b,
                Matrix::zeros(get_columns(a).len(), get_columns(b).len()),
            )
        })
        .collect();
    let row_count = sample.rows.len();
    let block_length = compute_block_length(width);
    let compute_panels = |&start: &usize| {
        let part = sample.get_block(start..row_count.min(start + block_length));
        let weight_roots: Vec<f64> = (0..part.len())
            .map(|i| part.get_row_size(i).squared_weight.sqrt())
            .collect();
        let scores = compute_scores(&part);
        let build_panel = |panel| {
            Matrix::from_fn(part.len(), get_columns(panel).len(), |i, j| {
                weight_roots[i] * scores[(i, panel * TILE_ORDER + j)]
            })
        };
        (0..panel_count).map(build_panel).collect::<Vec<_>>()
    };
    for starts in (0..row_count)
        .step_by(block_length)
        .collect::<Vec<_>>()
        .chunks(BLOCKS_PER_BATCH)
    {
        let blocks: Vec<Vec<Matrix>> = starts.par_iter().map(compute_panels).collect();
        tiles.par_iter_mut().for_each(|(a, b, tile)| {
            for block in &blocks {
                let product = if a == b {
                    block[*a].column_products()
                } else {
                    block[*a].transpose_times(&block[*b])
                };
                add_elementwise(tile.values_mut(), product.values());
            }
        });
    }
    let size = sample.compute_size();
    let scale = size.n / (size.weight * size.weight);
    let mut products = Matrix::zeros(width, width);
    for (a, b, tile) in tiles {
        for (j, column) in get_columns(b).enumerate() {
            for (cell, sum) in products.column_mut(column)[get_columns(a)]
                .iter_mut()
                .zip(tile.column(j))
            {
                *cell = scale * sum;
            }
        }
    }
    products.mirror_lower();
    products
}

/// The diagonal of `average_outer_products`.
pub fn average_squares(
    sample: &Sample,
    width: usize,
    compute_scores: impl Fn(&SampleBlock) -> Matrix + Sync,
) -> Vec<f64> {
    let size = sample.compute_size();
    let scale = size.n / (size.weight * size.weight);
    let sum_squares = |part: SampleBlock| {
        let weight_roots: Vec<f64> = (0..part.len())
            .map(|i| (scale * part.get_row_size(i).squared_weight).sqrt())
            .collect();
        compute_scores(&part)
            .scale_rows(&weight_roots)
            .column_sums_of_squares()
    };
    sample.reduce(width, sum_squares, |mut sums, terms| {
        add_elementwise(&mut sums, &terms);
        sums
    })
}
