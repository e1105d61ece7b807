//! The distinct positions that rows take on an analysis's axes, for clustering.

use std::cmp::Ordering;
use std::sync::Mutex;

use rayon::prelude::*;

use super::projection::Projection;
use super::{Sample, SampleSize};
use crate::numeric::Matrix;
use crate::numeric::random::SeededRng;

/// Sorted and deduplicated, so that neither the order of the rows nor a column of counts changes a
/// clustering.
#[derive(Clone)]
pub struct Points {
    /// A column for each point.
    pub coordinates: Matrix,
    pub sizes: Vec<SampleSize>,
    /// The first row of the data at each point.
    pub rows: Vec<u32>,
}

impl Points {
    /// Collects the rows of `sample` that have scores.
    pub fn from_scores(projection: &dyn Projection, sample: &Sample) -> Self {
        let scores = Mutex::new(Matrix::zeros(projection.axis_count(), sample.rows.len()));
        projection.for_each_block(&sample.rows, &|start, block| {
            let block = block.transpose();
            let mut scores = scores
                .lock()
                .expect("no thread panics while it holds the lock");
            scores.values_mut()[start * block.rows()..][..block.values().len()]
                .copy_from_slice(block.values());
        });
        let scores = scores
            .into_inner()
            .expect("no thread panics while it holds the lock");
        let all_rows = sample.as_block();
        let mut order: Vec<usize> = (0..all_rows.len())
            .filter(|i| scores.column(*i).iter().all(|x| x.is_finite()))
            .collect();
        order.par_sort_by(|a, b| {
            scores
                .column(*a)
                .partial_cmp(scores.column(*b))
                .unwrap_or(Ordering::Equal)
        });
        let iter_runs = || order.chunk_by(|a, b| scores.column(*a) == scores.column(*b));
        let first_indices: Vec<usize> = iter_runs().map(|run| run[0]).collect();
        Self {
            coordinates: scores.select_columns(&first_indices),
            sizes: iter_runs()
                .map(|run| run.iter().map(|i| all_rows.get_row_size(*i)).sum())
                .collect(),
            rows: first_indices
                .iter()
                .map(|i| sample.rows.get(*i) as u32)
                .collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    pub fn get(&self, point: usize) -> &[f64] {
        self.coordinates.column(point)
    }

    /// Samples with probability proportional to weight, by one draw from each of `draw_count`
    /// strata of equal weight.
    pub fn draw_sample(&self, draw_count: usize, rng: &mut SeededRng) -> Self {
        let stratum_weight =
            self.sizes.iter().map(|size| size.weight).sum::<f64>() / draw_count as f64;
        let mut selected = Vec::new();
        let mut point = 0;
        let mut cumulative_weight = self.sizes[0].weight;
        for draw in 0..draw_count {
            let target = (draw as f64 + rng.draw_uniform()) * stratum_weight;
            while cumulative_weight < target && point + 1 < self.len() {
                point += 1;
                cumulative_weight += self.sizes[point].weight;
            }
            selected.push(point);
        }
        let sizes = selected
            .chunk_by(PartialEq::eq)
            .map(|run| SampleSize::unweighted(run.len() as f64))
            .collect();
        selected.dedup();
        let rows = selected.iter().map(|point| self.rows[*point]).collect();
        Self {
            coordinates: self.coordinates.select_columns(&selected),
            sizes,
            rows,
        }
    }
}
