//! The typed results that PCA, CA, MCA and FAMD share.

mod row_counts;
mod tables;

pub use row_counts::RowCounts;
pub use tables::{
    CloudSpecs, CloudTables, EIGENVALUES, InertiaTable, Labels, PointTable, ProjectedTables,
    define_axis_table, define_column_table,
};

use super::options::Map;
use super::plot_data::PlotInput;
use crate::analysis::common::supplementary::results::SupplementaryResults;
use crate::diagnostic::Warning;
use crate::results::{Declare, DiffPolicy, Recorder, Table};
use crate::stats::SampleSize;
use crate::stats::geometric::noise::NoiseTest;

/// The results that follow from the axes and the scores, whichever method gave them.
pub struct GeometricResults {
    /// The labels of the retained axes.
    pub axes: Vec<String>,
    /// Each retained axis's percentage of the total inertia.
    pub percentages: Vec<f64>,
    pub size: SampleSize,
    /// Kish's effective sample size.
    pub effective_n: f64,
    /// The number of axes that are distinguishable from noise. NaN where it cannot be tested.
    pub beyond_noise_count: f64,
    /// `None` unless the data has a row for each respondent.
    pub row_counts: Option<RowCounts>,
    pub supplementary: SupplementaryResults,
    pub plot_input: PlotInput,
}

impl GeometricResults {
    /// The retained axes' share of the total inertia, from 0 to 1.
    pub fn compute_retained_share(&self) -> f64 {
        self.percentages.iter().sum::<f64>() / 100.0
    }

    /// The coordinates of the levels of the supplementary categorical variables.
    pub fn get_supplementary_coordinates(&self) -> Option<&Table> {
        Some(&self.supplementary.groups.as_ref()?.coordinates.estimates)
    }

    /// The correlations of the supplementary numeric variables with the axes.
    pub fn get_supplementary_correlations(&self) -> Option<&Table> {
        Some(&self.supplementary.covariates.as_ref()?.correlations)
    }

    /// Appends the shared warnings to a kind's `warnings`, and sorts them all by severity.
    pub fn finish_warnings(&self, mut warnings: Vec<Warning>, maps: &[Map]) -> Vec<Warning> {
        if let Some(warning) = self.row_counts.and_then(RowCounts::to_warning) {
            warnings.push(warning);
        }
        warnings.extend(self.supplementary.list_warnings());
        warnings.extend(self.plot_input.list_warnings(maps));
        warnings.sort_by_key(Warning::gravity);
        warnings
    }
}

/// Declares what is stored last. The kind declares `size` first, with [`declare_sample_size`].
impl Declare for GeometricResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.include_part(|results| results.row_counts.as_mut());
        recorder.include_part(|results| Some(&mut results.supplementary));
    }
}

pub fn declare_sample_size(recorder: &mut Recorder<SampleSize>) {
    recorder.add_statistic_with(
        DiffPolicy::Highlighted,
        "n",
        "The number of observations analysed.",
        |size| size.n,
    );
    recorder.add_statistic(
        "effective_n",
        "Kish's effective sample size, which the tests use. It equals `n` without sampling \
         weights.",
        |size| size.compute_effective_n(),
    );
}

impl Declare for NoiseTest {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "association_p_value",
            "The p-value of the test that no two active variables are related.",
            |noise_test| noise_test.p_value,
        );
        recorder.add_statistic(
            "axes_beyond_noise",
            "The number of axes that are distinguishable from noise, however many are retained.",
            |noise_test| noise_test.beyond_noise_count,
        );
    }
}
