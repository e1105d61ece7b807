//! The stored format of the `data` and `preparation` sections of `results.json`, and nothing else.
//!
//! Field and variant names are JSON keys and public API, and type names appear in the published
//! schema. Doc comments become the schema's descriptions.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::options::Delimiter;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Reading {
    pub files: Vec<FileReading>,
    pub rows: usize,
    /// The number of columns in the first file.
    pub columns: usize,
    /// The original header of each column that `rename` changed, by its new name.
    pub renamed: IndexMap<String, String>,
    pub missing: Vec<MissingCells>,
    pub screened: Screened,
}

/// The numbers of rows that `repeated_ids` and `drop_straight_lines` removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Screened {
    pub repeated_ids: usize,
    pub straight_lines: usize,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct FileReading {
    /// The file name, with only as many parent directories as distinguish it from the other files.
    pub file: String,
    /// The BLAKE3 hash of the file.
    pub checksum: String,
    pub format: Format,
    pub rows: usize,
    /// The number of lines with no value in any cell. They are not counted in `rows`.
    pub blank_rows: usize,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Format {
    Text {
        encoding: String,
        delimiter: Delimiter,
    },
    Excel {
        sheet: String,
    },
    OpenDocument {
        sheet: String,
    },
    Spss,
    Stata,
    Parquet,
}

/// A detected property of a file, or an action taken in reading it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    Gzip,
    Zip,
    /// The encoding in `Format::Text` is a guess, and is not UTF-8.
    GuessedEncoding,
    /// The text in an SPSS or Stata file was decoded with this guessed encoding.
    AssumedEncoding(String),
    DecimalCommas,
    /// The number of the header row, if it is not the first row.
    HeaderRow(usize),
    /// A Qualtrics export, with its number of header rows.
    Qualtrics(usize),
    SurveyMonkey,
    /// The row below the column names holds the questions.
    QuestionRow,
    /// The number of repeated header rows that were skipped.
    RepeatedHeaderRows(usize),
    /// The column names come from `column_names`.
    NamesFromPlan,
    /// A matrix as a journal prints it, with the labels of the rows and columns that are not
    /// variables.
    PrintedMatrix(Vec<String>),
    /// The header lacks a name for the first column.
    RowNames,
    IgnoredRows(Vec<usize>),
    OtherSheets(Vec<String>),
    ListColumns(Vec<String>),
    /// The type of each column that was skipped as unreadable, by column name.
    UnreadableColumns(IndexMap<String, String>),
    /// The file names this column as its weight, and the plan does not.
    UnusedWeight(String),
}

/// The number of cells of a column that had one missing-value code.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct MissingCells {
    pub column: String,
    /// Empty for a blank.
    pub code: String,
    pub cells: usize,
}

/// The effect of one `prepare` step.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Change {
    /// The number of rows after the step.
    pub rows: usize,
    pub rows_removed: usize,
    /// The number of rows in which a cell changed, or a new column has a value.
    pub rows_changed: usize,
    pub cells_changed: usize,
    /// The step's values that match no cell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmatched: Vec<String>,
    /// The cut points of a `cut`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub breaks: Vec<f64>,
}
