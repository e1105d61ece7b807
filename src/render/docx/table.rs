//! Builds Word tables. A table wider than the page is split into panels, each of which repeats the
//! row labels.

use std::ops::Range;

use super::xml::{
    KEEP_WITH_NEXT, build_paragraph, build_plain_run, build_prose_runs, build_styled_run,
};
use super::{TEXT_WIDTH, xml};
use crate::document::table::{CellStyle, ReportTable};
use crate::i18n::tr;
use crate::render::labels::Labels;
use crate::render::layout;
use crate::render::layout::{ColumnWidth, DecimalAlignment};

/// In twips, for the font of the table styles.
const DIGIT_WIDTH: f64 = 104.0;
/// Both margins of a cell with some slack, in twips.
const CELL_MARGINS: f64 = 220.0;

/// A longer table may break between pages.
const MAX_UNBROKEN_ROWS: usize = 30;

pub fn build_captioned_table(table: &ReportTable, number: usize, labels: &Labels) -> String {
    let convert_to_twips = |limit: ColumnWidth| ColumnWidth {
        min: limit.min * DIGIT_WIDTH + CELL_MARGINS,
        max: limit.max * DIGIT_WIDTH + CELL_MARGINS,
    };
    let limits: Vec<ColumnWidth> = layout::measure_columns(table)
        .into_iter()
        .map(convert_to_twips)
        .collect();
    let notes = layout::format_notes(table);
    let mut xml = xml::build_caption(KEEP_WITH_NEXT, labels.table, number, &table.caption);
    for columns in split_panels(&limits) {
        if columns.start > 1 {
            let label = tr!("{} {number} (continued)", labels.table, number);
            xml += &build_paragraph(
                "Caption",
                KEEP_WITH_NEXT,
                &build_styled_run("Strong", &label),
            );
        }
        let has_note = columns.end == limits.len() && !notes.is_empty();
        xml += &build_panel(
            table,
            columns.clone(),
            &distribute_widths(&[&limits[..1], &limits[columns]].concat()),
            has_note,
        );
    }
    // Without notes, an empty paragraph separates the table from the next block.
    let note = [
        build_styled_run("Emphasis", labels.note),
        build_plain_run(" "),
        build_prose_runs(&notes),
    ]
    .concat();
    xml + &if notes.is_empty() {
        build_paragraph("TableEnd", "", "")
    } else {
        build_paragraph("TableNote", "", &note)
    }
}

/// Returns the fewest column ranges that fit the page, with balanced widths.
fn split_panels(limits: &[ColumnWidth]) -> Vec<Range<usize>> {
    let greedy_panels = split_panels_within(limits, TEXT_WIDTH);
    let mut narrower = (10..20)
        .map(|twentieths| split_panels_within(limits, TEXT_WIDTH * f64::from(twentieths) / 20.0));
    narrower
        .find(|panels| panels.len() == greedy_panels.len())
        .unwrap_or(greedy_panels)
}

/// Greedily splits the columns into ranges that fit in `max_width` beside the row labels, which are
/// column 0.
fn split_panels_within(limits: &[ColumnWidth], max_width: f64) -> Vec<Range<usize>> {
    let mut panels = Vec::new();
    let mut start = 1;
    let mut width = limits[0].min;
    for (column, limit) in limits.iter().enumerate().skip(1) {
        if column > start && width + limit.min > max_width {
            panels.push(start..column);
            (start, width) = (column, limits[0].min);
        }
        width += limit.min;
    }
    panels.push(start..limits.len());
    panels
}

/// Distributes spare width to the columns that would wrap, and then equally until the table fills
/// 60% of the page.
fn distribute_widths(limits: &[ColumnWidth]) -> Vec<f64> {
    let (min, max) = limits.iter().fold((0.0, 0.0), |(min, max), limit| {
        (min + limit.min, max + limit.max)
    });
    let fraction = if max > min {
        ((TEXT_WIDTH - min) / (max - min)).clamp(0.0, 1.0)
    } else {
        0.0
    };
    let extra = (0.6 * TEXT_WIDTH - max).max(0.0) / limits.len() as f64;
    limits
        .iter()
        .map(|limit| limit.min + fraction * (limit.max - limit.min) + extra)
        .collect()
}

