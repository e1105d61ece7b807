//! Applies a model to data.

use std::sync::Arc;

use rayon::prelude::*;

use super::{
    CategoricalTerm, LocatedInputs, Model, ObservedVariable, OutOfRangeValues, Scoring,
    select_required_steps,
};
use crate::data::{Dataset, NumericColumn, Rows, Value, prepare};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::numeric::Matrix;
use crate::stats::casewise::{FactorScorer, ScoringModel, Variable};
use crate::stats::projection::{LevelSums, Linear, Nearest, Profiles, Projection, Sum};

/// The result of applying a model to a dataset.
pub struct AppliedModel {
    /// The inputs after the model's steps.
    pub prepared: Dataset,
    pub projection: Arc<dyn Projection>,
    pub out_of_range: Vec<OutOfRangeValues>,
}

impl Scoring {
    /// The numeric variables, excluding the columns of a table of counts.
    pub fn list_numeric_variables(&self) -> Vec<&str> {
        match self {
            Self::Linear { numeric, .. } => {
                numeric.iter().map(|term| term.column.as_str()).collect()
            }
            Self::Normal { variables, .. } => variables
                .iter()
                .map(|variable| variable.column.as_str())
                .collect(),
            Self::Profile { .. } | Self::Crossed { .. } => Vec::new(),
        }
    }

    /// Whether the model scores the rows of a table of counts.
    pub fn is_table(&self) -> bool {
        matches!(self, Self::Profile { .. })
    }

    pub fn list_count_columns(&self) -> Vec<&str> {
        let Self::Profile { columns } = self else {
            return Vec::new();
        };
        columns.iter().map(|count| count.column.as_str()).collect()
    }

    /// The categorical variables that the scores depend on. With `is_for_wave`, also those that
    /// only a wave reports.
    pub fn list_categorical_terms(&self, is_for_wave: bool) -> Vec<&CategoricalTerm> {
        match self {
            Self::Linear { categorical, .. } => categorical.iter().collect(),
            Self::Crossed { rows, columns } if is_for_wave => vec![rows, columns],
            Self::Crossed { rows, .. } => vec![rows],
            Self::Profile { .. } | Self::Normal { .. } => Vec::new(),
        }
    }

    pub fn list_variables(&self, is_for_wave: bool) -> Vec<&str> {
        let categorical = self
            .list_categorical_terms(is_for_wave)
            .into_iter()
            .map(|term| term.column.as_str());
        self.list_numeric_variables()
            .into_iter()
            .chain(self.list_count_columns())
            .chain(categorical)
            .collect()
    }

    /// Each level as `variable=level`, or each column of a table.
    pub fn list_level_labels(&self) -> Vec<String> {
        let list_labels = |term: &CategoricalTerm| {
            Vec::from_iter(
                term.levels
                    .iter()
                    .map(|level| format!("{}={}", term.column, level.name)),
            )
        };
        self.list_categorical_terms(true)
            .into_iter()
            .flat_map(list_labels)
            .chain(self.list_count_columns().into_iter().map(Into::into))
            .collect()
    }
}

