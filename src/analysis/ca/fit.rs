//! Simple correspondence analysis: the decomposition of S, a table's standardised deviations from
//! independence.

use rayon::prelude::*;

use super::options::CaOptions;
use crate::numeric::{Matrix, add_elementwise, compute_reciprocals, compute_square_roots, dot};
use crate::stats::crossing::Counts;
use crate::stats::geometric::decomposition::NEGLIGIBLE_INERTIA;
use crate::stats::geometric::{
    Cloud, Decomposition, ProjectedPoints, Spectrum, compute_axis_signs,
};

/// Past this many axes, only the leading ones are computed.
const MAX_DENSE_AXES: usize = 200;
/// The columns that one task sums. It is fixed, so that the result does not depend on the number of
/// threads.
const COLUMNS_PER_CHUNK: usize = 256;

/// A table with no empty row or column, and its margins.
pub struct ContingencyTable {
    pub counts: Counts,
    pub total: f64,
    pub row_masses: Vec<f64>,
    pub column_masses: Vec<f64>,
}

pub struct CaFit {
    pub spectrum: Spectrum,
    pub rows: Cloud,
    pub columns: Cloud,
}

impl ContingencyTable {
    pub fn new(counts: Counts) -> Self {
        let column_totals = counts.compute_column_totals();
        let total: f64 = column_totals.iter().sum();
        let compute_masses = |totals: Vec<f64>| {
            totals
                .into_iter()
                .map(|line_total| line_total / total)
                .collect()
        };
        Self {
            row_masses: compute_masses(counts.compute_row_totals()),
            column_masses: compute_masses(column_totals),
            counts,
            total,
        }
    }

    /// The maximum rank of S for a table of this shape.
    pub fn max_axis_count(&self) -> usize {
        self.counts.row_count().min(self.counts.column_count()) - 1
    }

    pub fn count_degrees_of_freedom(&self) -> f64 {
        ((self.counts.row_count() - 1) * (self.counts.column_count() - 1)) as f64
    }

    pub fn get_proportion(&self, i: usize, j: usize) -> f64 {
        self.counts.get(i, j) / self.total
    }

    /// A cell of S: (observed − expected) / √expected, in proportions.
    pub fn compute_deviation(&self, i: usize, j: usize) -> f64 {
        let expected = self.row_masses[i] * self.column_masses[j];
        (self.get_proportion(i, j) - expected) / expected.sqrt()
    }

    /// Haberman's residual, which is standard normal under independence in a sample of `n`.
    pub fn compute_adjusted_residual(&self, i: usize, j: usize, n: f64) -> f64 {
        self.compute_deviation(i, j)
            * (n / ((1.0 - self.row_masses[i]) * (1.0 - self.column_masses[j]))).sqrt()
    }

    /// The number of cells whose expected count in a sample of `n` is under `threshold`.
    pub fn count_expected_below(&self, threshold: f64, n: f64) -> usize {
        let mut row_masses = self.row_masses.clone();
        row_masses.sort_by(f64::total_cmp);
        let count_in_column =
            |column: &f64| row_masses.partition_point(|row| n * row * column < threshold - 1e-9);
        self.column_masses.iter().map(count_in_column).sum()
    }

    /// The sums of squares of the rows and of the columns of S.
    fn compute_inertias(&self) -> (Vec<f64>, Vec<f64>) {
        let inverse_masses = compute_reciprocals(&self.row_masses);
        let sum_chunk = |columns: &[usize]| {
            let mut row_inertias = vec![0.0; inverse_masses.len()];
            let mut column_inertias = Vec::with_capacity(columns.len());
            for &j in columns {
                let mut cells = self.counts.copy_column(j);
                let column_mass = self.column_masses[j];
                let scale = 1.0 / (self.total * column_mass);
                let rows = self.row_masses.iter().zip(&inverse_masses);
                for ((cell, inertia), (row_mass, inverse_mass)) in
                    cells.iter_mut().zip(&mut row_inertias).zip(rows)
                {
                    *cell = (*cell * scale - row_mass).powi(2) * column_mass;
                    *inertia += *cell * inverse_mass;
                }
                column_inertias.push(dot(&cells, &inverse_masses));
            }
            (row_inertias, column_inertias)
        };
        let columns: Vec<usize> = (0..self.counts.column_count()).collect();
        let mut row_inertias = vec![0.0; inverse_masses.len()];
        let mut column_inertias = Vec::new();
        for (by_row, by_column) in columns
            .par_chunks(COLUMNS_PER_CHUNK)
            .map(sum_chunk)
            .collect::<Vec<_>>()
        {
            add_elementwise(&mut row_inertias, &by_row);
            column_inertias.extend(by_column);
        }
        (row_inertias, column_inertias)
    }

