//! What `fit` keeps for the maps. It decides which maps exist without reading any row.

use super::individuals::IndividualsBuilder;
use super::{Individuals, PlotData, RowUnit, Variable};
use crate::analysis::common::categorical::columns::describe_variable;
use crate::analysis::common::geometric::options::Map;
use crate::analysis::common::supplementary::options::Supplementary;
use crate::analysis::common::supplementary::results::SupplementaryResults;
use crate::analysis::output::Scores;
use crate::data::{Categories, Dataset, Rows, Value};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::tr;

/// Each row's cluster.
pub struct Clustering {
    /// Its levels are cluster numbers, from 1.
    pub variable: Categories,
    pub cluster_count: usize,
}

/// The source of a [`PlotData`], whose fields it shares.
pub struct PlotInput {
    pub axes: Vec<String>,
    pub percentages: Vec<f64>,
    /// The active categorical variables.
    pub variables: Vec<Variable>,
    pub row_unit: RowUnit,
    pub is_oblique: bool,
    pub is_saved_model: bool,
    pub has_repeated_ids: bool,
    /// Whether the levels of the supplementary categorical variables have coordinates.
    pub has_supplementary_levels: bool,
    /// `None` where the maps have no individuals.
    pub scores: Option<Scores>,
    /// The supplementary individuals.
    pub passive_rows: Rows,
    pub clustering: Option<Clustering>,
}

impl PlotInput {
    /// The input of maps without individuals. `percentages` may continue past `axes`.
    pub fn new(axes: Vec<String>, mut percentages: Vec<f64>, variables: Vec<Variable>) -> Self {
        percentages.truncate(axes.len());
        Self {
            axes,
            percentages,
            variables,
            row_unit: RowUnit::Respondent,
            is_oblique: false,
            is_saved_model: false,
            has_repeated_ids: false,
            has_supplementary_levels: false,
            scores: None,
            passive_rows: Rows::All(0),
            clustering: None,
        }
    }

    pub fn with_supplementary(self, supplementary: &SupplementaryResults) -> Self {
        Self {
            has_repeated_ids: supplementary.distinct_id_count.is_some(),
            has_supplementary_levels: supplementary.groups.is_some(),
            ..self
        }
    }

    /// Whether the axes of `map` exist. The default map is drawn with a single axis too.
    fn can_draw(&self, map: &Map) -> bool {
        let axis_count = self.axes.len();
        axis_count > 0
            && (map.get_axis_indices() == [0, 1]
                || map.get_axis_indices().iter().all(|axis| *axis < axis_count))
    }

    /// `map_skipped` for each of `maps` that cannot be drawn, then `respondent_level_data` if
    /// another has points.
    pub fn list_warnings(&self, maps: &[Map]) -> Vec<Warning> {
        if self.axes.is_empty() {
            return Vec::new();
        }
        let (drawn, skipped): (Vec<&Map>, Vec<&Map>) =
            maps.iter().partition(|map| self.can_draw(map));
        let mut warnings = Vec::from_iter(
            skipped
                .iter()
                .map(|map| warn_of_skipped_map(map, self.axes.len())),
        );
        if self.scores.is_some()
            && self.row_unit != RowUnit::TableRow
            && drawn.iter().any(|map| map.has_points())
        {
            warnings.push(warn_of_respondent_level_data());
        }
        warnings
    }

    /// Scores the rows and estimates their densities, for each of `maps` that can be drawn.
    pub fn build_plot_data(
        &self,
        dataset: &Dataset,
        maps: &[Map],
        supplementary: &Supplementary,
    ) -> PlotData {
        let mut variables = self.variables.clone();
        if self.has_supplementary_levels {
            for column in supplementary.categorical.iter() {
                let levels =
                    Categories::new(dataset.get_column(column), &dataset.select_all_rows()).levels;
                // Plain numbers may be nominal codes, such as cluster numbers.
                let is_ordered = levels
                    .iter()
                    .all(|level| matches!(level, Value::Labelled(..)));
                variables.push(describe_variable(column, &levels, is_ordered, false));
            }
        }
        let min_group_size = supplementary.min_group_size();
        let build_individuals = |map| match &self.scores {
            Some(scores) => IndividualsBuilder {
                input: self,
                scores,
                dataset,
                map,
                min_group_size,
            }
            .build(),
            None => Individuals::default(),
        };
        PlotData {
            axes: self.axes.clone(),
            percentages: self.percentages.clone(),
            variables,
            maps: maps
                .iter()
                .filter(|map| self.can_draw(map))
                .map(|map| (map.clone(), build_individuals(map)))
                .collect(),
            row_unit: self.row_unit,
            is_oblique: self.is_oblique,
            is_saved_model: self.is_saved_model,
            has_repeated_ids: self.has_repeated_ids,
        }
    }
}

fn warn_of_skipped_map(map: &Map, retained_count: usize) -> Warning {
    let [first, second] = map.get_axis_indices().map(|axis| axis + 1);
    let message = tr!(
        "The map of axes {first} and {second} is not drawn, because the analysis keeps {kept}.",
        first,
        second,
        kept = retained_count
    );
    Warning::new(
        WarningCode::MapSkipped,
        Vec::new(),
        message,
        tr!("Keep more axes, or map earlier ones."),
    )
}

pub fn warn_of_respondent_level_data() -> Warning {
    let message = tr!(
        "This report holds respondent-level data: its figures show individuals at their exact \
         positions, from which their answers can be recovered."
    );
    let advice = tr!(
        "Share the report and its figures only as you would share the data file. To draw \
         densities instead, remove `individuals` and `label_individuals` from the analysis and \
         its maps."
    );
    Warning::new(
        WarningCode::RespondentLevelData,
        Vec::new(),
        message,
        advice,
    )
}
