//! The keys that every kind of analysis has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::outline::Outline;
use crate::config::spanned::Name;
use crate::data::prepare::options::Filter;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::quote_name;
use crate::results::expect::options::Expect;

/// The keys of every analysis.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct CommonKeys {
    /// A short name of letters, digits, spaces, `.`, `-` and `_`. It names the analysis's results
    /// and files.
    pub name: Name,
    /// The analysis's heading in the report.
    pub title: Option<String>,
    /// Your own text for the report, in Markdown.
    pub text: Option<String>,
    /// Analyses only the rows that match every filter: `{ column = "sex", values = ["female"] }`.
    #[serde(default, rename = "where")]
    pub filters: Vec<Filter>,
    /// Expectations that must hold, or the run fails: for an `efa`,
    /// `{ kmo = ">= 0.8", factors = 5, no_warnings = ["heywood"] }`. Each statistic takes a whole
    /// number, a bound, or a list of bounds.
    #[serde(default)]
    pub expect: Expect,
}

impl CommonKeys {
    pub fn validate(&self, resolver: &mut ColumnResolver, earlier: &[Outline]) {
        let reject_name = |resolver: &mut ColumnResolver, problem: &str, help: &str| {
            let message = format!("the name {} {problem}", quote_name(&self.name));
            resolver.push_error(
                Fault::new(ErrorCode::InvalidName, message)
                    .with_span(self.name.span)
                    .with_help(help),
            );
        };
        let folded = self.name.to_lowercase();
        if !is_file_name(&folded) {
            let help = "use up to 60 letters, digits, spaces, `-` and `_`, but no name that \
                        Windows reserves, such as `con`; put longer wording in `title`";
            reject_name(resolver, "cannot be used for the analysis's files", help);
        } else if earlier
            .iter()
            .any(|other| other.name().to_lowercase() == folded)
        {
            reject_name(
                resolver,
                "belongs to an earlier analysis",
                "give each analysis its own; upper and lower case count as the same",
            );
        }
        resolver.resolve_filters(&self.filters);
    }
}

/// Whether a lower-case name is a safe file name on every system.
fn is_file_name(text: &str) -> bool {
    let stem = text.split('.').next().unwrap_or_default().trim();
    let device = stem.strip_suffix(|last: char| last.is_ascii_digit());
    let reserved =
        matches!(stem, "con" | "prn" | "aux" | "nul") || matches!(device, Some("com" | "lpt"));
    text.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "-_. ".contains(c))
        && text.chars().count() <= 60
        && text.len() <= 180
        && !reserved
}
