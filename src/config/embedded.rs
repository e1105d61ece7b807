//! A string of a plan that is written in another language, with the location of each character.

use std::borrow::Cow;
use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};

use super::spanned::EMBEDDED;
use crate::diagnostic::Span;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "QuotedText")]
pub struct EmbeddedText {
    pub text: String,
    pub span: Option<Span>,
    /// The offset in `text` and the span in the plan of each visible character.
    characters: Vec<(usize, Span)>,
}

/// What validation produces for a schema with the annotation `EMBEDDED`.
#[derive(Deserialize)]
struct QuotedText {
    value: String,
    /// The string as the plan spells it, with its quotes, escapes and indentation.
    source: String,
    span: Span,
}

impl EmbeddedText {
    /// The span in the plan of the bytes `range` of `text`. `None` if `text` is not from a plan.
    pub fn locate(&self, range: Range<usize>) -> Option<Span> {
        let count_before = |offset| {
            self.characters
                .partition_point(|(start, _)| *start < offset)
        };
        let characters = self
            .characters
            .get(count_before(range.start)..count_before(range.end))?;
        Some(Span {
            start: characters.first()?.1.start,
            end: characters.last()?.1.end,
        })
    }
}

#[cfg(test)]
impl From<&str> for EmbeddedText {
    fn from(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            ..Self::default()
        }
    }
}

impl From<QuotedText> for EmbeddedText {
    /// The visible characters of `value` are a subsequence of those of `source` in every style of
    /// string, so one alignment serves TOML and YAML.
    fn from(
        QuotedText {
            value,
            source,
            span,
        }: QuotedText,
    ) -> Self {
        let has_escapes = source.starts_with('"') && source.contains('\\');
        // The first line of a YAML block scalar is its header, which can have a comment.
        let header_length = if source.starts_with(['|', '>']) {
            source.find('\n').unwrap_or(0)
        } else {
            0
        };
        let mut units = decode_source(&source, has_escapes)
            .skip_while(|(_, range)| range.start < header_length);
        let mut embedded = Self {
            span: Some(span),
            ..Self::default()
        };
        for character in value.chars() {
            if character.is_whitespace() || character.is_control() {
                embedded.text.push(character);
                continue;
            }
            let mut follows_line_break = false;
            let unit = units.find(|(decoded, _)| {
                follows_line_break |= *decoded == '\n' && !has_escapes;
                *decoded == character
            });
            // YAML folds a line break into a space, which would extend a comment over the next line.
            let indentation = &embedded.text[embedded.text.trim_end().len()..];
            if follows_line_break && !indentation.is_empty() && !indentation.contains('\n') {
                embedded.text.pop();
                embedded.text.push('\n');
            }
            let location = unit.map_or(span, |(_, range)| Span {
                start: span.start + range.start,
                end: span.start + range.end,
            });
            embedded.characters.push((embedded.text.len(), location));
            embedded.text.push(character);
        }
        embedded
    }
}

/// Each character or escape sequence of `source`, decoded, with its byte range. An escape of an
/// invisible character is decoded as a space.
fn decode_source(source: &str, has_escapes: bool) -> impl Iterator<Item = (char, Range<usize>)> {
    let mut characters = source.char_indices();
    std::iter::from_fn(move || {
        let (start, mut decoded) = characters.next()?;
        if has_escapes && decoded == '\\' {
            let decode_hexadecimal = |characters: &mut std::str::CharIndices, length| {
                let digits = String::from_iter(characters.take(length).map(|(_, digit)| digit));
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
            };
            decoded = match characters.next()?.1 {
                'x' => decode_hexadecimal(&mut characters, 2)?,
                'u' => decode_hexadecimal(&mut characters, 4)?,
                'U' => decode_hexadecimal(&mut characters, 8)?,
                escaped @ ('"' | '\\' | '/') => escaped,
                _ => ' ',
            };
        }
        Some((decoded, start..characters.offset()))
    })
}

impl Serialize for EmbeddedText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text.replace("\r\n", "\n").serialize(serializer)
    }
}

impl JsonSchema for EmbeddedText {
    fn schema_name() -> Cow<'static, str> {
        "EmbeddedText".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", EMBEDDED: true })
    }
}
