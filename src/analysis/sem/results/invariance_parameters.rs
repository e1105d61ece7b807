//! The stored tables on the parameters that are not invariant.

use crate::analysis::sem::fit::{Contrast, FreedParameter, Invariance, ParameterTest};
use crate::analysis::sem::naming::NamedModel;
use crate::numeric::Matrix;
use crate::results::{
    Declare, DiffPolicy, Dimension, Disclosure, Recorder, ResultColumn, Sign, Table, TableSpec,
};

const INVARIANCE_PARAMETERS: TableSpec = TableSpec {
    key: "invariance_parameters",
    rows: Dimension::Parameter,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "Each parameter that the first rejected step of invariance constrains, with the \
                  difference test of freeing it alone and its largest standardised difference from \
                  the reference. The tests are scaled under MLR and WLSMV.",
};

const PARTIAL_PARAMETERS: TableSpec = TableSpec {
    key: "partial_parameters",
    rows: Dimension::Parameter,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Highlighted,
    description: "The parameters that `partial` leaves free in the steps of invariance, with their \
                  largest standardised differences from the reference.",
};

const NONINVARIANT_ESTIMATES: TableSpec = TableSpec {
    key: "noninvariant_estimates",
    rows: Dimension::Parameter,
    columns: Dimension::Level,
    sign: Sign::FollowsAxis,
    disclosure: Disclosure::Screened,
    diff: DiffPolicy::Compared,
    description: "By group or occasion, the parameters that `partial` leaves free, and then those \
                  that the report suggests freeing.",
};

pub struct NoninvariantParameters {
    /// Each with its label.
    tests: Vec<(String, ParameterTest)>,
    /// The label and the effect size of each.
    freed: Vec<(String, f64)>,
    estimates: Option<Table>,
}

impl NoninvariantParameters {
    /// `conditions` labels the values of a contrast.
    pub fn new(model: &NamedModel, invariance: &Invariance, conditions: &[String]) -> Self {
        let diagnosis = invariance.diagnosis.iter();
        let suggested = diagnosis.clone().flat_map(|diagnosis| &diagnosis.suggested);
        let contrasts: Vec<&Contrast> = (invariance.freed.iter().chain(suggested))
            .flat_map(|parameter| &parameter.contrasts)
            .collect();
        let rows = Vec::from_iter(
            contrasts
                .iter()
                .map(|contrast| model.format_label(contrast.key)),
        );
        let values = Matrix::from_fn(rows.len(), conditions.len(), |i, j| contrasts[i].values[j]);
        let describe_parameter = |parameter: &FreedParameter| {
            let effect_size = Contrast::find_largest_effect(&parameter.contrasts);
            (model.format_joint_label(&parameter.keys), effect_size)
        };
        Self {
            tests: (diagnosis.flat_map(|diagnosis| diagnosis.tests.iter().flatten()))
                .map(|test| (model.format_joint_label(&test.keys), test.clone()))
                .collect(),
            freed: invariance.freed.iter().map(describe_parameter).collect(),
            estimates: (!rows.is_empty()).then(|| Table::new(&rows, conditions, values)),
        }
    }
}

fn list_labels<T>(rows: &[(String, T)]) -> Option<Vec<String>> {
    (!rows.is_empty()).then(|| rows.iter().map(|(label, _)| label.clone()).collect())
}

impl Declare for NoninvariantParameters {
    fn declare(recorder: &mut Recorder<Self>) {
        let build_column = |key, sign, get_value: fn(&ParameterTest) -> f64| {
            ResultColumn::new(key, sign, move |parameters: &Self| {
                Some(
                    parameters
                        .tests
                        .iter()
                        .map(|(_, test)| get_value(test))
                        .collect(),
                )
            })
        };
        recorder.add_column_table(
            INVARIANCE_PARAMETERS,
            |parameters| list_labels(&parameters.tests),
            [
                build_column("chi_square", Sign::Invariant, |row| row.test.chi_square),
                build_column("df", Sign::Invariant, |row| row.test.df),
                build_column("p_value", Sign::Invariant, |row| row.p_value),
                build_column("effect_size", Sign::FollowsAxis, |row| row.effect_size),
            ],
        );
        recorder.add_column_table(
            PARTIAL_PARAMETERS,
            |parameters| list_labels(&parameters.freed),
            [ResultColumn::new(
                "effect_size",
                Sign::FollowsAxis,
                |parameters: &Self| {
                    Some(
                        parameters
                            .freed
                            .iter()
                            .map(|&(_, effect_size)| effect_size)
                            .collect(),
                    )
                },
            )],
        );
        recorder.add_table(NONINVARIANT_ESTIMATES, |parameters| {
            parameters.estimates.as_mut()
        });
    }
}
