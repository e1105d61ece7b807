//! The test of fit and the fit indices.

use crate::analysis::sem::fit_phrases::{explain_scaled_indices, name_index};
use crate::analysis::sem::options::Estimator;
use crate::analysis::sem::results::{SemResults, has_test};
use crate::document::{Cell, NumberFormat, ReportTable, Section};
use crate::i18n::{
    count_distinguishing_decimals, format_chi_square, format_decimal, format_list, tr,
};
use crate::stats::fit_indices::{
    FitGrade, MAX_ACCEPTABLE_RMSEA, MAX_GOOD_RMSEA, MAX_GOOD_SRMR, MAX_MEDIOCRE_RMSEA,
    MAX_MEDIOCRE_SRMR, MIN_ACCEPTABLE_CFI, MIN_GOOD_CFI, SIGNIFICANCE_LEVEL,
};
use crate::stats::sem::{FitIndices, FitMeasures};

fn translate_grade(grade: FitGrade) -> &'static str {
    match grade {
        FitGrade::Good => tr!("fit|good"),
        FitGrade::Acceptable => tr!("fit|acceptable"),
        FitGrade::Mediocre => tr!("fit|mediocre"),
        FitGrade::Poor => tr!("fit|poor"),
    }
}

/// "scaled χ²(24) = 85.31, p < 0.001"
fn format_test(measures: &FitMeasures) -> String {
    let FitIndices { test, p_value, .. } = *measures.get_preferred_indices();
    let text = format_chi_square([test.chi_square, test.df, p_value], 2);
    if measures.scaled.is_some() {
        tr!("scaled {text}", text)
    } else {
        text
    }
}

/// The first sentences of the summary. `model` is a noun phrase for the model.
pub fn summarize_fit(results: &SemResults, model: &str) -> Vec<String> {
    let measures = &results.measures;
    let Some(assessment) = &results.fit_assessment else {
        return vec![if measures.test.df == 0.0 {
            tr!(
                "The {model} has no degrees of freedom, so its fit cannot be tested.",
                model
            )
        } else {
            tr!(
                "The {model} has no test of fit. Its SRMR is {srmr}.",
                model,
                srmr = format_decimal(measures.srmr, 3)
            )
        }];
    };
    let mut sentences = vec![tr!(
        "By the usual rules of thumb, the fit of the {model} is {}: {}.",
        translate_grade(assessment.overall_grade),
        format_measures(measures),
        model
    )];
    let acceptable_indices: Vec<String> = (assessment.grades.iter())
        .filter(|index| index.grade <= FitGrade::Acceptable)
        .map(|index| index.index.to_owned())
        .collect();
    let is_acceptable = assessment.overall_grade <= FitGrade::Acceptable;
    if !is_acceptable && !acceptable_indices.is_empty() {
        sentences.push(tr!(
            "The indices disagree: by {} alone it would pass.",
            format_list(acceptable_indices)
        ));
    } else if is_acceptable && assessment.allows_poor_rmsea {
        sentences.push(
            tr!("The evidence is weak, since that interval does not rule out a poor fit.")
                .to_owned(),
        );
    }
    if let Some(tli_grade) = assessment.tli_grade
        && tli_grade > assessment.overall_grade
    {
        sentences.push(tr!(
            "By the TLI, the fit is {}.",
            translate_grade(tli_grade)
        ));
    }
    sentences.extend(explain_scaled_indices(measures));
    sentences
}

