//! The key `expect`.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::config::spanned::{Columns, KEYED, Keyed, Literal, Literals, Name, Spanned};

/// The word in `no_warnings` that stands for every code.
pub const ANY_WARNING: &str = "any";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Keyed<Value>")]
pub struct Expect {
    /// Each statistic with its bounds, as written.
    pub bounds: Vec<(Name, Literals)>,
    pub claims: Claims,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Claims {
    /// Each factor, axis or cluster with the items or levels that must belong mainly to it:
    /// `{ Anxiety = ["q1:q5"] }`. Give it its name in `names` first, since a label such as `F1` may
    /// pass to another factor.
    pub loads_on: Keyed<Columns>,
    /// With `loads_on` in an `efa`, `pca` or `cfa`: the minimum absolute standardised loading of
    /// those items. It is 0.3 by default.
    #[schemars(range(min = 0, max = 1))]
    pub min_loading: Option<Spanned<f64>>,
    /// The codes of warnings that neither the analysis nor its data may raise, or `"any"`.
    pub no_warnings: Vec<Name>,
}

pub const CLAIMS: [&str; 3] = ["loads_on", "min_loading", "no_warnings"];

impl TryFrom<Keyed<Value>> for Expect {
    type Error = serde_json::Error;

    fn try_from(entries: Keyed<Value>) -> Result<Self, Self::Error> {
        let (claims, bounds): (Vec<_>, Vec<_>) = entries
            .0
            .into_iter()
            .partition(|(key, _)| CLAIMS.contains(&key.as_str()));
        let bounds = bounds
            .into_iter()
            .map(|(key, bounds)| Ok((key, serde_json::from_value(bounds)?)));
        Ok(Self {
            bounds: bounds.collect::<Result<_, Self::Error>>()?,
            claims: serde_json::from_value(
                claims
                    .into_iter()
                    .map(|(key, value)| (key.value, value))
                    .collect(),
            )?,
        })
    }
}

impl Serialize for Expect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bounds = self
            .bounds
            .iter()
            .map(|(statistic, bounds)| match bounds.as_slice() {
                [only] => (statistic.value.clone(), json!(only)),
                _ => (statistic.value.clone(), json!(bounds)),
            });
        serializer
            .collect_map(bounds.chain(json!(self.claims).as_object().cloned().unwrap_or_default()))
    }
}

impl JsonSchema for Expect {
    fn schema_name() -> Cow<'static, str> {
        "Expect".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = Claims::json_schema(generator);
        let bounds = json!({ "type": "array", "items": generator.subschema_for::<Spanned<Literal>>(), "minItems": 1 });
        schema.insert("additionalProperties".to_owned(), bounds);
        schema.insert(KEYED.to_owned(), true.into());
        schema
    }
}
