//! Every format escapes user text and omits respondent ids.

use std::collections::BTreeSet;

use super::{
    ALL_FORMATS, build_efa_plan, extract_between, read_sheets, read_xml_parts,
    render_markdown_report,
};
use crate::efa::{create_project, format_csv, format_efa_plan, simulate_ratings};
use crate::output::read_directory_files;
use crate::support::Project;

const COLUMNS: [&str; 6] = [
    "<script>x</script>",
    "a|b",
    "*c*",
    "[d](e)",
    "{{f}}",
    "=1+1",
];

fn run_plan_with_markup() -> Project {
    let project = Project::with_files(&[]);
    let format_line = |(number, row)| format!("=secret{number},{}", &format_csv("", &[row])[1..]);
    let lines: String = simulate_ratings(1, 60, 6, 2, 0.8)
        .into_iter()
        .enumerate()
        .map(format_line)
        .collect();
    project.write("data.csv", format!("id,{}\n{lines}", COLUMNS.join(",")));
    let keys = r#"title = "1. <img src=x onerror=y>"
        text = "*Mine* <script>z</script> [click](javascript:z) ![far](http://example.org/p.png)\n\n```"
        active = ["*"]
        factors = 2
        names = { "=cmd|<b>" = ["a|b"] }
        save_scores = true"#;
    let data = r#"title = "</title><iframe>\u0001\uFFFF{}"
        [data]
        path = "data.csv"
        id = "id"
        labels = { "a|b" = "<r><t>&</t></r>", "*c*" = "@SUM(1, \"2\")\uFFFF" }"#;
    project.run_plan(&format_efa_plan(
        data,
        &format!("{keys}\n[report]\n{ALL_FORMATS}"),
    ));
    project
}

#[test]
fn escapes_user_text_and_writes_ids_only_to_score_files() {
    let project = run_plan_with_markup();
    let html = project.read("out/report.html");
    assert_eq!(html.matches("<script").count(), 2);
    for page in [
        html.split("<script type").next().unwrap(),
        &render_markdown_report(&project),
    ] {
        let tags: BTreeSet<&str> = page
            .split('<')
            .filter_map(|tag| tag.split([' ', '>']).next())
            .collect();
        assert!(
            ["script", "iframe", "r"]
                .iter()
                .all(|tag| !tags.contains(tag)),
            "{tags:?}"
        );
        assert!(
            extract_between(page, "<img src=", ">")
                .iter()
                .all(|source| source.starts_with("\"figures/"))
        );
        let mut links = extract_between(page, "<a href=\"", "\"")
            .into_iter()
            .filter(|link| !link.starts_with('#'));
        assert!(links.all(|link| link == "http://example.org/p.png"));
        assert!(
            [
                "<em>Mine</em>",
                ">a|b</t",
                ">*c*</t",
                ">[d](e)</t",
                ">{{f}}</t"
            ]
            .iter()
            .all(|t| page.contains(t))
        );
        assert!(page.contains("Appendix</h2>") && !page.contains("<ol>\n<li>&lt;img"));
    }
    assert!(
        !project
            .read("out/figures/a_loadings.svg")
            .contains("<script")
    );

    let docx_parts = read_xml_parts(&project.resolve_path("out/report.docx"));
    assert!(docx_parts["word/document.xml"].contains(">&lt;script&gt;x&lt;/script&gt;</w:t>"));
    assert!(!docx_parts["word/_rels/document.xml.rels"].contains("javascript"));

    let cells: BTreeSet<String> = read_sheets(&project)
        .iter()
        .flat_map(|(_, rows)| rows.concat())
        .map(|cell| cell.to_string())
        .collect();
    assert!(
        COLUMNS
            .iter()
            .chain(&["=cmd|<b>", "<r><t>&</t></r>"])
            .all(|text| cells.contains(*text))
    );

    let files = read_directory_files(&project.resolve_path("out"))
        .into_iter()
        .map(|(name, bytes)| (name, String::from_utf8(bytes)));
    let texts = Vec::from_iter(files.filter_map(|(name, text)| Some((name, text.ok()?))));
    for (name, text) in texts.iter().filter(|(name, _)| name.ends_with(".csv")) {
        assert!(
            ["\n=", ",=", "\"=", ",@", "\"@"]
                .iter()
                .all(|formula| !text.contains(formula)),
            "{name}"
        );
    }
    assert!(
        project
            .read("out/tables/a.pattern.csv")
            .contains("\n'=1+1,")
    );
    assert!(
        texts
            .iter()
            .any(|(_, text)| text.contains(",\"'@SUM(1, \"\"2\"\")"))
    );

    let parts = texts
        .into_iter()
        .chain(docx_parts)
        .chain(read_xml_parts(&project.resolve_path("out/tables.xlsx")));
    let files_with_ids: Vec<String> = parts
        .filter(|(_, text)| text.contains("secret"))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(files_with_ids, ["scores/a.csv"]);
    assert!(project.read("out/scores/a.csv").contains("\n'=secret0,"));
}

#[test]
fn link_definitions_do_not_apply_to_other_chapters() {
    let project = create_project();
    let second = "[[analysis]]\nname = \"b\"\nkind = \"pca\"\nactive = [\"N*\"]\nfactors = 1";
    project.run_plan(&build_efa_plan(
        &format!("text = \"![far]\"\n{second}\ntext = \"[far]: http://example.org/p.png\""),
        "",
    ));
    assert!(!render_markdown_report(&project).contains("src=\"http"));
}