fn format_measures(measures: &FitMeasures) -> String {
    let indices = measures.get_preferred_indices();
    let mut clauses = vec![format_test(measures)];
    for (name, value) in [("CFI", indices.cfi), ("TLI", indices.tli)] {
        if value.is_finite() {
            clauses.push(format!(
                "{} = {}",
                name_index(indices.kind, name),
                format_index(value, &[MIN_ACCEPTABLE_CFI, MIN_GOOD_CFI])
            ));
        }
    }
    let rmsea = format_index(
        indices.rmsea,
        &[MAX_GOOD_RMSEA, MAX_ACCEPTABLE_RMSEA, MAX_MEDIOCRE_RMSEA],
    );
    let [lower, upper] = indices.rmsea_interval.map(|limit| format_decimal(limit, 3));
    clauses.push(tr!(
        "{index} = {rmsea}, 90% interval {lower} to {upper}",
        index = name_index(indices.kind, "RMSEA"),
        rmsea,
        lower,
        upper
    ));
    clauses.push(format!(
        "SRMR = {}",
        format_index(measures.srmr, &[MAX_GOOD_SRMR, MAX_MEDIOCRE_SRMR])
    ));
    clauses.join("; ")
}

/// Three decimals, or more if `value` would otherwise be rounded to one of the `bounds` that grade it.
fn format_index(value: f64, bounds: &[f64]) -> String {
    let decimals = bounds
        .iter()
        .map(|&bound| count_distinguishing_decimals(value, bound, 3));
    format_decimal(value, decimals.max().unwrap_or(3))
}

pub fn write_section(results: &SemResults) -> Section {
    let mut section = Section::new(tr!("Fit"));
    section.push_paragraph(interpret_fit(results));
    section.push_table(build_fit_table(&results.measures));
    section
}

