//! The tables that compare solutions with different numbers of factors.

use super::{ChapterWriter, ItemOrder, wlsmv};
use crate::analysis::common::axes::SALIENT;
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::efa::results::CandidateResults;
use crate::document::{Cell, NumberFormat, ReportTable, Section};
use crate::i18n::tr;

impl ChapterWriter<'_> {
    /// Adds nothing unless there are several candidates.
    pub fn add_candidates(&self, section: &mut Section, order: Option<&ItemOrder>) {
        let Some(candidates) = self
            .results
            .candidates
            .as_ref()
            .filter(|candidates| candidates.get_labels().len() > 1)
        else {
            return;
        };
        section.push_table(tabulate_fit(candidates));
        if let Some((solution, order)) = self.results.solution.as_ref().zip(order) {
            section.push_table(tabulate_primary_factors(
                candidates,
                solution.get_factor_labels(),
                order,
            ));
        }
    }
}

fn tabulate_fit(candidates: &CandidateResults) -> ReportTable {
    let table = ReportTable::new(
        tr!("The candidate solutions."),
        tr!("Factors"),
        candidates.get_labels(),
    );
    let mut table = add_nonempty_columns(
        wlsmv::add_candidate_columns(candidates.tests.add_to(table), &candidates.wlsmv_fits),
        &[
            ("RMSR", &candidates.rmsr, NumberFormat::Fixed(3)),
            (
                tr!("% explained"),
                &candidates.common_percentages,
                NumberFormat::Fixed(1),
            ),
            (
                tr!("Weak factors"),
                &candidates.weak_factor_counts,
                NumberFormat::Count,
            ),
            (
                tr!("Heywood cases"),
                &candidates.heywood_counts,
                NumberFormat::Count,
            ),
        ],
    )
    .with_note(tr!(
        "A weak factor has fewer than three loadings of {SALIENT} or more.",
        SALIENT
    ));
    for (factors, converged) in candidates.get_labels().iter().zip(&candidates.converged) {
        if !converged {
            table = table.with_note(tr!(
                "The solution with {factors} did not converge.",
                factors
            ));
        }
    }
    table
}

/// `factors` are the labels of the retained solution.
fn tabulate_primary_factors(
    candidates: &CandidateResults,
    factors: &[String],
    order: &ItemOrder,
) -> ReportTable {
    let format_cell = |(number, &retained_factor): (f64, &usize)| {
        let factor = number as usize - 1;
        let label = factors
            .get(factor)
            .cloned()
            .unwrap_or_else(|| tr!("new {}", factor + 1 - factors.len()));
        Cell::from_formatted(label).with_salience(factor != retained_factor)
    };
    let mut table = order.create_table(tr!("Each item's main factor in each candidate solution."));
    for (column, count) in candidates.get_labels().iter().enumerate() {
        let numbers = order.sort_values(candidates.primary_factors.values.column(column));
        table = table.with_column(
            tr!("With {count}", count),
            numbers
                .into_iter()
                .zip(&order.primary_factors)
                .map(format_cell),
        );
    }
    table.with_note(tr!("A factor takes the name of the chosen solution's \
                         factor that it most resembles. Bold marks an item \
                         that moves."))
}
