//! Describes the clusters by the variables of the source analysis and by the clustering's
//! supplementary variables.

use super::exports::Assignment;
use super::fit::Profiles;
use super::input::ClusterInput;
use super::options::Cluster;
use crate::analysis::common::axes::options::Names;
use crate::analysis::common::categorical::columns::describe_variable;
use crate::analysis::common::categorical::levels::{LevelDisclosure, WithheldLevels};
use crate::analysis::common::geometric::markers::{Markers, NamedAxes};
use crate::analysis::common::geometric::plot_data::RowUnit;
use crate::analysis::context::Context;
use crate::config::spanned::Name;
use crate::data::{Categories, Column, Dataset, Value};
use crate::diagnostic::{Fault, Faults};
use crate::numeric::Matrix;
use crate::results::build_numeric_labels;
use crate::stats::crossing::{build_cross_table, compute_level_sizes};
use crate::stats::groups::SupplementarySums;
use crate::stats::projection::Centred;
use crate::stats::{Sample, SampleSize};

#[derive(Default)]
pub struct Description {
    /// The levels that are not under `min_group_size`.
    pub level_labels: Vec<String>,
    pub levels: Profiles,
    pub variable_names: Vec<String>,
    pub variables: Profiles,
    /// The rows of `levels` that would give a small level's values by subtraction, in ascending
    /// order.
    complementary_rows: Vec<usize>,
    pub withheld_levels: WithheldLevels,
}

impl Description {
    pub fn new(
        keys: &Cluster,
        input: &ClusterInput,
        assignment: &Assignment,
        dataset: &Dataset,
        context: &Context,
    ) -> Result<Self, Faults> {
        let sample = &input.selection.active;
        if let (RowUnit::TableRow, Some(columns)) =
            (input.row_unit, &input.source_axes.contingency_columns)
        {
            return Ok(Self::from_table_columns(
                dataset, columns, assignment, sample,
            )?);
        }
        let mut categorical = Vec::new();
        let mut numeric = Vec::new();
        let names = [keys.from.as_str(), keys.common.name.as_str()];
        for analysis in context
            .plan
            .analyses
            .iter()
            .filter(|analysis| names.contains(&analysis.name()))
        {
            categorical.extend_from_slice(&analysis.categorical_variables);
            categorical.extend(analysis.supplementary.categorical.iter());
            numeric.extend_from_slice(&analysis.numeric_variables);
            numeric.extend(analysis.supplementary.numeric.iter());
        }
        for variables in [&mut categorical, &mut numeric] {
            // This removes duplicates, and the factors that a higher-order factor lists, which are
            // not columns.
            let mut unused_columns: foldhash::HashSet<&str> = dataset.iter_names().collect();
            variables.retain(|name| unused_columns.remove(name.as_str()));
        }
        let min_group_size = keys.supplementary.min_group_size();
        Profiler {
            dataset,
            clusters: &assignment.categories,
            sample,
            min_group_size,
        }
        .build_description(&categorical, &numeric)
    }

    /// Describes clusters of the rows of a contingency table by their profiles over its active
    /// `columns`.
    fn from_table_columns(
        dataset: &Dataset,
        columns: &[String],
        assignment: &Assignment,
        sample: &Sample,
    ) -> Result<Self, Fault> {
        let mut table = Matrix::zeros(columns.len(), assignment.categories.levels.len());
        for (index, column) in columns.iter().enumerate() {
            let counts = dataset.read_numbers(&column.clone().into(), &sample.rows)?;
            for row in sample.rows.iter() {
                table[(index, assignment.numbers[row] as usize - 1)] += counts.get(row);
            }
        }
        let size = SampleSize::unweighted(table.values().iter().sum());
        Ok(Self {
            level_labels: columns.to_vec(),
            levels: Profiles::from_cross_table(&table, size),
            ..Self::default()
        })
    }

