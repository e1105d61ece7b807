//! The typed results of a correspondence analysis.

mod cells;
mod declarations;

use std::sync::Arc;

pub use cells::{CellExcess, CellTables};
pub use declarations::{find_coordinate_tables, read_structure};

use super::exports::{build_model, compute_level_coordinates};
use super::fit::{CaFit, project_profiles};
use super::input::{CaInput, TableNotice, Tabulation};
use super::options::ActiveKeys;
use crate::analysis::common::axes::naming::NamingDiagnostics;
use crate::analysis::common::categorical::small_levels::SmallLevels;
use crate::analysis::common::geometric::fitted_axes::{FittedAxes, RowScores};
use crate::analysis::common::geometric::markers::NamedAxes;
use crate::analysis::common::geometric::rare_axes::RareAxes;
use crate::analysis::common::geometric::results::{
    CloudTables, GeometricResults, InertiaTable, Labels, PointTable, ProjectedTables,
};
use crate::analysis::common::supplementary::SupplementaryData;
use crate::analysis::output::Exports;
use crate::data::Dataset;
use crate::numeric::distribution::chi_square_tail;
use crate::numeric::{Matrix, round_to_ten_digits};
use crate::results::Table;
use crate::stats::geometric::noise;
use crate::stats::projection::LevelSums;

pub struct CaResults {
    pub common: GeometricResults,
    pub total_inertia: f64,
    /// `total_inertia` divided by the maximum number of axes.
    pub average_inertia: f64,
    pub cramers_v: f64,
    /// `None` if the cells are not frequencies.
    pub test: Option<IndependenceTest>,
    pub inertias: InertiaTable,
    /// The rows, then the columns.
    pub sides: [SideResults; 2],
    /// `None` if the table is too large to store, or if a whole side is withheld.
    pub cells: Option<CellTables>,
    /// The standardised residuals of the whole table or, if it is large, of the lines with the
    /// largest inertias.
    pub heat_map_residuals: Table,
    /// The share of the second axis that a parabola in the first explains, where the points form an
    /// arch.
    pub arch_share: Option<f64>,
    pub naming: NamingDiagnostics,
    pub small_levels: Vec<SmallLevels>,
    pub notices: Vec<TableNotice>,
}

/// The rows or the columns.
pub struct SideResults {
    pub totals: Vec<f64>,
    pub points: PointTable,
    /// `None` without axes.
    pub cloud: Option<CloudTables>,
    pub supplementary: Option<ProjectedTables>,
    pub rare_axes: RareAxes,
}

/// Pearson's chi-square test of independence.
pub struct IndependenceTest {
    pub chi_square: f64,
    pub df: f64,
    pub p_value: f64,
    /// Cohen's w.
    pub effect_size: f64,
    /// The approximate `effect_size` under independence.
    pub chance_effect_size: f64,
    /// The number of axes to remove before the chi-square of the remainder is not significant.
    pub significant_axis_count: usize,
    /// The number of cells with an expected count under 5, if the table fails Cochran's rule.
    pub sparse_cell_count: Option<usize>,
}

impl IndependenceTest {
    fn new(tabulation: &Tabulation, fit: &CaFit) -> Self {
        let table = &tabulation.table;
        let n = tabulation.size.compute_effective_n();
        let chi_square = n * fit.spectrum.total;
        let df = table.count_degrees_of_freedom();
        let shape = tabulation.labels.each_ref().map(Vec::len);
        let sparse_cell_count = table.count_expected_below(5.0, n);
        let fails_cochran_rule =
            5 * sparse_cell_count > shape[0] * shape[1] || table.count_expected_below(1.0, n) > 0;
        Self {
            chi_square,
            df,
            p_value: chi_square_tail(chi_square, df),
            effect_size: fit.spectrum.total.sqrt(),
            chance_effect_size: (df / n).sqrt(),
            significant_axis_count: noise::count_significant_table_axes(&fit.spectrum, shape, n),
            sparse_cell_count: fails_cochran_rule.then_some(sparse_cell_count),
        }
    }

    /// At the 5% level.
    pub fn is_significant(&self) -> bool {
        self.p_value < 0.05
    }

    /// At the 1% level.
    pub fn is_highly_significant(&self) -> bool {
        self.p_value < 0.01
    }

    /// Whether `effect_size` is under Cohen's (1988) benchmark for a small effect.
    pub fn has_negligible_effect(&self) -> bool {
        self.effect_size < 0.1
    }
}