impl Model {
    /// `dataset` has the raw `inputs`, under the model's column names. `not_missing` has additional
    /// codes that are valid values.
    pub fn apply(
        &self,
        inputs: &LocatedInputs,
        mut dataset: Dataset,
        not_missing: &[Value],
        is_for_wave: bool,
    ) -> Result<AppliedModel, Faults> {
        self.normalize_inputs(inputs, &mut dataset)?;
        let stored = self
            .reading
            .not_missing
            .iter()
            .map(|code| Value::parse(code));
        let not_missing: Vec<Value> = stored.chain(not_missing.iter().cloned()).collect();
        let mut unchecked: foldhash::HashMap<&str, _> = self
            .ranges
            .iter()
            .map(|range| (range.column.as_str(), range))
            .collect();
        let mut out_of_range = Vec::new();
        // A column's range is checked after any step that recodes it, but before a mean or a cut
        // hides its values.
        let mut check_ranges = |columns: &[&str], dataset: &Dataset| {
            let ranges: Vec<_> = columns
                .iter()
                .filter_map(|column| unchecked.remove(*column))
                .collect();
            let results = Faults::collect_results(
                ranges
                    .par_iter()
                    .map(|range| range.check_column(dataset, &not_missing))
                    .collect::<Vec<_>>(),
            )?;
            out_of_range.extend(results.into_iter().flatten());
            Ok::<_, Faults>(())
        };
        for step in
            select_required_steps(&self.prepare, &self.scoring.list_variables(is_for_wave)).0
        {
            if step.get_added_column().is_some() {
                check_ranges(
                    &Vec::from_iter(step.get_input_columns().iter().map(String::as_str)),
                    &dataset,
                )?;
            }
            prepare::apply_value_step(&step.to_plan_step(), &mut dataset)
                .map_err(replace_step_help)?;
        }
        check_ranges(&self.scoring.list_numeric_variables(), &dataset)?;
        let projection = self.build_projection(&dataset).map_err(replace_step_help)?;
        let unseen = self.find_unseen_levels(&dataset, is_for_wave);
        // An ordinal answer outside the scale is an unseen level, and is not scored.
        out_of_range.retain(|values: &OutOfRangeValues| {
            unseen.iter().all(|other| other.column != values.column)
        });
        out_of_range.extend(unseen);
        Ok(AppliedModel {
            prepared: dataset,
            projection,
            out_of_range,
        })
    }

    fn find_unseen_levels(&self, dataset: &Dataset, is_for_wave: bool) -> Vec<OutOfRangeValues> {
        let tally_unseen = |column: &String, is_seen: &dyn Fn(&Value) -> bool| {
            let answers = dataset
                .get_column(column)
                .count_values(|value| !value.is_missing() && !is_seen(value));
            (!answers.is_empty()).then(|| OutOfRangeValues {
                column: column.clone(),
                answers,
                fitted_range: None,
            })
        };
        if let Scoring::Normal { variables, .. } = &self.scoring {
            let check_variable = |ObservedVariable { column, levels, .. }: &ObservedVariable| {
                tally_unseen(column, &|value| {
                    value
                        .as_number()
                        .is_some_and(|number| levels.contains(&number))
                })
            };
            return variables
                .iter()
                .filter(|variable| !variable.levels.is_empty())
                .filter_map(check_variable)
                .collect();
        }
        let check_term = |term: &CategoricalTerm| {
            let find_level = term.build_level_finder();
            tally_unseen(&term.column, &|value| find_level(value).is_some())
        };
        self.scoring
            .list_categorical_terms(is_for_wave)
            .into_iter()
            .filter_map(check_term)
            .collect()
    }

    /// `dataset` has the prepared variables.
    fn build_projection(&self, dataset: &Dataset) -> Result<Arc<dyn Projection>, Faults> {
        let axis_count = self.axes.len();
        let columns = read_numeric_columns(
            &[
                self.scoring.list_numeric_variables(),
                self.scoring.list_count_columns(),
            ]
            .concat(),
            dataset,
            &dataset.select_all_rows(),
        )?;
        Ok(match &self.scoring {
            Scoring::Linear {
                origin,
                numeric,
                categorical,
            } => {
                let weights = Matrix::from_fn(numeric.len(), axis_count, |i, axis| {
                    numeric[i].weights[axis]
                });
                let linear = Linear {
                    columns,
                    centres: numeric.iter().map(|term| term.centre).collect(),
                    weights,
                };
                let mut parts: Vec<Box<dyn Projection>> = Vec::new();
                if !numeric.is_empty() {
                    parts.push(Box::new(linear));
                }
                if !categorical.is_empty() {
                    parts.push(Box::new(build_level_sums(categorical, dataset)));
                }
                Arc::new(Sum {
                    parts,
                    origin: origin.clone(),
                })
            }
            Scoring::Crossed { rows, .. } => {
                Arc::new(build_level_sums(std::slice::from_ref(rows), dataset))
            }
            Scoring::Profile { columns: counts } => {
                Faults::collect_results(
                    counts
                        .iter()
                        .map(|count| reject_negative_counts(&count.column, dataset)),
                )?;
                let weights =
                    Matrix::from_fn(counts.len(), axis_count, |i, axis| counts[i].weights[axis]);
                Arc::new(Profiles { columns, weights })
            }
            Scoring::Normal {
                origin,
                variables,
                covariance,
                predictors,
                scores_incomplete_rows,
            } => {
                let order = covariance.len();
                let model = ScoringModel {
                    means: variables.iter().map(|variable| variable.mean).collect(),
                    thresholds: variables
                        .iter()
                        .map(|variable| variable.thresholds.clone())
                        .collect(),
                    factor_means: origin.clone(),
                    covariance: Matrix::from_fn(order, order, |i, j| covariance[i][j]),
                    exogenous_count: *predictors,
                    scores_incomplete_rows: *scores_incomplete_rows,
                };
                let variables = columns.into_iter().zip(variables);
                let variables = variables.map(|(column, stored)| Variable {
                    column,
                    levels: stored.levels.clone(),
                });
                let scorer = FactorScorer::new(model, variables.collect()).ok_or_else(|| {
                    Fault::new(
                        ErrorCode::DamagedModel,
                        "the model is damaged: its `covariance` is not a valid covariance matrix",
                    )
                    .with_help(
                        "restore it from version control, or run the plan that wrote it again",
                    )
                })?;
                Arc::new(scorer)
            }
        })
    }

