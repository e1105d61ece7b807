//! The section on the loadings, the explained variance and the factor correlations.

use super::{ChapterWriter, ItemOrder};
use crate::analysis::common::axes::SALIENT;
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::common::report::loadings::draw_heat_map;
use crate::analysis::common::report::questions::describe_item;
use crate::analysis::efa::results::SolutionResults;
use crate::document::diagram::MeasurementDiagram;
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{format_decimal, format_list, quote_name, tr};
use crate::numeric::compute_max_magnitude;

/// The description of a factor quotes the wording of this many items.
const MAX_WORDED_ITEMS: usize = 3;

impl ChapterWriter<'_> {
    pub fn write_loadings(&self, solution: &SolutionResults, order: &ItemOrder) -> Section {
        let mut section = Section::new(tr!("Loadings"));
        let factor_count = solution.get_factor_labels().len();
        section.push_paragraph(if solution.is_oblique() {
            tr!(
                "The factors may correlate, so a loading is an item's regression weight on one \
                 factor with the others held fixed."
            )
        } else if factor_count == 1 {
            tr!("With one factor, a standardised loading is an item's correlation with it.")
        } else {
            tr!(
                "The factors are uncorrelated, so a standardised loading is an item's correlation \
                 with a factor."
            )
        });
        if self.is_noise() || !solution.is_admissible() {
            section.push_paragraph(tr!("The loadings are shown for completeness only. They \
                                        should not be interpreted; the warnings say why."));
        } else {
            section.push_paragraph(tr!(
                "A factor means what its strongest items have in common. These are the items that \
                 load {SALIENT} or more, a rule of thumb close to that of Costello and Osborne \
                 (2005):",
                SALIENT
            ));
            section.push_list(
                (0..factor_count)
                    .map(|factor| self.describe_factor(solution, factor))
                    .collect(),
            );
        }
        section.push_table(self.tabulate_loadings(solution, order));

        let standardized = solution.get_standardized_pattern();
        section.push_figure(
            "loadings",
            tr!("The standardised loadings, in the table's order."),
            draw_heat_map(
                tr!("Loadings"),
                tr!("Loading"),
                &order.sort_rows(standardized),
                1.0,
            ),
        );
        let correlations = solution
            .is_oblique()
            .then_some(&solution.factor_correlations);
        if let Some(picture) =
            MeasurementDiagram::from_salient_loadings(standardized, correlations, SALIENT).draw()
        {
            section.push_figure(
                "path-diagram",
                tr!(
                    "The standardised loadings of {SALIENT} or more, as a path diagram.",
                    SALIENT
                ),
                picture,
            );
        }
        section.push_table(self.tabulate_variance(solution));
        if solution.is_oblique() {
            self.add_factor_correlations(&mut section, solution, order);
        }
        section
    }

    fn describe_factor(&self, solution: &SolutionResults, factor: usize) -> String {
        let loadings = solution.get_standardized_pattern();
        let name = quote_name(&loadings.columns[factor]);
        let salient_items = solution.list_salient_items(factor);
        if salient_items.is_empty() {
            return tr!("{}: no item reaches {SALIENT}.", name, SALIENT);
        }
        let describe_loading = |(rank, item): (usize, usize)| {
            let label = if rank < MAX_WORDED_ITEMS {
                describe_item(&loadings.rows[item], &self.context.dataset.labels)
            } else {
                quote_name(&loadings.rows[item])
            };
            format!(
                "{label} ({})",
                format_decimal(loadings.values[(item, factor)], 2)
            )
        };
        format!(
            "{name}: {}.",
            format_list(salient_items.into_iter().enumerate().map(describe_loading))
        )
    }

    fn tabulate_loadings(&self, solution: &SolutionResults, order: &ItemOrder) -> ReportTable {
        let fade_below = self.context.run.plan.fade_below;
        let pattern = &solution.pattern.values;
        let standardized = &solution.get_standardized_pattern().values;
        let format = NumberFormat::for_magnitude(compute_max_magnitude(pattern.values()));
        let mut table = order.create_table(if solution.rotation.is_some() {
            tr!(
                "Loadings after {} rotation.",
                self.keys.rotation.get_keyword()
            )
        } else {
            tr!("Unrotated loadings.").to_owned()
        });
        for (factor, label) in solution.get_factor_labels().iter().enumerate() {
            let format_cell = |&item: &usize| {
                format
                    .format_cell(pattern[(item, factor)])
                    .with_salience(standardized[(item, factor)].abs() >= fade_below)
            };
            table = table.with_column(label, order.indices.iter().map(format_cell));
        }
        let table = order.add_columns(
            table,
            &[(
                "h²",
                &solution.items.communalities,
                self.select_matrix_format(),
            )],
        );
        order.add_wording_column(table).with_note(tr!(
            "Items are grouped by their main factor. Standardised loadings of {fade_below} or \
             more are bold; h² is the communality.",
            fade_below
        ))
    }

    fn tabulate_variance(&self, solution: &SolutionResults) -> ReportTable {
        let variance = &solution.variance;
        add_nonempty_columns(
            ReportTable::new(
                tr!("Variance explained by each factor."),
                tr!("Factor"),
                solution.get_factor_labels(),
            ),
            &[
                (
                    tr!("Variance"),
                    &variance.variances,
                    self.select_matrix_format(),
                ),
                (
                    tr!("% of total"),
                    &variance.percentages,
                    NumberFormat::Fixed(1),
                ),
                (
                    tr!("Cumulative %"),
                    &variance.cumulative_percentages,
                    NumberFormat::Fixed(1),
                ),
                (
                    tr!("% of common"),
                    &variance.percentages_of_common,
                    NumberFormat::Fixed(1),
                ),
            ],
        )
    }

    fn add_factor_correlations(
        &self,
        section: &mut Section,
        solution: &SolutionResults,
        order: &ItemOrder,
    ) {
        let Some((pair, correlation)) = solution.find_largest_correlation() else {
            return;
        };
        let [first, second] = pair.map(|factor| quote_name(&solution.get_factor_labels()[factor]));
        section.push_paragraph(tr!(
            "The most closely related factors are {first} and {second}, which correlate {}. Near \
             0, an uncorrelated rotation would tell the same story; near ±1, two factors are \
             hardly distinct.",
            format_decimal(correlation, 2),
            first,
            second
        ));
        section.push_table(ReportTable::from_table(
            tr!("Correlations between the factors."),
            tr!("Factor"),
            &solution.factor_correlations,
            NumberFormat::Fixed(2),
        ));
        let caption = tr!("The structure matrix: how each item varies with each factor.");
        let note = tr!(
            "A large value here may come through another, correlated factor, so do not name \
             factors from this table."
        );
        section.push_table(
            order
                .tabulate_matrix(caption, &solution.structure, self.select_matrix_format())
                .with_note(note)
                .into_collapsed(),
        );
    }
}
