//! Finds the header among the first rows of a text file or a sheet, below any titles.

use super::error::{build_empty_fault, locate_at_line};
use super::file::Field;
use super::repeated_header::HeaderRows;
use super::row_kind::DataEvidence;
use super::{Note, row_kind, survey_exports};
use crate::data::is_id_name;
use crate::data::options::{Data, Layout};
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::text::normalize_text;
use crate::i18n::{format_count, quote_name};

/// The maximum number of rows from which the header is detected.
pub const MAX_PREVIEW_ROWS: usize = 200;
/// For a wider file, the help describes `column_names` and does not list the names.
const MAX_PROPOSED_NAMES: usize = 200;

/// One of the file's first rows. It is not blank, and its cells are trimmed.
pub struct Row<'a> {
    /// From 1, as a spreadsheet counts.
    pub number: usize,
    pub line: usize,
    pub cells: Vec<&'a str>,
}

pub struct DetectedHeader {
    pub fields: Vec<Field>,
    /// The line of the column names, or else of the first data row.
    pub line: usize,
    /// The number of the first row below the header.
    pub first_row: usize,
    pub shape: RowWidths,
    pub header_rows: HeaderRows,
    pub notes: Vec<Note>,
    /// Whether a survey service wrote the file.
    pub is_from_service: bool,
}

/// The cell counts that are valid for a data row.
pub struct RowWidths {
    /// The header's cell count.
    pub header_count: usize,
    /// Other cell counts that are frequent in the first rows, because of trailing delimiters.
    frequent_counts: Vec<usize>,
    /// The number of cells up to and including the last column.
    width: usize,
    allows_fewer: bool,
    allows_any: bool,
}

impl RowWidths {
    pub fn allows_count(&self, cells: usize, is_blank_from: impl Fn(usize) -> bool) -> bool {
        let is_expected =
            self.allows_fewer || (cells >= self.width && self.frequent_counts.contains(&cells));
        self.allows_any || (is_expected && is_blank_from(self.width))
    }
}

impl<'a> Row<'a> {
    pub fn get(&self, column: usize) -> &'a str {
        self.cells.get(column).copied().unwrap_or_default()
    }

    pub fn count_filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// What the header rows say about the columns.
#[derive(Default)]
struct HeaderContents {
    names: Vec<String>,
    labels: Vec<String>,
    row_count: usize,
    notes: Vec<Note>,
    is_from_service: bool,
}

pub fn detect_header(
    rows: &[Row],
    options: &Data,
    path: &str,
    is_sheet: bool,
) -> Result<DetectedHeader, Fault> {
    let has_header = options.header_row.is_some() || options.column_names.is_empty();
    let start = match &options.header_row {
        Some(header_row) => rows
            .iter()
            .position(|row| row.number == header_row.0)
            .ok_or_else(|| {
                let fault = Fault::new(
                    ErrorCode::NoHeader,
                    format!("row {} of the file is blank, or past its end", header_row.0),
                );
                locate_at_line(
                    fault
                        .with_span(header_row.span)
                        .with_help("`header_row` is the row of column names, counted from 1"),
                    path,
                    header_row.0,
                )
            })?,
        None if rows.is_empty() => return Err(build_empty_fault(path, "is empty")),
        None if has_header => find_header_index(rows, options, path)?,
        None => 0,
    };
    let top = &rows[start];
    let HeaderContents {
        mut names,
        labels,
        row_count,
        mut notes,
        is_from_service,
    } = if has_header {
        read_header(&rows[start..], options)
    } else {
        HeaderContents::default()
    };
    let (header_rows, data) = rows[start..].split_at(row_count);
    if start > 0 {
        notes.insert(0, Note::HeaderRow(top.number));
    }
    if *options.layout == Layout::Rows {
        reject_further_headers(header_rows.first(), data, options, path)?;
    }
    if !options.column_names.is_empty() {
        check_name_count(&rows[start..], options)
            .map_err(|fault| locate_at_line(fault, path, top.line))?;
        names = normalize_cells(&options.column_names);
        notes.push(Note::NamesFromPlan);
    } else if !is_sheet && has_row_names(&names, data, *options.layout) {
        names.insert(0, String::new());
        notes.push(Note::RowNames);
    }

    let cells = names.len();
    names.resize(
        data.iter()
            .filter(|_| is_sheet)
            .map(|row| row.cells.len())
            .fold(cells, usize::max),
        String::new(),
    );
    let build_field = |(position, name): (usize, String)| {
        let label = labels
            .get(position)
            .filter(|label| !label.is_empty() && **label != name)
            .cloned();
        Field {
            name,
            label,
            index: position,
        }
    };
    let mut fields: Vec<Field> = names.into_iter().enumerate().map(build_field).collect();
    fields.retain(|field| {
        !field.name.is_empty() || data.iter().any(|row| !row.get(field.index).is_empty())
    });
    let is_frequent = |cells: &usize| {
        data.iter().filter(|row| row.cells.len() == *cells).count() > data.len() / 10
    };
    let mut frequent_counts: Vec<usize> = data.iter().map(|row| row.cells.len()).collect();
    frequent_counts.sort_unstable();
    frequent_counts.dedup();
    frequent_counts.retain(is_frequent);
    let width = fields.last().map_or(0, |field| field.index + 1);
    Ok(DetectedHeader {
        fields,
        line: top.line,
        first_row: header_rows.last().map_or(top.number, |row| row.number + 1),
        shape: RowWidths {
            header_count: cells,
            frequent_counts,
            width,
            allows_fewer: options.layout.is_matrix(),
            allows_any: is_sheet,
        },
        header_rows: HeaderRows::new(
            if options.layout.is_matrix() {
                &[]
            } else {
                header_rows
            },
            data,
        ),
        notes,
        is_from_service,
    })
}

