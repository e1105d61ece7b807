//! The inertias of the axes, with the corrections of Benzécri and of Greenacre.

use crate::analysis::common::geometric::results::InertiaTable;
use crate::analysis::mca::fit::{McaFit, count_axes_to_target};
use crate::analysis::mca::options::InertiaMethod;

pub struct Inertia {
    /// The inertias under `method`.
    pub table: InertiaTable,
    pub total: f64,
    /// Greenacre's adjusted total.
    pub adjusted_total: f64,
    /// 1/Q, the average inertia of an axis of the indicator matrix.
    pub average: f64,
    /// 1/Q², the same bound on the inertias of the Burt table.
    pub squared_average: f64,
    pub above_average_count: usize,
    /// The number of axes that reach `TARGET_PERCENT` of Benzécri's modified inertia.
    pub target_axis_count: usize,
    pub benzecri_percentages: Vec<f64>,
    pub greenacre_percentages: Vec<f64>,
    /// The retained axes' share of `adjusted_total`, from 0 to 1, if it is positive.
    pub retained_greenacre_share: Option<f64>,
    /// `None` where `table` already has the inertias of the indicator matrix.
    pub indicator_eigenvalues: Option<Vec<f64>>,
}

impl Inertia {
    pub(super) fn new(fit: &McaFit) -> Self {
        let greenacre_percentages = fit.adjusted_spectrum.compute_percentages();
        let retained_percentage: f64 = greenacre_percentages
            .iter()
            .take(fit.cloud.axis_count())
            .filter(|percentage| !percentage.is_nan())
            .sum();
        let average = 1.0 / fit.moments.count_variables() as f64;
        Self {
            table: InertiaTable::new(&fit.spectrum),
            total: fit.spectrum.total,
            adjusted_total: fit.adjusted_spectrum.total,
            average,
            squared_average: average * average,
            above_average_count: fit.adjusted_spectrum.values.len(),
            target_axis_count: count_axes_to_target(&fit.adjusted_spectrum),
            benzecri_percentages: fit.compute_benzecri_percentages(),
            greenacre_percentages,
            retained_greenacre_share: (retained_percentage > 0.0)
                .then_some(retained_percentage / 100.0),
            indicator_eigenvalues: (fit.method != InertiaMethod::Indicator)
                .then(|| fit.indicator_spectrum.values.clone()),
        }
    }

    /// The variance of the scores on each axis.
    pub fn get_score_variances(&self) -> &[f64] {
        self.indicator_eigenvalues
            .as_ref()
            .unwrap_or(&self.table.eigenvalues)
    }
}
