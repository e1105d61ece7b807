//! Finds the cause of a syntax error in a plan that mixes TOML and YAML.

use super::{Syntax, toml, yaml};
use crate::diagnostic::{ErrorCode, Fault, Span};

/// The YAML parser reports a key without `: ` only once it has read the following line.
const MAX_YAML_LINES: usize = 3;

/// Replaces the help of `fault` if `text`, or the line at the error, is in the other syntax.
pub fn refine_error(syntax: Syntax, text: &str, fault: Fault) -> Fault {
    let (other_document, other_name, max_lines) = match syntax {
        Syntax::Toml => (yaml::parse_document(text), "YAML", 1),
        Syntax::Yaml => (toml::parse_document(text), "TOML", MAX_YAML_LINES),
    };
    if other_document.is_ok_and(|document| document.get("data").is_some()) {
        let extension = other_name.to_lowercase();
        return fault.with_help(format!(
            "the plan is written in {other_name}: change the file's extension to `.{extension}`"
        ));
    }
    let Some(error_span) = fault.span.filter(|_| fault.code == ErrorCode::PlanSyntax) else {
        return fault;
    };
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        if start <= error_span.start && !content.is_empty() && !content.starts_with('#') {
            let content_start = start + line.len() - line.trim_start().len();
            lines.push((
                content,
                Span {
                    start: content_start,
                    end: content_start + content.len(),
                },
            ));
        }
        start += line.len();
    }
    match lines
        .iter()
        .rev()
        .take(max_lines)
        .find_map(|(line, span)| Some((correct_line(syntax, line)?, *span)))
    {
        Some((line, span)) => Fault {
            span: Some(span),
            ..fault
        }
        .with_help(format!("write this line as `{line}`")),
        None => fault,
    }
}

/// Returns `line` in `syntax`, if it has a key and a value with the wrong separator between them.
fn correct_line(syntax: Syntax, line: &str) -> Option<String> {
    let (dash, entry) = line
        .strip_prefix("- ")
        .filter(|_| syntax == Syntax::Yaml)
        .map_or(("", line), |rest| ("- ", rest));
    let (key, rest) = entry.split_at(
        entry
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|index| *index > 0)?,
    );
    let value = match (syntax, rest.trim_start().split_at_checked(1)?) {
        (Syntax::Toml, (":", value)) | (Syntax::Yaml, ("=", value)) => value,
        (Syntax::Yaml, (":", value)) if !value.starts_with(char::is_whitespace) => value,
        _ => return None,
    };
    let document = toml::parse_document(&format!("value = {value}"))
        .or_else(|_| yaml::parse_document(&format!("value: {value}")))
        .ok()?;
    let value = document.get("value")?.to_json();
    (!value.is_null()).then(|| format!("{dash}{}", syntax.format_entry(key, &value)))
}
