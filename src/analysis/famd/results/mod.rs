//! The typed results of a factor analysis of mixed data.

mod declarations;

pub use declarations::read_structure;

use super::fit::FamdFit;
use super::options::Famd;
use crate::analysis::common::axes::naming::NamingDiagnostics;
use crate::analysis::common::categorical::coding::{CodedVariables, CodingDiagnostics};
use crate::analysis::common::categorical::frequencies::{FrequencyTable, RareLevel};
use crate::analysis::common::categorical::options::RarePolicy;
use crate::analysis::common::categorical::warnings::RARE_AXIS_THRESHOLD;
use crate::analysis::common::geometric::rare_axes::RareAxes;
use crate::analysis::common::geometric::results::{GeometricResults, InertiaTable, Labels};
use crate::numeric::Matrix;
use crate::results::Table;
use crate::stats::geometric::compute_v_test;
use crate::stats::geometric::noise::NoiseTest;

pub struct FamdResults {
    pub common: GeometricResults,
    pub numeric_count: usize,
    pub categorical_count: usize,
    pub total_inertia: f64,
    pub noise_test: NoiseTest,
    pub inertias: InertiaTable,
    pub frequencies: FrequencyTable,
    /// The numeric variables, whose coordinates are their correlations with the axes.
    pub numeric: PointTables,
    /// The levels, whose coordinates are the mean scores of their individuals.
    pub levels: PointTables,
    pub level_v_tests: Table,
    /// The r² or η² of each variable with each axis.
    pub links: Table,
    /// The average contribution of the numeric variables and the levels together, in percent.
    pub average_contribution: f64,
    pub diagnostics: FamdDiagnostics,
}

pub struct PointTables {
    pub coordinates: Table,
    pub contributions: Table,
    pub cos2: Table,
}

pub struct FamdDiagnostics {
    pub coding: CodingDiagnostics,
    pub naming: NamingDiagnostics,
    pub rare_axes: RareAxes,
    /// The levels under the default threshold of `RarePolicy`.
    pub rare_levels: Vec<RareLevel>,
}

impl FamdResults {
    pub fn new(
        keys: &Famd,
        fit: &FamdFit,
        coded: CodedVariables,
        naming: NamingDiagnostics,
        common: GeometricResults,
    ) -> Self {
        let frequencies = &coded.frequencies;
        let axes = common.axes.as_slice();
        let numeric_names =
            Vec::from_iter(keys.active.numeric.iter().map(|name| name.value.clone()));
        let numeric_labels = Labels {
            points: &numeric_names,
            axes,
        };
        let numeric_cloud = fit.cloud.select_points(&fit.list_numeric_rows());
        let variable_labels = Labels {
            points: &[numeric_names.as_slice(), &frequencies.variables].concat(),
            axes,
        };

        let active_levels = &frequencies.active_levels;
        let level_labels = Labels {
            points: &frequencies.list_active_labels(),
            axes,
        };
        let level_cloud = fit
            .cloud
            .select_points(&fit.list_level_rows())
            .select_points(active_levels);
        let barycentres = fit.compute_barycentres();
        let means = barycentres.coordinates.select_rows(active_levels);
        let v_tests = Matrix::from_fn(active_levels.len(), axes.len(), |level, axis| {
            compute_v_test(
                means[(level, axis)],
                level_cloud.eigenvalues[axis],
                level_cloud.masses[level],
                fit.sample_size,
            )
        });
        Self {
            numeric_count: numeric_names.len(),
            categorical_count: frequencies.variables.len(),
            total_inertia: fit.spectrum.total,
            noise_test: fit.noise_test,
            inertias: InertiaTable::new(&fit.spectrum),
            frequencies: frequencies.build_table(),
            numeric: PointTables {
                coordinates: numeric_labels
                    .build_table(numeric_cloud.compute_principal_coordinates()),
                contributions: numeric_labels.build_table(numeric_cloud.compute_contributions()),
                cos2: numeric_labels.build_table(numeric_cloud.compute_cos2()),
            },
            levels: PointTables {
                coordinates: level_labels.build_table(means),
                contributions: level_labels.build_table(level_cloud.compute_contributions()),
                cos2: level_labels
                    .build_table(barycentres.compute_cos2().select_rows(active_levels)),
            },
            level_v_tests: level_labels.build_table(v_tests),
            links: variable_labels.build_table(fit.compute_links()),
            average_contribution: 100.0 / (numeric_names.len() + active_levels.len()) as f64,
            diagnostics: FamdDiagnostics {
                coding: coded.diagnostics,
                naming,
                rare_axes: RareAxes::from_cloud(
                    level_labels.points,
                    &level_cloud,
                    &level_cloud.masses,
                    RARE_AXIS_THRESHOLD,
                ),
                rare_levels: frequencies.find_rare_levels(RarePolicy::default().below),
            },
            common,
        }
    }
}
