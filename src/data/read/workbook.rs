//! Opens Excel and OpenDocument workbooks, and chooses the sheet that holds the data.

use std::fs::File;
use std::io::{BufReader, Seek};

use calamine::{
    Data as Cell, DataRef, Ods, OdsError, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError,
    Xlsb, Xlsx, XlsxError,
};

use super::error::{ReadError, build_empty_fault, build_password_fault, catch_read_errors};
use super::file::OpenedFile;
use super::sheet::SheetBuilder;
use super::{Format, Note};
use crate::config::spanned::Name;
use crate::data::options::Data;
use crate::diagnostic::{ErrorCode, Fault, suggest_closest};
use crate::files::text::normalize_text;
use crate::i18n::{quote_alternatives, quote_name};

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Xlsx,
    Xlsb,
    Xls,
    Ods,
}

impl Container {
    pub fn from_zip_members(members: &[String]) -> Option<Self> {
        // Recent versions of LibreOffice encrypt a whole document as the member
        // `encrypted-package`.
        let markers = [
            ("workbook.xml", Self::Xlsx),
            ("workbook.bin", Self::Xlsb),
            ("content.xml", Self::Ods),
            ("encrypted-package", Self::Ods),
        ];
        let has_member = |suffix: &str| {
            members
                .iter()
                .any(|member| member.to_ascii_lowercase().ends_with(suffix))
        };
        markers
            .into_iter()
            .find(|(suffix, _)| has_member(suffix))
            .map(|(_, container)| container)
    }
}

type Workbook = Sheets<BufReader<File>>;

pub fn open_workbook(
    file: File,
    container: Container,
    file_size: u64,
    path: &str,
    options: &Data,
) -> Result<OpenedFile, Fault> {
    let build_format = |sheet| {
        if container == Container::Ods {
            Format::OpenDocument { sheet }
        } else {
            Format::Excel { sheet }
        }
    };
    let (sheet, others) =
        catch_read_errors(path, build_format(String::new()).get_description(), || {
            let mut workbook = open_container(file, container, path)?;
            let sheet_names = workbook.sheet_names();
            let candidates = match &options.sheet {
                Some(requested) => vec![find_sheet(requested, &sheet_names)?],
                None => {
                    let sheets = workbook.sheets_metadata().iter();
                    let visible = sheets.filter(|sheet| {
                        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
                    });
                    visible.map(|sheet| sheet.name.clone()).collect()
                }
            };
            let sheets = candidates
                .into_iter()
                .map(|sheet| read_sheet(&mut workbook, sheet, file_size));
            let sheet = choose_data_sheet(sheets.collect::<Result<_, _>>()?, path)?;
            let others: Vec<String> = sheet_names
                .into_iter()
                .filter(|other| *other != sheet.name)
                .collect();
            Ok((sheet, others))
        })?;
    let format = build_format(sheet.name.clone());
    let mut opened = sheet.finish().into_opened_file(format, path, options)?;
    if !others.is_empty() {
        opened.notes.push(Note::OtherSheets(others));
    }
    Ok(opened)
}

fn open_container(mut file: File, container: Container, path: &str) -> Result<Workbook, ReadError> {
    file.rewind()?;
    // An encrypted xlsx or xlsb file has the container of an xls file.
    if container == Container::Xls
        && matches!(Xlsx::new(BufReader::new(&file)), Err(XlsxError::Password))
    {
        return Err(build_password_fault(path).into());
    }
    file.rewind()?;
    let file = BufReader::new(file);
    Ok(match container {
        Container::Xlsx => Sheets::Xlsx(Xlsx::new(file)?),
        Container::Xlsb => Sheets::Xlsb(Xlsb::new(file)?),
        Container::Xls => match Xls::new(file) {
            Err(XlsError::Password) => return Err(build_password_fault(path).into()),
            workbook => Sheets::Xls(workbook?),
        },
        Container::Ods => match Ods::new(file) {
            Err(OdsError::Password) => return Err(build_password_fault(path).into()),
            workbook => Sheets::Ods(workbook?),
        },
    })
}

/// Returns the sheet whose name, or else whose number, is `requested`.
fn find_sheet(requested: &Name, sheet_names: &[String]) -> Result<String, Fault> {
    let find_by_number = || sheet_names.get(requested.parse::<usize>().ok()?.checked_sub(1)?);
    sheet_names
        .iter()
        .find(|sheet| normalize_text(sheet) == normalize_text(requested))
        .or_else(find_by_number)
        .cloned()
        .ok_or_else(|| {
            let help = suggest_closest(requested, sheet_names.iter().map(String::as_str));
            let fault = Fault::new(
                ErrorCode::UnknownSheet,
                format!("the workbook has no sheet {}", quote_name(requested)),
            )
            .with_span(requested.span);
            fault.with_help(
                help.unwrap_or_else(|| format!("choose {}", quote_alternatives(sheet_names))),
            )
        })
}