fn normalize_cells(cells: &[impl AsRef<str>]) -> Vec<String> {
    cells
        .iter()
        .map(|cell| normalize_text(cell.as_ref()).into_owned())
        .collect()
}

/// `rows` starts at the column names.
fn read_header(rows: &[Row], options: &Data) -> HeaderContents {
    let top = &rows[0];
    let below = &rows[1..];
    let mut header = HeaderContents {
        names: normalize_cells(&top.cells),
        row_count: 1,
        ..HeaderContents::default()
    };
    if let extra_count @ 1.. = survey_exports::count_qualtrics_rows(top, below) {
        if !survey_exports::is_import_row(&below[0]) {
            header.labels = normalize_cells(&below[0].cells);
        }
        (header.row_count, header.is_from_service) = (1 + extra_count, true);
        header.notes.push(Note::Qualtrics(header.row_count));
    } else if let Some(second) = below
        .first()
        .filter(|second| survey_exports::is_survey_monkey(top, second))
    {
        header.names = survey_exports::join_survey_monkey_names(&header.names, second);
        (header.row_count, header.is_from_service) = (2, true);
        header.notes.push(Note::SurveyMonkey);
    } else if *options.layout == Layout::Rows
        && row_kind::starts_with_questions(top, below, options)
    {
        (header.labels, header.row_count) = (normalize_cells(&below[0].cells), 2);
        header.notes.push(Note::QuestionRow);
    }
    header
}

/// Returns the index of the column names. A header with many unnamed columns is as sparse as a
/// title, so the first full row is accepted only if it does not look like the data below it.
fn find_header_index(rows: &[Row], options: &Data, path: &str) -> Result<usize, Fault> {
    let index = skip_titles(rows);
    if *options.layout != Layout::Rows {
        return Ok(index);
    }
    let row = &rows[index];
    let above = &rows[..index];
    let candidates: Vec<&Row> = above
        .iter()
        .filter(|row| row.count_filled_cells() > 1)
        .collect();
    let is_adjacent = candidates
        .last()
        .is_some_and(|last| last.number + 1 == row.number);
    let contents = match row_kind::find_data_evidence(row, &rows[index + 1..], options) {
        DataEvidence::Answers if is_adjacent && candidates.len() == 1 => return Ok(index - 1),
        DataEvidence::Answers => "answers",
        DataEvidence::DistinctWords if is_adjacent => "answers",
        DataEvidence::Numbers => "numbers",
        DataEvidence::DistinctWords | DataEvidence::None => return Ok(index),
    };
    let names: Vec<String> = (1..=row.cells.len())
        .map(|column| format!("v{column}"))
        .collect();
    let mut remedy = match names.len() {
        ..=MAX_PROPOSED_NAMES => format!("`column_names = {names:?}`"),
        name_count => format!("a list of {name_count} names in `column_names`"),
    };
    if !above.is_empty() {
        remedy += &format!(
            " and `ignore_rows = {:?}`",
            extend_ignored_rows(options, above)
        );
    }
    let mut help = format!("under `data`, add {remedy} if the file has no column names, or ");
    if let Some(header) = candidates.first().copied().or(above.last()) {
        help += &format!(
            "`header_row = {0}` if they are in row {0}, or ",
            header.number
        );
    }
    help += &format!("`header_row = {0}` if row {0} does hold them", row.number);
    let message = format!(
        "row {} has {contents} where the column names should be",
        row.number
    );
    Err(locate_at_line(
        Fault::new(ErrorCode::NoHeader, message).with_help(help),
        path,
        row.line,
    ))
}

fn extend_ignored_rows(options: &Data, rows: &[Row]) -> Vec<usize> {
    let mut numbers = options.list_ignored_rows();
    numbers.extend(rows.iter().map(|row| row.number));
    numbers.sort_unstable();
    numbers
}

