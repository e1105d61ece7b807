//! The `[data]` section.

mod validation;

use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::spanned::{Columns, Keyed, Literals, Name, Spanned};
use crate::diagnostic::Span;

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Data {
    /// The data file, relative to the plan: CSV or other delimited text, Excel, OpenDocument, SPSS,
    /// Stata or Parquet. One file needs no brackets. A list or a pattern (`"wave-*.csv"`) stacks
    /// several files by column name.
    #[schemars(length(min = 1))]
    pub path: Vec<Name>,
    /// The name of a new column that holds the source file of each row.
    pub source: Option<Name>,
    /// The layout of the file.
    #[serde(default)]
    pub layout: Spanned<Layout>,
    /// The sample size of a correlation or covariance matrix. Tests and parallel analysis need it.
    pub n: Option<Spanned<SampleSize>>,
    /// The column that identifies each row in score files. It is read as text, so `007` stays
    /// `007`.
    pub id: Option<Name>,
    /// A column of frequency weights. The results equal those of each row repeated that many times.
    pub count: Option<Name>,
    /// A column of sampling weights. Their scale changes nothing, and tests use Kish's effective
    /// sample size, or are robust in a `cfa`. A row of weight 0 is scored but not fitted.
    pub weight: Option<Name>,
    /// Short names for long headers, by name or pattern: `{ "How satisfied*" = "q1" }`. The rest of
    /// the plan uses the new names.
    #[serde(default)]
    pub rename: Keyed<Name>,
    /// Variable labels by column, such as the item wording, for the report:
    /// `{ q1 = "I enjoy my work" }`.
    #[serde(default)]
    pub labels: Keyed<String>,
    /// Additional missing-value codes, besides a blank, `NA`, `NaN`, `.` and spreadsheet errors.
    /// They never apply to `id`, `count` or `weight`.
    #[serde(default)]
    pub missing_codes: Literals,
    /// Values to treat as valid although they are usually missing-value codes: `["NA", 99]`.
    #[serde(default)]
    pub not_missing: Literals,
    /// How to handle rows with the same `id`. By default all are kept, with a warning.
    pub repeated_ids: Option<Spanned<RepeatedIds>>,
    /// Removes straight-lining rows, which have the same answer in all of these columns, before any
    /// `prepare` step.
    #[serde(default)]
    pub drop_straight_lines: Columns,
    /// The sheet of a workbook, by name or number. It is needed only if several sheets could hold
    /// the data.
    pub sheet: Option<Name>,
    /// The field delimiter of a text file. It is needed only if detection is ambiguous.
    pub delimiter: Option<Spanned<Delimiter>>,
    /// The decimal mark. If it is given, the other mark is read as a thousands separator, as in
    /// `1,234`.
    pub decimal: Option<Spanned<Decimal>>,
    /// The character encoding of a text, SPSS or Stata file, such as `"windows-1252"`. It is needed
    /// only if accented letters are decoded wrongly, or a message asks for it.
    pub encoding: Option<Name>,
    /// The number of the row of column names, counted from 1 as in a spreadsheet. The rows above it
    /// are skipped.
    pub header_row: Option<Spanned<RowNumber>>,
    /// The names of all the columns, in order, for a file with no header row, such as an Mplus
    /// `.dat` file. With `header_row`, they replace the names in that row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub column_names: Vec<Name>,
    /// Rows to skip, such as units or totals, counted from 1 at the top of the file as in a
    /// spreadsheet.
    #[serde(default)]
    pub ignore_rows: Vec<Spanned<RowNumber>>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
pub struct RowNumber(#[schemars(range(min = 1, max = 1_000_000_000))] pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum RepeatedIds {
    /// Keeps every row, with no warning.
    #[serde(rename = "keep_all")]
    All,
    /// Keeps the first row of each id.
    #[serde(rename = "keep_first")]
    First,
    /// Keeps the last row of each id.
    #[serde(rename = "keep_last")]
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Decimal {
    /// A point, as in 3.5.
    #[serde(rename = ".")]
    Point,
    /// A comma, as in 3,5.
    #[serde(rename = ",")]
    Comma,
}

impl Decimal {
    pub fn to_byte(self) -> u8 {
        if self == Self::Point { b'.' } else { b',' }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Delimiter {
    /// A comma.
    #[serde(rename = ",")]
    Comma,
    /// A semicolon.
    #[serde(rename = ";")]
    Semicolon,
    /// A tab.
    #[serde(rename = "tab")]
    Tab,
    /// Also a tab.
    #[serde(rename = "\t")]
    TabCharacter,
    /// A vertical bar.
    #[serde(rename = "|")]
    Bar,
    /// A space, or a run of spaces.
    #[serde(rename = " ")]
    Space,
}

impl Delimiter {
    pub const ALL: [Self; 5] = [
        Self::Comma,
        Self::Semicolon,
        Self::Tab,
        Self::Bar,
        Self::Space,
    ];

    pub fn to_byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab | Self::TabCharacter => b'\t',
            Self::Bar => b'|',
            Self::Space => b' ',
        }
    }

    pub fn get_plural_name(self) -> &'static str {
        match self {
            Self::Comma => "commas",
            Self::Semicolon => "semicolons",
            Self::Tab | Self::TabCharacter => "tabs",
            Self::Bar => "bars",
            Self::Space => "spaces",
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
pub struct SampleSize(#[schemars(range(min = 3))] pub usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// One row for each person and one column for each variable.
    #[default]
    Rows,
    /// A table of counts, with the row labels in the first column.
    Table,
    /// A square or lower-triangular matrix of correlations, with the names in the first row and
    /// column.
    Correlation,
    /// The same, of covariances.
    Covariance,
}

impl Layout {
    pub fn is_matrix(self) -> bool {
        matches!(self, Self::Correlation | Self::Covariance)
    }
}

impl Data {
    /// Iterates over the role keys that are set, each with its column. Ranges and patterns skip
    /// these columns.
    pub fn iter_roles(&self) -> impl Iterator<Item = (&'static str, &Name)> {
        [
            ("id", &self.id),
            ("count", &self.count),
            ("weight", &self.weight),
            ("source", &self.source),
        ]
        .into_iter()
        .filter_map(|(role, column)| Some((role, column.as_ref()?)))
    }

    /// Iterates over the keys that are set and that apply only to some file formats, with their
    /// spans.
    pub fn iter_format_keys(&self) -> impl Iterator<Item = (&'static str, Option<Span>)> {
        let keys = [
            ("sheet", self.sheet.as_ref().map(|value| value.span)),
            ("delimiter", self.delimiter.as_ref().map(|value| value.span)),
            ("encoding", self.encoding.as_ref().map(|value| value.span)),
            (
                "header_row",
                self.header_row.as_ref().map(|value| value.span),
            ),
            (
                "column_names",
                self.column_names.first().map(|value| value.span),
            ),
            (
                "ignore_rows",
                self.ignore_rows.first().map(|value| value.span),
            ),
        ];
        keys.into_iter()
            .filter_map(|(key, span)| Some((key, span?)))
    }

    /// The row numbers of `ignore_rows`, in ascending order.
    pub fn list_ignored_rows(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = self.ignore_rows.iter().map(|row| row.0).collect();
        rows.sort_unstable();
        rows
    }

    pub fn count_rows_above_header(&self) -> usize {
        self.header_row.as_ref().map_or(0, |row| row.0 - 1)
    }

    pub fn resolve_encoding(&self) -> Option<&'static Encoding> {
        // Accept the non-standard encoding names of R and Python.
        let label = self.encoding.as_ref()?.to_lowercase().replace('_', "-");
        let label = label
            .trim_end_matches("-sig")
            .trim_end_matches("-bom")
            .replace("latin-", "latin");
        Encoding::for_label_no_replacement(
            label
                .replace("16-", "16")
                .replace("mac-roman", "mac")
                .as_bytes(),
        )
    }

    pub fn has_role(&self, column: &str) -> bool {
        self.iter_roles()
            .any(|(_, role_column)| role_column.as_str() == column)
    }

    pub fn decimal(&self) -> Option<Decimal> {
        self.decimal.as_deref().copied()
    }

    /// Returns the sample size of a matrix, or NaN if the plan does not give `n`.
    pub fn n(&self) -> f64 {
        self.n.as_ref().map_or(f64::NAN, |n| n.0 as f64)
    }
}
