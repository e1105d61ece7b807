//! How the supplementary variables relate to the axes.

mod declarations;
mod relation;

pub use relation::{Effect, EffectSize, StrongestRelation};

use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, quote_name, tr};
use crate::numeric::Matrix;
use crate::results::{Table, select_labels};
use crate::stats::groups::Covariate;
use crate::stats::supplementary::GroupComparison;

/// The default value stands for an analysis without supplementary variables or without scores.
#[derive(Default)]
pub struct SupplementaryResults {
    /// The number of distinct ids, where some have several rows.
    pub distinct_id_count: Option<usize>,
    pub groups: Option<GroupResults>,
    pub covariates: Option<CovariateResults>,
    pub strongest_relation: StrongestRelation,
}

/// The categorical variables. Small levels are already left out.
pub struct GroupResults {
    /// Each level's coordinates: its mean scores, or in an MCA those on the scale of the active
    /// levels.
    pub coordinates: Intervals,
    /// The mean scores, where `coordinates` is on another scale.
    pub means: Option<Intervals>,
    pub v_tests: Table,
    /// The `n` of each level.
    pub level_sizes: Vec<f64>,
    /// The row of `eta2` that each level belongs to.
    pub variable_indices: Vec<usize>,
    pub eta2: Table,
    pub p_values: Table,
    min_group_size: usize,
    withheld: Vec<WithheldLevels>,
}

/// Estimates with the limits of their 95% confidence intervals.
pub struct Intervals {
    pub estimates: Table,
    pub lower: Table,
    pub upper: Table,
}

/// The levels of one variable that are too small to publish.
struct WithheldLevels {
    variable: String,
    small_level_count: usize,
    has_complement: bool,
    is_pooled: bool,
}

/// The numeric variables.
pub struct CovariateResults {
    pub correlations: Table,
    /// The `n` of each variable.
    pub sample_sizes: Vec<f64>,
}

/// The comparison of the levels of one categorical variable.
pub(super) struct VariableComparison {
    pub name: String,
    /// Every level, as `variable=level`.
    pub levels: Vec<String>,
    pub comparison: GroupComparison,
}

impl GroupResults {
    /// `level_scale` has each axis's factor from mean scores to an MCA's level coordinates, or is
    /// empty.
    pub(super) fn new(
        variables: &[VariableComparison],
        axes: &[String],
        level_scale: &[f64],
        min_group_size: usize,
    ) -> Self {
        let mut labels = Vec::new();
        // For each published level: its variable, and its row in that variable's comparison.
        let mut origins = Vec::new();
        for (index, variable) in variables.iter().enumerate() {
            labels.extend(select_labels(
                &variable.levels,
                &variable.comparison.published_levels,
            ));
            origins.extend((0..variable.comparison.published_levels.len()).map(|row| (index, row)));
        }
        let tabulate_levels = |get_value: fn(&GroupComparison, (usize, usize)) -> f64| {
            let values = Matrix::from_fn(labels.len(), axes.len(), |level, axis| {
                let (variable, row) = origins[level];
                get_value(&variables[variable].comparison, (row, axis))
            });
            Table::new(&labels, axes, values)
        };
        let names = Vec::from_iter(variables.iter().map(|variable| variable.name.clone()));
        let tabulate_variables = |get_values: fn(&GroupComparison) -> &[f64]| {
            let values = Matrix::from_fn(names.len(), axes.len(), |i, axis| {
                get_values(&variables[i].comparison)[axis]
            });
            Table::new(&names, axes, values)
        };
        let means = Intervals {
            // Adding 0 turns a negative zero into a positive one.
            estimates: tabulate_levels(|groups, cell| groups.means[cell] + 0.0),
            lower: tabulate_levels(|groups, cell| groups.means[cell] - groups.margins[cell]),
            upper: tabulate_levels(|groups, cell| groups.means[cell] + groups.margins[cell]),
        };
        let (coordinates, means) = if level_scale.is_empty() {
            (means, None)
        } else {
            (means.scale_columns(level_scale), Some(means))
        };
        let withheld = variables
            .iter()
            .filter(|variable| variable.comparison.small_level_count > 0)
            .map(|variable| {
                let GroupComparison {
                    small_level_count,
                    has_complement,
                    is_pooled,
                    ..
                } = variable.comparison;
                WithheldLevels {
                    variable: variable.name.clone(),
                    small_level_count,
                    has_complement,
                    is_pooled,
                }
            });
        Self {
            coordinates,
            means,
            v_tests: tabulate_levels(|groups, cell| groups.v_tests[cell]),
            level_sizes: origins
                .iter()
                .map(|&(variable, row)| variables[variable].comparison.sizes[row])
                .collect(),
            variable_indices: origins.iter().map(|&(variable, _)| variable).collect(),
            eta2: tabulate_variables(|groups| &groups.eta2),
            p_values: tabulate_variables(|groups| &groups.p_values),
            min_group_size,
            withheld: withheld.collect(),
        }
    }

    /// The mean scores, whatever the scale of `coordinates`.
    pub fn get_mean_scores(&self) -> &Intervals {
        self.means.as_ref().unwrap_or(&self.coordinates)
    }
}

impl Intervals {
    fn scale_columns(&self, factors: &[f64]) -> Self {
        let scale_table = |table: &Table| {
            Table::new(
                &table.rows,
                &table.columns,
                table.values.scale_columns(factors),
            )
        };
        Self {
            estimates: scale_table(&self.estimates),
            lower: scale_table(&self.lower),
            upper: scale_table(&self.upper),
        }
    }
}

impl CovariateResults {
    pub(super) fn new(names: &[String], covariates: &[Covariate], axes: &[String]) -> Self {
        let correlations = Matrix::from_fn(names.len(), axes.len(), |i, axis| {
            covariates[i].compute_correlation(axis)
        });
        Self {
            correlations: Table::new(names, axes, correlations),
            sample_sizes: covariates
                .iter()
                .map(|covariate| covariate.scores.size.n)
                .collect(),
        }
    }
}

impl SupplementaryResults {
    pub fn is_empty(&self) -> bool {
        self.groups.is_none() && self.covariates.is_none()
    }

    /// A `small_group` warning for each variable that has withheld levels.
    pub fn list_warnings(&self) -> Vec<Warning> {
        let Some(groups) = &self.groups else {
            return Vec::new();
        };
        groups
            .withheld
            .iter()
            .map(|withheld| withheld.build_warning(groups.min_group_size))
            .collect()
    }
}

impl WithheldLevels {
    /// The levels are not named, because in a column of names or free text they would identify
    /// respondents.
    fn build_warning(&self, min_group_size: usize) -> Warning {
        let mut message = tr!(
            "Groups of under {min_group_size} people are not shown. That leaves out {} of {}.",
            format_count(self.small_level_count, "level"),
            quote_name(&self.variable),
            min_group_size
        );
        if self.has_complement {
            message += tr!(
                " The next smallest group is withheld too, so that no mean follows by subtraction."
            );
        }
        if self.is_pooled {
            message += tr!(" The two withheld groups count as one in η² and its test.");
        }
        let advice = tr!(
            "Merge small groups with a `recode` step, or lower `min_group_size` if no one could \
             be recognised."
        );
        Warning::new(
            WarningCode::SmallGroup,
            vec![self.variable.clone()],
            message,
            advice,
        )
    }
}
