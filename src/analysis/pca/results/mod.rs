//! The typed results of a principal component analysis.

mod declarations;

pub use declarations::read_structure;
use indexmap::IndexMap;

use super::exports::build_fitted_axes;
use super::fit::{PcaFit, Solution};
use super::input::PcaInput;
use crate::analysis::common::axes::build_axis_labels;
use crate::analysis::common::axes::naming::NamingDiagnostics;
use crate::analysis::common::geometric::markers::NamedAxes;
use crate::analysis::common::geometric::results::{GeometricResults, Labels};
use crate::analysis::common::retention::results::{RetentionInput, RetentionResults};
use crate::analysis::output::Exports;
use crate::data::Dataset;
use crate::numeric::find_max_index;
use crate::results::Table;
use crate::stats::geometric::noise::NoiseTest;

pub struct PcaResults {
    pub common: GeometricResults,
    pub total_variance: f64,
    /// The retained components' percentage of `total_variance`.
    pub retained_percentage: f64,
    pub variables: VariableTable,
    /// `None` for wide data, whose matrix is never formed.
    pub correlations: Option<Table>,
    /// `None` if no component is retained.
    pub components: Option<ComponentTables>,
    /// The loadings of each solution in `compare`, by its number of components.
    pub compared_loadings: IndexMap<usize, Table>,
    pub retention: RetentionResults,
    pub noise: NoiseTest,
    pub naming: NamingDiagnostics,
    pub dominant_variable: Option<DominantVariable>,
}

pub struct VariableTable {
    pub names: Vec<String>,
    /// Empty where the data is a matrix.
    pub means: Vec<f64>,
    pub standard_deviations: Vec<f64>,
    pub communalities: Vec<f64>,
}

/// Each table has a row for each variable and a column for each component.
pub struct ComponentTables {
    pub loadings: Table,
    pub contributions: Table,
    /// In percent.
    pub average_contribution: f64,
    pub cos2: Table,
    pub correlations: Table,
    pub contribution_coordinates: Table,
    pub score_weights: Table,
    pub eigenvectors: Table,
    pub rotation: Option<RotationResults>,
}

pub struct RotationResults {
    pub start_count: usize,
    pub converged: bool,
    pub unrotated_loadings: Table,
    /// The labels of the rotated components.
    pub labels: Vec<String>,
    pub variances: Vec<f64>,
    pub percentages: Vec<f64>,
    pub oblique: Option<ObliqueTables>,
}

pub struct ObliqueTables {
    pub structure: Table,
    pub component_correlations: Table,
}

/// One of three or more variables that has over half of the total variance.
pub struct DominantVariable {
    pub name: String,
    pub variance_share: f64,
}

impl PcaResults {
    pub fn new(
        input: PcaInput,
        fit: PcaFit,
        dataset: &Dataset,
        saves_model: bool,
    ) -> (Self, Exports) {
        let PcaFit {
            axes,
            decision,
            solution,
            compared,
            noise,
        } = fit;
        let named = name_components(&input, &solution);
        let solution = solution.reflect_axes(&named.signs);
        let fitted_axes =
            build_fitted_axes(&input, &axes, &solution, named.labels, noise, saves_model);
        let (mut common, mut exports) = fitted_axes.into_results(
            dataset,
            input.selection,
            &input.supplements,
            &input.keys.output,
        );

        let names = input.markers.labels;
        let total_variance = axes.get_total_variance();
        let retention = RetentionResults::new(RetentionInput {
            decision: &decision,
            eigenvalues: &axes.eigenvalues,
            stored_count: axes.decomposition.rank(),
            mean_eigenvalue: axes.compute_mean_eigenvalue(),
            retained_count: common.axes.len(),
            test_n: axes.association.test_n,
            noun: "component",
        });
        common.plot_input.is_oblique = solution.rotated.is_oblique();
        if !solution.is_rotated() {
            exports.axes.percentages.clone_from(&retention.percentages);
        }
        let tabulate_loadings = |solution: Solution| {
            let count = solution.cloud.axis_count();
            (
                count,
                Table::new(
                    &names,
                    &build_axis_labels("axis ", count),
                    solution.rotated.pattern,
                ),
            )
        };
        let association = axes.association;
        let results = Self {
            total_variance,
            retained_percentage: 100.0 * solution.cloud.eigenvalues.iter().sum::<f64>()
                / total_variance,
            correlations: (association.correlations.rows() > 0)
                .then(|| Table::new(&names, &names, association.correlations)),
            components: (!common.axes.is_empty()).then(|| {
                ComponentTables::new(
                    Labels {
                        points: &names,
                        axes: &common.axes,
                    },
                    &solution,
                    total_variance,
                )
            }),
            compared_loadings: compared.into_iter().map(tabulate_loadings).collect(),
            dominant_variable: DominantVariable::from_variances(
                &names,
                &solution.cloud.inertias,
                total_variance,
            ),
            variables: VariableTable {
                names,
                means: association.means,
                standard_deviations: association.deviations,
                communalities: solution.compute_communalities(),
            },
            common,
            retention,
            noise,
            naming: named.diagnostics,
        };
        (results, exports)
    }

