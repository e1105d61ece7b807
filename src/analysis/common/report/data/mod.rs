//! The chapter on the data: how it was read, and what each step did to it.

mod steps;

pub use steps::{describe_filters, describe_step};

use crate::config::spanned::Spanned;
use crate::data::options::{Data, Delimiter, Layout, RepeatedIds};
use crate::data::prepare::Change;
use crate::data::prepare::options::Step;
use crate::data::{FileReading, Format, Note, Reading};
use crate::diagnostic::Warning;
use crate::document::{Cell, Chapter, ChapterBody, NumberFormat, ReportTable, Section};
use crate::i18n::{format_count, format_integer, format_list, quote_name, quote_names, tr};
use crate::results::build_numeric_labels;

/// `changes` has an element for each of `steps`.
pub fn write_data_chapter(
    data: &Data,
    steps: &[Spanned<Step>],
    reading: &Reading,
    changes: &[Change],
    warnings: &[Warning],
) -> Chapter {
    let file = quote_name(&reading.files[0].file);
    let rows = format_count(reading.rows, "row");
    let mut summary = match *data.layout {
        Layout::Rows if reading.files.len() > 1 => {
            tr!(
                "{} have {rows}.",
                format_count(reading.files.len(), "file"),
                rows
            )
        }
        Layout::Rows => tr!("{file} has {rows}.", file, rows),
        Layout::Table => {
            tr!(
                "{file} is a table of {rows} and {}.",
                format_count(reading.columns - 1, "column"),
                file,
                rows
            )
        }
        Layout::Correlation => {
            tr!(
                "{file} holds the correlations of {}.",
                format_count(reading.rows, "variable"),
                file
            )
        }
        Layout::Covariance => tr!(
            "{file} holds the covariances of {}.",
            format_count(reading.rows, "variable"),
            file
        ),
    };
    let remaining_count = changes
        .last()
        .map_or(reading.screened_rows(), |change| change.rows);
    if remaining_count < reading.rows {
        summary = format!(
            "{summary} {}",
            tr!("The preparation keeps {}.", format_integer(remaining_count))
        );
    }
    let sections = vec![
        write_source(data, reading),
        write_preparation(data, steps, reading, changes),
        write_checksums(reading),
    ];
    // No analysis can have this name, so file names cannot collide.
    Chapter {
        name: "-data".to_owned(),
        title: tr!("Data").to_owned(),
        text: None,
        warnings: warnings.to_vec(),
        body: ChapterBody { summary, sections },
    }
}

pub fn describe_weighting(data: &Data) -> Vec<String> {
    let counts = data.count.iter().map(|column| {
        tr!(
            "Rows were counted by the frequencies in {}.",
            quote_name(column)
        )
    });
    counts
        .chain(
            data.weight
                .iter()
                .map(|column| tr!("Rows were weighted by {}.", quote_name(column))),
        )
        .collect()
}

pub fn describe_screening(data: &Data, reading: &Reading) -> Vec<String> {
    let [repeats, straight] = [
        reading.screened.repeated_ids,
        reading.screened.straight_lines,
    ]
    .map(|rows| format_count(rows, "row"));
    let repeats = match data.repeated_ids.as_deref() {
        Some(RepeatedIds::First) => Some(tr!(
            "Only the first row of each id was kept, which removed {repeats}.",
            repeats
        )),
        Some(RepeatedIds::Last) => Some(tr!(
            "Only the last row of each id was kept, which removed {repeats}.",
            repeats
        )),
        Some(RepeatedIds::All) | None => None,
    };
    let straight = (!data.drop_straight_lines.is_empty()).then(|| {
        let items = format_count(data.drop_straight_lines.len(), "item");
        tr!(
            "Those who gave the same answer to all {items} were excluded, which removed \
             {straight}.",
            items,
            straight
        )
    });
    repeats.into_iter().chain(straight).collect()
}

