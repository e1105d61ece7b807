//! Applies the conventional cut-offs to a model's fit measures.

use crate::stats::fit_indices::{
    FitGrade, MAX_MEDIOCRE_RMSEA, MAX_MEDIOCRE_SRMR, MIN_ACCEPTABLE_CFI, SIGNIFICANCE_LEVEL,
};
use crate::stats::sem::{FitIndices, FitMeasures, IndexKind};

pub struct FitAssessment {
    pub rejects_exact_fit: bool,
    /// The CFI, if it has a value, the RMSEA and the SRMR.
    pub grades: Vec<IndexGrade>,
    /// The worst of `grades`.
    pub overall_grade: FitGrade,
    /// The overall grade by the scaled indices, if the robust ones are preferred.
    pub scaled_grade: Option<FitGrade>,
    /// It does not count towards `overall_grade`.
    pub tli_grade: Option<FitGrade>,
    /// Whether the confidence interval of the RMSEA includes a poor fit.
    pub allows_poor_rmsea: bool,
}

pub struct IndexGrade {
    pub kind: IndexKind,
    pub index: &'static str,
    pub grade: FitGrade,
}

fn grade_indices(indices: &FitIndices, srmr: f64) -> Vec<IndexGrade> {
    let cfi =
        (indices.cfi.is_finite()).then(|| (indices.kind, "CFI", FitGrade::from_cfi(indices.cfi)));
    let others = [
        (indices.kind, "RMSEA", FitGrade::from_rmsea(indices.rmsea)),
        (IndexKind::Unscaled, "SRMR", FitGrade::from_srmr(srmr)),
    ];
    (cfi.into_iter().chain(others))
        .map(|(kind, index, grade)| IndexGrade { kind, index, grade })
        .collect()
}

fn find_worst_grade(grades: &[IndexGrade]) -> FitGrade {
    grades
        .iter()
        .map(|index| index.grade)
        .fold(FitGrade::Good, FitGrade::max)
}

impl FitAssessment {
    /// Returns `None` if the model has no test.
    pub(super) fn new(measures: &FitMeasures) -> Option<Self> {
        if !has_test(measures) {
            return None;
        }
        let indices = measures.get_preferred_indices();
        let grades = grade_indices(indices, measures.srmr);
        Some(Self {
            rejects_exact_fit: indices.p_value < SIGNIFICANCE_LEVEL,
            overall_grade: find_worst_grade(&grades),
            scaled_grade: (indices.kind == IndexKind::Robust).then(|| {
                find_worst_grade(&grade_indices(measures.get_test_indices(), measures.srmr))
            }),
            grades,
            tli_grade: indices
                .tli
                .is_finite()
                .then(|| FitGrade::from_cfi(indices.tli)),
            allows_poor_rmsea: indices.rmsea_interval[1] > MAX_MEDIOCRE_RMSEA,
        })
    }
}

/// Whether the model has degrees of freedom and a finite test statistic.
pub fn has_test(measures: &FitMeasures) -> bool {
    let test = measures.get_preferred_indices().test;
    test.df > 0.0 && test.chi_square.is_finite()
}

/// A fit index that shows a poor fit, with its value.
#[derive(Clone, Copy)]
pub enum PoorIndex {
    Cfi(IndexKind, f64),
    Rmsea(IndexKind, f64),
    Srmr(f64),
}

/// An index that is NaN is not listed.
pub fn list_poor_indices(measures: &FitMeasures) -> Vec<PoorIndex> {
    let indices = measures.get_preferred_indices();
    let mut poor_indices = Vec::new();
    if indices.cfi < MIN_ACCEPTABLE_CFI {
        poor_indices.push(PoorIndex::Cfi(indices.kind, indices.cfi));
    }
    if indices.rmsea > MAX_MEDIOCRE_RMSEA {
        poor_indices.push(PoorIndex::Rmsea(indices.kind, indices.rmsea));
    }
    if measures.srmr > MAX_MEDIOCRE_SRMR {
        poor_indices.push(PoorIndex::Srmr(measures.srmr));
    }
    poor_indices
}
