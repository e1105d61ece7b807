//! Custom templates and style sheets.

use super::{build_efa_plan, extract_between};
use crate::efa::create_project;

#[test]
fn exported_templates_reproduce_the_report_and_are_never_overwritten() {
    let project = create_project();
    let read_pages = || {
        ["out/report.html", "out/report.md"].map(|file| {
            project
                .read(file)
                .split("[report]")
                .next()
                .unwrap()
                .to_owned()
        })
    };
    project.run_plan(&build_efa_plan("", ""));
    let built_in = read_pages();
    let printed = project
        .build_command(&["templates", "house"])
        .assert()
        .success()
        .get_output()
        .stdout
        .clone();
    project.write(
        "house/report.css",
        project.read("house/report.css").replace('\n', "\r\n"),
    );
    project.run_plan(&build_efa_plan(
        "",
        str::from_utf8(&printed)
            .unwrap()
            .strip_prefix("[report]")
            .unwrap(),
    ));
    assert!(read_pages() == built_in);

    project
        .write("house/report.css", "mine")
        .build_command(&["templates", "house"])
        .assert()
        .code(2);
    assert_eq!(project.read("house/report.css"), "mine");
}

#[test]
fn custom_templates_are_used_and_user_text_is_escaped() {
    let project = create_project();
    project
        .write(
            "page.hbs",
            "<style>{{style}}</style>{{#each \
             summaries}}<p>{{{title}}}</p>{{/each}}{{chapters.[1].name}}",
        )
        .write(
            "notes.hbs",
            "{{#each chapters}}{{#if (eq name \"a\")}}# {{title}}{{/if}}{{/each}}",
        )
        .write("own.css", "p { color: red }")
        .write("more.css", "p { margin: 0 }");
    let keys =
        "html_template = \"page.hbs\"\nmarkdown_template = \"notes.hbs\"\nstyle = \"own.css\"";
    project.run_plan(&build_efa_plan(
        "title = \"<b>*\"",
        &format!("{keys}\nextra_style = \"more.css\""),
    ));
    assert_eq!(
        project.read("out/report.html"),
        "<style>p { color: red }\np { margin: 0 }</style><p>&lt;b&gt;*</p>a"
    );
    assert_eq!(project.read("out/report.md"), "# \\<b\\>\\*");

    project.run_plan(&build_efa_plan(
        "",
        &format!(
            "extra_style = '{}'",
            project.resolve_path("more.css").display()
        ),
    ));
    let page = project.read("out/report.html");
    let style = extract_between(&page, "<style>", "</style>")[0].trim();
    assert!(style.starts_with(":root") && style.ends_with("p { margin: 0 }"));
    assert!(!page.contains(project.resolve_path("").to_str().unwrap()));
}

#[test]
fn check_rejects_invalid_templates_and_style_sheets() {
    let project = create_project();
    let nested_template = "{{#each chapters}}{{#each sections}}{{#each blocks}}{{#if \
                           figure}}\n{{figure.titel}}\n{{/if}}{{/each}}{{/each}}{{/each}}";
    for (key, text, expected_phrase) in [
        ("html_template = \"absent\"", "", "no such file"),
        (
            "html_template = \"own\"",
            "\n {{titel}}",
            "own:2:2: there is no `titel`",
        ),
        (
            "markdown_template = \"own\"",
            nested_template,
            "own:2:1: there is no `figure.titel`",
        ),
        (
            "html_template = \"own\"",
            "{{#if title}}\n{{/each}}",
            "own:2:",
        ),
        ("html_template = \"own\"", "{{title", "not valid handlebars"),
        (
            "html_template = \"own\"",
            "{{upper title}}",
            "no helper `upper`",
        ),
        (
            "style = \"own\"",
            "p {}\n</STYLE><script>",
            "own:2 has the tag",
        ),
        ("style = \"own\"", "\0\0", "not plain text"),
        (
            "extra_style = \"own\"",
            &" ".repeat(5_000_001),
            "over 5,000,000 bytes",
        ),
        (
            "style = \"own\"\nformats = [\"docx\"]",
            "",
            "`formats` lacks `html`",
        ),
    ] {
        project
            .write("own", text)
            .write("plan.toml", build_efa_plan("", key));
        let assertion = project
            .build_command(&["check", "plan.toml"])
            .assert()
            .code(2);
        let message = String::from_utf8_lossy(&assertion.get_output().stderr);
        assert!(
            message.contains(expected_phrase) && message.contains("plan.toml:"),
            "{message}"
        );
    }
    project.write("own", "{{chapters.[9].title}}");
    project.assert_rejected(&build_efa_plan("", "html_template = \"own\""), &["own:1:1"]);
}
