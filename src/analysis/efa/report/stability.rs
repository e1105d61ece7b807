//! The section on the bootstrap.

use super::{ChapterWriter, ItemOrder};
use crate::analysis::common::supplementary::report::add_interval_columns;
use crate::analysis::efa::results::{BootstrapResults, SolutionResults};
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{format_integer, tr};
use crate::results::Table;

impl ChapterWriter<'_> {
    /// The section is empty without `bootstrap`.
    pub fn write_stability(&self, solution: &SolutionResults, order: &ItemOrder) -> Section {
        let mut section = Section::new(tr!("Stability"));
        let Some(bootstrap) = &solution.bootstrap else {
            return section;
        };
        let counts = bootstrap.counts;
        let [replicates, failed, improper] =
            [counts.requested, counts.failed, counts.improper].map(format_integer);
        if !counts.has_intervals() {
            section.push_paragraph(tr!(
                "Of the {replicates} bootstrap samples, {failed} could not be fitted, so there \
                 are no intervals.",
                replicates,
                failed
            ));
            return section;
        }
        section.push_paragraph(tr!(
            "The analysis was repeated on {replicates} bootstrap samples, each fitted afresh and \
             matched to this solution by order and sign. Samples that failed, and were left out: \
             {failed}. Samples with a Heywood case, which were kept: {improper}. A loading whose \
             interval includes 0 could be an accident of this sample.",
            replicates,
            failed,
            improper
        ));
        if counts.rival_optima > 0 {
            section.push_paragraph(tr!("Another solution with as many factors fits nearly as \
                                        well, and a bootstrap sample can move to it. The \
                                        loadings' intervals are therefore widened to include \
                                        the uncorrected percentiles."));
        }
        section.push_table(tabulate_loading_intervals(
            &solution.pattern,
            bootstrap,
            order,
        ));
        if solution.is_oblique() {
            let intervals = &bootstrap.factor_correlations;
            let table = ReportTable::new(
                tr!("Factor correlations with 95% intervals."),
                tr!("Factor"),
                solution.get_factor_labels(),
            );
            let table = add_interval_columns(
                table,
                &solution.factor_correlations,
                &intervals.lower,
                &intervals.upper,
            );
            section.push_table(table.into_lower_triangle());
        }
        section
    }
}

fn tabulate_loading_intervals(
    pattern: &Table,
    bootstrap: &BootstrapResults,
    order: &ItemOrder,
) -> ReportTable {
    let [estimates, lower, upper] = [pattern, &bootstrap.pattern.lower, &bootstrap.pattern.upper]
        .map(|table| order.sort_rows(table));
    let mut table = add_interval_columns(
        order.create_table(tr!("Loadings with 95% intervals.")),
        &estimates,
        &lower,
        &upper,
    );
    for (row, &factor) in table.rows.iter_mut().zip(&order.primary_factors) {
        row.cells = row
            .cells
            .drain(..)
            .enumerate()
            .map(|(column, cell)| cell.with_salience(column == factor))
            .collect();
    }
    if pattern.columns.len() == 1 {
        return table;
    }
    table
        .with_numbers(
            tr!("Stays"),
            &order.sort_values(&bootstrap.stability),
            NumberFormat::Percent,
        )
        .with_note(tr!(
            "The last column is how often the item loads mainly on the same factor."
        ))
}
