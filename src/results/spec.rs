//! The declarations of statistics and tables. `expect`, `diff`, suppression and the manual derive
//! from them.

use super::{Findings, Structure};
use crate::diagnostic::WarningCode;

/// What the rows or the columns of a table stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dimension {
    /// Items or other columns of the data.
    #[default]
    Variable,
    /// Levels of categorical variables, or the rows or columns of a contingency table.
    Level,
    /// The analysis's own factors, axes or clusters.
    Axis,
    /// The clusters of a saved model. `Axis` then stands for the axes on which they lie.
    SavedCluster,
    /// The axes of the analysis that `from` names.
    SourceAxis,
    /// Axes that may exist only in this table, such as unrotated factors.
    LocalAxis,
    /// The variables of a structural model, which may be factors.
    VariableOrAxis,
    /// Parameters in lavaan's notation: `a =~ b`, `a ~~ b`, `a ~ b` or `a ~1`. Also effects:
    /// `a -> b -> c` or `a -> c (total)`.
    Parameter,
    /// Pairs of a factor and a group, joined by a comma.
    AxisAndGroup,
    /// Labels that no rotation or relabelling affects, with their description for the manual.
    Other(&'static str),
    /// Named columns, each with a [`ColumnSpec`].
    Named,
}

/// What happens to a value when an axis is reflected or renumbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Invariant,
    /// The value is multiplied by the signs of the axes in its row label and its column label.
    FollowsAxis,
    /// As `FollowsAxis`, for one limit of an interval: a reflection exchanges it with the table or
    /// column `opposite`.
    IntervalLimit {
        opposite: &'static str,
    },
    /// The value is the number of an axis, from 1. Higher numbers stand for further axes.
    AxisNumber,
    /// Each [`ColumnSpec`] has its own sign behaviour.
    ByColumn,
}

/// What a table could reveal about a small group of respondents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disclosure {
    /// It describes the whole sample, or active levels.
    Aggregate,
    /// It describes groups, and the small ones are removed or pooled before it is built.
    Screened,
    /// Its [`Dimension::Axis`] is a set of clusters, and `withhold_clusters` blanks the small ones.
    ByCluster,
}

/// How `diff` treats a statistic, a table or a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffPolicy {
    /// It can change while the findings do not: it depends on the path of a search, or on the order
    /// of items or axes.
    Ignored,
    Compared,
    /// Papers report it, so its change is listed however much else differs.
    Highlighted,
}

#[derive(Clone, Copy, Debug)]
pub struct TableSpec {
    /// The key in `results.json`. A final `<n>` stands for any number.
    pub key: &'static str,
    pub rows: Dimension,
    pub columns: Dimension,
    pub sign: Sign,
    pub disclosure: Disclosure,
    pub diff: DiffPolicy,
    /// For the manual, in Markdown.
    pub description: &'static str,
}

/// The placeholder in the key of a family of numbered tables.
pub(super) const NUMBER_PLACEHOLDER: &str = "<n>";

impl TableSpec {
    fn matches(&self, key: &str) -> bool {
        match self.key.strip_suffix(NUMBER_PLACEHOLDER) {
            Some(prefix) => key
                .strip_prefix(prefix)
                .is_some_and(|number| number.parse::<usize>().is_ok()),
            None => self.key == key,
        }
    }
}

/// One column of a table whose columns are [`Dimension::Named`].
#[derive(Clone, Copy, Debug)]
pub struct ColumnSpec {
    pub key: &'static str,
    pub sign: Sign,
    pub diff: DiffPolicy,
    /// The key under `expect` whose bounds every row must meet.
    pub expect_key: Option<&'static str>,
    /// The number of leading rows that `expect` ignores.
    pub skipped_row_count: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct StatisticSpec {
    /// The key in `results.json` and under `expect`.
    pub key: &'static str,
    /// For the manual, in Markdown.
    pub description: &'static str,
    pub diff: DiffPolicy,
}

#[derive(Clone, Debug)]
pub struct TableDeclaration {
    pub spec: TableSpec,
    /// Empty unless the columns are [`Dimension::Named`].
    pub columns: Vec<ColumnSpec>,
}

impl TableDeclaration {
    /// Stands in for a table that a later version stored. Its cells are compared as they are.
    pub(super) const UNKNOWN: Self = Self {
        spec: TableSpec {
            key: "",
            rows: Dimension::Other(""),
            columns: Dimension::Other(""),
            sign: Sign::Invariant,
            disclosure: Disclosure::Aggregate,
            diff: DiffPolicy::Compared,
            description: "",
        },
        columns: Vec::new(),
    };

