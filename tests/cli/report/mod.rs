//! The report's formats, and custom templates. The tests that need a browser are in
//! `tests/browser`.

mod pages;
mod safety;
mod spreadsheets;
mod templates;
mod word;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use calamine::{Data, Reader, Xlsx};
use resvg::usvg::roxmltree;

use crate::efa::{BFI, create_project, format_efa_plan};
use crate::output::read_directory_files;
use crate::support::Project;

const KEYS: &str =
    "active = [\"A*\", \"C*\"]\nfactors = 2\nsupplementary = { categorical = [\"gender\"] }";
const ALL_FORMATS: &str = "formats = [\"html\", \"markdown\", \"docx\", \"xlsx\", \"csv\"]";

/// Returns a small EFA plan, with the extra keys `analysis` and the keys `report` under `[report]`.
fn build_efa_plan(analysis: &str, report: &str) -> String {
    format_efa_plan(BFI, &format!("{KEYS}\n{analysis}\n[report]\n{report}"))
}

/// Returns the parts of a Word or Excel file, by name.
fn read_archive(path: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
    let read_part = |index| {
        let mut entry = archive.by_index(index).ok()?;
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        Some((
            entry
                .enclosed_name()
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/"),
            bytes,
        ))
    };
    (0..).map_while(read_part).collect()
}

/// Returns the XML parts, and asserts that each is well-formed.
fn read_xml_parts(path: &Path) -> BTreeMap<String, String> {
    let parts = read_archive(path)
        .into_iter()
        .filter(|(name, _)| !name.ends_with(".png"));
    let parts: BTreeMap<_, _> = parts
        .map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap()))
        .collect();
    for (name, xml) in &parts {
        assert_eq!(roxmltree::Document::parse(xml).err(), None, "{name}");
    }
    parts
}

/// Returns each sheet's name and rows as calamine reads them, and asserts that none has a formula.
fn read_sheets(project: &Project) -> Vec<(String, Vec<Vec<Data>>)> {
    let mut workbook: Xlsx<_> =
        calamine::open_workbook(project.resolve_path("out/tables.xlsx")).unwrap();
    let names = workbook.sheet_names();
    let read_sheet = |name: String| {
        assert!(
            workbook.worksheet_formula(&name).unwrap().is_empty(),
            "{name}"
        );
        let rows = workbook
            .worksheet_range(&name)
            .unwrap()
            .rows()
            .map(<[Data]>::to_vec)
            .collect();
        (name, rows)
    };
    names.into_iter().map(read_sheet).collect()
}

/// Converts `report.md` to HTML.
fn render_markdown_report(project: &Project) -> String {
    use pulldown_cmark::{Options, Parser, html};
    let markdown = project.read("out/report.md");
    let mut page = String::new();
    html::push_html(
        &mut page,
        Parser::new_ext(
            &markdown,
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
        ),
    );
    page
}

/// Returns the text between each `start` and the next `end`.
fn extract_between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start)
        .skip(1)
        .map(|rest| rest.split(end).next().unwrap())
        .collect()
}

#[test]
fn formats_are_independent_of_thread_count_and_removed_when_deselected() {
    let (first, second) = (create_project(), create_project());
    for (project, threads) in [(&first, "1"), (&second, "3")] {
        project.write("plan.toml", build_efa_plan("", ALL_FORMATS));
        project
            .build_command(&["run", "plan.toml", "--out", "out", "--threads", threads])
            .assert()
            .success();
    }
    let files = read_directory_files(&first.resolve_path("out"));
    assert!(
        ["report.docx", "tables.xlsx", "tables/table-01.csv"]
            .iter()
            .all(|file| files.contains_key(*file))
    );
    assert!(files == read_directory_files(&second.resolve_path("out")));
    assert!(
        read_xml_parts(&first.resolve_path("out/tables.xlsx"))["docProps/core.xml"]
            .contains(">2000-01-01T")
    );

    first
        .write("out/tables/mine.csv", "")
        .run_plan(&build_efa_plan("", "formats = [\"html\"]"));
    let remaining_files =
        Vec::from_iter(read_directory_files(&first.resolve_path("out")).into_keys());
    assert_eq!(
        remaining_files,
        ["report.html", "results.json", "tables/mine.csv"]
    );
}
