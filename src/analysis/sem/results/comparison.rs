//! The stored tables of a comparison of models, and the preferences that its report states.

use super::fit_statistics::FIT_STATISTICS;
use crate::analysis::sem::fit::{ComparedModel, Comparison, ModelRelation, NestedTest};
use crate::results::DiffPolicy::Highlighted;
use crate::results::{Declare, Dimension, Disclosure, Recorder, ResultColumn, Sign, TableSpec};
use crate::stats::sem::{FitIndices, FitMeasures, ModelDifference};

/// Models whose information criteria differ by less are about equally supported (Burnham and
/// Anderson, 2002).
pub const MIN_CRITERION_DIFFERENCE: f64 = 2.0;

const COMPARISON: TableSpec = TableSpec {
    key: "comparison",
    rows: Dimension::Other("Models"),
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Highlighted,
    description: "With `compare`, the fit measures of each rival and of this model. A rival's \
                  log-likelihood, parameter count, AIC and BIC are stated for this model's exogenous \
                  variables and mean structure.",
};

const COMPARISON_TESTS: TableSpec = TableSpec {
    key: "comparison_tests",
    description: "The difference test of each rival that is nested in this model, or that this model \
                  is nested in. Each difference is the restricted model's value less the general \
                  one's. The test is scaled under MLR and WLSMV.",
    ..COMPARISON
};

impl Comparison {
    pub fn get_current(&self) -> &ComparedModel {
        &self.models[self.models.len() - 1]
    }

    /// The preferred indices of each model, among the kinds that all have.
    pub fn list_indices(&self) -> Vec<&FitIndices> {
        let measures = self.models.iter().map(|model| &model.measures);
        let robust: Option<Vec<_>> = measures
            .clone()
            .map(FitMeasures::get_robust_indices)
            .collect();
        robust.unwrap_or_else(|| measures.map(FitMeasures::get_test_indices).collect())
    }

    pub fn list_tests(&self) -> impl Iterator<Item = (&ComparedModel, NestedTest)> {
        self.models.iter().filter_map(|model| match model.relation {
            Some(ModelRelation::Nested(test)) => Some((model, test)),
            _ => None,
        })
    }

    /// The model with the lowest `criterion`, followed by those that are about as well supported.
    /// It is empty without a likelihood.
    pub fn list_best_models(&self, criterion: fn(&FitMeasures) -> f64) -> Vec<&ComparedModel> {
        let values = self.models.iter().map(|model| criterion(&model.measures));
        let limit = values.fold(f64::INFINITY, f64::min) + MIN_CRITERION_DIFFERENCE;
        let mut best: Vec<&ComparedModel> = (self.models.iter())
            .filter(|model| criterion(&model.measures) < limit)
            .collect();
        best.sort_by(|a, b| criterion(&a.measures).total_cmp(&criterion(&b.measures)));
        best
    }
}

impl Declare for Comparison {
    fn declare(recorder: &mut Recorder<Self>) {
        let fit_columns = FIT_STATISTICS.map(|(key, _, _, get_value)| {
            ResultColumn::new(key, Sign::Invariant, move |comparison: &Self| {
                (comparison.models.iter())
                    .map(|model| get_value(&model.measures))
                    .collect()
            })
        });
        recorder.add_column_table(
            COMPARISON,
            |comparison| {
                Some(
                    comparison
                        .models
                        .iter()
                        .map(|model| model.name.clone())
                        .collect(),
                )
            },
            fit_columns,
        );
        let build_column = |key, get_value: fn(ModelDifference) -> f64| {
            ResultColumn::new(key, Sign::Invariant, move |comparison: &Self| {
                Some(
                    comparison
                        .list_tests()
                        .map(|(_, test)| get_value(test.difference))
                        .collect(),
                )
            })
        };
        recorder.add_column_table(
            COMPARISON_TESTS,
            |comparison| {
                let names: Vec<String> = comparison
                    .list_tests()
                    .map(|(model, _)| model.name.clone())
                    .collect();
                (!names.is_empty()).then_some(names)
            },
            [
                build_column("chi_square_difference", |difference| {
                    difference.test.chi_square
                }),
                build_column("df_difference", |difference| difference.test.df),
                build_column("difference_p_value", |difference| difference.p_value),
                build_column("cfi_change", |difference| difference.cfi_change),
                build_column("rmsea_change", |difference| difference.rmsea_change),
            ],
        );
    }
}
