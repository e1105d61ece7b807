//! GitHub-flavoured Markdown markup.

use super::Markup;
use crate::document::ReportTable;
use crate::document::model::Figure;
use crate::document::table::CellStyle;
use crate::render::{inline, layout, user_markdown};

pub struct Markdown;

impl Markup for Markdown {
    fn escape_text(&self, text: &str) -> String {
        let mut escaped = String::with_capacity(text.len());
        for (index, character) in text.char_indices() {
            let (before, after) = (&text[..index], &text[index + character.len_utf8()..]);
            let is_special = match character {
                '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '&' | '#' | '~' | '$' | '@' => {
                    true
                }
                '_' => {
                    !before.ends_with(char::is_alphanumeric)
                        || !after.starts_with(char::is_alphanumeric)
                }
                // A URL would become an autolink.
                ':' => after.starts_with("//"),
                '.' if before.ends_with("www") => true,
                // At the start of a line, these would open a list or draw a rule.
                '.' | ')' => {
                    let number = before.trim_start();
                    after.starts_with(' ')
                        && !number.is_empty()
                        && number.bytes().all(|byte| byte.is_ascii_digit())
                }
                '-' | '+' => before.trim_start().is_empty(),
                _ => false,
            };
            if is_special {
                escaped.push('\\');
            }
            escaped.push(if character.is_control() {
                ' '
            } else {
                character
            });
        }
        escaped
    }

    fn render_inline_code(&self, text: &str) -> String {
        format!("`{}`", text.replace(char::is_control, " "))
    }

    fn render_code_block(&self, lines: &str) -> String {
        let fence = "`".repeat(3 + lines.matches('`').count());
        format!("{fence}\n{}\n{fence}", lines.trim_end())
    }

    fn render_user_markdown(&self, markdown: &str) -> String {
        user_markdown::to_markdown(markdown)
    }

    fn render_table(&self, table: &ReportTable) -> String {
        let format_row = |cells: &mut dyn Iterator<Item = String>| {
            format!("| {} |", cells.collect::<Vec<_>>().join(" | "))
        };
        let get_delimiter = |column: usize| {
            if table.is_text_column(column) {
                ":--"
            } else {
                "--:"
            }
            .to_owned()
        };
        let mut lines = vec![
            format_row(
                &mut table
                    .headings
                    .iter()
                    .map(|heading| self.escape_text(heading)),
            ),
            format_row(&mut (0..table.headings.len()).map(get_delimiter)),
        ];
        for row in layout::get_visible_rows(table) {
            let cells = row.cells.iter().map(|cell| {
                if cell.style == CellStyle::Strong {
                    format!("**{}**", self.escape_text(cell.text.trim()))
                } else {
                    self.escape_text(&cell.text)
                }
            });
            lines.push(format_row(
                &mut [self.escape_text(&row.label)].into_iter().chain(cells),
            ));
        }
        lines.join("\n")
    }

    fn render_figure(&self, figure: &Figure, stem: &str) -> String {
        format!(
            "![{}](figures/{stem}.svg)",
            self.escape_text(&inline::get_first_sentence(&figure.caption))
        )
    }
}
