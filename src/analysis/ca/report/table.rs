//! The section on the table itself: its counts, its profiles and its residuals.

use super::{CaChapter, format_test};
use crate::analysis::ca::input::SIDES;
use crate::analysis::ca::results::{CellExcess, CellTables, IndependenceTest};
use crate::analysis::common::geometric::results::PointTable;
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::diagnostic::WarningCode;
use crate::document::figure::{HeatMap, ProfileChart};
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{format_count, format_decimal, format_integer, quote_name, tr};
use crate::numeric::{Matrix, compute_max_magnitude};

/// A side with more lines gets no table and no profile chart.
const MAX_PRINTED_LINES: usize = 40;

impl CaChapter<'_> {
    pub(super) fn write_table_section(&self) -> Section {
        let results = self.results;
        let shape = results.get_shape();
        let mut section = Section::new(tr!("The table and its profiles"));
        section.push_paragraph(tr!(
            "The active table has {} and {}, with a total of {}. A row's profile is its share in \
             each column. If rows and columns were unrelated, all the profiles would be alike; \
             the total inertia, here {}, measures how far they are from that.",
            format_count(shape[0], "row"),
            format_count(shape[1], "column"),
            NumberFormat::Count.format_cell(results.common.size.n).text,
            format_decimal(results.total_inertia, 4)
        ));
        if let Some(test) = &results.test {
            section.push_paragraph(self.describe_test(test));
        }
        if let Some(cells) = &results.cells {
            let is_printable = |side: usize| {
                shape[side] <= MAX_PRINTED_LINES && shape[1 - side] <= ProfileChart::MAX_SEGMENTS
            };
            if is_printable(0) {
                section.push_table(self.tabulate_counts(cells));
            }
            for side in 0..2 {
                if is_printable(side) && !self.has_withheld_cells() {
                    self.add_profiles(&mut section, cells, side);
                }
            }
        }
        if results.total_inertia > 0.0 && !results.heat_map_residuals.values.values().is_empty() {
            self.add_residuals(&mut section);
        }
        for (side, title) in results.sides.iter().zip(&self.titles) {
            if side.points.labels.len() <= MAX_PRINTED_LINES {
                section.push_table(tabulate_points(&side.points, title));
            }
        }
        section
    }

    fn has_withheld_cells(&self) -> bool {
        self.has_warning(WarningCode::SmallLevel)
    }

    fn describe_test(&self, test: &IndependenceTest) -> String {
        let decision = if test.is_significant() {
            tr!(
                "The chi-square test rejects independence: {}.",
                format_test(test)
            )
        } else {
            tr!(
                "The chi-square test does not reject independence: {}.",
                format_test(test)
            )
        };
        let effect = tr!(
            "The root of the inertia is the effect size w = {}, of which chance alone would give \
             about {}. Cohen's (1988) rule of thumb calls 0.1 small, 0.3 medium and 0.5 large.",
            format_decimal(test.effect_size, 2),
            format_decimal(test.chance_effect_size, 2)
        );
        let mut sentences = vec![decision, effect];
        // A withheld cell may have a larger excess.
        if test.is_significant()
            && !self.has_withheld_cells()
            && let Some(CellTables {
                largest_excess: Some(excess),
                ..
            }) = &self.results.cells
        {
            sentences.push(describe_excess(excess));
        }
        sentences.join(" ")
    }

    fn tabulate_counts(&self, cells: &CellTables) -> ReportTable {
        let table = ReportTable::from_table(
            tr!("The active table."),
            &self.titles[0],
            &cells.counts,
            NumberFormat::Count,
        )
        .with_numbers(tr!("Total"), &cells.row_totals, NumberFormat::Count);
        if self.has_withheld_cells() {
            table.with_note(tr!("Some levels are withheld, to protect small ones."))
        } else {
            table
        }
    }

    /// Adds a stacked bar for each line of `side`, and one for their average profile.
    fn add_profiles(&self, section: &mut Section, cells: &CellTables, side: usize) {
        let title = [tr!("The row profiles"), tr!("The column profiles")][side];
        let bars = &self.results.sides[side].points.labels;
        let parts = &self.results.sides[1 - side].points;
        let get_share = |bar: usize, part: usize| {
            if bar == bars.len() {
                parts.masses[part]
            } else if side == 0 {
                cells.row_profiles.values[(bar, part)]
            } else {
                cells.column_profiles.values[(part, bar)]
            }
        };
        let figure = ProfileChart {
            title: title.to_owned(),
            labels: bars
                .iter()
                .cloned()
                .chain([tr!("Average profile").to_owned()])
                .collect(),
            segments: parts.labels.clone(),
            shares: Matrix::from_fn(bars.len() + 1, parts.labels.len(), get_share),
        };
        let caption = tr!(
            "{title}, in percent. Under independence, every bar would look like the average.",
            title
        );
        section.push_figure(
            format!("{}-profiles", SIDES[side].as_str()),
            caption,
            figure.draw_picture(),
        );
    }

    fn add_residuals(&self, section: &mut Section) {
        let residuals = &self.results.heat_map_residuals;
        let is_tested = self.results.test.is_some();
        let max_residual = compute_max_magnitude(residuals.values.values());
        let heat_map = HeatMap {
            title: tr!("Standardised residuals").to_owned(),
            rows: residuals.rows.clone(),
            columns: residuals.columns.clone(),
            values: &residuals.values,
            limit: if is_tested {
                max_residual.ceil().max(3.0)
            } else {
                max_residual
            },
            legend: tr!("(observed − expected) / √expected").to_owned(),
        };
        let mut caption = tr!(
            "Standardised residuals: blue cells hold more than independence would give, and \
             orange cells less."
        )
        .to_owned();
        if is_tested {
            caption += tr!(" Chance takes fewer than one cell in twenty beyond ±2.");
        }
        let cell_count = self.results.cell_count();
        let plotted_count = residuals.values.values().len();
        if self.has_withheld_cells() {
            caption += &tr!(
                " It shows {} of the {}.",
                format_integer(plotted_count),
                format_count(cell_count, "cell")
            );
        } else if plotted_count < cell_count {
            caption += &tr!(
                " These are the {} rows and {} columns with most inertia, in their order on axis \
                 1.",
                format_integer(residuals.rows.len()),
                format_integer(residuals.columns.len())
            );
        }
        section.push_figure("residuals", caption, heat_map.draw_picture());
    }
}

fn describe_excess(excess: &CellExcess) -> String {
    tr!(
        "The clearest excess is in the row {} and the column {}, which has {} where independence \
         expects {}.",
        quote_name(&excess.row),
        quote_name(&excess.column),
        NumberFormat::Count.format_cell(excess.observed).text,
        format_decimal(excess.expected, 1)
    )
}

fn tabulate_points(points: &PointTable, title: &str) -> ReportTable {
    let table = add_nonempty_columns(
        ReportTable::new(
            tr!("Masses and distances: {title}.", title),
            title,
            &points.labels,
        ),
        &[
            (tr!("Mass"), &points.masses, NumberFormat::Fixed(3)),
            (
                tr!("χ² distance to the average"),
                &points.distances,
                NumberFormat::Fixed(3),
            ),
            (tr!("Inertia"), &points.inertias, NumberFormat::Fixed(4)),
        ],
    );
    table.with_note(tr!("A point's mass is its share of the total, and its \
                         inertia is its mass times its squared distance."))
}