    /// The headers and the values of a score file: `scores` or, in a clustering, each row's cluster
    /// number.
    pub fn build_output_projection(
        &self,
        scores: Arc<dyn Projection>,
    ) -> (Vec<String>, Arc<dyn Projection>) {
        if self.clusters.is_empty() {
            return (self.axes.clone(), scores);
        }
        let centres = Matrix::from_columns(&Vec::from_iter(
            self.clusters.iter().map(|cluster| &cluster.centre),
        ));
        (
            vec!["cluster".to_owned()],
            Arc::new(Nearest { scores, centres }),
        )
    }
}

pub fn read_numeric_columns(
    columns: &[&str],
    dataset: &Dataset,
    rows: &Rows,
) -> Result<Vec<NumericColumn>, Faults> {
    Faults::collect_results(
        columns
            .iter()
            .map(|column| dataset.read_unscreened_numbers(&(*column).to_owned().into(), rows)),
    )
}

pub fn build_level_sums(terms: &[CategoricalTerm], dataset: &Dataset) -> LevelSums {
    let assigned: Vec<_> = terms
        .par_iter()
        .map(|term| term.assign_levels(dataset.get_column(&term.column)))
        .collect();
    let level_weights = terms.iter().zip(&assigned).flat_map(|(term, assigned)| {
        assigned
            .indices
            .iter()
            .map(|index| &term.levels[*index].weights)
    });
    let rows = Vec::from_iter(level_weights);
    let axis_count = terms[0].levels[0].weights.len();
    let weights = Matrix::from_fn(rows.len(), axis_count, |i, axis| rows[i][axis]);
    LevelSums::uncentred(
        assigned
            .into_iter()
            .map(|levels| levels.categories)
            .collect(),
        &weights,
    )
}

fn reject_negative_counts(column: &str, dataset: &Dataset) -> Result<(), Fault> {
    let rows = dataset
        .get_column(column)
        .find_rows(&dataset.select_all_rows(), |value| {
            value.as_number().is_some_and(|count| count < 0.0)
        });
    if rows.is_empty() {
        return Ok(());
    }
    let fault = dataset.build_cell_fault(
        ErrorCode::InvalidCount,
        &column.to_owned().into(),
        &rows,
        "but a count cannot be negative",
    );
    Err(fault.with_help("correct the cell"))
}

/// The help of a step's error proposes editing the step, which is impossible in a saved model.
fn replace_step_help(faults: Faults) -> Faults {
    let step_codes = [
        ErrorCode::OutsideScale,
        ErrorCode::UnlistedLevel,
        ErrorCode::NotANumber,
    ];
    let replace_help = |fault: &Fault| match fault.code {
        actual if step_codes.iter().any(|code| actual == *code) => fault.clone().with_help(
            "code it as in the fitted data or, if it is a missing value, add `missing_codes = \
             [CODE]` under `data`",
        ),
        _ => fault.clone(),
    };
    faults.iter().map(replace_help).collect()
}
