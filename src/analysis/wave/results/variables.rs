//! The model's numeric variables in both samples.

use super::scores::PairedMoments;
use super::unwrap_or_nan;
use crate::numeric::Matrix;
use crate::results::Table;
use crate::saved_model::VariableSummary;
use crate::stats::axes::compute_congruence;

/// With fewer variables, Tucker's coefficient is near 1 whatever has changed.
const MIN_CONGRUENCE_VARIABLES: usize = 3;

pub struct VariableComparison {
    pub moments: PairedMoments,
    /// The correlations with the scores: a row for each variable and a column for each axis.
    pub fitted_correlations: Table,
    pub correlations: Table,
    /// Tucker's coefficient between the two, for each axis.
    pub congruences: Option<Vec<f64>>,
}

impl VariableComparison {
    /// Returns `None` if there are no variables.
    pub(super) fn new(
        axes: &[String],
        fitted: &[VariableSummary],
        wave: &[VariableSummary],
    ) -> Option<Self> {
        if fitted.is_empty() {
            return None;
        }
        let mut moments = PairedMoments::default();
        for (fitted, wave) in fitted.iter().zip(wave) {
            moments.push_row([fitted.mean, fitted.deviation], [wave.mean, wave.deviation]);
        }
        let names = Vec::from_iter(fitted.iter().map(|variable| variable.column.clone()));
        let [fitted_correlations, correlations] = [fitted, wave].map(|variables| {
            let get_correlation =
                |i: usize, axis: usize| unwrap_or_nan(variables[i].correlations[axis]);
            Table::new(
                &names,
                axes,
                Matrix::from_fn(names.len(), axes.len(), get_correlation),
            )
        });
        let congruences = (names.len() >= MIN_CONGRUENCE_VARIABLES).then(|| {
            compute_congruence(&fitted_correlations.values, &correlations.values).diagonal()
        });
        Some(Self {
            moments,
            fitted_correlations,
            correlations,
            congruences,
        })
    }
}
