//! The Excel workbook: a list of the report's tables, then a sheet for each. Numbers are rounded
//! only for display.

use rust_xlsxwriter::{
    Color, DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Url, Workbook,
    Worksheet, XlsxError,
};

use super::{Entry, Sheet};
use crate::diagnostic::{ErrorCode, Fault};
use crate::document::Document;
use crate::document::table::{CellNumber, CellStyle, NumberFormat, ReportTable};
use crate::files::xml::replace_non_printable;
use crate::i18n::{format_decimal, tr};
use crate::render::inline;
use crate::render::labels::Labels;
use crate::render::layout::estimate_width;

/// The caption and a blank row precede it.
const HEADING_ROW: u32 = 2;
const MAX_COLUMN_WIDTH: f64 = 70.0;

pub fn render_workbook(document: &Document) -> Result<Vec<u8>, Fault> {
    build_workbook(document).map_err(|error| {
        Fault::new(
            ErrorCode::Limit,
            format!("the report's tables do not fit in an Excel workbook: {error}"),
        )
        .with_help("replace `xlsx` with `csv` in `formats`")
    })
}

fn build_workbook(document: &Document) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let labels = Labels::for_current_locale();
    // The default, the current time, would make the bytes irreproducible.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(
        &DocProperties::new()
            .set_title(replace_non_printable(&document.title))
            .set_creation_datetime(&created),
    );

    let mut contents = Worksheet::new();
    let mut sheets = Vec::new();
    contents
        .set_name(labels.contents)?
        .set_screen_gridlines(false)
        .set_print_fit_to_pages(1, 0);
    contents.write_with_format(
        0,
        0,
        replace_non_printable(&document.title),
        &Format::new().set_bold().set_font_size(14),
    )?;
    let headings = [
        (labels.table, 12),
        (tr!("export|Chapter"), 36),
        (tr!("export|Caption"), 90),
    ];
    for (column, (heading, width)) in (0..).zip(headings) {
        contents
            .write_with_format(HEADING_ROW, column, heading, &build_heading_format())?
            .set_column_width(column, width)?;
    }
    for (number, (chapter, table)) in (1..).zip(document.iter_tables()) {
        let label = format!("{} {number}", labels.table);
        let name = format_sheet_name(number, &table.caption);
        let row = HEADING_ROW + number;
        let caption = inline::strip_code_marks(&table.caption);
        contents.write_url(
            row,
            0,
            Url::new(format!("internal:'{name}'!A1")).set_text(&label),
        )?;
        contents
            .write(row, 1, replace_non_printable(&chapter.title))?
            .write(row, 2, &caption)?;
        let mut sheet = build_worksheet(table, &format!("{label}. {caption}"))?;
        sheet.set_name(name)?;
        sheets.push(sheet);
    }
    workbook.push_worksheet(contents);
    for sheet in sheets {
        workbook.push_worksheet(sheet);
    }
    workbook.save_to_buffer()
}

/// Returns `number` and as many leading words of `caption` as fit in Excel's limit of 31 UTF-16
/// units.
fn format_sheet_name(number: u32, caption: &str) -> String {
    let mut name = number.to_string();
    for word in inline::get_first_sentence(caption).split_whitespace() {
        let word: String = word
            .chars()
            .filter(|c| c.is_alphanumeric() || "-%=".contains(*c))
            .collect();
        if name.encode_utf16().count() + 1 + word.encode_utf16().count() > 31 {
            break;
        }
        name.extend([" ", &word]);
    }
    name.trim_end().to_owned()
}

fn build_heading_format() -> Format {
    Format::new()
        .set_bold()
        .set_border_top(FormatBorder::Thin)
        .set_border_bottom(FormatBorder::Thin)
}

