//! Parses TOML and YAML into one syntax tree with source spans.

mod mixed_syntax;
mod toml;
mod yaml;

use std::rc::Rc;

use serde_json::Value;

use crate::diagnostic::{Fault, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Toml,
    Yaml,
}

impl Syntax {
    pub fn parse(self, text: &str) -> Result<Node, Fault> {
        let document = match self {
            Self::Toml => toml::parse_document(text),
            Self::Yaml => yaml::parse_document(text),
        };
        document.map_err(|fault| mixed_syntax::refine_error(self, text, fault))
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// The value of a YAML key that has none.
    Null,
    Scalar(Scalar),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

/// A scalar with each of its possible interpretations. The schema selects one, so `no` and `007`
/// stay text for a key that takes text.
#[derive(Clone, Debug, Default)]
pub struct Scalar {
    pub text: String,
    pub number: Option<f64>,
    pub boolean: Option<bool>,
    /// The plan's text in the node's span. The copies of a YAML alias share it.
    pub source: Rc<str>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Content::Table(entries) = &self.content else {
            return None;
        };
        entries
            .iter()
            .find(|entry| entry.key == key)
            .map(|entry| &entry.value)
    }

    pub fn as_text(&self) -> Option<&str> {
        let Content::Scalar(scalar) = &self.content else {
            return None;
        };
        Some(&scalar.text)
    }

    /// Converts to JSON without a schema, for a message that quotes the value. `007` and `no` stay
    /// text.
    pub fn to_json(&self) -> Value {
        match &self.content {
            Content::Null => Value::Null,
            Content::Scalar(Scalar {
                text,
                number: None,
                boolean: None,
                ..
            }) => text.as_str().into(),
            Content::Scalar(Scalar { text, .. }) => {
                text.parse().unwrap_or_else(|_| text.as_str().into())
            }
            Content::List(items) => items.iter().map(Self::to_json).collect(),
            Content::Table(entries) => entries
                .iter()
                .map(|entry| (entry.key.clone(), entry.value.to_json()))
                .collect(),
        }
    }

    /// Returns the items of a list. Any other node counts as a list of one.
    pub fn as_items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

/// Returns help if the line at byte `offset` has typographic characters that a word processor
/// substitutes.
fn diagnose_typography(text: &str, offset: usize) -> Option<&'static str> {
    let start = text
        .get(..offset)?
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next()?;
    if line.contains(['“', '”', '‘', '’']) {
        Some(
            "this line has curly quotes, as a word processor types them; retype them as straight \
             quotes (\")",
        )
    } else if line.contains('\u{a0}') {
        Some(
            "this line has a non-breaking space, as text copied from a web page does; retype its \
             spaces",
        )
    } else {
        None
    }
}
