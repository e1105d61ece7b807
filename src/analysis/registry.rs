//! The kinds of analysis. This is the only file outside a kind's directory that names it.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::interface::{Analysis, DynAnalysis};
use crate::config::schema::SAVED_MODEL;
use crate::results::{Findings, ResultSchema};

macro_rules! register_analyses {
    ($($(#[$attribute:meta])* $variant:ident($keys:ty),)+) => {
        #[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
        #[serde(tag = "kind", rename_all = "snake_case")]
        pub enum AnalysisEntry {
            $($(#[$attribute])* $variant(Box<$keys>),)+
        }

        impl AnalysisEntry {
            pub fn as_dyn(&self) -> &dyn DynAnalysis {
                match self {
                    $(Self::$variant(keys) => &**keys,)+
                }
            }

            pub fn as_dyn_mut(&mut self) -> &mut dyn DynAnalysis {
                match self {
                    $(Self::$variant(keys) => &mut **keys,)+
                }
            }
        }

        /// Each kind with the schema of its results.
        pub fn list_schemas() -> &'static [(&'static str, ResultSchema)] {
            static SCHEMAS: LazyLock<Vec<(&str, ResultSchema)>> =
                LazyLock::new(|| vec![$((<$keys>::KIND, <$keys>::build_schema()),)+]);
            &SCHEMAS
        }
    };
}

// The doc comments are user documentation. The untagged entry must stay last.
register_analyses! {
    /// Exploratory factor analysis: estimates the common factors behind the correlations of many
    /// items.
    Efa(super::efa::options::Efa),
    /// Principal component analysis: reduces many numeric variables to a few components.
    Pca(super::pca::options::Pca),
    /// Correspondence analysis: maps the association between the rows and the columns of a table of
    /// counts.
    Ca(super::ca::options::Ca),
    /// Multiple correspondence analysis: maps the levels of many categorical variables, and the
    /// individuals.
    Mca(super::mca::options::Mca),
    /// Factor analysis of mixed data: one map for numeric and categorical columns together.
    Famd(super::famd::options::Famd),
    /// Cluster analysis of the individuals, on their scores from an earlier analysis.
    Cluster(super::cluster::options::Cluster),
    /// Confirmatory factor analysis: tests a specified measurement model, or any structural equation
    /// model. `kind = "sem"` is the same analysis, and its results are stored as `cfa`.
    Cfa(super::sem::options::Cfa),
    /// Reports a new wave on the axes of a saved model, and fits nothing.
    #[serde(untagged)]
    Saved(super::wave::options::Saved),
}

/// Returns an empty schema for a kind that this version does not know.
pub fn find_schema(kind: &str) -> &'static ResultSchema {
    static UNKNOWN: LazyLock<ResultSchema> = LazyLock::new(ResultSchema::default);
    list_schemas()
        .iter()
        .find(|(name, _)| *name == kind)
        .map_or_else(|| &*UNKNOWN, |(_, schema)| schema)
}

/// The findings of a wave have the kind of their model, and a schema of their own.
pub fn find_stored_schema(findings: &Findings) -> &'static ResultSchema {
    find_schema(if findings.saved_model.is_some() {
        SAVED_MODEL
    } else {
        &findings.kind
    })
}
