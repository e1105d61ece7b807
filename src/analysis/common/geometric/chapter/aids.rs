//! The aids to interpretation as tables and charts: inertias, coordinates, contributions and
//! squared cosines.

use crate::analysis::common::axes::{describe_axis, format_axis_heading};
use crate::analysis::common::geometric::plot_data::PlotData;
use crate::analysis::common::geometric::results::{CloudTables, InertiaTable};
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::document::figure::{BarChart, ScreePlot};
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{capitalize_first, format_decimal, format_integer, tr, translate};
use crate::numeric::sort_indices_descending;
use crate::results::{Table, build_numeric_labels, select_labels};

/// The number of axes whose aids fit the width of a page.
const AXES_PER_TABLE: usize = 3;
pub(super) const MAX_INTERPRETED_AXES: usize = 6;
const MAX_CHARTED_AXES: usize = 3;
/// A table with a column for each axis is truncated to this many.
const MAX_AXIS_COLUMNS: usize = 20;
const MAX_BARS: usize = 15;
/// The table of a larger cloud is sorted by contribution.
const MAX_UNSORTED_POINTS: usize = 150;
/// A longer table is collapsed by default.
pub const MAX_EXPANDED_ROWS: usize = 24;

/// What the points of a cloud are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PointKind {
    Row,
    Column,
    Level,
    Variable,
}

impl PointKind {
    /// The English noun.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Level => "level",
            Self::Variable => "variable",
        }
    }
}

/// The aids to interpretation of one cloud. Each table has a row for each point and a column for
/// each axis.
#[derive(Clone, Copy)]
pub struct Aids<'a> {
    kind: PointKind,
    pub coordinates: &'a Table,
    pub contributions: &'a Table,
    pub cos2: &'a Table,
    /// In percent. The report highlights the contributions above it.
    pub average_contribution: f64,
    /// The variable whose levels the points are, where their labels omit it.
    pub variable: Option<&'a str>,
}

impl<'a> Aids<'a> {
    pub fn new(
        kind: PointKind,
        coordinates: &'a Table,
        contributions: &'a Table,
        cos2: &'a Table,
        average_contribution: f64,
    ) -> Self {
        Self {
            kind,
            coordinates,
            contributions,
            cos2,
            average_contribution,
            variable: None,
        }
    }

    pub fn from_cloud(kind: PointKind, cloud: &'a CloudTables) -> Self {
        Self::new(
            kind,
            &cloud.coordinates,
            &cloud.contributions,
            &cloud.cos2,
            cloud.average_contribution,
        )
    }

    /// "the rows", "the levels of `Hair`"
    fn describe_points(&self) -> String {
        match (self.variable, self.kind) {
            (Some(variable), _) => tr!("the levels of {variable}", variable),
            (None, PointKind::Row) => tr!("the rows").to_owned(),
            (None, PointKind::Column) => tr!("the columns").to_owned(),
            (None, PointKind::Level) => tr!("the levels").to_owned(),
            (None, PointKind::Variable) => tr!("the variables").to_owned(),
        }
    }

    /// Adds the coordinates, contributions and squared cosines, in one table for every
    /// `AXES_PER_TABLE` axes.
    pub(super) fn add_tables(&self, section: &mut Section, coordinate_heading: &str) {
        let axes = Vec::from_iter(0..self.cos2.columns.len().min(MAX_INTERPRETED_AXES));
        for table_axes in axes.chunks(AXES_PER_TABLE) {
            section.push_table(self.build_table(table_axes, coordinate_heading));
        }
    }

    fn build_table(&self, axes: &[usize], coordinate_heading: &str) -> ReportTable {
        let is_sorted = self.cos2.rows.len() > MAX_UNSORTED_POINTS;
        let mut rows =
            sort_indices_descending(&self.contributions.values.select_columns(axes).row_sums());
        if !is_sorted {
            rows.sort_unstable();
        }
        let points = capitalize_first(&self.describe_points());
        let caption = match axes {
            [first, second] => tr!("{points} on axes {} and {}.", first + 1, second + 1, points),
            [first, .., last] => tr!("{points} on axes {} to {}.", first + 1, last + 1, points),
            _ => tr!("{points} on axis {}.", axes[0] + 1, points),
        };
        let row_heading = self.variable.map_or_else(
            || capitalize_first(translate(self.kind.as_str())),
            str::to_owned,
        );
        let average = self.average_contribution;
        let mut table = ReportTable::new(
            caption,
            &row_heading,
            &select_labels(&self.cos2.rows, &rows),
        );
        for &axis in axes {
            let select_values =
                |aid: &Table| Vec::from_iter(rows.iter().map(|row| aid.values[(*row, axis)]));
            let number = axis + 1;
            table = table
                .with_numbers(
                    format!("{coordinate_heading} {number}"),
                    &select_values(self.coordinates),
                    NumberFormat::Fixed(3),
                )
                .with_numbers(
                    format!("Ctr {number} (%)"),
                    &select_values(self.contributions),
                    NumberFormat::Salient(1, average),
                )
                .with_numbers(
                    format!("cos² {number}"),
                    &select_values(self.cos2),
                    NumberFormat::Fixed(2),
                );
        }
        table = table.with_note(tr!(
            "Ctr is a point's contribution to the axis, in bold above the average of {}%. cos² is \
             the quality of its representation: the share of its own inertia that the axis shows.",
            format_decimal(average, if average < 1.0 { 2 } else { 1 })
        ));
        if is_sorted {
            table.max_page_rows = MAX_UNSORTED_POINTS / 3;
            table = table.with_note(tr!("Those that contribute most come first."));
        }
        table.is_collapsed = rows.len() > MAX_EXPANDED_ROWS;
        table
    }