/// Each row's label, and how to read it.
fn list_fit_rows() -> [(&'static str, String); 9] {
    let format_bound = |bound: f64| format_decimal(bound, 2);
    [
        (
            tr!("Chi-square"),
            tr!("How far the data are from the model").to_owned(),
        ),
        (
            tr!("Degrees of freedom"),
            tr!("How many restrictions are tested").to_owned(),
        ),
        (
            "p",
            tr!(
                "Under {}, the model is not exactly true",
                format_bound(SIGNIFICANCE_LEVEL)
            ),
        ),
        (
            "CFI",
            tr!(
                "The gain over unrelated variables: good from {}, acceptable from {}",
                format_bound(MIN_GOOD_CFI),
                format_bound(MIN_ACCEPTABLE_CFI)
            ),
        ),
        (
            "TLI",
            tr!("The same gain, allowing for the model's size, with the same bounds").to_owned(),
        ),
        (
            "RMSEA",
            tr!(
                "Misfit for each restriction: good up to {}, acceptable up to {}, poor over {}",
                format_bound(MAX_GOOD_RMSEA),
                format_bound(MAX_ACCEPTABLE_RMSEA),
                format_bound(MAX_MEDIOCRE_RMSEA)
            ),
        ),
        (
            tr!("RMSEA, lower end"),
            tr!("Of its 90% interval, which shows how precisely the misfit is known").to_owned(),
        ),
        (
            tr!("RMSEA, upper end"),
            tr!(
                "Over {}, a poor fit is not ruled out",
                format_bound(MAX_MEDIOCRE_RMSEA)
            ),
        ),
        (
            "SRMR",
            tr!(
                "The typical residual correlation: good up to {}",
                format_bound(MAX_GOOD_SRMR)
            ),
        ),
    ]
}

fn build_fit_table(measures: &FitMeasures) -> ReportTable {
    let rows = list_fit_rows();
    let build_cells = |indices: &FitIndices| {
        let index_format = NumberFormat::Fixed(3);
        [
            NumberFormat::Fixed(2).format_cell(indices.test.chi_square),
            NumberFormat::Count.format_cell(indices.test.df),
            NumberFormat::PValue.format_cell(indices.p_value),
            index_format.format_cell(indices.cfi),
            index_format.format_cell(indices.tli),
            index_format.format_cell(indices.rmsea),
            index_format.format_cell(indices.rmsea_interval[0]),
            index_format.format_cell(indices.rmsea_interval[1]),
            index_format.format_cell(measures.srmr),
        ]
    };
    let labels = rows.each_ref().map(|(label, _)| (*label).to_owned());
    let mut table = ReportTable::new(tr!("Indices of fit."), tr!("Index"), &labels).with_note(tr!(
        "The bounds are rules of thumb, and not tests: Hu and Bentler's (1999) for a good fit, \
         and the looser ones of Bentler and Bonett (1980) and Browne and Cudeck (1992)."
    ));
    let robust = measures.get_robust_indices();
    if let Some(robust) = robust {
        // The first three rows are the test's, which has no robust variant.
        let cells = (build_cells(robust).into_iter().enumerate()).map(|(row, cell)| {
            if row < 3 {
                Cell::from_formatted("")
            } else {
                cell
            }
        });
        table = table.with_column(tr!("indices|Robust"), cells);
    }
    if let Some(scaled) = &measures.scaled {
        table = table.with_column(tr!("Scaled"), build_cells(scaled));
        if has_test(measures) && robust.is_some() {
            table = table.with_note(tr!(
                "Report the scaled test and the robust indices. These estimate the values that the bounds were made for, \
                 which are those of maximum likelihood on complete, continuous data."
            ));
        } else if has_test(measures) {
            table = table.with_note(tr!("Report the scaled values: the unscaled ones do not \
                                         allow for the distribution of the answers."));
        }
    }
    let heading = if measures.scaled.is_some() {
        tr!("Unscaled")
    } else {
        tr!("Value")
    };
    table = table.with_column(heading, build_cells(&measures.unscaled));
    table = table.with_column(
        tr!("How to read it"),
        rows.map(|(_, guide)| Cell::from_text(guide)),
    );
    if !measures.aic.is_nan() {
        table = table.with_note(tr!(
            "Log-likelihood {likelihood}, AIC {aic}, BIC {bic}: of two models of the same rows \
             and variables, prefer the lower AIC or BIC.",
            likelihood = format_decimal(measures.log_likelihood, 2),
            aic = format_decimal(measures.aic, 2),
            bic = format_decimal(measures.bic, 2)
        ));
    }
    table
}

fn interpret_fit(results: &SemResults) -> String {
    if results.is_uncorrelated() {
        let sentence = tr!(
            "Unrelated variables leave nothing to explain, so almost any model fits them, and no \
             index here supports this one."
        );
        return sentence.to_owned();
    }
    let Some(assessment) = &results.fit_assessment else {
        return tr!("This model's fit cannot be tested, so only its estimates are a finding.")
            .to_owned();
    };
    let test = if assessment.rejects_exact_fit {
        tr!(
            "The test rejects the hypothesis that the model is exactly true: {}. In a large \
             sample it detects even trivial misfit; the indices estimate how large the misfit is.",
            format_test(&results.measures)
        )
    } else {
        tr!(
            "The test does not reject the model: {}. That is no proof of it: other models may fit \
             as well, and a small sample misses misfit.",
            format_test(&results.measures)
        )
    };
    let grades = assessment.grades.iter().map(|index| {
        tr!(
            "{} by the {index}",
            translate_grade(index.grade),
            index = name_index(index.kind, index.index)
        )
    });
    let mut sentences = vec![test, tr!("The fit is {}.", format_list(grades))];
    if let Some(grade) = assessment
        .scaled_grade
        .filter(|&grade| grade != assessment.overall_grade)
    {
        sentences.push(tr!(
            "By the scaled indices alone, the fit would be {}.",
            translate_grade(grade)
        ));
    }
    if let Some(explanation) = explain_scaled_indices(&results.measures) {
        sentences.push(explanation);
        if results.options.estimator == Estimator::Wlsmv {
            sentences.push(tr!("With ordinal items, the scaled indices tend to make the fit look better than it is.").to_owned());
        }
    }
    if !results.is_proper() {
        sentences.push(tr!("The solution is improper, so no index supports the model.").to_owned());
    }
    sentences.join(" ")
}
