//! Checks the invariants of a model that has been read, on which the scoring code relies.

use foldhash::HashSet;

use super::{Kind, Model, ObservedVariable, SampleSummary, Scoring, Step};
use crate::i18n::quote_name;

/// Products of larger covariances could overflow.
const MAX_COVARIANCE: f64 = 1e60;

fn require_condition(condition: bool, problem: &str) -> Result<(), String> {
    if condition {
        Ok(())
    } else {
        Err(problem.to_owned())
    }
}

fn is_strictly_increasing(numbers: &[f64]) -> bool {
    numbers.is_sorted_by(|a, b| a < b)
}

impl Model {
    /// Returns a description of the first violated invariant.
    pub(super) fn validate(&self) -> Result<(), String> {
        require_condition(self.format >= 1, "`format` is 0")?;
        require_condition(!self.axes.is_empty(), "it has no `axes`")?;
        let is_clustering = self.kind == Kind::Cluster;
        require_condition(
            is_clustering != self.clusters.is_empty(),
            "its `clusters` do not match its `kind`",
        )?;
        require_condition(
            self.ranges.iter().all(|range| range.low <= range.high),
            "one of its `ranges` has `low` above `high`",
        )?;
        let has_level_scale = self.level_scale.len() == self.axes.len();
        require_condition(
            self.level_scale.is_empty() || has_level_scale,
            "its `level_scale` does not match its `axes`",
        )?;
        self.validate_columns()?;
        self.validate_scoring()?;
        self.validate_summary()
    }

    fn validate_columns(&self) -> Result<(), String> {
        let mut known = HashSet::default();
        let describe_repeated =
            |column: &str| format!("it has the column {} twice", quote_name(column));
        let describe_unknown = |column: &str| {
            format!(
                "it uses the column {}, which is not among its `inputs`",
                quote_name(column)
            )
        };
        if let Some(input) = self
            .inputs
            .iter()
            .find(|input| !known.insert(input.column.as_str()))
        {
            return Err(describe_repeated(&input.column));
        }
        for step in &self.prepare {
            if let Some(column) = step
                .get_input_columns()
                .iter()
                .find(|column| !known.contains(column.as_str()))
            {
                return Err(describe_unknown(column));
            } else if let Some(added) = step.get_added_column().filter(|added| !known.insert(added))
            {
                return Err(describe_repeated(added));
            }
            let is_valid = match step {
                Step::Reverse { scale, .. } => is_strictly_increasing(scale),
                Step::Cut { breaks, labels, .. } => {
                    !breaks.is_empty()
                        && is_strictly_increasing(breaks)
                        && labels.len() == breaks.len() + 1
                }
                Step::Mean {
                    columns,
                    min_answered,
                    ..
                }
                | Step::Sum {
                    columns,
                    min_answered,
                    ..
                } => (1..=columns.len()).contains(min_answered),
                Step::Blank { .. }
                | Step::Fill { .. }
                | Step::Recode { .. }
                | Step::OrderLevels { .. } => true,
            };
            require_condition(is_valid, "a step in `prepare` has inconsistent parameters")?;
        }
        let used = self.scoring.list_variables(true);
        require_condition(!used.is_empty(), "its `scoring` has no variable")?;
        used.into_iter()
            .find(|column| !known.contains(column))
            .map_or(Ok(()), |column| Err(describe_unknown(column)))
    }

    fn validate_scoring(&self) -> Result<(), String> {
        let mut axis_vectors: Vec<&Vec<f64>> = self
            .clusters
            .iter()
            .map(|cluster| &cluster.centre)
            .collect();
        for term in self.scoring.list_categorical_terms(true) {
            require_condition(
                !term.levels.is_empty(),
                "a categorical variable has no `levels`",
            )?;
            axis_vectors.extend(term.levels.iter().map(|level| &level.weights));
        }
        match &self.scoring {
            Scoring::Linear {
                origin, numeric, ..
            } => axis_vectors.extend(numeric.iter().map(|term| &term.weights).chain([origin])),
            Scoring::Profile { columns } => {
                axis_vectors.extend(columns.iter().map(|count| &count.weights))
            }
            Scoring::Crossed { .. } => {}
            Scoring::Normal {
                origin,
                variables,
                covariance,
                predictors,
                ..
            } => {
                axis_vectors.push(origin);
                let order = variables.len() + self.axes.len();
                let is_square =
                    covariance.len() == order && covariance.iter().all(|row| row.len() == order);
                require_condition(
                    is_square && *predictors < variables.len(),
                    "its `covariance` does not match its `variables`",
                )?;
                let is_bounded = covariance
                    .iter()
                    .flatten()
                    .all(|value| value.abs() < MAX_COVARIANCE);
                let has_variances =
                    (0..variables.len()).all(|i| covariance[i][i] > 1.0 / MAX_COVARIANCE);
                require_condition(
                    is_bounded && has_variances,
                    "its `covariance` is not a valid covariance matrix",
                )?;
                let has_valid_thresholds =
                    |ObservedVariable {
                         levels, thresholds, ..
                     }: &ObservedVariable| {
                        is_strictly_increasing(levels)
                            && thresholds.is_sorted()
                            && thresholds.len() == levels.len().saturating_sub(1)
                    };
                require_condition(
                    variables.iter().all(has_valid_thresholds),
                    "a variable's `thresholds` do not match its `levels`",
                )?;
            }
        }
        require_condition(
            axis_vectors
                .iter()
                .all(|vector| vector.len() == self.axes.len()),
            "a list of weights does not match its `axes`",
        )
    }

    fn validate_summary(&self) -> Result<(), String> {
        let SampleSummary {
            scores,
            variables,
            levels,
            clusters,
            ..
        } = &self.fitted;
        let positions = levels
            .iter()
            .chain(clusters)
            .map(|group| group.position.len());
        let mut lengths = variables
            .iter()
            .map(|variable| variable.correlations.len())
            .chain(positions);
        let is_matched = scores.len() == self.axes.len()
            && lengths.all(|length| length == self.axes.len())
            && variables
                .iter()
                .map(|variable| variable.column.as_str())
                .eq(self.scoring.list_numeric_variables())
            && levels.len() == self.scoring.list_level_labels().len()
            && clusters.len() == self.clusters.len();
        require_condition(
            is_matched,
            "`fitted` does not match its `axes`, `scoring` or `clusters`",
        )
    }
}
