//! Builds WordprocessingML paragraphs and runs. Word requires properties in the order of its
//! schema.

use crate::files::xml::{EscapeSet, escape_text};
use crate::render::inline;

pub const KEEP_WITH_NEXT: &str = "<w:keepNext/>";

pub fn escape_xml(text: &str) -> String {
    escape_text(text, EscapeSet::Extended)
}

pub fn build_paragraph(style: &str, properties: &str, runs: &str) -> String {
    format!("<w:p><w:pPr><w:pStyle w:val=\"{style}\"/>{properties}</w:pPr>{runs}</w:p>\n")
}

pub fn build_run(properties: &str, text: &str) -> String {
    format!(
        "<w:r><w:rPr>{properties}</w:rPr><w:t xml:space=\"preserve\">{}</w:t></w:r>",
        escape_xml(text)
    )
}

pub fn build_plain_run(text: &str) -> String {
    build_run("", text)
}

pub fn build_styled_run(style: &str, text: &str) -> String {
    build_run(&format!("<w:rStyle w:val=\"{style}\"/>"), text)
}

/// Gives the code spans of `text` the character style `Name`.
pub fn build_prose_runs(text: &str) -> String {
    inline::split_code_spans(text)
        .map(|(span, is_code)| {
            if is_code {
                build_styled_run("Name", span)
            } else {
                build_plain_run(span)
            }
        })
        .collect()
}

pub fn build_code_block(lines: &str) -> String {
    lines
        .lines()
        .map(|line| build_paragraph("Code", "", &build_plain_run(&line.replace('\t', "    "))))
        .collect()
}

/// Returns the runs that open a field. The field's cached value and `FIELD_END` follow them.
pub fn build_field_start(instruction: &str) -> String {
    format!(
        "<w:r><w:fldChar w:fldCharType=\"begin\"/></w:r><w:r><w:instrText xml:space=\"preserve\"> \
         {instruction} </w:instrText></w:r><w:r><w:fldChar w:fldCharType=\"separate\"/></w:r>"
    )
}

pub const FIELD_END: &str = "<w:r><w:fldChar w:fldCharType=\"end\"/></w:r>";

/// Builds "Table 3. …". `number` is a field, so that Word can renumber and cross-reference it.
pub fn build_caption(properties: &str, kind: &str, number: usize, text: &str) -> String {
    let build_label = |text: &str| build_styled_run("Strong", text);
    let runs = [
        build_label(&format!("{kind} ")),
        build_field_start(&format!("SEQ {kind} \\* ARABIC \\* MERGEFORMAT")),
        build_label(&number.to_string()),
        FIELD_END.to_owned(),
        build_label(". "),
        build_prose_runs(text),
    ];
    build_paragraph("Caption", properties, &runs.concat())
}
