//! The section on communalities.

use super::{ChapterWriter, ItemOrder};
use crate::analysis::efa::results::SolutionResults;
use crate::document::{NumberFormat, Section};
use crate::i18n::{format_percent, quote_name, tr};

impl ChapterWriter<'_> {
    pub fn write_communalities(&self, solution: &SolutionResults, order: &ItemOrder) -> Section {
        let mut section = Section::new(tr!("Communalities"));
        let items = &solution.items;
        let describe_item = |(item, share): (usize, f64)| {
            format!(
                "{} ({})",
                quote_name(&self.results.items[item]),
                format_percent(share)
            )
        };
        section.push_paragraph(tr!(
            "An item's communality is the part of its variance that the factors explain. The \
             rest, its uniqueness, is its own content and its error. The share explained is \
             highest for {most} and lowest for {least}.",
            most = describe_item(items.max_communality),
            least = describe_item(items.min_communality)
        ));
        let format = self.select_matrix_format();
        let table = order.add_columns(
            order.create_table(tr!("Communalities and adequacy by item.")),
            &[
                (tr!("Initial"), &items.initial_communalities, format),
                (tr!("Final"), &items.communalities, format),
                (tr!("Uniqueness"), &items.uniquenesses, format),
                (
                    tr!("Complexity"),
                    &items.complexities,
                    NumberFormat::Fixed(2),
                ),
                (
                    "KMO",
                    &self.results.matrix.item_kmos,
                    NumberFormat::Fixed(2),
                ),
            ],
        );
        section.push_table(table.with_note(tr!(
            "The initial value is what the other items explain of \
                                 it, or all of its variance for components. \
                                 Complexity is about how many factors it draws on."
        )));
        section
    }
}
