//! One extracted and rotated solution, for a given number of factors.

use super::Fitter;
use crate::analysis::common::axes::SALIENT;
use crate::numeric::{Matrix, compute_reciprocal_roots};
use crate::stats::adequacy::compute_off_diagonal_rms;
use crate::stats::axes::{SignedPermutation, find_primary_axes};
use crate::stats::extraction::{Extraction, Extractor, Method};
use crate::stats::fit_indices::ChiSquareTest;
use crate::stats::rotation::RotatedLoadings;
use crate::stats::sem::FitMeasures;

/// A factor with fewer salient loadings is weak.
const MIN_SALIENT_LOADINGS: usize = 3;

pub struct Solution {
    pub extraction: Extraction,
    pub rotated: RotatedLoadings,
    /// The pattern of the standardised items. On correlations it equals `rotated.pattern`.
    pub standardized: Matrix,
    /// As shares of each item's variance.
    pub communalities: Vec<f64>,
    /// The items whose uniqueness is at its bound, or whose communality exceeds 1.
    pub heywood_items: Vec<usize>,
    /// The root mean square of the residual correlations.
    pub rmsr: f64,
    /// Its chi-square is NaN unless the method is `ml` and the test is valid.
    pub test: ChiSquareTest,
    /// `None` unless the method is `wlsmv` and it converged, and for a bootstrap replicate.
    pub wlsmv_measures: Option<FitMeasures>,
    /// Whether factor 0 is a general factor.
    pub is_bifactor: bool,
}

impl Solution {
    pub fn factor_count(&self) -> usize {
        self.standardized.columns()
    }

    pub fn has_converged(&self) -> bool {
        self.extraction.converged
            && self
                .rotated
                .search
                .as_ref()
                .is_none_or(|search| search.converged)
    }

    /// The factor of each item's largest absolute loading. A general factor does not count.
    pub fn find_primary_factors(&self) -> Vec<usize> {
        let first_factor = usize::from(self.is_bifactor);
        let loadings = self
            .standardized
            .select_columns(&Vec::from_iter(first_factor..self.factor_count()));
        find_primary_axes(&loadings)
            .iter()
            .map(|column| column + first_factor)
            .collect()
    }

    pub fn find_weak_factors(&self) -> Vec<usize> {
        let count_salient = |factor: usize| {
            self.standardized
                .column(factor)
                .iter()
                .filter(|loading| loading.abs() >= SALIENT)
                .count()
        };
        (0..self.factor_count())
            .filter(|&factor| count_salient(factor) < MIN_SALIENT_LOADINGS)
            .collect()
    }

    /// Hofmann's index for each item: the effective number of factors that it loads on.
    pub fn compute_complexities(&self) -> Vec<f64> {
        let squares = self.standardized.map(|loading| loading * loading);
        let fourth_power_sums = squares.row_sums_of_squares();
        squares
            .row_sums()
            .iter()
            .zip(fourth_power_sums)
            .map(|(sum, fourth_powers)| sum * sum / fourth_powers)
            .collect()
    }

    pub(super) fn with_signs(self, signs: &[f64]) -> Self {
        let arrangement = SignedPermutation::from_signs(signs.to_vec());
        Self {
            standardized: arrangement.apply_to_columns(&self.standardized),
            rotated: self.rotated.permute_factors(&arrangement),
            ..self
        }
    }
}

impl Fitter<'_> {
    pub(super) fn fit_solution(&self, factor_count: usize) -> Solution {
        let (extraction, measures) =
            self.refine_extraction(self.build_extractor().extract(factor_count));
        let rotated = self
            .options
            .rotation
            .rotate(&extraction.loadings, self.compute_rms_deviation());
        self.build_solution(extraction, rotated, measures)
    }

    /// Fits a resample of the data of `original`, with the factors in the order and direction of
    /// `original`.
    pub(super) fn refit_solution(&self, original: &Solution) -> Solution {
        let extractor = self.build_extractor();
        // An iteration that stops early depends on its start, so the replicate must use the default
        // one.
        let extraction = if self.options.stops_early && self.options.method == Method::Paf {
            extractor.extract(original.factor_count())
        } else {
            let start = Vec::from_iter(
                original
                    .communalities
                    .iter()
                    .map(|communality| (1.0 - communality).max(0.05)),
            );
            extractor.extract_replicate(&original.extraction, &start)
        };
        let (extraction, measures) = self.refine_extraction(extraction);
        let rotation = &self.options.rotation;
        let rotated = rotation.rotate_replicate(
            &extraction.loadings,
            self.compute_rms_deviation(),
            &original.rotated,
        );
        self.build_solution(extraction, rotated, measures)
    }

    fn refine_extraction(&self, extraction: Extraction) -> (Extraction, Option<FitMeasures>) {
        match self.wlsmv {
            Some(wlsmv) => wlsmv.refine_extraction(&self.build_extractor(), extraction),
            None => (extraction, None),
        }
    }

    fn build_extractor(&self) -> Extractor<'_> {
        Extractor {
            prepared: self.prepared,
            method: self.options.method,
            stops_early: self.options.stops_early,
        }
    }

    /// The root of the items' mean variance, which is 1 on correlations.
    fn compute_rms_deviation(&self) -> f64 {
        let variances = self.prepared.matrix().diagonal();
        (variances.iter().sum::<f64>() / variances.len() as f64).sqrt()
    }

    fn build_solution(
        &self,
        extraction: Extraction,
        rotated: RotatedLoadings,
        wlsmv_measures: Option<FitMeasures>,
    ) -> Solution {
        let method = self.options.method;
        let matrix = self.prepared.matrix();
        let scales = compute_reciprocal_roots(&matrix.diagonal());
        let communalities = extraction
            .loadings
            .scale_rows(&scales)
            .row_sums_of_squares();
        let is_bounded = matches!(method, Method::Ml | Method::Minres);
        let is_heywood = |&item: &usize| {
            (is_bounded && extraction.is_at_bound(item, matrix[(item, item)]))
                || communalities[item] > 1.0 + 1e-9
        };
        let discrepancy = if method == Method::Ml {
            extraction.discrepancy
        } else {
            f64::NAN
        };
        Solution {
            standardized: rotated.pattern.scale_rows(&scales),
            heywood_items: (0..scales.len()).filter(is_heywood).collect(),
            rmsr: compute_off_diagonal_rms(
                &(matrix - &extraction.loadings.row_products()).scale_both(&scales),
            ),
            test: self
                .prepared
                .test_discrepancy(discrepancy, extraction.loadings.columns()),
            is_bifactor: self
                .options
                .rotation
                .method
                .has_general_factor(rotated.pattern.columns())
                && rotated.search.is_some(),
            wlsmv_measures,
            communalities,
            extraction,
            rotated,
        }
    }
}