/// Returns the largest of `sheets`, if all others are small and narrow, as notes and codebooks are.
fn choose_data_sheet(mut sheets: Vec<SheetBuilder>, path: &str) -> Result<SheetBuilder, Fault> {
    let (max_cell_count, width) = sheets
        .iter()
        .map(|sheet| (sheet.cell_count, sheet.max_row_cells))
        .max()
        .unwrap_or_default();
    let is_candidate = |sheet: &SheetBuilder| {
        sheet.max_row_cells > 1
            && (2 * sheet.cell_count >= max_cell_count || 2 * sheet.max_row_cells > width)
    };
    sheets.retain(|sheet| {
        sheet.cell_count > 0 && (sheet.cell_count == max_cell_count || is_candidate(sheet))
    });
    if let [first, _, ..] = sheets.as_slice() {
        let message = format!(
            "the data could be in the sheet {}",
            quote_alternatives(sheets.iter().map(|sheet| &sheet.name))
        );
        let help = format!(
            "name one under `data`, as in `sheet = {}`",
            serde_json::json!(first.name)
        );
        return Err(Fault::new(ErrorCode::AmbiguousFile, message).with_help(help));
    }
    sheets
        .pop()
        .ok_or_else(|| build_empty_fault(path, "is empty"))
}

fn read_sheet(
    workbook: &mut Workbook,
    name: String,
    file_bytes: u64,
) -> Result<SheetBuilder, ReadError> {
    let mut sheet = SheetBuilder::new(name.clone(), file_bytes);
    if let Sheets::Xlsx(workbook) = workbook {
        // Streaming takes a tenth of the memory of a range, and an isolated distant cell takes
        // none.
        let mut cells = workbook.worksheet_cells_reader(&name)?;
        while let Some(cell) = cells.next_cell()? {
            let (row, column) = cell.get_position();
            match cell.get_value() {
                DataRef::SharedString(text) => {
                    sheet.push_text((row as usize, column as usize), text)?
                }
                value => push_cell(
                    &mut sheet,
                    (row as usize, column as usize),
                    &value.clone().into(),
                )?,
            }
        }
    } else {
        let range = workbook.worksheet_range(&name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.used_cells() {
            push_cell(
                &mut sheet,
                (top as usize + row, left as usize + column),
                cell,
            )?;
        }
    }
    Ok(sheet)
}

/// Dates, times and booleans become levels with the same text as in the other formats.
fn push_cell(
    sheet: &mut SheetBuilder,
    position: (usize, usize),
    cell: &Cell,
) -> Result<(), ReadError> {
    match cell {
        Cell::Empty => Ok(()),
        Cell::Int(number) => sheet.push_number(position, *number as f64),
        Cell::Float(number) => sheet.push_number(position, *number),
        Cell::String(text) => sheet.push_text(position, text),
        Cell::Error(error) => sheet.push_error(position, &error.to_string()),
        Cell::Bool(value) => sheet.push_text(position, if *value { "TRUE" } else { "FALSE" }),
        Cell::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            sheet.push_text(
                position,
                &format!(
                    "{:02}:{:02}:{:02}",
                    seconds / 3600,
                    seconds / 60 % 60,
                    seconds % 60
                ),
            )
        }
        Cell::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let iso = format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}");
            sheet.push_text(position, &format_timestamp(&iso))
        }
        Cell::DateTimeIso(iso) => sheet.push_text(position, &format_timestamp(iso)),
        Cell::DurationIso(iso) => sheet.push_text(position, &format_duration(iso)),
    }
}

/// `2026-03-01T09:30:00` becomes `2026-03-01 09:30:00`, and midnight is omitted.
fn format_timestamp(iso: &str) -> String {
    iso.trim_end_matches("T00:00:00").replacen('T', " ", 1)
}

/// `PT09H30M00S` becomes `09:30:00`. Other forms are returned unchanged.
fn format_duration(iso: &str) -> String {
    let parts: Vec<&str> = iso
        .strip_prefix("PT")
        .unwrap_or_default()
        .split(['H', 'M', 'S'])
        .collect();
    match parts[..] {
        [hours, minutes, seconds, ""] => format!("{hours:0>2}:{minutes:0>2}:{seconds:0>2}"),
        _ => iso.to_owned(),
    }
}
