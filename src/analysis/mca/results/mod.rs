//! The typed results of a multiple correspondence analysis.

mod declarations;
mod inertia;

pub use declarations::{BURT, read_structure};
pub use inertia::Inertia;

use super::fit::{McaFit, MissingnessAxis};
use super::options::Mca;
use crate::analysis::common::axes::naming::NamingDiagnostics;
use crate::analysis::common::categorical::coding::{CodedVariables, CodingDiagnostics};
use crate::analysis::common::categorical::frequencies::{
    FrequencyTable, LevelFrequencies, RareLevel,
};
use crate::analysis::common::categorical::levels::{LevelDisclosure, is_small};
use crate::analysis::common::categorical::warnings::RARE_AXIS_THRESHOLD;
use crate::analysis::common::geometric::markers::NamedAxes;
use crate::analysis::common::geometric::rare_axes::RareAxes;
use crate::analysis::common::geometric::results::{
    CloudTables, GeometricResults, Labels, PointTable,
};
use crate::numeric::Matrix;
use crate::results::{MAX_STORED_CELLS, Table, select_labels};
use crate::stats::geometric::noise::NoiseTest;
use crate::stats::geometric::rare::is_rare;

/// An adjusted inertia under this is rounding error: every pair of variables is exactly
/// independent.
const MIN_ADJUSTED_INERTIA: f64 = 1e-20;

pub struct McaResults {
    pub common: GeometricResults,
    pub variable_count: usize,
    pub active_level_count: usize,
    pub passive_level_count: usize,
    /// The labels of the passive levels that are not under `min_group_size`.
    pub passive_labels: Vec<String>,
    /// Whether a fitted row has a missing value.
    pub has_missing_values: bool,
    pub inertia: Inertia,
    pub noise_test: NoiseTest,
    pub frequencies: FrequencyTable,
    pub burt_storage: BurtStorage,
    pub burt_table: Option<Table>,
    pub points: PointTable,
    /// `None` if no axis is retained.
    pub axis_tables: Option<AxisTables>,
    pub diagnostics: McaDiagnostics,
}

/// The tables that have a column for each retained axis.
pub struct AxisTables {
    pub levels: CloudTables,
    pub level_v_tests: Table,
    pub eta2: Table,
    pub variable_contributions: Table,
    /// `None` if no passive level may be published.
    pub passive_levels: Option<PassiveLevels>,
}

pub struct PassiveLevels {
    pub coordinates: Table,
    pub v_tests: Table,
}

