//! Writes and reads `results.json`. Its numbers have ten significant digits.

use std::io;
use std::io::Write;
use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{FORMAT, Results, Table};
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::versioned_json;
use crate::files::versioned_json::FileKind;
use crate::numeric::{Matrix, round_to_ten_digits};

const RESULTS_FILE: FileKind = FileKind {
    description: "a file of results",
    max_format: FORMAT,
    unreadable_code: ErrorCode::UnreadableResults,
    unreadable_help: "check the name; `factorplan run` writes the results, which should then be \
                      committed",
    damaged_code: ErrorCode::UnreadableResults,
    damaged_help: "restore it from version control, or delete the outputs and run the plan again",
};

impl Results {
    /// Writes the results as JSON.
    pub fn write(&self, writer: impl Write) -> io::Result<()> {
        versioned_json::write_json(self, writer)
    }

    /// Reads a `results.json`. A file of a newer format is rejected.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Fault> {
        RESULTS_FILE.read_file(path.as_ref())?.parse()
    }
}

/// Serialises as an integer if it is one, and otherwise with ten significant digits.
struct StoredNumber(f64);

impl Serialize for StoredNumber {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_integer = |number: f64| number.abs() < 1e15 && number == number as i64 as f64;
        match if is_integer(self.0) {
            self.0
        } else {
            round_to_ten_digits(self.0)
        } {
            number if is_integer(number) => serializer.serialize_i64(number as i64),
            number => serializer.serialize_f64(number),
        }
    }
}

pub fn serialize_statistics<S: Serializer>(
    statistics: &IndexMap<String, f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(
        statistics
            .iter()
            .map(|(name, value)| (name, StoredNumber(*value))),
    )
}

pub fn deserialize_statistics<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<IndexMap<String, f64>, D::Error> {
    let statistics = IndexMap::<String, Option<f64>>::deserialize(deserializer)?;
    Ok(statistics
        .into_iter()
        .map(|(name, value)| (name, value.unwrap_or(f64::NAN)))
        .collect())
}

/// Numbers with labelled rows and columns.
#[derive(Deserialize, JsonSchema)]
pub struct StoredTable {
    /// The rows' labels.
    rows: Vec<String>,
    /// The columns' labels.
    columns: Vec<String>,
    /// A list for each row, with a number or null for each column.
    values: Vec<Vec<Option<f64>>>,
}

impl TryFrom<StoredTable> for Table {
    type Error = &'static str;

    fn try_from(
        StoredTable {
            rows,
            columns,
            values,
        }: StoredTable,
    ) -> Result<Self, Self::Error> {
        if values.len() != rows.len() || values.iter().any(|row| row.len() != columns.len()) {
            return Err("a table's values do not fit its labels");
        }
        let values = Matrix::from_fn(rows.len(), columns.len(), |i, j| {
            values[i][j].unwrap_or(f64::NAN)
        });
        Ok(Self {
            rows,
            columns,
            values,
        })
    }
}

/// Serialises an iterator without collecting it.
struct Sequence<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Sequence<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut table = serializer.serialize_struct("Table", 3)?;
        table.serialize_field("rows", &self.rows)?;
        table.serialize_field("columns", &self.columns)?;
        table.serialize_field(
            "values",
            &Sequence((0..self.rows.len()).map(|i| Sequence(self.values.row(i).map(StoredNumber)))),
        )?;
        table.end()
    }
}
