//! Converts the `toml` crate's tree to a `Node`.

use std::ops::Range;

use toml::Spanned;
use toml::de::DeValue;

use super::{Content, Entry, Node, Scalar, diagnose_typography};
use crate::diagnostic::{ErrorCode, Fault, Span};

pub fn parse_document(text: &str) -> Result<Node, Fault> {
    let table = toml::de::DeTable::parse(text).map_err(|error| {
        let span = error.span().map(convert_span);
        let help = span
            .and_then(|span| diagnose_typography(text, span.start))
            .unwrap_or_else(|| select_help(error.message()));
        Fault::new(
            ErrorCode::PlanSyntax,
            format!("this is not valid TOML: {}", error.message()),
        )
        .with_span(span)
        .with_help(help)
    })?;
    Ok(convert_node(
        &Spanned::new(0..0, DeValue::Table(table.into_inner())),
        text,
    ))
}

fn select_help(message: &str) -> &'static str {
    if message.contains("duplicate") {
        "give each key once; an analysis starts with `[[analysis]]` and a step with `[[prepare]]`, \
         in double brackets"
    } else if message.contains("dotted key") {
        "no key has a dot: lavaan's `group.equal` is `group_equal`, and `group.partial` is `partial`"
    } else if message.contains("escape") || message.contains("unicode") {
        "write a path with forward slashes, as in \"data/survey.csv\", or put it in single quotes"
    } else {
        "a line reads `key = \"text\"`, `key = 3` or `key = [\"a\", \"b\"]`; check its quotes, \
         commas and brackets"
    }
}

fn convert_span(range: Range<usize>) -> Span {
    Span {
        start: range.start,
        end: range.end,
    }
}

fn convert_node(value: &Spanned<DeValue>, text: &str) -> Node {
    let get_source_text = || text[value.span()].to_owned();
    let build_scalar = |text, number, boolean| {
        Content::Scalar(Scalar {
            text,
            number,
            boolean,
            source: get_source_text().into(),
        })
    };
    let content = match value.get_ref() {
        DeValue::String(string) => build_scalar(string.to_string(), None, None),
        DeValue::Integer(integer) => {
            let number = i128::from_str_radix(integer.as_str(), integer.radix()).ok();
            build_scalar(
                number.map_or_else(get_source_text, |number| number.to_string()),
                number.map(|number| number as f64),
                None,
            )
        }
        DeValue::Float(float) => build_scalar(get_source_text(), float.as_str().parse().ok(), None),
        DeValue::Boolean(boolean) => build_scalar(get_source_text(), None, Some(*boolean)),
        DeValue::Datetime(_) => build_scalar(get_source_text(), None, None),
        DeValue::Array(items) => {
            Content::List(items.iter().map(|item| convert_node(item, text)).collect())
        }
        DeValue::Table(table) => {
            let convert_entry = |(key, value): (&Spanned<toml::de::DeString>, _)| Entry {
                key: key.get_ref().to_string(),
                key_span: convert_span(key.span()),
                value: convert_node(value, text),
            };
            Content::Table(table.iter().map(convert_entry).collect())
        }
    };
    Node {
        span: convert_span(value.span()),
        content,
    }
}
