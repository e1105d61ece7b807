//! The Word file.

use resvg::tiny_skia::Pixmap;

use super::{build_efa_plan, extract_between, read_archive, read_xml_parts};
use crate::efa::{create_project, format_csv, format_efa_plan, simulate_ratings};
use crate::support::Project;

#[test]
fn matches_the_html_structure_and_defines_every_reference() {
    let project = create_project();
    let text = "text = \"\"\"# Aim\n3. **one** [link](https://example.org/?a&b)\n   - inner\n4. \
                two\n\n> quoted\n\n| x | y |\n|---|---|\n| `1` | |\n\"\"\"";
    project.run_plan(&build_efa_plan(text, "formats = [\"html\", \"docx\"]"));
    let page = project.read("out/report.html");
    let parts = read_xml_parts(&project.resolve_path("out/report.docx"));
    let body = &parts["word/document.xml"];
    let relationships = &parts["word/_rels/document.xml.rels"];
    let count_matches = |text: &str, pattern: &str| text.matches(pattern).count();
    for (in_word, in_page) in [
        ("<w:tbl>", "<table"),
        ("<w:tblHeader/>", "<thead"),
        ("<w:tr>", "<tr"),
        ("SEQ Table", "<b>Table"),
        ("SEQ Figure", "<figure"),
        ("<w:drawing>", "<svg"),
        ("\"Heading1\"", "<section class=\"chapter\""),
        ("\"Heading2\"", "<h3"),
        ("\"Faded\"", "class=\"faded\""),
    ] {
        assert!(count_matches(body, in_word) > 0);
        assert_eq!(
            count_matches(body, in_word),
            count_matches(&page, in_page),
            "{in_word}"
        );
    }
    assert_eq!(
        count_matches(body, "\"begin\""),
        count_matches(body, "\"end\"")
    );
    for (used, defined, part) in [
        ("Style w:val=\"", "w:styleId", &parts["word/styles.xml"]),
        ("w:numId w:val=\"", "w:numId", &parts["word/numbering.xml"]),
        ("w:anchor=\"", "w:name", body),
        ("r:id=\"", "Id", relationships),
        ("r:embed=\"", "Id", relationships),
    ] {
        let names = extract_between(body, used, "\"");
        assert!(
            !names.is_empty()
                && names
                    .iter()
                    .all(|name| part.contains(&format!("{defined}=\"{name}\""))),
            "{used}"
        );
    }
    assert!(relationships.contains("\"https://example.org/?a&amp;b\""));
    assert!(
        parts["word/numbering.xml"].contains("<w:startOverride w:val=\"3\"/>")
            && body.contains("\"Quote\"")
    );
}

/// Runs an EFA to a Word file. The first item is called `name`.
fn run_efa_with_item(name: &str, item_count: usize, factor_count: usize) -> Project {
    let project = Project::with_files(&[]);
    let header = (1..item_count).fold(name.to_owned(), |header, item| format!("{header},q{item}"));
    project.write(
        "data.csv",
        format_csv(
            &header,
            &simulate_ratings(1, 300, item_count, factor_count, 0.8),
        ),
    );
    let keys =
        format!("active = [\"*\"]\nfactors = {factor_count}\n[report]\nformats = [\"docx\"]");
    project.run_plan(&format_efa_plan("[data]\npath = \"data.csv\"", &keys));
    project
}

#[test]
fn renders_non_ascii_labels_and_reports_missing_glyphs() {
    let [greek, latin, unknown] =
        ["Ωλж", "Çãõ", "\u{10fffd}"].map(|name| run_efa_with_item(name, 6, 2));
    let read_first_figure = |project: &Project| {
        read_archive(&project.resolve_path("out/report.docx"))["word/media/figure1.png"].clone()
    };
    assert!(
        read_first_figure(&greek) != read_first_figure(&latin)
            && Pixmap::decode_png(&read_first_figure(&greek))
                .unwrap()
                .width()
                > 600
    );
    let has_missing_glyph_note = |project: &Project| {
        read_xml_parts(&project.resolve_path("out/report.docx"))["word/document.xml"]
            .contains("Some labels are incomplete")
    };
    assert!(
        !has_missing_glyph_note(&greek)
            && !has_missing_glyph_note(&latin)
            && has_missing_glyph_note(&unknown)
    );
}

#[test]
fn splits_a_wide_table_within_the_margins() {
    let body = &read_xml_parts(&run_efa_with_item("q0", 60, 20).resolve_path("out/report.docx"))["word/document.xml"];
    let widths = extract_between(body, "<w:tblW w:w=\"", "\"");
    assert!(body.contains("(continued)") && body.contains(">F20<"));
    assert!(
        widths
            .iter()
            .all(|width| width.parse::<u32>().unwrap() <= 9070),
        "{widths:?}"
    );
}