    pub(super) fn get_column_sign(&self, key: &str) -> Sign {
        self.find_column(key)
            .map_or(self.spec.sign, |column| column.sign)
    }

    pub(super) fn get_column_policy(&self, key: &str) -> DiffPolicy {
        self.find_column(key)
            .map_or(DiffPolicy::Compared, |column| column.diff)
    }

    fn find_column(&self, key: &str) -> Option<&ColumnSpec> {
        self.columns.iter().find(|column| column.key == key)
    }
}

/// What `diff` calls the columns, the rows and the values of a kind's [`Structure`].
#[derive(Clone, Copy, Debug)]
pub struct StructureTerms {
    pub axis: &'static str,
    pub member: &'static str,
    pub value: &'static str,
}

impl StructureTerms {
    pub const FACTORS: Self = Self {
        axis: "factor",
        member: "item",
        value: "loading",
    };
    pub const POINTS: Self = Self {
        axis: "axis",
        member: "point",
        value: "coordinate",
    };
}

/// Everything that one kind of analysis can store.
#[derive(Clone, Debug)]
pub struct ResultSchema {
    pub statistics: Vec<StatisticSpec>,
    pub tables: Vec<TableDeclaration>,
    pub warnings: &'static [WarningCode],
    pub terms: StructureTerms,
    pub read_structure: fn(&Findings) -> Structure,
}

impl Default for ResultSchema {
    /// The schema of a kind that this version does not know.
    fn default() -> Self {
        Self {
            statistics: Vec::new(),
            tables: Vec::new(),
            warnings: &[],
            terms: StructureTerms::POINTS,
            read_structure: |_| Structure::default(),
        }
    }
}

impl ResultSchema {
    pub fn find_table(&self, key: &str) -> Option<&TableDeclaration> {
        self.tables.iter().find(|table| table.spec.matches(key))
    }

    pub fn get_table_policy(&self, key: &str) -> DiffPolicy {
        self.find_table(key)
            .map_or(DiffPolicy::Compared, |table| table.spec.diff)
    }

    pub fn get_statistic_policy(&self, key: &str) -> DiffPolicy {
        let statistic = self
            .statistics
            .iter()
            .find(|statistic| statistic.key == key);
        statistic.map_or(DiffPolicy::Compared, |statistic| statistic.diff)
    }

    /// The columns that `expect` can bound, each with its key under `expect` and its table.
    pub fn list_bounded_columns(
        &self,
    ) -> impl Iterator<Item = (&'static str, &TableSpec, &ColumnSpec)> + Clone {
        self.tables.iter().flat_map(|table| {
            table
                .columns
                .iter()
                .filter_map(|column| Some((column.expect_key?, &table.spec, column)))
        })
    }

    /// Splits the `expect` key `table.row.column`, which names one cell of a table of named
    /// columns.
    pub fn parse_cell_key<'a>(&self, key: &'a str) -> Option<(TableSpec, &'a str, &'a str)> {
        let (table, cell) = key.split_once('.')?;
        let (row, column) = cell.rsplit_once('.')?;
        let table = self.find_table(table)?;
        table.find_column(column).map(|_| (table.spec, row, column))
    }

    /// Every key that takes a bound under `expect`.
    pub fn list_expect_keys(&self) -> impl Iterator<Item = &'static str> + Clone {
        let statistics = self.statistics.iter().map(|statistic| statistic.key);
        statistics.chain(self.list_bounded_columns().map(|(key, ..)| key))
    }
}
