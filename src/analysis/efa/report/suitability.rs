//! The section on sampling adequacy, sphericity, normality and the correlations.

use super::{ChapterWriter, ItemOrder, MAX_TABULATED_ITEMS};
use crate::analysis::common::association::results::MardiaResults;
use crate::analysis::common::report::loadings::draw_heat_map;
use crate::analysis::efa::results::KmoGrade;
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{
    capitalize_first, format_against_bound, format_chi_square, format_decimal, format_p_value, tr,
};
use crate::results::Table;
use crate::stats::association::options::Missing;

impl ChapterWriter<'_> {
    pub fn write_suitability(&self, order: Option<&ItemOrder>) -> Section {
        let mut section = Section::new(tr!("Suitability of the data"));
        let matrix = &self.results.matrix;
        let sentences = [
            describe_kmo(matrix.kmo),
            self.describe_sphericity(),
            self.describe_normality(),
        ];
        let sentences = Vec::from_iter(sentences.into_iter().flatten());
        if !sentences.is_empty() {
            section.push_paragraph(sentences.join(" "));
        }
        self.add_correlation_figure(&mut section, order);
        if self.results.items.len() <= MAX_TABULATED_ITEMS {
            let caption = format!("{}.", capitalize_first(self.get_matrix_name()));
            let table = ReportTable::from_table(
                caption,
                tr!("Item"),
                matrix.get_analyzed(),
                self.select_matrix_format(),
            );
            section.push_table(table.into_collapsed());
        }
        if let Some(thresholds) = matrix
            .thresholds
            .as_ref()
            .filter(|thresholds| !thresholds.rows.is_empty())
        {
            let caption = tr!("Thresholds between the answer levels, in standard deviations.");
            let table =
                ReportTable::from_table(caption, tr!("Item"), thresholds, NumberFormat::Fixed(2));
            section.push_table(
                table
                    .with_note(tr!("A level that nobody chose has no threshold."))
                    .into_collapsed(),
            );
        }
        section
    }

    /// Bartlett's test, as in "χ²(185) = 1490.6, p < 0.001".
    pub fn format_sphericity(&self) -> String {
        let matrix = &self.results.matrix;
        let test = matrix.sphericity;
        format_chi_square([test.chi_square, test.df, matrix.sphericity_p_value], 1)
    }

    fn describe_sphericity(&self) -> Option<String> {
        let Some(is_rejected) = self.results.matrix.rejects_sphericity() else {
            let reason = tr!(
                "Bartlett's test is not given, because it does not hold on these correlations."
            );
            return self.keys.correlation.is_latent().then(|| reason.to_owned());
        };
        let test = self.format_sphericity();
        Some(if is_rejected {
            tr!(
                "Bartlett's test rejects the hypothesis that no items are correlated, {test}; in \
                 a large sample it nearly always does.",
                test
            )
        } else {
            tr!(
                "Bartlett's test does not reject the hypothesis that no items are correlated, \
                 {test}.",
                test
            )
        })
    }

    /// Without a result, the reason is given if the plan asks for the test or a chi-square assumes
    /// normality.
    fn describe_normality(&self) -> Option<String> {
        let sample = &self.results.sample;
        let rows = sample.rows.as_ref()?;
        if let Some(mardia) = sample.get_mardia() {
            return Some(self.describe_mardia(mardia));
        }
        if !self
            .keys
            .normality
            .as_deref()
            .copied()
            .unwrap_or(self.results.has_chi_square())
        {
            return None;
        }
        let reason = if sample.has_unequal_weights() {
            tr!(
                "Mardia's test of normality is not given, because it does not hold under unequal \
                 weights."
            )
        } else if rows.normality.is_some() {
            tr!(
                "Mardia's test of normality is not given, because the complete rows are too few \
                 or collinear."
            )
        } else {
            tr!("Mardia's test of normality was not run; `normality = true` runs it.")
        };
        Some(reason.to_owned())
    }

    fn describe_mardia(&self, mardia: MardiaResults) -> String {
        let figures = tr!(
            "skewness {}, {}; kurtosis {}, z = {}, {}",
            format_decimal(mardia.skewness, 2),
            format_p_value(mardia.skewness_p_value),
            format_decimal(mardia.kurtosis, 2),
            format_decimal(mardia.kurtosis_z, 2),
            format_p_value(mardia.kurtosis_p_value)
        );
        let mut text = if !mardia.rejects_normality() {
            tr!(
                "Mardia's (1970) test does not reject multivariate normality ({figures}).",
                figures
            )
        } else if self.results.has_chi_square() {
            tr!(
                "Mardia's (1970) test rejects multivariate normality ({figures}), so the \
                 chi-square may be too large.",
                figures
            )
        } else {
            tr!(
                "Mardia's (1970) test rejects multivariate normality ({figures}).",
                figures
            )
        };
        if self.keys.missing() != Missing::Listwise && self.results.sample.has_incomplete_rows() {
            text += tr!(" The test uses the complete rows only.");
        }
        text
    }

    fn add_correlation_figure(&self, section: &mut Section, order: Option<&ItemOrder>) {
        let matrix = &self.results.matrix;
        let kind = if matrix.covariances.is_some() {
            tr!("correlations")
        } else {
            self.get_matrix_name()
        };
        let caption = tr!(
            "The items' {kind}. Blocks of one colour are what factors explain.",
            kind
        );
        let draw_correlations = |table: &Table| {
            draw_heat_map(
                tr!("Correlations between the items"),
                tr!("Correlation"),
                table,
                1.0,
            )
        };
        // The heat map of a large matrix averages adjacent cells, so related items must be
        // adjacent.
        if let Some(order) = order
            && self.results.items.len() > MAX_TABULATED_ITEMS
        {
            let sorted = Table::new(
                &order.names,
                &order.names,
                matrix.correlations.values.select(&order.indices),
            );
            let caption = caption + tr!(" The items are grouped by their main factor.");
            section.push_figure("correlations", caption, draw_correlations(&sorted));
        } else {
            section.push_figure(
                "correlations",
                caption,
                draw_correlations(&matrix.correlations),
            );
        }
    }
}

fn describe_kmo(kmo: f64) -> Option<String> {
    if !kmo.is_finite() {
        return None;
    }
    let grade = match KmoGrade::from_kmo(kmo) {
        KmoGrade::Marvellous => tr!("kmo|marvellous"),
        KmoGrade::Meritorious => tr!("kmo|meritorious"),
        KmoGrade::Middling => tr!("kmo|middling"),
        KmoGrade::Mediocre => tr!("kmo|mediocre"),
        KmoGrade::Miserable => tr!("kmo|miserable"),
        KmoGrade::Unacceptable => tr!("kmo|unacceptable"),
    };
    let formatted = match KmoGrade::find_next_bound(kmo) {
        Some(bound) => format_against_bound(kmo, bound, 3),
        None => format_decimal(kmo, 3),
    };
    Some(tr!(
        "The Kaiser-Meyer-Olkin measure (KMO) nears 1 when the correlations are spread over many \
         items, as common factors would spread them. Here it is {}, which Kaiser's (1974) rule of \
         thumb calls {grade}.",
        formatted,
        grade
    ))
}
