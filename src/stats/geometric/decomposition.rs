//! The weighted decomposition: the eigenpairs of S'S, where S is a table that has been centred and
//! weighted.

use crate::numeric::leading::compute_leading_eigenpairs;
use crate::numeric::{Eigen, Matrix};

/// An inertia this small is rounding error in a table of proportions.
pub const NEGLIGIBLE_INERTIA: f64 = 1e-24;

/// A partial decomposition computes this many eigenvalues, for the scree plot.
const MIN_PARTIAL_VALUES: usize = 20;

/// The inertias of the axes, in descending order.
#[derive(Clone, Debug, Default)]
pub struct Spectrum {
    /// As many as the rank, or fewer if `is_partial`.
    pub values: Vec<f64>,
    /// The total inertia, which is the denominator of the percentages.
    pub total: f64,
    /// Whether later axes were never computed.
    pub is_partial: bool,
}

impl Spectrum {
    pub fn compute_percentages(&self) -> Vec<f64> {
        self.values
            .iter()
            .map(|value| 100.0 * value / self.total)
            .collect()
    }

    /// The number of values that exceed `bound` by more than rounding error.
    pub fn count_above(&self, bound: f64) -> usize {
        self.values
            .iter()
            .take_while(|value| **value > bound * (1.0 + 1e-9))
            .count()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Decomposition {
    pub spectrum: Spectrum,
    /// A row for each column of S, and a unit column for each axis.
    pub vectors: Matrix,
}

impl Decomposition {
    /// From S'S itself.
    pub fn from_products(products: &Matrix) -> Self {
        Self::from_nonzero_eigenpairs(
            products.eigen(),
            products.rows(),
            products.diagonal().iter().sum(),
        )
    }

    /// From S, through the products of its rows where they are fewer than its columns.
    pub fn from_table(table: &Matrix) -> Self {
        if table.rows() >= table.columns() {
            return Self::from_products(&table.column_products());
        }
        let by_rows = Self::from_products(&table.row_products());
        Self {
            vectors: table.transpose_times(&by_rows.vectors).with_unit_columns(),
            ..by_rows
        }
    }

    /// The first `vector_count` axes and at least `MIN_PARTIAL_VALUES` inertias. `multiply`
    /// multiplies a vector by S'S.
    pub fn from_operator(
        order: usize,
        vector_count: usize,
        total: f64,
        multiply: impl Fn(&[f64]) -> Vec<f64>,
    ) -> Self {
        let value_count = vector_count.max(MIN_PARTIAL_VALUES);
        let mut decomposition = Self::from_nonzero_eigenpairs(
            compute_leading_eigenpairs(order, value_count, vector_count, multiply),
            order,
            total,
        );
        decomposition.spectrum.is_partial = decomposition.spectrum.values.len() == value_count;
        decomposition
    }

    fn from_nonzero_eigenpairs(
        Eigen {
            mut values,
            mut vectors,
        }: Eigen,
        order: usize,
        total: f64,
    ) -> Self {
        let tolerance = 4e-15 * order as f64 * values.first().unwrap_or(&0.0);
        values.retain(|value| *value > tolerance);
        vectors.reshape(vectors.rows(), values.len().min(vectors.columns()));
        Self {
            spectrum: Spectrum {
                values,
                total,
                is_partial: false,
            },
            vectors,
        }
    }

    pub fn rank(&self) -> usize {
        self.spectrum.values.len()
    }
}
