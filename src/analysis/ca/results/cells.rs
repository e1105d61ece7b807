//! The results that have a value for each cell of the active table.

use crate::analysis::ca::fit::CaFit;
use crate::analysis::ca::input::Tabulation;
use crate::numeric::distribution::normal_quantile;
use crate::numeric::{Matrix, find_max_index, round_to_ten_digits};
use crate::results::{MAX_STORED_CELLS, Table, select_labels};

/// The numbers of rows and of columns that a heat map can show with their labels.
const MAX_HEAT_MAP_SHAPE: [usize; 2] = [40, 24];

/// Each table has the disclosed rows and columns.
pub struct CellTables {
    pub counts: Table,
    /// The total of each row of `counts`, with its withheld cells.
    pub row_totals: Vec<f64>,
    pub expected: Table,
    pub row_profiles: Table,
    pub column_profiles: Table,
    pub standardized_residuals: Table,
    /// `None` if the cells are not frequencies.
    pub adjusted_residuals: Option<Table>,
    pub largest_excess: Option<CellExcess>,
}

/// The cell with the largest adjusted residual, if that is significant after a Bonferroni
/// correction.
pub struct CellExcess {
    pub row: String,
    pub column: String,
    pub observed: f64,
    pub expected: f64,
}

impl CellTables {
    /// `None` if a whole side is withheld, or if the table is too large to store.
    pub(super) fn new(tabulation: &Tabulation, saves_large_tables: bool) -> Option<Self> {
        let Tabulation {
            table,
            labels,
            size,
            disclosed,
            ..
        } = tabulation;
        let is_too_large =
            labels[0].len() * labels[1].len() > MAX_STORED_CELLS && !saves_large_tables;
        if is_too_large || disclosed.iter().any(Vec::is_empty) {
            return None;
        }
        let tabulate_disclosed = |get_cell: &dyn Fn(usize, usize) -> f64| {
            tabulate_cells(tabulation, disclosed, get_cell)
        };
        // Sampling weights have no scale of their own, so the cells are rescaled to sum to n.
        let counts = tabulate_disclosed(&|i, j| table.counts.get(i, j) * (size.n / size.weight));
        let expected =
            tabulate_disclosed(&|i, j| size.n * table.row_masses[i] * table.column_masses[j]);
        let adjusted_residuals = tabulation.has_frequencies.then(|| {
            tabulate_disclosed(&|i, j| {
                table.compute_adjusted_residual(i, j, size.compute_effective_n())
            })
        });
        Some(Self {
            row_totals: disclosed[0]
                .iter()
                .map(|row| round_to_ten_digits(table.row_masses[*row] * size.n))
                .collect(),
            row_profiles: tabulate_disclosed(&|i, j| {
                table.get_proportion(i, j) / table.row_masses[i]
            }),
            column_profiles: tabulate_disclosed(&|i, j| {
                table.get_proportion(i, j) / table.column_masses[j]
            }),
            standardized_residuals: tabulate_disclosed(&|i, j| compute_residual(tabulation, i, j)),
            largest_excess: adjusted_residuals
                .as_ref()
                .and_then(|residuals| CellExcess::from_residuals(residuals, &counts, &expected)),
            counts,
            expected,
            adjusted_residuals,
        })
    }
}

impl CellExcess {
    fn from_residuals(
        adjusted_residuals: &Table,
        counts: &Table,
        expected: &Table,
    ) -> Option<Self> {
        let residuals = adjusted_residuals.values.values();
        let index = find_max_index(residuals.iter().copied())?;
        let row = index % counts.rows.len();
        let column = index / counts.rows.len();
        let expected = expected.values[(row, column)];
        let critical_value = -normal_quantile(0.025 / residuals.len() as f64);
        (expected >= 1.0 && residuals[index] > critical_value).then(|| Self {
            row: counts.rows[row].clone(),
            column: counts.columns[column].clone(),
            observed: counts.values[(row, column)],
            expected,
        })
    }
}

/// The residuals of all the disclosed cells or, past `MAX_HEAT_MAP_SHAPE`, of the lines with the
/// largest inertias in their order on the first axis.
pub(super) fn select_heat_map_residuals(tabulation: &Tabulation, fit: &CaFit) -> Table {
    let mut lines = tabulation.disclosed.clone();
    if tabulation
        .labels
        .iter()
        .zip(MAX_HEAT_MAP_SHAPE)
        .any(|(labels, max_count)| labels.len() > max_count)
    {
        for ((lines, cloud), max_count) in lines
            .iter_mut()
            .zip(fit.get_clouds())
            .zip(MAX_HEAT_MAP_SHAPE)
        {
            lines.sort_by(|a, b| cloud.inertias[*b].total_cmp(&cloud.inertias[*a]));
            lines.truncate(max_count);
            if cloud.axis_count() > 0 {
                let coordinates = cloud.compute_standard_coordinates();
                lines.sort_by(|a, b| coordinates[(*a, 0)].total_cmp(&coordinates[(*b, 0)]));
            }
        }
    }
    tabulate_cells(tabulation, &lines, &|i, j| {
        compute_residual(tabulation, i, j)
    })
}

/// Pearson's residual. Without frequencies it is the cell of S, as if n were 1.
fn compute_residual(tabulation: &Tabulation, i: usize, j: usize) -> f64 {
    let scale = if tabulation.has_frequencies {
        tabulation.size.compute_effective_n().sqrt()
    } else {
        1.0
    };
    tabulation.table.compute_deviation(i, j) * scale
}

fn tabulate_cells(
    tabulation: &Tabulation,
    [rows, columns]: &[Vec<usize>; 2],
    get_cell: &dyn Fn(usize, usize) -> f64,
) -> Table {
    Table {
        rows: select_labels(&tabulation.labels[0], rows),
        columns: select_labels(&tabulation.labels[1], columns),
        values: Matrix::from_fn(rows.len(), columns.len(), |i, j| {
            get_cell(rows[i], columns[j])
        }),
    }
}