    /// S times `vector` or, with `is_transposed`, S' times it.
    fn multiply_vector(&self, vector: &[f64], is_transposed: bool) -> Vec<f64> {
        let row_roots = compute_square_roots(&self.row_masses);
        let column_roots = compute_square_roots(&self.column_masses);
        let (inner, outer) = if is_transposed {
            (row_roots, column_roots)
        } else {
            (column_roots, row_roots)
        };
        let scaled: Vec<f64> = vector
            .iter()
            .zip(&inner)
            .map(|(value, root)| value / root / self.total)
            .collect();
        let sums = if is_transposed {
            self.counts.multiply_transposed(&scaled)
        } else {
            self.counts.multiply_vector(&scaled)
        };
        let trivial_component = dot(vector, &inner);
        sums.iter()
            .zip(outer)
            .map(|(sum, root)| sum / root - root * trivial_component)
            .collect()
    }

    /// The number of axes to compute, where `decompose_table` finds only the leading ones, without
    /// a dense copy of the table.
    pub fn get_partial_axis_count(&self, options: CaOptions) -> Option<usize> {
        options
            .axis_count
            .filter(|count| self.max_axis_count() > MAX_DENSE_AXES.max(10 * count))
    }

    pub fn decompose_table(&self, options: CaOptions) -> CaFit {
        let (row_inertias, column_inertias) = self.compute_inertias();
        let total_inertia: f64 = column_inertias.iter().sum();
        // The shorter side is decomposed, and the longer follows by the transition formula.
        let is_wide = self.counts.row_count() < self.counts.column_count();
        let short_length = self.max_axis_count() + 1;
        let long_length = self.counts.row_count().max(self.counts.column_count());
        let Decomposition {
            mut spectrum,
            vectors,
        } = if total_inertia < NEGLIGIBLE_INERTIA {
            Decomposition {
                vectors: Matrix::zeros(short_length, 0),
                ..Decomposition::default()
            }
        } else if let Some(axis_count) = self.get_partial_axis_count(options) {
            Decomposition::from_operator(short_length, axis_count, total_inertia, |vector| {
                self.multiply_vector(&self.multiply_vector(vector, is_wide), !is_wide)
            })
        } else {
            Decomposition::from_table(&Matrix::from_fn(long_length, short_length, |i, j| {
                if is_wide {
                    self.compute_deviation(j, i)
                } else {
                    self.compute_deviation(i, j)
                }
            }))
        };
        spectrum.values.truncate(self.max_axis_count());
        let count_above_average = || {
            spectrum
                .count_above(total_inertia / self.max_axis_count() as f64)
                .max(1)
        };
        let retained_count = options
            .axis_count
            .unwrap_or_else(count_above_average)
            .min(spectrum.values.len());

        let short_vectors = vectors.leading_columns(retained_count);
        let mut long_vectors = Matrix::zeros(long_length, retained_count);
        for axis in 0..retained_count {
            long_vectors
                .column_mut(axis)
                .copy_from_slice(&self.multiply_vector(short_vectors.column(axis), is_wide));
        }
        let (row_vectors, column_vectors) = if is_wide {
            (short_vectors, long_vectors)
        } else {
            (long_vectors, short_vectors)
        };
        let build_cloud = |masses: &[f64], inertias: Vec<f64>, vectors: Matrix| Cloud {
            masses: masses.to_vec(),
            inertias: if retained_count == 0 {
                vec![0.0; masses.len()]
            } else {
                inertias
            },
            vectors: vectors.with_unit_columns(),
            eigenvalues: spectrum.values[..retained_count].to_vec(),
        };
        let rows = build_cloud(&self.row_masses, row_inertias, row_vectors);
        let columns = build_cloud(&self.column_masses, column_inertias, column_vectors);
        let mut fit = CaFit {
            spectrum,
            rows,
            columns,
        };
        fit.reflect_axes(&compute_axis_signs(&fit.get_clouds()));
        fit
    }
}

impl CaFit {
    /// The rows, then the columns.
    pub fn get_clouds(&self) -> [&Cloud; 2] {
        [&self.rows, &self.columns]
    }

    /// Multiplies each axis by its value in `signs`.
    pub fn reflect_axes(&mut self, signs: &[f64]) {
        self.rows.reflect_axes(signs);
        self.columns.reflect_axes(signs);
    }

    /// The share of the second axis that a parabola in the first explains, if every cloud that is
    /// large enough to be tested forms an arch. It is the smaller of the two clouds' shares.
    pub fn find_arch(&self) -> Option<f64> {
        let testable = self
            .get_clouds()
            .into_iter()
            .filter(|cloud| cloud.masses.len() >= Cloud::MIN_ARCH_POINTS);
        testable
            .map(Cloud::find_arch)
            .collect::<Option<Vec<f64>>>()?
            .into_iter()
            .reduce(f64::min)
    }
}

/// Projects profiles by the transition formula. `counts` has a row for each, and a column for each
/// point of `cloud`.
pub fn project_profiles(counts: &Matrix, cloud: &Cloud) -> ProjectedPoints {
    let profiles = counts.scale_rows(&compute_reciprocals(&counts.row_sums()));
    let compute_squared_distance = |i: usize| {
        profiles
            .row(i)
            .zip(&cloud.masses)
            .map(|(share, mass)| (share - mass).powi(2) / mass)
            .sum()
    };
    ProjectedPoints {
        coordinates: &profiles * &cloud.compute_standard_coordinates(),
        squared_distances: (0..profiles.rows()).map(compute_squared_distance).collect(),
    }
}
