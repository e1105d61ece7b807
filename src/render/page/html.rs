//! HTML markup.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::Markup;
use super::context::HtmlTemplatePage;
use super::context_builder::build_context;
use crate::document::model::Figure;
use crate::document::table::CellStyle;
use crate::document::{Document, ReportTable};
use crate::i18n::tr;
use crate::render::layout::DecimalAlignment;
use crate::render::{inline, layout, user_markdown};

const SCRIPT: &str = include_str!("templates/report.js");

/// The widest table, in digits, that fits a portrait page at a legible font size.
const MAX_PORTRAIT_WIDTH: f64 = 125.0;

pub fn build_html_context<'a>(document: &Document, style: &'a str) -> HtmlTemplatePage<'a> {
    let button_labels = serde_json::json!({
        "copy": tr!("button|Copy"),
        "copied": tr!("Copied. Paste it into a document or a spreadsheet."),
        "selected": tr!("The table is selected. Press Ctrl+C to copy it."),
        "sort": tr!("Sort by this column"),
        "saveSvg": tr!("Save as SVG"),
        "savePng": tr!("Save as PNG"),
        "enlarge": tr!("button|Enlarge"),
    });
    let script = format!(
        "<script type=\"application/json\" id=\"words\">{button_labels}</script>\n<script \
         type=\"module\">{SCRIPT}</script>"
    );
    let policy = format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; \
         img-src data:; font-src data:; script-src 'sha256-{}'",
        BASE64_STANDARD.encode(Sha256::digest(SCRIPT))
    );
    HtmlTemplatePage {
        page: build_context(document, &Html),
        style,
        script,
        policy,
    }
}

pub struct Html;

impl Markup for Html {
    fn escape_text(&self, text: &str) -> String {
        handlebars::html_escape(text)
    }

    fn render_inline_code(&self, text: &str) -> String {
        format!("<code>{}</code>", self.escape_text(text))
    }

    fn render_code_block(&self, lines: &str) -> String {
        format!("<pre>{}</pre>", self.render_inline_code(lines))
    }

    fn render_user_markdown(&self, markdown: &str) -> String {
        user_markdown::to_html(markdown)
    }

    fn render_table(&self, table: &ReportTable) -> String {
        let get_class_attribute = |style: CellStyle| match style {
            CellStyle::Numeric => "",
            CellStyle::Strong => " class=\"strong\"",
            CellStyle::Faded => " class=\"faded\"",
            CellStyle::Text => " class=\"words\"",
        };
        // The style sheet needs these widths to keep sentences readable, and to fit a wide table on
        // paper.
        let column_widths = layout::measure_columns(table);
        let alignment = DecimalAlignment::new(table);
        let width: f64 = column_widths.iter().map(|width| width.min + 2.0).sum();
        let mut html = format!(
            "<table aria-label=\"{}\"{} style=\"--width:{width:.0}\">\n<thead><tr>",
            self.escape_text(&inline::get_first_sentence(&table.caption)),
            if width > MAX_PORTRAIT_WIDTH {
                " class=\"wide\""
            } else {
                ""
            }
        );
        for (column, heading) in table.headings.iter().enumerate() {
            let heading = self.escape_text(heading);
            html += &if heading.is_empty() {
                "<td></td>".to_owned()
            } else if table.is_text_column(column) {
                format!(
                    "<th scope=\"col\" class=\"words\" style=\"--least:{:.0}\">{heading}</th>",
                    column_widths[column].min
                )
            } else {
                format!("<th scope=\"col\">{heading}</th>")
            };
        }
        html += "</tr></thead>\n<tbody>\n";
        for row in layout::get_visible_rows(table) {
            let start_tag = if row.starts_group {
                "<tr class=\"group\">"
            } else {
                "<tr>"
            };
            html.extend([
                start_tag,
                "<th scope=\"row\">",
                &self.escape_text(&row.label),
                "</th>",
            ]);
            for (index, cell) in row.cells.iter().enumerate() {
                let padding = alignment.get_padding(index, cell);
                let padding = if padding > 0.05 {
                    format!(" style=\"--pad:{padding:.1}\"")
                } else {
                    String::new()
                };
                html.extend([
                    "<td",
                    get_class_attribute(cell.style),
                    &padding,
                    ">",
                    &self.escape_text(&cell.text),
                    "</td>",
                ]);
            }
            html += "</tr>\n";
        }
        html + "</tbody>\n</table>"
    }

    fn render_figure(&self, figure: &Figure, _: &str) -> String {
        figure.svg.clone()
    }
}
