//! The content of `results.json`, and what reads it. The field names of these types are the stored
//! keys.

pub mod diff;
pub mod expect;
pub mod json;
mod recorder;
pub mod reference;
mod spec;
pub mod structure;
pub mod table;

use std::borrow::Borrow;
use std::collections::BTreeMap;

pub use expect::Expectation;
use indexmap::IndexMap;
pub use recorder::{
    Declare, Recorder, ResultColumn, describe_results, store_results, withhold_clusters,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use spec::{DiffPolicy, Dimension, Disclosure, ResultSchema, Sign, StructureTerms, TableSpec};
pub use structure::{Structure, append_level, get_level};
pub use table::Table;

use crate::data::Reading;
use crate::data::prepare::Change;
use crate::diagnostic::Warning;

/// The file that a run stores its results in.
pub const FILE: &str = "results.json";

/// A table with more cells is stored only when the plan asks.
pub(crate) const MAX_STORED_CELLS: usize = 250_000;

/// The version of the layout of `results.json`. It rises only when an older program would misread a
/// newer file.
pub const FORMAT: u32 = 1;

/// Everything that a run stores in `results.json`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "factorplan results")]
pub struct Results {
    /// The version of this layout.
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: u32,
    /// The version of factorplan.
    pub version: String,
    /// The plan's file name.
    pub plan: String,
    /// The BLAKE3 hash of the plan's text, with LF line endings.
    pub plan_checksum: String,
    /// The files written, relative to the output directory.
    pub files: Vec<String>,
    /// The first 128 bits of each of those files' BLAKE3 hash, without the carriage returns of a
    /// text file. A run overwrites or removes no file that differs from its checksum.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub checksums: BTreeMap<String, String>,
    /// How the data was read.
    pub data: Reading,
    /// What each `prepare` step changed.
    pub preparation: Vec<Change>,
    /// Likely mistakes in the data.
    pub warnings: Vec<Warning>,
    /// Each analysis by its name, in the plan's order.
    pub analyses: IndexMap<String, Findings>,
}

/// One analysis's results. A number that does not exist is NaN here and null in the file.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Findings {
    /// `efa`, `pca` and so on.
    pub kind: String,
    /// For clusters, the analysis on whose axes they lie.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// For clusters, the column that they add for later analyses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub into: Option<String>,
    /// For a wave, the model on whose axes it lies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved_model: Option<ModelFile>,
    /// Each entry of the plan's `expect`, and whether it holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expectations: Vec<Expectation>,
    /// Single numbers, by name.
    #[serde(
        serialize_with = "json::serialize_statistics",
        deserialize_with = "json::deserialize_statistics"
    )]
    #[schemars(with = "IndexMap<String, Option<f64>>")]
    pub statistics: IndexMap<String, f64>,
    /// Labelled tables, by name.
    pub tables: IndexMap<String, Table>,
    /// Tables too large to store without `save_large_tables`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted_tables: Vec<String>,
    /// The warnings, the most severe first.
    pub warnings: Vec<Warning>,
}

/// A saved model that a plan read.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct ModelFile {
    /// The file's name.
    pub file: String,
    /// The BLAKE3 hash of its contents, whatever its line endings.
    pub checksum: String,
}

impl Results {
    /// The expectations that do not hold, each with its analysis's name.
    pub fn failures(&self) -> impl Iterator<Item = (&str, &Expectation)> {
        self.analyses.iter().flat_map(|(name, findings)| {
            findings
                .expectations
                .iter()
                .filter(|expectation| !expectation.holds)
                .map(move |expectation| (name.as_str(), expectation))
        })
    }
}

impl Findings {
    /// The stored table that `spec` declares.
    pub(crate) fn find_table(&self, spec: TableSpec) -> Option<&Table> {
        self.tables.get(spec.key)
    }

    pub(crate) fn new(kind: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            ..Self::default()
        }
    }

    /// A statistic, or NaN where the analysis has none of that name.
    pub fn statistic(&self, name: &str) -> f64 {
        self.statistics.get(name).copied().unwrap_or(f64::NAN)
    }

    /// Whether it has a warning of this code.
    pub fn has_warning(&self, code: &str) -> bool {
        self.warnings.iter().any(|warning| warning.code == code)
    }
}

/// The `labels` at `indices`.
pub(crate) fn select_labels(
    labels: &[String],
    indices: impl IntoIterator<Item = impl Borrow<usize>>,
) -> Vec<String> {
    indices
        .into_iter()
        .map(|index| labels[*index.borrow()].clone())
        .collect()
}

/// "1", "2", ...: the row labels of eigenvalues and clusters.
pub(crate) fn build_numeric_labels(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}
