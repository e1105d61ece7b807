//! The sentences and the table columns of a solution by WLSMV.

use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::common::report::fit_indices::{explain_scaled_indices, name_index};
use crate::analysis::efa::results::{ModelFit, WlsmvFit};
use crate::document::sources::{self, Methods};
use crate::document::{NumberFormat, ReportTable};
use crate::i18n::{capitalize_first, format_chi_square, format_decimal, tr};
use crate::stats::sem::{FitIndices, IndexKind};

pub fn describe_test(fit: &ModelFit) -> String {
    let figures = format_chi_square([fit.chi_square, fit.df, fit.p_value], 1);
    if fit.p_value.is_nan() {
        tr!("The scaled test could not be computed for this solution.").to_owned()
    } else if fit.rejects_exact_fit() {
        tr!("The scaled test rejects an exact fit, {figures}.", figures)
    } else {
        tr!(
            "The scaled test does not reject this number of factors, {figures}.",
            figures
        )
    }
}

pub fn describe_srmr(fit: &WlsmvFit) -> String {
    tr!(
        "The SRMR is {}. Unlike the RMSR, it averages over the diagonal too.",
        format_decimal(fit.get_srmr(), 3)
    )
}

/// Says which indices the report leads with, and why.
pub fn describe_index_kind(fit: &WlsmvFit) -> String {
    if let Some(explanation) = fit.measures.as_ref().and_then(explain_scaled_indices) {
        return explanation;
    }
    let scaled = [
        fit.read_scaled(|indices| indices.rmsea),
        fit.read_scaled(|indices| indices.cfi),
        fit.read_scaled(|indices| indices.tli),
    ];
    let [rmsea, cfi, tli] = scaled.map(|value| format_decimal(value, 3));
    tr!(
        "The robust indices estimate what maximum likelihood would give on the underlying \
         continuous variables, for which the cut-offs were derived. The scaled ones, which \
         Mplus prints, are RMSEA = {rmsea}, CFI = {cfi} and TLI = {tli}.",
        rmsea,
        cfi,
        tli
    )
}

pub fn add_methods_sentence(methods: &mut Methods, kind: IndexKind) {
    match kind {
        IndexKind::Unscaled => {}
        IndexKind::Scaled => {
            methods.push_sentence(tr!("These were computed from the scaled statistic."))
        }
        IndexKind::Robust => {
            let source = methods.cite_source(&sources::SAVALEI_2021);
            methods.push_sentence(tr!(
                "Their robust versions for ordinal data were used {source}.",
                source
            ));
        }
    }
}

/// Adds the scaled test of each candidate, and the robust indices unless some candidate has only
/// the scaled ones.
pub fn add_candidate_columns(table: ReportTable, fits: &[WlsmvFit]) -> ReportTable {
    let lacks_robust = |fit: &WlsmvFit| {
        fit.read_robust(|indices| indices.rmsea).is_nan()
            && fit.read_scaled(|indices| indices.rmsea).is_finite()
    };
    let kind = if fits.iter().any(lacks_robust) {
        IndexKind::Scaled
    } else {
        IndexKind::Robust
    };
    let list_values = |kind: IndexKind, get: fn(&FitIndices) -> f64| {
        let read = if kind == IndexKind::Robust {
            WlsmvFit::read_robust
        } else {
            WlsmvFit::read_scaled
        };
        Vec::from_iter(fits.iter().map(|fit| read(fit, get)))
    };
    let format_heading = |kind, index| capitalize_first(&name_index(kind, index));
    let format = NumberFormat::Fixed(3);
    let chi_squares = list_values(IndexKind::Scaled, |indices| indices.test.chi_square);
    add_nonempty_columns(
        table,
        &[
            (
                &format_heading(IndexKind::Scaled, "χ²"),
                &chi_squares,
                NumberFormat::Fixed(1),
            ),
            (
                "p",
                &list_values(IndexKind::Scaled, |indices| indices.p_value),
                NumberFormat::PValue,
            ),
            (
                &format_heading(kind, "RMSEA"),
                &list_values(kind, |indices| indices.rmsea),
                format,
            ),
            (
                &format_heading(kind, "CFI"),
                &list_values(kind, |indices| indices.cfi),
                format,
            ),
            (
                &format_heading(kind, "TLI"),
                &list_values(kind, |indices| indices.tli),
                format,
            ),
            (
                "SRMR",
                &Vec::from_iter(fits.iter().map(WlsmvFit::get_srmr)),
                format,
            ),
        ],
    )
}