/// Returns the index of the first row that fills more than half of the table's width, which titles
/// and notes do not.
fn skip_titles(rows: &[Row]) -> usize {
    let filled: Vec<usize> = rows.iter().map(Row::count_filled_cells).collect();
    let max_filled = filled.iter().copied().max().unwrap_or(0);
    let full_index = filled
        .iter()
        .position(|cells| *cells == max_filled)
        .unwrap_or(0);
    // A line such as "Exported,2026" fills most of a narrow table, but a blank row follows it.
    if full_index > 0
        && rows[full_index].number > rows[full_index - 1].number + 1
        && filled[..full_index].iter().all(|cells| *cells <= 2)
    {
        return full_index;
    }
    let header = filled
        .iter()
        .position(|cells| 2 * cells > max_filled)
        .unwrap_or(0);
    if header > 0 && survey_exports::is_survey_monkey(&rows[0], &rows[1]) {
        0
    } else {
        header
    }
}

/// R's `write.table` names every column but the first, so that each row has one cell more than the
/// header.
fn has_row_names(names: &[String], data: &[Row], layout: Layout) -> bool {
    if layout.is_matrix()
        && data
            .first()
            .is_some_and(|row| !names[0].is_empty() && normalize_text(row.get(0)) == names[0])
    {
        return true;
    }
    // In a lower triangle only the last row has every cell.
    let is_triangle = data.len() == names.len()
        && data
            .iter()
            .zip(2..)
            .all(|(row, width)| row.cells.len() == width);
    if layout.is_matrix() && is_triangle {
        return true;
    }
    // A few other widths are reported later, each at its own line.
    10 * data.iter().filter(|row| row.cells.len() == names.len() + 1).count() > 9 * data.len()
        && data.iter().any(|row| row.cells.len() == names.len() + 1 && !row.get(names.len()).is_empty())
        && is_distinct(data, 0)
        // If the header starts with `id` and the ids are in the first column, a different name is
        // missing.
        && (!is_id_name(&names[0]) || is_distinct(data, 1))
}

fn is_distinct(data: &[Row], column: usize) -> bool {
    let mut cells: Vec<&str> = data.iter().map(|row| row.get(column)).collect();
    cells.sort_unstable();
    cells.is_sorted_by(|a, b| a < b)
}

/// Rejects rows of units, questions or further names at the top of `data`.
fn reject_further_headers(
    header: Option<&Row>,
    data: &[Row],
    options: &Data,
    path: &str,
) -> Result<(), Fault> {
    let headers = row_kind::find_leading_headers(header, data, options);
    let Some(first) = headers.first() else {
        return Ok(());
    };
    // `header_row` declares that the next row is data, so only conclusive evidence overrides it.
    if options.header_row.is_some() && !first.is_conclusive() {
        return Ok(());
    }
    let rows = &data[..headers.len()];
    let example = quote_name(first.get_example_word());
    let message = format!(
        "row {} has cells, such as {example}, that do not occur as answers in the rows below",
        rows[0].number
    );
    let mut help = format!(
        "under `data`, add `ignore_rows = {:?}` if it holds units or questions, or `header_row = \
         {}` if it holds the column names",
        extend_ignored_rows(options, rows),
        rows[rows.len() - 1].number
    );
    if let Some(header) = header.filter(|_| !first.is_conclusive()) {
        help += &format!(
            ", or `header_row = {}` if it is a respondent",
            header.number
        );
    }
    Err(locate_at_line(
        Fault::new(ErrorCode::AmbiguousFile, message).with_help(help),
        path,
        rows[0].line,
    ))
}

/// `column_names` must cover every cell with a value, and no more cells than the rows have.
fn check_name_count(rows: &[Row], options: &Data) -> Result<(), Fault> {
    let name_count = options.column_names.len();
    let has_matching_width = |row: &&Row| {
        row.cells
            .get(name_count..)
            .is_some_and(|rest| rest.iter().all(|cell| cell.is_empty()))
    };
    let is_too_long = |row: &&Row| row.cells.len() > name_count && !has_matching_width(row);
    // A few long lines are reported later, each at its own line.
    if rows.iter().any(|row| has_matching_width(&row))
        && 2 * rows.iter().filter(is_too_long).count() < rows.len()
    {
        return Ok(());
    }
    let row = rows.iter().find(is_too_long).unwrap_or(&rows[0]);
    let names = format_count(name_count, "name");
    let cells = format_count(row.cells.len(), "cell");
    let fault = Fault::new(
        ErrorCode::Conflict,
        format!(
            "`column_names` has {names}, but row {} has {cells}",
            row.number
        ),
    );
    Err(fault
        .with_span(options.column_names[0].span)
        .with_help("list one name for each column of the file, in order"))
}
