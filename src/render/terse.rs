//! Renders the lists and tables of a few sections for a terminal or a pull request, with no
//! template.

use crate::document::{Block, ReportTable, Section};

pub fn render_text(sections: &[Section]) -> String {
    render_sections(sections, ["", ""], "  ", render_text_table)
}

pub fn render_markdown(sections: &[Section]) -> String {
    render_sections(sections, ["## ", "### "], "- ", render_markdown_table)
}

/// `heading_prefixes` are for the first section and for the others.
fn render_sections(
    sections: &[Section],
    heading_prefixes: [&str; 2],
    item_prefix: &str,
    render_table: fn(&ReportTable) -> String,
) -> String {
    let mut parts = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        parts.push(format!(
            "{}{}\n",
            heading_prefixes[index.min(1)],
            section.title
        ));
        for block in &section.blocks {
            match block {
                Block::List(items) if !items.is_empty() => {
                    parts.push(
                        items
                            .iter()
                            .map(|item| format!("{item_prefix}{item}\n"))
                            .collect(),
                    );
                }
                Block::Table(table) if !table.rows.is_empty() => parts.push(render_table(table)),
                _ => {}
            }
        }
    }
    parts.join("\n")
}

/// The headings, and then the text of each row.
fn list_text_rows(table: &ReportTable) -> Vec<Vec<&str>> {
    let mut rows = vec![Vec::from_iter(table.headings.iter().map(String::as_str))];
    for row in &table.rows {
        rows.push(
            [row.label.as_str()]
                .into_iter()
                .chain(row.cells.iter().map(|cell| cell.text.as_str()))
                .collect(),
        );
    }
    rows
}

fn render_text_table(table: &ReportTable) -> String {
    let rows = list_text_rows(table);
    let mut text = String::new();
    for row in &rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let width = rows
                .iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0);
            line += &if table.is_text_column(column) {
                format!("  {cell:<width$}")
            } else {
                format!("  {cell:>width$}")
            };
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

fn render_markdown_table(table: &ReportTable) -> String {
    let mut lines = Vec::new();
    for row in list_text_rows(table) {
        let cells = Vec::from_iter(row.iter().map(|cell| cell.replace('|', "\\|")));
        lines.push(format!("| {} |\n", cells.join(" | ")));
    }
    let alignments = (0..table.headings.len()).map(|column| {
        if table.is_text_column(column) {
            "---|"
        } else {
            "--:|"
        }
    });
    lines.insert(1, format!("|{}\n", String::from_iter(alignments)));
    lines.concat()
}