fn build_panel(
    table: &ReportTable,
    columns: Range<usize>,
    widths: &[f64],
    has_note: bool,
) -> String {
    let rows = layout::get_visible_rows(table);
    let alignment = DecimalAlignment::new(table);
    let select_style = |is_text: bool| if is_text { "TableText" } else { "TableNumber" };
    let build_heading = |column: usize| {
        let runs = build_styled_run("Strong", &table.headings[column]);
        build_paragraph(
            select_style(table.is_text_column(column)),
            KEEP_WITH_NEXT,
            &runs,
        )
    };
    let mut row_xml = build_row(
        RowKind::Header,
        widths,
        [0].into_iter().chain(columns.clone()).map(build_heading),
    );
    for (index, row) in rows.iter().enumerate() {
        let keeps_with_next = if index + 1 == rows.len() {
            has_note
        } else {
            rows.len() <= MAX_UNBROKEN_ROWS || index < 2
        };
        let keep_property = if keeps_with_next { KEEP_WITH_NEXT } else { "" };
        let build_cell = |column: usize| {
            let cell = &row.cells[column - 1];
            let runs = match cell.style {
                CellStyle::Strong => build_styled_run("Strong", &cell.text),
                CellStyle::Faded => build_styled_run("Faded", &cell.text),
                CellStyle::Numeric | CellStyle::Text => build_plain_run(&cell.text),
            };
            let padding = (alignment.get_padding(column - 1, cell) * DIGIT_WIDTH) as usize;
            let indent = if padding > 0 {
                format!("<w:ind w:right=\"{padding}\"/>")
            } else {
                String::new()
            };
            build_paragraph(
                select_style(cell.style == CellStyle::Text),
                &[keep_property, &indent].concat(),
                &runs,
            )
        };
        let cells = [build_paragraph(
            "TableText",
            keep_property,
            &build_plain_run(&row.label),
        )]
        .into_iter()
        .chain(columns.clone().map(build_cell));
        row_xml += &build_row(
            if row.starts_group {
                RowKind::Ruled
            } else {
                RowKind::Plain
            },
            widths,
            cells,
        );
    }
    build_table(widths, &row_xml)
}

#[derive(Clone, Copy, PartialEq)]
pub enum RowKind {
    /// Repeated on each page.
    Header,
    /// With a rule above it.
    Ruled,
    Plain,
}

/// `cells` yields the paragraph of each cell.
pub fn build_row(kind: RowKind, widths: &[f64], cells: impl Iterator<Item = String>) -> String {
    let properties = match kind {
        RowKind::Header => {
            "<w:tcBorders><w:bottom w:val=\"single\" w:sz=\"4\"/></w:tcBorders><w:vAlign \
             w:val=\"bottom\"/>"
        }
        RowKind::Ruled => {
            "<w:tcBorders><w:top w:val=\"single\" w:sz=\"2\" w:color=\"BBBBBB\"/></w:tcBorders>"
        }
        RowKind::Plain => "",
    };
    let build_cell = |(width, text): (&f64, String)| {
        format!(
            "<w:tc><w:tcPr><w:tcW w:w=\"{width:.0}\" \
             w:type=\"dxa\"/>{properties}</w:tcPr>{text}</w:tc>"
        )
    };
    let cells: String = widths.iter().zip(cells).map(build_cell).collect();
    let repeat = if kind == RowKind::Header {
        "<w:tblHeader/>"
    } else {
        ""
    };
    format!("<w:tr><w:trPr><w:cantSplit/>{repeat}</w:trPr>{cells}</w:tr>\n")
}

pub fn build_table(widths: &[f64], row_xml: &str) -> String {
    let columns: String = widths
        .iter()
        .map(|width| format!("<w:gridCol w:w=\"{width:.0}\"/>"))
        .collect();
    format!(
        "<w:tbl><w:tblPr><w:tblStyle w:val=\"JournalTable\"/><w:tblW w:w=\"{:.0}\" \
         w:type=\"dxa\"/><w:tblLayout w:type=\"fixed\"/><w:tblLook \
         w:val=\"0620\"/></w:tblPr><w:tblGrid>{columns}</w:tblGrid>\n{row_xml}</w:tbl>\n",
        widths.iter().sum::<f64>()
    )
}
