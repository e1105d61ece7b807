//! An analysis's supplementary variables: validated before the fit, and related to its scores after
//! it.

pub mod options;
pub mod report;
pub mod results;

use options::Supplementary;
use results::{
    CovariateResults, GroupResults, StrongestRelation, SupplementaryResults, VariableComparison,
};

use super::selection::Selection;
use crate::analysis::output::Scores;
use crate::config::spanned::Name;
use crate::data::validate::repeated_ids;
use crate::data::{Categories, Dataset, NumericColumn};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;
use crate::stats::Sample;
use crate::stats::groups::SupplementarySums;
use crate::stats::repeated::RepeatedScores;
use crate::stats::supplementary::{GroupComparison, count_respondents};

const MAX_GROUPS: usize = 500;

pub struct SupplementaryData<'a> {
    keys: &'a Supplementary,
    pub categorical: Vec<Categories>,
    pub numeric: Vec<NumericColumn>,
    /// The supplementary rows, if there are any and there is a categorical variable.
    passive: Option<Sample>,
    /// The rows of each id that has several.
    repeats: Vec<Vec<usize>>,
}

impl<'a> SupplementaryData<'a> {
    pub fn new(
        keys: &'a Supplementary,
        dataset: &Dataset,
        selection: &Selection,
    ) -> Result<Self, Faults> {
        let rows = &selection.active.rows;
        let read_categories =
            |column: &Name| match Categories::new(dataset.get_column(column), &selection.covered) {
                categories if categories.levels.len() <= MAX_GROUPS => Ok(categories),
                categories => {
                    let message = format!(
                        "{} has {} different values, and at most {MAX_GROUPS} groups can be \
                         compared",
                        quote_name(column),
                        categories.levels.len()
                    );
                    Err(Fault::new(ErrorCode::TooManyLevels, message)
                        .with_span(column.span)
                        .with_help(
                            "list it under `numeric`, or group its values with a `cut` or \
                             `recode` step",
                        ))
                }
            };
        let mut faults = Faults::default();
        let categorical = keys
            .categorical
            .iter()
            .filter_map(|column| faults.absorb_result(read_categories(column)))
            .collect();
        let numeric = keys
            .numeric
            .iter()
            .filter_map(|column| faults.absorb_result(dataset.read_numbers(column, rows)))
            .collect();
        let has_passive = !keys.categorical.is_empty() && !selection.passive.is_empty();
        let passive = has_passive
            .then(|| faults.absorb_result(Sample::new(dataset, &selection.passive)))
            .flatten();
        let is_empty = keys.categorical.is_empty() && keys.numeric.is_empty();
        let repeats = if is_empty {
            Vec::new()
        } else {
            repeated_ids::group_repeated_rows(dataset)
        };
        faults.into_result(Self {
            keys,
            categorical,
            numeric,
            passive,
            repeats,
        })
    }

    /// Relates the variables to `scores` over the fitted rows. A level without fitted rows, such as
    /// a later wave, is located by its supplementary rows.
    ///
    /// `level_scale` has each axis's factor from mean scores to an MCA's level coordinates. It is
    /// empty otherwise.
    pub fn compute_results(&self, scores: &Scores, level_scale: &[f64]) -> SupplementaryResults {
        let projection = &*scores.projection;
        let min_group_size = self.keys.min_group_size();
        let repeated = RepeatedScores::new(projection, &scores.fitted, &self.repeats);
        let relations = SupplementarySums::from_scores(
            projection,
            &self.categorical,
            &self.numeric,
            &scores.fitted,
        );
        let passive = self.passive.as_ref().map(|sample| {
            SupplementarySums::from_scores(projection, &self.categorical, &[], sample)
        });

        let mut variables = Vec::new();
        for (index, (name, categories)) in self
            .keys
            .categorical
            .iter()
            .zip(&self.categorical)
            .enumerate()
        {
            let groups = &relations.groups[index];
            let passive_groups = passive
                .as_ref()
                .map(|relations| relations.groups[index].as_slice());
            let respondent_counts = count_respondents(groups, categories, repeated.as_ref());
            let Some(mut comparison) = GroupComparison::from_groups(
                groups,
                &respondent_counts,
                passive_groups,
                scores.axes.len(),
                min_group_size,
            ) else {
                continue;
            };
            if let Some(repeated) = &repeated {
                comparison.adjust_for_repeated_rows(
                    repeated,
                    &categories.collect_codes(scores.fitted.rows.as_block()),
                );
            }
            let levels = categories
                .levels
                .iter()
                .map(|level| format!("{}={level}", name.value))
                .collect();
            variables.push(VariableComparison {
                name: name.value.clone(),
                levels,
                comparison,
            });
        }
        let groups = (!variables.is_empty())
            .then(|| GroupResults::new(&variables, &scores.axes, level_scale, min_group_size));
        let names = Vec::from_iter(self.keys.numeric.iter().map(|name| name.value.clone()));
        let covariates = (!names.is_empty())
            .then(|| CovariateResults::new(&names, &relations.covariates, &scores.axes));

        let distinct_id_count = repeated.map(|repeated| repeated.count_respondents());
        let size = scores.fitted.compute_size();
        let divide_by_n = |count: f64| (count / size.n).min(1.0);
        let efficiency = divide_by_n(size.compute_effective_n())
            * distinct_id_count.map_or(1.0, |count| divide_by_n(count as f64));
        let strongest_relation =
            StrongestRelation::from_results(groups.as_ref(), covariates.as_ref(), efficiency);
        SupplementaryResults {
            distinct_id_count,
            groups,
            covariates,
            strongest_relation,
        }
    }
}
