//! CSV files: the report's tables by number, and the stored tables by name.

use super::{Entry, Sheet};
use crate::document::{Document, ReportTable};
use crate::files::csv::{BYTE_ORDER_MARK, CsvWriter};
use crate::i18n::tr;
use crate::render::{RenderedFile, inline};
use crate::results::{Findings, Results, Table};

pub fn render_csv_files(document: &Document, results: &Results) -> Vec<RenderedFile> {
    let mut files = Vec::new();
    let mut contents = CsvWriter::default();
    contents.write_text_record([
        tr!("export|File"),
        tr!("export|Chapter"),
        tr!("export|Caption"),
        tr!("export|Notes"),
    ]);
    for (number, (chapter, table)) in (1..).zip(document.iter_tables()) {
        let file_name = format!("table-{number:02}.csv");
        let [caption, notes] =
            [&table.caption, &table.notes.join(" ")].map(|text| inline::strip_code_marks(text));
        contents.write_text_record([&file_name, &chapter.title, &caption, &notes]);
        files.push(build_file(&file_name, write_report_table(table)));
    }
    files.push(build_file("contents.csv", contents));

    // The two-part stems of these names distinguish them from the files above.
    for (analysis, findings) in &results.analyses {
        files.push(build_file(
            &format!("{analysis}.statistics.csv"),
            write_statistics(findings),
        ));
        for (key, table) in &findings.tables {
            files.push(build_file(
                &format!("{analysis}.{key}.csv"),
                write_stored_table(table),
            ));
        }
    }
    files
}

fn write_report_table(table: &ReportTable) -> CsvWriter {
    let sheet = Sheet::new(table);
    let mut writer = CsvWriter::default();
    writer.write_text_record(sheet.list_headings());
    for row in &table.rows {
        for (entry, _) in sheet.list_entries(row) {
            match entry {
                Entry::Blank => writer.write_empty(),
                Entry::Text(text) => writer.write_text(text),
                Entry::Number(number) => writer.write_significant(number.value),
            }
        }
        writer.end_record();
    }
    writer
}

fn write_statistics(findings: &Findings) -> CsvWriter {
    let mut writer = CsvWriter::default();
    writer.write_text_record(["statistic", "value"]);
    for (key, value) in &findings.statistics {
        writer.write_text(key);
        writer.write_significant(*value);
        writer.end_record();
    }
    writer
}

fn write_stored_table(table: &Table) -> CsvWriter {
    let mut writer = CsvWriter::default();
    writer.write_text("row");
    writer.write_text_record(&table.columns);
    for (row_index, label) in table.rows.iter().enumerate() {
        writer.write_text(label);
        for value in table.values.row(row_index) {
            writer.write_significant(value);
        }
        writer.end_record();
    }
    writer
}

fn build_file(file_name: &str, writer: CsvWriter) -> RenderedFile {
    let bytes = writer.into_bytes();
    let prefix = if bytes.is_ascii() {
        &[]
    } else {
        BYTE_ORDER_MARK
    };
    (format!("tables/{file_name}"), [prefix, &bytes].concat())
}
