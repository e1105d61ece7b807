//! HTML and Markdown.

use super::{build_efa_plan, extract_between, render_markdown_report};
use crate::efa::{create_project, format_csv, format_efa_plan, simulate_ratings};
use crate::support::Project;

#[test]
fn report_opens_with_findings_and_then_warnings_by_severity() {
    let project = Project::with_files(&[]);
    project.write(
        "data.csv",
        format_csv("a,b,c,d,e,f", &simulate_ratings(1, 200, 6, 2, 0.0)),
    );
    let noise = format_efa_plan(
        "[data]\npath = \"data.csv\"",
        "active = [\"*\"]\nfactors = 1\nmethod = \"pc\"",
    );
    project.run_plan(&(noise + "\n[[analysis]]\nname = \"b\"\nkind = \"efa\"\nactive = [\"*\"]"));

    let page = project.read("out/report.html");
    let opening = extract_between(&page, "<main>", "<nav")[0];
    assert_eq!(
        extract_between(opening, "<h2>", "</h2>"),
        ["Findings", "What needs attention"]
    );
    assert_eq!(extract_between(opening, "<dt>", "</dt>").len(), 2);
    let get_rank = |severity: &&str| {
        ["grave", "caution", "note"]
            .iter()
            .position(|name| name == severity)
            .unwrap()
    };
    let ranks: Vec<usize> = extract_between(opening, "class=\"warning ", "\"")
        .iter()
        .map(get_rank)
        .collect();
    assert!(
        ranks.is_sorted() && ranks[0] == 0 && ranks[0] < ranks[ranks.len() - 1],
        "{ranks:?}"
    );
}

#[test]
fn html_and_markdown_number_tables_and_figures_identically() {
    let project = create_project();
    project.run_plan(&build_efa_plan("", ""));
    let (html, markdown) = (
        project.read("out/report.html"),
        render_markdown_report(&project),
    );
    for (label, in_html, in_markdown) in [("Table", "<table", "<table"), ("Figure", "<svg", "<img")]
    {
        let numbers: Vec<String> = (1..=html.matches(in_html).count())
            .map(|number| number.to_string())
            .collect();
        assert!(numbers.len() > 2 && numbers.len() == markdown.matches(in_markdown).count());
        assert_eq!(
            extract_between(&html, &format!("<b>{label} "), "."),
            numbers
        );
        assert_eq!(
            extract_between(&markdown, &format!("<strong>{label} "), "."),
            numbers
        );
    }
    assert!(
        extract_between(&markdown, "<img src=\"", "\"")
            .iter()
            .all(|file| project.resolve_path("out").join(file).is_file())
    );
    assert!(
        extract_between(&markdown, "href=\"#", "\"")
            .iter()
            .all(|id| markdown.contains(&format!("<a id=\"{id}\">")))
    );
}

#[test]
fn template_labels_follow_the_report_language() {
    let project = create_project();
    project.run_plan(&build_efa_plan("", "language = \"pt\""));
    let (html, markdown) = (
        project.read("out/report.html"),
        project.read("out/report.md"),
    );
    assert!(
        html.contains("<html lang=\"pt-BR\">")
            && html.contains("\"Copiar\"")
            && html.contains("\"strong\">0,")
    );
    for page in [extract_between(&html, "<main>", "<script")[0], &markdown] {
        assert!(
            ["Sumário", "Tabela 1.", "Figura 1.", "Nota.", "Gerado pelo"]
                .iter()
                .all(|label| page.contains(label))
        );
        assert!(
            ["Contents", "Table 1", "Figure 1", "Note.", "Written"]
                .iter()
                .all(|label| !page.contains(label))
        );
    }
}

#[test]
fn user_headings_are_nested_below_the_chapter_heading() {
    let project = create_project();
    project.run_plan(&build_efa_plan(
        "text = \"# Aim\\n\\n## Sample\\n\\nSee [this](https://example.org).\"",
        "",
    ));
    for page in [
        project.read("out/report.html"),
        render_markdown_report(&project),
    ] {
        let expected_fragments = [
            "<h3>Aim</h3>",
            "<h4>Sample</h4>",
            "<a href=\"https://example.org\">this</a>",
        ];
        assert!(
            expected_fragments
                .iter()
                .all(|fragment| page.contains(fragment))
        );
    }
}

#[test]
fn reversed_items_are_always_marked() {
    let project = crate::efa::create_project();
    let labels = "id = \"id\"\nlabels = { A1 = \"Am indifferent\", A2 = \"Inquire about others\" }";
    let data = crate::efa::BFI.replace("id = \"id\"", labels);
    project.run_plan(&crate::efa::format_efa_plan(
        &data,
        "active = [\"A1:A5\"]\nfactors = 1",
    ));
    let report = project.read("out/report.md").replace('\\', "");
    let (report, _appendix) = report.split_once("## Appendix").unwrap();
    let marked =
        ["Am indifferent (R)", "Am indifferent” (R)"].map(|text| report.matches(text).count());
    assert!(
        marked[0] > 0 && marked[0] + marked[1] == report.matches("Am indifferent").count(),
        "{report}"
    );
    assert!(report.contains("Inquire about others") && !report.contains("others (R)"));
}