fn build_worksheet(table: &ReportTable, caption: &str) -> Result<Worksheet, XlsxError> {
    let mut worksheet = Worksheet::new();
    let sheet = Sheet::new(table);
    worksheet
        .set_screen_gridlines(false)
        .set_print_fit_to_pages(1, 0)
        .set_freeze_panes(HEADING_ROW + 1, 1)?;
    worksheet.write_with_format(0, 0, caption, &Format::new().set_bold())?;
    let mut widths = Vec::new();
    let table_columns = [0]
        .into_iter()
        .chain(sheet.columns.iter().map(|(index, _)| index + 1));
    for ((column, heading), index) in (0..=u16::MAX).zip(sheet.list_headings()).zip(table_columns) {
        let alignment = if table.is_text_column(index) {
            FormatAlign::Left
        } else {
            FormatAlign::Right
        };
        worksheet.write_with_format(
            HEADING_ROW,
            column,
            replace_non_printable(&heading),
            &build_heading_format().set_align(alignment),
        )?;
        widths.push(estimate_width(&heading).max(7.0));
    }
    let last_row = HEADING_ROW + table.rows.len() as u32;
    for (row, table_row) in (HEADING_ROW + 1..).zip(&table.rows) {
        let select_border = |is_drawn: bool, border: FormatBorder| {
            if is_drawn { border } else { FormatBorder::None }
        };
        let row_format = Format::new()
            .set_align(FormatAlign::Top)
            .set_border_top(select_border(table_row.starts_group, FormatBorder::Hair))
            .set_border_bottom(select_border(row == last_row, FormatBorder::Thin));
        for ((column, (entry, style)), max_width) in (0..=u16::MAX)
            .zip(sheet.list_entries(table_row))
            .zip(&mut widths)
        {
            let format = match style {
                CellStyle::Text => row_format.clone().set_text_wrap(),
                CellStyle::Numeric => row_format.clone().set_align(FormatAlign::Right),
                CellStyle::Strong => row_format.clone().set_align(FormatAlign::Right).set_bold(),
                CellStyle::Faded => row_format
                    .clone()
                    .set_align(FormatAlign::Right)
                    .set_font_color(Color::RGB(0x67_6f_7a)),
            };
            match entry {
                Entry::Blank => worksheet.write_blank(row, column, &format)?,
                Entry::Text(text) => {
                    *max_width = max_width.max(estimate_width(text));
                    // As text, a label such as "=1+1" stays itself even after an edit.
                    worksheet.write_string_with_format(
                        row,
                        column,
                        replace_non_printable(text),
                        &format.set_num_format("@"),
                    )?
                }
                Entry::Number(number) => {
                    *max_width = max_width.max(estimate_width(
                        &number.format.format_cell(number.value).text,
                    ));
                    worksheet.write_with_format(
                        row,
                        column,
                        number.value,
                        &format.set_num_format(get_format_code(number)),
                    )?
                }
            };
        }
    }
    for (column, width) in (0..).zip(widths) {
        worksheet.set_column_width(column, (width + 2.0).min(MAX_COLUMN_WIDTH).ceil())?;
    }
    for (row, note) in (last_row + 2..).zip(&table.notes) {
        worksheet.write_with_format(
            row,
            0,
            inline::strip_code_marks(note),
            &Format::new().set_italic(),
        )?;
    }
    Ok(worksheet)
}

/// Returns the Excel format code that displays a number as the report does.
fn get_format_code(CellNumber { value, format, .. }: CellNumber) -> String {
    match format {
        NumberFormat::Fixed(0) | NumberFormat::Salient(0, _) => "0".to_owned(),
        NumberFormat::Fixed(decimals) | NumberFormat::Salient(decimals, _) => {
            format!("0.{}", "0".repeat(decimals))
        }
        NumberFormat::Count if value.fract() == 0.0 => "#,##0".to_owned(),
        NumberFormat::Count => "0.0".to_owned(),
        NumberFormat::PValue => format!("[<0.001]\"< {}\";0.000", format_decimal(0.001, 3)),
        NumberFormat::Percent => "0.0%".to_owned(),
    }
}
