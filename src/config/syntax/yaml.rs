//! Builds a `Node` from the events of the YAML parser.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Content, Entry, Node, Scalar, diagnose_typography};
use crate::diagnostic::{ErrorCode, Fault, Span};
use crate::i18n::{format_integer, quote_name};

/// Limits alias expansion, which can grow exponentially with the length of the plan.
const MAX_EXPANDED_BYTES: usize = 4_000_000;
const MAX_DEPTH: usize = 32;

pub fn parse_document(text: &str) -> Result<Node, Fault> {
    let byte_offsets = text.char_indices().map(|(offset, _)| offset).collect();
    let mut reader = EventReader {
        text,
        byte_offsets,
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        expanded_bytes: 0,
    };
    let mut root = None;
    loop {
        match reader.read_event()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) => match reader.read_node(event, span, 0)? {
                Node {
                    content: Content::Null,
                    ..
                } => {}
                node if root.is_none() => root = Some(node),
                _ => {
                    return Err(build_syntax_error("a second document starts here", span)
                        .with_help("remove the `---` line above it"));
                }
            },
        }
    }
    Ok(root.unwrap_or(Node {
        span: Span::default(),
        content: Content::Table(Vec::new()),
    }))
}

fn build_syntax_error(message: impl Into<String>, span: Span) -> Fault {
    Fault::new(ErrorCode::PlanSyntax, message).with_span(span)
}

struct EventReader<'a> {
    text: &'a str,
    /// The byte offset of each character, because the parser reports character indices.
    byte_offsets: Vec<usize>,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    expanded_bytes: usize,
}

impl<'a> EventReader<'a> {
    fn read_event(&mut self) -> Result<(Event<'a>, Span), Fault> {
        let event = self.parser.next_event();
        let to_byte_offset = |index: usize| {
            self.byte_offsets
                .get(index)
                .copied()
                .unwrap_or(self.text.len())
        };
        match event {
            None => Ok((Event::StreamEnd, Span::default())),
            Some(Ok((event, span))) => Ok((
                event,
                Span {
                    start: to_byte_offset(span.start.index()),
                    end: to_byte_offset(span.end.index()),
                },
            )),
            Some(Err(error)) => {
                let (start, end) = (
                    to_byte_offset(error.marker().index()),
                    to_byte_offset(error.marker().index() + 1),
                );
                let default_help = "indent with spaces, not tabs, and quote text that has `: ` or \
                                    starts with `*`, `>` or `[`";
                let help = diagnose_typography(self.text, start).unwrap_or(default_help);
                Err(build_syntax_error(
                    format!("this is not valid YAML: {}", error.info()),
                    Span { start, end },
                )
                .with_help(help))
            }
        }
    }

    fn read_node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, Fault> {
        if depth > MAX_DEPTH {
            return Err(build_syntax_error(
                format!("the plan nests more than {MAX_DEPTH} levels deep"),
                span,
            )
            .with_help("check the brackets and the indentation"));
        }
        let (content, anchor) = match event {
            Event::Alias(anchor) => return self.expand_alias(anchor, span),
            Event::Scalar(text, style, anchor, _) => {
                let source = self.text.get(span.start..span.end).unwrap_or_default();
                (parse_scalar(text.into_owned(), style, source), anchor)
            }
            Event::SequenceStart(anchor, _) => (Content::List(self.read_children(depth)?), anchor),
            Event::MappingStart(anchor, _) => (
                Content::Table(build_entries(self.read_children(depth)?)?),
                anchor,
            ),
            _ => {
                return Err(
                    build_syntax_error("the plan ends in the middle of a value", span)
                        .with_help("close its brackets"),
                );
            }
        };
        // A block mapping has an empty span, so it takes that of its first key.
        let span = match &content {
            Content::Table(entries) if span.start == span.end => {
                entries.first().map_or(span, |entry| entry.key_span)
            }
            _ => span,
        };
        let node = Node { span, content };
        if anchor > 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn read_children(&mut self, depth: usize) -> Result<Vec<Node>, Fault> {
        let mut children = Vec::new();
        loop {
            match self.read_event()? {
                (Event::SequenceEnd | Event::MappingEnd, _) => return Ok(children),
                (event, span) => children.push(self.read_node(event, span, depth + 1)?),
            }
        }
    }

    fn expand_alias(&mut self, anchor: usize, span: Span) -> Result<Node, Fault> {
        let node = self.anchors.get(&anchor).ok_or_else(|| {
            build_syntax_error("an alias refers to itself", span)
                .with_help("replace the alias with its value")
        })?;
        self.expanded_bytes += estimate_size(node, 0);
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            let message = format!(
                "the plan's aliases repeat more than {} bytes",
                format_integer(MAX_EXPANDED_BYTES)
            );
            return Err(Fault::new(ErrorCode::Limit, message)
                .with_span(span)
                .with_help("use ranges and patterns for long lists of columns"));
        }
        Ok(node.clone())
    }
}

/// Estimates the bytes in a copy of `node`. A `depth` over `MAX_DEPTH` counts as exceeding the
/// limit.
fn estimate_size(node: &Node, depth: usize) -> usize {
    16 + match &node.content {
        _ if depth > MAX_DEPTH => MAX_EXPANDED_BYTES,
        Content::Null => 0,
        Content::Scalar(scalar) => scalar.text.len(),
        Content::List(items) => items
            .iter()
            .map(|item| estimate_size(item, depth + 1))
            .sum(),
        Content::Table(entries) => entries
            .iter()
            .map(|entry| entry.key.len() + estimate_size(&entry.value, depth + 1))
            .sum(),
    }
}

fn parse_scalar(text: String, style: ScalarStyle, source: &str) -> Content {
    if style != ScalarStyle::Plain {
        return Content::Scalar(Scalar {
            text,
            source: source.into(),
            ..Scalar::default()
        });
    }
    let boolean = match text.to_lowercase().as_str() {
        "" | "~" => return Content::Null,
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        _ => None,
    };
    Content::Scalar(Scalar {
        number: text.parse().ok(),
        boolean,
        text,
        source: source.into(),
    })
}

/// Pairs keys with values and applies `<<` merges, in which explicit keys take precedence.
fn build_entries(children: Vec<Node>) -> Result<Vec<Entry>, Fault> {
    let mut entries = Vec::<Entry>::new();
    let mut merged = Vec::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        let text = key.as_text().ok_or_else(|| {
            build_syntax_error("a key must be a string", key.span)
                .with_help("put the key in quotes")
        })?;
        if entries.iter().any(|entry| entry.key == text) {
            return Err(build_syntax_error(
                format!("{} is given twice", quote_name(text)),
                key.span,
            )
            .with_help("keep one of the two; each step and each analysis starts with a dash"));
        }
        match value.content {
            Content::Table(inherited) if text == "<<" => merged.extend(inherited),
            _ => entries.push(Entry {
                key: text.to_owned(),
                key_span: key.span,
                value,
            }),
        }
    }
    merged.retain(|inherited| entries.iter().all(|entry| entry.key != inherited.key));
    entries.extend(merged);
    Ok(entries)
}