    pub fn get_rotation(&self) -> Option<&RotationResults> {
        self.components.as_ref()?.rotation.as_ref()
    }
}

/// Labels the components by the factors of a target rotation, and then by `names`.
fn name_components(input: &PcaInput, solution: &Solution) -> NamedAxes {
    let mut labels = build_axis_labels("axis ", solution.cloud.axis_count());
    for (label, origin) in labels.iter_mut().zip(&solution.rotated.origins) {
        if let Some((name, _)) = input.keys.rotation.get_target().get(*origin) {
            label.clone_from(name);
        }
    }
    input.markers.apply_names(
        labels,
        &solution.standardize_loadings(&solution.rotated.pattern),
    )
}

impl ComponentTables {
    fn new(labels: Labels, solution: &Solution, total_variance: f64) -> Self {
        let rotated = &solution.rotated;
        let directions = rotated.pattern.with_unit_columns();
        let correlations = solution.standardize_loadings(&rotated.compute_structure());
        // After a rotation the principal axes are no longer the components, so they get other
        // labels.
        let unrotated_axes = build_axis_labels("component ", labels.axes.len());
        let principal_labels = if solution.is_rotated() {
            Labels {
                axes: &unrotated_axes,
                ..labels
            }
        } else {
            labels
        };
        let rotation = rotated.search.as_ref().map(|search| RotationResults {
            start_count: search.start_count,
            converged: search.converged,
            unrotated_loadings: principal_labels
                .build_table(solution.cloud.compute_principal_coordinates()),
            labels: labels.axes.to_vec(),
            variances: rotated.compute_variances(),
            percentages: solution.compute_percentages(total_variance),
            oblique: rotated.is_oblique().then(|| ObliqueTables {
                structure: labels.build_table(rotated.compute_structure()),
                component_correlations: Table::new(
                    labels.axes,
                    labels.axes,
                    rotated.correlations.clone(),
                ),
            }),
        });
        Self {
            loadings: labels.build_table(rotated.pattern.clone()),
            contributions: labels.build_table(directions.map(|value| 100.0 * value * value)),
            average_contribution: labels.compute_average_contribution(),
            cos2: labels.build_table(correlations.map(|value| value * value)),
            correlations: labels.build_table(correlations),
            contribution_coordinates: labels.build_table(directions),
            score_weights: labels.build_table(solution.compute_score_weights()),
            eigenvectors: principal_labels.build_table(solution.cloud.vectors.clone()),
            rotation,
        }
    }
}

impl DominantVariable {
    fn from_variances(names: &[String], variances: &[f64], total_variance: f64) -> Option<Self> {
        let index = find_max_index(variances.iter().copied())?;
        (names.len() > 2 && variances[index] > 0.5 * total_variance).then(|| Self {
            name: names[index].clone(),
            variance_share: variances[index] / total_variance,
        })
    }
}
