//! The content of `<name>.model.json`. The doc comments become the schema's descriptions.
//!
//! Files outlive releases. A key here is never renamed, removed or given another meaning, and an
//! addition raises `FORMAT`, because a reader that ignored it would compute different scores.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 2;

/// A model that factorplan has fitted and saved, with everything that is needed to score new rows.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "factorplan model")]
pub struct Model {
    /// The version of the file format.
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: u32,
    /// The version of factorplan that fitted it.
    pub version: String,
    /// The analysis's name.
    pub name: String,
    pub kind: Kind,
    pub reading: ReadingConventions,
    /// The columns that the model reads from a data file.
    pub inputs: Vec<Input>,
    /// The `prepare` steps that derive the model's variables from those columns, in order.
    pub prepare: Vec<Step>,
    /// The range of each numeric input after those steps: the ends of a rating scale, or round
    /// numbers that enclose the fitted values of a continuous variable.
    pub ranges: Vec<Range>,
    /// The names of the factors or axes.
    pub axes: Vec<String>,
    pub scoring: Scoring,
    /// In an `mca`, each axis's factor from a group's mean score to its coordinate as a level.
    /// Format 1 has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub level_scale: Vec<f64>,
    /// In a clustering, a row is assigned to the cluster whose centre is nearest to its scores. A
    /// tie goes to the first.
    pub clusters: Vec<Cluster>,
    pub fitted: SampleSummary,
}

/// The kind of analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Efa,
    Pca,
    Ca,
    Mca,
    Famd,
    Cluster,
    Cfa,
}

/// How the fitted data was read.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadingConventions {
    /// The name of the id column.
    pub id: Option<String>,
    /// The headers, or patterns for them, that were renamed to it.
    pub id_headers: Vec<String>,
    /// Missing-value codes for all columns, in addition to the default ones.
    pub missing_codes: Vec<String>,
    /// Codes that are valid values, although they are usually missing-value codes.
    pub not_missing: Vec<String>,
    /// The field delimiter, if it was a text file.
    pub delimiter: Option<char>,
    /// The decimal mark, if the plan gave it or it could be detected.
    pub decimal: Option<char>,
    /// The encoding, if it was a text file.
    pub encoding: Option<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    pub column: String,
    /// The headers, or patterns for them, that were renamed to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<String>,
    /// The codes that the file itself declared missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_codes: Vec<String>,
    /// The file's value labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<LabelledValue>,
    /// Whether most values were text. If so, a labelled value is matched by its label and not by
    /// its code.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_words: bool,
}

/// A number with a value label: a labelled code or an ordered level.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LabelledValue {
    pub code: f64,
    pub label: String,
}

/// A `prepare` step with its columns resolved and its data-dependent parameters, such as cut
/// points, fixed.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "step", rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    Reverse {
        columns: Vec<String>,
        scale: [f64; 2],
    },
    Blank {
        columns: Vec<String>,
        values: Vec<String>,
    },
    Fill {
        columns: Vec<String>,
        value: String,
    },
    Recode {
        columns: Vec<String>,
        values: Vec<[String; 2]>,
    },
    OrderLevels {
        columns: Vec<String>,
        levels: Vec<String>,
    },
    Cut {
        column: String,
        into: String,
        breaks: Vec<f64>,
        labels: Vec<String>,
    },
    Mean {
        columns: Vec<String>,
        into: String,
        min_answered: usize,
    },
    Sum {
        columns: Vec<String>,
        into: String,
        min_answered: usize,
    },
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Range {
    pub column: String,
    pub low: f64,
    pub high: f64,
    /// Whether these are the ends of a rating scale.
    pub is_rating: bool,
}

/// The scoring method. Every list of weights has one for each axis.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "method", rename_all = "snake_case", deny_unknown_fields)]
pub enum Scoring {
    /// The origin, plus each centred numeric variable times its weights, plus the weights of each
    /// of the row's levels.
    Linear {
        origin: Vec<f64>,
        numeric: Vec<NumericTerm>,
        categorical: Vec<CategoricalTerm>,
    },
    /// For a table of counts: the row profile times the columns' weights.
    Profile { columns: Vec<CountTerm> },
    /// The origin, plus the posterior mode of the factors' deviations from their means, given a
    /// row's values. The variables and the factors are jointly normal, and an ordinal value is an
    /// interval between two thresholds.
    Normal {
        origin: Vec<f64>,
        variables: Vec<ObservedVariable>,
        /// The covariance matrix of the variables and then the factors.
        covariance: Vec<Vec<f64>>,
        /// The number of exogenous variables, which are the last of `variables`.
        predictors: usize,
        /// Whether an incomplete row is scored if it has the exogenous variables and at least one
        /// other.
        scores_incomplete_rows: bool,
    },
    /// For two crossed variables: the weights of a row's level of the first. The second has the
    /// standard coordinates of the table's columns, from which the rows of a new wave are
    /// projected; scores do not need it.
    Crossed {
        rows: CategoricalTerm,
        columns: CategoricalTerm,
    },
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NumericTerm {
    pub column: String,
    pub centre: f64,
    pub weights: Vec<f64>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CountTerm {
    pub column: String,
    pub weights: Vec<f64>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CategoricalTerm {
    pub column: String,
    /// A row whose value belongs to none of them has no scores.
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub name: String,
    /// The values that belong to this level. There are several if rare levels were merged.
    pub answers: Vec<Answer>,
    pub weights: Vec<f64>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Answer {
    Missing,
    Number(f64),
    Text(String),
    Labelled(LabelledValue),
    /// A rare text that is not an active level.
    Digest {
        /// The first 64 bits of the text's BLAKE3 hash.
        digest: String,
    },
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ObservedVariable {
    pub column: String,
    pub mean: f64,
    /// The values of an ordinal variable, ascending.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<f64>,
    /// The thresholds between them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thresholds: Vec<f64>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cluster {
    pub name: String,
    pub centre: Vec<f64>,
}

/// The summary of a sample on the model's axes, for comparison with later waves. It covers the rows
/// that have scores, with their weights. Standard deviations divide by n - 1, and an undefined
/// number is null.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SampleSummary {
    pub n: f64,
    /// Kish's effective sample size. A table of counts has none.
    pub effective_n: Option<f64>,
    /// The scores on each axis.
    pub scores: Vec<ScoreSummary>,
    /// Each numeric variable.
    pub variables: Vec<VariableSummary>,
    /// Each level of each categorical variable, or each column of a table.
    pub levels: Vec<GroupSummary>,
    pub clusters: Vec<GroupSummary>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreSummary {
    pub mean: Option<f64>,
    pub deviation: Option<f64>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VariableSummary {
    pub column: String,
    pub mean: Option<f64>,
    pub deviation: Option<f64>,
    /// The correlation with the scores on each axis.
    pub correlations: Vec<Option<f64>>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupSummary {
    pub label: String,
    /// The group's proportion of the total weight, from 0 to 1.
    pub share: f64,
    /// The group's mean scores. They are null for a group so small that they could identify its
    /// members.
    pub position: Vec<Option<f64>>,
}
