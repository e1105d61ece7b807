//! How well the solution reproduces the analysed matrix.

use std::borrow::Cow;

use super::WlsmvFit;
use crate::analysis::common::report::fit_indices::name_index;
use crate::analysis::efa::fit::Solution;
use crate::analysis::efa::options::Efa;
use crate::numeric::compute_reciprocal_roots;
use crate::results::Table;
use crate::stats::adequacy::PreparedMatrix;
use crate::stats::association::options::Correlation;
use crate::stats::fit_indices::{MAX_GOOD_RMSEA, MAX_GOOD_SRMR, MIN_GOOD_CFI, SIGNIFICANCE_LEVEL};
use crate::stats::sem::{FitIndices, IndexKind};

/// A residual correlation of greater magnitude counts as large.
const MAX_SMALL_RESIDUAL: f64 = 0.05;

/// The test and the indices that derive from it are NaN unless the method is `ml` or `wlsmv` and the
/// test is valid. Under WLSMV they are those by which the fit is judged: the scaled test, and the
/// indices of `index_kind`.
pub struct ModelFit {
    pub rmsr: f64,
    pub chi_square: f64,
    /// NaN where it would be negative, as it can be for components.
    pub df: f64,
    pub p_value: f64,
    pub rmsea: f64,
    pub rmsea_interval: [f64; 2],
    pub cfi: f64,
    pub tli: f64,
    pub bic: f64,
    pub index_kind: IndexKind,
    pub wlsmv: Option<WlsmvFit>,
    pub reproduced: Table,
    /// In the units of the analysed matrix, with a zero diagonal.
    pub residuals: Table,
    pub pair_count: usize,
    pub large_residual_count: usize,
    /// The reciprocals of the items' standard deviations, if covariances were analysed.
    residual_scales: Option<Vec<f64>>,
}

/// A fit index on the wrong side of Hu and Bentler's (1999) cut-off.
pub struct FailedIndex {
    pub name: String,
    pub value: f64,
    pub cutoff: f64,
}

impl ModelFit {
    pub(super) fn new(
        keys: &Efa,
        solution: &Solution,
        prepared: &PreparedMatrix,
        items: &[String],
    ) -> Self {
        let test = solution.test;
        let baseline = prepared.test_sphericity();
        let n = prepared.association.test_n;
        let reproduced = solution.extraction.compute_reproduced_matrix();
        let mut fit = Self {
            rmsr: solution.rmsr,
            chi_square: test.chi_square,
            df: if test.df >= 0.0 { test.df } else { f64::NAN },
            p_value: test.compute_p_value(),
            rmsea: test.compute_rmsea(n - 1.0),
            rmsea_interval: test.compute_rmsea_interval(n - 1.0),
            cfi: test.compute_cfi(baseline),
            tli: test.compute_tli(baseline),
            bic: test.compute_bic(n),
            index_kind: IndexKind::Unscaled,
            wlsmv: WlsmvFit::new(keys, solution),
            residuals: Table::new(
                items,
                items,
                (prepared.matrix() - &reproduced).with_diagonal(|_| 0.0),
            ),
            reproduced: Table::new(items, items, reproduced),
            pair_count: items.len() * (items.len() - 1) / 2,
            large_residual_count: 0,
            residual_scales: (prepared.correlation == Correlation::Covariance)
                .then(|| compute_reciprocal_roots(&prepared.matrix().diagonal())),
        };
        if let Some(measures) = &solution.wlsmv_measures {
            let indices = measures.get_preferred_indices();
            fit.index_kind = indices.kind;
            fit.chi_square = indices.test.chi_square;
            fit.p_value = indices.p_value;
            fit.rmsea = indices.rmsea;
            fit.rmsea_interval = indices.rmsea_interval;
            fit.cfi = indices.cfi;
            fit.tli = indices.tli;
        }
        fit.large_residual_count = fit.count_large_residuals();
        fit
    }

    /// Under WLSMV, the indices of the unscaled statistic. They are stored, but never reported.
    pub fn get_unscaled_indices(&self) -> Option<FitIndices> {
        Some(self.wlsmv?.measures?.unscaled)
    }

    fn count_large_residuals(&self) -> usize {
        let residuals = self.get_residual_correlations();
        residuals
            .values
            .below_diagonal()
            .filter(|(.., residual)| residual.abs() > MAX_SMALL_RESIDUAL)
            .count()
    }

    /// `residuals` in the correlation metric.
    pub fn get_residual_correlations(&self) -> Cow<'_, Table> {
        let Table {
            rows,
            columns,
            values,
        } = &self.residuals;
        match &self.residual_scales {
            Some(scales) => Cow::Owned(Table::new(rows, columns, values.scale_both(scales))),
            None => Cow::Borrowed(&self.residuals),
        }
    }

    pub fn get_large_residual_share(&self) -> f64 {
        self.large_residual_count as f64 / self.pair_count as f64
    }

    /// Whether there are fit indices, which need a valid test with positive degrees of freedom.
    pub fn has_indices(&self) -> bool {
        self.rmsea.is_finite()
    }

    pub fn rejects_exact_fit(&self) -> bool {
        self.p_value < SIGNIFICANCE_LEVEL
    }

    pub fn has_poor_rmsr(&self) -> bool {
        self.rmsr > MAX_GOOD_SRMR
    }

    pub fn has_poor_rmsea(&self) -> bool {
        self.rmsea > MAX_GOOD_RMSEA
    }

    /// How many of the RMSEA, the CFI and the TLI meet their cut-offs.
    pub fn count_good_indices(&self) -> usize {
        let meets_cutoffs = [
            self.rmsea <= MAX_GOOD_RMSEA,
            self.cfi >= MIN_GOOD_CFI,
            self.tli >= MIN_GOOD_CFI,
        ];
        meets_cutoffs.into_iter().filter(|is_good| *is_good).count()
    }

    pub fn list_failed_indices(&self) -> Vec<FailedIndex> {
        let format_name = |index| name_index(self.index_kind, index);
        let indices = [
            (
                self.has_poor_rmsr(),
                "RMSR".to_owned(),
                self.rmsr,
                MAX_GOOD_SRMR,
            ),
            (
                self.has_poor_rmsea(),
                format_name("RMSEA"),
                self.rmsea,
                MAX_GOOD_RMSEA,
            ),
            (
                self.cfi < MIN_GOOD_CFI && self.has_indices(),
                format_name("CFI"),
                self.cfi,
                MIN_GOOD_CFI,
            ),
            (
                self.tli < MIN_GOOD_CFI,
                format_name("TLI"),
                self.tli,
                MIN_GOOD_CFI,
            ),
        ];
        let failed = indices.into_iter().filter(|(has_failed, ..)| *has_failed);
        failed
            .map(|(_, name, value, cutoff)| FailedIndex {
                name,
                value,
                cutoff,
            })
            .collect()
    }
}