fn write_source(data: &Data, reading: &Reading) -> Section {
    let mut section = Section::new(if reading.files.len() == 1 {
        tr!("The file")
    } else {
        tr!("The files")
    });
    let mut sentences = match reading.files.as_slice() {
        [file] => describe_file(
            file,
            format_list([
                format_count(file.rows, "row"),
                format_count(reading.columns, "column"),
            ]),
        ),
        files => {
            section.push_list(
                files
                    .iter()
                    .map(|file| describe_file(file, format_count(file.rows, "row")).join(" "))
                    .collect(),
            );
            let source = data
                .source
                .iter()
                .map(|column| tr!("{} tells each row's file.", quote_name(column)));
            [tr!("The files were stacked by column name, in this order.").to_owned()]
                .into_iter()
                .chain(source)
                .collect()
        }
    };
    sentences.extend(describe_weighting(data));
    section.push_paragraph(sentences.join(" "));
    if !reading.renamed.is_empty() {
        let table = ReportTable::new(
            tr!("Renamed columns."),
            tr!("Name"),
            &reading.renamed.keys().cloned().collect::<Vec<_>>(),
        );
        section.push_table(
            table
                .with_column(
                    tr!("Header in the file"),
                    reading.renamed.values().map(Cell::from_text),
                )
                .into_collapsed(),
        );
    }
    if !reading.missing.is_empty() && !data.layout.is_matrix() {
        section.push_paragraph(tr!(
            "In the columns that the plan uses, there is no answer in {}.",
            format_count(reading.count_missing_cells(), "cell")
        ));
        let columns: Vec<String> = reading
            .missing
            .iter()
            .map(|missing| missing.column.clone())
            .collect();
        let codes = reading.missing.iter().map(|missing| missing.code.as_str());
        let codes = codes.map(|code| {
            Cell::from_text(if code.is_empty() {
                tr!("(blank)")
            } else {
                code
            })
        });
        let counts = reading
            .missing
            .iter()
            .map(|missing| NumberFormat::Count.format_cell(missing.cells as f64));
        let table = ReportTable::new(
            tr!("Missing answers, by column and code."),
            tr!("Column"),
            &columns,
        );
        section.push_table(
            table
                .with_column(tr!("Code"), codes)
                .with_column(tr!("Cells"), counts)
                .into_collapsed(),
        );
    }
    section
}

/// Sentences on how one file was read.
fn describe_file(reading: &FileReading, size: String) -> Vec<String> {
    let format = match &reading.format {
        Format::Text {
            encoding,
            delimiter,
        } => {
            let marks = match delimiter {
                Delimiter::Comma => tr!("commas"),
                Delimiter::Semicolon => tr!("semicolons"),
                Delimiter::Tab | Delimiter::TabCharacter => tr!("tabs"),
                Delimiter::Bar => tr!("bars"),
                Delimiter::Space => tr!("spaces"),
            };
            tr!("text in {encoding}, separated by {marks}", encoding, marks)
        }
        Format::Excel { sheet } => tr!("the sheet {} of an Excel workbook", quote_name(sheet)),
        Format::OpenDocument { sheet } => tr!(
            "the sheet {} of an OpenDocument spreadsheet",
            quote_name(sheet)
        ),
        Format::Spss => tr!("an SPSS file").to_owned(),
        Format::Stata => tr!("a Stata file").to_owned(),
        Format::Parquet => tr!("a Parquet file").to_owned(),
    };
    let opening = tr!(
        "{} was read as {format}, with {size}.",
        quote_name(&reading.file),
        format,
        size
    );
    let blank_rows = (reading.blank_rows > 0).then(|| {
        tr!(
            "Reading skipped {} with no value at all.",
            format_count(reading.blank_rows, "row")
        )
    });
    [opening]
        .into_iter()
        .chain(reading.notes.iter().map(describe_note))
        .chain(blank_rows)
        .collect()
}

