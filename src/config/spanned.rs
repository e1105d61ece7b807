//! The value types of a typed plan: values with their source spans, and lists and tables of them.

use std::borrow::Cow;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};

use crate::diagnostic::Span;

// Schema annotations that tell validation which JSON shape to produce. The schema for editors omits
// them.
/// The value is a `Spanned`.
pub const SPANNED: &str = "x-spanned";
/// The table is a `Keyed`.
pub const KEYED: &str = "x-keyed";
/// The string is an `EmbeddedText`.
pub const EMBEDDED: &str = "x-embedded";
/// The keyword is short for a table that has it under the annotation's key.
pub const SHORTHAND: &str = "x-shorthand";

/// A value and its span in the plan. A default has no span.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Option<Span>,
}

impl<T> Spanned<T> {
    /// Returns `value` with the span of `self`.
    pub fn with_value<U>(&self, value: U) -> Spanned<U> {
        Spanned {
            value,
            span: self.span,
        }
    }
}

impl<T> From<T> for Spanned<T> {
    fn from(value: T) -> Self {
        Self { value, span: None }
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl AsRef<str> for Spanned<String> {
    fn as_ref(&self) -> &str {
        &self.value
    }
}

impl<T: Serialize> Serialize for Spanned<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<T: JsonSchema> JsonSchema for Spanned<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Spanned{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = generator.subschema_for::<T>();
        schema.insert(SPANNED.to_owned(), true.into());
        schema
    }
}

/// The name of a column, an analysis or a file.
pub type Name = Spanned<String>;

/// Column names, ranges and patterns. Resolution replaces them with the names that they match.
pub type Columns = Spanned<Vec<Name>>;

/// A number or text to compare with cells of the data, in its original spelling.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
pub struct Literal(pub String);

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.parse::<serde_json::Number>() {
            Ok(number) if number.to_string() == self.0 => number.serialize(serializer),
            _ => self.0.serialize(serializer),
        }
    }
}

impl JsonSchema for Literal {
    fn schema_name() -> Cow<'static, str> {
        "Literal".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number", "boolean"] })
    }
}

pub type Literals = Vec<Spanned<Literal>>;

/// A table with user-defined keys, in source order.
#[derive(Clone, Debug, Deserialize)]
pub struct Keyed<T>(pub Vec<(Name, T)>);

impl<T> Default for Keyed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Keyed<T> {
    type Target = [(Name, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Serialize> Serialize for Keyed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (key, value)))
    }
}

impl<T: JsonSchema> JsonSchema for Keyed<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Keyed{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>(), KEYED: true })
    }
}

/// Returns the keyword that selects the enum variant `choice` in a plan.
pub fn get_keyword(choice: &impl Serialize) -> String {
    serde_json::to_value(choice)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned))
        .unwrap_or_default()
}
