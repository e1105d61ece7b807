//! The section on the reliability of each factor's scale.

use super::summary::describe_general_factor;
use super::{ChapterWriter, ItemOrder};
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::efa::results::SolutionResults;
use crate::data::options::Layout;
use crate::diagnostic::{WarningCode, WarningList};
use crate::document::{Cell, NumberFormat, ReportTable, Section};
use crate::i18n::{format_decimal, tr};

impl ChapterWriter<'_> {
    pub fn write_reliability(&self, solution: &SolutionResults, order: &ItemOrder) -> Section {
        let mut section = Section::new(tr!("Reliability"));
        section.push_paragraph(self.describe_reliability(solution));
        section.push_table(tabulate_scales(solution));
        section.push_table(tabulate_items(solution, order));
        section
    }

    fn describe_reliability(&self, solution: &SolutionResults) -> String {
        let reliability = &solution.reliability;
        let mut text = tr!(
            "Alpha and omega estimate how much of the variance of a sum of items is not error. \
             Each covers the items that load mainly on its factor, as they are keyed."
        )
        .to_owned();
        if solution.is_bifactor {
            text += tr!(
                " The general factor covers every item, and each item also counts in its main \
                 group factor."
            );
        } else if !solution.defines_scales() {
            text += tr!(
                " Unrotated factors do not sort the items into scales, so these figures mean \
                 little."
            );
        }
        if reliability
            .item_counts
            .iter()
            .any(|item_count| *item_count < 2.0)
        {
            text += tr!(" A factor with fewer than two items has neither.");
        }
        if *self.context.run.plan.data.layout == Layout::Correlation {
            text += tr!(" A correlation matrix gives the standardised alpha.");
        }
        if self.keys.correlation.is_latent() {
            text += tr!(
                " Alpha is that of the answers; omega is that of the normal variables behind them."
            );
        }
        if reliability.omega_hierarchical.is_finite() {
            text += &tr!(
                " For the sum of all standardised items, each keyed in the direction of the \
                 general factor, omega is {total}. Hierarchical omega, the part due to that \
                 factor, is {hierarchical}.",
                total = format_decimal(reliability.omega_total, 2),
                hierarchical = format_decimal(reliability.omega_hierarchical, 2)
            );
        }
        if let Some(sentence) = describe_general_factor(solution) {
            text += &format!(" {sentence}");
        }
        if self.context.warnings.has_code(WarningCode::UnreversedItem) {
            text += tr!(
                " Some items are keyed against the rest of their factor, so that factor's alpha \
                 is too low until they are reversed."
            );
        }
        if !solution.is_admissible() {
            text += tr!(
                " Omega rests on a solution that is not admissible, and should not be reported."
            );
        }
        text
    }
}

fn tabulate_scales(solution: &SolutionResults) -> ReportTable {
    let reliability = &solution.reliability;
    let table = add_nonempty_columns(
        ReportTable::new(
            tr!("Reliability by factor."),
            tr!("Factor"),
            solution.get_factor_labels(),
        ),
        &[
            (tr!("Items"), &reliability.item_counts, NumberFormat::Count),
            (tr!("Alpha"), &reliability.alphas, NumberFormat::Fixed(2)),
            (tr!("Omega"), &reliability.omegas, NumberFormat::Fixed(2)),
        ],
    );
    table.with_note(if solution.is_bifactor {
        tr!(
            "A group's omega counts the general factor as well as its own. The general factor's \
             is the omega of all items, each keyed in its direction."
        )
    } else {
        tr!(
            "Omega is worked out from the standardised loadings on that factor alone. It can fall \
             below alpha where the items load on other factors too."
        )
    })
}

fn tabulate_items(solution: &SolutionResults, order: &ItemOrder) -> ReportTable {
    let reliability = &solution.reliability;
    let factors = order
        .primary_factors
        .iter()
        .map(|&factor| Cell::from_text(&solution.get_factor_labels()[factor]));
    let table = order.add_columns(
        order
            .create_table(tr!("Each item within its factor's scale."))
            .with_column(tr!("Factor"), factors),
        &[
            (
                tr!("Item-total correlation"),
                &reliability.item_total_correlations,
                NumberFormat::Fixed(2),
            ),
            (
                tr!("Alpha without it"),
                &reliability.alphas_if_deleted,
                NumberFormat::Fixed(2),
            ),
        ],
    );
    table
        .with_note(tr!(
            "The correlation is with the sum of the factor's other items."
        ))
        .into_collapsed()
}