pub struct McaDiagnostics {
    pub coding: CodingDiagnostics,
    pub naming: NamingDiagnostics,
    /// The number of the last axis that `names` matched, retained or not, or 0.
    pub last_named_axis: usize,
    /// Whether every pair of variables is exactly independent.
    pub is_independent: bool,
    pub rare_axes: RareAxes,
    pub rare_levels: Vec<RareLevel>,
    /// Whether `action = "passive"` is a valid remedy at the threshold of `rare`.
    pub can_make_rare_levels_passive: bool,
    /// The same at `RARE_AXIS_THRESHOLD`.
    pub can_make_rare_axis_levels_passive: bool,
    /// The share of the second axis that a parabola in the first explains, where that indicates an
    /// arch effect.
    pub arch_share: Option<f64>,
    /// The index of each axis that follows missing values, with the variables that are missing.
    pub missingness_axes: Vec<(usize, Vec<String>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BurtStorage {
    Stored,
    /// It is stored only with `save_large_tables`.
    TooLarge,
    /// The row of a level under `min_group_size` would disclose its respondents' other values.
    Withheld,
}

impl BurtStorage {
    pub fn new(keys: &Mca, frequencies: &LevelFrequencies) -> Self {
        if (0..frequencies.labels.len()).any(|level| frequencies.is_small(level)) {
            Self::Withheld
        } else if frequencies.list_labelled_levels().len().pow(2) > MAX_STORED_CELLS
            && !keys.output.save_large_tables
        {
            Self::TooLarge
        } else {
            Self::Stored
        }
    }
}

impl McaResults {
    pub fn new(
        keys: &Mca,
        fit: &McaFit,
        coded: CodedVariables,
        named: NamedAxes,
        missingness_axes: &[MissingnessAxis],
        common: GeometricResults,
    ) -> Self {
        let frequencies = &coded.frequencies;
        let active_labels = frequencies.list_active_labels();
        let active_shares = Vec::from_iter(
            fit.active_levels
                .iter()
                .map(|level| fit.moments.shares[*level]),
        );
        let passive_levels = frequencies.list_passive_levels();
        let labelled_passive_levels = passive_levels
            .iter()
            .filter(|level| frequencies.disclosures[**level] != LevelDisclosure::Small);
        let diagnostics = McaDiagnostics {
            coding: coded.diagnostics,
            naming: named.diagnostics,
            last_named_axis: named.last_named_axis,
            is_independent: fit.adjusted_spectrum.total < MIN_ADJUSTED_INERTIA,
            rare_axes: RareAxes::from_cloud(
                &active_labels,
                &fit.cloud,
                &active_shares,
                RARE_AXIS_THRESHOLD,
            ),
            rare_levels: frequencies.find_rare_levels(keys.rare.below),
            can_make_rare_levels_passive: can_make_passive(fit, frequencies, keys.rare.below),
            can_make_rare_axis_levels_passive: can_make_passive(
                fit,
                frequencies,
                RARE_AXIS_THRESHOLD,
            ),
            arch_share: fit.cloud.find_arch(),
            missingness_axes: missingness_axes
                .iter()
                .map(|axis| {
                    (
                        axis.axis,
                        select_labels(&frequencies.variables, &axis.variable_indices),
                    )
                })
                .collect(),
        };
        Self {
            variable_count: frequencies.variables.len(),
            active_level_count: active_labels.len(),
            passive_level_count: passive_levels.len(),
            passive_labels: select_labels(&frequencies.labels, labelled_passive_levels),
            has_missing_values: !frequencies.missing_levels.is_empty(),
            inertia: Inertia::new(fit),
            noise_test: fit.noise_test,
            frequencies: frequencies.build_table(),
            burt_storage: BurtStorage::new(keys, frequencies),
            burt_table: fit
                .burt_table
                .as_ref()
                .map(|weights| rescale_burt_table(weights, frequencies)),
            points: PointTable::new(&active_labels, &fit.cloud),
            axis_tables: AxisTables::new(fit, frequencies, &common.axes),
            diagnostics,
            common,
        }
    }

    /// The number of passive levels under `min_group_size`.
    pub fn count_withheld_passive_levels(&self) -> usize {
        self.passive_level_count - self.passive_labels.len()
    }
}

impl AxisTables {
    fn new(fit: &McaFit, frequencies: &LevelFrequencies, axes: &[String]) -> Option<Self> {
        let level_labels = Labels {
            points: &frequencies.list_active_labels(),
            axes,
        };
        let levels = CloudTables::new(level_labels, &fit.cloud)?;
        let variable_labels = Labels {
            points: &frequencies.variables,
            axes,
        };
        let variable_contributions = fit.moments.sum_by_variable(
            fit.active_levels.iter().copied(),
            &levels.contributions.values,
        );
        let v_tests = fit.compute_v_tests();
        let mut passive_indices = frequencies.list_passive_levels();
        passive_indices
            .retain(|level| frequencies.disclosures[*level] == LevelDisclosure::Published);
        let passive_levels = (!passive_indices.is_empty()).then(|| {
            let labels = Labels {
                points: &select_labels(&frequencies.labels, &passive_indices),
                axes,
            };
            PassiveLevels {
                coordinates: labels.build_table(fit.project_levels(&passive_indices)),
                v_tests: labels.build_table(v_tests.select_rows(&passive_indices)),
            }
        });
        Some(Self {
            levels,
            level_v_tests: level_labels.build_table(v_tests.select_rows(&fit.active_levels)),
            eta2: variable_labels.build_table(fit.compute_eta2()),
            variable_contributions: variable_labels.build_table(variable_contributions),
            passive_levels,
        })
    }
}

/// Rescales `weights` to sum to n for each pair of variables, and omits the levels whose labels are
/// withheld.
fn rescale_burt_table(weights: &Matrix, frequencies: &LevelFrequencies) -> Table {
    let levels = frequencies.list_labelled_levels();
    let labels = select_labels(&frequencies.labels, &levels);
    let scale = frequencies.sample_size.n / frequencies.sample_size.weight;
    let counts = Matrix::from_fn(levels.len(), levels.len(), |i, j| {
        weights[(levels[i], levels[j])] * scale
    });
    Table::new(&labels, &labels, counts)
}

/// Whether making the levels with a share under `threshold` passive leaves two variables with an
/// active level, and gives no variable a passive total under `min_group_size`.
fn can_make_passive(fit: &McaFit, frequencies: &LevelFrequencies, threshold: f64) -> bool {
    let variable_indices = &fit.moments.variable_indices;
    let (rare_levels, mut remaining_levels): (Vec<usize>, Vec<usize>) = fit
        .active_levels
        .iter()
        .partition(|level| is_rare(fit.moments.shares[**level], threshold));
    let mut passive_counts = vec![0.0; frequencies.variables.len()];
    for level in frequencies.list_passive_levels().iter().chain(&rare_levels) {
        passive_counts[variable_indices[*level]] += frequencies.sizes[*level].n;
    }
    remaining_levels.dedup_by_key(|level| variable_indices[*level]);
    let has_small_total = |level: &usize| {
        is_small(
            passive_counts[variable_indices[*level]],
            frequencies.min_group_size,
        )
    };
    remaining_levels.len() >= 2 && !rare_levels.iter().any(has_small_total)
}
