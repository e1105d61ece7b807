//! The section on the residuals and the fit indices.

use super::{ChapterWriter, MAX_TABULATED_ITEMS, wlsmv};
use crate::analysis::common::report::fit_indices::name_index;
use crate::analysis::common::report::loadings::draw_heat_map;
use crate::analysis::efa::results::{ModelFit, SolutionResults};
use crate::document::{Cell, NumberFormat, ReportTable, Section};
use crate::i18n::{
    capitalize_first, format_chi_square, format_decimal, format_integer, format_percent, tr,
};
use crate::numeric::compute_max_magnitude;
use crate::stats::extraction::Method;
use crate::stats::fit_indices::{MAX_GOOD_RMSEA, MAX_GOOD_SRMR, MIN_GOOD_CFI};

impl ChapterWriter<'_> {
    pub fn write_fit(&self, solution: &SolutionResults) -> Section {
        let mut section = Section::new(tr!("Fit"));
        let fit = &solution.fit;
        section.push_paragraph(tr!(
            "A residual is the part of a correlation that the factors leave unexplained. Their \
             root mean square (RMSR) is {}, and {} of {} ({}) are beyond ±0.05. {}",
            format_decimal(fit.rmsr, 3),
            format_integer(fit.large_residual_count),
            format_integer(fit.pair_count),
            format_percent(fit.get_large_residual_share()),
            self.describe_test(solution)
        ));
        if fit.has_poor_rmsr() {
            section.push_paragraph(tr!(
                "An RMSR over {MAX_RMSR} is a poor fit by the usual rule of thumb: the factors \
                 leave much of the correlations unexplained.",
                MAX_RMSR = MAX_GOOD_SRMR
            ));
        }
        if fit.has_indices() {
            section.push_paragraph(self.describe_indices(solution));
            section.push_table(tabulate_indices(fit));
            if let Some(wlsmv_fit) = &fit.wlsmv {
                section.push_paragraph(wlsmv::describe_index_kind(wlsmv_fit));
                section.push_paragraph(wlsmv::describe_srmr(wlsmv_fit));
            }
        }
        self.add_residuals(&mut section, fit);
        section
    }

    fn describe_test(&self, solution: &SolutionResults) -> String {
        let fit = &solution.fit;
        let reason = if self.keys.correlation.is_latent() && fit.wlsmv.is_none() {
            tr!(
                "The chi-square does not hold on these correlations, so it and the indices built \
                 on it are not given. `method = \"wlsmv\"` has a valid test."
            )
        } else if !solution.has_converged {
            tr!("The solution did not converge, so its fit is not judged.")
        } else if fit.df == 0.0 || fit.df.is_nan() {
            tr!(
                "The model has no degrees of freedom, so a close fit is no evidence for it, and \
                 there is nothing to test."
            )
        } else if fit.wlsmv.is_some() {
            return wlsmv::describe_test(fit);
        } else if *self.keys.method != Method::Ml && self.results.matrix.has_sphericity_test() {
            tr!("The chi-square test, RMSEA, CFI, TLI and BIC need `method = \"ml\"`.")
        } else if fit.p_value.is_nan() {
            tr!(
                "There is no chi-square test: it needs the sample size, enough people, and a \
                 matrix that is neither singular nor smoothed."
            )
        } else {
            return describe_test_result(fit);
        };
        reason.to_owned()
    }

    fn describe_indices(&self, solution: &SolutionResults) -> &'static str {
        if !solution.is_admissible() {
            return tr!(
                "The solution is not admissible, so the indices below say nothing in its favour."
            );
        }
        if self.is_noise() {
            return tr!(
                "With so little correlation to explain, the indices below say nothing in the \
                 model's favour."
            );
        }
        match solution.fit.count_good_indices() {
            3 => tr!(
                "The indices of fit judge the size of the misfit, not just its existence. All \
                 three meet the usual rules of thumb."
            ),
            0 => tr!(
                "The indices of fit judge the size of the misfit, not just its existence. None of \
                 the three meets the usual rules of thumb, so the factors leave something out."
            ),
            _ => tr!(
                "The indices of fit judge the size of the misfit, not just its existence. They \
                 disagree here: only some meet the usual rules of thumb."
            ),
        }
    }

    fn add_residuals(&self, section: &mut Section, fit: &ModelFit) {
        let residuals = fit.get_residual_correlations();
        // The colour scale ends at a multiple of 0.05.
        let limit =
            (compute_max_magnitude(residuals.values.values()).max(0.1) * 20.0).ceil() / 20.0;
        section.push_figure(
            "residuals",
            tr!(
                "The residual correlations. A strong cell is a pair of items that share something \
                 which no factor covers."
            ),
            draw_heat_map(
                tr!("Residual correlations"),
                tr!("Residual"),
                &residuals,
                limit,
            ),
        );
        if self.results.items.len() <= MAX_TABULATED_ITEMS {
            for (caption, table, format) in [
                (
                    tr!("The matrix that the model reproduces."),
                    &fit.reproduced,
                    self.select_matrix_format(),
                ),
                (
                    tr!("The residual correlations."),
                    &residuals,
                    NumberFormat::Fixed(3),
                ),
            ] {
                section.push_table(
                    ReportTable::from_table(caption, tr!("Item"), table, format).into_collapsed(),
                );
            }
        }
    }
}

fn describe_test_result(fit: &ModelFit) -> String {
    let figures = format_chi_square([fit.chi_square, fit.df, fit.p_value], 1);
    if !fit.rejects_exact_fit() {
        tr!(
            "The likelihood-ratio test does not reject this number of factors, {figures}.",
            figures
        )
    } else if fit.has_poor_rmsea() {
        tr!(
            "The likelihood-ratio test rejects an exact fit, {figures}.",
            figures
        )
    } else {
        tr!(
            "The likelihood-ratio test rejects an exact fit, {figures}. In a large sample it does \
             so even for differences that do not matter.",
            figures
        )
    }
}

fn tabulate_indices(fit: &ModelFit) -> ReportTable {
    let format = NumberFormat::Fixed(3);
    let [lower, upper] = fit.rmsea_interval;
    let min_cfi = tr!("{} or more", format_decimal(MIN_GOOD_CFI, 2));
    let mut rows = vec![
        (
            "RMSEA",
            Cell::from_estimate([fit.rmsea, lower, upper], format),
            tr!("{} or less", format_decimal(MAX_GOOD_RMSEA, 2)),
        ),
        ("CFI", format.format_cell(fit.cfi), min_cfi.clone()),
        ("TLI", format.format_cell(fit.tli), min_cfi),
        (
            "BIC",
            NumberFormat::Fixed(1).format_cell(fit.bic),
            tr!("the lower, the better").to_owned(),
        ),
    ];
    // WLSMV has no BIC.
    rows.truncate(if fit.wlsmv.is_some() { 3 } else { 4 });
    ReportTable::new(
        tr!("Indices of fit."),
        tr!("Index"),
        &Vec::from_iter(
            rows.iter()
                .map(|(name, ..)| capitalize_first(&name_index(fit.index_kind, name))),
        ),
    )
    .with_column(tr!("Value"), rows.iter().map(|(_, value, _)| value.clone()))
    .with_column(
        tr!("Rule of thumb for a good fit"),
        rows.iter().map(|(.., cutoff)| Cell::from_text(cutoff)),
    )
    .with_note(tr!("The RMSEA has its 90% interval. The cut-offs are Hu \
                    and Bentler's (1999), which were derived for \
                    confirmatory models."))
}