impl CaResults {
    pub fn new(
        input: CaInput,
        mut fit: CaFit,
        supplements: &SupplementaryData,
        dataset: &Dataset,
        saves_model: bool,
    ) -> (Self, Exports) {
        let named = name_axes(&input, &fit);
        fit.reflect_axes(&named.signs);
        let CaInput {
            keys,
            selection,
            mut tabulation,
            ..
        } = input;
        let test = tabulation
            .has_frequencies
            .then(|| IndependenceTest::new(&tabulation, &fit));
        let sides = [0, 1].map(|side| SideResults::new(&tabulation, &fit, side, &named.labels));
        let mut fitted_axes = FittedAxes {
            labels: named.labels,
            percentages: fit.spectrum.compute_percentages(),
            size: tabulation.size,
            beyond_noise_count: test
                .as_ref()
                .map_or(f64::NAN, |test| test.significant_axis_count as f64),
            row_counts: tabulation.row_counts,
            scores: None,
            level_scale: Vec::new(),
            score_aids: None,
            model: None,
            variables: std::mem::take(&mut tabulation.variables),
        };
        if fit.rows.axis_count() > 0 {
            let level_coordinates = compute_level_coordinates(&tabulation, &fit);
            let projection =
                LevelSums::uncentred(vec![tabulation.row_variable.clone()], &level_coordinates);
            fitted_axes.scores = Some(RowScores {
                projection: Arc::new(projection),
                sample: tabulation.sample.clone(),
            });
            fitted_axes.model = saves_model
                .then(|| build_model(&keys.active, dataset, &tabulation, &fit, &level_coordinates));
        }
        let (mut common, mut exports) =
            fitted_axes.into_results(dataset, selection, supplements, &keys.output);
        // The maps show rows and columns, and no individuals.
        common.plot_input.scores = None;
        common.plot_input.has_supplementary_levels = sides[0].supplementary.is_some();
        exports.axes.contingency_columns = Some(tabulation.labels[1].clone());

        let average_inertia = fit.spectrum.total / tabulation.table.max_axis_count() as f64;
        let results = Self {
            common,
            total_inertia: fit.spectrum.total,
            average_inertia,
            cramers_v: average_inertia.sqrt(),
            test,
            inertias: InertiaTable::new(&fit.spectrum),
            sides,
            cells: CellTables::new(&tabulation, keys.output.save_large_tables),
            heat_map_residuals: cells::select_heat_map_residuals(&tabulation, &fit),
            arch_share: fit.find_arch(),
            naming: named.diagnostics,
            small_levels: tabulation.small_levels,
            notices: tabulation.notices,
        };
        (results, exports)
    }

    /// The numbers of active rows and of active columns.
    pub fn get_shape(&self) -> [usize; 2] {
        self.sides.each_ref().map(|side| side.points.labels.len())
    }

    pub fn cell_count(&self) -> usize {
        self.get_shape().into_iter().product()
    }
}

impl SideResults {
    fn new(tabulation: &Tabulation, fit: &CaFit, side: usize, axes: &[String]) -> Self {
        let cloud = fit.get_clouds()[side];
        let labels = &tabulation.labels[side];
        let supplementary = &tabulation.supplementary[side];
        // Among many points every mass is small, so only those well under the average count as
        // rare.
        let rare_threshold = f64::min(0.1, 0.25 / labels.len() as f64);
        Self {
            totals: cloud
                .masses
                .iter()
                .map(|mass| round_to_ten_digits(mass * tabulation.size.n))
                .collect(),
            points: PointTable::new(labels, cloud),
            cloud: CloudTables::new(
                Labels {
                    points: labels,
                    axes,
                },
                cloud,
            ),
            supplementary: (!supplementary.rows.is_empty() && !axes.is_empty()).then(|| {
                let points = project_profiles(&supplementary.values, fit.get_clouds()[1 - side]);
                ProjectedTables::new(
                    Labels {
                        points: &supplementary.rows,
                        axes,
                    },
                    points,
                )
            }),
            rare_axes: RareAxes::from_cloud(labels, cloud, &cloud.masses, rare_threshold),
        }
    }
}

fn name_axes(input: &CaInput, fit: &CaFit) -> NamedAxes {
    let points = Matrix::stack_rows([
        &fit.rows.compute_principal_coordinates(),
        &fit.columns.compute_principal_coordinates(),
    ]);
    match *input.keys.active {
        ActiveKeys::Subtable(_) => input.markers.name_axes(&points),
        // Each level has a plain and a qualified label.
        ActiveKeys::Variables(_) => input
            .markers
            .name_axes(&Matrix::stack_rows([&points, &points])),
    }
}