    /// Adds a bar chart of the largest contributions to each of the first `MAX_CHARTED_AXES` axes.
    pub(super) fn add_bar_charts(&self, section: &mut Section, plot_data: &PlotData) {
        let Self {
            coordinates,
            contributions,
            ..
        } = self;
        let short_labels = plot_data.build_short_labels();
        let get_label = |row: &usize| {
            let label = &coordinates.rows[*row];
            short_labels.get(label.as_str()).unwrap_or(label).clone()
        };
        for (axis, axis_label) in plot_data.axes.iter().enumerate().take(MAX_CHARTED_AXES) {
            let mut rows = sort_indices_descending(contributions.values.column(axis));
            rows.truncate(MAX_BARS);
            let get_signed_contribution = |row: &usize| {
                contributions.values[(*row, axis)].copysign(coordinates.values[(*row, axis)])
            };
            let title = tr!(
                "What {} contribute to {}",
                self.describe_points(),
                describe_axis(&plot_data.axes, axis)
            );
            let bars = BarChart {
                title: title.replace('`', ""),
                value_title: tr!("{}: contribution (%)", format_axis_heading(axis_label)),
                labels: rows.iter().map(get_label).collect(),
                values: rows.iter().map(get_signed_contribution).collect(),
                sign_names: [tr!("Positive side"), tr!("Negative side")].map(str::to_owned),
                reference: Some((self.average_contribution, tr!("Average").to_owned())),
            };
            let caption = if rows.len() < coordinates.rows.len() {
                tr!(
                    "{title}: the largest {} of {}.",
                    rows.len(),
                    format_integer(coordinates.rows.len()),
                    title
                )
            } else {
                format!("{title}.")
            };
            section.push_figure(
                format!("{}-contributions-{}", self.kind.as_str(), axis + 1),
                caption,
                bars.draw_picture(),
            );
        }
    }
}

/// Adds the table of inertias and, with three or more, the scree plot. `extra_percentages` are
/// further columns with their headings, which may end early. `reference` is the value and the label
/// of a line on the plot.
pub fn add_inertias(
    section: &mut Section,
    inertias: &InertiaTable,
    retained_count: usize,
    extra_percentages: &[(&str, &[f64])],
    reference: Option<(f64, String)>,
) {
    let axis_count = inertias.eigenvalues.len();
    let row_count = axis_count.min(retained_count.max(7) + 5);
    let title = tr!("The inertia of each axis");
    let mut columns: Vec<(&str, &[f64], NumberFormat)> = vec![
        (
            tr!("Inertia (eigenvalue)"),
            &inertias.eigenvalues,
            NumberFormat::Fixed(4),
        ),
        ("%", &inertias.percentages, NumberFormat::Fixed(1)),
        (
            tr!("Cumulative %"),
            &inertias.cumulative_percentages,
            NumberFormat::Fixed(1),
        ),
    ];
    columns.extend(
        extra_percentages
            .iter()
            .map(|(heading, values)| (*heading, *values, NumberFormat::Fixed(1))),
    );
    let mut table = ReportTable::new(
        format!("{title}."),
        tr!("Axis"),
        &build_numeric_labels(row_count),
    );
    table = add_nonempty_columns(table, &columns);
    table = table.with_row_groups(&Vec::from_iter(
        (0..row_count).map(|axis| usize::from(axis >= retained_count)),
    ));
    if row_count < axis_count {
        table = table.with_note(tr!(
            "`results.json` has {} in all.",
            format_integer(axis_count)
        ));
    }
    section.push_table(table);
    if axis_count > 2 {
        let scree = ScreePlot {
            title: title.to_owned(),
            value_title: tr!("Inertia").to_owned(),
            index_title: tr!("Axis").to_owned(),
            values: inertias.eigenvalues.clone(),
            reference,
            retained_count,
            ..ScreePlot::default()
        };
        let caption = tr!(
            "The inertia of each axis. Axes on a level stretch of the curve are hard to tell \
             apart, and may be noise."
        );
        section.push_figure("scree", caption, scree.draw_picture());
    }
}

/// Adds the first `MAX_AXIS_COLUMNS` columns of `by_axis`, which has one for each axis.
pub fn add_axis_columns(mut table: ReportTable, by_axis: &Table) -> ReportTable {
    for (axis, label) in by_axis.columns.iter().enumerate().take(MAX_AXIS_COLUMNS) {
        table = table.with_numbers(
            format_axis_heading(label),
            by_axis.values.column(axis),
            NumberFormat::Fixed(3),
        );
    }
    if by_axis.columns.len() > MAX_AXIS_COLUMNS {
        table = table.with_note(tr!(
            "Only the first {count} axes are shown.",
            count = MAX_AXIS_COLUMNS
        ));
    }
    table
}