    /// Gives each of `names` to the cluster in which its markers have the highest positive v-tests.
    pub fn name_clusters(&self, names: &Names, cluster_count: usize) -> Result<NamedAxes, Faults> {
        let markers = Markers::new(
            names,
            [self.level_labels.as_slice(), &self.variable_names].concat(),
        )?;
        let strengths = Matrix::stack_rows([&self.levels.v_tests, &self.variables.v_tests])
            .map(|v_test| v_test.max(0.0));
        Ok(markers.apply_names(build_numeric_labels(cluster_count), &strengths))
    }

    /// Blanks the complementary levels. Call it after `name_clusters`, which may use them as
    /// markers.
    pub fn withhold_complementary_levels(&mut self) {
        self.levels
            .withhold_cells(|row, _| self.complementary_rows.binary_search(&row).is_ok());
    }
}

/// Computes the profiles of the clusters. Each variable uses the rows in which it is not missing.
struct Profiler<'a> {
    dataset: &'a Dataset,
    clusters: &'a Categories,
    sample: &'a Sample,
    min_group_size: usize,
}

impl Profiler<'_> {
    fn build_description(
        &self,
        categorical: &[&Name],
        numeric: &[&Name],
    ) -> Result<Description, Faults> {
        let mut description = Description::default();
        let mut level_profiles = Vec::new();
        for name in categorical {
            let column = self.dataset.get_column(name);
            let variable = Categories::new(column, &self.sample.rows);
            let labels = describe_variable(name, &variable.levels, false, false).labels;
            let sizes = compute_level_sizes(&variable, self.sample);
            let disclosures = self.classify_groups(&sizes);
            description
                .withheld_levels
                .add_variable(name, &labels, &disclosures);
            let levels = Vec::from_iter(
                (0..sizes.len()).filter(|level| disclosures[*level] != LevelDisclosure::Small),
            );
            for &level in &levels {
                if disclosures[level] == LevelDisclosure::Complementary {
                    description
                        .complementary_rows
                        .push(description.level_labels.len());
                }
                description.level_labels.push(labels[level].clone());
            }
            let table = build_cross_table(&variable, self.clusters, self.sample);
            let mut profiles =
                Profiles::from_cross_table(&table, sizes.into_iter().sum()).select_rows(&levels);
            self.withhold_sparse_clusters(&mut profiles, column);
            level_profiles.push(profiles);
        }
        let numeric_profiles = Faults::collect_results(
            numeric
                .iter()
                .map(|name| self.compute_numeric_profiles(name)),
        )?;
        Ok(Description {
            levels: Profiles::concat(&level_profiles),
            variable_names: numeric.iter().map(|name| name.value.clone()).collect(),
            variables: Profiles::concat(&numeric_profiles),
            ..description
        })
    }

    fn compute_numeric_profiles(&self, name: &Name) -> Result<Profiles, Fault> {
        let columns = [self.dataset.read_numbers(name, &self.sample.rows)?];
        // Sums about a value of the column lose less precision than sums about 0.
        let origin = self
            .sample
            .rows
            .iter()
            .map(|row| columns[0].get(row))
            .find(|value| !value.is_nan())
            .unwrap_or(0.0);
        let relations = SupplementarySums::from_scores(
            &Centred(&columns, &[origin]),
            std::slice::from_ref(self.clusters),
            &[],
            self.sample,
        );
        let mut profiles = Profiles::from_group_sums(&relations.groups[0], origin);
        self.withhold_sparse_clusters(&mut profiles, self.dataset.get_column(name));
        Ok(profiles)
    }

    /// Blanks each cluster in which fewer than `min_group_size` respondents have a value of
    /// `column`.
    fn withhold_sparse_clusters(&self, profiles: &mut Profiles, column: &Column) {
        if !column.has_missing() {
            return;
        }
        let is_missing = column.build_reader(Value::is_missing);
        let sizes = compute_level_sizes(self.clusters, &self.sample.filter(|row| !is_missing(row)));
        let disclosures = self.classify_groups(&sizes);
        profiles.withhold_cells(|_, cluster| disclosures[cluster] != LevelDisclosure::Published);
    }

    fn classify_groups(&self, sizes: &[SampleSize]) -> Vec<LevelDisclosure> {
        LevelDisclosure::classify_groups(
            &Vec::from_iter(sizes.iter().map(|size| size.n)),
            self.min_group_size,
        )
    }
}