fn describe_note(note: &Note) -> String {
    match note {
        Note::Gzip => tr!("It was packed with gzip.").to_owned(),
        Note::Zip => tr!("It was packed in a zip file.").to_owned(),
        Note::GuessedEncoding => tr!("The encoding was judged from the text; if accents look \
                                      wrong, name it with `encoding`.")
        .to_owned(),
        Note::AssumedEncoding(encoding) => tr!(
            "Its text was decoded as {encoding}, which is a guess.",
            encoding
        ),
        Note::QuestionRow => {
            tr!("The row below the column names gave the wording of the questions.").to_owned()
        }
        Note::RepeatedHeaderRows(rows) => {
            tr!(
                "Reading skipped {} in which the header is repeated.",
                format_count(*rows, "row")
            )
        }
        Note::NamesFromPlan => tr!("The column names come from the plan.").to_owned(),
        Note::PrintedMatrix(labels) => {
            let reading = tr!(
                "The matrix was read as a journal prints it: significance marks were ignored, and \
                 a dash, blank or reliability on the diagonal of correlations counts as 1."
            );
            if labels.is_empty() {
                return reading.to_owned();
            }
            format!(
                "{reading} {}",
                tr!(
                    "Rows and columns that are not variables were left out: {}.",
                    quote_names(labels)
                )
            )
        }
        Note::DecimalCommas => tr!("Its numbers have decimal commas.").to_owned(),
        Note::HeaderRow(row) => tr!(
            "The header is in row {row}; the rows above it were left out.",
            row
        ),
        Note::Qualtrics(rows) => tr!(
            "It is a Qualtrics export, with {rows} rows of header.",
            rows
        ),
        Note::SurveyMonkey => {
            tr!("It is a SurveyMonkey export, whose two rows of header were joined.").to_owned()
        }
        Note::RowNames => {
            tr!("The first column has no name in the header: it holds row names, as R writes them.")
                .to_owned()
        }
        Note::IgnoredRows(rows) => {
            tr!(
                "Rows that the plan leaves out: {}.",
                format_list(rows.iter().map(usize::to_string))
            )
        }
        Note::OtherSheets(sheets) => tr!(
            "The rest of the workbook was left out: {}.",
            quote_names(sheets)
        ),
        Note::ListColumns(columns) => {
            tr!("Columns of lists were left out: {}.", quote_names(columns))
        }
        Note::UnreadableColumns(columns) => {
            let columns = columns
                .iter()
                .map(|(column, kind)| format!("{} ({kind})", quote_name(column)));
            tr!(
                "Columns of an unsupported type were left out: {}.",
                format_list(columns)
            )
        }
        Note::UnusedWeight(column) => {
            tr!(
                "SPSS weights this file by {}. That weight was not used, since the plan names no \
                 `weight`.",
                quote_name(column)
            )
        }
    }
}

fn write_preparation(
    data: &Data,
    steps: &[Spanned<Step>],
    reading: &Reading,
    changes: &[Change],
) -> Section {
    let mut section = Section::new(tr!("Preparation"));
    for sentence in describe_screening(data, reading) {
        section.push_paragraph(sentence);
    }
    if changes.is_empty() {
        return section;
    }
    let format_counts = |get_count: fn(&Change) -> usize| {
        changes
            .iter()
            .map(move |change| NumberFormat::Count.format_cell(get_count(change) as f64))
    };
    let actions = steps
        .iter()
        .zip(changes)
        .map(|(step, change)| describe_step(step, change, data));
    let mut table = ReportTable::new(
        tr!("The steps, in order, and what each changed."),
        tr!("Step"),
        &build_numeric_labels(changes.len()),
    )
    .with_column(
        tr!("What was done"),
        actions.map(|action| Cell::from_text(action.replace('`', ""))),
    )
    .with_column(
        tr!("Cells changed"),
        format_counts(|change| change.cells_changed),
    )
    .with_column(
        tr!("Rows changed"),
        format_counts(|change| change.rows_changed),
    )
    .with_column(
        tr!("Rows removed"),
        format_counts(|change| change.rows_removed),
    )
    .with_column(tr!("Rows kept"), format_counts(|change| change.rows));
    for (change, step) in changes.iter().zip(1usize..) {
        if !change.unmatched.is_empty() {
            table = table.with_note(tr!(
                "In step {step}, {} matched 0 rows.",
                quote_names(&change.unmatched),
                step
            ));
        }
    }
    section.push_table(table);
    section
}

fn write_checksums(reading: &Reading) -> Section {
    let mut section = Section::new_appendix(tr!("Checksum"));
    section.push_paragraph(tr!("A file with the same BLAKE3 checksum, as the program \
                                `b3sum` gives it, has exactly the same contents."));
    section.push_list(
        reading
            .files
            .iter()
            .map(|file| format!("{}: `{}`", quote_name(&file.file), file.checksum))
            .collect(),
    );
    section
}
